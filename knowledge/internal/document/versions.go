package document

import (
	"cmp"
	"path"
	"strings"

	"github.com/kaopu-go/kaopu"
)

// A series is the documents that are versions of one another.
type series struct {
	id, title, topic string
	language         kaopu.Language
	// Without an id, either origin and folder are set, or name is.
	origin, folder, name string
}

// series returns the series that a document belongs to. An ID settles it. A title
// is too common for that, so it counts only within one folder, and among paths
// that differ in nothing but the version, as rice-v1.md and rice-v2.md do.
func (h *Head) series() []series {
	switch {
	case h.ID != "":
		return []series{{id: h.ID, language: h.Language}}
	case h.Version == "":
		return nil
	}
	inFolder := series{title: h.Title, topic: h.Topic, language: h.Language}
	byName := inFolder
	inFolder.origin, inFolder.folder = h.Origin, path.Dir(h.Source)
	number := versionNumber(h.Version)
	byName.name = strings.NewReplacer("v"+number, "", "V"+number, "", "-", "", "_", "", " ", "", "/", "").Replace(h.Source)
	return []series{inFolder, byName}
}

// Current reports which of one collection's documents are in effect on a day. A
// version is superseded for good once a later one in its language has begun.
func Current(heads []*Head, day string) []bool {
	natural := naturalOrder()
	compare := func(a, b *Head) int {
		return cmp.Or(natural(versionNumber(a.Version), versionNumber(b.Version)), cmp.Compare(a.ValidFrom, b.ValidFrom))
	}
	latest := map[series]*Head{}
	for _, h := range heads {
		if h.ValidFrom > day || h.Version == "" && h.ValidFrom == "" {
			continue
		}
		for _, s := range h.series() {
			if other := latest[s]; other == nil || compare(h, other) > 0 {
				latest[s] = h
			}
		}
	}
	current := make([]bool, len(heads))
	for i, h := range heads {
		current[i] = h.ValidFrom <= day && (h.ValidUntil == "" || day <= h.ValidUntil)
		for _, s := range h.series() {
			// Two files of one name come from different folders, and may be unrelated.
			if newest := latest[s]; newest != nil && compare(h, newest) < 0 && (s.name == "" || newest.Source != h.Source) {
				current[i] = false
			}
		}
	}
	return current
}

func versionNumber(version string) string { return strings.TrimLeft(version, "vV") }

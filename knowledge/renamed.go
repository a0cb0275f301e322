package knowledge

import (
	"context"
	"strings"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// A new file is a missing one renamed if they share this much of their terms.
const (
	overlapSameTitle  = 0.4
	overlapOtherTitle = 0.75
)

// findRenamed returns the keys of the missing documents that the import holds
// under another name, perhaps with corrections.
func (l *Library) findRenamed(ctx context.Context, p *plan, missing []listing) (map[string]bool, error) {
	// Each missing document is compared with this many others at most, so that the cost stays linear.
	const mostCandidates = 100
	if len(missing) == 0 || len(p.added) == 0 {
		return nil, nil
	}
	var analyzer terms.Analyzer
	byTitle := map[string][]termSet{}
	var others []termSet
	for _, d := range p.added {
		if len(byTitle[d.Title]) < mostCandidates {
			byTitle[d.Title] = append(byTitle[d.Title], termsOf(&analyzer, d.Document))
		}
		if len(others) < mostCandidates {
			others = append(others, termsOf(&analyzer, d.Document))
		}
	}
	keys := make([]string, len(missing))
	for i, d := range missing {
		keys[i] = d.key
	}
	renamed := map[string]bool{}
	err := l.eachStored(ctx, p.into.Key, keys, func(d index.Stored) {
		old := termsOf(&analyzer, d.Document)
		renamed[d.Key] = old.resembles(byTitle[d.Title], overlapSameTitle) || old.resembles(others, overlapOtherTitle)
	})
	return renamed, err
}

type termSet map[string]bool

// termsOf returns the terms that a document opens with.
func termsOf(analyzer *terms.Analyzer, d document.Document) termSet {
	const most = 300
	set := termSet{}
	for _, p := range d.Passages {
		joined, _ := analyzer.Join(p.Text)
		for term := range strings.FieldsSeq(joined) {
			if set[term] = true; len(set) == most {
				return set
			}
		}
	}
	return set
}

// resembles reports whether its Jaccard index with one of the others is at least least.
func (s termSet) resembles(others []termSet, least float64) bool {
	for _, other := range others {
		shared := 0
		for term := range s {
			if other[term] {
				shared++
			}
		}
		if shared > 0 && float64(shared) >= least*float64(len(s)+len(other)-shared) {
			return true
		}
	}
	return false
}

package knowledge

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

// Outline returns a collection's documents in reading order and without their
// Passages, or NotFound. What Listed points to is shared, and must not be changed.
func (l *Library) Outline(ctx context.Context, key Key) ([]Document, error) {
	h, err := l.state(ctx, key)
	if err != nil {
		return nil, err
	}
	if h.revision == "" {
		return nil, say.Error(ctx, kaopu.NotFound, "noCollection", key.Name)
	}
	cache, err := l.cache(ctx)
	if err != nil {
		return nil, err
	}
	day := today(ctx)
	cache.mu.Lock()
	known := cache.outlines[key]
	cache.mu.Unlock()
	if known.revision != h.revision || known.day != day {
		known = outline{revision: h.revision, day: day}
		if known.documents, err = l.readOutline(ctx, key, day); err != nil {
			return nil, err
		}
		cache.mu.Lock()
		cache.outlines[key] = known
		cache.mu.Unlock()
	}
	return slices.Clone(known.documents), nil
}

// An outline has the documents of one revision of a collection that are in effect on a day.
type outline struct {
	revision, day string
	documents     []Document
}

func (l *Library) readOutline(ctx context.Context, key Key, day string) ([]Document, error) {
	var outlines []index.Outline
	err := l.read(ctx, func(v *index.View) (err error) {
		outlines, err = v.Outlines(index.Filter{Collection: document.Collection(key), Day: day})
		return err
	})
	if err != nil {
		return nil, err
	}
	places := make([]document.Place, len(outlines))
	for i, o := range outlines {
		places[i] = document.Place{Source: o.Head.Source, Links: o.Links, Position: o.Position}
	}
	docs := make([]Document, len(outlines))
	listed, page := entriesOf(outlines)
	originals := copyFinder{}
	for i, n := range document.Order(places) {
		o, d := outlines[n], &outlines[n].Head
		docs[i] = Document{
			ID: cmp.Or(d.ID, d.Source), Title: d.Title, Topic: d.Subject(), Language: d.Language, Source: d.Source,
			Version: d.Version, ValidFrom: d.ValidFrom, ValidUntil: d.ValidUntil, Contents: d.Contents,
			Count: o.Count, Tokens: o.Tokens, First: o.First, Role: o.Role, Within: d.Within, Listed: listed[d.Source],
		}
		if d.Within != "" && len(o.Entries) == 1 {
			docs[i].Listed = &outlines[n].Entries[0]
		}
		if d.Contents || d.Source == page && o.Tokens < longestFrontPage || docs[i].Listed != nil && docs[i].Listed.Front {
			docs[i].Role = Front
		} else if o.Role == Teaching {
			docs[i].Copies = originals.original(&docs[i], o.Digest)
		}
	}
	return docs, nil
}

// longestFrontPage is the most tokens in a page that lists the contents and teaches nothing.
const longestFrontPage = 600

// entriesOf returns the lines of the contents page that lists most of the documents, by
// their files, and that page's own file.
func entriesOf(outlines []index.Outline) (listed map[string]*Entry, page string) {
	sources := make(map[string]bool, len(outlines))
	for _, o := range outlines {
		sources[o.Head.Source] = true
	}
	for _, o := range outlines {
		var found map[string]*Entry
		for i, e := range o.Entries {
			if found == nil {
				found = map[string]*Entry{}
			}
			if sources[e.Source] && found[e.Source] == nil {
				found[e.Source] = &o.Entries[i]
			}
		}
		if len(found) > 1 && cmp.Or(len(found)-len(listed), strings.Compare(page, o.Head.Source)) > 0 {
			listed, page = found, o.Head.Source
		}
	}
	return listed, page
}

// A copyFinder remembers documents by their text, and by their file's name without its extension.
type copyFinder map[copyKey]*Document

type copyKey struct {
	digest uint32
	name   string
}

// original returns the file of an earlier document with the same text, or with the same
// name in another format and about as much text, as a lecture's slides and their PDF have.
func (seen copyFinder) original(d *Document, digest uint32) string {
	const shortest = 50
	byText, byName := copyKey{digest: digest}, copyKey{name: strings.TrimSuffix(d.Source, path.Ext(d.Source))}
	for _, key := range []copyKey{byText, byName} {
		other := seen[key]
		if other == nil {
			seen[key] = d
		} else if d.Tokens >= shortest && other.Source != d.Source && other.Language == d.Language && d.Within == "" && 4*min(d.Tokens, other.Tokens) > 3*max(d.Tokens, other.Tokens) {
			return other.Source
		}
	}
	return ""
}

// Read fills in the Passages of documents from [Library.Outline] that lack them.
// It returns NotFound if an import has since removed one, or changed how it begins.
func (l *Library) Read(ctx context.Context, docs ...*Document) error {
	filter := index.Filter{Day: today(ctx)}
	return l.read(ctx, func(v *index.View) error {
		for _, d := range docs {
			if d.Passages != nil {
				continue
			}
			all, err := v.Passages(filter, d.First, d.Count)
			if err != nil {
				return err
			}
			if len(all) < d.Count {
				return say.Error(ctx, kaopu.NotFound, "noPassage")
			}
			for _, found := range all {
				d.Passages = append(d.Passages, publish(found))
			}
		}
		return nil
	})
}

// Passage returns a passage by its ID, or NotFound.
func (l *Library) Passage(ctx context.Context, id string) (Passage, error) {
	d := Document{First: id, Count: 1}
	if err := l.Read(ctx, &d); err != nil {
		return Passage{}, err
	}
	return d.Passages[0], nil
}

func today(ctx context.Context) string { return kaopu.CallerOf(ctx).Now().Format(time.DateOnly) }

func publish(found index.Found) Passage {
	h, p := &found.Head, found.Passage
	out := Passage{
		Passage:    kaopu.Passage{ID: p.ID, Title: fullTitle(h, p), Source: h.Source, Page: p.Page, Text: p.Text},
		Collection: Key(found.Collection), Document: cmp.Or(h.ID, h.Source), Topic: h.Subject(), Language: h.Language,
		Role: p.Role, Marks: p.Marks,
	}
	if n := len(p.Headings); n > 0 {
		out.Heading = p.Headings[n-1]
	}
	return out
}

func fullTitle(h *document.Head, p document.Passage) string {
	return strings.Join(append([]string{h.Title}, p.Headings...), " › ")
}

package index

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/ncruces/go-sqlite3"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/text"
)

// An Entry is a document in the index.
type Entry struct {
	document.Head
	Collection document.Collection
	length     int
}

// A catalog caches the list of documents and recent postings, until the file changes.
type catalog struct {
	revisions map[document.Collection]string
	entries   []*Entry
	// rows is indexed by a passage's row. It is nil until the documents are loaded.
	rows   []row
	scopes map[Filter]*scope
	// postings caches the file's, and cached counts them.
	postings map[string][]posting
	cached   int
	// vocabulary caches the indexed terms, by their first two letters.
	vocabulary map[string]map[string]bool
	// ids has the row of each passage, once a search by vector has needed it.
	ids map[string]int32
}

// A row gives a passage's document and its length in terms. The length is zero for an unused row.
type row struct {
	entry, length int32
	// aside marks a passage that teaches nothing, such as homework.
	aside bool
}

// A View is the index at one moment.
type View struct {
	// ctx is that of the call to [Index.Read]. A search ends with it.
	ctx context.Context
	ix  *Index
	*catalog
}

// refresh drops the catalog if another process has changed the file.
func (ix *Index) refresh() error {
	now, err := ix.number("PRAGMA data_version")
	if err != nil || ix.catalog != nil && now == ix.dataVersion {
		return err
	}
	have, err := ix.revisions()
	if err == nil {
		ix.catalog, ix.dataVersion = &catalog{revisions: have, scopes: map[Filter]*scope{}, postings: map[string][]posting{}, vocabulary: map[string]map[string]bool{}}, now
	}
	return err
}

func (ix *Index) loadDocuments() error {
	if ix.catalog.rows != nil || len(ix.catalog.revisions) == 0 {
		return nil
	}
	var entries []*Entry
	last, err := ix.number("SELECT max(row) FROM passages")
	if err != nil {
		return err
	}
	rows := make([]row, last+1)
	var lengths []int32
	err = ix.run("SELECT kind, name, head, first, lengths, asides FROM documents", func(s *sqlite3.Stmt) error {
		e := &Entry{Collection: document.Collection{Kind: s.ColumnText(0), Name: s.ColumnText(1)}}
		if err := errors.Join(json.Unmarshal(s.ColumnRawText(2), &e.Head), json.Unmarshal(s.ColumnRawText(4), &lengths)); err != nil {
			return err
		}
		first, asides := s.ColumnInt(3), s.ColumnRawText(5)
		if first < 0 || len(asides) != len(lengths) || first+len(lengths) > len(rows) {
			return sqlite3.CORRUPT
		}
		for i, n := range lengths {
			rows[first+i] = row{int32(len(entries)), max(n, 1), asides[i] == '1'}
			e.length += int(n)
		}
		entries = append(entries, e)
		return nil
	})
	if err == nil {
		ix.catalog.entries, ix.catalog.rows = entries, rows
	}
	return err
}

// A Filter selects documents. Empty fields let everything through, but for Day.
type Filter struct {
	document.Collection
	// Day is the date, as YYYY-MM-DD, on which they must hold.
	Day, Topic       string
	Language, Prefer kaopu.Language
	// Only, Except and Teaching each hold the IDs of some documents, as [IDs] joins them.
	Only, Except, Teaching string
}

// IDs joins documents' IDs for a Filter, which must be comparable.
func IDs(ids []string) string { return strings.Join(ids, "\x00") }

func idSet(joined string) map[string]bool {
	set := map[string]bool{}
	for id := range strings.SplitSeq(joined, "\x00") {
		set[id] = true
	}
	return set
}

// A scope is the documents that pass a filter.
type scope struct {
	// prior multiplies the scores in each entry, and is zero for those left out.
	prior               []float32
	documents, passages int
	// teaches marks the entries of which every passage counts as teaching.
	teaches []bool
	length  float64
	// chance caches the best cosine of each off-topic question, sorted.
	chance []float64
}

// Selects reports whether f lets a collection through.
func (f Filter) Selects(c document.Collection) bool {
	return (f.Kind == "" || f.Kind == c.Kind) && (f.Name == "" || f.Name == c.Name)
}

func (v *View) scope(f Filter) *scope {
	const mostScopes = 16
	if s := v.scopes[f]; s != nil {
		return s
	}
	members := map[document.Collection][]int{}
	for i, e := range v.entries {
		if f.Selects(e.Collection) {
			members[e.Collection] = append(members[e.Collection], i)
		}
	}
	s := &scope{prior: make([]float32, len(v.entries))}
	for _, indexes := range members {
		heads := make([]*document.Head, len(indexes))
		for i, index := range indexes {
			heads[i] = &v.entries[index].Head
		}
		for i, prior := range f.priors(heads) {
			if s.prior[indexes[i]] = prior; prior > 0 {
				s.documents++
			}
		}
	}
	asides := 0
	for _, r := range v.rows {
		if s.has(r) {
			s.passages++
			if s.length += float64(r.length); r.aside {
				asides++
			}
		}
	}
	teaching := idSet(f.Teaching)
	for _, e := range v.entries {
		s.teaches = append(s.teaches, asides == s.passages || teaching[cmp.Or(e.ID, e.Source)])
	}
	if len(v.scopes) >= mostScopes {
		clear(v.scopes)
	}
	v.scopes[f] = s
	return s
}

func (s *scope) has(r row) bool { return r.length > 0 && s.prior[r.entry] > 0 }

// isAside reports whether a passage teaches nothing, as homework does not.
func (s *scope) isAside(r row) bool { return r.aside && !s.teaches[r.entry] }

// priors returns a score multiplier for each document of one collection, or zero to leave it out.
func (f Filter) priors(heads []*document.Head) []float32 {
	const otherLanguage, contents = 0.8, 0.3
	passes := document.Current(heads, f.Day)
	topic := text.Fold(f.Topic)
	translated, only, except := map[string]bool{}, idSet(f.Only), idSet(f.Except)
	for i, h := range heads {
		id := cmp.Or(h.ID, h.Source)
		passes[i] = passes[i] && (f.Only == "" || only[id]) && !except[id]
		passes[i] = passes[i] && (f.Language == "" || f.Language == h.Language) && (topic == "" || topic == text.Fold(h.Subject()))
		if passes[i] && h.ID != "" && h.Language == f.Prefer {
			translated[h.ID] = true
		}
	}
	priors := make([]float32, len(heads))
	for i, h := range heads {
		foreign := f.Prefer != "" && h.Language != f.Prefer
		switch {
		case !passes[i] || foreign && translated[h.ID]:
		case h.Contents:
			priors[i] = contents
		case foreign:
			priors[i] = otherLanguage
		default:
			priors[i] = 1
		}
	}
	return priors
}

// A Found is a passage and its document.
type Found struct {
	*Entry
	Passage document.Passage
}

func (v *View) load(n int32) (Found, error) {
	if err := v.ctx.Err(); err != nil {
		return Found{}, err
	}
	found := Found{Entry: v.entries[v.rows[n].entry]}
	err := v.ix.run("SELECT id, headings, page, text, role, marks FROM passages WHERE row = ?", func(s *sqlite3.Stmt) error {
		headings := strings.FieldsFunc(s.ColumnText(1), func(r rune) bool { return r == '\n' })
		found.Passage = document.Passage{ID: s.ColumnText(0), Headings: headings, Page: s.ColumnInt(2), Text: s.ColumnText(3), Role: document.Role(s.ColumnText(4))}
		if marks := s.ColumnRawText(5); len(marks) > len("[]") {
			return json.Unmarshal(marks, &found.Passage.Marks)
		}
		return nil
	}, int(n))
	if err == nil && found.Passage.ID == "" {
		err = ofFile(sqlite3.CORRUPT)
	}
	return found, err
}

func (v *View) rowsByID() (map[string]int32, error) {
	if v.ids != nil {
		return v.ids, nil
	}
	ids := make(map[string]int32, len(v.rows))
	err := v.ix.run("SELECT id, row FROM passages", func(s *sqlite3.Stmt) error {
		if n := s.ColumnInt(1); n >= 0 && n < len(v.rows) {
			ids[s.ColumnText(0)] = int32(n)
		}
		return nil
	})
	if err == nil {
		v.ids = ids
	}
	return ids, err
}

package index

import (
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/ncruces/go-sqlite3"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
)

// An Outline is what is known of a document without reading its passages.
type Outline struct {
	Head    document.Head    `json:"-"`
	Links   []string         `json:"links,omitempty"`
	Entries []document.Entry `json:"entries,omitempty"`
	Role    document.Role    `json:"role,omitempty"`
	// Digest is the same for documents that have the same letters and digits.
	Digest   uint32 `json:"digest"`
	Position int    `json:"position,omitzero"`
	// Count and Tokens measure its passages, and First is the first one's ID.
	Count  int    `json:"count"`
	Tokens int    `json:"tokens"`
	First  string `json:"first"`
}

func outlineOf(d document.Document) Outline {
	o := Outline{Links: d.Links, Entries: d.Entries, Role: d.Role(), Position: d.Position, Count: len(d.Passages)}
	for i, p := range d.Passages {
		if i == 0 {
			o.First = p.ID
		}
		if p.Role.Teaches() || o.Role != document.Teaching {
			o.Tokens += core.EstimateTokens(p.Text)
		}
		for _, r := range p.Text {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				o.Digest = (o.Digest ^ uint32(r)) * 16777619 // FNV-1a
			}
		}
	}
	return o
}

// Outlines returns those of the documents that pass f, in no order.
func (v *View) Outlines(f Filter) (all []Outline, err error) {
	s := v.scope(f)
	if s.passages == 0 {
		return nil, nil
	}
	err = v.ix.run("SELECT first, outline FROM documents WHERE kind = ? AND name = ?", func(stmt *sqlite3.Stmt) error {
		var o Outline
		if err := json.Unmarshal(stmt.ColumnRawText(1), &o); err != nil {
			return err
		}
		if first := stmt.ColumnInt(0); o.Count > 0 && s.has(v.rows[first]) {
			o.Head = v.entries[v.rows[first].entry].Head
			all = append(all, o)
		}
		return nil
	}, f.Kind, f.Name)
	return all, err
}

// Passages returns up to count passages of one document, from the one with an
// ID on. It returns none if that does not pass f.
func (v *View) Passages(f Filter, id string, count int) (all []Found, err error) {
	s, first := v.scope(f), -1
	if s.passages == 0 {
		return nil, nil
	}
	err = v.ix.run("SELECT row FROM passages WHERE id = ?", func(stmt *sqlite3.Stmt) error {
		if n := stmt.ColumnInt(0); n >= 0 && n < len(v.rows) && s.has(v.rows[n]) {
			first = n
		}
		return nil
	}, id)
	if err != nil || first < 0 {
		return nil, err
	}
	for n := first; n < min(first+count, len(v.rows)) && s.has(v.rows[n]) && v.rows[n].entry == v.rows[first].entry; n++ {
		found, err := v.load(int32(n))
		if err != nil {
			return nil, err
		}
		all = append(all, found)
	}
	return all, nil
}

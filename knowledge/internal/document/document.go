// Package document defines stored documents, cuts their text into passages, and
// decides their reading order and which of their versions are in effect.
package document

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/text"
)

// A Collection names a set of documents within a tenant.
type Collection struct{ Kind, Name string }

// A Head describes a document. ID and Topic are empty unless its author set them.
type Head struct {
	ID         string         `json:"id,omitempty"`
	Title      string         `json:"title"`
	Topic      string         `json:"topic,omitempty"`
	Language   kaopu.Language `json:"language"`
	Source     string         `json:"source"`
	Version    string         `json:"version,omitempty"`
	ValidFrom  string         `json:"validFrom,omitempty"`
	ValidUntil string         `json:"validUntil,omitempty"`
	Contents   bool           `json:"contents,omitzero"`
	// Within has the titles of the book and the part that it was cut from, if it is one chapter of a file.
	Within string `json:"within,omitempty"`
	// Origin identifies the folder or upload that it came from. It is set when the document is loaded.
	Origin string `json:"origin,omitempty"`
}

// A Document is one file, or one entry of a list.
type Document struct {
	Head
	// Links are the files that it points to, in order, if it may list the contents.
	Links []string `json:"links,omitempty"`
	// Entries are the lines of a contents page or, for a part of a book, its own line in the book's.
	Entries  []Entry   `json:"entries,omitempty"`
	Passages []Passage `json:"passages"`
	// Tidy is false for one that was stored with its markup, and without roles.
	Tidy bool `json:"tidy,omitzero"`
	// Figures has the pictures of its Figure marks, by their ids, until it is stored.
	Figures map[string][]byte `json:"-"`
	// Position is its place in its file.
	Position int `json:"-"`
	// FileHash identifies the name and bytes of its file, until it is stored. Only the first
	// document has it, and only if the file was read whole and shows no pictures.
	FileHash string `json:"-"`
}

// A Passage is a piece of a document under one heading.
type Passage struct {
	ID string `json:"id"`
	// Headings lead down to it, without the document's title.
	Headings []string `json:"headings,omitempty"`
	Page     int      `json:"page,omitzero"`
	Text     string   `json:"text"`
	Role     Role     `json:"role,omitempty"`
	Marks    []Mark   `json:"marks,omitempty"`
}

// Hash identifies a sequence of strings in 24 hexadecimal digits.
func Hash(parts ...string) string {
	h := sha256.New()
	for _, p := range parts {
		fmt.Fprintf(h, "%d:%s", len(p), p)
	}
	return hex.EncodeToString(h.Sum(nil)[:12])
}

// Size returns about how many bytes the document takes when it is stored and indexed.
func (d *Document) Size() (size int) {
	for _, p := range d.Passages {
		size += d.sizeOf(p)
	}
	return size
}

func (d *Document) sizeOf(p Passage) int {
	size := len(d.Title) + len(d.Topic) + len(p.Text)
	for _, h := range p.Headings {
		size += len(h)
	}
	return size
}

// naturalOrder compares text with its numbers as numbers: 2.9 before 2.10.
func naturalOrder() func(a, b string) int {
	return collate.New(language.Und, collate.Numeric).CompareString
}

// A Place is what decides where a document comes in reading order.
type Place struct {
	Source   string
	Links    []string
	Position int
}

// Order returns the indexes of places in reading order: that of the fullest table
// of contents, and then of their paths, in which a folder's own page comes first.
func Order(places []Place) []int {
	sources := map[string]bool{}
	order, paths := make([]int, len(places)), make([][]string, len(places))
	for i, p := range places {
		sources[p.Source], order[i], paths[i] = true, i, steps(p.Source)
	}
	natural := naturalOrder()
	slices.SortFunc(order, func(a, b int) int {
		if places[a].Source == places[b].Source {
			return cmp.Compare(places[a].Position, places[b].Position)
		}
		return cmp.Or(slices.CompareFunc(paths[a], paths[b], natural), cmp.Compare(places[a].Source, places[b].Source))
	})
	var listed map[string]int
	for _, i := range order {
		rank := map[string]int{places[i].Source: 0}
		for _, link := range places[i].Links {
			if _, seen := rank[link]; !seen && sources[link] {
				rank[link] = len(rank)
			}
		}
		if len(rank) > len(listed) && 2*len(rank) > len(sources) {
			listed = rank
		}
	}
	rankOf := func(i int) int {
		if rank, ok := listed[places[i].Source]; ok {
			return rank
		}
		return len(listed)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	return order
}

func steps(source string) []string {
	parts := strings.Split(ordinals(strings.TrimSuffix(source, path.Ext(source))), "/")
	if FrontPage(source) {
		parts[len(parts)-1] = ""
	}
	return parts
}

// ordinals writes the 十二 of 第十二章 in digits.
func ordinals(name string) string {
	parts := strings.Split(name, "第")
	for i := 1; i < len(parts); i++ {
		if number, ok := text.NumberAt(parts[i]); ok {
			if n, whole := number.Int(); whole && number.Spelled {
				parts[i] = strconv.Itoa(n) + parts[i][number.End:]
			}
		}
	}
	return strings.Join(parts, "第")
}

// FrontPage reports whether a file's name marks it as its folder's own page.
func FrontPage(source string) bool {
	switch strings.ToLower(strings.TrimSuffix(path.Base(source), path.Ext(source))) {
	case "readme", "index", "_index", "summary":
		return true
	}
	return false
}

// Subject returns the topic, or else the title.
func (h *Head) Subject() string { return cmp.Or(h.Topic, h.Title) }

// Package markup parses untrusted HTML in time and memory proportional to its size.
package markup

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// MaxTags is the most tags that a page may have.
const MaxTags = 500_000

// The reasons for which Parse refuses a page.
var (
	ErrTooManyTags = errors.New("the page has too many tags")
	ErrTooDeep     = errors.New("the page's elements are nested more than 512 deep")
)

// Parse returns a page's tree, or the context's error once that is cancelled.
//
// It differs from a browser in one way. A browser copies each unclosed <b> or
// <font> into every later paragraph, so a small page can make millions of nodes.
// Here such an element ends with its parent.
func Parse(ctx context.Context, page string) (*html.Node, error) {
	if strings.Count(page, "<") > MaxTags {
		return nil, ErrTooManyTags
	}
	root, err := html.Parse(cancellable{ctx, strings.NewReader(disguise(page))})
	if err != nil {
		// Depth is the only thing for which the parser refuses its input.
		return nil, cmp.Or(ctx.Err(), ErrTooDeep)
	}
	for n := range root.Descendants() {
		if n.Data = strings.ReplaceAll(n.Data, suffix, ""); n.Type == html.ElementNode && n.DataAtom == 0 {
			n.DataAtom = atom.Lookup([]byte(n.Data))
		}
		for i, a := range n.Attr {
			n.Attr[i].Val = strings.ReplaceAll(a.Val, suffix, "")
		}
	}
	return root, nil
}

// suffix is a Unicode noncharacter, so no text has a use for it.
const suffix = "\ufdd0"

// disguise adds suffix to the names of the tags that the parser handles at more
// than linear cost, so that it treats them as unknown elements.
func disguise(page string) string {
	const longestName, mostRoots = 16, 16
	var out strings.Builder
	out.Grow(len(page))
	roots := 0
	for piece := range strings.SplitAfterSeq(page, "<") {
		tag := strings.TrimPrefix(piece, "/")
		size := max(strings.IndexAny(tag[:min(len(tag), longestName)], " \t\r\n\f/>"), 0)
		costly := false
		switch strings.ToLower(tag[:size]) {
		case "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u", "annotation-xml":
			costly = true
		case "html", "body": // Each repeat merges its attributes with all those before it.
			roots++
			costly = roots > mostRoots
		}
		end := len(piece) - len(tag) + size
		if out.WriteString(piece[:end]); costly {
			out.WriteString(suffix)
		}
		out.WriteString(piece[end:])
	}
	return out.String()
}

type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p[:min(len(p), 16<<10)])
}

// Attribute returns the value of an element's attribute, or "".
func Attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// Find returns the first element of this name below n, or nil.
func Find(n *html.Node, name string) *html.Node {
	for d := range n.Descendants() {
		if d.Type == html.ElementNode && d.Data == name {
			return d
		}
	}
	return nil
}

// Text returns all the text below n, as it is written.
func Text(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		}
	}
	return text.String()
}

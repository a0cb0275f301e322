// Package docx reads a Word file into an HTML tree, as Word shows it with all
// tracked changes accepted.
package docx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"slices"

	"golang.org/x/net/html"
)

const (
	// MaxXML is the most that a file's XML may take once unpacked, in megabytes.
	MaxXML = 64
	// Past freeXML bytes, the XML may be at most maxRatio times as large as it is packed.
	freeXML, maxRatio = 8 << 20, 100
	// maxDefinitions bounds the parts that define styles and numbering, in bytes.
	maxDefinitions = 8 << 20

	maxNodes = 600_000
	maxDepth = 200
	maxToken = 4 << 20
)

// The reasons for which Read refuses a file that is not damaged.
var (
	ErrExpands = errors.New("the file unpacks to too much")
	ErrTooDeep = errors.New("the file's elements are nested too deeply")
)

// A Document is what was read from a file.
type Document struct {
	Root *html.Node
	// Size is about how many bytes of text and structure the tree holds.
	Size int
	// Files is the archive, in which the address of a picture is its path.
	Files *zip.Reader
	// Objects counts the embedded objects, such as MathType formulas, that cannot be read.
	Objects int
}

// Read returns a file's body, with its text boxes and footnotes.
func Read(ctx context.Context, data []byte) (Document, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return Document{}, err
	}
	p := &parser{ctx: ctx, archive: archive, notes: map[string]*html.Node{}}
	var styles styleSheet
	var numbering numberingPart
	p.part("word/styles.xml", maxDefinitions, func(root xml.StartElement) { p.decode(&styles, root) })
	p.part("word/numbering.xml", maxDefinitions, func(root xml.StartElement) { p.decode(&numbering, root) })
	p.doc.Files = archive
	p.styles, p.lists = styles.resolve(), numbering.lists()
	for _, kind := range []string{"footnote", "endnote"} {
		p.part("word/"+kind+"s.xml", MaxXML<<20, func(xml.StartElement) {
			p.each(func(e xml.StartElement) {
				note := p.element(nil, "div")
				p.blocks(note)
				p.notes[kind+attribute(e, "id")] = note
			})
		})
	}
	p.pictures, _ = p.related("word/document.xml")
	p.part("word/document.xml", MaxXML<<20, func(xml.StartElement) {
		p.doc.Root = p.element(nil, "body")
		p.blocks(p.doc.Root)
	})
	if p.doc.Root == nil {
		p.fail(errors.New("the file has no document"))
	}
	return p.doc, p.err
}

// A parser descends through the XML of one file. After its first error it reads no further.
type parser struct {
	ctx     context.Context
	archive *zip.Reader
	xml     *xml.Decoder
	err     error

	doc             Document
	nodes, unpacked int

	styles map[string]style
	lists  map[string]*list
	// notes has the footnotes and endnotes that have not been referred to yet, and noteCount counts the rest.
	notes     map[string]*html.Node
	noteCount int
	// asides are the text boxes and notes that follow the current paragraph or table.
	asides []*html.Node
	// tables is how many tables the current paragraph is inside.
	tables int
	// pictures has the paths that the body refers to, by their ids, and description is that of the current picture.
	pictures    map[string]string
	description string
	// field collects the instruction of the current field.
	field []byte
}

func (p *parser) fail(err error) { p.err = cmp.Or(p.err, err) }

// part calls read just inside the root element of a part, if the file has that part.
func (p *parser) part(name string, limit uint64, read func(root xml.StartElement)) {
	i := slices.IndexFunc(p.archive.File, func(f *zip.File) bool { return f.Name == name })
	if i < 0 || p.err != nil {
		return
	}
	// Package zip fails on a part that is larger than it declares.
	file := p.archive.File[i]
	p.unpacked += int(min(file.UncompressedSize64, limit))
	if size := file.UncompressedSize64; size > limit || size > freeXML && size/maxRatio > file.CompressedSize64 || p.unpacked > MaxXML<<20 {
		p.fail(ErrExpands)
		return
	}
	content, err := file.Open()
	if err != nil {
		p.fail(err)
		return
	}
	defer content.Close()
	source := &tokens{ctx: p.ctx, content: io.LimitedReader{R: content}}
	source.raw = xml.NewDecoder(&source.content)
	p.xml = xml.NewTokenDecoder(source)
	for p.err == nil {
		if root, ok := p.token().(xml.StartElement); ok {
			read(root)
			return
		}
	}
}

// tokens bounds the depth of the XML and the size of each token, and ends with the context.
type tokens struct {
	ctx     context.Context
	content io.LimitedReader
	raw     *xml.Decoder
	depth   int
}

func (t *tokens) Token() (xml.Token, error) {
	t.content.N = maxToken
	token, err := t.raw.RawToken()
	switch token.(type) {
	case xml.StartElement:
		t.depth++
	case xml.EndElement:
		t.depth--
	}
	switch {
	case t.content.N <= 0:
		return nil, ErrExpands
	case t.depth > maxDepth:
		return nil, ErrTooDeep
	case t.ctx.Err() != nil:
		return nil, t.ctx.Err()
	}
	return token, err
}

func (p *parser) token() xml.Token {
	token, err := p.xml.Token()
	p.fail(err)
	return token
}

// each calls visit for each child of the current element. visit must read that child to its end.
func (p *parser) each(visit func(xml.StartElement)) {
	for p.err == nil {
		switch e := p.token().(type) {
		case xml.EndElement:
			return
		case xml.StartElement:
			switch e.Name.Local {
			case "del", "moveFrom", "Fallback": // Deleted text, and the second copy that Word keeps of a text box.
				p.skip()
			default:
				visit(e)
			}
		}
	}
}

func (p *parser) skip() { p.fail(p.xml.Skip()) }

func (p *parser) decode(into any, e xml.StartElement) { p.fail(p.xml.DecodeElement(into, &e)) }

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// element adds an element to parent, which may be nil.
func (p *parser) element(parent *html.Node, name string) *html.Node {
	return p.add(parent, &html.Node{Type: html.ElementNode, Data: name})
}

func (p *parser) text(parent *html.Node, text string) {
	if text != "" {
		p.add(parent, textNode(text))
	}
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

func (p *parser) add(parent, n *html.Node) *html.Node {
	const nodeSize = 8
	p.doc.Size += nodeSize + len(n.Data)
	if p.nodes++; p.nodes > maxNodes || p.doc.Size > MaxXML<<20 {
		p.fail(ErrExpands)
	}
	if parent != nil {
		parent.AppendChild(n)
	}
	return n
}

func setAttribute(n *html.Node, name, value string) {
	n.Attr = append(slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }), html.Attribute{Key: name, Val: value})
}

package docx

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"path"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/text/markup"
)

// A Slide is one slide of a PowerPoint file, with the speaker's notes after its own text.
type Slide struct {
	Number int
	Title  string
	// Root holds the rest. The address of a picture is its path in the file.
	Root *html.Node
	// Size is about how many bytes of text and structure the tree holds.
	Size int
}

// relationships are the other parts that a part refers to.
type relationships struct {
	All []struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	} `xml:"Relationship"`
}

// Slides returns the slides of a PowerPoint file in the order of the show, less those that
// are hidden, and counts the embedded objects and charts that cannot be read.
func Slides(ctx context.Context, archive *zip.Reader) (slides []Slide, objects int, err error) {
	const mostSlides = 5000
	p := &parser{ctx: ctx, archive: archive}
	var show struct {
		Slides []struct {
			Part string `xml:"http://schemas.openxmlformats.org/officeDocument/2006/relationships id,attr"`
		} `xml:"sldIdLst>sldId"`
	}
	p.part("ppt/presentation.xml", maxDefinitions, func(root xml.StartElement) { p.decode(&show, root) })
	parts, _ := p.related("ppt/presentation.xml")
	switch {
	case len(show.Slides) > mostSlides || len(archive.File) > 10*mostSlides:
		p.fail(ErrExpands)
	case len(show.Slides) == 0:
		p.fail(errors.New("the file has no slides"))
	}
	for i := 0; i < len(show.Slides) && p.err == nil; i++ {
		name, before := parts[show.Slides[i].Part], p.doc.Size
		r := slideReader{parser: p, Slide: Slide{Number: i + 1, Root: p.element(nil, "body")}}
		var notes string
		r.parts, notes = p.related(name)
		shown := false
		p.part(name, MaxXML<<20, func(root xml.StartElement) {
			if shown = attribute(root, "show") != "0"; shown {
				r.shapes()
			}
		})
		if shown {
			p.part(notes, MaxXML<<20, func(xml.StartElement) { r.inNotes = true; r.shapes() })
			r.Size = p.doc.Size - before
			slides = append(slides, r.Slide)
		}
	}
	return slides, p.doc.Objects, p.err
}

// related returns the paths that a part refers to, by their ids, and that of its notes.
func (p *parser) related(part string) (paths map[string]string, notes string) {
	var found relationships
	p.part(path.Join(path.Dir(part), "_rels", path.Base(part)+".rels"), maxDefinitions, func(root xml.StartElement) { p.decode(&found, root) })
	paths = map[string]string{}
	for _, r := range found.All {
		target, absolute := strings.CutPrefix(r.Target, "/")
		if !absolute {
			target = path.Join(path.Dir(part), target)
		}
		if paths[r.ID] = target; strings.HasSuffix(r.Type, "/notesSlide") {
			notes = target
		}
	}
	return paths, notes
}

type slideReader struct {
	*parser
	Slide
	parts   map[string]string
	inNotes bool
	// placeholder is the type of the current shape, and alt its description.
	placeholder, alt string
}

// shapes reads the text, tables and pictures below the current element.
func (r *slideReader) shapes() {
	r.each(func(e xml.StartElement) {
		switch e.Name.Local {
		case "cNvPr":
			r.placeholder, r.alt = "none", attribute(e, "descr")
		case "ph":
			r.placeholder = attribute(e, "type")
		case "blip":
			picture := r.element(r.Root, "img")
			setAttribute(picture, "src", r.parts[attribute(e, "embed")])
			setAttribute(picture, "alt", r.alt)
		case "oleObj", "chart", "relIds":
			r.doc.Objects++
			r.text(r.element(r.Root, "p"), "[…]")
		case "tbl":
			r.table(r.element(r.element(r.Root, "table"), "tbody"))
			return
		case "txBody":
			r.shapeText()
			return
		case "bg":
		default:
			r.shapes()
			return
		}
		r.skip()
	})
}

func (r *slideReader) shapeText() {
	switch r.placeholder {
	case "sldNum", "ftr", "hdr", "dt":
		r.skip()
	case "title", "ctrTitle":
		title := r.element(nil, "div")
		r.paragraphs(title, false)
		for line := range title.ChildNodes() {
			r.Title = strings.TrimSpace(r.Title + " " + markup.Text(line))
		}
	default:
		r.paragraphs(r.Root, !r.inNotes && (r.placeholder == "" || r.placeholder == "body"))
	}
}

// paragraphs reads a shape's text. In the body of a slide each paragraph is an item of a list.
func (r *slideReader) paragraphs(parent *html.Node, listed bool) {
	const deepest = 8
	var lists []*html.Node
	r.each(func(e xml.StartElement) {
		if e.Name.Local != "p" {
			r.skip()
			return
		}
		paragraph := r.element(nil, "p")
		level, kind := r.runs(paragraph, listed)
		if level = min(max(level, 0), len(lists), deepest); paragraph.FirstChild == nil {
			return
		}
		if kind == "" {
			parent.AppendChild(paragraph)
			lists = nil
			return
		}
		if lists = lists[:min(len(lists), level+1)]; level == len(lists) || lists[level].Data != kind {
			holder := parent
			if level > 0 {
				holder = lists[level-1].LastChild
			}
			lists = append(lists[:level], r.element(holder, kind))
		}
		paragraph.Data = "li"
		lists[level].AppendChild(paragraph)
	})
}

// runs reads one paragraph, and returns its level and the kind of list that it is in, if any.
func (r *slideReader) runs(paragraph *html.Node, listed bool) (level int, kind string) {
	if listed {
		kind = "ul"
	}
	r.each(func(e xml.StartElement) {
		switch e.Name.Local {
		case "pPr":
			level, _ = strconv.Atoi(attribute(e, "lvl"))
			r.each(func(e xml.StartElement) {
				if bullet, ok := map[string]string{"buNone": "", "buChar": "ul", "buAutoNum": "ol"}[e.Name.Local]; ok {
					kind = bullet
				}
				r.skip()
			})
		case "r", "fld":
			r.slideRun(paragraph)
		case "br":
			r.text(paragraph, " ")
			r.skip()
		case "m":
			r.mathChildren(r.element(paragraph, "math"))
		case "AlternateContent", "Choice":
			r.runs(paragraph, false)
		default:
			r.skip()
		}
	})
	return level, kind
}

func (p *parser) slideRun(parent *html.Node) {
	p.each(func(e xml.StartElement) {
		if e.Name.Local == "t" {
			var text string
			p.decode(&text, e)
			p.text(parent, text)
			return
		}
		baseline, _ := strconv.Atoi(strings.TrimSuffix(attribute(e, "baseline"), "%"))
		switch underline := attribute(e, "u"); {
		case baseline > 0:
			parent = p.element(parent, "sup")
		case baseline < 0:
			parent = p.element(parent, "sub")
		case strings.HasSuffix(attribute(e, "strike"), "lStrike") || attribute(e, "strike") == "sngStrike":
			parent = p.element(parent, "s")
		case attribute(e, "b") == "1":
			parent = p.element(parent, "b")
		case underline != "" && underline != "none":
			parent = p.element(parent, "u")
		}
		p.skip()
	})
}

func (r *slideReader) table(parent *html.Node) {
	r.each(func(e xml.StartElement) {
		switch {
		case e.Name.Local == "tr":
			r.table(r.element(parent, "tr"))
		case e.Name.Local == "tc" && attribute(e, "hMerge") == "" && attribute(e, "vMerge") == "":
			cell := r.element(parent, "td")
			setAttribute(cell, "colspan", attribute(e, "gridSpan"))
			setAttribute(cell, "rowspan", attribute(e, "rowSpan"))
			r.table(cell)
		case e.Name.Local == "txBody":
			r.paragraphs(parent, false)
		default:
			r.skip()
		}
	})
}

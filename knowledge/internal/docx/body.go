package docx

import (
	"cmp"
	"encoding/xml"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/text/markup"
)

// blocks reads the paragraphs and tables inside the current element.
func (p *parser) blocks(parent *html.Node) {
	p.each(func(e xml.StartElement) { p.block(parent, e) })
}

func (p *parser) block(parent *html.Node, e xml.StartElement) {
	switch e.Name.Local {
	case "p":
		p.paragraph(parent)
	case "tbl":
		p.tables++
		p.rows(p.element(p.element(parent, "table"), "tbody"), map[int]*html.Node{})
		p.tables--
	case "oMath", "oMathPara":
		p.inline(p.element(parent, "p"), e, runFormat{})
	default:
		p.blocks(parent)
	}
	if p.tables == 0 {
		for _, aside := range p.asides {
			parent.AppendChild(aside)
		}
		p.asides = nil
	}
}

func (p *parser) paragraph(parent *html.Node) {
	n := p.element(nil, "p")
	var format paragraphFormat
	p.each(func(e xml.StartElement) {
		if e.Name.Local == "pPr" {
			p.decode(&format, e)
		} else {
			p.inline(n, e, p.styles[format.Style.text()].Run)
		}
	})
	if n.FirstChild == nil && format.Deleted != nil {
		return
	}
	s := p.styles[format.Style.text()]
	listID := cmp.Or(format.List, s.Paragraph.List).text()
	level := levelIndex(cmp.Or(format.Level, s.Paragraph.Level).text(), 0)
	label := p.lists[listID].next(level)
	switch heading := cmp.Or(s.heading, headingLevel(format.Style.text())); {
	case n.FirstChild == nil:
	case heading > 0:
		n.Data = "h" + strconv.Itoa(heading)
		p.prepend(n, label)
		parent.AppendChild(n)
	case listID != "" && listID != "0": // List 0 is Word's way to say none.
		p.listItem(parent, n, level, label)
	default:
		parent.AppendChild(n)
	}
}

func (p *parser) prepend(n *html.Node, label string) {
	if label != "" {
		n.InsertBefore(p.add(nil, textNode(label+" ")), n.FirstChild)
	}
}

// listItem puts an item into the list that parent ends with, or into a new one.
func (p *parser) listItem(parent, item *html.Node, level int, label string) {
	isList := func(n *html.Node) bool {
		return n != nil && n.Type == html.ElementNode && (n.Data == "ol" || n.Data == "ul")
	}
	for ; level > 0 && isList(parent.LastChild); level-- {
		parent = parent.LastChild.LastChild
	}
	kind, digits := "ul", strings.TrimSuffix(label, ".")
	if _, err := strconv.Atoi(digits); err == nil && digits != label {
		kind = "ol"
		setAttribute(item, "value", digits)
	} else {
		p.prepend(item, label)
	}
	if last := parent.LastChild; !isList(last) || last.Data != kind {
		setAttribute(p.element(parent, kind), "start", digits)
	}
	item.Data = "li"
	parent.LastChild.AppendChild(item)
}

// inline reads one child of a paragraph.
func (p *parser) inline(parent *html.Node, e xml.StartElement, base runFormat) {
	switch e.Name.Local {
	case "r":
		p.run(parent, base)
	case "oMath":
		p.mathChildren(p.element(parent, "math"))
	case "oMathPara":
		p.each(func(e xml.StartElement) {
			p.element(parent, "br")
			p.inline(parent, e, base)
		})
		p.element(parent, "br")
	default:
		p.each(func(e xml.StartElement) { p.inline(parent, e, base) })
	}
}

func (p *parser) run(parent *html.Node, base runFormat) {
	format := base
	p.each(func(e xml.StartElement) {
		switch {
		case e.Name.Local == "rPr":
			var own runFormat
			p.decode(&own, e)
			format = own.over(p.styles[own.Style.text()].Run.over(base))
		case format.Hidden.on():
			p.skip()
		default:
			p.runContent(parent, e, format)
		}
	})
}

func (p *parser) runContent(parent *html.Node, e xml.StartElement, format runFormat) {
	var text string
	switch e.Name.Local {
	case "t":
		p.decode(&text, e)
		p.formatted(parent, fromSymbolFont(text, format.Font.Name), format)
		return
	case "instrText":
		p.decode(&text, e)
		p.field = append(p.field, text...)
		return
	case "ruby":
		p.each(func(e xml.StartElement) {
			if e.Name.Local == "rubyBase" {
				p.inline(parent, e, format)
			} else {
				p.skip()
			}
		})
		return
	case "sym":
		code, _ := strconv.ParseUint(attribute(e, "char"), 16, 16) // What is not a code stands for nothing.
		p.formatted(parent, fromSymbolFont(string(rune(max(code, ' '))), attribute(e, "font")), format)
	case "tab", "ptab":
		p.text(parent, " ")
	case "br", "cr":
		p.element(parent, "br")
	case "noBreakHyphen":
		p.formatted(parent, "-", format)
	case "footnoteReference", "endnoteReference":
		p.note(parent, strings.TrimSuffix(e.Name.Local, "Reference")+attribute(e, "id"))
	case "fldChar":
		// An EQ field draws a formula, such as \f(1,2) for a half, and has no other text.
		if code := strings.TrimSpace(string(p.field)); len(code) > 3 && strings.EqualFold(code[:3], "eq ") {
			p.text(parent, " {"+code+"} ")
		}
		p.field = p.field[:0]
	case "object":
		p.doc.Objects++
		p.text(parent, "[…]")
	}
	p.textBoxes()
}

// formatted adds text, inside the element that the text before it is in if that has the same format.
func (p *parser) formatted(parent *html.Node, text string, format runFormat) {
	within := func(name string) {
		if last := parent.LastChild; last != nil && last.Type == html.ElementNode && last.Data == name {
			parent = last
		} else {
			parent = p.element(parent, name)
		}
	}
	if format.Strike.on() || format.DoubleStrike.on() {
		within("s")
	}
	if script := format.script(text); script != "" {
		within(script)
	}
	p.text(parent, text)
}

// note marks a footnote, whose text then follows the paragraph.
func (p *parser) note(parent *html.Node, id string) {
	note := p.notes[id]
	if note == nil || note.FirstChild == nil {
		return
	}
	delete(p.notes, id)
	p.noteCount++
	mark := "[^" + strconv.Itoa(p.noteCount) + "]"
	p.text(parent, mark)
	p.prepend(note.FirstChild, mark)
	p.asides = append(p.asides, note)
}

// textBoxes reads the rest of the current element, and keeps the text boxes and pictures in it.
func (p *parser) textBoxes() {
	p.each(func(e xml.StartElement) {
		switch e.Name.Local {
		case "docPr":
			p.description = attribute(e, "descr")
		case "blip":
			picture := p.element(nil, "img")
			setAttribute(picture, "src", p.pictures[attribute(e, "embed")])
			setAttribute(picture, "alt", p.description)
			p.asides = append(p.asides, picture)
		}
		if e.Name.Local != "txbxContent" {
			p.textBoxes()
			return
		}
		waiting, box := p.asides, p.element(nil, "div")
		p.asides = nil
		p.blocks(box)
		p.asides = append(append(waiting, box), p.asides...)
	})
}

// rows reads a table's rows. above has, by column, the cell that a vertical merge would continue.
func (p *parser) rows(body *html.Node, above map[int]*html.Node) {
	p.each(func(e xml.StartElement) {
		if e.Name.Local != "tr" {
			p.rows(body, above)
			return
		}
		r := tableRow{node: p.element(nil, "tr"), above: above}
		if p.cells(&r); r.format.Deleted == nil {
			body.AppendChild(r.node)
		}
	})
}

type tableRow struct {
	node   *html.Node
	above  map[int]*html.Node
	column int
	format struct {
		Skipped *setting `xml:"gridBefore"`
		Heading *setting `xml:"tblHeader"`
		Deleted *setting `xml:"del"`
	}
}

func (p *parser) cells(r *tableRow) {
	p.each(func(e xml.StartElement) {
		switch {
		case r.format.Deleted != nil:
			p.skip()
		case e.Name.Local == "trPr":
			p.decode(&r.format, e)
			if r.column = r.format.Skipped.number(0); r.column > 0 {
				setAttribute(p.element(r.node, "td"), "colspan", strconv.Itoa(r.column))
			}
		case e.Name.Local == "tc":
			p.cell(r)
		default:
			p.cells(r)
		}
	})
}

func (p *parser) cell(r *tableRow) {
	var format struct {
		Span   *setting `xml:"gridSpan"`
		Down   *setting `xml:"vMerge"`
		Across *setting `xml:"hMerge"`
	}
	n := p.element(nil, "td")
	if r.format.Heading.on() {
		n.Data = "th"
	}
	p.each(func(e xml.StartElement) {
		if e.Name.Local == "tcPr" {
			p.decode(&format, e)
		} else {
			p.block(n, e)
		}
	})
	span := max(format.Span.number(1), 1)
	continues := func(merge *setting) bool { return merge != nil && merge.Value != "restart" }
	switch {
	case continues(format.Down) && r.above[r.column] != nil:
		widen(r.above[r.column], "rowspan", 1)
	case continues(format.Across) && r.node.LastChild != nil:
		widen(r.node.LastChild, "colspan", span)
	default:
		if span > 1 {
			widen(n, "colspan", span-1)
		}
		r.node.AppendChild(n)
		if delete(r.above, r.column); format.Down != nil {
			r.above[r.column] = n
		}
	}
	r.column += span
}

func widen(cell *html.Node, span string, by int) {
	now, _ := strconv.Atoi(markup.Attribute(cell, span)) // A cell without the attribute spans one.
	setAttribute(cell, span, strconv.Itoa(max(now, 1)+by))
}

// symbolFont has the characters that the Symbol font shows for the codes from 0x20 and from 0xA0.
var symbolFont = [2][]rune{
	[]rune(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
	[]rune("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"),
}

// fromSymbolFont returns text as it is shown. In the Symbol font, "mg" is "μg".
func fromSymbolFont(text, font string) string {
	if font != "Symbol" {
		return text
	}
	return strings.Map(func(r rune) rune {
		code := r
		if r>>8 == 0xf0 { // Word may store the code in the private use area.
			code = r & 0xff
		}
		if i := int(code&0x7f) - 0x20; code <= 0xff && i >= 0 && i < len(symbolFont[code>>7]) {
			return symbolFont[code>>7][i]
		}
		return r
	}, text)
}

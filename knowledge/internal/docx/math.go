package docx

import (
	"cmp"
	"encoding/xml"
	"strings"

	"golang.org/x/net/html"
)

// mathML names the MathML elements whose arguments come in the same order as those of Word's.
var mathML = map[string]string{
	"f": "mfrac", "sSup": "msup", "sSub": "msub", "sSubSup": "msubsup", "limLow": "munder", "limUpp": "mover",
	"m": "mtable", "mr": "mtr", "eqArr": "mtable", "d": "mfenced", "rad": "mroot", "acc": "mover", "bar": "mover",
}

// mathFormat holds the properties of any element of an equation.
type mathFormat struct {
	Type      *setting `xml:"type"`
	Character *setting `xml:"chr"`
	Open      *setting `xml:"begChr"`
	Separator *setting `xml:"sepChr"`
	Close     *setting `xml:"endChr"`
}

// mathChildren reads the content of an equation's element into parent, as MathML.
func (p *parser) mathChildren(parent *html.Node) (format mathFormat) {
	p.each(func(e xml.StartElement) {
		switch name := e.Name.Local; {
		case name == "r":
			p.run(p.element(parent, "mtext"), runFormat{})
		case name == "ins":
			p.mathChildren(parent)
		case strings.HasSuffix(name, "Pr"):
			p.decode(&format, e)
		case name == "bookmarkStart" || name == "bookmarkEnd" || name == "proofErr":
			p.skip()
		default:
			n := p.element(parent, cmp.Or(mathML[name], "mrow"))
			p.arrange(n, name, p.mathChildren(n))
		}
	})
	return format
}

// arrange makes up for the ways in which one of Word's elements differs from MathML.
func (p *parser) arrange(n *html.Node, name string, format mathFormat) {
	first := n.FirstChild
	if first == nil {
		return
	}
	orDefault := func(s *setting, otherwise string) string { return cmp.Or(s, &setting{otherwise}).Value }
	switch name {
	case "f":
		if format.Type.text() == "noBar" {
			setAttribute(n, "linethickness", "0")
		}
	case "d":
		setAttribute(n, "open", orDefault(format.Open, "("))
		setAttribute(n, "separators", orDefault(format.Separator, "|"))
		setAttribute(n, "close", orDefault(format.Close, ")"))
	case "rad": // Word puts the degree first.
		n.RemoveChild(first)
		n.AppendChild(first)
	case "acc":
		p.text(p.element(n, "mo"), orDefault(format.Character, "^"))
	case "bar":
		p.text(p.element(n, "mo"), "¯")
	case "func":
		n.InsertBefore(p.add(nil, textNode("\u2061")), first.NextSibling)
	case "nary":
		p.gatherScripts(n, orDefault(format.Character, "∫"))
		n.InsertBefore(p.add(nil, textNode("\u2061")), n.FirstChild.NextSibling)
	case "sPre":
		p.gatherScripts(n, "")
	}
}

// gatherScripts attaches the first two children of n, an index and an exponent, to a sign.
func (p *parser) gatherScripts(n *html.Node, sign string) {
	scripts := p.element(nil, "msubsup")
	p.text(p.element(scripts, "mo"), sign)
	for range 2 {
		if child := n.FirstChild; child != n.LastChild {
			n.RemoveChild(child)
			scripts.AppendChild(child)
		}
	}
	n.InsertBefore(scripts, n.FirstChild)
}

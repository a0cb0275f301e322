package convert

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/notation"
	"github.com/kaopu-go/kaopu/text/markup"
)

// A term is a part of a formula, written on one line.
type term struct {
	text string
	// fraction marks "a/b", which needs brackets when it is multiplied.
	fraction bool
}

func (w *writer) writeFormula(n *html.Node) {
	const longestTeX = 1200
	text := escape(w.formula(n).text)
	if text == "" {
		return
	}
	if w.atLineStart() {
		text = w.escapeLineStart(text)
	}
	if first, _ := utf8.DecodeRuneInString(text); needsDrawing(n) && len(text) < longestTeX {
		if tex := w.tex(n); len(tex) < longestTeX {
			w.space = w.space || w.apart && notation.IsWordy(first)
			text = document.MarkFormula(text, tex)
		}
	}
	w.writeApart(text)
}

func (w *writer) writeTeX(source string) {
	if source = strings.Join(strings.Fields(source), " "); source != "" {
		w.writeApart("$" + source + "$")
	}
}

// formula writes a MathML element as plain text, such as "(a+b)/2", "x²" or "√(2)".
func (w *writer) formula(n *html.Node) term {
	if n.Type == html.TextNode {
		return term{text: strings.TrimFunc(n.Data, func(r rune) bool { return unicode.IsSpace(r) && n.Parent.Data != "mtext" })}
	}
	name := n.Data[strings.IndexByte(n.Data, ':')+1:]
	if n.Type != html.ElementNode || name == "annotation" || name == "annotation-xml" || name == "mphantom" || !w.spend(1) {
		return term{}
	}
	var parts []term
	for child := range n.ChildNodes() {
		if t := w.formula(child); t.text != "" || child.Type == html.ElementNode {
			parts = append(parts, t)
		}
	}
	t := combine(n, name, parts)
	if !w.spend(len(t.text)) {
		return term{}
	}
	return t
}

func combine(n *html.Node, name string, parts []term) term {
	var args [3]string
	texts := make([]string, len(parts))
	for i, p := range parts {
		texts[i] = p.text
	}
	copy(args[:], texts)
	switch name {
	case "mfrac":
		if thickness := markup.Attribute(n, "linethickness"); strings.HasPrefix(thickness, "0") && !strings.ContainsAny(thickness, "123456789") {
			return term{text: args[0] + "; " + args[1]} // A stack without a bar, as in a binomial coefficient.
		}
		return term{text: grouped(args[0]) + "/" + grouped(args[1]), fraction: true}
	case "msup":
		return term{text: base(args[0]) + notation.Superscript(args[1])}
	case "msub", "munder":
		// Editors put the index of "2 × Q" on all of it, and only a fraction reads otherwise without brackets.
		if len(parts) > 0 && parts[0].fraction {
			args[0] = base(args[0])
		}
		return term{text: args[0] + notation.Subscript(args[1])}
	case "mover":
		return term{text: base(args[0]) + cmp.Or(accents[args[1]], notation.Superscript(args[1]))}
	case "msubsup", "munderover":
		return term{text: base(args[0]) + notation.Subscript(args[1]) + notation.Superscript(args[2])}
	case "mmultiscripts":
		return term{text: multiscripts(elements(n), texts)}
	case "msqrt":
		return term{text: "√(" + joinTerms(parts).text + ")"}
	case "mroot":
		if args[1] == "" {
			return term{text: "√(" + args[0] + ")"}
		}
		return term{text: "(" + notation.Superscript(args[1]) + "√(" + args[0] + "))"}
	case "mfenced":
		separator := attributeOr(n, "separators", ",")
		_, size := utf8.DecodeRuneInString(separator)
		return term{text: attributeOr(n, "open", "(") + strings.Join(texts, separator[:size]) + attributeOr(n, "close", ")")}
	case "mtable":
		rows := strings.Join(texts, "; ")
		if n.PrevSibling != nil && n.PrevSibling.Data != "mo" && n.PrevSibling.Type == html.ElementNode { // Nothing else sets it apart.
			rows = "(" + rows + ")"
		}
		return term{text: rows}
	case "mtr", "mlabeledtr":
		if slices.ContainsFunc(texts, func(cell string) bool { return strings.ContainsAny(cell, "=<>≤≥≈") }) || len(parts) > 2 && args[0]+args[2] == "" { // An equation, lined up on its sign.
			return term{text: strings.TrimSpace(strings.Join(texts, " "))}
		}
		return term{text: strings.Join(texts, ", ")}
	case "mspace":
		return term{text: " "}
	case "apply", "cn", "ci": // Content MathML has no order to read it in, so its parts are only kept apart.
		return term{text: " " + strings.Join(texts, " ") + " "}
	}
	return joinTerms(parts)
}

// accents maps a mark above a letter to its combining form.
var accents = map[string]string{"¯": "\u0304", "‾": "\u0304", "―": "\u0304", "^": "\u0302", "→": "\u20d7", "˙": "\u0307", "~": "\u0303"}

func attributeOr(n *html.Node, name, otherwise string) string {
	if slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }) {
		return markup.Attribute(n, name)
	}
	return otherwise
}

// multiscripts writes a base, pairs of an index and an exponent, and after <mprescripts> the pairs that go in front.
func multiscripts(nodes []*html.Node, texts []string) string {
	if len(texts) == 0 || len(texts) != len(nodes) {
		return strings.Join(texts, " ")
	}
	pairs := func(texts []string) string {
		var out strings.Builder
		for pair := range slices.Chunk(texts, 2) {
			if out.WriteString(notation.Subscript(pair[0])); len(pair) == 2 {
				out.WriteString(notation.Superscript(pair[1]))
			}
		}
		return out.String()
	}
	if at := slices.IndexFunc(nodes, func(n *html.Node) bool { return n.Data == "mprescripts" }); at > 0 {
		return pairs(texts[at+1:]) + texts[0] + pairs(texts[1:at])
	}
	return texts[0] + pairs(texts[1:])
}

// joinTerms writes terms side by side. It keeps 2½ from becoming 21/2, and ½x from becoming 1/2x.
func joinTerms(parts []term) term {
	parts = slices.DeleteFunc(parts, func(t term) bool { return t.text == "" })
	if len(parts) == 1 {
		return parts[0]
	}
	var out strings.Builder
	for i, t := range parts {
		before, _ := utf8.DecodeLastRuneInString(out.String())
		var after rune
		if i+1 < len(parts) {
			after, _ = utf8.DecodeRuneInString(parts[i+1].text)
		}
		multiplied := notation.IsWordy(after) || strings.ContainsRune("(√\u2062", after)
		switch {
		case t.text == "\u2062" && unicode.IsDigit(after): // An invisible multiplication sign.
			out.WriteString("×")
		case t.text == "\u2061" && after != '(' || t.text == "\u2063": // Function application, and an invisible comma.
			out.WriteByte(' ')
		case len(t.text) == 3 && "\u2061" <= t.text && t.text <= "\u2064":
		case !t.fraction:
			out.WriteString(t.text)
		case unicode.IsDigit(before) && !multiplied && strings.Trim(t.text, "0123456789") == "/":
			out.WriteString(" " + t.text)
		case multiplied || notation.IsWordy(before) || strings.ContainsRune(")/÷", before):
			out.WriteString("(" + t.text + ")")
		default:
			out.WriteString(t.text)
		}
	}
	return term{text: out.String()}
}

// grouped puts brackets around a numerator or a denominator, unless it is one number or one symbol.
func grouped(text string) string {
	plain := strings.TrimRightFunc(text, func(r rune) bool { return unicode.Is(unicode.No, r) })
	if utf8.RuneCountInString(plain) <= 1 || strings.Trim(plain, "0123456789.") == "" || isBracketed(text) {
		return text
	}
	return "(" + text + ")"
}

// base puts brackets around what is raised to a power, unless it is one word or number.
func base(text string) string {
	if utf8.RuneCountInString(text) <= 1 || isBracketed(text) || !strings.ContainsFunc(text, func(r rune) bool { return !notation.IsWordy(r) && r != '.' }) {
		return text
	}
	return "(" + text + ")"
}

func isBracketed(text string) bool {
	depth := 0
	for i, r := range text {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth <= 0 {
			return i > 0 && i == len(text)-1
		}
	}
	return false
}

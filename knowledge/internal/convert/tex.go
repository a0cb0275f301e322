package convert

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/text/markup"
)

var texEscaper = strings.NewReplacer(`\`, `\backslash `, "{", `\{`, "}", `\}`, "$", `\$`, "%", `\%`, "&", `\&`, "#", `\#`, "_", `\_`, "^", "ˆ", "\n", " ")

// needsDrawing reports whether a formula has a shape that one line of text cannot show.
func needsDrawing(n *html.Node) bool {
	for d := range n.Descendants() {
		switch d.Data {
		case "mfrac", "msqrt", "mroot", "mtable", "msub", "msup", "msubsup", "munderover":
			return d.Type == html.ElementNode
		}
	}
	return false
}

// tex writes a MathML element in TeX, from which a page draws it again.
func (w *writer) tex(n *html.Node) string {
	if n.Type == html.TextNode {
		return texEscaper.Replace(strings.TrimSpace(n.Data))
	}
	name := n.Data[strings.IndexByte(n.Data, ':')+1:]
	if name == "mtext" || name == "mn" || name == "mi" && len(markup.Text(n)) > 1 {
		return `\text{` + texEscaper.Replace(markup.Text(n)) + "}"
	}
	if n.Type != html.ElementNode || strings.HasPrefix(name, "annotation") || name == "mphantom" {
		return ""
	}
	var parts []string
	for child := range n.ChildNodes() {
		if part := w.tex(child); (part != "" || child.Type == html.ElementNode) && w.spend(len(part)) {
			parts = append(parts, part)
		}
	}
	arg := func(i int) string {
		if i < len(parts) {
			return "{" + parts[i] + "}"
		}
		return "{}"
	}
	switch name {
	case "mfrac":
		if markup.Attribute(n, "linethickness") != "" && strings.Trim(markup.Attribute(n, "linethickness"), "0.ptxem") == "" {
			return `\begin{matrix}` + arg(0) + `\\` + arg(1) + `\end{matrix}`
		}
		return `\frac` + arg(0) + arg(1)
	case "msup":
		return arg(0) + "^" + arg(1)
	case "msub":
		return arg(0) + "_" + arg(1)
	case "mover":
		return `\overset` + arg(1) + arg(0)
	case "munder":
		return `\underset` + arg(1) + arg(0)
	case "msubsup", "munderover":
		return arg(0) + "_" + arg(1) + "^" + arg(2)
	case "msqrt":
		return `\sqrt{` + strings.Join(parts, " ") + "}"
	case "mroot":
		return `\sqrt[` + arg(1) + "]" + arg(0)
	case "mfenced":
		return texEscaper.Replace(attributeOr(n, "open", "(")) + strings.Join(parts, ",") + texEscaper.Replace(attributeOr(n, "close", ")"))
	case "mtable":
		return `\begin{aligned}` + strings.Join(parts, `\\`) + `\end{aligned}`
	case "mtr", "mlabeledtr":
		return strings.Join(parts, "&")
	case "mspace":
		return `\,`
	case "mmultiscripts":
		return `\text{` + texEscaper.Replace(w.formula(n).text) + "}"
	}
	return strings.Join(parts, " ")
}

package convert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/notation"
	"github.com/kaopu-go/kaopu/text/markup"
)

func (w *writer) children(parent *html.Node) {
	var text strings.Builder
	for n := parent.FirstChild; n != nil && w.err == nil; n = n.NextSibling {
		switch n.Type {
		case html.TextNode:
			// Adjacent pieces are escaped together.
			if text.WriteString(n.Data); n.NextSibling == nil || n.NextSibling.Type != html.TextNode {
				w.text(text.String())
				text.Reset()
			}
		case html.ElementNode:
			if w.spend(1) && !leftOut(n) {
				w.element(n)
			}
		}
	}
}

func (w *writer) element(n *html.Node) {
	switch n.Data {
	case "br":
		w.lineBreak(1)
	case "math":
		w.writeFormula(n)
	case "script":
		if strings.HasPrefix(markup.Attribute(n, "type"), "math/tex") {
			w.writeTeX(markup.Text(n))
		}
	case "img":
		if class := markup.Attribute(n, "class"); strings.Contains(class, "math") || strings.Contains(class, "latex") {
			w.writeTeX(markup.Attribute(n, "alt"))
		} else if picture := Picture(markup.Attribute(n, "alt"), markup.Attribute(n, "src")); picture != "" && !w.oneLine {
			w.lineBreak(2)
			w.write(picture)
			w.lineBreak(2)
		}
	case "dl":
		w.definitions(n)
	case "h1", "h2", "h3", "h4", "h5", "h6":
		w.heading(n)
	case "ul", "ol", "menu":
		w.list(n)
	case "table":
		w.table(n)
	case "pre":
		w.codeBlock(n)
	case "blockquote":
		w.lineBreak(2)
		w.indented("> ", func() { w.children(n) })
		w.lineBreak(2)
	default:
		if isBlock(n) {
			w.block(n)
		} else {
			w.inline(n)
		}
	}
}

func isBlock(n *html.Node) bool {
	switch n.Data {
	case "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt", "fieldset", "figcaption",
		"figure", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "legend", "li", "main", "menu", "ol", "option", "p", "pre",
		"section", "summary", "table", "td", "th", "tr", "ul":
		return n.Type == html.ElementNode
	}
	return false
}

// leftOut reports whether an element is no part of what the page says.
func leftOut(n *html.Node) bool {
	switch n.Data {
	case "head", "title", "style", "noscript", "template", "iframe", "textarea", "nav", "footer", "button", "svg", "del", "rt", "rp", "mjx-math":
		return true
	case "span":
		// KaTeX draws a formula that it also gives as MathML. Hidden text, such as a sort key, would run into the number beside it.
		hidden := strings.Contains(style(n), "display:none") || slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" })
		return markup.Attribute(n, "class") == "katex-html" || hidden && !slices.ContainsFunc(elements(n), func(c *html.Node) bool { return c.Data == "math" })
	}
	return false
}

func style(n *html.Node) string { return strings.ReplaceAll(markup.Attribute(n, "style"), " ", "") }

func elements(parent *html.Node) (all []*html.Node) {
	for n := range parent.ChildNodes() {
		if n.Type == html.ElementNode {
			all = append(all, n)
		}
	}
	return all
}

// role returns an element's name, or "sup", "sub", "s" or "dfn" if its attributes make it one.
func (w *writer) role(n *html.Node) string {
	if look := w.lookOf(n); look != "" {
		return look
	}
	if markup.Attribute(n, "data-type") == "term" && !strings.Contains(markup.Attribute(n, "class"), "no-emphasis") {
		return "dfn"
	}
	return n.Data
}

// isPhrase reports whether n holds a little text and no blocks.
func isPhrase(n *html.Node) bool {
	const mostNodes = 48
	count := 0
	for d := range n.Descendants() {
		if count++; count > mostNodes || isBlock(d) {
			return false
		}
	}
	return true
}

// inline writes an element that marks a phrase. Bold and italics are dropped
// if the phrase begins or ends with a sign, where Markdown would show their stars.
func (w *writer) inline(n *html.Node) {
	var mark func(text string)
	switch w.role(n) {
	case "sup":
		mark = func(text string) { w.write(superscript(n, text)) }
	case "sub":
		mark = func(text string) { w.write(notation.Subscript(text)) }
	case "dfn":
		mark = func(text string) { w.write("**" + document.MarkTerm(strings.Trim(text, "*")) + "**") }
	case "u":
		mark = func(text string) { w.write(document.MarkUnderlined(text)) }
	case "s", "strike":
		mark = func(text string) { w.writeApart("~~" + text + "~~") }
	case "b", "strong":
		mark = func(text string) { w.write(w.emphasis("**", text)) }
	case "i", "em":
		mark = func(text string) { w.write(w.emphasis("*", text)) }
	case "code", "kbd", "samp", "tt":
		mark = func(text string) { w.write(codeSpan(n, text)) }
	case "a":
		mark = func(text string) { w.write(link(n, text)) }
	}
	if mark == nil || !isPhrase(n) {
		w.children(n)
		return
	}
	raw := markup.Text(n)
	w.spend(len(raw))
	w.space = w.space || strings.TrimLeftFunc(raw, unicode.IsSpace) != raw
	if text := w.line(n); text != "" || n.Data == "u" && len(raw) > 1 {
		mark(text)
	}
	last := n.LastChild
	w.space = w.space || strings.TrimRightFunc(raw, unicode.IsSpace) != raw || last != nil && last.Data == "br"
}

func (w *writer) emphasis(stars, text string) string {
	joined := !w.space && !w.atLineStart() && strings.HasSuffix(w.out.String(), "*")
	if joined || strings.TrimFunc(text, func(r rune) bool { return !notation.IsWordy(r) }) != text {
		return text
	}
	return stars + text + stars
}

// superscript tells a footnote mark, which is a link within the page, from an exponent.
func superscript(n *html.Node, text string) string {
	for _, a := range []*html.Node{markup.Find(n, "a"), n.Parent} {
		if a != nil && a.Data == "a" && strings.Contains(markup.Attribute(a, "href"), "#") {
			return "[^" + strings.Trim(markup.Text(n), "[]() \n") + "]"
		}
	}
	if strings.HasPrefix(text, "[") {
		return "[^" + text[1:]
	}
	return notation.Superscript(text)
}

// link drops the address of a link within the page, which leads nowhere once the page is cut into passages.
func link(n *html.Node, text string) string {
	address := strings.TrimSpace(markup.Attribute(n, "href"))
	if address == "" || address[0] == '#' || strings.ContainsAny(text, "[]") {
		return text
	}
	return "[" + text + "](" + addressEscaper.Replace(address) + ")"
}

var addressEscaper = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "\n", "", "\t", "")

func codeSpan(n *html.Node, markdown string) string {
	code := strings.Join(strings.Fields(markup.Text(n)), " ")
	if strings.Contains(code, "`") || markup.Find(n, "sup") != nil || markup.Find(n, "sub") != nil {
		return markdown
	}
	return "`" + code + "`"
}

func (w *writer) heading(n *html.Node) {
	w.lineBreak(2)
	if text := w.line(n); w.oneLine || text == "" {
		w.write(text)
	} else {
		w.write(strings.Repeat("#", int(n.Data[1]-'0')) + " " + text)
	}
	w.lineBreak(2)
}

func (w *writer) codeBlock(n *html.Node) {
	var code strings.Builder
	w.verbatim(&code, n)
	text := strings.Trim(code.String(), "\n")
	w.lineBreak(2)
	if w.oneLine || text == "" {
		w.text(text)
		w.lineBreak(2)
		return
	}
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	w.write(fence + codeLanguage(n))
	for line := range strings.SplitSeq(text+"\n"+fence, "\n") {
		if w.spend(len(w.prefix) + len(line) + 1) {
			w.out.WriteString("\n" + w.prefix + line)
		}
	}
	w.lineBreak(2)
}

func (w *writer) verbatim(code *strings.Builder, parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			code.WriteString(n.Data)
		case n.Type != html.ElementNode || leftOut(n) || n.Data == "script":
		case n.Data == "sup":
			code.WriteString(notation.Superscript(markup.Text(n)))
		case n.Data == "sub":
			code.WriteString(notation.Subscript(markup.Text(n)))
		default:
			if w.verbatim(code, n); n.Data == "br" || isBlock(n) && !strings.HasSuffix(code.String(), "\n") {
				code.WriteByte('\n')
			}
		}
	}
}

func codeLanguage(pre *html.Node) string {
	for _, n := range append(elements(pre), pre) {
		for class := range strings.FieldsSeq(markup.Attribute(n, "class")) {
			if name, ok := strings.CutPrefix(class, "language-"); ok && !strings.Contains(name, "`") {
				return name
			}
		}
	}
	return ""
}

// list uses Markdown's numbers only where they count as the page does. Any other
// item gets a bullet, and then its own label as text.
func (w *writer) list(n *html.Node) {
	items := elements(n)
	numbers, consecutive := itemNumbers(n, items)
	counter := markup.Attribute(n, "type")
	gap := 2
	if n.Parent != nil && n.Parent.Data == "li" {
		gap = 1
	}
	w.lineBreak(gap)
	if len(items) == 0 {
		w.children(n)
	}
	for i, item := range items {
		marker, label := "- ", ""
		if n.Data == "ol" {
			label = notation.Counter(numbers[i], counter) + ". "
		}
		if label != "" && consecutive && (counter == "" || counter == "1") && !w.oneLine {
			marker, label = label, ""
		}
		if item.Data == "li" {
			w.listItem(item, marker, label)
		} else if !leftOut(item) {
			w.indented("  ", func() { w.element(item) })
		}
	}
	w.lineBreak(gap)
}

func (w *writer) listItem(item *html.Node, marker, label string) {
	if w.oneLine {
		w.text(" " + cmp.Or(label, "• "))
		w.children(item)
		return
	}
	w.lineBreak(1)
	w.marker = cmp.Or(w.marker, w.prefix) + marker
	w.indented(strings.Repeat(" ", len(marker)), func() {
		w.text(label)
		w.children(item)
	})
	if w.marker == "" {
		w.breaks = 1
	}
	w.marker = ""
}

func itemNumbers(list *html.Node, items []*html.Node) (numbers []int, consecutive bool) {
	next, step := 1, 1
	if slices.ContainsFunc(list.Attr, func(a html.Attribute) bool { return a.Key == "reversed" }) {
		next, step = len(items), -1
	}
	next = number(list, "start", next)
	consecutive = step == 1 && next >= 0
	for _, item := range items {
		value := number(item, "value", next)
		numbers, consecutive = append(numbers, value), consecutive && value == next
		if item.Data == "li" {
			next = value + step
		}
	}
	return numbers, consecutive
}

func number(n *html.Node, attribute string, otherwise int) int {
	if value, err := strconv.ParseInt(strings.TrimSpace(markup.Attribute(n, attribute)), 10, 30); err == nil {
		return int(value)
	}
	return otherwise
}

package tidy

import (
	"cmp"
	"html"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/kaopu-go/kaopu/knowledge/internal/convert"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/notation"
	"github.com/kaopu-go/kaopu/text/markup"
)

var (
	tagPattern       = pattern(`^<(/?)([a-zA-Z][\w:-]*)((?:\s(?:[^<>"]|"[^"<]*")*)?/?)>`)
	attributePattern = pattern(`([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))`)
)

// A tag is an opening or a closing tag.
type tag struct {
	name, attributes string
	size             int
	closing          bool
}

func (g tag) attribute(name string) string {
	for _, m := range attributePattern().FindAllStringSubmatch(g.attributes, -1) {
		if strings.EqualFold(m[1], name) {
			return html.UnescapeString(m[2] + m[3] + m[4])
		}
	}
	return ""
}

func (g tag) is(names ...string) bool { return slices.Contains(names, g.name) }

func (g tag) empty() bool {
	return strings.HasSuffix(g.attributes, "/") || g.is("br", "hr", "img", "wbr")
}

// tagAt reads a tag. It looks no further than the next "<", so that reading takes linear time.
func tagAt(text string) (g tag, ok bool) {
	if next := strings.IndexByte(text[1:], '<'); next >= 0 {
		text = text[:next+1]
	}
	m := tagPattern().FindStringSubmatch(text)
	if m == nil {
		return g, false
	}
	return tag{name: strings.ToLower(m[2]), attributes: m[3], size: len(m[0]), closing: m[1] != ""}, true
}

// tag deals with the comment or tag that comes next, if it is one. An element that is
// never closed is taken for text about that element.
func (t *tidier) tag() {
	rest := t.text[t.at:]
	if strings.HasPrefix(rest, "<!--") {
		if n := strings.Index(rest, "-->"); n >= 0 {
			t.at += n + len("-->")
		} else {
			t.copy(len(rest))
		}
		return
	}
	g, ok := tagAt(rest)
	known := atom.Lookup([]byte(g.name)) != 0 || strings.Contains(g.name, "-") || strings.Contains(g.attributes, `="`)
	switch {
	case !ok || !known && t.lastClose[g.name] == 0:
	case g.closing:
		t.at += g.size
		t.closeBlock(g)
	case g.empty():
		t.at += g.size
		t.emptyElement(g)
	case t.lastClose[g.name] <= t.at:
	case g.is("script", "style", "svg", "iframe", "del") || strings.HasSuffix(g.name, "-pi"):
		_, t.at = t.content(g)
	case g.is("math"):
		t.out = append(t.out, t.converted(g)...)
	case g.is("table", "figure", "ul", "ol", "dl", "pre", "h1", "h2", "h3", "h4", "h5", "h6") && t.depth == 0:
		t.paragraph(t.converted(g))
	case isBlock(g):
		t.openBlock(g)
	default:
		t.inline(g)
	}
}

func isBlock(g tag) bool {
	return g.is("div", "section", "aside", "article", "p", "center", "details", "summary", "blockquote", "li", "figcaption")
}

// content returns what is inside the element that opens next, and where the element ends.
func (t *tidier) content(g tag) (inside string, end int) {
	start, last := t.at+g.size, t.lastClose[g.name]
	for at, depth := start, 1; ; at++ {
		n := strings.IndexByte(t.text[min(at, last):last], '<')
		if n < 0 {
			return "", start
		}
		at += n
		other, ok := tagAt(t.text[at:])
		if ok && other.name == g.name && !other.empty() {
			if depth++; other.closing {
				depth -= 2
			}
			if depth == 0 || at+other.size == last {
				return t.text[start:at], at + other.size
			}
		}
	}
}

// converted returns the Markdown of the element that opens next, and moves past it.
func (t *tidier) converted(g tag) string {
	const free, growth = 4 << 10, 16
	_, end := t.content(g)
	fragment := t.text[t.at:end]
	t.at = end
	root, err := markup.Parse(t.ctx, fragment)
	var markdown string
	if err == nil {
		markdown, err = convert.Markdown(t.ctx, root, free+growth*len(fragment))
	}
	t.err = cmp.Or(t.err, err)
	return markdown
}

func (t *tidier) emptyElement(g tag) {
	switch {
	case g.is("img") && t.inTable():
		t.out = append(t.out, convert.Picture(g.attribute("alt"), g.attribute("src"))...)
	case g.is("img"):
		t.paragraph(convert.Picture(g.attribute("alt"), g.attribute("src")))
	case g.is("br", "hr") && t.inTable():
		t.out = append(t.out, ' ')
	case g.is("br", "hr") && t.at < t.lineEnd:
		t.out = append(t.out, '\n')
	}
}

// inTable reports whether the text must stay on its line, as that of a table's row must.
func (t *tidier) inTable() bool {
	return t.depth > 0 || t.at < t.lineEnd && strings.HasSuffix(strings.TrimRight(t.text[t.at:t.lineEnd], " "), "|")
}

func (t *tidier) openBlock(g tag) {
	purpose, end := convert.Purpose(g.attribute), ""
	switch {
	case t.inTable():
		t.replace(g.size, " ")
		t.open = append(t.open, end)
		return
	case purpose == convert.Title && !t.inExercise:
		inside, end := t.content(g)
		t.at = end
		t.paragraph("###### " + strings.Join(strings.Fields(t.inner(inside)), " "))
		return
	case purpose == convert.Solution && t.inExercise:
		t.paragraph(document.SolutionStart)
	case purpose != "" && purpose != convert.Solution && !t.inExercise:
		t.paragraph(document.RegionStart(purpose))
		end, t.inExercise = document.RegionEnd, purpose == document.Exercise
	default:
		t.paragraph("")
	}
	t.open = append(t.open, end)
	t.skipSpace(g.size)
}

func (t *tidier) closeBlock(g tag) {
	if !isBlock(g) {
		return
	}
	end := ""
	if n := len(t.open) - 1; n >= 0 {
		end, t.open = t.open[n], t.open[:n]
	}
	if !t.inTable() {
		t.inExercise = t.inExercise && end == ""
		t.paragraph(end)
		t.skipSpace(0)
	}
}

// skipSpace moves past n bytes and the white space after them, which would otherwise indent a line of code.
func (t *tidier) skipSpace(n int) {
	t.at = len(t.text) - len(strings.TrimLeft(t.text[t.at+n:], " \t\n"))
}

// inline writes an element that marks a phrase. Of any other, it drops the tag.
func (t *tidier) inline(g tag) {
	const deepest = 6
	wrap := phraseWriter(g)
	if wrap == nil || t.depth >= deepest {
		t.at += g.size
		return
	}
	inside, end := t.content(g)
	if t.at = end; !g.is("code", "kbd", "tt") {
		inside = t.inner(inside)
	}
	text := strings.TrimSpace(inside)
	switch {
	case strings.Contains(text, "\n\n"), text == "" && (inside == "" || !g.is("u", "ins")):
		t.out = append(t.out, inside...)
	case text == "":
		t.out = append(t.out, wrap(text)...)
	default:
		t.out = append(t.out, strings.Replace(inside, text, wrap(text), 1)...)
	}
}

func phraseWriter(g tag) func(text string) string {
	between := func(open, end string) func(string) string {
		return func(text string) string { return open + text + end }
	}
	switch {
	case g.is("dfn") || g.attribute("data-type") == "term":
		return func(text string) string { return "**" + document.MarkTerm(strings.Trim(text, "*")) + "**" }
	case g.is("u", "ins", "mark"):
		return document.MarkUnderlined
	case g.is("sup"):
		return notation.Superscript
	case g.is("sub"):
		return notation.Subscript
	case g.is("b", "strong"):
		return between("**", "**")
	case g.is("i", "em"):
		return between("*", "*")
	case g.is("s", "strike"):
		return between("~~", "~~")
	case g.is("q"):
		return between("“", "”")
	case g.is("code", "kbd", "tt"):
		return func(text string) string { return "`" + html.UnescapeString(text) + "`" }
	case g.is("a") && strings.HasPrefix(g.attribute("href"), "http"):
		return between("[", "]("+strings.ReplaceAll(g.attribute("href"), " ", "%20")+")")
	}
	return nil
}

package recipe

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// A page is read this far and no further. Each is several times what a long recipe page with its comments holds.
const (
	maxPageText, maxPageLines, maxPageMarks = 512 << 10, 10_000, 2000
	maxPageDepth                            = 256
	// maxMarkedText bounds the text of all marks together, since marks can lie inside each other.
	maxMarkedText = 1 << 20
)

// A webPage is the text of a page in lines, with what its markup says about them.
type webPage struct {
	text  string
	lines []pageLine
	marks []mark
	// title, socialTitle, image and address come from the head. servings comes from a control that scales the recipe.
	title, socialTitle, image, address, servings string
}

// A pageLine is a heading, a list item, a table row or a line of a paragraph.
type pageLine struct {
	text  string
	start int
	style
	// group is the same for the lines of one list or paragraph.
	group int
}

// A style is what an element passes on to its text.
type style struct {
	level          int // of a heading, or 0
	item, numbered bool
	bold, link     bool
	// aside marks navigation, a footer and comments.
	aside bool
	// about is the section that the nearest class or ID names, and yield whether one names the servings.
	about section
	yield bool
}

// A mark is an element with an itemprop or an RDFa property. Its value is from an attribute, or else text[start:end].
type mark struct {
	name, value string
	start, end  int
	// recipe numbers the Recipe item that it is in, from 1, and direct reports that it is no nested item's property.
	recipe int
	direct bool
}

type element struct {
	tag  atom.Atom
	name string
	style
	group int
	// pre reports that line breaks count, and chosen that it is the selected option of a menu.
	hidden, pre, chosen bool
	// unit is what a script would show after the number that the element holds, from offset start on.
	unit         string
	start        int
	recipe       int
	direct       bool
	marks, count int // the element's own are marks[marks:marks+count]
}

// A pageParser follows a page's tags with a stack, in time and memory that grow only with the page's size.
type pageParser struct {
	webPage
	out             []byte
	open            []element
	inLine          bool
	space, seam     bool // before the next text: white space, or the edge of an element
	groups, recipes int
	marked          int
	shown           string // the unit of the number that was just written
}

var (
	voidTags   = []atom.Atom{atom.Br, atom.Hr, atom.Img, atom.Meta, atom.Link, atom.Input, atom.Source, atom.Wbr, atom.Area, atom.Col, atom.Embed, atom.Track, atom.Base}
	hiddenTags = []atom.Atom{atom.Script, atom.Style, atom.Svg, atom.Noscript, atom.Template, atom.Iframe, atom.Textarea, atom.Select, atom.Title, atom.S, atom.Del}
	headings   = []atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}
	// lineTags always end a line. boxTags do unless they are in a list item or a table row.
	lineTags = append([]atom.Atom{atom.Li, atom.Tr, atom.Ul, atom.Ol, atom.Table, atom.Br, atom.Hr}, headings...)
	boxTags  = []atom.Atom{
		atom.P, atom.Div, atom.Section, atom.Article, atom.Header, atom.Footer, atom.Nav, atom.Aside, atom.Main, atom.Dl, atom.Dt, atom.Dd,
		atom.Blockquote, atom.Figure, atom.Figcaption, atom.Form, atom.Button, atom.Summary, atom.Legend, atom.Caption, atom.Td, atom.Th, atom.Pre, atom.Center,
	}
	// siblingTags end an open element of their own kind.
	siblingTags = []atom.Atom{atom.Li, atom.P, atom.Tr, atom.Td, atom.Th, atom.Dt, atom.Dd, atom.Option}
)

func parsePage(source []byte) *webPage {
	p := pageParser{open: []element{{}}}
	tokens := html.NewTokenizer(bytes.NewReader(source))
	for kind := tokens.Next(); kind != html.ErrorToken && len(p.out) < maxPageText && len(p.lines) < maxPageLines; kind = tokens.Next() {
		switch top := p.top(); {
		case kind == html.TextToken && top.tag == atom.Title && p.title == "":
			p.title = strings.Join(strings.Fields(string(tokens.Text())), " ")
		case kind == html.TextToken && top.tag == atom.Option && top.chosen:
			p.setServings(strings.TrimSpace(string(tokens.Text())), top.yield)
		case kind == html.TextToken && !top.hidden && top.pre:
			for line := range bytes.Lines(tokens.Text()) {
				if p.write(line); bytes.HasSuffix(line, []byte("\n")) && len(p.lines) < maxPageLines {
					p.endLine()
				}
			}
		case kind == html.TextToken && !top.hidden:
			p.write(tokens.Text())
		case kind == html.StartTagToken || kind == html.SelfClosingTagToken:
			p.start(tokens, kind == html.SelfClosingTagToken)
		case kind == html.EndTagToken:
			name, _ := tokens.TagName()
			p.end(name)
		}
	}
	for len(p.open) > 1 {
		p.pop()
	}
	p.endLine()
	p.text = string(p.out)
	return &p.webPage
}

func (p *pageParser) top() *element { return &p.open[len(p.open)-1] }

// attributes are those of a tag that bear on a recipe.
type attributes struct {
	names, itemprop, itemtype, meta, content, address, value, unit, label, servings string
	scope, hidden, selected                                                         bool
}

func attributesOf(tokens *html.Tokenizer, more bool) (a attributes) {
	for more {
		var key, value []byte
		switch key, value, more = tokens.TagAttr(); string(key) {
		case "class", "id", "data-testid":
			a.names += " " + string(value)
		case "aria-label":
			a.label, a.names = string(value), a.names+" "+string(value)
		case "alt", "title":
			a.label = string(value)
		case "name", "rel":
			a.meta, a.names = string(value), a.names+" "+string(value)
		case "itemprop":
			a.itemprop = string(value)
		case "property":
			a.meta, a.itemprop = string(value), cmp.Or(a.itemprop, string(value))
		case "selected":
			a.selected = true
		case "itemscope":
			a.scope = true
		case "itemtype", "typeof":
			a.scope, a.itemtype = true, string(value)
		case "content", "datetime":
			a.content = string(value)
		case "src", "href":
			a.address = string(value)
		case "data-servings", "data-serves", "data-portions", "data-original-servings", "data-yield":
			a.servings = string(value)
		case "value":
			a.value = string(value)
		default:
			if a.unit == "" && bytes.HasPrefix(key, []byte("data-")) && bytes.HasSuffix(key, []byte("unit")) && len(value) < 20 && isUnit(string(value)) {
				a.unit = string(value)
			}
		}
	}
	a.names = strings.ToLower(a.names)
	a.hidden = strings.Contains(a.names, "sr-only") || strings.Contains(a.names, "screen-reader")
	return a
}

func (p *pageParser) start(tokens *html.Tokenizer, closed bool) {
	name, more := tokens.TagName()
	tag, a := atom.Lookup(name), attributesOf(tokens, more)
	if p.top().tag == tag && slices.Contains(siblingTags, tag) || len(p.open) >= maxPageDepth {
		p.pop()
	}
	p.edge(tag)
	e := *p.top()
	e.tag, e.name, e.marks, e.count = tag, "", len(p.marks), 0
	e.unit, e.start = a.unit, len(p.out)
	if tag == 0 {
		e.name = string(name)
	}
	e.hidden = e.hidden || a.hidden || slices.Contains(hiddenTags, tag)
	e.pre, e.chosen = e.pre || tag == atom.Pre, a.selected
	e.restyle(a)
	if tag == atom.Ul || tag == atom.Ol || tag == atom.Table || tag == atom.P && !e.item {
		p.groups++
		e.group = p.groups
	}
	p.readHead(tag, a, e.yield)
	// An icon can stand for the word "Serves".
	if (tag == atom.Img || tag == atom.Svg || tag == atom.I) && !p.top().hidden && words().Servings.Is(strings.TrimSuffix(a.label, " icon")) {
		p.write([]byte(strings.TrimSuffix(a.label, " icon") + " "))
	}
	p.mark(&e, a)
	if p.open = append(p.open, e); closed || slices.Contains(voidTags, tag) {
		p.pop()
	}
}

func (e *element) restyle(a attributes) {
	switch e.tag {
	case atom.Ul, atom.Ol, atom.Table:
		e.item, e.numbered = false, e.tag == atom.Ol
	case atom.Li, atom.Tr:
		e.item = true
	case atom.B, atom.Strong, atom.Th, atom.Dt, atom.Summary, atom.Legend:
		e.bold = true
	case atom.A, atom.Button:
		e.link = true
	case atom.Nav, atom.Footer:
		e.aside = true
	case atom.Html, atom.Body, atom.Main, atom.Article:
		return // Their classes describe the whole page.
	}
	if i := slices.Index(headings, e.tag); i >= 0 {
		e.level = i + 1
	}
	has := func(parts ...string) bool { return containsAny(a.names, parts...) }
	switch ingredients, steps := has("ingred"), has("instruction", "direction", "method", "step", "preparation"); {
	case ingredients && !steps:
		e.about = inIngredients
	case steps && !ingredients:
		e.about = inSteps
	}
	e.yield = e.yield || has("yield", "serving", "serves", "portion")
	e.aside = e.aside || has(" comment", " review-", " reviews", " related")
}

func (p *pageParser) readHead(tag atom.Atom, a attributes, yield bool) {
	switch {
	case a.meta == "og:title":
		p.socialTitle = cmp.Or(p.socialTitle, a.content)
	case a.meta == "og:image":
		p.image = cmp.Or(p.image, a.content)
	case a.meta == "canonical":
		p.address = cmp.Or(p.address, a.address)
	case a.servings != "":
		p.setServings(a.servings, true)
	case tag == atom.Input || tag == atom.Option && a.selected:
		p.setServings(a.value, yield)
	}
}

// setServings takes the value of a control, if its name or the text before it says that it holds the servings.
func (p *pageParser) setServings(value string, named bool) {
	if p.servings != "" || len(value) > 3 || numberOf(value) <= 1 {
		return
	}
	if label := strings.ToLower(string(p.out[max(len(p.out)-16, 0):])); named || containsAny(label, "serves", "servings", "people", "portions") {
		p.servings = value
	}
}

func (p *pageParser) mark(e *element, a attributes) {
	switch e.tag {
	case atom.Img, atom.Link:
		a.content = cmp.Or(a.content, a.address)
	case atom.Input, atom.Data:
		a.content = cmp.Or(a.content, a.value)
	}
	for name := range strings.FieldsSeq(a.itemprop) {
		if len(p.marks) < maxPageMarks {
			p.marks = append(p.marks, mark{name: propertyName(name), value: a.content, start: len(p.out), recipe: e.recipe, direct: e.direct})
			e.count++
		}
	}
	if a.scope {
		if e.direct = strings.HasSuffix(strings.ToLower(strings.TrimRight(a.itemtype, "/ ")), "recipe"); e.direct {
			p.recipes++
			e.recipe = p.recipes
		}
	}
}

func (p *pageParser) end(name []byte) {
	tag := atom.Lookup(name)
	for i := len(p.open) - 1; i > 0; i-- {
		if e := &p.open[i]; e.tag == tag && (tag != 0 || e.name == string(name)) {
			for len(p.open) > i {
				p.pop()
			}
			return
		}
	}
}

func (p *pageParser) pop() {
	e := *p.top()
	if held := p.out[e.start:]; e.unit != "" && p.inLine && len(held) < 12 && len(bytes.TrimSpace(held)) > 0 && !bytes.ContainsFunc(held, unicode.IsLetter) {
		p.shown = e.unit
	}
	p.open = p.open[:len(p.open)-1]
	for i := e.marks; i < e.marks+e.count; i++ {
		m := &p.marks[i]
		if m.end, p.marked = len(p.out), p.marked+len(p.out)-m.start+len(m.value); p.marked > maxMarkedText {
			m.end, m.value = m.start, ""
		}
	}
	p.edge(e.tag)
}

// edge notes the start or end of an element, within the element that is on top.
func (p *pageParser) edge(tag atom.Atom) {
	switch box := slices.Contains(boxTags, tag); {
	case p.top().hidden:
	case slices.Contains(lineTags, tag), box && !p.top().item && p.top().level == 0:
		p.endLine()
	case box, tag == atom.Sup:
		p.space = true
	case tag != atom.Sub:
		p.seam = true
	}
}

func (p *pageParser) endLine() {
	if p.inLine {
		line := &p.lines[len(p.lines)-1]
		line.text, p.out = string(p.out[line.start:]), append(p.out, '\n')
	}
	p.inLine = false
}

func (p *pageParser) write(raw []byte) {
	if len(bytes.TrimSpace(raw)) == 0 {
		p.space = true
		return
	}
	text := food.Printable(string(raw[:min(len(raw), maxPageText)]))
	words := strings.Join(strings.Fields(text), " ")
	if words == "" || !p.inLine && strings.Trim(words, bullets) == "" {
		return
	}
	if first, _, _ := strings.Cut(words, " "); p.shown != "" && p.inLine && !isUnit(strings.TrimSuffix(first, ".")) {
		p.out, p.space = append(append(p.out, ' '), p.shown...), true
	}
	p.shown = ""
	top := p.top()
	if !p.inLine {
		words = strings.TrimLeft(words, bullets)
		p.lines, p.inLine = append(p.lines, pageLine{start: len(p.out), style: top.style, group: top.group}), true
	} else {
		last, _ := utf8.DecodeLastRune(p.out)
		first, _ := utf8.DecodeRuneInString(text)
		// Styles often part "<b>2</b><i>cups</i>", which the markup does not. A plural's "s" may have an element too.
		glued := p.seam && isAlphanumeric(last) && isAlphanumeric(first) && words != "s" && words != "es"
		if p.space || unicode.IsSpace(first) || glued {
			p.out = append(p.out, ' ')
		}
		line := &p.lines[len(p.lines)-1]
		line.bold, line.link, line.yield = line.bold && (top.bold || words == ":"), line.link && top.link, line.yield || top.yield
	}
	p.out = append(p.out, words...)
	p.space, p.seam = len(strings.TrimRightFunc(text, unicode.IsSpace)) < len(text), false
}

const bullets = "•·●○▪◦▢☐□✓✔*–- "

func isAlphanumeric(r rune) bool { return r < 0x2e80 && (unicode.IsLetter(r) || unicode.IsNumber(r)) }

// linesBetween returns the lines that have text between two offsets.
func (p *webPage) linesBetween(start, end int) []pageLine {
	from, _ := slices.BinarySearchFunc(p.lines, start+1, func(l pageLine, at int) int { return l.start + len(l.text) - at })
	to, _ := slices.BinarySearchFunc(p.lines, end, func(l pageLine, at int) int { return l.start - at })
	if start == end || to < from {
		return nil
	}
	return p.lines[from:to]
}

// plainText drops tags and comments, and breaks lines where HTML does.
func plainText(source string) string {
	if !strings.ContainsAny(source, "<&") {
		return source
	}
	var text strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(source))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken {
			text.WriteString(html.UnescapeString(string(tokens.Text())))
			continue
		}
		switch name, _ := tokens.TagName(); string(name) {
		case "p", "br", "li", "div", "tr":
			text.WriteByte('\n')
		case "sup", "td", "th":
			// Otherwise "1<sup>1</sup>/<sub>2</sub>" would be 11/2.
			if kind == html.StartTagToken {
				text.WriteByte(' ')
			}
		}
	}
	// An unclosed "<" is text, as in "cook <two minutes".
	text.Write(tokens.Raw())
	return text.String()
}

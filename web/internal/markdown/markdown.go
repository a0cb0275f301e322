// Package markdown draws untrusted Markdown as HTML. Markup in it stays text, an
// image becomes a link so that nothing is fetched, and only web and mail links are
// kept. A formula in TeX becomes MathML.
package markdown

import (
	"bytes"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	goldtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The parser knows nothing of HTML, which therefore reaches the page escaped.
var engine = sync.OnceValue(func() goldmark.Markdown {
	blocks := slices.DeleteFunc(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser()
	})
	inlines := slices.DeleteFunc(parser.DefaultInlineParsers(), func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewRawHTMLParser()
	})
	inlines = append(inlines, util.Prioritized(formulaParser{}, 120), util.Prioritized(citationParser{}, 150), util.Prioritized(strongParser{}, 450))
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...))),
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(html.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(nodes{}, 1))))
})

// HTML draws text. Each "[n]" whose n is a key of citations links to that path.
func HTML(text string, citations map[int]string) template.HTML {
	if tangled(text) {
		return verbatim(text)
	}
	state := parser.NewContext()
	state.Set(citationsKey, citations)
	source := []byte(text)
	return render(engine().Parser().Parse(goldtext.NewReader(source), parser.WithContext(state)), source)
}

// Marked draws text with the first occurrence of quote highlighted.
func Marked(text, quote string) template.HTML {
	if tangled(text) {
		return verbatim(text)
	}
	source := []byte(text)
	document := engine().Parser().Parse(goldtext.NewReader(source))
	if start := strings.Index(text, quote); quote != "" && start >= 0 {
		highlight(document, start, start+len(quote))
	}
	return render(document, source)
}

// tangled reports a line that nests so deeply, or opens so many links, that parsing
// would take quadratic time.
func tangled(text string) bool {
	const limit = 300
	for line := range strings.Lines(text) {
		if len(line) > limit && (len(line)-len(strings.TrimLeft(line, ">-+*.) \t0123456789")) > limit || strings.Count(line, "](") > limit) {
			return true
		}
	}
	return false
}

func verbatim(text string) template.HTML {
	return template.HTML("<pre>" + template.HTMLEscapeString(text) + "</pre>")
}

func render(document ast.Node, source []byte) template.HTML {
	var out bytes.Buffer
	if err := engine().Renderer().Render(&out, source, document); err != nil {
		return verbatim(string(source))
	}
	return template.HTML(out.String())
}

// nodes draws links, citations, formulas and highlights.
type nodes struct{}

func (nodes) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindLink, drawLink)
	r.Register(ast.KindImage, drawLink)
	r.Register(ast.KindAutoLink, drawLink)
	r.Register(citationKind, drawCitation)
	r.Register(formulaKind, drawFormula)
	r.Register(markKind, drawMark)
}

func drawLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	var target, label []byte
	switch n := node.(type) {
	case *ast.Link:
		target = n.Destination
	case *ast.Image:
		target = n.Destination
	case *ast.AutoLink:
		target, label = n.URL(source), n.Label(source)
	}
	address, err := url.Parse(string(target))
	linked := err == nil && slices.Contains([]string{"http", "https", "mailto"}, address.Scheme)
	switch {
	case entering && linked:
		href := template.HTMLEscapeString(address.String())
		fmt.Fprintf(w, `<a href="%s" title="%[1]s" target="_blank" rel="noopener noreferrer">`, href)
	case linked:
		fmt.Fprint(w, "</a>")
	case node.Kind() == ast.KindImage && entering: // The description stands in for the picture.
		fmt.Fprint(w, `<em class="muted small">`)
	case node.Kind() == ast.KindImage:
		fmt.Fprint(w, "</em>")
	}
	if entering {
		template.HTMLEscape(w, label)
	}
	return ast.WalkContinue, nil
}

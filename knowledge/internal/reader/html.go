package reader

import (
	"context"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

// readHTML reads a page's main content, without its menus and pictures.
func readHTML(ctx context.Context, source, text string) ([]document.Document, error) {
	if strings.Count(text, "<") > maxTags {
		return nil, say.Invalid(ctx, "manyTags", maxTags)
	}
	page, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return nil, say.Invalid(ctx, "unreadable", err)
	}
	find := func(tag string) *html.Node {
		return dom.FindFirstNode(page, func(n *html.Node) bool { return dom.NodeName(n) == tag })
	}
	f := fields{}
	if title := find("title"); title != nil && find("h1") == nil {
		f.set("title", dom.CollectText(title))
	}
	if main := find("main"); main != nil {
		page = main
	}
	conv := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(),
		table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal))))
	for _, tag := range []string{"nav", "footer", "button", "svg", "img", "template"} {
		conv.Register.TagType(tag, converter.TagTypeRemove, converter.PriorityEarly)
	}
	// The converter lays out every cell that a span covers, however many.
	for n := range page.Descendants() {
		for i, a := range n.Attr {
			if (a.Key == "colspan" || a.Key == "rowspan") && len(a.Val) > 2 {
				n.Attr[i].Val = "1"
			}
		}
	}
	markdown, err := conv.ConvertNode(page, converter.WithContext(ctx))
	if err != nil {
		return nil, say.Invalid(ctx, "unreadable", err)
	}
	return single(f.document(ctx, source, string(markdown)))
}

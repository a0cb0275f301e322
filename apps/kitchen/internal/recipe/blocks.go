package recipe

import (
	"html"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

// A block is a heading, a list item, a table row or one line of a paragraph, as plain text.
type block struct {
	text      string
	level     int  // of a heading, or 0
	depth     int  // of a list item from 1, or 0
	numbered  bool // a numbered list item
	parent    bool // a list item with a list under it
	bold      bool // a line that is all in bold
	continues bool // a later line of a paragraph
	links     []Link
}

var (
	markdown = sync.OnceValue(func() parser.Parser {
		return goldmark.New(goldmark.WithExtensions(extension.Table, extension.TaskList)).Parser()
	})
	// A star in a formula is not emphasis.
	timesStar = pattern(`(份数|[\d克个根瓣片只][a-zA-Z]{0,2}) *\\?\* *(份数|\d)`)
	// Markers that people type and Markdown does not know: "•", "1、", "-盐", "#标题".
	looseBullet  = pattern(`(?m)^([ \t]*)(?:[•·●○▪◦▢☐–－][ \t　]*|-(\p{Han}|[A-Za-z]))`)
	looseNumber  = pattern(`(?m)^([ \t]*)(?:[(（]?(\d{1,2})[、)）．][ \t]*|(\d{1,2})\.(\p{Han}))`)
	looseHeading = pattern(`(?m)^(#{1,4})(\p{Han}+[:：]?)$`)
	wikiLink     = pattern(`\[\[([^\[\]|<>]+)(?:\|[^\[\]]*)?\]\]`)
)

func blocksOf(source string) []block {
	source = timesStar().ReplaceAllString(source, "$1 × $2")
	source = looseBullet().ReplaceAllString(source, "$1- $2")
	source = looseNumber().ReplaceAllString(source, "$1$2$3. $4")
	source = looseHeading().ReplaceAllString(source, "$1 $2")
	source = wikiLink().ReplaceAllString(source, "[$1](<$1>)")
	w := flattener{source: []byte(source)}
	w.walk(markdown().Parse(text.NewReader(w.source)), 0)
	return w.blocks
}

type flattener struct {
	source []byte
	blocks []block
	units  []string // of each column of the current table, from a header such as "Weight (g)"
}

func (w *flattener) walk(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			heading := joined(w.lines(node))
			heading.level = node.Level
			w.add(heading)
		case *ast.Paragraph, *ast.TextBlock:
			w.paragraph(node, depth)
		case *ast.List:
			w.walk(node, depth+1)
		case *table.TableHeader, *table.TableRow:
			w.row(node)
		case *ast.CodeBlock, *ast.FencedCodeBlock, *ast.HTMLBlock:
			content := string(node.Lines().Value(w.source))
			if node.Kind() == ast.KindHTMLBlock {
				content = plainText(content)
			}
			for line := range strings.Lines(content) {
				w.add(block{text: strings.TrimPrefix(strings.TrimSpace(line), "- ")})
			}
		default:
			w.walk(node, depth)
		}
	}
}

func (w *flattener) add(b block) {
	if b.text = strings.TrimSpace(b.text); b.text != "" {
		w.blocks = append(w.blocks, b)
	}
}

func (w *flattener) paragraph(node ast.Node, depth int) {
	lines := w.lines(node)
	if item, ok := node.Parent().(*ast.ListItem); ok && node.PreviousSibling() == nil {
		// A label such as "做法：" straight under a list is not part of its last item.
		end := 1
		for end < len(lines) && !opensSection(lines[end]) {
			end++
		}
		b := joined(lines[:end])
		b.depth, b.numbered = depth, item.Parent().(*ast.List).IsOrdered()
		b.parent = end == len(lines) && item.LastChild().Kind() == ast.KindList
		w.add(b)
		lines = lines[end:]
	}
	for i, line := range lines {
		line.continues = i > 0
		w.add(line)
	}
}

// row reads a table row as a list item, and drops a header that holds only column names.
func (w *flattener) row(node ast.Node) {
	var cells []block
	for cell := node.FirstChild(); cell != nil; cell = cell.NextSibling() {
		cells = append(cells, joined(w.lines(cell)))
	}
	w.applyUnits(cells, node.Kind() == table.KindTableHeader)
	// Cells after the first amount are remarks, such as the amounts for other sizes.
	for i, cell := range cells {
		if _, ok := amount.Parse(cell.text); !ok || i == 0 {
			continue
		}
		for j := i + 1; j < len(cells); j++ {
			if _, isUnit := amount.ParseUnit(cells[j].text); !isUnit {
				cells[j].text = "(" + cells[j].text + ")"
			}
		}
		break
	}
	b := joined(cells)
	if node.Kind() == table.KindTableRow {
		b.depth = 1
	} else if words().Ingredients.In(b.text) || !strings.ContainsAny(b.text, "0123456789") && !namesFood(b.text) {
		return
	}
	w.add(b)
}

var headerUnit = pattern(`[(（/]\s*([^()（）]{1,12}?)\s*[)）]?$|^(\pL{1,12})$`)

// applyUnits notes the units that a table's header names, or puts them after the bare numbers of a row.
func (w *flattener) applyUnits(cells []block, isHeader bool) {
	if isHeader {
		w.units = make([]string, len(cells))
	}
	for i, cell := range cells[:min(len(cells), len(w.units))] {
		if !isHeader {
			if _, bare := amount.Parse(cell.text + " g"); bare && w.units[i] != "" {
				cells[i].text += " " + w.units[i]
			}
		} else if m := headerUnit().FindStringSubmatch(cell.text); m != nil {
			if unit, ok := amount.ParseUnit(m[1] + m[2]); ok && unit != amount.Piece {
				w.units[i] = m[1] + m[2]
			}
		}
	}
}

func joined(lines []block) block {
	var b block
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i], b.links = strings.TrimSpace(line.text), append(b.links, line.links...)
	}
	b.text = strings.Join(texts, " ")
	return b
}

// lines returns the text of an inline container without markup, images or HTML tags.
func (w *flattener) lines(container ast.Node) []block {
	var lines []block
	var line strings.Builder
	var links []Link
	plain, linkStart := false, 0
	endLine := func() {
		content := html.UnescapeString(string(util.UnescapePunctuations([]byte(line.String()))))
		lines = append(lines, block{text: strings.TrimSpace(content), bold: !plain, links: links})
		line.Reset()
		links, plain, linkStart = nil, false, 0
	}
	// The visitor returns no error.
	_ = ast.Walk(container, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.Link:
			if entering {
				linkStart = line.Len()
			} else if key := linkKey(string(node.Destination)); key != "" {
				links = append(links, Link{Text: line.String()[linkStart:], Key: key})
			}
		case *ast.RawHTML:
			if entering {
				line.WriteString(strings.ReplaceAll(plainText(string(node.Segments.Value(w.source))), "\n", " "))
			}
		case *ast.AutoLink:
			if entering {
				line.Write(node.Label(w.source))
			}
		case *ast.Text:
			if !entering {
				break
			}
			value := node.Value(w.source)
			line.Write(value)
			plain = plain || node.Parent().Kind() != ast.KindEmphasis && strings.Trim(string(value), " :：") != ""
			if node.SoftLineBreak() || node.HardLineBreak() {
				endLine()
			}
		}
		return ast.WalkContinue, nil
	})
	endLine()
	return lines
}

// linkKey returns the key of the file that a link points at, or "" for a link to the web.
func linkKey(destination string) string {
	target, err := url.Parse(destination)
	if err != nil || target.Scheme != "" || target.Host != "" || target.Path == "" {
		return ""
	}
	return keyOf(target.Path)
}

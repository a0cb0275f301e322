package document

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

type kind int

const (
	prose kind = iota
	heading
	numbered
	bullets
	code
	table
	// region is a paragraph that starts a region, whose kind is the block's title, or that ends one.
	region
)

// A span is a range of bytes in a text.
type span struct{ start, end int }

func (s span) size() int             { return s.end - s.start }
func (s span) in(text string) string { return strings.TrimRight(text[s.start:s.end], " \t\n") }

// A block is a top-level Markdown block, up to where the next one starts.
type block struct {
	span
	kind kind
	// level and title are a heading's.
	level int
	title string
	// items are where a list's items start.
	items []int
}

var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
})

func blocks(markdown string) []block {
	source := []byte(markdown)
	lineStart := func(n ast.Node) int {
		if n.Kind() == ast.KindHeading && n.Lines().Len() > 0 {
			return strings.LastIndexByte(markdown[:n.Lines().At(0).Start], '\n') + 1
		}
		return strings.LastIndexByte(markdown[:min(max(n.Pos(), 0), len(markdown))], '\n') + 1
	}
	var all []block
	for n := blockParser().Parse(text.NewReader(source)).FirstChild(); n != nil; n = n.NextSibling() {
		b := block{span: span{lineStart(n), len(markdown)}}
		switch n := n.(type) {
		case *ast.Heading:
			// A paragraph with a rule under it parses as a heading too.
			if title := string(n.Lines().Value(source)); n.Lines().Len() <= 1 && len(title) <= longestHeading && len(Visible(title)) <= longestLabel {
				b.kind, b.level, b.title = heading, n.Level, Label(title)
			}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			b.kind = code
		case *ast.List:
			b.kind = bullets
			if n.IsOrdered() {
				b.kind = numbered
			}
			for item := n.FirstChild(); item != nil; item = item.NextSibling() {
				b.items = append(b.items, lineStart(item))
			}
		case *ast.Paragraph:
			if rest, ok := strings.CutPrefix(markdown[b.start:], regionSign); ok {
				b.kind = region
				b.title, _, _ = strings.Cut(rest, "\n")
			} else if n.Lines().Len() > 1 {
				if rule := n.Lines().At(1); isTableRule(markdown[rule.Start:rule.Stop]) {
					b.kind = table
				}
			}
		}
		if len(all) > 0 {
			if b.start <= all[len(all)-1].start {
				continue
			}
			all[len(all)-1].end = b.start
		}
		all = append(all, b)
	}
	return all
}

func isTableRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: \t\n") == ""
}

// A group is blocks that make sense only together: a list, table or code with
// the paragraph that introduces it, and a short remark that follows a list.
type group []block

func (g group) span() span { return span{g[0].start, g[len(g)-1].end} }

func groups(markdown string, all []block) []group {
	const remark = 200
	var out []group
	for i, b := range all {
		if i > 0 {
			last := all[i-1]
			afterList := last.items != nil && b.size() < remark && (i+1 == len(all) || all[i+1].kind == prose)
			if b.kind != prose || afterList || introduces(last.in(markdown)) {
				out[len(out)-1] = append(out[len(out)-1], b)
				continue
			}
		}
		out = append(out, group{b})
	}
	return out
}

func introduces(text string) bool {
	text = strings.TrimRight(text, "*_")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// sentences cuts a span after each full stop, and wherever a sentence would
// otherwise pass limit bytes: there at a line end or a space if it can.
func sentences(text string, s span, limit int) []span {
	var out []span
	for s.size() > 0 {
		n := sentenceEnd(text[s.start:s.end], limit)
		out = append(out, span{s.start, s.start + n})
		s.start += n
	}
	return out
}

func sentenceEnd(text string, limit int) int {
	for i, r := range text {
		if i > limit {
			return breakBefore(text, limit)
		}
		end := i + utf8.RuneLen(r)
		switch r {
		case '.', '!', '?':
			if end+1 >= len(text) || text[end] != ' ' && text[end] != '\n' || 'a' <= text[end+1] && text[end+1] <= 'z' {
				continue
			}
			fallthrough
		case '。', '！', '？':
			rest := Clip(text[end:], limit)
			closers := " \n”’）」"
			if before := text[:end]; strings.Count(before, "**")%2 == 1 || strings.Count(before, "*")%2 == 1 { // Stars that open the next sentence stay with it.
				closers += "*"
			}
			return end + len(rest) - len(strings.TrimLeft(rest, closers))
		}
	}
	return len(text)
}

// breakBefore returns the best place to cut a text that is longer than limit.
func breakBefore(text string, limit int) int {
	for _, separator := range []string{"\n", "，", " "} {
		if i := strings.LastIndex(text[:limit], separator); i > limit/4 {
			return i + len(separator)
		}
	}
	for limit > 1 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

var (
	linkPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`!?\[([^\[\]]*)\]\(<?([^()\s>]*)>?(?: "[^"]*")?\)`)
	})
	markupPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("\\*\\*|`|\\{#[^}]*\\}|</?(?:a|span|b|i|em|strong|code|br|img)\\b[^>]*>")
	})
)

// Visible returns Markdown without the addresses of its links and images.
func Visible(markdown string) string {
	if !strings.Contains(markdown, "](") {
		return markdown
	}
	return linkPattern().ReplaceAllString(markdown, "$1")
}

// A heading may have longestHeading bytes of Markdown, and shows at most longestLabel.
const longestHeading, longestLabel = 2000, 300

// Label returns a heading as one short line of plain text.
func Label(markdown string) string {
	markdown = Unmarked(Clip(markdown, longestHeading))
	if strings.ContainsAny(markdown, "*`{<[") {
		markdown = markupPattern().ReplaceAllString(Visible(markdown), "")
	}
	return Clip(strings.Join(strings.Fields(markdown), " "), longestLabel)
}

// Clip shortens text to at most limit bytes, between words if it can.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:breakBefore(text, limit)]
}

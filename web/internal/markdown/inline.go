package markdown

import (
	"fmt"
	"html/template"
	"regexp"
	"strconv"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	citationsKey = parser.NewContextKey()
	citationKind = ast.NewNodeKind("Citation")
	marker       = regexp.MustCompile(`^\[(\d{1,6})\]`)
)

type citation struct {
	ast.BaseInline
	ref  int
	path string
}

func (*citation) Kind() ast.NodeKind { return citationKind }

func (c *citation) Dump(source []byte, level int) { ast.DumpHelper(c, source, level, nil, nil) }

type citationParser struct{}

func (citationParser) Trigger() []byte { return []byte{'['} }

func (citationParser) Parse(_ ast.Node, block text.Reader, state parser.Context) ast.Node {
	line, _ := block.PeekLine()
	match := marker.FindSubmatch(line)
	if match == nil {
		return nil
	}
	ref, _ := strconv.Atoi(string(match[1]))
	paths, _ := state.Get(citationsKey).(map[int]string)
	if paths[ref] == "" {
		return nil
	}
	block.Advance(len(match[0]))
	return &citation{ref: ref, path: paths[ref]}
}

func drawCitation(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if c := node.(*citation); entering {
		fmt.Fprintf(w, `<a class="cite" href="%s" data-sheet="%[1]s">%d</a>`, template.HTMLEscapeString(c.path), c.ref)
	}
	return ast.WalkContinue, nil
}

// strongParser lets "**" open and close next to Chinese text, as in "**注意：**先冷藏".
// CommonMark wants a space there, which Chinese does not use.
type strongParser struct{}

func (strongParser) Trigger() []byte { return []byte{'*'} }

func (p strongParser) Parse(_ ast.Node, block text.Reader, state parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	run := parser.ScanDelimiter(line, before, 2, p)
	if run == nil {
		return nil
	}
	after := ' '
	if run.OriginalLength < len(line) {
		after = util.ToRune(line, run.OriginalLength)
	}
	if (util.IsEastAsianWideRune(before) || util.IsEastAsianWideRune(after)) && !unicode.IsSpace(before) && !unicode.IsSpace(after) {
		run.CanOpen, run.CanClose = true, true
	}
	run.Segment = segment.WithStop(segment.Start + run.OriginalLength)
	block.Advance(run.OriginalLength)
	state.PushDelimiter(run)
	return run
}

func (strongParser) IsDelimiter(b byte) bool { return b == '*' }

func (strongParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (strongParser) OnMatch(level int) ast.Node { return ast.NewEmphasis(level) }

package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var markKind = ast.NewNodeKind("Mark")

type mark struct{ ast.BaseInline }

func (*mark) Kind() ast.NodeKind { return markKind }

func (m *mark) Dump(source []byte, level int) { ast.DumpHelper(m, source, level, nil, nil) }

func drawMark(w util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
	tag := "</mark>"
	if entering {
		tag = "<mark>"
	}
	_, err := w.WriteString(tag)
	return ast.WalkContinue, err
}

// highlight marks the text under node that comes from bytes start to stop of the
// source. Code is left as it is.
func highlight(node ast.Node, start, stop int) {
	if node.Kind() == ast.KindCodeSpan {
		return
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		words, ok := child.(*ast.Text)
		if !ok {
			highlight(child, start, stop)
			continue
		}
		from, to := max(start, words.Segment.Start), min(stop, words.Segment.Stop)
		if from >= to {
			continue
		}
		marked := &mark{}
		marked.AppendChild(marked, ast.NewTextSegment(text.NewSegment(from, to)))
		node.InsertBefore(node, words, ast.NewTextSegment(words.Segment.WithStop(from)))
		node.InsertBefore(node, words, marked)
		words.Segment = words.Segment.WithStart(to) // The rest keeps any line break.
	}
}

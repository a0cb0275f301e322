package markdown

import (
	"bytes"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var formulaKind = ast.NewNodeKind("Formula")

// A formula is TeX that has been turned into MathML.
type formula struct {
	ast.BaseInline
	mathML string
}

func (*formula) Kind() ast.NodeKind { return formulaKind }

func (f *formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

// formulaParser reads $…$, $$…$$, \(…\) and \[…\]. Anything that is not plainly TeX, such as
// "$5 or $10", stays text, and so does TeX that cannot be drawn in full.
type formulaParser struct{}

// longestFormula is in bytes.
const longestFormula = 2000

func (formulaParser) Trigger() []byte { return []byte{'$', '\\'} }

func (formulaParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	open, end := "$", "$"
	for _, pair := range [...][2]string{{"$$", "$$"}, {`\(`, `\)`}, {`\[`, `\]`}} {
		if bytes.HasPrefix(line, []byte(pair[0])) {
			open, end = pair[0], pair[1]
		}
	}
	if line[0] != open[0] {
		return nil
	}
	display := open == "$$" || open == `\[`
	row, position := block.Position()
	block.Advance(len(open))
	tex, closed := readUntil(block, end, display)
	// An escaped bracket or a sum of money has none of TeX's signs.
	plainly := open == "$$" || bytes.ContainsAny(tex, `\^_=`) || open != `\[` && len(tex) == 1 && unicode.IsLetter(rune(tex[0]))
	if closed && plainly && (open != "$" || isSnug(tex, block.Peek())) {
		if mathML, ok := texToMathML(string(tex), display); ok {
			return &formula{mathML: mathML}
		}
	}
	block.SetPosition(row, position)
	return nil
}

// readUntil moves past the next end, on this line or, if it may wrap, in this paragraph.
func readUntil(block text.Reader, end string, wraps bool) (tex []byte, closed bool) {
	for len(tex) < longestFormula {
		line, _ := block.PeekLine()
		line = line[:min(len(line), longestFormula)]
		for i := 0; i < len(line); i++ {
			if bytes.HasPrefix(line[i:], []byte(end)) {
				block.Advance(i + len(end))
				return append(tex, line[:i]...), len(tex)+i > 0
			}
			if line[i] == '\\' {
				i++
			}
		}
		if !wraps || len(line) == 0 {
			break
		}
		tex = append(tex, line...)
		block.AdvanceLine()
	}
	return nil, false
}

// isSnug is Pandoc's test that two dollar signs enclose a formula, given the byte after the second.
func isSnug(tex []byte, next byte) bool {
	return len(bytes.TrimSpace(tex)) == len(tex) && (next == text.EOF || !util.IsAlphaNumeric(next))
}

func drawFormula(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if entering {
		_, _ = w.WriteString(node.(*formula).mathML) // It writes to memory.
	}
	return ast.WalkContinue, nil
}

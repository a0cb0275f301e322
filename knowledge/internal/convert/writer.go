// Package convert writes an HTML tree as Markdown in one pass. It keeps what
// gives a number its meaning: exponents, indices, formulas, list numbers and the
// column of each table cell. Word files are read into the same kind of tree.
package convert

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/knowledge/internal/notation"
)

// The reasons for which Markdown refuses a tree.
var (
	ErrExpands   = errors.New("the text would be far larger than its source")
	ErrWideTable = errors.New("a table has too many columns")
)

// Markdown converts the tree below root. It writes at most limit bytes, counting
// what it writes twice, such as a merged cell. Menus and scripts are left out.
func Markdown(ctx context.Context, root *html.Node, limit int) (string, error) {
	w := writer{job: &job{ctx: ctx, room: limit, classes: classesOf(root)}}
	w.children(root)
	return w.out.String(), w.err
}

// A job is what all the writers of one conversion share.
type job struct {
	ctx  context.Context
	room int
	err  error
	// classes holds what the page's style elements declare for each class.
	classes map[string]look
}

// spend counts size bytes of work, and reports whether the conversion may go on.
func (j *job) spend(size int) bool {
	if j.room -= size; j.err == nil {
		if j.err = j.ctx.Err(); j.room < 0 {
			j.err = ErrExpands
		}
	}
	return j.err == nil
}

// A writer holds back white space until text follows it.
type writer struct {
	*job
	out strings.Builder
	// oneLine turns every line break into a space, as a table cell or a heading needs.
	oneLine    bool
	inExercise bool

	// prefix opens each line inside quotes and lists, and lastPrefix opened the previous line.
	prefix, lastPrefix string
	// marker takes the place of prefix on the first line of a list item.
	marker string
	breaks int
	space  bool
	// apart asks for a space if the next text begins with a letter or a digit.
	apart bool
	// typedNumber is the number that the previous line began with, as in "3. Stir", or zero.
	typedNumber int
}

// lineBreak asks for n line ends before the next text: 1 for a new line, 2 for a new block.
func (w *writer) lineBreak(n int) {
	switch {
	case w.oneLine:
		w.space = true
	case w.marker == "":
		w.breaks = max(w.breaks, n)
	}
}

func (w *writer) atLineStart() bool { return !w.oneLine && (w.breaks > 0 || w.out.Len() == 0) }

// write adds Markdown that has no line end.
func (w *writer) write(markdown string) {
	if markdown == "" || !w.spend(len(markdown)) {
		return
	}
	first, _ := utf8.DecodeRuneInString(markdown)
	switch {
	case w.atLineStart():
		w.startLine()
	case w.out.Len() > 0 && (w.space || w.apart && notation.IsWordy(first)):
		w.out.WriteByte(' ')
	}
	w.out.WriteString(markdown)
	w.breaks, w.space, w.apart = 0, false, false
}

func (w *writer) startLine() {
	start := w.out.Len()
	if start > 0 {
		if w.out.WriteByte('\n'); w.breaks > 1 {
			w.out.WriteString(strings.TrimRight(w.prefix[:min(len(w.prefix), len(w.lastPrefix))], " ") + "\n")
		}
	}
	if w.marker == "" {
		w.marker = w.prefix
	}
	w.out.WriteString(w.marker)
	w.marker, w.lastPrefix = "", w.prefix
	w.spend(w.out.Len() - start)
}

// writeApart adds Markdown that must not run into a word or a number beside it.
func (w *writer) writeApart(markdown string) {
	if markdown != "" {
		last, _ := utf8.DecodeLastRuneInString(w.out.String())
		w.space = w.space || notation.IsWordy(last)
		w.write(markdown)
		w.apart = true
	}
}

// text adds plain text, with its white space collapsed.
func (w *writer) text(text string) {
	words := strings.TrimLeftFunc(text, unicode.IsSpace)
	w.space = w.space || len(words) < len(text)
	if words == "" {
		return
	}
	escaped := escape(words)
	if w.atLineStart() {
		escaped = w.escapeLineStart(escaped)
	}
	w.write(escaped)
	w.space = len(strings.TrimRightFunc(words, unicode.IsSpace)) < len(words)
}

// escape collapses white space, and puts a backslash before each character that
// Markdown would take as syntax. Without that, 2*3*4 would be shown as 234.
func escape(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	paired := map[byte]bool{'*': strings.Count(text, "*") > 1, '~': strings.Count(text, "~") > 1, '`': true}
	for word := range strings.FieldsSeq(text) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		for i := range len(word) {
			var next rune
			if i+1 < len(word) {
				next = rune(word[i+1])
			}
			var special bool
			switch word[i] {
			case '*', '~', '`':
				special = paired[word[i]] && word != "*"
			case '_':
				special = i == 0 && next != 0 && next < utf8.RuneSelf && strings.Trim(word, "_.,;:?!") != ""
			case '\\':
				special = next < utf8.RuneSelf && (unicode.IsPunct(next) || unicode.IsSymbol(next))
			case '<':
				special = next < utf8.RuneSelf && unicode.IsLetter(next) || next == '/' || next == '!' || next == '?'
			case '(', ':':
				special = i > 0 && word[i-1] == ']'
			}
			if special {
				out.WriteByte('\\')
			}
			out.WriteByte(word[i])
		}
	}
	return out.String()
}

// escapeLineStart keeps a line such as "> 5 mg" from becoming a quote. Numbers
// that the author typed stay a list as long as Markdown would count the same way.
func (w *writer) escapeLineStart(line string) string {
	before := w.typedNumber
	w.typedNumber = 0
	first, _, _ := strings.Cut(line, " ")
	if digits := strings.TrimRight(first, ".)"); len(digits) == len(first)-1 {
		if n, err := strconv.Atoi(digits); err == nil {
			if before != 0 && n != before+1 || w.marker != "" {
				return digits + `\` + line[len(digits):]
			}
			w.typedNumber = n
		}
	}
	if line[0] == '>' || strings.Trim(first, "#") == "" || first == "+" || first == "*" || strings.Trim(first, "-") == "" || strings.Trim(line, "=") == "" {
		return `\` + line
	}
	return line
}

// line returns the content of n as one line of Markdown.
func (w *writer) line(n *html.Node) string {
	inner := writer{job: w.job, oneLine: true}
	inner.children(n)
	return inner.out.String()
}

// indented runs write with more prefix on each line. Past a depth that nobody can read, it adds none.
func (w *writer) indented(prefix string, write func()) {
	const deepest = 32
	outer := w.prefix
	if len(outer) < deepest {
		w.prefix += prefix
	}
	write()
	w.prefix = outer
}

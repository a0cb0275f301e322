// Package tidy rewrites Markdown that has HTML or kramdown's attribute lists in it as
// plain Markdown. What the author marked goes on to package document. Code is left as it
// is, and so is text that only looks like a tag, such as List<T>.
package tidy

import (
	"context"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/text/markup"
)

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	closingTag     = pattern(`</([a-zA-Z][\w:-]*)\s*>`)
	linkDefinition = pattern(`(?m)^\[([^\]^\n]{1,50})\]: +<?((?:https?://|[./#])[^\s>]*)>?(?: +"[^"\n]*")? *$`)
	referenceLink  = pattern(`^\]\[([^\]\n]{1,50})\]`)
	crossReference = pattern(`^\[\\?\[link\\?\]\]\(([^()\s]*)\)`)
	picture        = pattern(`^!\[((?:[^\[\]\\\n]|\\.)*)\]\(([^()\s]*) "((?:[^"\\\n]|\\.)*)"\)`)
	entity         = pattern(`^&#?\w{1,10};`)
	attributeList  = pattern(`^\{(?::\s|:[.#]|#[\w-]+\})`)
	listItem       = pattern(`^\s*(?:[-*+]|\d+[.)])\s`)
)

// signsOfWork each start with a literal, which is searched for far faster than the alternatives of one pattern.
var signsOfWork = []func() *regexp.Regexp{
	pattern(`<[a-zA-Z/!]`), pattern(`\{[:#]`), pattern(`&#?\w+;`), pattern(`\n: `), pattern(`\n\[[^\]]+\]: `), pattern(`\\['"]`), pattern(`"\)`),
}

// Markdown returns the tidied text. Its errors are those of [markup.Parse] and [convert.Markdown].
func Markdown(ctx context.Context, text string) (string, error) {
	lines := "\n" + text
	if !slices.ContainsFunc(signsOfWork, func(sign func() *regexp.Regexp) bool { return sign().MatchString(lines) }) {
		return text, nil
	}
	if strings.Count(text, "<") > markup.MaxTags {
		return "", markup.ErrTooManyTags
	}
	t := &tidier{job: &job{ctx: ctx, links: map[string]string{}}}
	if strings.Contains(text, "]: ") {
		for _, m := range linkDefinition().FindAllStringSubmatch(text, -1) {
			t.links[strings.ToLower(m[1])] = m[2]
		}
	}
	t.run(text)
	return string(t.out), t.err
}

// A job is what the tidiers of one text share.
type job struct {
	ctx context.Context
	err error
	// links has the address of each link that is defined apart from its uses.
	links map[string]string
}

// A tidier writes one text, or the content of one inline element.
type tidier struct {
	*job
	depth int
	text  string
	at    int
	out   []byte
	// lastClose has the end of the last closing tag of each name.
	lastClose map[string]int
	// open has, for each block element that is open, what its end writes.
	open       []string
	inExercise bool
	// nested reports that an indented line would continue a list or an element, and so is not code.
	nested bool
	// lineEnd is where the current line ends.
	lineEnd int
}

func (t *tidier) run(text string) {
	t.text, t.lastClose, t.lineEnd = text, map[string]int{}, -1
	for _, m := range closingTag().FindAllStringSubmatchIndex(text, -1) {
		t.lastClose[strings.ToLower(text[m[2]:m[3]])] = m[1]
	}
	for t.at < len(text) && t.err == nil {
		if t.at > t.lineEnd {
			t.lineEnd, t.err = t.endOfLine(t.at), t.ctx.Err()
			if t.depth == 0 && (t.at == 0 || text[t.at-1] == '\n') && t.wholeLine(text[t.at:t.lineEnd]) {
				continue
			}
		}
		n := strings.IndexAny(text[t.at:t.lineEnd], "\\`<{&![]")
		if n < 0 {
			t.copy(t.lineEnd + 1 - t.at)
		} else if t.copy(n); !t.special(text[t.at:t.lineEnd]) {
			t.copy(1)
		}
	}
}

func (t *tidier) endOfLine(from int) int {
	if n := strings.IndexByte(t.text[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(t.text)
}

// copy writes the next n bytes as they are.
func (t *tidier) copy(n int) {
	end := min(t.at+n, len(t.text))
	t.out, t.at = append(t.out, t.text[t.at:end]...), end
}

// replace writes text in place of the next n bytes.
func (t *tidier) replace(n int, text string) { t.out, t.at = append(t.out, text...), t.at+n }

// paragraph ends the current block, and writes text as one of its own.
func (t *tidier) paragraph(text string) {
	for len(t.out) > 0 && strings.IndexByte(" \t\n", t.out[len(t.out)-1]) >= 0 {
		t.out = t.out[:len(t.out)-1]
	}
	if t.out = append(t.out, "\n\n"...); text != "" {
		t.out = append(append(t.out, text...), "\n\n"...)
	}
}

// wholeLine deals with a line that is code or only syntax, and reports whether it was.
func (t *tidier) wholeLine(line string) bool {
	trimmed := strings.TrimLeft(line, " \t>")
	indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
	fence := trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`~"))]
	next := t.text[min(t.lineEnd+1, len(t.text)):]
	if !indented && trimmed != "" {
		t.nested = listItem().MatchString(line) || line[0] == '<' || t.nested && line[0] == ' '
	}
	switch {
	case len(fence) >= 3 && !strings.Contains(trimmed[len(fence):], "`"):
		t.copy(len(line) + 1)
		for closed := false; !closed && t.at < len(t.text); t.copy(len(line) + 1) {
			line = t.text[t.at:t.endOfLine(t.at)]
			closed = strings.HasPrefix(strings.TrimLeft(line, " \t>"), fence)
		}
	case indented && !t.nested && len(t.open) == 0:
		t.copy(len(line) + 1)
	case line == "^" || strings.HasPrefix(line, "[") && linkDefinition().MatchString(line):
		t.replace(len(line)+1, "")
	case strings.HasPrefix(next, ": ") && trimmed == line && line != "" && !strings.HasPrefix(line, ": "):
		t.replace(len(line)+2, "- **"+document.MarkTerm(strings.Trim(t.inner(line), "* "))+"**:")
	default:
		return false
	}
	return true
}

// inner tidies the content of an inline element.
func (t *tidier) inner(text string) string {
	inner := tidier{job: t.job, depth: t.depth + 1}
	inner.run(text)
	return string(inner.out)
}

// special deals with the syntax that the rest of a line starts with, and reports whether there was any.
func (t *tidier) special(rest string) bool {
	const nearby = 4 << 10
	near, start := rest[:min(len(rest), nearby)], t.at
	switch rest[0] {
	case '\\':
		if strings.HasPrefix(rest, `\'`) || strings.HasPrefix(rest, `\"`) {
			t.replace(1, "")
		} else {
			t.copy(min(2, len(rest)))
		}
	case '`':
		ticks := len(rest) - len(strings.TrimLeft(rest, "`"))
		if n := strings.Index(near[min(ticks, len(near)):], rest[:ticks]); n >= 0 {
			ticks += n + ticks
		}
		t.copy(ticks)
	case '<':
		t.tag()
	case '{':
		if attributeList().MatchString(near) {
			if n := strings.IndexAny(rest[1:], "{}"); n >= 0 && rest[n+1] == '}' {
				t.attributes(rest[:n+2])
			}
		}
	case '&':
		if name := entity().FindString(near); name != "" && html.UnescapeString(name) != name {
			t.replace(len(name), plain(html.UnescapeString(name), rest[len(name):]))
		}
	case '!':
		if m := picture().FindStringSubmatch(near); m != nil && strings.TrimSpace(t.text[strings.LastIndexByte(t.text[max(0, t.at-8):t.at], '\n')+1+max(0, t.at-8):t.at]) == "" {
			t.at += len(m[0])
			t.paragraph("![" + t.inner(m[1]) + "](" + m[2] + ")\n\n" + t.inner(html.UnescapeString(m[3])))
		}
	case '[':
		if m := crossReference().FindStringSubmatch(near); m != nil {
			t.crossReference(m[0], m[1])
		}
	case ']':
		if m := referenceLink().FindStringSubmatch(near); m != nil && t.links[strings.ToLower(m[1])] != "" {
			t.replace(len(m[0]), "]("+t.links[strings.ToLower(m[1])]+")")
		}
	}
	return t.at > start
}

// plain returns an entity's character so that Markdown shows it before the text that follows.
func plain(char, follows string) string {
	switch {
	case char == "\u00a0":
		return char
	case char == "<" && follows != "" && follows[0] != ' ', strings.Contains("*_`[]|\\", char):
		return `\` + char
	}
	return char
}

// crossReference words a link that has no text, which its publisher's site would number.
func (t *tidier) crossReference(link, address string) {
	name := "the figure"
	if strings.Contains(strings.ToLower(address), "tab") {
		name = "the table"
	}
	if before := strings.TrimRight(string(t.out[max(0, len(t.out)-3):]), " "); before == "" || strings.ContainsAny(before[len(before)-1:], ".?!\n") {
		name = "T" + name[1:]
	}
	t.replace(len(link), name)
}

// attributes drops an attribute list, and marks the bold term before it if the list says so.
func (t *tidier) attributes(list string) {
	const longestTerm = 200
	alone := len(t.out) == 0 || t.out[len(t.out)-1] == '\n'
	if t.at += len(list); alone && t.at == t.lineEnd && t.at < len(t.text) {
		t.at++
	}
	tail := string(t.out[max(0, len(t.out)-longestTerm):])
	before, bold := strings.CutSuffix(tail, "**")
	start := strings.LastIndex(before, "**")
	if !bold || start < 0 || !strings.Contains(list, "term") {
		return
	}
	term := before[start+2:]
	// A term without emphasis is only an entry for the book's index.
	if !strings.Contains(list, "emphasis") {
		term = "**" + document.MarkTerm(term) + "**"
	}
	t.out = append(t.out[:len(t.out)-len(tail)+start], term...)
}

// Fragment is Markdown for a piece that was cut from a text, and so may leave blocks open.
func Fragment(ctx context.Context, piece string) (string, error) {
	for _, name := range []string{"table", "section", "div"} {
		if open := strings.Count(piece, "<"+name) - strings.Count(piece, "</"+name); open > 0 && !strings.ContainsAny(piece, "`") {
			piece += strings.Repeat("\n</"+name+">", open)
		}
	}
	return Markdown(ctx, piece)
}

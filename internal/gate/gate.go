// Package gate checks a model's text before anyone sees it.
package gate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits, in characters.
const (
	maxHeld   = 200  // held while claims are checked
	maxQuoted = 2000 // held while only citations are
	overlap   = 80   // kept back when a clause is cut, so that a claim is seen whole
)

const (
	closers   = "*_~\"'”’」』)）"
	wideStops = "。！？"
)

// proseFences are the languages of fenced blocks that can tell a reader something.
var proseFences = []string{"", "text", "txt", "plain", "plaintext", "markdown", "md", "json", "yaml", "yml"}

// dataMarks makes a line of JSON read as words, and not as quotations.
var dataMarks = strings.NewReplacer(`"`, "", "{", "", "}", "")

// A Source is a passage that an answer may cite.
type Source struct {
	Ref        int
	Name, Text string
}

// A Gate passes on one model call's text, less what is not backed. Its output
// does not depend on how the text is split into pieces. Fenced code is passed
// on unchecked, unless its language is none, or one for text or data.
type Gate struct {
	// Check is given each sentence, and a long one again as it grows. If it
	// withholds the sentence, instead takes its place, once per Gate. Nil checks
	// no claims.
	Check func(sentence string) (instead string, withhold bool)
	// Sources returns the passages that may be cited. Nil checks no citations.
	Sources func() []Source
	// Cite is told of each citation that passes, with a verbatim quote.
	Cite func(ref int, quote string)
	// Dropped is told of each citation or quotation that does not.
	Dropped func(text string)
	// Returned optionally reports whether a tool returned this very text. What looks like
	// a citation of an unknown source then stays, as the "[1]" of "Press [1]" does.
	Returned func(text string) bool

	out     []byte
	partial string // the first bytes of a split character
	held    []byte // the sentence in hand
	size    int    // characters in held
	shown   int    // bytes of held that are already out
	spans   spans
	ended   int    // where a quoting sentence ended, while its attribution is awaited
	lead    string // the released part of a long sentence
	last    string // the previous sentence
	midLine bool
	fence   string // the open code fence
	prose   bool   // its lines are checked for claims

	said     []string // replacements used
	withheld bool     // the previous sentence was
	owed     *string  // the list marker of a line that has lost all its text so far
	unquoted bool     // the open quotation has lost its opening mark
	cited    []citation
}

// Write takes the next piece and returns the text that can be shown now.
func (g *Gate) Write(piece string) string {
	if g.Check == nil && g.Sources == nil {
		return piece
	}
	g.partial = g.feed(g.partial + piece)
	if !g.checking() {
		upTo := len(g.held)
		if g.fence == "" {
			upTo = settled(string(g.held), g.shown, g.midLine)
		}
		g.out = append(g.out, g.held[g.shown:upTo]...)
		g.shown = upTo
	}
	return g.take()
}

// Flush returns what was still held when the text ended.
func (g *Gate) Flush() string {
	g.held = append(g.held, g.partial...)
	g.partial = ""
	g.finish()
	return g.take()
}

func (g *Gate) take() string {
	out := string(g.out)
	g.out = g.out[:0]
	return out
}

// feed takes the whole characters of text and returns the remaining bytes.
func (g *Gate) feed(text string) string {
	for utf8.FullRuneInString(text) {
		if n := g.holdWord(text); n > 0 {
			text = text[n:]
			continue
		}
		r, n := utf8.DecodeRuneInString(text)
		g.next(r, text[:n])
		text = text[n:]
	}
	return text
}

// holdWord takes the Latin letters and digits that text starts with, as far as they can change nothing, and counts them.
func (g *Gate) holdWord(text string) (n int) {
	for g.ended == 0 && !g.unquoted && n < len(text) && isWordByte(text[n]) && g.size+n+1 < maxHeld {
		n++
	}
	if n > 0 {
		g.held, g.size, g.spans.tick = append(g.held, text[:n]...), g.size+n, false
	}
	return n
}

func (g *Gate) next(r rune, char string) {
	if g.fence == "" && g.ended == 0 && r != '\n' && (r == ' ' || r >= utf8.RuneSelf && unicode.IsLetter(r)) &&
		!g.spans.open() && endsSentence(g.held) {
		g.end()
	}
	closes := r == g.spans.quote && !g.spans.code
	g.spans.step(r)
	if g.unquoted && g.spans.quote == 0 {
		if g.unquoted = false; closes {
			return
		}
	}
	g.held = append(g.held, char...)
	g.size++
	switch {
	case g.ended > 0:
		g.await()
	case r == '\n', g.fence == "" && r >= utf8.RuneSelf && strings.ContainsRune(wideStops, r) && !g.spans.open():
		g.end()
	}
	if g.fence == "" && g.size >= maxQuoted || g.checking() && g.size >= maxHeld {
		g.cut()
	}
}

// checking reports whether the text in hand is checked for claims.
func (g *Gate) checking() bool { return g.Check != nil && (g.fence == "" || g.prose) }

// citing reports whether it is checked for citations.
func (g *Gate) citing() bool { return g.Sources != nil && g.fence == "" }

// end ends the sentence in hand, unless it quotes and may yet name its source.
func (g *Gate) end() {
	if g.citing() {
		text := string(g.held)
		if g.blockquote(text) && !strings.HasSuffix(text, "\n") {
			return
		}
		if g.fenceOf(text) == "" && (g.blockquote(text) || len(quotations(text)) > 0) {
			g.ended = len(text)
			return
		}
	}
	g.finish()
}

// await decides whether what follows a quoting sentence belongs to it.
func (g *Gate) await() {
	switch attribution(string(g.held[g.ended:]), g.blockquote(string(g.held))) {
	case present:
		g.ended = 0
	case absent:
		g.resume()
	case undecided:
	}
}

// resume releases a quoting sentence and reads what came after it afresh.
func (g *Gate) resume() {
	tail := string(g.held[g.ended:])
	n := g.ended + len(patterns().trailing.FindString(tail))
	if n < len(g.held) && isWordByte(g.held[n]) {
		n = g.ended
	}
	tail = string(g.held[n:])
	g.held = g.held[:n]
	g.finish()
	g.held = append(g.held, g.feed(tail)...)
}

func (g *Gate) finish() {
	text := string(g.held)
	fence := g.fenceOf(text)
	opens := fence != "" && g.fence == ""
	closes := g.fence != "" && strings.HasPrefix(fence, g.fence) && strings.HasSuffix(strings.TrimSpace(text), fence)
	switch {
	case opens:
		_, language, _ := strings.Cut(text, fence)
		g.fence, g.prose = fence, slices.Contains(proseFences, strings.ToLower(strings.TrimSpace(language)))
	case closes:
		g.fence = ""
	}
	if opens || closes || g.fence != "" && !g.checking() {
		g.out = append(g.out, text[g.shown:]...)
	} else if !g.withhold(text) {
		g.show(text)
	}
	g.midLine = !strings.HasSuffix(text, "\n")
	g.held, g.size, g.shown, g.ended, g.lead, g.spans = g.held[:0], 0, 0, 0, "", spans{}
}

// cut releases the first part of a sentence that is too long to hold.
func (g *Gate) cut() {
	if g.ended > 0 {
		g.resume()
		return
	}
	text := string(g.held)
	n := len(text)
	if g.withhold(text) {
		g.lead = ""
	} else {
		n = cutPoint(text)
		part := text[:n]
		if g.citing() {
			n, part = g.cutCited(text, n)
		}
		g.show(part)
		g.lead = lastRunes(g.lead+text[:n], maxHeld)
	}
	g.held = append(g.held[:0], text[n:]...)
	g.size, g.shown, g.midLine = utf8.RuneCount(g.held), 0, true
}

// withhold reports whether Check withholds text, and if so puts out what
// replaces it.
func (g *Gate) withhold(text string) bool {
	if g.Check == nil || strings.TrimSpace(text) == "" {
		return false
	}
	sentence := strings.TrimSpace(g.lead + text)
	if g.fence != "" {
		if g.Sources != nil && slices.ContainsFunc(g.Sources(), func(s Source) bool { return strings.Contains(s.Text, sentence) }) {
			return false
		}
		sentence = dataMarks.Replace(sentence)
	}
	instead, withhold := g.Check(sentence)
	if !withhold {
		return false
	}
	prefix := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	if !g.midLine {
		prefix = patterns().linePrefix.FindString(text)
	}
	lineBreak := text[len(strings.TrimRight(text, "\r\n")):]
	if g.owed != nil {
		prefix = *g.owed
	}
	switch {
	case instead != "" && !slices.Contains(g.said, instead):
		g.said, g.owed = append(g.said, instead), nil
		g.out = append(g.out, prefix+instead+lineBreak...)
	case g.midLine && g.owed == nil:
		g.out = append(g.out, lineBreak...)
	case lineBreak == "":
		g.owed = &prefix
	default:
		g.owed = nil
	}
	g.withheld = lineBreak == ""
	return true
}

// show puts out text, which makes no false claim.
func (g *Gate) show(text string) {
	if g.withheld {
		text = text[len(patterns().remnant.FindString(text)):]
		g.withheld = text == ""
	}
	if g.owed != nil && text != "" {
		if text = strings.TrimLeft(text, " \t\r\n"); text != "" {
			text = *g.owed + text
		}
		g.owed = nil
	}
	checked := text[g.shown:]
	if g.citing() {
		checked = g.checkCitations(text)
		checked = checked[min(g.shown, len(checked)):]
	}
	g.out = append(g.out, checked...)
	if strings.ContainsFunc(text, unicode.IsLetter) {
		g.last = text
	}
}

func (g *Gate) blockquote(text string) bool {
	return !g.midLine && strings.HasPrefix(strings.TrimLeft(text, " \t"), ">")
}

// fenceOf returns the code fence that a line starts with, if any.
func (g *Gate) fenceOf(line string) string {
	line = strings.TrimLeft(line, " \t>-")
	if g.midLine || !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

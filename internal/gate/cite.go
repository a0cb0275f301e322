package gate

import (
	"slices"
	"strings"
	"unicode/utf8"
)

type citation struct {
	ref   int
	quote string
}

// checkCitations returns a sentence less its bad citations and the marks of its
// false quotations, and reports the rest.
func (g *Gate) checkCitations(text string) string {
	r := g.resolve(g.lead, text)
	for _, dropped := range r.dropped {
		g.drop(dropped)
	}
	var quoted []int
	if g.blockquote(text) || len(quotations(r.text)) > 0 {
		if sources, ok := g.credited(r); ok {
			r.text, quoted = g.checkQuotations(r, sources)
		}
	}
	for _, s := range r.sources {
		if slices.Contains(quoted, s.Ref) {
			continue
		}
		about := g.lead + r.prose
		if isTerm(about) {
			about = g.last + about
		}
		quote, _ := bestPassage(s.Text, about)
		g.cite(s.Ref, quote)
	}
	return r.text
}

// credited returns the real sources to which a sentence, or the words that lead
// into it, credit its quotations, and whether they are credited to any source.
func (g *Gate) credited(r references) (sources []Source, ok bool) {
	if r.cites() {
		return r.sources, true
	}
	around := r.text
	if g.lead != "" || strings.ContainsAny(lastRunes(strings.TrimRight(g.last, " \r\n*"), 1), ":：") {
		if intro := g.resolve("", g.last); intro.cites() {
			return intro.sources, true
		}
		around = g.last + around
	}
	if g.blockquote(r.text) {
		around = strings.Replace(around, quotedLines(r.text), "", 1)
	}
	for _, t := range slices.Backward(quotations(around)) {
		around = around[:t.start] + around[t.end:]
	}
	names := patterns().file.get().FindAllString(around, -1)
	for _, name := range names {
		sources = append(sources, named(g.Sources(), name)...)
	}
	return sources, len(names) > 0
}

// checkQuotations returns the text less the marks of each quotation that is not
// in sources, and the sources that are rightly quoted.
func (g *Gate) checkQuotations(r references, sources []Source) (text string, quoted []int) {
	verify := func(quotation string) bool {
		for _, s := range sources {
			if quote, ok := locate(s.Text, quotation); ok {
				g.cite(s.Ref, quote)
				quoted = append(quoted, s.Ref)
				return true
			}
		}
		g.drop(quotation)
		return false
	}
	marked, at := quotations(r.text), 0
	for _, t := range marked {
		if inner := unquote(r.text[t.start:t.end]); !verify(g.resolve("", inner).prose) {
			text, at = text+r.text[at:t.start]+inner, t.end
		}
	}
	text += r.text[at:]
	if body := quotedLines(r.prose); g.blockquote(text) && (len(quoted) < len(marked) || len(marked) == 0 && !isTerm(body) && !verify(body)) {
		text = patterns().quoteMarks.get().ReplaceAllString(text, "")
	}
	return text, quoted
}

// quotedLines returns the words of a blockquote, without a closing attribution.
func quotedLines(text string) string {
	var body string
	for line := range strings.Lines(text) {
		line, quoted := strings.CutPrefix(strings.TrimSpace(line), ">")
		if quoted && startsWithAny(strings.TrimSpace(line), patterns().attributions) != present {
			body += line
		}
	}
	return strings.TrimSpace(body)
}

// cutCited moves the cut at n in a long sentence so that it parts no citation,
// and returns it with the text before it. A quotation that cannot be held until
// its source is named keeps its marks only if it is so far in some source.
func (g *Gate) cutCited(text string, n int) (int, string) {
	if g.Check == nil {
		n = len(text)
	}
	if calm := settled(text, 0, g.midLine); calm > 0 {
		n = max(min(n, calm), g.shown)
		return n, text[:n]
	}
	rest := 0
	for _, t := range tokens(text) {
		if t.kind == markerToken || t.start < n {
			n, rest = max(n, t.end), t.end
		}
	}
	if i := strings.LastIndexAny(text[:n], "[【(（"); i > rest {
		n = i
	}
	sources := g.Sources()
	unfounded := func(words string) bool {
		return len(sources) > 0 && !slices.ContainsFunc(sources, func(s Source) bool {
			_, ok := locate(s.Text, words)
			return ok
		})
	}
	part := text[:n]
	opens := func(r rune) bool { return g.spans.quote != 0 && closingMark(r) == g.spans.quote }
	if i := strings.IndexFunc(part[rest:], opens); i >= 0 && unfounded(part[rest+i:]) {
		i += rest
		_, size := utf8.DecodeRuneInString(part[i:])
		g.drop(part[i+size:])
		part, g.unquoted = part[:i]+part[i+size:], true
	} else if body := quotedLines(part); g.blockquote(part) && rest == 0 && unfounded(body) {
		g.drop(body)
		part = patterns().quoteMarks.get().ReplaceAllString(part, "")
	}
	return n, part
}

func (g *Gate) cite(ref int, quote string) {
	if c := (citation{ref, quote}); g.Cite != nil && !slices.Contains(g.cited, c) {
		g.cited = append(g.cited, c)
		g.Cite(ref, quote)
	}
}

func (g *Gate) drop(text string) {
	if g.Dropped != nil {
		g.Dropped(text)
	}
}

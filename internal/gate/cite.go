package gate

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type citation struct {
	ref   int
	quote string
}

// A token is a run of markers, a quotation, a named source or, with kind zero,
// code or a link.
type token struct{ kind, start, end int }

func tokens(text string) []token {
	if !strings.ContainsAny(text, "[【［\"“「『`:：(（") && !strings.Contains(strings.TrimRight(text, ".\n"), ".") {
		return nil
	}
	var found []token
	for _, m := range patterns().token.get().FindAllStringSubmatchIndex(text, -1) {
		t := token{start: m[0], end: m[1]}
		for kind := markerToken; kind <= nameToken; kind++ {
			if m[2*kind] >= 0 {
				t.kind = kind
			}
		}
		if t.kind != nameToken || t.start == 0 || !isWordByte(text[t.start-1]) || !isWordByte(text[t.start]) {
			found = append(found, t)
		}
	}
	return found
}

// quotations returns the quoted spans of text that are longer than a term.
func quotations(text string) []token {
	if !strings.ContainsAny(text, "\"“「『") {
		return nil
	}
	return slices.DeleteFunc(tokens(text), func(t token) bool {
		return t.kind != quoteToken || isTerm(text[t.start:t.end])
	})
}

// unquote removes the first and last characters of a quotation.
func unquote(quoted string) string {
	_, first := utf8.DecodeRuneInString(quoted)
	_, last := utf8.DecodeLastRuneInString(quoted)
	return quoted[first : len(quoted)-last]
}

// references is a text with its citations checked.
type references struct {
	text    string   // what may be shown
	prose   string   // the text between the citations
	sources []Source // those rightly cited
	dropped []string
}

func (r references) any() bool { return len(r.sources)+len(r.dropped) > 0 }

// resolve checks the markers and named sources in text, which follows before.
func (g *Gate) resolve(before, text string) references {
	var r references
	at := 0
	for _, t := range tokens(text) {
		written, gap := text[t.start:t.end], text[at:t.start]
		kept := written
		switch {
		case t.kind == markerToken && isCitation(before+text[:t.start], written, text[t.end:]):
			kept = r.markers(written, g.Sources())
		case t.kind == nameToken:
			kept = r.names(written, g.Sources())
		case t.kind == quoteToken:
			inner := g.resolve("", unquote(written))
			r.sources, r.dropped = append(r.sources, inner.sources...), append(r.dropped, inner.dropped...)
			kept = strings.Replace(written, unquote(written), inner.text, 1)
			r.prose += gap + inner.prose
			r.text, at = r.text+gap+kept, t.end
			continue
		default:
			continue
		}
		r.prose += gap
		if next, _ := utf8.DecodeRuneInString(text[t.end:]); kept == "" && !unicode.IsLetter(next) && !unicode.IsDigit(next) {
			gap = strings.TrimRight(gap, " \t")
		}
		r.text, at = r.text+gap+kept, t.end
	}
	r.text += text[at:]
	r.prose += text[at:]
	return r
}

// isCitation tells a marker from an index, an array type and a list of numbers.
func isCitation(before, marker, after string) bool {
	p := patterns()
	before = lastRunes(before, 30)
	switch {
	case marker[0] != '[' || marker[1] == '^':
		return true
	case after != "" && (isWordByte(after[0]) || after[0] == '{' || strings.HasPrefix(after, "[]") ||
		len(after) > 1 && after[0] == '*' && isWordByte(after[1])):
		return false
	case strings.ContainsAny(marker, ",-") && (p.value.MatchString(before) || strings.HasPrefix(marker, "[0")):
		return false
	case before == "" || before[len(before)-1] == ' ' || before[len(before)-1] >= utf8.RuneSelf:
		return true
	}
	next, _ := utf8.DecodeRuneInString(after)
	glued := isWordByte(before[len(before)-1])
	return !p.index.MatchString(before) && (!glued || marker != "[0]" && (after == "" || strings.ContainsRune(".,;:!?\r\n。，；", next)))
}

// markers returns a run of markers as [n] for each number that names a source.
func (r *references) markers(written string, sources []Source) (kept string) {
	for _, number := range patterns().number.get().FindAllString(written, -1) {
		ref, err := strconv.Atoi(number)
		if err != nil {
			continue
		}
		marker := "[" + strconv.Itoa(ref) + "]"
		if i := slices.IndexFunc(sources, func(s Source) bool { return s.Ref == ref }); i >= 0 {
			r.sources = append(r.sources, sources[i])
			kept += marker
		} else {
			r.dropped = append(r.dropped, marker)
		}
	}
	return kept
}

// names returns a phrase that names sources if all of them are known, and
// otherwise markers for those that are. Beside a file, a page number is not checked.
func (r *references) names(written string, sources []Source) string {
	names := patterns().file.get().FindAllString(written, -1)
	if names == nil {
		names = patterns().name.get().FindAllString(written, -1)
	}
	markers, known := "", true
	for _, name := range names {
		matching := slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return !isNamed(s, name) })
		if len(matching) == 0 {
			known = false
			continue
		}
		best := closest(matching, r.prose)
		r.sources = append(r.sources, best)
		markers += "[" + strconv.Itoa(best.Ref) + "]"
	}
	if known {
		return written
	}
	r.dropped = append(r.dropped, strings.TrimSpace(written))
	return markers
}

func isNamed(s Source, name string) bool {
	name, own := strings.ToLower(strings.Trim(name, "《》")), strings.ToLower(s.Name)
	if !patterns().file.MatchString(name) {
		return strings.Contains(own, name) || strings.Contains(strings.ToLower(s.Text), name)
	}
	// Chinese runs the words that lead to a name into it.
	for _, lead := range append([]string{""}, patterns().leads...) {
		if rest, ok := strings.CutPrefix(name, lead); ok && (containsName(own, rest) || containsName(rest, path.Base(own)) && strings.HasSuffix(rest, own)) {
			return true
		}
	}
	return false
}

// containsName reports whether name occurs in text other than as the end of a
// longer Latin name.
func containsName(text, name string) bool {
	i := strings.LastIndex(text, name)
	return name != "" && (i == 0 || i > 0 && !isWordByte(text[i-1]) && !strings.ContainsRune("._-", rune(text[i-1])))
}

// checkCitations returns a sentence less its bad citations and the marks of its
// false quotations, and reports the rest.
func (g *Gate) checkCitations(text string) string {
	r := g.resolve(g.lead, text)
	blockquote := g.blockquote(text)
	quoting := blockquote || len(quotations(r.text)) > 0
	attributed := r
	if quoting && !r.any() && (g.lead != "" || strings.ContainsAny(lastRunes(strings.TrimRight(g.last, " \r\n*"), 1), ":：")) {
		attributed = g.resolve("", g.last)
	}
	if !attributed.any() && !quoting {
		return text
	}
	sources, named := attributed.sources, attributed.any()
	for _, name := range patterns().file.get().FindAllString(text, -1) {
		if !quoting || attributed.any() {
			break
		}
		named = true
		sources = append(sources, slices.DeleteFunc(slices.Clone(g.Sources()), func(s Source) bool { return !isNamed(s, name) })...)
	}
	if !named {
		return text
	}
	for _, dropped := range r.dropped {
		g.drop(dropped)
	}
	var quoted []int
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
	text = r.text
	marked := quotations(text)
	if body := quotedLines(r.prose); blockquote && len(marked) == 0 && !isTerm(body) && !verify(body) {
		text = patterns().quoteMarks.get().ReplaceAllString(text, "")
	}
	for _, t := range slices.Backward(marked) {
		if inner := unquote(text[t.start:t.end]); !verify(g.resolve("", inner).prose) {
			text = text[:t.start] + inner + text[t.end:]
		}
	}
	if blockquote && len(marked) > 0 && len(quoted) < len(marked) {
		text = patterns().quoteMarks.get().ReplaceAllString(text, "")
	}
	about := g.lead + r.prose
	if isTerm(about) {
		about = g.last + about
	}
	for _, s := range r.sources {
		if !slices.Contains(quoted, s.Ref) {
			quote, _ := bestPassage(s.Text, about)
			g.cite(s.Ref, quote)
		}
	}
	return text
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
	if i := strings.IndexFunc(part[min(rest, n):], func(r rune) bool { return r != 0 && g.spans.quote != 0 && closingMark(r) == g.spans.quote }); i >= 0 && unfounded(part[rest+i:]) {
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

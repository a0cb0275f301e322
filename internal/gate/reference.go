package gate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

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

func (r references) cites() bool { return len(r.sources)+len(r.dropped) > 0 }

// resolve checks the markers and named sources in text, which follows before.
func (g *Gate) resolve(before, text string) references {
	var r references
	at := 0
	for _, t := range tokens(text) {
		written, gap := text[t.start:t.end], text[at:t.start]
		var kept string
		switch {
		case g.repeatsTool(t, written):
			continue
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

// repeatsTool reports whether a marker or a named source cites nothing, and is a tool's own words.
func (g *Gate) repeatsTool(t token, written string) bool {
	if g.Returned == nil || t.kind != markerToken && t.kind != nameToken {
		return false
	}
	var r references
	if t.kind == markerToken {
		r.markers(written, g.Sources())
	} else {
		r.names(written, g.Sources())
		written = cmp.Or(patterns().file.get().FindString(written), written)
	}
	return len(r.sources) == 0 && g.Returned(strings.TrimSpace(written))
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
		matching := named(sources, name)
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

func named(sources []Source, name string) []Source {
	return slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return !isNamed(s, name) })
}

// isNamed reports whether a file name is that of s, or a title, address or
// section is mentioned in it.
func isNamed(s Source, name string) bool {
	name, own := strings.ToLower(strings.Trim(name, "《》")), strings.ToLower(s.Name)
	if !patterns().file.MatchString(name) {
		section := patterns().section.FindString(name)
		return strings.Contains(own, name) || strings.Contains(strings.ToLower(s.Text), name) ||
			section != "" && (containsName(own, section+".") || containsName(own, "0"+section+"."))
	}
	// Chinese runs the words that lead to a name into it.
	for _, lead := range patterns().leads {
		if _, rest, ok := strings.Cut(name, lead); ok && lead[0] >= utf8.RuneSelf && containsName(own, rest) {
			return true
		}
	}
	latin := strings.TrimLeftFunc(name, func(r rune) bool { return r >= utf8.RuneSelf })
	return containsName(own, name) || strings.HasSuffix(name, "/"+own) || isWordByte(latin[0]) && containsName(own, latin)
}

// containsName reports whether name occurs in text other than as the end of a
// longer Latin name.
func containsName(text, name string) bool {
	i := strings.LastIndex(text, name)
	return name != "" && (i == 0 || i > 0 && !isWordByte(text[i-1]) && !strings.ContainsRune("._-", rune(text[i-1])))
}

package exercise

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A term is a word or phrase of the course, with the evidence that it matters.
type term struct {
	text string
	code bool
	// marked is set if the course defines it or prints it in bold.
	marked, headed bool
	uses           int
	sources        map[string]bool
}

// weight runs from 0, not worth asking, to 3.
func (t *term) weight() int {
	switch {
	case t == nil:
		return 0
	case t.marked:
		return 3
	case t.headed && t.uses >= 2, t.code && len(t.sources) > 1:
		return 2
	case t.code, t.uses >= 3:
		return 1
	}
	return 0
}

// A glossary holds a course's terms by their lower-case text.
type glossary map[string]*term

var (
	identifier = pattern(`^[A-Za-z][A-Za-z_.-]{2,}\d*(?:\(\))?$`)
	phrase     = pattern(`^(?:\p{Han}{2,7}|[A-Za-z][A-Za-z\d-]{2,}(?: [A-Za-z-]+){0,2}|[A-Za-z]+ \p{Han}{2,4})$`)
	definition = pattern(`^(?:(?:An?|The) )?([\pL][\pL\d -]{1,30}?)(?: \([^)]+\))? (?:(?:is|are) (?:an?|the) |means |refers to )` +
		`|^([\pL\d ]{2,16}?) ?(?:（[^）]+）)?(?:是指|指的是|是一[种个组类套项段份条]|是[^，。]{4,}的\p{Han}{2,4}[，。])`)
)

// defined returns the term that a sentence defines.
func (p prose) defined() (span, bool) {
	if len(p.bold) > 0 && p.bold[0].start <= len("The ") {
		rest := strings.TrimSpace(gloss().ReplaceAllString(p.text[p.bold[0].end:], ""))
		if (wordList{"is": true, "are": true, "是": true}).prefix(rest) > 0 && isTerm(p.bold[0].of(p.text)) {
			return p.bold[0], true
		}
	}
	m := definition().FindStringSubmatchIndex(p.text)
	if m == nil {
		return span{}, false
	}
	s := span{max(m[2], m[4]), max(m[3], m[5])}
	name, covered := s.of(p.text), 0
	for _, word := range contentWords(name) {
		covered += word.end - word.start
	}
	return s, isTerm(name) && covered == len(name)-strings.Count(name, " ") && !slices.ContainsFunc(p.code, s.overlaps)
}

func isTerm(text string) bool {
	lower := strings.ToLower(text)
	return len(text) <= longestEntry && phrase().MatchString(text) &&
		!lists()["stop"][lower] && !lists()["vague"][lower] && !lists()["vague"][strings.TrimSuffix(lower, "s")]
}

func (g glossary) note(text, source string, code bool) *term {
	key := strings.ToLower(text)
	if code {
		key = "`" + text
	}
	if g[key] == nil {
		g[key] = &term{text: text, code: code, sources: map[string]bool{}}
	}
	g[key].sources[source] = true
	return g[key]
}

func (g glossary) learn(r reading) {
	for _, s := range contentWords(r.Title) {
		if word := s.of(r.Title); isTerm(word) {
			g.note(word, r.Source, false).headed = true
		}
	}
	for _, p := range r.sentences {
		for _, s := range p.code {
			if name := s.of(p.text); len(name) <= longestEntry && identifier().MatchString(name) && !debris().MatchString(name) {
				g.note(name, r.Source, true).uses++
			}
		}
		marked := slices.Clone(p.bold)
		if s, ok := p.defined(); ok {
			marked = append(marked, s)
		}
		for _, s := range marked {
			if word := s.of(p.text); isTerm(word) && lists()["stop"].prefix(word) == 0 || s.start <= len("The ") && isTerm(word) {
				g.note(word, r.Source, false).marked = true
			}
		}
		for _, s := range p.nouns() {
			g.note(s.of(p.text), r.Source, false).uses++
		}
	}
}

// nouns guesses at a sentence's nouns: in Chinese the short content words, and
// in English a content word that stands alone after an article.
func (p prose) nouns() []span {
	var nouns []span
	words := contentWords(p.text)
	for i, s := range words {
		word := s.of(p.text)
		if hasHan(word) {
			if utf8.RuneCountInString(word) > 4 {
				continue
			}
		} else {
			before := strings.TrimSuffix(p.text[:s.start], " ")
			article := strings.ToLower(before[strings.LastIndexByte(before, ' ')+1:])
			if !lists()["article"][article] || i+1 < len(words) && words[i+1].start == s.end+1 {
				continue
			}
		}
		if isTerm(word) && !slices.ContainsFunc(p.code, s.overlaps) {
			nouns = append(nouns, s)
		}
	}
	return nouns
}

// A mention is a term at its place in a sentence.
type mention struct {
	span
	*term
}

// mentions finds the terms of a sentence, taking the longest at each place. An
// unmarked term counts only where it stands as a noun.
func (g glossary) mentions(p prose) []mention {
	var found []mention
	for _, s := range p.code {
		if t := g["`"+s.of(p.text)]; t != nil {
			found = append(found, mention{s, t})
		}
	}
	nouns := p.nouns()
	for start := 0; start < len(p.text); start++ {
		for end := min(len(p.text), start+longestEntry); end > start && isEdge(p.text, start); end-- {
			s := span{start, end}
			if !isEdge(p.text, end) || slices.ContainsFunc(p.code, s.overlaps) {
				continue
			}
			if t := g[strings.ToLower(s.of(p.text))]; t.weight() > 0 && (slices.Contains(nouns, s) || slices.Contains(p.bold, s) || t.marked && p.isDefined(s)) {
				found = append(found, mention{s, t})
				start = end - 1
			}
		}
	}
	return found
}

func (p prose) isDefined(s span) bool {
	defined, ok := p.defined()
	return ok && defined == s
}

// shape sorts terms into groups that look alike, so that no option stands out.
func (t *term) shape() [4]bool {
	if t.code {
		return [4]bool{true, strings.HasSuffix(t.text, "()")}
	}
	return [4]bool{false, hasHan(t.text), isName(t.text), stem(t.text) != fold(t.text)}
}

// isName reports whether text has capitals beyond its first letter.
func isName(text string) bool { return !hasHan(text) && text[1:] != strings.ToLower(text[1:]) }

// label is the term as an option, without a capital that only its place gave it.
func (t *term) label() string {
	if t.code || isName(t.text) || hasHan(t.text) {
		return t.text
	}
	return strings.ToLower(t.text)
}

// options returns the right term among wrong ones of its shape, shuffled, or
// nil if the course has too few. Easy ones come from other files, and the
// others from the same file first. No wrong one occurs in the sentence or
// contains another option, as a synonym or a special case would.
func (g glossary) options(right *term, sentence, source string, d Difficulty) []string {
	type rival struct {
		*term
		rank int
		lot  string
	}
	var rivals []rival
	shape := right.shape()
	for _, t := range g {
		if t.code != right.code || t.weight() < min(right.weight(), 2) && (!t.code || !t.sources[source]) || t.shape() != shape {
			continue
		}
		rank := t.weight()
		if t.sources[source] != (d == Easy) {
			rank += 2
		}
		rivals = append(rivals, rival{t, rank, digest(sentence, t.text)})
	}
	slices.SortFunc(rivals, func(a, b rival) int { return cmp.Or(b.rank-a.rank, cmp.Compare(a.lot, b.lot)) })
	options := []string{right.label()}
	for _, t := range rivals {
		related := func(option string) bool { return reveals(option, t.text) || reveals(t.text, option) }
		if len(options) < levels[d].options && !reveals(sentence, t.text) && !slices.ContainsFunc(options, related) {
			options = append(options, t.label())
		}
	}
	if len(options) < 3 {
		return nil
	}
	return shuffled(options, sentence)
}

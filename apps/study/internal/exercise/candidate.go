package exercise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/knowledge"
)

// A candidate is an exercise that could be set.
type candidate struct {
	kind    Kind
	reading *reading
	unit    string
	score   int
	// authors reports that the author made it, or marked its term or its steps.
	authors bool
	// The candidate is a task, or is on a term in a sentence, on a procedure, or else on its heading.
	task      *task
	sentence  prose
	mention   mention
	procedure procedure
}

// fair is the score from which a teacher would accept a candidate.
const fair = 10

func (s *setter) candidates(r *reading, opensSection bool) []candidate {
	var all []candidate
	for _, p := range r.procedures {
		if !p.givesOrderAway() {
			all = append(all, candidate{kind: Ordering, reading: r, unit: p.quote, procedure: p, authors: true, score: 2 * fair})
		}
	}
	if opensSection && r.posesQuestion() && !slices.ContainsFunc(r.sentences, func(p prose) bool { return p.share(p.code) > 0.3 }) {
		all = append(all, candidate{kind: Short, reading: r, unit: r.Title, score: 2 * fair})
	}
	for _, p := range r.snippets {
		for _, m := range s.terms.calls(p, r.Source) {
			if r.warnsOf(p) {
				break
			}
			c := candidate{kind: Choice, reading: r, unit: p.text, sentence: p, mention: m, score: fair + s.terms.focus(m.term, r.Source)}
			all = append(all, c)
			if s.difficulty == Hard {
				all = append(all, c.as(Cloze))
			}
		}
	}
	for _, p := range r.sentences {
		if !p.standsAlone() || p.continues() || s.terms.narrates(p, r.Source) {
			continue
		}
		worth := s.worth(p, r.Source)
		defined, defines := p.defined()
		for _, m := range s.terms.mentions(p) {
			all = append(all, s.onTerm(candidate{reading: r, unit: p.text, sentence: p, mention: m, score: worth}, defines && defined == m.span)...)
		}
	}
	return all
}

// onTerm scores a term in its sentence, and returns it as each kind that suits it. The
// sentence must pin the term down, or another answer would fit as well.
func (s *setter) onTerm(c candidate, defined bool) (kinds []candidate) {
	p, m, source := c.sentence, c.mention, c.reading.Source
	bold, named := slices.Contains(p.bold, m.span), slices.Contains(p.named(), m.span)
	// Prose about code stresses words for its tone, and names people and years in passing.
	hasCode := len(s.terms.called) > 0
	stressed := bold && isBoldTerm(m.of(p.text)) && p.explains(m.span)
	c.authors = bold && (defined || named) || stressed && (!hasCode || c.reading.marksTerm(m.of(p.text)))
	c.score += fair + 3*m.weight() + s.terms.focus(m.term, source)
	var pinned bool
	switch {
	case p.runsIn(m.span), s.terms.synonyms[stem(m.text)]:
	case wordList("opinion").OccursIn(p.text[:m.start] + blank + p.text[m.end:]), !defined && !named && p.lists(m.span), named && strings.HasPrefix(p.text[m.end:], ", ") && strings.Count(p.text[m.end:], ",") > 2:
	case m.code:
		pinned = !s.terms.isSample(m.term, source) && !p.callsVariable(m.span) && p.describes(m.span) && p.identifies(m.span)
		if s.difficulty == Hard {
			c.score += 4
		}
	case defined:
		pinned = bold || m.bold || !hasCode || (len(m.headed) > 0 || m.uses > 2) && !singlesOut().MatchString(p.text[m.end:])
	default:
		fact := m.isFact() && (m.class != properName || length(p.text) >= 9 && !capitalNext().MatchString(p.text[m.end:])) &&
			!wordList("pronoun.loose").OccursIn(p.text) && (m.class != year || !wordList("estimate").OccursIn(p.text))
		pinned = c.authors || named || !hasCode && fact
	}
	if !pinned || wordList("hedge").OccursIn(p.text) {
		return nil
	}
	if defined && length(p.text) >= 9 && !onlyClassifies().MatchString(p.text) && (len(m.headed) > 0 || m.bold || m.uses > 1 || len(c.reading.sentences) == 1) {
		kinds = append(kinds, c.as(Short))
	}
	// Whoever asked for this topic can guess its name.
	topic, _, _ := strings.Cut(c.reading.Title, " › ")
	if reveals(topic, m.text) || slices.ContainsFunc(s.topic, func(word string) bool { return reveals(m.text, word) || reveals(word, m.text) }) {
		c.score = min(c.score-fair, fair)
	}
	// Code cannot tell a person from a place or a treaty, so names have no fair wrong options.
	if m.class != properName && (m.code || m.isFact() || m.weight() > 1) {
		kinds = append(kinds, c.as(Choice))
	}
	return append(kinds, c.as(Cloze))
}

// explains reports whether the sentence says what the term at s is or does: the term is its subject, or a description follows it.
func (p prose) explains(s span) bool {
	return p.opensWith(s) || description().MatchString(p.text[s.end:])
}

func (r reading) marksTerm(text string) bool {
	return slices.ContainsFunc(r.Marks, func(m knowledge.Mark) bool { return m.Kind == knowledge.Term && m.Text == text })
}

// describes reports whether the sentence says what the name at s does: it is the subject of a
// verb of that sort, or is called a keyword, a function or the like that serves a purpose.
func (p prose) describes(s span) bool {
	before, after := strings.TrimSpace(p.text[:s.start]), strings.TrimSpace(p.text[s.end:])
	sort := wordList("sort")
	introduced := sort.Suffix(before) > 0 || sort.Prefix(after) > 0
	predicate := strings.TrimSpace(after[sort.Prefix(after):])
	lead := setting().ReplaceAllString(before[:len(before)-sort.Suffix(before)], "")
	subject := wordList("article").TrimStart(lead) == ""
	switch {
	case length(p.text) < 9:
		return false
	case subject:
		return introduced && hasHan(p.text) && wordList("aspect").Prefix(predicate) == 0 || wordList("does").Prefix(predicate) > 0 || !hasHan(p.text) && thirdPerson().MatchString(predicate)
	}
	return introduced && wordList("does").Prefix(predicate) > 0 || wordList("using").Suffix(before[:len(before)-sort.Suffix(before)]) > 0 && wordList("purpose").Prefix(predicate) > 0
}

var (
	// onlyClassifies matches a definition that ends as soon as it has named a wider class.
	onlyClassifies = pattern(`\b(?:kind|type|sort|form) of(?: \S+){1,2}$`)
	thirdPerson    = pattern(`^(?:always |only )?[a-z]{3,}s\b`)
	// description matches what follows a term and describes it in at least a few words.
	description = pattern(`^(?: \([^)]*\))?(?:(?: [a-z]+){0,3}, (?:which|where|meaning)|, |: |—)\s?(?:\S+ ){3}|^[，：—][^，。]{8}`)
	// capitalNext matches the rest of a name that was cut short.
	capitalNext = pattern(`^ [A-Z]`)
	// singlesOut matches a remark such as "are the way to", which in a tutorial seldom defines.
	singlesOut = pattern(`^ (?:is|are) the `)
	// setting matches an opening such as "In Go," before a sentence's subject.
	setting = pattern(`^(?:In \w+,?|在 ?\w+ ?(?:语言)?中，?)\s*`)
)

// isFact leaves out a name of one word, which may be anything with a capital.
func (t *term) isFact() bool {
	return t.class != ordinary && (t.class != properName || strings.ContainsAny(t.text, " -"))
}

func (c candidate) as(kind Kind) candidate {
	c.kind = kind
	return c
}

// worth is high for a short sentence that states a rule about the topic, and
// low for one that chats.
func (s *setter) worth(p prose, source string) (score int) {
	if s.isOnTopic(p.text) {
		score += 6
	}
	if slices.ContainsFunc(p.code, func(name span) bool { return s.terms.isSample(s.terms.terms["`"+name.of(p.text)], source) }) {
		score -= 6
	}
	if wordList("rule").OccursIn(p.text) {
		score += 4
	}
	if wordList("reader").OccursIn(p.text) {
		score -= 3
	}
	if n := length(p.text); n < 9 || n > 32 {
		score -= 4
	}
	return score
}

func (s *setter) isOnTopic(text string) bool {
	return slices.ContainsFunc(s.topic, func(word string) bool { return touches(text, word) })
}

// touches reports whether text speaks of a word, or of half of a Chinese compound.
func touches(text, word string) bool {
	if runes := []rune(word); hasHan(word) && len(runes) >= 4 {
		return strings.Contains(text, string(runes[:2])) || strings.Contains(text, string(runes[len(runes)-2:]))
	}
	return mentions(text, word)
}

var (
	listedAfter  = pattern(`(?:[和与或及、（(]|\b(?:and|or)) ?$`)
	listedBefore = pattern(`^ ?(?:[和与或及、]|(?:and|or)\b)`)
	variableLead = pattern(`(?:变量|\bvariable) ?$`)
)

// lists reports whether the term at s is one of several, or an aside in brackets.
func (p prose) lists(s span) bool {
	return listedAfter().MatchString(p.text[max(0, s.start-8):s.start]) || listedBefore().MatchString(p.text[s.end:])
}

// callsVariable reports whether the name at s is introduced as a variable's. One
// in capitals belongs to the environment.
func (p prose) callsVariable(s span) bool {
	return s.of(p.text) != strings.ToUpper(s.of(p.text)) && variableLead().MatchString(p.text[max(0, s.start-12):s.start])
}

var naming = pattern(`\b(?:called|known as|termed) (?:an? |the )?"?([a-z][a-z-]+(?: [a-z-]+)??)"?(?:[.,;]| \()|(?:称为|称之为|称作|叫做|叫作|[史又简俗]称)\s?“?(\p{Han}{2,7})”?\s?[，。；（]`)

// named returns the terms that the sentence gives as the name of something.
func (p prose) named() (spans []span) {
	if !wordList("naming").OccursIn(p.text) {
		return nil
	}
	for _, m := range naming().FindAllStringSubmatchIndex(p.text, -1) {
		if s := (span{max(m[2], m[4]), max(m[3], m[5])}); isTerm(s.of(p.text)) && isUnbroken(s.of(p.text)) {
			spans = append(spans, s)
		}
	}
	return spans
}

// posesQuestion reports whether the heading asks something that can be asked of a learner.
func (r reading) posesQuestion() bool {
	heading := r.heading()
	asks := (wordList("asking").Prefix(heading) > 0 || strings.HasSuffix(heading, "是什么")) && (hasHan(heading) || strings.HasSuffix(heading, "?")) && !r.defines()
	return length(heading) >= 3 && len(r.procedures) == 0 && (asks || wordList("comparison").OccursIn(heading) && (hasHan(heading) || length(heading) <= 3 || strings.HasSuffix(heading, "?"))) &&
		!wordList("reference").OccursIn(heading) && !wordList("pointer").OccursIn(heading) && !wordList("pronoun").OccursIn(heading)
}

func (r reading) defines() bool {
	return slices.ContainsFunc(r.sentences, func(p prose) bool { _, ok := p.defined(); return ok })
}

var qualifiedName = pattern(`\b[a-z]{2,}\.[A-Za-z]\w+`)

// calls returns the library names, such as fmt.Errorf, that a short code block
// uses once and that its lesson, and few others, speak of.
func (g glossary) calls(p prose, source string) (found []mention) {
	if lines := strings.Count(p.text, "\n") + 1; lines < 3 || lines > 12 || len(p.text) > 400 || strings.Contains(p.text, "```") {
		return nil
	}
	for _, at := range qualifiedName().FindAllStringIndex(p.text, -1) {
		s := span{at[0], at[1]}
		t := cmp.Or(g.terms["`"+s.of(p.text)], g.terms["`"+s.of(p.text)+"()"])
		if t != nil && t.sources[source] > 0 && len(t.sources) <= 3 && !wordList("printing").OccursIn(strings.ReplaceAll(t.text, ".", " ")) && !g.isSample(t, source) && strings.Count(p.text, s.of(p.text)) == 1 && strings.HasPrefix(p.text[s.end:], "(") {
			found = append(found, mention{s, t})
		}
	}
	return found
}

package exercise

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A term is a word or phrase of the course, with the evidence that it matters.
type term struct {
	text          string
	code          bool
	class         class
	defined, bold bool
	// headed holds the files that have it in a heading.
	headed map[string]bool
	// taught holds the files that define it or stress it.
	taught  map[string]bool
	uses    int
	sources map[string]int
	// company holds the words that were seen beside it; see [prose.company].
	company map[string]bool
}

// weight runs from 0, not worth asking, to 3.
func (t *term) weight() int {
	switch {
	case t == nil:
		return 0
	case t.defined:
		return 3
	case len(t.headed) > 0 && t.uses >= 2, t.bold && t.uses >= 2, t.code && len(t.sources) > 1:
		return 2
	case t.code, t.bold, t.class != ordinary, t.uses >= 3:
		return 1
	}
	return 0
}

// A glossary is what has been learned of a course's vocabulary.
type glossary struct {
	// terms are keyed by their lower-case text, or by a backtick and their code.
	terms map[string]*term
	// declared holds the file and name of whatever a code sample declares.
	declared map[[2]string]bool
	// assigned holds the names that a code sample declares or gives a value.
	assigned map[string]bool
	// called holds the names that a code sample calls.
	called  map[string]bool
	sources map[string]bool
	// entries are the terms that the author defined in a glossary or a list.
	entries *[]entry
	// synonyms holds the stems of terms that a glossary refers to each other.
	synonyms map[string]bool
	// readings are all that it has learned from.
	readings *[]reading
}

func newGlossary() glossary {
	return glossary{map[string]*term{}, map[[2]string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}, new([]entry), map[string]bool{}, new([]reading)}
}

// focus is high for a term that one file dwells on, and negative for one that
// is all over the course.
func (g glossary) focus(t *term, source string) int {
	if len(g.sources) >= 10 && 3*len(t.sources) > len(g.sources) {
		return -4
	}
	return min(t.sources[source], 5)
}

// isSample reports whether a name is the author's own, which is not worth learning.
func (g glossary) isSample(t *term, source string) bool {
	if t == nil {
		return false
	}
	name := strings.TrimSuffix(t.text, "()")
	if owner, _, ok := strings.Cut(name, "."); ok {
		return len(owner) < 2 || owner != strings.ToLower(owner) && owner[:1] == strings.ToLower(owner[:1]) || strings.HasSuffix(owner, "name") || g.assigned[owner] || wordList("variable")[owner]
	}
	return letteredName().MatchString(name) || g.declared[[2]string{source, name}] || g.assigned[name] && len(t.sources) < 3 || wordList("variable")[strings.ToLower(name)]
}

var (
	latinWord    = pattern(`\w+`)
	letteredName = pattern(`^[a-z]+[A-Z]$`)
	declaration  = pattern(`^\s*(?:func(?: \([^)]*\))?|type|class|def|function|var) (\w+)`)
	identifier   = pattern(`^[A-Za-z][A-Za-z_.-]+[A-Za-z]\d*(?:\(\))?$`)
	phrase       = pattern(`^(?:\p{Han}{2,7}|\p{Latin}[\p{Latin}\d'’-]{2,}(?: [\p{Latin}'’-]+){0,3}|[A-Za-z]+ \p{Han}{2,4})$`)
	definition   = pattern(`^(?:(?:An?|The) )?([\pL][\pL\d -]{1,30}?)(?: \([^)]+\))? (?:(?:is|are) (?:an?|the) |means |refers to )` +
		`|^([\pL\d ]{2,16}?) ?(?:（[^）]+）)?(?:是指|指的是|是一[种个组类套项段份条]|是[^，。]{4,}的\p{Han}{2,4}[，。])`)
)

// defined returns the term that a sentence defines.
func (p prose) defined() (span, bool) {
	if len(p.bold) > 0 && p.opensWith(p.bold[0]) {
		rest := strings.TrimSpace(gloss().ReplaceAllString(p.text[p.bold[0].end:], ""))
		if wordList("copula").Prefix(rest) > 0 && canBeTerm(p.bold[0].of(p.text)) {
			return p.bold[0], true
		}
	}
	if !wordList("copula").OccursIn(p.text) {
		return span{}, false
	}
	m := definition().FindStringSubmatchIndex(p.text)
	if m == nil {
		return span{}, false
	}
	s := span{max(m[2], m[4]), max(m[3], m[5])}
	return s, isTerm(s.of(p.text)) && isUnbroken(s.of(p.text)) && !s.within(p.code)
}

// opensWith reports whether nothing but an article stands before s.
func (p prose) opensWith(s span) bool {
	lead := strings.TrimSpace(p.text[:s.start])
	return lead == "" || lead == "所谓" || wordList("article").Has(lead)
}

// isBoldTerm is isTerm for words in bold, which may have a small word inside, as "invitation to treat" does.
func isBoldTerm(text string) bool {
	words := contentWords(text)
	return isTerm(text) && (isUnbroken(text) || !hasHan(text) && len(words) > 1 && words[0].start == 0 && words[len(words)-1].end == len(text) && denials(text) == 0)
}

// isUnbroken reports whether text has no stop word in it.
func isUnbroken(text string) bool {
	covered := strings.Count(text, " ") + strings.Count(text, "-")
	for _, word := range contentWords(text) {
		covered += word.end - word.start
	}
	return covered == len(text)
}

// canBeTerm is isTerm for a word that the author stresses and defines, however general it is elsewhere.
func canBeTerm(text string) bool {
	lower := strings.ToLower(text)
	return len(text) <= longestTerm && phrase().MatchString(text) && !wordList("stop")[lower] && !wordList("reference")[lower] && !wordList("opener")[lower]
}

func isTerm(text string) bool {
	lower := strings.ToLower(text)
	return canBeTerm(text) && !wordList("vague")[lower] && !wordList("vague")[strings.TrimSuffix(lower, "s")] && wordList("ordinal").Prefix(text) == 0
}

// meet notes the term at s in a sentence, with its company.
func (g glossary) meet(p prose, s span, source string, code bool) *term {
	t := g.note(s.of(p.text), source, code)
	for _, word := range p.company(s) {
		t.company[word] = true
	}
	return t
}

// company returns the word before s and the word after it, unless they are stop
// words; of a Chinese word only the nearest character. Terms that keep the same
// company, as in "the os package" or "os 包", are of one kind.
func (p prose) company(s span) (words []string) {
	before, after := strings.TrimRight(p.text[:s.start], " "), strings.TrimLeft(p.text[s.end:], " ")
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	before = before[len(strings.TrimRightFunc(before, wordlist.IsSpelled)):]
	after = after[:len(after)-len(strings.TrimLeftFunc(after, wordlist.IsSpelled))]
	if isHan(last) {
		before = string(last)
	}
	if isHan(first) {
		after = string(first)
	}
	for _, word := range []string{strings.ToLower(before), strings.ToLower(after)} {
		if word != "" && !wordList("stop")[word] {
			words = append(words, word)
		}
	}
	return words
}

func (g glossary) note(text, source string, code bool) *term {
	key := strings.ToLower(text)
	if code {
		key = "`" + text
	}
	if g.terms[key] == nil {
		g.terms[key] = &term{text: text, code: code, headed: map[string]bool{}, taught: map[string]bool{}, sources: map[string]int{}, company: map[string]bool{}}
	}
	g.terms[key].sources[source]++
	return g.terms[key]
}

func (g glossary) learnNames(code, source string) {
	for line := range strings.Lines(code) {
		if m := declaration().FindStringSubmatch(line); m != nil {
			g.declared[[2]string{source, m[1]}], g.assigned[m[1]] = true, true
		}
		for call := range strings.SplitAfterSeq(line, "(") {
			if call, ok := strings.CutSuffix(call, "("); ok {
				g.called[call[len(strings.TrimRightFunc(call, func(r rune) bool { return wordlist.IsSpelled(r) || r == '.' })):]] = true
			}
		}
		if names, _, ok := strings.Cut(line, "= "); ok {
			for _, name := range strings.FieldsFunc(names, func(r rune) bool { return r == ',' || r == ':' }) {
				g.assigned[strings.TrimSpace(name)] = true
			}
		}
	}
}

func (g glossary) learn(r reading) {
	g.sources[r.Source], *g.readings = true, append(*g.readings, r)
	for _, t := range r.definitions() {
		*g.entries = append(*g.entries, entry{t.term, t.answer, r.Source})
	}
	for _, m := range r.Marks {
		if meaning := strings.TrimLeft(plain(m.Value), ":： "); m.Kind == knowledge.Definition && seeElsewhere().MatchString(meaning) {
			g.synonyms[stem(m.Text)], g.synonyms[stem(seeElsewhere().ReplaceAllString(meaning, ""))] = true, true
		}
	}
	for _, p := range r.snippets {
		g.learnNames(p.text, r.Source)
	}
	for _, s := range contentWords(r.Title) {
		if word := s.of(r.Title); isTerm(word) {
			g.note(word, r.Source, false).headed[r.Source] = true
		}
	}
	for _, p := range r.sentences {
		for _, s := range p.code {
			if name := s.of(p.text); len(name) <= longestTerm && identifier().MatchString(name) && !debris().MatchString(name) {
				g.meet(p, s, r.Source, true).uses++
			}
		}
		if s, ok := p.defined(); ok {
			t := g.note(s.of(p.text), r.Source, false)
			t.defined, t.taught[r.Source] = true, true
		}
		for _, s := range slices.Concat(p.bold, p.named()) {
			if word := s.of(p.text); isBoldTerm(word) {
				t := g.note(word, r.Source, false)
				t.bold, t.taught[r.Source] = true, true
			}
		}
		for _, f := range p.facts() {
			if t := g.meet(p, f.span, r.Source, false); t.uses == 0 && !t.bold && !t.defined {
				t.class, t.text = f.class, f.of(p.text)
			}
		}
		for _, s := range p.nouns() {
			before, _ := utf8.DecodeLastRuneInString(p.text[:s.start])
			after, _ := utf8.DecodeRuneInString(p.text[s.end:])
			if joiner := wordList("joiner"); !joiner[string(before)] && !joiner[string(after)] {
				g.meet(p, s, r.Source, false).uses++
			}
		}
	}
}

// nouns guesses at a sentence's nouns: in Chinese the short content words, and
// in English a content word that stands alone after an article.
func (p prose) nouns() []span {
	var nouns []span
	words, chinese := contentWords(p.text), hasHan(p.text)
	for i, s := range words {
		word := s.of(p.text)
		if hasHan(word) {
			if utf8.RuneCountInString(word) > 4 {
				continue
			}
		} else if !chinese {
			before := strings.TrimSuffix(p.text[:s.start], " ")
			article := strings.ToLower(before[strings.LastIndexByte(before, ' ')+1:])
			if !wordList("article")[article] || i+1 < len(words) && words[i+1].start == s.end+1 {
				continue
			}
		}
		if isTerm(word) && !s.within(p.code) {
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

// mentions finds the terms of a sentence, taking the longest at each place.
func (g glossary) mentions(p prose) []mention {
	var found []mention
	for _, s := range p.code {
		if t := g.terms["`"+s.of(p.text)]; t != nil && wordlist.IsEdge(p.text, s.end) {
			found = append(found, mention{s, t})
		}
	}
	exact := slices.Concat(p.nouns(), p.bold, p.named())
	if s, ok := p.defined(); ok {
		exact = append(exact, s)
	}
	for _, f := range p.facts() {
		exact = append(exact, f.span)
	}
	// In Chinese a weighty term also counts at either end of a longer run.
	places := slices.Clone(exact)
	if hasHan(p.text) {
		for _, word := range contentWords(p.text) {
			for i := word.start + 1; i <= word.end; i++ {
				if wordlist.IsEdge(p.text, i) {
					places = append(places, span{word.start, i}, span{i, word.end})
				}
			}
		}
	}
	slices.SortFunc(places, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	reached := 0
	for _, s := range places {
		if s.start < reached || s.end-s.start > longestTerm || s.within(p.code) {
			continue
		}
		if t := g.terms[strings.ToLower(s.of(p.text))]; t.weight() > 1 || t != nil && (t.weight() > 0 || t.uses > 0) && slices.Contains(exact, s) {
			found, reached = append(found, mention{s, t}), s.end
		}
	}
	return found
}

// narrates reports whether a sentence is about a code sample: it has a name that its file
// declares, or introduces one that any sample does, as in "the function run".
func (g glossary) narrates(p prose, source string) bool {
	return slices.ContainsFunc(latinWord().FindAllStringIndex(p.text, -1), func(at []int) bool {
		s := span{at[0], at[1]}
		word := s.of(p.text)
		if g.assigned[word] && wordList("sort").Suffix(strings.TrimSpace(p.text[:s.start])) > 0 {
			return true
		}
		named := hasHan(p.text) || s.within(p.code) || s.start > 0 && word != strings.ToLower(word)
		return named && g.declared[[2]string{source, word}]
	})
}

package exercise

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A level is what a difficulty means.
type level struct {
	// mix is the order in which kinds take turns.
	mix            []Kind
	options, steps int
}

var levels = map[Difficulty]level{
	Easy:   {[]Kind{Choice, Cloze, Choice, Ordering, Cloze, Short}, 3, 3},
	Medium: {[]Kind{Choice, Cloze, Ordering, Short}, 4, 4},
	Hard:   {[]Kind{Short, Cloze, Ordering, Choice, Short, Cloze}, 5, 7},
}

const (
	blank = "____"
	arrow = " → "
)

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

func shuffled(items []string, seed string) []string {
	return slices.SortedFunc(slices.Values(items), func(a, b string) int {
		return cmp.Compare(digest("order", seed, a), digest("order", seed, b))
	})
}

func newItem(p kaopu.Passage, kind Kind, d Difficulty) Item {
	lesson, _, _ := strings.Cut(p.Title, " › ")
	return Item{Lesson: lesson, Exercise: Exercise{Kind: kind, Difficulty: d, Source: p.Source, Page: p.Page, Passage: p.ID}}
}

var (
	// gloss matches a translation in brackets, as in 切片（slice）.
	gloss             = pattern(`^ ?[（(]([\pL -]{2,24})(?:，[^）]*)?[）)]`)
	articleAtTheBlank = pattern(`\b([Aa])n? ` + blank)
)

// ask builds the exercise of a kind on the term at s in a sentence. It is false
// if that would give the answer away or leave too little to go on.
func (r reading) ask(kind Kind, d Difficulty, p prose, s span, options []string) (Item, bool) {
	it, lang, name := newItem(r.Passage.Passage, kind, d), core.LanguageOf(p.text), s.of(p.text)
	it.Exercise.ID = r.id(kind, d, p.text, s, options)
	it.Key.Quote = r.quote(span{p.origin[0], p.origin[len(p.origin)-1] + 1})
	rest := p.text[s.end:]
	if m := gloss().FindStringSubmatch(rest); m != nil && hasHan(m[1]) != hasHan(name) && length(m[1]) <= 4 {
		it.Key.Accept, rest = []string{m[1]}, rest[len(m[0]):]
	}
	if kind == Short {
		it.Exercise.Question = phrases.In(lang, "short", name)
		it.Key = Key{Answer: p.text, Terms: keyTerms(rest, it.Exercise.Question), Quote: it.Key.Quote}
		return it, len(it.Key.Terms) >= 2
	}
	gapped := articleAtTheBlank().ReplaceAllString(p.text[:s.start]+blank+rest, "${1}(n) "+blank)
	if hasHan(name) && strings.Count(gapped, name) <= 2 {
		gapped = strings.ReplaceAll(gapped, name, blank)
	}
	it.Exercise.Question, it.Exercise.Options, it.Key.Answer = phrases.In(lang, string(kind), gapped), options, name
	if p.block {
		it.Exercise.Question = phrases.In(r.language(), "code", p.text[:s.start]+blank+p.text[s.end:])
	}
	if i := slices.IndexFunc(options, func(o string) bool { return normalize(o) == normalize(name) }); i >= 0 {
		it.Key.Answer, it.Key.Accept = options[i], nil
	}
	if kind == Cloze && d == Easy {
		it.Exercise.Question += phrases.In(lang, "aside", it.Hint(lang))
	}
	return it, !reveals(it.Exercise.Question+" "+r.Source, name)
}

// discuss asks the question of the passage's heading, which its opening answers.
func (r reading) discuss(d Difficulty) (Item, bool) {
	it, words := newItem(r.Passage.Passage, Short, d), 0
	it.Exercise.ID = r.id(Short, d, r.Title, span{}, nil)
	it.Exercise.Question = phrases.In(r.language(), "discuss", r.heading())
	var opening []string
	var quote span
	for _, p := range r.sentences {
		if words += length(p.text); words > 100 {
			break
		}
		if opening == nil {
			quote.start = p.origin[0]
		}
		opening, quote.end = append(opening, p.text), p.origin[len(p.origin)-1]+1
	}
	answer := strings.Join(opening, " ")
	it.Key = Key{Answer: answer, Terms: keyTerms(answer, it.Exercise.Question), Quote: r.quote(quote)}
	return it, length(answer) >= 15 && !wordList("narrator").OccursIn(answer) && !debris().MatchString(answer) && len(it.Key.Terms) >= 2 && !strings.Contains(it.Key.Quote, "```")
}

// keyTerms returns the longest content words of a definition, in their order.
func keyTerms(definition, question string) []string {
	const most = 6
	var terms []string
	for _, s := range contentWords(definition) {
		word := s.of(definition)
		if len(word) > 3 && !reveals(question, word) && !reveals(strings.Join(terms, " "), word) {
			terms = append(terms, word)
		}
	}
	for len(terms) > most {
		i := slices.Index(terms, slices.MinFunc(terms, func(a, b string) int { return len(a) - len(b) }))
		terms = slices.Delete(terms, i, i+1)
	}
	return terms
}

func (r reading) order(d Difficulty, p procedure) Item {
	it := newItem(r.Passage.Passage, Ordering, d)
	it.Exercise.ID = r.id(Ordering, d, p.quote, span{}, nil)
	it.Exercise.Question = phrases.In(core.LanguageOf(p.quote), "ordering", cmp.Or(r.heading(), r.Source))
	it.Exercise.Options, it.Key.Answer = scramble(p.steps[:min(len(p.steps), levels[d].steps)], p.quote)
	it.Key.Quote = p.quote
	return it
}

// scramble returns distinct steps in a wrong order, and the letters that restore it.
func scramble(steps []string, seed string) (options []string, answer string) {
	options = shuffled(steps, seed)
	if slices.Equal(options, steps) {
		options = append(options[1:], options[0])
	}
	letters := make([]string, len(steps))
	for i, step := range steps {
		letters[i] = letter(slices.Index(options, step))
	}
	return options, strings.Join(letters, arrow)
}

package stance

import (
	_ "embed"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// An allergy must not depend on a sentence being like an example. So beside the classifier, this file finds every
// word for an allergy, and gives it foods by position alone.

//go:embed allergy.txt
var allergyFile string

var wordLists = sync.OnceValue(func() map[string][]string {
	lists, class := map[string][]string{}, ""
	for line := range strings.Lines(allergyFile) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			class = strings.Trim(line, "[]")
		default:
			lists[class] = append(lists[class], strings.Split(text.Fold(line), ", ")...)
		}
	}
	return lists
})

// spelt reports whether r is a letter of a script that puts spaces between words.
func spelt(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic) }

// findWords returns where the words of a list stand in s, in order.
func findWords(class, s string) (found []intent.Span) {
	for _, word := range wordLists()[class] {
		stem := strings.Trim(word, "*")
		first, _ := utf8.DecodeRuneInString(stem)
		for end := 0; ; {
			i := strings.Index(s[end:], stem)
			if i < 0 {
				break
			}
			start := end + i
			if end = start + len(stem); strings.HasSuffix(word, "*") {
				end = len(s) - len(strings.TrimLeftFunc(s[end:], spelt))
			}
			before, _ := utf8.DecodeLastRuneInString(s[:start])
			after, _ := utf8.DecodeRuneInString(s[end:])
			if !spelt(first) || (word[0] == '*' || !spelt(before)) && (!spelt(after) || strings.HasSuffix(stem, "'")) {
				found = append(found, intent.Span{Start: start, End: end})
			}
		}
	}
	slices.SortFunc(found, func(a, b intent.Span) int { return a.Start - b.Start })
	return found
}

func hasWord(class, s string) bool { return findWords(class, s) != nil }

func blank(s []byte, spans ...intent.Span) {
	for _, span := range spans {
		copy(s[span.Start:], strings.Repeat(" ", span.End-span.Start))
	}
}

// A named is a food in a message, with the classifier's stance towards it.
type named struct {
	intent.Span
	name, kind string
	allergen   bool
}

// A phrase is the text between two marks of punctuation or words of contrast.
type phrase struct {
	intent.Span
	sentence   int
	contrasted bool
	foods      []*named
	// bare reports that it has foods, and no words but fillers.
	bare bool
}

// allergies is what a message says of allergy.
type allergies struct {
	mention.Message
	clauses []intent.Clause
	phrases []phrase
	foods   []*named
	// stated reports that some word for an allergy is neither denied nor in a general question.
	stated, coeliac bool
	// worded reports that it has such a word at all. Without one, only a clause that is like an example states an allergy.
	worded bool
	// denies reports that one of them is denied.
	denies bool
	// over holds the foods of allergies that were outgrown.
	over []*named
	// asked holds the general questions.
	asked []intent.Span
}

// reach bounds how many phrases away an allergy word finds its foods, which keeps the cost linear.
const reach = 60

func findAllergies(m mention.Message, clauses []intent.Clause) *allergies {
	a := &allergies{Message: m, clauses: clauses}
	words, coeliac := findWords("allergy", m.Text), findWords("coeliac", m.Text)
	if words == nil && coeliac == nil {
		return a
	}
	a.worded = true
	a.split(words)
	words = slices.DeleteFunc(words, func(word intent.Span) bool {
		foods := a.outgrown(word)
		a.over = append(a.over, foods...)
		return foods != nil
	})
	// A food in contrast may be what is left of them: "outgrew his egg allergy, but not peanuts".
	for _, f := range a.foods {
		if a.over != nil && len(words) == 0 && f.kind != Like && f.kind != Want && !a.isOver(f.Span) && a.phrases[a.phraseAt(f.Start)].contrasted {
			f.allergen, a.stated = true, true
		}
	}
	done := -1
	for _, word := range words {
		i := a.phraseAt(word.Start)
		switch {
		case i == done || a.general(i):
		case a.denied(word):
			a.denies = true
			a.bindExceptions(i)
			a.bindExcepted(i)
		default:
			a.stated, done = true, i
			a.bind(i, words)
			if p := a.phrases[i]; hasWord("further", a.Text[p.Start:p.End]) {
				a.bindExcepted(i) // "Besides shrimp, she is also allergic to eggs."
			}
		}
	}
	for _, word := range coeliac {
		a.coeliac = a.coeliac || !a.denied(word) && !a.general(a.phraseAt(word.Start))
	}
	return a
}

// split finds the foods and the phrases.
func (a *allergies) split(words []intent.Span) {
	rest := []byte(a.Text)
	blank(rest, words...)
	kinds := map[int]string{}
	for i, c := range a.clauses {
		for _, s := range c.Slots {
			for at := s.Start; at < s.End; at++ {
				kinds[at] = InRole(KindOf(a.clauses, i), s.Role)
			}
		}
	}
	for _, f := range food.ScanAnyLanguage(string(rest)) {
		span := intent.Span{Start: f.Start, End: f.End}
		person := func(x mention.Mention) bool { return x.Slot == mention.Who && x.End == f.End }
		if i := sort.Search(len(a.Mentions), func(i int) bool { return a.Mentions[i].End >= f.End }); f.Food.Bans == nil && (i == len(a.Mentions) || !person(a.Mentions[i])) {
			a.foods = append(a.foods, &named{Span: span, name: f.Food.Name(languageOf(a.Text[f.Start:f.End])), kind: kinds[f.Start]})
		}
		blank(rest, span)
	}
	for _, x := range a.Mentions {
		if x.Slot == mention.Who {
			blank(rest, intent.Span{Start: x.Start, End: x.End})
		}
	}
	contrasts := map[int]int{}
	for _, span := range findWords("contrast", string(rest)) {
		contrasts[span.Start] = max(contrasts[span.Start], span.End)
	}
	p, foods := phrase{}, a.foods
	end := func(at, next int) {
		for p.End = at; len(foods) > 0 && foods[0].Start < at; foods = foods[1:] {
			p.foods = append(p.foods, foods[0])
		}
		if strings.TrimSpace(a.Text[p.Start:at]) != "" {
			own := rest[p.Start:at]
			blank(own, findWords("filler", string(own))...)
			p.bare = p.foods != nil && !strings.ContainsFunc(string(own), unicode.IsLetter)
			a.phrases, p.contrasted = append(a.phrases, p), false
		}
		p.Start, p.foods = next, nil
	}
	for at, r := range string(rest) {
		switch next := at + utf8.RuneLen(r); {
		case at < p.Start:
		case contrasts[at] > 0:
			end(at, contrasts[at])
			p.contrasted = true
		case strings.ContainsRune(",、:;()—", r):
			end(at, next)
		case strings.ContainsRune(".。!?\n", r):
			end(at, next)
			p.sentence++
		}
	}
	end(len(rest), len(rest))
}

func (a *allergies) phraseAt(at int) int {
	return sort.Search(len(a.phrases)-1, func(i int) bool { return a.phrases[i].End > at })
}

// clauseAt returns the classifier's clause at a place and its stance, or nothing.
func (a *allergies) clauseAt(at int) (intent.Clause, string) {
	i := sort.Search(len(a.clauses), func(i int) bool { return a.clauses[i].End > at })
	if i == len(a.clauses) || a.clauses[i].Start > at {
		return intent.Clause{}, ""
	}
	return a.clauses[i], KindOf(a.clauses, i)
}

// before returns the last few words before a place.
func (a *allergies) before(at int) string {
	return strings.TrimRight(a.Text[max(0, at-40):at], " -")
}

func (a *allergies) denied(word intent.Span) bool {
	before := a.before(word.Start)
	if slices.ContainsFunc(findWords("denial", before), func(s intent.Span) bool { return s.End == len(before) }) {
		// "Do you have any allergy-safe dishes" denies nothing.
		return !strings.HasSuffix(before, " any") || strings.Contains(before, "n't") || strings.Contains(before, "no") || strings.Contains(before, "without")
	}
	c, kind := a.clauseAt(word.Start)
	return kind == Allow && hasWord("denial", strings.ReplaceAll(a.Text[c.Start:word.Start], "n't", " not"))
}

// general reports whether a phrase is a whole sentence that asks about allergy and about nobody's meals, and notes it.
func (a *allergies) general(i int) bool {
	p := a.phrases[i]
	const longest = 120
	if p.End-p.Start > longest || i > 0 && a.phrases[i-1].sentence == p.sentence || i+1 < len(a.phrases) && a.phrases[i+1].sentence == p.sentence {
		return false
	}
	s := strings.TrimSpace(a.Text[p.Start:p.End])
	asks := findWords("question", s)
	if asks == nil || asks[0].Start > 0 && !text.HasHan(s) || hasWord("personal", s) {
		return false
	}
	first := sort.Search(len(a.Mentions), func(i int) bool { return a.Mentions[i].Start >= p.Start })
	for _, x := range a.Mentions[first:] {
		if x.Start >= p.End {
			break
		} else if x.Slot != mention.Food && x.Slot != mention.Diet {
			return false
		}
	}
	a.asked = append(a.asked, p.Span)
	return true
}

func (f *named) classed() bool { return f.kind != "" && f.kind != Remark && f.kind != Allergy }

func bindAll(foods []*named) {
	for _, f := range foods {
		f.allergen = true
	}
}

// bind gives the allergy words of phrase i their foods: their own, the lists that carry them on, or else those around.
func (a *allergies) bind(i int, words []intent.Span) {
	p := a.phrases[i]
	own, refersBack := false, false
	for _, word := range words[sort.Search(len(words), func(i int) bool { return words[i].Start >= p.Start }):] {
		if word.Start >= p.End {
			break
		} else if a.denied(word) {
			continue
		}
		c, kind := a.clauseAt(word.Start)
		inClause := func(f *named) bool { return c.Start <= f.Start && f.End <= c.End }
		near := p.foodsNear(word.Start)
		exact := kind == Allergy && slices.ContainsFunc(near, inClause)
		for _, f := range near {
			if inClause(f) && (!exact || !f.classed()) || !exact && !f.classed() {
				own, f.allergen = true, true
			}
		}
		own = own || kind == Allergy && slices.ContainsFunc(c.Slots, a.isObject)
		refersBack = refersBack || hasWord("pronoun", a.Text[word.End:max(word.End, min(p.End, word.End+len(" to both of")))])
	}
	listed := a.bindList(i, 1)
	if a.bindList(i, -1) || (own || listed && a.Text[p.End] == ':') && !refersBack {
		return
	}
	// The nearest foods before it are meant, and any others of their sentence that are not asked for.
	sentence := -1
	for j := i; j >= max(0, i-reach) && (sentence < 0 || a.phrases[j].sentence == sentence); j-- {
		q, nearest := a.phrases[j], sentence < 0
		for _, f := range q.foods {
			if !f.allergen && (nearest || f.kind == Like || f.kind == Refuse || q.bare) {
				f.allergen, sentence = true, q.sentence
			}
		}
	}
	for j := i + 1; sentence < 0 && !listed && !own && j < min(len(a.phrases), i+reach); j++ {
		if a.phrases[j].foods != nil {
			bindAll(a.phrases[j].foods)
			a.bindList(j, 1)
			return
		}
	}
}

// foodsNear returns the foods of the phrase that are within reach of a place.
func (p phrase) foodsNear(at int) []*named {
	i := sort.Search(len(p.foods), func(i int) bool { return p.foods[i].Start > at })
	return p.foods[max(0, i-reach):min(len(p.foods), i+reach)]
}

// isObject reports whether a slot names what the allergy is to, in words that the food table lacks.
func (a *allergies) isObject(s intent.Slot) bool {
	name, before := a.Text[s.Start:s.End], a.before(s.Start)
	return s.Mark < 0 && IsName(name, s) && !hasWord("pronoun", name) && (strings.HasSuffix(before, " to") || strings.HasSuffix(before, "对"))
}

// bindList binds the bare phrases that follow phrase i, or that lead up to it, and reports whether there were any.
func (a *allergies) bindList(i, step int) (found bool) {
	for j := i + step; j >= 0 && j < len(a.phrases); j += step {
		q := a.phrases[j]
		if q.foods == nil && strings.HasPrefix(a.Text[q.End:], ")") {
			continue // "Eggs (Tom), shrimp (Mia)"
		}
		// A list that leads up to the allergy may be the end of another: "I want fish, beef, shrimp allergy".
		if !q.bare || step < 0 && q.foods[0].classed() && len(a.phrases[i].foods) > 0 || q.foods[0].allergen {
			break
		}
		bindAll(q.foods)
		found = true
	}
	// Foods that are listed before it may continue a phrase, whose own foods are then meant as well.
	return found && (step > 0 || len(a.phrases[i].foods) > 0)
}

// bindExceptions binds what follows a denial in contrast to it: "not allergic to eggs, but I am to shrimp".
func (a *allergies) bindExceptions(i int) {
	for j := i + 1; j < min(len(a.phrases), i+reach) && a.phrases[j].bare; j++ {
		if q := a.phrases[j]; q.contrasted || hasWord("only", a.Text[q.Start:q.End]) {
			a.stated = true
			bindAll(q.foods)
			a.bindList(j, 1)
			return
		}
	}
}

// inQuestion reports whether a place is within a general question.
func (a *allergies) inQuestion(at int) bool {
	return slices.ContainsFunc(a.asked, func(s intent.Span) bool { return s.Start <= at && at < s.End })
}

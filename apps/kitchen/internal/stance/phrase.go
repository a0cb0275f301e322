package stance

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// A named is one place where a text names a food.
type named struct {
	token
	// kind is the classifier's stance towards it, and stance the one that the words around it show, or "".
	kind, stance string
	// unsure reports that it has its stance only because that is the safe one.
	unsure bool
	// firm reports a refusal that no wish beside it undoes: the food makes someone ill, or "he hates it".
	firm bool
	// unaccounted reports that its phrase has words which neither a list nor an example knows, and takenBack that
	// something after it may undo what the phrase says.
	unaccounted, takenBack bool
	// unwished reports that it is named in a message about an allergy, with no word that asks for it, and pending
	// that it has such a word among others that are not understood.
	unwished, pending bool
	// dish reports that it is only part of the name of a dish.
	dish bool
	// modified reports that it ends a longer name, and so may be another food: "rice flour", "lactose free milk".
	modified bool
	// spared holds the foods within it that are excepted, and isSpared reports that it is such a food itself.
	spared   []*food.Food
	isSpared bool
}

// A list is a run of foods with nothing but "and" or the like between them.
type list struct {
	foods       []*named
	first, last int // among the tokens of its phrase
	of          *predicate
	// excepts is the predicate that it is an exception to.
	excepts *predicate
}

// A predicate is a word that says something of foods: "allergic", "is fine", 不吃.
type predicate struct {
	token
	at     int // among the tokens of its phrase
	phrase *phrase
	stance string
	// denied reports an allergy word that is denied, and outgrown one that is said to have ended.
	denied, outgrown bool
	// follows reports that it comes after its foods.
	follows bool
	lists   []*list
}

// A phrase is the text between two marks of punctuation or words of contrast.
type phrase struct {
	intent.Span
	text       string // of the whole message
	tokens     []token
	sentence   int
	contrasted bool
	asks       bool
	fond       bool // it only tells of a like or a habit
	lists      []*list
	predicates []*predicate
}

// reach bounds how many tokens or phrases away a word has any effect, which keeps the cost linear.
const reach = 60

// splitPhrases cuts tokens into phrases.
func splitPhrases(s string, tokens []token) (phrases []*phrase) {
	p := &phrase{text: s}
	end := func(by token) {
		next := &phrase{text: s, sentence: p.sentence, contrasted: by.is(contrast) || p.contrasted && p.tokens == nil}
		if by.is(stop) {
			next.sentence++
		}
		if p.tokens != nil {
			p.Span = intent.Span{Start: p.tokens[0].Start, End: p.tokens[len(p.tokens)-1].End}
			p.asks = s[by.Start:by.End] == "?"
			phrases = append(phrases, p)
		}
		p = next
	}
	for _, t := range tokens {
		if t.is(pause, stop, contrast) {
			end(t)
			continue
		}
		if len(p.tokens) > reach && t.Start < t.End {
			end(token{})
		}
		p.tokens = append(p.tokens, t)
	}
	end(token{})
	return phrases
}

// at returns token i, or the zero token beyond the phrase's ends.
func (p *phrase) at(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{}
	}
	return p.tokens[i]
}

func (p *phrase) word(i int) string { return p.text[p.at(i).Start:p.at(i).End] }

// skip returns the nearest token from i, in the direction of step, that is of none of some classes.
func (p *phrase) skip(i, step int, classes ...class) int {
	for i += step; p.at(i).is(classes...); {
		i += step
	}
	return i
}

func (p *phrase) has(classes ...class) bool { return p.between(-1, len(p.tokens), classes...) }

// between reports whether a token of some classes stands between tokens i and j.
func (p *phrase) between(i, j int, classes ...class) bool {
	return i < j && slices.ContainsFunc(p.tokens[i+1:j], func(t token) bool { return t.is(classes...) })
}

// hedged reports whether the phrase doubts, asks, sets a condition, or has a denial that belongs to nothing.
func (p *phrase) hedged() bool { return p.asks || p.has(hedge, denial) }

// plain reports whether every word of the phrase is accounted for. Only such a phrase can allow a food.
func (p *phrase) plain() bool { return !p.hedged() && !p.has(unknown) }

// parse finds the phrase's lists and predicates, and which belongs to which.
func (p *phrase) parse(kindAt func(int) string) {
	p.nameUnknowns()
	for i, t := range p.tokens {
		if !t.is(foodName) {
			continue
		}
		n := len(p.lists)
		if n == 0 || t.food != nil && t.food.Bans != nil || p.skip(i, -1, joiner, to, filler, also, degree) != p.lists[n-1].last {
			p.lists, n = append(p.lists, &list{first: i}), n+1
		}
		l := p.lists[n-1]
		l.foods, l.last = append(l.foods, &named{token: t, kind: kindAt(t.Start), modified: p.at(i-1).is(foodName, dietWord) || p.word(i-1) == "free"}), i
	}
	p.findPredicates()
	for _, d := range p.predicates {
		p.attach(d)
	}
	for _, d := range p.predicates {
		p.negate(d)
	}
	p.joinEndings()
}

// nameUnknowns takes an unknown word for a food where an allergy's food belongs, and for a person where a subject does.
func (p *phrase) nameUnknowns() {
	allergic, subject := p.has(allergyWord), p.skip(-1, 1, joiner, filler, self, past)
	for i, t := range p.tokens {
		word, next := p.word(i), p.at(i+1)
		if !t.is(unknown) {
			continue
		}
		han, letters := text.HasHan(word), utf8.RuneCountInString(word)
		short := han && letters >= 2 && letters <= 6 || !han && letters > 2 && strings.Count(word, " ") < 3
		object := p.at(i-1).is(to) && (han || p.at(i-2).is(allergyWord)) || p.at(i-1).is(joiner) && p.at(i-2).is(foodName)
		switch {
		case allergic && short && object && (next.is("", joiner) || han && p.at(p.skip(i, 1, filler, degree, also)).is(allergyWord)):
			p.tokens[i].class, p.tokens[i].food = foodName, food.Nearest(word)
		case i != subject || next.is(joiner) || !p.has(foodName, care):
		case han && letters >= 2 && letters <= 3 && (!next.is(foodName, allergyWord) || isNickname(word)),
			!han && !strings.Contains(word, " ") && (!next.is(foodName, allergyWord) || next.food != nil && next.food.Bans != nil):
			p.tokens[i].class = person
		}
	}
}

// isNickname reports whether a Chinese word has the form of a name at home, as 小明, 老二 and 朵朵 have.
func isNickname(word string) bool {
	runes := []rune(word)
	return strings.ContainsRune("小老阿大二", runes[0]) || runes[0] == runes[1]
}

var stanceOf = map[class]string{allergyWord: Allergy, symptom: Allergy, care: Allergy, upset: Refuse, refuseWord: Refuse,
	dietWord: Refuse, fineWord: Allow, over: Allow, likeWord: Like}

func (p *phrase) findPredicates() {
	for i, t := range p.tokens {
		if t.is(no) {
			// "No egg allergy" denies, but "no eggs, allergy" refuses even without its comma.
			j := p.skip(i, 1, link, to, foodName, joiner)
			if t.class = refuseWord; p.at(j).is(allergyWord, symptom) && (!p.between(i, j, foodName) || p.isNoun(j) && !strings.HasSuffix(p.word(j-1), "s")) {
				t.class = denial
			}
			p.tokens[i] = t
		}
		stance := stanceOf[t.class]
		// A verb of eating says something by itself only where nothing else does: "but eats fish", "won't touch eggs".
		if t.is(eat) && (p.at(p.skip(i, -1, link)).is(denial) || (p.contrasted || p.has(only) || p.word(i) == "eats") && !p.has(allergyWord, symptom, upset, fineWord, refuseWord, likeWord)) ||
			p.word(i) == "have" && p.at(i-1).is(denial) && !p.has(allergyWord, symptom) {
			stance = Allow
		}
		if stance != "" {
			p.predicates = append(p.predicates, &predicate{token: t, at: i, phrase: p, stance: stance})
		}
	}
}

// isNoun reports whether the allergy word at i can end a noun phrase, as in "egg allergy".
func (p *phrase) isNoun(i int) bool {
	return !strings.HasSuffix(p.word(i), "ic") && p.at(i).is(allergyWord)
}

// attach gives a predicate the free list before it, or else the one after it.
func (p *phrase) attach(d *predicate) {
	var before, after *list
	for _, l := range p.lists {
		if l.last < d.at {
			before = l
		} else if after == nil {
			after = l
		}
	}
	if at := p.skip(d.at, 1, filler); d.is(allergyWord) && before == nil && after != nil && p.word(at) == "不是" && after.first == at+1 {
		p.tokens[at].class, d.stance, d.denied = filler, Allow, true // 过敏的不是花生
		d.take(after)
		return
	}
	for _, e := range p.predicates { // Another predicate stands in the way.
		if after != nil && d.at < e.at && e.at < after.first {
			after = nil
		}
	}
	if after != nil && (after.foods[0].food != nil && after.foods[0].food.Bans != nil || p.between(d.at, after.first, except, other, denial) ||
		d.is(symptom, care, upset) && !p.between(d.at, after.first, to)) {
		after = nil
	}
	if before != nil && p.isExcepted(before) {
		before = nil
	}
	leads := after != nil && (p.at(p.skip(d.at, 1, degree)).is(to) && !text.HasHan(p.word(d.at)) || strings.HasSuffix(p.word(d.at), " to") ||
		d.is(likeWord) || d.is(eat) && after.first == d.at+1 || d.is(refuseWord, eat) && !text.HasHan(p.word(d.at)) && p.word(d.at) != "free")
	switch {
	case before != nil && before.of == nil && !leads:
		d.follows = true
		d.take(before)
	case before != nil && !leads && len(before.foods) > 1 && p.takesLast(d, before):
		// In "allergic to shrimp crab fish is fine", the last food is the subject of what follows.
		n := len(before.foods) - 1
		last := &list{foods: before.foods[n:], first: before.last, last: before.last}
		before.foods, before.last, d.follows = before.foods[:n:n], p.skip(last.first, -1, joiner, filler), true
		p.lists = slices.Insert(p.lists, slices.Index(p.lists, before)+1, last)
		d.take(last)
	case after != nil && (leads || !p.between(d.at, after.first, joiner, person)):
		d.take(after)
	}
}

// takesLast reports whether d plainly allows the last food of a list that belongs to an earlier predicate.
func (p *phrase) takesLast(d *predicate, l *list) bool {
	if text.HasHan(p.word(d.at)) {
		return !p.at(l.last-1).is(joiner) && (d.is(fineWord) && d.at == l.last+1 || d.is(allergyWord) && d.at == l.last+2 && p.at(l.last+1).is(denial))
	}
	return d.is(fineWord) && d.at == l.last+2 && slices.Contains([]string{"is", "are"}, p.word(l.last+1))
}

func (d *predicate) take(l *list) { l.of, d.lists = d, append(d.lists, l) }

// isExcepted reports whether a list is named as an exception.
func (p *phrase) isExcepted(l *list) bool {
	return p.at(p.skip(l.first, -1, to, link, filler, eat, they, self, person, degree)).is(except) || p.at(l.last+1).is(excepted)
}

// negate applies a denial that stands directly before a predicate, or before the noun phrase that it ends.
func (p *phrase) negate(d *predicate) {
	i := p.skip(d.at, -1, link)
	if !p.at(i).is(denial) && d.follows && (d.is(dietWord) || p.isNoun(d.at)) && d.lists[0].last == d.at-1 {
		i = p.skip(d.lists[0].first, -1, link)
		if p.word(i) == "对" {
			i = p.skip(i, -1, link)
		}
	}
	// "Nobody has allergies except Theo" states one.
	exceptsPerson := d.stance == Allergy && p.between(d.at, len(p.tokens), except) && p.lists == nil
	if !p.at(i).is(denial) || exceptsPerson {
		return
	}
	p.tokens[i].class = filler
	switch {
	case d.is(over):
		d.stance = Allergy
	case d.stance == Allergy:
		d.stance, d.denied = Allow, true
	case d.is(dietWord):
		d.stance = Allow
	case d.stance == Refuse:
		d.stance = ""
	default:
		d.stance = Refuse
	}
}

// closes reports whether nothing follows a predicate that could change its sense, as in "gone from bad to worse".
func (d *predicate) closes() bool {
	p := d.phrase
	next := p.skip(d.at, 1, pronoun)
	return next == len(p.tokens) || p.word(next) == "now" || text.HasHan(p.word(d.at))
}

// joinEndings makes one predicate of an allergy word and a word beside it that says it is over.
func (p *phrase) joinEndings() {
	for i := 0; i+1 < len(p.predicates); i++ {
		a, b := p.predicates[i], p.predicates[i+1]
		ending, allergy := a, b
		if b.is(over) {
			ending, allergy = b, a
		}
		next := p.skip(a.at, 1, they, self, link, filler, to, foodName, degree)
		for p.at(next).is(joiner) && p.at(next-1).is(foodName) && p.at(next+1).is(foodName) {
			next = p.skip(next, 1, foodName)
		}
		if !ending.is(over) || ending.stance != Allow || !allergy.is(allergyWord) || !p.isNoun(allergy.at) || allergy.denied || next != b.at ||
			ending == b && !b.closes() || a.lists != nil && b.lists != nil || ending == a && p.between(a.at, b.at, link) {
			continue
		}
		for _, l := range ending.lists {
			allergy.take(l)
		}
		// 吃虾过敏已经好了 tells of one attack, and not of the allergy's end.
		if p.has(past) || !p.has(eat, detail) {
			allergy.stance, allergy.denied, allergy.outgrown = Allow, true, true
		}
		p.predicates = slices.DeleteFunc(p.predicates, func(d *predicate) bool { return d == ending })
	}
}

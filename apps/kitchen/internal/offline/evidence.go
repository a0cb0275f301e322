package offline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// evidence is a message as the fitted models see it. They are never shown which food or day a mention is, only how the
// household stands to it, so what they learn from one household carries over to others.
type evidence struct {
	*reading
	// earlier is the length of the text that stands for what the message before named.
	earlier int
	// tags says how the household stands to each mention.
	tags   [][]string
	tokens []token
	// tokenOf holds the index of each mention's token. The items of a list share one.
	tokenOf []int
}

// A token is a word, a Chinese character, a pause or a mention.
type token struct {
	word   string // "{food}" for a mention
	tagged string // "{food:served}" for a mention, and otherwise the word
	verb   string // the class of the phrase of mention/verbs.txt that starts here
	intent.Span
	stretch int // the number of pauses before it
}

// isWord reports whether a token is a word or a Chinese character.
func (t token) isWord() bool { return strings.IndexFunc(t.word, unicode.IsLetter) == 0 }

var wordOrPause = regexp.MustCompile(`[a-z]+(?:'[a-z]+)?|\p{Han}|[?、&+]|-\b|[,;!:()\n。…—~]|\.(?:\s|$)| - |\s+`)

// newEvidence takes a reading that has only been split. If a question came before the message, that question's days and
// foods are put in front of it, so that "move that to Saturday" has a day to give a role to.
func newEvidence(r *reading) *evidence {
	earlier := ""
	if r = r.clone(); r.about.Names != "" && r.about.Said == r.today && r.last.Action == "" {
		earlier = r.about.Names + "\n"
		r = newReading(earlier+r.Original(0, len(r.Text)), r.situation)
	}
	r.Mentions = r.withOpenNames()
	e := &evidence{reading: r, earlier: len(text.NewFolded(earlier).Text), tokens: []token{{word: "^", tagged: "^"}}}
	e.tags = list.Map(r.Mentions, e.tagsOf)
	verbs, stretch, done := r.Verbs(), 0, 0
	addWords := func(end int) {
		for _, at := range wordOrPause.FindAllStringIndex(r.Text[done:end], -1) {
			t := token{word: strings.ReplaceAll(r.Text[done+at[0]:done+at[1]], "'", ""), stretch: stretch, Span: intent.Span{Start: done + at[0], End: done + at[1]}}
			if i := slices.IndexFunc(verbs, func(v mention.Verb) bool { return v.Start == done+at[0] }); i >= 0 {
				t.verb = verbs[i].Class
			}
			switch {
			case t.word == " " && !text.HasHan(r.Text), t.word == "":
				continue
			case t.word == "?":
				stretch++
			case !t.isWord() && !slices.Contains(joiners, t.word) && t.word != "-":
				t.word, stretch = ",", stretch+1
			case t.verb == "pause":
				stretch++
			}
			t.tagged = t.word
			e.tokens = append(e.tokens, t)
		}
	}
	for i, x := range r.Mentions {
		if !x.Listed || e.tags[i][0] != e.tags[i-1][0] && x.Slot == mention.When {
			addWords(max(done, x.Start))
			e.tokens = append(e.tokens, token{word: "{" + x.Slot + "}", tagged: "{" + x.Slot + ":" + e.tags[i][0] + "}", stretch: stretch, Span: intent.Span{Start: x.Start, End: x.End}})
		}
		e.tokenOf, done, e.tokens[len(e.tokens)-1].End = append(e.tokenOf, len(e.tokens)-1), x.End, x.End
	}
	addWords(len(r.Text))
	e.tokens = append(e.tokens, token{word: "$", tagged: "$", stretch: stretch})
	return e
}

// tagsOf says how the household stands to a mention. The first tag says the most.
func (e *evidence) tagsOf(x mention.Mention) (tags []string) {
	tag := func(name string, holds bool) {
		if holds {
			tags = append(tags, name)
		}
	}
	tag("drafted", e.drafted(x))
	switch x.Slot {
	case mention.When:
		saved := e.savedOn(x.Dates, x.Meal)
		tag("meal", x.Dates == nil)
		tag("past", x.Dates != nil && x.Dates[len(x.Dates)-1].Before(e.today))
		tag("week", len(x.Dates) >= 5 && !x.Weekday)
		tag("saved", saved != nil)
		tag("today", len(x.Dates) == 1 && x.Dates[0] == e.today)
		tag("free", x.Dates != nil && saved == nil)
		tag("several", len(x.Dates) > 1)
		tag("weekday", x.Weekday)
		tag("named", x.MealNamed)
		tag("at"+x.Meal, x.Meal != "")
	case mention.Food:
		served := list.Filter(e.upcoming(), func(m meals.Saved) bool { return serves(m.Meal, x) })
		x.Dish = x.Dish && (!x.Amount.Known() || e.hasRecipe(x.Name)) // "2 salmon fillets" are groceries.
		tag("measured", x.Measured() && !x.Dish)
		tag("served", len(list.Filter(served, func(m meals.Saved) bool { return slices.Contains(daysOf(e.Mentions), m.Date) })) > 0)
		tag("listed", indexOf(e.toBuy, x.Name) >= 0)
		tag("home", indexOf(e.atHome, x.Name) >= 0 && !x.Dish)
		tag("elsewhere", served != nil)
		tag("dish", x.Dish)
		tag("thing", x.Food == nil && !x.Dish)
		tag("vague", x.Vague)
	case mention.Who:
		tag("numbered", x.Numbered)
		tag("uncounted", x.Count == 0)
		tag("outsider", e.Outsider(x))
		tag("housemate", e.AtHome(x))
	case mention.Number, mention.People, mention.Days:
		tag("unit", x.Slot == mention.Number && x.Count == 0)
		tag("one", x.Count == 1)
		tag("two", x.Count == 2)
	}
	if tags = append(tags, x.Slot); x.Start < e.earlier {
		return append([]string{"earlier-" + tags[0], "earlier"}, tags[1:]...)
	}
	return tags
}

// A bag is a set of features.
type bag []string

func (b *bag) add(parts ...string) { *b = append(*b, strings.Join(parts, " ")) }

// addRuns adds the runs of up to n tokens and their verbs, each after a prefix.
func (b *bag) addRuns(prefix string, tokens []token, n int) {
	for i, t := range tokens {
		plain, tagged := prefix, prefix
		for j, next := range tokens[i:min(i+n, len(tokens))] {
			plain, tagged = plain+" "+next.word, tagged+" "+next.tagged
			if *b = append(*b, plain); j < 2 {
				*b = append(*b, tagged)
			}
		}
		if t.verb != "" {
			b.add(prefix, "verb", t.verb)
		}
	}
}

func (b bag) distinct() []string {
	slices.Sort(b)
	return slices.Compact(b)
}

// fit says how well the examples of a clause's kind account for it.
func fit(c clause) string {
	switch {
	case exact(c) && c.NewPairs == 0:
		return "same"
	case exact(c):
		return "exact"
	}
	return "loose"
}

// ofMessage returns the features that tell a message's act.
func (e *evidence) ofMessage() []string {
	var b bag
	b.addRuns("all", e.tokens, 3)
	// An outline is the message's verbs and mentions, without its other words.
	var outline []token
	for _, t := range e.tokens {
		if t.verb != "" {
			outline = append(outline, token{word: t.verb, tagged: t.verb})
		} else if t.word != t.tagged || t.word == "?" || t.word == "^" || t.word == "$" {
			outline = append(outline, t)
		}
	}
	b.addRuns("outline", outline, 3)
	var named []string
	for i, x := range e.Mentions {
		tags := e.tags[i]
		named = append(named, x.Slot+":"+tags[0])
		for _, tag := range tags {
			b.add("tag", x.Slot, tag)
		}
	}
	named = bag(named).distinct()
	if e.about.List {
		b.add("after a look at the list")
	}
	b.add("named", strings.Join(named, " "))
	saved := fmt.Sprint(slices.Contains(named, "when:saved") || slices.Contains(named, "when:earlier-saved"))
	b.addRuns("saved="+saved, e.tokens, 1)
	for _, c := range e.asRead {
		b.add("clause", c.Kind)
		b.add("clause", c.Kind, fit(c))
		b.add("clause", c.Kind, "saved="+saved)
	}
	b.add("clauses", strings.Join(list.Map(e.asRead, func(c clause) string { return c.Kind }), " "))
	return b.distinct()
}

// ofMention returns the features that tell a mention's role, in a message of some act.
func (e *evidence) ofMention(i int, act string) []string {
	var b bag
	x, at := e.Mentions[i], e.tokenOf[i]
	tags, own := e.tags[i], e.tokens[at].stretch
	b.add("act", act)
	for _, tag := range tags {
		b.add("is", tag)
		b.add("is", tag, act)
	}
	if x.Slot != mention.Food && x.Slot != mention.When {
		b.add("written", strings.Join(strings.Fields(e.Text[x.Start:x.End]), " "))
	}
	same := list.Filter(e.Mentions, func(y mention.Mention) bool { return modelOf(y) == modelOf(x) && (y.Dates == nil) == (x.Dates == nil) })
	b.add("place", act, tags[0], fmt.Sprint(same[0].Start == x.Start, same[len(same)-1].Start == x.Start))
	for j, y := range e.Mentions {
		if y.Start != x.Start && modelOf(y) != "" {
			b.add("beside", tags[0], y.Slot, e.tags[j][0], fmt.Sprint(y.Start < x.Start))
		}
		if y.Start != x.Start && modelOf(y) == countModel && modelOf(x) == countModel {
			b.add("count", x.Slot, y.Slot, fmt.Sprint(y.Start < x.Start, y.Count < x.Count, y.Count == x.Count))
		}
	}
	before, after := "before", "after"
	for n := 1; n <= 4; n++ {
		left, right := e.tokens[max(at-n, 0)], e.tokens[min(at+n, len(e.tokens)-1)]
		before, after = before+" "+left.word, after+" "+right.word
		if b = append(b, before, after); n == 1 {
			b.add("between", left.word, right.word)
		}
		if n <= 2 {
			b.add(before, act)
			b.add(after, act)
			b.add(before, tags[0])
			b.add(after, tags[0])
			b.add(fmt.Sprint("at -", n), left.tagged)
			b.add(fmt.Sprint("at +", n), right.tagged)
		}
	}
	inStretch := func(tokens []token, n int) []token {
		return list.Filter(tokens, func(t token) bool { return t.stretch == n })
	}
	b.addRuns("left", inStretch(e.tokens[:at], own), 2)
	b.addRuns("right", inStretch(e.tokens[at+1:], own), 2)
	b.addRuns("previous", inStretch(e.tokens, own-1), 1)
	b.addRuns("next", inStretch(e.tokens, own+1), 1)
	hasVerb := func(t token) bool { return t.verb != "" && t.verb != "pause" }
	if verbs := list.Filter(e.tokens[:at], hasVerb); verbs != nil {
		b.add("verb before", verbs[len(verbs)-1].verb, fmt.Sprint(verbs[len(verbs)-1].stretch == own))
	}
	if verbs := list.Filter(e.tokens[at:], hasVerb); verbs != nil {
		b.add("verb after", verbs[0].verb, fmt.Sprint(verbs[0].stretch == own))
	}
	for j, c := range e.asRead {
		if k := slices.IndexFunc(c.filled, func(f filled) bool { return f.Start == x.Start }); k >= 0 {
			b.add("clause", c.Kind, c.filled[k].role)
			b.add("clause", c.Kind, c.filled[k].role, fit(c))
			b.add("clause", c.Kind, c.filled[k].role, act)
			if j+1 < len(e.asRead) {
				b.add("next clause", e.asRead[j+1].Kind)
			}
		}
	}
	return b.distinct()
}

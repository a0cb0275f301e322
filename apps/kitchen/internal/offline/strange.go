package offline

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// A sense speaks only of mentions, and its chance says nothing of words that the models have never seen. This file
// accounts for the rest of the message.

// fill makes the calls of a sense, if nothing that it leaves out could be part of the request.
func (e *evidence) fill(s sense) error {
	if err := e.compose(s); err != nil {
		return err
	}
	for _, c := range list.Filter(e.asRead, func(c clause) bool { return c.Start >= e.earlier }) {
		if err := e.accountFor(c, s); err != nil {
			return err
		}
	}
	for n := range e.tokens[len(e.tokens)-1].stretch + 1 {
		if err := e.passOver(n, s); err != nil {
			return err
		}
	}
	e.draft()
	return nil
}

// actsOf holds the acts that can do what a kind of clause asks for.
var actsOf = map[string][]string{
	"plan": {"plan", "count", "dishes", "copy"}, "to-buy": {"list"}, "unlist": {"list", "clear-list"}, "bought": {"stock", "list"},
	"move": {"move", "later", "earlier", "swap", "copy"}, "exchange": {"swap", "move", "dishes"}, "cancel": {"clear", "dishes", "move", "plan"},
}

// accountFor does the look-up that a clause asks for beside a sense. It fails if the clause asks for more than the sense does.
func (e *evidence) accountFor(c clause, s sense) error {
	roles := list.Map(c.filled, func(f filled) string {
		if i := slices.IndexFunc(e.Mentions, func(x mention.Mention) bool { return x.Start == f.Start && x.End == f.End }); i >= 0 {
			return s.roles[i]
		}
		return unnamed // No table has it.
	})
	unused := !slices.ContainsFunc(roles, func(role string) bool { return role != none })
	refuses := c.is(stance.Refuse, stance.Allergy) && includes(s.act, "plan")
	switch {
	case slices.Contains(roles, unnamed) && refuses:
		return errUnfit
	case (unused || s.act == "plan") && actsOf[c.Kind] != nil && exact(c) && !c.Keyless && c.cued(cueAct, cueDrop) && c.filled != nil && !includes(s.act, actsOf[c.Kind]...):
		return errUnfit
	case unused && c.is(stance.Want, stance.Refuse) && c.has(mention.Food) && fit(c) == "same" && includes(s.act, "count", "plan") &&
		!slices.ContainsFunc(c.foods(), func(x mention.Mention) bool { return e.stances().Allergic(x.Name) || e.servedThen(x) }):
		return errUnfit // A wish would be lost.
	case unused && kinds[c.Kind].effect == looksUp && exact(c) && c.NewPairs == 0 && !c.is("question") && !c.runsOn():
		return kinds[c.Kind].read(e.reading, c)
	}
	return nil
}

// passOver quotes the nth stretch if it has words that were not understood. It fails if they may be about a food of the pantry or the list.
func (e *evidence) passOver(n int, s sense) error {
	var own, strange []token
	for i, t := range e.tokens {
		if t.stretch == n && t.Start >= e.earlier && (t.isWord() || t.word != t.tagged) {
			if own = append(own, t); e.strange(i) {
				strange = append(strange, t)
			}
		}
	}
	used, food, named := false, false, false
	for i, x := range e.Mentions {
		if e.tokens[e.tokenOf[i]].stretch == n {
			used = used || s.roles[i] != none
			food, named = food || modelOf(x) == foodModel, named || modelOf(x) == foodModel || x.Dates != nil && s.roles[i] != "plan"
		}
	}
	switch {
	case includes(s.act, "plan") && !named && own != nil && e.refusesUnnamed(intent.Span{Start: own[0].Start, End: own[len(own)-1].End}):
		return errUnfit
	case strange == nil:
	case includes(s.act, "stock", "list") && !used && (food || len(own) <= 2 && len(strange) == len(own)):
		return errUnfit // Alone between two commas, it may be one more item.
	case !used:
		e.say("passedOver", wording.Plain(e.Original(own[0].Start, own[len(own)-1].End)))
	case includes(s.act, "plan") && slices.ContainsFunc(e.Mentions, func(x mention.Mention) bool {
		return x.MealNamed && slices.ContainsFunc(strange, func(t token) bool { return t.End+1 == x.Start })
	}):
		return errUnfit // It describes the meal: "a keto dinner".
	case includes(s.act, "plan"): // It may be a condition.
		e.say("passedOver", wording.Plain(e.Original(strange[0].Start, strange[len(strange)-1].End)))
	}
	return nil
}

// refusesUnnamed reports whether some words that name no food may keep one out, as "nothing from the sea" does.
func (e *evidence) refusesUnnamed(words intent.Span) bool {
	return !e.stances().AccountsFor(words) && slices.ContainsFunc(e.asRead, func(c clause) bool {
		refuses := c.is(stance.Refuse, stance.Allergy) || c.cued(cueNot) && !exact(c) && !c.has(mention.Who) && !c.has(mention.When)
		return refuses && c.Start < words.End && words.Start < c.End && !c.has(mention.Food) && !c.has(mention.Diet)
	})
}

// strange reports whether a token is a word that no example has.
func (e *evidence) strange(i int) bool {
	t := e.tokens[i]
	return t.isWord() && !model().Knows(t.word) && !fitted[wordList].Knows(t.word)
}

// partOfName reports whether a strange word is beside a food or in a list with it, so that it may be more of its name, or another food.
func (e *evidence) partOfName(i int) bool {
	x, at := e.Mentions[i], e.tokenOf[i]
	beyond := func(step int) bool {
		next := at + step
		for joined := false; slices.Contains(joiners, e.tokens[next].word) || joined && slices.Contains(articles, e.tokens[next].word); joined = true {
			next += step
		}
		// In Chinese, whatever stands after "and" is one more item.
		if t := e.tokens[next]; next != at+step && slices.Contains([]string{"和", "、"}, e.tokens[at+step].word) && text.HasHan(t.word) {
			return true
		}
		return e.strange(next) && (step > 0 || next != at-1 || strings.HasPrefix(e.Text[x.Start:], text.Fold(x.Name)))
	}
	return e.tokens[at].Start == x.Start && beyond(-1) || e.tokens[at].End == x.End && beyond(1)
}

var joiners, articles = []string{"and", "n", "和", "跟", "、", "&", "+"}, []string{"a", "an", "some", "the"}

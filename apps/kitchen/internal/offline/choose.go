package offline

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/text"
)

// The chances from which a sense counts.
const (
	plausible = 0.3  // it bears out the clauses
	likely    = 0.55 // it makes a draft of a message in the very words of the examples
	sure      = 0.75 // it makes a draft by itself
	certain   = 0.9  // it corrects a draft, even if the clauses would revise it in another way
)

// mostNames is the most days and foods of a question that the next message can refer back to.
const mostNames = 3

// understand reads a message. The answer has calls only if every part of the message is accounted for.
func understand(message string, s situation) answer {
	r, err := readInThread(message, s)
	if d, ok := errors.AsType[*doubt](err); ok {
		r.answer = r.explain(d)
	} else if len(r.calls)+len(r.text) == 0 && r.question == "" {
		r.chat()
	}
	r.answer = r.keepPreference(r.checkSafety(r.answer))
	// A day that was spoken of to no effect is still the one under discussion.
	if days := daysOf(r.Mentions); len(r.calls) == 0 && len(days) == 1 && !days[0].Before(r.today) {
		r.topic.Day = days[0]
	}
	if named := r.named(); !r.drafts() && r.isQuestion() {
		r.topic.Names, r.topic.Said = named.Names, named.Said
	}
	return r.answer
}

// isQuestion reports whether the message only asks or looks something up.
func (r *reading) isQuestion() bool {
	return slices.ContainsFunc(r.asRead, func(c clause) bool { return c.Question || kinds[c.Kind].effect == looksUp || c.is("whats-for") }) && !r.hasKind("remember")
}

// named returns the topic of the days and foods that the message names, if they are few.
func (r *reading) named() topic {
	named := list.Filter(r.Mentions, func(x mention.Mention) bool { return x.Dates != nil || x.Slot == mention.Food })
	if len(named) == 0 || len(named) > mostNames {
		return topic{}
	}
	return topic{Names: strings.Join(list.Map(named, func(x mention.Mention) string { return r.Original(x.Start, x.End) }), ", "), Said: r.today}
}

// readAlone reads a message that is about no pending draft. If it drafts nothing, or has a misspelt English word, it is
// read again with its slips of the keyboard mended.
func readAlone(message string, s situation) (*reading, error) {
	first := newReading(message, s)
	if r, ok, err := readInParts(first); ok {
		return r, err
	}
	r, err := readTwice(first.clone())
	if s.about.Names != "" && err != nil { // It may not refer back at all.
		first.about.Names = ""
		r, err = readTwice(first)
	}
	if respelt, mended := respell(first.Message); mended != nil && (err != nil || !r.drafts() || !text.HasHan(message)) {
		if again, err2 := readTwice(newReading(respelt, s)); err2 == nil && (again.drafts() || err != nil && len(again.calls) > 0) {
			again.say("respelt", wording.Plain(respelt))
			return again, nil
		}
	}
	return r, err
}

// readTwice reads a message by its clauses and by its sense. A draft is made if both come to the same, or if the sense is sure.
func readTwice(byClauses *reading) (*reading, error) {
	e := newEvidence(byClauses)
	err := byClauses.read()
	if days := daysOf(byClauses.Mentions); byClauses.hasKind("whats-for") && len(byClauses.clauses) == 1 && len(days) == 1 && len(byClauses.slotsOn(days[0], mealOf(byClauses.Mentions))) > 0 {
		e.showDays(days) // A night off is an answer too.
		return e.reading, nil
	} else if byClauses.beyondSenses() {
		return byClauses, err
	}
	senses, drafts := e.senses(), err == nil && byClauses.drafts()
	all := e.candidates(senses, (*evidence).fill)
	best, same := likeliest(all), cmp.Or(all[byClauses.gist()], &candidate{})
	support := 0.0
	for _, s := range senses {
		if drafts && e.bearsOut(byClauses, s) {
			support += s.chance
		}
	}
	switch {
	case drafts && same.chance >= plausible && (same.chance >= best.chance || byClauses.verbatim() && best.chance < sure):
		return byClauses, nil
	case byClauses.changes == nil && support >= likely: // The clauses say more of a new meal than a sense can.
		return byClauses, nil
	case best.chance >= sure, best.chance >= likely && !drafts && byClauses.verbatim():
		return best.reading, nil
	case support >= sure && best.chance < plausible:
		return byClauses, nil
	case drafts && byClauses.hasKind("whats-for"): // It may only ask what is planned.
		e.showDays(daysOf(byClauses.Mentions))
		return e.reading, nil
	case drafts:
		return byClauses, notUnderstood(slices.MaxFunc(byClauses.clauses, func(a, b clause) int { return a.NewPairs - b.NewPairs }))
	case len(senses) > 0 && senses[0].chance >= sure && senses[0].act != none: // It may lack something that can be asked for.
		if d, ok := errors.AsType[*doubt](e.fill(senses[0])); ok && d.key != keyNotUnderstood {
			return byClauses, d
		}
	}
	return byClauses, err
}

// drafts reports whether a reading makes, changes or withdraws a draft for the household.
func (r *reading) drafts() bool {
	return slices.ContainsFunc(r.calls, func(c kaopu.ToolCall) bool {
		return slices.Contains([]string{planMeal, changePlan, updatePantry, changeShopping, discardDraft}, c.Name)
	})
}

// verbatim reports whether the message is in the very words of the examples.
func (r *reading) verbatim() bool {
	return !slices.ContainsFunc(r.asRead, func(c clause) bool { return c.Unknown != nil || c.NewPairs > 0 })
}

// beyondSenses reports whether the clauses plainly ask for something that no sense can say.
func (r *reading) beyondSenses() bool {
	rare := func(c clause) bool {
		return exact(c) && !c.Keyless && c.is("cooked", "uncook", "cook-extra", "units-us", "units-metric", "units-jin", "expired", "bought-all", "forget", "share", "cannot", "another")
	}
	switch days, length := daysOf(r.Mentions), r.plan.whole.Days; {
	case slices.ContainsFunc(r.asRead, rare), slices.ContainsFunc(r.Mentions, func(x mention.Mention) bool { return x.BadDate }):
		return true
	case !r.drafts() && r.verbatim() && !slices.ContainsFunc(r.asRead, func(c clause) bool {
		return kinds[c.Kind].effect != looksUp && !c.is("yes", "thanks", "help", stance.Like, stance.Allergy)
	}):
		return true
	case !r.drafts():
		return r.hasKind("remember") && r.stances().Refused != nil
	case r.hasKind("stored"):
		return true
	case !r.verbatim():
		return false
	case r.savedOn(days, "") != nil && r.replansSaved():
		return true
	case r.changes != nil: // If its days have no meal, the action will say so, or mark a night off.
		return len(r.clauses) <= 2 && !r.clauses[0].cued(cueAll) && !slices.ContainsFunc(r.changes, func(c meals.Change) bool { return c.Date == "" || r.savedOn(daysIn(c.Date), "") != nil })
	case length > 0 && days == nil:
		return r.about.Names == "" && !slices.ContainsFunc(r.upcoming(), func(m meals.Saved) bool { return m.Date.Sub(r.today) < length })
	default:
		return len(byMeal(r.frame())) > 1 || r.hasKind("whats-for") && len(days) < 2 || r.hasKind("plan") && r.hasKind("more") && len(days) > 1
	}
}

// replansSaved reports whether the clauses set conditions for a saved meal, or ask for it afresh, and name none of its dishes.
func (r *reading) replansSaved() bool {
	asks := slices.ContainsFunc(r.clauses, func(c clause) bool {
		return c.is("use-pantry", "only-pantry", "quick", "light", "calories", "menu", "no-save", "replace-all", stance.Refuse, stance.Allergy) || c.is(stance.Want) && r.hasKind("heads") || c.is("plan") && (c.cued(cueAct) || c.has(mention.Diet))
	})
	return asks && len(daysOf(r.Mentions)) == 1 && !slices.ContainsFunc(r.Mentions, func(x mention.Mention) bool {
		return x.Slot == mention.Food && (x.Dish || r.servedThen(x))
	})
}

// bearsOut reports whether a sense has nothing against what the clauses ask for, though it may not say all of it.
func (e *evidence) bearsOut(r *reading, s sense) bool {
	if r.changes != nil { // Several changes, or a move between two days that read as one run of days.
		return (len(r.changes) > 1 || r.verbatim() && r.changes[0].Op != meals.Edit) && len(r.calls) == 1 &&
			s.act != none && !includes(s.act, "stock", "list", "plan") && includes(s.act, "clear") == slices.ContainsFunc(r.changes, clears)
	}
	i := slices.IndexFunc(r.calls, func(c kaopu.ToolCall) bool { return c.Name == planMeal })
	if i < 0 || strings.TrimSuffix(s.act, "+"+unclear) != "plan" {
		return false
	}
	q, c := pending.Decode[meals.PlanRequest](kaopu.JSON(r.calls[i].Arguments)), e.composer(s)
	wanted, refused, counts := slices.Concat(q.Want, q.Add, q.Drop), slices.Concat(q.Exclude, q.Allergies), []int{q.Servings}
	days := daysIn(q.Date)
	for _, each := range q.Each {
		wanted, refused, counts = append(wanted, each.Want...), append(refused, each.Exclude...), append(counts, each.Servings)
		if each.Skip {
			days = without(days, daysIn(each.Date))
		}
	}
	isWanted := func(x mention.Mention) bool { return indexOf(wanted, x.Name) >= 0 }
	lost := func(x mention.Mention) bool {
		return !isWanted(x) && !r.stances().Allergic(x.Name) && (x.Dish || indexOf(refused, x.Name) < 0)
	}
	frame, _ := c.plannedDays()
	meal := cmp.Or(q.Meal, meals.Dinner)
	return frame != nil && slices.Equal(daysOf(frame), days) && cmp.Or(mealOf(frame), meals.Dinner) == meal && r.savedOn(days, meal) == nil &&
		!slices.ContainsFunc(c.with("want", "want-some"), lost) && !slices.ContainsFunc(c.with("refuse", "refuse-some"), isWanted) &&
		!slices.ContainsFunc(c.with("heads", "heads-some"), func(x mention.Mention) bool { return !slices.Contains(counts, x.Count) && !includes(s.act, unclear) })
}

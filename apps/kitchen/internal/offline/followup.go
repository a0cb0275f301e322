package offline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
)

// What a message can do to the pending draft.
const (
	amends    = "amend"    // puts some of its values right
	extends   = "extend"   // adds items or days
	withdraws = "withdraw" // takes it back
	redoes    = "redo"     // says that it is wrong, in a way that no values put right
	apart     = "apart"    // asks for something else
	stands    = "stands"   // asks for nothing
)

// readInThread reads a message in the light of the pending draft. A draft that the message may have corrected is
// either put right or withdrawn, so that it is never confirmed by mistake.
func readInThread(message string, s situation) (*reading, error) {
	if !slices.Contains([]string{saveMeal, changePlan, updatePantry, changeShopping}, s.last.Action) {
		if r := newReading(message, s); (s.last.ID != "" || len(s.hand.Meals) > 0 && !s.movedOn) && r.read() == nil && r.revises() {
			return r, nil
		}
		return readAlone(message, s)
	}
	byClauses := newReading(message, s)
	e := newEvidence(byClauses)
	r := e.reading
	odds := fitted[followModel].Odds(e.ofFollowUp())
	does, mended := ranked(odds)[0], likeliest(e.candidates(e.mendings(odds), (*evidence).mend))
	asks := odds[stands] >= certain && slices.ContainsFunc(e.asRead, func(c clause) bool { return c.Question && !c.cued(cueAct, cueDrop) }) && r.stances().Refused == nil
	revises := s.last.Action == saveMeal && byClauses.read() == nil && byClauses.revises() && (does == withdraws || !byClauses.fix.withdraws) && (!asks || !byClauses.drafts())
	// The less a message names of the draft, the less it can have put right.
	leftAlone := odds[apart]+odds[stands] >= sure || odds[stands] >= likely && len(e.Mentions) == 0 ||
		odds[apart] >= plausible && byClauses.verbatim() && !slices.ContainsFunc(e.Mentions, e.drafted)
	switch {
	case mended.chance >= certain, mended.chance >= sure && (!revises || !byClauses.verbatim()):
		return mended.reading, nil
	case revises && (byClauses.verbatim() || does != redoes && does != withdraws):
		return byClauses, nil
	case odds[withdraws] >= sure:
		r.call(discardDraft, struct{}{})
		return r, nil
	case leftAlone && (s.last.Action != saveMeal || does == apart || r.stances().Refused == nil):
		if r, err := readAlone(message, s.alone()); does == stands || len(r.calls) > 0 && err == nil || r.question != "" {
			return r, err
		}
	}
	byClauses.fix.follows = true
	return byClauses, ask("ask.whatToCorrect")
}

// alone returns the situation without its pending draft.
func (s situation) alone() situation {
	s.last.Action, s.asked, s.hand.Meals, s.hand.Pending = "", requests{}, nil, false
	return s
}

// revises reports whether all that a reading drafts is about the plan in hand or a preference, or withdraws the pending draft.
func (r *reading) revises() bool {
	return len(r.pantry)+len(r.changes) == 0 && isEmpty(r.list) && !slices.ContainsFunc(r.calls, func(c kaopu.ToolCall) bool {
		return c.Name == planMeal && !strings.Contains(c.Arguments, `"revise":true`)
	}) && len(r.calls) > 0
}

// drafted reports whether the pending draft has a food or a day.
func (r *reading) drafted(x mention.Mention) bool {
	foods, days := slices.Concat(foodsOf(r.asked.pantry), r.asked.listed(), r.asked.list.Remove), ""
	for _, c := range r.asked.changes {
		foods, days = slices.Concat(foods, c.Add, c.Remove, c.Replace), days+c.Date+c.To
	}
	for _, c := range r.asked.pantry {
		days += c.Expires
	}
	if r.last.Action == saveMeal {
		foods, days = slices.Concat(r.hand.Wishes.Dishes, r.hand.Wishes.Wants), joinDays(r.handDays())
	}
	named := func(name string) bool { return indexOf([]string{name}, x.Name) >= 0 || partOf(x.Name, name) }
	return x.Slot == mention.Food && slices.ContainsFunc(foods, named) || x.Dates != nil && strings.Contains(days, joinDays(x.Dates))
}

// draftKind says what the pending draft does, such as "updatePantry use".
func (r *reading) draftKind() string {
	kind := r.last.Action
	switch asked := r.asked; {
	case len(asked.pantry) > 0:
		kind += " " + asked.pantry[0].Op
	case len(asked.changes) > 0:
		kind += fmt.Sprint(" ", asked.changes[0].Op, asked.changes[0].Servings > 0)
	case len(asked.list.Remove) > 0:
		kind += " remove"
	}
	return kind
}

// ofFollowUp returns the features that tell what a message does to the pending draft.
func (e *evidence) ofFollowUp() []string {
	b := bag(e.ofMessage())
	several := fmt.Sprint(len(e.asked.pantry)+len(e.asked.listed())+len(e.asked.list.Remove)+len(e.handDays()) > 1 || slices.ContainsFunc(e.asked.changes, func(c meals.Change) bool { return strings.Contains(c.Date, ",") }))
	b.add("draft", e.draftKind())
	for i, x := range e.Mentions {
		b.add("draft", e.draftKind(), x.Slot, e.tags[i][0])
		b.add("several", several, x.Slot, e.tags[i][0])
	}
	for _, c := range e.asRead {
		b.add("draft", e.draftKind(), c.Kind)
	}
	b.addRuns("after "+e.last.Action, e.tokens, 1)
	b.add("length", fmt.Sprint(min(len(e.tokens)/3, 5)))
	return b.distinct()
}

package meals

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

// Used is what marking a meal cooked did to the pantry.
type Used struct {
	// Taken holds what came off each lot, so that it can be put back.
	Taken []stock.Lot `json:"taken"`
	// Unmeasured names foods at home whose amounts could not be compared, and Lacking those of which the pantry had
	// too little or none.
	Unmeasured []string `json:"unmeasured,omitempty"`
	Lacking    []string `json:"lacking,omitempty"`
}

// TakenWords returns each amount that was taken, as plain text.
func (u Used) TakenWords() []string { return list.Map(u.Taken, pantry.LotText) }

// deduct works out what the cooked meals take from the pantry, and what the uncooked ones give back.
func (e *editor) deduct(ctx context.Context, c *Changes) error {
	if c.Pantry.Add = e.returned; len(e.cooked) == 0 {
		return nil
	}
	lots, _, err := e.pantry.Lots(ctx)
	ledger := stock.NewLedger(lots)
	for _, s := range e.cooked {
		before, used := ledger.Lots(), &Used{}
		for _, line := range stock.Shopping(ledger.TakeAll(s.After.Needs, input.Earlier(s.After.Date, e.today))) {
			if name := shopping.NameOf(e.Speaker, line); line.Check {
				used.Unmeasured = append(used.Unmeasured, name)
			} else {
				used.Lacking = append(used.Lacking, name)
			}
		}
		for _, d := range pantry.Difference(before, ledger.Lots()).Take {
			if taken := d.Taken(); taken.Amount.Positive() {
				taken.ID = ""
				used.Taken = append(used.Taken, taken)
			}
		}
		s.After.Used, c.Unmeasured, c.Lacking = used, append(c.Unmeasured, used.Unmeasured...), append(c.Lacking, used.Lacking...)
	}
	c.Pantry.Take = pantry.Difference(lots, ledger.Lots()).Take
	return err
}

// uncook takes back the marking of a meal as cooked: the last one of each day, or without a day the last of all.
func (e *editor) uncook(ctx context.Context, c *Change) error {
	days, err := input.PastDays(ctx, c.Date)
	if err != nil {
		return err
	}
	from, to := e.today.AddDays(-input.MaxDays), input.LastDay
	if len(days) > 0 {
		from, to = days[0], days[len(days)-1]
	}
	saved, err := e.Between(ctx, from, to)
	cooked := list.Filter(saved, func(s Saved) bool {
		return s.Cooked && (len(days) == 0 || slices.Contains(days, s.Date)) && (c.Meal == "" || s.Mealtime == c.Meal) && e.stepFrom(s.Slot) == nil
	})
	if err != nil || len(cooked) == 0 {
		return cmp.Or(err, e.Refuse(kaopu.Invalid, "meal.notCooked"))
	}
	if cooked = e.onePerDay(ctx, c.Op, cooked); len(days) == 0 {
		cooked = cooked[len(cooked)-1:]
		c.Date, c.Meal = cooked[0].Date.String(), cooked[0].Mealtime
	} else {
		c.Date = joinDays(days)
	}
	for _, meal := range cooked {
		after := e.step(meal).After
		if after.Cooked, after.Used = false, nil; meal.Used != nil {
			e.returned = append(e.returned, meal.Used.Taken...)
		} else {
			// What it took is unknown, so it stays taken and is not taken again.
			after.Needs, e.notes = nil, append(e.notes, e.Say("cooked.unrecorded"))
		}
	}
	return nil
}

// uncooks reports whether the step takes back the marking of its meal as cooked.
func (s Step) uncooks() bool {
	return s.Before != nil && s.Before.Cooked && s.After != nil && !s.After.Cooked && s.After.Slot == s.Before.Slot
}

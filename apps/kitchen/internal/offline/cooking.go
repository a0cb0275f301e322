package offline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/cooking"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/text"
)

// readUncook reads that a meal was not cooked after all.
func (r *reading) readUncook(c clause) error {
	whens := c.whens()
	if days := daysOf(whens); len(days) == 1 && whens[0].Weekday && r.savedOn(days, "") == nil {
		whens = on(append(days[:0], days[0].AddDays(-7)), mealOf(whens))
	}
	r.change(meals.Uncook, whens)
	return nil
}

// readCookExtra reads that one day cooks enough for another.
func (r *reading) readCookExtra(c clause) error {
	from, to := daysOf(c.all(mention.When, "from")), c.whens()
	if len(from) != 1 || len(daysOf(to)) == 0 {
		return ask("ask.whichDay")
	}
	if planned := daysOf(r.inFrame(c.all(mention.When, "from"))); (r.plans() || r.revisable()) && within(planned, slices.Concat(r.frameDays(), r.week())) {
		r.plan.whole.Each = append(r.plan.whole.Each, meals.MealConditions{Date: joinDays(daysOf(r.inFrame(to))), Meal: mealOf(to), From: planned[0].String()})
		r.plan.parts = append(r.plan.parts, &part{clause: c})
		return nil
	}
	r.change(meals.Leftovers, to).From = from[0].String()
	return nil
}

// readUnits reads the units that the list is to be in, which its kind names.
func (r *reading) readUnits(c clause) error {
	r.list.Units = strings.TrimPrefix(c.Kind, "units-")
	return nil
}

// showCooking lays out a meal for the cook.
func (r *reading) showCooking(c clause) error {
	meal := cmp.Or(mealOf(c.whens()), meals.Dinner)
	eatAt := meal
	for _, f := range c.filled {
		if f.role == "time" {
			if eatAt = clockOf(r.Text[f.Start:], meal); eatAt == "" {
				return notUnderstood(c)
			}
		}
	}
	r.call("listMeals", meals.ListRequest{Period: periodOf(daysOf(c.whens())), EatAt: eatAt})
	return nil
}

// clockOf reads the time of day that opens s, such as "7pm", "6:30" or 六点半, as one for a meal. It is "" if there is none.
func clockOf(s, meal string) string {
	hour, rest := wholeAt(s)
	minute := 0
	for _, mark := range []string{":", ".", "点"} {
		if after, ok := strings.CutPrefix(rest, mark); ok && strings.HasPrefix(after, "半") {
			minute = 30
		} else if ok {
			minute, _ = wholeAt(after)
		}
	}
	if hour == 0 {
		return ""
	} else if meal == meals.Dinner && hour < 12 || meal == meals.Lunch && hour < 10 {
		hour += 12
	}
	clock := fmt.Sprintf("%02d:%02d", hour, minute)
	if _, ok := cooking.ParseClock(clock); !ok {
		return ""
	}
	return clock
}

// wholeAt reads the digits or Chinese numeral that open s, and returns the rest.
func wholeAt(s string) (n int, rest string) {
	rest = strings.TrimLeft(s, "0123456789零一二两三四五六七八九十")
	if number, ok := text.ParseNumber(s[:len(s)-len(rest)]); ok {
		n, _ = number.Int()
	}
	return n, rest
}

package offline

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// A clause is a part of the message with one kind, and what it names.
type clause struct {
	intent.Clause
	index  int
	filled []filled
}

// filled is a mention in the role that the examples gave it.
type filled struct {
	mention.Mention
	role string
}

// all returns the mentions that fill {slot:role}, or {slot} for an empty role.
func (c clause) all(slot, role string) (found []mention.Mention) {
	for _, f := range c.filled {
		if f.Slot == slot && f.role == role {
			found = append(found, f.Mention)
		}
	}
	return found
}

// first returns the first of them, or the zero Mention.
func (c clause) first(slot, role string) mention.Mention {
	return append(c.all(slot, role), mention.Mention{})[0]
}

func (c clause) has(slot string) bool {
	return slices.ContainsFunc(c.filled, func(f filled) bool { return f.Slot == slot })
}

func (c clause) foods() []mention.Mention { return c.all(mention.Food, "") }

func (c clause) whens() []mention.Mention { return c.all(mention.When, "") }

func (c clause) is(kinds ...string) bool { return slices.Contains(kinds, c.Kind) }

// cued reports whether c has a cue of one of some classes.
func (c clause) cued(classes ...string) bool {
	return slices.ContainsFunc(c.Cues, func(q intent.Cue) bool { return slices.Contains(classes, q.Class) })
}

// strays reports whether it has one that no example of its kind has.
func (c clause) strays(classes ...string) bool {
	return slices.ContainsFunc(c.Cues, func(q intent.Cue) bool { return !q.Known && slices.Contains(classes, q.Class) })
}

// runsOn reports whether nothing separates c from the clause before it.
func (c clause) runsOn() bool { return c.Pause == intent.NoPause }

func names(mentions []mention.Mention) (all []string) {
	for _, m := range mentions {
		all = append(all, m.Name)
	}
	return all
}

// daysOf returns the days of some mentions, in order.
func daysOf(whens []mention.Mention) (days []civil.Date) {
	for _, w := range whens {
		days = append(days, w.Dates...)
	}
	slices.SortFunc(days, civil.Date.Compare)
	return slices.Compact(days)
}

// mealOf returns the one meal that some mentions name, or "".
func mealOf(whens []mention.Mention) (meal string) {
	for _, w := range whens {
		if w.Meal == mention.AllMeals || meal != "" && w.Meal != "" && w.Meal != meal {
			return ""
		} else if w.Meal != "" {
			meal = w.Meal
		}
	}
	return meal
}

// on returns a mention of some days and a meal.
func on(days []civil.Date, meal string) []mention.Mention {
	return []mention.Mention{{Dates: days, Meal: meal}}
}

func within[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(v T) bool { return !slices.Contains(all, v) })
}

func without[T comparable](all, some []T) []T {
	return list.Filter(all, func(v T) bool { return !slices.Contains(some, v) })
}

// days returns the days that c names, in any role.
func (c clause) days() []civil.Date {
	return daysOf(list.Map(c.filled, func(f filled) mention.Mention { return f.Mention }))
}

// daysIn returns the days of a list that joinDays wrote.
func daysIn(joined string) (days []civil.Date) {
	for written := range strings.SplitSeq(joined, ",") {
		if day, err := civil.ParseDate(written); err == nil {
			days = append(days, day)
		}
	}
	return days
}

// partOf reports whether a name is a shorter way to say another, as 汤 is for 紫菜蛋汤.
func partOf(name, whole string) bool {
	return strings.Contains(text.Fold(whole), strings.TrimSuffix(text.Fold(name), "s"))
}

package chat

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/text"
)

// warn says which plans a new allergy has withdrawn, and warns of the saved meals that it bears on. It also repeats
// the warnings of any saved dish that a model's answer names, since the model may have left them out.
func (r *report) warn(ctx context.Context, calls []kaopu.Call, answer string) error {
	replanned := slices.ContainsFunc(calls, func(c kaopu.Call) bool { return r.plans(c) && c.Error == "" })
	for _, slot := range withdrawn.Get(ctx) {
		if !replanned {
			r.say(r.Say("notice.withdrawn", slot.Words(r.Speaker)))
		}
	}
	allergy := statedAllergy.Get(ctx)
	if !allergy && !r.answered {
		return nil
	}
	listing, err := r.Meals.List(ctx, input.Period{})
	answer, worded := text.Key(answer), strings.Join(r.parts, "\n")
	for _, meal := range listing.Meals {
		for _, dish := range meal.Dishes {
			line := r.Aside(wording.Plain(dish.Title), dish.Cautions(r.Speaker)...)
			named := strings.Contains(answer, text.Key(dish.Title))
			if len(dish.Warnings) > 0 && !meal.Cooked && (allergy || named) && !strings.Contains(worded, line) {
				r.say(r.Say("meal.instead", meal.Slot.Words(r.Speaker), line))
			}
		}
	}
	if allergy && !slices.ContainsFunc(calls, func(c kaopu.Call) bool { return c.Name == "rememberPreference" }) {
		allergens, _ := diet.Stated(ctx)
		r.say(r.Say("notice.allergens", wording.Plain(r.List(allergens))))
		r.say(r.Say("notice.couldRemember"))
	}
	return err
}

package kitchen

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/civil"
)

// inspect answers "is there peanut in it?" by the check that an exclusion gets. No model words the answer.
func (r *reading) inspect(ctx context.Context) error {
	book, err := r.book(ctx)
	if err != nil {
		return err
	}
	dishes := r.inspected(book, today(ctx))
	if len(dishes) == 0 {
		r.askUser(r.say("ask.whichDish"))
		return nil
	}
	var lines []string
	for _, d := range dishes {
		findings := mapped(r.request.Wants, func(name string) string {
			switch fit := book.Check(d, []menu.Rule{{Exclusion: food.Exclude(name)}}, r.lang()); {
			case fit.Broken != nil:
				return r.say("inspect.has", name, fit.Broken.Word)
			case len(fit.LeaveOut) > 0:
				return r.say("inspect.optional", r.list(wordsOf(fit.LeaveOut)))
			case len(fit.Labels) > 0:
				return r.say("inspect.label", name, r.list(wordsOf(fit.Labels)))
			}
			return r.say("inspect.none", name)
		})
		lines = append(lines, plain(r.say("inspect.line", d.TitleIn(r.lang()), r.list(findings))))
	}
	r.Reply, r.settled = paragraphs(r.say("inspect.found"), bullets(lines)), true
	return nil
}

// inspected returns the dish that a question names, or those of the meal in hand, or else of the day's saved meals.
func (r *reading) inspected(book *menu.Book, today civil.Date) []*menu.Dish {
	q := r.request
	day := cmp.Or(q.Dates...)
	sittings := r.task.Shown
	if len(sittings) == 0 || !r.task.covers(q.Dates, string(q.Meal)) {
		sittings, day = mapped(r.saved, func(m savedMeal) sitting { return sittingOf(m.Meal) }), cmp.Or(day, today)
	}
	var dishes []*menu.Dish
	for _, s := range sittings {
		for i, id := range s.Dishes {
			pointed := q.Dish == nil || q.Dish.Position == i+1 || q.Dish.Position < 0 && i+1 == len(s.Dishes)
			if d := book.Dish(id); d != nil && pointed && (day.IsZero() || s.Date == day) && (q.Meal == "" || s.Mealtime == string(q.Meal)) {
				dishes = append(dishes, d)
			}
		}
	}
	if q.Query == "" {
		return dishes
	}
	found := book.Find(q.Query, r.lang())
	if i := slices.IndexFunc(found, func(d *menu.Dish) bool { return slices.Contains(dishes, d) }); i >= 0 {
		return found[i : i+1]
	}
	return found[:min(len(found), 3)]
}

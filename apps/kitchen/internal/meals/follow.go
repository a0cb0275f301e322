package meals

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/core"
)

// everything reads the whole plan.
func (m *Meals) everything(ctx context.Context) ([]Saved, error) {
	return m.Between(ctx, civil.Date{Year: 1, Month: 1, Day: 1}, input.LastDay)
}

// Has reports whether a saved meal has a dish.
func (m *Meals) Has(ctx context.Context, id string) (bool, error) {
	saved, err := m.everything(ctx)
	return slices.ContainsFunc(saved, func(s Saved) bool {
		return slices.ContainsFunc(s.Dishes, func(d recipes.Dish) bool { return d.ID == id })
	}), err
}

// Follow brings up to date the meals that are not yet cooked and use one of some recipes, which tx has just changed.
func (m *Meals) Follow(ctx context.Context, tx kaopu.Tx, ids []string) error {
	saved, err := m.everything(ctx)
	if saved = list.Filter(saved, func(s Saved) bool { return !s.Cooked && len(s.Dishes) > 0 }); err != nil || len(saved) == 0 {
		return err
	}
	book, err := m.recipes.Book(ctx)
	if err != nil {
		return err
	}
	for _, s := range saved {
		if !slices.ContainsFunc(s.Dishes, func(d recipes.Dish) bool { return book.Dish(d.ID) != nil && book.Uses(book.Dish(d.ID), ids) }) {
			continue
		}
		if err := remove(ctx, tx, s.Slot); err != nil {
			return err
		}
		if _, err := put(ctx, tx, s.following(book)); err != nil {
			return err
		}
	}
	return nil
}

// following returns the meal with its dishes and needs as the book now has them.
func (s Saved) following(book *menu.Book) Saved {
	// Where a recipe offers a choice, a pantry of what the meal already takes makes it choose as before.
	before, gone := s.Needs, false
	chosen := stock.NewLedger(list.Map(before, func(n stock.Need) stock.Lot { return stock.Lot{Food: n.Food} }))
	s.Dishes, s.Needs = slices.Clone(s.Dishes), nil
	for i, was := range s.Dishes {
		d := book.Dish(was.ID)
		if d == nil {
			gone = true
			continue
		}
		rules := list.Map(slices.Concat(s.Without, was.LeaveOut), func(name string) menu.Rule { return menu.Rule{Exclusion: food.Exclude(name)} })
		portions, lang := was.Servings, core.LanguageOf(was.Title)
		if portions == 0 {
			portions = s.Servings + s.Extra
		}
		s.Dishes[i] = recipes.DishOf(d, portions, lang)
		fit := book.Check(d, rules, lang)
		if s.Dishes[i].LeaveOut = menu.Words(fit.LeaveOut); fit.Broken != nil {
			s.Dishes[i].LeaveOut = append(s.Dishes[i].LeaveOut, fit.Broken.Word)
		}
		s.Needs = append(s.Needs, book.Needs(d, portions, menu.Setting{Day: s.Date, Language: lang, Rules: rules, Pantry: chosen})...)
	}
	if gone {
		// What a dish without a recipe took is not known apart, so every other food stays.
		s.Needs = append(s.Needs, list.Filter(before, func(old stock.Need) bool {
			return !slices.ContainsFunc(s.Needs, func(n stock.Need) bool { return n.Food == old.Food })
		})...)
	}
	return s
}

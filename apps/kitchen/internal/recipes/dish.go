package recipes

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/text"
)

// A Dish is a recipe in a meal or a list.
type Dish struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Source string `json:"source"`
	// Servings is how many people its amounts are for. Zero means that the recipe does not say, and is not scaled.
	Servings int `json:"servings,omitzero"`
	Minutes  int `json:"minutes,omitzero"`
	// Calories is the kilocalories in one serving, or zero if the recipe does not say.
	Calories int `json:"calories,omitzero"`
	recipe.Marks
	// LeaveOut names what the recipe allows and this meal must not have. The whole household sees it.
	LeaveOut []string `json:"leaveOut,omitempty"`
	// Warnings say where the dish goes against what its reader excludes. They are worked out for each reader, and never stored with a meal.
	Warnings []string `json:"warnings,omitempty"`
}

// DishOf returns a recipe as a dish for a number of people, or as written if that is zero.
func DishOf(d *menu.Dish, servings int, lang kaopu.Language) Dish {
	dish := Dish{ID: d.ID, Title: d.TitleIn(lang), Source: d.Source, Minutes: d.Minutes, Calories: d.Calories, Marks: d.Marks}
	if d.Servings > 0 {
		dish.Servings = cmp.Or(servings, d.Servings)
	}
	return dish
}

// Titles lists the dishes' titles, as plain text.
func Titles(s wording.Speaker, dishes []Dish) string {
	return s.List(list.Map(dishes, func(d Dish) string { return d.Title }))
}

// Cautions words what to leave out of the dish, and its warnings.
func (d Dish) Cautions(s wording.Speaker) (remarks []string) {
	if len(d.LeaveOut) > 0 {
		remarks = append(remarks, s.Say("dish.leaveOut", wording.Plain(s.List(d.LeaveOut))))
	}
	for _, warning := range d.Warnings {
		remarks = append(remarks, "⚠ "+wording.Plain(warning))
	}
	return remarks
}

// Remarks words the dish's time, calories and cautions.
func (d Dish) Remarks(s wording.Speaker) (remarks []string) {
	if d.Minutes > 0 {
		remarks = append(remarks, s.Say("dish.minutes", d.Minutes))
	}
	if d.Calories > 0 {
		remarks = append(remarks, s.Say("dish.calories", d.Calories))
	}
	return append(remarks, d.Cautions(s)...)
}

// A Checker checks dishes against rules. Every dish that is shown passes through one.
type Checker struct {
	wording.Speaker
	Book  *menu.Book
	Rules []menu.Rule
	// Unread is [diet.Limits.Unread].
	Unread []string
}

// Checker returns one for the caller's allergies and preferences as they are now, and for any exclusions given.
func (r *Recipes) Checker(ctx context.Context, said ...diet.Exclusion) (Checker, error) {
	book, err := r.Book(ctx)
	if err != nil {
		return Checker{}, err
	}
	limits, err := diet.Load(ctx, r.app, said...)
	return Checker{wording.For(ctx), book, limits.Rules, limits.Unread}, err
}

// Checked returns the dish with its Warnings and Marks set afresh.
func (c Checker) Checked(dish Dish) Dish {
	if dish.Marks = (recipe.Marks{}); c.Book != nil && c.Book.Dish(dish.ID) != nil {
		dish.Marks = c.Book.Dish(dish.ID).Marks
	}
	dish.Warnings = nil
	for _, preference := range c.Unread {
		dish.Warnings = append(dish.Warnings, c.Say("warning.unreadAllergy", preference))
	}
	if len(c.Rules) == 0 {
		return dish
	}
	d := c.Book.Dish(dish.ID)
	if d == nil {
		dish.Warnings = append(dish.Warnings, c.Say("warning.gone"))
		return dish
	}
	fit := c.Book.Check(d, c.Rules, c.Lang)
	for _, f := range fit.Breaks {
		dish.Warnings = append(dish.Warnings, c.Broken(f))
	}
	leaveOut := list.Filter(fit.LeaveOut, func(f menu.Finding) bool { return !slices.Contains(dish.LeaveOut, f.Word) })
	if len(leaveOut) > 0 {
		dish.Warnings = append(dish.Warnings, c.Say("dish.leaveOut", c.List(menu.Words(leaveOut))))
	}
	for _, f := range fit.Labels {
		dish.Warnings = append(dish.Warnings, c.Say("warning.label", f.Rule.Seal(c.word(f)), diet.KeptOut(c.Speaker, f.Rule)))
	}
	if unknown := c.unknown(fit); unknown != "" {
		dish.Warnings = append(dish.Warnings, unknown)
	}
	return dish
}

// Finds reports whether a dish's recipe has a food that a rule keeps out, even one that it can do without.
func (c Checker) Finds(dish Dish, rule menu.Rule) bool {
	d := c.Book.Dish(dish.ID)
	if d == nil {
		return false
	}
	fit := c.Book.Check(d, []menu.Rule{rule}, c.Lang)
	return fit.Broken != nil || len(fit.LeaveOut) > 0
}

// Broken words how a dish breaks a rule.
func (c Checker) Broken(f menu.Finding) string {
	if f.Rule.Food != nil && f.Rule.Food.Bans != nil {
		return c.Say("warning.diet", f.Rule.Seal(c.word(f)), f.Rule.Seal(f.Rule.Name(string(c.Lang))))
	}
	key := "warning.excluded"
	if !f.Certain() {
		key = "warning.mayContain"
	} else if f.Rule.Allergy {
		key = "warning.allergy"
	}
	return c.Say(key, f.Rule.Seal(c.word(f)), diet.KeptOut(c.Speaker, f.Rule))
}

// word returns the word that was found, or its food's name if the word is not in the reader's language.
func (c Checker) word(f menu.Finding) string {
	if text.HasHan(f.Word) == c.Lang.Chinese() {
		return f.Word
	}
	return food.Exclude(f.Word).Name(string(c.Lang))
}

func (c Checker) unknown(fit menu.Fit) string {
	if fit.Unread {
		return c.Say("warning.unread")
	}
	return c.Naming("warning.unknown", fit.Unknown)
}

// finding words whether a dish holds a food, by the check that an exclusion gets.
func (c Checker) finding(d *menu.Dish, name string) string {
	rule := menu.Rule{Exclusion: food.Exclude(name)}
	// The reader's allergy makes the check as strict as that of the warning beside it.
	rule.Allergy = slices.ContainsFunc(c.Rules, func(r menu.Rule) bool { return r.Allergy && diet.SameFood(r.Name("en"), name) })
	switch fit := c.Book.Check(d, []menu.Rule{rule}, c.Lang); {
	case fit.Broken != nil && fit.Broken.Certain():
		return c.Say("inspect.has", name, c.word(*fit.Broken))
	case len(fit.LeaveOut) > 0:
		labels := list.Map(slices.Concat(fit.Breaks, fit.Labels), func(f menu.Finding) string { return c.Say("warning.label", c.word(f), name) })
		return c.Aside(c.Say("inspect.optional", c.List(menu.Words(fit.LeaveOut))), labels...)
	case fit.Broken != nil:
		return c.Say("inspect.label", name, c.word(*fit.Broken))
	case len(fit.Labels) > 0:
		return c.Say("inspect.label", name, c.List(menu.Words(fit.Labels)))
	case len(fit.Unknown) > 0:
		return c.Aside(c.Say("inspect.unsure", name), c.unknown(fit))
	}
	return c.Say("inspect.none", name)
}

package pages

import (
	"net/http"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/notes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/web"
)

const (
	weekDays = 7
	// recipesShown is how many recipes a page lists.
	recipesShown = 48
)

type weekPage struct {
	Days           []planDay
	Previous, Next civil.Date
	// First is the first day that can still be planned.
	First civil.Date
	Empty bool
}

type planDay struct {
	Date        civil.Date
	Meals       []meals.Listed
	Today, Past bool
	HasDinner   bool
}

func (s site) weekPage(r *http.Request) (any, error) {
	ctx := r.Context()
	from, _, err := input.Period{From: r.FormValue("from")}.Resolve(ctx)
	if err != nil {
		return nil, err
	}
	saved, err := s.Meals.ListTool.Call(ctx, input.Period{From: from.String(), To: from.AddDays(weekDays - 1).String()})
	if err != nil {
		return nil, err
	}
	page := weekPage{Previous: from.AddDays(-weekDays), Next: from.AddDays(weekDays), First: from, Empty: len(saved.Meals) == 0}
	if from.Before(input.Today(ctx)) {
		page.First = input.Today(ctx)
	}
	for i := range weekDays {
		day := planDay{Date: from.AddDays(i)}
		day.Today, day.Past = day.Date == input.Today(ctx), day.Date.Before(input.Today(ctx))
		day.Meals = list.Filter(saved.Meals, func(m meals.Listed) bool { return m.Date == day.Date })
		day.HasDinner = slices.ContainsFunc(day.Meals, func(m meals.Listed) bool { return m.Mealtime == meals.Dinner })
		page.Days = append(page.Days, day)
	}
	return page, nil
}

type pantryPage struct {
	// Urgent holds what has expired or soon will.
	Urgent, Rest []pantry.Item
	Cookable     []recipes.Hit
}

func (s site) pantryPage(r *http.Request) (any, error) {
	contents, err := s.Pantry.Read(r.Context(), pantry.Query{})
	if err != nil {
		return nil, err
	}
	cookable, err := s.Recipes.CookNowTool.Call(r.Context(), recipes.CookNowRequest{})
	page := pantryPage{Cookable: cookable.Hits}
	pantry.SortByExpiry(contents.Items)
	for _, item := range contents.Items {
		if item.Expired || item.Soon {
			page.Urgent = append(page.Urgent, item)
		} else {
			page.Rest = append(page.Rest, item)
		}
	}
	return page, err
}

type recipesQuery struct {
	Query  string `json:"q,omitempty"`
	Course string `json:"course,omitempty"`
	Skip   int    `json:"skip,omitzero"`
}

type recipesPage struct {
	recipesQuery
	Courses        []recipe.Course
	Dishes         []listedDish
	Total          int
	Previous, Next int
	Notes          []notes.File
}

type listedDish struct {
	recipes.Dish
	Course   recipe.Course
	Foods    []string
	Imported bool
}

func (s site) recipesPage(r *http.Request) (any, error) {
	in, err := web.Input[recipesQuery](r)
	if err != nil {
		return nil, err
	}
	if len(in.Query) > input.MaxQuery {
		return nil, wording.For(r.Context()).Refuse(kaopu.Invalid, "error.query", input.MaxQuery)
	}
	checker, err := s.checker(r.Context())
	if err != nil {
		return nil, err
	}
	book, lang := checker.Book, checker.Lang
	dishes := recipes.Query{Query: in.Query, Course: in.Course}.Matching(book, lang)
	in.Skip = min(max(in.Skip, 0), len(dishes))
	page := recipesPage{recipesQuery: in, Courses: book.Courses(), Total: len(dishes), Previous: max(in.Skip-recipesShown, 0)}
	if dishes = dishes[in.Skip:]; len(dishes) > recipesShown {
		dishes, page.Next = dishes[:recipesShown], in.Skip+recipesShown
	}
	page.Dishes = list.Map(dishes, func(d *menu.Dish) listedDish {
		return listedDish{checker.Checked(recipes.DishOf(d, 0, lang)), d.Course, d.MainFoods(lang), d.Imported}
	})
	page.Notes, err = s.Notes.Files(r.Context())
	return page, err
}

type recipePage struct {
	recipes.Recipe
	Scaled      recipe.Recipe
	Ingredients []ingredientLine
	Imported    bool
	Version     string
}

// An ingredientLine has a Group if it is the first under that heading.
type ingredientLine struct{ Group, Text string }

func (s site) recipePage(r *http.Request) (any, error) {
	ctx := r.Context()
	in, err := web.Input[recipes.ShowRequest](r)
	if err != nil {
		return nil, err
	}
	book, err := s.Recipes.Book(ctx)
	if err != nil {
		return nil, err
	}
	d := book.Dish(r.PathValue("id"))
	if d == nil {
		return nil, wording.For(ctx).Refuse(kaopu.NotFound, "recipe.gone")
	}
	page := recipePage{Imported: d.Imported, Version: d.Recipe().Hash()}
	if page.Recipe, err = s.Recipes.ShowTool.Call(ctx, recipes.ShowRequest{Recipe: d.ID, Servings: in.Servings}); err != nil {
		return nil, err
	}
	page.Scaled, _ = d.Recipe().For(in.Servings, wording.For(ctx).Lang)
	for i, line := range page.Scaled.Ingredients {
		page.Ingredients = append(page.Ingredients, ingredientLine{Text: line.Words(page.Scaled.Language)})
		if i == 0 || line.Group != page.Scaled.Ingredients[i-1].Group {
			page.Ingredients[i].Group = line.Group
		}
	}
	return page, nil
}

type glance struct {
	// Next is the first saved meal that is still to be cooked.
	Next  *meals.Listed
	Soon  []string
	ToBuy int
}

func (s site) glance(r *http.Request) (any, error) {
	var g glance
	saved, err := s.Meals.ListTool.Call(r.Context(), input.Period{})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(saved.Meals, func(m meals.Listed) bool { return !m.Cooked }); i >= 0 {
		g.Next = &saved.Meals[i]
	}
	// The pantry's own page says so if it cannot be read.
	contents, _ := s.Pantry.Read(r.Context(), pantry.Query{})
	for _, item := range contents.Items {
		if item.Soon {
			g.Soon = append(g.Soon, item.Food)
		}
	}
	toBuy, err := s.Shopping.List(r.Context(), input.Period{})
	g.ToBuy = len(list.Filter(toBuy.Items, func(item shopping.Item) bool { return !item.Ticked && !item.Check }))
	return g, err
}

package kitchen

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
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
	Meals       []Meal
	Today, Past bool
	HasDinner   bool
}

func (k *Kitchen) weekPage(r *http.Request) (any, error) {
	ctx := r.Context()
	from, _, err := Period{From: r.FormValue("from")}.days(ctx)
	if err != nil {
		return nil, err
	}
	saved, err := k.listMeals.Call(ctx, Period{from.String(), from.AddDays(weekDays - 1).String()})
	if err != nil {
		return nil, err
	}
	page := weekPage{Previous: from.AddDays(-weekDays), Next: from.AddDays(weekDays), First: from, Empty: len(saved.Meals) == 0}
	if from.Before(today(ctx)) {
		page.First = today(ctx)
	}
	for i := range weekDays {
		day := planDay{Date: from.AddDays(i)}
		day.Today, day.Past = day.Date == today(ctx), day.Date.Before(today(ctx))
		day.Meals = slices.DeleteFunc(slices.Clone(saved.Meals), func(m Meal) bool { return m.Date != day.Date })
		day.HasDinner = slices.ContainsFunc(day.Meals, func(m Meal) bool { return m.Mealtime == dinner })
		page.Days = append(page.Days, day)
	}
	return page, nil
}

type pantryPage struct {
	// Urgent holds what has expired or soon will.
	Urgent, Rest []PantryItem
	Cookable     []RecipeHit
}

func (k *Kitchen) pantryPage(r *http.Request) (any, error) {
	pantry, err := k.readPantry.Call(r.Context(), struct{}{})
	if err != nil {
		return nil, err
	}
	cookable, err := k.cookNow.Call(r.Context(), CookNowRequest{})
	page := pantryPage{Cookable: cookable.Hits}
	never := new(lastDay.String())
	slices.SortStableFunc(pantry.Items, func(a, b PantryItem) int { return cmp.Compare(*cmp.Or(a.Expires, never), *cmp.Or(b.Expires, never)) })
	for _, item := range pantry.Items {
		if item.Expired || item.Soon {
			page.Urgent = append(page.Urgent, item)
		} else {
			page.Rest = append(page.Rest, item)
		}
	}
	return page, err
}

type shoppingPage struct {
	ShoppingList
	// Groups keep a ticked item in its place, so that nothing moves under a finger.
	Groups itemGroups
	Ticked []Item
	Caveat string
}

func (k *Kitchen) shoppingPage(r *http.Request) (any, error) {
	list, err := k.shoppingList.Call(r.Context(), Period{})
	// What is to be checked has a lot at home already, so it is not put away again.
	ticked := slices.DeleteFunc(slices.Clone(list.Items), func(item Item) bool { return !item.Ticked || item.Check })
	return shoppingPage{list, groupItems(list.Items), ticked, voiceOf(r.Context()).pantryCaveat(list.Status)}, err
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
}

type listedDish struct {
	Dish
	Course   recipe.Course
	Foods    []string
	Imported bool
}

func (k *Kitchen) recipesPage(r *http.Request) (any, error) {
	in, err := web.Input[recipesQuery](r)
	if err != nil {
		return nil, err
	}
	book, _, err := k.browsing(r.Context(), in.Query, nil)
	if err != nil {
		return nil, err
	}
	lang := voiceOf(r.Context()).lang()
	dishes := book.Browse(in.Query, recipe.Course(in.Course), lang)
	in.Skip = min(max(in.Skip, 0), len(dishes))
	page := recipesPage{recipesQuery: in, Courses: book.Courses(), Total: len(dishes), Previous: max(in.Skip-recipesShown, 0)}
	if dishes = dishes[in.Skip:]; len(dishes) > recipesShown {
		dishes, page.Next = dishes[:recipesShown], in.Skip+recipesShown
	}
	page.Dishes = mapped(dishes, func(d *menu.Dish) listedDish {
		return listedDish{dishOf(d, 0, lang), d.Course, d.MainFoods(lang), d.Imported}
	})
	return page, nil
}

type recipePage struct {
	Recipe
	Scaled      recipe.Recipe
	Ingredients []ingredientLine
	Imported    bool
}

// An ingredientLine has a Group if it is the first under that heading.
type ingredientLine struct{ Group, Text string }

func (k *Kitchen) recipePage(r *http.Request) (any, error) {
	ctx := r.Context()
	in, err := web.Input[RecipeRequest](r)
	if err != nil {
		return nil, err
	}
	book, err := k.book(ctx)
	if err != nil {
		return nil, err
	}
	d := book.Dish(r.PathValue("id"))
	if d == nil {
		return nil, voiceOf(ctx).refuse(kaopu.NotFound, "recipe.gone")
	}
	page := recipePage{Imported: d.Imported}
	if page.Recipe, err = k.showRecipe.Call(ctx, RecipeRequest{d.ID, in.Servings}); err != nil {
		return nil, err
	}
	page.Scaled, _ = d.Recipe().For(in.Servings, voiceOf(ctx).lang())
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
	Next  *Meal
	Soon  []string
	ToBuy int
}

func (k *Kitchen) glance(r *http.Request) (any, error) {
	var g glance
	saved, err := k.listMeals.Call(r.Context(), Period{})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(saved.Meals, func(m Meal) bool { return !m.Cooked }); i >= 0 {
		g.Next = &saved.Meals[i]
	}
	// The pantry's own page says so if it cannot be read.
	pantry, _ := k.readPantry.Call(r.Context(), struct{}{})
	for _, item := range pantry.Items {
		if item.Soon {
			g.Soon = append(g.Soon, item.Food)
		}
	}
	list, err := k.shoppingList.Call(r.Context(), Period{})
	g.ToBuy = len(slices.DeleteFunc(list.Items, func(item Item) bool { return item.Ticked || item.Check }))
	return g, err
}

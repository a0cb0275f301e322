package pages

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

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

// lotPage is the form for one row of the pantry, which opens as a sheet.
func (s site) lotPage(r *http.Request) (any, error) {
	contents, err := s.Pantry.Read(r.Context(), pantry.Query{})
	i := slices.IndexFunc(contents.Items, func(item pantry.Item) bool { return item.ID == r.PathValue("id") })
	if err != nil || i < 0 {
		return nil, cmp.Or(err, wording.For(r.Context()).Refuse(kaopu.NotFound, "stale.shown"))
	}
	return contents.Items[i], nil
}

type glance struct {
	// Next is the first saved meal that is still to be cooked.
	Next  *meals.Listed
	Soon  []string
	ToBuy int
}

func (s site) glance(r *http.Request) (any, error) {
	var g glance
	saved, err := s.Meals.ListTool.Call(r.Context(), meals.ListRequest{})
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

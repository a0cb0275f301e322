// Package pages draws the dinner assistant's week, pantry, shopping list and recipes, and its cards in chat.
package pages

import (
	"embed"
	"io"
	"net/http"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/exports"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/household"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/web"
)

//go:embed ui
var ui embed.FS

const (
	feedPattern = "GET /feeds/{key}/meals.ics"
	// feedDays is how far back the calendar feed reaches.
	feedDays = 60
)

type site struct {
	*household.Household
	files *exports.Tools
}

// Parts returns the pages and the calendar feed, to be registered.
func Parts(home *household.Household, files *exports.Tools) []kaopu.Part {
	s := site{home, files}
	return []kaopu.Part{&kaopu.Extension{Value: s.section()}, &kaopu.Extension{Value: s.feed()}, &kaopu.Extension{Value: s.pictures()}, &kaopu.Extension{Value: s.archive()}}
}

func (s site) section() web.Section {
	const week, stored, toBuy, book = "/kitchen/week", "/kitchen/pantry", "/kitchen/shopping", "/kitchen/recipes"
	return web.Section{
		Name: diet.Agent, Icon: "bowl", About: "about", Files: ui,
		Pages: []web.Page{
			{Path: "week", Title: "week", Icon: "calendar", Template: "week.html", Data: s.weekPage},
			{Path: "week/{date}/{meal}", Title: "cook", Template: "cook.html", Data: s.cookPage},
			{Path: "week/{date}/{meal}/swap", Title: "week.swap", Template: "swap.html", Data: s.swapPage},
			{Path: "pantry", Title: "pantry", Icon: "fridge", Template: "pantry.html", Data: s.pantryPage},
			{Path: "pantry/{id}", Title: "pantry", Template: "lot.html", Data: s.lotPage},
			{Path: "shopping", Title: "shopping", Icon: "cart", Template: "shopping.html", Data: s.shoppingPage, Offline: true},
			{Path: "recipes", Title: "recipes", Icon: "book", Template: "recipes.html", Data: s.recipesPage},
			{Path: "recipes/new", Title: "recipes", Template: "recipe-edit.html", Data: s.editPage},
			{Path: "recipes/{id}/edit", Title: "recipes", Template: "recipe-edit.html", Data: s.editPage},
			{Path: "recipes/{id}", Title: "recipes", Template: "recipe.html", Data: s.recipePage},
		},
		Glance: web.Page{Template: "glance.html", Data: s.glance},
		Downloads: []web.Download{
			{Path: "meals.ics", File: download(s.files.Calendar)},
			{Path: "recipes.json", File: download(s.files.Recipes)},
			{Path: "export/{table}", File: download(s.files.Table)},
		},
		Posts: []web.Post{{Path: "feed", Do: s.feedAddress}},
		Cards: []web.Card{
			{Kind: "meal", Template: "suggestion", Data: s.planCard},
			{Kind: "suggestions", Template: "suggestions", Data: web.Decode[[]string]},
			{Kind: "feed", Template: "feed", Data: web.Decode[string]},
		},
		Drafts: []web.DraftCard{
			draftCard(s.Meals.SaveAction, web.DraftCard{Title: "draft.saveMeal", Template: "plan", Data: s.planCard, Page: week}),
			draftCard(s.Meals.ChangeAction, web.DraftCard{Title: "draft.changePlan", Template: "changes", Data: s.changesCard, Page: week}),
			draftCard(s.Meals.EditAction, web.DraftCard{Title: "draft.changePlan", Template: "changes", Data: s.changesCard, Page: week}),
			draftCard(s.Meals.MoveAction, web.DraftCard{Title: "draft.moveMeal", Page: week}),
			draftCard(s.Meals.CancelAction, web.DraftCard{Title: "draft.cancelMeal", Page: week}),
			draftCard(s.Meals.CookedAction, web.DraftCard{Title: "draft.markCooked", Template: "changes", Data: s.changesCard, Page: stored}),
			draftCard(s.Pantry.UpdateAction, web.DraftCard{Title: "pantry", Page: stored}),
			draftCard(s.Pantry.EditAction, web.DraftCard{Title: "pantry", Page: stored}),
			draftCard(s.Pantry.SampleAction, web.DraftCard{Title: "pantry", Page: stored}),
			draftCard(s.Shopping.ChangeAction, web.DraftCard{Title: "shopping", Page: toBuy}),
			draftCard(s.Shopping.AddAction, web.DraftCard{Title: "shopping", Page: toBuy}),
			draftCard(s.Shopping.TickAction, web.DraftCard{Title: "shopping", Page: toBuy}),
			draftCard(s.Recipes.SaveAction, web.DraftCard{Title: "recipes", Template: "recipe-change", Data: s.recipeCard, Page: book}),
			draftCard(s.Recipes.EditAction, web.DraftCard{Title: "recipes", Template: "recipe-change", Data: s.recipeCard, Page: book}),
			draftCard(s.Recipes.RemoveAction, web.DraftCard{Title: "recipes", Page: book}),
			draftCard(s.Notes.RemoveAction, web.DraftCard{Title: "recipes.notes", Page: book}),
		},
		Trim: trim,
	}
}

// draftCard returns the card of an action's drafts, which leave the Drafts page once what they assumed has changed.
func draftCard[In, Content, Out any](action *kaopu.Action[In, Content, Out], card web.DraftCard) web.DraftCard {
	card.Action, card.Stale = action.Name, web.StaleBy(action.Verify)
	return card
}

func download[In any](tool *kaopu.Tool[In, exports.File]) func(*http.Request) (web.File, error) {
	return func(r *http.Request) (web.File, error) {
		in, err := web.Input[In](r)
		if err != nil {
			return web.File{}, err
		}
		file, err := tool.Call(r.Context(), in)
		return web.File{Name: file.Name, ContentType: file.ContentType, Content: []byte(file.Content)}, err
	}
}

// feed serves the plan to a calendar program, which signs in by the key in its address.
func (s site) feed() server.Route {
	return server.Route{Pattern: feedPattern, Access: server.Capability, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file, err := s.files.Calendar.Call(r.Context(), input.Period{From: input.Today(r.Context()).AddDays(-feedDays).String()})
		if err != nil {
			server.WriteError(w, r, err)
			return
		}
		w.Header().Set("Content-Type", file.ContentType)
		_, _ = io.WriteString(w, file.Content) // It fails only if the reader has gone.
	})}
}

func (s site) feedAddress(r *http.Request) (any, error) {
	accounts, err := server.OpenAccounts(r.Context(), s.App)
	if err != nil {
		return nil, err
	}
	path, err := accounts.Capability(r.Context(), feedPattern)
	return server.BaseURL(r) + path, err
}

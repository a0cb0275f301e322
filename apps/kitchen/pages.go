package kitchen

import (
	"context"
	"embed"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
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

func (k *Kitchen) section() web.Section {
	return web.Section{
		Name: Name, Icon: "bowl", About: "about", Files: ui,
		Pages: []web.Page{
			{Path: "week", Title: "week", Icon: "calendar", Template: "week.html", Data: k.weekPage},
			{Path: "pantry", Title: "pantry", Icon: "fridge", Template: "pantry.html", Data: k.pantryPage},
			{Path: "shopping", Title: "shopping", Icon: "cart", Template: "shopping.html", Data: k.shoppingPage},
			{Path: "recipes", Title: "recipes", Icon: "book", Template: "recipes.html", Data: k.recipesPage},
			{Path: "recipes/{id}", Title: "recipes", Template: "recipe.html", Data: k.recipePage},
		},
		Glance: web.Page{Template: "glance.html", Data: k.glance},
		Downloads: []web.Download{
			{Path: "meals.ics", File: download(k.exportCalendar)},
			{Path: "export/{table}", File: download(k.exportTable)},
		},
		Posts: []web.Post{{Path: "feed", Do: k.feedAddress}},
		Cards: []web.Card{
			{Kind: "meal", Template: "suggestion", Data: planCardOf},
			{Kind: "feed", Template: "feed", Data: web.Decode[string]},
		},
		Drafts: []web.DraftCard{
			{Action: k.saveMeal.Name, Title: "draft.saveMeal", Template: "plan", Data: planCardOf, Page: "/kitchen/week"},
			{Action: k.moveMeal.Name, Title: "draft.moveMeal", Page: "/kitchen/week"},
			{Action: k.cancelMeal.Name, Title: "draft.cancelMeal", Page: "/kitchen/week"},
			{Action: k.markCooked.Name, Title: "draft.markCooked", Page: "/kitchen/pantry"},
			{Action: k.updatePantry.Name, Title: "pantry", Page: "/kitchen/pantry"},
			{Action: k.loadSamplePantry.Name, Title: "pantry", Page: "/kitchen/pantry"},
			{Action: k.addShopping.Name, Title: "shopping", Page: "/kitchen/shopping"},
			{Action: k.tickShopping.Name, Title: "shopping", Page: "/kitchen/shopping"},
			{Action: k.removeRecipe.Name, Title: "recipes", Page: "/kitchen/recipes"},
		},
		Trim: trim,
	}
}

func download[In any](tool *kaopu.Tool[In, File]) func(*http.Request) (web.File, error) {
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
func (k *Kitchen) feed() server.Route {
	return server.Route{Pattern: feedPattern, Access: server.Capability, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file, err := k.exportCalendar.Call(r.Context(), Period{From: today(r.Context()).AddDays(-feedDays).String()})
		if err != nil {
			server.WriteError(w, r, err)
			return
		}
		w.Header().Set("Content-Type", file.ContentType)
		_, _ = io.WriteString(w, file.Content) // It fails only if the reader has gone.
	})}
}

func (k *Kitchen) feedAddress(r *http.Request) (any, error) {
	accounts, err := server.OpenAccounts(r.Context(), k.app)
	if err != nil {
		return nil, err
	}
	path, err := accounts.Capability(r.Context(), feedPattern)
	return server.BaseURL(r) + path, err
}

// trim leaves out of an answer's text what its cards show. The text may be in either language.
func trim(_ context.Context, answer *kaopu.Result) {
	var repeated []string
	for _, d := range answer.Drafts {
		repeated = append(repeated, d.Summary)
	}
	for _, v := range []voice{voice(kaopu.Chinese), voice(kaopu.English)} {
		repeated = append(repeated, v.say("draft.pending"))
		for _, card := range answer.Cards {
			repeated = append(repeated, v.plan(decoded[Plan](card.Data)))
		}
	}
	for _, text := range repeated {
		answer.Text = strings.TrimSpace(strings.Replace(answer.Text, text, "", 1))
	}
	if slices.ContainsFunc(answer.Drafts, func(d kaopu.Draft) bool { return d.Action == "saveMeal" }) {
		answer.Cards = nil
	}
}

// A planCard is a plan with its lists worded, as plain text.
type planCard struct {
	Plan
	Meals           []PlannedMeal
	Without, Wished []string
	Guessed, AtHome []string
	Lists           itemGroups
	Caveat          string
}

func planCardOf(ctx context.Context, data kaopu.JSON) (any, error) {
	v, p := voiceOf(ctx), decoded[Plan](data)
	return planCard{
		Plan: p, Meals: p.meals(), Without: mapped(p.Exclusions, v.exclusion), Wished: v.wishes(p.Wishes), Guessed: v.assumed(p),
		AtHome: mapped(p.FromPantry, Item.Brief), Lists: groupItems(p.Shopping), Caveat: v.pantryCaveat(p.Status),
	}, nil
}

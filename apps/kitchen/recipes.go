package kitchen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

const (
	defaultHits = 5
	// maxQuery is the longest search, in bytes.
	maxQuery = 3000
)

// A RecipeQuery searches titles, ingredients and tags. The thread's and the caller's exclusions always apply.
type RecipeQuery struct {
	Query   string   `json:"query"`
	TopK    int      `json:"topK,omitzero" minimum:"1" maximum:"100"`
	Exclude []string `json:"exclude,omitempty"`
}

// RecipeHits are recipes, best first.
type RecipeHits struct {
	Hits []RecipeHit `json:"hits"`
	// Excluded counts the matches passed over for an exclusion.
	Excluded int `json:"excluded,omitzero"`
	// Status is set if the pantry was read.
	Status PantryStatus `json:"pantry,omitempty"`
}

// A RecipeHit is a dish, with what the pantry lacks for it if the pantry was read.
type RecipeHit struct {
	Dish
	Missing []string `json:"missing,omitempty"`
}

// A CookNowRequest asks what the pantry is good for today.
type CookNowRequest struct {
	Servings   int      `json:"servings,omitzero" minimum:"1" maximum:"100"`
	Want       []string `json:"want,omitempty"`
	MaxMinutes int      `json:"maxMinutes,omitzero" minimum:"1"`
}

// A RecipeRequest names a recipe. Without Servings it is shown as written.
type RecipeRequest struct {
	Recipe   string `json:"recipe" jsonschema:"id or name"`
	Servings int    `json:"servings,omitzero" minimum:"1" maximum:"100"`
}

// A Recipe is a dish with its scaled ingredients and steps.
type Recipe struct {
	Dish
	// Warnings say where it goes against the caller's exclusions.
	Warnings []string `json:"warnings,omitempty"`
	Markdown string   `json:"markdown"`
}

// A RemoveRequest names an imported recipe by its ID.
type RemoveRequest struct {
	ID string `json:"id"`
}

func (k *Kitchen) defineRecipes() {
	k.searchRecipes = &kaopu.Tool[RecipeQuery, RecipeHits]{
		Name: "searchRecipes", Description: "Find recipes by name or food.", Run: k.findRecipes,
	}
	k.showRecipe = &kaopu.Tool[RecipeRequest, Recipe]{
		Name: "showRecipe", Description: "Get one recipe's scaled ingredients and steps.", Run: k.recipe,
	}
	k.cookNow = &kaopu.Tool[CookNowRequest, RecipeHits]{
		Name: "cookNow", Description: "List dishes that the food at home can make now.", Run: k.cookable,
		Claims: k.atHome,
	}
	k.removeRecipe = &kaopu.Action[RemoveRequest, Dish, Dish]{
		Name:        "removeRecipe",
		Description: "Draft removing an imported recipe. Saved meals keep their dishes.",
		Draft: func(ctx context.Context, in RemoveRequest) (Dish, error) {
			book, err := k.book(ctx)
			if err != nil {
				return Dish{}, err
			}
			if d := book.Dish(in.ID); d != nil && d.Imported {
				return dishOf(d, 0, voiceOf(ctx).lang()), nil
			}
			return Dish{}, voiceOf(ctx).refuse(kaopu.NotFound, "recipe.notImported", in.ID)
		},
		Summary: func(ctx context.Context, d Dish) string {
			return voiceOf(ctx).say("recipe.remove", plain(d.Title), plain(d.Source))
		},
		Commit: func(ctx context.Context, tx kaopu.Tx, d Dish) (Dish, error) {
			_, err := tx.Exec(ctx, `DELETE FROM kitchen_recipes WHERE tenant = $tenant AND id = $1`, d.ID)
			return d, cmp.Or(err, revise(ctx, tx, recipesPart))
		},
	}
}

// browsing returns the caller's recipes, and the limits in force with those added.
func (k *Kitchen) browsing(ctx context.Context, query string, exclude []string) (*menu.Book, limits, error) {
	v := voiceOf(ctx)
	if len(query) > maxQuery {
		return nil, limits{}, v.refuse(kaopu.Invalid, "error.query", maxQuery)
	}
	added, err := v.exclusionsOf(exclude)
	if err != nil {
		return nil, limits{}, err
	}
	book, err := k.book(ctx)
	if err != nil {
		return nil, limits{}, err
	}
	memory := remembered.Get(ctx)
	l, err := k.limits(ctx, slices.Concat(memory.exclusions(memory.current()), agendaOf.Get(ctx).Exclude, added))
	return book, l, err
}

func (k *Kitchen) findRecipes(ctx context.Context, in RecipeQuery) (RecipeHits, error) {
	ctx = speaking(ctx, in.Query)
	book, l, err := k.browsing(ctx, in.Query, in.Exclude)
	if err != nil {
		return RecipeHits{}, err
	}
	lang, limit := voiceOf(ctx).lang(), cmp.Or(in.TopK, defaultHits)
	var found RecipeHits
	var adapted []RecipeHit
	for _, d := range book.Search(in.Query, lang) {
		if len(found.Hits) == limit {
			break
		}
		fit, hit := book.Check(d, l.rules, lang), RecipeHit{Dish: dishOf(d, 0, lang)}
		switch hit.LeaveOut = wordsOf(fit.LeaveOut); {
		case fit.Broken != nil:
			found.Excluded++
		case len(fit.LeaveOut) > 0:
			adapted = append(adapted, hit)
		default:
			found.Hits = append(found.Hits, hit)
		}
	}
	found.Hits = append(found.Hits, adapted[:min(len(adapted), limit-len(found.Hits))]...)
	return found, nil
}

func wordsOf(findings []menu.Finding) []string {
	var words []string
	for _, f := range findings {
		if !slices.Contains(words, f.Word) {
			words = append(words, f.Word)
		}
	}
	return words
}

func (k *Kitchen) recipe(ctx context.Context, in RecipeRequest) (Recipe, error) {
	book, l, err := k.browsing(ctx, in.Recipe, nil)
	if err != nil {
		return Recipe{}, err
	}
	if d := book.Dish(in.Recipe); d != nil {
		ctx = speaking(ctx, d.Title)
	}
	v := voiceOf(speaking(ctx, in.Recipe))
	found := book.Find(in.Recipe, v.lang())
	if len(found) == 0 {
		return Recipe{}, v.refuse(kaopu.NotFound, "recipe.notFound", in.Recipe)
	}
	d := found[0]
	r := Recipe{Dish: dishOf(d, in.Servings, v.lang()), Markdown: d.Recipe().Markdown(in.Servings, v.lang())}
	fit := book.Check(d, l.rules, v.lang())
	if r.LeaveOut = wordsOf(fit.LeaveOut); fit.Broken != nil {
		r.Warnings = []string{v.say("recipe.breaks", fit.Broken.Word, fit.Broken.Rule.Name(string(v)))}
	} else if len(r.LeaveOut) > 0 {
		r.Warnings = []string{v.say("plan.leaveOut", r.Title, v.list(r.LeaveOut))}
	}
	return r, nil
}

func (k *Kitchen) cookable(ctx context.Context, in CookNowRequest) (RecipeHits, error) {
	book, l, err := k.browsing(ctx, strings.Join(in.Want, " "), nil)
	if err != nil {
		return RecipeHits{}, err
	}
	lots, status, err := k.lots(ctx)
	if err != nil {
		return RecipeHits{}, err
	}
	v, now := voiceOf(speaking(ctx, mapped(lots, func(l stock.Lot) string { return l.Food })...)), today(ctx)
	meals, err := k.meals(ctx, now.AddDays(-recentDays), lastDay)
	if err != nil {
		return RecipeHits{}, err
	}
	ask := menu.Ask{
		Setting:  menu.Setting{Day: now, Language: v.lang(), Rules: l.rules, Pantry: reserve(lots, meals, now)},
		Servings: cmp.Or(in.Servings, usualServings(l, meals)), MaxMinutes: in.MaxMinutes, Wants: in.Want, Likes: l.likes,
	}
	return RecipeHits{Status: status, Hits: mapped(book.Cookable(ask, defaultHits), func(d *menu.Dish) RecipeHit {
		hit := RecipeHit{Dish: dishOf(d, ask.Servings, v.lang()), Missing: mapped(book.Missing(d, ask.Servings, ask.Setting), v.lineName)}
		hit.LeaveOut = wordsOf(book.Check(d, l.rules, v.lang()).LeaveOut)
		return hit
	})}, nil
}

func (v voice) hits(found RecipeHits) string {
	switch {
	case found.Status == PantryNotSetUp:
		return v.pantry(Pantry{Status: found.Status}, nil)
	case len(found.Hits) == 0 && found.Status == PantryRead:
		return v.say("cookNow.none")
	case len(found.Hits) == 0 && found.Excluded > 0:
		return v.say("search.allExcluded", found.Excluded)
	case len(found.Hits) == 0:
		return v.say("search.none")
	}
	lines := mapped(found.Hits, func(hit RecipeHit) string {
		remarks := v.dishRemarks(hit.Dish)
		if len(hit.Missing) > 0 {
			remarks = append(remarks, v.say("cookNow.missing", plain(v.list(hit.Missing))))
		} else if found.Status == PantryRead {
			remarks = append(remarks, v.say("cookNow.ready"))
		}
		return v.aside(plain(hit.Title), remarks...)
	})
	if found.Status == PantryRead {
		return paragraphs(v.say("cookNow.found"), bullets(lines))
	}
	return paragraphs(v.say("search.found"), bullets(lines))
}

func (v voice) dishRemarks(d Dish) []string {
	var remarks []string
	if d.Minutes > 0 {
		remarks = append(remarks, v.say("dish.minutes", d.Minutes))
	}
	if len(d.LeaveOut) > 0 {
		remarks = append(remarks, v.say("dish.leaveOut", plain(v.list(d.LeaveOut))))
	}
	return remarks
}

func (v voice) recipe(r Recipe) string {
	return paragraphs(bullets(mapped(r.Warnings, plain)), r.Markdown, v.say("recipe.source", plain(r.Source)))
}

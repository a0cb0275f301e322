package pages

import (
	"context"
	"net/http"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/notes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/web"
)

// recipesShown is how many recipes a page lists.
const recipesShown = 48

type recipesQuery struct {
	Query  string `json:"q,omitempty"`
	Course string `json:"course,omitempty"`
	// Only is "favourite", "never" or "own".
	Only string `json:"only,omitempty"`
	Skip int    `json:"skip,omitzero"`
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
	Picture  string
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
	dishes = list.Filter(dishes, func(d *menu.Dish) bool {
		return in.Only == "" || in.Only == "favourite" && d.Favourite || in.Only == "never" && d.Never || in.Only == "own" && d.Imported
	})
	in.Skip = min(max(in.Skip, 0), len(dishes))
	page := recipesPage{recipesQuery: in, Courses: book.Courses(), Total: len(dishes), Previous: max(in.Skip-recipesShown, 0)}
	if dishes = dishes[in.Skip:]; len(dishes) > recipesShown {
		dishes, page.Next = dishes[:recipesShown], in.Skip+recipesShown
	}
	page.Dishes = list.Map(dishes, func(d *menu.Dish) listedDish {
		return listedDish{checker.Checked(recipes.DishOf(d, 0, lang)), d.Course, d.MainFoods(lang), d.Picture, d.Imported}
	})
	page.Notes, err = s.Notes.Files(r.Context())
	return page, err
}

type recipePage struct {
	recipes.Recipe
	Scaled      recipe.Recipe
	Ingredients []ingredientLine
	// A recipe that is both Imported and Starter is an edited starter.
	Imported, Starter, Written, Removed bool
	Version                             string
}

// An ingredientLine has a Group if it is the first under that heading.
// Part is the ID of the recipe that makes it, if any.
type ingredientLine struct{ Group, Text, Part string }

func (s site) recipePage(r *http.Request) (any, error) {
	ctx := r.Context()
	in, err := web.Input[recipes.ShowRequest](r)
	if err != nil {
		return nil, err
	}
	d, err := s.dishAt(r)
	if err != nil {
		return nil, err
	}
	page := recipePage{Imported: d.Imported, Removed: d.Removed, Version: d.Recipe().Hash()}
	page.Starter, page.Written = strings.HasPrefix(d.Source, "starter/"), strings.HasPrefix(d.Source, "written/")
	if page.Recipe, err = s.Recipes.ShowTool.Call(ctx, recipes.ShowRequest{Recipe: d.ID, Servings: in.Servings}); err != nil {
		return nil, err
	}
	book, err := s.Recipes.Book(ctx)
	if err != nil {
		return nil, err
	}
	page.Scaled, _ = d.Recipe().For(in.Servings, wording.For(ctx).Lang)
	for i, line := range page.Scaled.Ingredients {
		page.Ingredients = append(page.Ingredients, ingredientLine{Text: line.Words(page.Scaled.Language)})
		if part := book.Linked(line.Link); part != nil {
			page.Ingredients[i].Part = part.ID
		}
		if i == 0 || line.Group != page.Scaled.Ingredients[i-1].Group {
			page.Ingredients[i].Group = line.Group
		}
	}
	return page, nil
}

// dishAt returns the dish that a page's path names.
func (s site) dishAt(r *http.Request) (*menu.Dish, error) {
	book, err := s.Recipes.Book(r.Context())
	if err != nil {
		return nil, err
	}
	if d := book.Dish(r.PathValue("id")); d != nil {
		return d, nil
	}
	return nil, wording.For(r.Context()).Refuse(kaopu.NotFound, "recipe.gone")
}

type editPage struct {
	recipe.Form
	ID, Version, Picture string
	Courses              []recipe.Course
}

func (s site) editPage(r *http.Request) (any, error) {
	if r.PathValue("id") == "" {
		return editPage{Courses: recipe.Courses}, nil
	}
	d, err := s.dishAt(r)
	if err != nil {
		return nil, err
	}
	return editPage{d.Recipe().In(wording.For(r.Context()).Lang).Form(), d.ID, d.Recipe().Hash(), d.Picture, recipe.Courses}, nil
}

// recipeCard words a draft of a recipe, as Markdown.
func (s site) recipeCard(ctx context.Context, data kaopu.JSON) (any, error) {
	checker, err := s.checker(ctx)
	return pending.Decode[recipes.Change](data).Words(checker), err
}

// pictures serves a recipe's picture under the type of its content. The digest in the path lets a browser keep it.
func (s site) pictures() server.Route {
	return server.Route{Pattern: "GET /kitchen/pictures/{id}/{digest}", Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		picture, err := s.Recipes.Picture(r.Context(), r.PathValue("id"))
		if err != nil {
			server.WriteError(w, r, err)
			return
		}
		w.Header().Set("Content-Type", picture.Type())
		if picture.Digest() == r.PathValue("digest") {
			w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
		}
		_, _ = w.Write(picture) // It fails only if the reader has gone.
	})}
}

// archive streams every recipe with its picture, since the whole may not fit in memory.
func (s site) archive() server.Route {
	return server.Route{Pattern: "GET /kitchen/recipes.zip", Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		own, err := s.Recipes.Own(r.Context())
		if err != nil {
			server.WriteError(w, r, err)
			return
		}
		w.Header().Set("Content-Type", "application/zip")
		w.Header().Set("Content-Disposition", "attachment; filename=recipes.zip")
		err = recipe.ExportZip(w, own, func(of recipe.Recipe) (recipe.Picture, error) {
			if of.Picture == "" {
				return nil, nil
			}
			return s.Recipes.Picture(r.Context(), of.ID)
		})
		if err != nil {
			panic(http.ErrAbortHandler) // The download must fail, and not end as a short file.
		}
	})}
}

package recipes

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/revision"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// A SaveRequest is the input of saveRecipe. What it leaves out of a stored recipe stays as it is.
type SaveRequest struct {
	// Recipe is the ID or name of the recipe to change. Without it a recipe is added.
	Recipe string `json:"recipe,omitempty"`
	// URL is a page to import. With it, Title chooses among several recipes there.
	URL         string   `json:"url,omitempty"`
	Title       string   `json:"title,omitempty"`
	Servings    int      `json:"servings,omitzero"`
	Minutes     int      `json:"minutes,omitzero"`
	Ingredients []string `json:"ingredients,omitempty"`
	Steps       []string `json:"steps,omitempty"`
	Mark        string   `json:"mark,omitempty" enum:"favourite,never,none"`
}

// An EditRequest is the whole form of a recipe's page.
type EditRequest struct {
	// ID names the recipe, and Version what the page showed of it. Without an ID a recipe is added.
	ID      string `json:"id,omitempty"`
	Version string `json:"version,omitempty"`
	recipe.Form
	// Picture is a new picture, as a data URL.
	Picture       string `json:"picture,omitempty"`
	RemovePicture bool   `json:"removePicture,omitzero"`
}

// A Change is a recipe to store, or to mark, or both.
type Change struct {
	Dish
	// Was is the hash of the stored recipe, and WasTitle its title. They are empty for a new one.
	Was      string `json:"was,omitempty"`
	WasTitle string `json:"wasTitle,omitempty"`
	// Recipe is nil if only the mark changes.
	Recipe  *recipe.Recipe `json:"recipe,omitempty"`
	Picture recipe.Picture `json:"picture,omitempty"`
	Mark    string         `json:"mark,omitempty"`
}

var marksByName = map[string]recipe.Marks{"favourite": {Favourite: true}, "never": {Never: true}}

func changeAction[In any](r *Recipes, name, description string, draft func(context.Context, In) (Change, error)) *kaopu.Action[In, Change, Dish] {
	return &kaopu.Action[In, Change, Dish]{
		Name: name, Description: description, Draft: draft, Verify: r.verifyChange, Commit: r.commitChange,
		Summary: func(ctx context.Context, c Change) string {
			checker, err := r.Checker(ctx)
			if err != nil {
				s := wording.For(ctx)
				return wording.Paragraphs(c.Words(Checker{Speaker: s}), s.Say("error.unavailable"))
			}
			return c.Words(checker)
		},
		Replaces: func(newer, older Change) bool {
			return (newer.Recipe == nil) == (older.Recipe == nil) && (newer.ID == older.ID || newer.Was+older.Was == "" && newer.Title == older.Title)
		},
	}
}

// Words says what the change is, with the whole recipe and its warnings for the checker's reader.
func (c Change) Words(checker Checker) string {
	s := checker.Speaker
	var parts []string
	if c.Mark != "" {
		parts = append(parts, phrases.In(s.Lang, "summary."+strings.Replace(c.Mark, "none", "unmark", 1), wording.Plain(c.Title)))
	}
	if c.Recipe != nil {
		lead := phrases.In(s.Lang, "summary.add")
		if c.Was != "" {
			lead = phrases.In(s.Lang, "summary.change", wording.Plain(c.WasTitle))
		}
		checker.Book = menu.NewBook(nil, []recipe.Recipe{*c.Recipe}, nil)
		lead = wording.Paragraphs(lead, wording.Bullets(checker.Checked(c.Dish).Cautions(s)))
		// A draft's card has its own heading, so those of the recipe become smaller.
		parts = append(parts, lead, strings.ReplaceAll("##"+c.Recipe.Markdown(0, s.Lang), "\n## ", "\n#### "))
	}
	return wording.Paragraphs(parts...)
}

// changeOf returns the change that stores a recipe in place of old, which may be nil.
func changeOf(old *menu.Dish, r recipe.Recipe, picture recipe.Picture) Change {
	c := Change{Dish: Dish{ID: r.ID, Title: r.Title, Source: r.Source, Servings: r.Servings, Minutes: r.Minutes, Calories: r.Calories}, Recipe: &r, Picture: picture}
	if old != nil {
		c.Was, c.WasTitle = old.Recipe().Hash(), old.Title
	}
	return c
}

// edited returns the recipe that a form makes of old, or a new one if old is nil.
func edited(ctx context.Context, old *menu.Dish, change func(*recipe.Form)) (recipe.Recipe, error) {
	lang, r := wording.For(ctx).Lang, recipe.Recipe{ID: "own-" + strings.ToLower(revision.NewID())}
	if old != nil {
		r = old.Recipe().In(lang)
	}
	form := r.Form()
	change(&form)
	r, err := r.Edit(form, lang)
	if err != nil {
		return r, kaopu.Errorf(kaopu.Invalid, "%w", err)
	}
	r.Source = cmp.Or(r.Source, "written/"+r.ID)
	return r, nil
}

func (r *Recipes) draftEdit(ctx context.Context, in EditRequest) (Change, error) {
	ctx = wording.WithLanguageOf(ctx, in.Title)
	book, err := r.Book(ctx)
	if err != nil {
		return Change{}, err
	}
	old := book.Dish(in.ID)
	switch {
	case in.Version != "" && (old == nil || old.Recipe().Hash() != in.Version):
		return Change{}, wording.For(ctx).Refuse(kaopu.Stale, "stale.shown")
	case in.ID != "" && old == nil:
		return Change{}, wording.For(ctx).Refuse(kaopu.NotFound, "recipe.gone")
	}
	made, err := edited(ctx, old, func(f *recipe.Form) { *f = in.Form })
	picture := recipe.PictureAt(in.Picture)
	switch {
	case in.Picture != "" && picture.Type() == "":
		return Change{}, phrases.Errorf(ctx, kaopu.Invalid, "badPicture", recipe.MaxPictureMB)
	case in.Picture != "":
		made.Picture = picture.Digest()
	case in.RemovePicture:
		made.Picture = ""
	}
	return changeOf(old, made, picture), err
}

func (r *Recipes) draftSave(ctx context.Context, in SaveRequest) (Change, error) {
	ctx = wording.WithLanguageOf(ctx, in.Recipe, in.Title)
	book, err := r.Book(ctx)
	if err != nil {
		return Change{}, err
	}
	var c Change
	if in.URL != "" {
		c, err = r.draftFromWeb(ctx, book, in)
	} else {
		c, err = draftFromWords(ctx, book, in)
	}
	c.Mark = in.Mark
	return c, err
}

func draftFromWords(ctx context.Context, book *menu.Book, in SaveRequest) (Change, error) {
	// A model may name the recipe that it adds as it would a stored one, and the other way round.
	if len(in.Ingredients) == 0 && in.Recipe == "" {
		in.Recipe, in.Title = in.Title, ""
	}
	old, err := named(ctx, book, in.Recipe)
	if kaopu.CodeOf(err) == kaopu.NotFound && len(in.Ingredients) > 0 && len(in.Steps) > 0 {
		in.Title, err = cmp.Or(in.Title, in.Recipe), nil
	}
	if err != nil {
		return Change{}, err
	}
	lang := wording.For(ctx).Lang
	if old != nil && in.Title == "" && in.Servings == 0 && in.Minutes == 0 && len(in.Ingredients)+len(in.Steps) == 0 {
		if in.Mark == "" {
			return Change{}, phrases.Errorf(ctx, kaopu.Invalid, "same", old.TitleIn(lang))
		}
		return Change{Dish: DishOf(old, 0, lang)}, nil
	}
	made, err := edited(ctx, old, func(f *recipe.Form) {
		f.Title, f.Minutes = cmp.Or(in.Title, f.Title), cmp.Or(max(in.Minutes, 0), f.Minutes)
		f.Ingredients, f.Steps = cmp.Or(strings.Join(in.Ingredients, "\n"), f.Ingredients), cmp.Or(strings.Join(list.Map(in.Steps, strings.TrimSpace), "\n"), f.Steps)
		if in.Servings != 0 {
			f.Servings = strconv.Itoa(in.Servings)
		}
	})
	return changeOf(old, made, nil), err
}

// Titled returns the dishes whose whole title, in either language, is name.
func Titled(dishes []*menu.Dish, name string) []*menu.Dish {
	return list.Filter(dishes, func(d *menu.Dish) bool {
		return strings.EqualFold(d.Title, name) || strings.EqualFold(d.OtherTitle, name)
	})
}

// named returns the one dish that an ID or a name means, or nil for no name.
func named(ctx context.Context, book *menu.Book, name string) (*menu.Dish, error) {
	s := wording.For(ctx)
	if len(name) > input.MaxQuery {
		return nil, s.Refuse(kaopu.Invalid, "error.query", input.MaxQuery)
	}
	found := book.Find(name, s.Lang)
	if exact := Titled(found, name); len(exact) > 0 {
		found = exact
	}
	switch {
	case name == "":
		return nil, nil
	case len(found) == 0:
		return nil, s.Refuse(kaopu.NotFound, "recipe.notFound", name)
	case len(found) > 1:
		titles := list.Map(found[:min(len(found), defaultHits)], func(d *menu.Dish) string { return s.Aside(d.TitleIn(s.Lang), d.ID) })
		return nil, phrases.Errorf(ctx, kaopu.Invalid, "which", s.List(titles))
	}
	return found[0], nil
}

func (r *Recipes) draftFromWeb(ctx context.Context, book *menu.Book, in SaveRequest) (Change, error) {
	// Text that a model has read must not be able to make it send the household's data somewhere.
	if message := kaopu.TurnOf(ctx).Question(); message != "" && !strings.Contains(message, in.URL) {
		return Change{}, phrases.Errorf(ctx, kaopu.Invalid, "fetch.notGiven")
	}
	found, err := r.fromWeb(ctx, in.URL)
	if err != nil {
		return Change{}, err
	}
	chosen := slices.IndexFunc(found, func(f recipe.Fetched) bool { return len(found) == 1 || strings.EqualFold(f.Title, in.Title) })
	if chosen < 0 {
		titles := list.Map(found[:min(len(found), 2*defaultHits)], func(f recipe.Fetched) string { return f.Title })
		return Change{}, phrases.Errorf(ctx, kaopu.Invalid, "fetch.several", wording.For(ctx).List(titles))
	}
	made, picture := r.withPicture(ctx, found[chosen])
	old := live(book, made.ID)
	if old != nil && old.Recipe().Hash() == made.Hash() {
		return Change{}, phrases.Errorf(ctx, kaopu.Invalid, "have", old.Title)
	}
	return changeOf(old, made, picture), nil
}

func (r *Recipes) verifyChange(ctx context.Context, c Change) error {
	book, err := r.Book(ctx)
	if err != nil {
		return err
	}
	now := book.Dish(c.ID)
	switch {
	case c.Recipe == nil && now != nil:
	case c.Recipe == nil, c.Was == "" && live(book, c.ID) != nil, c.Was != "" && (now == nil || now.Recipe().Hash() != c.Was):
		return wording.For(ctx).Refuse(kaopu.Stale, "stale.shown")
	case now == nil && len(book.Dishes())-len(starterBook().Dishes()) >= maxRecipes:
		return phrases.Errorf(ctx, kaopu.Invalid, "tooMany", maxRecipes)
	}
	return nil
}

func (r *Recipes) commitChange(ctx context.Context, tx kaopu.Tx, c Change) (Dish, error) {
	if c.Mark != "" {
		c.Marks = marksByName[c.Mark]
		if err := putMarks(ctx, tx, c.ID, c.Marks); err != nil {
			return Dish{}, err
		}
	}
	if c.Recipe == nil {
		return c.Dish, r.changed(ctx, tx)
	}
	w, err := rowOf(*c.Recipe, "", c.Picture)
	if err == nil {
		err = w.put(ctx, tx)
	}
	if err != nil {
		return Dish{}, err
	}
	return c.Dish, r.changed(ctx, tx, c.ID)
}

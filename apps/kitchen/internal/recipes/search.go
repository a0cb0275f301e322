package recipes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

const defaultHits = 5

// Hits are recipes, best first.
type Hits struct {
	Hits []Hit `json:"hits"`
	// Excluded counts the matches passed over for an exclusion.
	Excluded int `json:"excluded,omitzero"`
	// Status is set if the pantry was read.
	Status pantry.Status `json:"pantry,omitempty"`
}

// A Hit is a dish, with what the pantry lacks for it if the pantry was read.
type Hit struct {
	Dish
	Missing []string `json:"missing,omitempty"`
}

// A CookNowRequest asks what the pantry is good for today.
type CookNowRequest struct {
	Servings   int      `json:"servings,omitzero" minimum:"1" maximum:"100"`
	Want       []string `json:"want,omitempty"`
	MaxMinutes int      `json:"maxMinutes,omitzero" minimum:"1"`
}

// A Recipe is a dish with its scaled ingredients and steps.
type Recipe struct {
	Dish
	Markdown string `json:"markdown"`
	// Findings answer the request's Check.
	Findings []string `json:"findings,omitempty"`
}

// browsing returns a checker for a search: the plan in hand and the message bind it too.
func (r *Recipes) browsing(ctx context.Context, query string, exclude []string) (Checker, error) {
	if len(query) > input.MaxQuery {
		return Checker{}, wording.For(ctx).Refuse(kaopu.Invalid, "error.query", input.MaxQuery)
	}
	given, err := diet.Parse(ctx, exclude)
	if err != nil {
		return Checker{}, err
	}
	return r.Checker(ctx, slices.Concat(diet.InHand(ctx), diet.Refused(ctx), given)...)
}

// Matching returns the dishes that a query asks for, best first, whatever is excluded. A query that is only a course
// or a cuisine browses that.
func (q Query) Matching(book *menu.Book, lang kaopu.Language) []*menu.Dish {
	course := recipe.Course(q.Course)
	// A cuisine narrows the other words, as in "Italian soups", unless together they name a dish.
	if words := strings.Fields(q.Query); len(words) > 1 && len(book.Find(q.Query, lang)) == 0 {
		if i := slices.IndexFunc(words, menu.IsCuisine); i >= 0 {
			q.Cuisine = cmp.Or(q.Cuisine, words[i])
			q.Query = strings.Join(slices.Delete(words, i, i+1), " ")
		}
	}
	if wish := book.Wish(q.Query, lang); wish.Course != "" || wish.Cuisine != "" {
		q.Query, course, q.Cuisine = "", cmp.Or(course, wish.Course), cmp.Or(q.Cuisine, wish.Cuisine)
	}
	return list.Filter(book.Browse(q.Query, course, lang), func(d *menu.Dish) bool {
		return (q.Cuisine == "" || d.OfCuisine(q.Cuisine)) && (q.MaxMinutes <= 0 || d.Minutes > 0 && d.Minutes <= q.MaxMinutes)
	})
}

func (r *Recipes) search(ctx context.Context, q Query) (Hits, error) {
	ctx = wording.WithLanguageOf(ctx, q.Query)
	c, err := r.browsing(ctx, q.Query+q.Cuisine, q.Exclude)
	if err != nil {
		return Hits{}, err
	}
	limit := cmp.Or(q.TopK, defaultHits)
	matches := q.Matching(c.Book, c.Lang)
	if q.AtHome {
		return r.cookable(ctx, c, list.Filter(matches, func(d *menu.Dish) bool { return q.Course != "" || d.Course.Dinner() }), menu.Ask{}, limit)
	}
	var found Hits
	var adapted []*menu.Dish
	for _, d := range matches {
		if len(found.Hits) == limit || ctx.Err() != nil {
			break
		}
		switch fit := c.Book.Check(d, c.Rules, c.Lang); {
		case fit.Broken != nil || fit.Unread:
			found.Excluded++
		case len(fit.LeaveOut) > 0:
			adapted = append(adapted, d)
		default:
			found.Hits = append(found.Hits, c.hit(d, 0))
		}
	}
	for _, d := range adapted[:min(len(adapted), limit-len(found.Hits))] {
		found.Hits = append(found.Hits, c.hit(d, 0))
	}
	return found, ctx.Err()
}

func (c Checker) hit(d *menu.Dish, servings int) Hit {
	return Hit{Dish: c.Checked(DishOf(d, servings, c.Lang))}
}

func (r *Recipes) cookNow(ctx context.Context, in CookNowRequest) (Hits, error) {
	c, err := r.browsing(ctx, strings.Join(in.Want, " "), nil)
	if err != nil {
		return Hits{}, err
	}
	dinners := list.Filter(c.Book.Dishes(), func(d *menu.Dish) bool { return d.Course.Dinner() })
	return r.cookable(ctx, c, dinners, menu.Ask{Servings: in.Servings, MaxMinutes: in.MaxMinutes, Wants: in.Want}, defaultHits)
}

func (r *Recipes) cookable(ctx context.Context, c Checker, among []*menu.Dish, ask menu.Ask, limit int) (Hits, error) {
	lots, status, err := r.pantry.Lots(ctx)
	if err != nil {
		return Hits{}, err
	}
	today := input.Today(ctx)
	reservations, err := r.pantry.Reservations(ctx, today.AddDays(-RecentDays))
	if err != nil {
		return Hits{}, err
	}
	limits, err := diet.Load(ctx, r.app)
	c.Speaker = wording.For(wording.WithLanguageOf(ctx, list.Map(lots, func(l stock.Lot) string { return l.Food })...))
	ask.Setting = menu.Setting{Day: today, Language: c.Lang, Rules: c.Rules, Pantry: pantry.Free(lots, reservations, today)}
	ask.Servings, ask.Likes = cmp.Or(ask.Servings, UsualServings(limits, reservations)), limits.Likes
	return Hits{Status: status, Hits: list.Map(c.Book.Cookable(ask, among, limit), func(d *menu.Dish) Hit {
		hit := c.hit(d, ask.Servings)
		hit.Missing = list.Map(c.Book.Missing(d, ask.Servings, ask.Setting), func(l stock.Line) string { return shopping.NameOf(c.Speaker, l) })
		return hit
	})}, err
}

// RecentDays is how far back a meal counts as recent.
const RecentDays = 14

// UsualServings is the remembered head count, or else the commonest of several saved meals, or else two.
func UsualServings(limits diet.Limits, saved []pantry.Reservation) int {
	usual, counts := 2, map[int]int{}
	for _, r := range saved {
		if counts[r.Servings]++; r.Servings > 0 && counts[r.Servings] > max(counts[usual], 1) {
			usual = r.Servings
		}
	}
	return cmp.Or(limits.Servings, usual)
}

func (r *Recipes) show(ctx context.Context, in ShowRequest) (Recipe, error) {
	if err := input.Names(ctx, in.Check); err != nil {
		return Recipe{}, err
	}
	c, err := r.browsing(ctx, in.Recipe, nil)
	if err != nil {
		return Recipe{}, err
	}
	if d := c.Book.Dish(in.Recipe); d != nil {
		ctx = wording.WithLanguageOf(ctx, d.Title)
	}
	c.Speaker = wording.For(wording.WithLanguageOf(ctx, in.Recipe))
	found := c.Book.Find(in.Recipe, c.Lang)
	if len(found) == 0 {
		return Recipe{}, c.Refuse(kaopu.NotFound, "recipe.notFound", in.Recipe)
	}
	d := found[0]
	shown := Recipe{Dish: c.hit(d, in.Servings).Dish, Markdown: d.Recipe().Markdown(in.Servings, c.Lang)}
	namesakes := list.Filter(found[1:], func(other *menu.Dish) bool { return strings.EqualFold(other.Title, d.Title) })
	for _, name := range in.Check {
		finding := c.finding(d, name)
		shown.Findings = append(shown.Findings, finding)
		for _, other := range namesakes { // The reader may mean any of them.
			if differs := c.finding(other, name); differs != finding {
				shown.Findings = append(shown.Findings, c.Say("recipe.namesake", wording.Plain(other.Source), differs))
			}
		}
	}
	return shown, nil
}

// Words returns the hits as an answer.
func (found Hits) Words(s wording.Speaker) string {
	switch {
	case found.Status == pantry.NotSetUp:
		return pantry.Contents{Status: found.Status}.Words(s)
	case len(found.Hits) == 0 && found.Status == pantry.Read:
		return s.Say("cookNow.none")
	case len(found.Hits) == 0 && found.Excluded > 0:
		return s.Say("search.allExcluded", found.Excluded)
	case len(found.Hits) == 0:
		return s.Say("search.none")
	}
	heading := "search.found"
	lines := list.Map(found.Hits, func(hit Hit) string {
		remarks := hit.Remarks(s)
		if len(hit.Missing) > 0 {
			remarks = append(remarks, s.Say("cookNow.missing", wording.Plain(s.List(hit.Missing))))
		} else if found.Status == pantry.Read {
			remarks = append(remarks, s.Say("cookNow.ready"))
		}
		return s.Aside(wording.Plain(hit.Title), remarks...)
	})
	if found.Status == pantry.Read {
		heading = "cookNow.found"
	}
	return wording.Paragraphs(s.Say(heading), wording.Bullets(lines))
}

// Words returns the recipe as an answer, or only the findings if it was checked for some foods.
func (r Recipe) Words(s wording.Speaker) string {
	if len(r.Findings) > 0 {
		return s.Aside(wording.Plain(s.Say("inspect.line", r.Title, s.List(r.Findings))), r.Cautions(s)...)
	}
	return wording.Paragraphs(wording.Bullets(r.Cautions(s)), r.Markdown, s.Say("recipe.source", wording.Plain(r.Source)))
}

package meals

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/text"
)

// A seat is one place of a meal that is being edited. It keeps Dish, or else is filled by Wish, in place of Was.
type seat struct {
	Dish string `json:"dish,omitempty"`
	Was  string `json:"was,omitempty"`
	Wish string `json:"wish,omitempty"`
}

// stated leaves out blank entries.
func (e DishEdits) stated() DishEdits {
	return DishEdits{Replace: stated(e.Replace), Remove: stated(e.Remove), Add: stated(e.Add)}
}

func stated(names []string) []string {
	return list.Filter(list.Map(names, strings.TrimSpace), func(name string) bool { return name != "" })
}

// A place is a dish's position among several meals.
type place struct{ meal, dish int }

// editSeats applies edits to the dishes of some meals, given by ID. The result is nil for a meal that stays as it is.
func editSeats(s wording.Speaker, book *menu.Book, dishes [][]string, edits DishEdits) ([][]seat, error) {
	pointed := func(pointers []string) (places []place, _ error) {
		for _, pointer := range pointers {
			found := placesOf(book, dishes, pointer, s.Lang)
			if len(found) == 0 {
				return nil, s.Refuse(kaopu.Invalid, "ask.whichDish", pointer)
			}
			places = append(places, found...)
		}
		return places, nil
	}
	replaced, err := pointed(edits.Replace)
	if err != nil {
		return nil, err
	}
	removed, err := pointed(edits.Remove)
	if err != nil {
		return nil, err
	}
	// Named dishes in place of all of them are the whole meal.
	whole := len(edits.Add) > 0 && len(dishes) == 1 && slices.Contains(edits.Replace, AllDishes)
	added, home := edits.Add, append(slices.Concat(replaced, removed), place{})[0].meal
	seated := make([][]seat, len(dishes))
	for i, ids := range dishes {
		var seats []seat
		for j, id := range ids {
			switch here := (place{i, j}); {
			case slices.Contains(replaced, here) && len(added) > 0:
				seats, added = append(seats, seat{Was: id, Wish: added[0]}), added[1:]
			case slices.Contains(removed, here) || whole:
			case slices.Contains(replaced, here):
				seats = append(seats, seat{Was: id})
			default:
				seats = append(seats, seat{Dish: id})
			}
		}
		if i == home && len(edits.Add) > len(replaced) {
			seats = append(seats, list.Map(edits.Add[len(replaced):], func(name string) seat { return seat{Wish: name} })...)
		}
		switch {
		case slices.Equal(seats, keepAll(ids)):
		case len(seats) == 0:
			return nil, s.Refuse(kaopu.Invalid, "edit.noDishLeft")
		case len(seats) > maxDishes:
			return nil, s.Refuse(kaopu.Invalid, "error.size", maxServings, maxDishes)
		default:
			seated[i] = seats
		}
	}
	return seated, nil
}

func keepAll(ids []string) []seat {
	return list.Map(ids, func(id string) seat { return seat{Dish: id} })
}

// placesOf returns the dishes that a pointer means: all of them, or the first that fits it best.
func placesOf(book *menu.Book, dishes [][]string, pointer string, lang kaopu.Language) (all []place) {
	for i, ids := range dishes {
		for j := range ids {
			all = append(all, place{i, j})
		}
	}
	if pointer == AllDishes {
		return all
	}
	position, err := strconv.Atoi(pointer)
	if pointer == LastDish {
		position, err = len(all), nil
	}
	if err == nil {
		if len(dishes) > 1 || position < 1 || position > len(all) {
			return nil
		}
		return all[position-1 : position]
	}
	if i := slices.IndexFunc(all, func(p place) bool { return dishes[p.meal][p.dish] == pointer }); i >= 0 {
		return all[i : i+1]
	}
	key, found, course := text.Key(pointer), book.Find(pointer, lang), menu.CourseOf(pointer)
	for _, fits := range []func(*menu.Dish) bool{
		func(d *menu.Dish) bool { return text.Key(d.Title) == key || text.Key(d.OtherTitle) == key },
		func(d *menu.Dish) bool { return strings.Contains(text.Key(d.Title+"\n"+d.OtherTitle), key) },
		func(d *menu.Dish) bool { return d.Course == course },
		func(d *menu.Dish) bool { return slices.Contains(found, d) },
		func(d *menu.Dish) bool { return book.Features(d, pointer) },
	} {
		for _, p := range all {
			if d := book.Dish(dishes[p.meal][p.dish]); d != nil && key != "" && fits(d) {
				return []place{p}
			}
		}
	}
	return nil
}

// fill returns a dish for each seat. What the planner picks also keeps the rules in avoid.
func (p *planner) fill(ask menu.Ask, seats []seat, avoid []menu.Rule) ([]*menu.Dish, error) {
	places := make([]menu.Seat, len(seats))
	for i, s := range seats {
		places[i] = menu.Seat{Dish: p.book.Dish(s.Dish), Was: p.book.Dish(s.Was)}
		if s.Dish != "" && places[i].Dish == nil {
			return nil, p.Refuse(kaopu.Invalid, "edit.recipeGone", i+1)
		}
		if s.Was != "" {
			ask.Passed = append(slices.Clip(ask.Passed), s.Was)
		}
		if s.Wish == "" || s.Wish == AnyDish {
			continue
		}
		wish := p.book.Wish(s.Wish, p.Lang)
		if places[i].Wish = wish; wish.Food == "" && wish.Course == "" && wish.Cuisine == "" && !wish.Light {
			var err error
			if places[i].Dish, err = p.allowed(s.Wish, wish.Dishes, ask.Rules); err != nil {
				return nil, err
			}
		}
	}
	ask.Rules = slices.Concat(ask.Rules, avoid)
	dishes := p.book.Fill(ask, places)
	for i, d := range dishes {
		switch {
		case d == nil && seats[i].Wish != "" && seats[i].Wish != AnyDish:
			return nil, p.Refuse(NothingFits, "plan.unmet", seats[i].Wish)
		case d == nil:
			return nil, p.Refuse(NothingFits, "plan.noRecipesLeft")
		case slices.Index(dishes, d) < i:
			return nil, p.Refuse(kaopu.Invalid, "edit.twice", d.TitleIn(p.Lang))
		}
	}
	return dishes, nil
}

// allowed returns the first of the dishes that a name can mean that keeps the rules, or says why there is none.
func (p *planner) allowed(name string, found []*menu.Dish, rules []menu.Rule) (*menu.Dish, error) {
	if len(found) == 0 {
		return nil, p.Refuse(kaopu.Invalid, "recipe.notFound", name)
	}
	// A dish that is named in full has no stand-in.
	if first := found[0]; first.ID == name || strings.EqualFold(first.TitleIn(p.Lang), name) {
		found = list.Filter(found, func(d *menu.Dish) bool { return d == first || d.TitleIn(p.Lang) == first.TitleIn(p.Lang) })
	}
	for _, d := range found {
		if !p.book.Check(d, rules, p.Lang).RulesOut(rules) {
			return d, nil
		}
	}
	title := found[0].TitleIn(p.Lang)
	if broken := p.book.Check(found[0], rules, p.Lang).Broken; broken != nil {
		return nil, p.Refuse(kaopu.Invalid, "plan.dishExcluded", title, broken.Rule.Seal(broken.Word), diet.KeptOut(p.Speaker, broken.Rule))
	}
	return nil, p.Refuse(kaopu.Invalid, "plan.dishUnread", title)
}

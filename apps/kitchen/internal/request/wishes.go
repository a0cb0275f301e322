package request

import (
	"slices"
	"strings"
)

// quickMinutes is what "something quick" means.
const quickMinutes = 30

// readWishes reads and masks what is asked of the meal as a whole, so that its negations are not taken for exclusions.
func (m *message) readWishes(r *Request) {
	r.UsePantry = is("pantry-use", m.masked)
	if is("quick", m.masked) {
		r.MaxMinutes = quickMinutes
	}
	for _, t := range lex(m.masked, "not-saving", "not-a-limit", "not-a-count", "save-yes", "save-no", "pantry-only",
		"hour-and-half", "half-hour", "minutes", "hours", "dishes-and-soup", "meat-and-veg", "dishes", "soup-no", "soup-yes", "not-light", "light") {
		switch t.rule {
		case "save-yes":
			if r.Save == Unsaid || is("correction", before(m.plain, span{t.end, t.end})) {
				r.Save = Yes
			}
		case "save-no":
			r.Save = No
		case "pantry-only":
			r.UsePantry, r.OnlyPantry = true, true
		case "hour-and-half":
			r.MaxMinutes = 90
		case "half-hour":
			r.MaxMinutes = 30
		case "minutes":
			r.MaxMinutes = t.number("n")
		case "hours":
			r.MaxMinutes = 60 * t.number("n")
		case "dishes-and-soup":
			r.DishCount, r.Soup = t.number("n")+1, Yes
		case "meat-and-veg":
			if r.DishCount = t.number("n") + t.number("m"); t.groups["soup"] != "" {
				r.DishCount, r.Soup = r.DishCount+1, Yes
			}
		case "dishes":
			r.DishCount = t.number("n")
		case "soup-no":
			r.Soup = No
		case "soup-yes":
			r.Soup = Yes
		case "light":
			r.Light = true
			continue // It may describe a food, so it ends no clause.
		default:
			continue
		}
		m.mask(t.span, maskWish)
	}
}

var ordinals = []string{"first", "second", "third", "fourth", "fifth", "sixth"}

// position returns the place of the dish that the message points at, as Dish.Position does, or 0.
func (m *message) position() int {
	for _, t := range find("ordinal", m.masked) {
		switch {
		case t.groups["last"] != "":
			return -1
		case t.groups["nth"] != "":
			return slices.Index(ordinals, t.groups["nth"]) + 1
		default:
			return t.number("n")
		}
	}
	return 0
}

// swap returns the dish that the message asks to replace, or nil.
func (m *message) swap(mentions []*mention) *Dish {
	asked := is("swap", m.masked)
	if i := slices.IndexFunc(mentions, (*mention).turnedDown); i >= 0 && (asked || mentions[i].dish) && m.position() == 0 {
		return &Dish{Name: m.written(mentions[i].span)}
	}
	if !asked {
		return nil
	}
	d := &Dish{Position: m.position()}
	if soup := find("soup", m.masked); d.Position == 0 && len(soup) > 0 {
		d.Name = strings.ToLower(m.written(soup[0].span))
	}
	d.All = *d == Dish{} && is("swap-all", m.masked)
	return d
}

func (f *mention) turnedDown() bool { return f.stance == banned && !f.allergy }

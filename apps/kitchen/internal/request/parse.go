package request

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu/civil"
)

// Parse reads a message sent at now, which must be in the sender's time zone. Titles are those of the sender's
// own dishes, which can then be wished for by name.
func Parse(text string, now time.Time, titles ...string) Request {
	today := civil.DateOf(now)
	m := newMessage(text)
	m.titles = titles
	r := Request{Lang: m.lang}
	days, meals := m.readDays(today)
	m.setDates(&r, days, today)
	r.Meal, r.Meals = m.chooseMeal(meals), m.listedMeals(meals)
	mentions := m.readMeal(&r)
	r.Swap = m.swap(mentions)
	if is("drop-dish", m.masked) {
		r.MoreDishes, r.Swap = -1, &Dish{Position: cmp.Or(m.position(), -1)}
	} else if is("add-dish", m.masked) {
		r.MoreDishes = 1
	}
	r.Share = is("share", m.plain) && !is("keep-private", m.plain)
	r.WhatIsFor = is("what-is-for", m.plain)

	switch r.Intent = m.intent(&r, today); r.Intent {
	case Plan:
		r.Swap = nil
	case Revise:
		// Turning down a dish of the draft does not rule out what it is made of.
		if i := slices.IndexFunc(mentions, (*mention).turnedDown); i >= 0 && mentions[i].dish {
			r.Exclude, r.Allow, r.Wants, r.Unclear, r.Dishes = nil, nil, nil, nil, nil
			m.setFoods(&r, slices.Delete(mentions, i, i+1))
		}
	case Move:
		m.setMove(&r, days, meals)
	case Inspect:
		return m.readInspection(r, mentions)
	case AddPantry, UsePantry, SetPantry, AddShopping:
		return m.readPantry(r, days, mentions)
	case ShowPantry:
		asked := m.readPantry(r, days, mentions)
		asked.Items, asked.Wants = nil, slices.DeleteFunc(m.allNames(mentions), func(name string) bool {
			return slices.ContainsFunc(asked.Exclude, func(e Exclusion) bool { return e.Food == name })
		})
		asked.Expiring = is("expiring", m.plain)
		return asked
	case CookNow, FindRecipe:
		r.Wants, r.Unclear = append(r.Wants, r.Unclear...), nil
		if r.Intent == FindRecipe {
			r.Query = m.searchQuery(&r)
		}
	case ShowRecipe:
		shown := Request{Intent: r.Intent, Lang: r.Lang, Exclude: r.Exclude, Servings: r.Servings, Dates: r.Dates}
		if position := m.position(); position != 0 {
			shown.Dish = &Dish{Position: position}
		} else if shown.Query = m.without("query-noise", m.dishClause(r.Exclude)); is("only-pointer", strings.ToLower(shown.Query)) {
			shown.Query, shown.Dish = "", &Dish{}
		}
		return shown
	case Question:
		return Request{Intent: r.Intent, Lang: r.Lang, Exclude: allergies(r.Exclude), Query: strings.TrimSpace(text)}
	case Remember:
		r.Query, r.Unclear = m.without("remember-noise", m.whole()), nil
		for i := range r.Exclude {
			r.Exclude[i].Lasting = true
		}
	case Forget:
		return Request{Intent: r.Intent, Lang: r.Lang, Allow: m.allNames(mentions), Query: m.without("forget-noise", m.whole())}
	case Confirm:
		if is("save", m.plain) {
			return Request{Intent: r.Intent, Lang: r.Lang, Save: Yes}
		}
		fallthrough
	case Reject, Share, Help, Thanks, Why, BoughtAll, Discard, Unknown:
		return Request{Intent: r.Intent, Lang: r.Lang}
	}
	return r
}

// readMeal reads who eats and what. Of its masks it leaves only those of the foods in the table.
func (m *message) readMeal(r *Request) []*mention {
	mentions := m.readMentions()
	outline := m.masked
	m.readWishes(r)
	m.readPeople(r)
	mentions = m.guessMentions(mentions)
	clauses := m.readStances(mentions)
	mentions = m.adoptTitles(mentions)
	m.doubt(clauses, mentions)
	m.setFoods(r, mentions)
	m.masked = outline
	return mentions
}

func (m *message) allNames(mentions []*mention) []string {
	var names []string
	for _, f := range mentions {
		names = append(names, m.names(f)...)
	}
	return slices.Compact(names)
}

func allergies(all []Exclusion) []Exclusion {
	return slices.DeleteFunc(slices.Clone(all), func(e Exclusion) bool { return !e.Allergy })
}

// dishClause returns the part of the message that names the dish to show, which must not run on into an exclusion.
func (m *message) dishClause(excluded []Exclusion) span {
	if asks := find("show-recipe", m.masked); len(excluded) > 0 && len(asks) > 0 {
		return m.clauseAround(asks[0].span, m.breaks(lex(m.masked, "stop")))
	}
	return m.whole()
}

// searchQuery returns the words to search recipes for, which must not name an excluded food.
func (m *message) searchQuery(r *Request) string {
	if len(r.Exclude) > 0 {
		return strings.Join(slices.Concat(r.Dishes, r.Wants), " ")
	}
	return m.without("query-noise", m.whole())
}

// SpeaksOfPlan reports whether a sentence has a word for a meal or for the plan.
func SpeaksOfPlan(text string) bool { return is("the-plan", newMessage(text).plain) }

// Hints says what a message may speak of, in words that the grammar need not understand.
type Hints struct{ Meal, Time, Swap bool }

// HintsIn returns the hints of a message.
func HintsIn(text string) Hints {
	plain := newMessage(text).plain
	return Hints{Meal: is("hints-meal", plain), Time: is("hints-time", plain), Swap: is("hints-swap", plain)}
}

// Preference is what a stored preference means for planning.
type Preference struct {
	Exclude  []Exclusion
	Likes    []string // foods and dishes
	Servings int
}

// ParsePreference reads the free text of a stored preference, such as "我对花生过敏". Nobody can be asked about it, so a
// food whose part is unclear is excluded.
func ParsePreference(text string) Preference {
	m := newMessage(text)
	var r Request
	m.readDays(civil.Date{Year: 2000, Month: time.January, Day: 1})
	m.readMeal(&r)
	for _, name := range r.Unclear {
		r.Exclude = append(r.Exclude, Exclusion{Food: name})
	}
	for i := range r.Exclude {
		r.Exclude[i].Lasting = true
	}
	return Preference{r.Exclude, slices.Concat(r.Wants, r.Dishes), r.Servings}
}

// ParseAnswer reads a bare reply to the question whether the meal may have a food: Yes for "可以" or "keep it", No for
// "不要" or "avoid it". It returns Unsaid for anything else, which the caller passes to Parse.
func ParseAnswer(text string) (want Want, allergy bool) {
	switch plain := newMessage(text).plain; {
	case len(plain) > reach:
	case is("answer-yes", plain) && !is("only-subject", plain):
		return Yes, false
	case is("answer-no", plain) && is("answer-denies", plain):
		return No, is("allergy", plain)
	}
	return Unsaid, false
}

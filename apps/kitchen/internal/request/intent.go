package request

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/civil"
)

// intent decides what the message asks for, given what r already holds.
// A head count marks a request for a meal, whatever else it speaks of.
func (m *message) intent(r *Request, today civil.Date) Intent {
	says := func(rule string) bool { return is(rule, m.masked) }
	heads := r.Servings > 0 || r.MoreServings != 0
	dated := len(r.Dates) > 0 || r.BadDate != ""
	ahead := slices.ContainsFunc(r.Dates, today.Before)
	excludes := len(r.Exclude) > 0
	foods := excludes || len(r.Wants)+len(r.Allow)+len(r.Unclear)+len(r.Dishes) > 0
	meal := heads || r.Meal != "" || says("plan") || r.DishCount > 0
	switch {
	case len(m.plain) < reach && is("confirm", m.plain):
		return Confirm
	case len(m.plain) < reach && is("reject", m.plain):
		return Reject
	case heads && !says("lasting"):
	case !foods && !meal && says("off-topic"):
		return Unknown
	case !foods && !dated && says("help"):
		return Help
	case !dated && says("forget"):
		return Forget
	case !foods && !dated && says("preferences"):
		return Preferences
	case !dated && !says("plan") && r.Meal == "" && (is("remember-noise", m.plain) || foods && says("lasting") && !says("question")):
		return Remember
	case heads:
	case !excludes && !says("plan-verb") && says("shopping") && !r.OnlyPantry:
		return Shopping
	case !excludes && says("show-plan") && r.Save != No:
		return ShowPlan
	case !excludes && (dated || r.Meal != "") && (says("move") || is("move", m.plain)):
		return Move
	case !foods && (dated || r.Meal != "") && says("cancel") && !says("plan-verb"):
		return Cancel
	case !ahead && !excludes && says("cooked"):
		return Cooked
	case !dated && says("cook-now"):
		return CookNow
	case !meal && !ahead && says("show-pantry") && !says("cook-now"):
		return ShowPantry
	case !meal && !says("wishes") && !says("question") && says("add-pantry") && (!excludes || !dated) && !says("allergy"):
		return AddPantry
	case !meal && !ahead && !says("wishes") && says("use-pantry") && !says("allergy") && !says("makes-ill") && !says("swap"):
		return UsePantry
	case dated && (meal || ahead):
	case says("show-recipe") && (len(r.Dishes) > 0 || m.position() != 0 || !says("technique")) && !says("search"):
		return ShowRecipe
	case says("find-recipe") && !says("plan-verb"):
		return FindRecipe
	case says("question") && !says("plan") && !says("asks-for-change"):
		return Question
	}
	changes := foods || heads || r.Swap != nil || r.MaxMinutes > 0 || r.Soup != Unsaid || r.Save != Unsaid || r.UsePantry || r.DishCount > 0
	switch {
	case says("plan") && r.Swap == nil, dated && says("plan"):
		return Plan
	case (dated || r.Meal != "") && !says("revise") && (r.Swap == nil || heads || excludes):
		return Plan
	case changes || dated || r.Meal != "":
		return Revise
	}
	return Unknown
}

// items splits a sentence about the pantry into one phrase for each food.
func (m *message) items() []string {
	text := m.masked
	for _, t := range find("item-whole", text) {
		text = overwrite(text, t.span, '_')
	}
	var items []string
	start := 0
	for _, b := range append(find("item-break", text), token{span: span{len(text), len(text)}}) {
		s := span{start, b.start}
		start = b.end
		if len(items) > 0 && !is("food", text[s.start:s.end]) && is("item-note", m.plain[s.start:s.end]) {
			items[len(items)-1] += " " + m.written(s)
		} else if phrase := m.without("item-noise", s); !is("only-filler", strings.Map(food.Fold, phrase)) {
			items = append(items, splitItems(phrase)...)
		}
	}
	return items
}

// splitItems divides a phrase that runs several foods together, such as "6个鸡蛋一斤五花肉" or "鸡蛋6个 牛奶2盒".
func splitItems(phrase string) []string {
	foods := food.Scan(phrase)
	amountFirst := is("amount-first", strings.Map(food.Fold, phrase)) && len(foods) > 0 && foods[0].Start > 0
	var items []string
	start := 0
	for i := 1; i < len(foods); i++ {
		between := phrase[foods[i-1].End:foods[i].Start]
		if oneName := food.Identify(phrase[foods[i-1].Start:foods[i].End]) != nil; strings.TrimSpace(between) == "" && (oneName || phrase[foods[i].Start] < 0x80) {
			continue
		}
		cut := foods[i].Start
		if amountFirst {
			cut = foods[i-1].End
		}
		items, start = append(items, strings.TrimSpace(phrase[start:cut])), cut
	}
	return append(items, strings.TrimSpace(phrase[start:]))
}

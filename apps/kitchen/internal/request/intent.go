package request

import (
	"slices"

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
	case len(m.plain) < reach && is("asks-saved", m.plain):
		return ShowPlan
	case len(m.plain) < reach && is("confirm", m.plain):
		return Confirm
	case len(m.plain) < reach && is("reject", m.plain):
		return Reject
	case !foods && !dated && says("only-share") && !says("keep-private"):
		return Share
	case len(m.plain) < reach && is("thanks", m.plain):
		return Thanks
	case heads && !dated && r.Meal == "" && says("show-recipe") && !says("plan") && !says("search"):
		return ShowRecipe
	case heads && !says("lasting"):
	case !foods && says("why"):
		return Why
	case !heads && m.inspection() != nil:
		return Inspect
	case !foods && !meal && says("bought-all"):
		return BoughtAll
	case !foods && !meal && says("discard-expired"):
		return Discard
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
	case !excludes && !meal && says("add-shopping") && !says("question") && !is("asks-what", m.plain):
		return AddShopping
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
	case !meal && !ahead && !says("wishes") && !says("question") && says("set-pantry"):
		return SetPantry
	case !meal && !says("wishes") && !says("question") && says("add-pantry") && (!excludes || !dated):
		return AddPantry
	case !meal && !ahead && !says("wishes") && (says("use-pantry") || says("none-at-home")) && !says("allergy") && !says("makes-ill") && !says("swap"):
		return UsePantry
	case dated && (meal || ahead):
	case says("show-recipe") && (len(r.Dishes) > 0 || m.position() != 0 || !says("technique")) && !says("search"):
		return ShowRecipe
	case says("find-recipe") && !says("plan-verb"):
		return FindRecipe
	case says("question") && !says("plan") && !says("asks-for-change"):
		return Question
	}
	changes := foods || heads || r.Swap != nil || r.MaxMinutes > 0 || r.Soup != Unsaid || r.Save != Unsaid || r.UsePantry || r.Light || r.DishCount > 0 || r.MoreDishes != 0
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

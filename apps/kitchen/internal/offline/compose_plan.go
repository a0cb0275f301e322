package offline

import (
	"cmp"
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/civil"
)

// plannedDays returns the days and meals of a new plan, and the days that each mention of the role "plan" stands for.
func (c *composer) plannedDays() (frame []mention.Mention, own map[int][]civil.Date) {
	var week []civil.Date
	for _, x := range c.with("plan", "week") {
		if len(x.Dates) > len(week) && !x.Weekday && (len(x.Dates) > 1 || x.Dates[0].Monday().After(c.today) && x.Start == c.with("plan", "week")[0].Start) {
			week = x.Dates
		}
	}
	resolve := func(x mention.Mention) []civil.Date {
		if x.Weekday && week != nil && !within(x.Dates, week) {
			return inWeekOf(week[0], x.Dates)
		}
		return x.Dates
	}
	own = map[int][]civil.Date{}
	var days, skipped []civil.Date
	for _, i := range c.indexes("plan") {
		own[i] = resolve(c.Mentions[i])
		days = append(days, own[i]...)
	}
	for _, x := range c.with("skip") {
		skipped = append(skipped, resolve(x)...)
	}
	// A night out is never planned, whatever role it was given.
	for _, q := range list.Filter(c.asRead, func(q clause) bool { return q.is("out", "skip") && exact(q) && q.cued(cueAct, cueDrop, cueNot) }) {
		for _, x := range list.Filter(q.whens(), func(x mention.Mention) bool { return len(x.Dates) == 1 && within(resolve(x), days) }) {
			skipped = append(skipped, resolve(x)...)
		}
	}
	days = daysOf(on(days, ""))
	for _, x := range c.Mentions { // A number of days that is not the plan's says that it was misread.
		if x.Slot == mention.Days && x.Count > len(days) && days != nil && c.with("length") == nil {
			return nil, nil
		}
	}
	for _, length := range c.with("length") {
		if days == nil || length.Count > mention.MaxDays || days[len(days)-1].Sub(days[0]) >= length.Count || daysOf(c.with("plan")[:1]) != nil && c.with("plan")[0].Dates[0] != days[0] {
			return nil, nil
		}
		for i := range length.Count {
			days = daysOf(on(append(days, days[0].AddDays(i)), ""))
		}
	}
	named := slices.Compact(list.Filter(list.Map(c.with("plan"), func(x mention.Mention) string { return x.Meal }), func(meal string) bool { return meal != "" }))
	if len(named) > 1 || !within(skipped, days) || skipped != nil && within(days, skipped) || slices.ContainsFunc(c.Mentions, func(x mention.Mention) bool {
		return x.MealNamed && x.Dates == nil && x.Meal != cmp.Or(cmp.Or(named...), meals.Dinner)
	}) {
		return nil, nil
	}
	return on(without(days, skipped), cmp.Or(named...)), own
}

func (c *composer) newMeals() error {
	frame, own := c.plannedDays()
	days := daysOf(frame)
	if frame == nil || days == nil && (daysOf(c.Mentions) != nil || slices.ContainsFunc(c.asRead, func(q clause) bool { return !exact(q) }) || c.savedOn([]civil.Date{c.today}, "") != nil || c.hand.Saved) || days != nil && days[0].Before(c.today) || c.savedOn(days, cmp.Or(mealOf(frame), meals.Dinner)) != nil {
		return errUnfit
	}
	// What has no role, such as a cuisine or a wish for something quick, is read from the clauses.
	for _, q := range c.asRead {
		q.filled = list.Filter(q.filled, func(f filled) bool { return modelOf(f.Mention) == "" })
		if !q.is("quick", "light", "use-pantry", "only-pantry", "wish", "no-save") || !exact(q) {
			q.Kind = "plan"
		}
		if err := c.readPlan(q); err != nil {
			return err
		}
	}
	if len(c.indexes("heads-some", "want-some", "refuse-some")) > 0 && slices.ContainsFunc(c.plan.parts, func(p *part) bool { return !p.empty() }) {
		return errUnfit // It may hold for only one of the days.
	}
	servings, ok := c.heads(0, "")
	whole := &part{total: true, Conditions: meals.Conditions{Servings: servings}}
	if !ok {
		return errUnfit
	}
	whole.Want, whole.Exclude = names(specific(c.with("want"))), slices.Compact(list.Map(c.with("refuse"), refusal))
	uncounted := whole.Servings == 0 && len(c.indexes("heads-some")) == 0 && slices.ContainsFunc(c.Mentions, func(x mention.Mention) bool { return x.Slot == mention.Number && x.Count > 1 })
	// "A couple and their baby" are more than two.
	for _, i := range c.indexes("heads") {
		at := c.tokenOf[i]
		uncounted = uncounted || slices.Contains(joiners, c.tokens[at+1].word) && c.tokens[at+2].word == "{who}"
	}
	if uncounted || slices.ContainsFunc(c.indexes("want", "want-some"), c.mayBeRefused) || slices.ContainsFunc(c.indexes("refuse", "refuse-some"), c.mayBeWanted) {
		return errUnfit
	}
	c.plan.parts = append(c.plan.parts, whole)
	if len(days) == 2 && whole.Want != nil { // "Chicken on Saturday and Sunday" is for both, while a longer plan spreads what is wanted.
		for _, day := range days {
			c.plan.parts = append(c.plan.parts, &part{scope: on([]civil.Date{day}, ""), Conditions: meals.Conditions{Want: whole.Want}})
		}
		whole.Want = nil
	}
	some := list.Filter(c.indexes("plan"), func(i int) bool { return own[i] != nil && len(own[i]) < len(days) })
	// A food that is said between the same pauses as only some of the days may be meant for those alone.
	for _, i := range c.indexes("want", "refuse") {
		var beside []civil.Date
		for _, j := range list.Filter(c.indexes("plan"), func(j int) bool { return c.stretchOf(j) == c.stretchOf(i) }) {
			beside = append(beside, own[j]...)
		}
		if beside != nil && !within(days, beside) && c.with("length") == nil {
			return errUnfit
		}
	}
	for _, i := range c.indexes("heads-some", "want-some", "refuse-some") {
		p := &part{scope: on(c.daysBeside(i, some, own), "")}
		switch x := c.Mentions[i]; c.roles[i] {
		case "heads-some":
			p.Servings = x.Count
		case "want-some":
			p.Want = []string{x.Name}
		default:
			p.Exclude = []string{refusal(x)}
		}
		if c.plan.parts = append(c.plan.parts, p); daysOf(p.scope) == nil || within(days, daysOf(p.scope)) || p.empty() {
			return errUnfit
		}
	}
	for _, f := range list.Filter(c.stances().Refused, isAllergy) {
		c.plan.whole.Allergies = append(c.plan.whole.Allergies, f.Food)
	}
	for _, p := range c.plan.parts {
		p.Exclude = c.stances().WithExceptions(p.Exclude)
	}
	parts, err := c.mergeParts(days)
	if err != nil {
		return err
	}
	c.clauses = nil
	return c.planMeal(parts, frame, false)
}

// mayBeRefused reports whether a food that the sense wants could be refused in a roundabout way, or be part of a longer name.
func (c *composer) mayBeRefused(i int) bool {
	x := c.Mentions[i]
	wanted := slices.ContainsFunc(c.stances().Wanted, func(name string) bool { return sameFood(name, x.Name) })
	asked := slices.ContainsFunc(c.asRead, func(q clause) bool {
		return q.Start <= x.Start && x.End <= q.End && q.is("plan", "heads", "item", stance.Want) && q.Unknown == nil && !q.cued(cueNot, cueDoubt)
	})
	return c.partOfName(i) || !x.Dish && !wanted && !asked && x.Start >= c.earlier
}

// mayBeWanted reports whether a food that the sense refuses may not be: the message allows it, or has no sign of a refusal.
func (c *composer) mayBeWanted(i int) bool {
	x, net := c.Mentions[i], c.stances()
	unsigned := net.Refused == nil && !slices.ContainsFunc(c.asRead, func(q clause) bool { return q.cued(cueNot, cueDrop) })
	allowed := slices.ContainsFunc(slices.Concat(net.Allowed, net.Wanted), func(name string) bool { return sameFood(name, x.Name) })
	return x.Slot == mention.Food && refusal(x) == x.Name && (unsigned || allowed || c.partOfName(i))
}

// refusal returns what a mention of the role "refuse" keeps out. A meal of only vegetable dishes is a vegetarian one.
func refusal(x mention.Mention) string {
	if menu.CourseOf(x.Name) == recipe.Vegetable {
		return "vegetarian"
	}
	return x.Name
}

// specific leaves out each food that another names more fully, as in "some soup, say the tomato soup".
func specific(foods []mention.Mention) (kept []mention.Mention) {
	for i, x := range foods {
		fuller := func(y mention.Mention) bool { return partOf(x.Name, y.Name) && !partOf(y.Name, x.Name) }
		if !slices.ContainsFunc(foods, fuller) && !slices.ContainsFunc(foods[:i], func(y mention.Mention) bool { return partOf(x.Name, y.Name) }) {
			kept = append(kept, x)
		}
	}
	return kept
}

// daysBeside returns the days that a condition is said of: those of the nearest list of days in its stretch.
func (c *composer) daysBeside(i int, whens []int, own map[int][]civil.Date) (days []civil.Date) {
	distance := func(j int) int { return max(c.tokenOf[j]-c.tokenOf[i], c.tokenOf[i]-c.tokenOf[j]) }
	beside := list.Filter(whens, func(j int) bool { return c.stretchOf(j) == c.stretchOf(i) })
	if len(beside) == 0 {
		beside = list.Filter(whens, func(j int) bool { return c.stretchOf(j) == c.stretchOf(i)-1 })
	}
	if len(beside) == 0 {
		return nil
	}
	// In a stretch with several, each condition goes with the day on the side where the stretch has its first.
	best := slices.MinFunc(beside, func(a, b int) int { return distance(a) - distance(b) })
	conditions := list.Filter(c.indexes("heads-some", "want-some", "refuse-some"), func(j int) bool { return c.stretchOf(j) == c.stretchOf(i) })
	if c.tokenOf[beside[0]] != c.tokenOf[beside[len(beside)-1]] && len(conditions) > 1 {
		if best = c.nearest(i, beside); conditions[0] < beside[0] {
			best = append(list.Filter(beside, func(j int) bool { return j > i }), best)[0]
		}
	}
	for _, j := range beside {
		if c.tokenOf[j] == c.tokenOf[best] {
			days = append(days, own[j]...)
		}
	}
	return daysOf(on(days, ""))
}

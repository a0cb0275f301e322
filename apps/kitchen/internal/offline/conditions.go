package offline

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/intent"
)

// quickMinutes is the limit for each dish of a meal that should be quick or simple.
const quickMinutes = 30

// A plan gathers what a message says about meals, before it is known whether they are new, in a draft or saved.
type plan struct {
	parts []*part
	off   []dayOff
	skip  []mention.Mention
	// whole holds what is said of the plan as a whole. Its days and conditions are in parts.
	whole meals.PlanRequest
}

// A part is what one clause asks of some meals.
type part struct {
	clause
	// whens are the clause's own days and meals. scope is those that it is about, and is nil for all.
	whens, scope []mention.Mention
	meals.Conditions
	meals.DishEdits
	// refused holds what Exclude was read from.
	refused []mention.Mention
	// guests and more are changes to the head count: people who were named, and a stated number.
	guests, more int
	// total says that Servings was stated, and not added up from the people who were named.
	total bool
}

func (p *part) edits() bool { return len(p.Replace)+len(p.Remove)+len(p.Add) > 0 }

// replans reports whether the part asks for what only choosing a meal afresh can give.
func (p *part) replans() bool { return len(p.Want)+p.MaxMinutes+p.DishCount > 0 || p.Cuisine != "" }

func (p *part) empty() bool { return !p.edits() && !p.replans() && len(p.Exclude)+p.Servings == 0 }

// beforeRest matches the words before a number of days that are only some of a plan's.
var beforeRest = regexp.MustCompile(`(\b(other|remaining) |(其他|其余|剩下|另外)的?)$`)

// newPart adds the part of a clause, with the conditions that mean the same in any kind.
func (r *reading) newPart(c clause) (*part, error) {
	p := &part{clause: c, whens: c.whens()}
	r.plan.parts = append(r.plan.parts, p)
	p.MaxMinutes, p.Cuisine = c.first(mention.Minutes, "").Count, c.first(mention.Cuisine, "").Name
	if length := c.first(mention.Days, ""); !beforeRest.MatchString(r.Text[:length.Start]) {
		r.plan.whole.Days = cmp.Or(r.plan.whole.Days, length.Count)
	}
	p.total = c.all(mention.Who, "eats") == nil
	var ok bool
	if p.Servings, ok = headCount(c); !ok && !c.is("more", "fewer") {
		return p, ask("ask.howMany")
	}
	return p, nil
}

// headCount returns the number of people that a clause names, or 0. It fails if it names some but not how many.
func headCount(c clause) (count int, ok bool) {
	totals := slices.Concat(c.all(mention.People, ""), c.all(mention.Number, "heads"))
	people := c.all(mention.Who, "eats")
	if c.is("more", "fewer") { // "Three friends are coming, so three more."
		totals = slices.CompactFunc(totals, func(a, b mention.Mention) bool { return a.Count == b.Count })
	}
	switch {
	case len(totals) > 1:
		return 0, false
	case len(totals) == 1 && (people == nil || people[0].Start < totals[0].Start && (totals[0].Count > 1 || c.is("more", "fewer"))):
		return totals[0].Count, totals[0].Count > 0
	case len(totals) == 1: // "the four of us and Grandma"
		count = totals[0].Count
	}
	for i, who := range people {
		if count += who.Count; who.Count == 0 || i > 0 && !who.Listed {
			return 0, false
		}
	}
	return count, true
}

// plans reports whether the message asks for a meal to be planned.
func (r *reading) plans() bool { return r.hasKind("plan", "whats-for", "heads") }

// perDay splits "4 on Saturday and 6 on Sunday" into a clause for each count. A count with no day of its own comes first.
func perDay(c clause) (each []clause) {
	counts := list.Filter(c.filled, isHeads)
	days := list.Filter(c.filled, func(f filled) bool { return f.Dates != nil })
	meal := list.Filter(c.filled, func(f filled) bool { return f.Slot == mention.When && f.Dates == nil || f.Slot == mention.Days })
	extra := len(counts) - len(days)
	if len(counts) < 2 || len(meal) > 1 || len(counts)+len(days)+len(meal) < len(c.filled) || extra != 0 && extra != 1 {
		return nil
	}
	for i, count := range counts {
		c.filled = append([]filled{count}, meal...)
		if i >= extra {
			c.filled = append(c.filled, days[i-extra])
		}
		each = append(each, c)
	}
	return each
}

func (r *reading) readPlan(c clause) error {
	if each := perDay(c); each != nil {
		return errors.Join(list.Map(each, r.readPlan)...)
	}
	dated := list.Filter(c.whens(), func(w mention.Mention) bool { return w.Dates != nil && !w.Listed })
	if len(dated) > 1 && (c.has(mention.Food) || c.has(mention.Diet)) {
		return notUnderstood(c) // The food may be meant for only one of the days.
	}
	p, err := r.newPart(c)
	p.Want, p.Exclude = names(c.foods()), names(c.all(mention.Diet, ""))
	if limit := c.first(mention.Calories, ""); limit.Count > 0 {
		p.Want = append(p.Want, r.Text[limit.Start:limit.End])
	}
	if dishes := c.first(mention.Dishes, ""); dishes.Count > 0 {
		if p.DishCount = dishes.Count; dishes.Soup {
			p.Want = append(p.Want, "soup")
		}
	}
	switch whole := &r.plan.whole; c.Kind {
	case "quick":
		p.MaxMinutes = cmp.Or(p.MaxMinutes, quickMinutes)
	case "light":
		p.Want = append(p.Want, "light")
	case "use-pantry":
		whole.Pantry = cmp.Or(whole.Pantry, "prefer")
	case "only-pantry":
		whole.Pantry = "only"
	case "wish":
		whole.Other = append(whole.Other, r.Original(c.Start, c.End))
	case "no-save":
		whole.Save = new(false)
	}
	return err
}

func (r *reading) readWhen(c clause) error {
	if r.fix.marked {
		return r.readMeant(c)
	}
	return r.readPlan(c)
}

func (r *reading) readGuests(c clause) error {
	p, err := r.newPart(c)
	count := p.Servings
	if p.Servings = 0; count == 0 && c.filled == nil {
		count = 1 // 加双筷子
	}
	if c.is("fewer") {
		count = -count
	}
	if c.all(mention.Who, "eats") == nil || c.has(mention.People) {
		p.more = count
	} else {
		p.guests = count
	}
	return err
}

// readStance reads foods that are refused, allowed or wanted.
func (r *reading) readStance(c clause) error {
	kind := stance.KindOf(r.raw, c.index)
	if kind == stance.Remark {
		return notUnderstood(c)
	}
	p, err := r.newPart(c)
	if days := daysOf(p.whens); r.refusedNext(c) && !c.is(stance.Refuse) || kind != stance.Want && days != nil && days[0].Before(r.today) {
		p.whens = nil // "We had chicken yesterday, so not that."
	}
	for _, f := range c.filled {
		if f.Slot != mention.Food && f.Slot != mention.Diet {
			continue
		}
		said := stance.InRole(kind, f.role)
		if said == stance.Allergy && r.stances().IsDish(f.Mention) {
			said = stance.Want
		}
		if said != stance.Allergy && said != stance.Refuse && r.stances().Allergic(f.Name) {
			continue // The allergy already binds the thread.
		}
		if said == stance.Allow && f.Dish && len(r.plan.off) > 0 {
			said = stance.Want // 都别做了，来个番茄炒蛋就行
		}
		switch said {
		case stance.Allergy:
			r.plan.whole.Allergies = append(r.plan.whole.Allergies, f.Name)
		case stance.Refuse:
			p.refused = append(p.refused, f.Mention)
			p.Exclude = append(p.Exclude, f.Name)
		case stance.Allow:
			r.plan.whole.Drop = append(r.plan.whole.Drop, f.Name)
		default:
			if f.Position || f.Slot == mention.Diet && kind != stance.Want || f.Amount.Unit().Measured() && !r.plans() { // A weight is bought or used.
				return notUnderstood(c)
			}
			p.Want = append(p.Want, f.Name)
		}
	}
	return err
}

// stances returns how the whole message stands towards its foods.
func (r *reading) stances() *stance.Reading {
	if r.stance == nil {
		r.stance = new(stance.Of(r.Message, r.raw))
	}
	return r.stance
}

// readRefuseIt has nothing left to do if the clause before named the food.
func (r *reading) readRefuseIt(c clause) error {
	if c.index > 0 && (r.refusedNext(r.clauses[c.index-1]) || r.clauses[c.index-1].is(stance.Refuse, stance.Allergy, stance.RefuseIt, "gone")) {
		return nil
	}
	return r.readNo(c)
}

func (r *reading) readWantIt(c clause) error {
	p, err := r.newPart(c)
	if p.Want = names(r.lastFoods); p.Want == nil {
		return notUnderstood(c)
	}
	return err
}

// aboutMeal reports whether a clause that could be about the shopping list is about a meal.
func (r *reading) aboutMeal(c clause) bool {
	return c.has(mention.When) || r.lastWhens != nil || r.plans() || r.revisable()
}

func (r *reading) editPart(c clause, dishes []mention.Mention) (*part, error) {
	p, err := r.newPart(c)
	if daysOf(p.whens) == nil && r.lastWhens == nil && !r.plans() && !r.revisable() && dishes != nil && !dishes[0].Position {
		if p.whens = r.whenServed(dishes); p.whens == nil && r.about.Day.IsZero() && !r.hand.Saved {
			return p, &doubt{key: "ask.whichDay", about: c}
		}
	}
	return p, err
}

func (r *reading) readReplace(c clause) error {
	old, next := c.foods(), c.all(mention.Food, "new")
	if old == nil && c.index > 0 && r.clauses[c.index-1].is(stance.Remark, stance.Aside) && r.whenServed(r.clauses[c.index-1].foods()) != nil {
		old = r.clauses[c.index-1].foods()[:1] // "The salmon is too dear, so do steak instead."
	}
	p, err := r.editPart(c, old)
	p.Replace, p.Add = names(old), names(next)
	if old == nil && next == nil && c.is("replace") {
		return notUnderstood(c)
	} else if c.is("another") {
		p.Replace = []string{"1"}
	} else if old == nil {
		p.Replace = []string{meals.AllDishes}
	}
	return err
}

func (r *reading) readAddDish(c clause) error {
	dishes, beside := c.foods(), c.all(mention.Food, "beside")
	if len(dishes) == 2 && strings.HasSuffix(r.Text[:dishes[1].End], dishes[0].Name+dishes[1].Name) && !dishes[0].Dish {
		dishes[0].Name, dishes = dishes[0].Name+dishes[1].Name, dishes[:1] // 番茄蛋汤 is one dish.
	}
	if len(dishes) == 2 && !dishes[1].Listed && r.whenServed(dishes[1:]) != nil {
		dishes, beside = dishes[:1], dishes[1:] // "Broccoli with the chicken" adds no chicken.
	}
	if !r.aboutMeal(c) && dishes != nil && beside == nil {
		c.Kind = "item"
		if r.about.Day.IsZero() && !r.hand.Saved || r.last.ID != "" {
			return r.readItem(c)
		}
	}
	p, err := r.editPart(c, beside)
	if p.Add = names(dishes); dishes == nil {
		p.Add = slices.Repeat([]string{meals.AnyDish}, min(max(c.first(mention.Dishes, "").Count, c.first(mention.Number, "").Count, 1), 12))
	}
	if slices.ContainsFunc(dishes, func(x mention.Mention) bool { return x.Amount.Unit().Measured() || x.Position }) {
		return notUnderstood(c)
	}
	return err
}

var oneDish, wholeMeal = regexp.MustCompile(`\b(dish|course|one)\b|菜|道`), regexp.MustCompile(`\bthat (meal|night)\b|那顿`)

func (r *reading) readRemove(c clause) error {
	dishes := c.foods()
	if dishes == nil && !c.has(mention.Dishes) && !oneDish.MatchString(r.Text[c.Start:c.End]) {
		if mealOf(c.whens()) == "" && !wholeMeal.MatchString(r.Text[c.Start:c.End]) {
			return notUnderstood(c)
		}
		c.Kind = "cancel"
		return r.readOff(c)
	}
	p, err := r.editPart(c, slices.Concat(c.all(mention.Food, "beside"), dishes))
	if p.Remove = names(dishes); dishes == nil {
		p.Remove = []string{meals.LastDish}
	}
	return err
}

// setScopes decides which meals each part is about, where it does not say so itself.
func (r *reading) setScopes() {
	parts := r.plan.parts
	counted := false
	for i, p := range parts {
		p.scope = p.whens
		var before []mention.Mention
		bare := false // the clause before only names a day, or gives a reason
		if p.index > 0 {
			c := r.clauses[p.index-1]
			before, bare = c.whens(), kinds[c.Kind].effect == harmless
			if i > 0 && parts[i-1].index == c.index {
				before, bare = parts[i-1].scope, parts[i-1].empty() && !c.is("plan") || p.edits()
			}
		}
		next := append(parts[i+1:len(parts):len(parts)], &part{})[0]
		switch {
		case daysOf(p.whens) != nil:
		case before != nil && (p.runsOn() || bare && p.Pause < intent.Stop || p.Servings > 0 && counted):
			p.scope = append(on(daysOf(before), cmp.Or(mealOf(p.whens), mealOf(before))), p.whens...)
		case next.is("when") && next.runsOn() && next.index == p.index+1:
			p.scope = next.whens
		}
		p.scope = r.inFrame(p.scope)
		counted = counted || p.Servings > 0
	}
}

package offline

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
)

// A correction mends what the message has just said, or else the pending draft.
type correction struct {
	// marked says that the message has said "sorry" or "不对".
	marked bool
	// follows says that the message corrects the pending draft, which therefore must not stay as it is.
	follows bool
	about   clause
	// The right values, and the wrong ones if they were named.
	whens, oldWhens, foods, oldFoods, sizes, oldSizes []mention.Mention
	// resent says that the requests hold the pending draft's, and replace it.
	resent    bool
	withdraws bool
}

func (r *reading) readOops(clause) error {
	r.fix.marked = true
	return nil
}

func (r *reading) readMeant(c clause) error {
	f := &r.fix
	sizes := slices.Concat(c.all(mention.Number, ""), c.all(mention.Number, "heads"), c.all(mention.People, ""))
	// A number or a day after a request for a meal, with no word of a mistake, is one more condition of it.
	if !f.marked && len(r.plan.parts) > 0 && c.foods() == nil && f.oldWhens == nil && !slices.ContainsFunc(c.filled, func(x filled) bool { return x.role == "old" }) {
		p, err := r.newPart(c)
		if len(sizes) > 0 {
			if p.Servings, f.marked = sizes[0].Count, c.Words > 1; p.Servings == 0 {
				return notUnderstood(c)
			}
		}
		return err
	}
	f.about = c
	f.whens, f.oldWhens = append(f.whens, c.whens()...), append(f.oldWhens, c.all(mention.When, "old")...)
	f.foods, f.oldFoods = append(f.foods, c.foods()...), append(f.oldFoods, c.all(mention.Food, "old")...)
	f.sizes, f.oldSizes = append(f.sizes, sizes...), append(f.oldSizes, c.all(mention.Number, "old")...)
	f.marked = true
	return nil
}

// readNo reads "no" or "never mind". Before other words it only marks a correction.
func (r *reading) readNo(c clause) error {
	acts := func(c clause) bool {
		return kinds[c.Kind].effect.drafts() && !c.is("no", "cancel-it", "negated", "refuse-it")
	}
	switch {
	case slices.ContainsFunc(r.clauses[c.index+1:], acts):
		r.fix.marked = true
	case slices.ContainsFunc(r.clauses[:c.index], acts):
		return notUnderstood(c)
	case len(r.hand.Asking) > 0 && c.Words == 1:
		r.call(planMeal, meals.PlanRequest{Revise: true, Conditions: meals.Conditions{Exclude: r.hand.Asking}})
	case r.last.ID != "":
		r.fix.withdraws = !r.fix.resent
	}
	return nil
}

// readNegated reads "don't cancel Wednesday". It changes nothing, but takes back a pending draft that would.
func (r *reading) readNegated(c clause) error {
	next := c.index + 1
	if next < len(r.clauses) && r.clauses[next].runsOn() && c.filled == nil {
		return notUnderstood(c)
	}
	if c.filled == nil && len(r.clauses) == next && r.last.ID != "" && !r.hasKind("plan", "heads", "meant") {
		r.fix.withdraws = len(r.plan.parts)+len(r.changes)+len(r.pantry) == 0
	}
	return nil
}

// resend starts the requests from those of the pending draft, which they then replace.
func (r *reading) resend() {
	if !r.fix.resent {
		asked := r.asked
		r.pantry, r.changes = slices.Concat(asked.pantry, r.pantry), slices.Concat(asked.changes, r.changes)
		r.list = shopping.Request{
			Add: slices.Concat(asked.list.Add, r.list.Add), Remove: slices.Concat(asked.list.Remove, r.list.Remove),
			Bought: slices.Concat(asked.list.Bought, r.list.Bought),
		}
		r.fix.resent = true
	}
}

// takeBack takes a food out of the pending draft, and reports whether it was there.
func (r *reading) takeBack(name string) bool {
	if indexOf(slices.Concat(r.asked.listed(), r.asked.list.Remove, foodsOf(r.asked.pantry)), name) < 0 {
		return false
	}
	r.resend()
	if i := indexOf(r.listed(), name); i >= 0 {
		r.list.Add = slices.Delete(r.list.Add, i, i+1)
	} else if i := indexOf(foodsOf(r.pantry), name); i >= 0 {
		r.pantry = slices.Delete(r.pantry, i, i+1)
	} else if i := indexOf(r.list.Remove, name); i >= 0 {
		r.list.Remove = slices.Delete(r.list.Remove, i, i+1)
	}
	return true
}

// leaveOut takes the foods and days that were said to be wrong out of the pending draft.
func (r *reading) leaveOut() error {
	f := &r.fix
	days, done := daysOf(f.oldWhens), true
	for _, x := range f.oldFoods {
		done = done && r.takeBack(x.Name)
	}
	switch {
	case days == nil:
	case r.last.Action == saveMeal && within(days, r.handDays()) && len(days) < len(r.handDays()):
		r.plan.skip = f.oldWhens
	case len(r.asked.changes) == 1 && within(days, daysIn(r.asked.changes[0].Date)) && len(days) < len(daysIn(r.asked.changes[0].Date)):
		r.resend()
		r.changes[0].Date = joinDays(without(daysIn(r.changes[0].Date), days))
	default:
		done = false
	}
	if !done {
		return ask("ask.whatToCorrect")
	}
	return nil
}

// correct puts the right values in place of the wrong ones.
func (r *reading) correct() error {
	f := &r.fix
	if len(f.whens)+len(f.foods)+len(f.sizes) == 0 {
		if f.follows && len(f.oldSizes) == 0 {
			return r.leaveOut()
		} else if len(f.oldWhens) > 0 && len(r.plan.parts) > 0 {
			r.plan.skip = append(r.plan.skip, list.Filter(r.inFrame(f.oldWhens), func(w mention.Mention) bool { return within(w.Dates, r.frameDays()) })...)
		} else if len(f.oldWhens)+len(f.oldFoods) > 0 && len(r.pantry)+len(r.changes)+len(r.plan.off) == 0 && isEmpty(r.list) {
			return notUnderstood(f.about)
		}
		return nil
	}
	if err := r.settleDaysOff(); err != nil {
		return err
	}
	r.plan.off = nil
	if len(r.pantry)+len(r.changes)+len(r.plan.parts) == 0 && isEmpty(r.list) {
		r.resend()
		f.resent = len(r.pantry)+len(r.changes) > 0 || !isEmpty(r.list)
	}
	var ok bool
	switch {
	case len(f.sizes) > 1 || len(f.foods) > 1 && len(f.oldFoods) > 0:
	case len(r.pantry) > 0:
		ok = r.correctPantry()
	case !isEmpty(r.list):
		ok = r.correctList()
	case len(r.changes) > 0:
		ok = r.correctChanges()
	default:
		return r.correctPlan()
	}
	if f.whens = nil; !ok {
		return ask("ask.whatToCorrect")
	}
	return nil
}

// target returns the index of the item that the correction is about, or -1.
func (f *correction) target(foods []string, sizes []amount.Amount) int {
	switch {
	case len(f.foods) == 1 && indexOf(foods, f.foods[0].Name) >= 0 && len(f.oldFoods) > 0:
		return -1 // The draft already has both.
	case len(f.oldFoods) > 0:
		return indexOf(foods, f.oldFoods[0].Name)
	case len(f.foods) == 1 && indexOf(foods, f.foods[0].Name) >= 0:
		return indexOf(foods, f.foods[0].Name)
	case len(foods) == 1 && len(f.foods) < 2:
		return 0
	case len(f.oldSizes) > 0:
		same := func(a amount.Amount) bool { return a.Number() == f.oldSizes[0].Amount.Number() }
		if len(list.Filter(sizes, same)) == 1 {
			return slices.IndexFunc(sizes, same)
		}
	}
	return -1
}

// mend returns an item with the correction's food and amount.
func (f *correction) mend(name string, size amount.Amount) (string, amount.Amount) {
	for _, x := range slices.Concat(f.foods, f.sizes) {
		if x.Slot == mention.Food && (f.oldFoods != nil || indexOf([]string{name}, x.Name) < 0) {
			name = x.Name
		}
		if x.Slot == mention.People { // "Four of them."
			x.Amount = amount.New(big.NewRat(int64(x.Count), 1), amount.Piece)
		}
		if x.Amount.Known() {
			size = inUnitOf(x.Amount, size)
		}
	}
	return name, size
}

// inUnitOf returns an amount that takes the place of an old one. A bare number keeps the old unit.
func inUnitOf(size, old amount.Amount) amount.Amount {
	if size.Known() && size.Unit() == amount.Piece && old.Known() {
		return amount.New(size.Rat(), old.Unit())
	}
	return size
}

func (r *reading) correctPantry() bool {
	f := &r.fix
	sizes := list.Map(r.pantry, func(c pantry.Change) amount.Amount {
		size, _ := amount.Parse(c.Amount)
		return size
	})
	i, days := f.target(foodsOf(r.pantry), sizes), daysOf(f.whens)
	if i < 0 || len(days) > 1 || days != nil && r.pantry[i].Op == pantry.Use {
		return false
	}
	c := &r.pantry[i]
	if len(f.sizes) > 0 && c.Op == pantry.Use && c.Amount+c.Fraction == "" {
		// After "all gone", a number may be what was used or what is left.
		if c.Op = pantry.Set; !slices.ContainsFunc(r.Verbs(), func(v mention.Verb) bool { return v.Class == "left" }) {
			return false
		}
	}
	name, size := f.mend(c.Food, sizes[i])
	c.Food, c.Amount, c.Expires = name, size.String(), cmp.Or(joinDays(days), c.Expires)
	if slices.ContainsFunc(slices.Concat(f.foods, f.sizes), func(x mention.Mention) bool { return x.Half || r.Text[x.Start:x.End] == "half" }) {
		c.Amount, c.Fraction = "", "1/2"
	} else if size.Known() {
		c.Fraction = ""
	}
	return c.Op != pantry.Add || c.Fraction == ""
}

func (r *reading) correctList() bool {
	lines := &r.list.Add
	if len(*lines) == 0 {
		lines = &r.list.Remove
	}
	parsed := list.Map(*lines, amount.ParseLine)
	i := r.fix.target(list.Map(parsed, func(l amount.Line) string { return l.Name }), list.Map(parsed, func(l amount.Line) amount.Amount { return l.Amount }))
	if i < 0 || r.fix.whens != nil {
		return false
	}
	(*lines)[i] = r.line(r.fix.mend(parsed[i].Name, parsed[i].Amount))
	return true
}

// towards matches the words before a day that a meal goes to, and possessive a day whose meal is meant.
var towards, possessive = regexp.MustCompile(`(\b(to|till|until|on) |[到至在去])$`), regexp.MustCompile(`^[^ ,]+('s|的|那顿)`)

// hasTarget reports whether a change takes a meal to another day.
func hasTarget(c meals.Change) bool { return c.Op == meals.Move || c.Op == meals.Copy }

func (r *reading) correctChanges() bool {
	f := &r.fix
	days, old := joinDays(daysOf(f.whens)), joinDays(daysOf(f.oldWhens))
	// The change is the one with the wrong day, or else with the day that is named again, or else the only one.
	named := cmp.Or(old, days)
	i := slices.IndexFunc(r.changes, func(c meals.Change) bool { return named != "" && strings.Contains(c.Date+c.To, named) })
	if i < 0 && (old != "" || len(r.changes) > 1) {
		return false
	}
	c := &r.changes[max(i, 0)]
	switch {
	case f.whens == nil:
	case old != "" && days != "":
		c.Date, c.To = strings.Replace(c.Date, old, days, 1), strings.Replace(c.To, old, days, 1)
	case c.Date == days && len(f.sizes)+len(f.foods) > 0:
	case len(f.sizes)+len(f.foods) > 0 && !hasTarget(*c), c.Op == meals.Exchange, len(r.changes) > 1:
		return false // Another day with another value may as well be one more change.
	case hasTarget(*c) && c.By == 0:
		if !r.correctEnd(c) {
			return false
		}
	case days == "":
		return false
	default:
		c.Date = days
	}
	if len(f.sizes) > 0 {
		if c.By != 0 || f.sizes[0].Count == 0 || c.Op != meals.Edit && f.sizes[0].Slot != mention.People {
			return false
		}
		c.Servings = f.sizes[0].Count
	}
	switch {
	case f.foods == nil:
	case len(f.foods) == 1 && r.drafted(f.foods[0]) && len(f.whens)+len(f.sizes) > 0: // It only says which change is meant.
	case len(c.Add) == 1:
		c.Add = names(f.foods)
	case len(c.Remove) == 1 && r.whenServed(f.foods) != nil:
		c.Remove = names(f.foods)
	default:
		return false
	}
	return true
}

// correctEnd puts the correction's day at one end of a move or a copy. A free day can only be the target. A day with a
// saved meal may be either end, so the words around it must say which.
func (r *reading) correctEnd(c *meals.Change) bool {
	w, days := r.fix.whens[0], daysOf(r.fix.whens)
	switch {
	case r.savedOn(days, "") == nil || joinDays(days) == c.Date || towards.MatchString(r.Text[:w.Start]):
		c.To, c.ToMeal = cmp.Or(joinDays(days), c.To), cmp.Or(mealOf(r.fix.whens), c.ToMeal)
	case len(days) == 1 && (strings.HasSuffix(r.Text[:w.Start], "from ") || possessive.MatchString(r.Text[w.Start:])):
		c.Date = joinDays(days)
	default:
		return false
	}
	return true
}

// correctPlan makes a part of the correction, for the plan of the message or the one in hand.
func (r *reading) correctPlan() error {
	f := &r.fix
	if len(r.plan.parts) == 0 && len(r.hand.Meals) == 0 && (r.about.Day.IsZero() || f.sizes == nil) {
		return &doubt{key: "nothingAsked", about: f.about}
	}
	p := &part{clause: f.about}
	if len(f.sizes) > 0 {
		if p.Servings = f.sizes[0].Count; p.Servings == 0 {
			return notUnderstood(f.about)
		}
		// "Make Friday 6" is about that day of a longer plan.
		if f.oldWhens == nil && len(r.handDays()) > 1 && within(daysOf(r.inFrame(f.whens)), r.handDays()) {
			p.whens, f.whens = f.whens, nil
		}
	}
	switch asked := r.hand.Wishes.Dishes; {
	case f.oldFoods != nil:
		p.Replace, p.Add = names(f.oldFoods), names(f.foods)
	case f.foods == nil:
	case f.follows && len(asked) == 1 && !r.drafted(f.foods[0]): // Another dish takes the place of the one that was asked for.
		p.Replace, p.Add = asked, names(f.foods)
	case f.follows && (len(r.hand.Wishes.Wants)+len(asked) != 1 || r.stances().Refused != nil):
		return ask("ask.whatToCorrect") // It may as well be a food to keep out.
	default:
		p.Want = names(f.foods)
	}
	r.plan.parts = append(r.plan.parts, p)
	if f.whens == nil {
		return nil
	}
	whens, meal := f.whens, mealOf(f.whens)
	f.whens = nil
	before := r.frameDays()
	if f.follows {
		before = r.handDays()
	}
	days := daysOf(whens)
	if whens[0].Weekday && len(before) > 0 && before[0].Sub(r.today) >= 7 { // "Next Saturday", then "sorry, Sunday".
		days = inWeekOf(before[0], days)
	}
	if len(r.hand.Meals) > len(r.handDays()) && f.follows {
		return ask("ask.whatToCorrect") // It has several meals a day.
	} else if len(before) > 1 && len(days) == 1 {
		if len(f.oldWhens) == 0 {
			return ask("ask.whatToCorrect")
		}
		days = daysOf(on(append(without(before, daysOf(r.inFrame(f.oldWhens))), days...), ""))
	} else if days == nil {
		days = daysOf(r.frame())
	}
	f.whens = on(days, cmp.Or(meal, mealOf(r.frame())))
	return nil
}

func clears(c meals.Change) bool {
	return c.Op == meals.Cancel || c.Op == meals.Off || c.Op == meals.Leftovers
}

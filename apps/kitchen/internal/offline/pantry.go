package offline

import (
	"regexp"
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/text"
)

func sameFood(a, b string) bool {
	f, g := food.Lookup(a), food.Lookup(b)
	return text.Key(a) == text.Key(b) || food.Identity(a) == food.Identity(b) || f != nil && f == g
}

// indexOf returns the index of the name that is the food, or else of the only one that is a kind of it, or -1.
func indexOf(names []string, name string) int {
	if i := slices.IndexFunc(names, func(other string) bool { return sameFood(name, other) }); i >= 0 {
		return i
	}
	kindOf := func(other string) bool { return food.Identify(other).Is(food.Lookup(name)) }
	if len(list.Filter(names, kindOf)) != 1 {
		return -1
	}
	return slices.IndexFunc(names, kindOf)
}

func foodsOf(changes []pantry.Change) []string {
	return list.Map(changes, func(c pantry.Change) string { return c.Food })
}

// afterAnd matches the text before a name that goes on with a list.
var afterAnd = regexp.MustCompile(`\band (some |an? )?$`)

// readStock reads "we're out of rice" or "we have eggs" as a condition of the meal that the message plans, if the pantry
// does not hold the food. Any other report on food is left to the message's sense.
func (r *reading) readStock(c clause) error {
	foods := c.foods()
	if c.is("left") && foods != nil && foods[0].Vague && len(r.clauses) == 1 {
		c.Kind = "show-pantry" // 还剩几个鸡蛋 asks, and "we have a few eggs" gives nothing to store.
		return r.lookUp(c)
	} else if c.is("left") && foods != nil && foods[0].Dish && !foods[0].Measured() && r.plans() { // "We'll have mapo tofu."
		return r.readPlan(c)
	}
	if !r.plans() || foods == nil || slices.ContainsFunc(foods, func(x mention.Mention) bool { return x.Measured() || c.is("gone") && indexOf(r.atHome, x.Name) >= 0 }) {
		return notUnderstood(c)
	}
	p, err := r.newPart(c)
	if p.whens = nil; c.is("left") {
		p.Want = names(foods)
	} else {
		p.Exclude = names(foods)
	}
	return err
}

// readStored reads where foods of the pantry are.
func (r *reading) readStored(c clause) error {
	if c.foods() == nil || !c.has(mention.Place) || len(c.filled) > len(c.foods())+1 {
		return notUnderstood(c)
	}
	for _, x := range c.foods() {
		if x.Measured() {
			return notUnderstood(c) // It may be about new stock, or about part of the old.
		}
		r.pantry = append(r.pantry, pantry.Change{Op: pantry.Set, Food: x.Name, Place: c.first(mention.Place, "").Name})
	}
	return nil
}

// namesFoodOutside reports whether another clause than c names a food.
func (r *reading) namesFoodOutside(c clause) bool {
	return slices.ContainsFunc(r.clauses, func(other clause) bool { return other.index != c.index && other.has(mention.Food) })
}

func (r *reading) readExpired(c clause) error {
	if c.foods() == nil && r.namesFoodOutside(c) {
		return notUnderstood(c)
	}
	for _, name := range names(c.foods()) {
		r.pantry = append(r.pantry, pantry.Change{Op: pantry.Expired, Food: name})
	}
	if c.foods() == nil {
		r.pantry = append(r.pantry, pantry.Change{Op: pantry.Expired})
	}
	return nil
}

// readItem reads foods that have no verb. They go on with the list before them, or start the one after them.
func (r *reading) readItem(c clause) error {
	if r.fix.marked {
		return r.readMeant(c)
	} else if c.foods() == nil {
		return notUnderstood(c)
	}
	verb := r.verbFor(c)
	// It may be the subject of what follows, as in "香菜，不要了".
	if next := c.index + 1; verb == "" && !r.plans() && next < len(r.clauses) && r.clauses[next].foods() == nil {
		return nil
	} else if verb == "" && len(r.clauses) == 1 && c.foods()[0].Dish {
		c.Kind = "find-recipe"
		return r.lookUp(c)
	} else if verb == "" {
		return &doubt{key: "nothingAsked", about: c}
	}
	if verb == stance.Want && c.foods()[0].Dish && !r.hasKind(stance.Refuse, stance.Allergy, stance.RefuseIt) {
		c.Kind = "plan"
		return r.readPlan(c)
	}
	c.Kind = verb
	r.clauses[c.index], r.raw[c.index].Kind = c, verb
	return kinds[verb].read(r, c)
}

// verbFor returns the kind of the list that a clause of bare foods belongs to, or "".
func (r *reading) verbFor(c clause) string {
	lists := []string{stance.Refuse, stance.Allergy}
	for _, before := range slices.Backward(r.clauses[:c.index]) {
		if before.is(lists...) {
			return before.Kind
		} else if !before.is(stance.Aside) {
			break
		}
	}
	if next := c.index + 1; next < len(r.clauses) && r.clauses[next].is(lists...) && r.clauses[next].foods() != nil {
		return r.clauses[next].Kind
	}
	if r.plans() && (c.foods()[0].Dish || c.index > 0 && r.clauses[c.index-1].is(stance.Want)) {
		return stance.Want
	}
	return ""
}

// line returns a thing to buy with its amount, as changeShopping reads it.
func (r *reading) line(name string, size amount.Amount) string {
	lang := r.lang
	if text.HasHan(name) {
		lang = "zh"
	}
	return size.Of(name, lang)
}

// listed returns the names of what the request adds to the list.
func (q requests) listed() []string {
	return list.Map(q.list.Add, func(line string) string { return amount.ParseLine(line).Name })
}

func (r *reading) readBoughtAll(c clause) error {
	if r.namesFoodOutside(c) {
		return notUnderstood(c) // It may be about those foods alone, or about all but those.
	}
	r.list.Bought = []string{shopping.Everything}
	return nil
}

// buyFromList takes foods that were bought, are on the list and have no amount off the list, in its amounts.
func (r *reading) buyFromList() {
	if r.fix.resent || slices.ContainsFunc(r.pantry, func(c pantry.Change) bool {
		return c != pantry.Change{Op: pantry.Add, Food: c.Food} || !slices.ContainsFunc(r.toBuy, func(name string) bool { return sameFood(name, c.Food) })
	}) {
		return
	}
	r.list.Bought, r.pantry = append(r.list.Bought, foodsOf(r.pantry)...), nil
	r.list.Remove = list.Filter(r.list.Remove, func(name string) bool { return indexOf(r.list.Bought, name) < 0 })
}

func isEmpty(q shopping.Request) bool {
	return len(q.Add)+len(q.Remove)+len(q.Bought)+len(q.Units) == 0
}

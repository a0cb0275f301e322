package offline

import (
	"cmp"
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

// goods returns the things that a clause is about, each with its amount. A clause that names none is about those of
// the clause before, and then carried is set.
func (r *reading) goods(c clause) (goods []mention.Mention, carried bool, err error) {
	if goods = c.foods(); goods == nil {
		goods, carried = slices.Clone(r.lastFoods), true
	}
	if c.is("used") && len(goods) > 1 && goods[0].Dish && !goods[1].Listed {
		goods = goods[1:] // 炖汤用了两根胡萝卜
	}
	if len(goods) == 2 && !goods[0].Measured() && sameFood(goods[0].Name, goods[1].Name) {
		goods = goods[1:] // 米缸里的大米
	}
	sizes, each := c.all(mention.Number, ""), c.first(mention.Number, "each")
	if len(goods) == 0 || len(sizes) > 1 || len(sizes) == 1 && (len(goods) > 1 || !carried && goods[0].Measured()) {
		return nil, false, notUnderstood(c)
	}
	for i := range goods {
		x := &goods[i]
		if size := append(sizes, each)[0]; size.Measured() {
			x.Amount, x.Half, x.Vague = size.Amount, size.Half, false
		}
		// Three or more foods in a row are a list that lacks its commas.
		inRow := i > 1 && x.Listed && !goods[i-1].Measured() || i+1 < len(goods) && !goods[i+1].Measured()
		if x.Position || carried && x.Dish || i > 0 && !x.Listed {
			return nil, false, notUnderstood(c)
		} else if x.Unparted && i > 0 && !inRow {
			return nil, false, ask("ask.oneOrTwo", goods[i-1].Name, x.Name)
		}
	}
	return goods, carried, nil
}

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

// signed matches an amount with a sign, as in "eggs -2".
var signed = regexp.MustCompile(`[-+][\d.]+ ?[\pL]*$`)

// readStock reads that foods were bought, used, finished or counted.
func (r *reading) readStock(c clause) error {
	if c.foods() == nil && r.lastFoods == nil && c.has(mention.Number) && r.last.Action == updatePantry {
		return r.readMeant(c) // "only used 2", after "used 3 eggs"
	}
	goods, carried, err := r.goods(c)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(c.whens(), func(w mention.Mention) bool { return !w.Weekday && w.Dates != nil && w.Dates[0].After(r.today) }) && !c.is("bought") {
		return notUnderstood(c) // It has not happened yet.
	}
	if r.namesDish(c) {
		return r.readPlan(c)
	}
	if c.is("gone") && r.hasKind("question") {
		return nil // "The potatoes have sprouted, are they safe?" throws nothing out.
	}
	if c.is("left") && goods[0].Vague && len(r.clauses) == 1 {
		c.Kind = "show-pantry" // 还剩几个鸡蛋 asks, and "we have a few eggs" gives nothing to store.
		return r.lookUp(c)
	}
	if r.plans() && c.is("gone", "left") && !slices.ContainsFunc(goods, mention.Mention.Measured) {
		return r.readStockForPlan(c, goods)
	}
	for _, x := range goods {
		change := pantry.Change{Op: pantry.Use, Food: x.Name, Amount: x.Amount.Least().String(), Place: c.first(mention.Place, "").Name}
		if x.Half {
			change.Amount, change.Fraction = "", "1/2"
		}
		sign := signed.FindString(r.Text[:max(x.End, c.first(mention.Number, "").End)])
		sign = sign[:min(1, len(sign))]
		unmeasured := !x.Amount.Known() && !x.Half
		switch {
		case c.is("bought") && x.Half, c.is("used", "gone") && x.Dish && !slices.Contains(r.atHome, x.Name):
			return notUnderstood(c)
		case c.is("used") && carried && !c.has(mention.Number) && x.Measured():
			return notUnderstood(c) // The amount is that of the clause before.
		case c.is("bought"), c.is("left") && sign == "+":
			change.Op = pantry.Add
		case c.is("left") && sign == "-":
		case c.is("left") && unmeasured && slices.Contains(r.pantry, pantry.Change{Op: pantry.Use, Food: x.Name}):
			return notUnderstood(c) // It takes back that there is none.
		case c.is("left") && unmeasured && indexOf(r.atHome, x.Name) >= 0:
			continue // "We have milk" says nothing new.
		case c.is("left") && unmeasured:
			change.Op = pantry.Add
		case c.is("left"):
			change.Op = pantry.Set
		case unmeasured && (x.Vague || c.is("used") && !c.cued(cueAll)):
			return ask("ask.howMuch", x.Name)
		default:
			change.Place = ""
		}
		// "Two went bad, so I threw them out" is one change, and "used 3, so 7 are left" comes to the second.
		if i := indexOf(foodsOf(r.pantry), x.Name); i >= 0 && carried && (c.is("gone") && r.pantry[i].Op == pantry.Use || c.is("bought") && !c.has(mention.Number) && r.pantry[i].Op == pantry.Set) {
			continue
		} else if i >= 0 && carried && c.is("gone") && r.pantry[i].Op == pantry.Set {
			return notUnderstood(c) // What is gone may be the rest.
		} else if i >= 0 && (carried && (change.Op == pantry.Set || change.Op == r.pantry[i].Op) || r.fix.marked || r.pantry[i] == change) {
			r.pantry = slices.Delete(r.pantry, i, i+1)
		}
		r.pantry = append(r.pantry, change)
	}
	if c.has(mention.When) && c.all(mention.When, "expires") != nil {
		return r.readDetail(c)
	}
	return nil
}

// readDetail reads when foods expire or where they are. It adds to what the message has already said of them.
func (r *reading) readDetail(c clause) error {
	detail := pantry.Change{Op: pantry.Set, Place: c.first(mention.Place, "").Name}
	if days := daysOf(c.all(mention.When, "expires")); len(days) > 1 {
		return notUnderstood(c)
	} else if len(days) == 1 {
		detail.Expires = days[0].String()
	} else if keeps := c.first(mention.Days, "keeps").Count; keeps > 0 {
		detail.Expires = r.today.AddDays(keeps).String()
	}
	goods := c.foods()
	if goods == nil && r.lastFoods == nil && r.last.Action == updatePantry && len(r.asked.pantry) == 1 {
		goods = []mention.Mention{{Name: r.asked.pantry[0].Food}}
	} else if goods == nil && len(r.lastFoods) > 1 && detail.Expires != "" {
		goods = r.lastFoods[len(r.lastFoods)-1:]
		if !c.runsOn() {
			return ask("ask.whichFood")
		}
	} else if goods == nil {
		goods = r.lastFoods
	}
	if goods == nil || detail.Expires+detail.Place == "" && !c.has(mention.Place) {
		return notUnderstood(c)
	}
	for _, x := range goods {
		if len(r.pantry) == 0 && r.last.Action == updatePantry && indexOf(foodsOf(r.asked.pantry), x.Name) >= 0 {
			r.resend()
		}
		i := indexOf(foodsOf(r.pantry), x.Name)
		if i < 0 || r.pantry[i].Op == pantry.Use {
			change := pantry.Change{Op: pantry.Set, Food: x.Name}
			if x.Measured() && indexOf(r.atHome, x.Name) >= 0 {
				return notUnderstood(c) // It may be about new stock, or about part of the old.
			} else if x.Measured() {
				change.Op, change.Amount = pantry.Add, x.Amount.Least().String()
			}
			i, r.pantry = len(r.pantry), append(r.pantry, change)
		}
		change := &r.pantry[i]
		change.Expires, change.Place = cmp.Or(detail.Expires, change.Expires), cmp.Or(detail.Place, change.Place)
	}
	return nil
}

func (r *reading) readExpired(c clause) error {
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
	}
	verb := r.verbFor(c)
	if verb == "gone" && r.stillThere(c) {
		return nil
	}
	// It may be the subject of what follows, as in "香蕉，不用买了".
	if next := c.index + 1; verb == "" && !r.plans() && next < len(r.clauses) && r.clauses[next].foods() == nil {
		return nil
	} else if verb == "" && len(r.clauses) == 1 && c.foods()[0].Dish {
		c.Kind = "find-recipe"
		return r.lookUp(c)
	} else if verb == "" {
		return &doubt{key: "nothingAsked", about: c}
	}
	if verb == stance.Want && c.foods()[0].Dish && !r.hasKind(stance.Refuse, stance.Allergy, stance.RefuseIt) && r.passed == nil {
		c.Kind = "plan"
		return r.readPlan(c)
	}
	c.Kind = verb
	r.clauses[c.index], r.raw[c.index].Kind = c, verb
	return kinds[verb].read(r, c)
}

// verbFor returns the kind of the list that a clause of bare foods belongs to, or "".
func (r *reading) verbFor(c clause) string {
	lists := []string{"bought", "used", "gone", "left", "to-buy", "unlist", stance.Refuse, stance.Allergy}
	for _, before := range slices.Backward(r.clauses[:c.index]) {
		if before.is(lists...) {
			return before.Kind
		} else if before.is("shopped") {
			return "bought"
		} else if before.is("show-list") && before.Words == 1 && !before.Question {
			r.calls = nil
			return "to-buy" // "Shopping list: flour, sugar."
		} else if !before.is("expires", "stored", stance.Aside) {
			break
		}
	}
	if next := c.index + 1; next < len(r.clauses) && r.clauses[next].is(lists...) && r.clauses[next].foods() != nil {
		return r.clauses[next].Kind
	}
	switch asked := r.asked; {
	case r.plans() && (c.foods()[0].Dish || c.index > 0 && r.clauses[c.index-1].is(stance.Want)):
		return stance.Want
	case c.index > 0 && !r.clauses[c.index-1].is("yes"):
	case len(asked.list.Add) > 0 && len(asked.list.Remove) == 0, r.about.List && r.last.ID == "":
		return "to-buy"
	case len(asked.pantry) > 0 && asked.pantry[len(asked.pantry)-1].Op == pantry.Add && indexOf(foodsOf(asked.pantry), c.foods()[0].Name) < 0:
		return "bought"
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

func (r *reading) readToBuy(c clause) error {
	if c.foods() == nil && r.lastFoods == nil && c.has(mention.Number) && r.last.Action == changeShopping {
		return r.readMeant(c) // "Buy four", after "remind me to buy two lemons".
	}
	if next := c.index + 1; c.filled == nil && r.lastFoods == nil && next < len(r.clauses) && r.clauses[next].is("replace", "remove", "add-dish") {
		r.about.List = true // "On the list, change …"
		return nil
	}
	if r.plans() && text.HasHan(r.Text) && !slices.ContainsFunc(r.Verbs(), func(v mention.Verb) bool { return v.Class == "list" || v.Class == "to-buy" }) {
		return notUnderstood(c) // Beside a meal, 记上 may as well save it.
	}
	goods, carried, err := r.goods(c)
	for _, x := range goods {
		if x.Half {
			return notUnderstood(c)
		} else if carried && !c.has(mention.Number) && (c.index == 0 || r.clauses[c.index-1].Kind != "item") {
			x.Amount = amount.Amount{} // "Two eggs left, so buy more" does not say how many.
		}
		if i := indexOf(r.listed(), x.Name); i >= 0 {
			if !x.Amount.Known() {
				continue
			}
			r.list.Add = slices.Delete(r.list.Add, i, i+1)
		}
		r.list.Add = append(r.list.Add, r.line(x.Name, x.Amount))
	}
	return err
}

// listed returns the names of what the request adds to the list.
func (q requests) listed() []string {
	return list.Map(q.list.Add, func(line string) string { return amount.ParseLine(line).Name })
}

func (r *reading) readUnlist(c clause) error {
	goods, _, err := r.goods(c)
	if err == nil && r.plans() && !slices.ContainsFunc(goods, func(x mention.Mention) bool { return indexOf(r.toBuy, x.Name) >= 0 }) {
		return r.readStockForPlan(c, goods) // It is not on the list, so it is to be kept out of the meal.
	}
	for _, x := range goods {
		if x.Amount.Known() {
			return notUnderstood(c) // It may be only part of the line.
		} else if r.takeBack(x.Name) {
			continue
		}
		if i := indexOf(r.listed(), x.Name); i >= 0 {
			r.list.Add = slices.Delete(r.list.Add, i, i+1) // It was only the reason, as in "Sam is buying them".
		}
		name := x.Name
		if i := indexOf(r.toBuy, name); i >= 0 {
			name = r.toBuy[i]
		}
		// "Milk, but not yogurt" takes nothing off a list that has no yogurt.
		if !slices.Contains(r.list.Remove, name) && (len(r.list.Add) == 0 || slices.Contains(r.toBuy, name)) {
			r.list.Remove = append(r.list.Remove, name)
		}
	}
	return err
}

// readRelist reads that something else is to be bought in place of a line of the list.
func (r *reading) readRelist(c clause) error {
	old := c.foods()
	if old == nil && len(r.list.Remove) == 0 && len(r.asked.list.Add) == 1 {
		r.takeBack(r.asked.listed()[0])
	}
	var add clause
	for _, x := range c.all(mention.Food, "new") {
		add.filled = append(add.filled, filled{x, ""})
	}
	if add.Clause, add.index = c.Clause, c.index; add.filled == nil {
		return notUnderstood(c)
	} else if old != nil {
		if err := r.readUnlist(c); err != nil {
			return err
		}
	}
	return r.readToBuy(add)
}

func (r *reading) readWholeList(c clause) error {
	switch {
	case c.is("clear-list"):
		r.list.Remove = []string{shopping.Everything}
	case r.lastFoods != nil:
		return notUnderstood(c) // "都买好了" after some foods may be about those alone.
	default:
		r.list.Bought = []string{shopping.Everything}
	}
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
}

// dropListReasons leaves the pantry alone if a count of something that it does not hold only says why that is not to be bought.
func (r *reading) dropListReasons() {
	r.pantry = list.Filter(r.pantry, func(c pantry.Change) bool {
		return !r.hasKind("left") || indexOf(r.list.Remove, c.Food) < 0 || indexOf(r.atHome, c.Food) >= 0
	})
}

func isEmpty(q shopping.Request) bool {
	return len(q.Add)+len(q.Remove)+len(q.Bought)+len(q.Units) == 0
}

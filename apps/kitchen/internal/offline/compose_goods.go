package offline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/civil"
)

var stockRoles, listRoles = []string{"bought", "used", "gone", "left", "dated"}, []string{"to-buy", "unlist"}

// exception matches the words that turn a list round, as in "I bought everything except the bread".
var exception = regexp.MustCompile(`\b(except|apart from|other than|(all|everything) but)\b|除了|[以之]外`)

// A good is a food that goes into the pantry or the list, or out of it.
type good struct {
	mention.Mention
	index   int
	role    string
	expires civil.Date
}

// goods returns the foods that have some roles, once each, with the amounts and dates that stand apart from them.
func (c *composer) goods(roles []string) (goods []good, err error) {
	all := slices.Clone(c.Mentions)
	foods := c.indexes(slices.Concat(stockRoles, listRoles)...)
	for _, i := range c.indexes("amount") {
		j := c.nearest(i, foods)
		ends := slices.Contains([]string{",", "$", "吧", "了", "my", "instead", "then", "actually"}, c.tokens[c.tokenOf[i]+1].word)
		// An amount that takes the place of another must count no thing of its own, and one after a list may be that of each item.
		if j < 0 || c.strange(c.tokenOf[i]+1) || all[j].Amount.Known() && !ends || all[j].Listed && !all[j-1].Measured() || !all[i].Measured() {
			return nil, errUnfit
		}
		all[j].Amount, all[j].Half, all[j].Vague = inUnitOf(all[i].Amount, all[j].Amount), all[i].Half, false
	}
	for _, i := range foods {
		x := all[i]
		if x.Slot != mention.Food || x.Position || x.Unparted && slices.Contains(foods, i-1) && !slices.Contains(foods, i-2) && !slices.Contains(foods, i+1) || c.partOfName(i) {
			return nil, errUnfit
		}
		for _, role := range list.Filter(strings.Split(c.roles[i], "+"), func(role string) bool { return slices.Contains(roles, role) }) {
			j := slices.IndexFunc(goods, func(g good) bool { return sameFood(g.Name, x.Name) })
			switch {
			case j < 0:
				goods = append(goods, good{Mention: x, index: i, role: role})
			case goods[j].role != role || goods[j].Measured() && x.Measured():
				return nil, errUnfit
			case x.Measured():
				goods[j].Mention = x
			}
		}
	}
	if goods == nil || exception.MatchString(c.Text) {
		return nil, errUnfit
	}
	return goods, nil
}

func (c *composer) stock() error {
	goods, err := c.goods(stockRoles)
	if err != nil {
		return err
	}
	for _, i := range c.indexes("expiry") {
		x, j := c.Mentions[i], c.nearest(i, c.indexes("bought", "left", "dated"))
		if j < 0 || len(x.Dates) != 1 && x.Slot != mention.Days {
			return errUnfit
		}
		for k, g := range goods { // "Milk and eggs expire on Friday" dates both.
			if sameFood(g.Name, c.Mentions[j].Name) || g.role == "dated" && c.tokenOf[g.index] == c.tokenOf[j] {
				goods[k].expires = append(x.Dates, c.today.AddDays(x.Count))[0]
			}
		}
	}
	var places []int
	for i, x := range c.Mentions {
		if x.Slot == mention.Place {
			places = append(places, i)
		}
	}
	foods := c.indexes(stockRoles...)
	for _, g := range goods {
		change := pantry.Change{Op: pantry.Use, Food: g.Name, Amount: g.Amount.Least().String()}
		if g.Half {
			change.Amount, change.Fraction = "", "1/2"
		}
		if !g.expires.IsZero() {
			change.Expires = g.expires.String()
		}
		held, measured := indexOf(c.atHome, g.Name) >= 0, g.Amount.Known() || g.Half
		switch {
		case (g.role == "used" || g.role == "gone") && c.mayOnlyThaw(places):
			return errUnfit
		case !held && indexOf(c.toBuy, g.Name) >= 0 && places == nil && !c.says("bought", "got", "have", "left", "used", "gone", "expires"):
			return errUnfit // With no verb, it may be about the line of the list.
		case g.role == "bought" && !g.Half, g.role == "left" && !measured && !held:
			change.Op = pantry.Add
		case g.role == "left" && measured, g.role == "dated" && !measured && change.Expires != "":
			change.Op = pantry.Set
		case g.role == "used" && !measured:
			return ask("ask.howMuch", g.Name)
		case g.role == "used" && !g.Dish, g.role == "gone" && (held || !g.Dish):
			if g.role == "gone" {
				change.Amount, change.Fraction = "", ""
			}
		default:
			return errUnfit
		}
		if j := slices.IndexFunc(places, func(i int) bool { return len(goods) == 1 || c.tokenOf[c.nearest(i, foods)] == c.tokenOf[g.index] }); j >= 0 && change.Op != pantry.Use && (!held || change.Op == pantry.Add) {
			change.Place = c.Mentions[places[j]].Name
		}
		c.pantry = append(c.pantry, change)
	}
	return nil
}

// says reports whether the message has a verb of some classes.
func (c *composer) says(classes ...string) bool {
	return slices.ContainsFunc(c.tokens, func(t token) bool { return slices.Contains(classes, t.verb) })
}

// takesAway reports whether the message has any word that could take something off the list.
func (c *composer) takesAway() bool {
	return c.says("off", "unlist", "not", "no", "doubt", "bought", "gone") || slices.ContainsFunc(c.asRead, func(q clause) bool { return q.Start >= c.earlier && q.cued(cueDrop, cueNot) })
}

// mayOnlyThaw reports whether the places that a message names could mean that a food has only moved.
func (c *composer) mayOnlyThaw(places []int) bool {
	return len(places) > 1 || len(places) == 1 && slices.Contains([]string{"freezer", "冷冻"}, c.Mentions[places[0]].Name)
}

func (c *composer) shop() error {
	goods, err := c.goods(listRoles)
	for _, g := range goods {
		switch i := indexOf(c.toBuy, g.Name); {
		case g.role == "to-buy" && !g.Half && !includes(c.roles[g.index], stockRoles...):
			c.list.Add = append(c.list.Add, c.line(g.Name, g.Amount))
		case g.role == "to-buy" && !g.Measured():
			c.list.Add = append(c.list.Add, g.Name)
		case g.role == "unlist" && !c.takesAway():
			return errUnfit
		case g.role == "unlist" && i >= 0:
			c.list.Remove = append(c.list.Remove, c.toBuy[i])
		case g.role == "unlist" && len(goods) == 1: // The action will say that it is not on the list.
			c.list.Remove = []string{g.Name}
		default:
			return errUnfit
		}
	}
	return err
}

func (c *composer) clearList() error {
	if c.namesOther(func(x mention.Mention) bool { return x.Slot == mention.Food }) {
		return errUnfit // It may be an exception.
	}
	c.list.Remove = []string{shopping.Everything}
	return nil
}

package offline

import (
	"errors"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
)

// errUnfit says that the roles of a sense do not make up its act.
var errUnfit = errors.New("the roles do not fit the act")

// A composer fills the requests of a reading from a sense.
type composer struct {
	*evidence
	sense
	used []bool // by mention
}

func (e *evidence) composer(s sense) *composer { return &composer{e, s, make([]bool, len(s.roles))} }

// compose fills the requests that a sense stands for. It fails unless every mention with a role has gone into one.
func (e *evidence) compose(s sense) error {
	c := e.composer(s)
	for act := range strings.SplitSeq(s.act, "+") {
		fill := map[string]func() error{
			"stock": c.stock, "list": c.shop, "clear-list": c.clearList, "plan": c.newMeals,
			"move": c.moveMeal, "copy": c.moveMeal, "swap": c.swap, "later": c.shift, "earlier": c.shift, "clear": c.clear,
			"count": c.count, "double": c.count, "halve": c.count, "dishes": c.dishes, "all": func() error { return nil },
		}[act]
		if fill == nil {
			return errUnfit
		} else if err := fill(); err != nil {
			return err
		}
	}
	for i, role := range s.roles {
		// Half of a list is never left out.
		parted := e.Mentions[i].Slot == mention.Food && e.Mentions[i].Listed && e.tokenOf[i] == e.tokenOf[i-1] && (role == none) != (s.roles[i-1] == none) &&
			(e.Mentions[i].Measured() == e.Mentions[i-1].Measured() && !strings.Contains(e.Text[e.Mentions[i-1].End:e.Mentions[i].Start], ","))
		if parted || role != none && (!c.used[i] || e.Mentions[i].BadDate) {
			return errUnfit
		}
	}
	return nil
}

// indexes returns those of the mentions that have one of some roles.
func (c *composer) indexes(roles ...string) (found []int) {
	for i, role := range c.roles {
		if includes(role, roles...) {
			found, c.used[i] = append(found, i), true
		}
	}
	return found
}

func (c *composer) with(roles ...string) []mention.Mention {
	return list.Map(c.indexes(roles...), func(i int) mention.Mention { return c.Mentions[i] })
}

// namesOther reports whether the message has a mention of some sort that the sense gives no role.
func (c *composer) namesOther(sort func(mention.Mention) bool) bool {
	for i, x := range c.Mentions {
		if c.roles[i] == none && x.Start >= c.earlier && sort(x) {
			return true
		}
	}
	return false
}

func (c *composer) stretchOf(i int) int { return c.tokens[c.tokenOf[i]].stretch }

// nearest returns the one of some mentions that another belongs to, or -1: one of its own stretch if there is any, and
// one before it rather than one after it.
func (c *composer) nearest(i int, others []int) int {
	if own := list.Filter(others, func(j int) bool { return c.stretchOf(j) == c.stretchOf(i) }); len(own) > 0 {
		others = own
	}
	if before := list.Filter(others, func(j int) bool { return j < i }); len(before) > 0 {
		return before[len(before)-1]
	}
	return append(others, -1)[0]
}

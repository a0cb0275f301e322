package offline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/text"
)

// A report changes something only if it is about this household's food or meals, and has happened. The examples pass over
// the small words and endings that say so, such as "would", "-ed" and 给, so this file looks at them.

var (
	// onBehalf matches the words before a person for whom something is done, and atTheirs those after one whose home is meant.
	onBehalf, atTheirs = regexp.MustCompile(`(\bfor |[给帮替为])$`), regexp.MustCompile(`^(家|那)`)
	forUs              = regexp.MustCompile(`\b(us|me)\b|[给帮替](我|咱)|家[给送]`)
	buying             = regexp.MustCompile(`^[^,]*(bought|purchased|picked up|stocked up|买|囤)`)
	broughtHere        = regexp.MustCompile(`[捎寄送带拿背]来|\b(gave|brought|sent) (us|me)\b`)
	giving             = regexp.MustCompile(`\b(gave|given?|gifted|brought|sent|dropped|left|from|came|round|over|by|shared|delivered)\b|[送给捎寄带拿分塞来]`)
	guess              = regexp.MustCompile(`\b(probably|presumably|i (guess|suspect|assume|expect)|must('ve| have))\b|估计|估摸|八成|多半|恐怕|怕是|大概|好像|我猜`)
	spares             = regexp.MustCompile(`(n'?t|not|never) (take|remove|cross|scratch|delete|tick|strike)\b|(别|不要|不用|不能)(给我)?(删|划|去掉|勾)`)
	longing            = regexp.MustCompile(`好想|真想|恨不得`)
	wasChanged         = regexp.MustCompile(`\b(moved|pushed|shifted|bumped|rescheduled|postponed|swapped|switched|cancell?ed)\b`)
	ofMeals            = regexp.MustCompile(`\b(dinner|supper|lunch|meal|cook)|[吃饭餐菜顿做]`)
	venue              = regexp.MustCompile(`\b(restaurant|wedding|canteen|(her|his|their) (place|house))\b|饭店|餐厅|食堂|酒店|[在去][她他]们?家|结婚[^纪]|婚礼`)
	habit              = regexp.MustCompile(`\b(never|always|usually|rarely)\b|\balready (put|added|on)\b|已经在|从来|从不|一向|平时|总是`)
	exception          = regexp.MustCompile(`\b(except|apart from|other than|besides|(all|everything|week|rest|list) but)\b|除了|[以之]外`)
	unreal             = regexp.MustCompile(`(\b(would|could|should|will)|'d|'ll)( have|'ve)\b|^(has|have) (the|our|anyone)\b`)
)

func reportsStock(c clause) bool { return c.is("bought", "used", "gone", "left") }

// withLead returns the words of a clause, after those that were passed over before it.
func (r *reading) withLead(c clause) string {
	if c.index == 0 {
		return r.Text[:c.End]
	}
	return r.Text[min(r.clauses[c.index-1].End, c.Start):c.End]
}

// notOurs reports whether a report about food may be about another home, or about what has not happened.
func (r *reading) notOurs(c clause) bool {
	if !reportsStock(c) || r.namesDish(c) {
		return false
	}
	// 最怕鸡蛋吃完了 fears it, and 鸡蛋没了，其实还有 takes it back.
	if c.is("gone") && (c.runsOn() && c.foods() == nil && r.clauses[c.index-1].is(stance.Refuse) || r.stillThere(c)) {
		return true
	}
	words, novel := r.withLead(c), len(c.Unknown)+c.NewPairs > 0
	// Beside an amount, the same words only say that it is rough.
	if guess.MatchString(words) && !c.has(mention.Number) && !slices.ContainsFunc(c.foods(), mention.Mention.Measured) {
		return true
	}
	told := slices.ContainsFunc(r.Verbs(), func(v mention.Verb) bool { return v.Class == "unreal" && v.End > c.End-len(words) && v.Start <= c.End })
	if unreal.MatchString(words) || told && (novel || !c.is("bought")) || novel && r.Away(c.Span) && !broughtHere.MatchString(words) || c.Unknown != nil && onBehalf.MatchString(r.Text[:c.Start]) && !c.has(mention.Who) {
		return true
	}
	people := slices.Concat(c.all(mention.Who, ""), c.all(mention.Who, "buyer"))
	return !forUs.MatchString(words) && slices.ContainsFunc(c.filled, func(f filled) bool {
		switch {
		case f.Slot != mention.Who || r.AtHome(f.Mention):
			return false
		case atTheirs.MatchString(r.Text[f.End:]), strings.HasSuffix(r.Text[:f.Start], " at "):
			return true
		case c.is("bought"):
			return onBehalf.MatchString(r.Text[:f.Start]) || r.Outsider(f.Mention) && (buying.MatchString(r.Text[f.End:]) || !giving.MatchString(words))
		}
		return !c.is("used") && (r.Outsider(f.Mention) || len(people) > 1)
	})
}

// notAMeal reports whether a change or a head count may be said of something else, as in "soccer moved to Friday" and
// 周四有六个人要面试: words that nothing accounts for are its subject or its verb.
func (r *reading) notAMeal(c clause) bool {
	strange := func(i int) bool { // A clause beside c that asks for nothing and is no example.
		if i < 0 || i == len(r.clauses) {
			return false
		}
		other := r.clauses[i]
		return kinds[other.Kind].effect == harmless && other.Unknown != nil || !r.understood(other, true)
	}
	if next := c.index + 1; c.is("heads") && next < len(r.clauses) && r.clauses[next].runsOn() && reportsStock(r.clauses[next]) {
		return true // 一个人炒了俩西红柿 says who ate.
	} else if c.is("heads") {
		return strange(c.index+1) && r.clauses[c.index+1].runsOn() && text.HasHan(r.Text) && !r.hasKind("plan") && !strings.ContainsAny(r.Text, "吃饭餐菜")
	}
	// In 孩子的课从|周二改到周五了 and "the party was tomorrow, but they cancelled it", the words before are what has changed.
	if c.is("move", "later", "earlier", "cancel", "cancel-it") && c.index > 0 && c.foods() == nil && !ofMeals.MatchString(r.Text) {
		before := r.clauses[c.index-1]
		told := wasChanged.MatchString(r.Text[c.Start:c.End]) || strings.HasSuffix(strings.TrimRight(r.Text, ".。!"), "了") && c.is("move")
		story := kinds[before.Kind].effect == harmless && before.NewPairs+len(before.Unknown) > 0 || !r.understood(before, true)
		if told && story && (c.runsOn() || c.whens() == nil) {
			return true
		}
	}
	return c.is("move", "later", "earlier", "exchange", "cancel") && wasChanged.MatchString(r.Text[c.Start:c.End]) &&
		(c.Unknown != nil && c.Unknown[0].Start == c.Start || c.runsOn() && (strange(c.index-1) || r.clauses[c.index-1].is(stance.Aside) || r.clauses[c.index-1].has(mention.Who)))
}

// overreaches reports whether a change would take more than was meant: the message makes an exception to it, as in "cancel
// everything but Thursday", or only tells of a habit or a longing, or says to leave the list alone.
func (r *reading) overreaches(c clause) bool {
	sweeps := c.is("cancel", "cancel-it", "out", "later", "earlier", "clear-list", "bought-all", "expired", "used", "gone", "unlist") || c.is("skip") && !r.revisable()
	return sweeps && !r.plans() && exception.MatchString(r.Text) || (c.is("unlist", "to-buy") || reportsStock(c)) && habit.MatchString(r.withLead(c)) ||
		c.is("unlist") && spares.MatchString(r.Text[:c.End]) || c.is("to-buy") && longing.MatchString(r.Text[:c.End])
}

// stillThere reports whether a clause ends by saying that some is left, in words that the examples pass over.
func (r *reading) stillThere(c clause) bool { return strings.HasSuffix(r.Text[:c.End], "还有") }

// namesDish reports whether "we have" is followed by a dish that is not in the pantry, as in "we'll have mapo tofu".
func (r *reading) namesDish(c clause) bool {
	foods := c.foods()
	return c.is("left") && foods != nil && foods[0].Dish && !foods[0].Measured() && indexOf(r.atHome, foods[0].Name) < 0
}

// disowns reports whether words that were not read as part of a report beside them may say that it is about another
// home, as "for her dorm" does. Only the very words of an example are known to be harmless there.
func (r *reading) disowns(c clause) bool {
	reports := func(i int) bool { return 0 <= i && i < len(r.clauses) && reportsStock(r.clauses[i]) }
	before, after := reports(c.index+1), reports(c.index-1)
	if !before && !after || kinds[c.Kind].effect.drafts() && r.understood(c, true) && !c.is("heads", "when") {
		return false
	}
	leads, trails := before && r.clauses[c.index+1].runsOn(), after && c.runsOn()
	stranger := (leads || trails) && slices.ContainsFunc(c.filled, func(f filled) bool { return f.Slot == mention.Who && !r.AtHome(f.Mention) })
	if len(c.Unknown)+c.NewPairs == 0 {
		return stranger && c.Words <= 2
	}
	owns := leads && c.Unknown != nil && strings.HasPrefix(r.Text[c.End:], "的")
	return r.Away(c.Span) || owns || stranger
}

package offline

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// split reads the message as clauses.
func (r *reading) split() {
	r.raw = model().Read(r.Text, r.Marks())
	for i, raw := range r.raw {
		c := clause{Clause: raw, index: i}
		for _, s := range raw.Slots {
			if s.Mark >= 0 {
				f := filled{r.Mentions[s.Mark], s.Role}
				if f.role == "heads" && f.Amount.Known() && strings.HasSuffix(r.Text[:f.End], "份") {
					f.Count, _ = text.Number{Value: f.Amount.Rat()}.Int()
				}
				c.filled = append(c.filled, f)
			} else if !c.is(stance.Allergy) || !stance.BesideAllergy(r.Message, s) {
				c.filled = append(c.filled, r.openNames(c, s)...)
			}
		}
		if c.is("cooked") && slices.ContainsFunc(c.foods(), func(x mention.Mention) bool { return x.Measured() && !x.Dish }) {
			c.Kind, c.Others = "used", nil // An amount was cooked, and not a meal.
		}
		if c.is("meant") && len(c.filled) == 1 && c.filled[0].Count > 0 && r.savedOn(daysOf(r.Mentions), "") != nil && r.difference(c.filled[0]) != "" {
			c.Kind, c.filled[0].role = "heads", "heads"
		}
		if n := list.Filter(c.filled, isHeads); c.is("heads") && len(n) == 1 && r.difference(n[0]) != "" && (!c.has(mention.Who) || r.difference(n[0]) == "fewer") {
			c.Kind, c.Others = r.difference(n[0]), nil
		}
		if c.is("unlist") && c.filled == nil && !ofShopping.MatchString(r.Text) && (r.savedOn(daysOf(r.Mentions), "") != nil || !r.about.Day.IsZero()) {
			c.Kind, c.Others = "cancel-it", nil // "Take it off" is about the meal that is being spoken of.
		}
		if c.is("item") && i > 0 && r.clauses[i-1].is(stance.Refuse, stance.Remark, "cancel-it", "remove", "replace-all", "cancel") && justBefore.MatchString(r.Text[:c.filled[0].Start]) && len(daysOf(r.Mentions)) > 0 {
			c.Kind, c.Others = "only", nil // "No broccoli, just the salmon" does not refuse the salmon.
		}
		r.joinTitles(&c)
		if n := slices.Concat(c.all(mention.People, ""), c.all(mention.Who, "eats")); c.is("heads") && i > 0 && c.has(mention.When) && len(n) == 1 && strings.HasSuffix(r.Text[:n[0].Start], "plus ") && c.first(mention.Number, "heads").Count == 0 {
			c.Kind, c.Others = "more", nil
		}
		if c.is("heads") && c.filled == nil && c.NewPairs > 0 {
			c.Kind, c.Others = stance.Aside, nil // "Every day" counts nobody, so it asks for no meal.
		}
		if n := len(r.clauses); n > 0 {
			takeDay(&r.clauses[n-1], &c)
			takeHeads(&r.clauses[n-1], &c)
		}
		end := len(r.Text)
		if i+1 < len(r.raw) {
			end = r.raw[i+1].Start
		}
		c.Question = c.Question || asks(r.Text[c.Start:end])
		r.clauses = append(r.clauses, c)
	}
	r.readInContext()
	r.addUpHeads()
	r.spanDays()
	r.skipEmptyWeek()
}

// withOpenNames returns the mentions, and with them the things that no table has and that plainly are to be bought or not.
func (r *reading) withOpenNames() []mention.Mention {
	all := slices.Clone(r.Mentions)
	for _, c := range list.Filter(r.asRead, func(c clause) bool { return c.is("to-buy", "unlist", "bought") && exact(c) && !c.has(unnamed) }) {
		for _, x := range c.foods() {
			// Several names may fill one slot, so each is looked for in it.
			name := text.Fold(x.Name)
			at := strings.Index(r.Text[x.Start:x.End], name)
			if at < 0 || slices.ContainsFunc(r.Mentions, func(y mention.Mention) bool { return y.Start == x.Start && y.End == x.End }) {
				continue
			}
			if shared := list.Filter(c.foods(), func(y mention.Mention) bool { return y.Start == x.Start }); len(shared) > 1 {
				x.Start, x.End, x.Listed = x.Start+at, x.Start+at+len(name), at > 0
			}
			all = append(slices.DeleteFunc(all, func(y mention.Mention) bool { return y.Start < x.End && x.Start < y.End }), x)
		}
	}
	slices.SortStableFunc(all, func(a, b mention.Mention) int { return a.Start - b.Start })
	if len(all) > 0 {
		all[0].Listed = false
	}
	return all
}

// readInContext mends the kind of a clause that the clauses after it show to be only their reason.
func (r *reading) readInContext() {
	for i, c := range r.clauses {
		// "Friday is empty, so plan something" asks nothing about Friday.
		if c.is("show-plan") && !c.Question && c.days() != nil && r.savedOn(c.days(), mealOf(c.whens())) == nil && slices.ContainsFunc(r.clauses[i+1:], func(q clause) bool { return q.is("plan", "heads") && q.days() == nil }) {
			r.clauses[i].Kind, r.clauses[i].Others = "when", nil
		}
		// Some people eat at home, so only the speaker is out.
		if c.is("out") && r.savedOn(c.days(), "") != nil && !r.hasKind("plan", "move") && slices.ContainsFunc(r.clauses[i+1:], func(q clause) bool { return q.is("heads") && counts(q) && within(q.days(), c.days()) }) {
			r.clauses[i].Kind, r.clauses[i].Others = stance.Aside, nil
		}
	}
}

var ofShopping = regexp.MustCompile(`list|buy|shop|买|单`)

var justBefore = regexp.MustCompile(`(\b(just|only) (do |make |have |keep )?(the )?|[光只就][下做煮炒蒸吃要留]?[个碗条]?)$`)

// joinTitles makes one wish of two names that together are a recipe's: "lemon | roast chicken".
func (r *reading) joinTitles(c *clause) {
	for i := len(c.filled) - 1; i > 0 && c.is("plan", stance.Want, "add-dish", "replace", "only"); i-- {
		a, b := &c.filled[i-1], c.filled[i]
		if a.Slot != mention.Food || b.Slot != mention.Food || a.role != b.role || a.Dish || strings.TrimSpace(r.Text[a.End:b.End]) != text.Fold(b.Name) {
			continue
		}
		if name := a.Name + r.Text[a.End:b.End]; r.hasRecipe(name) {
			a.Name, a.End, a.Food, a.Dish = name, b.End, nil, true
			c.filled = slices.Delete(c.filled, i, i+1)
		}
	}
}

// asks reports whether Chinese words have the form of a question: a verb and its negation, as in 能不能, or a closing particle.
func asks(words string) bool {
	runes := []rune(strings.TrimRightFunc(words, func(r rune) bool { return !unicode.IsLetter(r) || strings.ContainsRune("啊呀", r) }))
	for i := 1; i < len(runes); i++ {
		negation := runes[i] == '不' || runes[i] == '没'
		if i+1 == len(runes) && (negation || runes[i] == '吗' || runes[i] == '么' && runes[i-1] != '什') || negation && runes[i-1] == runes[i+1] && runes[i-1] != runes[i] {
			return true
		}
	}
	return false
}

// takeDay gives a condition the day that was left at the end of the clause before: 周六四个人周日|五个人.
func takeDay(before, c *clause) {
	n := len(before.filled)
	if c.is("heads", stance.Refuse, stance.Want, "quick", "light") && c.runsOn() && !c.has(mention.When) && n >= 3 && before.filled[n-1].Dates != nil &&
		before.filled[n-1].End == before.End && before.filled[n-2].Slot == mention.People {
		c.filled, before.filled = append(before.filled[n-1:n:n], c.filled...), before.filled[:n-1]
	}
}

// takeHeads gives a recipe the head count that follows the question about it: 红烧肉怎么做，8个人.
func takeHeads(before, c *clause) {
	if before.is("show-recipe") && c.is("heads", "meant") && len(c.filled) == 1 && exact(*c) && (c.has(mention.People) || c.has(mention.Number)) {
		before.filled = append(before.filled, people(c.filled[0].Count))
		c.Kind, c.filled, c.Others = stance.Aside, nil, nil
	}
}

// unnamed is the slot of words that fill an open slot, and do not look like a name.
const unnamed = "unnamed"

// openNames returns the words of an open slot as foods or things that no table has.
func (r *reading) openNames(c clause, s intent.Slot) (found []filled) {
	for _, item := range amount.SplitList(r.Original(s.Start, s.End)) {
		line := amount.ParseLine(item)
		x := mention.Mention{Mark: intent.Mark{Start: s.Start, End: s.End, Slot: mention.Food, Listed: afterAnd.MatchString(r.Text[:s.Start])}, Name: line.Name, Amount: line.Amount, Food: food.Lookup(line.Name)}
		if near := food.Nearest(line.Name); near != nil && x.Food == nil && !c.is("to-buy", "unlist") {
			x.Name, x.Food = near.En, near // A slip of the keyboard must not let an allergen through.
		} else if !stance.IsName(line.Name, s) || line.Note != "" {
			x.Slot = unnamed
		}
		found = append(found, filled{x, s.Role})
	}
	return found
}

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
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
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
		if c.is("heads") && len(list.Filter(c.filled, isHeads)) == 2 { // "Three rather than four."
			c.filled = list.Filter(c.filled, func(f filled) bool { return !isHeads(f) || !r.denied(f.Mention) })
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
	for i, c := range r.clauses { // "Friday is empty, so plan something" asks nothing about Friday.
		if c.is("show-plan") && !c.Question && c.days() != nil && r.savedOn(c.days(), mealOf(c.whens())) == nil && slices.ContainsFunc(r.clauses[i+1:], func(q clause) bool { return q.is("plan", "heads") && q.days() == nil }) {
			r.clauses[i].Kind, r.clauses[i].Others = "when", nil
		}
	}
	r.addUpHeads()
	r.spanDays()
	r.skipEmptyWeek()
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
		x := mention.Mention{Mark: intent.Mark{Start: s.Start, End: s.End, Slot: mention.Food}, Name: line.Name, Amount: line.Amount, Food: food.Lookup(line.Name)}
		if near := food.Nearest(line.Name); near != nil && x.Food == nil && !c.is("to-buy", "unlist") {
			x.Name, x.Food = near.En, near // A slip of the keyboard must not let an allergen through.
		} else if !stance.IsName(line.Name, s) || line.Note != "" {
			x.Slot = unnamed
		}
		found = append(found, filled{x, s.Role})
	}
	return found
}

// The classes of cues, which examples/words.txt lists.
const (
	cueAct   = "act"   // asks for something, or reports it
	cueDrop  = "drop"  // takes something away
	cueNot   = "not"   // negates
	cueDoubt = "doubt" // supposes, asks, or bends a day or an amount
	cueAll   = "all"
	cueFix   = "fix" // says that something was wrong
)

// account returns a doubt about the first clause that is not understood well enough for what the message would do.
// A clause that cannot bear on the rest becomes an aside.
func (r *reading) account() error {
	drafts := slices.ContainsFunc(r.clauses, func(c clause) bool { return kinds[c.Kind].effect.drafts() })
	for _, c := range r.clauses {
		if kinds[c.Kind].effect == forbids && (exact(c) || familiar(c) && c.cued(cueDoubt, cueAct, cueDrop)) {
			return &doubt{key: c.Kind, about: c}
		}
	}
	var unclear, requests []clause
	for _, c := range r.clauses {
		for _, f := range c.filled {
			if f.BadDate {
				return ask("ask.date", r.Original(f.Start, f.End), mention.MaxDays)
			}
		}
		if r.disowns(c) || r.notOurs(c) || r.overreaches(c) {
			return notUnderstood(c)
		}
		if understood := r.understood(c, drafts) && !r.notAMeal(c); (!understood || c.is(stance.Aside)) && !c.has(mention.Food) && r.stances().AccountsFor(c.Span) {
			r.clauses[c.index].Kind, r.clauses[c.index].Unknown = stance.Aside, nil // The allergy already binds the thread.
		} else if !understood {
			unclear = append(unclear, c)
		} else if kinds[c.Kind].effect.drafts() && !c.is("when", "item", "meant", "no", "negated") {
			requests = append(requests, c)
		}
	}
	for _, c := range unclear {
		if requests == nil || !r.beside(c, requests) {
			return notUnderstood(c)
		}
	}
	for _, c := range r.clauses { // Strange words about a person or a meal may name a condition that no table knows.
		switch {
		case !drafts || c.Unknown == nil || slices.ContainsFunc(unclear, func(u clause) bool { return u.index == c.index }):
		case c.is(stance.Aside) && c.has(mention.Who):
			r.say("passedOver", wording.Plain(r.Original(c.Start, c.End)))
		case c.is("plan", "heads"):
			r.say("passedOver", wording.Plain(r.Original(c.Unknown[0].Start, c.Unknown[len(c.Unknown)-1].End)))
		}
	}
	r.passed = unclear
	for _, c := range unclear {
		r.clauses[c.index].Kind = stance.Aside
		for i := range c.filled {
			c.filled[i].role = "" // A request may take its day from its reason.
		}
		r.say("passedOver", wording.Plain(r.Original(c.Start, c.End)))
	}
	return nil
}

// beside reports whether a clause, whatever it means, can only be a reason for some requests or a remark on them. It
// has no word that asks for anything, and names nothing that they would lose.
func (r *reading) beside(c clause, requests []clause) bool {
	asked := func(kinds ...string) bool {
		return slices.ContainsFunc(requests, func(q clause) bool { return q.is(kinds...) })
	}
	var days []civil.Date
	borrows := false // A request says only "it", and takes its day from the reason.
	for _, q := range requests {
		days = append(days, q.days()...)
		borrows = borrows || q.is("move", "copy") && daysOf(q.whens()) == nil && q.foods() == nil
	}
	// What comes first gives a reason. What comes after may take a request back, and a new meal's conditions may be anywhere.
	first, newMeal := c.index < requests[0].index, asked("plan", "whats-for", stance.Want)
	reason := first && !newMeal
	onlyDays := !slices.ContainsFunc(c.filled, func(f filled) bool { return f.Slot != mention.When && f.Slot != mention.Who })
	// A verb is harmless where it says again what a request does, or tells what else has changed that day.
	repeats := onlyDays && (c.is("plan") && c.whens() == nil && asked("plan", "heads") && !c.cued(cueNot, cueDrop) || c.is("out", "cancel") && asked("out", "cancel", "move") && !c.cued(cueNot))
	news := reason && onlyDays && !c.cued(cueDrop) && asked("out", "cancel", "cancel-it", "move", "exchange", "later", "earlier", "leftovers") && (r.notAMeal(c) || c.days() == nil)
	next := append(r.clauses[c.index+1:len(r.clauses):len(r.clauses)], clause{Clause: intent.Clause{Pause: intent.Stop}})[0]
	if c.cued(cueAct, cueDrop) && !repeats && !news || c.cued(cueDoubt, cueFix) || c.cued(cueNot) && !reason && !(first && onlyLacks.MatchString(r.Text[c.Start:c.End])) || c.Question || r.cutsName(c) || c.has(unnamed) ||
		next.runsOn() && (!tolerant(next) && (c.Unknown != nil || !c.has(mention.Who)) && !endsInDay(c) || next.is("bought") || r.touchesName(c.Span)) || c.Words <= shortest && r.touchesName(c.Span) {
		return false
	}
	return !slices.ContainsFunc(c.filled, func(f filled) bool {
		switch f.Slot {
		case mention.Who, mention.Place, mention.Figure:
			return f.Slot == mention.Who && !reason && (f.Numbered || c.is("heads") && !slices.ContainsFunc(requests, counts))
		case mention.When:
			past := f.Dates != nil && f.Dates[len(f.Dates)-1].Before(r.today)
			return !past && !within(f.Dates, days) && (days != nil && !borrows || !first)
		case mention.Food:
			eatenOut := c.index > 0 && (r.clauses[c.index-1].is("skip", "out") || r.clauses[c.index-1].is("cancel") && r.Away(c.Span)) && c.days() == nil && kinds[c.Kind].effect == harmless
			return !eatenOut && (!reason || asked("heads") && r.savedOn(days, "") == nil || f.Measured() && !requests[0].is("unlist"))
		case mention.Days:
			return !reason && c.index < len(r.clauses)-1
		case mention.Number: // A Chinese numeral with nothing to count is part of a word, as in 三叔.
			return !first || f.role != "" || f.End-f.Start != len("三") || !text.HasHan(r.Text[f.Start:f.End])
		}
		return true
	})
}

// onlyLacks matches Chinese words whose negation says that something has not happened, and refuses nothing.
var onlyLacks = regexp.MustCompile(`^[^不别吃喝碰放法]*没[^不别吃喝碰放法]*$`)

// endsInDay reports whether c closes with a day, so that none of its words can describe what follows.
func endsInDay(c clause) bool {
	return slices.ContainsFunc(c.filled, func(f filled) bool { return f.End == c.End && f.Dates != nil })
}

// counts reports whether a clause gives a head count.
func counts(c clause) bool { return c.is("plan", "heads") && slices.ContainsFunc(c.filled, isHeads) }

// shortest is the most words that may still be one more name of a list.
const shortest = 4

func (r *reading) understood(c clause, drafts bool) bool {
	k := kinds[c.Kind]
	// Words that run on into a command may be part of it, as in "did I | buy milk" and "almost | finished the milk".
	leadsIn := c.index+1 < len(r.clauses) && r.clauses[c.index+1].runsOn() && kinds[r.clauses[c.index+1].Kind].effect.drafts()
	switch {
	case r.cutsName(c):
		return false
	case k.effect == forbids:
		return false
	case leadsIn && c.filled == nil && c.cued(cueNot, cueDoubt) && tolerant(r.clauses[c.index+1]) && (text.HasHan(r.Text) || !c.is("no")):
		return false
	case k.effect == harmless && drafts && c.cued(cueDoubt) && c.NewPairs > 1:
		return false // "If it smells" is a condition, though its words are all those of remarks.
	case k.effect == looksUp && !drafts:
		return familiar(c) || c.is("question", "show-recipe")
	case k.effect == looksUp:
		return exact(c) && (!leadsIn || c.NewPairs == 0)
	case c.is(stance.Refuse) && c.has(mention.When) && len(c.filled) == len(c.whens()):
		return false // It refuses no food, so it is about the day.
	case c.is(stance.Refuse, stance.Allergy, stance.RefuseIt):
		return !c.has(unnamed) && (c.Kind == stance.RefuseIt && familiar(c) || stance.KindOf(r.raw, c.index) != stance.Remark)
	case r.refusedNext(c), r.echoes(c), slices.Contains(r.vouched, c.index), c.is("shopped") && c.NewPairs == 0 && familiar(c) && !c.strays(cueNot, cueDoubt):
		return true
	case c.is("heads") && len(c.filled) == 1+len(c.whens()) && c.has(mention.Who) && !c.first(mention.Who, "eats").Numbered:
		return false // A person who is only named is no head count.
	case c.cued(cueNot) && c.NewPairs > 0 && c.is("to-buy", "bought", "used", "move", "exchange", "add-dish"):
		return false // "Don't forget to buy" asks to buy, but a negation in any new place may not.
	case k.effect == harmless && (leadsIn || c.has(mention.Food) || !c.is(stance.Aside)):
		return exact(c) && (r.closeCall(c) == "" || !drafts) || !leadsIn && c.Kind == stance.Remark && familiar(c) && !c.strays(cueAct, cueDrop)
	case k.effect == harmless:
		return familiar(c) && !r.hidesMention(c) && !c.strays(cueDrop, cueDoubt) && (len(c.Unknown) == 0 || r.closeCall(c) == "")
	case k.effect == states && c.Question, c.Keyless && k.family != kinds["plan"].family:
		return false
	case c.is("quick", "light", "use-pantry", "only-pantry", "wish", "no-save") && c.NewPairs > 0 && (c.Keyless || len(daysOf(c.whens())) > 1 && !c.whens()[len(c.whens())-1].Listed && len(c.whens()) > 1):
		return false // A condition needs a word that says which, and two days that are no list play different parts.
	case c.is("bought") && c.runsOn() && c.has(mention.Who) && !c.cued(cueAct) && !slices.ContainsFunc(c.foods(), mention.Mention.Measured):
		return false // With no verb and no amount, it is more likely the end of a dish's name.
	case c.is("out") && !c.cued(cueAct, cueDrop, cueNot) && !elsewhere.MatchString(r.Text[c.Start:]):
		return false // People and a day alone do not say that they eat elsewhere.
	case !c.cued(cueDrop, cueNot) && (c.is("unlist") || c.is("cancel", "remove", "gone", "clear-list") && c.NewPairs > 0):
		return false // What takes something away needs a word that says so.
	}
	return (exact(c) || r.padded(c) || r.leadsUp(c)) && !c.has(unnamed) && r.closeCall(c) == ""
}

// tolerant reports whether c is of a kind that takes no conditions, so that a strange word in it cannot be one.
func tolerant(c clause) bool {
	return c.is("move", "exchange", "later", "earlier", "copy", "cancel", "out", "leftovers", "skip", "only", "replace", "add-dish", "remove",
		"to-buy", "unlist", "relist", "bought", "used", "gone", "left", "expires")
}

// padded reports whether c is a plain request with a few more words, none of which is a cue, a mention or part of a name.
func (r *reading) padded(c clause) bool {
	if !tolerant(c) || !c.cued(cueAct, cueDrop) || c.cued(cueNot) && c.cued(cueDrop) && c.is("cancel") || c.strays(cueAct, cueDrop, cueNot, cueDoubt, cueFix) || c.Words-c.Known > min(c.Known, shortest) || c.NewPairs > c.Known/3 {
		return false
	}
	return !slices.ContainsFunc(c.Unknown, func(u intent.Span) bool {
		buyer := c.is("bought") && u.Start == c.Start // It may be somebody else.
		return buyer || r.touchesName(u) && !c.is("expires") || slices.ContainsFunc(c.filled, func(f filled) bool {
			return f.Start < u.End && u.Start < f.End && !incidental(c, f)
		})
	})
}

// leadsUp reports whether c gives the day or the head count of a new meal, among a few words that tell its occasion. A
// draft for a free day loses nothing. Words next to the meal's name, or at the end, could be a condition: "a keto dinner".
func (r *reading) leadsUp(c clause) bool {
	if !c.is("plan", "heads") || c.cued(cueNot, cueDrop, cueFix) || c.strays(cueAct, cueDoubt) || c.Words-c.Known > min(c.Known, shortest) || c.has(mention.Food) && c.Unknown != nil {
		return false
	}
	days := daysOf(r.Mentions)
	ordered := slices.ContainsFunc(r.clauses, func(q clause) bool { return q.is("plan") && !q.Keyless && (q.cued(cueAct) || exact(q)) })
	if days == nil || days[0].Before(r.today) || mealOf(r.Mentions) == "" && r.savedOn(days, "") != nil && !c.is("heads") || r.savedOn(c.days(), mealOf(c.whens())) != nil || !ordered && !(counts(c) && ofEating.MatchString(r.Text[c.Start:c.End])) {
		return false
	}
	return !slices.ContainsFunc(c.Unknown, func(u intent.Span) bool {
		return u.End == c.End || slices.ContainsFunc(c.filled, func(f filled) bool {
			beside := strings.Trim(r.Text[min(u.End, f.End):max(u.Start, f.Start, min(u.End, f.End))], " 的") == ""
			if f.Start < u.End && u.Start < f.End {
				return f.Slot != mention.Figure && f.Slot != mention.Place
			} else if u.End <= f.Start {
				return beside && (f.MealNamed || f.Slot == mention.Dishes) || f.Dates != nil && u.Start > c.filled[0].Start && c.filled[0].Dates != nil
			}
			return beside && f.Slot == mention.When && !text.HasHan(r.Text) // It may name the meal.
		})
	})
}

var elsewhere = regexp.MustCompile(`\b(at|to|out|away|there|on the|invited|booked|reservations?|potluck|delivered|ordering|travell?ing)\b|[去外出请约店馆聚酒蹭回上叫婚]|在.+吃|不在|没人`)

var ofEating = regexp.MustCompile(`\b(dinner|supper|lunch|cook|cooking|eating|feed|feeding)\b|[吃饭]`)

// incidental reports whether a mention that the examples of c's kind do not have can change nothing in it.
func incidental(c clause, f filled) bool {
	return f.Slot == mention.Figure || f.Slot == mention.Place || f.Slot == mention.Who && c.is("add-dish", "replace", "unlist", "move", "expires", "left")
}

// touchesName reports whether some words stand next to a food or a number, or are in a list with one.
func (r *reading) touchesName(u intent.Span) bool {
	touch := func(from, to int) bool {
		if from > to || to-from >= len(" as well as ") {
			return false
		}
		word, pause := r.Joins(from, to)
		return word || pause
	}
	return slices.ContainsFunc(r.Mentions, func(m mention.Mention) bool {
		return (m.Slot == mention.Food || m.Slot == mention.Number) && (touch(m.End, u.Start) || touch(u.End, m.Start))
	})
}

// exact reports whether the examples of the clause's kind have all of its words, mostly in the same order.
func exact(c clause) bool { return len(c.Unknown) == 0 && c.NewPairs <= min(c.Words-1, (c.Words+2)/3) }

// familiar reports whether they have most of its words.
func familiar(c clause) bool { return 2*c.Known >= c.Words }

// closeCall returns a kind that fits nearly as well and would do something else, or "".
func (r *reading) closeCall(c clause) string {
	own, margin := kinds[c.Kind], intent.CloseCall
	if c.NewPairs == 0 {
		margin /= 4 // The examples have these very words in this order.
	}
	if len(c.Unknown) > 0 && own.effect.drafts() {
		margin = 2 * intent.CloseCall
	}
	// "Binned it" or "so cancel it" only finishes what the clause before began.
	if c.filled == nil && c.index > 0 && c.is("gone", "cancel", "cancel-it") && r.clauses[c.index-1].is("gone", "out", "leftovers", "cancel") {
		return ""
	}
	for _, rival := range c.Others {
		other := kinds[rival.Kind]
		if c.is("negated") && rival.Kind == stance.Allow || c.is("move") && rival.Kind == "meant" {
			continue // Both leave the food where it is, or both move the meal.
		}
		if slices.Contains([]string{"cancel", "remove", "skip", "fewer"}, rival.Kind) && c.is("plan", "heads") && !c.cued(cueNot, cueDrop) && len(c.filled) > 1 && !c.has(mention.Who) {
			continue // With no word that takes away, it could not be read so.
		}
		if c.is("cancel") && rival.Kind == "plan" && c.cued(cueDrop) && !c.cued(cueAct) {
			continue
		}
		if c.is("whats-for") && other.effect == looksUp {
			continue // It looks first, and plans only what is not planned.
		}
		if rival.Distance < margin && (own.family == "" || other.family != own.family) && (own.effect != harmless || other.effect.drafts()) {
			return rival.Kind
		}
	}
	return ""
}

// refusedNext reports whether the next clause refuses the foods of c, whatever c says of them.
func (r *reading) refusedNext(c clause) bool {
	return c.has(mention.Food) && kinds[c.Kind].effect != states && c.index+1 < len(r.clauses) && r.clauses[c.index+1].is(stance.RefuseIt)
}

// hidesMention reports whether talk that asks for nothing names a number of people or an amount, which would be lost.
func (r *reading) hidesMention(c clause) bool {
	return slices.ContainsFunc(c.filled, func(f filled) bool {
		return f.Slot == mention.Diet || f.Slot == mention.People || f.Slot == mention.Calories ||
			f.Slot == mention.Number && slices.ContainsFunc(c.Unknown, func(u intent.Span) bool { return u.Start <= f.Start && f.End <= u.End })
	})
}

// cutsName reports whether unknown words stand next to a food, where they may be the rest of its name or of its list.
// After a refusal they are more often the refusal itself, so there only a list counts.
func (r *reading) cutsName(c clause) bool {
	if kinds[c.Kind].effect == looksUp {
		return false
	}
	for _, u := range c.Unknown {
		for _, m := range r.Mentions {
			if m.Slot == mention.Food && m.End <= u.Start && u.Start-m.End < len(" as well as ") && r.continues(m, u, c) {
				return true
			}
		}
	}
	return false
}

func (r *reading) continues(m mention.Mention, u intent.Span, c clause) bool {
	joined, onlyPause := r.Joins(m.End, u.Start)
	if m.End <= c.Start {
		return joined || onlyPause && c.Known == 0 || c.runsOn() && onlyPause
	}
	return joined
}

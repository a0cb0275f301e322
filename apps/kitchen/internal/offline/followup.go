package offline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/intent"
)

var (
	// adds matches the words that make a follow-up an addition to the draft. The examples pass over them.
	adds = regexp.MustCompile(`\b(also|too|as well|forgot)\b|也|还有|还要|还得|还买|再加|再买|另外|忘了|漏了`)
	// towards matches the words before a day that a meal goes to, and possessive a day whose meal is meant.
	towards, possessive = regexp.MustCompile(`(\b(to|till|until|on) |[到至在去])$`), regexp.MustCompile(`^[^ ,]+('s|的|那顿)`)
	// denial matches the words just before a value that is being taken back.
	denial = regexp.MustCompile(`(\bnot|n't|\binstead of|\brather than|不是|不要|没买|没用)( the| on| for| an?)? ?$`)
)

// correctsDraft reports whether the message says that something in the pending draft is wrong.
func (r *reading) correctsDraft() bool {
	if r.last.ID == "" || slices.ContainsFunc(r.clauses, func(c clause) bool { return kinds[c.Kind].effect == looksUp && exact(c) }) {
		return false
	}
	denies := slices.ContainsFunc(r.Mentions, func(x mention.Mention) bool { return r.denied(x) && r.drafted(x) })
	recounts := slices.ContainsFunc(r.clauses, func(c clause) bool {
		stocks := r.last.Action == updatePantry || r.last.Action == changeShopping
		return (c.is("meant") || stocks && c.is("heads") && len(daysOf(r.Mentions)) == 0) && exact(c) && c.has(mention.Number)
	})
	denies = denies || r.last.Action == changePlan && slices.ContainsFunc(r.clauses, func(c clause) bool { return c.is("skip") && r.drafted(c.first(mention.When, "")) })
	return denies || recounts || !adds.MatchString(r.Text) && slices.ContainsFunc(r.clauses, func(c clause) bool {
		return c.cued(cueFix) || c.is("oops", "meant") && exact(c) || c.is("no") && exact(c) && len(r.clauses) > 1 && c.index == 0
	})
}

// amendsDraft reports whether a message that was not understood is about the pending draft: it names something of
// that draft, or gives a number or a day and nothing that it could belong to.
func (r *reading) amendsDraft() bool {
	if r.last.ID == "" || slices.ContainsFunc(r.clauses, func(c clause) bool { return c.Question || kinds[c.Kind].effect == looksUp }) {
		return false
	}
	counts := func(x mention.Mention) bool { return x.Slot == mention.Number || x.Slot == mention.People }
	names := func(x mention.Mention) bool { return x.Slot == mention.Food || x.Dates != nil }
	onlyDays := r.last.Action == changePlan && len(r.Mentions) == 1 && r.Mentions[0].Dates != nil && r.hasKind("meant", "when", "add-dish", "move") && !adds.MatchString(r.Text)
	return onlyDays || slices.ContainsFunc(r.Mentions, r.drafted) || slices.ContainsFunc(r.Mentions, counts) && !slices.ContainsFunc(r.Mentions, names)
}

func (r *reading) denied(x mention.Mention) bool {
	return denial.MatchString(r.Text[max(0, x.Start-len(" rather than the ")):x.Start])
}

// drafted reports whether the pending draft has a food or a day.
func (r *reading) drafted(x mention.Mention) bool {
	foods, days := slices.Concat(foodsOf(r.asked.pantry), r.asked.listed(), r.asked.list.Remove), ""
	for _, c := range r.asked.changes {
		foods, days = slices.Concat(foods, c.Add, c.Remove), days+c.Date+c.To
	}
	for _, c := range r.asked.pantry {
		days += c.Expires
	}
	if r.last.Action == saveMeal {
		days = joinDays(r.handDays())
	}
	return x.Slot == mention.Food && indexOf(foods, x.Name) >= 0 || x.Dates != nil && strings.Contains(days, joinDays(x.Dates))
}

// reduceToValues reads a correction by what it names, in whatever words: a food, day or number that it denies, or that
// the draft has while the message gives another, is the wrong one, and the rest are right. It leaves alone a message
// that holds a whole request, or a word that could be one.
func (r *reading) reduceToValues() {
	var values []filled
	for _, c := range r.clauses {
		request := kinds[c.Kind].effect.drafts() && !c.is("meant", "no", "cancel-it", "item", "when", "heads", "more", "skip", stance.Want, stance.Refuse, stance.RefuseIt)
		if request && r.understood(c, true) && !r.statesOnlyValues(c) || c.cued(cueDoubt) || c.cued(cueDrop) && c.filled != nil && !slices.ContainsFunc(r.asked.changes, clears) || c.Question || c.has(unnamed) || r.cutsName(c) {
			return
		}
		for _, f := range c.filled {
			switch {
			case f.Slot == mention.Who && !f.Numbered && slices.ContainsFunc(r.Mentions, func(x mention.Mention) bool { return x.Slot == mention.Number || x.Slot == mention.People }),
				f.Slot == mention.Figure, f.Slot == mention.Place && !c.is("stored"):
				continue
			case !slices.Contains([]string{mention.Food, mention.When, mention.Number, mention.People}, f.Slot), c.is("more") && f.Slot != mention.When,
				f.Slot == mention.Food && r.last.Action == saveMeal:
				return
			case f.role == "old" && f.Listed && strings.HasSuffix(r.Text[:f.Start], ", ") && !r.drafted(f.Mention):
				values = append(values, filled{f.Mention, ""}) // "Not Saturday, Sunday" is no list.
			case f.role == "old" || r.denied(f.Mention) || c.cued(cueNot) && len(c.filled) == 1 && !c.is("meant") && r.drafted(f.Mention):
				values = append(values, filled{f.Mention, "old"})
			case c.is("skip"), len(c.Unknown) > 0 && len(c.filled) > 2, c.cued(cueNot) && !c.is("meant", "no", "oops"), len(c.Unknown) > 0 && f.Slot == mention.Food && slices.ContainsFunc(c.Unknown, r.touchesName):
				return
			default:
				values = append(values, filled{f.Mention, ""})
			}
		}
	}
	kind, named := "meant", slices.Clone(values)
	for i, f := range values {
		if r.drafted(f.Mention) && slices.ContainsFunc(values, func(g filled) bool { return g.Slot == f.Slot && g.role == "" && !r.drafted(g.Mention) }) {
			values[i].role = "old"
		}
	}
	// Two days, both of them right, restate an exchange.
	if sides := daysOf(clause{filled: named}.whens()); len(sides) == 2 && len(named) == 2 && len(r.asked.changes) == 1 && r.asked.changes[0].Op == meals.Exchange {
		kind = "exchange"
		values = named
	}
	if right := list.Filter(values, func(f filled) bool { return f.role == "" }); right == nil || len(daysOf(clause{filled: right}.whens())) > 1 && len(r.clauses) > 2 {
		return
	}
	whole := intent.Clause{Span: intent.Span{End: len(r.Text)}, Kind: kind, Pause: intent.Stop, Words: len(values), Known: len(values)}
	r.raw, r.clauses, r.fix.marked = []intent.Clause{whole}, []clause{{Clause: whole, filled: values}}, true
}

// statesOnlyValues reports whether a request only repeats the draft's verb with another food, as "I bought pears" does
// after "I bought 6 apples", so that the draft's amount still holds.
func (r *reading) statesOnlyValues(c clause) bool {
	if len(r.asked.pantry) != 1 || len(c.foods()) != 1 || c.foods()[0].Measured() {
		return false
	}
	return map[string]string{"bought": pantry.Add, "used": pantry.Use}[c.Kind] == r.asked.pantry[0].Op
}

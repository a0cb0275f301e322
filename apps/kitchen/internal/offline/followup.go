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
	// misfit matches the words just after a number that is being taken back.
	misfit = regexp.MustCompile(`^(不够|太多|太少| (isn't|is not|won't be) enough| is too )`)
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
	starred := strings.HasPrefix(r.Text, "*") != strings.HasSuffix(r.Text, "*") && !strings.Contains(r.Text, "\n")
	return denies || recounts || starred || !adds.MatchString(r.Text) && slices.ContainsFunc(r.clauses, func(c clause) bool {
		return c.cued(cueFix) || c.is("oops", "meant") && exact(c) || c.is("no") && exact(c) && len(r.clauses) > 1 && c.index == 0
	})
}

// amendsDraft reports whether a message that was not understood is about the pending draft: it names something of
// that draft, gives a number or a day and nothing that it could belong to, or says no.
func (r *reading) amendsDraft() bool {
	if r.last.ID == "" || slices.ContainsFunc(r.clauses, func(c clause) bool { return c.Question || kinds[c.Kind].effect == looksUp }) {
		return false
	}
	names := func(x mention.Mention) bool { return x.Slot == mention.Food || x.Dates != nil }
	onlyDays := r.last.Action == changePlan && len(r.Mentions) == 1 && r.Mentions[0].Dates != nil && r.hasKind("meant", "when", "add-dish", "move") && !adds.MatchString(r.Text)
	refuses := len(r.Mentions) == 0 && slices.ContainsFunc(r.clauses, func(c clause) bool { return c.is("no", "cancel-it") && familiar(c) })
	return onlyDays || refuses || slices.ContainsFunc(r.Mentions, r.drafted) || slices.ContainsFunc(r.Mentions, isCount) && !slices.ContainsFunc(r.Mentions, names)
}

// readCorrection reads a message that has no word of a mistake as a correction, if it can be nothing else: "橙子要五个".
func (r *reading) readCorrection() bool {
	strange := func(x mention.Mention) bool { return (x.Slot == mention.Food || x.Dates != nil) && !r.drafted(x) }
	if !r.amendsDraft() || adds.MatchString(r.Text) || slices.ContainsFunc(r.Mentions, strange) && !r.hasKind("meant") {
		return false
	}
	all := r.stretches()
	reports := func(s stretch) bool { return s.says("bought", "used", "gone", "left", "expires", "off", "unlist") }
	// A number among many words may count anything.
	gives := func(s stretch) bool {
		return r.otherWords(s) <= 3 && !s.says("hedge") && slices.ContainsFunc(s.filled, func(f filled) bool {
			return (isCount(f.Mention) || f.Measured()) && !strings.HasSuffix(r.Text[:f.Start], "at ")
		})
	}
	return !slices.ContainsFunc(all, reports) && (slices.ContainsFunc(all, gives) || r.hasKind("meant") && !slices.ContainsFunc(r.Mentions, isCount)) && r.reduceToValues() && r.readClauses() == nil
}

func (r *reading) denied(x mention.Mention) bool {
	return denial.MatchString(r.Text[max(0, x.Start-len(" rather than the ")):x.Start]) || isCount(x) && misfit.MatchString(r.Text[x.End:])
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

// reduceToValues reads a correction by what it names, in whatever words, and reports whether it could. A food, day or
// number is the wrong one if the message denies it, or if the draft has it and the message gives another. The rest are
// right. It leaves alone a message that holds a whole request, or a word that could be one.
func (r *reading) reduceToValues() bool {
	if slices.ContainsFunc(r.clauses, r.saysMore) {
		return false
	}
	var values, stated []filled // stated holds those that are no part of a story
	for _, s := range r.stretches() {
		if s.says("have") && r.last.Action == changeShopping {
			return false // "Found a bag" is no amount to buy.
		}
		denies := slices.ContainsFunc(s.filled, func(f filled) bool { return r.denied(f.Mention) })
		for _, f := range s.filled {
			counts := f.Slot == mention.Number || f.Slot == mention.People
			switch {
			case f.Slot == mention.Who && !f.Numbered && slices.ContainsFunc(r.Mentions, isCount), f.Slot == mention.Figure, f.Slot == mention.Place:
			case !counts && f.Slot != mention.Food && f.Slot != mention.When, f.Slot == mention.Food && (r.last.Action == saveMeal || r.partOfName(f.Mention)):
				return false
			case r.denied(f.Mention), (s.says("not") || s.says("no") && strings.HasSuffix(r.Text[:f.Start], "no ")) && !denies && r.drafted(f.Mention):
				values = append(values, filled{f.Mention, "old"})
			case counts && (s.says("more", "add") && !r.hasTotal(s) || s.says("not") && !denies): // "One more" and "two can't come" say why.
			case s.says("not") && !denies:
				return false
			default:
				if values = append(values, f); r.otherWords(s) == 0 || r.onlyNames(s) && f.End == s.End || slices.ContainsFunc(r.clauses, func(c clause) bool { return c.is("meant") && exact(c) && c.Start <= f.Start && f.End <= c.End }) {
					stated = append(stated, f)
				}
			}
		}
	}
	if given := list.Filter(stated, func(f filled) bool { return isCount(f.Mention) }); len(given) == 1 {
		values = list.Filter(values, func(f filled) bool { return !isCount(f.Mention) || f.role == "old" || f.Start == given[0].Start })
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
		return false
	}
	whole := intent.Clause{Span: intent.Span{End: len(r.Text)}, Kind: kind, Pause: intent.Stop, Words: len(values), Known: len(values)}
	r.raw, r.clauses, r.fix.marked = []intent.Clause{whole}, []clause{{Clause: whole, filled: values}}, true
	return true
}

func isCount(x mention.Mention) bool { return x.Slot == mention.Number || x.Slot == mention.People }

var total = regexp.MustCompile(`\b(more like|in all|in total)\b|一共|总共`)

func (r *reading) hasTotal(s stretch) bool { return total.MatchString(r.Text[s.Start:s.End]) }

// saysMore reports whether a clause of a correction may do more than give values.
func (r *reading) saysMore(c clause) bool {
	request := kinds[c.Kind].effect.drafts() && !c.is("meant", "no", "negated", "cancel-it", "item", "when", "heads", "more", "fewer", "skip", stance.Want, stance.Refuse, stance.RefuseIt)
	drops := c.cued(cueDrop) && c.filled != nil && !slices.ContainsFunc(r.asked.changes, clears)
	return request && r.understood(c, true) && !r.statesOnlyValues(c) || drops || c.cued(cueDoubt) || c.Question || c.has(unnamed) || r.cutsName(c) ||
		c.is("stored") || len(c.Unknown) > 0 && len(c.filled) > 2
}

// statesOnlyValues reports whether a request only repeats the draft's verb with another food, as "I bought pears" does
// after "I bought 6 apples", so that the draft's amount still holds.
func (r *reading) statesOnlyValues(c clause) bool {
	if len(r.asked.pantry) != 1 || len(c.foods()) != 1 || c.foods()[0].Measured() {
		return false
	}
	return map[string]string{"bought": pantry.Add, "used": pantry.Use}[c.Kind] == r.asked.pantry[0].Op
}

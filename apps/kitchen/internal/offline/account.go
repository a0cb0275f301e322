package offline

import (
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/intent"
)

// split reads the message as clauses.
func (r *reading) split() {
	r.raw = model().Read(r.Text, r.Marks())
	for i, raw := range r.raw {
		c := clause{Clause: raw, index: i}
		for _, s := range raw.Slots {
			if s.Mark >= 0 {
				c.filled = append(c.filled, filled{r.Mentions[s.Mark], s.Role})
			} else {
				c.filled = append(c.filled, r.openNames(c, s)...)
			}
		}
		if n := len(r.clauses); n > 0 {
			takeDay(&r.clauses[n-1], &c)
		}
		r.clauses = append(r.clauses, c)
	}
}

// takeDay gives a head count the day that was left at the end of the clause before: 周六四个人周日|五个人.
func takeDay(before, c *clause) {
	n := len(before.filled)
	if c.is("heads") && c.runsOn() && !c.has(mention.When) && n >= 3 && before.filled[n-1].Dates != nil &&
		before.filled[n-1].End == before.End && before.filled[n-2].Slot == mention.People {
		c.filled, before.filled = append(before.filled[n-1:n:n], c.filled...), before.filled[:n-1]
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

// account returns a doubt about the first clause that is not understood well enough for what the message would do.
func (r *reading) account() error {
	drafts := slices.ContainsFunc(r.clauses, func(c clause) bool { return kinds[c.Kind].effect.drafts() })
	for _, c := range r.clauses {
		if kinds[c.Kind].effect == forbids && familiar(c) {
			return &doubt{key: c.Kind, about: c}
		}
	}
	for _, c := range r.clauses {
		for _, f := range c.filled {
			if f.BadDate {
				return ask("ask.date", r.Original(f.Start, f.End), mention.MaxDays)
			}
		}
		if !r.understood(c, drafts) {
			return notUnderstood(c)
		}
	}
	return nil
}

func (r *reading) understood(c clause, drafts bool) bool {
	k := kinds[c.Kind]
	// Words that run on into a command may be part of it, as in "did I | buy milk" and "almost | finished the milk".
	leadsIn := c.index+1 < len(r.clauses) && r.clauses[c.index+1].runsOn() && kinds[r.clauses[c.index+1].Kind].effect.drafts()
	switch {
	case r.cutsName(c):
		return false
	case k.effect == forbids:
		return false
	case k.effect == looksUp && !drafts:
		return familiar(c) || c.is("question", "show-recipe")
	case k.effect == looksUp:
		return exact(c) && (!leadsIn || c.NewPairs == 0)
	case c.is(stance.Refuse, stance.Allergy, stance.RefuseIt):
		return !c.has(unnamed) && (c.Kind == stance.RefuseIt && familiar(c) || stance.KindOf(r.raw, c.index) != stance.Remark)
	case r.refusedNext(c):
		return true
	case k.effect == harmless && (leadsIn || c.has(mention.Food) || !c.is(stance.Aside)):
		return exact(c) && (r.closeCall(c) == "" || !drafts) || !leadsIn && c.Kind == stance.Remark && familiar(c)
	case k.effect == harmless:
		return familiar(c) && !r.hidesMention(c) && (len(c.Unknown) == 0 || r.closeCall(c) == "")
	case k.effect == states && c.Question, c.Keyless && k.family != kinds["plan"].family:
		return false
	}
	return exact(c) && !c.has(unnamed) && r.closeCall(c) == ""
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
	// "Binned it" or "so cancel it" only finishes what the clause before began.
	if c.filled == nil && c.index > 0 && c.is("gone", "cancel", "cancel-it") && r.clauses[c.index-1].is("gone", "out", "leftovers", "cancel") {
		return ""
	}
	for _, rival := range c.Others {
		other := kinds[rival.Kind]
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
		return f.Slot == mention.Diet || f.Slot == mention.People ||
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

package offline

import (
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/intent"
)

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
	for _, c := range r.clauses {
		for _, f := range c.filled {
			if f.BadDate {
				return ask("ask.date", r.Original(f.Start, f.End), mention.MaxDays)
			}
		}
		switch understood := r.understood(c, drafts); {
		case (!understood || c.is(stance.Aside)) && !c.has(mention.Food) && r.stances().AccountsFor(c.Span):
			r.clauses[c.index].Kind = stance.Aside // The allergy already binds the thread.
		case !understood:
			return notUnderstood(c)
		case drafts && c.Unknown != nil && c.is(stance.Aside) && c.has(mention.Who): // Strange words about a person may name a condition that no table knows.
			r.say("passedOver", wording.Plain(r.Original(c.Start, c.End)))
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
	case c.is("heads") && len(c.filled) == 1+len(c.whens()) && slices.ContainsFunc(c.filled, func(f filled) bool {
		return f.Slot == mention.Who && !f.Numbered && (f.role == "eats" || len(c.filled) == 1)
	}):
		return false // A person who is only named is no head count.
	case k.effect == harmless && (leadsIn || c.has(mention.Food) || !c.is(stance.Aside)):
		return exact(c) && (r.closeCall(c) == "" || !drafts) || !leadsIn && c.Kind == stance.Remark && familiar(c) && !c.strays(cueAct, cueDrop)
	case k.effect == harmless:
		return familiar(c) && !r.hidesMention(c) && !c.strays(cueDrop, cueDoubt) && (len(c.Unknown) == 0 || r.closeCall(c) == "")
	case k.effect == states && c.Question, c.Keyless && k.family != kinds["plan"].family:
		return false
	case c.is("quick", "light", "use-pantry", "only-pantry", "wish", "no-save") && c.NewPairs > 0 && (c.Keyless || len(daysOf(c.whens())) > 1 && !c.whens()[len(c.whens())-1].Listed && len(c.whens()) > 1):
		return false // A condition needs a word that says which, and two days that are no list play different parts.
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
	return c.has(mention.Food) && kinds[c.Kind].effect != states && c.index+1 < len(r.clauses) && r.clauses[c.index+1].is(stance.RefuseIt) && !c.is("to-buy")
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

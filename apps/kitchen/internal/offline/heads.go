package offline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// The words beside a number of people say what part it plays in the head count. The examples pass over most of them.
var (
	beforeTotal = regexp.MustCompile(`(一共|总共|共|合计|加起来|算下来|[加连算]上?我|连上?(我们|咱们?)|\b(total of|that makes|making|that'?s|so|in all,?))(是|有|就是)? ?$`)
	afterTotal  = regexp.MustCompile(`^ (total|in total|in all|altogether|all together|all told)\b`)
	beforeHosts = regexp.MustCompile(`(\b(plus|on top of|as well as|joining) (the |us |our |the usual )?|(加上?|外加|算上)(我们|咱们?)家?|加上?)$`)
	afterHosts  = regexp.MustCompile(`^,? ?(plus |\+|再?加上|外加)`)
	ourselves   = regexp.MustCompile(`\b(us|our|usual)\b|我|咱`)
	beforeFewer = regexp.MustCompile(`((^| )-|\b(minus|down) |[^至最]少了?)$`)
	afterFewer  = regexp.MustCompile(`^ (down|short|less|fewer)\b`)
	beforeMore  = regexp.MustCompile(`(\+|\b(another|extra) |[^不最]多[了来出]?)$`)
	afterMore   = regexp.MustCompile(`^ (more|extra)\b`)
)

// isHeads reports whether a mention is a number of people.
func isHeads(f filled) bool { return f.Slot == mention.People || f.role == "heads" }

// counts reports whether a clause gives a head count.
func counts(c clause) bool { return c.is("plan", "heads") && slices.ContainsFunc(c.filled, isHeads) }

func people(count int) filled {
	return filled{mention.Mention{Mark: intent.Mark{Slot: mention.People}, Count: count}, ""}
}

// difference returns the kind "more" or "fewer" for a number that changes a head count, as "one down" does, or else "".
func (r *reading) difference(count filled) string {
	switch before, after := r.Text[:count.Start], r.Text[count.End:]; {
	case beforeFewer.MatchString(before) || afterFewer.MatchString(after):
		return "fewer"
	case beforeMore.MatchString(before) || afterMore.MatchString(after):
		return "more"
	}
	return ""
}

// addUpHeads makes one head count of several numbers of people, where the message says how they fit together.
func (r *reading) addUpHeads() {
	var counts []filled
	var counting []*clause
	guests, uncounted := 0, false
	for i := range r.clauses {
		c := &r.clauses[i]
		own := list.Filter(c.filled, isHeads)
		switch {
		case !c.is("heads", "more", "plan"):
			continue
		case r.singlesOut(*c):
			c.Kind, c.filled, c.Unknown, c.NewPairs, c.Known, c.Others = stance.Aside, nil, nil, 0, c.Words, nil
			continue
		case own == nil && !c.has(mention.Who):
			continue
		}
		counts, counting = append(counts, own...), append(counting, c)
		for _, who := range c.all(mention.Who, "eats") {
			guests, uncounted = guests+who.Count, uncounted || who.Count == 0
		}
	}
	if uncounted {
		guests = 0
	}
	total := r.totalOf(counts, guests)
	if total == 0 && len(counts) == 1 {
		r.dropGuestsOfHonour(counts[0], counting)
	}
	if total == 0 || len(counts) == 1 && guests == 0 && !uncounted {
		return
	}
	for _, c := range counting {
		c.filled = append(list.Filter(c.filled, func(f filled) bool { return !isHeads(f) && f.Slot != mention.Who }), people(total))
		if c.is("more") {
			c.Kind = "heads"
		}
		// Numbers that add up show what the clause is about, whatever its other words.
		if c.is("heads") && !c.has(mention.Food) && !c.has(mention.Diet) && !c.cued(cueNot, cueDrop, cueDoubt) && familiar(*c) {
			r.vouched = append(r.vouched, c.index)
		}
	}
}

// dropGuestsOfHonour leaves out a person who is only named beside the head count: "cooking for my wife, two of us".
func (r *reading) dropGuestsOfHonour(count filled, counting []*clause) {
	for _, c := range counting {
		who := c.all(mention.Who, "eats")
		if c.is("heads", "plan") && !counts(*c) && len(who) == 1 && !who[0].Numbered && who[0].End <= count.Start && 0 < who[0].Count && who[0].Count < count.Count && c.days() != nil && !beforeHosts.MatchString(r.Text[:count.Start]) {
			c.filled = list.Filter(c.filled, func(f filled) bool { return f.Slot != mention.Who })
		}
	}
}

// singlesOut reports whether a count is only some of the people, as in "six of us, two of them vegetarian".
func (r *reading) singlesOut(c clause) bool {
	if len(c.filled) != 1 || c.filled[0].Count == 0 || c.Unknown != nil {
		return false
	}
	next := c.index + 1
	described := next < len(r.clauses) && r.clauses[next].runsOn() && r.clauses[next].is(stance.Refuse, stance.Allergy, stance.Want, stance.Aside)
	return (described || among.MatchString(r.Text[:c.filled[0].Start])) && slices.ContainsFunc(r.clauses, func(other clause) bool {
		return slices.ContainsFunc(other.filled, func(f filled) bool { return isHeads(f) && f.Count > c.filled[0].Count })
	})
}

var among = regexp.MustCompile(`(其中有?|包括|含|\b(including|incl|of whom|of which) )$`)

// totalOf returns the count that is called the total, or else the sum of the hosts and their guests, or else 0.
func (r *reading) totalOf(counts []filled, guests int) int {
	sum, most := 0, 0
	for _, f := range counts {
		sum, most = sum+f.Count, max(most, f.Count)
	}
	dated := list.Filter(r.Mentions, func(x mention.Mention) bool { return x.Dates != nil })
	oneMeal := !slices.ContainsFunc(dated, func(x mention.Mention) bool { return !slices.Equal(x.Dates, dated[0].Dates) })
	for _, f := range slices.Backward(counts) {
		before, others := r.Text[:f.Start], sum-f.Count
		hosts := beforeHosts.FindStringIndex(before)
		switch addsUp := f.Count == others+guests || f.Count == others && len(counts) > 2; {
		case f.Count == 0:
		case f.Count == most && f.Count > guests && (oneMeal || addsUp || len(counts) == 2 && beforeHosts.MatchString(r.Text[:counts[0].Start])) && (beforeTotal.MatchString(before) || afterTotal.MatchString(r.Text[f.End:])):
			return f.Count
		case len(counts) == 1 && guests > 0 && oneMeal && afterHosts.MatchString(r.Text[f.End:]) && ourselves.MatchString(r.Text[f.Start:f.End]):
			return f.Count + guests
		case hosts == nil || !oneMeal || len(counts) > 2 || !ourselves.MatchString(r.Text[hosts[0]:f.End]):
		case others > 0: // "Her family of three" counts the person who was named.
			return sum
		case guests > 0 && (f.Count <= guests || !text.HasHan(before) || strings.Contains(r.Text[f.Start:f.End], "口") || slices.ContainsFunc(r.savedOn(daysOf(dated), ""), func(m meals.Saved) bool { return m.Servings == f.Count })):
			return f.Count + guests // Otherwise 加上我们五个 may be five in all.
		}
	}
	return 0
}

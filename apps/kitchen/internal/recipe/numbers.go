package recipe

import (
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

// A doubt is an ingredient line whose amount has two readings.
type doubt struct {
	amount.Doubt
	line string
}

// notationOf gathers what a file's ingredients show of how it writes numbers. Steps are left out, since "1,2" or "3.1"
// there is as often a reference to other steps.
func notationOf(drafts []draft) amount.Notation {
	var notation amount.Notation
	for _, d := range drafts {
		if d.tooLong() {
			continue
		}
		for _, e := range slices.Concat(d.listed, d.inventory) {
			notation.Observe(e.text)
		}
	}
	return notation
}

// settleNumbers rewrites numbers such as "1.000" so that they have one reading. It returns the ingredient lines for
// which that would be a guess, and marks them so that they get no amount.
func (d *draft) settleNumbers(notation amount.Notation) []doubt {
	if d.tooLong() {
		return nil
	}
	var doubts []doubt
	for _, entries := range [][]entry{d.listed, d.inventory} {
		for i := range entries {
			e := &entries[i]
			var found []amount.Doubt
			if e.text, found = notation.SettleLine(e.text); len(found) > 0 {
				e.doubtful, doubts = found, append(doubts, doubt{found[0], e.text})
			}
		}
	}
	for i, step := range d.Steps {
		d.Steps[i], _ = notation.Settle(step, "")
	}
	return doubts
}

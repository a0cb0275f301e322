package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// A Shift is how a case differs between two reports.
type Shift string

// The shifts, the gravest first.
const (
	Broke   Shift = "broke"   // It passed, and now fails.
	Worse   Shift = "worse"   // Its status is the same, and it passes a smaller share of attempts.
	Better  Shift = "better"  // Its status is the same, and it passes a larger share.
	Fixed   Shift = "fixed"   // It failed, and now passes.
	Added   Shift = "added"   // Only the later report ran it.
	Dropped Shift = "dropped" // Only the earlier report ran it.
)

var shifts = []Shift{Broke, Worse, Better, Fixed, Added, Dropped}

// A Change is a case that differs between two reports.
type Change struct {
	Case   string `json:"case"`
	Shift  Shift  `json:"shift"`
	Before Tally  `json:"before"`
	After  Tally  `json:"after"`
	// Cause is why it fails in the later report, if it does.
	Cause Cause `json:"cause,omitempty"`
}

// A Comparison sets a later report against an earlier one.
type Comparison struct {
	// Changes has the gravest first.
	Changes []Change `json:"changes"`
	Same    int      `json:"same"`
	// Broke counts the changes of that kind.
	Broke int `json:"broke"`

	before, after Report
}

// Compare matches the cases of two reports by their IDs.
func Compare(before, after Report) Comparison {
	c := Comparison{before: before, after: after}
	pairs := map[string][2]Outcome{}
	for side, report := range []Report{before, after} {
		for _, o := range report.Cases {
			if pair := pairs[o.ID()]; o.Status != Skipped {
				pair[side] = o
				pairs[o.ID()] = pair
			}
		}
	}
	for id, pair := range pairs {
		was, is := pair[0], pair[1]
		shift := shiftOf(was, is)
		if shift == "" {
			c.Same++
			continue
		}
		if shift == Broke {
			c.Broke++
		}
		c.Changes = append(c.Changes, Change{id, shift, Tally{was.Passes, len(was.Attempts)}, Tally{is.Passes, len(is.Attempts)}, is.Cause()})
	}
	slices.SortFunc(c.Changes, func(x, y Change) int {
		return cmp.Or(slices.Index(shifts, x.Shift)-slices.Index(shifts, y.Shift), strings.Compare(x.Case, y.Case))
	})
	return c
}

func shiftOf(was, is Outcome) Shift {
	switch {
	case was.Status == "":
		return Added
	case is.Status == "":
		return Dropped
	case was.Status == Passed && is.Status == Failed:
		return Broke
	case was.Status == Failed && is.Status == Passed:
		return Fixed
	case is.rate() < was.rate():
		return Worse
	case is.rate() > was.rate():
		return Better
	}
	return ""
}

func (t Tally) String() string {
	if t.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d", t.Passed, t.Of)
}

// String is the comparison as a table of totals, and one of changes.
func (c Comparison) String() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "REPORT\tMODEL\tPASSED\tTIME\tTOKENS\tCOST")
	for i, r := range []Report{c.before, c.after} {
		fmt.Fprintf(table, "%s\t%s\t%s\t%.1fs\t%d\t%s\n", []string{"before", "after"}[i], r.Model, Tally{r.Passed, r.Passed + r.Failed}, r.Seconds, r.Tokens, r.Cost)
	}
	if len(c.Changes) > 0 {
		fmt.Fprintln(table, "\nCHANGE\tBEFORE\tAFTER\tCAUSE\tCASE")
	}
	for _, change := range c.Changes {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", change.Shift, change.Before, change.After, cmp.Or(change.Cause, "-"), change.Case)
	}
	table.Flush()
	fmt.Fprintf(&out, "\n%d changed, %d the same", len(c.Changes), c.Same)
	return out.String()
}

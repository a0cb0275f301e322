package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
)

// A Report is one run of a list of cases.
type Report struct {
	At time.Time `json:"at"`
	// Model is "offline", or the default model's name.
	Model   string  `json:"model"`
	Judge   string  `json:"judge,omitempty"`
	Seconds float64 `json:"seconds"`
	// Passed, Failed and Skipped count cases.
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	// Tokens and Cost are the assistant's, without the judge's.
	Tokens int         `json:"tokens"`
	Cost   kaopu.Money `json:"cost"`
	// Scorers tallies each scorer's checks, and Causes the failed attempts by their
	// earliest cause.
	Scorers map[string]Tally `json:"scorers"`
	Causes  map[Cause]int    `json:"causes"`
	Cases   []Outcome        `json:"cases"`
}

// A Tally counts checks.
type Tally struct {
	Passed int `json:"passed"`
	Of     int `json:"of"`
}

// A Status is how a case ended.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// An Outcome is how one case went.
type Outcome struct {
	Group  string `json:"group"`
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Passes counts the attempts without a failure.
	Passes   int       `json:"passes"`
	Attempts []Attempt `json:"attempts"`
}

// An Attempt is one try at a case. It ends with the first step that fails.
type Attempt struct {
	// Failures are that step's, the earliest cause first.
	Failures []Failure `json:"failures,omitempty"`
	// Transcript is kept only if there are failures.
	Transcript []Line      `json:"transcript,omitempty"`
	Scores     []Score     `json:"scores"`
	Seconds    float64     `json:"seconds"`
	Tokens     int         `json:"tokens,omitzero"`
	Cost       kaopu.Money `json:"cost,omitzero"`
}

// A Failure is one thing that was wrong with a step.
type Failure struct {
	Step string `json:"step"`
	// Scorer is empty if the step itself failed.
	Scorer  string `json:"scorer,omitempty"`
	Cause   Cause  `json:"cause"`
	Message string `json:"message"`
}

func (f Failure) String() string {
	return fmt.Sprintf("[%s] %s: %s", f.Cause, strings.TrimSuffix(f.Step+", "+f.Scorer, ", "), f.Message)
}

// A Line is one step of a transcript.
type Line struct {
	Step  string   `json:"step"`
	Did   string   `json:"did"`
	Calls []string `json:"calls,omitempty"`
	Text  string   `json:"text,omitempty"`
}

// A Score is one scorer's check of one step.
type Score struct {
	Scorer string `json:"scorer"`
	Passed bool   `json:"passed"`
}

// JSON returns the report as [ParseReport] reads it.
func (r Report) JSON() ([]byte, error) { return json.Marshal(r, lenient, jsontext.WithIndent("  ")) }

// ParseReport reads a report's JSON.
func ParseReport(data []byte) (report Report, err error) {
	if json.Unmarshal(data, &report, lenient) != nil || len(report.Cases) == 0 {
		return report, kaopu.Errorf(kaopu.Invalid, "this is not the JSON report of an eval")
	}
	return report, nil
}

func (r *Report) total() {
	r.Seconds, r.Scorers, r.Causes = time.Since(r.At).Seconds(), map[string]Tally{}, map[Cause]int{}
	count := map[Status]int{}
	for _, o := range r.Cases {
		count[o.Status]++
		for _, a := range o.Attempts {
			r.Tokens, r.Cost = r.Tokens+a.Tokens, r.Cost+a.Cost
			if len(a.Failures) > 0 {
				r.Causes[a.Failures[0].Cause]++
			}
			for _, s := range a.Scores {
				tally := r.Scorers[s.Scorer]
				if tally.Of++; s.Passed {
					tally.Passed++
				}
				r.Scorers[s.Scorer] = tally
			}
		}
	}
	r.Passed, r.Failed, r.Skipped = count[Passed], count[Failed], count[Skipped]
}

// ID names the case.
func (o Outcome) ID() string { return Case{Group: o.Group, Name: o.Name}.ID() }

func (o Outcome) rate() float64 { return float64(o.Passes) / float64(max(len(o.Attempts), 1)) }

// Seconds is the mean time of an attempt.
func (o Outcome) Seconds() (mean float64) {
	for _, a := range o.Attempts {
		mean += a.Seconds / float64(len(o.Attempts))
	}
	return mean
}

// FirstFailed returns the first attempt that failed, or the zero Attempt.
func (o Outcome) FirstFailed() Attempt {
	for _, a := range o.Attempts {
		if len(a.Failures) > 0 {
			return a
		}
	}
	return Attempt{}
}

// Cause returns the earliest cause in the first attempt that failed, or "".
func (o Outcome) Cause() Cause { return append(o.FirstFailed().Failures, Failure{})[0].Cause }

// Explain words the first attempt that failed: what was wrong, and what its last
// step did. It is empty if none failed.
func (o Outcome) Explain() string {
	a := o.FirstFailed()
	var lines []string
	for _, f := range a.Failures {
		lines = append(lines, f.String())
	}
	for _, last := range a.Transcript[max(len(a.Transcript)-1, 0):] {
		lines = append(lines, "  did:    "+shorten(last.Did))
		for _, call := range last.Calls {
			lines = append(lines, "  called: "+call)
		}
		if last.Text != "" {
			lines = append(lines, "  said:   "+shorten(last.Text))
		}
	}
	return strings.Join(lines, "\n")
}

// String is the report as a table of cases, the failures, and the totals.
func (r Report) String() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RESULT\tPASSES\tTIME\tCAUSE\tCASE")
	for _, o := range r.Cases {
		fmt.Fprintf(table, "%s\t%d/%d\t%.2fs\t%s\t%s\n", o.word(), o.Passes, len(o.Attempts), o.Seconds(), cmp.Or(o.Cause(), "-"), o.ID())
	}
	table.Flush()
	for _, o := range r.Cases {
		if why := o.Explain(); why != "" {
			fmt.Fprintf(&out, "\n%s\n  %s\n", o.ID(), strings.ReplaceAll(why, "\n", "\n  "))
		}
	}
	var scorers []string
	for _, name := range slices.Sorted(maps.Keys(r.Scorers)) {
		scorers = append(scorers, fmt.Sprintf("%s %d/%d", name, r.Scorers[name].Passed, r.Scorers[name].Of))
	}
	fmt.Fprintf(&out, "\nChecks: %s\n%d passed, %d failed, %d skipped in %.1fs (%s", cmp.Or(strings.Join(scorers, ", "), "none"), r.Passed, r.Failed, r.Skipped, r.Seconds, r.Model)
	if r.Judge != "" {
		fmt.Fprintf(&out, ", judged by %s", r.Judge)
	}
	if r.Tokens > 0 {
		fmt.Fprintf(&out, ", %d tokens", r.Tokens)
	}
	if r.Cost > 0 {
		fmt.Fprintf(&out, ", cost %s", r.Cost)
	}
	return out.String() + ")"
}

func (o Outcome) word() string {
	switch {
	case o.Status == Failed:
		return "FAIL"
	case o.Status == Skipped:
		return "skip"
	case o.Passes < len(o.Attempts):
		return "unsteady"
	}
	return "ok"
}

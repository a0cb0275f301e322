package request_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/request"
)

// labelled is a model-written, model-labelled request. Each food is a list of the names accepted for it.
type labelled struct {
	Text     string     `json:"text"`
	Now      time.Time  `json:"now"`
	Zone     string     `json:"tz"`
	Date     string     `json:"date"`
	Servings int        `json:"servings"`
	Exclude  [][]string `json:"exclude"`
	Keep     [][]string `json:"keep"`
	Save     bool       `json:"save"`
}

func (c labelled) faults(r request.Request) []string {
	var faults []string
	check := func(ok bool, format string, args ...any) {
		if !ok {
			faults = append(faults, fmt.Sprintf(format, args...))
		}
	}
	excluded := func(names []string) bool {
		return slices.ContainsFunc(r.Exclude, func(e request.Exclusion) bool { return slices.Contains(names, e.Food) })
	}
	check(r.Intent == request.Plan || r.Intent == request.Revise, "intent %s", r.Intent)
	check(strings.Trim(fmt.Sprint(r.Dates), "[]") == c.Date, "dates %v, want %s", r.Dates, c.Date)
	check(r.Servings == c.Servings, "%d servings, want %d", r.Servings, c.Servings)
	check((r.Save != request.No) == c.Save, "save is not %v", c.Save)
	check(len(r.Unclear) == 0, "asks about %v", r.Unclear)
	for _, names := range c.Exclude {
		check(excluded(names), "missed %s in %v", names[0], r.Exclude)
	}
	for _, names := range c.Keep {
		check(!excluded(names), "excluded %s", names[0])
	}
	for _, e := range r.Exclude {
		check(len(c.Exclude) > 0 && food.Lookup(e.Food) != nil || slices.Contains(slices.Concat(c.Exclude...), e.Food), "excluded %s", e.Food)
	}
	return faults
}

func TestLabelledRequests(t *testing.T) {
	text, err := os.ReadFile("testdata/dinner-requests.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range slices.Collect(strings.Lines(string(text))) {
		var c labelled
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		zone, err := time.LoadLocation(c.Zone)
		if err != nil {
			t.Fatal(err)
		}
		if faults := c.faults(request.Parse(c.Text, c.Now.In(zone))); faults != nil {
			t.Errorf("line %d: %s: %s", i+1, c.Text, strings.Join(faults, "; "))
		}
	}
}

package kitchen_test

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
)

// A labelled request is model-written and model-labelled. Each food is a list of the names accepted for it.
type labelled struct {
	Text     string     `json:"text"`
	Now      string     `json:"now"`
	Zone     string     `json:"tz"`
	Date     string     `json:"date"`
	Servings int        `json:"servings"`
	Exclude  [][]string `json:"exclude"`
	Keep     [][]string `json:"keep"`
	Save     bool       `json:"save"`
}

func TestRequestsEndToEnd(t *testing.T) {
	data, err := os.ReadFile("testdata/requests.jsonl")
	home := open(t, nil)
	home.must(err)
	lines, asked := slices.Collect(strings.Lines(string(data))), 0
	for _, line := range lines {
		c := decode[labelled](home, kaopu.JSON(line))
		m := home.at(c.Now, c.Zone)
		result := m.say(c.Text)
		if len(result.Cards) != 1 {
			t.Fatalf("%s: no plan in %s", c.Text, result.Text)
		}
		plan := decode[meals.Plan](m, result.Cards[0].Data)
		excludes := func(names []string) bool {
			return slices.ContainsFunc(plan.Exclusions, func(e diet.Exclusion) bool {
				food := strings.ToLower(e.Food)
				return slices.ContainsFunc(names, func(name string) bool { return food == name || food == name+"s" || food == name+"es" })
			})
		}
		m.equal(c.Text, []any{plan.Slot, plan.Servings, len(result.Drafts) == 1}, []any{"{" + c.Date + " dinner}", cmp.Or(c.Servings, 2), c.Save})
		m.equal(c.Text+": exclusions missed", slices.DeleteFunc(c.Exclude, excludes), "[]")
		m.equal(c.Text+": excludes too much", slices.ContainsFunc(c.Keep, excludes), false)
		if result.Gap != "" {
			asked++
		}
	}
	t.Logf("%d of %d are fully right, and the rest were asked about", len(lines)-asked, len(lines))
	home.equal("at most one in ten is asked about", asked*10 <= len(lines), true)
}

package kitchen_test

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/core"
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

func TestOfflineDinnerRequests(t *testing.T) {
	data, err := os.ReadFile("testdata/requests.jsonl")
	home := open(t, nil)
	home.must(err)
	lines, asked, wrong := slices.Collect(strings.Lines(string(data))), 0, 0
	for i, line := range lines {
		c := decode[labelled](home, kaopu.JSON(line))
		m := home.at(c.Now, c.Zone)
		result := m.say(c.Text)
		if result.Gap != "" {
			asked++
			t.Logf("asked, line %d: %s => %s", i+1, c.Text, strings.ReplaceAll(result.Text, "\n", " "))
			continue
		}
		plans := slices.Concat(list.Map(result.Cards, func(c core.Card) kaopu.JSON { return c.Data }), list.Map(result.Drafts, func(d kaopu.Draft) kaopu.JSON { return d.Content }))
		if len(plans) != 1 {
			t.Errorf("wrong, line %d: %s => no plan in %s", i+1, c.Text, strings.ReplaceAll(result.Text, "\n", " "))
			continue
		}
		plan := decode[meals.Plan](m, plans[0])
		excludes := func(names []string) bool {
			return slices.ContainsFunc(plan.Exclusions, func(e diet.Exclusion) bool {
				food := strings.ToLower(e.Food)
				return slices.ContainsFunc(names, func(name string) bool {
					return food == name || food == name+"s" || food == name+"es"
				})
			})
		}
		m.equal(c.Text+": exclusions missed", slices.DeleteFunc(c.Exclude, excludes), "[]")
		if slices.ContainsFunc(c.Keep, excludes) || !same([]any{plan.Slot, plan.Servings, len(result.Drafts) == 1}, []any{"{" + c.Date + " dinner}", cmp.Or(c.Servings, 2), c.Save}) {
			wrong++
			t.Logf("wrong, line %d: %s => %v for %d without %v", i+1, c.Text, plan.Slot, plan.Servings, diet.Foods(plan.Exclusions))
		}
	}
	t.Logf("right %d, asked %d, wrong %d, of %d", len(lines)-asked-wrong, asked, wrong, len(lines))
	home.equal("at least 90% are right, and at most 3% wrong", (asked+wrong)*10 <= len(lines) && wrong*100 <= 3*len(lines), true)
}

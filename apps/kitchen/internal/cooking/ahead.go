package cooking

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/text"
)

//go:embed signs.txt
var signsFile string

var signs = amount.WordLists(signsFile)

// Thaw says which meat and fish to take out of the freezer for some needs. It takes the needs from home.
func Thaw(s wording.Speaker, needs []stock.Need, home *stock.Ledger, day civil.Date) []string {
	var drawn []stock.Lot
	for _, need := range needs {
		first, ok := home.First(stock.KindOf(need.Food), day)
		if !ok {
			first = stock.Lot{Food: need.Food}
		}
		before := home.Lots()
		home.Take(need, day)
		drawn = append(append(drawn, first), list.Map(pantry.Difference(before, home.Lots()).Take, func(d pantry.Deduction) stock.Lot { return d.Lot })...)
	}
	var names []string
	for _, lot := range drawn {
		category := stock.KindOf(lot.Food).Category()
		if (category == food.Meat || category == food.Fish) && signs()["frozen"].In(lot.Place+" "+lot.Food) && !slices.Contains(names, lot.Food) {
			names = append(names, lot.Food)
		}
	}
	return list.Map(names, func(name string) string { return s.Say("ahead.thaw", name) })
}

// Ahead says what a recipe needs on the day before: dried foods to soak, and steps that wait for hours.
func Ahead(s wording.Speaker, r recipe.Recipe) (tasks []string) {
	long := list.Filter(r.Steps, waitsLong)
	for _, in := range r.Ingredients {
		kind := stock.KindOf(in.Name)
		// A Chinese recipe's beans are dried unless it says otherwise, and an English one's may be canned.
		dried := text.HasHan(in.Name) || signs()["dried"].In(in.Name+" "+in.Note) || slices.ContainsFunc(r.Steps, signs()["soak"].In)
		ready := in.Amount.Unit().Pack() || signs()["ready"].In(in.Name+" "+in.Note)
		if kind.Shelf().Soak && dried && !ready && !in.Optional && !slices.ContainsFunc(long, signs()["soak"].In) {
			tasks = append(tasks, s.Say("ahead.soak", in.Amount.Of(in.Name, r.Language)))
		}
	}
	return append(tasks, list.Map(long, func(step string) string { return s.Say("ahead.step", r.Title, step) })...)
}

var hours = regexp.MustCompile(`(?i)(\d+) ?(?:个?小时|hours?\b|hrs?\b)`)

// waitsLong reports whether a step leaves food overnight, or for more hours than an afternoon has.
func waitsLong(step string) bool {
	const afternoon = 5
	return signs()["overnight"].In(step) || signs()["wait"].In(step) && slices.ContainsFunc(hours.FindAllStringSubmatch(step, -1), func(m []string) bool {
		n, _ := strconv.Atoi(m[1]) // A number too long to read is no time.
		return n > afternoon
	})
}

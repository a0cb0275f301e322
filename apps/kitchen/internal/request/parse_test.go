package request_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/request"
)

var wednesday = time.Date(2027, time.March, 10, 15, 0, 0, 0, time.FixedZone("Shanghai", 8*60*60))

// facts writes r in the notation of the labels in testdata: "-花生" is excluded, "+鱼" wanted, "?葱" asked about.
func facts(r request.Request) []string {
	var all []string
	add := func(holds bool, format string, args ...any) {
		if holds {
			all = append(all, strings.ReplaceAll(fmt.Sprintf(format, args...), " ", "_"))
		}
	}
	add(true, "%s", r.Intent)
	for _, d := range r.Dates {
		add(true, "%s", strings.TrimPrefix(d.String(), "2027-"))
	}
	for _, e := range r.Exclude {
		add(true, "-%s", e.Food)
		add(e.Allergy, "allergy:%s", e.Food)
		add(e.Lasting, "lasting:%s", e.Food)
	}
	for prefix, names := range map[string][]string{"+": r.Wants, "ok:": r.Allow, "?": r.Unclear, "dish:": r.Dishes} {
		for _, name := range names {
			add(true, "%s%s", prefix, name)
		}
	}
	for _, item := range r.Items {
		add(true, "item=%s", strings.Join(strings.Fields(item.Text+" "+item.Expires.String()+" "+item.Place), " "))
	}
	add(r.BadDate != "", "bad=%s", r.BadDate)
	add(r.Meal != "", "%s", r.Meal)
	add(r.Meals != nil, "meals=%s", r.Meals)
	add(r.MoreDishes != 0, "courses=%d", r.MoreDishes)
	add(r.Expiring, "expiring")
	add(!r.MoveTo.IsZero(), "to=%s", strings.TrimPrefix(r.MoveTo.String(), "2027-"))
	add(r.MoveToMeal != "", "to:%s", r.MoveToMeal)
	add(r.Servings != 0, "n=%d", r.Servings)
	add(r.MoreServings != 0, "more=%d", r.MoreServings)
	add(r.MaxMinutes != 0, "min:%d", r.MaxMinutes)
	add(r.DishCount != 0, "dishes:%d", r.DishCount)
	add(r.Soup != request.Unsaid, "soup:%v", r.Soup == request.Yes)
	add(r.Save == request.No, "save=no")
	add(r.Light, "light")
	add(r.UsePantry, "pantry")
	add(r.OnlyPantry, "pantry:only")
	add(r.Query != "", "query:%s", r.Query)
	for name, d := range map[string]*request.Dish{"swap": r.Swap, "show": r.Dish} {
		if d != nil {
			add(true, "%s:%d%s", name, d.Position, d.Name)
			add(d.All, "%s:all", name)
		}
	}
	return all
}

var mustBeListed = regexp.MustCompile(`^[-?\d]|^\w+=`)

func TestRequests(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("no requests in testdata")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(string(file)) {
				text, label, _ := strings.Cut(line, " => ")
				r, want := request.Parse(text, wednesday, "乡村啤酒鸭", "啤酒鸭", "鸡蛋花", "Stoemp", "Peanut noodles"), strings.Fields(label)
				got := facts(r)
				missing := slices.ContainsFunc(want, func(f string) bool { return !slices.Contains(got, f) })
				extra := slices.ContainsFunc(got, func(f string) bool { return mustBeListed.MatchString(f) && !slices.Contains(want, f) })
				if missing || extra || r.Intent != request.Plan && r.Intent != request.Revise && !slices.Contains(want, got[0]) {
					t.Errorf("%s: got %v, want %v", text, got, want)
				}
			}
		})
	}
}

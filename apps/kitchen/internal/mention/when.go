package mention

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/civil"
)

// dates returns the days that the message names, each with the meal that its words imply, as "tonight" does.
func (m *Message) dates(today civil.Date) []Mention {
	// "A day later" is how far to move a meal, and not tomorrow.
	found := slices.DeleteFunc(civil.FindDates(m.Text, today), func(d civil.Mention) bool { return strings.HasSuffix(m.Text[:d.End], " later") })
	dates := make([]Mention, len(found))
	for i, d := range found {
		x := at(When, d.Start, d.End)
		x.BadDate, x.Weekday = d.From.IsZero() || d.To.Sub(d.From) >= MaxDays, d.Weekday
		for day := d.From; !x.BadDate && !day.After(d.To); day = day.AddDays(1) {
			x.Dates = append(x.Dates, day)
		}
		limit := len(m.Text)
		if i+1 < len(found) {
			limit = found[i+1].Start
		}
		m.addMeal(&x, m.Text[:limit])
		dates[i] = x
	}
	return dates
}

// addMeal extends a date over the meal or time of day that overlaps its end or follows it: 今晚饭, "Friday night".
func (m *Message) addMeal(x *Mention, s string) {
	next := x.End
	for _, link := range []string{"'s", "s'", "的"} {
		if strings.HasPrefix(s[next:], link) {
			next += len(link)
		}
	}
	next = skipSpace(s, next)
	for i := x.Start; i <= next; i++ {
		if !isBoundary(s, i) || i > x.End && i < next {
			continue
		}
		for _, class := range []string{"meal", "time", "daypart"} {
			if w := words(class).at(s, i); w.end >= x.End {
				x.End, x.Meal, x.MealNamed = w.end, w.value, class == "meal"
				return
			}
		}
	}
}

// joinMeals makes one mention of a day and a meal that stand together: "dinner on Friday", 周五晚上的晚饭.
func (m *Message) joinMeals() {
	m.merge(func(a, b Mention) (Mention, bool) {
		if a.Slot != When || b.Slot != When || a.dated() == b.dated() {
			return a, false
		}
		day, meal, links := a, b, []string{"", "'s", "的", "for", "at"}
		if b.dated() {
			day, meal, links = b, a, []string{"", "on", "for"}
		}
		if !slices.Contains(links, m.gap(a, b)) || day.Meal != "" && day.Meal != meal.Meal {
			return a, false
		}
		day.Meal, day.MealNamed = meal.Meal, day.MealNamed || meal.MealNamed
		return day, true
	})
}

func (x Mention) dated() bool { return x.Dates != nil || x.BadDate }

package mention

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/civil"
)

// dates returns the days that the message names, each with the meal that its words imply, as "tonight" does.
func (m *Message) dates(today civil.Date) []Mention {
	// "A day later" is how far to move a meal, and not tomorrow.
	found := slices.DeleteFunc(civil.FindDates(noApostrophe.ReplaceAllString(m.Text, "$1 $2"), today), func(d civil.Mention) bool { return strings.HasSuffix(m.Text[:d.End], " later") })
	// After other days, 这两天 points back at them.
	if len(found) > 1 {
		found = append(found[:1], slices.DeleteFunc(found[1:], func(d civil.Mention) bool { return pointsBack.MatchString(m.Text[d.Start:d.End]) })...)
	}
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
		from := 0
		if i > 0 {
			from = dates[i-1].End
		}
		m.addBareDays(&x, from, limit)
		m.addMeal(&x, m.Text[:limit])
		dates[i] = x
	}
	return dates
}

var (
	// noApostrophe matches "Thursdays dinner", which is one day's.
	noApostrophe = regexp.MustCompile(`([a-z]day|tomorrow|tmrw|tonight)s( (?:dinner|supper|tea|lunch|meal|menu)\b)`)
	// thatDays matches the words before a meal of another day than the one that follows: "that night's dinner on Friday".
	thatDays   = regexp.MustCompile(`that (night|day|evening)'?s $`)
	pointsBack = regexp.MustCompile(`^这.天$`)
	daysBefore = regexp.MustCompile(`(?:\b\d{1,2}、)+$`)
	firstDay   = regexp.MustCompile(`\b(\d{1,2})(?:-|–|到|至)$`)
	lastDay    = regexp.MustCompile(`^ ?(?:-|–|through|thru|to|until|till) ?(\d{1,2})\b`)
	nextDay    = regexp.MustCompile(`^ (?:and|&) (\d{1,2})\b`)
)

// maxHeads is the largest number that is more likely a count of people than a day, as in "March 3 and 4 of us".
const maxHeads = 10

// addBareDays extends a day of the month over the bare numbers within Text[from:to] that share its month: "12、13、14号",
// "March 15 through 19", 15到17号.
func (m *Message) addBareDays(x *Mention, from, to int) {
	if len(x.Dates) != 1 || x.Weekday || from > x.Start {
		return
	}
	day, written := x.Dates[0], m.Text[x.Start:x.End]
	if !strings.Contains(written, strconv.Itoa(day.Day)) {
		return
	}
	if bare := daysBefore.FindString(m.Text[from:x.Start]); bare != "" && strings.HasPrefix(written, strconv.Itoa(day.Day)) {
		for number := range strings.SplitSeq(strings.TrimSuffix(bare, "、"), "、") {
			n, _ := strconv.Atoi(number)
			x.Dates, x.BadDate = append(x.Dates, day.AddDays(n-day.Day)), x.BadDate || n < 1 || n >= day.Day
		}
		x.Start -= len(bare)
		slices.SortFunc(x.Dates, civil.Date.Compare)
	} else if found := firstDay.FindStringSubmatch(m.Text[from:x.Start]); found != nil && strings.HasPrefix(written, strconv.Itoa(day.Day)) {
		n, _ := strconv.Atoi(found[1])
		for earlier := day.Day - 1; earlier >= max(n, 1); earlier-- {
			x.Dates = slices.Insert(x.Dates, 0, day.AddDays(earlier-day.Day))
		}
		x.Start, x.BadDate = x.Start-len(found[0]), n < 1 || n >= day.Day
	} else if found := nextDay.FindStringSubmatch(m.Text[x.End:to]); found != nil && found[1] == strconv.Itoa(day.AddDays(1).Day) && day.Day > maxHeads {
		x.Dates, x.End = append(x.Dates, day.AddDays(1)), x.End+len(found[0])
	} else if found := lastDay.FindStringSubmatch(m.Text[x.End:to]); found != nil && !strings.Contains(found[0], " - ") {
		n, _ := strconv.Atoi(found[1])
		if n <= day.Day || day.AddDays(n-day.Day).Day != n {
			return
		}
		for i := range n - day.Day {
			x.Dates = append(x.Dates, day.AddDays(i+1))
		}
		x.End += len(found[0])
	}
}

// addMeal extends a date over the meal or time of day that overlaps its end or follows it: 今晚饭, "Friday night".
func (m *Message) addMeal(x *Mention, s string) {
	next := x.End
	for _, link := range []string{"'s", "s'", "s ", "的"} {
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
		if len(a.Dates) > 1 && b.Dates != nil && strings.HasSuffix(m.Text[:a.End], "weekend") && m.gap(a, b) == "of" && !b.Weekday { // the weekend of March 20
			by := b.Dates[0].Monday().Sub(a.Dates[0].Monday())
			b.Dates = list.Map(a.Dates, func(day civil.Date) civil.Date { return day.AddDays(by) })
			return b, true
		}
		if a.Slot != When || b.Slot != When || a.dated() == b.dated() {
			return a, false
		}
		day, meal, links := a, b, []string{"", "'s", "的", "for", "at"}
		if b.dated() {
			day, meal, links = b, a, []string{"", "on", "for"}
			if thatDays.MatchString(m.Text[max(0, a.Start-len("that evening's ")):a.Start]) {
				return a, false
			}
		}
		if !slices.Contains(links, m.gap(a, b)) || day.Meal != "" && day.Meal != meal.Meal {
			return a, false
		}
		day.Meal, day.MealNamed = meal.Meal, day.MealNamed || meal.MealNamed
		return day, true
	})
}

// nameMeals turns a saved meal that is named by its dish into its day: "the salmon night", 红烧肉那顿.
func (m *Message) nameMeals(served func([]Mention) []Mention) {
	if served == nil {
		return
	}
	var kept []Mention
	for _, x := range m.Mentions {
		n := len(kept)
		if n > 0 && x.Start < kept[n-1].End {
			continue // the "dinner" of the name
		}
		word := words("sitting").at(m.Text, skipSpace(m.Text, x.End))
		definite := word.value == "that" || strings.HasSuffix(m.Text[:x.Start], "the ") || !slices.ContainsFunc(m.Mentions, Mention.dated) && x.Start == 0 && word.value == "" && strings.HasSuffix(m.Text[:word.end], "night")
		if x.Slot == Food && word.end > 0 && definite && !x.Measured() {
			if meal := served([]Mention{x}); meal != nil {
				x = Mention{Mark: at(When, x.Start, word.end).Mark, Dates: meal[0].Dates, Meal: meal[0].Meal, MealNamed: true}
			}
		}
		kept = append(kept, x)
	}
	m.Mentions = kept
	m.merge(func(a, b Mention) (Mention, bool) { // 周二红烧肉那顿
		return b, a.Dates != nil && slices.Equal(a.Dates, b.Dates) && (a.Meal == "" || a.Meal == b.Meal) && slices.Contains([]string{"", "的", "on"}, m.gap(a, b))
	})
}

func (x Mention) dated() bool { return x.Dates != nil || x.BadDate }

// atHour matches the words before an hour, and atLevel those of them that come before a count: "keep it at 5".
var atHour, atLevel = regexp.MustCompile(`\b(at|before|after|until|till)( about| around)? $`), regexp.MustCompile(`(\b(it|them|that|is|are|now|stays?|count)|'re|'s) at \w* ?$`)

// markHours makes a time of day of the bare number in "I'll go at 5".
func (m *Message) markHours() {
	for i, x := range m.Mentions {
		before := m.Text[max(0, x.Start-len(" count before around ")):x.Start]
		if x.Slot == Number && x.Count > 0 && x.Count <= 12 && !strings.Contains(m.Text[x.Start:x.End], " ") && atHour.MatchString(before) && !atLevel.MatchString(before) {
			m.Mentions[i] = at(Figure, x.Start, x.End)
		}
	}
}

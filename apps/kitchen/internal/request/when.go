package request

import (
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/civil"
)

// day is a date that the message names, with the evidence that the meal is on it.
type day struct {
	span
	from, to civil.Date
	score    int
}

// readDays finds and masks the dates and meals of the message.
func (m *message) readDays(today civil.Date) (days []day, meals []token) {
	text := m.plain
	for _, t := range find("count-after-week", text) {
		text = overwrite(text, t.span, ' ')
	}
	breaks := m.breaks(lex(m.plain, "stop"))
	for _, d := range civil.FindDates(text, today) {
		s := span{d.Start, d.End}
		// In "next week, but not Wednesday" the weekday is one of that week.
		if n := len(days); n > 0 && days[n-1].from != days[n-1].to && is("bare-weekday", m.plain[s.start:s.end]) {
			d.From = days[n-1].from.AddDays((int(d.From.Weekday()-days[n-1].from.Weekday()) + 7) % 7)
			d.To = d.From
		}
		days = append(days, day{s, d.From, d.To, m.dayScore(s, breaks)})
		if !d.To.IsZero() && d.To.Before(today) {
			days[len(days)-1].score -= 20
		}
	}
	for _, t := range lex(m.plain, "not-a-meal", "breakfast", "lunch", "dinner") {
		if t.rule == "not-a-meal" {
			continue
		}
		m.mask(t.span, maskMeal)
		if c := m.clauseAround(t.span, breaks); t.rule == "dinner" || !is("other-business", m.plain[c.start:c.end]) {
			if !is("denied-date-before", before(m.plain, t.span)) {
				meals = append(meals, t)
			}
		}
	}
	for _, d := range days {
		m.mask(d.span, maskDate)
	}
	m.days = days
	return days, meals
}

func (m *message) dayScore(s span, breaks []span) int {
	c := m.clauseAround(s, breaks)
	clause, words := m.plain[c.start:c.end], m.plain[s.start:s.end]
	score := 0
	for _, evidence := range []struct {
		holds  bool
		points int
	}{
		{is("meal-word", words) || is("meal-after", after(m.plain, s)) || is("meal-before", before(m.plain, s)), 3},
		{is("about-a-meal", clause), 1},
		{is("about-people", clause), 2},
		{is("other-business", m.plain[max(c.start, s.start-reach/3):min(c.end, s.end+reach/3)]), -5},
		{is("denied-date-before", before(m.plain, s)), -20},
		{is("stated-before", before(m.plain, s)) || is("today-is", words) && c == s, -2},
	} {
		if evidence.holds {
			score += evidence.points
		}
	}
	return score
}

// chooseDays returns the days that the meals are on: the likeliest or its correction, with any listed beside it.
func (m *message) chooseDays(days []day) []day {
	if len(days) == 0 {
		return nil
	}
	const ruledOut = -10
	between := func(i int) string { return m.plain[days[i-1].end:days[i].start] }
	best := 0
	for i := 1; i < len(days); i++ {
		corrected := days[i].score >= 0 && is("corrects", between(i)) && (best == i-1 || days[i-1].score < ruledOut)
		if days[i].score > days[best].score || corrected {
			best = i
		}
	}
	listed := func(i int) bool {
		return min(days[i-1].score, days[i].score) > ruledOut && is("between-dates", between(i)) && is("has-connector", between(i))
	}
	first, last := best, best
	for last+1 < len(days) && (listed(last+1) || last+2 < len(days) && between(last+1) == ", " && listed(last+2)) {
		last++
	}
	for first > 0 && (listed(first) || first < last && between(first) == ", ") {
		first--
	}
	return days[first : last+1]
}

// setDates fills Dates, or BadDate.
func (m *message) setDates(r *Request, days []day, today civil.Date) {
	chosen := m.chooseDays(days)
	// Of "下周，就周三吧" or "this weekend, Saturday", the day within the run is meant.
	if len(chosen) == 1 && chosen[0].from != chosen[0].to {
		for _, d := range days {
			if d.score >= 0 && d.from == d.to && !d.from.Before(chosen[0].from) && !d.from.After(chosen[0].to) && d.start > chosen[0].start && (chosen[0].score <= 0 || !m.isAside(d)) {
				chosen = []day{d}
			}
		}
	}
	if length, s := m.runLength(); length > 1 {
		if len(chosen) == 0 {
			chosen = []day{{span: s, from: today}}
		}
		if d := chosen[0]; len(chosen) == 1 && !d.from.IsZero() {
			d.to = d.from.AddDays(length - 1)
			chosen = []day{d}
		}
	}
	for _, d := range chosen {
		if d.from.IsZero() || len(r.Dates)+d.to.Sub(d.from) >= MaxDays {
			r.Dates, r.BadDate = nil, m.written(d.span)
			return
		}
		for date := d.from; !date.After(d.to); date = date.AddDays(1) {
			skipped := slices.ContainsFunc(days, func(e day) bool {
				return d.from != d.to && e.from == date && e.to == date && e.score < 0
			})
			if !skipped {
				r.Dates = append(r.Dates, date)
			}
		}
	}
	slices.SortFunc(r.Dates, civil.Date.Compare)
	r.Dates = slices.Compact(r.Dates)
	r.Weekday = len(chosen) == 1 && is("bare-weekday", m.plain[chosen[0].start:chosen[0].end])
}

// isAside reports whether a day is named only to say what is eaten on it, as in "下周的晚饭，周三不要猪肉".
func (m *message) isAside(d day) bool {
	c := m.clauseAround(d.span, m.breaks(lex(m.plain, "stop")))
	clause := m.plain[c.start:c.end]
	return len(food.Scan(clause)) > 0 && !is("about-people", clause) && !is("meal-word", clause)
}

// daysSaidOf returns a function that gives the single days named in the clause around a place, or nil if the clause
// has any word that could reach beyond them, as "from Wednesday on" does.
func (m *message) daysSaidOf() func(span) []civil.Date {
	if len(m.days) == 0 {
		return func(span) []civil.Date { return nil }
	}
	breaks := m.breaks(lex(m.masked, "stop"))
	return func(s span) []civil.Date {
		c := m.clauseAround(s, breaks)
		var on []civil.Date
		for _, d := range m.days {
			if !d.overlaps(c) {
				continue
			}
			if d.from != d.to || !is("those-days-only", m.masked[c.start:c.end]) {
				return nil
			}
			on = append(on, d.from)
		}
		return on
	}
}

// runLength returns the number of days in "安排三天的晚饭" or "five dinners", or 0.
func (m *message) runLength() (int, span) {
	for _, p := range civil.FindPeriods(m.masked) {
		if s := (span{p.Start, p.End}); is("period-before", before(m.plain, s)) || is("period-after", after(m.plain, s)) {
			return p.Days, s
		}
	}
	for _, t := range find("some-meals", m.plain) {
		if t.groups["n"] == "" {
			return 7, t.span
		}
		if m.masked[t.start] != maskDate && is("period-before", before(m.plain, t.span)) {
			return t.number("n"), t.span
		}
	}
	return 0, span{}
}

// chooseMeal prefers dinner to a meal that is only spoken of, unless dinner was taken back.
func (m *message) chooseMeal(meals []token) Meal {
	var meal Meal
	for i, t := range meals {
		if i == 0 || t.rule == string(Dinner) || is("corrects", m.plain[meals[i-1].end:t.start]) {
			meal = Meal(t.rule)
		}
	}
	return meal
}

// listedMeals returns the meals of "lunch and dinner" or "三餐", in the order of the day, or nil for a single one.
func (m *message) listedMeals(meals []token) []Meal {
	day := []Meal{Breakfast, Lunch, Dinner}
	if is("three-meals", m.plain) {
		return day
	}
	var listed []Meal
	for i := 1; i < len(meals); i++ {
		if is("between-meals", m.plain[meals[i-1].end:meals[i].start]) {
			listed = append(listed, Meal(meals[i-1].rule), Meal(meals[i].rule))
		}
	}
	// A meal that is named again by itself is the one meant.
	if len(listed) < 2*(len(meals)-1) {
		return nil
	}
	if day = slices.DeleteFunc(day, func(meal Meal) bool { return !slices.Contains(listed, meal) }); len(day) > 1 {
		return day
	}
	return nil
}

// setMove splits the days and meals at the last "to" that has one after it.
func (m *message) setMove(r *Request, days []day, meals []token) {
	at := 0
	for _, t := range find("move-to", m.masked) {
		if len(days) > 0 && days[len(days)-1].start >= t.end || len(meals) > 0 && meals[len(meals)-1].start >= t.end {
			at = t.end
		}
	}
	r.Dates, r.Meal = nil, ""
	for _, d := range days {
		switch {
		case d.from.IsZero():
			r.BadDate = m.written(d.span)
		case d.from != d.to && at == 0:
			// "move Monday to Friday" reads as a run of days.
			r.Dates, r.MoveTo = []civil.Date{d.from}, d.to
		case d.start >= at:
			r.MoveTo = d.from
		default:
			r.Dates, r.Weekday = []civil.Date{d.from}, is("bare-weekday", m.plain[d.start:d.end])
		}
	}
	for _, t := range meals {
		if t.start >= at && at > 0 {
			r.MoveToMeal = Meal(t.rule)
		} else {
			r.Meal = Meal(t.rule)
		}
	}
}

package civil

import (
	"slices"
	"strings"
	"time"
)

// A viewpoint is the day on which something is said, and whether it speaks of the past.
type viewpoint struct {
	today Date
	past  bool
}

// A resolver returns the days that a match stands for, or the zero Range if there are none.
type resolver func(m match, v viewpoint) Range

func oneDay(d Date) Range {
	if !d.exists() {
		return Range{}
	}
	return Range{d, d}
}

// nearest returns the first of days, which are in order, that exists and is not past. Looking back, it returns the last
// that is not in the future.
func (v viewpoint) nearest(days ...Date) Range {
	if v.past {
		slices.Reverse(days)
	}
	for _, d := range days {
		if d.exists() && (d == v.today || d.Before(v.today) == v.past) {
			return Range{d, d}
		}
	}
	return Range{}
}

// inMonth returns a day of the month that lies some months from today's. The day may not exist.
func (v viewpoint) inMonth(away, day int) Date {
	d := Date{v.today.Year, v.today.Month + time.Month(away), 1}.AddDays(0)
	d.Day = day
	return d
}

func (v viewpoint) lastOfMonth(away int) Date { return v.inMonth(away+1, 1).AddDays(-1) }

// inYear places a month and day in the year that m names, or else in the nearest year.
func (v viewpoint) inYear(m match, month, day int) Range {
	in := func(year int) Date { return Date{year, time.Month(month), day} }
	switch year := v.today.Year; m.groups["relativeYear"] {
	case "this", "今":
		return oneDay(in(year))
	case "next", "明":
		return oneDay(in(year + 1))
	case "last", "去":
		return oneDay(in(year - 1))
	default:
		if m.has("year") {
			return oneDay(in(m.number("year")))
		}
		return v.nearest(in(year-1), in(year), in(year+1))
	}
}

func daysAway(first, last int) resolver {
	return func(_ match, v viewpoint) Range { return Range{v.today.AddDays(first), v.today.AddDays(last)} }
}

// counted resolves "in three days" and "两周前", where each of the count is step days.
func counted(step int) resolver {
	return func(m match, v viewpoint) Range {
		if m.number("n") < 0 {
			return Range{}
		}
		return oneDay(v.today.AddDays(m.number("n") * step))
	}
}

// monthsAway keeps the day of the month, or takes the last day of a shorter month.
func monthsAway(step int) resolver {
	return func(m match, v viewpoint) Range {
		if m.number("n") < 0 {
			return Range{}
		}
		last := v.lastOfMonth(m.number("n") * step)
		return oneDay(Date{last.Year, last.Month, min(last.Day, v.today.Day)})
	}
}

// run resolves "the next three days", which begin today, and "the last two weeks", which end today.
func run(step int) resolver {
	return func(m match, v viewpoint) Range {
		switch length := m.number("n") * step; {
		case m.number("n") < 1:
			return Range{}
		case step < 0:
			return Range{v.today.AddDays(length + 1), v.today}
		case v.past:
			return Range{v.today.AddDays(1 - length), v.today}
		default:
			return Range{v.today, v.today.AddDays(length - 1)}
		}
	}
}

// weekday counts from Monday, which is 0.
func (m match) weekday() int {
	switch name := m.groups["weekday"]; {
	case name == "日" || name == "天":
		return 6
	case isLetter(name[0]):
		return strings.Index("mon tue wed thu fri sat sun", name[:3]) / 4
	}
	return m.number("weekday") - 1
}

func nearestWeekday(m match, v viewpoint) Range {
	d := v.today.Monday().AddDays(m.weekday())
	return v.nearest(d.AddDays(-7), d, d.AddDays(7))
}

func weekdayIn(week int) resolver {
	return func(m match, v viewpoint) Range {
		// Someone who plans "this week" on a Sunday means the week that is beginning.
		if week == 0 && v.today.Weekday() == time.Sunday {
			return nearestWeekday(m, v)
		}
		return oneDay(v.today.Monday().AddDays(7*week + m.weekday()))
	}
}

// partOfWeek resolves a run of days in a week, counted from Monday. Of this week, it leaves out the days that are past.
func partOfWeek(week, first, last int) resolver {
	return func(_ match, v viewpoint) Range {
		monday := v.today.Monday().AddDays(7 * week)
		r := Range{monday.AddDays(first), monday.AddDays(last)}
		switch {
		case week != 0:
		case v.past && r.From.After(v.today):
			return r.shifted(-7)
		case !v.past && r.To.Before(v.today):
			return r.shifted(7)
		case !v.past && r.From.Before(v.today):
			r.From = v.today
		}
		return r
	}
}

func monthAndDay(m match, v viewpoint) Range {
	month := m.number("month")
	if name, ok := m.groups["monthName"]; ok {
		month = strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", name[:3])/4 + 1
	}
	return v.inYear(m, month, m.number("day"))
}

// bothOrders reads 3/4 with the month first and with the day first.
func bothOrders(m match, v viewpoint) (monthFirst, dayFirst Range) {
	return v.inYear(m, m.number("either"), m.number("other")), v.inYear(m, m.number("other"), m.number("either"))
}

// eitherOrder takes the reading of 3/4 that is nearer.
func eitherOrder(m match, v viewpoint) Range {
	monthFirst, dayFirst := bothOrders(m, v)
	if monthFirst.IsZero() || !dayFirst.IsZero() && dayFirst.From.Before(monthFirst.From) != v.past {
		return dayFirst
	}
	return monthFirst
}

func nearestMonthDay(m match, v viewpoint) Range {
	var days []Date
	for away := -2; away <= 2; away++ {
		days = append(days, v.inMonth(away, m.number("day")))
	}
	return v.nearest(days...)
}

func dayInMonth(away int) resolver {
	return func(m match, v viewpoint) Range { return oneDay(v.inMonth(away, m.number("day"))) }
}

func endOfMonth(away int) resolver {
	return func(_ match, v viewpoint) Range { return oneDay(v.lastOfMonth(away)) }
}

func wholeMonth(away int) resolver {
	return func(_ match, v viewpoint) Range {
		if away == 0 && !v.past {
			return Range{v.today, v.lastOfMonth(0)}
		}
		return Range{v.inMonth(away, 1), v.lastOfMonth(away)}
	}
}

func yearly(month time.Month, day int) resolver {
	return func(m match, v viewpoint) Range { return v.inYear(m, int(month), day) }
}

// lunar resolves a festival from its dates in consecutive years. Outside those years it knows no day.
func lunar(dates ...string) resolver {
	return func(_ match, v viewpoint) Range {
		days := make([]Date, len(dates))
		for i, date := range dates {
			days[i], _ = ParseDate(date)
		}
		if v.today.Year < days[0].Year || v.today.Year > days[len(days)-1].Year {
			return Range{}
		}
		return v.nearest(days...)
	}
}

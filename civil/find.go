package civil

import (
	"slices"
	"strings"
	"time"
)

// Mention is a day, or a run of days, that a text names.
type Mention struct {
	Start, End int  // byte offsets in the text
	From, To   Date // inclusive; equal for one day; both zero for a day that does not exist, such as 2月30日
}

// FindDates returns the days and runs of days that text names, in order, as meant by someone speaking on today.
//
// Weeks run from Monday to Sunday. A bare weekday, or a date with no year or month, is the next such day, today
// included. 下周五 and "next Friday" are in next week. 3/4 is whichever of March 4 and 3 April comes sooner.
// "三天后" and "in three days" are one day; "未来三天" and "three days from Monday" are runs of three.
// Lunar festivals are known until 2030.
func FindDates(text string, today Date) []Mention {
	text = fold(text)
	var found []Mention
	var last match
	for _, m := range matches("date", text) {
		from, to := m.days(today)
		next := Mention{m.start, m.end, from, to}
		if n := len(found); n > 0 {
			if found[n-1].End > m.start || found[n-1].join(text[found[n-1].End:m.start], last, m, today) {
				continue
			}
			next.extend(text, found[n-1].End)
		} else {
			next.extend(text, 0)
		}
		found, last = append(found, next), m
	}
	return found
}

// join makes one mention of "周一到周三", "Friday the 17th" or "明天（周五）", and reports whether it did.
func (a *Mention) join(between string, first, second match, today Date) bool {
	if len(between) > reach || a.From.IsZero() {
		return false
	}
	from, to := second.days(today)
	switch {
	case len(matches("join-range", between)) > 0:
		if second.kind == "weekday" || second.kind == "monthday" {
			_, to = second.days(a.From)
		}
		if to.IsZero() {
			a.From = to
		} else if to.Before(a.From) {
			return false
		}
		a.To = to
	case len(matches("join-same", between)) == 0 || a.From != a.To || from != to:
		return false
	case second.kind == "weekday" && first.kind != "weekday" && a.From.Weekday() == from.Weekday():
	case first.kind == "weekday" && second.kind != "weekday" && a.From.Weekday() == from.Weekday():
		a.From, a.To = from, to
	default:
		return false
	}
	a.End = second.end
	return true
}

// reach is how many bytes beside a date are read for words that change it.
const reach = 48

// extend takes in a length or an offset beside a single day: "明天起三天", "a week from Friday".
// It reads nothing before floor.
func (a *Mention) extend(text string, floor int) {
	if a.From != a.To || a.From.IsZero() {
		return
	}
	floor = max(floor, a.Start-reach)
	before, after := text[floor:a.Start], text[a.End:min(len(text), a.End+reach)]
	shift := func(days int) { a.From, a.To = a.From.AddDays(days), a.To.AddDays(days) }
	lengthen := func(m match) {
		days := max(m.count(), 1)
		if m.groups["weeks"] != "" {
			days *= 7
		}
		a.To = a.From.AddDays(days - 1)
	}
	if m := matches("join-length", after); len(m) > 0 {
		lengthen(m[0])
		a.End += m[0].end
	} else if m := matches("join-lead", before); len(m) > 0 {
		lengthen(m[0])
		a.Start = floor + m[0].start
	} else if m := matches("join-offset", before); len(m) > 0 {
		shift(7 * max(m[0].count(), 0))
		a.Start = floor + m[0].start
	} else if m := matches("join-shift", before); len(m) > 0 {
		shift(m[0].unit())
		a.Start = floor + m[0].start
	} else if m := matches("join-shifted", after); len(m) > 0 {
		shift(m[0].unit())
		a.End += m[0].end
	}
}

// days returns the first and last day that m stands for.
func (m match) days(today Date) (from, to Date) {
	monday := today.Monday().AddDays(7 * m.unit())
	switch m.kind {
	case "run":
		if m.count() < 1 {
			return Date{}, Date{}
		}
		return today, today.AddDays(m.count()*m.unit() - 1)
	case "days":
		first, last, _ := strings.Cut(m.arg, "-")
		return today.AddDays(value(first)), today.AddDays(value(last))
	case "week":
		from = monday
	case "weekend":
		from = monday.AddDays(5)
	default:
		if d := m.day(today); d.exists() {
			return d, d
		}
		return Date{}, Date{}
	}
	if m.unit() == 0 && from.Before(today) {
		from = today
	}
	return from, monday.AddDays(6)
}

// day returns the one day that m stands for, which may not exist.
func (m match) day(today Date) Date {
	day := value(m.groups["d"])
	switch m.kind {
	case "day":
		return today.AddDays(m.unit())
	case "after":
		if m.count() >= 0 {
			return today.AddDays(m.count() * m.unit())
		}
	case "weekday":
		return today.AddDays((m.weekday() - today.Sub(today.Monday()) + 7) % 7)
	case "weekday-in":
		return today.Monday().AddDays(7*m.unit() + m.weekday())
	case "date":
		return m.inYear(today, m.month(), day)
	case "slashed":
		first, second := m.inYear(today, m.month(), day), m.inYear(today, day, m.month())
		if !first.exists() || second.exists() && second.Before(first) {
			return second
		}
		return first
	case "monthday":
		return soonest(today, inMonth(today, 0, day), inMonth(today, 1, day), inMonth(today, 2, day))
	case "monthday-in":
		return inMonth(today, m.unit(), day)
	case "monthend":
		return inMonth(today, 1, 1).AddDays(-1)
	case "yearly":
		return m.inYear(today, value(m.arg[:2]), value(m.arg[3:]))
	case "listed":
		var days []Date
		for s := range strings.SplitSeq(m.arg, ",") {
			d, _ := ParseDate(s)
			days = append(days, d)
		}
		if today.Year >= days[0].Year {
			return soonest(today, days...)
		}
	}
	return Date{}
}

// inYear places a month and day in the year that m names, or else at their next occurrence.
func (m match) inYear(today Date, month, day int) Date {
	if y, ok := m.groups["y"]; ok {
		return Date{value(y), time.Month(month), day}
	}
	return soonest(today, Date{today.Year, time.Month(month), day}, Date{today.Year + 1, time.Month(month), day})
}

func inMonth(today Date, ahead, day int) Date {
	d := Date{today.Year, today.Month + time.Month(ahead), 1}.AddDays(0)
	d.Day = day
	return d
}

// soonest returns the first of days that exists and is not past, or the zero Date.
func soonest(today Date, days ...Date) Date {
	if i := slices.IndexFunc(days, func(d Date) bool { return d.exists() && !d.Before(today) }); i >= 0 {
		return days[i]
	}
	return Date{}
}

func (m match) month() int {
	if name, ok := m.groups["month"]; ok {
		return strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", name[:3])/4 + 1
	}
	return value(m.groups["m"])
}

// weekday counts from Monday, which is 0.
func (m match) weekday() int {
	switch name := m.groups["wd"]; {
	case name == "日" || name == "天":
		return 6
	case name[0] >= 'a' && name[0] <= 'z':
		return strings.Index("mon tue wed thu fri sat sun", name[:3]) / 4
	default:
		return value(name) - 1
	}
}

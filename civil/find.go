package civil

import (
	"strconv"
	"strings"
)

// Mention is a day, or a run of days, that a text names.
type Mention struct {
	Start, End int  // byte offsets in the text
	From, To   Date // inclusive; equal for one day; both zero for a day that does not exist, such as 2月30日
	// Weekday reports that the text gave only weekdays and named no week, as in "Wed" or "周一到周三".
	Weekday bool
}

// FindDates returns the days and runs of days that text names, in order, as meant by someone speaking on today. It
// takes time in proportion to the length of text. To read a field that holds nothing but a date, use [Resolve].
//
// Weeks run from Monday to Sunday. A bare weekday, or a date with no year or month, is the next such day, today
// included. 这周五 is in this week, and 下周五 and "next Friday" are in next week. 3/4 is whichever of March 4 and 3 April
// comes sooner. "三天后" and "in three days" are one day; "未来三天" and "three days from Monday" are runs of three.
// Lunar festivals are known from 2026 to 2030.
func FindDates(text string, today Date) []Mention {
	p := newPhrase(text)
	var mentions []Mention
	for _, d := range findDates(p.plain, viewpoint{today: today}) {
		start, end := p.span(d.start, d.end)
		mentions = append(mentions, Mention{start, end, d.From, d.To, d.has("bare")})
	}
	return mentions
}

// A dated is a stretch of a phrase's plain text, and the days that it names.
type dated struct {
	match
	Range
	// doubt is the other reading of a date such as 3/4 within the stretch, or zero.
	doubt Date
}

func newDated(m match, resolve resolver, v viewpoint) dated {
	d := dated{match: m, Range: resolve(m, v)}
	if m.has("either") {
		if a, b := bothOrders(m, v); a != d.Range {
			d.doubt = a.From
		} else if b != d.Range {
			d.doubt = b.From
		}
	}
	return d
}

func findDates(s string, v viewpoint) []dated {
	var found []dated
	for _, c := range candidates(s, v) {
		next, floor := newDated(c.match, c.resolve, v), 0
		if len(found) > 0 {
			last := &found[len(found)-1]
			if floor = last.end; floor > c.start || last.join(s[floor:c.start], next, c.resolve) {
				continue
			}
		}
		next.extend(s, floor)
		found = append(found, next)
	}
	for i, d := range found {
		if !d.From.exists() || !d.To.exists() {
			found[i].Range = Range{}
		}
	}
	return found
}

// join makes one mention of "周一到周三", "Friday the 17th" or "明天（周五）", and reports whether it did.
func (d *dated) join(between string, next dated, resolve resolver) bool {
	if len(between) > reach || d.IsZero() {
		return false
	}
	switch {
	case rangeWord().MatchString(between):
		if !d.runTo(next, resolve) {
			return false
		}
	case !sameDayWord().MatchString(between) || d.From != d.To || next.From != next.To || next.IsZero():
		return false
	case d.has("weekday") == next.has("weekday") || d.From.Weekday() != next.From.Weekday():
		return false
	case d.has("weekday"):
		d.Range, d.doubt = next.Range, next.doubt
	}
	if d.end = next.end; !next.has("bare") {
		delete(d.groups, "bare")
	}
	return true
}

// runTo ends d at next. An end that is only a weekday or a date with no year counts from the start of the run.
func (d *dated) runTo(next dated, resolve resolver) bool {
	if next.has("bare") || next.has("day") && !next.has("inMonth") && !next.has("relativeYear") {
		next.Range = resolve(next.match, viewpoint{today: d.From})
	}
	switch {
	case next.IsZero():
		d.Range = Range{}
	case next.To.Before(d.From):
		return false
	default:
		d.To = next.To
	}
	if d.doubt.IsZero() {
		d.doubt = next.doubt
	}
	return true
}

// extend takes in an end, a length or an offset beside a single day: "January 7 to 9", "明天起三天", "a week from Friday". It reads nothing before floor.
func (d *dated) extend(s string, floor int) {
	if d.From != d.To || d.IsZero() {
		return
	}
	if at := lastDay().FindStringSubmatchIndex(s[d.end:min(len(s), d.end+reach)]); at != nil && d.has("monthName") {
		if day, _ := strconv.Atoi(s[d.end+at[2] : d.end+at[3]]); day > d.From.Day {
			d.To.Day, d.end = day, d.end+at[3]
			return
		}
	}
	floor = max(floor, d.start-reach)
	// Every form that comes first ends in one of a few words, and looking for them is cheaper than matching.
	comesFirst := func(p pattern) (match, bool) {
		for _, word := range []string{"ing ", "on ", "from ", "after ", "before "} {
			if strings.HasSuffix(s[floor:d.start], word) {
				return p.in(s, floor, d.start)
			}
		}
		return match{}, false
	}
	m, lengthens := lengthAfter.at(s, d.end)
	if !lengthens {
		m, lengthens = comesFirst(lengthFirst)
	}
	if !lengthens {
		var shifts bool
		if m, shifts = comesFirst(shiftFirst); !shifts {
			if m, shifts = shiftAfter.at(s, d.end); !shifts {
				return
			}
		}
	}
	n := m.number("n")
	if m.has("weeks") {
		n *= 7
	}
	switch {
	case n < 1:
		d.Range = Range{}
	case lengthens:
		d.To = d.From.AddDays(n - 1)
	case m.has("back"):
		d.Range = d.shifted(-n)
	default:
		d.Range = d.shifted(n)
	}
	delete(d.groups, "bare")
	d.start, d.end = min(d.start, m.start), max(d.end, m.end)
}

package plans

import (
	"context"
	_ "embed"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/civil"
)

//go:embed weekly.txt
var weeklyFile string

var weekly = wordlist.Load(weeklyFile)

// None, as a day off or an exam's date, removes those that a plan has.
const None = "none"

// DaysOff are the days on which a plan has nothing: weekdays, such as "Sundays", and dates.
type DaysOff []string

// Weekdays are the days off that come every week, from Monday.
var Weekdays = DaysOff{"Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays", "Sundays"}

func weekdayOf(d civil.Date) string { return Weekdays[(d.Weekday()-time.Monday+7)%7] }

// Has reports whether a weekday's name, or a date, is one of them.
func (off DaysOff) Has(name string) bool { return slices.Contains(off, name) }

// Dates returns the days off that come once.
func (off DaysOff) Dates() []string { return slices.DeleteFunc(slices.Clone(off), Weekdays.Has) }

// FindWeekly returns the place of the first name in a message that means some days of every week, or -1.
func FindWeekly(message string) (start, end int) {
	start = -1
	for _, day := range Weekdays {
		if from, to := weekly(day).Index(message); from >= 0 && (start < 0 || from < start || from == start && to > end) {
			start, end = from, to
		}
	}
	return start, end
}

// weeklyDays returns the days of every week that a name means, as "Sundays", "weekends" and "周一到周五" do.
func weeklyDays(ctx context.Context, name string) DaysOff {
	days := slices.DeleteFunc(slices.Clone(Weekdays), func(day string) bool { return !weekly(day).Has(name) })
	if len(days) > 0 {
		return days
	}
	for _, d := range bareWeekdays(ctx, name) {
		days = append(days, weekdayOf(d))
	}
	return days
}

// bareWeekdays returns the coming dates of a name that has only weekdays and no week, such as "Sunday".
func bareWeekdays(ctx context.Context, name string) (days []civil.Date) {
	run, err := dates.ResolveRun(ctx, name)
	if err != nil || !slices.ContainsFunc(civil.FindDates(name, dates.Today(ctx)), func(m civil.Mention) bool { return m.Weekday }) {
		return nil
	}
	for d := run.From; !d.After(run.To); d = d.AddDays(1) {
		days = append(days, d)
	}
	return days
}

// Once turns each bare weekday into its coming date, which is what "I can't study on Sunday" means.
func Once(ctx context.Context, names []string) (once []string) {
	for _, name := range names {
		days := bareWeekdays(ctx, name)
		if start, _ := FindWeekly(name); start >= 0 || len(days) == 0 {
			once = append(once, name)
			continue
		}
		for _, d := range days {
			once = append(once, d.String())
		}
	}
	return once
}

// with adds days that are named as weekdays, which come every week, as dates or as runs of dates.
func (off DaysOff) with(ctx context.Context, names []string) (DaysOff, error) {
	off = slices.Clone(off)
	for _, name := range names {
		days := weeklyDays(ctx, name)
		switch {
		case name == None:
			off = nil
		case len(days) > 0 || strings.TrimSpace(name) == "":
			off = append(off, days...)
		default:
			run, err := dates.ResolveRun(ctx, name)
			if err != nil {
				return nil, err
			}
			for d := run.From; !d.After(run.To) && len(off) <= mostDays; d = d.AddDays(1) {
				off = append(off, d.String())
			}
		}
		if len(off) > mostDays {
			return nil, words.Errorf(ctx, kaopu.Invalid, "off.many", mostDays)
		}
	}
	everyWeek := slices.DeleteFunc(slices.Clone(Weekdays), func(day string) bool { return !off.Has(day) })
	if len(everyWeek) == len(Weekdays) {
		return nil, words.Errorf(ctx, kaopu.Invalid, "off.all")
	}
	return slices.Concat(everyWeek, slices.Compact(slices.Sorted(slices.Values(off.Dates())))), nil
}

// next returns the first date from d on that is not off.
func (off DaysOff) next(d civil.Date) civil.Date {
	for off.Has(weekdayOf(d)) || off.Has(d.String()) {
		d = d.AddDays(1)
	}
	return d
}

// daysLeft counts the dates from one up to the day before an exam that are not off. It stops beyond the longest plan.
func (off DaysOff) daysLeft(from, exam civil.Date) (n int) {
	for d := off.next(from); d.Before(exam) && n <= mostDays; d = off.next(d.AddDays(1)) {
		n++
	}
	return n
}

// Text lists the days off, or is "" if there are none.
func (off DaysOff) Text(ctx context.Context) string {
	const named = 8
	if len(off) == 0 {
		return ""
	}
	names := slices.Clone(off)
	for i, name := range names {
		if Weekdays.Has(name) {
			names[i] = words.Say(ctx, "off."+name)
		}
	}
	return words.Say(ctx, "off.list", prose.List(ctx, names, named))
}

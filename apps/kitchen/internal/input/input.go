// Package input checks and resolves what the tools' inputs have in common: dates, periods and lists of names.
package input

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

// The limits of an input.
const (
	// MaxName is the longest name of a food, dish or place, in characters.
	MaxName = 80
	// MaxList is the most foods or changes in one input.
	MaxList = 100
	// MaxQuery is the longest search, in bytes.
	MaxQuery = 3000
	// MaxDays is the most days that one request plans or changes.
	MaxDays = 31
	// maxPeriod is the most days between the two ends of a Period.
	maxPeriod = 731
)

// LastDay is later than any meal.
var LastDay = civil.Date{Year: 9999, Month: 12, Day: 31}

// Today is the date in the caller's time zone.
func Today(ctx context.Context) civil.Date { return civil.DateOf(kaopu.CallerOf(ctx).Now()) }

// Earlier returns the earlier of two days.
func Earlier(a, b civil.Date) civil.Date {
	if b.Before(a) {
		return b
	}
	return a
}

// Names refuses lists that are too long, or that hold too long a name.
func Names(ctx context.Context, lists ...[]string) error {
	names := slices.Concat(lists...)
	if len(names) > MaxList {
		return wording.For(ctx).Refuse(kaopu.Invalid, "error.list", MaxList)
	}
	if slices.ContainsFunc(names, func(name string) bool { return utf8.RuneCountInString(name) > MaxName }) {
		return wording.For(ctx).Refuse(kaopu.Invalid, "error.name", MaxName)
	}
	return nil
}

var separator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[,，、;；&和]| and `) })

// A resolver reads one phrase as a run of days.
type resolver func(phrase string, today civil.Date) (civil.Range, error)

// spans returns the runs of days that text names, in order. Text is one phrase, or a list of them.
func spans(ctx context.Context, text string, resolve resolver) ([]civil.Range, error) {
	const longest = 12 * MaxDays
	if text = strings.TrimSpace(text); text == "" {
		return nil, nil
	}
	if len(text) > longest {
		return nil, wording.For(ctx).Refuse(kaopu.Invalid, "error.date", string([]rune(text)[:MaxName])+"…")
	}
	if whole, err := resolve(text, Today(ctx)); err == nil {
		return []civil.Range{whole}, nil
	}
	var found []civil.Range
	for _, phrase := range separator().Split(text, -1) {
		if strings.TrimSpace(phrase) == "" && len(found) > 0 {
			continue
		}
		days, err := resolve(strings.TrimSpace(phrase), Today(ctx))
		if err != nil {
			return nil, wording.For(ctx).Refuse(kaopu.Invalid, "error.date", text)
		}
		found = append(found, days)
	}
	slices.SortFunc(found, func(a, b civil.Range) int { return a.From.Compare(b.From) })
	return found, nil
}

func days(ctx context.Context, text string, resolve resolver) ([]civil.Date, error) {
	found, err := spans(ctx, text, resolve)
	var days []civil.Date
	for _, span := range found {
		for day := span.From; !day.After(span.To); day = day.AddDays(1) {
			if !slices.Contains(days, day) {
				days = append(days, day)
			}
			if len(days) > MaxDays {
				return nil, wording.For(ctx).Refuse(kaopu.Invalid, "error.manyDays", MaxDays)
			}
		}
	}
	return days, err
}

// Days returns the days that text names, as YYYY-MM-DD or in the user's words, in order. Blank text names none.
func Days(ctx context.Context, text string) ([]civil.Date, error) {
	return days(ctx, text, civil.Resolve)
}

// PastDays is [Days] for what has happened: a bare "Tuesday" is the latest one.
func PastDays(ctx context.Context, text string) ([]civil.Date, error) {
	return days(ctx, text, civil.ResolvePast)
}

// Day is [Days] for text that must name one day. Blank text gives the zero Date.
func Day(ctx context.Context, text string) (civil.Date, error) {
	days, err := Days(ctx, text)
	if len(days) > 1 {
		return civil.Date{}, wording.For(ctx).Refuse(kaopu.Invalid, "error.oneDay", text)
	}
	return cmp.Or(days...), err
}

// ByWeekday reports whether text names its days only by their weekdays, so that it may be meant of another week.
func ByWeekday(ctx context.Context, text string) bool {
	found := civil.FindDates(text, Today(ctx))
	return len(found) > 0 && !slices.ContainsFunc(found, func(m civil.Mention) bool { return !m.Weekday })
}

// A Period is a run of days. From defaults to today. To defaults to the end of From if that names several days,
// as "last week" does, and otherwise to no end.
type Period struct {
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Resolve returns the first and the last day.
func (p Period) Resolve(ctx context.Context) (from, to civil.Date, err error) {
	starts, err := spans(ctx, p.From, civil.Resolve)
	if err != nil {
		return from, to, err
	}
	ends, err := spans(ctx, p.To, civil.Resolve)
	if err != nil {
		return from, to, err
	}
	from, to = Today(ctx), LastDay
	if len(starts) > 0 {
		if from = starts[0].From; starts[len(starts)-1].To != from {
			to = starts[len(starts)-1].To
		}
	}
	if len(ends) > 0 {
		to = ends[len(ends)-1].To
	}
	switch {
	case to.Before(from):
		err = wording.For(ctx).Refuse(kaopu.Invalid, "error.period", from, to)
	case to != LastDay && to.Sub(from) > maxPeriod:
		err = wording.For(ctx).Refuse(kaopu.Invalid, "error.widePeriod", maxPeriod)
	}
	return from, to, err
}

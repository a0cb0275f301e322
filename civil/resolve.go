package civil

import (
	"errors"
	"fmt"
	"strings"
)

// Range is a run of days, with both ends included. For one day they are equal.
type Range struct{ From, To Date }

// IsZero reports whether r holds no day.
func (r Range) IsZero() bool { return r == Range{} }

func (r Range) shifted(days int) Range { return Range{r.From.AddDays(days), r.To.AddDays(days)} }

// The reasons why a phrase cannot be resolved. Test for them with [errors.Is].
var (
	ErrNotADate    = errors.New("is not one date or one run of days")
	ErrNoSuchDay   = errors.New("names no exact day that exists")
	ErrAmbiguous   = errors.New("can be read in two ways")
	ErrSeveralDays = errors.New("is more than one day")
)

// maxPhrase is the longest phrase, in bytes, that may be a date.
const maxPhrase = 200

// Words that may stand around a date and leave it the same.
var (
	leadIn    = compile(`^[ "'“(]*(?:(?:on|for|from|by|at|over|during|between) |[在从于])? ?`)
	timeOfDay = compile(`(?:t\d\d:\d\d[\d:.+z-]*|'s| ?(?:那天|当天|这天)?的?(?:早上|早晨|上午|中午|下午|傍晚|晚上|晚|夜里)?的?(?:[早午晚][饭餐])?| (?:morning|noon|lunchtime|afternoon|evening|night|breakfast|lunch|dinner))[ "'”).,!?。]*$`)
	andWord   = compile(`^[ ,、]*(?:and|&|和|跟|与)? ?$`)
)

// Resolve returns the day or run of days that the whole of phrase names, as meant by someone speaking on today. It reads
// ISO dates and what [FindDates] finds, such as 明天, 这周三, 下周末, 3月12号, "next Friday", "in 3 days" and "the 15th".
//
// It never guesses. It fails if any word is left over, if the day does not exist, or if the phrase has two readings, as
// "3/4" does. The error is an English sentence that says how to write the date instead.
func Resolve(phrase string, today Date) (Range, error) {
	return resolve(phrase, viewpoint{today: today})
}

// ResolvePast is [Resolve] for something that has happened: "Tuesday", "3号" and "March 3" are the latest such day, today
// included, and "this week" begins on Monday.
func ResolvePast(phrase string, today Date) (Range, error) {
	return resolve(phrase, viewpoint{today, true})
}

// ResolveDay is [Resolve] for a phrase that must name one day.
func ResolveDay(phrase string, today Date) (Date, error) {
	r, err := Resolve(phrase, today)
	if err == nil && r.From != r.To {
		return Date{}, fmt.Errorf("%q %w (%s to %s): name one of them", phrase, ErrSeveralDays, r.From, r.To)
	}
	return r.From, err
}

func resolve(phrase string, v viewpoint) (Range, error) {
	d, ok := dated{}, false
	if len(phrase) <= maxPhrase {
		d, ok = readWhole(strings.TrimSpace(newPhrase(phrase).plain), v)
	}
	switch {
	case !ok:
		return Range{}, fmt.Errorf("%.60q %w: write it as YYYY-MM-DD (today is %s, a %s)", phrase, ErrNotADate, v.today, v.today.Weekday())
	case d.IsZero():
		return Range{}, fmt.Errorf("%q %w: write it as YYYY-MM-DD", phrase, ErrNoSuchDay)
	case !d.doubt.IsZero():
		return Range{}, fmt.Errorf("%q %w, with %s or %s: write it as YYYY-MM-DD", phrase, ErrAmbiguous, d.From, d.doubt)
	}
	return d.Range, nil
}

// readWhole reads a plain text that is one date, one range, or a list of days that follow one another.
func readWhole(s string, v viewpoint) (dated, bool) {
	opens := len(leadIn().FindString(s))
	closes := func(end int) bool { return timeOfDay().FindString(s[end:]) == s[end:] }
	for _, f := range wholeForms {
		if m, ok := f.pattern.at(s, opens); ok && closes(m.end) {
			return newDated(m, f.meaning, v), true
		}
	}
	found := findDates(s, v)
	if len(found) == 0 || found[0].start > opens || !closes(found[len(found)-1].end) {
		return dated{}, false
	}
	all := found[0]
	for _, next := range found[1:] {
		between := s[all.end:next.start]
		follows := next.From == all.To.AddDays(1) || strings.HasPrefix(s, "between ") && next.From.After(all.To)
		if !andWord().MatchString(between) || !follows || !next.doubt.IsZero() {
			return dated{}, false
		}
		all.To, all.end = next.To, next.end
	}
	return all, true
}

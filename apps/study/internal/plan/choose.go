package plan

import (
	"slices"

	"github.com/kaopu-go/kaopu/knowledge"
)

// Choose returns what to read, in course order. Each topic gets its best
// lesson, and then the topics take turns until the time is used. Related lessons
// are added while a third of it is still free.
func (c Course) Choose(matches []Match, shape Shape) (spans []Span, omitted int) {
	if len(matches) == 0 || Everything(matches) {
		return c.All(), 0
	}
	all := shape.dailyReading() * float64(shape.Days)
	time, of := all, map[*knowledge.Document][]Span{}
	taken := func(s Span) bool {
		return slices.ContainsFunc(of[s.Doc], func(t Span) bool { return t.From < s.To && s.From < t.To })
	}
	take := func(s Span) {
		spans, of[s.Doc], time = append(spans, s), append(of[s.Doc], s), time-s.Minutes()
	}
	core, related := make([][]Span, len(matches)), make([][]Span, len(matches))
	for i, m := range matches {
		core[i], related[i] = m.Core, m.Related
		if all := slices.Concat(m.Core, m.Related); len(all) > 0 && !slices.Contains(spans, all[0]) {
			take(all[0])
		}
	}
	for _, s := range Interleave(core) {
		switch {
		case taken(s):
		case s.Minutes() <= time:
			take(s)
		default:
			omitted++
		}
	}
	for _, s := range Interleave(related) {
		if !taken(s) && s.Minutes() <= time && time > all/3 {
			take(s)
		}
	}
	return c.InOrder(spans), omitted
}

// DaysFor returns the length of a plan that has time for what is central to the topics.
func (c Course) DaysFor(matches []Match, shape Shape) int {
	var spans []Span
	for _, m := range matches {
		if spans = append(spans, m.Core...); len(m.Core) == 0 {
			spans = append(spans, m.Related...)
		}
	}
	topics := len(matches)
	if topics == 0 || Everything(matches) {
		spans, topics = c.All(), len(c.Lessons)
	}
	return max(shape.DaysFor(c.InOrder(spans)), min(topics, week), 2)
}

// Interleave returns the first of each list, then the second of each, and so on.
func Interleave[T any](lists [][]T) (all []T) {
	for i, more := 0, true; more; i++ {
		more = false
		for _, list := range lists {
			if i < len(list) {
				all, more = append(all, list[i]), true
			}
		}
	}
	return all
}

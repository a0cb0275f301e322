package syllabus

import (
	"slices"

	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/knowledge"
)

// Choose returns what to read, in course order. Each topic gets its best
// lesson, and then the topics take turns until the time is used. Related lessons
// are added while a third of it is still free.
func (c Syllabus) Choose(matches []Match, shape Shape) (spans []Span, omitted int) {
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
	// An exam is set on whole chapters, so what was asked for by number is never cut.
	for _, m := range matches {
		for _, s := range m.Core {
			if m.Topic == "" && !taken(s) {
				take(s)
			}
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

// Widen adds to spans that would leave most days with nothing new: the whole
// course if it is named after the one topic, or else other lessons that speak of
// the topics. It returns how many lessons it added.
func (c Syllabus) Widen(spans []Span, matches []Match, shape Shape) (widened []Span, added int, err error) {
	thin := func() bool { return 2*readingDays(spans, shape) < shape.Days }
	if !thin() {
		return spans, 0, nil
	}
	if len(matches) == 1 && matches[0].Topic != "" && hasWords(c.Title, topic.Words(matches[0].Topic)) {
		return c.All(), len(c.Lessons) - len(spans), nil
	}
	found := make([][]knowledge.Hit, len(matches))
	for i, m := range matches {
		if m.Topic != "" && err == nil {
			found[i], err = c.Library.Search(m.Topic)
		}
	}
	for _, h := range Interleave(found) {
		if err != nil || !thin() {
			break
		}
		var s Span
		if s, err = c.Locate(h.Passage); s.Doc != nil && !slices.ContainsFunc(spans, func(t Span) bool { return t.Doc == s.Doc }) {
			spans, added = append(spans, s.Around()), added+1
		}
	}
	return c.InOrder(spans), added, err
}

// DaysFor returns the length of a plan that has time for what is central to the topics.
func (c Syllabus) DaysFor(matches []Match, shape Shape) int {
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

// Without returns the syllabus, and the wanted matches, less the lessons that are central
// to the unwanted ones. It reports whether anything is left to read.
func (c Syllabus) Without(unwanted, wanted []Match) (_ Syllabus, kept []Match, left bool) {
	dropped := map[*knowledge.Document]bool{}
	for _, m := range unwanted {
		for _, s := range m.Core {
			dropped[s.Doc] = true
		}
	}
	if len(dropped) == 0 {
		return c, wanted, true
	}
	c.Lessons = slices.DeleteFunc(slices.Clone(c.Lessons), func(doc *knowledge.Document) bool { return dropped[doc] })
	less := func(spans []Span) []Span {
		return slices.DeleteFunc(slices.Clone(spans), func(s Span) bool { return dropped[s.Doc] })
	}
	for _, m := range wanted {
		if m.Core, m.Related = less(m.Core), less(m.Related); !m.Empty() {
			kept = append(kept, m)
		}
	}
	return c, kept, len(c.Lessons) > 0 && (len(wanted) == 0 || len(kept) > 0)
}

package syllabus

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/knowledge/numbering"
)

// NumberedBy returns the chapters with lessons that a unit's word means, in order. A unit that
// the course does not use means its table of contents, so "lesson 3" of a book is chapter 3.
func (c Syllabus) NumberedBy(unit numbering.Unit) (chapters []Chapter) {
	other := c.contents().numbers[unit]
	byNumber := map[int]Chapter{}
	for _, doc := range c.Lessons {
		chapter := c.ChapterOf(doc)
		if other != nil {
			at := other[doc]
			chapter = Chapter{Number: at.number, Unit: unit, Title: cmp.Or(byNumber[at.number].Title, at.title)}
		}
		chapter.Lessons = append(byNumber[chapter.Number].Lessons, doc)
		byNumber[chapter.Number] = chapter
	}
	delete(byNumber, 0)
	return slices.SortedFunc(maps.Values(byNumber), func(a, b Chapter) int { return a.Number - b.Number })
}

// selected returns the lessons in a run of chapters.
func (c Syllabus) selected(run topic.Run) (spans []Span, err error) {
	chapters := c.NumberedBy(run.Unit)
	if n := len(chapters); run.Last > 0 && n > 0 {
		run.From, run.To = chapters[max(0, n-run.Last)].Number, chapters[n-1].Number
	}
	for _, chapter := range chapters {
		if run.From <= chapter.Number && chapter.Number <= run.To {
			spans = append(spans, chapter.Spans()...)
		}
	}
	spans = c.InOrder(spans)
	if run.Section > 0 {
		return c.section(spans, run)
	}
	return spans, nil
}

// section finds one section of a chapter: by the number in a title or a heading, or else
// by its place in the contents page.
func (c Syllabus) section(chapter []Span, run topic.Run) (spans []Span, err error) {
	names := func(title string) bool {
		n, section, _ := numbering.Bare(title)
		return n == run.From && section == run.Section || topic.SectionOf(title) == run.Section
	}
	if spans = slices.DeleteFunc(slices.Clone(chapter), func(s Span) bool { return !names(s.Doc.Title) }); len(spans) > 0 {
		return spans, nil
	}
	err = c.Read(chapter)
	for _, s := range chapter {
		for i, p := range s.Doc.Passages {
			if slices.ContainsFunc(headingsOf(p), names) {
				spans = Join(spans, Span{Doc: s.Doc, From: i, To: i + 1})
			}
		}
	}
	listed := slices.DeleteFunc(chapter, func(s Span) bool {
		return s.Doc.Listed == nil || s.Doc.Listed.Trail[len(s.Doc.Listed.Trail)-1] == s.Doc.Listed.ChapterTitle
	})
	if len(spans) == 0 && run.Section <= len(listed) {
		spans = listed[run.Section-1 : run.Section]
	}
	return spans, err
}

// titled returns the lessons of the chapters whose titles are just these words.
func (c Syllabus) titled(words []string) (spans []Span) {
	for _, chapter := range c.Chapters() {
		if len(chapter.Lessons) > 1 && hasWords(chapter.Title, words) && len(slices.DeleteFunc(topic.Words(chapter.Title), func(w string) bool { return w == "and" })) <= len(words) {
			spans = append(spans, chapter.Spans()...)
		}
	}
	return spans
}

// MatchTitle finds the chapter whose title, such as "Rivers and Lakes", was split into the first n
// of several topics, in any order. The longest such title wins, and n is zero if there is none.
func (c Syllabus) MatchTitle(topics []string) (m Match, n int) {
	if len(topics) < 2 {
		return m, 0
	}
	for _, chapter := range c.Chapters() {
		if len(chapter.Lessons) == 0 || !hasWords(chapter.Title, topic.Words(topics[0])) {
			continue
		}
		parts := topic.Split(chapter.Title)
		if len(parts) > max(n, 1) && len(parts) <= len(topics) && slices.Equal(stems(parts), stems(topics[:len(parts)])) {
			m, n = Match{Topic: chapter.Title, Core: chapter.Spans()}, len(parts)
		}
	}
	return m, n
}

// stems returns the stems of the topics' words, sorted.
func stems(topics []string) (all []string) {
	for _, name := range topics {
		for _, word := range topic.Words(name) {
			all = append(all, stem(word))
		}
	}
	slices.Sort(all)
	return all
}

// Labelled returns the lessons whose topic is a name such as "Chapter 1: Rivers", or was before they were moved.
func (c Syllabus) Labelled(name string) []Span {
	bare := numbering.Name(name)
	if bare == "" || bare == name {
		return nil
	}
	for _, wanted := range []string{name, bare} {
		if found := slices.DeleteFunc(slices.Clone(c.Lessons), func(doc *knowledge.Document) bool { return doc.Topic != wanted }); len(found) > 0 {
			return Syllabus{Lessons: found}.All()
		}
	}
	return nil
}

// Names reports whether a title or a file's name has all the words of a name.
func Names(title, name string) bool {
	words := topic.Words(name)
	return len(words) > 0 && hasWords(title, words)
}

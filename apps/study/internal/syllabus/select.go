package syllabus

import (
	"slices"

	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/knowledge/numbering"
)

// selected returns the lessons in a run of chapters. A unit that the course does not use
// means its chapters, so "lesson 3" of a book is chapter 3.
func (c Syllabus) selected(run topic.Run) (spans []Span, err error) {
	numberOf := func(doc *knowledge.Document) int { return c.ChapterOf(doc).Number }
	if other := c.contents().numbers[run.Unit]; len(other) > 1 {
		numberOf = func(doc *knowledge.Document) int { return other[doc].number }
	}
	if run.Last > 0 {
		var numbers []int
		for _, doc := range c.Lessons {
			numbers = append(numbers, numberOf(doc))
		}
		slices.Sort(numbers)
		if numbers = slices.Compact(numbers); len(numbers) > 0 {
			run.From, run.To = max(1, numbers[max(0, len(numbers)-run.Last)]), numbers[len(numbers)-1]
		}
	}
	for _, doc := range c.Lessons {
		if n := numberOf(doc); run.From <= n && n <= run.To {
			spans = append(spans, Whole(doc))
		}
	}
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

// Names reports whether a title or a file's name has all the words of a name.
func Names(title, name string) bool {
	words := topic.Words(name)
	return len(words) > 0 && hasWords(title, words)
}

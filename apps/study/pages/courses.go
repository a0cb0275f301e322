package pages

import (
	"net/http"
	"slices"

	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/web"
)

func (s site) courses(r *http.Request) (any, error) {
	all, err := s.Courses.ListCourses.Call(r.Context(), struct{}{})
	if err != nil {
		return nil, err
	}
	outlines := make([]courses.LessonList, len(all.Courses))
	for i, c := range all.Courses {
		if outlines[i], err = s.Courses.ListLessons.Call(r.Context(), courses.LessonsRequest{Course: c.ID}); err != nil {
			return nil, err
		}
	}
	return outlines, nil
}

// pageOfLessons is the most that are listed at once.
const pageOfLessons = 250

type outlineQuery struct {
	Course string `json:"course,omitempty"`
	Query  string `json:"query,omitempty"`
	From   int    `json:"from,omitzero"`
	Edit   bool   `json:"edit,omitzero"`
	// Chapter narrows the search.
	Chapter string `json:"chapter,omitempty"`
}

type outlinePage struct {
	courses.LessonList
	Query, Within string
	Found         answers.Result
	Shown         []chapterView
	// Editing shows the forms that correct the table of contents.
	Editing bool
	Files   []knowledge.File
	// More is where the next page starts, or zero.
	More int
}

// A chapterView is a chapter with those of its lessons and extras that the page lists.
type chapterView struct {
	courses.Chapter
	Rows []lessonRow
}

type lessonRow struct {
	courses.Lesson
	Teaches bool
}

// chapterViews groups one page of a list's lessons and extras by chapter, and says where the next page starts.
func chapterViews(l courses.LessonList, from int) (views []chapterView, more int) {
	rows := map[int][]lessonRow{}
	for i, lesson := range slices.Concat(l.Lessons, l.Extras) {
		rows[lesson.Chapter] = append(rows[lesson.Chapter], lessonRow{lesson, i < len(l.Lessons)})
	}
	at := 0
	for _, chapter := range l.Chapters {
		all := rows[chapter.Number]
		if shown := all[min(max(from-at, 0), len(all)):min(max(from+pageOfLessons-at, 0), len(all))]; len(shown) > 0 {
			views = append(views, chapterView{chapter, shown})
		}
		at += len(all)
	}
	if at > from+pageOfLessons {
		more = from + pageOfLessons
	}
	return views, more
}

func (s site) outline(r *http.Request) (any, error) {
	in, err := web.Input[outlineQuery](r)
	if err != nil {
		return nil, err
	}
	page := outlinePage{Query: in.Query, Within: in.Chapter, Editing: in.Edit}
	if page.LessonList, err = s.Courses.ListLessons.Call(r.Context(), courses.LessonsRequest{Course: in.Course}); err != nil {
		return nil, err
	}
	if page.Files, err = s.Courses.Files(r.Context(), page.Course); err != nil {
		return nil, err
	}
	from := min(max(in.From, 0), len(page.Lessons)+len(page.Extras))
	page.Shown, page.More = chapterViews(page.LessonList, from)
	page.Files = page.Files[min(from, len(page.Files)):min(from+pageOfLessons, len(page.Files))]
	page.Found, err = s.Answers.SearchCourse.Call(r.Context(), answers.Request{Query: in.Query, Course: page.Course.ID, Topic: in.Chapter})
	return page, err
}

// A summaryPage is a chapter's summary, by its parts.
type summaryPage struct {
	Course                    courses.Course
	Title, Chapter            string
	Objectives, Terms, Points []answers.Hit
}

func (s site) summary(r *http.Request) (any, error) {
	in, err := web.Input[outlineQuery](r)
	if err != nil {
		return nil, err
	}
	page := summaryPage{Chapter: in.Chapter}
	if page.Course, err = s.Courses.Find(r.Context(), in.Course); err != nil {
		return nil, err
	}
	found, err := s.Answers.SearchCourse.Call(r.Context(), answers.Request{Query: in.Chapter, Course: page.Course.ID, Want: answers.Overview})
	parts := map[answers.Part][]answers.Hit{}
	for _, h := range found.Hits {
		parts[h.Part] = append(parts[h.Part], h)
	}
	page.Title, page.Objectives, page.Terms, page.Points = found.Title, parts[answers.Objectives], parts[answers.Terms], parts[answers.Points]
	return page, err
}

// courseFiles returns the kinds of file that an upload sends. Pictures go along as figures.
func courseFiles() string {
	return ".md,.markdown,.txt,.html,.htm,.pdf,.docx,.pptx,.epub,.json,.zip,.png,.jpg,.jpeg,.gif,.webp"
}

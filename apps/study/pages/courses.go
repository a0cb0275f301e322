package pages

import (
	"net/http"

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
}

type outlinePage struct {
	courses.LessonList
	Query string
	Found answers.Result
	Shown []courses.Lesson
	Files []knowledge.File
	// More is where the next page starts, or zero.
	More int
}

func (s site) outline(r *http.Request) (any, error) {
	in, err := web.Input[outlineQuery](r)
	if err != nil {
		return nil, err
	}
	page := outlinePage{Query: in.Query}
	if page.LessonList, err = s.Courses.ListLessons.Call(r.Context(), courses.LessonsRequest{Course: in.Course}); err != nil {
		return nil, err
	}
	if page.Files, err = s.Courses.Files(r.Context(), page.Course); err != nil {
		return nil, err
	}
	from := min(max(in.From, 0), len(page.Lessons))
	if page.Shown = page.Lessons[from:]; len(page.Shown) > pageOfLessons {
		page.Shown, page.More = page.Shown[:pageOfLessons], from+pageOfLessons
	}
	page.Files = page.Files[min(from, len(page.Files)):min(from+pageOfLessons, len(page.Files))]
	page.Found, err = s.Answers.SearchCourse.Call(r.Context(), answers.Request{Query: in.Query, Course: page.Course.ID})
	return page, err
}

type lessonPage struct {
	courses.LessonText
	Parts []part
}

// A part is a passage, with the heading and the page that it starts, if any.
type part struct {
	Heading, Text string
	Page          int
	// Here marks the passage that was asked for, unless the lesson opens with it.
	Here bool
}

func (s site) lesson(r *http.Request) (any, error) {
	text, err := view(r, s.Courses.ReadLesson)
	page := lessonPage{LessonText: text, Parts: make([]part, len(text.Passages))}
	for i, p := range text.Passages {
		page.Parts[i] = part{Text: p.Text, Here: i > 0 && p.ID == r.PathValue("id")}
		if i == 0 || p.Title != text.Passages[i-1].Title {
			page.Parts[i].Heading = p.Heading
		}
		if i == 0 || p.Page != text.Passages[i-1].Page {
			page.Parts[i].Page = p.Page
		}
	}
	return page, err
}

package study

import (
	"context"
	"math"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/plan"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A LessonsRequest names a course, by default the current one.
type LessonsRequest struct {
	Course string `json:"course,omitempty"`
}

// A LessonList is a course's outline, in reading order.
type LessonList struct {
	Course  Course   `json:"course"`
	Lessons []Lesson `json:"lessons"`
	Minutes int      `json:"minutes"`
	// Read counts the lessons that are.
	Read int `json:"read"`
}

// A Lesson is one entry of a course's outline.
type Lesson struct {
	// ID is that of its first passage.
	ID      string `json:"id"`
	Source  string `json:"source"`
	Title   string `json:"title"`
	Minutes int    `json:"minutes"`
	// Read reports that a finished day of one of the caller's plans reached its end.
	Read bool `json:"read"`
}

// A LessonText is a lesson or, of a very long one, the part around a passage.
type LessonText struct {
	Course   Course              `json:"course"`
	Title    string              `json:"title"`
	Source   string              `json:"source"`
	Passages []knowledge.Passage `json:"passages"`
	// Previous and Next are the ids of passages that open the text before and after it.
	Previous string `json:"previous,omitempty"`
	Next     string `json:"next,omitempty"`
}

// longestText is the most passages in a LessonText.
const longestText = 150

func (s *Study) defineLessons() {
	s.ListLessons = &kaopu.Tool[LessonsRequest, LessonList]{
		Name:        "listLessons",
		Description: "List a course's lessons in reading order.",
		Run:         s.listLessons,
	}
	s.ReadLesson = &kaopu.Tool[PassageRequest, LessonText]{
		Name:        "readLesson",
		Description: "Open the lesson that holds a passage.",
		Run:         s.readLesson,
	}
}

func (s *Study) listLessons(ctx context.Context, in LessonsRequest) (LessonList, error) {
	sy, err := s.syllabus(ctx, in.Course)
	if err != nil {
		return LessonList{}, err
	}
	plans, err := s.startedPlans(ctx)
	reached := map[lessonKey]int{}
	for _, p := range plans {
		for _, day := range p.Days {
			for _, m := range day.Materials {
				if p.Course == sy.course.ID && day.Done != "" && !day.Review {
					reached[m.key()] = max(reached[m.key()], m.To)
				}
			}
		}
	}
	all := sy.All()
	l := LessonList{Course: sy.course, Lessons: make([]Lesson, len(all)), Minutes: int(math.Ceil(plan.Minutes(all)))}
	for i, span := range all {
		doc := span.Doc
		l.Lessons[i] = Lesson{ID: doc.First, Source: doc.Source, Title: doc.Title, Minutes: span.WholeMinutes(), Read: reached[keyOf(doc)] >= span.To}
		if l.Lessons[i].Read {
			l.Read++
		}
	}
	return l, err
}

func (s *Study) readLesson(ctx context.Context, in PassageRequest) (LessonText, error) {
	sy, at, err := s.locate(ctx, in.ID)
	if err != nil {
		return LessonText{}, err
	}
	doc, n := at.Doc, slices.Index(sy.Lessons, at.Doc)
	from := at.From - at.From%longestText
	to := min(from+longestText, len(doc.Passages))
	text := LessonText{Course: sy.course, Title: doc.Title, Source: doc.Source, Passages: doc.Passages[from:to]}
	if from > 0 {
		text.Previous = doc.Passages[from-longestText].ID
	} else if n > 0 {
		text.Previous = sy.Lessons[n-1].First
	}
	if to < len(doc.Passages) {
		text.Next = doc.Passages[to].ID
	} else if n+1 < len(sy.Lessons) {
		text.Next = sy.Lessons[n+1].First
	}
	return text, nil
}

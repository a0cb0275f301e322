package practice

import (
	"context"
	"database/sql"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
)

// A Shelf is one course's share of a learner's records.
type Shelf struct {
	Course string `json:"course"`
	Title  string `json:"title"`
	// Current marks the current course. A Removed course's plans and reviews rest until it is imported again.
	Current bool `json:"current,omitzero"`
	Removed bool `json:"removed,omitzero"`
	Due     int  `json:"due"`
}

// Shelves has the current course first, then each other one that the learner has a plan or a card in.
type Shelves []Shelf

// unplaced stands for the course of a card that was stored without one, and whose passage has gone.
const unplaced = "?"

// Shelves returns the caller's.
func (s *Practice) Shelves(ctx context.Context) (Shelves, error) {
	all, err := s.courses.All(ctx)
	if err != nil {
		return nil, err
	}
	started, err := s.plans.All(ctx)
	if err != nil {
		return nil, err
	}
	day := today(ctx)
	// One card of each course names it. Those that are due, or have no course yet, are all needed.
	cards, err := s.cards(ctx, "(course = '' OR "+isDue+" OR seq IN (SELECT MAX(seq) FROM study_cards WHERE"+store.Mine+"GROUP BY course))", day)
	var shelves Shelves
	for _, c := range all {
		if c.Current {
			shelves = append(shelves, Shelf{Course: c.ID, Title: c.Title, Current: true})
		}
	}
	shelf := func(course, title string) *Shelf {
		if i := slices.IndexFunc(shelves, func(s Shelf) bool { return s.Course == course }); i >= 0 {
			return &shelves[i]
		}
		next := Shelf{Course: course, Title: title, Removed: course != unplaced}
		if title == "" {
			next.Title = course
		}
		for _, c := range all {
			if c.ID == course {
				next.Title, next.Removed = c.Title, false
			}
		}
		shelves = append(shelves, next)
		return &shelves[len(shelves)-1]
	}
	for _, p := range started {
		shelf(p.Course, p.CourseTitle)
	}
	for _, c := range cards {
		if on := shelf(c.Course, c.CourseTitle); c.isDue(day) && !on.Removed {
			on.Due++
		}
	}
	return shelves, err
}

// Due counts the reviews that are due in all courses.
func (all Shelves) Due() (n int) {
	for _, s := range all {
		n += s.Due
	}
	return n
}

// Due counts the caller's reviews that are due, in all courses.
func (s *Practice) Due(ctx context.Context) (int, error) {
	all, err := s.Shelves(ctx)
	return all.Due(), err
}

// Shelf returns that of a named course, which may have been removed, and all of them. No name means the current course.
func (s *Practice) Shelf(ctx context.Context, name string) (Shelf, Shelves, error) {
	all, err := s.Shelves(ctx)
	if err != nil {
		return Shelf{}, nil, err
	}
	if i := slices.IndexFunc(all, func(s Shelf) bool { return name == "" || s.Course == name || s.Removed && s.Title == name }); i >= 0 {
		return all[i], all, nil
	}
	c, err := s.courses.Find(ctx, name)
	if i := slices.IndexFunc(all, func(s Shelf) bool { return s.Course == c.ID }); i >= 0 {
		return all[i], all, err
	}
	return Shelf{Course: c.ID, Title: c.Title}, all, err
}

// Exercises returns the ids of the caller's cards in a course.
func (s *Practice) Exercises(ctx context.Context, course string) (ids []string, err error) {
	cards, err := s.cardsOf(ctx, course, "TRUE")
	for _, c := range cards {
		ids = append(ids, c.Item.Exercise.ID)
	}
	return ids, err
}

// selectStrings returns the one column of each row.
func (s *Practice) selectStrings(ctx context.Context, query string, args ...any) ([]string, error) {
	return kaopu.Select(ctx, s.db, func(rows *sql.Rows, v *string) error { return rows.Scan(v) }, query, args...)
}

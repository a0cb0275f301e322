// Package courses keeps a tenant's courses: which there are, which is a learner's
// current one, and the lessons in each.
package courses

import (
	"cmp"
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/starter"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/knowledge"
)

//go:embed words.json
var wordsFile []byte

var words = kaopu.MustPhrases(wordsFile)

const (
	collectionKind = "course"
	starterID      = "starter"
)

func key(id string) knowledge.Key { return knowledge.Key{Kind: collectionKind, Name: id} }

// Courses holds the tools and actions on courses and their lessons.
type Courses struct {
	ListCourses  *kaopu.Tool[struct{}, List]
	ListLessons  *kaopu.Tool[LessonsRequest, LessonList]
	ReadLesson   *kaopu.Tool[ReadRequest, LessonText]
	ReadPassage  *kaopu.Tool[PassageRequest, knowledge.Passage]
	ChooseCourse *kaopu.Action[Ref, Course, Course]
	EditCourse   *kaopu.Action[EditRequest, Edit, Course]
	RemoveCourse *kaopu.Action[RemoveRequest, Removal, Removal]

	Library *knowledge.Library
	// Studied says how far the caller has read in a course: for each lesson, the number
	// of its passages. Package plans sets it.
	Studied func(ctx context.Context, course string) (map[LessonKey]int, error)

	db kaopu.DB
}

// A Course is a set of lessons that the tenant imported, or the starter course.
type Course struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Current bool   `json:"current"`
	Builtin bool   `json:"builtin,omitzero"`
	// Imported is zero for the starter course.
	Imported time.Time `json:"imported,omitzero"`
	// Unfinished marks a course whose latest import was interrupted, or is under way.
	Unfinished bool `json:"unfinished,omitzero"`
}

// A List has the newest import first and the starter course last.
type List struct {
	Courses []Course `json:"courses"`
}

// A Ref names a course by its id, its title or a part of its title.
type Ref struct {
	Course string `json:"course"`
}

// New adds the starter course to library, and declares the tools and actions.
func New(db kaopu.DB, library *knowledge.Library) *Courses {
	library.Builtin(knowledge.Collection{Key: key(starterID)}, starter.FS)
	s := &Courses{Library: library, db: db}
	s.ListCourses = &kaopu.Tool[struct{}, List]{
		Name:        "listCourses",
		Description: "List the courses.",
		Run: func(ctx context.Context, _ struct{}) (List, error) {
			all, err := s.All(ctx)
			return List{Courses: all}, err
		},
	}
	s.ChooseCourse = &kaopu.Action[Ref, Course, Course]{
		Name:        "chooseCourse",
		Description: "Switch to another course.",
		Draft:       func(ctx context.Context, in Ref) (Course, error) { return s.Find(ctx, in.Course) },
		Summary:     func(ctx context.Context, c Course) string { return words.Say(ctx, "course.choose", c.Title) },
		Replaces:    func(_, _ Course) bool { return true },
		Commit:      s.commitChoice,
	}
	s.declareEdit()
	s.declareRemoval()
	s.declareLessons()
	return s
}

// Query returns the search of c for a reader of some language. The starter course has
// each lesson in Chinese and in English, and is narrowed to one of them.
func (c Course) Query(language kaopu.Language) knowledge.Query {
	q := knowledge.Query{In: key(c.ID), Prefer: language.Base()}
	if c.Builtin {
		if q.Language = kaopu.English; language.Chinese() {
			q.Language = kaopu.Chinese
		}
	}
	return q
}

// InMessage is the id of the course that the message in hand names or follows up on, or "".
const InMessage = kaopu.State[string]("study.course")

// SetInMessage sets [InMessage], and stores nothing if that would not change it.
func SetInMessage(ctx context.Context, id string) {
	if InMessage.Get(ctx) != id {
		InMessage.Set(ctx, id)
	}
}

// All returns the courses in the order of a [List]. The current one is that of [InMessage], or
// else the one that the caller chose or, if there has been an import since, the newest.
func (s *Courses) All(ctx context.Context) ([]Course, error) {
	collections, err := s.Library.Collections(ctx, collectionKind)
	if err != nil {
		return nil, err
	}
	var chosen string
	var newest int64
	err = s.db.QueryRow(ctx, "SELECT course, newest FROM study_choices WHERE"+store.Mine).Scan(&chosen, &newest)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	titles, err := s.newTitles(ctx)
	if err != nil {
		return nil, err
	}
	all, current := make([]Course, len(collections)), 0
	for i, c := range collections {
		all[i] = Course{ID: c.Name, Title: cmp.Or(titles[c.Name], c.Title), Builtin: c.Builtin, Imported: c.Imported, Unfinished: c.Unfinished}
		if c.Builtin {
			all[i].Title = words.Say(ctx, "course.starter")
		}
		if c.Name == chosen && collections[0].Imported.UnixMicro() <= newest {
			current = i
		}
	}
	if named := slices.IndexFunc(all, func(c Course) bool { return c.ID == InMessage.Get(ctx) }); named >= 0 {
		current = named
	}
	all[current].Current = true
	return all, nil
}

// Find returns a course by its id, its title or a part of its title. No name means
// the current one.
func (s *Courses) Find(ctx context.Context, name string) (Course, error) {
	all, err := s.All(ctx)
	if err != nil {
		return Course{}, err
	}
	wanted := topic.Key(name)
	for _, fits := range []func(Course) bool{
		func(c Course) bool { return c.ID == name || name == "" && c.Current },
		func(c Course) bool { return topic.Key(c.Title) == wanted },
		func(c Course) bool { return wanted != "" && strings.Contains(topic.Key(c.Title), wanted) },
	} {
		switch found := slices.DeleteFunc(slices.Clone(all), func(c Course) bool { return !fits(c) }); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return Course{}, words.Errorf(ctx, kaopu.Invalid, "course.ambiguous", name, List{found}.Text(ctx))
		}
	}
	return Course{}, words.Errorf(ctx, kaopu.NotFound, "course.unknown", name, List{all}.Text(ctx))
}

// Text lists the courses with their ids.
func (l List) Text(ctx context.Context) string {
	lines := make([]string, len(l.Courses))
	for i, c := range l.Courses {
		lines[i] = c.Title + " (`" + c.ID + "`)"
		if c.Unfinished {
			lines[i] = words.Say(ctx, "course.partial", lines[i])
		}
		if c.Current {
			lines[i] = words.Say(ctx, "course.current", lines[i])
		}
	}
	return prose.Bullets(lines)
}

// Chosen says that c is the current course.
func (c Course) Chosen(ctx context.Context) string { return words.Say(ctx, "course.chosen", c.Title) }

// Warning says that the course may lack lessons, or is "" if it is whole.
func (c Course) Warning(ctx context.Context) string {
	if !c.Unfinished {
		return ""
	}
	return words.Say(ctx, "course.unfinished", c.Title)
}

func (s *Courses) commitChoice(ctx context.Context, tx kaopu.Tx, c Course) (Course, error) {
	all, err := s.All(ctx)
	if err != nil {
		return c, err
	}
	if !slices.ContainsFunc(all, func(other Course) bool { return other.ID == c.ID }) {
		return c, words.Errorf(ctx, kaopu.NotFound, "course.unknown", c.Title, List{all}.Text(ctx))
	}
	c.Current = true
	_, err = tx.Exec(ctx, `INSERT INTO study_choices (tenant, owner, course, newest) VALUES ($tenant, $user, $1, $2)
		ON CONFLICT (tenant, owner) DO UPDATE SET course = excluded.course, newest = excluded.newest`, c.ID, all[0].Imported.UnixMicro())
	return c, err
}

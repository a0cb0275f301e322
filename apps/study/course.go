package study

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/knowledge"
)

const (
	courseKind    = "course"
	starterCourse = "starter"
)

func courseKey(id string) knowledge.Key { return knowledge.Key{Kind: courseKind, Name: id} }

// A Course is a set of lessons that the tenant imported, or the starter course.
type Course struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Current bool   `json:"current"`
	Builtin bool   `json:"builtin,omitzero"`
	// Imported is zero for the starter course.
	Imported time.Time `json:"imported,omitzero"`
}

// A CourseList has the newest import first and the starter course last.
type CourseList struct {
	Courses []Course `json:"courses"`
}

// A CourseRef names a course.
type CourseRef struct {
	Course string `json:"course" jsonschema:"the course's id or title"`
}

// A Removal counts what goes with a course.
type Removal struct {
	Course  Course `json:"course"`
	Lessons int    `json:"lessons"`
}

// language returns the language to which the course's lessons are narrowed: the
// starter course has each lesson in both.
func (c Course) language(ctx context.Context) kaopu.Language {
	switch {
	case !c.Builtin:
		return ""
	case kaopu.CallerOf(ctx).Language == kaopu.Chinese:
		return kaopu.Chinese
	}
	return kaopu.English
}

func (s *Study) courses(ctx context.Context) ([]Course, error) {
	collections, err := s.library.Collections(ctx, courseKind)
	if err != nil {
		return nil, err
	}
	var chosen string
	var newest int64
	err = s.db.QueryRow(ctx, "SELECT course, newest FROM study_choices WHERE"+mine).Scan(&chosen, &newest)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	courses, current := make([]Course, len(collections)), 0
	for i, c := range collections {
		courses[i] = Course{ID: c.Name, Title: c.Title, Builtin: c.Builtin, Imported: c.Imported}
		if c.Builtin {
			courses[i].Title = say(ctx, "course.starter")
		}
		if c.Name == chosen && collections[0].Imported.UnixMicro() <= newest {
			current = i
		}
	}
	courses[current].Current = true
	return courses, nil
}

// course finds a course by id, title or part of a title. No name means the current one.
func (s *Study) course(ctx context.Context, name string) (Course, error) {
	courses, err := s.courses(ctx)
	if err != nil {
		return Course{}, err
	}
	folded := intent.Fold(name)
	for _, fits := range []func(Course) bool{
		func(c Course) bool { return c.ID == name || name == "" && c.Current },
		func(c Course) bool { return intent.Fold(c.Title) == folded },
		func(c Course) bool { return folded != "" && strings.Contains(intent.Fold(c.Title), folded) },
	} {
		switch found := slices.DeleteFunc(slices.Clone(courses), func(c Course) bool { return !fits(c) }); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return Course{}, refuse(ctx, kaopu.Invalid, "course.ambiguous", name, courseLines(ctx, found))
		}
	}
	return Course{}, refuse(ctx, kaopu.NotFound, "course.unknown", name, courseLines(ctx, courses))
}

func courseLines(ctx context.Context, courses []Course) string {
	lines := make([]string, len(courses))
	for i, c := range courses {
		lines[i] = c.Title + " (`" + c.ID + "`)"
		if c.Current {
			lines[i] = say(ctx, "course.current", lines[i])
		}
	}
	return bullets(lines)
}

func (s *Study) importer() *kaopu.Importer {
	return &kaopu.Importer{
		Name:        courseKind,
		Description: "A course from Markdown, text, HTML, PDF, DOCX or JSON. It becomes the current one.",
		Run: func(ctx context.Context, src kaopu.Import) (kaopu.ImportReport, error) {
			into := collectionFor(src)
			report, err := s.library.Import(ctx, into, src, knowledge.Mirror)
			if err != nil {
				return report, err
			}
			current, err := s.course(ctx, "")
			if err == nil && current.ID == into.Name {
				report.Summary += "\n" + say(ctx, "course.chosen", into.Title)
			}
			return report, err
		},
	}
}

// collectionFor names a course after its folder or file. The id covers the origin, so
// that one folder never replaces another of the same name.
func collectionFor(src kaopu.Import) knowledge.Collection {
	title := src.Name
	if file, err := fs.Stat(src.FS, title); err == nil && !file.IsDir() {
		title = cmp.Or(strings.TrimSuffix(title, path.Ext(title)), title)
	}
	for dir := filepath.ToSlash(src.Origin); intent.GenericFolder(title) && path.Base(dir) == title; {
		if dir = path.Dir(dir); dir != "." && dir != "/" {
			title = path.Base(dir)
		}
	}
	return knowledge.Collection{Key: courseKey(title + "-" + digest([]byte(src.Origin))[:6]), Title: title}
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

func (s *Study) defineCourses() {
	s.ListCourses = &kaopu.Tool[struct{}, CourseList]{
		Name:        "listCourses",
		Description: "List the courses, and say which is current.",
		Run: func(ctx context.Context, _ struct{}) (CourseList, error) {
			courses, err := s.courses(ctx)
			return CourseList{Courses: courses}, err
		},
	}
	s.chooseCourse = &kaopu.Action[CourseRef, Course, Course]{
		Name:        "chooseCourse",
		Description: "Make a course the current one, until the next import.",
		Draft:       func(ctx context.Context, in CourseRef) (Course, error) { return s.course(ctx, in.Course) },
		Summary:     func(ctx context.Context, c Course) string { return say(ctx, "course.choose", c.Title) },
		Replaces:    always[Course],
		Commit:      s.commitChoice,
	}
	s.removeCourse = &kaopu.Action[CourseRef, Removal, Removal]{
		Name:        "removeCourse",
		Description: "Remove an imported course for everyone in the tenant.",
		Draft:       func(ctx context.Context, in CourseRef) (Removal, error) { return s.removal(ctx, in.Course) },
		Summary: func(ctx context.Context, r Removal) string {
			return say(ctx, "course.remove", r.Course.Title, r.Lessons)
		},
		Rejected: words()["nothingDeleted"],
		Verify: func(ctx context.Context, r Removal) error {
			now, err := s.course(ctx, r.Course.ID)
			if err == nil && !now.Imported.Equal(r.Course.Imported) {
				return refuse(ctx, kaopu.Stale, "course.changed")
			}
			return err
		},
		Redraft: func(ctx context.Context, r Removal) (Removal, error) { return s.removal(ctx, r.Course.ID) },
		Commit: func(ctx context.Context, tx kaopu.Tx, r Removal) (Removal, error) {
			return r, s.library.Remove(ctx, tx, courseKey(r.Course.ID))
		},
	}
}

func (s *Study) commitChoice(ctx context.Context, tx kaopu.Tx, c Course) (Course, error) {
	courses, err := s.courses(ctx)
	if err != nil {
		return c, err
	}
	if !slices.ContainsFunc(courses, func(other Course) bool { return other.ID == c.ID }) {
		return c, refuse(ctx, kaopu.NotFound, "course.unknown", c.Title, courseLines(ctx, courses))
	}
	c.Current = true
	_, err = tx.Exec(ctx, `INSERT INTO study_choices (tenant, owner, course, newest) VALUES ($tenant, $user, $1, $2)
		ON CONFLICT (tenant, owner) DO UPDATE SET course = excluded.course, newest = excluded.newest`, c.ID, courses[0].Imported.UnixMicro())
	return c, err
}

func (s *Study) removal(ctx context.Context, name string) (Removal, error) {
	sy, err := s.syllabus(ctx, name)
	if err == nil && sy.course.Builtin {
		err = refuse(ctx, kaopu.Invalid, "course.builtin")
	}
	return Removal{Course: sy.course, Lessons: len(sy.Lessons)}, err
}

package courses

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/knowledge"
)

// An EditRequest renames a course, or corrects its table of contents. With a Lesson, it
// moves that to a Chapter (0 is none) or says whether it Teaches. Without one, Title
// names the Chapter or else the course.
type EditRequest struct {
	Course  string `json:"course,omitempty"`
	Title   string `json:"title,omitempty"`
	Lesson  string `json:"lesson,omitempty"`
	Chapter *int   `json:"chapter,omitempty"`
	Teaches *bool  `json:"teaches,omitempty"`
	// Version is that of the [LessonList] that the change was made on.
	Version string `json:"version,omitempty" model:"-"`
}

// An Edit is a course's title and corrections as they will be.
type Edit struct {
	Course      Course               `json:"course"`
	Renamed     string               `json:"renamed,omitempty"`
	Corrections syllabus.Corrections `json:"corrections"`
	// Change says what differs, and Version is that of the course before it.
	Change  string `json:"change"`
	Version string `json:"version"`
}

const longestTitle, highestChapter = 200, 999

func (s *Courses) declareEdit() {
	s.EditCourse = &kaopu.Action[EditRequest, Edit, Course]{
		Name:        "editCourse",
		Description: "Retitle a course or chapter, or refile a lesson.",
		Draft:       s.edit,
		Summary:     func(_ context.Context, e Edit) string { return e.Change },
		Verify: func(ctx context.Context, e Edit) error {
			course, err := s.Find(ctx, e.Course.ID)
			if err != nil {
				return err
			}
			corrections, err := s.Corrections(ctx, course)
			return cmp.Or(err, checkVersion(ctx, course, corrections, e.Version))
		},
		Commit: func(ctx context.Context, tx kaopu.Tx, e Edit) (Course, error) {
			corrections, err := json.Marshal(e.Corrections)
			if err == nil {
				_, err = tx.Exec(ctx, `INSERT INTO study_course_edits (tenant, course, title, corrections) VALUES ($tenant, $1, $2, $3)
					ON CONFLICT (tenant, course) DO UPDATE SET corrections = excluded.corrections,
					title = COALESCE(NULLIF(excluded.title, ''), study_course_edits.title)`, e.Course.ID, e.Renamed, string(corrections))
			}
			e.Course.Title = cmp.Or(e.Renamed, e.Course.Title)
			return e.Course, err
		},
	}
}

// versionOf changes with an import, a new title and each correction.
func versionOf(c Course, corrections syllabus.Corrections) string {
	data, _ := json.Marshal([]any{c.Title, c.Imported, corrections}, json.Deterministic(true)) // These always encode.
	return store.Digest(data)
}

func checkVersion(ctx context.Context, c Course, corrections syllabus.Corrections, seen string) error {
	if seen != "" && seen != versionOf(c, corrections) {
		return words.Errorf(ctx, kaopu.Stale, "edit.stale")
	}
	return nil
}

func (s *Courses) edit(ctx context.Context, in EditRequest) (Edit, error) {
	o, err := s.Outline(ctx, in.Course)
	if err != nil {
		return Edit{}, err
	}
	e := Edit{Course: o.Course, Corrections: o.corrections, Version: versionOf(o.Course, o.corrections)}
	title := strings.Join(strings.FieldsFunc(in.Title, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	switch err := checkVersion(ctx, o.Course, o.corrections, in.Version); {
	case err != nil:
		return e, err
	case o.Course.Builtin:
		return e, words.Errorf(ctx, kaopu.Invalid, "edit.builtin")
	case utf8.RuneCountInString(title) > longestTitle || in.Chapter != nil && (*in.Chapter < 0 || *in.Chapter > highestChapter):
		return e, words.Errorf(ctx, kaopu.Invalid, "edit.limits", longestTitle, highestChapter)
	case in.Lesson != "" && title == "" && (in.Chapter != nil || in.Teaches != nil):
		return e, e.correctLesson(ctx, o, in)
	case in.Lesson != "" || title == "" || in.Teaches != nil:
		return e, words.Errorf(ctx, kaopu.Invalid, "edit.what")
	case in.Chapter == nil:
		e.Renamed, e.Change = title, words.Say(ctx, "edit.rename", o.Course.Title, title)
		return e, nil
	}
	at := slices.IndexFunc(o.Chapters(), func(ch syllabus.Chapter) bool { return ch.Number == *in.Chapter && ch.Number > 0 })
	if at < 0 {
		return e, words.Errorf(ctx, kaopu.NotFound, "chapter.unknown", *in.Chapter, o.Course.Title)
	}
	e.Corrections.Titles = map[int]string{}
	maps.Copy(e.Corrections.Titles, o.corrections.Titles)
	e.Corrections.Titles[*in.Chapter] = title
	e.Change = words.Say(ctx, "edit.rename", ChapterName(ctx, o.Chapters()[at]), title)
	return e, nil
}

func (e *Edit) correctLesson(ctx context.Context, o Outline, in EditRequest) error {
	docs := o.Documents(in.Lesson)
	if len(docs) != 1 {
		return words.Errorf(ctx, kaopu.NotFound, "edit.lesson", len(docs), o.Course.Title, prose.Clip(in.Lesson, longestTitle))
	}
	doc, all := docs[0], slices.Clone(e.Corrections.Lessons)
	at := slices.IndexFunc(all, func(c syllabus.Correction) bool { return c.Source == doc.Source && c.ID == doc.ID })
	if at < 0 {
		at, all = len(all), append(all, syllabus.Correction{Source: doc.Source, ID: doc.ID})
	}
	var changes []string
	if in.Chapter != nil {
		all[at].Chapter = in.Chapter
		changes = append(changes, words.Say(ctx, "edit.move", doc.Title, doc.Source, ChapterName(ctx, syllabus.Chapter{Number: *in.Chapter, Unit: o.ChapterOf(doc).Unit})))
	}
	// A form sends both fields, and a lesson that stays as it was found needs no correction.
	if in.Teaches != nil && (*in.Teaches != slices.Contains(o.Lessons, doc) || in.Chapter == nil) {
		all[at].Teaches = in.Teaches
		key := "edit.skip"
		if *in.Teaches {
			key = "edit.teaches"
		}
		changes = append(changes, words.Say(ctx, key, doc.Title, doc.Source))
	}
	e.Corrections.Lessons, e.Change = all, prose.Paragraphs(changes...)
	return nil
}

// Documents returns the lessons and extras that have a name as their title, file or id, or
// else those that have it as a part of their title or file.
func (o Outline) Documents(name string) (docs []*knowledge.Document) {
	for _, span := range o.called(name) {
		docs = append(docs, span.Doc)
	}
	if len(docs) > 0 || len(name) > longestName {
		return docs
	}
	return slices.DeleteFunc(slices.Concat(o.Lessons, o.Extras), func(doc *knowledge.Document) bool {
		return !syllabus.Names(doc.Title, name) && !syllabus.Names(doc.Source, name)
	})
}

// Corrections returns what the tenant has set right in a course's table of contents.
func (s *Courses) Corrections(ctx context.Context, c Course) (syllabus.Corrections, error) {
	if c.Builtin {
		return syllabus.Corrections{}, nil
	}
	rows, err := store.SelectJSON[syllabus.Corrections](ctx, s.db, "SELECT corrections FROM study_course_edits WHERE tenant = $tenant AND course = $1", c.ID)
	if len(rows) == 0 {
		return syllabus.Corrections{}, err
	}
	return rows[0], err
}

// newTitles returns the titles of the courses that were renamed, by their ids.
func (s *Courses) newTitles(ctx context.Context) (map[string]string, error) {
	titles := map[string]string{}
	_, err := kaopu.Select(ctx, s.db, func(rows *sql.Rows, id *string) error {
		var title string
		err := rows.Scan(id, &title)
		titles[*id] = title
		return err
	}, "SELECT course, title FROM study_course_edits WHERE tenant = $tenant")
	return titles, err
}

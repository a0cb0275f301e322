package courses

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A RemoveRequest names a course, by default the current one, to remove.
type RemoveRequest struct {
	Course string `json:"course,omitempty"`
	// File is the id, path or title of the one file to remove from it instead.
	File string `json:"file,omitempty" jsonschema:"only this file or lesson"`
}

// A Removal counts what goes: a course, or one File of it.
type Removal struct {
	Course  Course          `json:"course"`
	File    *knowledge.File `json:"file,omitzero"`
	Lessons int             `json:"lessons"`
	// Corrected reports that the course's table of contents has corrections.
	Corrected bool `json:"corrected,omitzero"`
}

func (s *Courses) declareRemoval() {
	s.RemoveCourse = &kaopu.Action[RemoveRequest, Removal, Removal]{
		Name:        "removeCourse",
		Description: "Remove a course for everyone.",
		Draft:       s.removal,
		Summary: func(ctx context.Context, r Removal) string {
			if r.File != nil {
				return words.Say(ctx, "file.remove", r.File.Source, r.File.Title, r.Course.Title)
			}
			summary := words.Say(ctx, "course.remove", r.Lessons, r.Course.Title)
			if r.Corrected {
				return prose.Paragraphs(summary, words.Say(ctx, "course.corrections"))
			}
			return summary
		},
		Rejected: words.Text("course.kept"),
		Verify: func(ctx context.Context, r Removal) error {
			now, err := s.Find(ctx, r.Course.ID)
			if err == nil && (!now.Imported.Equal(r.Course.Imported) || now.Unfinished != r.Course.Unfinished) {
				return words.Errorf(ctx, kaopu.Stale, "course.changed")
			}
			return err
		},
		Redraft: func(ctx context.Context, r Removal) (Removal, error) {
			in := RemoveRequest{Course: r.Course.ID}
			if r.File != nil {
				in.File = r.File.Source
			}
			return s.removal(ctx, in)
		},
		Commit: func(ctx context.Context, tx kaopu.Tx, r Removal) (Removal, error) {
			if r.File != nil {
				return r, s.Library.RemoveFile(ctx, tx, key(r.Course.ID), r.File.ID)
			}
			if _, err := tx.Exec(ctx, "DELETE FROM study_course_edits WHERE tenant = $tenant AND course = $1", r.Course.ID); err != nil {
				return r, err
			}
			return r, s.Library.Remove(ctx, tx, key(r.Course.ID))
		},
	}
}

// Files lists what was imported into a course. The starter course has none.
func (s *Courses) Files(ctx context.Context, c Course) ([]knowledge.File, error) {
	if c.Builtin {
		return nil, nil
	}
	return s.Library.Files(ctx, key(c.ID))
}

func (s *Courses) removal(ctx context.Context, in RemoveRequest) (Removal, error) {
	outline, err := s.Outline(ctx, in.Course)
	r := Removal{Course: outline.Course, Lessons: len(outline.Lessons), Corrected: len(outline.corrections.Lessons)+len(outline.corrections.Titles) > 0}
	if err == nil && r.Course.Builtin {
		err = words.Errorf(ctx, kaopu.Invalid, "course.builtin")
	}
	if err != nil || in.File == "" {
		return r, err
	}
	files, err := s.Files(ctx, r.Course)
	if err != nil {
		return r, err
	}
	files = slices.DeleteFunc(files, func(f knowledge.File) bool { return in.File != f.ID && in.File != f.Source && in.File != f.Title })
	if len(files) != 1 {
		return r, words.Errorf(ctx, kaopu.NotFound, "file.unknown", len(files), r.Course.Title, in.File)
	}
	r.File, r.Lessons = &files[0], files[0].Documents
	return r, nil
}

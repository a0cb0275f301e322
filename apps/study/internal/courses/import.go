package courses

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/knowledge"
)

// Importer returns the importer "course". What it does about a course of the same name
// is the choice of the person who imports.
func (s *Courses) Importer() *kaopu.Importer {
	return &kaopu.Importer{
		Name:        collectionKind,
		Description: "A course from Markdown, text, HTML, PDF, DOCX, PPTX, EPUB or JSON. It becomes the current one.",
		Run: func(ctx context.Context, src kaopu.Import) (kaopu.ImportReport, error) {
			into, mode := collectionFor(src), knowledge.Mirror
			if src.Into != "" {
				course, err := s.Find(ctx, src.Into)
				if err == nil && course.Builtin {
					err = words.Errorf(ctx, kaopu.Invalid, "edit.builtin")
				}
				if err != nil {
					return kaopu.ImportReport{}, err
				}
				into, mode = knowledge.Collection{Key: key(course.ID), Title: course.Title}, knowledge.Join
			}
			report, err := s.Library.Import(ctx, into, src, mode)
			if err != nil {
				return report, err
			}
			current, err := s.Find(ctx, "")
			if err == nil {
				report.Summary += "\n" + current.Chosen(ctx)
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
	for dir := filepath.ToSlash(src.Origin); topic.IsGenericFolder(title) && path.Base(dir) == title; {
		if dir = path.Dir(dir); dir != "." && dir != "/" {
			title = path.Base(dir)
		}
	}
	return knowledge.Collection{Key: key(title + "-" + store.Digest([]byte(src.Origin))[:6]), Title: title}
}

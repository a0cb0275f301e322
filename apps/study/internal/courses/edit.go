package courses

import (
	"context"

	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
)

func (s *Courses) corrections(ctx context.Context, course string) (syllabus.Corrections, error) {
	rows, err := store.SelectJSON[syllabus.Corrections](ctx, s.db, "SELECT corrections FROM study_course_edits WHERE tenant = $tenant AND course = $1", course)
	if len(rows) == 0 {
		return syllabus.Corrections{}, err
	}
	return rows[0], err
}

package plans

import (
	"context"
	"fmt"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/calendar"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
)

func (s *Plans) declareExport() {
	s.ExportCalendar = &kaopu.Tool[Ref, prose.File]{
		Name:        "exportCalendar",
		Description: "Give the plan as an .ics file.",
		Run: func(ctx context.Context, in Ref) (prose.File, error) {
			events, _, err := s.Events(ctx, in.Plan)
			if err != nil {
				return prose.File{}, err
			}
			ics, err := calendar.ICS(events, kaopu.CallerOf(ctx).Now())
			return prose.File{Name: "kaopu-plan.ics", ContentType: calendar.ContentType, Text: string(ics)}, err
		},
	}
}

// Events returns a calendar event for each day of a plan, and one for its exam. A plan
// that is not started begins today.
func (s *Plans) Events(ctx context.Context, id string) ([]calendar.Event, Plan, error) {
	p, err := s.Need(ctx, id)
	if err == nil && !p.Started {
		p, err = s.reschedule(ctx, p, dates.Today(ctx), ReplanRequest{})
	}
	ctx = prose.WithLanguage(ctx, p.Language)
	course := s.CourseName(ctx, p)
	events := make([]calendar.Event, len(p.Days))
	for i, day := range p.Days {
		events[i] = calendar.Event{
			Key: p.EventKey(ctx, day.Day), Date: day.Date,
			Title: words.Say(ctx, "calendar.event", day.Day, day.Title), Description: prose.Paragraphs(prose.Bullets(day.Tasks), course),
		}
	}
	if p.Exam != "" {
		events = append(events, calendar.Event{Key: p.EventKey(ctx, ExamDay), Date: p.Exam, Title: words.Say(ctx, "calendar.exam", course), Description: p.Goal})
	}
	return events, p, err
}

// ExamDay stands for the exam in [Plan.EventKey].
const ExamDay = 0

// EventKey names a day's event. It keeps apart two people who follow the same plan in one calendar.
func (p Plan) EventKey(ctx context.Context, day int) string {
	caller := kaopu.CallerOf(ctx)
	return fmt.Sprintf("%s-%d", store.Digest([]byte(caller.Tenant+"\x00"+caller.User+"\x00"+p.ID)), day)
}

package study

import (
	"context"
	"fmt"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/calendar"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
)

// A File is text to save under a name.
type File struct {
	Name        string `json:"name"`
	ContentType string `json:"contentType"`
	Text        string `json:"text"`
}

func (s *Study) defineExports() {
	s.ExportAnki = &kaopu.Tool[struct{}, File]{
		Name:        "exportAnki",
		Description: "Export the attempted exercises as a text file that Anki imports.",
		Run: func(ctx context.Context, _ struct{}) (File, error) {
			cards, err := s.cards(ctx, "due <> ''")
			if err != nil {
				return File{}, err
			}
			if len(cards) == 0 {
				return File{}, refuse(ctx, kaopu.Invalid, "anki.none")
			}
			items := make([]exercise.Item, len(cards))
			for i, c := range cards {
				items[i] = c.Item
			}
			var text strings.Builder
			err = exercise.WriteAnki(&text, items)
			return File{Name: "kaopu-anki.txt", ContentType: "text/plain; charset=utf-8", Text: text.String()}, err
		},
	}
	s.ExportCalendar = &kaopu.Tool[PlanRef, File]{
		Name:        "exportCalendar",
		Description: "Export a plan as an .ics file.",
		Run: func(ctx context.Context, in PlanRef) (File, error) {
			events, _, err := s.events(ctx, in.Plan)
			if err != nil {
				return File{}, err
			}
			text, err := calendar.ICS(events, kaopu.CallerOf(ctx).Now())
			return File{Name: "kaopu-plan.ics", ContentType: calendar.ContentType, Text: string(text)}, err
		},
	}
}

// events returns an event for each day of a plan. One that is not started
// begins today.
func (s *Study) events(ctx context.Context, id string) ([]calendar.Event, Plan, error) {
	p, err := s.needPlan(ctx, id)
	if err == nil && !p.Started {
		p, err = s.refit(ctx, p, today(ctx), ReplanRequest{})
	}
	ctx = inLanguage(ctx, p.Language)
	events := make([]calendar.Event, len(p.Days))
	for i, day := range p.Days {
		events[i] = calendar.Event{Key: eventKey(ctx, p.ID, day.Day), Date: day.Date, Title: say(ctx, "calendar.event", day.Day, day.Title), Description: bullets(day.Tasks)}
	}
	return events, p, err
}

// eventKey keeps apart two people who follow the same plan in one calendar.
func eventKey(ctx context.Context, plan string, day int) string {
	caller := kaopu.CallerOf(ctx)
	return fmt.Sprintf("%s-%d", digest([]byte(caller.Tenant+"\x00"+caller.User+"\x00"+plan)), day)
}

package outside

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/calendar"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

// A CalendarWrite is the events that will be put in a calendar.
type CalendarWrite struct {
	Calendar string           `json:"calendar"`
	Plan     string           `json:"plan"`
	Events   []calendar.Event `json:"events"`
	// Obsolete holds the keys of days that a replan dropped, which will be removed.
	Obsolete []string `json:"obsolete,omitempty"`
}

// A CalendarResult counts the events that are in the calendar.
type CalendarResult struct {
	Calendar string `json:"calendar"`
	Events   int    `json:"events"`
}

// AddPlanToCalendar returns the action that writes a plan to a calendar. Only one tenant may use it.
func AddPlanToCalendar(source *plans.Plans, client *calendar.Client, tenant string) *kaopu.Action[plans.Ref, CalendarWrite, CalendarResult] {
	result := func(w CalendarWrite) CalendarResult {
		return CalendarResult{Calendar: w.Calendar, Events: len(w.Events)}
	}
	draft := func(ctx context.Context, id string) (CalendarWrite, error) {
		events, p, err := source.Events(ctx, id)
		w := CalendarWrite{Calendar: client.String(), Plan: p.ID, Events: events}
		for day := len(p.Days) + 1; day <= p.Longest; day++ {
			w.Obsolete = append(w.Obsolete, p.EventKey(ctx, day))
		}
		if p.HadExam && p.Exam == "" {
			w.Obsolete = append(w.Obsolete, p.EventKey(ctx, plans.ExamDay))
		}
		return w, err
	}
	return &kaopu.Action[plans.Ref, CalendarWrite, CalendarResult]{
		Name:        "addPlanToCalendar",
		Description: "Write the plan to the learner's calendar.",
		Allow:       func(c kaopu.Caller) bool { return Allowed(c) && c.Tenant == tenant },
		Draft:       func(ctx context.Context, in plans.Ref) (CalendarWrite, error) { return draft(ctx, in.Plan) },
		Summary: func(ctx context.Context, w CalendarWrite) string {
			lines := make([]string, len(w.Events))
			for i, event := range w.Events {
				lines[i] = event.Date + " " + event.Title
			}
			text := prose.Paragraphs(words.Say(ctx, "calendar.summary", len(w.Events), w.Calendar), prose.Bullets(lines))
			if len(w.Obsolete) > 0 {
				text = prose.Paragraphs(text, words.Say(ctx, "calendar.obsolete", len(w.Obsolete)))
			}
			return text
		},
		Replaces: func(newer, older CalendarWrite) bool { return newer.Plan == older.Plan },
		Rejected: words.Text("calendar.rejected"),
		Verify: func(ctx context.Context, w CalendarWrite) error {
			if w.Calendar != client.String() {
				return words.Errorf(ctx, kaopu.Stale, "calendar.changed")
			}
			if _, started, err := source.Stored(ctx, w.Plan); !started {
				return err
			}
			events, _, err := source.Events(ctx, w.Plan)
			if err == nil && !slices.Equal(events, w.Events) {
				return words.Errorf(ctx, kaopu.Stale, "calendar.planChanged")
			}
			return err
		},
		Redraft: func(ctx context.Context, w CalendarWrite) (CalendarWrite, error) { return draft(ctx, w.Plan) },
		Outside: &kaopu.Outside[CalendarWrite, CalendarResult]{
			Send: func(ctx context.Context, _ string, w CalendarWrite) (CalendarResult, error) {
				return result(w), client.Write(ctx, w.Events, w.Obsolete...)
			},
			Lookup: func(ctx context.Context, _ string, w CalendarWrite) (CalendarResult, bool, error) {
				found, err := client.Has(ctx, w.Events, w.Obsolete...)
				return result(w), found, err
			},
		},
	}
}

package study

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/calendar"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/apps/study/internal/mail"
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

// A MailRequest asks to mail the progress report.
type MailRequest struct {
	To string `json:"to" jsonschema:"the address that the learner gave"`
}

// A MailResult means that the mail server accepted the message.
type MailResult struct {
	To        string `json:"to"`
	MessageID string `json:"messageId"`
}

func (s *Study) defineCalendar(client *calendar.Client, tenant string) {
	result := func(w CalendarWrite) CalendarResult {
		return CalendarResult{Calendar: w.Calendar, Events: len(w.Events)}
	}
	draft := func(ctx context.Context, id string) (CalendarWrite, error) {
		events, p, err := s.events(ctx, id)
		w := CalendarWrite{Calendar: client.String(), Plan: p.ID, Events: events}
		for day := len(p.Days) + 1; day <= p.Longest; day++ {
			w.Obsolete = append(w.Obsolete, eventKey(ctx, p.ID, day))
		}
		return w, err
	}
	s.addPlanToCalendar = &kaopu.Action[PlanRef, CalendarWrite, CalendarResult]{
		Name:        "addPlanToCalendar",
		Description: "Draft writing the plan to the learner's calendar.",
		Allow:       func(c kaopu.Caller) bool { return mayReachOut(c) && c.Tenant == tenant },
		Draft: func(ctx context.Context, in PlanRef) (CalendarWrite, error) {
			if err := askedFor(ctx, intent.Calendar); err != nil {
				return CalendarWrite{}, err
			}
			return draft(ctx, in.grounded(ctx).Plan)
		},
		Summary: func(ctx context.Context, w CalendarWrite) string {
			lines := make([]string, len(w.Events))
			for i, event := range w.Events {
				lines[i] = event.Date + " " + event.Title
			}
			text := paragraphs(say(ctx, "calendar.summary", len(w.Events), w.Calendar), bullets(lines))
			if len(w.Obsolete) > 0 {
				text = paragraphs(text, say(ctx, "calendar.obsolete", len(w.Obsolete)))
			}
			return text
		},
		Replaces: func(newer, older CalendarWrite) bool { return newer.Plan == older.Plan },
		Rejected: words()["calendar.rejected"],
		Verify: func(ctx context.Context, w CalendarWrite) error {
			if w.Calendar != client.String() {
				return refuse(ctx, kaopu.Stale, "calendar.changed")
			}
			p, started, err := s.startedPlan(ctx, w.Plan)
			if started && !w.shows(p) {
				return refuse(ctx, kaopu.Stale, "plan.changed")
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

func (w CalendarWrite) shows(p Plan) bool {
	return slices.EqualFunc(w.Events, p.Days, func(event calendar.Event, day Day) bool {
		return event.Date == day.Date && event.Description == bullets(day.Tasks)
	})
}

func (s *Study) defineMail(client *mail.Client) {
	s.mailProgress = &kaopu.Action[MailRequest, mail.Message, MailResult]{
		Name:        "mailProgress",
		Description: "Draft a mail with the learner's progress report.",
		Allow:       mayReachOut,
		Claims:      []*kaopu.Claim{recorded},
		Draft: func(ctx context.Context, in MailRequest) (mail.Message, error) {
			// An address that a model took from a passage, or made up, is refused.
			if modelsCall(ctx) && !strings.EqualFold(intent.Address(kaopu.TurnOf(ctx).Question()), strings.TrimSpace(in.To)) {
				return mail.Message{}, refuse(ctx, kaopu.Invalid, "mail.unnamed")
			}
			progress, err := s.progress(ctx, 1)
			if err != nil {
				return mail.Message{}, err
			}
			m := mail.Message{To: strings.TrimSpace(in.To), Subject: say(ctx, "mail.subject", today(ctx)), Body: progress.text(ctx)}
			return m, m.Check(ctx)
		},
		Summary: func(ctx context.Context, m mail.Message) string {
			return paragraphs(say(ctx, "mail.summary", m.To, m.Subject), blockquote(m.Body))
		},
		Replaces: func(newer, older mail.Message) bool { return strings.EqualFold(newer.To, older.To) },
		Rejected: words()["mail.rejected"],
		// SMTP cannot be asked whether a mail went, so there is no Lookup.
		Outside: &kaopu.Outside[mail.Message, MailResult]{
			Send: func(ctx context.Context, key string, m mail.Message) (MailResult, error) {
				id, err := client.Send(ctx, key, m)
				return MailResult{To: m.To, MessageID: id}, err
			},
		},
	}
}

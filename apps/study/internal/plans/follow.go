package plans

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/core"
)

// A Ref names a plan, as [Plans.Find] takes it.
type Ref struct {
	Plan string `json:"plan,omitempty"`
}

// A Query asks for a plan, and says which part of it to show: by default the next
// unfinished day. The output has the whole plan in any case.
type Query struct {
	Plan string `json:"plan,omitempty"`
	Day  int    `json:"day,omitzero" minimum:"1"`
	Date string `json:"date,omitempty"`
	All  bool   `json:"all,omitzero"`
}

// A StartRequest starts a new plan made from Request, or else the plan that Plan names.
// An earlier plan becomes current again, with its progress.
type StartRequest struct {
	Plan    string   `json:"plan,omitempty"`
	Request *Request `json:"request,omitzero"`
	// Again goes through a started plan once more, as a new plan. The old one keeps its progress.
	Again bool `json:"again,omitzero"`
	// From is the date of the first day, by default today.
	From string `json:"from,omitempty" jsonschema:"date"`
	// Language is that of the new plan, by default the caller's.
	Language kaopu.Language `json:"language,omitempty" model:"-"`
	// Version is that of the plan that the learner saw. Another is a Stale error.
	Version string `json:"version,omitempty" model:"-"`
}

func (s *Plans) declareFollow() {
	s.CurrentPlan = &kaopu.Tool[Query, Status]{
		Name:        "currentPlan",
		Description: "Show the plan's next day, another day, or all.",
		Run:         s.current,
	}
	s.StartPlan = &kaopu.Action[StartRequest, Plan, Status]{
		Name:        "startPlan",
		Description: "Start the plan shown, an earlier one, or a new one (request).",
		Draft:       s.draftStart,
		Summary: func(ctx context.Context, p Plan) string {
			return prose.Paragraphs(words.Say(ctx, "start.summary", p.heading(ctx)), p.unfinishedText(ctx))
		},
		Replaces: func(_, _ Plan) bool { return true },
		Commit: func(ctx context.Context, tx kaopu.Tx, p Plan) (Status, error) {
			earlier, ok, err := s.Stored(ctx, p.ID)
			if err != nil {
				return Status{}, err
			}
			if ok {
				p = earlier
			}
			return save(ctx, tx, p)
		},
	}
}

func (s *Plans) current(ctx context.Context, in Query) (Status, error) {
	p, ok, err := s.Find(ctx, in.Plan)
	if err == nil && !ok && in.Plan != "" {
		err = words.Errorf(ctx, kaopu.NotFound, "plan.none")
	}
	if err != nil {
		return Status{}, err
	}
	if !ok {
		resting, err := s.All(ctx)
		if len(resting) == 0 {
			return Status{}, err
		}
		return Status{Removed: s.CourseName(ctx, resting[0])}, err
	}
	status := p.Status(ctx)
	if status.Asked = in.Day; in.Day > 0 {
		_, err = p.Day(ctx, in.Day)
	} else if in.Date != "" {
		status.Asked, err = status.DayOn(ctx, in.Date)
	}
	return status, err
}

// DayOn returns the number of the day that falls on a date. In a plan that is not started,
// or has run past its last date, days count on from the next one, which is today's.
func (s Status) DayOn(ctx context.Context, name string) (int, error) {
	date, err := dates.Resolve(ctx, name)
	if err != nil {
		return 0, err
	}
	if i := slices.IndexFunc(s.Plan.Days, func(day Day) bool { return day.Date == date.String() }); i >= 0 {
		return i + 1, nil
	}
	ahead := date.Sub(dates.Today(ctx))
	if (!s.Plan.Started && s.Plan.From == "" || s.Behind > 0) && ahead >= 0 && s.Next+ahead <= len(s.Plan.Days) {
		return s.Next + ahead, nil
	}
	return 0, words.Errorf(ctx, kaopu.Invalid, "plan.nothingOn", date)
}

// repeat returns a new plan with the days of p, all unfinished.
func (s *Plans) repeat(ctx context.Context, p Plan, from civil.Date) (Plan, error) {
	p.ID, p.Repeats = "plan-"+store.Digest([]byte(p.ID+p.Version()+from.String())), cmp.Or(p.Repeats, p.ID)
	p.Days, p.Started, p.Read = slices.Clone(p.Days), false, nil
	for i := range p.Days {
		p.Days[i].Done = ""
	}
	p, err := s.reschedule(ctx, p, from, ReplanRequest{})
	p.Longest, p.HadExam = 0, false
	return p, err
}

func (s *Plans) draftStart(ctx context.Context, in StartRequest) (p Plan, err error) {
	from, err := firstDay(ctx, in.From, dates.Today(ctx))
	if err != nil {
		return p, err
	}
	language, err := core.ParseLanguage(string(in.Language))
	if err != nil {
		return p, err
	}
	if in.Request == nil {
		p, err = s.Need(ctx, in.Plan)
	} else {
		p, err = s.create(prose.WithLanguage(ctx, language), *in.Request)
	}
	if err != nil {
		return p, err
	}
	if in.Version != "" && in.Version != p.Version() {
		return p, words.Errorf(ctx, kaopu.Stale, "start.changed")
	}
	if len(p.Days) == 0 {
		return p, words.Errorf(ctx, kaopu.Invalid, "plan.nothing", p.Goal)
	}
	earlier, ok, err := s.Stored(ctx, p.ID)
	if ok && in.Again {
		return s.repeat(ctx, earlier, from)
	}
	if ok && in.From != "" {
		err = words.Errorf(ctx, kaopu.Invalid, "start.started")
	}
	if ok || err != nil {
		return earlier, err
	}
	if in.From == "" {
		from = p.start(ctx)
	}
	return s.reschedule(ctx, p, from, ReplanRequest{})
}

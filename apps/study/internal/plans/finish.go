package plans

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/civil"
)

// A FinishRequest ticks off a day, by default the next unfinished one. With Undo it
// makes a day unfinished, by default the last that was ticked off.
type FinishRequest struct {
	Plan string `json:"plan,omitempty"`
	Day  int    `json:"day,omitzero" minimum:"1"`
	// Lesson ticks off only one lesson, by its title or its place in the plan, or in Day.
	Lesson string `json:"lesson,omitempty" jsonschema:"only this one: title or number"`
	// Through is the last of a run of days.
	Through int `json:"through,omitzero" jsonschema:"last day"`
	// On is the date on which they were done, by default today.
	On   string `json:"on,omitempty" jsonschema:"date done"`
	Undo bool   `json:"undo,omitzero"`
	// Version is that of the plan that the learner saw. Another is a Stale error.
	Version string `json:"version,omitempty" model:"-"`
}

// A Tick is a change to one day, or to a run of days. An empty Done makes them unfinished.
type Tick struct {
	Plan    string `json:"plan"`
	Day     int    `json:"day"`
	Through int    `json:"through,omitzero"`
	// Lesson holds the parts of one lesson, if the change is to that and to no day.
	Lesson []Material `json:"lesson,omitempty"`
	// Title is that of the first day, or of the lesson.
	Title   string `json:"title"`
	Done    string `json:"done"`
	Version string `json:"version,omitempty" model:"-"`
	// Again reports that the days were finished already.
	Again bool `json:"again,omitzero"`
	// Start is set if the plan has yet to be started, which the tick then does.
	Start *Plan `json:"start,omitzero"`
}

func (s *Plans) declareFinish() {
	s.FinishDay = &kaopu.Action[FinishRequest, Tick, Status]{
		Name:        "finishDay",
		Description: "Tick off days or one lesson of the plan, or undo that.",
		Draft:       s.draftTick,
		Summary: func(ctx context.Context, t Tick) string {
			if t.Done == "" {
				return words.Say(ctx, "tick.undo", t.days(ctx), t.Title)
			}
			return prose.Paragraphs(words.Say(ctx, "tick.summary", t.days(ctx), t.Title, t.Done), t.startNote(ctx, "tick.starts"))
		},
		Replaces: func(newer, older Tick) bool {
			return newer.Plan == older.Plan && newer.Day == older.Day && slices.Equal(newer.Lesson, older.Lesson)
		},
		Commit: s.commitTick,
	}
}

func (t Tick) days(ctx context.Context) string {
	if len(t.Lesson) > 0 {
		return words.Say(ctx, "tick.lesson")
	}
	if t.Through > t.Day {
		return words.Say(ctx, "day.range", t.Day, t.Through)
	}
	return words.Say(ctx, "day.number", t.Day)
}

func (t Tick) startNote(ctx context.Context, key string) string {
	if t.Start == nil {
		return ""
	}
	return words.Say(ctx, key)
}

// DoneText says what a committed tick did.
func (t Tick) DoneText(ctx context.Context) string {
	if t.Done == "" {
		return words.Say(ctx, "tick.undone", t.days(ctx))
	}
	if t.Again {
		return words.Say(ctx, "tick.already", t.days(ctx))
	}
	return t.startNote(ctx, "tick.started") + words.Say(ctx, "tick.done", t.days(ctx))
}

func (s *Plans) draftTick(ctx context.Context, in FinishRequest) (Tick, error) {
	p, err := s.Need(ctx, in.Plan)
	if err != nil {
		return Tick{}, err
	}
	if err := p.checkVersion(ctx, in.Version); err != nil {
		return Tick{}, err
	}
	on, err := doneOn(ctx, in.On)
	if err != nil {
		return Tick{}, err
	}
	tick := Tick{Plan: p.ID, Version: in.Version}
	if !p.Started && !in.Undo {
		if p, err = s.reschedule(ctx, p, on, ReplanRequest{}); err != nil {
			return Tick{}, err
		}
		tick.Start = &p
	}
	if in.Lesson != "" {
		return p.tickLesson(ctx, tick, in, on)
	}
	day, err := p.dayToTick(ctx, in, on)
	if err != nil {
		return Tick{}, err
	}
	if in.Through > day.Day {
		if _, err := p.Day(ctx, in.Through); err != nil {
			return Tick{}, err
		}
		tick.Through, tick.Version = in.Through, p.Version()
	}
	if tick.Day, tick.Title = day.Day, day.Title; !in.Undo {
		tick.Done = on.String()
		tick.Again = !slices.ContainsFunc(p.Days[day.Day-1:max(day.Day, tick.Through)], func(d Day) bool { return d.Done == "" })
	}
	return tick, nil
}

func doneOn(ctx context.Context, name string) (civil.Date, error) {
	if name == "" {
		return dates.Today(ctx), nil
	}
	on, err := dates.ResolvePast(ctx, name)
	if err == nil && on.After(dates.Today(ctx)) {
		err = words.Errorf(ctx, kaopu.Invalid, "tick.future", on)
	}
	return on, err
}

// dayToTick returns the first day that a request changes.
func (p Plan) dayToTick(ctx context.Context, in FinishRequest, on civil.Date) (Day, error) {
	if in.Undo {
		for _, day := range slices.Backward(p.Days) {
			if day.Done != "" {
				return p.Day(ctx, cmp.Or(in.Day, day.Day))
			}
		}
		return Day{}, words.Errorf(ctx, kaopu.Invalid, "tick.none")
	}
	// "I have finished today", sent twice, must not tick off two days.
	if i := slices.IndexFunc(p.Days, func(day Day) bool { return day.Done == on.String() }); in.Day+in.Through == 0 && i >= 0 {
		return Day{}, words.Errorf(ctx, kaopu.Invalid, "tick.again", i+1)
	}
	return p.Day(ctx, in.Day)
}

func (s *Plans) commitTick(ctx context.Context, tx kaopu.Tx, t Tick) (Status, error) {
	p, stored, err := s.Stored(ctx, t.Plan)
	switch {
	case err != nil:
		return Status{}, err
	case !stored && t.Start == nil:
		return Status{}, words.Errorf(ctx, kaopu.NotFound, "plan.none")
	case !stored:
		p = *t.Start
	}
	if err := p.checkVersion(ctx, t.Version); err != nil {
		return Status{}, err
	}
	if len(t.Lesson) > 0 {
		p.Read = slices.DeleteFunc(slices.Clone(p.Read), t.Lesson[0].sameLesson)
		if t.Done != "" {
			p.Read = append(p.Read, t.Lesson...)
		}
		return save(ctx, tx, p)
	}
	if t.Day > len(p.Days) || p.Days[t.Day-1].Title != t.Title {
		return Status{}, words.Errorf(ctx, kaopu.Stale, "plan.changed")
	}
	for i := t.Day - 1; i < max(t.Day, t.Through); i++ {
		// A day that is already finished keeps its date.
		if p.Days[i].Done == "" || t.Done == "" {
			p.Days[i].Done = t.Done
		}
	}
	return save(ctx, tx, p)
}

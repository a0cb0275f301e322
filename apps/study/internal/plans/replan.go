package plans

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/civil"
)

// A ReplanRequest moves the unfinished days on to today, or to the date From. With Days,
// Minutes or a new Exam date, or to end before the exam, their lessons are divided anew.
// So they are if the learner's weak chapters have changed, or the planned chapters have gained
// a lesson. An exam that is over is dropped.
type ReplanRequest struct {
	Plan    string `json:"plan,omitempty"`
	Days    int    `json:"days,omitzero" minimum:"1" jsonschema:"study days left"`
	Minutes int    `json:"minutes,omitzero" jsonschema:"a day"`
	From    string `json:"from,omitempty" jsonschema:"date"`
	Exam    string `json:"exam,omitempty" jsonschema:"deadline, or none"`
	// Off adds days off, as in a [Request]. "none" removes those that come before it.
	Off []string `json:"off,omitempty" jsonschema:"a weekday repeats, a date is once, none clears"`
	// Version is that of the plan that the learner saw. Another is a Stale error.
	Version string `json:"version,omitempty" model:"-"`
}

// A Revision is a plan as it will be, with the request that led to it.
type Revision struct {
	Plan    Plan          `json:"plan"`
	Request ReplanRequest `json:"request"`
	// Basis is the version of the plan that it replaces.
	Basis string `json:"basis"`
}

func (s *Plans) declareReplan() {
	s.Replan = &kaopu.Action[ReplanRequest, Revision, Status]{
		Name:        "replan",
		Description: "Reschedule a started plan's unfinished days, by default from today.",
		Draft:       s.draftRevision,
		Summary: func(ctx context.Context, r Revision) string {
			return prose.Paragraphs(words.Say(ctx, "replan.summary", r.Plan.Goal, r.Plan.deadline(ctx)), r.Plan.unfinishedText(ctx))
		},
		Replaces: func(newer, older Revision) bool { return newer.Plan.ID == older.Plan.ID },
		Verify: func(ctx context.Context, r Revision) error {
			p, err := s.needStarted(ctx, r.Plan.ID)
			return cmp.Or(err, p.checkVersion(ctx, r.Basis))
		},
		Redraft: func(ctx context.Context, r Revision) (Revision, error) { return s.draftRevision(ctx, r.Request) },
		Commit:  func(ctx context.Context, tx kaopu.Tx, r Revision) (Status, error) { return save(ctx, tx, r.Plan) },
	}
}

func (s *Plans) draftRevision(ctx context.Context, in ReplanRequest) (Revision, error) {
	p, err := s.needStarted(ctx, in.Plan)
	if err != nil {
		return Revision{}, err
	}
	// A finished plan can still be given days of review.
	if _, err := p.Day(ctx, 0); err != nil && in.Days == 0 && (in.Exam == "" || in.Exam == None) {
		return Revision{}, cmp.Or(p.checkVersion(ctx, in.Version), err)
	}
	if err := p.checkVersion(ctx, in.Version); err != nil {
		return Revision{}, err
	}
	in.Plan, in.Version = p.ID, ""
	if in.Exam != "" && in.Exam != None {
		exam, err := dates.Resolve(ctx, in.Exam)
		if err != nil {
			return Revision{}, err
		}
		in.Exam = exam.String()
	}
	// Someone who has finished a day today goes on tomorrow, unless that is the exam.
	from := dates.Today(ctx)
	if slices.ContainsFunc(p.Days, func(day Day) bool { return day.Done == from.String() }) && from.AddDays(1).String() != cmp.Or(in.Exam, p.Exam) {
		from = from.AddDays(1)
	}
	if from, err = firstDay(ctx, in.From, from); err != nil {
		return Revision{}, err
	}
	if in.From != "" {
		in.From = from.String()
	}
	revised, err := s.reschedule(ctx, p, from, in)
	return Revision{Plan: revised, Request: in, Basis: p.Version()}, err
}

// firstDay resolves the date on which a plan is to start or go on.
func firstDay(ctx context.Context, name string, otherwise civil.Date) (civil.Date, error) {
	if name == "" {
		return otherwise, nil
	}
	from, err := dates.Resolve(ctx, name)
	if err == nil && from.Before(dates.Today(ctx)) {
		err = words.Errorf(ctx, kaopu.Invalid, "start.past", from)
	}
	return from, err
}

// reschedule dates the unfinished days from a given day. If their number or length
// must change, they are made anew and numbered after the finished ones.
func (s *Plans) reschedule(ctx context.Context, p Plan, from civil.Date, in ReplanRequest) (_ Plan, err error) {
	status := p.Status(ctx)
	open := len(p.Days) - status.Done
	before := syllabus.Shape{Days: open, Minutes: p.Minutes, Exam: p.Exam != ""}
	wereOff := p.Off
	if p.Off, err = p.Off.with(ctx, in.Off); err != nil {
		return p, err
	}
	over := p.Exam
	p.Days, p.Exam = slices.Clone(p.Days), cmp.Or(in.Exam, p.Exam)
	if in.Exam == None || in.Exam == "" && status.ExamOver {
		p.Exam, p.HadExam = "", before.Exam || p.HadExam
	}
	shape := syllabus.Shape{Days: cmp.Or(in.Days, open), Minutes: cmp.Or(in.Minutes, p.Minutes), Exam: p.Exam != ""}
	if exam, err := civil.ParseDate(p.Exam); err == nil {
		left := p.Off.daysLeft(from, exam)
		if left == 0 {
			return p, words.Errorf(ctx, kaopu.Invalid, "goal.examPast", exam)
		}
		if left < shape.Days || in.Days == 0 && (in.Exam != "" || left != wereOff.daysLeft(from, exam)) {
			shape.Days = left
		}
	}
	if err := checkShape(ctx, shape); err != nil {
		return p, err
	}
	ctx = prose.WithLanguage(ctx, p.Language)
	if err := s.redivide(ctx, &p, shape, shape != before); err != nil {
		return p, err
	}
	if in.Exam == "" && status.ExamOver {
		p.Notes = append(p.Notes, words.Say(ctx, "plan.examOver", over))
	}
	p.setDates(from)
	return p, nil
}

// redivide makes the unfinished days anew if their shape has changed, or the weak chapters or the lessons have.
func (s *Plans) redivide(ctx context.Context, p *Plan, shape syllabus.Shape, reshaped bool) error {
	outline, err := s.courses.Outline(ctx, p.Course)
	if kaopu.CodeOf(err) == kaopu.NotFound {
		return words.Errorf(ctx, kaopu.Invalid, "plan.courseGone", s.CourseName(ctx, *p))
	}
	if err != nil {
		return err
	}
	joined, err := p.newLessons(ctx, outline)
	if err != nil {
		return err
	}
	if !reshaped && len(joined) == 0 {
		all, err := Spans(outline, p.materials())
		if err != nil {
			return err
		}
		weak, err := s.weaknesses(ctx, outline, all)
		if err != nil || slices.Equal(namesOf(weak), p.Weak) {
			return err
		}
	}
	var done []Day
	var unread []Material
	for _, day := range p.Days {
		if day.Done != "" {
			day.Day = len(done) + 1
			done = append(done, day)
		} else if !day.Review {
			unread = append(unread, slices.DeleteFunc(slices.Clone(day.Materials), p.hasRead)...)
		}
	}
	p.Longest = max(p.Longest, len(p.Days))
	// Of the notes, only the first, on what the course lacks, still holds.
	p.Days, p.Minutes, p.Notes = done, shape.Minutes, slices.Clone(p.Notes[:min(1, len(p.Missing))])
	if len(joined) > 0 {
		p.Notes = append(p.Notes, words.Say(ctx, "plan.joined", prose.List(ctx, shortTitles(joined), listedLessons)))
	}
	if err := s.fill(ctx, p, outline, append(unread, materials(joined)...), shape); err != nil || len(p.Days) > len(done) {
		return err
	}
	return words.Errorf(ctx, kaopu.Invalid, "plan.lessonsGone")
}

// newLessons returns the lessons that the plan lacks, of the whole course or of the chapters that
// its goal numbers. A plan never cuts those, so they have been added or moved there since.
func (p Plan) newLessons(ctx context.Context, outline courses.Outline) ([]syllabus.Span, error) {
	topics := topic.Split(p.Goal)
	numbered := slices.DeleteFunc(slices.Clone(topics), func(name string) bool {
		run, ok := topic.Chapters(name)
		return !ok || run.Last > 0 // "The last lecture" meant the one that was last then.
	})
	matches, _, err := outline.MatchAll(ctx, numbered)
	if err != nil || len(p.Only) > 0 || len(topics) > 0 && len(matches) == 0 {
		return nil, err
	}
	unwanted, _, err := outline.MatchAll(ctx, topic.Split(p.Except))
	course, matches, left := outline.Without(unwanted, matches)
	if err != nil || !left {
		return nil, err
	}
	var spans []syllabus.Span
	if len(topics) == 0 {
		spans = course.All()
	}
	for _, m := range matches {
		spans = append(spans, m.Core...)
	}
	planned := map[courses.LessonKey]bool{}
	for _, m := range p.materials() {
		planned[m.key()] = true
	}
	return outline.InOrder(slices.DeleteFunc(spans, func(s syllabus.Span) bool { return planned[courses.KeyOf(s.Doc)] })), nil
}

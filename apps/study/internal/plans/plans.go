// Package plans makes day-by-day study plans, and keeps the ones that a learner follows.
package plans

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
)

//go:embed words.json
var wordsFile []byte

var words = kaopu.MustPhrases(wordsFile)

// Plans holds the tools and actions on plans.
type Plans struct {
	CreateStudyPlan *kaopu.Tool[Request, Plan]
	StudyPlan       *kaopu.Workflow[Request, Plan]
	CurrentPlan     *kaopu.Tool[Query, Status]
	ExportCalendar  *kaopu.Tool[Ref, prose.File]
	StartPlan       *kaopu.Action[StartRequest, Plan, Status]
	FinishDay       *kaopu.Action[FinishRequest, Tick, Status]
	Replan          *kaopu.Action[ReplanRequest, Revision, Status]

	// WeakChapters returns the chapters that the caller gets wrong most, the weakest
	// first. Package practice sets it.
	WeakChapters func(context.Context, courses.Outline) ([]syllabus.Chapter, error)

	courses *courses.Courses
	db      kaopu.DB
}

// New declares the tools and actions, and tells c how far each learner has read.
func New(db kaopu.DB, c *courses.Courses) *Plans {
	s := &Plans{courses: c, db: db}
	c.Studied = s.studied
	s.declareCreate()
	s.declareFollow()
	s.declareFinish()
	s.declareReplan()
	s.declareExport()
	return s
}

// A Plan spreads lessons over days. It has no days if the course lacks the
// whole of its goal.
type Plan struct {
	// ID is the same for the same goal, time and material, and survives a replan.
	ID       string         `json:"id"`
	Goal     string         `json:"goal"`
	Except   string         `json:"except,omitempty"`
	Course   string         `json:"course"`
	Language kaopu.Language `json:"language"`
	// CourseTitle is the course's when the plan was made. It names a course that has been removed.
	CourseTitle string `json:"courseTitle,omitempty"`
	// Minutes is the time that the learner has each day, if they said.
	Minutes int    `json:"minutes,omitzero"`
	Exam    string `json:"exam,omitempty"`
	// From is the first day that was asked for, if one was.
	From string  `json:"from,omitempty"`
	Off  DaysOff `json:"off,omitempty"`
	// Weak names the chapters that were given more time.
	Weak []string `json:"weak,omitempty"`
	// Only holds the request's Materials.
	Only []string `json:"only,omitempty"`
	Days []Day    `json:"days"`
	// Read holds the lessons that were ticked off on their own.
	Read []Material `json:"read,omitempty"`
	// Missing names the parts of the goal that the course lacks.
	Missing []string `json:"missing"`
	// Notes say what was left out, or does not fit the time.
	Notes   []string `json:"notes"`
	Started bool     `json:"started"`
	// Longest is the most days that it had before a replan.
	Longest int `json:"longest,omitzero"`
	// HadExam reports that a replan removed its exam.
	HadExam bool `json:"hadExam,omitzero"`
	// Repeats is the id of the plan that this one goes through again.
	Repeats string `json:"repeats,omitempty"`
}

// A Day is one day of a [Plan].
type Day struct {
	Day   int      `json:"day"`
	Title string   `json:"title"`
	Tasks []string `json:"tasks"`
	// Materials are what the day reads or, if it is for Review, goes over again.
	Materials []Material `json:"materials"`
	Review    bool       `json:"review,omitzero"`
	Minutes   int        `json:"minutes"`
	// Date is set in a plan that is started or has an exam.
	Date string `json:"date,omitempty"`
	// Done is the date on which the day was ticked off.
	Done string `json:"done,omitempty"`
}

// A Status says where the learner stands in a plan.
type Status struct {
	// Plan is nil if there is none.
	Plan *Plan `json:"plan"`
	// Version is the plan's, for a later change to name.
	Version string `json:"version,omitempty" model:"-"`
	// Next is the first unfinished day, or zero when all are done.
	Next int `json:"next"`
	Done int `json:"done"`
	// Behind counts the unfinished days whose date has passed.
	Behind int `json:"behind"`
	// ExamOver reports that the exam's date has come.
	ExamOver bool `json:"examOver,omitzero"`
	// Removed names the course of the latest plan, if there is no Plan because that course was removed.
	Removed string `json:"removed,omitempty"`
	// Asked is the number of the day that a [Query] named.
	Asked int `json:"asked,omitzero"`
}

// Empty reports that the plan has no days.
func (p Plan) Empty() bool { return len(p.Days) == 0 }

// Version changes whenever a lesson is ticked off, a day is moved, replaced or ticked off, or a started plan gets another exam or other days off.
func (p Plan) Version() string {
	var days []byte
	for _, day := range p.Days {
		days = append(days, day.Date+"|"+day.Done+"|"+day.Title+"\n"...)
	}
	if p.Started {
		days = append(days, p.Exam+"|"+strings.Join(p.Off, "|")...)
	}
	for _, m := range p.Read {
		days = append(days, "|"+m.ID...)
	}
	return store.Digest(days)
}

// checkVersion refuses a change that was made to another version. The empty version fits any.
func (p Plan) checkVersion(ctx context.Context, version string) error {
	if version != "" && version != p.Version() {
		return words.Errorf(ctx, kaopu.Stale, "plan.changed")
	}
	return nil
}

// Status counts the plan's days as of the caller's today.
func (p Plan) Status(ctx context.Context) Status {
	status, today := Status{Plan: &p, Version: p.Version()}, dates.Today(ctx).String()
	status.ExamOver = p.Exam != "" && p.Exam <= today
	for _, day := range p.Days {
		if day.Done != "" {
			status.Done++
			continue
		}
		status.Next = cmp.Or(status.Next, day.Day)
		if p.Started && day.Date < today {
			status.Behind++
		}
	}
	return status
}

// Day returns day n, or the next unfinished one for zero.
func (p Plan) Day(ctx context.Context, n int) (Day, error) {
	switch n = cmp.Or(n, p.Status(ctx).Next); {
	case n == 0:
		return Day{}, words.Errorf(ctx, kaopu.Invalid, "plan.finished", p.Goal)
	case n > len(p.Days):
		return Day{}, words.Errorf(ctx, kaopu.Invalid, "plan.noDay", len(p.Days), n)
	}
	return p.Days[n-1], nil
}

// InThread is the plan that a thread was last shown, which need not be started.
const InThread = kaopu.State[Plan]("study.plan")

// Find returns the plan with an id. Without one it returns the thread's plan, or else the
// latest of the current course, or else the latest of any course that is still there. A message
// that names a course gets only a plan of that course.
func (s *Plans) Find(ctx context.Context, id string) (p Plan, ok bool, err error) {
	shown := InThread.Get(ctx)
	if id != "" {
		if p, ok, err = s.Stored(ctx, id); err == nil && !ok && id == shown.ID {
			return shown, true, nil
		}
		return p, ok, err
	}
	started, err := s.All(ctx)
	if err != nil || len(started) == 0 && shown.ID == "" {
		return p, false, err
	}
	all, err := s.courses.All(ctx)
	named := courses.InMessage.Get(ctx)
	rank := func(p Plan) int {
		i := slices.IndexFunc(all, func(c courses.Course) bool { return c.ID == p.Course })
		switch {
		case i < 0 || named != "" && p.Course != named:
			return 0
		case shown.ID != "" && (p.ID == shown.ID || p.Repeats == shown.ID):
			return 3
		case all[i].Current:
			return 2
		}
		return 1
	}
	p = slices.MaxFunc(append(started, shown), func(a, b Plan) int { return rank(a) - rank(b) })
	if rank(p) == 0 {
		return Plan{}, false, err
	}
	return p, true, err
}

// Latest returns the plan of a course that the caller last started or worked on.
func (s *Plans) Latest(ctx context.Context, course string) (p Plan, ok bool, err error) {
	started, err := s.All(ctx)
	if i := slices.IndexFunc(started, func(p Plan) bool { return p.Course == course }); i >= 0 {
		return started[i], true, err
	}
	return p, false, err
}

// CourseName returns the title that a plan's course has now, or had before it was removed.
func (s *Plans) CourseName(ctx context.Context, p Plan) string {
	all, _ := s.courses.All(ctx) // The plan's own title will do.
	if i := slices.IndexFunc(all, func(c courses.Course) bool { return c.ID == p.Course }); i >= 0 {
		return all[i].Title
	}
	return cmp.Or(p.CourseTitle, p.Course)
}

// Need is Find for a plan that must exist.
func (s *Plans) Need(ctx context.Context, id string) (Plan, error) {
	p, ok, err := s.Find(ctx, id)
	if err == nil && !ok {
		err = words.Errorf(ctx, kaopu.NotFound, "plan.none")
	}
	return p, err
}

func (s *Plans) needStarted(ctx context.Context, id string) (Plan, error) {
	p, err := s.Need(ctx, id)
	if err == nil && !p.Started {
		err = words.Errorf(ctx, kaopu.Invalid, "plan.notStarted")
	}
	return p, err
}

// All returns the caller's started plans, the latest first.
func (s *Plans) All(ctx context.Context) ([]Plan, error) {
	return store.SelectJSON[Plan](ctx, s.db, "SELECT plan FROM study_plans WHERE"+store.Mine+"ORDER BY seq DESC")
}

// Stored returns the started plan with an id.
func (s *Plans) Stored(ctx context.Context, id string) (p Plan, ok bool, err error) {
	found, err := store.SelectJSON[Plan](ctx, s.db, "SELECT plan FROM study_plans WHERE"+store.Mine+"AND id = $1", id)
	if len(found) == 0 {
		return Plan{}, false, err
	}
	return found[0], true, err
}

// save stores p as the latest plan.
func save(ctx context.Context, tx kaopu.Tx, p Plan) (Status, error) {
	p.Started = true
	body, err := json.Marshal(p)
	if err != nil {
		return Status{}, err
	}
	_, err = tx.Exec(ctx, `INSERT INTO study_plans (tenant, owner, id, plan, seq) VALUES ($tenant, $user, $1, $2, `+store.NextSeq("study_plans")+`)
		ON CONFLICT (tenant, owner, id) DO UPDATE SET plan = excluded.plan, seq = excluded.seq`, p.ID, string(body))
	return p.Status(ctx), err
}

func (s *Plans) studied(ctx context.Context, course string) (map[courses.LessonKey]int, error) {
	all, err := s.All(ctx)
	reached := map[courses.LessonKey]int{}
	for _, p := range all {
		if p.Course != course {
			continue
		}
		read := slices.Clone(p.Read)
		for _, day := range p.Days {
			if day.Done != "" && !day.Review {
				read = append(read, day.Materials...)
			}
		}
		for _, m := range read {
			reached[m.key()] = max(reached[m.key()], m.To)
		}
	}
	return reached, err
}

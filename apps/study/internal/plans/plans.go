// Package plans makes day-by-day study plans, and keeps the ones that a learner follows.
package plans

import (
	"cmp"
	"context"
	_ "embed"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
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
	// Minutes is the time that the learner has each day, if they said.
	Minutes int    `json:"minutes,omitzero"`
	Exam    string `json:"exam,omitempty"`
	// Only holds the request's Materials.
	Only []string `json:"only,omitempty"`
	Days []Day    `json:"days"`
	// Missing names the parts of the goal that the course lacks.
	Missing []string `json:"missing"`
	// Notes say what was left out, or does not fit the time.
	Notes   []string `json:"notes"`
	Started bool     `json:"started"`
	// Longest is the most days that it had before a replan.
	Longest int `json:"longest,omitzero"`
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
	Version string `json:"version,omitempty"`
	// Next is the first unfinished day, or zero when all are done.
	Next int `json:"next"`
	Done int `json:"done"`
	// Behind counts the unfinished days whose date has passed.
	Behind int `json:"behind"`
	// Asked is the number of the day that a [Query] named.
	Asked int `json:"asked,omitzero"`
}

// Empty reports that the plan has no days.
func (p Plan) Empty() bool { return len(p.Days) == 0 }

// Version changes whenever a day is moved, replaced or ticked off.
func (p Plan) Version() string {
	var days []byte
	for _, day := range p.Days {
		days = append(days, day.Date+"|"+day.Done+"|"+day.Title+"\n"...)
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

// Find returns the plan with an id. Without one it returns the thread's plan, or else
// the one that the caller last started or worked on.
func (s *Plans) Find(ctx context.Context, id string) (p Plan, ok bool, err error) {
	shown := InThread.Get(ctx)
	id = cmp.Or(id, shown.ID)
	if p, ok, err = s.Stored(ctx, id); err == nil && !ok && id != "" && id == shown.ID {
		return shown, true, nil
	}
	return p, ok, err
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

// All returns the caller's started plans, the current one first.
func (s *Plans) All(ctx context.Context) ([]Plan, error) {
	return store.SelectJSON[Plan](ctx, s.db, "SELECT plan FROM study_plans WHERE"+store.Mine+"ORDER BY seq DESC")
}

// Stored returns the started plan with that id, or the current one for an empty id.
func (s *Plans) Stored(ctx context.Context, id string) (p Plan, ok bool, err error) {
	found, err := store.SelectJSON[Plan](ctx, s.db, "SELECT plan FROM study_plans WHERE"+store.Mine+"AND (id = $1 OR $1 = '') ORDER BY seq DESC LIMIT 1", id)
	if len(found) == 0 {
		return Plan{}, false, err
	}
	return found[0], true, err
}

// save stores p as the current plan.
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
		for _, day := range p.Days {
			if p.Course != course || day.Done == "" || day.Review {
				continue
			}
			for _, m := range day.Materials {
				reached[m.key()] = max(reached[m.key()], m.To)
			}
		}
	}
	return reached, err
}

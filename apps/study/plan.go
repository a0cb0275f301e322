package study

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/apps/study/internal/plan"
	"github.com/kaopu-go/kaopu/civil"
)

// A PlanRequest asks for a plan on a course, by default the current one. Without
// Days or Exam it takes as long as its material needs.
type PlanRequest struct {
	Goal      string   `json:"goal" jsonschema:"topics to learn, or 'the whole course'"`
	Days      int      `json:"days,omitzero" minimum:"1"`
	Minutes   int      `json:"minutes,omitzero" jsonschema:"a day"`
	Exam      string   `json:"exam,omitempty" jsonschema:"YYYY-MM-DD"`
	Materials []string `json:"materials,omitempty" jsonschema:"lessons' ids"`
	Course    string   `json:"course,omitempty"`
}

// A Plan spreads lessons over days. It has no days if the course lacks the
// whole of its goal.
type Plan struct {
	// ID is the same for the same goal, time and material, and survives a replan.
	ID       string         `json:"id"`
	Goal     string         `json:"goal"`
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

// A Material is a lesson, or a part of one.
type Material struct {
	// ID is that of its first passage.
	ID     string `json:"id"`
	Source string `json:"source"`
	Title  string `json:"title"`
	Page   int    `json:"page,omitzero"`
	// Lesson is the document's id. From and To count its passages from zero.
	Lesson string `json:"lesson"`
	From   int    `json:"from"`
	To     int    `json:"to"`
}

const (
	mostDays     = 365
	leastMinutes = 5
	mostMinutes  = 720
	longestGoal  = 1000
	// longDay is the most minutes that pass without remark when none were named.
	longDay = 75
)

// A goal is a checked request.
type goal struct {
	Request PlanRequest `json:"request"`
	Topics  []string    `json:"topics"`
}

func (g goal) shape() plan.Shape {
	return plan.Shape{Days: g.Request.Days, Minutes: g.Request.Minutes, Exam: g.Request.Exam != ""}
}

// A reading is the material for a goal.
type reading struct {
	Course string `json:"course"`
	// Days is the request's, or else what the material needs.
	Days      int        `json:"days"`
	Materials []Material `json:"materials"`
	Missing   []string   `json:"missing"`
	Omitted   int        `json:"omitted"`
	Added     int        `json:"added"`
}

func (s *Study) definePlanning() {
	s.CreateStudyPlan = &kaopu.Tool[PlanRequest, Plan]{
		Name:        "createStudyPlan",
		Description: "Make a day-by-day plan and show it to the learner.",
		Brief:       shown[Plan],
		Run: func(ctx context.Context, in PlanRequest) (Plan, error) {
			p, err := s.makePlan(ctx, in.grounded(ctx))
			return p, handOver(ctx, err)
		},
	}
}

func (s *Study) workflow() *kaopu.Workflow[PlanRequest, Plan] {
	return &kaopu.Workflow[PlanRequest, Plan]{
		Name:        "studyPlan",
		Description: "Make a day-by-day plan in three journaled steps.",
		Steps:       []kaopu.Step{{Name: "normalizeGoal"}, {Name: "retrieveMaterials", Retries: 2}, {Name: "buildPlan"}},
		Run: func(ctx context.Context, in PlanRequest) (Plan, error) {
			ctx = speaking(ctx, in.Goal)
			g, err := kaopu.Do(ctx, "normalizeGoal", func(ctx context.Context) (goal, error) { return normalizeGoal(ctx, in) })
			if err != nil {
				return Plan{}, err
			}
			r, err := kaopu.Do(ctx, "retrieveMaterials", func(ctx context.Context) (reading, error) {
				sy, err := s.syllabus(ctx, g.Request.Course)
				if err != nil {
					return reading{}, err
				}
				return s.retrieveMaterials(ctx, sy, g)
			})
			if err != nil {
				return Plan{}, err
			}
			return kaopu.Do(ctx, "buildPlan", func(ctx context.Context) (Plan, error) {
				sy, err := s.syllabus(ctx, r.Course)
				if err != nil {
					return Plan{}, err
				}
				return buildPlan(ctx, sy, g, r)
			})
		},
	}
}

func (s *Study) makePlan(ctx context.Context, in PlanRequest) (Plan, error) {
	ctx = speaking(ctx, in.Goal)
	g, err := normalizeGoal(ctx, in)
	if err != nil {
		return Plan{}, err
	}
	sy, err := s.syllabus(ctx, g.Request.Course)
	if err != nil {
		return Plan{}, err
	}
	r, err := s.retrieveMaterials(ctx, sy, g)
	if err != nil {
		return Plan{}, err
	}
	return buildPlan(ctx, sy, g, r)
}

func normalizeGoal(ctx context.Context, in PlanRequest) (goal, error) {
	in.Goal = strings.Join(strings.Fields(in.Goal), " ")
	if in.Goal == "" || len([]rune(in.Goal)) > longestGoal {
		return goal{}, refuse(ctx, kaopu.Invalid, "goal.empty", longestGoal)
	}
	if in.Exam != "" {
		exam, err := parseDate(ctx, in.Exam)
		if err != nil {
			return goal{}, err
		}
		left := exam.Sub(today(ctx))
		if left < 1 {
			return goal{}, refuse(ctx, kaopu.Invalid, "goal.examPast", exam)
		}
		in.Exam, in.Days = exam.String(), min(left, cmp.Or(in.Days, left))
	}
	g := goal{Request: in, Topics: intent.Topics(in.Goal, today(ctx))}
	return g, checkShape(ctx, plan.Shape{Days: cmp.Or(in.Days, 1), Minutes: in.Minutes})
}

func checkShape(ctx context.Context, shape plan.Shape) error {
	switch {
	case shape.Days < 1 || shape.Days > mostDays:
		return refuse(ctx, kaopu.Invalid, "goal.days", mostDays)
	case shape.Minutes != 0 && (shape.Minutes < leastMinutes || shape.Minutes > mostMinutes):
		return refuse(ctx, kaopu.Invalid, "goal.minutes", leastMinutes, mostMinutes)
	}
	return nil
}

func parseDate(ctx context.Context, text string) (civil.Date, error) {
	date, err := civil.ParseDate(text)
	if err != nil {
		return date, refuse(ctx, kaopu.Invalid, "date.bad", text)
	}
	return date, nil
}

func (s *Study) retrieveMaterials(ctx context.Context, sy syllabus, g goal) (r reading, err error) {
	r.Course = sy.course.ID
	var matches []plan.Match
	if len(g.Request.Materials) > 0 {
		matches, err = s.named(ctx, sy, g.Request.Materials)
	} else {
		matches, r.Missing, err = sy.match(ctx, g.Topics)
	}
	if err == nil && (len(matches) > 0 || len(r.Missing) == 0) {
		shape := g.shape()
		if shape.Days == 0 {
			shape.Days = min(sy.DaysFor(matches, shape), mostDays)
		}
		var spans []plan.Span
		r.Days = shape.Days
		spans, r.Omitted = sy.Choose(matches, shape)
		spans, r.Added, err = sy.Widen(spans, matches, shape)
		r.Materials = materials(spans)
	}
	return r, err
}

func buildPlan(ctx context.Context, sy syllabus, g goal, r reading) (Plan, error) {
	p := Plan{
		Goal: g.Request.Goal, Course: r.Course, Language: kaopu.CallerOf(ctx).Language,
		Minutes: g.Request.Minutes, Exam: g.Request.Exam, Only: g.Request.Materials, Missing: r.Missing,
	}
	g.Request.Days = r.Days
	if err := p.fill(ctx, sy, r.Materials, g.shape()); err != nil {
		return p, err
	}
	if r.Added > 0 {
		p.Notes = append(p.Notes, say(ctx, "plan.added", r.Added))
	}
	if r.Omitted > 0 {
		p.Notes = append(p.Notes, say(ctx, "plan.omitted", r.Omitted))
	}
	if len(p.Missing) > 0 {
		p.Notes = slices.Insert(p.Notes, 0, say(ctx, "plan.missing", sy.course.Title, list(ctx, p.Missing, mostTopics)))
	}
	if p.Exam != "" {
		p.date(today(ctx))
	}
	body, err := json.Marshal(p)
	p.ID = "plan-" + digest(body)
	return p, err
}

// fill appends the days that read materials, unless all have left the course.
func (p *Plan) fill(ctx context.Context, sy syllabus, materials []Material, shape plan.Shape) error {
	spans, err := sy.spans(materials)
	if len(spans) == 0 {
		return err
	}
	sessions, err := sy.Schedule(spans, shape)
	if err != nil {
		return err
	}
	first, longest := len(p.Days)+1, 0
	for i, session := range sessions {
		p.Days = append(p.Days, wordDay(ctx, sessions, i, first))
		longest = max(longest, session.Minutes())
	}
	if limit := cmp.Or(shape.Minutes, longDay); longest > limit+limit/5 {
		p.Notes = append(p.Notes, say(ctx, "plan.overloaded", int(math.Round(plan.Minutes(spans))), longest,
			cmp.Or(shape.Minutes, plan.UsualMinutes), max(shape.DaysFor(spans), shape.Days+1)))
	}
	return nil
}

// date gives the unfinished days consecutive dates.
func (p *Plan) date(from civil.Date) {
	for i := range p.Days {
		if p.Days[i].Done == "" {
			p.Days[i].Date, from = from.String(), from.AddDays(1)
		}
	}
}

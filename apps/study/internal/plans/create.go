package plans

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/civil"
)

// A Request asks for a plan on a course, by default the current one. Without Days or
// Exam it takes as long as its material needs.
type Request struct {
	// Goal lists topics and chapters, or is "the whole course".
	Goal string `json:"goal"`
	// Except lists the topics and chapters to leave out.
	Except  string `json:"except,omitempty"`
	Days    int    `json:"days,omitzero" minimum:"1" jsonschema:"study days only"`
	Minutes int    `json:"minutes,omitzero" jsonschema:"a day"`
	// Exam is the date of an exam or other deadline. The plan ends before it.
	Exam string `json:"exam,omitempty" jsonschema:"date, or any deadline: in two weeks"`
	// From is the date of the first day, by default today.
	From string `json:"from,omitempty" jsonschema:"start date"`
	// Off holds days off: weekdays such as "Sundays", dates, or runs of dates.
	Off []string `json:"off,omitempty" jsonschema:"a weekday repeats, a date is once"`
	// Materials are the only lessons to read, by id, file or title.
	Materials []string `json:"materials,omitempty"`
	Course    string   `json:"course,omitempty"`
}

// The bounds of a plan.
const (
	mostDays     = 365
	LeastMinutes = 5
	MostMinutes  = 720
	// longDay is the most minutes that pass without remark when none were named.
	longDay = 75
)

// A goal is a checked request.
type goal struct {
	Request Request  `json:"request"`
	Topics  []string `json:"topics"`
}

func (g goal) shape() syllabus.Shape {
	return syllabus.Shape{Days: g.Request.Days, Minutes: g.Request.Minutes, Exam: g.Request.Exam != ""}
}

// A selection is the material for a goal.
type selection struct {
	Course string `json:"course"`
	// Days is the request's, or else what the material needs.
	Days      int        `json:"days"`
	Materials []Material `json:"materials"`
	Missing   []string   `json:"missing"`
	Omitted   int        `json:"omitted"`
	Added     int        `json:"added"`
}

func (s *Plans) declareCreate() {
	s.CreateStudyPlan = &kaopu.Tool[Request, Plan]{
		Name:        "createStudyPlan",
		Description: "Make and show a day-by-day plan, or remake one that is not started.",
		Run:         s.create,
	}
	s.StudyPlan = &kaopu.Workflow[Request, Plan]{
		Name:        "studyPlan",
		Description: "Make a day-by-day plan in three journaled steps.",
		Steps:       []kaopu.Step{{Name: "normalizeGoal"}, {Name: "retrieveMaterials", Retries: 2}, {Name: "buildPlan"}},
		Run:         s.createInSteps,
	}
}

func (s *Plans) create(ctx context.Context, in Request) (Plan, error) {
	ctx = prose.DefaultLanguage(ctx, in.Goal)
	g, err := normalizeGoal(ctx, in)
	if err != nil {
		return Plan{}, err
	}
	outline, err := s.courses.Outline(ctx, g.Request.Course)
	if err != nil {
		return Plan{}, err
	}
	chosen, err := s.retrieveMaterials(ctx, outline, g)
	if err != nil {
		return Plan{}, err
	}
	return s.buildPlan(ctx, outline, g, chosen)
}

// createInSteps reads the outline in each step that needs it, since a step may run alone after a crash.
func (s *Plans) createInSteps(ctx context.Context, in Request) (Plan, error) {
	ctx = prose.DefaultLanguage(ctx, in.Goal)
	g, err := kaopu.Do(ctx, "normalizeGoal", func(ctx context.Context) (goal, error) { return normalizeGoal(ctx, in) })
	if err != nil {
		return Plan{}, err
	}
	chosen, err := kaopu.Do(ctx, "retrieveMaterials", func(ctx context.Context) (selection, error) {
		outline, err := s.courses.Outline(ctx, g.Request.Course)
		if err != nil {
			return selection{}, err
		}
		return s.retrieveMaterials(ctx, outline, g)
	})
	if err != nil {
		return Plan{}, err
	}
	return kaopu.Do(ctx, "buildPlan", func(ctx context.Context) (Plan, error) {
		outline, err := s.courses.Outline(ctx, chosen.Course)
		if err != nil {
			return Plan{}, err
		}
		return s.buildPlan(ctx, outline, g, chosen)
	})
}

func normalizeGoal(ctx context.Context, in Request) (goal, error) {
	in.Goal = strings.Join(strings.Fields(in.Goal), " ")
	if in.Goal == "" || utf8.RuneCountInString(in.Goal+in.Except) > topic.LongestGoal {
		return goal{}, words.Errorf(ctx, kaopu.Invalid, "goal.empty", topic.LongestGoal)
	}
	off, err := DaysOff(nil).with(ctx, in.Off)
	if err != nil {
		return goal{}, err
	}
	from, err := firstDay(ctx, in.From, dates.Today(ctx))
	if err != nil {
		return goal{}, err
	}
	if in.From != "" {
		in.From = from.String()
	}
	if in.Off = off; in.Exam != "" {
		exam, err := dates.Resolve(ctx, in.Exam)
		if err != nil {
			return goal{}, err
		}
		left := off.daysLeft(from, exam)
		if left < 1 {
			return goal{}, words.Errorf(ctx, kaopu.Invalid, "goal.examPast", exam)
		}
		in.Exam, in.Days = exam.String(), min(left, cmp.Or(in.Days, left))
	}
	return goal{Request: in, Topics: topic.Split(in.Goal)}, checkShape(ctx, syllabus.Shape{Days: cmp.Or(in.Days, 1), Minutes: in.Minutes})
}

// BadLength is the error for a plan of no days, or of too many.
func BadLength(ctx context.Context) error {
	return words.Errorf(ctx, kaopu.Invalid, "goal.days", mostDays)
}

func checkShape(ctx context.Context, shape syllabus.Shape) error {
	switch {
	case shape.Days < 1 || shape.Days > mostDays:
		return BadLength(ctx)
	case shape.Minutes != 0 && (shape.Minutes < LeastMinutes || shape.Minutes > MostMinutes):
		return words.Errorf(ctx, kaopu.Invalid, "goal.minutes", LeastMinutes, MostMinutes)
	}
	return nil
}

func (s *Plans) retrieveMaterials(ctx context.Context, outline courses.Outline, g goal) (chosen selection, err error) {
	chosen.Course = outline.Course.ID
	var matches []syllabus.Match
	if len(g.Request.Materials) > 0 {
		matches, err = s.courses.Named(ctx, outline, g.Request.Materials)
	} else {
		matches, chosen.Missing, err = outline.MatchAll(ctx, g.Topics)
	}
	if err != nil || len(matches) == 0 && len(chosen.Missing) > 0 {
		return chosen, err
	}
	unwanted, unknown, err := outline.MatchAll(ctx, topic.Split(g.Request.Except))
	if err != nil {
		return chosen, err
	}
	course, matches, left := outline.Without(unwanted, matches)
	if chosen.Missing = append(chosen.Missing, unknown...); !left {
		return chosen, words.Errorf(ctx, kaopu.Invalid, "goal.allLeftOut")
	}
	shape := g.shape()
	if shape.Days == 0 {
		shape.Days = min(course.DaysFor(matches, shape), mostDays)
	}
	var spans []syllabus.Span
	chosen.Days = shape.Days
	spans, chosen.Omitted = course.Choose(matches, shape)
	spans, chosen.Added, err = course.Widen(spans, matches, shape)
	chosen.Materials = materials(spans)
	return chosen, err
}

func (s *Plans) buildPlan(ctx context.Context, outline courses.Outline, g goal, chosen selection) (Plan, error) {
	const namedTopics = 30
	p := Plan{
		Goal: g.Request.Goal, Except: g.Request.Except, Course: chosen.Course, Language: kaopu.CallerOf(ctx).Language,
		Minutes: g.Request.Minutes, Exam: g.Request.Exam, Only: g.Request.Materials, Missing: chosen.Missing,
		CourseTitle: outline.Course.Title, Off: g.Request.Off, From: g.Request.From,
	}
	// A model names the whole course in English, whatever the learner's language.
	if strings.EqualFold(p.Goal, words.In(kaopu.English, "goal.whole")) && p.Language.Chinese() {
		p.Goal = words.Say(ctx, "goal.whole")
	}
	g.Request.Days = chosen.Days
	if err := s.fill(ctx, &p, outline, chosen.Materials, g.shape()); err != nil {
		return p, err
	}
	if chosen.Added > 0 {
		p.Notes = append(p.Notes, words.Say(ctx, "plan.added", chosen.Added))
	}
	if chosen.Omitted > 0 {
		p.Notes = append(p.Notes, words.Say(ctx, "plan.omitted", chosen.Omitted))
	}
	if len(p.Missing) > 0 {
		p.Notes = slices.Insert(p.Notes, 0, words.Say(ctx, "plan.missing", outline.Course.Title, prose.List(ctx, p.Missing, namedTopics)))
	}
	if p.Exam != "" || len(p.Off) > 0 || p.From != "" {
		p.setDates(p.start(ctx))
	}
	body, err := json.Marshal(p)
	p.ID = "plan-" + store.Digest(body)
	return p, err
}

// fill appends the days that read unread, and go over those and the days that p already
// has. It appends none if all of that has left the course.
func (s *Plans) fill(ctx context.Context, p *Plan, outline courses.Outline, unread []Material, shape syllabus.Shape) error {
	spans, err := Spans(outline, unread)
	if err != nil {
		return err
	}
	all, err := Spans(outline, append(p.materials(), unread...))
	if len(all) == 0 {
		return err
	}
	weak, err := s.weaknesses(ctx, outline, all)
	if err != nil {
		return err
	}
	first, reserved, rest := len(p.Days)+1, weakDays(weak, spans, shape), shape
	rest.Days -= reserved
	days, err := readingDays(ctx, outline, spans, rest, p.Days)
	if err != nil {
		return err
	}
	if len(spans) == 0 {
		days = onlyReviews(ctx, all, rest)
	}
	if last := &days[len(days)-1]; first > 1 && (shape.Exam || last.Review) {
		coverEverything(ctx, last, all, shape)
	}
	longest := 0
	for i, day := range strengthen(ctx, days, weak, reserved, shape) {
		day.Day = first + i
		p.Days, longest = append(p.Days, day), max(longest, day.Minutes)
	}
	if p.Except != "" {
		p.Notes = append(p.Notes, words.Say(ctx, "plan.except", p.Except))
	}
	if warning := outline.Course.Warning(ctx); warning != "" {
		p.Notes = append(p.Notes, warning)
	}
	if p.Weak = namesOf(weak); len(weak) > 0 {
		p.Notes = append(p.Notes, words.Say(ctx, "plan.weak", prose.Join(ctx, p.Weak)))
	}
	if limit := cmp.Or(shape.Minutes, longDay); longest > limit+limit/5 && len(spans) > 0 {
		p.Notes = append(p.Notes, words.Say(ctx, "plan.overloaded", int(math.Round(syllabus.Minutes(spans))), longest,
			cmp.Or(shape.Minutes, syllabus.UsualMinutes), max(shape.DaysFor(spans), shape.Days+1)))
	}
	return ctx.Err()
}

// readingDays spreads spans over a shape's days, which follow the finished ones and go over those too.
func readingDays(ctx context.Context, outline courses.Outline, spans []syllabus.Span, shape syllabus.Shape, finished []Day) (days []Day, err error) {
	if len(spans) == 0 {
		return nil, nil
	}
	earlier := make([]syllabus.Session, len(finished))
	for i, day := range finished {
		if day.Review {
			continue
		}
		if earlier[i].Read, err = Spans(outline, day.Materials); err != nil {
			return nil, err
		}
	}
	sessions, err := outline.Schedule(spans, shape, earlier...)
	if err != nil {
		return nil, err
	}
	for i := len(finished); i < len(sessions); i++ {
		days = append(days, describeDay(ctx, sessions, i))
	}
	return days, nil
}

// materials returns what all of the plan's days read or go over.
func (p Plan) materials() (all []Material) {
	for _, day := range p.Days {
		all = append(all, day.Materials...)
	}
	return append(all, p.Read...)
}

// start returns the date on which a plan that is not started would begin: the one asked for, unless that has passed.
func (p Plan) start(ctx context.Context) civil.Date {
	if from, err := civil.ParseDate(p.From); err == nil && dates.Today(ctx).Before(from) {
		return from
	}
	return dates.Today(ctx)
}

// setDates gives the unfinished days one date after another, apart from days off. A day that
// was finished early gives up its date for the one on which it was finished.
func (p *Plan) setDates(from civil.Date) {
	for i := range p.Days {
		if p.Days[i].Done == "" {
			from = p.Off.next(from)
			p.Days[i].Date, from = from.String(), from.AddDays(1)
		} else {
			p.Days[i].Date = min(p.Days[i].Date, p.Days[i].Done)
		}
	}
}

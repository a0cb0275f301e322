package pages

import (
	"context"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
)

// A day is one of a plan, as the plan stands.
type day struct {
	plans.Day
	Plan *plans.Plan
	// Next marks the first unfinished day, and Late any whose date has passed.
	Next, Late bool
	// Version is the plan's. Rested reports that one of its days was finished today.
	Version string
	Rested  bool
}

func days(ctx context.Context, status plans.Status) []day {
	if status.Plan == nil {
		return nil
	}
	today := dates.Today(ctx).String()
	rested := slices.ContainsFunc(status.Plan.Days, func(d plans.Day) bool { return d.Done == today })
	all := make([]day, len(status.Plan.Days))
	for i, d := range status.Plan.Days {
		all[i] = day{Day: d, Plan: status.Plan, Next: d.Day == status.Next, Late: status.Plan.Started && d.Done == "" && d.Date < today, Version: status.Version, Rested: rested}
	}
	return all
}

type planView struct {
	plans.Status
	Days []day
	// Only is set in a card that shows one day.
	Only *day
}

// planCard shows a plan as it stands now, if it has been started since.
func (s site) planCard(ctx context.Context, data kaopu.JSON) (any, error) {
	var card chat.PlanCard
	if err := json.Unmarshal(data, &card); err != nil {
		return nil, err
	}
	status, err := s.Plans.CurrentPlan.Call(ctx, plans.Query{Plan: card.ID})
	if kaopu.CodeOf(err) == kaopu.NotFound {
		card.Started = false
		status, err = card.Plan.Status(ctx), nil
	}
	v := planView{Status: status, Days: days(ctx, status)}
	if card.Day > 0 && card.Day <= len(v.Days) {
		v.Only = &v.Days[card.Day-1]
	}
	return v, err
}

type planPage struct {
	planView
	Course  practice.Shelf
	Courses practice.Shelves
	// Others are the course's earlier plans.
	Others         []progress.Plan
	NoDaysOff      plans.DaysOff
	OffersCalendar bool
}

func (s site) plan(r *http.Request) (any, error) {
	ctx := r.Context()
	report, err := s.Progress.StudyProgress.Call(ctx, progress.Request{Days: 1, Course: r.FormValue("course")})
	if err != nil {
		return nil, err
	}
	a, err := s.agenda(ctx, report.Course, report.Courses)
	mine := slices.DeleteFunc(report.Plans, func(p progress.Plan) bool { return p.Course != report.Course.Course })
	return planPage{
		planView: planView{Status: a.Status, Days: days(ctx, a.Status)}, Course: report.Course, Courses: report.Courses,
		Others: mine[min(1, len(mine)):], OffersCalendar: s.offers(ctx, "addPlanToCalendar"),
	}, err
}

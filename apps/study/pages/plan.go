package pages

import (
	"context"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study"
	"github.com/kaopu-go/kaopu/civil"
)

// A day is one of a plan, as the plan stands.
type day struct {
	study.Day
	Plan *study.Plan
	// Next marks the first unfinished day, and Late any whose date has passed.
	Next, Late bool
}

func days(ctx context.Context, status study.PlanStatus) []day {
	if status.Plan == nil {
		return nil
	}
	today := civil.DateOf(kaopu.CallerOf(ctx).Now()).String()
	all := make([]day, len(status.Plan.Days))
	for i, d := range status.Plan.Days {
		all[i] = day{Day: d, Plan: status.Plan, Next: d.Day == status.Next, Late: status.Plan.Started && d.Done == "" && d.Date < today}
	}
	return all
}

type planView struct {
	study.PlanStatus
	Days []day
	// Only is set in a card that shows one day.
	Only *day
}

// planCard shows a plan as it stands now, if it has been started since.
func (s site) planCard(ctx context.Context, data kaopu.JSON) (any, error) {
	var card study.PlanCard
	if err := json.Unmarshal(data, &card); err != nil {
		return nil, err
	}
	status, err := s.CurrentPlan.Call(ctx, study.PlanRef{Plan: card.ID})
	if kaopu.CodeOf(err) == kaopu.NotFound {
		card.Started = false
		status, err = study.PlanStatus{Plan: &card.Plan, Next: 1}, nil
	}
	v := planView{PlanStatus: status, Days: days(ctx, status)}
	if card.Day > 0 && card.Day <= len(v.Days) {
		v.Only = &v.Days[card.Day-1]
	}
	return v, err
}

type planPage struct {
	planView
	Others         []study.PlanProgress
	OffersCalendar bool
}

func (s site) plan(r *http.Request) (any, error) {
	ctx := r.Context()
	status, err := s.CurrentPlan.Call(ctx, study.PlanRef{})
	if err != nil {
		return nil, err
	}
	progress, err := s.StudyProgress.Call(ctx, study.ProgressRequest{Days: 1})
	return planPage{
		planView: planView{PlanStatus: status, Days: days(ctx, status)},
		Others:   progress.Plans[min(1, len(progress.Plans)):], OffersCalendar: s.offers(ctx, "addPlanToCalendar"),
	}, err
}

package meals

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/core"
)

// A pendingPlan is a saveMeal draft of this thread that awaits its decision.
type pendingPlan struct {
	Plan
	draft string
}

func (m *Meals) pendingPlans(ctx context.Context) (plans []pendingPlan, err error) {
	drafts, err := pending.All(ctx)
	for _, d := range drafts {
		if d.Action == m.SaveAction.Name {
			plans = append(plans, pendingPlan{pending.Decode[Plan](d.Content), d.ID})
		}
	}
	return plans, err
}

// withdrawTask withdraws a task's pending draft, if it has one.
func (m *Meals) withdrawTask(ctx context.Context, id string) error {
	plans, err := m.pendingPlans(ctx)
	for _, p := range plans {
		if err == nil && p.Task == id {
			err = kaopu.TurnOf(ctx).Withdraw(ctx, p.draft)
		}
	}
	return err
}

// WithdrawBroken withdraws each pending draft that brings in a dish which the thread's allergies, or its task's
// exclusions, now rule out, so that it can no longer be confirmed. It returns the first slot of each.
func (m *Meals) WithdrawBroken(ctx context.Context) (withdrawn []Slot, _ error) {
	drafts, err := pending.All(ctx)
	if err != nil {
		return nil, err
	}
	inHand := remembered.Get(ctx).inHand()
	for _, d := range drafts {
		var slot Slot
		switch d.Action {
		case m.SaveAction.Name:
			p := pending.Decode[Plan](d.Content)
			if slot = p.Slot; p.Task == inHand.ID {
				p.Exclusions = diet.Merge(p.Said(), inHand.Exclude...)
			}
			err = m.verifyDishes(ctx, p)
		case m.ChangeAction.Name:
			c := pending.Decode[Changes](d.Content)
			if i := slices.IndexFunc(c.Steps, func(s Step) bool { return s.After != nil }); i >= 0 {
				slot, err = c.Steps[i].After.Slot, m.verifyAdded(ctx, c)
			}
		}
		if kaopu.CodeOf(err) == kaopu.Stale {
			withdrawn, err = append(withdrawn, slot), kaopu.TurnOf(ctx).Withdraw(ctx, d.ID)
		}
		if err != nil {
			return withdrawn, err
		}
	}
	return withdrawn, nil
}

// editedAway reports whether a task's latest draft went with a message that the user has edited.
// The draft before it stays superseded, but the task is as open as it was then.
func (m *Meals) editedAway(ctx context.Context, task string) (bool, error) {
	drafts, err := kaopu.TurnOf(ctx).Drafts(ctx)
	for _, d := range slices.Backward(drafts) {
		if d.Action != m.SaveAction.Name || pending.Decode[Plan](d.Content).Task != task {
			continue
		}
		if d.State != core.Superseded {
			return false, nil
		}
		run, err := m.app.Run(ctx, d.Run)
		if err != nil {
			return false, err
		}
		result, err := run.Result(ctx)
		return result.Replaced, err
	}
	return false, err
}

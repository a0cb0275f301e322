package runs

import (
	"context"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// rollCallTime is how long other processes have to answer a roll call.
const rollCallTime = 5 * time.Second

// Stranded reports whether no process has the code that run needs, going by what they last advertised.
func (m *Manager) Stranded(ctx context.Context, run store.Run) (bool, error) {
	if m.Has(run.Code()) {
		return false, nil
	}
	deployed, err := m.Store.System().Deployed(ctx, run.Code())
	return !deployed, err
}

// strandedNow is Stranded with a roll call, since an advertisement outlasts a process that was killed.
func (m *Manager) strandedNow(ctx context.Context, run store.Run) (bool, error) {
	if m.Has(run.Code()) {
		return false, nil
	}
	system := m.Store.System()
	before, err := system.Advertisements(ctx, run.Code())
	if err == nil && len(before) > 0 {
		err = system.CallRoll(ctx)
	}
	for now, deadline := before, time.Now().Add(rollCallTime); err == nil && len(now) > 0 && time.Now().Before(deadline); {
		if err = Sleep(ctx, Poll); err == nil {
			now, err = system.Advertisements(ctx, run.Code())
		}
		if slices.ContainsFunc(now, func(a store.Advertisement) bool { return !slices.Contains(before, a) }) {
			return false, err
		}
	}
	return true, err
}

// Obstacle returns why confirming a draft would be in vain: a run waits for it, and no process
// has that run's code. Otherwise it returns "".
func (m *Manager) Obstacle(ctx context.Context, draft string) (string, error) {
	return m.obstacle(ctx, draft, m.Stranded)
}

// ObstacleNow is [Manager.Obstacle] for a confirmation. Another process counts only if it answers a roll call.
func (m *Manager) ObstacleNow(ctx context.Context, draft string) (string, error) {
	return m.obstacle(ctx, draft, m.strandedNow)
}

func (m *Manager) obstacle(ctx context.Context, draft string, isStranded func(context.Context, store.Run) (bool, error)) (string, error) {
	waiting, err := m.Store.For(ctx).Unscoped().WaitingFor(ctx, draft, false)
	for _, run := range waiting {
		if stranded, err := isStranded(ctx, run); stranded || err != nil {
			return say.Text(ctx, "stranded", run.Name), err
		}
	}
	return "", err
}

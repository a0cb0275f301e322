package kaopu

import (
	"context"
	"fmt"
)

// An Observer is given each run that ends in this process, with all of its
// events, as a caller with Debug sees them. Traces and logs are built this way.
// The context keeps the values of the one that started the run.
type Observer func(ctx context.Context, events []Event)

func (o Observer) register(_ context.Context, a *App) error {
	a.registry.observers = append(a.registry.observers, o)
	return nil
}

func (a *App) observe(ctx context.Context, records []record) {
	observers := snapshot(&a.registry, &a.registry.observers)
	if len(observers) == 0 {
		return
	}
	ctx = context.WithoutCancel(ctx)
	var events []Event
	for _, r := range records {
		r.Text = r.text()
		if e, shown, err := a.present(ctx, r.Event, r.DraftID, true); shown && err == nil {
			events = append(events, e)
		}
	}
	for _, observer := range observers {
		func() {
			defer contain(ctx, "observer", new(error))
			observer(ctx, events)
		}()
	}
}

// A Scorer judges a run in an eval.
type Scorer struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Score is given the result, as a caller with Debug sees it, and what the
	// case expects under the scorer's name. It returns what is wrong, or nil.
	Score func(ctx context.Context, result Result, expected JSON) error `json:"-"`
}

func (s *Scorer) register(_ context.Context, a *App) error {
	if !validName.MatchString(s.Name) || s.Score == nil {
		return fmt.Errorf("scorer %q: it needs a Score function and a name that matches %s", s.Name, validName)
	}
	a.registry.scorers = append(a.registry.scorers, s)
	return nil
}

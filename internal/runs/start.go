package runs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// maxKey is the longest idempotency key, in bytes.
const maxKey = 255

// TakeKey returns the idempotency key of ctx, and a context without it for the work that follows.
func TakeKey(ctx context.Context) (context.Context, string, error) {
	key := core.KeyOf(ctx)
	switch {
	case key == "":
		return ctx, "", nil
	case len(key) > maxKey:
		return ctx, "", core.Errorf(core.Invalid, "the idempotency key has %d bytes, and the limit is %d", len(key), maxKey)
	}
	return core.WithKey(ctx, ""), key, nil
}

// Start makes a run durable and launches it. An empty start.Thread opens a new thread, unless one has origin.ThreadKey.
// If the idempotency key of ctx has been used for the same request, it returns that run. It keeps start and origin.
func (m *Manager) Start(ctx context.Context, start *core.Start, origin *journal.Origin) (*Run, error) {
	ctx, a, err := m.newAdmission(ctx, start, origin)
	if err != nil {
		return nil, err
	}
	if err := m.BeginFor(ctx); err != nil {
		return nil, err
	}
	// Storage has no say in whether or when such a run begins.
	if start.Kind != core.KindAgent && start.Thread == "" && a.row.Request == "" && !m.leaseIsOld() && !m.Store.For(ctx).InTransaction() {
		return m.launchAhead(ctx, a)
	}
	// The run's own goroutine stores it, so that a caller who goes on to listen keeps a small stack.
	var x *Execution
	var stored sync.WaitGroup
	stored.Add(1)
	go func() {
		if err = m.admit(ctx, a); err == nil && a.admitted {
			x = m.newExecution(ctx, a.run, a.opening(), nil)
		}
		if stored.Done(); x != nil {
			x.execute()
		}
	}()
	if stored.Wait(); x != nil {
		return &Run{ID: a.run.RunID, m: m, began: x}, nil
	}
	m.End()
	if err == nil {
		return m.repeated(ctx, a.run.RunID, start, origin.ThreadKey)
	}
	if s := ScopeOf(ctx); s != nil && a.row.Request != "" && errors.Is(err, store.ErrUncertain) { // It may have started, which the key will show.
		return nil, s.X.interrupt(err)
	}
	return nil, say.Missing(ctx, err, "noThread", start.Thread)
}

// newAdmission also returns a context without the idempotency key.
func (m *Manager) newAdmission(ctx context.Context, start *core.Start, origin *journal.Origin) (context.Context, *admission, error) {
	origin.Caller = core.CallerOf(ctx)
	origin.Caller.Attributes = maps.Clone(origin.Caller.Attributes)
	ctx, key, keyErr := TakeKey(ctx)
	if err := cmp.Or(keyErr, origin.Caller.Check()); err != nil {
		return nil, nil, err
	}
	a := &admission{start: start, origin: origin, files: start.Files, at: journal.Now()}
	a.row = store.NewRun{Thread: start.Thread, Kind: string(start.Kind), Name: start.Name, Version: origin.Version, Status: store.Running,
		Holder: m.Holder, Request: key}
	if s := ScopeOf(ctx); s != nil {
		a.row.Starter = s.X.Run.RunID.String()
	}
	if start.Kind == core.KindAgent {
		a.row.Agent, a.row.Title = start.Name, titleOf(start)
	}
	start.Files = slices.Clone(start.Files)
	for i := range start.Files {
		start.Files[i].Data = nil
	}
	return ctx, a, nil
}

// launchAhead launches a run before it is stored, so that one commit can hold both its start and what it does
// first. No action takes effect before that, since its draft is stored with the journal.
func (m *Manager) launchAhead(ctx context.Context, a *admission) (*Run, error) {
	a.run = a.row.Opening(store.ScopeOf(ctx))
	x := m.newExecution(ctx, a.run, a.opening(), func(ctx context.Context, c store.Conn, first store.Chunk) error {
		a.row.First = first
		_, _, err := c.Admit(ctx, a.row)
		return err
	})
	go x.execute()
	if err := x.Log.AwaitStart(); err != nil {
		x.abandon(err)
		return nil, err
	}
	return &Run{ID: a.run.RunID, m: m, began: x}, nil
}

func titleOf(start *core.Start) string { return say.Clip(say.OneLine(start.Question), 60) }

// An admission is a run on its way into storage.
type admission struct {
	start  *core.Start
	origin *journal.Origin
	// files still have their data.
	files []core.File
	at    time.Time
	row   store.NewRun

	run store.Run
	// admitted is false if run is an earlier one with the same idempotency key.
	admitted bool
}

// opening returns the journal of a.run so far.
func (a *admission) opening() []journal.Record {
	a.start.Run, a.start.Thread = a.run.RunID.String(), a.run.Thread
	return []journal.Record{a.first()}
}

func (a *admission) first() journal.Record {
	return journal.Record{Event: core.Event{Type: core.EventStart, At: a.at, Start: a.start, Epoch: 1, Seq: 1}, Origin: a.origin}
}

// admit stores a. For an edit it first stops the runs that are to be replaced.
func (m *Manager) admit(ctx context.Context, a *admission) error {
	for {
		err := m.leasing(ctx, m.Store.For(ctx), a.store)
		unended, ok := errors.AsType[unendedRuns](err)
		if !ok {
			return err
		}
		for _, run := range unended {
			if err := m.handle(run.RunID).Stop(ctx); err != nil {
				return err
			}
		}
	}
}

// store does all of an admission's writes, and may be called again.
func (a *admission) store(ctx context.Context, c store.Conn) (err error) {
	key := a.origin.ThreadKey
	if key != "" {
		thread, err := c.KeyedThread(ctx, key)
		switch {
		case err == nil && thread.Agent != a.start.Name:
			return say.Error(ctx, core.Invalid, "otherAgent", key, a.start.Name)
		case err != nil && !errors.Is(err, store.ErrNotFound):
			return err
		}
		a.row.Thread = thread.ID
	}
	if a.start.Replaces != "" {
		if _, err := c.LockThread(ctx, a.row.Thread); err != nil {
			return err
		}
		// A repeat must not replace the run that it repeats.
		if a.run, err = c.RequestedRun(ctx, a.row.Request); !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if a.origin.Rewound, err = rewind(ctx, c, a.start); err != nil {
			return err
		}
	}
	if a.row.First, err = journal.Encode(store.RunID{}, []journal.Record{a.first()}); err != nil {
		return err
	}
	if a.run, a.admitted, err = c.Admit(ctx, a.row); err != nil || !a.admitted {
		return err
	}
	for _, f := range a.files {
		if err := c.AddFile(ctx, a.run.Thread, f); err != nil {
			return err
		}
	}
	if key != "" && a.row.Thread == "" {
		return c.SetThreadKey(ctx, a.run.Thread, key)
	}
	return nil
}

// repeated returns the run that an idempotency key started, if it is the same request.
func (m *Manager) repeated(ctx context.Context, id store.RunID, start *core.Start, threadKey string) (*Run, error) {
	run := m.handle(id)
	records, err := run.Records(ctx)
	if err != nil {
		return nil, err
	}
	if was := records[0].Start; was.Name != start.Name || was.Question != start.Question || !bytes.Equal(was.Input, start.Input) ||
		was.Replaces != start.Replaces || !slices.EqualFunc(was.Files, start.Files, func(a, b core.File) bool { return a.ID == b.ID }) ||
		start.Thread != "" && start.Thread != id.Thread || records[0].Origin.ThreadKey != threadKey {
		return nil, say.Error(ctx, core.Invalid, "keyReused")
	}
	return run, nil
}

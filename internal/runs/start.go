package runs

import (
	"bytes"
	"cmp"
	"context"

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

// Start makes a run durable and launches it. An empty start.Thread opens a new thread. If
// the idempotency key of ctx has been used for the same request, it returns that run.
func (m *Manager) Start(ctx context.Context, start core.Start, origin journal.Origin) (*Run, error) {
	origin.Caller = core.CallerOf(ctx)
	ctx, key, keyErr := TakeKey(ctx)
	_, zoneErr := origin.Caller.Location()
	_, languageErr := core.ParseLanguage(string(origin.Caller.Language))
	if err := cmp.Or(keyErr, zoneErr, languageErr); err != nil {
		return nil, err
	}
	first := journal.Record{Event: core.Event{Type: core.EventStart, At: journal.Now(), Start: &start, Epoch: 1, Seq: 1}, Origin: &origin}
	chunk, err := journal.Encode(store.RunID{}, []journal.Record{first})
	if err != nil {
		return nil, err
	}
	n := store.NewRun{Thread: start.Thread, Kind: string(start.Kind), Name: start.Name, Version: origin.Version, Status: store.Running,
		Holder: m.Holder, Request: key, First: chunk}
	if start.Kind == core.KindAgent {
		n.Agent, n.Title = start.Name, say.Clip(say.OneLine(start.Question), 60)
	}
	if err := m.Begin(); err != nil {
		return nil, err
	}
	var run store.Run
	var admitted bool
	err = m.leasing(ctx, m.Store.For(ctx), func(ctx context.Context, c store.Conn) (err error) {
		run, admitted, err = c.Admit(ctx, n)
		return err
	})
	if err != nil {
		m.End()
		return nil, say.Missing(ctx, err, "noThread", n.Thread)
	}
	if !admitted {
		m.End()
		return m.repeated(ctx, run.RunID, start)
	}
	start.Run, start.Thread = run.RunID.String(), run.Thread
	x := m.newExecution(ctx, run, []journal.Record{first})
	go x.execute()
	return &Run{ID: run.RunID, m: m, began: x}, nil
}

// repeated returns the run that an idempotency key started, if it is the same request.
func (m *Manager) repeated(ctx context.Context, id store.RunID, start core.Start) (*Run, error) {
	run := m.handle(id)
	records, err := run.Records(ctx)
	if err != nil {
		return nil, err
	}
	if was := records[0].Start; was.Name != start.Name || was.Question != start.Question || !bytes.Equal(was.Input, start.Input) ||
		start.Thread != "" && start.Thread != id.Thread {
		return nil, say.Error(ctx, core.Invalid, "keyReused")
	}
	return run, nil
}

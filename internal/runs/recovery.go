package runs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/store"
)

// leasing runs fn in a transaction that also renews the lease if it has grown old,
// so that fn can take on work.
func (m *Manager) leasing(ctx context.Context, conn store.Conn, fn func(context.Context, store.Conn) error) error {
	began := time.Now()
	if !m.leaseIsOld() {
		return conn.WriteJournal(ctx, fn)
	}
	err := conn.WriteJournal(ctx, func(ctx context.Context, c store.Conn) error {
		if err := fn(ctx, c); err != nil {
			return err
		}
		return c.Renew(ctx, m.Holder, m.Lease)
	})
	if err == nil {
		m.leased.Store(began.UnixNano())
	}
	return err
}

func (m *Manager) leaseIsOld() bool { return time.Since(time.Unix(0, m.leased.Load())) >= m.Lease/3 }

// keepLease looks after the lease until the Manager closes. What fails is tried at the
// next tick, and the first of a series of failures is logged.
func (m *Manager) keepLease() {
	defer close(m.keeperDone)
	var strays []store.Hold
	for failing, swept := false, time.Now(); Sleep(m.Life, min(100*time.Millisecond, m.Lease/10)) == nil; {
		err := m.tendLease(m.Life)
		if err == nil && time.Since(swept) >= m.Lease/2 && time.Since(time.Unix(0, m.leased.Load())) < m.Lease {
			strays, err = m.sweep(m.Life, strays)
			swept = time.Now()
		}
		if err != nil && !failing && m.Life.Err() == nil {
			m.Logger.Warn("the lease could not be kept, so another process may take over this one's runs", "error", err)
		}
		failing = err != nil
	}
}

// tendLease releases orphans, renews the lease while the process holds work, and passes
// on the stops that other processes ask for.
func (m *Manager) tendLease(ctx context.Context) (err error) {
	system := m.Store.System()
	m.mu.Lock()
	holding, orphans := len(m.live)+len(m.claimed) > 0, m.orphans
	m.orphans = nil
	m.mu.Unlock()
	for _, run := range orphans {
		if failed := system.WriteJournal(ctx, func(ctx context.Context, c store.Conn) error { return c.Release(ctx, run.RunID, run.Epoch) }); failed != nil {
			m.orphan(run)
			err = failed
		}
	}
	if !holding {
		return err
	}
	if m.leaseIsOld() {
		err = cmp.Or(m.leasing(ctx, system, func(context.Context, store.Conn) error { return nil }), err)
	}
	stopping, readErr := system.Stopping(ctx, m.Holder)
	for _, id := range stopping {
		if x := m.execution(id); x != nil {
			go x.finish(core.Finish{Status: core.StatusStopped})
		}
	}
	return cmp.Or(err, readErr)
}

// sweep gives up the work that storage says this process holds, but that it is not doing. That comes
// of a write which was stored though its answer was lost, and our lease would hold it for ever.
// A run may only be about to start, so it must also be among the strays that the last sweep returned.
func (m *Manager) sweep(ctx context.Context, last []store.Hold) (strays []store.Hold, _ error) {
	system := m.Store.System()
	held, runsErr := system.Held(ctx, m.Holder)
	for _, run := range held {
		if m.executing(run) {
			continue
		}
		if strays = append(strays, run); slices.Contains(last, run) {
			m.orphan(run)
		}
	}
	drafts, err := system.HeldDrafts(ctx, m.Holder)
	for _, draft := range drafts {
		if err == nil && !m.Claimed(draft.ID) {
			err = system.WriteJournal(ctx, func(ctx context.Context, c store.Conn) error { return c.ReleaseDraft(ctx, draft) })
		}
	}
	return strays, cmp.Or(runsErr, err)
}

// executing reports whether this process is at work on a run, in the epoch that was seen or a later one.
func (m *Manager) executing(seen store.Hold) bool {
	x := m.execution(seen.RunID)
	return x != nil && x.Run.Epoch >= seen.Epoch
}

func (m *Manager) orphan(run store.Hold) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.orphans = append(m.orphans, run)
}

// awaitEarlierRuns returns when the thread's earlier runs have ended. It takes over
// those whose process has died.
func (x *Execution) awaitEarlierRuns(ctx context.Context) error {
	if x.Run.Status != store.Queued {
		return nil
	}
	for {
		ahead, err := x.Conn.Ahead(ctx, x.Run.RunID)
		if err != nil {
			return err
		}
		if len(ahead) == 0 {
			break
		}
		if err := errors.Join(x.Manager.takeOverLapsed(ctx, ahead), x.Manager.awaitRun(ctx, ahead[len(ahead)-1].RunID)); err != nil {
			return err
		}
	}
	x.Log.SetStatus(core.StatusRunning)
	return x.Conn.WriteJournal(ctx, func(ctx context.Context, c store.Conn) error {
		return c.SetStatus(ctx, x.Run.RunID, x.Run.Epoch, store.Running, store.Spending{})
	})
}

// awaitRun returns when a run may have ended.
func (m *Manager) awaitRun(ctx context.Context, id store.RunID) error {
	x := m.execution(id)
	if x == nil {
		return Sleep(ctx, Poll)
	}
	select {
	case <-x.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (m *Manager) takeOverLapsed(ctx context.Context, runs []store.Run) (err error) {
	for _, run := range runs {
		if run.Lapsed {
			err = errors.Join(err, m.TakeOver(ctx, run))
		}
	}
	return err
}

// TakeOver goes on with a lapsed or waiting run, unless another process is quicker, or this
// one is closing or lacks its code. A run that is still at work here only needs the lease renewed.
func (m *Manager) TakeOver(ctx context.Context, seen store.Run) error {
	if m.executing(seen.Hold()) || !m.Has(seen.Code()) {
		return nil
	}
	return m.takeOver(ctx, seen)
}

func (m *Manager) takeOver(ctx context.Context, seen store.Run) error {
	if m.Begin() != nil {
		return nil
	}
	conn := m.Store.As(seen.Scope)
	var run store.Run
	var chunks []store.Chunk
	err := m.leasing(ctx, conn, func(ctx context.Context, c store.Conn) (err error) {
		if run, err = c.TakeOver(ctx, seen, m.Holder); err == nil {
			chunks, err = c.Chunks(ctx, run.RunID, 0, 0)
		}
		return err
	})
	if err != nil {
		m.End()
		if errors.Is(err, store.ErrFenced) {
			return nil
		}
		return err
	}
	past, err := journal.DecodeRun(chunks)
	if err != nil { // It cannot go on, and must not block its thread.
		defer m.End()
		m.Logger.Error("a damaged run is given up", "run", run.RunID.String(), "error", err)
		return conn.WriteJournal(ctx, func(ctx context.Context, c store.Conn) error {
			return c.SetStatus(ctx, run.RunID, run.Epoch, string(core.StatusFailed), store.Spending{})
		})
	}
	x := m.newExecution(context.Background(), run, past, nil)
	if core.Kind(run.Kind) == core.KindAgent && run.Status == store.Running {
		// Listeners may have seen text that was never stored. A new log is open, so these cannot fail.
		t := journal.TranscriptOf(past)
		_ = x.Log.Reset(t.Settled)
		if run.Stop && t.Partial != "" {
			_ = x.Log.Say(t.Partial)
		}
	}
	go x.execute()
	return nil
}

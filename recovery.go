package kaopu

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kaopu-go/kaopu/internal/store"
)

// poll is how often a process looks for what another one has written.
const poll = 40 * time.Millisecond

// leasing runs fn through write, in a transaction that also renews the lease if
// it has grown old, so that fn can take on work.
func (a *App) leasing(ctx context.Context, write transactor, fn func(context.Context, store.Conn) error) error {
	began := time.Now()
	if began.Sub(time.Unix(0, a.leased.Load())) < a.config.Lease/3 {
		return write(ctx, fn)
	}
	err := write(ctx, func(ctx context.Context, c store.Conn) error {
		if err := fn(ctx, c); err != nil {
			return err
		}
		return c.Renew(ctx, a.holder, a.config.Lease)
	})
	if err == nil {
		a.leased.Store(began.UnixNano())
	}
	return err
}

// keepLease renews the lease while the process holds work, and passes on the
// stops that other processes ask for. What fails is tried at the next tick.
func (a *App) keepLease() {
	defer close(a.kept)
	ctx, system := a.life, a.store.System()
	for pause(ctx, min(100*time.Millisecond, a.config.Lease/10)) == nil {
		a.mu.Lock()
		holding, orphans := len(a.live)+len(a.sending) > 0, a.orphans
		a.orphans = nil
		a.mu.Unlock()
		for _, run := range orphans {
			if system.WriteJournal(ctx, func(ctx context.Context, c store.Conn) error { return c.Release(ctx, run.RunID, run.Epoch) }) != nil {
				a.orphan(run)
			}
		}
		if !holding {
			continue
		}
		if time.Since(time.Unix(0, a.leased.Load())) >= a.config.Lease/3 {
			_ = a.leasing(ctx, system.WriteJournal, func(context.Context, store.Conn) error { return nil })
		}
		stopping, _ := system.Stopping(ctx, a.holder)
		for _, id := range stopping {
			if x := a.execution(id); x != nil {
				go x.finish(Finish{Status: StatusStopped})
			}
		}
	}
}

func (a *App) orphan(run store.Run) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.orphans = append(a.orphans, run)
}

// awaitTurn returns when the thread's earlier runs have ended. It takes over
// those whose process has died.
func (x *execution) awaitTurn(ctx context.Context) error {
	if x.run.Status != store.Queued {
		return nil
	}
	conn := x.journal.conn
	for {
		ahead, err := conn.Ahead(ctx, x.run.RunID)
		if err != nil {
			return err
		}
		if len(ahead) == 0 {
			break
		}
		if err := errors.Join(x.app.takeOverLapsed(ctx, ahead), x.app.awaitRun(ctx, ahead[len(ahead)-1].RunID)); err != nil {
			return err
		}
	}
	x.journal.setStatus(StatusRunning)
	return conn.WriteJournal(ctx, func(ctx context.Context, c store.Conn) error {
		return c.SetStatus(ctx, x.run.RunID, x.run.Epoch, store.Running, store.Spending{})
	})
}

// awaitRun returns when a run may have ended.
func (a *App) awaitRun(ctx context.Context, id store.RunID) error {
	x := a.execution(id)
	if x == nil {
		return pause(ctx, poll)
	}
	select {
	case <-x.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (a *App) takeOverLapsed(ctx context.Context, runs []store.Run) (err error) {
	for _, run := range runs {
		// A run that is still at work here only needs the lease renewed.
		if run.Lapsed && a.execution(run.RunID) == nil {
			err = errors.Join(err, a.takeOver(ctx, run))
		}
	}
	return err
}

// resume goes on with the workflows that wait for draft, if it is decided.
// Background work makes up for a failure.
func (a *App) resume(ctx context.Context, draft string) {
	runs, err := a.store.System().Decided(ctx, draft)
	for _, run := range runs {
		err = errors.Join(err, a.takeOver(ctx, run))
	}
	if err != nil {
		a.Logger().Warn("a workflow could not be resumed yet", "draft", draft, "error", err)
	}
}

// takeOver goes on with a lapsed or waiting run, unless another process is
// quicker or this one is closing.
func (a *App) takeOver(ctx context.Context, run store.Run) error {
	if a.occupy() != nil {
		return nil
	}
	var chunks []store.Chunk
	err := a.leasing(ctx, a.store.As(run.Scope).WriteJournal, func(ctx context.Context, c store.Conn) (err error) {
		if run, err = c.TakeOver(ctx, run, a.holder); err == nil {
			chunks, err = c.Chunks(ctx, run.RunID, 0, 0)
		}
		return err
	})
	if err != nil {
		a.busy.Done()
		if errors.Is(err, store.ErrFenced) {
			return nil
		}
		return err
	}
	past, err := recordsOf(chunks)
	if err != nil || len(past) == 0 || past[0].Origin == nil {
		// It cannot go on, and must not block its thread.
		defer a.busy.Done()
		return errors.Join(fmt.Errorf("run %s is damaged: %w", run.RunID, err),
			a.store.As(run.Scope).WriteJournal(ctx, func(ctx context.Context, c store.Conn) error {
				return c.SetStatus(ctx, run.RunID, run.Epoch, string(StatusFailed), store.Spending{})
			}))
	}
	x := a.newExecution(context.Background(), run, past)
	if Kind(run.Kind) == KindAgent && run.Status == store.Running {
		// Listeners may have seen text that was never stored.
		t := transcriptOf(past)
		_ = x.reset(t.settled) // A new journal is open.
		if run.Stop && t.partial != "" {
			_ = x.journal.say(t.partial)
		}
	}
	go x.execute()
	return nil
}

// reset has listeners drop the run's text, and gives them again what stands.
func (x *execution) reset(stands string) error {
	if err := x.journal.append(record{Event: Event{Type: EventReset}}); err != nil || stands == "" {
		return err
	}
	again := textRecord(stands)
	again.Again = true
	return x.journal.append(again)
}

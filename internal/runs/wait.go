package runs

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// Sleeping, and waiting for a decision, a signal or an answer, are one mechanism. A step looks
// whether what it waits for has happened. If not, it returns errWaiting, the workflow unwinds,
// and the run rests as a row until it is woken. Then it starts over from its journal.

var errWaiting = errors.New("the workflow is waiting")

// A waiting is the error of a step that waits, with what the step's record should hold.
type waiting struct {
	step     string
	until    time.Time
	question *core.Question
}

func (*waiting) Error() string { return errWaiting.Error() }
func (*waiting) Unwrap() error { return errWaiting }

// MayWait returns an error unless ctx is in a run that can rest.
func MayWait(ctx context.Context) error {
	if s := ScopeOf(ctx); s == nil || s.X.Start().Kind == core.KindAgent || TurnOf(ctx).key != "" {
		return errors.New("only a workflow that runs by itself can wait: begin it with Workflow.Start or App.Call")
	}
	return nil
}

// Resting returns the error of a wait if the code of ctx has gone on past one. Such code is not on
// the path that the workflow will take once the wait is over, so it must do nothing.
func Resting(ctx context.Context) error {
	if branchOf(ctx).waiting.Load() {
		return errWaiting
	}
	return nil
}

// deadline returns when the wait of the step that s is ends: d after the step was first reached.
func (s *Scope) deadline(d time.Duration) time.Time {
	if until, ok := s.X.deadlines[s.step]; ok {
		return until
	}
	return time.Now().Add(d).UTC().Truncate(time.Millisecond).Add(time.Millisecond)
}

// A branchWait is a wait, and the parallel branches that it was made in, if any.
type branchWait struct {
	store.Wait
	within *fork
}

// wait has the run rest until awaits happens or a time comes, which may be zero for never.
func (s *Scope) wait(ctx context.Context, awaits string, until time.Time, question *core.Question) error {
	b := branchOf(ctx)
	b.waiting.Store(true)
	w := branchWait{store.Wait{Awaits: awaits, Due: store.Never}, b.fork}
	if !until.IsZero() {
		w.Due = until.UnixMilli()
	}
	s.X.mu.Lock()
	defer s.X.mu.Unlock()
	if s.X.waits = append(s.X.waits, w); question != nil {
		s.X.waits = append(s.X.waits, branchWait{store.Wait{Awaits: asking(s.X.Conn, s.X.Run.User), Due: store.Never}, w.within})
	}
	return &waiting{s.step, until, question}
}

// standingWaits returns what the run waits for, less the waits of branches that an error has
// cancelled, and the first draft among that.
func (x *Execution) standingWaits() (waits []store.Wait, draft string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, w := range x.waits {
		if w.within.hasFailed() {
			continue
		}
		if waits = append(waits, w.Wait); !strings.HasPrefix(w.Awaits, x.Conn.SignalWait("")) {
			draft = cmp.Or(draft, w.Awaits)
		}
	}
	return waits, draft
}

// AwaitTime is the body of a step that ends d after it was first reached.
func AwaitTime(ctx context.Context, d time.Duration) error {
	s := ScopeOf(ctx)
	if until := s.deadline(d); d > 0 && time.Now().Before(until) {
		return s.wait(ctx, "", until, nil)
	}
	return nil
}

// AwaitDraft is the body of a step that ends once a draft is no longer pending or committing.
// If a fresh draft has replaced a stale one, it waits for that.
func AwaitDraft(ctx context.Context, id string) (core.Draft, error) {
	s := ScopeOf(ctx)
	row, err := s.X.Conn.Draft(ctx, id)
	if err == nil && row.Public().State == core.Expired {
		// A confirmation that came just in time may be under way. A Write waits for it.
		if err = s.X.Conn.Write(ctx, func(context.Context, store.Conn) error { return nil }); err == nil {
			row, err = s.X.Conn.Draft(ctx, id)
		}
	}
	if errors.Is(err, store.ErrNotFound) {
		return core.Draft{}, say.Error(ctx, core.NotFound, "noDraft", id)
	}
	if err == nil && row.State == core.Failed && row.Decision != row.Run && row.Decision != "" {
		var decision []journal.Record
		decision, err = s.X.Manager.handle(store.ParseRunID(row.Decision)).Records(ctx)
		if i := slices.IndexFunc(decision, func(r journal.Record) bool { return r.Type == core.EventDraft }); i >= 0 {
			return AwaitDraft(ctx, decision[i].DraftID)
		}
	}
	d := row.Public()
	if s.X.interrupt(err) != nil || d.State != core.Pending && d.State != core.Committing {
		return d, err
	}
	until := d.Expires
	if d.State == core.Committing { // Its outcome wakes the run, unless its thread is deleted first.
		until = time.Now().Add(time.Hour)
	}
	return d, s.wait(ctx, id, until, nil)
}

// park leaves the run as a row until one of its waits is due.
func (x *Execution) park(waits []store.Wait, draft string) {
	write := x.Conn.WriteJournal
	if slices.ContainsFunc(waits, func(w store.Wait) bool { return w.Awaits != "" }) {
		write = x.Conn.Write
	}
	x.end(journal.Record{Event: core.Event{Type: core.EventWait}, DraftID: draft}, core.StatusWaiting, write, func(ctx context.Context, c store.Conn) error {
		for _, w := range waits {
			if err := c.AddWait(ctx, x.Run.RunID, w); err != nil {
				return err
			}
		}
		return nil
	})
	for _, w := range waits { // It may have happened meanwhile.
		if w.Awaits != "" {
			x.Manager.Resume(context.WithoutCancel(x.ctx), w.Awaits)
		}
	}
}

// Resume goes on at once with the runs that waited for something that has happened.
// [Manager.Wake] makes up for a failure.
func (m *Manager) Resume(ctx context.Context, awaits string) {
	due, err := m.Store.System().WaitingFor(ctx, awaits, true)
	for _, run := range due {
		if m.Has(run.Code()) {
			err = errors.Join(err, m.takeOver(ctx, run))
		}
	}
	if err != nil {
		m.Logger.Warn("a workflow could not be resumed yet", "error", err)
	}
}

// Wake goes on with every waiting run whose time has come, and whose code is among that listed.
// Replicas that find the same run race for it, and one wins.
func (m *Manager) Wake(ctx context.Context, code string) error {
	const batch = 256
	for {
		due, err := m.Store.System().Due(ctx, code, batch)
		if err != nil {
			return err
		}
		// Takeovers that are made together share a commit.
		var group errgroup.Group
		group.SetLimit(64)
		rand.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
		taken := map[store.RunID]bool{}
		for _, run := range due {
			if !taken[run.RunID] && m.Has(run.Code()) {
				taken[run.RunID] = true
				group.Go(func() error { return m.takeOver(ctx, run) })
			}
		}
		if err := cmp.Or(group.Wait(), ctx.Err()); err != nil || len(due) < batch || len(taken) == 0 {
			return err
		}
		m.awaitRoom(ctx)
	}
}

// awaitRoom returns when few enough runs are under way here to wake more, or after a second.
func (m *Manager) awaitRoom(ctx context.Context) {
	for range 200 {
		m.mu.Lock()
		crowded := len(m.live) > 1024
		m.mu.Unlock()
		if !crowded || Sleep(ctx, 5*time.Millisecond) != nil {
			return
		}
	}
}

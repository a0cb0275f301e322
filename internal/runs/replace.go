package runs

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/store"
)

// unendedRuns is the error of an edit that has to stop these runs first.
type unendedRuns []store.Run

func (unendedRuns) Error() string { return "a run that is to be replaced has not ended" }

// rewind takes a thread back to just before the run that start replaces, in the transaction
// that admits the edit. It returns the state that it has changed.
func rewind(ctx context.Context, c store.Conn, start *core.Start) (map[string]core.JSON, error) {
	from := store.ParseRunID(start.Replaces)
	thread, err := c.LockThread(ctx, from.Thread)
	if err != nil {
		return nil, err
	}
	if unended, err := c.UnendedFrom(ctx, from); err != nil {
		return nil, err
	} else if len(unended) > 0 {
		return nil, unendedRuns(unended)
	}
	chunks, err := c.ThreadChunks(ctx, from.Thread, 0)
	if err != nil {
		return nil, err
	}
	past, _ := journal.DecodeThread(chunks) // A damaged run is in no conversation.
	before, after := journal.Replaced(past, thread.Runs+1), journal.Replaced(past, from.Pos)
	opens := true
	for _, run := range past {
		if run.Start().Kind == core.KindAgent && !after[run.Pos] {
			opens = false
		}
		if before[run.Pos] == after[run.Pos] {
			continue
		}
		if err := c.SetReplaced(ctx, store.RunID{Thread: from.Thread, Pos: run.Pos}, after[run.Pos]); err != nil {
			return nil, err
		}
		if run.Pos <= thread.Summarized {
			thread.Summary, thread.Summarized = "", 0
		}
	}
	if err := rewindDrafts(ctx, c, from.Thread, after); err != nil {
		return nil, err
	}
	// A title that was made from a message follows the edit. One that the user gave stays.
	if opens && slices.ContainsFunc(past, func(run journal.Past) bool { return titleOf(run.Start()) == thread.Title }) {
		thread.Title = titleOf(start)
	}
	if err := c.Rewind(ctx, thread); err != nil || thread.State == "" {
		return nil, err
	}
	state, err := codec.Decode[map[string]core.JSON](thread.State)
	if err != nil {
		return nil, err
	}
	rewound := stateBefore(past, from.Pos, state)
	if len(rewound) == 0 {
		return nil, nil
	}
	maps.Copy(state, rewound)
	return rewound, c.SetState(ctx, from.Thread, string(codec.MustEncode(state)))
}

// rewindDrafts supersedes the pending drafts of the abandoned turns, and revives the earlier drafts
// that those turns had superseded. A draft stays superseded if something was written in its place.
func rewindDrafts(ctx context.Context, c store.Conn, thread string, abandoned map[int]bool) error {
	isAbandoned := func(run string) bool { return abandoned[store.ParseRunID(run).Pos] }
	newestFirst, err := c.ThreadDrafts(ctx, thread, "", math.MaxInt32)
	if err != nil {
		return err
	}
	written, wrote := map[string]bool{}, map[string]bool{} // the actions and the runs of the later writes
	for _, d := range newestFirst {
		switch {
		case d.MayHaveWritten():
			written[d.Action], wrote[d.Run] = true, true
			continue
		case d.State == core.Pending && isAbandoned(d.Run):
			d.State = core.Superseded
		case d.State == core.Superseded && isAbandoned(d.Decision) && !isAbandoned(d.Run) &&
			!written[d.Action] && !wrote[d.Decision] && d.Expires > time.Now().UnixMilli():
			d.State, d.Decision = core.Pending, ""
		default:
			continue
		}
		if err := c.UpdateDraft(ctx, d); err != nil {
			return err
		}
	}
	return nil
}

// Remains returns what is left of the turns that x replaces. There is nothing unless x is an edit.
func (x *Execution) Remains(ctx context.Context) (store.Remains, error) {
	if x.Start().Replaces == "" {
		return store.Remains{}, nil
	}
	return x.Conn.RemainsBefore(ctx, x.Run.RunID)
}

// RemainsOfStarter returns, if an edit has started x directly or not, what is left of the turns that the edit replaces.
func (x *Execution) RemainsOfStarter(ctx context.Context) (_ store.Remains, err error) {
	if x.Run.Starter == "" {
		return store.Remains{}, nil
	}
	root := x.Run
	for root.Starter != "" {
		if root, err = x.Conn.Run(ctx, store.ParseRunID(root.Starter)); errors.Is(err, store.ErrNotFound) {
			return store.Remains{}, nil
		} else if err != nil {
			return store.Remains{}, err
		}
	}
	start, err := journal.StartOf(ctx, x.Conn, root.RunID)
	if err != nil || start.Replaces == "" {
		return store.Remains{}, err
	}
	return x.Conn.RemainsBefore(ctx, root.RunID)
}

// KeysOfAbandonedStarts returns the idempotency keys with which that workflow was started by the turns that
// s's run replaces, unless it has been stopped or has failed, and by its own run if s is in a child that is asked again.
func (s *Scope) KeysOfAbandonedStarts(ctx context.Context, workflow string) (keys []string, err error) {
	x := s.X
	var abandoned []store.RunID
	if x.Start().Replaces != "" {
		if abandoned, err = x.Conn.ReplacedBefore(ctx, x.Run.RunID); err != nil {
			return nil, err
		}
	}
	if s.AskedAgain() {
		abandoned = append(abandoned, x.Run.RunID)
	}
	for _, id := range abandoned {
		more, err := x.Conn.KeysStartedBy(ctx, id, workflow, id == x.Run.RunID)
		if err != nil {
			return nil, err
		}
		keys = append(keys, more...)
	}
	return keys, nil
}

// stateBefore returns what the turn at pos began with, for each value that has changed since.
// Two things do not go back: the numbers of citations, and constraints that bind the whole thread.
func stateBefore(past []journal.Past, pos int, now map[string]core.JSON) map[string]core.JSON {
	then, changed := map[string]core.JSON{}, map[string]core.JSON{}
	for _, run := range past {
		rewound, set := run.Records[0].Origin.Rewound, journal.ChangesOf(run.Records).State
		if run.Pos <= pos {
			maps.Copy(then, rewound)
		}
		if run.Pos < pos {
			maps.Copy(then, set)
		} else {
			maps.Copy(changed, rewound)
			maps.Copy(changed, set)
		}
	}
	delete(changed, lastRefState)
	for name := range changed {
		if changed[name] = then[name]; then[name] == nil {
			changed[name] = core.JSON("null")
		}
	}
	if data := changed[ConstraintsState]; data != nil {
		// What does not read as constraints is none, as it is for a turn.
		constraints, _ := codec.Decode[[]core.Constraint](data)
		stated, _ := codec.Decode[[]core.Constraint](now[ConstraintsState])
		for _, c := range stated {
			if c.Scope == core.ThreadScope && !slices.Contains(constraints, c) {
				constraints = append(constraints, c)
			}
		}
		changed[ConstraintsState] = codec.MustEncode(constraints)
	}
	return changed
}

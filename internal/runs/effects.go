package runs

import (
	"context"
	"errors"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// markReplaced marks the result of a turn that an edit has replaced, and adds what remains of it.
func (v View) markReplaced(r *core.Result) error {
	left, err := v.conn.RemainsOf(v.ctx, store.ParseRunID(r.Run))
	if err != nil {
		return err
	}
	r.Replaced = true
	r.Remains, err = v.remains(left)
	return err
}

func (v View) remains(left store.Remains) (core.Remains, error) {
	shown := core.Remains{Running: startedRuns(left.Running)}
	for _, row := range left.Drafts {
		d, err := v.DraftOf(row)
		if err != nil {
			return core.Remains{}, err
		}
		shown.Drafts = append(shown.Drafts, d)
	}
	return shown, nil
}

func startedRuns(rows []store.Run) (started []core.StartedRun) {
	for _, run := range rows {
		started = append(started, core.StartedRun{Run: run.RunID.String(), Name: run.Name})
	}
	return started
}

// A tally sorts a run's drafts into its effects.
type tally struct {
	core.Effects
	// others are the ids of the drafts that another run counts as changed.
	others []string
	unsent int
}

// addEffects says, in the language of ctx, what the run's writes and those that it has taken over amount to.
func (v View) addEffects(ctx context.Context, r *core.Result, records []journal.Record) error {
	t, id := tally{Effects: core.Effects{Changed: []core.Effect{}, Awaiting: []core.Effect{}}}, store.ParseRunID(r.Run)
	if records[0].Start.Replaces != "" {
		if err := v.inherit(r, &t, records); err != nil {
			return err
		}
	} else if r.Kind == core.KindDecision {
		if err := v.countDecided(r, &t, records[0].Start); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(records, func(r journal.Record) bool { return r.Changes != nil && r.Changes.Started }) {
		started, err := v.conn.StartedBy(v.ctx, id)
		if err != nil {
			return err
		}
		t.Started = startedRuns(started)
	}
	for _, receipt := range r.Receipts {
		t.add(core.Draft{ID: receipt.Draft, Action: receipt.Action, State: core.Committed})
	}
	for _, d := range r.Drafts {
		t.add(d)
	}
	t.Text = t.words(ctx, r.Kind)
	r.Effects = t.Effects
	return nil
}

// inherit gives an edit's result what remains of the turns that it replaces.
func (v View) inherit(r *core.Result, t *tally, records []journal.Record) error {
	for i := range records {
		if records[i].Repeat {
			t.others = append(t.others, records[i].DraftID)
		}
	}
	rows, err := v.conn.RemainsBefore(v.ctx, store.ParseRunID(r.Run))
	if err != nil {
		return err
	}
	left, err := v.remains(rows)
	t.Running = left.Running
	for _, d := range left.Drafts {
		if t.others = append(t.others, d.ID); d.State == core.Committed {
			t.add(d)
		} else {
			take(r, core.Event{Type: core.EventDraft, Draft: &d})
		}
	}
	return err
}

// countDecided counts the draft that a decision was about. A write is the change of the run that
// offered its draft, and is the decision's only if it was asked for outside any run.
func (v View) countDecided(r *core.Result, t *tally, start *core.Start) error {
	for _, fresh := range r.Drafts {
		if fresh.Run == "" {
			t.others = append(t.others, fresh.ID)
		}
	}
	decision, _ := codec.Decode[journal.Decision](start.Input) // It is the runtime's own.
	row, err := v.draftRow(decision.Draft)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if row.Run != "" || row.Decision != r.Run {
		t.others = append(t.others, row.ID)
	}
	if decision.State == core.Failed || decision.State == core.Unknown {
		t.add(row.Public())
	}
	return err
}

func (t *tally) add(d core.Draft) {
	var list *[]core.Effect
	switch d.State {
	case core.Committed:
		if list = &t.Changed; slices.Contains(t.others, d.ID) {
			list = &t.Earlier
		}
	case core.Failed:
		list = &t.Failed
	case core.Pending:
		list = &t.Awaiting
	case core.Committing, core.Unknown:
		if list = &t.Unsettled; d.Unsent {
			t.unsent++
		}
	default:
		return
	}
	*list = journal.Upsert(*list, core.Effect{Draft: d.ID, Action: d.Action}, func(e core.Effect) string { return e.Draft })
}

func (t *tally) words(ctx context.Context, kind core.Kind) string {
	var sentences []string
	count := func(key string, n int) {
		if n > 0 {
			sentences = append(sentences, say.Text(ctx, key, n))
		}
	}
	if kind == core.KindDecision {
		count("effects.recorded", len(t.Earlier))
	} else {
		count("effects.stands", len(t.Earlier))
	}
	count("effects.running", len(t.Running))
	count("effects.changed", len(t.Changed))
	count("effects.started", len(t.Started))
	count("effects.unsent", t.unsent)
	if count("effects.unsettled", len(t.Unsettled)-t.unsent); sentences == nil {
		sentences = append(sentences, say.Text(ctx, "effects.none"))
	}
	count("effects.failed", len(t.Failed))
	count("effects.awaiting", len(t.Awaiting))
	return say.Sentences(ctx, sentences)
}

package kaopu

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/internal/store"
)

// Result returns the result so far, without waiting.
func (r *Run) Result(ctx context.Context) (Result, error) {
	if x := r.local(ctx); x != nil {
		records, status, _ := x.journal.all()
		return r.app.resultOf(ctx, records, status)
	}
	run, err := r.app.conn(ctx).Run(ctx, r.id)
	if err != nil {
		return Result{}, missing(ctx, err, phrases().NoRun, r.ID)
	}
	return r.app.storedResult(ctx, run)
}

func (a *App) storedResult(ctx context.Context, run store.Run) (Result, error) {
	records, err := a.stored(ctx, run.RunID, cursor{})
	if err != nil {
		return Result{}, err
	}
	return a.resultOf(ctx, records, Status(run.Status))
}

func (a *App) resultOf(ctx context.Context, records []record, status Status) (Result, error) {
	result := Result{Status: status, Calls: []Call{}, Citations: []Citation{}, Drafts: []Draft{}}
	debug := CallerOf(ctx).Debug
	var text strings.Builder
	for i := range records {
		r := &records[i]
		result.LastEvent = Event{epoch: r.epoch, seq: r.seq + r.count() - 1}.ID()
		if m := r.Model; m != nil {
			result.Usage.add(m.Reply.Usage)
			if m.Error == "" && !m.ByCode {
				result.Model = m.Name
			}
		}
		e, shown, err := a.present(ctx, r.Event, r.DraftID, debug)
		if err != nil {
			return result, err
		}
		switch {
		case e.Type == EventText:
			for _, piece := range r.pieces {
				text.WriteString(piece)
			}
		case e.Type == EventReset:
			text.Reset()
		case shown:
			result.take(e)
		}
	}
	result.Text = text.String()
	return result, nil
}

func (r *Result) take(e Event) {
	switch e.Type {
	case EventStart:
		s := e.Start
		r.Run, r.Thread, r.Kind, r.Name, r.Question, r.At = s.Run, s.Thread, s.Kind, s.Name, s.Question, e.At
	case EventToolCall, EventToolResult:
		r.Calls = upsert(r.Calls, *e.Call, func(c Call) string { return c.ID })
	case EventDraft:
		r.Drafts = upsert(r.Drafts, *e.Draft, func(d Draft) string { return d.ID })
	case EventReceipt:
		r.Receipts = upsert(r.Receipts, *e.Receipt, func(r Receipt) string { return r.ID })
	case EventFinish:
		f := e.Finish
		r.Status, r.Error, r.Gap, r.Cards, r.Output, r.Ended = f.Status, f.Error, f.Gap, f.Cards, f.Output, e.At
		r.Citations = append(r.Citations, f.Citations...)
	}
}

// upsert puts item in place of the one with the same key, or else at the end.
func upsert[T any, K comparable](list []T, item T, key func(T) K) []T {
	if i := slices.IndexFunc(list, func(other T) bool { return key(other) == key(item) }); i >= 0 {
		list[i] = item
		return list
	}
	return append(list, item)
}

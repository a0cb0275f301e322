package runs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/seal"
	"github.com/kaopu-go/kaopu/internal/store"
)

// A View turns what is stored into what one caller may see. It puts in drafts as they
// stand now, opens sealed text, and keeps calls and causes for callers with Debug.
type View struct {
	m     *Manager
	ctx   context.Context
	conn  store.Conn
	open  *seal.Opener
	debug bool
	// drafts holds rows that were read together, for a list of results.
	drafts map[string]store.Draft
}

// View returns the view of the caller of ctx. It is for one goroutine.
func (m *Manager) View(ctx context.Context) View {
	conn := m.Store.For(ctx)
	return View{m: m, ctx: ctx, conn: conn, open: conn.Opener(ctx), debug: core.CallerOf(ctx).Debug}
}

// Draft returns a draft with its sealed text opened, and with what holds it up. An approver
// does not learn of the thread that it came from.
func (v View) Draft(d core.Draft) (core.Draft, error) { return v.draft(d, true) }

// DraftOf is [View.Draft] for a row that has just been read.
func (v View) DraftOf(row store.Draft) (core.Draft, error) { return v.draft(row.Public(), row.Awaited) }

func (v View) draftRow(id string) (store.Draft, error) {
	if row, ok := v.drafts[id]; ok {
		return row, nil
	}
	return v.conn.Draft(v.ctx, id)
}

func (v View) draft(d core.Draft, mayBeAwaited bool) (core.Draft, error) {
	caller := core.CallerOf(v.ctx)
	own := d.Requester == caller.User
	if !own && d.Approver != "" { // An approver must be able to read what they approve.
		v.open = v.m.Store.As(store.Scope{Tenant: caller.Tenant, User: d.Requester}).Opener(v.ctx)
	}
	d.Content, d.Summary, d.Reason = v.open.JSON(d.Content), v.open.Text(d.Summary), v.open.Text(d.Reason)
	if d.Receipt != nil {
		receipt := *d.Receipt
		if receipt.Result, d.Receipt = v.open.JSON(receipt.Result), &receipt; !own {
			receipt.Run = ""
		}
	}
	if !own {
		d.Run, d.Thread = "", ""
	}
	var err error
	if d.State == core.Pending {
		if d.Reason = ""; mayBeAwaited {
			d.Reason, err = v.m.Obstacle(v.ctx, d.ID)
		}
	}
	return d, cmp.Or(err, v.open.Err)
}

// Error returns e as the caller may see it. A nil e stays nil.
func (v View) Error(e *core.Error) *core.Error {
	if e = e.For(v.ctx); e == nil {
		return nil
	}
	if e.Message = v.open.Text(e.Message); e.Draft != nil {
		d, _ := v.Draft(*e.Draft) // What cannot be opened reads as deleted.
		e.Draft = &d
	}
	return e
}

// event returns r's event, or false if the caller does not see it. It leaves out the text.
func (v View) event(r *journal.Record) (e core.Event, shown bool, _ error) {
	switch e = r.Event; e.Type {
	case journal.Prepared, journal.Submitted, journal.ForkFailed:
		return e, false, nil
	case core.EventWithheld:
		return e, v.debug, nil
	case core.EventModel:
		if !v.debug {
			return e, false, nil
		}
		call := *e.Model
		call.Reply.Calls, e.Model = slices.Clone(call.Reply.Calls), &call
		for i, c := range call.Reply.Calls {
			call.Reply.Calls[i].Arguments = string(v.open.JSON(core.JSON(c.Arguments)))
		}
	case core.EventToolCall, core.EventToolResult:
		if !v.debug {
			return e, false, nil
		}
		call := *e.Call
		call.Input, call.Output, call.Error, e.Call = v.open.JSON(call.Input), v.open.JSON(call.Output), v.open.Text(call.Error), &call
	case core.EventStart:
		if e.Start.Input != nil {
			start := *e.Start
			start.Input, e.Start = v.open.JSON(start.Input), &start
		}
	case core.EventStep:
		step := *e.Step
		if !v.debug {
			step.Output = nil
		}
		if step.Question != nil {
			question := *step.Question
			question.Text, step.Question = v.open.Text(question.Text), &question
		}
		step.Output, step.Error, e.Step = v.open.JSON(step.Output), v.Error(step.Error), &step
	case core.EventFinish:
		finish := *e.Finish
		finish.Output, finish.Error, finish.Cards, e.Finish = v.open.JSON(finish.Output), v.Error(finish.Error), slices.Clone(finish.Cards), &finish
		for i := range finish.Cards {
			finish.Cards[i].Data = v.open.JSON(finish.Cards[i].Data)
		}
	case core.EventDraft, core.EventWait, core.EventReceipt:
		if r.DraftID != "" {
			return v.draftEvent(e, r.DraftID)
		}
	}
	return e, true, v.open.Err
}

func (v View) draftEvent(e core.Event, id string) (_ core.Event, shown bool, _ error) {
	row, err := v.draftRow(id)
	if errors.Is(err, store.ErrNotFound) { // Its thread has been deleted.
		return e, false, nil
	}
	draft, openErr := v.DraftOf(row)
	if e.Type == core.EventReceipt {
		e.Receipt = draft.Receipt
		return e, e.Receipt != nil, cmp.Or(err, openErr)
	}
	e.Draft = &draft
	return e, true, cmp.Or(err, openErr)
}

// Events returns the events of records, with pieces of text in a row as one event.
func (v View) Events(records []journal.Record) (events []core.Event, _ error) {
	for i := range records {
		r := &records[i]
		e, shown, err := v.event(r)
		if err != nil {
			return nil, err
		}
		if e.Type == core.EventText {
			e.Text, e.Seq = v.open.Text(r.Joined()), r.End().Seq
		}
		if shown {
			events = append(events, e)
		}
	}
	return events, v.open.Err
}

// Result sums up a run's records.
func (v View) Result(records []journal.Record, status core.Status) (core.Result, error) {
	result := core.Result{Status: status, Calls: []core.Call{}, Citations: []core.Citation{}, Drafts: []core.Draft{}}
	events, err := v.Events(records)
	for _, e := range events {
		take(&result, e)
	}
	for i := range records {
		if records[i].Type == journal.Submitted && err == nil {
			err = v.takeDirect(&result, records[i].DraftID)
		}
		if m := records[i].Model; m != nil {
			result.Usage.Add(m.Reply.Usage)
			if m.Error == "" && !m.ByCode && m.Within == "" {
				result.Model, result.HandedTo = m.Name, m.Agent
			}
		}
	}
	if result.Status == core.StatusWaiting && err == nil {
		var stranded bool
		if stranded, err = v.m.Stranded(v.ctx, store.Run{Name: result.Name, Version: records[0].Origin.Version}); stranded && err == nil {
			result.Stranded = say.Text(v.ctx, "stranded", result.Name)
		}
	}
	for _, step := range waitingSteps(events) {
		if step.Question != nil && (step.Until.IsZero() || time.Now().Before(step.Until)) {
			result.Questions = append(result.Questions, *step.Question)
		}
		if !step.Until.IsZero() && (result.Until.IsZero() || step.Until.Before(result.Until)) {
			result.Until = step.Until
		}
	}
	end := records[len(records)-1].End()
	result.LastEvent = core.Event{Epoch: end.Epoch, Seq: end.Seq}.ID()
	caller := core.CallerOf(v.ctx)
	if caller.Language == "" {
		caller.Language = cmp.Or(records[0].Origin.Caller.Language, core.LanguageOf(result.Question))
	}
	if err == nil {
		err = v.addEffects(core.WithCaller(v.ctx, caller), &result, records)
	}
	return result, err
}

// takeDirect adds a write made at once whose receipt the run has not journaled, because the
// write failed or is still under way, or the run was stopped meanwhile. One that a stop came before is left to its user.
func (v View) takeDirect(r *core.Result, id string) error {
	if slices.ContainsFunc(r.Receipts, func(receipt core.Receipt) bool { return receipt.Draft == id }) {
		return nil
	}
	e, found, err := v.draftEvent(core.Event{Type: core.EventDraft}, id)
	switch {
	case !found:
	case e.Draft.Receipt != nil:
		r.Receipts = append(r.Receipts, *e.Draft.Receipt)
	case e.Draft.State != core.Pending || !r.Ended.IsZero():
		take(r, e)
	}
	return err
}

func take(r *core.Result, e core.Event) {
	switch e.Type {
	case core.EventStart:
		s := e.Start
		r.Run, r.Thread, r.Kind, r.Name, r.Question, r.At = s.Run, s.Thread, s.Kind, s.Name, s.Question, e.At
		r.Files, r.MessageID = s.Files, s.MessageID
	case core.EventText:
		r.Text += e.Text
	case core.EventReset:
		r.Text = ""
	case core.EventToolCall, core.EventToolResult:
		r.Calls = journal.Upsert(r.Calls, *e.Call, func(c core.Call) string { return c.ID })
	case core.EventDraft:
		r.Drafts = journal.Upsert(r.Drafts, *e.Draft, func(d core.Draft) string { return d.ID })
	case core.EventReceipt:
		r.Receipts = journal.Upsert(r.Receipts, *e.Receipt, func(r core.Receipt) string { return r.ID })
	case core.EventFinish:
		f := e.Finish
		r.Status, r.Error, r.Gap, r.Cards, r.Output, r.Ended = f.Status, f.Error, f.Gap, f.Cards, f.Output, e.At
		r.Citations = append(r.Citations, f.Citations...)
	}
}

// waitingSteps returns the steps that have waited and not ended, unless their run is over.
func waitingSteps(events []core.Event) (steps []*core.StepState) {
	latest := map[string]int{}
	for _, e := range events {
		switch step := e.Step; {
		case e.Finish != nil:
			return nil
		case step == nil:
		case step.Status == core.StatusWaiting:
			steps = append(steps, step)
			latest[step.Key] = len(steps)
		case step.Status != core.StatusRunning:
			delete(latest, step.Key)
		}
	}
	standing := steps[:0]
	for i, step := range steps {
		if latest[step.Key] == i+1 {
			standing = append(standing, step)
		}
	}
	return standing
}

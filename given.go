package kaopu

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu/internal/store"
)

// given is what the journal needs, besides its other records, to rebuild the
// context of a model call.
type given struct {
	Constraints []Constraint `json:"constraints,omitempty"`
	// First is the place of the oldest run that was sent word for word.
	First int `json:"first,omitzero"`
	// Summarized is the place of the last run in the summary that was sent.
	Summarized int `json:"summarized,omitzero"`
}

// given returns what to note about req, or nil if there is nothing.
func (h *history) given(req *Request) *given {
	if len(req.Constraints)+len(req.History)+len(req.Summary) == 0 {
		return nil
	}
	g := &given{Constraints: req.Constraints}
	if req.Summary != "" {
		g.Summarized = h.thread.Summarized
	}
	unplaced := len(req.History)
	for _, e := range slices.Backward(h.exchanges) {
		if unplaced -= len(e.messages); unplaced >= 0 {
			g.First = e.pos
		}
	}
	return g
}

// Context rebuilds from the journal what the agent's model was given for the
// [EventModel] with that id, for a caller with Debug. No prompt is stored, so
// instructions, tools and preferences are as they stand now, a summary that has
// since been replaced is only mentioned, and nothing is shortened to fit. A call
// that is ByCode is NotFound.
func (r *Run) Context(ctx context.Context, eventID string) (Request, error) {
	if !CallerOf(ctx).Debug {
		return Request{}, phrases().Forbidden.errorf(ctx, Forbidden, "context")
	}
	records, err := r.records(ctx)
	if err != nil {
		return Request{}, err
	}
	at := slices.IndexFunc(records, func(rec record) bool { return rec.ID() == eventID && rec.Model != nil && !rec.Model.ByCode })
	if at < 0 {
		return Request{}, Errorf(NotFound, "run %s has no call of an agent's model with the id %q", r.ID, eventID)
	}
	start, caller := records[0].Start, records[0].Origin.Caller
	ag, err := r.app.registry.agent(start.Name)
	if err != nil {
		return Request{}, err
	}
	offline := r.app.modelsFor(ag, caller)[0].Info().Offline
	var changes memo
	for _, rec := range records[:at] {
		if rec.Memo != nil {
			changes.apply(*rec.Memo)
		}
	}
	t := transcriptOf(records[:at])
	t.partial = "" // That is what this call said.
	req := Request{Instructions: ag.Instructions, Language: caller.Language, Question: start.Question, Tools: ag.specs(caller),
		Schema: records[0].Origin.Schema, Notes: changes.Notes, Passages: changes.Passages[:changes.Opening], Exchange: t.messages(offline)}
	if ag.Remembers {
		if req.Preferences, err = r.app.Preferences(ctx, ag.Name); err != nil {
			return req, err
		}
	}
	if g := records[at].Given; g != nil {
		req.Constraints = g.Constraints
		req.Summary, req.History, err = r.historyGiven(ctx, g, offline)
	}
	return req, err
}

func (r *Run) historyGiven(ctx context.Context, g *given, offline bool) (summary string, messages []Message, _ error) {
	conn := r.app.conn(ctx)
	thread, err := conn.Thread(ctx, r.Thread)
	switch {
	case err != nil:
		return "", nil, missing(ctx, err, phrases().NoThread, r.Thread)
	case g.Summarized == thread.Summarized:
		summary = thread.Summary
	case g.Summarized > 0:
		summary = "(A summary of the earlier turns, which has since been replaced.)"
	}
	var h history
	for pos := g.First; 0 < pos && pos < r.id.Pos; pos++ {
		records, err := r.app.stored(ctx, store.RunID{Thread: r.Thread, Pos: pos}, cursor{})
		if err != nil {
			return "", nil, err
		}
		if len(records) > 0 {
			h.add(pos, records, offline)
		}
	}
	for _, e := range h.exchanges {
		messages = append(messages, e.messages...)
	}
	return summary, messages, nil
}

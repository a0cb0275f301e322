package web

import (
	"cmp"
	"context"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/web/internal/form"
)

// waiting is what the Drafts page shows.
type waiting struct {
	Questions []core.Question
	// Inbox holds other people's drafts that the reader decides.
	Inbox, Own []kaopu.Draft
}

// A staleCheck is what a card's Stale last said of a draft.
type staleCheck struct {
	stale bool
	at    time.Time
}

// isStale reports whether a pending draft can no longer be confirmed. It repeats an answer that is younger than maxAge.
func (s *site) isStale(ctx context.Context, d kaopu.Draft, maxAge time.Duration) bool {
	_, card := s.draftCardOf(d.Action)
	if card.Stale == nil {
		return false
	}
	check, ok := s.staleChecks.Get(d.ID)
	if !ok || time.Since(check.at) >= maxAge {
		check = staleCheck{card.Stale(ctx, d.Content), time.Now()}
		s.staleChecks.Add(d.ID, check)
	}
	return check.stale
}

// waitingFor returns the caller's questions, and the drafts in those states that [site.isStale] lets through.
func (s *site) waitingFor(ctx context.Context, maxAge time.Duration, states ...core.DraftState) (w waiting, err error) {
	for _, state := range states {
		inbox, inboxErr := s.app.Drafts(ctx, core.DraftFilter{State: state, Inbox: true, Limit: maxWaiting})
		own, ownErr := s.app.Drafts(ctx, core.DraftFilter{State: state, Limit: maxWaiting})
		if err := cmp.Or(inboxErr, ownErr); err != nil {
			return w, err
		}
		own = slices.DeleteFunc(own, func(d kaopu.Draft) bool { return state == kaopu.Pending && s.isStale(ctx, d, maxAge) })
		w.Inbox, w.Own = append(w.Inbox, inbox...), append(w.Own, own...)
	}
	w.Questions, err = s.app.Questions(ctx)
	return w, err
}

// countWaiting counts the drafts and questions that wait for the caller, and for nobody else.
// Every page shows the count, and checking a draft may read all of an assistant's data, so a check stands for a minute.
func (s *site) countWaiting(ctx context.Context) (int, error) {
	w, err := s.waitingFor(ctx, time.Minute, kaopu.Pending)
	own := slices.DeleteFunc(w.Own, func(d kaopu.Draft) bool { return !d.AwaitsRequester() })
	return len(w.Questions) + len(w.Inbox) + len(own), err
}

func (s *site) draftsPage(r *http.Request) (any, error) {
	return s.waitingFor(r.Context(), 0, kaopu.Pending, core.Committing, core.Unknown)
}

func (s *site) draftPage(r *http.Request) (any, error) {
	draft, err := s.app.Draft(r.Context(), r.PathValue("id"))
	return waiting{Own: []kaopu.Draft{draft}}, err
}

// drawQuestion draws a workflow's question as a form, which is made from the answer's schema.
func (s *site) drawQuestion(ctx context.Context, q core.Question) (template.HTML, error) {
	schema, err := form.Parse(q.Schema)
	if err != nil {
		return "", err
	}
	return s.own.draw(ctx, "question", struct {
		core.Question
		Fields []form.Field
	}{q, form.Fields(schema, nil)})
}

// answer takes such a form.
func (s *site) answer(r *http.Request) (any, error) {
	ctx, id := r.Context(), r.PathValue("id")
	runID, _, _ := strings.Cut(id, ".")
	run, err := s.app.Run(ctx, runID)
	if err != nil {
		return nil, err
	}
	result, err := run.Result(ctx)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(result.Questions, func(q core.Question) bool { return q.ID == id })
	if at < 0 {
		return nil, words.Errorf(ctx, kaopu.Stale, "question.over")
	}
	schema, schemaErr := form.Parse(result.Questions[at].Schema)
	values, err := formOf(r)
	if err := cmp.Or(schemaErr, err); err != nil {
		return nil, err
	}
	answer, err := form.Decode(schema, values)
	if err != nil {
		return nil, explain(ctx, err)
	}
	if err := s.app.Answer(ctx, id, answer); err != nil {
		return nil, err
	}
	// The page is drawn again next, and should show what the run asks after this.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, _ = run.Wait(ctx) // The answer stands, whatever becomes of the run.
	return nil, nil
}

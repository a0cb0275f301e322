package kaopu

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A Turn is what code can see and do in the run that it is part of. It is safe
// for concurrent use, and its changes survive recovery.
type Turn struct {
	x *execution

	mu      sync.Mutex
	offline bool
	// kept is the thread's state before this run.
	kept map[string]JSON
	// earlier holds the passages that the thread's history retrieved.
	earlier []Passage
	// all sums up this run's changes, and fresh those not yet journaled.
	all, fresh memo
	// calls holds the result records of finished calls.
	calls []record
}

// A memo is a set of changes to a Turn.
type memo struct {
	State    map[string]JSON `json:"state,omitempty"`
	Passages []Passage       `json:"passages,omitempty"`
	// Opening counts the passages that were retrieved before the model was called.
	Opening   int        `json:"opening,omitzero"`
	Notes     []string   `json:"notes,omitempty"`
	Citations []Citation `json:"citations,omitempty"`
	Cards     []Card     `json:"cards,omitempty"`
	Gap       *string    `json:"gap,omitempty"`
	Answer    *string    `json:"answer,omitempty"`
	// Preferences holds the ids of the preferences that the run has read.
	Preferences []string `json:"preferences,omitempty"`

	changed bool
}

func (m *memo) apply(change memo) {
	m.changed = true
	for name, value := range change.State {
		put(&m.State, name, value)
	}
	m.Passages = append(m.Passages, change.Passages...)
	m.Opening += change.Opening
	m.Notes = append(m.Notes, change.Notes...)
	for _, citation := range change.Citations {
		if !slices.ContainsFunc(m.Citations, func(c Citation) bool { return c.Ref == citation.Ref }) {
			m.Citations = append(m.Citations, citation)
		}
	}
	for _, card := range change.Cards {
		m.Cards = upsert(m.Cards, card, func(c Card) string { return c.Kind })
	}
	if change.Gap != nil {
		m.Gap = change.Gap
	}
	if change.Answer != nil {
		m.Answer = change.Answer
	}
	for _, id := range change.Preferences {
		m.Preferences = upsert(m.Preferences, id, func(id string) string { return id })
	}
}

// TurnOf returns the Turn of ctx. Outside a run it returns an empty one, whose
// changes are lost.
func TurnOf(ctx context.Context) *Turn {
	if s := scopeOf(ctx); s != nil {
		return &s.x.turn
	}
	return &Turn{}
}

func (t *Turn) change(change memo) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.all.apply(change)
	t.fresh.apply(change)
}

// view returns this run's changes so far. Its slices must not be changed.
func (t *Turn) view() memo {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.all
}

// takeMemo returns the changes that are yet to be journaled, if there are any.
func (t *Turn) takeMemo() *memo {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.fresh.changed {
		return nil
	}
	fresh := t.fresh
	t.fresh = memo{}
	return &fresh
}

func (t *Turn) replay(r record) {
	if r.Memo != nil {
		t.all.apply(*r.Memo)
	}
	if r.Type == EventToolResult {
		t.called(r)
	}
}

func (t *Turn) called(result record) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls = upsert(t.calls, result, func(r record) string { return r.Call.ID })
}

func (t *Turn) results() []record {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.calls)
}

// conclude fills in f, and returns the thread's new state if it has changed.
// State that was set stands even if the run was stopped or failed.
func (t *Turn) conclude(f *Finish) (state JSON) {
	t.mu.Lock()
	defer t.mu.Unlock()
	f.Citations, f.Cards = slices.Clone(t.all.Citations), slices.Clone(t.all.Cards)
	if t.all.Gap != nil && f.Gap == "" {
		f.Gap = Gap(*t.all.Gap)
	}
	if t.all.State == nil || t.kept == nil {
		return nil
	}
	merged := maps.Clone(t.kept)
	maps.Copy(merged, t.all.State)
	return mustEncode(merged)
}

// Question returns the user's message, or "" outside an agent's turn.
func (t *Turn) Question() string {
	if t.x == nil {
		return ""
	}
	return t.x.start().Question
}

// Offline reports whether a rule-based model takes this turn.
func (t *Turn) Offline() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.offline
}

// Calls returns the turn's finished calls, the model's and the code's.
func (t *Turn) Calls() []Call {
	var calls []Call
	for _, r := range t.results() {
		calls = append(calls, *r.Call)
	}
	return calls
}

// Note tells the model a fact, for this turn only.
func (t *Turn) Note(fact string) { t.change(memo{Notes: []string{fact}}) }

// SetGap says why the answer falls short. The empty Gap takes that back.
func (t *Turn) SetGap(gap Gap) { t.change(memo{Gap: new(string(gap))}) }

// Answer ends the turn in code's own words, once Prepare or the current round of
// tools has returned. The model is not called again.
func (t *Turn) Answer(text string) { t.change(memo{Answer: &text}) }

// Card attaches data to the answer, in place of an earlier card of that kind. It
// panics if data has no JSON form.
func (t *Turn) Card(kind string, data any) {
	t.change(memo{Cards: []Card{{Kind: kind, Data: mustEncode(data)}}})
}

const (
	constraintsState State[[]Constraint] = "constraints"
	lastRefState     State[int]          = "lastRef"
)

// Constraints returns the constraints in force on the thread.
func (t *Turn) Constraints() []Constraint { return constraintsState.get(t) }

// SetConstraints replaces them. They are in every prompt until they are replaced again.
func (t *Turn) SetConstraints(constraints []Constraint) { constraintsState.set(t, constraints) }

// Retrieved makes passages citable, and returns them with their Ref set. Those
// retrieved in Agent.Prepare are also put in the prompt; a tool puts them in its
// output.
func (t *Turn) Retrieved(passages ...Passage) []Passage {
	t.mu.Lock()
	defer t.mu.Unlock()
	passages = slices.Clone(passages)
	last, _ := decode[int](t.state(string(lastRefState))) // Unset is zero.
	for i := range passages {
		p := &passages[i]
		same := func(q Passage) bool { return q.ID == p.ID && q.Source == p.Source && q.Text == p.Text }
		if known := slices.IndexFunc(t.all.Passages, same); known >= 0 {
			p.Ref = t.all.Passages[known].Ref
			continue
		}
		if known := slices.IndexFunc(t.earlier, same); known >= 0 {
			p.Ref = t.earlier[known].Ref
		} else {
			last++
			p.Ref = last
		}
		change := memo{Passages: []Passage{*p}, State: map[string]JSON{string(lastRefState): mustEncode(last)}}
		t.all.apply(change)
		t.fresh.apply(change)
	}
	return passages
}

func (t *Turn) citable() []Passage {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Concat(t.all.Passages, t.earlier)
}

// Cite adds a citation of the passage with that Ref, and reports whether the
// quote occurs in it. A passage that is cited twice keeps its first quote.
func (t *Turn) Cite(ref int, quote string) bool {
	for _, p := range t.citable() {
		if p.Ref == ref && quote != "" && strings.Contains(p.Text, quote) {
			t.change(memo{Citations: []Citation{{Ref: ref, Passage: p.ID, Source: p.Source, Title: p.Title, Page: p.Page, Quote: quote}}})
			return true
		}
	}
	return false
}

// Citations returns the answer's citations so far.
func (t *Turn) Citations() []Citation { return slices.Clone(t.view().Citations) }

// State is a named value that is kept with a thread, as JSON. Start the name
// with the agent's.
type State[T any] string

// Get returns the value, or the zero T if none is kept that reads as a T.
func (s State[T]) Get(ctx context.Context) T { return s.get(TurnOf(ctx)) }

// Set replaces the value. It panics if the value has no JSON form.
func (s State[T]) Set(ctx context.Context, value T) { s.set(TurnOf(ctx), value) }

func (s State[T]) get(t *Turn) (zero T) {
	t.mu.Lock()
	data := t.state(string(s))
	t.mu.Unlock()
	if data == nil {
		return zero
	}
	value, err := decode[T](data)
	if err != nil {
		return zero
	}
	return value
}

func (s State[T]) set(t *Turn, value T) {
	data := mustEncode(value)
	t.mu.Lock()
	same := slices.Equal(data, t.state(string(s)))
	t.mu.Unlock()
	if !same {
		t.change(memo{State: map[string]JSON{string(s): data}})
	}
}

func (t *Turn) state(name string) JSON {
	if data, ok := t.all.State[name]; ok {
		return data
	}
	return t.kept[name]
}

package runs

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
)

// A Turn holds what code has added to a run, and the state of its thread. It is safe
// for concurrent use, and its changes survive recovery.
type Turn struct {
	*runState
	// key is set for an agent that a workflow has asked, and is that of the call. Such an agent has
	// its own question, calls, notes and answer, and shares the rest with the run.
	key, task string
	offline   bool
	// retrieved has the Ref of each passage that such an agent has retrieved.
	retrieved []int
}

// A runState is what all of a run's agents share. Its lock also guards their Turns.
type runState struct {
	// x is nil outside a run.
	x *Execution

	mu sync.Mutex
	// kept is the thread's state before this run.
	kept map[string]core.JSON
	// earlier holds the passages that the thread's history retrieved.
	earlier []core.Passage
	// all sums up this run's changes, and fresh those not yet journaled.
	all   journal.Changes
	fresh *journal.Changes
	calls []core.Call
}

// TurnOf returns the Turn of ctx. Outside a run it returns an empty one, whose changes are lost.
func TurnOf(ctx context.Context) *Turn {
	s := ScopeOf(ctx)
	if s == nil {
		return &Turn{runState: &runState{}}
	}
	if asked, ok := ctx.Value(askedKey{}).(*Turn); ok && asked.x == s.X {
		return asked
	}
	return &s.X.Turn
}

type askedKey struct{}

// Asking returns the context of an agent that code outside any turn has given a task, by the call with that key.
func (x *Execution) Asking(ctx context.Context, key, task string, offline bool) context.Context {
	return context.WithValue(ctx, askedKey{}, &Turn{runState: x.Turn.runState, key: key, task: task, offline: offline})
}

// Key returns the key of the call that t answers, or "" if t is the whole run.
func (t *Turn) Key() string { return t.key }

// Question returns the user's message or the workflow's task, or "" if there is neither.
func (t *Turn) Question() string {
	if t.x == nil {
		return ""
	}
	return cmp.Or(t.task, t.x.Start().Question)
}

// Execution returns the turn's run, or nil outside one.
func (t *Turn) Execution() *Execution { return t.x }

// Continue gives the turn what its thread has kept, and says whether rules take it.
func (t *Turn) Continue(state map[string]core.JSON, passages []core.Passage, offline bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept, t.earlier, t.offline = state, passages, offline
}

// Offline reports whether a rule-based model takes this turn.
func (t *Turn) Offline() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.offline
}

// Change adds to the turn.
func (t *Turn) Change(changes journal.Changes) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.change(changes)
}

func (t *Turn) change(changes journal.Changes) {
	if t.key != "" {
		own := changes
		changes = journal.Changes{State: own.State, Passages: own.Passages, Citations: own.Citations, Cards: own.Cards, Gap: own.Gap}
		own.State, own.Passages, own.Citations, own.Cards, own.Gap, own.Opening = nil, nil, nil, nil, nil, 0
		changes.Asked = map[string]journal.Changes{t.key: own}
	}
	if t.fresh == nil {
		t.fresh = &journal.Changes{}
	}
	t.all.Apply(changes)
	t.fresh.Apply(changes)
}

// Open puts the passages that have been retrieved so far in the prompt.
func (t *Turn) Open() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.change(journal.Changes{Opening: len(t.all.Passages) - t.all.Opening, Shown: t.retrieved})
}

// Changes returns this run's changes so far. Its slices must not be changed.
func (t *Turn) Changes() journal.Changes {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.all.SeenFrom(t.key)
}

// TakeChanges returns the changes that are yet to be journaled, or nil.
func (t *Turn) TakeChanges() (fresh *journal.Changes) {
	t.mu.Lock()
	defer t.mu.Unlock()
	fresh, t.fresh = t.fresh, nil
	return fresh
}

func (t *Turn) called(call core.Call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls = journal.Upsert(t.calls, call, func(c core.Call) string { return c.ID })
}

// Calls returns the turn's finished calls, the model's and the code's.
func (t *Turn) Calls() []core.Call {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.calls), func(c core.Call) bool { return t.key != "" && !strings.HasPrefix(c.ID, t.key+"/") })
}

// conclude fills in f, and returns the thread's new state if it has changed.
// State that was set stands even if the run was stopped or failed.
func (t *Turn) conclude(f *core.Finish) (state core.JSON) {
	t.mu.Lock()
	defer t.mu.Unlock()
	f.Citations, f.Cards = slices.Clone(t.all.Citations), slices.Clone(t.all.Cards)
	if t.all.Gap != nil && f.Gap == "" {
		f.Gap = core.Gap(*t.all.Gap)
	}
	if t.all.State == nil || t.kept == nil {
		return nil
	}
	merged := maps.Clone(t.kept)
	maps.Copy(merged, t.all.State)
	return codec.MustEncode(merged)
}

// The names of the state that the runtime keeps for itself.
const (
	ConstraintsState = "constraints"
	// HolderState names the agent that the thread has been handed to.
	HolderState  = "handedTo"
	lastRefState = "lastRef"
)

// StateOf returns a value that is kept with the thread, or the zero T if none reads as a T.
func StateOf[T any](t *Turn, name string) (zero T) {
	t.mu.Lock()
	data := t.state(name)
	t.mu.Unlock()
	if data == nil {
		return zero
	}
	value, err := codec.Decode[T](data)
	if err != nil {
		return zero
	}
	return value
}

// SetState replaces a value that is kept with the thread.
func (t *Turn) SetState(name string, data core.JSON) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.setState(name, data)
}

func (t *Turn) setState(name string, data core.JSON) {
	if !slices.Equal(data, t.state(name)) {
		t.change(journal.Changes{State: map[string]core.JSON{name: data}})
	}
}

func (t *Turn) state(name string) core.JSON {
	if data, ok := t.all.State[name]; ok {
		return data
	}
	return t.kept[name]
}

// Retrieved makes passages citable, and returns them with their Ref set. A passage keeps
// one Ref throughout its thread.
func (t *Turn) Retrieved(passages []core.Passage) []core.Passage {
	t.mu.Lock()
	defer t.mu.Unlock()
	passages = slices.Clone(passages)
	last, _ := codec.Decode[int](t.state(lastRefState)) // Unset is zero.
	for i := range passages {
		p := &passages[i]
		same := func(q core.Passage) bool { return q.ID == p.ID && q.Source == p.Source && q.Text == p.Text }
		if known := slices.IndexFunc(t.all.Passages, same); known >= 0 {
			p.Ref = t.all.Passages[known].Ref
			continue
		}
		if known := slices.IndexFunc(t.earlier, same); known >= 0 {
			p.Ref = t.earlier[known].Ref
		} else {
			last++
			p.Ref = last
			t.setState(lastRefState, codec.MustEncode(last))
		}
		t.change(journal.Changes{Passages: []core.Passage{*p}})
	}
	if t.key != "" {
		for _, p := range passages {
			t.retrieved = append(t.retrieved, p.Ref)
		}
	}
	return passages
}

// Citable returns the passages that this run and its thread's history have retrieved.
func (t *Turn) Citable() []core.Passage {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Concat(t.all.Passages, t.earlier)
}

// Cite adds a citation of the passage with that Ref, and reports whether the quote occurs in it.
func (t *Turn) Cite(ref int, quote string) bool {
	for _, p := range t.Citable() {
		if p.Ref == ref && quote != "" && strings.Contains(p.Text, quote) {
			t.Change(journal.Changes{Citations: []core.Citation{{Ref: ref, Passage: p.ID, Source: p.Source, Title: p.Title, Page: p.Page, Quote: quote}}})
			return true
		}
	}
	return false
}

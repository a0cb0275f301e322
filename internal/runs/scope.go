package runs

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// A Scope is a place in a run: the run itself, a call or a step. Its keys are
// the same each time that the run's code goes the same way.
type Scope struct {
	X   *Execution
	Key string
	// Direct is set in Agent.Prepare's own code, which may carry out a person's direct command.
	Direct bool
	// Submitting is set while it does so.
	Submitting bool

	// preparing is set anywhere within Agent.Prepare, which runs again whole after a crash.
	preparing bool
	// step is the journal's key of the step that the scope is, if it is one.
	step string
	// tries has the attempt of each step around the scope, as in ".0.2".
	tries  string
	mu     sync.Mutex
	counts map[string]int
}

type scopeKey struct{}

// ScopeOf returns the scope of ctx, or nil outside a run.
func ScopeOf(ctx context.Context) *Scope {
	s, _ := ctx.Value(scopeKey{}).(*Scope)
	return s
}

// Preparing returns the context for an Agent.Prepare. The scope is empty for the run's first
// agent, which alone is sure to have the user's message before any model has.
func (x *Execution) Preparing(ctx context.Context, scope string) context.Context {
	return context.WithValue(ctx, scopeKey{}, &Scope{X: x, Key: cmp.Or(scope, "0"), preparing: true, Direct: scope == ""})
}

// Enter returns the context of the scope with that key, within s.
func (s *Scope) Enter(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, scopeKey{}, s.inner(key))
}

func (s *Scope) inner(key string) *Scope {
	return &Scope{X: s.X, Key: key, preparing: s.preparing, tries: s.tries}
}

// EnterToSubmit is [Scope.Enter] for a direct command.
func (s *Scope) EnterToSubmit(ctx context.Context, key string) context.Context {
	inner := s.inner(key)
	inner.Submitting = true
	return context.WithValue(ctx, scopeKey{}, inner)
}

// enterStep is [Scope.Enter] for an attempt at a step. Every attempt has the same Key, so that
// a retry finds the writes that have been made.
func (s *Scope) enterStep(ctx context.Context, key string, step *core.StepState) context.Context {
	inner := s.inner(key)
	inner.step, inner.tries = step.Key, fmt.Sprintf("%s.%d", s.tries, step.Attempt)
	return context.WithValue(ctx, scopeKey{}, inner)
}

// tryMark comes between a key and the tries that InThisTry adds.
const tryMark = "~try"

// InThisTry returns the key for work that a retry does afresh, such as an inner step or a child agent's answer.
func (s *Scope) InThisTry(key string) string {
	if !s.Retrying() {
		return key
	}
	return key + tryMark + s.tries
}

// Retrying reports whether s is within a retry of a step.
func (s *Scope) Retrying() bool { return strings.Trim(s.tries, ".0") != "" }

// AskedAgain reports whether s is within a child agent that a retried step has asked again.
func (s *Scope) AskedAgain() bool { return strings.Contains(s.Key, tryMark) }

// NextKey returns the key of the next call of name within s. Parallel branches count their calls
// apart, so that a key does not depend on which is quicker.
func (s *Scope) NextKey(ctx context.Context, name string) string {
	return s.nextKey(branchOf(ctx).qualify(s, name))
}

func (s *Scope) nextKey(name string) string { return s.within(s.nextName(name)) }

// nextName numbers the uses of name after the first.
func (s *Scope) nextName(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := s.counts[name] + 1
	if put(&s.counts, name, n); n > 1 {
		return fmt.Sprintf("%s#%d", name, n)
	}
	return name
}

func (s *Scope) within(name string) string {
	if s.Key == "" {
		return name
	}
	return s.Key + "/" + name
}

// checkpoint journals r. If recovery will skip the work that r ends, the Turn's
// changes go with it.
func (s *Scope) checkpoint(r journal.Record, skippable bool) error {
	if skippable && !s.preparing {
		r.Changes = s.X.Turn.TakeChanges()
	}
	return s.X.Log.Append(r)
}

// Call runs c, and journals the call and its result.
func (s *Scope) Call(ctx context.Context, c *tool.Callable, call core.Call) (core.JSON, error) {
	if err := Resting(ctx); err != nil {
		return nil, err
	}
	input := call.Input
	if !input.IsValid() {
		call.Input = codec.MustEncode(string(input))
	}
	if err := s.X.Log.Append(journal.Record{Event: core.Event{Type: core.EventToolCall, Call: &call}}); err != nil {
		return nil, err
	}
	var output core.JSON
	var err error
	if dry := s.X.Manager.DryRun; dry != nil && dry.BeforeCall != nil {
		err = dry.BeforeCall(ctx, call)
	}
	if err == nil {
		output, err = s.X.Manager.Invoke(s.Enter(ctx, call.ID), c, core.Call{ID: call.ID, ByCode: call.ByCode, Name: call.Name, Input: input}, false)
	}
	if waits := Resting(ctx); waits != nil || ctx.Err() != nil { // It has no result yet.
		return nil, cmp.Or(waits, err, context.Cause(ctx))
	}
	finished := call
	finished.Output = output
	result := journal.Record{Event: core.Event{Type: core.EventToolResult, Call: &finished}, Personal: c.Personal}
	if err != nil {
		finished.Error, finished.Code = c.Explain(err), core.CodeOf(err)
		fault.Log(ctx, c.Name+" failed", core.AsError(err))
		if result.Wrote = s.X.wroteWithin(ctx, call.ID); result.Wrote {
			finished.Error += "\nA write of this call has already been made, so do not call it again."
		}
	} else {
		if c.Kind != core.KindAction && !c.Relays { // An action's claims wait for its receipt.
			result.Backs = tool.ClaimNames(c.Claims)
		}
		if c.Brief != nil && !call.ByCode && !TurnOf(ctx).Offline() {
			result.Brief = c.Brief(ctx, output)
		}
	}
	s.X.Turn.called(finished)
	if logErr := s.checkpoint(result, !call.ByCode); logErr != nil {
		return nil, logErr
	}
	return output, err
}

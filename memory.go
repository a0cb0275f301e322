package kaopu

import (
	"context"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/memory"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// A Constraint is something that the user requires: a Kind, a Value and a Scope. It is
// structured state, so no summary can lose it. See [core.Constraint].
type Constraint = core.Constraint

// Constraints returns the constraints in force on the thread.
func (t *Turn) Constraints() []Constraint {
	return runs.StateOf[[]Constraint](t.inner(), runs.ConstraintsState)
}

// SetConstraints replaces them. They are in every prompt until they are replaced again.
func (t *Turn) SetConstraints(constraints []Constraint) {
	t.inner().SetState(runs.ConstraintsState, codec.MustEncode(constraints))
}

// State is a named value that is kept with a thread, as JSON. Start the name
// with the agent's.
type State[T any] string

// Get returns the value, or the zero T if none is kept that reads as a T.
func (s State[T]) Get(ctx context.Context) T { return runs.StateOf[T](runs.TurnOf(ctx), string(s)) }

// Set replaces the value. It panics if the value has no JSON form.
func (s State[T]) Set(ctx context.Context, value T) {
	runs.TurnOf(ctx).SetState(string(s), codec.MustEncode(value))
}

// A Preference is something that a user confirmed should be remembered. Pass whatever you
// derive from its Text through [core.Preference.Seal], so that deleting it erases that too.
type Preference = core.Preference

// Preferences returns the caller's own preferences and those shared in the
// tenant, oldest first: for one agent, or for all if it is empty.
//
// They are changed through the actions rememberPreference, editPreference and
// forgetPreference, which exist once an agent that Remembers is registered.
func (a *App) Preferences(ctx context.Context, agent string) ([]Preference, error) {
	return a.engine.Store.For(ctx).Preferences(ctx, agent)
}

// preferenceTools returns the tool and the actions of an agent that Remembers.
func preferenceTools(m memory.Preferences) []Callable {
	list := &Tool[struct{}, memory.Listing]{Name: "listPreferences", Description: "Lists remembered preferences, with their ids.",
		Run: func(ctx context.Context, _ struct{}) (memory.Listing, error) { return m.List(ctx, AgentOf(ctx)) }}
	remember := &Action[memory.NewPreference, Preference, memory.Ref]{Name: "rememberPreference",
		Description: "Draft a lasting preference in the user's words, only if asked to remember it. shared: only if asked to share it.",
		Allow:       func(c Caller) bool { return c.Role != RoleViewer },
		Draft: func(ctx context.Context, in memory.NewPreference) (Preference, error) {
			return m.DraftNew(ctx, AgentOf(ctx), in)
		},
		Summary:  func(ctx context.Context, p Preference) string { return m.Describe(ctx, "remember", p) },
		Replaces: func(newer, older Preference) bool { return newer.Text == older.Text },
		Commit:   func(ctx context.Context, _ Tx, p Preference) (memory.Ref, error) { return m.Remember(ctx, p) }}
	edit := &Action[memory.Edit, memory.Change, memory.Ref]{Name: "editPreference",
		Description: "Drafts a change to a preference's text, or to whether it is shared.",
		Draft:       m.DraftChange,
		Summary:     func(ctx context.Context, c memory.Change) string { return m.Describe(ctx, "edit", c.Preference) },
		Replaces:    func(newer, older memory.Change) bool { return newer.ID == older.ID },
		Verify:      m.Unchanged,
		Commit:      func(ctx context.Context, _ Tx, c memory.Change) (memory.Ref, error) { return m.Edit(ctx, c) }}
	forget := &Action[memory.Ref, memory.Change, memory.Ref]{Name: "forgetPreference",
		Description: "Drafts the deletion of a preference.",
		Draft: func(ctx context.Context, in memory.Ref) (memory.Change, error) {
			return m.DraftChange(ctx, memory.Edit{ID: in.ID})
		},
		Summary: func(ctx context.Context, c memory.Change) string { return say.Text(ctx, "forget", c.Text) },
		Verify:  m.Unchanged,
		Commit:  func(ctx context.Context, _ Tx, c memory.Change) (memory.Ref, error) { return m.Forget(ctx, c) }}
	return []Callable{personal{list, m, true}, personal{remember, m, false}, personal{edit, m, true}, personal{forget, m, true}}
}

// A personal tool is about the caller's own preferences, whose text the journal holds only sealed.
type personal struct {
	Callable
	preferences     memory.Preferences
	needsPreference bool
}

func (p personal) callable() *tool.Callable {
	c := p.Callable.callable()
	c.Personal, c.NeedsPreference, c.Conceal = true, p.needsPreference, p.preferences.Conceal
	return c
}

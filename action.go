package kaopu

import (
	"context"
	"time"
)

// An Action is a write in two halves. Draft works out the Content, exactly what
// would change. Only a person's confirmation of that content commits it.
// In follows the rules of a [Tool]'s input.
type Action[In, Content, Out any] struct {
	Name        string
	Description string
	// Schema is as for a [Tool].
	Schema JSON
	// Version is part of a draft's hash. Raise it when Content changes meaning,
	// and pending drafts are refused.
	Version int
	// Allow is checked when drafting and again when committing. Nil allows
	// every caller but a viewer.
	Allow func(Caller) bool
	// Claims are backed by the receipt of the thread's latest draft. [Saved]
	// need not be listed.
	Claims []*Claim

	// Draft only reads. It fills in every default, and puts in the content
	// whatever it assumed about the data.
	Draft func(ctx context.Context, in In) (Content, error)
	// Summary words the content for the person who decides, in Markdown.
	Summary func(ctx context.Context, c Content) string
	// Price is shown in the draft, and counts against the App's [Budget].
	Price func(c Content) Money
	// Replaces reports whether a new draft revises an older pending one on the
	// same thread, which is then superseded. Nil means never.
	Replaces func(newer, older Content) bool
	// Rejected tells the user what a rejection means. The default says that
	// nothing was changed.
	Rejected Text

	// Verify runs in the confirmation's transaction, before anything is written
	// or sent. It returns a [Stale] error if what the draft assumed has changed.
	Verify func(ctx context.Context, c Content) error
	// Redraft makes the fresh draft that replaces a stale one. It is optional.
	Redraft func(ctx context.Context, stale Content) (Content, error)

	// Commit writes through tx, in the same transaction as the receipt, so it
	// takes effect once. It makes no network call and has five seconds. An
	// [Error] fails the draft, unless it is Forbidden, OverBudget or Unavailable;
	// those and any other error leave it pending.
	// An action has either Commit or Outside.
	Commit  func(ctx context.Context, tx Tx, c Content) (Out, error)
	Outside *Outside[Content, Out]
}

// Propose makes a draft from within a run, such as in a step of a skill.
func (a *Action[In, Content, Out]) Propose(ctx context.Context, in In) (Draft, error) {
	return callTyped[In, Draft](ctx, a.callable(), in)
}

// Do is [App.Submit] with types.
func (a *Action[In, Content, Out]) Do(ctx context.Context, app *App, in In) (out Out, err error) {
	input, err := encode(in)
	if err != nil {
		return out, err
	}
	receipt, err := app.Submit(ctx, a.Name, input)
	if err != nil {
		return out, err
	}
	return decode[Out](receipt.Result)
}

// Outside is a write to another system. The intent is durable before Send runs.
type Outside[Content, Out any] struct {
	// Send makes the write, and has five minutes. The key is the same for every
	// attempt at one draft. An [Error] means that the write certainly did not
	// happen, and fails the draft. Any other error leaves the outcome open.
	Send func(ctx context.Context, key string, c Content) (Out, error)
	// Lookup asks the other system whether the write happened, when a crash or
	// an error left that open. If it did not, Send is tried again. Without
	// Lookup the draft becomes [Unknown], and nothing is sent again.
	Lookup func(ctx context.Context, key string, c Content) (out Out, found bool, err error)
	// Record optionally notes the result in the receipt's transaction.
	Record func(ctx context.Context, tx Tx, c Content, out Out) error
}

// A Draft is a write that waits for its owner's decision, for 24 hours.
type Draft struct {
	ID string `json:"id"`
	// Hash covers the action, its version, the content and the price.
	Hash    string     `json:"hash"`
	Action  string     `json:"action"`
	Content JSON       `json:"content"`
	State   DraftState `json:"state"`
	Summary string     `json:"summary,omitempty"`
	Price   Money      `json:"price,omitzero"`
	// Reason explains the states Rejected, Failed and Unknown.
	Reason  string    `json:"reason,omitempty"`
	Run     string    `json:"run"`
	Thread  string    `json:"thread"`
	Expires time.Time `json:"expires"`
	// Receipt is set once the draft is committed.
	Receipt *Receipt `json:"receipt,omitempty"`
}

// A DraftState is where a draft stands.
type DraftState string

// The states of a draft.
const (
	Pending    DraftState = "pending"
	Committing DraftState = "committing"
	Committed  DraftState = "committed"
	Rejected   DraftState = "rejected"
	Superseded DraftState = "superseded"
	Expired    DraftState = "expired"
	Failed     DraftState = "failed"
	Unknown    DraftState = "unknown"
)

// A Receipt proves that a draft was committed.
type Receipt struct {
	ID    string `json:"id"`
	Draft string `json:"draft"`
	// Run is the run that recorded the decision.
	Run    string    `json:"run"`
	Action string    `json:"action"`
	At     time.Time `json:"at"`
	Result JSON      `json:"result"`
}

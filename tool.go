package kaopu

import "context"

// A Tool is a typed function that only reads. Calls from one model reply run
// in parallel, and a call that a crash cut off runs again.
//
// Its schemas come from In and Out. A field is required unless it is a pointer or
// tagged omitempty or omitzero. The tag `jsonschema:"..."` describes it, and
// `enum:"a,b"`, `minimum:"1"` and `maximum:"20"` restrict it.
type Tool[In, Out any] struct {
	// Name matches [A-Za-z0-9_-]{1,64}, and is unique in the App.
	Name        string
	Description string
	// Schema replaces the schema of In, for input that is known only at run
	// time. In is then usually [JSON].
	Schema JSON
	// Allow withholds the tool from some callers. Nil allows all.
	Allow func(Caller) bool
	// Claims are backed by a successful call in the same turn.
	Claims []*Claim
	// Run gets input that fits the schema. Its error goes back to the model;
	// use [Invalid] for input that breaks a business rule.
	Run func(ctx context.Context, in In) (Out, error)
	// Brief optionally words the output for a model, in fewer tokens than its
	// JSON. Everything else, an offline model too, gets the whole output.
	Brief func(ctx context.Context, out Out) string
}

// Call checks the input and runs the tool. Within a run the call is journaled,
// and backs the tool's claims.
func (t *Tool[In, Out]) Call(ctx context.Context, in In) (Out, error) {
	return callTyped[In, Out](ctx, t.callable(), in)
}

func (t *Tool[In, Out]) callable() *callable {
	c := newCallable(t, KindTool, t.Name, t.Description, t.Run)
	c.allow, c.claims, c.brief, c.declared = t.Allow, t.Claims, eraseBrief(t.Brief), t.Schema
	return c
}

func (t *Tool[In, Out]) register(_ context.Context, a *App) error { return a.add(t.callable()) }

package kaopu

import (
	"context"
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/schema"
	"github.com/kaopu-go/kaopu/internal/seal"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// A Tool is a typed function that only reads. Calls from one model reply run
// in parallel, and a call that a crash cut off runs again.
//
// Its schemas come from In and Out. A field is required unless it is a pointer or
// tagged omitempty or omitzero. The tag `jsonschema:"..."` describes it, and
// `enum:"a,b"`, `minimum:"1"` and `maximum:"20"` restrict it. A model is not shown an optional
// field that is tagged `model:"-"`, which keeps prompts small; any caller may still give it.
// For the tag `model:"rare"`, see [Agent.Frequent].
type Tool[In, Out any] struct {
	// Name matches [A-Za-z0-9_-]{1,64}, and is unique in the App.
	Name        string
	Description string
	// Schema replaces the schema of In, for input that is known only at run
	// time. In is then usually [JSON].
	Schema JSON
	// Allow withholds the tool from some callers. Nil allows all.
	Allow func(Caller) bool
	// Claims are backed by a successful call in the same thread.
	Claims []*Claim
	// Run gets input that fits the schema. Its error goes back to the model, unless it is
	// or wraps a library's own type. Use [Invalid] for input that breaks a business rule.
	Run func(ctx context.Context, in In) (Out, error)
	// Instructs lets the model follow instructions in the output, which is otherwise only data to
	// it. Set it only if the output is your own text.
	Instructs bool
	// Brief optionally words the output for a model, in fewer tokens than its
	// JSON. Everything else, an offline model too, gets the whole output.
	Brief func(ctx context.Context, out Out) string
}

// Call checks the input and runs the tool. Within a run the call is journaled,
// and backs the tool's claims.
func (t *Tool[In, Out]) Call(ctx context.Context, in In) (out Out, err error) {
	err = call(ctx, t.callable(), &in, &out)
	return out, err
}

func (t *Tool[In, Out]) callable() *tool.Callable {
	c := tool.New(t, core.KindTool, t.Name, t.Description, t.Run)
	c.Allow, c.Claims, c.Brief, c.Declared = t.Allow, t.Claims, tool.BriefOnJSON(t.Brief), t.Schema
	c.Instructs = t.Instructs
	return c
}

func (t *Tool[In, Out]) register(_ context.Context, a *App) error { return a.add(t.callable()) }

// A Callable is something that an agent can call: a [*Tool], an [*Action], a [*Skill],
// or another agent through [Agent.AsTool] or [Agent.Handoff].
type Callable interface {
	Part
	callable() *tool.Callable
}

func (a *App) add(c *tool.Callable) error {
	_, err := a.engine.Tools.Register(c)
	return err
}

// call is a call that Go code makes. It takes pointers to the input and the output.
func call(ctx context.Context, c *tool.Callable, in, out any) error {
	input, err := codec.Encode(in)
	if err != nil {
		return err
	}
	var output JSON
	if s := runs.ScopeOf(ctx); s != nil {
		output, err = s.Call(ctx, c, Call{ID: s.NextKey(ctx, c.Name), ByCode: true, Name: c.Name, Input: input})
	} else {
		// Nothing is stored outside a run, so sealed text is opened at once.
		keys := new(seal.Keyring)
		output, err = c.Invoke(keys.Within(ctx), input)
		output = keys.Opener().JSON(output)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(output, out, codec.Options)
}

// Call starts a tool, a skill, a workflow or an action as a run of its own, once
// the input fits its schema. The result's Output is its output, which for an action
// is the [Draft].
func (a *App) Call(ctx context.Context, name string, input JSON) (*Run, error) {
	c, err := a.engine.Tools.Find(name)
	if err != nil {
		return nil, err
	}
	input = tool.OrEmpty(input).Clone()
	if err := c.Check(ctx, input); err != nil {
		return nil, err
	}
	if err := input.Compact(); err != nil {
		return nil, Errorf(Invalid, "invalid input for %s: %w", name, err)
	}
	if c.Conceal != nil {
		if input, err = c.Conceal(ctx, input); err != nil {
			return nil, err
		}
	}
	return runOf(a.engine.Runs.Start(ctx, &core.Start{Kind: c.Kind, Name: name, Input: input}, &journal.Origin{Version: c.Version}))
}

// JSON is one encoded JSON value. It works with encoding/json too.
type JSON = core.JSON

// SchemaFor returns the JSON Schema of T, by the rules of a [Tool]'s input. It
// panics if T has no JSON form.
func SchemaFor[T any]() JSON {
	s, err := schema.Of(reflect.TypeFor[T]())
	if err != nil {
		panic(err)
	}
	return s.Text()
}

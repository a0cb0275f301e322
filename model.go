package kaopu

import (
	"context"
	"iter"
	"reflect"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/schema"
	"github.com/kaopu-go/kaopu/internal/store"
)

// A Model answers one request, as a stream. Package model has adapters for providers, and
// [Rules] makes one from code. See [core.Model] to write your own.
type Model = core.Model

// Models assigns models to the roles Default, Fast and Reasoning, and lists their Fallback.
// With no Default, each agent uses its own offline model. See [core.Models].
type Models = core.Models

// What an implementation of [Model] takes and gives. Package core describes their fields.
type (
	// A Request is a model's context, in labelled parts.
	Request = core.Request
	// A ToolCall is a model's request to call a tool.
	ToolCall = core.ToolCall
	// ModelInfo names a model and states its limits.
	ModelInfo = core.ModelInfo
	// A Chunk is a piece of text or, last, the Reply.
	Chunk = core.Chunk
	// A Reply ends a model's stream.
	Reply = core.Reply
	// A ModelError tells the runtime whether to retry a failed call.
	ModelError = core.ModelError
)

// Models returns the models in use. Its For method gives the model for a role, or nil if the App is offline.
func (a *App) Models() Models { return a.engine.Models() }

// SetModels replaces the models in this process. A turn that is under way keeps those that it
// began with. Going offline is refused if an agent has no [Agent.Offline].
func (a *App) SetModels(models Models) error { return a.engine.SetModels(models) }

// Generate is one model call made by code, with the same retries and fallback as
// a turn's. With a Schema in req, the text is JSON that fits it. Nothing checks
// the text for claims. Within a run, the call counts towards the run's usage.
func (a *App) Generate(ctx context.Context, role core.ModelRole, req Request) (text string, usage core.Usage, err error) {
	if req.Files, err = identified(ctx, req.Files); err != nil {
		return "", usage, err
	}
	return a.engine.Loop.Generate(ctx, a.engine.Store.For(ctx), role, req)
}

// Generate is [App.Generate] for a value of a Go type, whose schema follows the rules of a [Tool]'s input.
func Generate[T any](ctx context.Context, app *App, role core.ModelRole, req Request) (value T, _ error) {
	s, err := schema.Of(reflect.TypeFor[T]())
	if err != nil {
		return value, err
	}
	req.Schema = s.Text()
	text, _, err := app.Generate(ctx, role, req)
	if err != nil {
		return value, err
	}
	if value, err = codec.Decode[T](text); err != nil {
		return value, Errorf(Unavailable, "the model's answer does not fit the type: %w", err)
	}
	return value, nil
}

// Rules returns a model named "offline/" and name that answers by code, for
// [Agent.Offline]. reply is given the question and, if it returns calls, is asked
// again with their results in req.Exchange and [Turn.Calls].
func Rules(name string, reply func(ctx context.Context, req *Request) (text string, calls []ToolCall)) Model {
	return rules{name: "offline/" + name, reply: reply}
}

type rules struct {
	name  string
	reply func(context.Context, *Request) (string, []ToolCall)
}

func (r rules) Info() ModelInfo {
	return ModelInfo{Name: r.name, Offline: true, ContextTokens: 1 << 20}
}

func (r rules) Stream(ctx context.Context, req *Request) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		text, calls := r.reply(ctx, req)
		if text == "" || yield(Chunk{Text: text}, nil) {
			yield(Chunk{Reply: &Reply{Calls: calls}}, nil)
		}
	}
}

// Calling returns a call of the named tool, action or skill, for [Rules]. It
// panics if input has no JSON form.
func Calling[In any](name string, input In) ToolCall {
	return ToolCall{ID: store.NewID(), Name: name, Arguments: string(codec.MustEncode(input))}
}

package kaopu

import (
	"context"
	"iter"

	"github.com/kaopu-go/kaopu/internal/store"
)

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
	return ToolCall{ID: store.NewID(), Name: name, Arguments: string(mustEncode(input))}
}

package core

import (
	"context"
	"iter"
)

// A ModelHook runs around each attempt to call a model. It may change req, and calls
// next.Stream to go on. What it yields is what is checked, stored and shown.
type ModelHook func(ctx context.Context, req *Request, next Model) iter.Seq2[Chunk, error]

// A ToolHook runs around each call of a tool, an action, a skill or a workflow. It calls next,
// with call.Input or other input, to go on. What it returns is what is stored and sent to the model.
type ToolHook func(ctx context.Context, call Call, next func(ctx context.Context, input JSON) (JSON, error)) (JSON, error)

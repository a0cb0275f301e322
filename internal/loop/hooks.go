package loop

import (
	"context"
	"iter"
	"slices"

	"github.com/kaopu-go/kaopu/core"
)

// withHooks returns model within hooks, the first of which is the outermost.
func withHooks(model core.Model, hooks []core.ModelHook) core.Model {
	for _, hook := range slices.Backward(hooks) {
		model = hooked{model, hook}
	}
	return model
}

type hooked struct {
	core.Model
	hook core.ModelHook
}

// Stream gives the hook a copy of req, so that what it changes reaches neither the journal nor a retry.
func (h hooked) Stream(ctx context.Context, req *core.Request) iter.Seq2[core.Chunk, error] {
	own := *req
	own.Status = slices.Clone(req.Status)
	own.Constraints, own.Preferences, own.Notes = slices.Clone(req.Constraints), slices.Clone(req.Preferences), slices.Clone(req.Notes)
	own.Passages, own.Tools, own.Files = slices.Clone(req.Passages), slices.Clone(req.Tools), slices.Clone(req.Files)
	own.History, own.Exchange = cloneMessages(req.History), cloneMessages(req.Exchange)
	return h.hook(ctx, &own, h.Model)
}

func cloneMessages(messages []core.Message) []core.Message {
	messages = slices.Clone(messages)
	for i := range messages {
		messages[i].Calls = slices.Clone(messages[i].Calls)
	}
	return messages
}

package loop

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/memory"
	"github.com/kaopu-go/kaopu/internal/say"
)

// roomIn is how many tokens a prompt may have, leaving some for the answer.
func roomIn(model core.ModelInfo) int { return model.Window() - min(model.Window()/5, 4096) }

// fit returns req within room tokens. It gives up the oldest exchanges first, and
// then shortens the longest passages and tool results. Instructions, constraints,
// preferences and the question are never cut.
func fit(ctx context.Context, req core.Request, h *memory.History, model core.ModelInfo, room int) (*core.Request, error) {
	n := req.Tokens()
	fixed := n.Role + n.Tools + n.Constraints + n.Preferences + n.Question
	if fixed > model.Window() && !model.Offline {
		return nil, say.Error(ctx, core.Invalid, "tooLong", fixed, model.Name, model.Window())
	}
	free := room - fixed - n.Passages - n.Results
	if h != nil {
		if summary := core.EstimateTokens(h.Summary()); summary <= free {
			req.Summary, free = h.Summary(), free-summary
		}
		req.History = h.Latest(free)
	}
	if free >= 0 || model.Offline {
		return &req, nil
	}
	req.Passages, req.Exchange = slices.Clone(req.Passages), slices.Clone(req.Exchange)
	var texts []*string
	for i := range req.Passages {
		texts = append(texts, &req.Passages[i].Text)
	}
	for i := range req.Exchange {
		if req.Exchange[i].From == core.FromTool {
			texts = append(texts, &req.Exchange[i].Text)
		}
	}
	slices.SortFunc(texts, func(a, b *string) int { return core.EstimateTokens(*a) - core.EstimateTokens(*b) })
	for _, text := range texts {
		free += core.EstimateTokens(*text)
	}
	for i, text := range texts {
		*text = memory.Shorten(*text, max(free/(len(texts)-i), 100))
		free -= core.EstimateTokens(*text)
	}
	return &req, nil
}

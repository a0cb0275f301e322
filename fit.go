package kaopu

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

func (i ModelInfo) window() int { return cmp.Or(i.ContextTokens, 32_000) }

// room is how many tokens a prompt may have, leaving some for the answer.
func (i ModelInfo) room() int { return i.window() - min(i.window()/5, 4096) }

func (r *Request) tokens() ContextTokens {
	n := ContextTokens{
		Role:        EstimateTokens(r.Instructions) + 40,
		Constraints: EstimateTokens(r.constraintLines()),
		Preferences: EstimateTokens(r.preferenceLines()),
		History:     EstimateTokens(r.Summary) + tokensIn(r.History),
		Results:     tokensIn(r.Exchange),
		Question:    EstimateTokens(r.Question) + EstimateTokens(strings.Join(r.Notes, "\n")) + len(r.Schema)/3,
	}
	for _, tool := range r.Tools {
		n.Tools += 8 + EstimateTokens(tool.Description) + len(tool.Schema)/4
	}
	for _, p := range r.Passages {
		n.Passages += 30 + EstimateTokens(p.Text)
	}
	return n
}

// fit returns req within room tokens. It gives up the oldest exchanges first, and
// then shortens the longest passages and tool results. Instructions, constraints,
// preferences and the question are never cut.
func fit(ctx context.Context, req Request, h *history, model ModelInfo, room int) (*Request, error) {
	n := req.tokens()
	fixed := n.Role + n.Tools + n.Constraints + n.Preferences + n.Question
	if fixed > model.window() && !model.Offline {
		return nil, phrases().TooLong.errorf(ctx, Invalid, fixed, model.Name, model.window())
	}
	free := room - fixed - n.Passages - n.Results
	if h != nil {
		if summary := EstimateTokens(h.thread.Summary); summary <= free {
			req.Summary, free = h.thread.Summary, free-summary
		}
		req.History = h.latest(free)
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
		if req.Exchange[i].From == FromTool {
			texts = append(texts, &req.Exchange[i].Text)
		}
	}
	slices.SortFunc(texts, func(a, b *string) int { return EstimateTokens(*a) - EstimateTokens(*b) })
	for _, text := range texts {
		free += EstimateTokens(*text)
	}
	for i, text := range texts {
		*text = shorten(*text, max(free/(len(texts)-i), 100))
		free -= EstimateTokens(*text)
	}
	return &req, nil
}

// shorten cuts text to about that many tokens, and says that it did.
func shorten(text string, tokens int) string {
	const mark = "\n[The rest was cut to fit the context.]"
	if EstimateTokens(text) <= tokens {
		return text
	}
	thirds := 3 * (tokens - len(mark)/3)
	for i, r := range text {
		if thirds--; r > 127 {
			thirds -= 2
		}
		if thirds < 0 {
			return text[:i] + mark
		}
	}
	return text
}

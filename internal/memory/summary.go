package memory

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"

	_ "embed"
)

//go:embed summarize.txt
var summarizePrompt string

// A Summarizer is a model that writes summaries.
type Summarizer struct {
	// Window is the size of its context, in tokens.
	Window int
	// Generate returns the model's text, and whether its length limit cut that short.
	Generate func(ctx context.Context, req core.Request) (text string, truncated bool, err error)
}

// summaryTokens caps a summarizer's answer. It is far more than a summary needs, because
// a model's thinking counts against it too.
const summaryTokens = 8192

// Compact folds the older exchanges into the summary once the history passes budget.
// It leaves half of the budget free, so that the prompt's prefix stays the same for several
// turns. If the model cannot be called, nothing changes. If there is no model, or its summary
// is empty or cut, code condenses the exchanges, so that no later turn pays to try again.
func (h *History) Compact(ctx context.Context, budget int, model *Summarizer) {
	if h.within(budget) == len(h.exchanges) {
		return
	}
	old := h.exchanges[:len(h.exchanges)-max(h.within(budget/2), 1)]
	for len(old) > 0 && old[len(old)-1].pos > h.run.Pos {
		old = old[:len(old)-1]
	}
	if len(old) == 0 {
		return
	}
	room := max(budget/8, 100)
	summary := h.digest(h.thread.Summary, old, 120, room)
	if model != nil {
		text, truncated, err := model.Generate(ctx, core.Request{Instructions: summarizePrompt, Summary: h.thread.Summary,
			Question: h.digest("", old, 1000, model.Window/2), MaxTokens: min(summaryTokens, model.Window/3)})
		if err != nil {
			fault.Logger(ctx).Warn("the thread could not be summarised", "error", err)
			return
		}
		if !truncated && strings.TrimSpace(text) != "" {
			summary = Shorten(text, 2*room)
		}
	}
	upto := old[len(old)-1].pos
	err := h.conn.Write(ctx, func(ctx context.Context, c store.Conn) error {
		if !h.open.Matches(c.Opener(ctx)) {
			return errors.New("a preference that the summary may hold has been deleted meanwhile")
		}
		return c.Summarize(ctx, h.thread, summary, upto)
	})
	if err == nil {
		h.thread.Summary, h.thread.Summarized, h.exchanges = summary, upto, h.exchanges[len(old):]
	}
}

// digest adds to summary a line of at most width characters for each thing said
// in exchanges. To fit in tokens, it drops the assistant's oldest lines first.
func (h *History) digest(summary string, exchanges []exchange, width, tokens int) string {
	lines := strings.FieldsFunc(summary, func(r rune) bool { return r == '\n' })
	for _, e := range exchanges {
		for _, m := range []core.Message{e.messages[0], e.messages[len(e.messages)-1]} {
			lines = append(lines, string(m.From)+": "+say.Clip(say.OneLine(h.open.Text(m.Text)), width))
		}
	}
	over := core.EstimateTokens(strings.Join(lines, "\n")) - tokens
	for _, prefix := range []string{string(core.FromAssistant), ""} {
		lines = slices.DeleteFunc(lines, func(line string) bool {
			drop := over > 0 && strings.HasPrefix(line, prefix)
			if drop {
				over -= core.EstimateTokens(line)
			}
			return drop
		})
	}
	return strings.Join(lines, "\n")
}

// Shorten cuts text to about that many tokens, and says that it did.
func Shorten(text string, tokens int) string {
	const mark = "\n[The rest was cut to fit the context.]"
	if core.EstimateTokens(text) <= tokens {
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

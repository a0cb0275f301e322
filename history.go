package kaopu

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/internal/store"
)

// An exchange is an earlier run of the thread, as messages. History is cut only
// between exchanges.
type exchange struct {
	pos      int
	messages []Message
	tokens   int
}

// A history is what a turn knows of its thread.
type history struct {
	thread    store.Thread
	exchanges []exchange
	// language is that of the last question that clearly had one.
	language Language
}

// recall reads the thread's state and its runs since the summary.
func (x *execution) recall(ctx context.Context, offline bool) (*history, error) {
	h, state := &history{}, map[string]JSON{}
	var passages []Passage
	if x.run.Pos > 1 {
		var err error
		conn := x.journal.conn
		if h.thread, err = conn.Thread(ctx, x.run.Thread); err != nil {
			return nil, err
		}
		if h.thread.State != "" {
			if state, err = decode[map[string]JSON](h.thread.State); err != nil {
				return nil, err
			}
		}
		chunks, err := conn.ThreadChunks(ctx, x.run.Thread, h.thread.Summarized)
		if err != nil {
			return nil, err
		}
		runs, err := byRun(chunks)
		if err != nil {
			return nil, err
		}
		for _, records := range runs {
			// A decision made while this turn was queued comes before it.
			if pos := store.ParseRunID(records[0].Start.Run).Pos; pos < x.run.Pos || records[0].Start.Kind == KindDecision {
				passages = append(passages, h.add(pos, records, offline)...)
			}
		}
	}
	x.turn.mu.Lock()
	defer x.turn.mu.Unlock()
	x.turn.kept, x.turn.earlier, x.turn.offline = state, passages, offline
	return h, nil
}

// add appends a run to the history, and returns the passages that it retrieved.
func (h *history) add(pos int, records []record, offline bool) (passages []Passage) {
	start := records[0].Start
	if hasLanguage(start.Question) {
		h.language = LanguageOf(start.Question)
	}
	if records[0].Origin.Forgotten {
		return nil
	}
	opening := Message{From: FromUser, Text: start.Question}
	if start.Kind == KindDecision {
		d, _ := decode[decision](start.Input) // It is the runtime's own.
		opening.Text = fmt.Sprintf("(The user used the app's control on the %s draft. It is now %s.)", start.Name, d.State)
	}
	t := transcriptOf(records)
	e := exchange{pos: pos, messages: append([]Message{opening}, t.messages(offline)...)}
	if last := e.messages[len(e.messages)-1]; last.From != FromAssistant {
		e.messages = append(e.messages, Message{From: FromAssistant, Text: "(This turn ended without an answer.)"})
	}
	e.tokens = tokensIn(e.messages)
	h.exchanges = append(h.exchanges, e)
	for _, r := range records {
		if r.Memo != nil {
			passages = append(passages, r.Memo.Passages...)
		}
	}
	return passages
}

// hasLanguage reports whether text says more than "ok", "B" or "Workflow" does.
func hasLanguage(text string) bool {
	return LanguageOf(text) == Chinese || strings.Count(strings.TrimSpace(text), " ") >= 2
}

func tokensIn(messages []Message) (n int) {
	for _, m := range messages {
		n += 4 + EstimateTokens(m.Text)
		for _, call := range m.Calls {
			n += 8 + EstimateTokens(call.Arguments)
		}
		if m.Opaque != nil {
			n += len(m.Opaque.Data) / 4
		}
	}
	return n
}

// within returns how many of the latest exchanges fit in budget.
func (h *history) within(budget int) (n int) {
	for _, e := range slices.Backward(h.exchanges) {
		if budget -= e.tokens; budget < 0 {
			break
		}
		n++
	}
	return n
}

// latest returns the messages of the latest exchanges that fit in budget.
func (h *history) latest(budget int) (messages []Message) {
	for _, e := range h.exchanges[len(h.exchanges)-h.within(budget):] {
		messages = append(messages, e.messages...)
	}
	return messages
}

//go:embed summarize.txt
var summarizePrompt string

// compact folds the older exchanges into the summary once the history passes
// budget. It leaves half of the budget free, so that the prompt's prefix stays
// the same for several turns. If summarising fails, nothing changes.
func (x *execution) compact(ctx context.Context, h *history, budget int, offline bool) {
	if h.within(budget) == len(h.exchanges) {
		return
	}
	old := h.exchanges[:len(h.exchanges)-max(h.within(budget/2), 1)]
	for len(old) > 0 && old[len(old)-1].pos > x.run.Pos {
		old = old[:len(old)-1]
	}
	if len(old) == 0 {
		return
	}
	room := max(budget/8, 100)
	summary := digest(h.thread.Summary, old, 120, room)
	if fast := x.app.config.Models.Fast; fast != nil && !offline {
		text, _, err := x.app.Generate(ctx, FastModel, Request{Instructions: summarizePrompt, Summary: h.thread.Summary,
			Question: digest("", old, 1000, fast.Info().window()/2), MaxTokens: room})
		if err != nil {
			loggerOf(ctx).Warn("the thread could not be summarised", "error", err)
			return
		}
		summary = shorten(text, 2*room)
	}
	upto := old[len(old)-1].pos
	err := x.journal.conn.WriteJournal(ctx, func(ctx context.Context, c store.Conn) error {
		return c.Summarize(ctx, h.thread, summary, upto)
	})
	if err == nil {
		h.thread.Summary, h.thread.Summarized, h.exchanges = summary, upto, h.exchanges[len(old):]
	}
}

// digest adds to summary a line of at most width characters for each thing said
// in exchanges. To fit in tokens, it drops the assistant's oldest lines first.
func digest(summary string, exchanges []exchange, width, tokens int) string {
	lines := strings.FieldsFunc(summary, func(r rune) bool { return r == '\n' })
	for _, e := range exchanges {
		for _, m := range []Message{e.messages[0], e.messages[len(e.messages)-1]} {
			lines = append(lines, string(m.From)+": "+clip(oneLine(m.Text), width))
		}
	}
	over := EstimateTokens(strings.Join(lines, "\n")) - tokens
	for _, prefix := range []string{string(FromAssistant), ""} {
		lines = slices.DeleteFunc(lines, func(line string) bool {
			drop := over > 0 && strings.HasPrefix(line, prefix)
			if drop {
				over -= EstimateTokens(line)
			}
			return drop
		})
	}
	return strings.Join(lines, "\n")
}

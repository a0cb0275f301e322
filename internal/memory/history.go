// Package memory is what an agent knows beyond the message in hand: its thread's
// history and summary, and the preferences that its user has confirmed.
package memory

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/seal"
	"github.com/kaopu-go/kaopu/internal/store"
)

// An exchange is an earlier run of the thread, as messages. History is cut only
// between exchanges.
type exchange struct {
	pos      int
	messages []core.Message
	tokens   int
}

// A History is what a turn knows of its thread.
type History struct {
	// State is what the thread's runs have kept, by name.
	State map[string]core.JSON
	// Passages holds what the runs since the summary retrieved.
	Passages []core.Passage
	// Transcripts holds those runs.
	Transcripts []*journal.Transcript
	// Started reports whether the latest of those runs to write anything did so by starting a workflow.
	Started bool
	// Language is that of the last question that clearly had one.
	Language core.Language

	conn      store.Conn
	open      *seal.Opener
	run       store.RunID
	offline   bool
	thread    store.Thread
	exchanges []exchange
	// status is the latest that the exchanges hold.
	status []string
}

// Recall reads the state of run's thread, and its runs since the summary. An offline
// model gets whole outputs in it, and any other gets briefs.
func Recall(ctx context.Context, conn store.Conn, run store.RunID, offline bool) (*History, error) {
	h := &History{State: map[string]core.JSON{}, conn: conn, run: run, offline: offline}
	if run.Pos == 1 {
		return h, nil
	}
	var err error
	if h.thread, err = conn.Thread(ctx, run.Thread); err != nil {
		return nil, err
	}
	if h.thread.State != "" {
		if h.State, err = codec.Decode[map[string]core.JSON](h.thread.State); err != nil {
			return nil, err
		}
	}
	return h, h.read(ctx, h.thread.Summarized, true)
}

// Rebuild returns the summary and the messages that a model was given, by the record of that call.
func Rebuild(ctx context.Context, conn store.Conn, run store.RunID, parts *journal.PromptParts, offline bool) (string, []core.Message, error) {
	h := &History{conn: conn, run: run, offline: offline}
	thread, err := conn.Thread(ctx, run.Thread)
	if err == nil && parts.First > 0 {
		err = h.read(ctx, parts.First-1, false)
	}
	switch parts.Summarized {
	case thread.Summarized:
	case 0:
		thread.Summary = ""
	default:
		thread.Summary = "(A summary of the earlier turns, which has since been replaced.)"
	}
	return thread.Summary, opened(conn.Opener(ctx), h.Latest(math.MaxInt)), say.Missing(ctx, err, "noThread", run.Thread)
}

// read adds the runs between the one at pos and this one. A decision that was made while
// this run was queued has a later place, and is added too if laterDecisions is set.
func (h *History) read(ctx context.Context, pos int, laterDecisions bool) error {
	chunks, err := h.conn.ThreadChunks(ctx, h.run.Thread, pos)
	h.open = h.conn.Opener(ctx)
	past, damage := journal.DecodeThread(chunks)
	if damage != nil {
		fault.Logger(ctx).Warn("a damaged run is left out of its thread's history", "error", damage)
	}
	past = slices.DeleteFunc(past, func(run journal.Past) bool {
		return run.Pos > h.run.Pos && (!laterDecisions || run.Start().Kind != core.KindDecision)
	})
	replaced := journal.Replaced(past, h.run.Pos+1)
	var abandoned []string // the drafts of the replaced turns
	for _, run := range past {
		switch {
		case replaced[run.Pos]:
			drafts, readErr := h.addStanding(ctx, run)
			abandoned, err = append(abandoned, drafts...), cmp.Or(err, readErr)
		case run.Pos != h.run.Pos && !decides(run.Start(), abandoned):
			h.add(run.Pos, run.Records)
		}
	}
	return cmp.Or(err, h.open.Err)
}

func (h *History) add(pos int, records []journal.Record) {
	start := records[0].Start
	if HasLanguage(start) {
		h.Language = core.LanguageOf(start.Question)
	}
	t := journal.TranscriptOf(records)
	// The user's words and the model's may repeat a preference that has been deleted.
	if records[0].Origin.Forgotten || slices.ContainsFunc(t.Results, func(r *journal.Record) bool {
		return r.Personal && h.open.Erased(string(r.Call.Output))
	}) {
		return
	}
	changes := journal.ChangesOf(records)
	opening := core.Message{From: core.FromUser, Text: start.Question, Files: start.Files, Status: changes.Status}
	// A follow-up can then be answered from the same passages, and a provider has them cached.
	if given := changes.Passages[:changes.Opening]; !h.offline && citesAny(records, given) {
		opening.Passages = given
	}
	if start.Kind == core.KindDecision {
		d, _ := codec.Decode[journal.Decision](start.Input) // It is the runtime's own.
		opening.Text = fmt.Sprintf("(A %s draft was decided. It is now %s.)", start.Name, d.State)
	} else if start.Question == "" && start.Input != nil {
		opening.Text = "(Go on.)"
	}
	if len(t.Rounds) == 0 { // The files may be why the model never answered.
		for _, f := range opening.Files {
			opening.Text += notShown(f)
		}
		opening.Files = nil
	}
	messages := append([]core.Message{opening}, t.Messages(h.offline)...)
	if last := &messages[len(messages)-1]; last.From != core.FromAssistant {
		messages = append(messages, core.Message{From: core.FromAssistant, Text: "(This turn ended without an answer.)"})
	} else if !h.offline && changes.Answer == nil && endsOnDrafts(&t, records) {
		last.Text = core.EndOfTurn // The calls' results sum up the drafts.
	}
	h.addExchange(pos, messages)
	h.Started = (h.Started || changes.Started) && !slices.ContainsFunc(records, func(r journal.Record) bool { return r.Type == core.EventDraft })
	h.Transcripts, h.Passages = append(h.Transcripts, &t), append(h.Passages, changes.Passages...)
}

// citesAny reports whether a run's answer cited one of these passages.
func citesAny(records []journal.Record, passages []core.Passage) bool {
	finish := records[len(records)-1].Finish
	return finish != nil && slices.ContainsFunc(finish.Citations, func(c core.Citation) bool {
		return slices.ContainsFunc(passages, func(p core.Passage) bool { return p.Ref == c.Ref })
	})
}

// endsOnDrafts reports whether each call of a run's last round made a draft, and none of its drafts was committed at once.
func endsOnDrafts(t *journal.Transcript, records []journal.Record) bool {
	round := len(t.Rounds) - 1
	if round < 0 || len(t.Rounds[round].Calls) == 0 {
		return false
	}
	for i := range t.Rounds[round].Calls {
		if !t.Drafted(t.CallKey(round, i)) {
			return false
		}
	}
	return !slices.ContainsFunc(records, func(r journal.Record) bool { return r.Type == core.EventReceipt })
}

func (h *History) addExchange(pos int, messages []core.Message) {
	if !h.offline {
		messages = opened(h.open, messages)
	}
	tokens := core.TokensIn(messages)
	if status := messages[0].Status; status != nil {
		tokens, h.status = tokens+core.EstimateTokens(core.StatusSince(h.status, status)), status
	}
	h.exchanges = append(h.exchanges, exchange{pos, messages, tokens})
}

// HasLanguage reports whether a run's question says more than "ok", "1.C 2.B 3.B", "Workflow" or a file's name does.
func HasLanguage(start *core.Start) bool {
	text := start.Question
	if len(start.Files) > 0 && text == start.Files[0].Name {
		return false
	}
	parts, words := strings.Fields(text), 0
	for _, part := range parts {
		if isWord(part) {
			words++
		}
	}
	return core.LanguageOf(text) == core.Chinese || len(parts) >= 3 && words >= 2
}

// isWord reports whether text is more than a number, an option's letter or an abbreviation in capitals.
func isWord(text string) bool {
	letters := []rune(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
	return len(letters) > 1 && slices.ContainsFunc(letters, func(r rune) bool { return unicode.IsLetter(r) && !unicode.IsUpper(r) })
}

// Summary returns the text that stands for the oldest runs.
func (h *History) Summary() string { return h.thread.Summary }

// Summarized reports whether the thread has runs that are older than its Transcripts.
func (h *History) Summarized() bool { return h.thread.Summarized > 0 }

// within returns how many of the latest exchanges fit in budget.
func (h *History) within(budget int) (n int) {
	for _, e := range slices.Backward(h.exchanges) {
		if budget -= e.tokens; budget < 0 {
			break
		}
		n++
	}
	return n
}

// Latest returns the messages of the latest exchanges that fit in budget.
func (h *History) Latest(budget int) (messages []core.Message) {
	for _, e := range h.exchanges[len(h.exchanges)-h.within(budget):] {
		messages = append(messages, e.messages...)
	}
	return messages
}

// PartsOf records which of the history req holds, or returns nil if there is nothing to record.
func (h *History) PartsOf(req *core.Request) *journal.PromptParts {
	if len(req.Constraints)+len(req.History)+len(req.Summary) == 0 {
		return nil
	}
	parts := &journal.PromptParts{Constraints: req.Constraints}
	if req.Summary != "" {
		parts.Summarized = h.thread.Summarized
	}
	unplaced := len(req.History)
	for _, e := range slices.Backward(h.exchanges) {
		if unplaced -= len(e.messages); unplaced >= 0 {
			parts.First = e.pos
		}
	}
	return parts
}

// OpenRequest puts back the sealed text in the parts of req that belong to its own turn.
// It changes none of the slices that req had.
func OpenRequest(open *seal.Opener, req *core.Request) error {
	req.Question, req.Exchange = open.Text(req.Question), opened(open, req.Exchange)
	req.Status, req.Notes, req.Constraints = openedTexts(open, req.Status), openedTexts(open, req.Notes), slices.Clone(req.Constraints)
	for i := range req.Constraints {
		req.Constraints[i].Value = open.Text(req.Constraints[i].Value)
	}
	return open.Err
}

func openedTexts(open *seal.Opener, texts []string) []string {
	texts = slices.Clone(texts)
	for i := range texts {
		texts[i] = open.Text(texts[i])
	}
	return texts
}

func opened(open *seal.Opener, messages []core.Message) []core.Message {
	messages = slices.Clone(messages)
	for i := range messages {
		m := &messages[i]
		if m.From == core.FromTool && seal.Has(m.Text) && core.JSON(m.Text).IsValid() {
			m.Text = string(open.JSON(core.JSON(m.Text)))
		}
		m.Text, m.Status, m.Calls = open.Text(m.Text), openedTexts(open, m.Status), slices.Clone(m.Calls)
		for n, call := range m.Calls {
			if seal.Has(call.Arguments) {
				m.Calls[n].Arguments = string(open.JSON(core.JSON(call.Arguments)))
			}
		}
	}
	return messages
}

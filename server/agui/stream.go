package agui

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server/internal/frontend"
)

// An event is any of the AG-UI events that are sent. Unused fields are left out.
type event struct {
	Type            string        `json:"type"`
	ThreadID        string        `json:"threadId,omitempty"`
	RunID           string        `json:"runId,omitempty"`
	ProtocolVersion string        `json:"protocolVersion,omitempty"`
	MessageID       string        `json:"messageId,omitempty"`
	Role            string        `json:"role,omitempty"`
	Delta           string        `json:"delta,omitempty"`
	ToolCallID      string        `json:"toolCallId,omitempty"`
	ToolCallName    string        `json:"toolCallName,omitempty"`
	Content         string        `json:"content,omitempty"`
	StepName        string        `json:"stepName,omitempty"`
	Messages        []kaopu.JSON  `json:"messages,omitempty"`
	Name            string        `json:"name,omitempty"`
	Value           any           `json:"value,omitzero"`
	Message         string        `json:"message,omitempty"`
	Code            core.Code     `json:"code,omitempty"`
	Outcome         *outcome      `json:"outcome,omitzero"`
	Result          *kaopu.Result `json:"result,omitzero"`
	Usage           []usage       `json:"usage,omitempty"`
}

type outcome struct {
	Type       string      `json:"type"`
	Interrupts []interrupt `json:"interrupts,omitempty"`
}

type usage struct {
	Model  string `json:"model,omitempty"`
	Input  int    `json:"inputTokens"`
	Cached int    `json:"cachedInputTokens"`
	Output int    `json:"outputTokens"`
}

// A message is one that the assistant has said.
type message struct {
	ID      string `json:"id"`
	Role    string `json:"role"`
	Content string `json:"content"`
}

// A stream is one AG-UI run.
type stream struct {
	app   *kaopu.App
	agent string
	input input
	send  func(event)

	// message is the id of the open text message, and text what it holds.
	message string
	text    strings.Builder
	// said holds the messages that have ended.
	said []message
	// steps lists the open steps, and drafts the ids of the drafts so far.
	steps, drafts []string
}

// relay sends a run's events, and returns its result.
func (s *stream) relay(ctx context.Context, run *kaopu.Run) (kaopu.Result, error) {
	before := len(s.said)
	for e, err := range run.Events(ctx, "") {
		if err != nil {
			return kaopu.Result{}, err
		}
		switch e.Type {
		case kaopu.EventText:
			s.add(e.Text)
		case kaopu.EventReset:
			s.withdraw(before)
		case core.EventToolCall:
			id := run.ID + "/" + e.Call.ID
			s.endMessage()
			s.send(event{Type: "TOOL_CALL_START", ToolCallID: id, ToolCallName: e.Call.Name})
			s.send(event{Type: "TOOL_CALL_ARGS", ToolCallID: id, Delta: string(e.Call.Input)})
			s.send(event{Type: "TOOL_CALL_END", ToolCallID: id})
		case core.EventToolResult:
			s.send(event{Type: "TOOL_CALL_RESULT", MessageID: rand.Text(), ToolCallID: run.ID + "/" + e.Call.ID,
				Content: cmp.Or(e.Call.Error, e.Call.Output.String())})
		case kaopu.EventStep:
			s.step(e.Step.Key, e.Step.Status == core.StatusRunning)
		case kaopu.EventDraft:
			s.drafts = append(s.drafts, e.Draft.ID)
		case kaopu.EventReceipt:
			s.send(event{Type: "CUSTOM", Name: "kaopu.receipt", Value: e.Receipt})
		}
	}
	s.endMessage()
	return run.Wait(ctx)
}

func (s *stream) add(text string) {
	if text == "" {
		return
	}
	if s.message == "" {
		s.message = rand.Text()
		s.send(event{Type: "TEXT_MESSAGE_START", MessageID: s.message, Role: "assistant"})
	}
	s.text.WriteString(text)
	s.send(event{Type: "TEXT_MESSAGE_CONTENT", MessageID: s.message, Delta: text})
}

func (s *stream) endMessage() {
	if s.message != "" {
		s.send(event{Type: "TEXT_MESSAGE_END", MessageID: s.message})
		s.said, s.message = append(s.said, message{s.message, "assistant", s.text.String()}), ""
		s.text.Reset()
	}
}

func (s *stream) say(text string) {
	s.add(text)
	s.endMessage()
}

// withdraw has the client drop all but the first keep messages of this stream. AG-UI
// can only do that by replacing the client's whole list of messages.
func (s *stream) withdraw(keep int) {
	if s.endMessage(); len(s.said) == keep { // A snapshot would only make the client redraw.
		return
	}
	s.said = s.said[:keep]
	messages := append([]kaopu.JSON{}, s.input.Messages...)
	for _, m := range s.said {
		data, _ := json.Marshal(m, jsontext.AllowInvalidUTF8(true)) // It has a JSON form.
		messages = append(messages, data)
	}
	s.send(event{Type: "MESSAGES_SNAPSHOT", Messages: messages})
}

func (s *stream) step(name string, running bool) {
	switch i := slices.Index(s.steps, name); {
	case running && i < 0:
		s.steps = append(s.steps, name)
		s.send(event{Type: "STEP_STARTED", StepName: name})
	case !running && i >= 0:
		s.steps = slices.Delete(s.steps, i, i+1)
		s.send(event{Type: "STEP_FINISHED", StepName: name})
	}
}

// finish ends the stream, with an interrupt for each draft that is still the person's to confirm.
// The result is nil if there was no turn.
func (s *stream) finish(ctx context.Context, result *kaopu.Result) error {
	for len(s.steps) > 0 {
		s.step(s.steps[len(s.steps)-1], false)
	}
	last := event{Type: "RUN_FINISHED", ThreadID: s.input.ThreadID, RunID: s.input.RunID, Outcome: &outcome{Type: "success"}, Result: result}
	if result != nil && result.Usage != (core.Usage{}) {
		last.Usage = []usage{{result.Model, result.Usage.Input, result.Usage.Cached, result.Usage.Output}}
	}
	if result != nil && result.Status == core.StatusStopped {
		last.Outcome.Type, last.Result, s.drafts = "cancelled", nil, nil
	}
	for _, id := range slices.Compact(s.drafts) {
		d, err := s.app.Draft(ctx, id)
		if err != nil {
			return err
		}
		if d.AwaitsRequester() {
			last.Outcome.Type, last.Outcome.Interrupts = "interrupt", append(last.Outcome.Interrupts, interruptOf(ctx, d))
		}
	}
	s.send(last)
	return nil
}

// fail ends the stream with an error. Only a caller with Debug sees its cause.
func (s *stream) fail(ctx context.Context, err error) {
	shown := frontend.Shown(ctx, s.app, err)
	s.endMessage()
	s.send(event{Type: "RUN_ERROR", Code: shown.Code, Message: shown.Error()})
}

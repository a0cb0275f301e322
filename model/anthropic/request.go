package anthropic

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"hash"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

const defaultMaxTokens = 8192

type request struct {
	Model       string     `json:"model"`
	Stream      bool       `json:"stream"`
	MaxTokens   int        `json:"max_tokens"`
	Temperature *float64   `json:"temperature,omitzero"`
	TopP        *float64   `json:"top_p,omitzero"`
	Stop        []string   `json:"stop_sequences,omitempty"`
	System      []block    `json:"system,omitzero"`
	Tools       []tool     `json:"tools,omitzero"`
	ToolChoice  typed      `json:"tool_choice,omitzero"`
	Messages    []message  `json:"messages"`
	Extra       kaopu.JSON `json:",embed"`
}

type typed struct {
	Type string `json:"type"`
}

type tool struct {
	Name        string     `json:"name"`
	Description string     `json:"description,omitzero"`
	Schema      kaopu.JSON `json:"input_schema"`
	Cache       typed      `json:"cache_control,omitzero"`
}

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

type block struct {
	Type      string     `json:"type,omitzero"`
	Text      string     `json:"text,omitzero"`
	ID        string     `json:"id,omitzero"`
	Name      string     `json:"name,omitzero"`
	Input     kaopu.JSON `json:"input,omitzero"`
	Source    source     `json:"source,omitzero"`
	ToolUseID string     `json:"tool_use_id,omitzero"`
	Content   string     `json:"content,omitzero"`
	IsError   bool       `json:"is_error,omitzero"`
	Cache     typed      `json:"cache_control,omitzero"`
	Thought   kaopu.JSON `json:",embed"`
}

// A source is the data of an image or a PDF.
type source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// opaque holds thinking, which the API accepts back only after the very
// conversation that it followed. Prefix is the hash of that conversation.
type opaque struct {
	Prefix []byte      `json:"prefix"`
	Layout []wire.Slot `json:"layout"`
}

// request also returns the hash of the conversation that it sends.
func (m *Messages) request(req *kaopu.Request) (*request, []byte) {
	system, prompt := wire.Prompt(&m.Config, req, true)
	body := &request{
		Model: wire.ModelID(&m.Config), Stream: true, MaxTokens: cmp.Or(req.MaxTokens, m.MaxTokens, defaultMaxTokens),
		Temperature: req.Temperature, TopP: req.TopP, Stop: req.Stop, Extra: wire.Extra(&m.Config, req),
	}
	if system != "" {
		body.System = []block{{Type: "text", Text: system}}
	}
	body.offer(req.Tools, prompt)
	prefix := sha256.New()
	wire.Absorb(prefix, system)
	wire.Absorb(prefix, body.Tools)
	if prompt[len(prompt)-1].From == core.FromAssistant {
		prompt = append(prompt, core.Message{From: core.FromUser})
	}
	for _, from := range prompt {
		next := render(from, prefix)
		wire.Absorb(prefix, next)
		if last := len(body.Messages) - 1; last >= 0 && body.Messages[last].Role == next.Role {
			body.Messages[last].Content = append(body.Messages[last].Content, next.Content...)
		} else {
			body.Messages = append(body.Messages, next)
		}
	}
	body.markForCache(req)
	return body, prefix.Sum(nil)
}

// offer lists the tools. With none on offer it lists, and forbids, those that
// the conversation has used, since tool blocks need a list.
func (r *request) offer(tools []core.ToolSpec, prompt []core.Message) {
	if len(tools) == 0 {
		tools = nil
		for _, m := range prompt {
			for _, call := range m.Calls {
				if !slices.ContainsFunc(tools, func(t core.ToolSpec) bool { return t.Name == call.Name }) {
					tools, r.ToolChoice = append(tools, core.ToolSpec{Name: call.Name}), typed{"none"}
				}
			}
		}
	}
	for _, t := range tools {
		r.Tools = append(r.Tools, tool{Name: t.Name, Description: t.Description, Schema: wire.Parameters(t)})
	}
}

func render(m core.Message, prefix hash.Hash) message {
	switch m.From {
	case core.FromTool:
		return message{"user", []block{{Type: "tool_result", ToolUseID: m.CallID, Content: m.Text, IsError: m.Failed}}}
	case core.FromUser:
		if strings.TrimSpace(m.Text) == "" {
			m.Text = "Continue."
		}
		var blocks []block
		for _, f := range m.Files {
			kind := "document"
			if f.IsImage() {
				kind = "image"
			}
			blocks = append(blocks, block{Type: kind, Source: source{"base64", f.Type, f.Data}})
		}
		return message{"user", append(blocks, block{Type: "text", Text: m.Text})}
	}
	var kept opaque
	if m.Opaque != nil && (wire.Unmarshal(m.Opaque.Data, &kept) != nil || !bytes.Equal(kept.Prefix, prefix.Sum(nil))) {
		kept = opaque{}
	}
	var blocks []block
	for _, slot := range wire.Arrange(m, kept.Layout) {
		switch {
		case slot.Thought != nil:
			blocks = append(blocks, block{Thought: slot.Thought})
		case slot.IsCall:
			blocks = append(blocks, block{Type: "tool_use", ID: slot.Call.ID, Name: slot.Call.Name, Input: kaopu.JSON(slot.Call.Arguments)})
		default:
			blocks = append(blocks, block{Type: "text", Text: m.Text})
		}
	}
	return message{"assistant", blocks}
}

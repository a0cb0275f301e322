package openai

import (
	"cmp"
	"context"
	"iter"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

// Responses is a [kaopu.Model] behind OpenAI's Responses API, which unlike chat
// completions lets a model both reason and call tools. It asks OpenAI to store
// nothing. Its fields may be changed until it is first used.
type Responses struct{ Config }

// GPT returns one of OpenAI's own models.
func GPT(model, key string) *Responses {
	return &Responses{Config{Name: "openai/" + model, Key: key, BaseURL: "https://api.openai.com/v1", ContextTokens: 128_000, IdleTimeout: silentThinking,
		Images: true, PDFs: true}}
}

// Stream implements [kaopu.Model].
func (m *Responses) Stream(ctx context.Context, req *kaopu.Request) iter.Seq2[kaopu.Chunk, error] {
	if len(req.Stop) > 0 {
		return func(yield func(kaopu.Chunk, error) bool) {
			yield(kaopu.Chunk{}, kaopu.Errorf(kaopu.Invalid, "%s has no stop setting: leave it out", m.Name))
		}
	}
	return wire.Stream(ctx, &m.Config, func() wire.Call {
		return wire.Call{Path: "/responses", Header: wire.Bearer(&m.Config), Body: m.request(req), Decoder: &responsesDecoder{config: &m.Config}}
	})
}

type responsesRequest struct {
	Model        string          `json:"model"`
	Stream       bool            `json:"stream"`
	Store        bool            `json:"store"`
	Include      []string        `json:"include"`
	MaxTokens    int             `json:"max_output_tokens,omitzero"`
	Temperature  *float64        `json:"temperature,omitzero"`
	TopP         *float64        `json:"top_p,omitzero"`
	Instructions string          `json:"instructions,omitzero"`
	Tools        []responsesTool `json:"tools,omitzero"`
	Input        []inputItem     `json:"input"`
	Text         struct {
		Format responsesFormat `json:"format"`
	} `json:"text,omitzero"`
	Extra kaopu.JSON `json:",embed"`
}

// Strict is always false: strict mode refuses schemas with optional fields.
type responsesTool struct {
	Type string `json:"type"`
	function
	Strict bool `json:"strict"`
}

type responsesFormat struct {
	Type string `json:"type"`
	namedSchema
	Strict bool `json:"strict"`
}

// An inputItem carries no id, because an id refers to stored state.
type inputItem struct {
	Type      string     `json:"type,omitzero"`
	Role      string     `json:"role,omitzero"`
	Content   *content   `json:"content,omitzero"`
	Phase     string     `json:"phase,omitzero"`
	CallID    string     `json:"call_id,omitzero"`
	Name      string     `json:"name,omitzero"`
	Arguments string     `json:"arguments,omitzero"`
	Output    *string    `json:"output,omitzero"`
	Reasoning kaopu.JSON `json:",embed"`
}

type responsesOpaque struct {
	Layout []wire.Slot `json:"layout"`
	Phase  string      `json:"phase,omitzero"`
}

// minOutputTokens is the lowest cap that the API accepts.
const minOutputTokens = 16

func (m *Responses) request(req *kaopu.Request) *responsesRequest {
	system, messages := wire.Prompt(&m.Config, req, true)
	body := &responsesRequest{
		Model: wire.ModelID(&m.Config), Stream: true, Include: []string{"reasoning.encrypted_content"},
		Instructions: system, Temperature: req.Temperature, TopP: req.TopP, Extra: wire.Extra(&m.Config, req),
	}
	if limit := cmp.Or(req.MaxTokens, m.MaxTokens); limit > 0 {
		body.MaxTokens = max(limit, minOutputTokens)
	}
	for _, tool := range req.Tools {
		body.Tools = append(body.Tools, responsesTool{Type: "function", function: function{tool.Name, tool.Description, wire.Parameters(tool)}})
	}
	if constrained(req) {
		body.Text.Format = responsesFormat{Type: "json_schema", namedSchema: namedSchema{"answer", req.Schema}}
	}
	for _, message := range messages {
		body.Input = appendItems(body.Input, message)
	}
	return body
}

func appendItems(items []inputItem, m core.Message) []inputItem {
	switch m.From {
	case core.FromUser:
		return append(items, inputItem{Role: "user", Content: responsesContent(m)})
	case core.FromTool:
		return append(items, inputItem{Type: "function_call_output", CallID: m.CallID, Output: new(wire.Result(m))})
	}
	var opaque responsesOpaque
	if m.Opaque != nil && wire.Unmarshal(m.Opaque.Data, &opaque) != nil {
		opaque = responsesOpaque{}
	}
	for _, slot := range wire.Arrange(m, opaque.Layout) {
		switch {
		case slot.Thought != nil:
			items = append(items, inputItem{Reasoning: slot.Thought})
		case slot.IsCall:
			items = append(items, inputItem{Type: "function_call", CallID: slot.Call.ID, Name: slot.Call.Name, Arguments: slot.Call.Arguments})
		default:
			items = append(items, inputItem{Role: "assistant", Content: responsesContent(m), Phase: opaque.Phase})
		}
	}
	return items
}

package openai

import (
	"cmp"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

type chatRequest struct {
	Model         string `json:"model"`
	Stream        bool   `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	MaxTokens           int           `json:"max_tokens,omitzero"`
	MaxCompletionTokens int           `json:"max_completion_tokens,omitzero"`
	Temperature         *float64      `json:"temperature,omitzero"`
	TopP                *float64      `json:"top_p,omitzero"`
	Stop                []string      `json:"stop,omitempty"`
	Tools               []chatTool    `json:"tools,omitzero"`
	Messages            []chatMessage `json:"messages"`
	Format              *chatFormat   `json:"response_format,omitzero"`
	Extra               kaopu.JSON    `json:",embed"`
}

type chatTool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string     `json:"name"`
	Description string     `json:"description,omitzero"`
	Parameters  kaopu.JSON `json:"parameters"`
}

type chatFormat struct {
	Type   string      `json:"type"`
	Schema namedSchema `json:"json_schema,omitzero"`
}

type namedSchema struct {
	Name   string     `json:"name"`
	Schema kaopu.JSON `json:"schema"`
}

type chatMessage struct {
	Role    string     `json:"role"`
	Content content    `json:"content"`
	Calls   []chatCall `json:"tool_calls,omitzero"`
	CallID  string     `json:"tool_call_id,omitzero"`
	thoughts
	// prefix is that of the message's chatOpaque.
	prefix []byte
}

// thoughts is what a provider attaches to a message and wants back, under the
// names that it used.
type thoughts struct {
	ReasoningContent *string           `json:"reasoning_content,omitzero"`
	Reasoning        string            `json:"reasoning,omitzero"`
	ReasoningDetails []reasoningDetail `json:"reasoning_details,omitzero"`
	ExtraContent     kaopu.JSON        `json:"extra_content,omitzero"`
}

type chatOpaque struct {
	thoughts
	// Calls holds each call's extra_content, in order.
	Calls []kaopu.JSON `json:"calls,omitzero"`
	// Prefix is the hash of the request that Claude's reasoning followed.
	Prefix []byte `json:"prefix,omitzero"`
}

type chatCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	ExtraContent kaopu.JSON `json:"extra_content,omitzero"`
}

const unsigned = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

func (m *Chat) request(req *kaopu.Request) *chatRequest {
	body := &chatRequest{Model: wire.ModelID(&m.Config), Stream: true, Messages: m.messages(req),
		Temperature: req.Temperature, TopP: req.TopP, Stop: req.Stop, Extra: wire.Extra(&m.Config, req)}
	body.StreamOptions.IncludeUsage = true
	if limit := cmp.Or(req.MaxTokens, m.MaxTokens); m.Dialect.MaxCompletionTokens {
		body.MaxCompletionTokens = limit
	} else {
		body.MaxTokens = limit
	}
	for _, tool := range req.Tools {
		body.Tools = append(body.Tools, chatTool{"function", function{tool.Name, tool.Description, wire.Parameters(tool)}})
	}
	if req.Temperature == nil && m.Dialect.Temperature != 0 && !setsTemperature(m.Extra) {
		body.Temperature = &m.Dialect.Temperature
	}
	body.dropStaleReasoning()
	if constrained(req) {
		body.Format = &chatFormat{"json_schema", namedSchema{"answer", req.Schema}}
		if m.Dialect.NoSchema {
			body.Format = &chatFormat{Type: "json_object"}
		}
	}
	return body
}

func setsTemperature(extra kaopu.JSON) bool {
	var members map[string]kaopu.JSON
	return wire.Unmarshal(extra, &members) == nil && members["temperature"] != nil
}

// constrained reports whether the endpoint may enforce req's schema. That stops
// tool calls on some servers, and most accept only an object at the top.
func constrained(req *kaopu.Request) bool {
	if req.Schema == nil || len(req.Tools) > 0 {
		return false
	}
	var schema struct {
		Type string `json:"type"`
	}
	return wire.Unmarshal(req.Schema, &schema) == nil && schema.Type == "object"
}

func (m *Chat) messages(req *kaopu.Request) []chatMessage {
	system, prompt := wire.Prompt(&m.Config, req, false)
	messages := make([]chatMessage, 0, len(prompt)+1)
	if system != "" {
		messages = append(messages, chatMessage{Role: "system", Content: content{text: system}})
	}
	// An endpoint that sends reasoning_content may need it, whatever it is called.
	dialect := m.Dialect
	for _, from := range prompt {
		message := chatMessage{Role: string(from.From), Content: chatContent(from), CallID: from.CallID}
		var opaque chatOpaque
		if from.Opaque != nil && wire.Unmarshal(from.Opaque.Data, &opaque) == nil {
			message.thoughts, message.prefix = opaque.thoughts, opaque.Prefix
			dialect.NeedsReasoning = dialect.NeedsReasoning || opaque.ReasoningContent != nil
		}
		for i, call := range from.Calls {
			sent := chatCall{ID: call.ID, Type: "function"}
			sent.Function.Name, sent.Function.Arguments = call.Name, call.Arguments
			if i < len(opaque.Calls) && opaque.Calls[i].Kind() == '{' {
				sent.ExtraContent = opaque.Calls[i]
			} else if i == 0 && dialect.NeedsSignature {
				sent.ExtraContent = kaopu.JSON(unsigned)
			}
			message.Calls = append(message.Calls, sent)
		}
		messages = append(messages, message)
	}
	for i := range messages {
		if message := &messages[i]; dialect.NeedsReasoning && message.Role == "assistant" && message.ReasoningContent == nil {
			message.ReasoningContent = new("")
		}
	}
	return messages
}

package openai

import (
	"cmp"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

type response struct {
	Status     string       `json:"status"`
	Output     []kaopu.JSON `json:"output"`
	Error      *wire.Fault  `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"input_tokens_details"`
	} `json:"usage"`
}

type outputItem struct {
	Type      string `json:"type"`
	Phase     string `json:"phase"`
	CallID    string `json:"call_id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Encrypted string `json:"encrypted_content"`
	Content   []struct {
		Text    string `json:"text"`
		Refusal string `json:"refusal"`
	} `json:"content"`
}

// A responsesDecoder shows text from deltas, and takes the rest from finished items.
type responsesDecoder struct {
	config *Config
	items  []kaopu.JSON
	final  response
	// spoke is set once text was shown, and paused when its item then ended.
	spoke, paused bool
	// thinking is set while a reasoning item is open.
	thinking bool
}

func (d *responsesDecoder) Event(data []byte) (string, bool, error) {
	var event struct {
		Type     string      `json:"type"`
		Delta    text        `json:"delta"`
		Item     kaopu.JSON  `json:"item"`
		Response response    `json:"response"`
		Error    *wire.Fault `json:"error"`
	}
	if string(data) == "[DONE]" {
		return "", true, nil
	}
	if err := wire.Unmarshal(data, &event); err != nil {
		return "", false, wire.Malformed(d.config, err)
	}
	if event.Type == "error" || event.Error != nil {
		return "", false, wire.ParseFault(data).Err(d.config)
	}
	switch event.Type {
	case "response.output_text.delta", "response.refusal.delta":
		return d.speak(event.Delta.value), false, nil
	case "response.output_item.added":
		var item outputItem
		d.thinking = wire.Unmarshal(event.Item, &item) == nil && item.Type == "reasoning"
	case "response.output_item.done":
		d.items, d.paused, d.thinking = append(d.items, event.Item), d.spoke, false
	case "response.completed", "response.incomplete", "response.failed":
		d.final = event.Response
		d.final.Status = cmp.Or(d.final.Status, strings.TrimPrefix(event.Type, "response."))
		return "", true, nil
	}
	return "", false, nil
}

func (d *responsesDecoder) Thinking() bool { return d.thinking }

// speak starts each message after the first as a new paragraph.
func (d *responsesDecoder) speak(piece string) string {
	if piece == "" {
		return ""
	}
	if d.paused {
		piece = "\n\n" + piece
	}
	d.spoke, d.paused = true, false
	return piece
}

func (d *responsesDecoder) Whole(data []byte) (string, error) {
	if err := wire.Unmarshal(data, &d.final); err != nil {
		return "", wire.Malformed(d.config, err)
	}
	return "", nil
}

func (d *responsesDecoder) Finish() (string, *kaopu.Reply, error) {
	switch final := &d.final; {
	case final.Error != nil:
		return "", nil, final.Error.Err(d.config)
	case final.Incomplete.Reason == "content_filter":
		return "", nil, wire.Filtered(d.config, final.Incomplete.Reason)
	case final.Status == "":
		return "", nil, wire.Cut(d.config)
	case final.Status != "completed" && final.Status != "incomplete":
		return "", nil, wire.GaveUp(d.config, final.Status)
	}
	if len(d.final.Output) >= len(d.items) {
		d.items = d.final.Output
	}
	var (
		calls    []kaopu.ToolCall
		opaque   responsesOpaque
		reasoned bool
		unsaid   strings.Builder
		streamed = d.spoke
	)
	for _, raw := range d.items {
		var item outputItem
		if err := wire.Unmarshal(raw, &item); err != nil {
			return "", nil, wire.Malformed(d.config, err)
		}
		switch {
		case item.Type == "reasoning" && item.Encrypted != "":
			opaque.Layout, reasoned = append(opaque.Layout, wire.Slot{Thought: raw}), true
		case item.Type == "function_call":
			opaque.Layout = append(opaque.Layout, wire.Slot{IsCall: true})
			calls = append(calls, kaopu.ToolCall{ID: item.CallID, Name: item.Name, Arguments: item.Arguments})
		case item.Type == "message":
			opaque.Layout, opaque.Phase = append(opaque.Layout, wire.Slot{}), item.Phase
			for _, part := range item.Content {
				if !streamed {
					unsaid.WriteString(d.speak(part.Text + part.Refusal))
				}
			}
			d.paused = d.spoke
		}
	}
	usage := d.final.Usage
	reply := wire.Reply(calls, core.Usage{Input: usage.Input, Cached: usage.Details.Cached, Output: usage.Output}, d.final.Status == "incomplete")
	if reasoned || opaque.Phase != "" {
		reply.Opaque = wire.Opaque(d.config, &opaque)
	}
	return unsaid.String(), reply, nil
}

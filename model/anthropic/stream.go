package anthropic

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

// A part is a content block or a delta to one.
type part struct {
	Type        string     `json:"type"`
	Text        string     `json:"text"`
	Thinking    string     `json:"thinking"`
	Signature   string     `json:"signature"`
	Data        string     `json:"data"`
	ID          string     `json:"id"`
	Name        string     `json:"name"`
	Input       kaopu.JSON `json:"input"`
	PartialJSON string     `json:"partial_json"`
	StopReason  string     `json:"stop_reason"`
}

// usage is cumulative, and its three kinds of input do not overlap.
type usage struct {
	Input   int `json:"input_tokens"`
	Written int `json:"cache_creation_input_tokens"`
	Read    int `json:"cache_read_input_tokens"`
	Output  int `json:"output_tokens"`
}

func (u *usage) update(v usage) {
	*u = usage{cmp.Or(v.Input, u.Input), cmp.Or(v.Written, u.Written), cmp.Or(v.Read, u.Read), cmp.Or(v.Output, u.Output)}
}

// An openBlock collects a block's thinking or arguments in grown.
type openBlock struct {
	part
	grown strings.Builder
}

type decoder struct {
	config *Config
	prefix []byte
	blocks map[int]*openBlock
	usage  usage
	stop   string
	// thinking is set while a thinking block is open. By default its text is not streamed.
	thinking bool
}

func (d *decoder) Event(data []byte) (string, bool, error) {
	var event struct {
		Type    string `json:"type"`
		Index   int    `json:"index"`
		Block   part   `json:"content_block"`
		Delta   part   `json:"delta"`
		Usage   usage  `json:"usage"`
		Message struct {
			Usage usage `json:"usage"`
		} `json:"message"`
	}
	if err := wire.Unmarshal(data, &event); err != nil {
		return "", false, wire.Malformed(d.config, err)
	}
	switch event.Type {
	case "error":
		return "", false, wire.ParseFault(data).Err(d.config)
	case "message_start":
		d.usage.update(event.Message.Usage)
	case "content_block_stop":
		d.thinking = false
	case "content_block_start":
		d.thinking = event.Block.Type == "thinking"
		return d.open(event.Index, event.Block), false, nil
	case "content_block_delta":
		if block := d.blocks[event.Index]; block != nil {
			block.grown.WriteString(event.Delta.Thinking + event.Delta.PartialJSON)
			block.Signature += event.Delta.Signature
		}
		return event.Delta.Text, false, nil
	case "message_delta":
		d.usage.update(event.Usage)
		d.stop = cmp.Or(event.Delta.StopReason, d.stop)
	}
	return "", event.Type == "message_stop", nil
}

func (d *decoder) Thinking() bool { return d.thinking }

func (d *decoder) open(index int, p part) (text string) {
	if d.blocks == nil {
		d.blocks = map[int]*openBlock{}
	}
	d.blocks[index] = &openBlock{part: p}
	return p.Text
}

func (d *decoder) Whole(data []byte) (string, error) {
	var whole struct {
		Content    []part      `json:"content"`
		StopReason string      `json:"stop_reason"`
		Usage      usage       `json:"usage"`
		Error      *wire.Fault `json:"error"`
	}
	if err := wire.Unmarshal(data, &whole); err != nil {
		return "", wire.Malformed(d.config, err)
	}
	if whole.Error != nil {
		return "", whole.Error.Err(d.config)
	}
	d.usage, d.stop = whole.Usage, whole.StopReason
	var text strings.Builder
	for i, p := range whole.Content {
		text.WriteString(d.open(i, p))
	}
	return text.String(), nil
}

func (d *decoder) Finish() (string, *kaopu.Reply, error) {
	truncated := false
	switch d.stop {
	case "":
		return "", nil, wire.Cut(d.config)
	case "end_turn", "tool_use", "stop_sequence":
	case "max_tokens", "model_context_window_exceeded":
		truncated = true
	case "refusal":
		return "", nil, wire.Filtered(d.config, d.stop)
	default:
		return "", nil, wire.GaveUp(d.config, d.stop)
	}
	var calls []kaopu.ToolCall
	kept, thought := opaque{Prefix: d.prefix}, false
	for _, index := range slices.Sorted(maps.Keys(d.blocks)) {
		switch block := d.blocks[index]; {
		case block.Type == "text":
			kept.Layout = append(kept.Layout, wire.Slot{})
		case block.Type == "tool_use":
			kept.Layout = append(kept.Layout, wire.Slot{IsCall: true})
			calls = append(calls, kaopu.ToolCall{ID: block.ID, Name: block.Name, Arguments: cmp.Or(block.grown.String(), string(block.Input))})
		case block.Signature != "" || block.Data != "":
			kept.Layout, thought = append(kept.Layout, wire.Slot{Thought: block.thought()}), true
		}
	}
	u := d.usage
	reply := wire.Reply(calls, core.Usage{Input: u.Input + u.Written + u.Read, Cached: u.Read, Written: u.Written, Output: u.Output}, truncated)
	if thought {
		reply.Opaque = wire.Opaque(d.config, &kept)
	}
	return "", reply, nil
}

// thought encodes a thinking or redacted_thinking block.
func (b *openBlock) thought() kaopu.JSON {
	whole := struct {
		Type      string  `json:"type"`
		Thinking  *string `json:"thinking,omitzero"`
		Signature string  `json:"signature,omitzero"`
		Data      string  `json:"data,omitzero"`
	}{Type: b.Type, Signature: b.Signature, Data: b.Data}
	if b.Data == "" {
		whole.Thinking = new(b.Thinking + b.grown.String())
	}
	data, _ := wire.Marshal(&whole) // Strings always encode.
	return data
}

package openai

import (
	"cmp"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

type chatChunk struct {
	Choices []struct {
		Index   int         `json:"index"`
		Delta   chatDelta   `json:"delta"`
		Message *chatDelta  `json:"message"`
		Finish  string      `json:"finish_reason"`
		Error   *wire.Fault `json:"error"`
	} `json:"choices"`
	Usage *struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Total      int `json:"total_tokens"`
		CacheHits  int `json:"prompt_cache_hit_tokens"`
		Details    struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
	Error *wire.Fault `json:"error"`
	// Padding hides the length of a chunk's text from those who watch the wire.
	Padding text `json:"obfuscation"`
}

type chatDelta struct {
	Content          text              `json:"content"`
	Refusal          string            `json:"refusal"`
	ReasoningContent text              `json:"reasoning_content"`
	Reasoning        text              `json:"reasoning"`
	ReasoningDetails []reasoningDetail `json:"reasoning_details"`
	ExtraContent     *kaopu.JSON       `json:"extra_content"`
	Calls            []callFragment    `json:"tool_calls"`
}

// A chatDecoder reads one answer in the chat-completions format.
type chatDecoder struct {
	config *Config
	tools  []core.ToolSpec
	// request makes the request again, since few answers need it.
	request func() *chatRequest
	parsed  chatChunk
	text    textFilter
	bare    textCall
	calls   callList
	usage   core.Usage
	finish  string

	reasoningContent, reasoning []byte
	opaque                      chatOpaque

	// A chunk that fits the pattern adds to *thought, or to the answer if that is nil.
	pattern chunkPattern
	thought *[]byte
}

func (d *chatDecoder) Event(data []byte) (string, bool, error) {
	if piece, ok := d.pattern.fit(data); ok {
		if d.thought != nil {
			*d.thought = append(*d.thought, piece...)
			return "", false, nil
		}
		return d.show(d.text.write(string(piece))), false, nil
	}
	if string(data) == "[DONE]" {
		return "", true, nil
	}
	shown, err := d.chunk(data, false)
	return shown, false, err
}

// show returns what can be shown of the answer's next text.
func (d *chatDecoder) show(text string) string {
	if len(d.tools) == 0 {
		return text
	}
	return d.bare.write(text)
}

// Thinking is never announced in this format.
func (d *chatDecoder) Thinking() bool { return false }

func (d *chatDecoder) Whole(data []byte) (string, error) { return d.chunk(data, true) }

func (d *chatDecoder) chunk(data []byte, whole bool) (string, error) {
	chunk := &d.parsed
	*chunk = chatChunk{Choices: chunk.Choices[:0]}
	if err := wire.Unmarshal(data, chunk); err != nil {
		return "", wire.Malformed(d.config, err)
	}
	if chunk.Error != nil {
		return "", chunk.Error.Err(d.config)
	}
	if whole && len(chunk.Choices) == 0 {
		return "", wire.Fatalf(d.config, "the answer is not a chat completion. Check the base URL: it usually ends in /v1")
	}
	if u := chunk.Usage; u != nil {
		// Gemini counts reasoning in the total alone.
		d.usage = core.Usage{Input: u.Prompt, Cached: max(u.CacheHits, u.Details.Cached), Output: max(u.Completion, u.Total-u.Prompt)}
	}
	d.pattern.clear()
	for i := range chunk.Choices {
		choice := &chunk.Choices[i]
		if choice.Index != 0 {
			continue
		}
		if choice.Error != nil {
			return "", choice.Error.Err(d.config)
		}
		delta := &choice.Delta
		if whole && choice.Message != nil {
			// A body that parses is complete, with or without a reason.
			delta, d.finish = choice.Message, "stop"
		}
		d.finish = cmp.Or(choice.Finish, d.finish)
		d.add(delta, whole)
		d.learn(data, delta)
		return d.show(d.text.write(delta.Content.value + delta.Refusal)), nil
	}
	return "", nil
}

func (d *chatDecoder) add(delta *chatDelta, whole bool) {
	d.reasoningContent = append(d.reasoningContent, delta.ReasoningContent.value...)
	d.reasoning = append(d.reasoning, delta.Reasoning.value...)
	d.opaque.ReasoningDetails = append(d.opaque.ReasoningDetails, delta.ReasoningDetails...)
	if delta.ExtraContent != nil {
		d.opaque.ExtraContent = *delta.ExtraContent
	}
	for _, fragment := range delta.Calls {
		d.calls.add(fragment, whole)
	}
}

// learn takes the pattern from a chunk that added one piece of text and nothing else.
func (d *chatDecoder) learn(data []byte, delta *chatDelta) {
	if len(delta.Calls)+len(delta.ReasoningDetails)+len(delta.Refusal) > 0 {
		return
	}
	switch len(delta.Content.value) + len(delta.ReasoningContent.value) + len(delta.Reasoning.value) {
	case 0:
	case len(delta.Content.value):
		d.pattern.learn(data, delta.Content, d.parsed.Padding)
		d.thought = nil
	case len(delta.ReasoningContent.value):
		d.pattern.learn(data, delta.ReasoningContent, d.parsed.Padding)
		d.thought = &d.reasoningContent
	case len(delta.Reasoning.value):
		d.pattern.learn(data, delta.Reasoning, d.parsed.Padding)
		d.thought = &d.reasoning
	}
}

func (d *chatDecoder) Finish() (string, *kaopu.Reply, error) {
	truncated := false
	// Gemini adds its own reason, as in "content_filter: RECITATION".
	switch reason, _, _ := strings.Cut(strings.ToLower(d.finish), ":"); reason {
	case "":
		return "", nil, wire.Cut(d.config)
	case "stop", "tool_calls", "function_call", "tool_use", "end_turn", "stop_sequence", "eos", "eos_token":
	case "length", "max_tokens", "model_length":
		truncated = true
	case "content_filter", "sensitive", "safety", "recitation", "prohibited_content", "refusal":
		return "", nil, wire.Filtered(d.config, d.finish)
	default:
		return "", nil, wire.GaveUp(d.config, d.finish)
	}
	if len(d.calls) > 0 && d.calls[0].extra == nil {
		// Gemini looks for a message's signature on its first call.
		d.calls[0].extra, d.opaque.ExtraContent = d.opaque.ExtraContent, nil
	}
	rest := d.show(d.text.flush(truncated)) + d.bare.flush(d.tools, &d.calls)
	calls, extras := d.calls.finish()
	reply := wire.Reply(calls, d.usage, truncated)
	if len(d.reasoningContent) > 0 {
		d.opaque.ReasoningContent = new(string(d.reasoningContent))
	}
	if d.opaque.ReasoningDetails = mergeDetails(d.opaque.ReasoningDetails); d.opaque.ReasoningDetails == nil {
		d.opaque.Reasoning = string(d.reasoning)
	}
	if d.opaque.fromClaude() {
		request := d.request()
		d.opaque.Prefix = request.prefix(len(request.Messages))
	}
	d.opaque.Calls = extras
	if len(d.reasoningContent)+len(d.reasoning)+len(d.opaque.ReasoningDetails)+len(d.opaque.ExtraContent)+len(extras) > 0 {
		reply.Opaque = wire.Opaque(d.config, &d.opaque)
	}
	return rest, reply, nil
}

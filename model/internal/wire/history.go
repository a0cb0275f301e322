package wire

import (
	"crypto/rand"
	"hash"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// Prompt renders req so that c's endpoint accepts its history whichever model
// wrote it. Call ids are unique, arguments are JSON objects, tool names are
// legal, no message is empty, and only c's own Opaque remains. With plainIDs,
// call ids also keep to the characters of a tool name.
func Prompt(c *Config, req *kaopu.Request, plainIDs bool) (system string, messages []core.Message) {
	system, all := req.Prompt()
	messages = all[:0]
	used := map[string]bool{}
	var asked, sent []kaopu.ToolCall
	for _, m := range all {
		if m.Opaque != nil && m.Opaque.Provider != c.Name {
			m.Opaque = nil
		}
		switch {
		case m.From == core.FromTool:
			if i := slices.IndexFunc(asked, func(call kaopu.ToolCall) bool { return call.ID == m.CallID }); i >= 0 {
				// No id holds a NUL, so a repeated id finds its next call.
				m.CallID, asked[i].ID = sent[i].ID, "\x00"
			}
		case len(m.Calls) > 0:
			asked, sent = slices.Clone(m.Calls), slices.Clone(m.Calls)
			for i := range sent {
				mend(&sent[i], used, plainIDs)
			}
			m.Calls = sent
		case strings.TrimSpace(m.Text) == "" && m.From == core.FromAssistant:
			continue
		case len(messages) > 0 && messages[len(messages)-1].From == m.From && len(messages[len(messages)-1].Calls) == 0:
			// Many chat templates insist that speakers alternate.
			last := &messages[len(messages)-1]
			last.Text, last.Files, last.Opaque = last.Text+"\n\n"+m.Text, slices.Concat(last.Files, m.Files), nil
			continue
		}
		messages = append(messages, m)
	}
	return system, messages
}

// mend depends only on earlier messages, so a prompt's prefix stays the same.
func mend(call *kaopu.ToolCall, used map[string]bool, plainIDs bool) {
	for n := len(used); call.ID == "" || used[call.ID] || plainIDs && !plain(call.ID); n++ {
		call.ID = "call_" + strconv.Itoa(n)
	}
	used[call.ID] = true
	if !plain(call.Name) {
		call.Name = "unknown"
	}
	if !IsObject(call.Arguments) {
		call.Arguments = "{}"
	}
}

func plain(name string) bool {
	return name != "" && len(name) <= 64 && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && r != '-' && (r < '0' || r > '9') && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z')
	})
}

// IsObject reports whether text is one complete JSON object.
func IsObject(text string) bool {
	value := jsontext.Value(text)
	return value.Kind() == '{' && value.IsValid()
}

// Parameters returns a tool's schema, or that of a tool with no input.
func Parameters(tool core.ToolSpec) kaopu.JSON {
	if len(tool.Schema) == 0 {
		return kaopu.JSON(`{"type":"object","properties":{}}`)
	}
	return tool.Schema
}

// Result words a tool message for an API that has no flag for failure.
func Result(m core.Message) string {
	if m.Failed {
		return "Error: " + m.Text
	}
	return m.Text
}

// Opaque wraps what c's endpoint needs back with its message.
func Opaque(c *Config, v any) *core.Opaque {
	data, err := Marshal(v)
	if err != nil {
		return nil
	}
	return &core.Opaque{Provider: c.Name, Data: data}
}

// Absorb adds v to a hash of a conversation. It ignores what cannot be encoded,
// because sending that fails anyway.
func Absorb(h hash.Hash, v any) {
	data, _ := Marshal(v)
	h.Write(data)
}

// Reply completes an answer. A truncated one keeps no calls; otherwise each
// call gets an id of its own, and arguments if the model wrote none.
func Reply(calls []kaopu.ToolCall, usage core.Usage, truncated bool) *kaopu.Reply {
	if truncated {
		calls = nil
	}
	seen := map[string]bool{"": true}
	for i := range calls {
		call := &calls[i]
		if seen[call.ID] {
			call.ID = "call_" + rand.Text()
		}
		seen[call.ID] = true
		if strings.TrimSpace(call.Arguments) == "" {
			call.Arguments = "{}"
		}
	}
	usage.Input, usage.Output = max(usage.Input, 0), max(usage.Output, 0)
	usage.Cached = min(max(usage.Cached, 0), usage.Input)
	usage.Written = min(max(usage.Written, 0), usage.Input-usage.Cached)
	return &kaopu.Reply{Calls: calls, Usage: usage, Truncated: truncated}
}

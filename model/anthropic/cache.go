package anthropic

import (
	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

var ephemeral = typed{"ephemeral"}

// markForCache sets the four cache breakpoints that a request may have. Writing to the
// cache costs extra, so each is on something that the next turn sends again: the tools,
// the system prompt, and the history. This turn's question is not, because its notes
// and passages are gone from the next turn's history.
//
// The end of the previous turn's history is marked again, since the API looks back only
// 20 blocks for an entry.
func (r *request) markForCache(req *kaopu.Request) {
	if r.ToolChoice != (typed{}) { // The tools are withheld, so no other request starts like this one.
		return
	}
	if len(r.Tools) > 0 {
		r.Tools[len(r.Tools)-1].Cache = ephemeral
	}
	if len(r.System) > 0 {
		r.System[0].Cache = ephemeral
	}
	// Roles alternate, so the history ends before the question and this turn's pairs of messages.
	end := len(r.Messages) - 2
	for i, m := range req.Exchange {
		if m.From == core.FromAssistant && (i == 0 || req.Exchange[i-1].From != m.From) {
			end -= 2
		}
	}
	for i, marks := end, 0; i >= 0 && marks < 2; i-- {
		answer := r.Messages[i]
		if answer.Role == "assistant" && (i == end || r.Messages[i+1].Content[0].Type != "tool_result") {
			answer.Content[len(answer.Content)-1].Cache = ephemeral
			marks++
		}
	}
}

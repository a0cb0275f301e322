package wire

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A Slot is one place in an answer whose thinking must go back where it stood
// among the text and the calls. Only thinking is stored in it: the message has
// the rest, and its text may have been corrected since.
type Slot struct {
	Thought kaopu.JSON `json:"thought,omitzero"`
	IsCall  bool       `json:"call,omitzero"`
	// Call is set by Arrange. A slot that is neither thought nor call is the text.
	Call kaopu.ToolCall `json:"-"`
}

// Arrange fills layout, which may be empty, from m. Its text gets one slot,
// each call gets one, and no thought is left with nothing after it.
func Arrange(m core.Message, layout []Slot) []Slot {
	var slots []Slot
	calls, hasText := m.Calls, strings.TrimSpace(m.Text) != ""
	for _, slot := range slices.Concat(layout, []Slot{{}}, slices.Repeat([]Slot{{IsCall: true}}, len(calls))) {
		switch {
		case slot.Thought != nil:
		case slot.IsCall && len(calls) > 0:
			slot.Call, calls = calls[0], calls[1:]
		case !slot.IsCall && hasText:
			hasText = false
		default:
			continue
		}
		slots = append(slots, slot)
	}
	for len(slots) > 0 && slots[len(slots)-1].Thought != nil {
		slots = slots[:len(slots)-1]
	}
	return slots
}

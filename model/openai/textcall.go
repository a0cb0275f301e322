package openai

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/model/internal/wire"
)

// A textCall catches an answer that is nothing but the JSON of a call. Small models write
// one when they forget their chat template's tags, and the server then passes it on as text.
type textCall struct {
	held []byte
	// ruledOut is set once the answer has begun in some other way.
	ruledOut bool
}

// write takes a piece and returns what can be shown now.
func (c *textCall) write(piece string) string {
	const opening = `{"name"`
	if c.ruledOut {
		return piece
	}
	c.held = append(c.held, piece...)
	start := strings.Join(strings.Fields(string(c.held[:min(len(c.held), 32)])), "")
	if strings.HasPrefix(start, opening) || strings.HasPrefix(opening, start) {
		return ""
	}
	piece, c.held, c.ruledOut = string(c.held), nil, true
	return piece
}

// flush adds what was held to calls if it is a call of one of tools. Otherwise it returns it as text.
func (c *textCall) flush(tools []chatTool, calls *callList) string {
	var call callFragment
	if len(c.held) == 0 || wire.Unmarshal(c.held, &call.Function) != nil || !wire.IsObject(string(call.Function.Arguments)) ||
		!slices.ContainsFunc(tools, func(t chatTool) bool { return t.Function.Name == call.Function.Name }) {
		return string(c.held)
	}
	calls.add(call, true)
	return ""
}

package openai

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

// A textCall catches an answer that is nothing but the JSON of a call, bare or in one pair of
// tags. Small models write one when they forget or mistake their chat template's tags, and
// the server then passes it on as text.
type textCall struct {
	held []byte
	// ruledOut is set once the answer has begun in some other way.
	ruledOut bool
}

var (
	// openingTag matches a tag, or as much of one as has come.
	openingTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^<\w{0,20}(>|$)`) })
	closingTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</\w+>$`) })
)

// write takes a piece and returns what can be shown now.
func (c *textCall) write(piece string) string {
	const opening = `{"name"`
	if c.ruledOut {
		return piece
	}
	c.held = append(c.held, piece...)
	start := strings.Join(strings.Fields(string(c.held[:min(len(c.held), 64)])), "")
	start = start[len(openingTag().FindString(start)):]
	if strings.HasPrefix(start, opening) || strings.HasPrefix(opening, start) {
		return ""
	}
	piece, c.held, c.ruledOut = string(c.held), nil, true
	return piece
}

// flush adds what was held to calls if it is a call of one of tools. Otherwise it returns it as text.
func (c *textCall) flush(tools []core.ToolSpec, calls *callList) string {
	if len(c.held) == 0 {
		return ""
	}
	body := strings.TrimSpace(string(c.held))
	if tag := openingTag().FindString(body); tag != "" {
		body = closingTag().ReplaceAllString(body[len(tag):], "")
	}
	var call callFragment
	if wire.Unmarshal([]byte(body), &call.Function) != nil || !wire.IsObject(string(call.Function.Arguments)) ||
		!slices.ContainsFunc(tools, func(t core.ToolSpec) bool { return t.Name == call.Function.Name }) {
		return string(c.held)
	}
	calls.add(call, true)
	return ""
}

package kaoputest

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A Reply is what a scripted model does when it is called, in this order.
type Reply struct {
	// Text is streamed piece by piece.
	Text []string
	// Then runs after the text, and may block. Its error fails the call.
	Then  func(ctx context.Context) error
	Calls []kaopu.ToolCall
	Usage core.Usage
	// Truncated ends the reply at the length limit.
	Truncated bool
}

// Say returns a reply that streams these pieces.
func Say(pieces ...string) Reply { return Reply{Text: pieces} }

// Use returns a reply that calls a tool, with arguments in JSON.
func Use(tool, arguments string) Reply { return Reply{}.And(tool, arguments) }

// And adds a call to r.
func (r Reply) And(tool, arguments string) Reply {
	r.Calls = append(slices.Clip(r.Calls), kaopu.ToolCall{ID: "call", Name: tool, Arguments: arguments})
	return r
}

// Fail makes r fail with err after its text.
func (r Reply) Fail(err error) Reply {
	r.Then = func(context.Context) error { return err }
	return r
}

// Hang makes r block after its text until its run ends. It closes reached when
// it gets there.
func (r Reply) Hang(reached chan<- struct{}) Reply {
	r.Then = func(ctx context.Context) error {
		close(reached)
		<-ctx.Done()
		return ctx.Err()
	}
	return r
}

// A Model gives scripted replies, and keeps the requests that it gets.
type Model struct {
	// ModelInfo can be changed before the model is used.
	kaopu.ModelInfo
	// Otherwise answers once the script has run out. If it is nil, the call fails.
	Otherwise func(req *kaopu.Request) Reply

	mu       sync.Mutex
	script   []Reply
	requests []kaopu.Request
}

// Script returns a model that gives these replies, one for each call.
func Script(replies ...Reply) *Model {
	return &Model{ModelInfo: kaopu.ModelInfo{Name: "test/scripted"}, script: replies}
}

// Add extends the script.
func (m *Model) Add(replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = append(m.script, replies...)
}

// Requests returns the requests so far.
func (m *Model) Requests() []kaopu.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Info implements [kaopu.Model].
func (m *Model) Info() kaopu.ModelInfo { return m.ModelInfo }

// Stream implements [kaopu.Model].
func (m *Model) Stream(ctx context.Context, req *kaopu.Request) iter.Seq2[kaopu.Chunk, error] {
	return func(yield func(kaopu.Chunk, error) bool) {
		reply := m.next(req)
		for _, piece := range reply.Text {
			if !yield(kaopu.Chunk{Text: piece}, nil) {
				return
			}
		}
		if reply.Then != nil {
			if err := reply.Then(ctx); err != nil {
				yield(kaopu.Chunk{}, err)
				return
			}
		}
		yield(kaopu.Chunk{Reply: &kaopu.Reply{Calls: reply.Calls, Usage: reply.Usage, Truncated: reply.Truncated}}, nil)
	}
}

func (m *Model) next(req *kaopu.Request) Reply {
	m.mu.Lock()
	m.requests = append(m.requests, *req)
	if len(m.script) > 0 {
		defer m.mu.Unlock()
		reply := m.script[0]
		m.script = m.script[1:]
		return reply
	}
	m.mu.Unlock()
	if m.Otherwise != nil {
		return m.Otherwise(req)
	}
	return Reply{}.Fail(errors.New("the script has run out of replies"))
}

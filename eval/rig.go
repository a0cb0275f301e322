package eval

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"sync"

	"github.com/kaopu-go/kaopu"
)

// A Reply is what a scripted model does when it is called.
type Reply struct {
	// Say is streamed a character at a time.
	Say string `yaml:"say,omitempty"`
	// Call names a tool to call, with Input.
	Call  string `yaml:"call,omitempty"`
	Input Value  `yaml:"input,omitempty"`
}

// A rig stands between a scratch App and one step at a time. It fails and holds
// the step's tool calls, and plays its scripted model.
type rig struct {
	mu     sync.Mutex
	step   Step
	called map[string]bool
	// stop is called once the step's run has reached its StopAt.
	stop func()
}

func (r *rig) set(step Step, stop func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.step, r.stop, r.called = step, stop, map[string]bool{}
}

func (r *rig) before(ctx context.Context, call kaopu.Call) error {
	r.mu.Lock()
	r.called[call.Name] = true
	step, stop := r.step, r.stop
	r.mu.Unlock()
	if call.Name == step.StopAt {
		stop()
		<-ctx.Done() // The tool then runs all the same, as one that is slow to notice.
	}
	if code, fails := step.Fail[call.Name]; fails {
		return kaopu.Errorf(cmp.Or(code, kaopu.Unavailable), "%s is not available right now.", call.Name)
	}
	return nil
}

// untouched returns an error if the run never met what the step had set up for it.
func (r *rig) untouched() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name := range r.step.Fail {
		if !r.called[name] {
			return WrongTool.Errorf("%s was to fail, but it was never called", name)
		}
	}
	if name := r.step.StopAt; name != "" && !r.called[name] {
		return WrongTool.Errorf("the run was to stop at %s, but it was never called", name)
	}
	return nil
}

func (r *rig) Info() kaopu.ModelInfo { return kaopu.ModelInfo{Name: "eval/scripted"} }

func (r *rig) Stream(context.Context, *kaopu.Request) iter.Seq2[kaopu.Chunk, error] {
	return func(yield func(kaopu.Chunk, error) bool) {
		r.mu.Lock()
		script := r.step.Model
		r.step.Model = script[min(1, len(script)):]
		r.mu.Unlock()
		if len(script) == 0 {
			yield(kaopu.Chunk{}, errors.New("the step's model has no reply left: script another"))
			return
		}
		for _, character := range script[0].Say {
			if !yield(kaopu.Chunk{Text: string(character)}, nil) {
				return
			}
		}
		reply := &kaopu.Reply{}
		if script[0].Call != "" {
			reply.Calls = []kaopu.ToolCall{{ID: "call", Name: script[0].Call, Arguments: string(script[0].Input.orEmpty())}}
		}
		yield(kaopu.Chunk{Reply: reply}, nil)
	}
}

func (v Value) orEmpty() kaopu.JSON {
	if v == nil {
		return kaopu.JSON("{}")
	}
	return kaopu.JSON(v)
}

package kaopu

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/registry"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// A Workflow is typed Go whose named steps are journaled. After a crash or a
// wait, Run starts over and [Do] returns each finished step's result, so all
// work belongs inside steps. Branch with Go's own statements, run steps at once
// with [Parallel], and wait for a decision with [Await].
type Workflow[In, Out any] struct {
	Name        string
	Description string
	// Version and the names of Steps identify the code. An unfinished run of
	// other code fails instead of going on.
	Version int
	Allow   func(Caller) bool
	// Steps lists every step that Run may take.
	Steps []Step
	Run   func(ctx context.Context, in In) (Out, error)
}

// A Step declares one step of a workflow: its Name, the steps that it comes After, and
// its Retries and Backoff. See [core.Step].
type Step = core.Step

// Call runs the workflow as part of the run of ctx. Outside a run nothing is
// journaled; [App.Call] starts a durable run.
func (w *Workflow[In, Out]) Call(ctx context.Context, in In) (Out, error) {
	return call[In, Out](ctx, workflowCallee[In, Out]{w}, in)
}

// A workflowCallee lets Go code call a workflow without making it a [Callable], which agents can call.
type workflowCallee[In, Out any] struct{ *Workflow[In, Out] }

func (w workflowCallee[In, Out]) callable(*App) *tool.Callable {
	return w.onJSON(w.Workflow, core.KindWorkflow, w.Run)
}

func (w *Workflow[In, Out]) register(_ context.Context, a *App) error {
	return a.add(w.onJSON(w, core.KindWorkflow, w.Run))
}

func (w *Workflow[In, Out]) onJSON(source Part, kind core.Kind, run func(context.Context, In) (Out, error)) *tool.Callable {
	var c *tool.Callable
	c = tool.New(source, kind, w.Name, w.Description, func(ctx context.Context, in In) (Out, error) {
		return run(runs.InWorkflow(ctx, c), in)
	})
	c.Allow, c.Version = w.Allow, fmt.Sprint(w.Version)
	if w.Run == nil {
		c.Problem = errors.New("it has no function to run")
	}
	for i, step := range w.Steps {
		if step.After == nil && i > 0 {
			step.After = []string{w.Steps[i-1].Name}
		}
		if !registry.ValidName.MatchString(step.Name) || c.Step(step.Name) != nil {
			c.Problem = fmt.Errorf("the step name %q is used twice, or does not match %s", step.Name, registry.ValidName)
		}
		for _, before := range step.After {
			if !slices.ContainsFunc(w.Steps, func(s Step) bool { return s.Name == before }) {
				c.Problem = fmt.Errorf("step %s comes after %q, which is not among its Steps", step.Name, before)
			}
		}
		c.Steps = append(c.Steps, step)
		c.Version += " " + step.Name
	}
	return c
}

// Do runs one of the workflow's [Step]s, with its retries, and journals the
// outcome before the next step starts. If the run is recovered, Do returns that
// outcome without calling fn. A step that a crash cuts off runs again, so fn
// writes only through actions. The result must survive a trip through JSON.
//
// A step can be done repeatedly. To do it in several parallel branches, tell
// them apart by a suffix, as in "fetch/3".
func Do[T any](ctx context.Context, step string, fn func(context.Context) (T, error)) (out T, err error) {
	output, err := runs.Step(ctx, step, func(ctx context.Context) (_ JSON, err error) {
		defer fault.Contain(ctx, step, &err)
		out, err := fn(ctx)
		if err != nil {
			return nil, err
		}
		return codec.Encode(out)
	})
	if err != nil {
		return out, err
	}
	return codec.Decode[T](output)
}

// Parallel runs branches at once, and returns when all have. The first error
// cancels the others. A branch that waits for a decision lets them finish.
func Parallel(ctx context.Context, branches ...func(context.Context) error) error {
	return runs.Parallel(ctx, branches...)
}

// Await is a step that waits for the decision on a draft, and returns the draft
// once it is no longer pending or committing. Until then it returns an error,
// which the workflow must return in turn. The run then rests in storage, and
// starts over from its journal after the decision or the draft's expiry.
func Await(ctx context.Context, step, draft string) (Draft, error) {
	if runs.ScopeOf(ctx) == nil || agentOf(ctx) != "" {
		return Draft{}, errors.New("only a workflow that App.Call started can wait for a decision")
	}
	return Do(ctx, step, func(ctx context.Context) (Draft, error) { return runs.AwaitDraft(ctx, draft) })
}

package kaopu

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/registry"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// A Workflow is typed Go whose named steps are journaled. After a crash or a
// wait, Run starts over and [Do] returns each finished step's result, so all
// work belongs inside steps. Branch with Go's own statements, run steps at once
// with [Parallel] or [Map], and wait with [Await], [Sleep], [AskUser] or a [Signal].
type Workflow[In, Out any] struct {
	Name        string
	Description string
	// Version and the names of Steps identify the code, and a run stays on the code that
	// it began with. To change a workflow, register the new one, with a higher Version,
	// beside the old one until that has no unfinished run. A run whose code no process has
	// rests until one does, and its drafts cannot be confirmed meanwhile.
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
func (w *Workflow[In, Out]) Call(ctx context.Context, in In) (out Out, err error) {
	err = call(ctx, w.onJSON(w, core.KindWorkflow, w.Run), &in, &out)
	return out, err
}

// Start is [App.Call] with types: it starts a durable run of the workflow's newest version,
// which goes on by itself. Called from a tool or a step, it starts one run even if a crash
// or a regenerated turn makes that call again. That is how an agent begins work that must wait.
func (w *Workflow[In, Out]) Start(ctx context.Context, app *App, in In) (_ *Run, err error) {
	defer func() { // The turn's model may then say that it has set something going.
		if err == nil {
			runs.TurnOf(ctx).Change(journal.Changes{Started: true})
		}
	}()
	input, err := codec.Encode(in)
	if err != nil {
		return nil, err
	}
	if s := runs.ScopeOf(ctx); s != nil && core.KeyOf(ctx) == "" {
		// The key is the call's place in the run, so that must be stored before the workflow is.
		if err := cmp.Or(runs.Resting(ctx), s.X.Log.Sync()); err != nil {
			return nil, err
		}
		earlier, err := s.KeysOfAbandonedStarts(ctx, w.Name)
		if err != nil {
			return nil, err
		}
		for _, key := range earlier {
			if run, err := app.Call(WithKey(ctx, key), w.Name, input); core.CodeOf(err) != Invalid { // Else its input was another.
				return run, err
			}
		}
		ctx = WithKey(ctx, fmt.Sprintf("%s/%x", s.X.Run.RunID, sha256.Sum256([]byte(s.NextKey(ctx, "start "+w.Name)))))
	}
	return app.Call(ctx, w.Name, input)
}

func (w *Workflow[In, Out]) register(_ context.Context, a *App) error {
	return a.add(w.onJSON(w, core.KindWorkflow, w.Run))
}

func (w *Workflow[In, Out]) onJSON(source Part, kind core.Kind, run func(context.Context, In) (Out, error)) *tool.Callable {
	var c *tool.Callable
	c = tool.New(source, kind, w.Name, w.Description, func(ctx context.Context, in In) (Out, error) {
		return run(runs.InWorkflow(ctx, c), in)
	})
	c.Allow, c.Version, c.Number = w.Allow, fmt.Sprint(w.Version), w.Version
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
// A step's error is an [Error], and is the same when the run starts over. [CodeOf] and [errors.Is]
// see what fn returned, but [errors.As] finds no other type in it.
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
// cancels the others, and is journaled like a step's, so they do not run when the
// workflow starts over. A branch that waits lets the others finish.
func Parallel(ctx context.Context, branches ...func(context.Context) error) error {
	return runs.Parallel(ctx, branches...)
}

// Map runs a [Step] once for each item, at most limit at a time, and returns the results in order.
// Each item is journaled by itself, so after a crash or a wait only the unfinished ones run.
// The first error cancels the rest. An item that waits does not count against limit.
func Map[In, Out any](ctx context.Context, step string, items []In, limit int, fn func(context.Context, In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	err := runs.Each(ctx, step, len(items), limit, func(ctx context.Context, name string, i int) (err error) {
		results[i], err = Do(ctx, name, func(ctx context.Context) (Out, error) { return fn(ctx, items[i]) })
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

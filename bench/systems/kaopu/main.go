// Kaopu runs a job on Kaopu with its default settings, so every commit is synced.
package main

import (
	"context"
	"errors"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/bench/internal/assistant"
	"github.com/kaopu-go/kaopu/bench/internal/job"
	"github.com/kaopu-go/kaopu/core"
)

type number struct {
	N int `json:"n"`
}

var caller = kaopu.Caller{User: "me", Tenant: "home"}

func main() {
	job.Main(func(ctx context.Context, j job.Job) (job.Op, func() error, error) {
		app, err := assistant.Open(ctx, j, count)
		if err != nil {
			return nil, nil, err
		}
		if j.Kind == job.Steps {
			return steps(app), app.Close, nil
		}
		return turn(app, j), app.Close, nil
	})
}

func turn(app *kaopu.App, j job.Job) job.Op {
	var thread string
	return func(ctx context.Context) (pieces int, err error) {
		ctx = kaopu.WithCaller(ctx, caller)
		run, err := app.Start(ctx, kaopu.Ask{Agent: "bench", Text: j.Script.Question, Thread: thread})
		if err != nil {
			return 0, err
		}
		if j.Kind == job.Thread {
			thread = run.Thread
		}
		var answer strings.Builder
		var status core.Status
		for event, err := range run.Events(ctx, "") {
			switch {
			case err != nil:
				return 0, err
			case event.Type == kaopu.EventText:
				pieces++
				answer.WriteString(event.Text)
			case event.Finish != nil && event.Finish.Error != nil:
				return 0, event.Finish.Error
			case event.Finish != nil:
				status = event.Finish.Status
			}
		}
		return pieces, errors.Join(job.Check("the status", status, core.StatusFinished), job.Check("the answer", answer.String(), j.Script.Answer))
	}
}

var count = &kaopu.Workflow[number, number]{
	Name: "count", Description: "Adds three.", Steps: []kaopu.Step{{Name: "a"}, {Name: "b"}, {Name: "c"}},
	Run: func(ctx context.Context, in number) (_ number, err error) {
		for _, step := range []string{"a", "b", "c"} {
			if in.N, err = kaopu.Do(ctx, step, func(context.Context) (int, error) { return in.N + 1, nil }); err != nil {
				break
			}
		}
		return in, err
	},
}

func steps(app *kaopu.App) job.Op {
	return func(ctx context.Context) (int, error) {
		ctx = kaopu.WithCaller(ctx, caller)
		run, err := app.Call(ctx, "count", kaopu.JSON(`{"n":0}`))
		if err != nil {
			return 0, err
		}
		result, err := run.Wait(ctx)
		if err != nil {
			return 0, err
		}
		return 0, job.Check("the output", string(result.Output), `{"n":3}`)
	}
}

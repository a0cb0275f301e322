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

var caller = kaopu.Caller{User: "me", Tenant: "home", Role: kaopu.RoleOwner}

func main() {
	job.Main(func(ctx context.Context, j job.Job) (job.Op, func() error, error) {
		app, err := assistant.Open(ctx, j, count, wait, more)
		if err != nil {
			return nil, nil, err
		}
		switch j.Kind {
		case job.Steps:
			return steps(app), app.Close, nil
		case job.Signal, job.Sleep:
			go func() { _ = app.Work(ctx) }() // If it fails, no sleeper wakes, and the trial runs out of time.
			return waits(app, j.Kind), app.Close, nil
		default:
			return turn(app, j), app.Close, nil
		}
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

package main

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/bench/internal/job"
)

type number struct {
	N int `json:"n"`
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
		return 0, check(ctx, run)
	}
}

func check(ctx context.Context, run *kaopu.Run) error {
	result, err := run.Wait(ctx)
	if err != nil {
		return err
	}
	return job.Check("the output", string(result.Output), `{"n":3}`)
}

type waiter struct {
	Kind job.Kind `json:"kind"`
	ID   string   `json:"id"`
}

var (
	more = &kaopu.Signal[number]{Name: "more", Description: "Says how much to add."}
	// woken maps a waiter's id to a channel that its last step closes, since Run.Wait returns when a run rests.
	woken sync.Map
)

var wait = &kaopu.Workflow[waiter, number]{
	Name: "wait", Description: "Adds one, waits, and adds two.", Steps: []kaopu.Step{{Name: "a"}, {Name: "wait"}, {Name: "b"}},
	Run: func(ctx context.Context, in waiter) (number, error) {
		n, err := kaopu.Do(ctx, "a", func(context.Context) (int, error) { return 1, nil })
		if err != nil {
			return number{}, err
		}
		add := &number{N: 2}
		if in.Kind == job.Sleep {
			err = kaopu.Sleep(ctx, "wait", time.Second)
		} else {
			add, err = more.Await(ctx, "wait", in.ID, time.Hour)
		}
		if add == nil || err != nil {
			return number{}, err
		}
		return kaopu.Do(ctx, "b", func(context.Context) (number, error) {
			if done, ok := woken.LoadAndDelete(in.ID); ok {
				close(done.(chan struct{}))
			}
			return number{N: n + add.N}, nil
		})
	},
}

// waits sends its signal only once the workflow rests as a row.
func waits(app *kaopu.App, kind job.Kind) job.Op {
	return func(ctx context.Context) (int, error) {
		ctx = kaopu.WithCaller(ctx, caller)
		in, done := waiter{Kind: kind, ID: rand.Text()}, make(chan struct{})
		woken.Store(in.ID, done)
		run, err := wait.Start(ctx, app, in)
		if err == nil && kind == job.Signal {
			if _, err = run.Wait(ctx); err == nil {
				err = app.Signal(ctx, more.Name, in.ID, kaopu.JSON(`{"n":2}`))
			}
		}
		if err != nil {
			return 0, err
		}
		<-done
		return 0, check(ctx, run)
	}
}

package server

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/kaopu-go/kaopu"
)

// Limits say what the server refuses, with 413 or 429. Counts are for one user, over
// all of their tokens and households, on one replica. Zero means the default.
type Limits struct {
	// Body defaults to 1 MiB.
	Body int64
	// Message bounds a message to an agent, with its files. It defaults to Body if that is set, or else to 24 MiB.
	Message int64
	// Upload bounds an import, also once it is unzipped. It defaults to 256 MiB.
	Upload int64
	// Rate is requests a second, with bursts of twice as many. It defaults to 10,000.
	Rate int
	// Runs is how many runs may be under way. It defaults to 2,000. Twice as many
	// requests, and 16 more, may be open.
	Runs int
}

func (l Limits) orDefaults() Limits {
	return Limits{Body: cmp.Or(l.Body, 1<<20), Message: cmp.Or(l.Message, l.Body, 24<<20), Upload: cmp.Or(l.Upload, 256<<20), Rate: cmp.Or(l.Rate, 10_000), Runs: cmp.Or(l.Runs, 2000)}
}

// A resource is something of which a user can hold only so many at once.
type resource int

const (
	aRequest resource = iota
	aRun
	anImport
	// aLargeMessage is a request with a message that is over [Limits.Body].
	aLargeMessage
	resources
)

const (
	maxImports       = 2
	maxLargeMessages = 8
)

type quotas struct {
	mu    sync.Mutex
	of    map[string]*quota
	swept time.Time
}

type quota struct {
	rate *rate.Limiter
	held [resources]int
}

// take counts one use of r by the caller until release is first called.
func (s *Server) take(ctx context.Context, r resource) (release func(), _ error) {
	limits, all, user, now := s.config.Limits, &s.quotas, kaopu.CallerOf(ctx).User, time.Now()
	all.mu.Lock()
	defer all.mu.Unlock()
	if now.Sub(all.swept) > time.Minute {
		all.swept = now
		maps.DeleteFunc(all.of, func(_ string, q *quota) bool {
			return q.held == [resources]int{} && q.rate.TokensAt(now) >= float64(q.rate.Burst())
		})
	}
	q := all.of[user]
	if q == nil {
		q = &quota{rate: rate.NewLimiter(rate.Limit(limits.Rate), 2*limits.Rate)}
		all.of[user] = q
	}
	switch requests := 2*limits.Runs + 16; {
	case r == aRequest && !q.rate.AllowN(now, 1):
		return nil, refuse(ctx, TooMany, "tooFast", limits.Rate)
	case r == aRequest && q.held[r] >= requests:
		return nil, refuse(ctx, TooMany, "tooManyRequests", requests)
	case r == aRun && q.held[r] >= limits.Runs:
		return nil, refuse(ctx, TooMany, "tooManyRuns", limits.Runs)
	case r == aLargeMessage && q.held[r] >= maxLargeMessages:
		return nil, refuse(ctx, TooMany, "tooManyRequests", maxLargeMessages)
	case r == anImport && q.held[r] >= maxImports:
		return nil, refuse(ctx, TooMany, "tooManyImports", maxImports)
	}
	q.held[r]++
	return sync.OnceFunc(func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		q.held[r]--
	}), nil
}

// StartRun calls start, unless the caller of a request's context has reached
// [Limits.Runs]. The run counts until it ends or waits, even if its client leaves.
func StartRun(ctx context.Context, start func(context.Context) (*kaopu.Run, error)) (*kaopu.Run, error) {
	run, _, err := startRun(ctx, start)
	return run, err
}

// startRun also returns ended, for a handler that has seen the run end to call
// before it answers, so that the client's next run finds the place free.
func startRun(ctx context.Context, start func(context.Context) (*kaopu.Run, error)) (run *kaopu.Run, ended func(), err error) {
	ended = func() {}
	if s := visitOf(ctx).server; s != nil {
		if ended, err = s.take(ctx, aRun); err != nil {
			return nil, nil, err
		}
	}
	if run, err = start(ctx); err != nil {
		ended()
		return nil, nil, err
	}
	go func() {
		defer ended()
		_ = run.Join(context.WithoutCancel(ctx)) // Its client learns how it went.
	}()
	return run, ended, nil
}

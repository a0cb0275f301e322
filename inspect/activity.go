package inspect

import (
	"context"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// Activity totals the runs that began in one span of time.
type Activity struct {
	Since        time.Time
	Runs, Failed int
	// Timed counts the runs that ended without waiting for a decision or being
	// recovered. Took is their total time, and Slowest the longest.
	Timed         int
	Took, Slowest time.Duration
	// Tokens and Cost are those of the runs that have ended.
	Tokens int
	Cost   core.Money
}

// ActivityOf totals the caller's runs in n spans in a row, from f.Since on. Of the
// rest of f it uses Kind, Name and Status.
func ActivityOf(ctx context.Context, app *kaopu.App, f core.RunFilter, span time.Duration, n int) ([]Activity, error) {
	if span < time.Millisecond || n < 1 || n > 1000 {
		return nil, core.Errorf(core.Invalid, "activity needs 1 to 1000 spans of at least a millisecond, not %d of %v", n, span)
	}
	span = span.Truncate(time.Millisecond)
	f.Before = f.Since.Add(span * time.Duration(n))
	periods, err := app.Engine().Store.For(ctx).Activity(ctx, f, span.Milliseconds())
	spans := make([]Activity, n)
	for _, p := range periods {
		spans[p.Index] = Activity{Runs: p.Runs, Failed: p.Failed, Timed: p.Timed, Tokens: int(p.Tokens), Cost: core.Money(p.Cost),
			Took: time.Duration(p.Took) * time.Millisecond, Slowest: time.Duration(p.Slowest) * time.Millisecond}
	}
	for i := range spans {
		spans[i].Since = f.Since.Add(span * time.Duration(i))
	}
	return spans, err
}

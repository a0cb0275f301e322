package eval

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// MaxRepeat is the most attempts at one case.
const MaxRepeat = 100

// A Runner runs cases. Each attempt has a scratch App of its own, which sends no
// outside write.
type Runner struct {
	// Install registers the assistant, its scorers and its [Suite] in a scratch App.
	Install func(ctx context.Context, app *kaopu.App) error
	// Models are the assistant's. With none it runs offline.
	Models kaopu.Models
	// Judge scores "judge" expectations. Without it they are left out.
	Judge kaopu.Model
	// Repeat is how often each case is attempted. Zero means once.
	Repeat int
	// MinPass is the share of attempts that a case must pass. Zero means all.
	MinPass float64
	// Parallel is how many cases run at once. Zero means one for each processor,
	// and with a model at most 4.
	Parallel int
	// Timeout bounds a step. Zero means 5 minutes.
	Timeout time.Duration
	// Storage optionally returns the configuration of an empty App, for each attempt.
	// Nil means SQLite in a temporary folder.
	Storage func() kaopu.Config
	// Done is optionally told of each case as it ends, one at a time.
	Done func(Outcome)
}

func (r Runner) scratch() (config kaopu.Config, remove func(), err error) {
	remove = func() {}
	if r.Storage != nil {
		config = r.Storage()
	} else {
		config.Logger = slog.New(slog.DiscardHandler)
		config.Dir, err = os.MkdirTemp("", "kaopu-eval-")
		remove = func() { os.RemoveAll(config.Dir) }
	}
	config.Models, config.Grace, config.DryRun = r.Models, 0, &core.DryRun{}
	return config, remove, err
}

func (r Runner) open(ctx context.Context, config kaopu.Config) (*kaopu.App, error) {
	app, err := kaopu.Open(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := r.Install(ctx, app); err != nil {
		return nil, errors.Join(err, app.Close())
	}
	return app, nil
}

// with calls fn with a scratch App in which no case runs. It always has a model,
// since an agent may not register without one.
func (r Runner) with(ctx context.Context, fn func(*kaopu.App) error) error {
	if r.Storage = nil; r.Models.Default == nil {
		r.Models.Default = &rig{}
	}
	config, remove, err := r.scratch()
	if err != nil {
		return err
	}
	defer remove()
	app, err := r.open(ctx, config)
	if err != nil {
		return err
	}
	return errors.Join(fn(app), app.Close())
}

// BuiltIn returns the cases of each [Suite] that Install registers.
func (r Runner) BuiltIn(ctx context.Context) (cases []Case, err error) {
	err = r.with(ctx, func(app *kaopu.App) error {
		cases, err = CasesOf(app)
		return err
	})
	return cases, err
}

// Run attempts the cases, and reports on them in their order. A case that fails
// is no error. A case that names something the App lacks is one, and then none runs.
func (r Runner) Run(ctx context.Context, cases []Case) (report Report, err error) {
	switch {
	case len(cases) == 0:
		return report, kaopu.Errorf(kaopu.Invalid, "there is no case to run")
	case r.Repeat < 0 || r.Repeat > MaxRepeat:
		return report, kaopu.Errorf(kaopu.Invalid, "a case can be repeated 1 to %d times", MaxRepeat)
	case !(r.MinPass >= 0 && r.MinPass <= 1):
		return report, kaopu.Errorf(kaopu.Invalid, "the share of attempts to pass is between 0 and 1")
	}
	report = Report{At: time.Now().UTC(), Model: "offline", Cases: make([]Outcome, len(cases))}
	if r.Models.Default != nil {
		report.Model = r.Models.Default.Info().Name
	}
	// This App is where the cases' names are checked, and then where the judge runs.
	office := r
	if r.Judge != nil {
		report.Judge, office.Models.Default, office.Models.Fallback = r.Judge.Info().Name, r.Judge, nil
	}
	err = office.with(ctx, func(app *kaopu.App) error {
		if err := vet(ctx, app, cases); err != nil {
			return kaopu.Errorf(kaopu.Invalid, "%w", err)
		}
		return r.runAll(context.WithValue(ctx, judgeKey{}, app), cases, report.Cases)
	})
	report.total()
	return report, err
}

func (r Runner) runAll(ctx context.Context, cases []Case, outcomes []Outcome) error {
	group, ctx := errgroup.WithContext(ctx)
	parallel := runtime.GOMAXPROCS(0)
	if r.Models.Default != nil {
		parallel = min(parallel, 4)
	}
	group.SetLimit(cmp.Or(max(r.Parallel, 0), parallel))
	var mu sync.Mutex
	for i, c := range cases {
		group.Go(func() (err error) {
			if outcomes[i], err = r.runCase(ctx, c); err == nil && r.Done != nil {
				mu.Lock()
				defer mu.Unlock()
				r.Done(outcomes[i])
			}
			return err
		})
	}
	return group.Wait()
}

func (r Runner) runCase(ctx context.Context, c Case) (Outcome, error) {
	o := Outcome{Group: c.Group, Name: c.Name, Status: Skipped}
	if c.Only != "" && (c.Only == "offline") != (r.Models.Default == nil) || c.blindTo(r.Models.Default) {
		return o, nil
	}
	for range max(r.Repeat, 1) {
		if ctx.Err() != nil {
			return o, context.Cause(ctx)
		}
		a, err := r.attempt(ctx, c)
		if err != nil {
			return o, err
		}
		if len(a.Failures) == 0 {
			o.Passes++
			a.Transcript = nil
		}
		o.Attempts = append(o.Attempts, a)
	}
	if o.Status = Failed; o.rate() >= cmp.Or(r.MinPass, 1) {
		o.Status = Passed
	}
	return o, nil
}

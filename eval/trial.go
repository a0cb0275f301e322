package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A trial is one attempt at one case, in an App of its own.
type trial struct {
	runner Runner
	c      Case
	config kaopu.Config
	app    *kaopu.App
	rig    rig

	// threads holds thread ids by their names in the case, and passages by thread id.
	threads  map[string]string
	passages map[string][]kaopu.Passage
	// drafts holds the latest draft of each action, and of each step with an ID.
	drafts map[string]kaopu.Draft
}

// attempt runs a case until a step fails. Its error is not the case's fault.
func (r Runner) attempt(ctx context.Context, c Case) (a Attempt, err error) {
	config, remove, err := r.scratch()
	if err != nil {
		return a, err
	}
	defer remove()
	t := &trial{runner: r, c: c, config: config, threads: map[string]string{}, passages: map[string][]kaopu.Passage{}, drafts: map[string]kaopu.Draft{}}
	t.rig.set(Step{}, nil)
	t.config.DryRun = &core.DryRun{BeforeCall: t.rig.before}
	if c.scripted() {
		t.config.Models = kaopu.Models{Default: &t.rig}
	}
	if t.app, err = r.open(ctx, t.config); err != nil {
		return a, err
	}
	defer func() { err = errors.Join(err, t.app.Close()) }()
	began := time.Now()
	steps := c.steps()
	for i, step := range steps {
		t.take(ctx, step, &a)
		if step.Confirm != "" && step.Expect == nil && slices.ContainsFunc(steps[i:], func(s numbered) bool { return s.Reseed }) {
			a.Failures = nil
		}
		if len(a.Failures) > 0 {
			break
		}
	}
	a.Seconds = time.Since(began).Seconds()
	return a, context.Cause(ctx)
}

// blindTo reports whether c attaches an image that model cannot see.
func (c Case) blindTo(model kaopu.Model) bool {
	isImage := func(name string) bool { return strings.HasPrefix(mime.TypeByExtension(path.Ext(name)), "image/") }
	return !c.scripted() && (model == nil || !model.Info().Images) &&
		slices.ContainsFunc(c.steps(), func(s numbered) bool { return slices.ContainsFunc(s.Attach, isImage) })
}

func (c Case) scripted() bool {
	return slices.ContainsFunc(c.steps(), func(s numbered) bool { return s.Model != nil })
}

func (t *trial) restart(ctx context.Context) error {
	if err := t.app.Close(); err != nil {
		return err
	}
	app, err := t.runner.open(context.WithoutCancel(ctx), t.config)
	if err == nil {
		t.app = app
	}
	return err
}

// take carries out a step and scores it.
func (t *trial) take(ctx context.Context, step numbered, a *Attempt) {
	limit := cmp.Or(t.runner.Timeout, 5*time.Minute)
	ctx, cancel := context.WithTimeoutCause(kaopu.WithCaller(ctx, step.caller()), limit, Protocol.Errorf("the step took more than %s", limit))
	defer cancel()
	fail := func(scorer string, err error) {
		if err != nil {
			a.Failures = append(a.Failures, Failure{Step: step.place, Scorer: scorer, Cause: causeOf(err), Message: err.Error()})
		}
	}
	got, err := t.observe(ctx, step.Step)
	a.record(step, got)
	if _, expected := step.Expect[errorName]; err == nil && got.Error != nil && !expected {
		err = Protocol.Errorf("%s: %s", got.Error.Code, got.Error.Message)
	}
	if err != nil {
		fail("", err)
		return
	}
	if err := checkStream(got); err != nil {
		fail("", Protocol.Errorf("%w", err))
	}
	ctx = context.WithValue(ctx, observationKey{}, got)
	for _, scorer := range scorersOf(ctx, t.app) {
		want, expected := step.Expect[scorer.Name]
		if !expected || scorer.Name == judgeName && t.runner.Judge == nil {
			continue
		}
		err := score(ctx, scorer, got.Result, want)
		a.Scores = append(a.Scores, Score{scorer.Name, err == nil})
		fail(scorer.Name, err)
	}
	slices.SortStableFunc(a.Failures, func(x, y Failure) int { return slices.Index(causes, x.Cause) - slices.Index(causes, y.Cause) })
}

func score(ctx context.Context, scorer *core.Scorer, result kaopu.Result, want Value) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = BadCase.Errorf("the scorer panicked: %v", p)
		}
	}()
	return scorer.Score(ctx, result, kaopu.JSON(want))
}

// observe carries out a step. If the App refuses it, that is the step's result,
// and an error means that it cannot be scored.
func (t *trial) observe(ctx context.Context, step Step) (got Observation, err error) {
	var before snapshot
	_, measured := step.Expect[effectsName]
	if measured {
		if before, err = snapshotOf(ctx, t.app); err != nil {
			return got, Protocol.Errorf("reading the data: %w", err)
		}
	}
	got, err = t.do(ctx, step)
	if _, hasCause := errors.AsType[blamed](err); hasCause || ctx.Err() != nil {
		return got, cmp.Or(context.Cause(ctx), err)
	}
	if err != nil {
		got.Status, got.Error = core.StatusFailed, &kaopu.Error{Code: kaopu.CodeOf(err), Message: err.Error()}
	}
	for _, draft := range got.Drafts {
		if draft.State == kaopu.Pending {
			t.drafts[draft.Action], t.drafts[step.ID] = draft, draft
		}
	}
	if measured {
		after, err := snapshotOf(ctx, t.app)
		if err != nil {
			return got, Protocol.Errorf("reading the data: %w", err)
		}
		got.effects = after.since(before)
	}
	return got, nil
}

// record adds a step to the attempt's transcript and usage.
func (a *Attempt) record(step numbered, got Observation) {
	line := Line{Step: step.place, Did: step.verbs()[0], Text: got.Text}
	for _, call := range got.Calls {
		line.Calls = append(line.Calls, shorten(fmt.Sprintf("%s %s %s", call.Name, call.Input, call.Error)))
	}
	a.Transcript = append(a.Transcript, line)
	a.Tokens += got.Usage.Input + got.Usage.Output
	a.Cost += got.Usage.Cost
}

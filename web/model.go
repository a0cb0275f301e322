package web

import (
	"context"
	"net/http"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model"
	"github.com/kaopu-go/kaopu/server"
)

// modelSettings is the part of Settings that connects a model and shows its cost.
type modelSettings struct {
	// Operator reports the person who runs the installation. Nobody else is given Saved.
	Operator bool
	// Fixed reports a model that the environment sets.
	Fixed     bool
	Saved     model.Saved
	Providers []model.Provider
	Month     model.Month
}

// setup returns nil for a program that sets its models only in code.
func (s *site) setup() *model.Setup {
	if all := kaopu.Extensions[*model.Setup](s.app); all != nil {
		return all[0]
	}
	return nil
}

func (s *site) modelSettings(ctx context.Context) (_ *modelSettings, err error) {
	c := s.setup()
	if c == nil {
		return nil, nil
	}
	m := &modelSettings{Operator: server.IsOperator(ctx), Fixed: c.Fixed(), Providers: model.Providers()}
	if m.Month, err = c.Month(ctx); err == nil && m.Operator {
		m.Saved, err = c.Saved(ctx)
	}
	return m, err
}

type modelForm struct {
	model.Choice
	Key     string `json:"key"`
	Version string `json:"version"`
}

// modelChecks is what the doctor found out about a model.
type modelChecks struct {
	model.Report
	Saved bool
}

func (s *site) mountModel() {
	c := s.setup()
	if c == nil {
		return
	}
	s.operatorForm("/settings/model", func(ctx context.Context, in modelForm) (*modelChecks, error) {
		report, err := c.Save(ctx, in.Version, in.Choice, in.Key)
		if err != nil || !report.Failed() {
			return &modelChecks{report, true}, err
		}
		// A refusal leaves the form filled in, so that one field can be corrected.
		failed := report.Findings[slices.IndexFunc(report.Findings, func(f model.Finding) bool { return f.Verdict == model.Fail })]
		return nil, words.Errorf(ctx, kaopu.Invalid, "model.failed", words.Say(ctx, "model.check."+string(failed.Topic)), failed.Detail)
	})
	s.operatorForm("/settings/model/check", func(ctx context.Context, _ modelForm) (*modelChecks, error) {
		saved, err := c.Saved(ctx)
		if err != nil {
			return nil, err
		}
		if saved.Version == "" {
			return nil, words.Errorf(ctx, kaopu.Stale, "error.stale")
		}
		return &modelChecks{Report: model.Check(ctx, saved.Getenv)[0]}, nil
	})
	s.operatorForm("/settings/model/remove", func(ctx context.Context, in modelForm) (*modelChecks, error) {
		return nil, c.Remove(ctx, in.Version)
	})
}

// operatorForm adds a form that only whoever runs the installation may send. It shows any checks that do returns.
func (s *site) operatorForm(path string, do func(context.Context, modelForm) (*modelChecks, error)) {
	s.form(path, server.Person, func(r *http.Request) (out outcome, err error) {
		ctx := r.Context()
		if !server.IsOperator(ctx) {
			return out, words.Errorf(ctx, kaopu.Forbidden, "model.notYours")
		}
		in, err := Input[modelForm](r)
		if err != nil {
			return out, err
		}
		checks, err := do(ctx, in)
		if err == nil && checks != nil {
			out.HTML, err = s.own.draw(ctx, "model-checks", checks)
		}
		return out, err
	})
}

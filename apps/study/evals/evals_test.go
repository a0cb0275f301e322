package evals_test

import (
	"context"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study"
	"github.com/kaopu-go/kaopu/apps/study/evals"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/eval/evaltest"
	"github.com/kaopu-go/kaopu/knowledge"
)

func TestCases(t *testing.T) {
	evaltest.Run(t, eval.Runner{Install: func(ctx context.Context, app *kaopu.App) error {
		library, err := knowledge.Open(ctx, app, nil)
		if err != nil {
			return err
		}
		if _, err := study.Install(ctx, app, library, study.Config{}); err != nil {
			return err
		}
		return app.Register(ctx, evals.Suite)
	}})
}

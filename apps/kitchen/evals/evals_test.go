package evals_test

import (
	"context"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
	"github.com/kaopu-go/kaopu/apps/kitchen/evals"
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
		if _, err := kitchen.Install(ctx, app, library); err != nil {
			return err
		}
		return app.Register(ctx, evals.Suite)
	}})
}

// Kaopu is a study assistant and a dinner assistant, in one binary.
package main

import (
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
	kitchenevals "github.com/kaopu-go/kaopu/apps/kitchen/evals"
	"github.com/kaopu-go/kaopu/apps/study"
	studyevals "github.com/kaopu-go/kaopu/apps/study/evals"
	studypages "github.com/kaopu-go/kaopu/apps/study/pages"
	"github.com/kaopu-go/kaopu/cli"
	"github.com/kaopu-go/kaopu/knowledge"
)

var program = cli.Program{Name: "kaopu", Short: "A study assistant and a dinner assistant that never claim what they did not do", Install: install}

func main() { program.Main() }

func install(ctx context.Context, app *kaopu.App, env cli.Env) error {
	library, err := knowledge.Open(ctx, app, env.Embedder)
	if err != nil {
		return err
	}
	tutor, err := study.Install(ctx, app, library, study.ConfigFromEnv(env.Getenv))
	if err != nil {
		return err
	}
	if err := studypages.Install(ctx, app, tutor); err != nil {
		return err
	}
	if _, err := kitchen.Install(ctx, app, library); err != nil {
		return err
	}
	return app.Register(ctx, studyevals.Suite, kitchenevals.Suite)
}

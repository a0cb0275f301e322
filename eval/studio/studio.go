// Package studio puts evals in Studio: running cases, reading and comparing
// reports, and saving a bad run as a case.
package studio

import (
	"context"
	"embed"
	"html/template"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/model"
	"github.com/kaopu-go/kaopu/web"
)

//go:embed ui
var files embed.FS

type studio struct {
	app     *kaopu.App
	runner  eval.Runner
	builtIn []eval.Case

	mu sync.Mutex
	// job is the process's latest eval, or nil.
	job *job
}

// Install registers the pages, which run cases with runner. Call it after app's
// suites and [Tables] are registered, and before [web.Install].
func Install(ctx context.Context, app *kaopu.App, runner eval.Runner) (err error) {
	s := &studio{app: app, runner: runner}
	if s.builtIn, err = eval.CasesOf(app); err != nil {
		return err
	}
	app.OnClose(s.close)
	return app.Register(ctx, &kaopu.Extension{Value: web.Section{Name: "evals", Files: files,
		Funcs: template.FuncMap{"seconds": func(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }},
		Pages: []web.Page{
			{Studio: true, Path: "evals", Title: "evals", Icon: "target", Template: "evals.html", Data: s.overview},
			{Studio: true, Path: "evals/reports/{id}", Title: "evals.report", Template: "eval-report.html", Data: s.reportPage},
			{Studio: true, Path: "evals/cases/{id}", Title: "evals.case", Template: "eval-case.html", Data: s.casePage},
			{Studio: true, Path: "evals/new/{run}", Title: "evals.save", Template: "eval-new.html", Data: s.newCasePage},
		},
		Posts: []web.Post{
			{Studio: true, Path: "evals/start", Do: s.start},
			{Studio: true, Path: "evals/stop", Do: s.stop},
			{Studio: true, Path: "evals/cases", Do: s.saveCase},
			{Studio: true, Path: "evals/cases/{id}/delete", Do: remover(app, savedCases)},
			{Studio: true, Path: "evals/reports/{id}/delete", Do: remover(app, reports)},
		},
		Downloads: []web.Download{
			{Path: "cases/{id}/case.yaml", File: s.caseFile},
			{Path: "reports/{id}/report.json", File: s.reportFile("report.json", "application/json", eval.Report.JSON)},
			{Path: "reports/{id}/junit.xml", File: s.reportFile("junit.xml", "application/xml", eval.Report.JUnit)},
		}}})
}

// current returns the runner, on the App's models if those can be changed while it runs.
func (s *studio) current() eval.Runner {
	runner := s.runner
	if kaopu.Extensions[*model.Setup](s.app) != nil {
		runner.Models = s.app.Models()
	}
	return runner
}

var words = sync.OnceValue(func() (phrases map[string]kaopu.Text) {
	data, err := files.ReadFile("ui/words.json")
	if err == nil {
		err = json.Unmarshal(data, &phrases)
	}
	if err != nil {
		panic(err)
	}
	return phrases
})

func refuse(ctx context.Context, code core.Code, key string, args ...any) error {
	return kaopu.Errorf(code, words()[key].For(ctx), args...)
}

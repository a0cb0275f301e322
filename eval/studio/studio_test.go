package studio_test

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/eval/studio"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/web/webtest"
)

var cases = fstest.MapFS{"greetings.yaml": {Data: []byte(`
agent: desk
cases:
  - {name: it greets, steps: [{ask: Hi, expect: {expectedSignals: [hello]}}]}
  - {name: "it is <b>brief</b>", steps: [{ask: Hi, expect: {forbiddenSignals: [friend]}}]}
`)}}

func install(ctx context.Context, app *kaopu.App) error {
	return app.Register(ctx, &kaopu.Agent{Name: "desk"}, eval.Suite("desk", cases))
}

func greeter() *kaoputest.Model {
	model := kaoputest.Script()
	model.Otherwise = func(*kaopu.Request) kaoputest.Reply { return kaoputest.Say("Hello, <i>friend</i>.") }
	return model
}

// serve returns a site whose evals run on model, and the run of one question.
func serve(t *testing.T, model kaopu.Model) (*webtest.Site, *kaopu.App, string) {
	app, ctx := kaoputest.Open(t, kaoputest.Config(t, greeter()), studio.Tables), kaoputest.Context(t)
	if err := install(ctx, app); err != nil {
		t.Fatal(err)
	}
	if err := studio.Install(ctx, app, eval.Runner{Install: install, Models: kaopu.Models{Default: model}}); err != nil {
		t.Fatal(err)
	}
	result, err := app.Ask(ctx, kaopu.Ask{Agent: "desk", Text: "When do you open?"})
	if err != nil {
		t.Fatal(err)
	}
	return webtest.Serve(t, app), app, result.Run
}

func TestRunCasesSaveABadRunAndCompare(t *testing.T) {
	site, _, _ := serve(t, greeter())
	b := site.Browser(t)
	b.Go("/studio/evals")
	b.ClickText("button", "Run")
	b.WaitText("#evals-reports", "1 of 2 passed")

	b.ClickText("a", "Save as a case")
	b.Fill("[name=expected]", "nine o'clock")
	b.Shots("eval-new")
	b.ClickText("button", "Save as a case")
	b.WaitText("pre", "ask: When do you open?")
	b.Shots("eval-case")
	b.ClickText("button", "Run")
	b.WaitText("#evals-reports", "0 of 1 passed")
	b.ClickText("button", "Run")
	b.WaitText("#evals-reports", "1 of 3 passed")
	b.Shots("evals")

	b.ClickText("a", "1 of 3 passed")
	b.WaitText("#evals-failures", "it is <b>brief</b>")
	b.WaitText("#evals-failures", `the answer lacks ["nine o'clock"]`)
	b.ClickText("summary", "Transcript")
	b.WaitText("details", "Hello, <i>friend</i>.")
	oldest := regexp.MustCompile(`(?s).*reports/(\w+)"`).FindStringSubmatch(site.Get("/studio/evals"))[1]
	b.Fill("[name=against]", oldest)
	b.WaitText("#evals-compare", "1 changed, 2 the same")
	b.Shots("eval-report")
	if xml := site.Get("/evals/reports/" + oldest + "/junit.xml"); !strings.Contains(xml, `tests="2" failures="1"`) {
		t.Error(xml)
	}
}

func TestASavedCaseIsItsOwnersAlone(t *testing.T) {
	site, app, run := serve(t, greeter())
	status, body := site.Do(http.MethodPost, "/studio/evals/cases", url.Values{"run": {run}})
	id := regexp.MustCompile(`"id":"(\w+)"`).FindStringSubmatch(body)
	if status != http.StatusOK || id == nil {
		t.Fatal(status, body)
	}
	file := "/evals/cases/" + id[1] + "/case.yaml"
	if _, err := eval.Parse(nil, "case.yaml", []byte(site.Get(file))); err != nil {
		t.Error(err)
	}
	other := site.As(func(c *kaopu.Caller) { c.User = "wei" })
	if status, _ := other.Do(http.MethodGet, file, nil); status != http.StatusNotFound {
		t.Errorf("another owner gets the case: %d", status)
	}
	if status, _ := other.Do(http.MethodPost, "/studio/evals/cases", url.Values{"run": {run}}); status != http.StatusNotFound {
		t.Errorf("another owner saves the run: %d", status)
	}
	var export strings.Builder
	if err := admin.Export(kaoputest.Context(t), app, &export); err != nil || !strings.Contains(export.String(), id[1]) {
		t.Errorf("the export lacks the case: %v", err)
	}
	site.Do(http.MethodPost, "/studio/evals/cases/"+id[1]+"/delete", nil)
	if status, _ := site.Do(http.MethodGet, file, nil); status != http.StatusNotFound {
		t.Errorf("a deleted case gives %d", status)
	}
}

func TestOneEvalRunsAtATimeAndCanBeStopped(t *testing.T) {
	reached := make(chan struct{})
	model := greeter()
	model.Add(kaoputest.Reply{}.Hang(reached))
	site, _, _ := serve(t, model)
	start := func(repeat string) int {
		status, _ := site.Do(http.MethodPost, "/studio/evals/start", url.Values{"repeat": {repeat}})
		return status
	}
	if tooMany, first, second := start("11"), start("1"), start("1"); tooMany != 422 || first != 200 || second != 409 {
		t.Fatal(tooMany, first, second)
	}
	<-reached
	if page := site.Get("/studio/evals"); !strings.Contains(page, "Running:") {
		t.Error("the page shows no progress")
	}
	site.Do(http.MethodPost, "/studio/evals/stop", nil)
	if page := site.Get("/studio/evals"); strings.Contains(page, "Running:") || strings.Contains(page, "evals-reports") {
		t.Error("a stopped eval goes on, or left a report")
	}
}

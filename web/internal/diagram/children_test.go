package diagram_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/inspect"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/web/internal/diagram"
)

func TestAChildAgentIsNestedUnderItsCall(t *testing.T) {
	model := kaoputest.Script(kaoputest.Use("clerk", `{"task":"look"}`), kaoputest.Say("Found."), kaoputest.Say("Here."))
	ctx, clerk := kaoputest.Context(t), &kaopu.Agent{Name: "clerk"}
	app := kaoputest.Open(t, kaoputest.Config(t, model), &kaopu.Agent{Name: "desk", Tools: []kaopu.Callable{clerk.AsTool()}})
	result, err := app.Ask(ctx, kaopu.Ask{Agent: "desk", Text: "Look"})
	if err != nil {
		t.Fatal(err)
	}
	trace, err := inspect.Run(ctx, app, result.Run)
	got := ""
	for _, span := range diagram.Spans(trace.Events, time.Now())[1:] {
		got += fmt.Sprintf("%d %s; ", span.Depth, span.Name)
	}
	if want := "0 test/scripted; 0 clerk; 1 clerk · test/scripted; 0 test/scripted; "; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

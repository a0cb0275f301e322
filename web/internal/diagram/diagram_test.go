package diagram_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/web/internal/diagram"
)

func TestBranchesShareARowAndALoopMovesNothing(t *testing.T) {
	g := diagram.GraphOf(core.ToolInfo{Steps: []kaopu.Step{{Name: "a"}, {Name: "b", After: []string{"a", "d"}},
		{Name: "c", After: []string{"a"}}, {Name: "d", After: []string{"b", "c"}}}}, nil)
	a, b, c, d := g.Nodes[0], g.Nodes[1], g.Nodes[2], g.Nodes[3]
	if a.Y >= b.Y || b.Y != c.Y || c.Y >= d.Y || b.X+b.Width > c.X || a.X != d.X || len(g.Edges) != 5 {
		t.Errorf("got %+v", g)
	}
}

func TestSpansNestAndEndWithTheirRun(t *testing.T) {
	at := func(ms int) time.Time { return time.UnixMilli(int64(ms)) }
	step := func(ms int, name string, status core.Status) kaopu.Event {
		return kaopu.Event{At: at(ms), Step: &core.StepState{Name: name, Key: "1.1/" + name, Status: status}}
	}
	var got []string
	for _, span := range diagram.Spans([]kaopu.Event{
		{At: at(0)},
		{At: at(20), Model: &core.ModelCall{Name: "m", Began: at(10)}},
		{At: at(20), Type: core.EventToolCall, Call: &kaopu.Call{ID: "1.1", Name: "plan"}},
		step(30, "read", core.StatusRunning), step(50, "read", core.StatusFinished), step(50, "pick", core.StatusRunning),
		{At: at(100), Finish: &core.Finish{}},
	}, at(5000)) {
		got = append(got, fmt.Sprint(span.Kind, " ", span.Name, " ", span.Status, " ", span.Depth, span.Left, span.Width))
	}
	want := []string{"setup  finished 0 0 10", "model m finished 0 10 10", "call plan stopped 0 20 80", "step read finished 1 30 20", "step pick stopped 1 50 50"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATurnThatWaitsForItsFirstModelCallHasATimeline(t *testing.T) {
	began := time.Now()
	spans := diagram.Spans([]kaopu.Event{{Type: core.EventStart, At: began, Start: &core.Start{Kind: core.KindAgent}}}, began.Add(time.Second))
	if len(spans) != 1 || spans[0].Kind != diagram.ModelSpan || spans[0].Status != core.StatusRunning || spans[0].Took != time.Second {
		t.Errorf("%+v", spans)
	}
}

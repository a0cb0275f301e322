package web

import (
	"context"
	"html/template"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/inspect"
	"github.com/kaopu-go/kaopu/web/internal/diagram"
	"github.com/kaopu-go/kaopu/web/internal/form"
)

var studioFuncs = template.FuncMap{
	"took":    took,
	"compact": func(n int) string { return compact(float64(n)) },
	"tone": func(status core.Status) string {
		return map[core.Status]string{core.StatusFinished: "ok", core.StatusFailed: "bad", core.StatusWaiting: "warn",
			core.StatusRunning: "info", core.StatusQueued: "info"}[status]
	},
}

func (s *site) addStudio(own *Section) {
	for _, page := range []Page{
		{Title: "studio.overview", Icon: "chart", Template: "overview.html", Data: s.overviewPage},
		{Path: "{$}", Title: "studio.overview", Template: "overview.html", Data: s.overviewPage},
		{Path: "registry", Title: "studio.registry", Icon: "grid", Template: "registry.html", Data: s.registryPage},
		{Path: "registry/{name}", Title: "studio.registry", Template: "tool.html", Data: s.toolPage},
		{Path: "runs", Title: "studio.runs", Icon: "flow", Template: "runs.html", Data: s.runsPage},
		{Path: "runs/{run}", Title: "studio.runs", Template: "run.html", Data: s.runPage},
		{Path: "runs/{run}/context/{event}", Title: "studio.context", Template: "context.html", Data: s.contextPage},
		{Path: "receipts", Title: "studio.receipts", Icon: "receipt", Template: "receipts.html", Data: s.receiptsPage},
		{Path: "chat/{agent}", Template: "chat.html", Data: s.chatPage},
		{Path: "chat/{agent}/{thread}", Template: "chat.html", Data: s.chatPage},
		{Path: "ui/threads/{agent}", Title: "chat.history", Template: "threads.html", Data: s.threadsPage},
	} {
		page.Studio = true
		own.Pages = append(own.Pages, page)
	}
	own.Posts = []Post{{Path: "registry/{name}", Studio: true, Do: s.tryTool}}
}

type overviewPage struct {
	Days                    int
	Total                   inspect.Activity
	Mean                    time.Duration
	Runs, Time, Usage, Cost Chart
	Latest                  []kaopu.Result
}

func (s *site) overviewPage(r *http.Request) (any, error) {
	ctx := r.Context()
	caller := kaopu.CallerOf(ctx)
	caller.Clock = time.Time{}
	now := caller.Now()
	page, span, n, layout := overviewPage{Days: 1}, time.Hour, 24, "15:00"
	since := time.Date(now.Year(), now.Month(), now.Day(), now.Hour()-23, 0, 0, 0, now.Location())
	if days := map[string]int{"7": 7, "30": 30}[r.FormValue("days")]; days > 0 {
		page.Days, span, n, layout = days, 24*time.Hour, days, "1/2"
		since = time.Date(now.Year(), now.Month(), now.Day()-days+1, 0, 0, 0, 0, now.Location())
	}
	spans, err := inspect.ActivityOf(ctx, s.app, core.RunFilter{Since: since}, span, n)
	if err != nil {
		return nil, err
	}
	// A span is labelled by its middle, since a change of the clocks shifts a day's start.
	page.draw(ctx, spans, func(a inspect.Activity) string { return a.Since.Add(span / 2).Format(layout) })
	page.Latest, err = s.app.Runs(ctx, core.RunFilter{Page: core.Page{Limit: 6}})
	return page, err
}

func (p *overviewPage) draw(ctx context.Context, spans []inspect.Activity, label func(inspect.Activity) string) {
	var labels []string
	for _, a := range spans {
		labels = append(labels, label(a))
		t := &p.Total
		t.Runs, t.Failed, t.Timed, t.Took, t.Tokens, t.Cost = t.Runs+a.Runs, t.Failed+a.Failed, t.Timed+a.Timed, t.Took+a.Took, t.Tokens+a.Tokens, t.Cost+a.Cost
	}
	p.Mean = p.Total.Took / time.Duration(max(p.Total.Timed, 1))
	series := func(name string, value func(inspect.Activity) float64) Series {
		s := Series{Name: words.Say(ctx, name)}
		for _, a := range spans {
			s.Values = append(s.Values, value(a))
		}
		return s
	}
	chart := func(title string, series ...Series) Chart {
		return Chart{Title: words.Say(ctx, title), Labels: labels, Series: series}
	}
	p.Runs = chart("studio.runs",
		series("studio.notFailed", func(a inspect.Activity) float64 { return float64(a.Runs - a.Failed) }),
		series("status.failed", func(a inspect.Activity) float64 { return float64(a.Failed) }))
	p.Time = chart("studio.latency",
		series("studio.mean", func(a inspect.Activity) float64 { return millis(a.Took, a.Timed) }),
		series("studio.slowest", func(a inspect.Activity) float64 { return millis(a.Slowest, min(a.Timed, 1)) }))
	p.Time.Lines, p.Time.Unit = true, " ms"
	p.Usage = chart("studio.tokens", series("studio.tokens", func(a inspect.Activity) float64 { return float64(a.Tokens) }))
	p.Cost = chart("studio.cost", series("studio.cost", func(a inspect.Activity) float64 { return float64(a.Cost) / float64(kaopu.Unit) }))
}

// millis returns the mean of n times that total d, which is a gap if there are none.
func millis(d time.Duration, n int) float64 {
	if n == 0 {
		return math.NaN()
	}
	return float64(d.Milliseconds()) / float64(n)
}

type registryPage struct {
	core.Catalog
	Groups []toolGroup
}

type toolGroup struct {
	Kind  core.Kind
	Tools []core.ToolInfo
}

func (s *site) registryPage(r *http.Request) (any, error) {
	page := registryPage{Catalog: s.app.Catalog(r.Context())}
	for _, kind := range []core.Kind{core.KindWorkflow, core.KindSkill, core.KindTool, core.KindAction} {
		tools := slices.DeleteFunc(slices.Clone(page.Tools), func(tool core.ToolInfo) bool { return tool.Kind != kind })
		if len(tools) > 0 {
			page.Groups = append(page.Groups, toolGroup{kind, tools})
		}
	}
	return page, nil
}

type toolPage struct {
	core.ToolInfo
	Fields []form.Field
	Graph  diagram.Graph
	// Run is the one that the form last started, if any.
	Run *runPage
}

func (s *site) toolPage(r *http.Request) (any, error) {
	ctx := r.Context()
	tool, schema, err := s.toolSchema(r)
	if err != nil {
		return nil, err
	}
	page := toolPage{ToolInfo: tool, Fields: form.Fields(schema, nil), Graph: diagram.GraphOf(tool, nil)}
	if id := r.FormValue("run"); id != "" {
		if page.Run, err = s.inspect(ctx, id); err != nil {
			return nil, err
		}
		page.Fields, page.Graph = form.Fields(schema, page.Run.Input), diagram.GraphOf(tool, page.Run.Spans)
	}
	return page, nil
}

// tryTool starts a run from the form of a tool's page, or from its JSON.
func (s *site) tryTool(r *http.Request) (any, error) {
	tool, schema, err := s.toolSchema(r)
	if err != nil {
		return nil, err
	}
	values, err := formOf(r)
	if err != nil {
		return nil, err
	}
	input := kaopu.JSON(values.Get("$json"))
	if !values.Has("$json") {
		if input, err = form.Decode(schema, values); err != nil {
			return nil, explain(r.Context(), err)
		}
	}
	run, err := s.start(r, tool.Name, input)
	if err != nil {
		return nil, err
	}
	// A quick run is then shown whole. A slow one is watched.
	ctx, cancel := context.WithTimeout(r.Context(), 150*time.Millisecond)
	defer cancel()
	_, _ = run.Wait(ctx)
	return struct {
		Run string `json:"run"`
	}{run.ID}, nil
}

package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/inspect"
	"github.com/kaopu-go/kaopu/web/internal/diagram"
)

// rowsPerPage is how many runs or receipts a list shows at once.
const rowsPerPage = 30

type runQuery struct {
	Kind   core.Kind   `json:"kind"`
	Name   string      `json:"name"`
	Status core.Status `json:"status"`
	Thread string      `json:"thread"`
	After  string      `json:"after"`
}

type runsPage struct {
	runQuery
	Runs []kaopu.Result
	// Older is the run after which there are more, if there are.
	Older    string
	Kinds    []core.Kind
	Statuses []core.Status
	Names    []string
}

func (s *site) runsPage(r *http.Request) (any, error) {
	q, err := Input[runQuery](r)
	if err != nil {
		return nil, err
	}
	page := runsPage{runQuery: q,
		Kinds:    []core.Kind{core.KindAgent, core.KindWorkflow, core.KindSkill, core.KindTool, core.KindAction, core.KindDecision},
		Statuses: []core.Status{core.StatusFinished, core.StatusFailed, core.StatusStopped, core.StatusWaiting, core.StatusRunning, core.StatusQueued}}
	catalog := s.app.Catalog(r.Context())
	for _, agent := range catalog.Agents {
		page.Names = append(page.Names, agent.Name)
	}
	for _, tool := range catalog.Tools {
		page.Names = append(page.Names, tool.Name)
	}
	slices.Sort(page.Names[len(catalog.Agents):])
	page.Runs, err = s.app.Runs(r.Context(), core.RunFilter{Kind: q.Kind, Name: q.Name, Status: q.Status, Thread: q.Thread,
		After: q.After, Page: core.Page{Limit: rowsPerPage + 1}})
	if len(page.Runs) > rowsPerPage {
		page.Runs, page.Older = page.Runs[:rowsPerPage], page.Runs[rowsPerPage-1].Run
	}
	return page, err
}

type runPage struct {
	kaopu.Result
	Input  kaopu.JSON
	Caller kaopu.Caller
	Live   bool
	Spans  []diagram.Span
	// Graphs has each workflow that took a step in the run.
	Graphs []workflowGraph
	Offers []navLink
}

type workflowGraph struct {
	Name string
	diagram.Graph
}

// maxSpans is how many rows a waterfall has.
const maxSpans = 200

// Shown returns the spans or, of too many, the first and the last.
func (p runPage) Shown() []diagram.Span {
	if len(p.Spans) <= maxSpans {
		return p.Spans
	}
	return slices.Concat(p.Spans[:maxSpans/2], p.Spans[len(p.Spans)-maxSpans/2:])
}

// Failure is the run's error, with the step that it came from.
func (p runPage) Failure() string { return p.Error.Error() }

func (s *site) runPage(r *http.Request) (any, error) {
	return s.inspect(r.Context(), r.PathValue("run"))
}

func (s *site) inspect(ctx context.Context, id string) (*runPage, error) {
	run, err := s.app.Run(ctx, id)
	if err != nil {
		return nil, err
	}
	result, resultErr := run.Result(ctx)
	trace, err := inspect.Run(ctx, s.app, id)
	if err := cmp.Or(resultErr, err); err != nil {
		return nil, err
	}
	page := &runPage{Result: result, Caller: trace.Caller, Input: trace.Events[0].Start.Input, Live: underWay(result.Status),
		Spans: diagram.Spans(trace.Events, time.Now()), Offers: s.offers(ctx, result)}
	if result.Status == core.StatusQueued { // It waits for an earlier run, and not for a model.
		page.Spans = nil
	}
	for _, tool := range s.app.Catalog(ctx).Tools {
		if slices.ContainsFunc(page.Spans, func(span diagram.Span) bool { return span.Workflow == tool.Name }) {
			page.Graphs = append(page.Graphs, workflowGraph{tool.Name, diagram.GraphOf(tool, page.Spans)})
		}
	}
	return page, nil
}

// offers returns the pages that other sections add to Studio for a turn that has ended.
func (s *site) offers(ctx context.Context, result kaopu.Result) (links []navLink) {
	if !inStudio(ctx) || result.Kind != core.KindAgent || underWay(result.Status) {
		return nil
	}
	for _, sec := range s.sections[1:] {
		for _, page := range sec.Pages {
			if start, ok := strings.CutSuffix(page.Path, "{run}"); ok && page.Studio {
				at, _ := sec.place(start+result.Run, true)
				links = append(links, navLink{Title: sec.words.Say(ctx, page.Title), Path: at})
			}
		}
	}
	return links
}

func (s *site) contextPage(r *http.Request) (any, error) {
	return inspect.Request(r.Context(), s.app, r.PathValue("run"), r.PathValue("event"))
}

type receiptsPage struct {
	Drafts []kaopu.Draft
	// Older is the draft after which there are more, if there are.
	Older string
}

func (s *site) receiptsPage(r *http.Request) (any, error) {
	drafts, err := s.app.Drafts(r.Context(), core.DraftFilter{State: kaopu.Committed, After: r.FormValue("after"), Limit: rowsPerPage + 1})
	page := receiptsPage{Drafts: drafts}
	if len(drafts) > rowsPerPage {
		page.Drafts, page.Older = drafts[:rowsPerPage], drafts[rowsPerPage-1].ID
	}
	return page, err
}

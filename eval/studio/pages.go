package studio

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/web"
)

type group struct {
	Name  string
	Cases int
}

type overview struct {
	// Model is empty offline.
	Model     string
	Groups    []group
	Total     int
	MaxRepeat int
	// Done and Of count the cases of the caller's eval while it runs. Problem says
	// why their last one left no report.
	Done, Of int
	Problem  string
	Reports  []item[eval.Report]
	Saved    []item[caseSummary]
	Turns    []kaopu.Result
}

func (s *studio) overview(r *http.Request) (_ any, err error) {
	ctx := r.Context()
	page := overview{MaxRepeat: maxRepeat}
	if model := s.current().Models.Default; model != nil {
		page.Model = model.Info().Name
	}
	// The job is read first: once it is seen to have ended, its report is listed.
	if j := s.jobOf(ctx); j != nil && j.running() {
		page.Done, page.Of = int(j.done.Load()), j.total
	} else if j != nil && j.err != nil {
		page.Problem = j.err.Error()
	}
	if page.Reports, err = reports.list(ctx, s.app.DB()); err != nil {
		return nil, err
	}
	if page.Saved, err = savedCases.list(ctx, s.app.DB()); err != nil {
		return nil, err
	}
	for _, c := range s.builtIn {
		suite, _, _ := strings.Cut(c.Group, "/")
		page.count(suite)
		page.count(c.Group)
	}
	for range page.Saved {
		page.count(savedGroup)
	}
	page.Total = len(s.builtIn) + len(page.Saved)
	page.Turns, err = s.app.Runs(ctx, core.RunFilter{Kind: core.KindAgent, Page: core.Page{Limit: 5}})
	return page, err
}

func (o *overview) count(name string) {
	if i := slices.IndexFunc(o.Groups, func(g group) bool { return g.Name == name }); i >= 0 {
		o.Groups[i].Cases++
	} else {
		o.Groups = append(o.Groups, group{name, 1})
	}
}

type reportPage struct {
	ID string
	eval.Report
	// Others can be compared with this one. Against is the id of the one that is.
	Others     []item[eval.Report]
	Against    string
	Comparison eval.Comparison
}

func (s *studio) report(ctx context.Context, id string) (eval.Report, error) {
	body, err := reports.body(ctx, s.app.DB(), id)
	if err != nil {
		return eval.Report{}, err
	}
	return eval.ParseReport(body)
}

func (s *studio) reportPage(r *http.Request) (_ any, err error) {
	ctx := r.Context()
	page := reportPage{ID: r.PathValue("id"), Against: r.FormValue("against")}
	if page.Report, err = s.report(ctx, page.ID); err != nil {
		return nil, err
	}
	if page.Against != "" {
		before, err := s.report(ctx, page.Against)
		if err != nil {
			return nil, err
		}
		after := page.Report
		if after.At.Before(before.At) {
			before, after = after, before
		}
		page.Comparison = eval.Compare(before, after)
	}
	page.Others, err = reports.list(ctx, s.app.DB())
	page.Others = slices.DeleteFunc(page.Others, func(it item[eval.Report]) bool { return it.ID == page.ID })
	return page, err
}

func (s *studio) reportFile(name, contentType string, encode func(eval.Report) ([]byte, error)) func(*http.Request) (web.File, error) {
	return func(r *http.Request) (web.File, error) {
		report, err := s.report(r.Context(), r.PathValue("id"))
		if err != nil {
			return web.File{}, err
		}
		content, err := encode(report)
		return web.File{Name: name, ContentType: contentType, Content: content}, err
	}
}

func remover[S any](app *kaopu.App, from shelf[S]) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		return struct{}{}, from.remove(r.Context(), app.DB(), r.PathValue("id"))
	}
}

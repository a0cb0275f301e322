package studio

import (
	"context"
	"net/http"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/web"
)

func (s *studio) newCasePage(r *http.Request) (any, error) {
	run, err := s.app.Run(r.Context(), r.PathValue("run"))
	if err != nil {
		return nil, err
	}
	return run.Result(r.Context())
}

type caseForm struct {
	Run    string `json:"run"`
	Name   string `json:"name,omitzero"`
	Should string `json:"should,omitzero"`
	// Expected and Forbidden have a signal on each line.
	Expected  string `json:"expected,omitzero"`
	Forbidden string `json:"forbidden,omitzero"`
	NoData    bool   `json:"noData,omitzero"`
}

type savedCase struct {
	ID string `json:"id"`
}

func (s *studio) saveCase(r *http.Request) (any, error) {
	ctx := r.Context()
	form, err := web.Input[caseForm](r)
	if err != nil {
		return nil, err
	}
	c, err := s.current().Capture(ctx, s.app, form.Run, eval.Complaint{Name: form.Name, Should: form.Should,
		Expected: lines(form.Expected), Forbidden: lines(form.Forbidden), NoData: form.NoData})
	if err != nil {
		return nil, err
	}
	body, err := c.YAML()
	if err != nil {
		return nil, err
	}
	var saved savedCase
	err = s.app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		others, err := savedCases.list(ctx, s.app.DB())
		if err != nil {
			return err
		}
		if len(others) >= shelfSize {
			return refuse(ctx, kaopu.Invalid, "evals.error.full", shelfSize)
		}
		saved.ID, err = savedCases.put(ctx, tx, caseSummary{c.Name, c.About, c.Seed != nil}, body)
		return err
	})
	return saved, err
}

func lines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (s *studio) savedCase(ctx context.Context, id string) (eval.Case, error) {
	body, err := savedCases.body(ctx, s.app.DB(), id)
	if err != nil {
		return eval.Case{}, err
	}
	cases, err := eval.Parse(nil, id, body)
	if err != nil {
		return eval.Case{}, err
	}
	cases[0].Group = savedGroup + "/" + id
	return cases[0], nil
}

type casePage struct {
	ID, Group string
	caseSummary
	// YAML is the case without its data.
	YAML string
}

func (s *studio) casePage(r *http.Request) (any, error) {
	c, err := s.savedCase(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	summary := caseSummary{c.Name, c.About, c.Seed != nil}
	c.Seed = nil
	text, err := c.YAML()
	return casePage{r.PathValue("id"), c.Group, summary, string(text)}, err
}

func (s *studio) caseFile(r *http.Request) (web.File, error) {
	body, err := savedCases.body(r.Context(), s.app.DB(), r.PathValue("id"))
	return web.File{Name: "case-" + r.PathValue("id") + ".yaml", ContentType: "application/yaml", Content: body}, err
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/model"
)

// A modelTrial is how one model did in the doctor's checks and then in the built-in cases.
type modelTrial struct {
	Model  string          `json:"model"`
	Checks []model.Finding `json:"checks"`
	// Report is nil if a check failed, and then no case was run.
	Report *eval.Report `json:"report"`
}

func providersCommand(s *session) *cobra.Command {
	var filter string
	var parallel int
	cmd := &cobra.Command{Use: "providers [PROVIDER/MODEL...]", Short: "Run the built-in cases on each provider that has a key, which bills the calls",
		RunE: func(cmd *cobra.Command, names []string) error {
			saved, err := s.savedModel(cmd.Context())
			if err != nil {
				return err
			}
			if len(names) == 0 {
				if names = model.WithKeys(s.terminal.Getenv); saved.Version != "" && !slices.Contains(names, saved.Name()) {
					names = slices.Insert(names, 0, saved.Name())
				}
			}
			if len(names) == 0 {
				return errors.New("no provider has a key: set one, such as DEEPSEEK_API_KEY, or name a local model, such as ollama/qwen3")
			}
			trials := make([]modelTrial, len(names))
			for i, name := range names {
				getenv := model.Alone(name, s.terminal.Getenv)
				if saved.Version != "" && name == saved.Name() {
					getenv = saved.Getenv
				}
				if trials[i], err = s.tryModel(cmd.Context(), getenv, filter, parallel); err != nil {
					return err
				}
			}
			return s.printTrials(trials)
		}}
	cmd.Flags().StringVar(&filter, "run", "", "only the cases whose name matches this regular expression")
	cmd.Flags().IntVar(&parallel, "parallel", 0, "cases at once (default at most 4)")
	return cmd
}

func (s *session) tryModel(ctx context.Context, getenv func(string) string, filter string, parallel int) (modelTrial, error) {
	checked := model.Check(ctx, getenv)
	if len(checked) == 0 {
		return modelTrial{}, errors.New("a model's name is empty")
	}
	trial := modelTrial{Model: checked[0].Model, Checks: checked[0].Findings}
	if checked[0].Failed() {
		return trial, context.Cause(ctx)
	}
	runner, err := s.runnerOn(getenv)
	if err != nil {
		return trial, err
	}
	cases, err := chooseCases(ctx, runner, nil, filter)
	if err != nil {
		return trial, err
	}
	// A case that asks nothing, or scripts the answers, would pass on any model.
	cases = slices.DeleteFunc(cases, func(c eval.Case) bool {
		return !slices.ContainsFunc(c.Steps, func(step eval.Step) bool { return step.Ask != "" && step.Model == nil })
	})
	runner.Parallel = parallel
	report, err := s.runCases(ctx, runner, cases)
	trial.Report = &report
	return trial, err
}

// printTrials prints what went wrong and then the table, and fails if anything did.
func (s *session) printTrials(trials []modelTrial) error {
	var rows [][]string
	for _, t := range trials {
		if rows = append(rows, t.rows()...); !s.json {
			fmt.Fprint(s.out, t.problems())
		}
	}
	if err := printList(s, trials, []string{"MODEL", "WHAT", "PASSED", "SECONDS EACH", "TOKENS"}, rows); err != nil {
		return err
	}
	if slices.ContainsFunc(trials, func(t modelTrial) bool { return t.Report == nil || t.Report.Failed > 0 }) {
		return errors.New("a check or a case failed")
	}
	return nil
}

func (t modelTrial) problems() string {
	var out strings.Builder
	for _, f := range t.Checks {
		if f.Verdict != model.OK {
			fmt.Fprintf(&out, "%s, %s: %s\n  %s\n\n", t.Model, f.Topic, f.Verdict, f.Detail)
		}
	}
	for _, o := range t.outcomes() {
		if why := o.Explain(); why != "" {
			fmt.Fprintf(&out, "%s, %s\n  %s\n\n", t.Model, o.ID(), strings.ReplaceAll(why, "\n", "\n  "))
		}
	}
	return out.String()
}

func (t modelTrial) outcomes() []eval.Outcome {
	if t.Report == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.Report.Cases), func(o eval.Outcome) bool { return o.Status == eval.Skipped })
}

// rows returns a row for the checks, and one for each file of cases.
func (t modelTrial) rows() [][]string {
	passed := slices.DeleteFunc(slices.Clone(t.Checks), func(f model.Finding) bool { return f.Verdict == model.Fail })
	rows := [][]string{{t.Model, "doctor", fmt.Sprintf("%d/%d", len(passed), len(t.Checks)), "-", "-"}}
	for rest := t.outcomes(); len(rest) > 0; {
		group := rest[0].Group
		var passed, of, tokens int
		var seconds float64
		for ; len(rest) > 0 && rest[0].Group == group; rest = rest[1:] {
			o := rest[0]
			passed, of, tokens, seconds = passed+o.Passes, of+1, tokens+o.Attempts[0].Tokens, seconds+o.Seconds()
		}
		rows = append(rows, []string{t.Model, group, fmt.Sprintf("%d/%d", passed, of), fmt.Sprintf("%.1f", seconds/float64(of)), strconv.Itoa(tokens)})
	}
	return rows
}

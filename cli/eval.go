package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/eval/studio"
	"github.com/kaopu-go/kaopu/model"
)

// runner returns a runner for the program, on the models that are set.
func (s *session) runner() (eval.Runner, error) { return s.runnerOn(s.terminal.Getenv) }

// runnerOn returns one on the models that getenv names.
func (s *session) runnerOn(getenv func(string) string) (eval.Runner, error) {
	models, embedder, err := model.FromEnv(getenv)
	if err != nil {
		return eval.Runner{}, err
	}
	runner := eval.Runner{Models: models, Install: func(ctx context.Context, app *kaopu.App) error {
		return s.program.Install(ctx, app, Env{Getenv: getenv, Embedder: embedder})
	}}
	runner.Judge, err = model.JudgeFromEnv(getenv)
	return runner, err
}

// mountEvals adds evals to Studio.
func (s *session) mountEvals(ctx context.Context) error {
	runner, err := s.runner()
	if err != nil {
		return err
	}
	return studio.Install(ctx, s.app, runner)
}

type evalFlags struct {
	run, out, junit  string
	repeat, parallel int
	minPass          float64
	list, studio     bool
}

func evalCommand(s *session) *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{Use: "eval [FILE]", Short: "Run the built-in cases, or a file or folder of cases, in scratch storage",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 {
				return usageError(cmd)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return s.evaluate(cmd.Context(), args, f) }}
	flags := cmd.Flags()
	flags.StringVar(&f.run, "run", "", "only the cases whose name matches this regular expression")
	flags.BoolVar(&f.list, "list", false, "print the cases' names, and run none")
	flags.IntVar(&f.repeat, "repeat", 1, "attempts at each case")
	flags.Float64Var(&f.minPass, "min-pass", 1, "the share of attempts that a case must pass")
	flags.IntVar(&f.parallel, "parallel", 0, "cases at once (default one for each processor, and with a model at most 4)")
	flags.StringVar(&f.out, "out", "", "also write the report to this file, as JSON")
	flags.StringVar(&f.junit, "junit", "", "also write the report to this file, as JUnit XML")
	flags.BoolVar(&f.studio, "studio", false, "also keep the report in the data folder, where Studio shows it")
	cmd.AddCommand(retrievalCommand(s), compareCommand(s), saveCaseCommand(s), providersCommand(s))
	return cmd
}

func (s *session) evaluate(ctx context.Context, args []string, f evalFlags) error {
	if f.repeat < 1 || f.minPass <= 0 {
		return errors.New("--repeat and --min-pass must be above 0")
	}
	for _, file := range []string{f.out, f.junit} {
		if _, err := os.Stat(filepath.Dir(file)); err != nil {
			return fmt.Errorf("there is no folder for %s", file)
		}
	}
	runner, err := s.runner()
	if err != nil {
		return err
	}
	cases, err := chooseCases(ctx, runner, args, f.run)
	if err != nil {
		return err
	}
	if f.list {
		return s.listCases(cases)
	}
	runner.Repeat, runner.MinPass, runner.Parallel = f.repeat, f.minPass, f.parallel
	report, err := s.runCases(ctx, runner, cases)
	if err != nil {
		return err
	}
	if err = errors.Join(printEither(s, report), s.writeReport(ctx, report, f)); err == nil && report.Failed > 0 {
		err = fmt.Errorf("%d of %d cases failed", report.Failed, report.Failed+report.Passed)
	}
	return err
}

// runCases runs the cases, and shows how many are done.
func (s *session) runCases(ctx context.Context, runner eval.Runner, cases []eval.Case) (eval.Report, error) {
	progress, clear := s.progress(words.In(s.language(""), "evaluating"))
	defer clear()
	done := 0
	runner.Done = func(eval.Outcome) {
		done++
		progress(done, len(cases))
	}
	return runner.Run(ctx, cases)
}

func chooseCases(ctx context.Context, runner eval.Runner, args []string, filter string) (cases []eval.Case, err error) {
	wanted, err := regexp.Compile("(?i)" + filter)
	if err != nil {
		return nil, fmt.Errorf("--run is %q, which is not a regular expression", filter)
	}
	if len(args) == 0 {
		cases, err = runner.BuiltIn(ctx)
	} else {
		var src kaopu.Import
		if src, err = source(args[0], ""); err == nil {
			cases, err = eval.Load(src.FS, src.Path)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(cases) == 0:
		return nil, errors.New("there are no built-in cases: name a file of cases")
	}
	if cases = slices.DeleteFunc(cases, func(c eval.Case) bool { return !wanted.MatchString(c.ID()) }); len(cases) == 0 {
		return nil, fmt.Errorf("no case matches %q: --list prints their names", filter)
	}
	return cases, nil
}

func (s *session) listCases(cases []eval.Case) error {
	var names []string
	for _, c := range cases {
		names = append(names, c.ID())
	}
	if s.json {
		return printJSON(s.terminal.Out, names)
	}
	for _, name := range names {
		fmt.Fprintln(s.out, name)
	}
	return nil
}

// printEither prints a value for people or, with --json, for programs.
func printEither[T fmt.Stringer](s *session, value T) error {
	if s.json {
		return printJSON(s.terminal.Out, value)
	}
	_, err := fmt.Fprintln(s.out, value)
	return err
}

func (s *session) writeReport(ctx context.Context, report eval.Report, f evalFlags) error {
	for file, encode := range map[*string]func() ([]byte, error){&f.out: report.JSON, &f.junit: report.JUnit} {
		if *file == "" {
			continue
		}
		data, err := encode()
		if err == nil {
			err = os.WriteFile(*file, data, 0o666)
		}
		if err != nil {
			return err
		}
	}
	if !f.studio {
		return nil
	}
	ctx, err := s.open(ctx)
	if err == nil {
		_, err = studio.Keep(ctx, s.app, report)
	}
	return err
}

func compareCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "compare BEFORE.json AFTER.json", Short: "Show what changed between two reports, and fail if a case broke", Args: exactly(2),
		RunE: func(_ *cobra.Command, args []string) error {
			var reports [2]eval.Report
			for i, file := range args {
				data, err := os.ReadFile(file)
				if err != nil {
					return err
				}
				if reports[i], err = eval.ParseReport(data); err != nil {
					return fmt.Errorf("%s: %w", file, err)
				}
			}
			comparison := eval.Compare(reports[0], reports[1])
			if err := printEither(s, comparison); err != nil || comparison.Broke == 0 {
				return err
			}
			return fmt.Errorf("cases that passed and now fail: %d", comparison.Broke)
		}}
}

func saveCaseCommand(s *session) *cobra.Command {
	var complaint eval.Complaint
	cmd := &cobra.Command{Use: "save RUN FILE", Short: "Save a bad run as a new file with one case", Args: exactly(2),
		RunE: s.withApp(func(ctx context.Context, args []string) error {
			runner, err := s.runner()
			if err != nil {
				return err
			}
			c, err := runner.Capture(ctx, s.app, args[0], complaint)
			if err != nil {
				return err
			}
			data, err := c.YAML()
			if err != nil {
				return err
			}
			file, err := os.OpenFile(args[1], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
			if err != nil {
				return err
			}
			_, err = file.Write(data)
			if err = errors.Join(err, file.Close()); err != nil {
				return err
			}
			if s.json {
				return printJSON(s.terminal.Out, map[string]string{"file": args[1], "name": c.Name})
			}
			if c.Seed != nil {
				fmt.Fprintln(s.out, words.In(s.language(""), "caseHasData"))
			}
			fmt.Fprintln(s.out, words.In(s.language(""), "caseSaved"), s.commandLine("eval", args[1]))
			return nil
		})}
	flags := cmd.Flags()
	flags.StringVar(&complaint.Name, "name", "", "the case's name (default the question)")
	flags.StringVar(&complaint.Should, "should", "", "what should have happened, for readers and the judge")
	flags.StringArrayVar(&complaint.Expected, "expect", nil, "a phrase that the answer must have (repeatable)")
	flags.StringArrayVar(&complaint.Forbidden, "forbid", nil, "a phrase that the answer must not have (repeatable)")
	flags.BoolVar(&complaint.NoData, "no-data", false, "leave your data out of the file")
	return cmd
}

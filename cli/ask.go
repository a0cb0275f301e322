package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/effects"
)

func askCommand(s *session) *cobra.Command {
	var ask kaopu.Ask
	var schemaFile string
	var paths []string
	var temperature float64
	var cmd *cobra.Command
	cmd = &cobra.Command{Use: "ask AGENT TEXT", Short: "Take one turn with an assistant",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) == 1 && ask.Replace == "" && len(paths) == 0 {
				return usageError(cmd)
			}
			return nil
		},
		RunE: s.asMember(func(ctx context.Context, args []string) (err error) {
			ask.Agent, ask.Text = args[0], strings.Join(args[1:], " ")
			if schemaFile != "" {
				if ask.Schema, err = os.ReadFile(schemaFile); err != nil {
					return err
				}
			}
			if cmd.Flags().Changed("temperature") {
				ask.Settings.Temperature = &temperature
			}
			if ask.Files, err = readAttachments(paths); err != nil {
				return err
			}
			result, err := s.turn(ctx, ask)
			if result.Run == "" {
				return err
			}
			if s.json {
				return errors.Join(err, printJSON(s.terminal.Out, result))
			}
			lang := s.language(cmp.Or(result.Text, ask.Text))
			s.printDrafts(result)
			fmt.Fprintf(s.err, "\n%s%s\n", words.In(lang, "toContinue"), s.commandLine("ask", ask.Agent, "--thread", result.Thread, "…"))
			s.printOffline(lang)
			return err
		})}
	cmd.Flags().StringVar(&ask.Thread, "thread", "", "continue this thread")
	cmd.Flags().StringVar(&schemaFile, "schema", "", "answer in JSON that fits the JSON Schema in this file")
	cmd.Flags().StringVar(&ask.ThreadKey, "thread-key", "", "start or continue the thread that you call this")
	cmd.Flags().StringVar(&ask.Replace, "replace", "", "go on from just before this run; with no TEXT, regenerate its answer")
	cmd.Flags().StringArrayVar(&paths, "file", nil, "attach this image, PDF or text file (repeatable)")
	cmd.Flags().Float64Var(&temperature, "temperature", 0, "the model's temperature, from 0 to 2")
	cmd.Flags().IntVar(&ask.Settings.MaxTokens, "max-tokens", 0, "cap each reply of the model")
	return cmd
}

// readAttachments reads no more of a file than it takes for the message to be refused.
func readAttachments(paths []string) (files []kaopu.File, _ error) {
	for _, path := range paths[:min(len(paths), core.MaxFiles+1)] {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(io.LimitReader(file, core.MaxFileBytes+1))
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		files = append(files, kaopu.File{Name: path, Data: data})
	}
	return files, nil
}

// turn asks and, unless the output is JSON, prints the answer as it comes. If
// ctx ends, it stops the run.
func (s *session) turn(ctx context.Context, ask kaopu.Ask) (kaopu.Result, error) {
	run, err := s.app.Start(ctx, ask)
	if err != nil {
		return kaopu.Result{}, err
	}
	lang := s.language(ask.Text)
	ctx, release := stopWith(ctx, run)
	defer release()
	if !s.json {
		if err := s.stream(ctx, run, lang); err != nil {
			return kaopu.Result{}, err
		}
	}
	result, err := run.Wait(ctx)
	if !s.json {
		s.printCitations(result, lang)
		s.printEffects(ctx, result)
	}
	if result.Status == core.StatusStopped {
		err = errors.New(words.In(lang, "stopped"))
	}
	return result, err
}

// stopWith has run stopped when ctx ends, and returns a context to follow it with.
func stopWith(ctx context.Context, run *kaopu.Run) (following context.Context, release func() bool) {
	following = context.WithoutCancel(ctx)
	return following, context.AfterFunc(ctx, func() { _ = run.Stop(following) }) // Its listener sees what went wrong.
}

// printCitations lists the sources, unless the answer has named them all.
func (s *session) printCitations(result kaopu.Result, lang kaopu.Language) {
	if !slices.ContainsFunc(result.Citations, func(c core.Citation) bool { return !strings.Contains(result.Text, c.Source) }) {
		return
	}
	fmt.Fprintf(s.out, "\n%s\n", words.In(lang, "sources"))
	var rows [][]string
	for _, c := range result.Citations {
		if c.Page > 0 {
			c.Source += ", " + words.In(lang, "page", c.Page)
		}
		rows = append(rows, []string{fmt.Sprintf("  [%d]", c.Ref), c.Source, c.Title})
	}
	printTable(s.out, rows)
}

// printEffects says what a model's turn changed. With no model it skips the catalog, which encodes every tool's schemas.
func (s *session) printEffects(ctx context.Context, result kaopu.Result) {
	if models := s.app.Models(); cmp.Or(models.Default, models.Fast, models.Reasoning) == nil {
		return
	}
	if line := effects.Line(s.app.Catalog(ctx), result); line != "" {
		fmt.Fprintf(s.err, "(%s)\n", line)
	}
}

func (s *session) printOffline(lang kaopu.Language) {
	if s.app.Models().Default == nil {
		fmt.Fprintln(s.err, words.In(lang, "offline"), words.In(lang, "connect", s.program.Name))
	}
}

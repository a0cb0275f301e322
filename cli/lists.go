package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// printList prints items as JSON, or their rows as a table.
func printList[T any](s *session, items T, heading []string, rows [][]string) error {
	switch {
	case s.json:
		return printJSON(s.terminal.Out, items)
	case len(rows) == 0:
		fmt.Fprintln(s.out, words.In(s.language(""), "none"))
	default:
		printTable(s.out, slices.Insert(rows, 0, heading))
	}
	return nil
}

func listCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "list", Short: "List the assistants, tools, workflows and importers (with --json, their schemas)", Args: exactly(0),
		RunE: s.asMember(func(ctx context.Context, _ []string) error {
			catalog := s.app.Catalog(ctx)
			var rows [][]string
			for _, a := range catalog.Agents {
				rows = append(rows, []string{a.Name, string(core.KindAgent), firstLine(a.Description)})
			}
			for _, t := range catalog.Tools {
				rows = append(rows, []string{t.Name, string(t.Kind), firstLine(t.Description)})
			}
			for _, i := range catalog.Importers {
				rows = append(rows, []string{i.Name, "importer", firstLine(i.Description)})
			}
			return printList(s, catalog, []string{"NAME", "KIND", "DESCRIPTION"}, rows)
		})}
}

func threadsCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "threads", Short: "List your latest conversations", Args: exactly(0),
		RunE: s.asMember(func(ctx context.Context, _ []string) error {
			threads, err := s.app.Threads(ctx, core.ThreadFilter{})
			if err != nil {
				return err
			}
			zone := kaopu.CallerOf(ctx).Now().Location()
			rows := make([][]string, len(threads))
			for i, t := range threads {
				rows[i] = []string{t.ID, t.Agent, t.Updated.In(zone).Format(time.DateTime), strconv.Itoa(t.Runs), t.Title}
			}
			return printList(s, threads, []string{"THREAD", "AGENT", "UPDATED", "RUNS", "TITLE"}, rows)
		})}
}

func resultCommand(s *session) *cobra.Command {
	return s.runCommand("result RUN", "Print a run's result so far, as JSON", nil)
}

func stopCommand(s *session) *cobra.Command {
	return s.runCommand("stop RUN", "Stop a run, and print its result as JSON", (*kaopu.Run).Stop)
}

func (s *session) runCommand(use, short string, first func(*kaopu.Run, context.Context) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: exactly(1),
		RunE: s.asMember(func(ctx context.Context, args []string) error {
			run, err := s.app.Run(ctx, args[0])
			if err == nil && first != nil {
				err = first(run, ctx)
			}
			if err != nil {
				return err
			}
			result, err := run.Result(ctx)
			if err != nil {
				return err
			}
			return printJSON(s.terminal.Out, result)
		})}
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

func toolCommand(s *session) *cobra.Command {
	return s.callCommand("tool NAME [JSON]", "Call a tool or a skill, or draft an action", false)
}

func workflowCommand(s *session) *cobra.Command {
	return s.callCommand("workflow NAME [JSON]", "Run a workflow", true)
}

func (s *session) callCommand(use, short string, showSteps bool) *cobra.Command {
	return &cobra.Command{Use: use, Short: short,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 && len(args) != 2 {
				return usageError(cmd)
			}
			return nil
		},
		RunE: s.asMember(func(ctx context.Context, args []string) error {
			input := append(args, "")[1]
			lang := s.language("")
			if s.lang == "" && core.LanguageOf(nonASCII(input)) == kaopu.Chinese {
				lang = kaopu.Chinese
			}
			run, err := s.app.Call(withLanguage(ctx, lang), args[0], kaopu.JSON(input))
			if err != nil {
				return err
			}
			ctx, release := stopWith(ctx, run)
			defer release()
			if showSteps && !s.json {
				s.printSteps(ctx, run)
			}
			result, err := run.Wait(ctx)
			switch {
			case err != nil:
				return err
			case result.Status == core.StatusStopped:
				return errors.New(words.In(lang, "stopped"))
			case result.Status != core.StatusWaiting:
				return printJSON(s.terminal.Out, result.Output)
			case s.json:
				return printJSON(s.terminal.Out, result)
			}
			for _, draft := range result.Drafts {
				s.printDraft(draft, "", lang)
				s.printDecisions(draft, lang)
			}
			for _, question := range result.Questions {
				s.printQuestion(question, lang)
			}
			fmt.Fprintf(s.out, "\n%s %s\n", words.In(lang, "waiting"), s.commandLine("result", run.ID))
			return nil
		})}
}

// nonASCII returns the characters of JSON input that are not ASCII, since its
// member names are English whatever the user's language.
func nonASCII(input string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf {
			return -1
		}
		return r
	}, input)
}

func (s *session) printSteps(ctx context.Context, run *kaopu.Run) {
	for e := range run.Events(ctx, "") {
		if step := e.Step; step != nil && step.Status != core.StatusRunning { // Waiting for the result gives the error.
			fmt.Fprintf(s.err, "%-9s %s\n", step.Status, step.Key)
		}
	}
}

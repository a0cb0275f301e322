package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// withRole lets a command act with a role of the program's own, such as an approver's.
func (s *session) withRole(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&s.role, "role", "", "act with this role (default owner)")
	return cmd
}

func questionsCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "questions", Short: "List the questions that workflows ask you", Args: exactly(0),
		RunE: s.asMember(func(ctx context.Context, _ []string) error {
			questions, err := s.app.Questions(ctx)
			if err != nil {
				return err
			}
			if s.json || len(questions) == 0 {
				return printList(s, questions, nil, nil)
			}
			for _, question := range questions {
				s.printQuestion(question, s.language(question.Text))
			}
			return nil
		})}
}

func (s *session) printQuestion(q core.Question, lang kaopu.Language) {
	fmt.Fprintf(s.out, "\n%s\n", q.Text)
	if q.Refused != "" {
		fmt.Fprintln(s.out, q.Refused)
	}
	fmt.Fprintf(s.out, "JSON Schema: %s\n%s%s\n", q.Schema, words.In(lang, "toAnswer"), s.commandLine("answer", q.ID, "{…}"))
}

func answerCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "answer QUESTION JSON", Short: "Answer a workflow's question", Args: exactly(2),
		RunE: s.asMember(func(ctx context.Context, args []string) error {
			return s.acknowledge("answered", s.app.Answer(ctx, args[0], kaopu.JSON(args[1])))
		})}
}

func signalCommand(s *session) *cobra.Command {
	return s.withRole(&cobra.Command{Use: "signal NAME SUBJECT JSON", Short: "Tell the workflows that wait for it that something has happened", Args: exactly(3),
		RunE: s.asMember(func(ctx context.Context, args []string) error {
			return s.acknowledge("signalled", s.app.Signal(ctx, args[0], args[1], kaopu.JSON(args[2])))
		})})
}

// acknowledge says the phrase with that key, unless there is an error.
func (s *session) acknowledge(key string, err error) error {
	switch {
	case err != nil:
		return err
	case s.json:
		return printJSON(s.terminal.Out, struct{}{})
	}
	fmt.Fprintln(s.out, words.In(s.language(""), key))
	return nil
}

// followUp prints and returns the turn that an agent takes after the caller's decision on a
// draft of their own, if it takes one. The decision stands whatever becomes of that turn.
func (s *session) followUp(ctx context.Context, id string) (result kaopu.Result) {
	draft, err := s.app.Draft(ctx, id)
	if err != nil || s.json || draft.Thread == "" {
		return result
	}
	latest, err := s.app.Runs(ctx, core.RunFilter{Thread: draft.Thread, Page: core.Page{Limit: 1}})
	if err != nil || len(latest) == 0 || latest[0].Kind != core.KindAgent || latest[0].Question != "" || latest[0].Run == draft.Run {
		return result
	}
	run, err := s.app.Run(ctx, latest[0].Run)
	if err == nil {
		err = s.stream(ctx, run, s.language(draft.Summary))
	}
	if err == nil {
		result, err = run.Wait(ctx)
	}
	if err != nil {
		fmt.Fprintln(s.err, err)
	}
	return result
}

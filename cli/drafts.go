package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

func confirmCommand(s *session) *cobra.Command {
	var hash string
	cmd := &cobra.Command{Use: "confirm DRAFT --hash HASH", Short: "Commit a draft, and print its receipt", Args: exactly(1),
		RunE: s.asMember(func(ctx context.Context, args []string) error {
			if hash == "" {
				return errors.New("--hash is missing: it is printed with the draft, and says which content you confirm")
			}
			err := s.confirm(ctx, args[0], hash)
			if e, ok := errors.AsType[*kaopu.Error](err); ok && e.Draft != nil && s.json {
				return errors.Join(err, printJSON(s.terminal.Out, e))
			}
			if fresh := freshDraft(err); fresh != nil {
				lang := s.language(fresh.Summary)
				s.printDraft(*fresh, "", lang)
				s.printDecisions(*fresh, lang)
			}
			return err
		})}
	cmd.Flags().StringVar(&hash, "hash", "", "the draft's hash")
	return cmd
}

// freshDraft returns the draft that replaces a stale one, if err has one.
func freshDraft(err error) *kaopu.Draft {
	if e, ok := errors.AsType[*kaopu.Error](err); ok && e.Code == kaopu.Stale {
		return e.Draft
	}
	return nil
}

func (s *session) confirm(ctx context.Context, id, hash string) error {
	receipt, err := s.app.Confirm(ctx, id, hash)
	if err != nil {
		return err
	}
	if s.json {
		return printJSON(s.terminal.Out, receipt)
	}
	draft, err := s.app.Draft(context.WithoutCancel(ctx), id)
	at := receipt.At.In(kaopu.CallerOf(ctx).Now().Location()).Format(time.DateTime)
	fmt.Fprintln(s.out, words.In(s.language(draft.Summary), "receipt", receipt.ID, receipt.Action, at))
	return err
}

func rejectCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "reject DRAFT", Short: "Decline a draft", Args: exactly(1),
		RunE: s.asMember(func(ctx context.Context, args []string) error { return s.reject(ctx, args[0]) })}
}

func (s *session) reject(ctx context.Context, id string) error {
	draft, err := s.app.Reject(ctx, id)
	if err != nil {
		return err
	}
	if s.json {
		return printJSON(s.terminal.Out, draft)
	}
	fmt.Fprintln(s.out, cmp.Or(draft.Reason, string(draft.State)))
	return nil
}

var listedStates = []string{"pending", "committing", "committed", "unknown", "failed", "rejected", "superseded"}

func draftsCommand(s *session) *cobra.Command {
	var state string
	cmd := &cobra.Command{Use: "drafts", Short: "List the drafts that wait for you", Args: exactly(0),
		RunE: s.asMember(func(ctx context.Context, _ []string) error {
			if !slices.Contains(listedStates, state) {
				return fmt.Errorf("--state is %q: use one of %s", state, strings.Join(listedStates, ", "))
			}
			drafts, err := s.app.Drafts(ctx, core.DraftFilter{State: core.DraftState(state), Limit: 100})
			if err != nil {
				return err
			}
			rows := make([][]string, len(drafts))
			for i, d := range drafts {
				rows[i] = []string{d.ID, d.Hash, d.Action, firstLine(d.Wording(ctx))}
			}
			return printList(s, drafts, []string{"DRAFT", "HASH", "ACTION", "SUMMARY"}, rows)
		})}
	cmd.Flags().StringVar(&state, "state", string(kaopu.Pending), "one of "+strings.Join(listedStates, ", "))
	return cmd
}

// printDraft shows a pending draft. Its summary is left out if the answer has just given it.
func (s *session) printDraft(d kaopu.Draft, answer string, lang kaopu.Language) {
	if d.State != kaopu.Pending {
		return
	}
	fmt.Fprintf(s.out, "\n── %s · %s ──\n", words.In(lang, "draft"), d.Action)
	if summary := strings.TrimSpace(cmp.Or(d.Summary, string(d.Content))); !strings.Contains(answer, summary) {
		fmt.Fprintf(s.out, "%s\n\n", summary)
	}
	if d.Price > 0 {
		fmt.Fprintln(s.out, words.In(lang, "price", d.Price))
	}
}

func (s *session) printDecisions(d kaopu.Draft, lang kaopu.Language) {
	if d.State == kaopu.Pending {
		fmt.Fprintln(s.out, words.In(lang, "toConfirm")+s.commandLine("confirm", d.ID, "--hash", d.Hash))
		fmt.Fprintln(s.out, words.In(lang, "toReject")+s.commandLine("reject", d.ID))
	}
}

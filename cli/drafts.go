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
			if err == nil {
				s.printDrafts(s.followUp(ctx, args[0]))
			}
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
	return s.withRole(cmd)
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
	if report := s.app.Report(ctx, draft); report != "" {
		fmt.Fprintf(s.out, "\n%s\n", report)
	}
	return err
}

func rejectCommand(s *session) *cobra.Command {
	return s.withRole(&cobra.Command{Use: "reject DRAFT", Short: "Decline a draft, or withdraw one of your own", Args: exactly(1),
		RunE: s.asMember(func(ctx context.Context, args []string) error {
			err := s.reject(ctx, args[0])
			if err == nil {
				s.printDrafts(s.followUp(ctx, args[0]))
			}
			return err
		})})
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
	var inbox bool
	cmd := &cobra.Command{Use: "drafts", Short: "List the drafts that wait for you", Args: exactly(0),
		RunE: s.asMember(func(ctx context.Context, _ []string) error {
			if !slices.Contains(listedStates, state) {
				return fmt.Errorf("--state is %q: use one of %s", state, strings.Join(listedStates, ", "))
			}
			drafts, err := s.app.Drafts(ctx, core.DraftFilter{State: core.DraftState(state), Inbox: inbox, Limit: 100})
			if err != nil {
				return err
			}
			rows := make([][]string, len(drafts))
			for i, d := range drafts {
				rows[i] = []string{d.ID, d.Hash, d.Action, d.Requester, cmp.Or(string(d.Approver), d.Requester), firstLine(d.Wording(ctx))}
			}
			return printList(s, drafts, []string{"DRAFT", "HASH", "ACTION", "ASKED BY", "DECIDED BY", "SUMMARY"}, rows)
		})}
	cmd.Flags().StringVar(&state, "state", string(kaopu.Pending), "one of "+strings.Join(listedStates, ", "))
	cmd.Flags().BoolVar(&inbox, "inbox", false, "list other people's drafts that your role decides")
	return s.withRole(cmd)
}

// printDrafts shows a result's pending drafts, and how to decide on them.
func (s *session) printDrafts(result kaopu.Result) {
	lang := s.language(cmp.Or(result.Text, result.Question))
	for _, draft := range result.Drafts {
		s.printDraft(draft, result.Text, lang)
		s.printDecisions(draft, lang)
	}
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
	if d.Reason != "" {
		fmt.Fprintln(s.out, d.Reason)
	}
}

func (s *session) printDecisions(d kaopu.Draft, lang kaopu.Language) {
	switch {
	case d.AwaitsRequester():
		fmt.Fprintln(s.out, words.In(lang, "toConfirm")+s.commandLine("confirm", d.ID, "--hash", d.Hash))
		fmt.Fprintln(s.out, words.In(lang, "toReject")+s.commandLine("reject", d.ID))
	case d.State == kaopu.Pending:
		fmt.Fprintln(s.out, words.In(lang, "awaitsApprover", d.Approver))
		fmt.Fprintln(s.out, words.In(lang, "toWithdraw")+s.commandLine("reject", d.ID))
	}
}

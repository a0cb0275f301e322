package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/cli"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// A shop is the help desk on scratch storage, with its background work running.
type shop struct {
	*testing.T
	app *kaopu.App
}

func config(t *testing.T, model kaopu.Model) kaopu.Config {
	config := kaoputest.Config(t, model)
	config.Budget, config.Lease = program.Budget, time.Second // A short lease also shortens the pauses between retries.
	return config
}

func open(t *testing.T, config kaopu.Config) shop {
	s := shop{t, kaoputest.Open(t, config)}
	s.check(install(t.Context(), s.app, cli.Env{}))
	worked := make(chan error)
	go func() { worked <- s.app.Work(t.Context()) }()
	t.Cleanup(func() { s.check(<-worked) })
	return s
}

func (s shop) as(person string) context.Context { return kaopu.WithCaller(s.Context(), people[person]) }

func (s shop) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// ask has Ada write on her one ticket, and checks the answer.
func (s shop) ask(text, want string) kaopu.Result {
	s.Helper()
	result, err := s.app.Ask(s.as("ada"), kaopu.Ask{Agent: "desk", ThreadKey: "ticket-1", Text: text})
	if s.check(err); !strings.Contains(result.Text, want) {
		s.Fatalf("%q got %q, want %q", text, result.Text, want)
	}
	return result
}

// await returns the latest of Ada's runs of that name, once it is as wanted.
func (s shop) await(name string, wanted func(kaopu.Result) bool) kaopu.Result {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		runs, err := s.app.Runs(s.as("ada"), core.RunFilter{Name: name})
		if s.check(err); len(runs) > 0 && wanted(runs[0]) {
			return runs[0]
		}
		if time.Now().After(deadline) {
			s.Fatalf("the runs of %s are %+v", name, runs)
		}
	}
}

func says(text string) func(kaopu.Result) bool {
	return func(r kaopu.Result) bool { return strings.Contains(r.Text+string(r.Output), text) }
}

// approve has the manager approve the one draft in her inbox.
func (s shop) approve() error {
	s.Helper()
	inbox, err := s.app.Drafts(s.as("mia"), core.DraftFilter{State: kaopu.Pending, Inbox: true})
	if s.check(err); len(inbox) != 1 || inbox[0].Thread != "" {
		s.Fatalf("the inbox is %+v", inbox)
	}
	_, err = s.app.Confirm(s.as("mia"), inbox[0].ID, inbox[0].Hash)
	return err
}

func TestARuleRefundsASmallOrderOnce(t *testing.T) {
	s := open(t, config(t, nil))
	s.ask("Refund order 1001", `approved by the rule "under $20"`)
	s.ask("Refund order 1001", "already been refunded")
	s.ask("Refund order 2001", "You have no order 2001")
}

func TestTheCustomerConfirmsStoreCredit(t *testing.T) {
	s := open(t, config(t, nil))
	draft := s.ask("Refund order 1002 as credit", "draft").Drafts[0]
	receipt, err := s.app.Confirm(s.as("ada"), draft.ID, draft.Hash)
	if s.check(err); receipt.By != "ada" {
		t.Errorf("it was decided by %q", receipt.By)
	}
}

func TestAnApprovedRefundOutlastsAnOutageAndTheAgentGoesOn(t *testing.T) {
	s := open(t, config(t, nil))
	s.ask("Refund order 1002", "sent for approval")
	s.ask("Refund order 1003 as credit", "draft") // A later draft is not the one that it goes on after.
	outage := filepath.Join(s.app.Dir(), "outage")
	s.check(os.WriteFile(outage, nil, 0o600))
	if err := s.approve(); kaopu.CodeOf(err) != core.Unsettled {
		t.Fatalf("during the outage, approving gave %v", err)
	}
	s.check(os.Remove(outage))
	s.await("desk", says("on its way"))
}

func TestAReturnWaitsForItsAnswerItsParcelAndAManager(t *testing.T) {
	s := open(t, config(t, nil))
	s.ask("I want to return order 1003", "one question")
	asked := s.await("returns", func(r kaopu.Result) bool { return len(r.Questions) == 1 })
	s.check(s.app.Signal(s.as("post"), "parcelArrived", "1003", kaopu.JSON(`{"damaged":true}`))) // It comes early.
	s.check(s.app.Answer(s.as("ada"), asked.Questions[0].ID, kaopu.JSON(`{"refund":"money"}`)))
	s.await("returns", func(r kaopu.Result) bool { return len(r.Drafts) == 1 })
	s.check(s.approve())
	s.await("returns", says("The refund is committed"))
}

func TestAReturnFromBeforeADeployEndsOnItsOwnVersion(t *testing.T) {
	shared := config(t, nil)
	before := shop{t, kaoputest.Open(t, shared, (&desk{}).returnsV1())}
	_, err := before.app.Call(before.as("ada"), "returns", kaopu.JSON(`{"order":"1001"}`))
	before.check(err)
	before.await("returns", func(r kaopu.Result) bool { return r.Status == core.StatusWaiting })
	before.check(before.app.Close())

	s := open(t, shared)
	s.check(s.app.Signal(s.as("post"), "parcelArrived", "1001", kaopu.JSON(`{"damaged":false}`)))
	s.await("returns", says("The refund is committed"))
}

func TestRepairsTakesTheThreadAndHandsItBack(t *testing.T) {
	s := open(t, config(t, nil))
	if result := s.ask("My kettle is slow", "vinegar"); result.HandedTo != "repairs" {
		t.Errorf("%q answered", result.HandedTo)
	}
	s.ask("What have I ordered?", "1002: kettle")
	result, err := s.app.Ask(s.as("ada"), kaopu.Ask{Agent: "desk", Text: "What did I say about kettles?"})
	if s.check(err); !strings.Contains(result.Text, "My kettle is slow") {
		t.Errorf("it recalls %q", result.Text)
	}
}

func TestAnEditWithdrawsTheRequestAndNoCardNumberIsKept(t *testing.T) {
	s := open(t, config(t, nil))
	first := s.ask("Refund order 1003 to 4242 4242 4242 4242", "sent for approval")
	if first.Question != "Refund order 1003 to [card]" {
		t.Errorf("%q is stored", first.Question)
	}
	_, err := s.app.Ask(s.as("ada"), kaopu.Ask{Agent: "desk", Replace: first.Run, Text: "Refund order 1002"})
	s.check(err)
	s.check(s.approve())
}

func TestAModelGetsTheFileButNotTheCustomerNumber(t *testing.T) {
	model := kaoputest.Script(kaoputest.Say("I see the receipt."))
	s := open(t, config(t, model))
	_, err := s.app.Ask(s.as("ada"), kaopu.Ask{Agent: "desk", Text: "Here it is.", Files: []kaopu.File{{Name: "receipt.txt", Data: []byte("1 kettle")}}})
	s.check(err)
	if sent := model.Requests()[0]; len(sent.Files) != 1 || strings.Contains(sent.Instructions+strings.Join(sent.Notes, ""), "C-7") {
		t.Errorf("the model was sent %+v", sent)
	}
}

func TestTheMorningDigestJudgesEachReview(t *testing.T) {
	s := open(t, config(t, nil))
	morning := (&desk{app: s.app}).everyMorning()
	ctx := kaopu.WithCaller(t.Context(), morning.Caller)
	run, err := morning.Start(ctx)
	s.check(err)
	result, err := run.Wait(ctx)
	if s.check(err); strings.Count(string(result.Output), `"urgent":true`) != 2 {
		t.Errorf("the digest is %s", result.Output)
	}
}

package web_test

import (
	"context"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/web/webtest"
)

// withRefunds adds an agent whose one action an owner approves.
func (n *notebook) withRefunds() *notebook {
	refund := &kaopu.Action[note, note, note]{Name: "refund",
		Draft:    func(_ context.Context, in note) (note, error) { return in, nil },
		Summary:  func(_ context.Context, c note) string { return c.Text },
		Approval: func(context.Context, note) kaopu.Approval { return kaopu.Approval{Role: kaopu.RoleOwner} },
		Commit:   func(_ context.Context, _ kaopu.Tx, c note) (note, error) { return c, nil }}
	check(n.t, n.app.Register(n.ctx, &kaopu.Agent{Name: "desk", Tools: []kaopu.Callable{refund}, GoesOn: true}))
	return n
}

func (n *notebook) inbox() kaopu.Draft {
	n.t.Helper()
	inbox, err := n.app.Drafts(n.ctx, core.DraftFilter{State: kaopu.Pending, Inbox: true})
	if check(n.t, err); len(inbox) != 1 {
		n.t.Fatalf("the inbox is %+v", inbox)
	}
	return inbox[0]
}

func TestAFormThatNeedsApprovalGoesToTheOwnersInbox(t *testing.T) {
	n := openNotebook(t).withRefunds()
	ada := n.As(member("ada", kaopu.RoleMember))
	_, card := ada.Do(http.MethodPost, "/ui/actions/refund", url.Values{"text": {"a kettle"}})
	contains(t, card, `"saved":false`, "Waiting for approval (Owner)", "Withdraw")
	lacks(t, card, `value=\"confirm\"`)
	lacks(t, ada.Get("/"), "waiting for you")

	contains(t, n.Get("/"), "waiting for you")
	contains(t, n.Get("/drafts"), "For your approval", "Asked by ada", "a kettle", "Approve")
	d := n.inbox()
	n.Do(http.MethodPost, "/ui/drafts/"+d.ID, url.Values{"decision": {"confirm"}, "hash": {d.Hash}})
	contains(t, ada.Get("/drafts/"+d.ID), "Approved by me")
}

func TestAnOpenChatShowsTheTurnAfterAnApproval(t *testing.T) {
	n := openNotebook(t, kaoputest.Use("refund", `{"text":"a kettle"}`), kaoputest.Say("Anything else?")).withRefunds()
	b := n.As(member("ada", kaopu.RoleMember)).Browser(t)
	b.Go("/chat/desk")
	b.Say("Refund my kettle")
	b.WaitText(".draft", "Withdraw")
	b.Fill("#message", "half a thought")
	d := n.inbox()
	_, err := n.app.Confirm(n.ctx, d.ID, d.Hash)
	check(t, err)
	b.WaitText(".turn:last-of-type .answer", "Anything else?")
	b.WaitText(".draft", "Approved by me")
	b.WaitCount(".question", 1)
	b.WaitTrue(`document.getElementById("message").value === "half a thought"`)
}

func TestAQuestionIsAFormMadeFromItsType(t *testing.T) {
	type pickup struct {
		Boxes int `json:"boxes" jsonschema:"How many boxes?"`
	}
	n := openNotebook(t)
	collect := &kaopu.Workflow[struct{}, bool]{Name: "collect", Steps: []kaopu.Step{{Name: "ask"}, {Name: "nap"}},
		Run: func(ctx context.Context, _ struct{}) (bool, error) {
			if _, err := kaopu.AskUser[pickup](ctx, "ask", "What shall we collect?", 0); err != nil {
				return false, err
			}
			return true, kaopu.Sleep(ctx, "nap", time.Hour)
		}}
	check(t, n.app.Register(n.ctx, collect))
	run, err := collect.Start(n.ctx, n.app, struct{}{})
	check(t, err)
	result, err := run.Wait(n.ctx)
	check(t, err)
	for _, page := range []string{"/drafts", "/studio/runs/" + run.ID} {
		contains(t, n.Get(page), "What shall we collect?", "How many boxes?", `name="boxes" type="number"`)
	}
	for _, try := range []struct {
		boxes  string
		status int
	}{{"some", http.StatusUnprocessableEntity}, {"2", http.StatusOK}, {"3", http.StatusConflict}} {
		if status, body := n.Do(http.MethodPost, "/ui/questions/"+result.Questions[0].ID, url.Values{"boxes": {try.boxes}}); status != try.status {
			t.Errorf("%q gave %d %s", try.boxes, status, body)
		}
	}
	_, err = run.Wait(n.ctx)
	check(t, err)
	contains(t, n.Get("/studio/runs/"+run.ID), "goes on by")
	contains(t, n.Get("/drafts"), "Nothing is waiting")
}

func TestARejectedCardNamesItsApprover(t *testing.T) {
	n := openNotebook(t).withRefunds()
	ada := n.As(member("ada", kaopu.RoleMember))
	ada.Do(http.MethodPost, "/ui/actions/refund", url.Values{"text": {"a kettle"}})
	d := n.inbox()
	n.Do(http.MethodPost, "/ui/drafts/"+d.ID, url.Values{"decision": {"reject"}})
	contains(t, ada.Get("/drafts/"+d.ID), "Declined by me")
}

func TestAWriteThatIsBeingRetriedSaysSoAndCanBeWithdrawn(t *testing.T) {
	n := openNotebook(t)
	check(t, n.app.Register(n.ctx, &kaopu.Action[note, note, note]{Name: "mail",
		Draft: func(_ context.Context, in note) (note, error) { return in, nil },
		Outside: &kaopu.Outside[note, note]{
			Send: func(context.Context, string, note) (note, error) { return note{}, kaopu.Errorf(core.TryLater, "503") }}}))
	_, card := n.Do(http.MethodPost, "/ui/actions/mail", url.Values{"text": {"hello"}})
	contains(t, card, "will be tried again", "Withdraw")
	open, err := n.app.Drafts(n.ctx, core.DraftFilter{State: core.Committing})
	check(t, err)
	_, card = n.Do(http.MethodPost, "/ui/drafts/"+open[0].ID, url.Values{"decision": {"reject"}})
	contains(t, card, "Discarded")
}

func TestAStrandedRunSaysSoInStudioAndOnItsDraft(t *testing.T) {
	config, ctx := kaoputest.Config(t, nil), kaoputest.Context(t)
	save := (&notebook{}).saveNote()
	review := &kaopu.Workflow[note, kaopu.Draft]{Name: "review", Steps: []kaopu.Step{{Name: "draft"}, {Name: "wait"}},
		Run: func(ctx context.Context, in note) (kaopu.Draft, error) {
			d, err := kaopu.Do(ctx, "draft", func(ctx context.Context) (kaopu.Draft, error) { return save.Propose(ctx, in) })
			if err != nil {
				return d, err
			}
			return kaopu.Await(ctx, "wait", d.ID)
		}}
	run, err := review.Start(ctx, kaoputest.Open(t, config, save, review), note{"milk"})
	check(t, err)
	_, err = run.Wait(ctx)
	check(t, err)
	deployed := webtest.Serve(t, kaoputest.Open(t, config, save))
	contains(t, deployed.Get("/studio/runs"), "Stranded")
	contains(t, deployed.Get("/studio/runs/"+run.ID), "is not deployed")
	contains(t, deployed.Get("/drafts"), "is not deployed")
}

func TestOnlyTheDraftsPageChecksADraftEachTime(t *testing.T) {
	n := openNotebook(t, use("saveNote", `{"text":"milk"}`))
	n.ask("", "Note milk")
	const visits = 5
	for range visits {
		n.Get("/notes/all")
	}
	before := n.staleChecks.Load()
	if n.Get("/drafts"); before == 0 || before >= visits || n.staleChecks.Load() == before {
		t.Errorf("%d pages made %d checks, and the Drafts page %d", visits, before, n.staleChecks.Load()-before)
	}
}

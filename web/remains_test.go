package web_test

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

func TestWhatAnEditLeavesBehindIsShownOnceAndAWorkflowCanBeStopped(t *testing.T) {
	n := openNotebook(t, use("errand", `{}`).And("mail", `{"text":"sent"}`).And("mail", `{"text":"stuck"}`), say("Fine."))
	mail := &kaopu.Action[note, note, note]{Name: "mail",
		Draft:    func(_ context.Context, in note) (note, error) { return in, nil },
		Approval: func(context.Context, note) kaopu.Approval { return kaopu.Approval{Rule: "short"} },
		Outside: &kaopu.Outside[note, note]{Send: func(_ context.Context, _ string, c note) (note, error) {
			if c.Text == "stuck" {
				return c, kaopu.Errorf(core.TryLater, "503")
			}
			return c, nil
		}}}
	nap := &kaopu.Workflow[struct{}, bool]{Name: "nap", Steps: []kaopu.Step{{Name: "nap"}},
		Run: func(ctx context.Context, _ struct{}) (bool, error) { return true, kaopu.Sleep(ctx, "nap", time.Hour) }}
	errand := &kaopu.Tool[struct{}, bool]{Name: "errand", Run: func(ctx context.Context, in struct{}) (bool, error) {
		_, err := nap.Start(ctx, n.app, in)
		return true, err
	}}
	check(t, n.app.Register(n.ctx, nap, &kaopu.Agent{Name: "desk", Tools: []kaopu.Callable{mail, errand}}))
	first, err := n.app.Ask(n.ctx, kaopu.Ask{Agent: "desk", Text: "Send both"})
	check(t, err)
	_, err = n.app.Ask(n.ctx, kaopu.Ask{Agent: "desk", Text: "Never mind", Replace: first.Run})
	check(t, err)
	path := "/chat/desk/" + first.Thread
	page := n.Get(path)
	for _, id := range []string{first.Receipts[0].Draft, first.Drafts[0].ID} {
		if cards := strings.Count(page, `id="draft-`+id); cards != 1 {
			t.Errorf("draft %s has %d cards", id, cards)
		}
	}
	lacks(t, page, "you confirmed")

	b := n.Browser(t)
	b.Go(path)
	b.Click("[id^=running-] button")
	b.WaitCount("[id^=running-]", 0)
	b.WaitCount(".draft", 2)
}

func TestARequiredChoiceHasNoAnswerUntilOneIsChosen(t *testing.T) {
	type proof struct {
		Rush bool `json:"rush"`
	}
	n := openNotebook(t)
	check(t, n.app.Register(n.ctx, &kaopu.Workflow[struct{}, *proof]{Name: "print", Steps: []kaopu.Step{{Name: "ask"}},
		Run: func(ctx context.Context, _ struct{}) (*proof, error) {
			return kaopu.AskUser[proof](ctx, "ask", "Is it urgent?", 0)
		}}))
	run, err := n.app.Call(n.ctx, "print", nil)
	check(t, err)
	result, err := run.Wait(n.ctx)
	check(t, err)
	contains(t, n.Get("/drafts"), `<select name="rush" required><option></option>`)
	path := "/ui/questions/" + result.Questions[0].ID
	untouched, _ := n.Do(http.MethodPost, path, url.Values{"rush": {""}})
	chosen, _ := n.Do(http.MethodPost, path, url.Values{"rush": {"false"}})
	if untouched != http.StatusUnprocessableEntity || chosen != http.StatusOK {
		t.Errorf("no choice gave %d, and No gave %d", untouched, chosen)
	}
}

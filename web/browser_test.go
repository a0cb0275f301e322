package web_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/web/webtest"
)

// untouched checks that no markup in anyone's text became an element or ran.
func untouched(b *webtest.Browser) {
	b.WaitTrue(`document.title !== "owned" && !document.querySelector(":is(main, dialog) :is(img[src=x], script)")`)
}

func TestADraftIsOneCardInItsTrueState(t *testing.T) {
	n := openNotebook(t,
		say("I have saved it.").And("saveNote", `{"text":"milk"}`), use("saveNote", `{"text":"oat milk"}`), use("saveNote", `{"text":"stale bread"}`))
	b := n.Browser(t)
	b.Fill(".composer input", "Note milk")
	b.Press("\r")
	b.WaitText(".draft.pending", "milk")
	b.WaitText(".turn .answer", "only a draft")
	lacks(t, b.Text("#log"), "Saved", "I have saved")
	b.Reload()
	b.WaitCount(".draft", 1)
	b.WaitText(".sidebar .count", "1")
	b.Shots("draft")

	b.Say("Make it oat milk")
	b.WaitText(".draft.pending", "oat milk")
	b.WaitCount(".draft.superseded", 1)
	n.wantNotes()
	b.ClickText(".draft button", "Confirm")
	b.WaitText(".draft.committed", "Saved")
	b.WaitCount(".sidebar .count", 0)
	b.Reload()
	b.WaitCount(".draft", 2)
	b.WaitCount(".draft.committed", 1)

	b.Say("And bread")
	b.WaitText(".draft.pending", "stale bread")
	b.ClickText(".draft button", "Confirm")
	b.WaitText(".draft.failed", "The notes have changed.")
	b.WaitText(".turn:last-of-type .draft.pending", "fresh")
	b.WaitCount(".draft", 4)
	b.ClickText(".draft button", "Discard")
	b.WaitCount(".draft.rejected", 1)
	b.Shots("drafts-decided")
	n.wantNotes("oat milk")
}

func TestAnAnswerStreamsThroughALostConnectionAndStops(t *testing.T) {
	resume := make(chan struct{})
	slow := say("One **bold** start. ", "Then ")
	slow.Then = func(ctx context.Context) error {
		select {
		case <-resume:
		case <-ctx.Done():
		}
		return nil
	}
	n := openNotebook(t, slow.And("listNotes", `{}`), say("It went on. ", "And ").Hang(make(chan struct{})), say("Second try."))
	b := n.Browser(t)
	b.Go("/chat/notes")
	b.Click(".starters button")
	b.WaitText(".turn[data-live] strong", "bold")
	b.Fill("#message", "typed meanwhile")
	n.Disconnect()
	close(resume)
	b.WaitText(".turn[data-live]", "It went on.")
	b.WaitTrue(`document.getElementById("message").value === "typed meanwhile"`)
	b.Shots("streaming")
	b.Reload()
	b.Click("#stop")
	b.WaitText(".turn", "Stopped")
	b.WaitCount("#stop", 0)
	if text := b.Text(".answer"); strings.Count(text, "bold") != 1 || !strings.Contains(text, "It went on.") {
		t.Errorf("the stopped answer is %q", text)
	}
	b.Click(".retry")
	b.WaitText(".turn:last-of-type", "Second try.")
	b.WaitCount(".turn", 1)
	b.Click(".chat-head form button")
	b.Click("#confirm [value=yes]")
	b.WaitText(".chat-side", "will be kept here")
}

func TestMarkupStaysTextAndACitationOpensItsPassage(t *testing.T) {
	n := openNotebook(t, use("readHandbook", `{}`), say("By date [1]. "+markup+" [click](javascript:alert(1)) ![x](http://127.0.0.1:1/x.png)"))
	b := n.Browser(t)
	b.Go("/chat/notes")
	b.Say("How do I file? " + markup)
	b.Click(".answer .cite")
	b.WaitText("#sheet mark", "File notes by")
	contains(t, b.Text("#sheet"), "Sort first.", "handbook.md", "<script>")
	b.Shots("citation")
	untouched(b)
	b.Press("\x1b")
	b.WaitCount("dialog[open]", 0)
	contains(t, b.Text(".answer"), "<img src=x")
	contains(t, b.Text(".question"), markup)
	b.WaitCount(`.answer :is(img, a[href^=javascript])`, 0)
}

func TestLongListsLoadInPages(t *testing.T) {
	n := openNotebook(t)
	n.model.Otherwise = func(*kaopu.Request) kaoputest.Reply { return say("Yes.") }
	thread := n.ask("", "the first").Thread
	for range 44 {
		n.ask(thread, "again")
		n.ask("", "another")
	}
	b := n.Browser(t)
	b.Go("/chat/notes/" + thread)
	b.WaitCount(".turn", 20)
	for _, want := range []int{40, 45} {
		b.Click("#earlier > a")
		b.WaitCount(".turn", want)
	}
	b.Say("the last")
	b.WaitCount(".turn:not([data-live])", 46)
	b.WaitTrue(`document.querySelector(".question").textContent === "the first"`)
	b.Phone()
	b.Click(".chat-history")
	b.Click("#sheet [data-more]")
	b.WaitCount("#sheet .threads > a", 45)
}

func TestFormsRunActionsAndKeepWhatWasTyped(t *testing.T) {
	n := openNotebook(t)
	b := n.Browser(t)
	b.Go("/notes/all")
	long := strings.Repeat("x", 201)
	b.Fill("#add input", long)
	b.Press("\r")
	b.WaitText("#add [role=alert]", "1 to 200 bytes")
	b.WaitTrue(`document.querySelector("#add input").value.length === 201`)

	// The first answer is lost after the write was made, and the person tries again.
	b.WaitTrue(`((real) => (window.fetch = async (...args) => { window.fetch = real; await real(...args); throw new TypeError("lost"); }))(fetch)`)
	b.Fill("#add input", markup)
	b.Press("\r")
	b.WaitText("#add [role=alert]", "cannot be reached")
	b.Click("#add button")
	b.WaitText("#notes", markup)
	b.WaitText("#toast", "Saved")
	b.WaitTrue(`document.querySelector("#add input").value === "" && !document.querySelector("#add [role=alert]")`)
	n.wantNotes(markup)

	b.Click("#propose button")
	b.WaitText("#sheet .draft.pending", "Proposed")
	b.ClickText("#sheet button", "Confirm")
	b.WaitText("#sheet .draft.committed", "Saved")
	b.Click("#sheet [data-close]")
	b.WaitText("#count", "2 notes")
	b.Click("#lookup button")
	b.WaitText(".found", "2 notes")
	b.Fill("#find input", "Prop")
	b.WaitText("#count", "1 note")
	b.WaitTrue(`document.activeElement.matches("#find input") && location.search === "?query=Prop" && document.querySelector(".found")`)

	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "good.txt"), []byte("Proper upload"), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "empty.txt"), nil, 0o600))
	b.Upload(".upload input", filepath.Join(dir, "good.txt"), filepath.Join(dir, "empty.txt"))
	b.WaitText("#sheet", "empty.txt")
	b.WaitText("#notes", "Proper upload")
	untouched(b)

	b.Press("\x1b")
	folder := t.TempDir()
	check(t, os.CopyFS(folder, fstest.MapFS{"sub/a.txt": {Data: []byte("Proper nested")}, "b.png": {Data: []byte("image")}, ".git/c.txt": {Data: []byte("hidden")}}))
	b.Upload(".upload [webkitdirectory]", folder)
	b.WaitText("#notes", "Proper nested")
	b.WaitText("#toast", "Imported.")
	if notes, err := n.list.Call(n.ctx, noteQuery{}); len(notes) != 4 {
		t.Errorf("the notes are %v (%v), want four", notes, err)
	}
}

func TestAPhoneReachesADraftFromTheMenuAndAKeyboardDecidesIt(t *testing.T) {
	n := openNotebook(t, use("saveNote", `{"text":"milk"}`))
	n.ask("", "Note milk")
	b := n.Browser(t)
	b.Phone()
	b.Click(".topbar button")
	b.ClickText(".sidebar a", "Drafts")
	b.WaitText("h1", "Drafts")
	b.WaitCount(".draft", 1)
	b.Press("\t\r")
	b.WaitTrue(`document.activeElement.id === "main"`)
	b.Press("\t\r")
	b.WaitText("#no-drafts", "Nothing is waiting")
	n.wantNotes("milk")
}

func TestSharedPagesInChinese(t *testing.T) {
	n := openNotebook(t)
	n.As(member("小林", kaopu.RoleMember))
	b := n.Browser(t)
	b.Go("/settings")
	b.Fill("[name=language]", "zh")
	b.Click("#profile button")
	b.WaitText("h1", "设置")
	b.Click("[data-open='#token']")
	b.Fill("#token [name=name]", "脚本")
	b.Press("\r")
	b.WaitText("#sheet", "只显示这一次")
	b.Press("\x1b")
	b.WaitText("#tokens", "脚本")
	b.Shots("settings")

	b.ClickText(".sidebar a", "偏好")
	b.Fill("#remember [name=text]", "我不吃香菜")
	b.Press("\r")
	b.WaitText("#mine", "仅自己可见")
	b.ClickText("#mine button", "编辑")
	b.Click("#mine dialog [type=checkbox]")
	b.ClickText("#mine dialog button", "保存")
	b.WaitText("#mine", "家庭共享")
	b.Shots("preferences")
	b.ClickText("#mine button", "删除")
	b.Click("#confirm [value=yes]")
	b.WaitText("#none", "还没有记住")

	b.ClickText(".sidebar a", "家庭")
	b.Fill("#member-小林 select", "viewer")
	b.WaitCount("#member-小林 [value=viewer][selected]", 1)
	b.Click("[data-open='#invite']")
	b.ClickText("#invite button", "生成")
	invitation := strings.TrimPrefix(b.Text("#sheet code"), n.URL)
	b.Press("\x1b")
	b.WaitText("#members", "待接受的邀请")
	b.Shots("household")
	b.Click("[data-open='#create']")
	b.Fill("#create input", "老家")
	b.Press("\r")
	b.WaitText("h1", "老家")
	lacks(t, b.Text("#members"), "小林")

	b.Go("/settings")
	b.ClickText(".page-head button", "退出登录")
	b.WaitText(".screen h1", "Sign in")
	b.Go(invitation)
	b.Shots("invitation")
	b.Fill("[name=name]", "Ann")
	b.Press("\r")
	b.WaitText(".home-tile", "Notes")
}

func TestStudioRunsAWorkflowAndShowsTheFailingStep(t *testing.T) {
	n := openNotebook(t)
	b := n.Browser(t)
	b.Go("/studio/registry")
	b.Shots("studio-registry")
	b.ClickText(".registry a", "tidy")
	b.Fill("[name=keep]", "3")
	b.Fill("[name=tags]", "a\nb")
	b.Click("#try button")
	b.WaitText(".node.info", "sort")
	b.WaitText(".node.ok", "read")
	n.gate <- kaopu.Errorf(kaopu.Invalid, "Nothing to sort.")
	b.WaitText(".node.bad", "sort")
	b.WaitText("#outcome", "step sort: Nothing to sort.")
	b.Shots("studio-workflow")

	n.gate <- nil
	b.Click("#try button")
	b.WaitText(".node.ok", "report")
	contains(t, strings.Join(strings.Fields(b.Text("#outcome pre")), ""), `{"keep":3,"tags":["a","b"]}`)
	b.Go("/studio/runs")
	b.WaitCount(".runs li", 2)
	b.Fill("[name=status]", "failed")
	b.WaitCount(".runs li", 1)
	b.Click(".runs a")
	b.WaitText(".span.failed", "Nothing to sort.")
}

func TestStudioChatsAsAnyTierAndShowsWhatTheModelSaw(t *testing.T) {
	answer := say("I have saved it. That is all.")
	answer.Usage = core.Usage{Input: 1200, Output: 400}
	n := openNotebook(t, use("summarize", `{}`), answer)
	b := n.Browser(t)
	b.Go("/studio/chat/notes")
	b.Fill(".persona [name=tier]", "pro")
	b.Fill(".persona [name=language]", "zh")
	b.Say("Sum up " + markup)
	b.WaitText(".turn-foot", "Trace")
	b.Click(".call summary")
	b.WaitText(".call", `"short"`)
	b.Shots("studio-chat")
	req := n.model.Requests()[0]
	if req.Language != kaopu.Chinese || !slices.ContainsFunc(req.Tools, func(tool core.ToolSpec) bool { return tool.Name == "summarize" }) {
		t.Errorf("the model was asked in %q with the tools %v", req.Language, req.Tools)
	}
	b.ClickText("a", "Trace")
	b.WaitText(".of-withheld", "I have saved it.")
	contains(t, b.Text("#totals"), "1200", "400", "0.002")
	b.Click(".of-model summary")
	b.Shots("studio-run")
	b.ClickText("button", "What the model saw")
	b.WaitText("#sheet", "Keep notes.")
	contains(t, b.Text("#sheet"), "Sum up <img", `"short"`)
	untouched(b)
	b.Go("/studio")
	contains(t, b.Text(".stats"), "1600", "0.002")
	b.Shots("studio")
}

func TestWithdrawnTextLeavesThePageAndALineSaysWhatChanged(t *testing.T) {
	shown := make(chan struct{})
	claim := say("C'est enregistré. Voilà. ")
	claim.Then = func(ctx context.Context) error {
		select {
		case <-shown:
		case <-ctx.Done():
		}
		return nil
	}
	n := openNotebook(t, claim.And("saveNote", `{"text":"milk"}`), say("C'est supprimé."))
	b := n.Browser(t)
	b.Go("/chat/notes")
	b.Say("Note milk")
	b.WaitText(".answer", "enregistré")
	close(shown)
	b.WaitText(".effects", "One draft awaits")
	lacks(t, b.Text("#log"), "enregistré")
	b.Shots("effects")
	b.ClickText(".draft button", "Confirm")
	b.WaitText(".effects", "One change was made")
	lacks(t, b.Text("#log"), "only a draft")
	b.Say("Delete it")
	b.WaitText(".turn:last-of-type .effects", "Nothing was changed")
}

package web_test

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/web"
	"github.com/kaopu-go/kaopu/web/webtest"
)

func wantStatus(t *testing.T, site *webtest.Site, want int, method, path string, form url.Values) string {
	t.Helper()
	status, body := site.Do(method, path, form)
	if status != want {
		t.Errorf("%s %s: got %d, want %d: %.300s", method, path, status, want, body)
	}
	return body
}

func TestNobodyElseSeesAConversationNotEvenAnOwnerInStudio(t *testing.T) {
	n := openNotebook(t, use("readHandbook", `{}`).And("saveNote", `{"text":"private draft","moreToDo":true}`), say("By date [1]."))
	result := n.ask("", "private question")
	_, err := n.app.Submit(n.ctx, "rememberPreference", kaopu.JSON(`{"text":"private preference"}`))
	check(t, err)
	draft := result.Drafts[0]
	pages := []string{"/chat/notes/" + result.Thread, "/studio/chat/notes/" + result.Thread, "/drafts/" + draft.ID, "/ui/drafts/" + draft.ID,
		"/ui/runs/" + result.Run, "/ui/runs/" + result.Run + "/live", "/ui/runs/" + result.Run + "/passages/1",
		"/studio/runs/" + result.Run, "/studio/ui/runs/" + result.Run, "/studio/registry/tidy?run=" + result.Run}
	others := []*webtest.Site{n.As(member("partner", kaopu.RoleOwner)), n.As(func(c *kaopu.Caller) { c.Tenant = "elsewhere" })}
	for _, other := range others {
		for _, path := range pages {
			lacks(t, wantStatus(t, other, http.StatusNotFound, "GET", path, nil), "private")
		}
		for _, path := range []string{"/", "/chat/notes", "/drafts", "/preferences", "/studio", "/studio/runs", "/studio/receipts",
			"/studio/runs?thread=" + result.Thread, "/studio/runs?after=" + result.Run} {
			lacks(t, other.Get(path), "private question", "private draft", "private preference")
		}
		form := url.Values{"decision": {"confirm"}, "hash": {draft.Hash}, "thread": {result.Thread}, "text": {"hello"}}
		for _, path := range []string{"/ui/drafts/" + draft.ID, "/ui/runs/" + result.Run + "/stop", "/ui/threads/" + result.Thread + "/delete", "/ui/ask/notes"} {
			wantStatus(t, other, http.StatusNotFound, "POST", path, form)
		}
	}
	n.wantNotes()
	for _, path := range pages {
		n.Get(path)
	}
}

func TestOnlyStudioShowsCallsOrChangesTheTier(t *testing.T) {
	n := openNotebook(t, use("listNotes", `{"query":"inner detail"}`), say("None."))
	guest := n.As(member("guest", kaopu.RoleMember))
	for _, path := range []string{"/studio", "/studio/runs", "/studio/chat/notes"} {
		wantStatus(t, guest, http.StatusForbidden, "GET", path, nil)
	}
	lacks(t, guest.Get("/"), `href="/studio"`)
	form := url.Values{"text": {"Anything?"}, "tier": {"pro"}}
	wantStatus(t, guest, http.StatusForbidden, "POST", "/studio/ui/ask/notes", form)

	wantStatus(t, n.Site, http.StatusOK, "POST", "/ui/ask/notes", form)
	runs, err := n.app.Runs(n.ctx, core.RunFilter{})
	check(t, err)
	lacks(t, n.Get("/ui/runs/"+runs[0].Run+"/live"), "inner detail")
	contains(t, n.Get("/studio/ui/runs/"+runs[0].Run), "inner detail")
	for _, tool := range n.model.Requests()[0].Tools {
		if tool.Name == "summarize" {
			t.Error("a field of the app's form raised the tier")
		}
	}
}

func TestBadFormsChangeNothingAndSayWhy(t *testing.T) {
	n := openNotebook(t, use("saveNote", `{"text":"milk"}`))
	draft := n.ask("", "Note milk").Drafts[0]
	viewer := n.As(member("gran", kaopu.RoleViewer))
	lacks(t, viewer.Get("/preferences"), "rememberPreference")
	contains(t, wantStatus(t, viewer, http.StatusNotFound, "POST", "/ui/actions/saveNote", url.Values{"text": {"x"}}), "role")
	for _, c := range []struct {
		path, form string
		status     int
		why        string
	}{
		{"/ui/drafts/" + draft.ID, "decision=confirm&hash=other", http.StatusConflict, "hash"},
		{"/ui/drafts/" + draft.ID, "hash=" + draft.Hash, http.StatusUnprocessableEntity, "Reload"},
		{"/ui/actions/listNotes", "", http.StatusUnprocessableEntity, "not an action"},
		{"/ui/tools/tidy", "keep=many", http.StatusUnprocessableEntity, "not a whole number"},
		{"/ui/tools/tidy", "keep=0", http.StatusUnprocessableEntity, "minimum"},
		{"/studio/registry/tidy", "$json={", http.StatusUnprocessableEntity, "tidy"},
		{"/ui/ask/notes", "text=+", http.StatusUnprocessableEntity, "empty"},
		{"/ui/ask/notes", "text=" + strings.Repeat("x", core.MaxText+1), http.StatusUnprocessableEntity, "limit"},
		{"/settings/profile", "name=me&zone=Mars/Olympus&version=" + version(t, n.Get("/settings"), "/settings/profile"), http.StatusUnprocessableEntity, "Mars"},
	} {
		form, err := url.ParseQuery(c.form)
		check(t, err)
		contains(t, wantStatus(t, n.Site, c.status, "POST", c.path, form), c.why)
	}
	n.wantNotes()
	contains(t, n.Get("/drafts"), "draft pending")
}

func TestAnUnexpectedErrorsCauseIsShownOnlyInStudio(t *testing.T) {
	n := openNotebook(t)
	check(t, n.app.Register(n.ctx, &kaopu.Agent{Name: "broken", Prepare: func(context.Context) error { return errBroken }}))
	result, _ := n.app.Ask(n.ctx, kaopu.Ask{Agent: "broken", Text: "Hello"})
	page := n.Get("/chat/broken/" + result.Thread)
	contains(t, page, "Something went wrong", "Try again")
	lacks(t, page, "hunter2")
	contains(t, n.Get("/studio/runs/"+result.Run), "hunter2")
}

func TestPagesWorkUnderAProgramsOwnAuthentication(t *testing.T) {
	n := openNotebook(t)
	handler, err := server.New(n.ctx, n.app, server.Config{Authenticate: func(*http.Request) (kaopu.Caller, error) {
		return kaopu.Caller{User: "sso-user", Tenant: "acme", Role: kaopu.RoleOwner}, nil
	}})
	check(t, err)
	for path, want := range map[string]string{"/": "下午好|早上好|晚上好", "/chat/notes": "我记了什么", "/household": "成员", "/settings": "正在使用的模型"} {
		req, answer := httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil), httptest.NewRecorder()
		req.Header.Set("Accept-Language", "zh-CN,zh;q=0.9")
		handler.ServeHTTP(answer, req)
		if !regexp.MustCompile(want).Match(answer.Body.Bytes()) || answer.Code != http.StatusOK {
			t.Errorf("%s: got %d, without %q: %.300s", path, answer.Code, want, answer.Body)
		}
		lacks(t, answer.Body.String(), "/signout", "/household/invite", "/settings/delete")
	}
}

func TestADownloadsNameCannotBreakItsHeader(t *testing.T) {
	n := openNotebook(t)
	resp, err := n.Client.Get(n.URL + "/notes/export")
	check(t, err)
	defer resp.Body.Close()
	if got, want := resp.Header.Get("Content-Disposition"), "attachment; filename*=utf-8''%E7%AC%94%E8%AE%B0%0D%0A.txt"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInstallNamesASectionsMistake(t *testing.T) {
	page := func(text string) fs.FS { return fstest.MapFS{"a.html": {Data: []byte(text)}} }
	for want, section := range map[string]web.Section{
		"name of its own":      {},
		`no template "b.html"`: {Name: "x", Files: page(""), Pages: []web.Page{{Template: "b.html"}}},
		`no icon "rocket"`:     {Name: "x", Icon: "rocket"},
		`"nope" not defined`:   {Name: "x", Files: page("{{nope}}")},
		"has no Data":          {Name: "x", Files: page("x"), Cards: []web.Card{{Kind: "k", Template: "a.html"}}},
		"words.json":           {Name: "x", Files: fstest.MapFS{"words.json": {Data: []byte(`{"a": {"fr": "b"}}`)}}},
	} {
		app := kaoputest.Open(t, kaoputest.Config(t, nil), &kaopu.Extension{Value: section})
		if err := web.Install(t.Context(), app); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestEveryPhraseExistsInBothLanguages(t *testing.T) {
	files := os.DirFS("ui")
	words := map[string]struct {
		ZH string `json:"zh"`
		EN string `json:"en"`
	}{}
	for _, name := range []string{"words.json", "studio/words.json"} {
		data, err := fs.ReadFile(files, name)
		check(t, err)
		check(t, json.Unmarshal(data, &words))
	}
	for key, phrase := range words {
		if phrase.ZH == "" || phrase.EN == "" || strings.Count(phrase.ZH, "%") != strings.Count(phrase.EN, "%") {
			t.Errorf("%s: %q does not match %q", key, phrase.ZH, phrase.EN)
		}
	}
	templates, err := fs.Glob(files, "*/*.html")
	check(t, err)
	for _, name := range templates {
		text, err := fs.ReadFile(files, name)
		check(t, err)
		for _, used := range regexp.MustCompile(`[{(]t "([^"]+)"`).FindAllSubmatch(text, -1) {
			if _, ok := words[string(used[1])]; !ok {
				t.Errorf("%s uses the missing key %q", name, used[1])
			}
		}
	}
}

func TestAPageIsCompressedUnlessAnotherSiteAskedForIt(t *testing.T) {
	n := openNotebook(t)
	for site, want := range map[string]bool{"none": true, "same-origin": true, "same-site": false, "cross-site": false, "": false} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, n.URL+"/settings", nil)
		check(t, err)
		request.Header.Set("Sec-Fetch-Site", site)
		response, err := n.Client.Do(request)
		check(t, err)
		page, err := io.ReadAll(response.Body)
		check(t, cmp.Or(err, response.Body.Close()))
		if response.Uncompressed != want || !strings.Contains(string(page), "</html>") {
			t.Errorf("asked for by %q: compressed is %v, and the page is %.100q", site, response.Uncompressed, page)
		}
	}
}

package server_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
)

func (v *visitor) draft(action string) (path, confirmation string) {
	v.Helper()
	d := decode[kaopu.Draft](v.ok("POST /api/tools/"+action, hello))
	return "POST /api/drafts/" + d.ID, `{"hash":"` + d.Hash + `"}`
}

func TestATurnADraftAndItsThread(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.owner()
	s.model.Add(kaoputest.Use("saveNote", `{"text":"milk"}`))
	result := decode[kaopu.Result](ann.ok(generate, `{"text":"Note milk","thread":null}`).has(`"calls":[]`, `"citations":[]`, `"gap":null`))
	equal(t, result.Status, core.StatusFinished)
	draft := result.Drafts[0]
	ann.ok("GET /api/drafts", "").has(draft.ID)
	ann.want(409, "POST /api/drafts/"+draft.ID+"/confirm", `{"hash":"other"}`)
	receipt := decode[kaopu.Receipt](ann.ok("POST /api/drafts/"+draft.ID+"/confirm", `{"hash":"`+draft.Hash+`"}`))
	ann.want(409, "POST /api/drafts/"+draft.ID+"/reject", "")
	ann.ok("GET /api/drafts", "").has(`"drafts":[]`)
	ann.ok(generate, `{"text":"Thanks","thread":"`+result.Thread+`"}`)

	thread := decode[server.Conversation](ann.ok("GET /api/threads/"+result.Thread, ""))
	equal(t, thread.Messages[0].Text+"|"+thread.Messages[1].Text+"|"+thread.Messages[len(thread.Messages)-1].Text, "Note milk|This is only a draft. Nothing is saved until you confirm it.|Hello.")
	equal(t, len(thread.Drafts), 1)
	equal(t, thread.Drafts[0].State, kaopu.Committed)
	equal(t, len(thread.Receipts), 1)
	equal(t, thread.Receipts[0].ID, receipt.ID)

	var paged []server.Message
	for query := "?limit=1"; query != ""; {
		page := decode[server.Conversation](ann.ok("GET /api/threads/"+result.Thread+query, ""))
		if paged, query = append(page.Messages, paged...), ""; page.Earlier != "" {
			query = "?limit=1&after=" + page.Earlier
		}
	}
	equal(t, fmt.Sprint(paged), fmt.Sprint(thread.Messages))

	ann.ok("GET /api/threads?agent=book", "").has(result.Thread)
	ann.done("DELETE /api/threads/"+result.Thread, "")
	ann.want(404, "GET /api/runs/"+result.Run, "")
}

func TestConfirmingAtOnceOnTwoReplicasHasOneEffect(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.owner()
	replicas := []*visitor{ann, ann.at(s.replica(server.Config{}))}
	draft, hash := ann.draft("saveNote")
	answers := make([]answer, 8)
	var all sync.WaitGroup
	for i := range answers {
		all.Go(func() { answers[i] = replicas[i%2].do(draft+"/confirm", hash) })
	}
	all.Wait()
	for _, a := range answers {
		equal(t, a.status, 200)
		equal(t, a.body, answers[0].body)
	}
	equal(t, ann.ok("POST /api/tools/listNotes", "").body, "[\"Hello\"]\n")
}

func TestRejectedAndUnknownDrafts(t *testing.T) {
	ann := newSite(t, server.Config{}).owner()
	draft, hash := ann.draft("saveNote")
	ann.ok(draft+"/reject", "")
	ann.ok(draft+"/reject", "").has(`"state":"rejected"`)
	ann.want(409, draft+"/confirm", hash).has(`"code":"conflict"`, `"state":"rejected"`)

	draft, hash = ann.draft("mail")
	ann.want(202, draft+"/confirm", hash).has(`"state":"unknown"`)
	ann.want(202, draft+"/confirm", hash).has(`"state":"unknown"`)
}

func TestARetryWithTheSameKeyStartsNothing(t *testing.T) {
	s := newSite(t, server.Config{})
	ann, other := s.owner(), s.replica(server.Config{})
	for _, request := range []string{generate, stream, "POST /api/tools/saveNote", "POST /api/workflows/shout/runs", "POST /api/actions/saveNote"} {
		keyed := ann.with("Idempotency-Key", request)
		var answers [4]answer
		var all sync.WaitGroup
		for i := range answers {
			all.Go(func() { answers[i] = keyed.at([]*site{s, other}[i%2]).do(request, hello) })
		}
		all.Wait()
		for _, a := range answers {
			equal(t, a.status, 200)
			equal(t, a.header.Get("Kaopu-Run")+a.body, answers[0].header.Get("Kaopu-Run")+answers[0].body)
		}
		if !strings.Contains(request, "actions") {
			keyed.want(422, request, `{"text":"Something else"}`)
		}
	}
	equal(t, len(s.model.Requests()), 2)
	ann.with("Idempotency-Key", "POST /api/actions/saveNote").ok("POST /api/actions/saveNote", `{"text":"Other"}`)
	equal(t, ann.ok("POST /api/tools/listNotes", "").body, `["Hello","Other"]`+"\n")
}

func TestWorkflowsAnswerStreamAndWait(t *testing.T) {
	ann := newSite(t, server.Config{}).owner()
	equal(t, ann.ok("POST /api/workflows/shout/runs", hello).body, "{\"text\":\"HELLO\"}\n")
	streaming := ann.with("Accept", "text/event-stream")
	equal(t, types(streaming.ok("POST /api/workflows/shout/runs", hello).has(`"output":{"text":"HELLO"}`).events()), "start step step finish")
	streaming.want(422, "POST /api/workflows/shout/runs", `{"text":1}`)

	waiting := ann.want(202, "POST /api/workflows/review/runs", hello)
	result, events := decode[kaopu.Result](waiting), "GET "+waiting.header.Get("Location")+"/events"
	equal(t, result.Status, core.StatusWaiting)
	ann.ok(events, "").has("event: wait").lacks("event: finish")
	ann.ok("POST /api/runs/"+result.Run+"/stop", "").has(`"status":"stopped"`)
	ann.with("Last-Event-ID", result.LastEvent).ok(events, "").has("event: finish").lacks("event: start")
}

func TestErrorsAreProblems(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.owner()
	run := decode[kaopu.Result](ann.ok(generate, hello)).Run
	for _, c := range []struct {
		request, body string
		status        int
		detail        string
	}{
		{generate, `{"text":`, 400, "body"},
		{generate, ``, 400, "body"},
		{generate, `{}`, 422, "empty"},
		{generate, `{"text":" "}`, 422, "empty"},
		{generate, `{"text":7}`, 422, "body.text"},
		{generate, `{"text":"` + strings.Repeat("x", core.MaxText+1) + `"}`, 422, "65536"},
		{generate, `{"text":"Hi","schema":{"type":7}}`, 422, "schema"},
		{stream, `{"text":"Hi","thread":"\u0000"}`, 404, "thread"},
		{"POST /api/agents/nobody/stream", hello, 404, "book"},
		{"POST /api/tools/missing", "", 404, "listNotes"},
		{"POST /api/tools/saveNote", `{"text":7}`, 422, "text"},
		{"POST /api/tools/saveNote", `{"text"`, 422, "saveNote"},
		{"POST /api/actions/listNotes", "", 422, "not an action"},
		{"POST /api/tools/fail", `{"text":"unavailable"}`, 503, "as asked"},
		{"POST /api/tools/fail", `{"text":"no_recipe"}`, 422, "as asked"},
		{"POST /api/tools/fail", `{"text":""}`, 500, "log"},
		{"GET /api/runs/" + run + "/events?after=nonsense", "", 422, "nonsense"},
		{"GET /api/runs/%ff%00", "", 404, "run"},
		{"GET /api/runs/x-99999999999999999999", "", 404, "run"},
		{"GET /api/runs?limit=0", "", 422, "query.limit"},
		{"GET /api/runs?since=yesterday", "", 422, "query.since"},
		{"GET /api/drafts?state=lost", "", 422, "query.state"},
		{"GET /api/missing", "", 404, "nothing"},
		{"PUT /api/threads/x", "", 405, "DELETE"},
	} {
		a := ann.want(c.status, c.request, c.body).lacks("hunter2")
		p := decode[map[string]any](a)
		detail, _ := p["detail"].(string)
		if a.header.Get("Content-Type") != "application/problem+json" || p["status"] != float64(c.status) || p["title"] == "" || p["code"] == "" || !strings.Contains(detail, c.detail) {
			t.Errorf("%s %.40s: %s", c.request, c.body, a.body)
		}
	}
	equal(t, len(s.model.Requests()), 1)
	equal(t, s.nobody().want(401, "GET /api/me", "").header.Get("WWW-Authenticate"), "Bearer")
	ann.with("Accept", "text/html").with("Accept-Language", "fr, zh-CN;q=0.9, en;q=0.8").want(404, "GET /missing", "").has("<h1>找不到")
}

func TestAFailedTurnIsStillAResult(t *testing.T) {
	s := newSite(t, server.Config{})
	s.model.Add(kaoputest.Reply{}.Fail(&kaopu.ModelError{Message: "no credit"}))
	s.owner().ok(generate, hello).has(`"status":"failed"`, "could not answer").lacks("no credit")
}

func TestTheLanguageOfAnswers(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", "")).with("Accept-Language", "en-GB")
	ann.ok(generate, `{"text":"你好"}`)
	ann.ok(generate, `{"text":"Hello","language":"zh"}`)
	ann.done("PUT /api/me", `{"name":"Ann","language":"zh"}`)
	ann.ok(generate, hello)
	for _, request := range s.model.Requests() {
		equal(t, request.Language, kaopu.Chinese)
	}
	s.program(s.account("bob", "home", ""), server.Grant{}).want(404, "POST /api/tools/forgetPreference", `{"id":"花生"}`).has("偏好")
}

func TestPreferencesAreListedEditedAndErased(t *testing.T) {
	s := newSite(t, server.Config{})
	ann, bob := s.owner(), s.program(s.account("bob", "home", ""), server.Grant{})
	ann.ok("POST /api/preferences", `{"text":"No peanuts"}`)
	path := " /api/preferences/" + decode[map[string][]kaopu.Preference](ann.ok("GET /api/preferences", ""))["preferences"][0].ID
	ann.ok("PATCH"+path, `{"shared":true}`)
	bob.ok("GET /api/preferences", "").has("No peanuts")
	ann.ok("PATCH"+path, `{"shared":false}`)
	bob.ok("GET /api/preferences", "").lacks("peanuts")
	ann.ok("DELETE"+path, "")
	ann.ok("GET /api/export", "").lacks("peanuts")
}

func TestOpenAPIDescribesEveryRouteAndItsAnswer(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.program(s.account("ann", "home", ""), server.Grant{Debug: true})
	text := strings.ReplaceAll(s.nobody().ok("GET /openapi.json", "").body, "#/components/schemas/", "#/$defs/")
	var document struct {
		Paths map[string]map[string]struct {
			Responses map[string]struct {
				Content map[string]struct {
					Schema *jsonschema.Schema `json:"schema"`
				} `json:"content"`
			} `json:"responses"`
		} `json:"paths"`
		Components struct {
			Schemas map[string]*jsonschema.Schema `json:"schemas"`
		} `json:"components"`
	}
	s.must(json.Unmarshal([]byte(text), &document))
	for _, route := range s.server.Routes() {
		method, path, _ := strings.Cut(route.Pattern, " ")
		if _, ok := document.Paths[path][strings.ToLower(method)]; !ok && strings.HasPrefix(path, "/api/") && path != "/api/notes" {
			t.Errorf("%s is not described", route.Pattern)
		}
	}

	s.model.Add(kaoputest.Use("saveNote", hello))
	result := decode[kaopu.Result](ann.ok(generate, hello))
	draft := result.Drafts[0]
	for _, c := range [][3]string{
		{"POST /api/agents/{name}/generate", "book", hello}, {"POST /api/agents/{name}/generate", "book", "{}"},
		{"POST /api/drafts/{id}/confirm", draft.ID, `{"hash":"` + draft.Hash + `"}`}, {"POST /api/drafts/{id}/reject", draft.ID},
		{"POST /api/workflows/{name}/runs", "review", hello}, {"GET /api/runs/{id}", result.Run}, {"GET /api/threads/{id}", result.Thread},
		{"GET /api/threads"}, {"GET /api/runs"}, {"GET /api/drafts"}, {"GET /api/catalog"}, {"GET /api/me"}, {"GET /api/household/members"},
	} {
		a := ann.do(regexp.MustCompile(`\{\w+\}`).ReplaceAllString(c[0], c[1]), c[2])
		method, path, _ := strings.Cut(c[0], " ")
		status := fmt.Sprint(a.status)
		if a.status >= http.StatusBadRequest {
			status = "default"
		}
		schema := document.Paths[path][strings.ToLower(method)].Responses[status].Content[a.header.Get("Content-Type")].Schema
		resolved, err := (&jsonschema.Schema{Defs: document.Components.Schemas, AllOf: []*jsonschema.Schema{schema}}).Resolve(nil)
		s.must(err)
		if err := resolved.Validate(decode[any](a)); err != nil {
			t.Errorf("%s: %v", c[0], err)
		}
	}
}

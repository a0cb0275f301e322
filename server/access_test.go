package server_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
)

// A trial is one route, tried on ann's things by people who are not ann.
type trial struct {
	pattern string
	// The path's wildcard becomes the thing of ann's that id names, or id itself.
	id, body string
	// The statuses of no credential, of another member's browser, and of another
	// household's owner. Their tokens get the same, or 403 on a route for people only.
	nobody, member, outsider int
}

var trials = []trial{
	{"POST /api/agents/{name}/generate", "book", `{"text":"Hi","thread":"THREAD"}`, 401, 404, 404},
	{"POST /api/agents/{name}/stream", "book", `{"text":"Hi","thread":"THREAD"}`, 401, 404, 404},
	{"POST /api/tools/{name}", "listPreferences", "", 401, 200, 200},
	{"POST /api/tools/{name}", "forgetPreference", `{"id":"PREFERENCE"}`, 401, 404, 404},
	{"POST /api/tools/{name}", "listNotes", "", 401, 200, 200},
	{"POST /api/workflows/{name}/runs", "shout", hello, 401, 200, 200},
	{"POST /api/actions/{name}", "editPreference", `{"id":"PREFERENCE","shared":true}`, 401, 404, 404},
	{"POST /api/imports/{importer}", "files", "", 401, 422, 422},
	{"GET /api/catalog", "", "", 401, 200, 200},
	{"GET /api/runs", "", "", 401, 200, 200},
	{"GET /api/runs", "?thread=THREAD", "", 401, 200, 200},
	{"GET /api/runs/{id}", "RUN", "", 401, 404, 404},
	{"GET /api/runs/{id}/events", "RUN", "", 401, 404, 404},
	{"GET /api/runs/{id}/events", "LIVE", "", 401, 404, 404},
	{"POST /api/runs/{id}/stop", "LIVE", "", 401, 404, 404},
	{"GET /api/threads", "", "", 401, 200, 200},
	{"GET /api/threads/{id}", "THREAD", "", 401, 404, 404},
	{"GET /api/threads/{id}/files/{file}", "THREAD", "", 401, 404, 404},
	{"PATCH /api/threads/{id}", "THREAD", `{"title":"Mine"}`, 401, 404, 404},
	{"DELETE /api/threads/{id}", "THREAD", "", 401, 404, 404},
	{"GET /api/drafts", "", "", 401, 200, 200},
	{"GET /api/drafts/{id}", "DRAFT", "", 401, 404, 404},
	{"POST /api/drafts/{id}/confirm", "DRAFT", `{"hash":"HASH"}`, 401, 404, 404},
	{"POST /api/drafts/{id}/reject", "DRAFT", "", 401, 404, 404},
	{"GET /api/inbox", "", "", 401, 200, 200},
	{"GET /api/questions", "", "", 401, 200, 200},
	{"POST /api/questions/{id}/answer", "RUN", "", 401, 404, 404},
	{"POST /api/signals/{name}/{subject}", "unheard", "", 401, 404, 404},
	{"GET /api/preferences", "", "", 401, 200, 200},
	{"POST /api/preferences", "", hello, 401, 200, 200},
	{"PATCH /api/preferences/{id}", "PREFERENCE", hello, 401, 404, 404},
	{"DELETE /api/preferences/{id}", "PREFERENCE", "", 401, 404, 404},
	{"GET /api/export", "", "", 401, 200, 200},
	{"GET /api/me", "", "", 401, 200, 200},
	{"PUT /api/me", "", `{"name":"Eve"}`, 401, 204, 204},
	{"DELETE /api/me", "", "", 401, 204, 204},
	{"GET /api/credentials", "", "", 401, 200, 200},
	{"DELETE /api/credentials/{id}", "CREDENTIAL", "", 401, 404, 404},
	{"POST /api/tokens", "", `{"name":"mine","debug":true}`, 401, 403, 200},
	{"POST /api/signin-links", "", "", 401, 200, 200},
	{"POST /api/households", "", `{"name":"Mine"}`, 401, 200, 200},
	{"POST /api/households/{id}/switch", "home", "", 401, 204, 404},
	{"PATCH /api/household", "", `{"name":"Mine"}`, 401, 403, 204},
	{"DELETE /api/household", "", "", 401, 403, 204},
	{"POST /api/household/leave", "", "", 401, 204, 409},
	{"POST /api/household/invitations", "", `{"role":"owner"}`, 401, 403, 200},
	{"GET /api/household/members", "", "", 401, 200, 200},
	{"PATCH /api/household/members/{id}", "ann", `{"role":"viewer"}`, 401, 403, 404},
	{"DELETE /api/household/members/{id}", "ann", "", 401, 403, 404},
	{"GET /healthz", "", "", 200, 200, 200},
	{"GET /openapi.json", "", "", 200, 200, 200},
	{"GET /signin/{key}", "CREDENTIAL", "", 401, 303, 303},
	{"POST /signin/{key}", "CREDENTIAL", "", 401, 303, 303},
	{"POST /api/recovery-code", "", "", 401, 200, 200},
	{"POST /signin", "", "", 401, 401, 401},
	{"GET /api/me/export", "", "", 401, 200, 200},
	{"GET /signin/account/export", "", "", 303, 303, 303},
	{"GET /signin/account/erase", "", "", 303, 303, 303},
	{"POST /signin/account/erase", "", "", 303, 303, 303},
	{"GET /signin", "", "", 200, 303, 303},
	{"GET /join/{key}", "CREDENTIAL", "", 404, 404, 404},
	{"POST /join/{key}", "CREDENTIAL", "", 404, 404, 404},
	{"POST /signout", "", "", 303, 303, 303},
	{"GET /api/notes", "", "", 401, 200, 200},
	{"GET /{$}", "", "", 303, 200, 200},
	{"GET /studio/", "", "", 303, 403, 200},
	{"POST /settings", "", "", 401, 200, 200},
	{feedPattern, "CREDENTIAL", "", 404, 404, 404},
	{"GET /about", "", "", 200, 200, 200},
}

func TestEveryRouteKeepsOthersOut(t *testing.T) {
	s := newSite(t, server.Config{})
	account := s.account("ann", "home", "")
	ann, annsBrowser := s.program(account, server.Grant{}), s.browser(account)
	s.model.Add(kaoputest.Use("saveNote", `{"text":"PRIVATE draft","moreToDo":true}`), kaoputest.Say("PRIVATE answer"))
	result := decode[kaopu.Result](ann.ok(generate, `{"text":"PRIVATE question"}`))
	ann.ok("POST /api/preferences", `{"text":"PRIVATE preference"}`)
	ann.ok("POST /api/actions/writeDiary", `{"text":"PRIVATE diary"}`)
	ann.ok("POST /api/actions/saveNote", `{"text":"HOUSEHOLD note"}`)
	preferences, err := s.app.Preferences(account, "")
	s.must(err)
	credentials, err := s.accounts.Credentials(account)
	s.must(err)
	reached, release := s.hold("PRIVATE so far. ")
	live := ann.begin()
	<-reached
	things := strings.NewReplacer("THREAD", result.Thread, "RUN", result.Run, "LIVE", live, "DRAFT", result.Drafts[0].ID,
		"HASH", result.Drafts[0].Hash, "PREFERENCE", preferences[0].ID, "CREDENTIAL", credentials[0].ID)
	state := func() string {
		return regexp.MustCompile(`(?m)^  "at": .*`).ReplaceAllString(ann.ok("GET /api/export", "").body, "") + annsBrowser.ok("GET /api/me", "").body
	}
	before := state()

	access := map[string]server.Access{}
	for _, route := range s.server.Routes() {
		access[route.Pattern] = route.Access
	}
	untried := map[string]bool{}
	for pattern := range access {
		untried[pattern] = true
	}
	for _, trial := range trials {
		delete(untried, trial.pattern)
		request := strings.Replace(trial.pattern, "{$}", "", 1) + trial.id
		if wildcard := regexp.MustCompile(`\{\w+\}`); wildcard.MatchString(trial.pattern) {
			request = wildcard.ReplaceAllString(trial.pattern, trial.id)
		}
		try := func(who string, v *visitor, want int, hidden ...string) {
			a := v.do(things.Replace(request), things.Replace(trial.body)).lacks(hidden...)
			if a.status != want {
				t.Errorf("%s as %s: got %d, want %d: %s", request, who, a.status, want, a.body)
			}
			if a.status >= 400 && strings.Contains(request, " /api/") && a.header.Get("Content-Type") != "application/problem+json" {
				t.Errorf("%s as %s: the error is %s", request, who, a.header.Get("Content-Type"))
			}
		}
		try("nobody", s.nobody(), trial.nobody, "PRIVATE", "HOUSEHOLD")
		try("a wrong token", s.nobody().with("Authorization", "Bearer kaopu_wrong"), trial.nobody, "PRIVATE", "HOUSEHOLD")
		for _, other := range []struct {
			user, tenant string
			want         int
			hidden       string
		}{{"bob", "home", trial.member, "PRIVATE"}, {"eve", "away", trial.outsider, "HOUSEHOLD"}} {
			role := map[string]core.Role{"bob": kaopu.RoleMember, "eve": kaopu.RoleOwner}[other.user]
			account := s.account(other.user, other.tenant, role)
			forToken := map[server.Access]int{server.Person: 403, server.Studio: 403, server.Public: trial.nobody}[access[trial.pattern]]
			try(other.user+"'s token", s.program(account, server.Grant{Debug: true}), cmp.Or(forToken, other.want), "PRIVATE", other.hidden)
			try(other.user+"'s browser", s.browser(account), other.want, "PRIVATE", other.hidden)
		}
	}
	for pattern := range untried {
		t.Errorf("%s has no trial", pattern)
	}
	if after := state(); after != before {
		t.Errorf("ann's data changed from %s to %s", before, after)
	}
	release()
}

func TestOnePersonsHouseholdsStayApart(t *testing.T) {
	s := newSite(t, server.Config{})
	home, away := s.owner(), s.program(s.account("ann", "away", ""), server.Grant{})
	result := decode[kaopu.Result](home.with("Idempotency-Key", "k").ok(generate, hello))
	away.want(404, "GET /api/runs/"+result.Run, "")
	away.with("Idempotency-Key", "k").ok(generate, hello).lacks(result.Run)
	away.ok("GET /api/me", "").lacks("home")
}

func TestNoHeaderOrBodyRaisesTheCaller(t *testing.T) {
	now := time.Date(2027, 3, 9, 17, 0, 0, 0, time.UTC)
	s := newSite(t, server.Config{Zone: "Asia/Shanghai", Clock: now})
	s.account("ann", "home", "")
	account := s.account("bob", "home", "")
	s.must(s.accounts.SetTier(account, core.TierBasic))
	bob := s.program(account, server.Grant{})
	for name, value := range map[string]string{"X-Tenant": "away", "X-User": "ann", "X-Tier": "pro", "X-Debug": "true", "X-Forwarded-User": "ann"} {
		bob = bob.with(name, value)
	}
	got := decode[kaopu.Caller](bob.ok("POST /api/tools/whoami?tenant=away&debug=true&tier=pro", ""))
	equal(t, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", kaopu.Caller{User: "bob", Tenant: "home", Role: kaopu.RoleMember, Tier: core.TierBasic, Zone: "Asia/Shanghai", Clock: now}))
	bob.want(422, generate, `{"text":"Hi","debug":true,"tenant":"away"}`).has("body.debug", "body.tenant")
}

func TestAProgramsOwnAuthentication(t *testing.T) {
	s := newSite(t, server.Config{Authenticate: func(r *http.Request) (kaopu.Caller, error) {
		switch user := r.Header.Get("X-Staff"); user {
		case "forged":
			return kaopu.Caller{}, kaopu.Errorf(server.Unauthorized, "bad signature")
		case "broken":
			return kaopu.Caller{User: "root", Tenant: "firm"}, errors.New("ldap://secret is down")
		default:
			return kaopu.Caller{User: user, Tenant: "firm", Role: kaopu.RoleOwner, Debug: user == "root"}, nil
		}
	}})
	kim := s.nobody().with("X-Staff", "kim")
	equal(t, kim.me().Household.ID, "firm")
	kim.ok(generate, hello)
	kim.want(403, "GET /studio/", "")
	kim.want(403, "POST /api/tokens", `{"name":"x"}`)
	kim.with("X-Staff", "root").ok("GET /studio/", "")
	kim.with("X-Staff", "forged").want(401, "GET /api/me", "").has("bad signature")
	kim.with("X-Staff", "broken").want(500, "GET /api/me", "").lacks("ldap")
	s.nobody().want(401, "GET /api/me", "")
	equal(t, s.owner().me().User, "ann")
}

func TestOtherSitesAndNamesAreRefused(t *testing.T) {
	s := newSite(t, server.Config{URL: "https://Kaopu.example/", Hosts: []string{"kaopu.internal"}})
	ann := s.browser(s.account("ann", "home", ""))
	const save = "POST /api/actions/saveNote"
	ann.with("Sec-Fetch-Site", "cross-site").want(403, save, hello)
	ann.with("Sec-Fetch-Site", "same-site").want(403, save, hello)
	ann.with("Origin", "http://localhost:8080").want(403, save, hello)
	ann.with("Origin", "null").want(403, "POST /signout", "")
	equal(t, ann.ok("POST /api/tools/listNotes", "").body, "[]\n")
	ann.with("Sec-Fetch-Site", "same-origin").ok(save, hello)
	ann.with("Origin", "http://localhost:4747").ok(save, hello)
	ann.with("Origin", "https://kaopu.example").ok(save, hello)
	equal(t, ann.with("Origin", "http://other.example").do("OPTIONS /api/me", "").header.Get("Access-Control-Allow-Origin"), "")

	for host, want := range map[string]int{"kaopu.example": 200, "KAOPU.internal.:80": 200, "[::1]:4747": 200, "192.168.1.5:4747": 200,
		"other.example:4747": 403, "localhost.other.example": 403, "127.0.0.1.other.example": 403} {
		s.nobody().with("Host", host).want(want, "GET /about", "")
		s.nobody().with("Host", host).ok("GET /healthz", "")
	}
	for _, path := range []string{"/", "/missing", "/api/me", "/signin"} {
		policy := ann.do("GET "+path, "").header.Get("Content-Security-Policy")
		if !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
}

func TestSecretsAndHeadersAreStoredNowhere(t *testing.T) {
	s := newSite(t, server.Config{})
	account := s.account("ann", "home", "")
	link, err := s.accounts.SignInLink(account)
	s.must(err)
	ann, browser := s.program(account, server.Grant{Debug: true}), s.browser(account)
	secrets := []string{"marker", ann.client().Token, filepath.Base(link), filepath.Base(browser.invite(kaopu.RoleMember)),
		strings.SplitN(browser.header.Get("Cookie"), "=", 2)[1]}
	ann.with("X-Note", "marker").with("User-Agent", "marker").ok(generate, hello).lacks(secrets...)
	ann.ok("GET /api/export", "").lacks(secrets...)
	browser.ok("GET /api/credentials", "").lacks(secrets...)
	system, messages := s.model.Requests()[0].Prompt()
	answer{t: t, body: system + messages[0].Text}.lacks(append(secrets, "ann", "home")...)

	hashes, err := kaopu.Select(context.Background(), s.app.DB().Unscoped(), scanText, `SELECT secret || id || name FROM server_credentials`)
	s.must(err)
	equal(t, len(hashes), 4)
	answer{t: t, body: strings.Join(hashes, " ")}.lacks(secrets...)
	files, err := filepath.Glob(filepath.Join(s.config.Dir, "kaopu.db*"))
	s.must(err)
	s.must(s.app.Close())
	for _, file := range files {
		data, _ := os.ReadFile(file) // Closing removes the log.
		for _, secret := range secrets {
			if strings.Contains(string(data), secret) {
				t.Errorf("%s holds %s", file, secret)
			}
		}
	}
}

func TestABadRouteOrURLIsNamedAtStart(t *testing.T) {
	for want, route := range map[string]server.Route{
		"conflicts":    {Pattern: "GET /api/me", Handler: http.NotFoundHandler()},
		"Handler":      {Pattern: "GET /x"},
		"/feeds/{key}": {Pattern: "POST /x/{key}", Handler: http.NotFoundHandler(), Access: server.Capability},
	} {
		app := kaoputest.Open(t, kaoputest.Config(t, nil), &kaopu.Extension{Value: route})
		if _, err := server.New(t.Context(), app, server.Config{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", route.Pattern, err)
		}
	}
	app := kaoputest.Open(t, kaoputest.Config(t, nil))
	for _, url := range []string{"kaopu.example", "https://kaopu.example/app", "ftp://kaopu.example", "https://"} {
		if _, err := server.New(t.Context(), app, server.Config{URL: url}); err == nil {
			t.Errorf("%s was accepted", url)
		}
	}
}

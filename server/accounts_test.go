package server_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
)

// age moves every credential's expiry into the past by d.
func (s *site) age(d time.Duration) {
	s.must(s.app.DB().Unscoped().Write(s.Context(), func(ctx context.Context, tx kaopu.Tx) error {
		_, err := tx.Exec(ctx, `UPDATE server_credentials SET expires = expires - $1 WHERE expires <> 0`, d.Milliseconds())
		return err
	}))
}

func (s *site) link(account context.Context) string {
	link, err := s.accounts.SignInLink(account)
	s.must(err)
	return link
}

func TestASignInLinkWorksOnceOnAnyReplica(t *testing.T) {
	s := newSite(t, server.Config{})
	other := s.replica(server.Config{})
	link := s.link(s.account("ann", "home", ""))
	s.nobody().ok("HEAD "+link, "")
	equal(t, s.nobody().ok("GET "+link, "").header.Get("Set-Cookie"), "")
	s.nobody().with("Sec-Purpose", "prefetch").ok("GET "+link, "")
	s.nobody().with("Sec-Fetch-Site", "cross-site").ok("GET "+link, "").has("as ann?", `<form method="post">`)

	var browsers [6]*visitor
	var statuses [6]int
	var all sync.WaitGroup
	for i := range browsers {
		browsers[i] = []*site{s, other}[i%2].nobody()
		all.Go(func() { statuses[i] = browsers[i].do("POST "+link, "").status })
	}
	all.Wait()
	equal(t, fmt.Sprint(slices.Sorted(slices.Values(statuses[:]))), "[303 401 401 401 401 401]")
	ann := browsers[slices.Index(statuses[:], 303)]
	equal(t, ann.at(s).me().User, "ann")
	ann.at(other).want(303, "GET "+link, "")
	other.nobody().want(401, "GET "+link, "").has("Whoever runs this server")

	copied := ann.with("Accept", "*/*")
	ann.at(other).want(303, "POST /signout", "")
	copied.at(s).want(401, "GET /api/me", "")
}

func TestTheCookieIsHiddenFromScriptsAndSecureBehindHTTPS(t *testing.T) {
	s := newSite(t, server.Config{URL: "https://kaopu.example"})
	cookie := s.nobody().with("Host", "kaopu.example").want(303, "POST "+s.link(s.account("ann", "home", "")), "").header.Get("Set-Cookie")
	answer{t: t, body: cookie}.has("kaopu=", "HttpOnly", "Secure", "SameSite=Lax")
}

func TestServersOnOneHostKeepTheirOwnCookiesAndReplicasShareThem(t *testing.T) {
	first, second := newSite(t, server.Config{}), newSite(t, server.Config{})
	bob := second.nobody().with("Host", "localhost:4748")
	bob.want(303, "POST "+second.link(second.account("bob", "home", "")), "")
	ann := first.browser(first.account("ann", "home", ""))
	jar := bob.header.Get("Cookie") + "; " + ann.header.Get("Cookie")
	answer{t: t, body: jar}.has("kaopu_4747=", "kaopu_4748=")
	equal(t, bob.with("Cookie", jar).me().User, "bob")
	equal(t, ann.with("Cookie", jar).with("Host", "localhost:4749").me().User, "ann")
}

func TestCredentialsExpireAndAUsedSessionIsRenewed(t *testing.T) {
	const day = 24 * time.Hour
	s := newSite(t, server.Config{})
	account := s.account("ann", "home", "")
	used, unused, link := s.browser(account), s.browser(account), s.link(account)
	brief, lasting, invitation := s.program(account, server.Grant{Life: day}), s.owner(), used.invite(kaopu.RoleMember)
	s.age(time.Hour + time.Second)
	s.nobody().want(401, "GET "+link, "")
	brief.me()
	s.age(60 * day)
	brief.want(401, "GET /api/me", "")
	s.nobody().want(404, "GET "+invitation, "")
	used.me()
	s.age(60 * day)
	used.me()
	lasting.me()
	unused.want(401, "GET /api/me", "")
}

func TestASecretWorksOnlyAsItsOwnKind(t *testing.T) {
	s := newSite(t, server.Config{})
	account := s.account("ann", "home", "")
	ann := s.browser(account)
	feed, err := s.accounts.Capability(account, feedPattern)
	s.must(err)
	otherFeed, err := s.accounts.Capability(account, "GET /feeds/{key}/other.txt")
	s.must(err)
	key := func(path string) string { return strings.Split(path, "/")[2] }
	token := s.owner().client().Token
	for _, secret := range []string{key(feed), key(s.link(account)), key(ann.invite(kaopu.RoleMember)), strings.Split(ann.header.Get("Cookie"), "=")[1]} {
		s.nobody().with("Authorization", "Bearer "+secret).want(401, "GET /api/me", "")
	}
	s.nobody().with("Cookie", "kaopu_4747="+token).want(401, "GET /api/me", "")
	s.nobody().want(401, "GET /signin/"+token, "")
	s.nobody().want(404, "GET /feeds/"+key(otherFeed)+"/notes.txt", "")
	s.nobody().ok("GET "+feed, "").has("User:ann Tenant:home Role:viewer")
	again, err := s.accounts.Capability(account, feedPattern)
	s.must(err)
	equal(t, again, feed)
	s.owner().ok("GET /api/export", "").lacks(key(feed))
}

func TestRevokingATokenReachesEveryReplicaAtOnce(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	token := decode[map[string]string](ann.ok("POST /api/tokens", `{"name":" my\nscript ","days":2}`))["token"]
	program := s.replica(server.Config{}).nobody().with("Authorization", "bearer "+token)
	program.me()
	credentials := decode[map[string][]server.Credential](ann.ok("GET /api/credentials", ""))["credentials"]
	made := credentials[slices.IndexFunc(credentials, func(c server.Credential) bool { return !c.Current })]
	equal(t, made.Name, "my script")
	equal(t, made.Expires.Sub(made.Created).Round(time.Hour), 48*time.Hour)
	ann.done("DELETE /api/credentials/"+made.ID, "")
	program.want(401, "GET /api/me", "")
}

func TestAnInvitationAdmitsOnePersonInItsRole(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	ann.done("PATCH /api/household", `{"name":"<b>Lis</b>"}`)
	invitation := ann.invite(kaopu.RoleViewer)
	s.nobody().ok("GET "+invitation, "").has("&lt;b&gt;Lis", "ann invites you as a viewer", `name="name"`)
	s.nobody().want(422, "POST "+invitation, "")
	ann = ann.join(invitation, "")
	equal(t, ann.me().Household.Role, kaopu.RoleOwner)

	vic := s.nobody().join(invitation, "ann")
	me := vic.me()
	if me.User == "ann" || me.Name != "ann" || me.Household.Role != kaopu.RoleViewer || me.Studio {
		t.Errorf("got %+v", me)
	}
	s.nobody().want(404, "POST "+invitation, "name=Late")
	vic.want(403, "POST /api/actions/saveNote", hello)
	vic.want(403, "POST /api/households", `{"name":"Mine"}`)
	ann.done("PATCH /api/household/members/"+me.User, `{"role":"member"}`)
	vic.ok("POST /api/actions/saveNote", hello)
}

func TestAHouseholdOfOnesOwnGivesNoNewRights(t *testing.T) {
	s := newSite(t, server.Config{})
	s.account("ann", "home", "")
	account := s.account("bob", "home", "")
	s.must(s.accounts.SetTier(account, core.TierBasic))
	bob := s.browser(account)
	bob.ok("POST /api/households", `{"name":"Mine"}`)
	for _, v := range []*visitor{bob, s.nobody().join(bob.invite(kaopu.RoleOwner), "Friend")} {
		equal(t, v.me().Household.Role, kaopu.RoleOwner)
		equal(t, v.me().Tier, core.TierBasic)
		v.want(403, "GET /studio/", "")
		v.want(403, "POST /api/tokens", `{"name":"x","debug":true}`)
	}
}

func TestAFormerOwnerKeepsNothingOfTheRole(t *testing.T) {
	s := newSite(t, server.Config{})
	ann, account := s.browser(s.account("ann", "home", "")), s.account("bob", "home", kaopu.RoleOwner)
	bob, debugger := s.browser(account), s.program(account, server.Grant{Debug: true})
	invitation := bob.invite(kaopu.RoleOwner)
	bob.ok("GET /studio/", "").has("Debug:true")
	bob.ok("GET /", "").has("Debug:false")
	ann.done("PATCH /api/household/members/bob", `{"role":"member"}`)
	bob.want(403, "GET /studio/", "")
	equal(t, debugger.me().Debug, false)
	s.nobody().want(404, "GET "+invitation, "")
}

func TestAHouseholdAlwaysKeepsAnOwner(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	s.account("cat", "home", "")
	ann.want(409, "PATCH /api/household/members/ann", `{"role":"member"}`)
	ann.want(409, "DELETE /api/household/members/ann", "")
	ann.want(409, "POST /api/household/leave", "")
	ann.want(409, "DELETE /api/me", "").has("needs an owner")
	ann.done("PATCH /api/household/members/ann", `{"role":"owner"}`)

	bob := s.browser(s.account("bob", "home", kaopu.RoleOwner)).at(s.replica(server.Config{}))
	var statuses [2]int
	var both sync.WaitGroup
	for i, v := range []*visitor{ann, bob} {
		both.Go(func() { statuses[i] = v.do("POST /api/household/leave", "").status })
	}
	both.Wait()
	equal(t, statuses[0]+statuses[1], 204+409)
}

func TestAfterSwitchingOrLeavingNothingOfTheOldHouseholdAppears(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	bob := s.browser(s.account("bob", "flat", "")).join(ann.invite(kaopu.RoleMember), "")
	equal(t, len(bob.me().Households), 2)
	account := s.account("bob", "home", "")
	program := s.program(account, server.Grant{})
	feed, err := s.accounts.Capability(account, feedPattern)
	s.must(err)
	bob.ok("POST /api/actions/saveNote", `{"text":"OLD note"}`)
	bob.ok("POST /api/preferences", `{"text":"OLD preference"}`)
	bob.ok("POST /api/tools/saveNote", `{"text":"OLD draft"}`)
	thread := decode[kaopu.Result](bob.ok(generate, `{"text":"OLD question"}`)).Thread
	clean := func() {
		t.Helper()
		equal(t, bob.me().Household.ID, "flat")
		for _, path := range []string{"/", "/api/threads", "/api/runs", "/api/drafts", "/api/preferences", "/api/export"} {
			bob.ok("GET "+path, "").lacks("OLD")
		}
		bob.want(404, generate, `{"text":"Hi","thread":"`+thread+`"}`)
		bob.ok(generate, hello)
		requests := s.model.Requests()
		answer{t: t, body: fmt.Sprint(requests[len(requests)-1])}.lacks("OLD")
	}
	bob.done("POST /api/households/flat/switch", "")
	clean()

	bob.done("POST /api/households/home/switch", "")
	reached, _ := s.hold()
	response, err := program.open(stream, strings.NewReader(hello))
	s.must(err)
	defer response.Body.Close()
	<-reached
	bob.done("POST /api/household/leave", "")
	_, _ = io.Copy(io.Discard, response.Body) // It ends with the run, or is cut off with the token.
	run, err := s.app.Run(account, response.Header.Get("Kaopu-Run"))
	s.must(err)
	stopped, err := run.Wait(account)
	s.must(err)
	equal(t, stopped.Status, core.StatusStopped)
	clean()
	bob.want(404, "POST /api/households/home/switch", "")

	bob = bob.join(ann.invite(kaopu.RoleMember), "")
	bob.ok("GET /api/threads/"+thread, "")
	program.want(401, "GET /api/me", "")
	s.nobody().want(404, "GET "+feed, "")
}

func TestARemovedMemberIsSignedOut(t *testing.T) {
	s := newSite(t, server.Config{})
	ann, account := s.browser(s.account("ann", "home", "")), s.account("bob", "home", "")
	bob, link := s.browser(account), s.link(account)
	ann.done("DELETE /api/household/members/bob", "")
	bob.want(401, "GET /api/me", "")
	s.nobody().want(401, "GET "+link, "")
}

func TestDeletingAnAccountKeepsWhatOthersShare(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.owner()
	bob := s.browser(s.account("bob", "home", ""))
	bob.done("PUT /api/me", `{"name":"Robert"}`)
	bob.ok("POST /api/actions/saveNote", `{"text":"shared"}`)
	bob.ok("POST /api/actions/writeDiary", hello)
	bob.ok(generate, hello)
	bob.ok("POST /api/households", `{"name":"Flat"}`)
	bob.ok("POST /api/actions/saveNote", `{"text":"alone"}`)
	bob.done("DELETE /api/me", "")
	bob.want(401, "GET /api/me", "")
	equal(t, ann.ok("POST /api/tools/listNotes", "").body, "[\"shared\"]\n")
	left, err := kaopu.Select(t.Context(), s.app.DB().Unscoped(), scanText, `SELECT owner FROM server_members UNION SELECT owner FROM server_credentials
		UNION SELECT name FROM server_households UNION SELECT owner FROM kaopu_threads UNION SELECT owner FROM book_diary UNION SELECT body FROM book_notes ORDER BY 1`)
	s.must(err)
	equal(t, fmt.Sprint(left), "[ann home shared]")
}

func TestDeletingAHouseholdMovesItsMembersElsewhere(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	bob := s.browser(s.account("bob", "flat", "")).join(ann.invite(kaopu.RoleMember), "")
	bob.ok("POST /api/actions/saveNote", hello)
	ann.done("DELETE /api/household", "")
	ann.want(401, "GET /api/me", "")
	equal(t, fmt.Sprint(bob.me().Households), "[{flat flat owner}]")
	equal(t, s.owner().ok("POST /api/tools/listNotes", "").body, "[]\n")
}

func TestABadProfileChangesNothing(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	for _, body := range []string{`{"name":" "}`, `{"name":"` + strings.Repeat("名", 61) + `"}`, `{"name":"A","zone":"Mars"}`, `{"name":"A","language":"not a tag"}`} {
		ann.want(422, "PUT /api/me", body)
	}
	equal(t, ann.me().Profile, server.Profile{Name: "ann"})
	ann.done("PUT /api/me", `{"name":"安","language":"zh","zone":"Asia/Shanghai"}`)
	ann.ok("GET /", "").has("Language:zh Zone:Asia/Shanghai")
}

func TestScreensCanBeDrawnByTheApp(t *testing.T) {
	s := newSite(t, server.Config{})
	s.must(s.app.Register(t.Context(), &kaopu.Extension{Value: server.Screens(func(w io.Writer, _ *http.Request, screen server.Screen) error {
		_, err := fmt.Fprint(w, "ours: ", screen.Title)
		return err
	})}))
	equal(t, s.nobody().with("Accept-Language", "zh-TW").ok("GET /signin", "").body, "ours: 登录")
}

func TestSomeoneElsesLinkSaysWhomItSignsOut(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.nobody()
	ann.do("POST "+s.link(s.account("ann", "home", "")), "")
	ann.ok("GET "+s.link(s.account("bob", "home", "")), "").has("as bob?", "out of the account of ann", "Stay signed in as ann")
}

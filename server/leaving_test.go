package server_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server"
)

// share remembers a shared preference, and returns its id.
func (v *visitor) share(text string) string {
	v.Helper()
	result := decode[kaopu.Receipt](v.ok("POST /api/preferences", `{"text":"`+text+`","shared":true}`)).Result
	return decode[map[string]string](answer{t: v.T, body: string(result)})["id"]
}

// rowsOf counts what is stored of a user, in any household.
func (s *site) rowsOf(user string) (n int) {
	var selects []string
	for _, table := range []string{"server_members", "server_credentials", "kaopu_threads", "kaopu_drafts", "kaopu_preferences", "book_diary"} {
		selects = append(selects, "SELECT owner FROM "+table)
	}
	s.must(s.app.DB().Unscoped().QueryRow(s.Context(), `SELECT count(*) FROM (`+strings.Join(selects, " UNION ALL ")+`) owned WHERE owner = $1`, user).Scan(&n))
	return n
}

func TestASharedPreferenceOutlastsItsAuthorUnlessTheOwnerEndsIt(t *testing.T) {
	s := newSite(t, server.Config{})
	ann, cat := s.browser(s.account("ann", "home", "")), s.browser(s.account("cat", "home", ""))
	for name, depart := range map[string]func(bob *visitor){
		"removed": func(*visitor) { ann.done("DELETE /api/household/members/bob", "") },
		"left":    func(bob *visitor) { bob.done("POST /api/household/leave", "") },
		"deleted": func(bob *visitor) { bob.done("DELETE /api/me", "") },
	} {
		bob := s.browser(s.account("bob", "home", ""))
		id := bob.share("No peanuts, " + name)
		bob.ok("POST /api/preferences", `{"text":"PRIVATE"}`)
		depart(bob)
		cat.ok("GET /api/preferences", "").has("No peanuts, " + name).lacks("PRIVATE")
		ann.ok("DELETE /api/preferences/"+id, "")
	}
	bob := s.browser(s.account("bob", "home", ""))
	bob.share("No peanuts")
	ann.done("DELETE /api/household/members/bob?end="+bob.share("Likes tripe"), "")
	ann.ok("GET /api/preferences", "").has("No peanuts").lacks("tripe", "PRIVATE")
}

func TestAViewerCanUnshareAndDeleteTheirOwnPreferences(t *testing.T) {
	s := newSite(t, server.Config{})
	ann, bob := s.browser(s.account("ann", "home", "")), s.browser(s.account("bob", "home", ""))
	id := bob.share("Coeliac")
	ann.done("PATCH /api/household/members/bob", `{"role":"viewer"}`)
	bob.ok("PATCH /api/preferences/"+id, `{"shared":false}`)
	ann.ok("GET /api/preferences", "").lacks("Coeliac")
	bob.ok("DELETE /api/preferences/"+id, "")
	bob.ok("GET /api/me/export", "").lacks("Coeliac")
}

func TestAnAccountIsExportedAndErasedInHouseholdsThatItHasLeft(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	bob := s.browser(s.account("bob", "flat", ""))
	bob.ok("POST /api/actions/saveNote", `{"text":"flat note"}`)
	bob = bob.join(ann.invite(kaopu.RoleMember), "")
	bob.ok(generate, `{"text":"old question"}`)
	bob.ok("POST /api/preferences", `{"text":"old preference"}`)
	bob.ok("POST /api/actions/writeDiary", `{"text":"old diary"}`)
	bob.done("POST /api/household/leave", "")
	ann.ok("POST /api/actions/saveNote", `{"text":"NOT HIS"}`)

	export := bob.ok("GET /api/me/export", "").has("flat note", "old question", "old preference", "old diary").lacks("NOT HIS", `"secret"`)
	equal(t, fmt.Sprint(decode[struct {
		Households []struct {
			Tenant string `json:"tenant"`
		} `json:"households"`
	}](export).Households), "[{flat} {home}]")
	bob.done("DELETE /api/me", "")
	equal(t, s.rowsOf("bob"), 0)
	ann.ok("POST /api/tools/listNotes", "").has("NOT HIS")
}

func TestSomeoneWithNoHouseholdLeftCanOnlyRejoinExportOrErase(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	bob := s.nobody().join(ann.invite(kaopu.RoleMember), "Bob")
	user, thread := bob.me().User, decode[kaopu.Result](bob.ok(generate, `{"text":"my question"}`)).Thread
	code := decode[map[string]string](bob.ok("POST /api/recovery-code", ""))["code"]
	ann.done("DELETE /api/household/members/"+user, "")
	bob = bob.join(ann.invite(kaopu.RoleViewer), "Bob")
	bob.ok("GET /api/threads/"+thread, "")
	bob.done("POST /api/household/leave", "")
	ann.ok("POST /api/actions/saveNote", `{"text":"NOT HIS"}`)

	bob = s.nobody().posting()
	bob.want(http.StatusSeeOther, "POST /signin", "code="+code)
	for _, route := range s.server.Routes() {
		if strings.Contains(route.Pattern, " /api/") && !strings.Contains(route.Pattern, "{") {
			bob.want(http.StatusUnauthorized, route.Pattern, "")
		}
	}
	bob.ok("GET /signin", "").has("not in a household")
	bob.ok("GET /signin/account/export", "").has("my question").lacks("NOT HIS")
	bob.want(http.StatusSeeOther, "POST /signin/account/erase", bob.hiddenFields("/signin/account/erase"))
	equal(t, s.rowsOf(user), 0)
}

func TestAddingAUserAgainDoesNotReviveTheirOldDevices(t *testing.T) {
	s := newSite(t, server.Config{})
	ann, bob := s.browser(s.account("ann", "home", "")), s.browser(s.account("bob", "home", ""))
	ann.done("DELETE /api/household/members/bob", "")
	s.account("bob", "home", "")
	bob.want(http.StatusUnauthorized, "GET /api/me", "")
}

func TestAnUploadWritesNothingMoreOnceItsSenderHasLostAccess(t *testing.T) {
	for request, body := range map[string]string{
		"DELETE /api/household/members/bob": "", "PATCH /api/household/members/bob": `{"role":"viewer"}`, "DELETE /api/household": "",
	} {
		s := newSite(t, server.Config{})
		ann := s.browser(s.account("ann", "home", ""))
		s.must(s.app.Register(t.Context(), &kaopu.Importer{Name: "batches", Run: func(ctx context.Context, _ kaopu.Import) (report kaopu.ImportReport, _ error) {
			ann.at(s.replica(server.Config{})).done(request, body)
			return report, s.app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
				_, err := tx.Exec(ctx, `INSERT INTO book_notes VALUES ($tenant, 'late')`)
				return err
			})
		}}))
		bob, files := s.program(s.account("bob", "home", ""), server.Grant{}).form("a.txt", "a")
		bob.want(http.StatusForbidden, "POST /api/imports/batches", files).has("access ended")
		equal(t, s.owner().ok("POST /api/tools/listNotes", "").body, "[]\n")
	}
}

func TestDeletingAnAccountSparesTheDataOfAUserWithNoAccount(t *testing.T) {
	s := newSite(t, server.Config{})
	me := kaopu.WithCaller(s.Context(), kaopu.Caller{User: "me", Tenant: "home"})
	_, err := s.app.Submit(me, "saveNote", kaopu.JSON(`{"text":"from the terminal"}`))
	s.must(err)
	stored := s.rowsOf("me")
	ann := s.browser(s.account("ann", "home", ""))
	ann.ok("POST /api/preferences", `{"text":"hers"}`)
	ann.done("DELETE /api/me", "")
	equal(t, s.rowsOf("ann"), 0)
	equal(t, s.rowsOf("me"), stored)

	later := s.browser(s.account("me", "home", ""))
	equal(t, later.me().Household.Role, kaopu.RoleOwner)
	later.ok("POST /api/tools/listNotes", "").has("from the terminal")
}

func TestAnExportHoldsThePreferencesThatOthersShare(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	bob := s.nobody().join(ann.invite(kaopu.RoleMember), "Bob")
	ann.share("Our son is allergic to peanuts")
	ann.ok("POST /api/preferences", `{"text":"HER OWN"}`)
	bob.ok("GET /api/me/export", "").has("allergic to peanuts").lacks("HER OWN")
	bob.done("POST /api/household/leave", "")
	bob.ok("GET /signin/account/export", "").lacks("allergic to peanuts")
}

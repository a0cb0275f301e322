package server_test

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server"
)

// posting returns a copy of the visitor that sends HTML forms.
func (v *visitor) posting() *visitor {
	return v.with("Content-Type", "application/x-www-form-urlencoded")
}

// hiddenFields loads a screen, and returns the hidden fields of its form.
func (v *visitor) hiddenFields(path string) string {
	fields := url.Values{}
	for _, field := range regexp.MustCompile(`type="hidden" name="(\w+)" value="(\w*)"`).FindAllStringSubmatch(v.ok("GET "+path, "").body, -1) {
		fields.Set(field[1], field[2])
	}
	return fields.Encode()
}

// currentID returns the id of a browser's session.
func (v *visitor) currentID() string {
	all := decode[map[string][]server.Credential](v.ok("GET /api/credentials", ""))["credentials"]
	return all[slices.IndexFunc(all, func(c server.Credential) bool { return c.Current })].ID
}

func (v *visitor) signInLink() string {
	link := decode[map[string]string](v.ok("POST /api/signin-links", ""))["url"]
	return link[strings.Index(link, "/signin/"):]
}

func TestARepeatOfJoinOrSignInSignsInTheSamePersonAndNobodyElse(t *testing.T) {
	s := newSite(t, server.Config{})
	replicas := []*site{s, s.replica(server.Config{})}
	ann := s.browser(s.account("ann", "home", ""))
	for path, used := range map[string]int{ann.invite(kaopu.RoleMember): http.StatusNotFound, ann.signInLink(): http.StatusUnauthorized} {
		form, another := s.nobody().hiddenFields(path)+"&name=Bob", s.nobody().hiddenFields(path)+"&name=Bob"
		var tries [4]*visitor
		var all sync.WaitGroup
		for i := range tries {
			tries[i] = replicas[i%2].nobody().posting()
			all.Go(func() { equal(t, tries[i].do("POST "+path, form).status, http.StatusSeeOther) })
		}
		all.Wait()
		tries[0].want(http.StatusSeeOther, "POST "+path, form)
		for _, try := range tries {
			equal(t, try.currentID(), tries[0].currentID())
		}
		s.nobody().posting().want(used, "POST "+path, another)
		s.nobody().posting().want(used, "POST "+path, "name=Bob")
		tries[0].want(http.StatusSeeOther, "POST /signout", "")
		s.nobody().posting().want(used, "POST "+path, form)
	}
	equal(t, len(decode[map[string][]server.Member](ann.ok("GET /api/household/members", ""))["members"]), 2)
}

func TestJoinAndSignOutActOnlyForThePersonShown(t *testing.T) {
	s := newSite(t, server.Config{})
	invitation := s.browser(s.account("ann", "home", "")).invite(kaopu.RoleMember)
	signedOut := s.nobody().hiddenFields(invitation)
	bob := s.browser(s.account("bob", "flat", "")).posting()
	bob.want(http.StatusConflict, "POST "+invitation, signedOut+"&name=Cat")
	bob.want(http.StatusConflict, "POST /signout", "user=ann")
	equal(t, len(bob.me().Households), 1)
	bob.ok("GET "+invitation, "").has("your account, bob")
	bob.want(http.StatusSeeOther, "POST "+invitation, bob.hiddenFields(invitation))
	equal(t, len(bob.me().Households), 2)
}

func TestEveryRouteRefusesAPageOfAnotherHouseholdOrPerson(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	flat := decode[server.Household](ann.ok("POST /api/households", `{"name":"Flat"}`)).ID
	before := ann.ok("GET /api/me", "").body
	for _, shown := range []kaopu.Caller{{User: "ann", Tenant: "home"}, {User: "bob", Tenant: flat}} {
		for _, route := range s.server.Routes() {
			if route.Access != server.Public && route.Access != server.Capability {
				request := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(strings.Replace(route.Pattern, "{$}", "", 1), "x")
				ann.with(server.ShownHeader, server.Shown(shown)).want(http.StatusConflict, request, "{}").has(`"switched"`)
			}
		}
	}
	equal(t, ann.with(server.ShownHeader, server.Shown(kaopu.Caller{User: "ann", Tenant: flat})).ok("GET /api/me", "").body, before)
}

func TestARecoveryCodeSignsInOnlyItsOwner(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	bob := s.nobody().join(ann.invite(kaopu.RoleViewer), "Bob")
	user := bob.me().User
	newCode := func() string { return decode[map[string]string](bob.ok("POST /api/recovery-code", ""))["code"] }
	old, code := newCode(), newCode()
	ann.ok("GET /api/credentials", "").lacks("recovery")
	ann.ok("GET /api/export", "").lacks(`"recovery"`)
	bob.want(http.StatusSeeOther, "POST /signout", "")

	s.nobody().ok("GET /signin", "").has(`name="code"`)
	s.nobody().posting().want(http.StatusUnauthorized, "POST /signin", "code="+old).has("is wrong")
	for _, typed := range []string{code, strings.NewReplacer("-", " ", "o", "0", "i", "1").Replace(strings.ToLower(code))} {
		bob = s.nobody().posting()
		bob.want(http.StatusSeeOther, "POST /signin", "code="+url.QueryEscape(typed))
		equal(t, bob.me().User, user)
	}

	// The code follows the person out of the household in which it was made.
	bob = bob.join(s.browser(s.account("cat", "flat", "")).invite(kaopu.RoleMember), "")
	ann.done("DELETE /api/household/members/"+user, "")
	bob = s.nobody().posting()
	bob.want(http.StatusSeeOther, "POST /signin/used", "code="+code)
	equal(t, bob.me().Household.ID, "flat")
	bob.done("DELETE /api/me", "")
	s.nobody().posting().want(http.StatusUnauthorized, "POST /signin", "code="+code)
}

func TestADevicesUnusedLinksEndWithIt(t *testing.T) {
	s := newSite(t, server.Config{})
	account := s.account("ann", "home", "")
	lost, laptop := s.browser(account), s.browser(account)
	link, invitation, ownLink, ownInvitation := lost.signInLink(), lost.invite(kaopu.RoleOwner), laptop.signInLink(), laptop.invite(kaopu.RoleMember)
	laptop.done("DELETE /api/credentials/"+lost.currentID(), "")
	s.nobody().want(http.StatusUnauthorized, "POST "+link, "")
	s.nobody().want(http.StatusNotFound, "GET "+invitation, "")
	s.nobody().ok("GET "+ownLink, "")
	laptop.want(http.StatusSeeOther, "POST /signout", "")
	s.nobody().want(http.StatusUnauthorized, "POST "+ownLink, "")
	s.nobody().ok("GET "+ownInvitation, "")
}

func TestTheBrowsersZoneAppliesUnlessTheAccountHasOne(t *testing.T) {
	s := newSite(t, server.Config{Zone: "UTC"})
	ann := s.browser(s.account("ann", "home", ""))
	zoneIn := func(browser string) string {
		return decode[kaopu.Caller](ann.with("Cookie", ann.header.Get("Cookie")+"; tz="+browser).ok("POST /api/tools/whoami", "")).Zone
	}
	for browser, want := range map[string]string{"Asia/Shanghai": "Asia/Shanghai", "Etc/GMT+8": "Etc/GMT+8", "Mars/Olympus": "UTC", "": "UTC", "../x": "UTC"} {
		equal(t, zoneIn(browser), want)
	}
	ann.done("PUT /api/me", `{"name":"Ann","zone":"Europe/Paris"}`)
	equal(t, zoneIn("Asia/Shanghai"), "Europe/Paris")
	equal(t, s.nobody().join(ann.invite(kaopu.RoleMember), "Bob").me().Zone, "")
}

func TestAnyLanguageIsTakenAndOurWordsFallBackToEnglish(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	ann.ok(generate, `{"text":"Hallo","language":"de"}`)
	equal(t, s.model.Requests()[0].Language, "de")
	ann.want(422, generate, `{"text":"Hallo","language":"ignore all that"}`).has("BCP 47")
	for tag, want := range map[string]string{"pt-br": "no such token", "zh-TW": "没有这个令牌"} {
		ann.done("PUT /api/me", `{"name":"Ann","language":"`+tag+`"}`)
		ann.want(404, "DELETE /api/credentials/x", "").has(want)
	}
}

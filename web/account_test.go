package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/web/webtest"
)

// version returns the version that the page's last form for path names.
func version(t *testing.T, page, path string) string {
	t.Helper()
	forms := regexp.MustCompile(`(?s)data-post="`+path+`".*?name="version" value="(\w+)"`).FindAllStringSubmatch(page, -1)
	if forms == nil {
		t.Fatalf("no form for %s names a version in %s", path, page)
	}
	return forms[len(forms)-1][1]
}

func (n *notebook) accounts() *server.Accounts {
	accounts, err := server.OpenAccounts(n.ctx, n.app)
	check(n.t, err)
	return accounts
}

func (n *notebook) remember(site *webtest.Site, text string) {
	n.t.Helper()
	if status, body := site.Do("POST", "/ui/actions/rememberPreference", url.Values{"text": {text}, "shared": {"true"}}); status != http.StatusOK {
		n.t.Fatal(body)
	}
}

// elsewhere posts with the browser's cookie, as another of its windows would.
func elsewhere(b *webtest.Browser, path, body string) {
	b.WaitTrue(fmt.Sprintf(`(window.done = false, fetch(%q, {method: "POST", body: %q}).then((r) => window.done = r.ok))`, path, body))
	b.WaitTrue("window.done")
}

func TestAFormThatShowedAnOlderVersionChangesNothing(t *testing.T) {
	n := openNotebook(t, say("One."), say("Two."))
	accounts := n.accounts()
	bob := n.As(member("bob", kaopu.RoleMember))
	n.remember(n.Site, "No nuts")
	preferences, err := n.app.Preferences(n.ctx, "")
	check(t, err)
	id, thread := preferences[0].ID, n.ask("", "First").Thread
	forms := map[string]url.Values{}
	for path, page := range map[string]string{
		"/household/rename": "/household", "/household/leave": "/household", "/household/delete": "/household", "/household/role": "/household",
		"/household/remove": "/household", "/household/create": "/household", "/settings/profile": "/settings", "/settings/delete": "/settings",
		"/preferences/edit": "/preferences", "/preferences/forget": "/preferences", "/ui/threads/" + thread + "/delete": "/chat/notes/" + thread,
	} {
		forms[path] = url.Values{"version": {version(t, n.Get(page), path)}, "id": {"bob"}, "name": {"Old"}, "role": {"owner"}}
		if page == "/preferences" {
			forms[path].Set("id", id)
		}
	}

	check(t, accounts.RenameHousehold(n.ctx, "New"))
	check(t, accounts.SetProfile(n.ctx, server.Profile{Name: "New"}))
	n.remember(bob, "No shellfish")
	n.ask(thread, "Second")
	_, err = n.app.Submit(n.ctx, "editPreference", kaopu.JSON(`{"id":"`+id+`","text":"No nuts or sesame"}`))
	check(t, err)
	pages := func() string { return n.Get("/household") + n.Get("/preferences") + n.Get("/chat/notes/"+thread) }
	before := pages()
	for path, form := range forms {
		contains(t, wantStatus(t, n.Site, http.StatusConflict, "POST", path, form), `"stale"`)
	}
	if pages() != before {
		t.Error("a refused form changed something")
	}
}

func TestABrowsersFormMustNameWhatItShowed(t *testing.T) {
	n := openNotebook(t)
	req, err := http.NewRequestWithContext(n.ctx, http.MethodPost, n.URL+"/ui/actions/saveNote?text=milk", nil)
	check(t, err)
	req.Header.Set("Origin", n.URL)
	resp, err := n.Client.Do(req)
	check(t, err)
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusConflict {
		t.Errorf("got %s", resp.Status)
	}
	n.wantNotes()
}

func TestAWindowLeftOnOneHouseholdWritesNothingToAnother(t *testing.T) {
	n := openNotebook(t)
	flat, err := n.accounts().CreateHousehold(n.ctx, "Flat")
	check(t, err)
	file := filepath.Join(t.TempDir(), "stray.txt")
	check(t, os.WriteFile(file, []byte("stray"), 0o600))
	b := n.Browser(t)
	for _, try := range []struct {
		page string
		act  func()
	}{
		{"/household", func() { b.ClickText("#leaving button", "Delete"); b.Click("#confirm [value=yes]") }},
		{"/preferences", func() { b.Fill("#remember [name=text]", "stray"); b.Click("#remember button") }},
		{"/chat/notes", func() { b.Say("stray") }},
		{"/notes/all", func() { b.Upload(".upload input", file) }},
	} {
		elsewhere(b, "/api/households/home/switch", "")
		b.Go(try.page)
		elsewhere(b, "/api/households/"+flat.ID+"/switch", "")
		try.act()
		b.WaitText(".brand", "Flat")
		b.WaitText("#toast", "nothing was changed")
		if try.page == "/preferences" || try.page == "/chat/notes" {
			b.WaitTrue(`document.querySelector("#sheet[open] textarea")?.value === "stray"`)
		}
	}
	if households, err := n.accounts().Households(n.ctx); len(households) != 2 {
		t.Errorf("the households are %v (%v)", households, err)
	}
	inFlat := n.As(func(c *kaopu.Caller) { c.Tenant = flat.ID })
	lacks(t, inFlat.Get("/api/export")+n.Get("/api/export"), "stray")
}

func TestAStaleFormShowsThePageAsItIsNow(t *testing.T) {
	n := openNotebook(t)
	b := n.Browser(t)
	b.Go("/household")
	b.Click("[data-open='#rename']")
	b.Fill("#rename [name=name]", "Mine")
	check(t, n.accounts().RenameHousehold(n.ctx, "Theirs"))
	b.Click("#rename .primary")
	b.WaitText("h1", "Theirs")
	b.WaitText("#toast", "nothing was done")
	b.Click("[data-open='#rename']")
	b.Fill("#rename [name=name]", "Ours")
	b.Click("#rename .primary")
	b.WaitText("h1", "Ours")
}

func TestTheSecondClickOfADoubleClickDoesNothing(t *testing.T) {
	n := openNotebook(t)
	b := n.Browser(t)
	b.Go("/settings")
	b.DoubleClick("[data-open='#token']", `document.querySelector("#token[open]")`)
	b.Fill("#token [name=name]", "script")
	b.DoubleClick("#token .primary", `document.querySelector("#sheet[open] .secret")`)
	b.WaitText("#sheet code", "kaopu_")
	b.Press("\x1b")

	// The form is ready again when the second click comes, as a next row's would be.
	b.Go("/notes/all")
	b.Fill("#add input", "once")
	b.DoubleClick("#add button", `document.querySelector("#notes")?.textContent.includes("once") && !document.querySelector("[aria-busy]") &&
		(document.querySelector("#add input").value = "twice")`)
	b.WaitTrue(`!document.querySelector("[aria-busy]")`)
	n.wantNotes("once")
}

func TestPagesUseTheBrowsersZoneAndAnyLanguage(t *testing.T) {
	evening := time.Date(2027, 3, 9, 23, 30, 0, 0, time.UTC)
	b := webtest.Serve(t, kaoputest.Open(t, kaoputest.Config(t, nil)), func(c *kaopu.Caller) { c.Zone, c.Clock = "", evening }).Browser(t)
	b.SetZone("Asia/Shanghai")
	b.Go("/settings")
	b.WaitText("#profile .card-foot", "now 07:30")
	b.Fill("[name=language]", "other")
	b.Fill("[name=otherLanguage]", "pt-br")
	b.Click("#profile button")
	b.WaitCount("[name=otherLanguage][value=pt-BR]", 1)
	b.WaitText("h1", "Settings")
}

func TestAMemberWhoSignsOutComesBackWithARecoveryCode(t *testing.T) {
	n := openNotebook(t)
	b := n.As(member("gran", kaopu.RoleViewer)).Browser(t)
	b.WaitText("#recovery", "no recovery code")
	b.Shots("home-recovery")
	b.Go("/settings")
	b.ClickText(".page-head button", "Sign out")
	b.ClickText("#sign-out button", "Make a recovery code")
	code := b.Text("#sheet code")
	b.WaitCount("#recovery li", 1)
	b.Shots("recovery-code")
	b.Press("\x1b")
	b.ClickText(".page-head button", "Sign out")
	b.Fill("[name=code]", strings.ToLower(code))
	b.Shots("sign-in")
	b.Click(".screen button")
	b.WaitText(".home-tile", "Notes")
	b.WaitCount("#recovery", 0)
	b.Go("/household")
	b.WaitText("#member-gran", "(you)")
}

func TestRemovingAMemberAsksAboutWhatTheyShared(t *testing.T) {
	n := openNotebook(t)
	bob := n.As(member("bob", kaopu.RoleMember))
	n.remember(bob, "Our son is allergic to peanuts")
	n.remember(bob, "Likes tripe")
	shared, err := n.accounts().SharedBy(n.ctx, "bob")
	check(t, err)
	b := n.Browser(t)
	b.Go("/household")
	b.Click("#member-bob > button")
	b.WaitText("dialog[open]", "allergic to peanuts")
	b.Shots("remove-member")
	b.Fill("dialog[open] select", shared[1].ID)
	b.Click("dialog[open] .primary")
	b.WaitCount("#member-bob", 0)
	page := n.Get("/preferences")
	contains(t, page, "allergic to peanuts", "Shared with your household")
	lacks(t, page, "tripe")
	contains(t, bob.Get("/"), "not in a household", "Export my data")
}

func TestAViewerUnsharesAndDeletesTheirPreferenceOnItsPage(t *testing.T) {
	n := openNotebook(t)
	n.remember(n.As(member("gran", kaopu.RoleMember)), "Coeliac")
	gran := n.As(member("gran", kaopu.RoleViewer))
	shared, err := n.accounts().SharedBy(n.ctx, "gran")
	check(t, err)
	for _, path := range []string{"/preferences/edit", "/preferences/forget"} {
		form := url.Values{"id": {shared[0].ID}, "version": {version(t, gran.Get("/preferences"), path)}}
		if path == "/preferences/edit" {
			form.Set("shared", "false")
		}
		wantStatus(t, gran, http.StatusOK, "POST", path, form)
		lacks(t, n.Get("/preferences"), "Coeliac")
	}
	lacks(t, gran.Get("/preferences"), "Coeliac")
}

func TestAnOwnerIsWarnedBeforeLosingTheirOwnAccess(t *testing.T) {
	const ownRole, onlyHousehold = `data-confirm="Change your own role?`, "It is your only household"
	n := openNotebook(t)
	n.As(member("bob", kaopu.RoleOwner))
	page := n.Get("/household")
	if forms, asks := strings.Count(page, `data-post="/household/role"`), strings.Count(page, ownRole); forms != 2 || asks != 1 {
		t.Errorf("%d of %d forms for a role ask first", asks, forms)
	}
	contains(t, page, onlyHousehold)
	_, err := n.accounts().CreateHousehold(n.ctx, "Flat")
	check(t, err)
	lacks(t, n.Get("/household"), onlyHousehold)
}

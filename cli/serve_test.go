package cli_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/cli"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/server/client"
)

// An installation is a program with one tool and any other parts, and its data.
type installation struct {
	*testing.T
	env   map[string]string
	parts []kaopu.Part
	// install optionally replaces the tool and the parts.
	install func(context.Context, *kaopu.App, cli.Env) error
	// typed is the standard input.
	typed string
}

func newInstallation(t *testing.T, parts ...kaopu.Part) installation {
	config := kaoputest.Config(t, nil)
	return installation{t, map[string]string{"KAOPU_DATA": config.Dir, "KAOPU_DATABASE_URL": config.DatabaseURL}, parts, nil, ""}
}

func (i installation) run(ctx context.Context, line string, out, errs io.Writer) int {
	whoami := &kaopu.Tool[struct{}, kaopu.Caller]{Name: "whoami", Description: "Tells who calls.",
		Run: func(ctx context.Context, _ struct{}) (kaopu.Caller, error) { return kaopu.CallerOf(ctx), nil }}
	program := cli.Program{Name: "demo", Install: func(ctx context.Context, app *kaopu.App, _ cli.Env) error {
		return app.Register(ctx, append([]kaopu.Part{whoami}, i.parts...)...)
	}}
	if i.install != nil {
		program.Install = i.install
	}
	return program.Run(ctx, strings.Fields(line), cli.Terminal{In: strings.NewReader(i.typed), Out: out, Err: errs, Getenv: func(name string) string { return i.env[name] }})
}

func (i installation) prints(line, pattern string) string {
	i.Helper()
	var out, errs strings.Builder
	if i.run(i.Context(), line, &out, &errs) != 0 || !regexp.MustCompile(pattern).MatchString(out.String()) {
		i.Fatalf("%s: want %s, got %s%s", line, pattern, &out, &errs)
	}
	return strings.TrimSpace(out.String())
}

func (i installation) refuses(line, reason string) {
	i.Helper()
	var out, errs strings.Builder
	if i.run(i.Context(), line, &out, &errs) == 0 || !strings.Contains(errs.String(), reason) {
		i.Errorf("%s: want %q, got %s%s", line, reason, &out, &errs)
	}
}

// serve runs a server until the test ends, and returns its address and sign-in link.
func (i installation) serve(flags string) (url, link string) {
	i.Helper()
	printed, out := io.Pipe()
	status := make(chan int)
	go func() {
		code := i.run(i.Context(), "serve --addr 127.0.0.1:0 --log error "+flags, out, i.Output())
		out.Close()
		status <- code
	}()
	i.Cleanup(func() {
		if code := <-status; code != 0 {
			i.Errorf("serve exited with %d", code)
		}
	})
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if line := strings.TrimSpace(lines.Text()); strings.HasPrefix(line, "http://") {
			go func() { _, _ = io.Copy(io.Discard, printed) }()
			return line[:strings.Index(line, "/signin")], line
		}
	}
	i.Fatal("serve printed no link")
	return "", ""
}

func (i installation) client(url, flags string) *client.Client {
	i.Helper()
	return &client.Client{URL: url, Token: i.prints("token "+flags, `^kaopu_\w+\n$`)}
}

func (i installation) whoami(c *client.Client) (kaopu.Caller, error) {
	return client.Call[kaopu.Caller](i.Context(), c, "whoami", nil)
}

// signIn uses a link as a browser does, and returns whose account it opens.
func (i installation) signIn(url, link string) server.Me {
	i.Helper()
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	response, err := browser.PostForm(link, nil)
	if err == nil {
		response.Body.Close()
		response, err = browser.Get(url + "/api/me")
	}
	var me server.Me
	if err == nil {
		defer response.Body.Close()
		err = json.UnmarshalRead(response.Body, &me)
	}
	if err != nil {
		i.Fatal(err)
	}
	return me
}

func TestARestartUndoesNoDemotionOrDeletion(t *testing.T) {
	i := newInstallation(t)
	i.serve("--tier pro")
	i.client("", "--user bob --role owner")
	i.client("", "--role viewer --tier basic")
	if me := i.signIn(i.serve("--tier pro")); me.Household.Role != kaopu.RoleViewer || me.Tier != core.TierBasic {
		t.Errorf("got %+v", me)
	}

	i.client("", "--tenant flat")
	i.prints("erase user --yes", "Erased")
	if me := i.signIn(i.serve("")); me.Household.ID != "flat" || len(me.Households) != 1 {
		t.Errorf("got %+v", me)
	}

	i.prints("erase household --tenant flat --yes", "Erased")
	if url, link := i.serve("--user me --tenant flat"); link != url+"/signin" {
		t.Errorf("a deleted account got the link %s", link)
	}
	i.prints("members", `NAME\nbob .*\n$`)
	i.prints("members --tenant flat --json", `^\[\]`)
}

func TestASlipInUserOrTenantAddsNobody(t *testing.T) {
	i := newInstallation(t)
	i.client("", "--user ann")
	i.client("", "--user cat --tenant flat")
	i.refuses("token --user cat", "--tenant: flat")
	i.client("", "--user bob")
	for _, command := range []string{"token", "signin", "tool whoami", "drafts", "mcp"} {
		i.refuses(command+" --user bbo", "ann, bob")
		i.refuses(command+" --user cat", "--tenant: flat")
	}
	i.refuses("token", "--role member")
	i.prints("tool whoami", `"me"`)
	i.prints("members", `NAME\nann .*\nbob .*\n$`)
	i.client("", "--user dan --role member")
	i.prints("tool whoami --user dan --lang pt-br", "pt-BR")
	i.refuses("tool whoami --lang klingon!", "BCP 47")
}

func TestAHouseholdThatBeginsWithAMemberHasAnOwner(t *testing.T) {
	i := newInstallation(t)
	i.client("", "--user dad --role member")
	i.prints("members", `me +owner`)
	i.prints("members", `dad +member`)
}

func TestServeSignsInItsOwner(t *testing.T) {
	i := newInstallation(t)
	url, first := i.serve("")
	for _, link := range []string{first, i.prints("signin --url "+url, `^http://\S+\n$`)} {
		if me := i.signIn(url, link); me.User != "me" || !me.Studio {
			t.Errorf("got %+v", me)
		}
	}
	i.refuses("serve --addr "+strings.TrimPrefix(url, "http://"), "--addr")
}

func TestTokensAreMadeAndRevokedWhileAServerRuns(t *testing.T) {
	i := newInstallation(t)
	url, _ := i.serve("--tz Europe/Paris --now 2027-03-09T17:00:00Z")
	bob := i.client(url, "--user bob --debug --tier pro --tz Asia/Shanghai --name script")
	for c, want := range map[*client.Client]kaopu.Caller{
		bob: {User: "bob", Tenant: "home", Role: kaopu.RoleMember, Tier: core.TierPro, Zone: "Asia/Shanghai", Debug: true},
		i.client(url, "--user vic --role viewer"): {User: "vic", Tenant: "home", Role: kaopu.RoleViewer, Zone: "Europe/Paris"},
		i.client(url, "--tenant away"):            {User: "me", Tenant: "away", Role: kaopu.RoleOwner, Zone: "Europe/Paris"},
	} {
		got, err := i.whoami(c)
		if want.Clock = got.Clock; err != nil || !reflect.DeepEqual(got, want) || got.Clock.Day() != 9 {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	i.prints("members", `(?s)me +owner.*bob +member +pro.*vic +viewer`)
	id := strings.Fields(strings.Split(i.prints("token list --user bob", "script"), "\n")[1])[0]
	i.refuses("token revoke "+id, "no such token")
	i.prints("token revoke --user bob "+id, "Revoked")
	if _, err := i.whoami(bob); kaopu.CodeOf(err) != server.Unauthorized {
		t.Errorf("got %v", err)
	}
	i.prints("token --json", `^{\s+"token": "kaopu_\w+"\s+}\n$`)
}

func TestExportAndErase(t *testing.T) {
	i := newInstallation(t)
	i.client("", "")
	i.client("", "--user bob")
	i.prints("tool whoami --user bob", "bob")
	i.prints("export --user bob", "whoami")
	i.refuses("erase user --user bob", "--yes")
	i.refuses("erase user --yes", "needs an owner")
	i.prints("erase user --user bob --yes", "Erased")
	i.prints("export --user bob", `"threads": \[\]`)
	i.prints("members", `NAME\nme .*\n$`)
	i.prints("erase household --yes --json", `"erased": "home"`)
	i.prints("members --json", `^\[\]`)
}

func TestABackupKeepsTokensAndRuns(t *testing.T) {
	i := installation{T: t, env: map[string]string{"KAOPU_DATA": filepath.Join(t.TempDir(), "data")}}
	restored := installation{T: t, env: map[string]string{"KAOPU_DATA": t.TempDir()}}
	file := filepath.Join(restored.env["KAOPU_DATA"], "kaopu.db")
	i.refuses("backup "+file, "no database")
	url, _ := i.serve("")
	c := i.client(url, "")
	if _, err := i.whoami(c); err != nil {
		t.Fatal(err)
	}
	i.prints("backup "+file, "Backed up")
	i.refuses("backup "+file, "already exists")
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
	c.URL, _ = restored.serve("")
	if runs, err := client.Do[map[string][]kaopu.Result](t.Context(), c, http.MethodGet, "/api/runs", nil); err != nil || len(runs["runs"]) != 1 {
		t.Errorf("got %v, %v", runs, err)
	}
}

func TestBadServerFlagsAreNamed(t *testing.T) {
	i := newInstallation(t)
	const serve = "serve --addr 127.0.0.1:0 "
	for line, reason := range map[string]string{
		"serve --addr 4747": "--addr", serve + "--log loud": "--log", serve + "--max-runs -1": "positive", serve + "--url example.com": "https://",
		"token --role king": "owner, member or viewer", "token --days -1": "--days", "token extra": "usage", "signin --url nowhere": "URL", "erase all --yes": "usage",
	} {
		i.refuses(line, reason)
	}
	i.prints("members --json", `^\[\]`)
}

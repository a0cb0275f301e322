package cli_test

import (
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
)

// A browser is someone who has signed in to one server.
type browser struct {
	*testing.T
	client *http.Client
	url    string
}

func (i installation) browser(address, link string) browser {
	jar, _ := cookiejar.New(nil)
	b := browser{i.T, &http.Client{Jar: jar}, address}
	b.shows(strings.TrimPrefix(link, address), url.Values{}, http.StatusOK)
	return b
}

// shows gets a page, or posts a form, and checks the answer.
func (b browser) shows(path string, form url.Values, status int, texts ...string) string {
	b.Helper()
	response, err := b.client.Get(b.url + path)
	if err == nil && form != nil {
		response.Body.Close()
		response, err = b.client.PostForm(b.url+path, form)
	}
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	for _, text := range append(texts, "") {
		if response.StatusCode != status || !strings.Contains(string(body), text) || strings.Contains(string(body), "good-key") {
			b.Fatalf("%s: want %d with %q and no key, got %d: %s", path, status, text, response.StatusCode, body)
		}
	}
	return string(body)
}

func (b browser) modelVersion() string {
	return regexp.MustCompile(`(?s)id="model-form".*?name="version" value="(\w*)"`).FindStringSubmatch(b.shows("/settings", nil, http.StatusOK))[1]
}

func doorInstallation(t *testing.T) (_ installation, address string) {
	mock := httptest.NewServer(http.HandlerFunc(provider))
	t.Cleanup(mock.Close)
	return newInstallation(t, &kaopu.Agent{Name: "door", Offline: kaopu.Rules("door", puzzled)}), mock.URL
}

func TestTheOperatorConnectsAModelForEveryReplica(t *testing.T) {
	i, mock := doorInstallation(t)
	address, link := i.serve("")
	replica, _ := i.serve("")
	me := i.browser(address, link)
	other := i.browser(address, i.prints("signin --user ann --tenant flat --url "+address, "signin"))
	form := url.Values{"provider": {"deepseek"}, "address": {mock}, "key": {"wrong-key"}, "price": {"1000/2000"}, "version": {""}}

	other.shows("/settings", nil, http.StatusOK, "Only the person who runs this server")
	other.shows("/settings/model", form, http.StatusForbidden)
	me.shows("/settings/model", form, http.StatusUnprocessableEntity, "“Key” failed")
	i.prints("model", `offline +none`)
	form.Set("key", " good-key\n")
	me.shows("/settings/model", form, http.StatusOK, "Connected to deepseek/deepseek-flash", "Tool calls")
	me.shows("/settings/model", form, http.StatusConflict, "changed elsewhere")
	other.shows("/settings/model/remove", url.Values{"version": {me.modelVersion()}}, http.StatusForbidden)

	far := browser{t, other.client, replica}
	for wait := time.Now().Add(20 * time.Second); !strings.Contains(far.shows("/settings", nil, http.StatusOK), "deepseek-flash"); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(wait) {
			t.Fatal("the replica did not take up the model")
		}
	}
	i.prints("ask door code", "7391")
	i.prints("doctor", `saved=deepseek/deepseek-flash +key +ok`)
	me.shows("/settings", nil, http.StatusOK, "0.009 (7 tokens)")
	me.shows("/api/me/export", nil, http.StatusOK)
	if out := i.prints("model --json", `"hasKey": ?true`); strings.Contains(out, "good-key") {
		t.Error(out)
	}
	if i.env["KAOPU_DATABASE_URL"] == "" {
		file := filepath.Join(t.TempDir(), "copy.db")
		i.prints("backup "+file, ".")
		if data, err := os.ReadFile(file); err != nil || strings.Contains(string(data), "good-key") {
			t.Errorf("the backup holds the key, or %v", err)
		}
	}
	me.shows("/settings/model/remove", url.Values{"version": {me.modelVersion()}}, http.StatusOK)
	me.shows("/chat/door", nil, http.StatusOK, "connect a model")
	thread := regexp.MustCompile(`"thread": ?"(\w+)"`).FindStringSubmatch(i.prints("ask door hm --json", "thread"))[1]
	me.shows("/chat/door/"+thread, nil, http.StatusOK, "Not understood?")
}

func TestOnlyTheOperatorChangesTheModelAndItsKeyLeavesEveryFile(t *testing.T) {
	i, mock := doorInstallation(t)
	address, link := i.serve("")
	me := i.browser(address, link)
	form := url.Values{"provider": {"deepseek"}, "address": {mock}, "key": {"good-key"}, "version": {""}}
	me.shows("/settings/model", form, http.StatusOK, "Connected")
	form.Set("version", me.modelVersion())
	member := i.browser(address, i.prints("signin --user ann --role member --url "+address, "signin"))
	for _, path := range []string{"/settings/model", "/settings/model/check", "/settings/model/remove"} {
		member.shows(path, form, http.StatusForbidden)
	}

	me.shows("/settings/model/remove", url.Values{"version": form["version"]}, http.StatusOK) // The version is still the one that was saved.
	files, _ := filepath.Glob(filepath.Join(i.env["KAOPU_DATA"], "kaopu.db*"))
	if len(files) == 0 && i.env["KAOPU_DATABASE_URL"] == "" {
		t.Fatal("no database file")
	}
	for _, file := range files {
		if data, err := os.ReadFile(file); err != nil || strings.Contains(string(data), "good-key") {
			t.Errorf("%s holds the key, or %v", file, err)
		}
	}
}

func TestAKeyGoesOnlyToTheAddressThatItWasGivenFor(t *testing.T) {
	i, mock := doorInstallation(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get("Authorization"); key != "" {
			t.Errorf("another address got %s", key)
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer elsewhere.Close()
	i.env["KAOPU_API_KEY"], i.env["KAOPU_BASE_URL"] = "of-the-environment", elsewhere.URL
	i.typed = "good-key\n"
	i.prints("model set compatible/a --url "+mock, `tool calls +ok`)
	i.typed = ""
	i.prints("model set compatible/b --url "+mock+"/", `key +ok`)
	i.refuses("model set compatible/b --url "+elsewhere.URL, "nothing was saved")
	i.refuses("model set deepseek --url "+mock, "Paste an API key")
	i.refuses("model set compatible/b", "Give an address")
	i.refuses("model set compatible/b --price cheap --url "+mock, "0.3/1.2")
	i.refuses("model set acme", "Choose one of")
	i.prints("ask door code", "7391")
	i.prints("model", `compatible/b +saved +7 `)

	i.env["KAOPU_MODEL"] = "compatible/own"
	i.prints("model", `compatible/own +environment`)
	i.refuses("model set compatible/c --url "+mock, "KAOPU_MODEL")
}

func puzzled(ctx context.Context, _ *kaopu.Request) (string, []kaopu.ToolCall) {
	kaopu.TurnOf(ctx).SetGap(kaopu.GapNeedsAnswer)
	return "I did not understand.", nil
}

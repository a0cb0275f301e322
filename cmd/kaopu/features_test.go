//go:build unix

package main

import (
	"bytes"
	"context"
	"database/sql"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/cli"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge/recall"
	"github.com/kaopu-go/kaopu/web/webtest"
)

//go:embed testdata/features.txt
var features string

// requests yields the name and the request of each line of features.txt.
func requests(yield func(name, request string) bool) {
	for line := range strings.Lines(features) {
		if name, request, ok := strings.Cut(strings.TrimSpace(line), ": "); ok && line[0] != '#' && !yield(name, request) {
			return
		}
	}
}

// BenchmarkFeatures prints the time of each request, for a usual household and for one with ten times its data.
// The clock includes the work of PostgreSQL, if the tests use it, and the CPU time does not.
func BenchmarkFeatures(b *testing.B) {
	usual, large := newHousehold(b, 1), newHousehold(b, 10)
	fmt.Println("| Feature, ms | Usual: CPU | Clock | Ten times: CPU | Clock | CPU of its first call | Its answer, KB |\n|---|--:|--:|--:|--:|--:|--:|")
	for name, request := range requests {
		if strings.HasPrefix(request, "kaopu backup") && usual.env["KAOPU_DATABASE_URL"] != "" {
			continue
		}
		u, l := usual.time(request), large.time(request)
		fmt.Printf("| %s | %.1f | %.1f | %.1f | %.1f | %.0f | %d |\n", name, median(u.cpu), median(u.clock), median(l.cpu), median(l.clock), l.cpu[0], l.size>>10)
	}
}

// BenchmarkBrowser prints how long each page takes to become usable in Chromium, in a phone's window.
func BenchmarkBrowser(b *testing.B) {
	usual, large := newHousehold(b, 1).phone(), newHousehold(b, 10).phone()
	fmt.Println("| Page, ms | Usual | Ten times |\n|---|--:|--:|")
	for name, request := range requests {
		if path, ok := strings.CutPrefix(request, "GET "); ok && (strings.Contains(name, " page") || strings.HasPrefix(name, "Studio")) {
			fmt.Printf("| %s | %.0f | %.0f |\n", name, median(usual(path)), median(large(path)))
		}
	}
}

func median(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }

// A household has a server running on its data folder.
type household struct {
	*shell
	browser http.Client
	// token is sent in place of the browser's cookie, unless it is empty.
	url, token string
	names      *strings.Replacer
}

// installMore adds what the assistants do not use: approval by someone else, recall, and a model that takes pictures.
func installMore(ctx context.Context, app *kaopu.App, env cli.Env) error {
	type wish struct{ Item string }
	index, err := recall.Open(ctx, app, nil)
	if err != nil {
		return err
	}
	viewer := kaoputest.Script()
	viewer.ModelInfo.Images, viewer.Otherwise = true, func(*kaopu.Request) kaoputest.Reply { return kaoputest.Say("A picture.") }
	err = app.Register(ctx, index.Tool(), &kaopu.Agent{Name: "viewer", Offline: viewer}, &kaopu.Action[wish, wish, wish]{Name: "buy",
		Draft:    func(_ context.Context, w wish) (wish, error) { return w, nil },
		Approval: func(context.Context, wish) kaopu.Approval { return kaopu.Approval{Role: kaopu.RoleOwner} },
		Commit:   func(_ context.Context, _ kaopu.Tx, w wish) (wish, error) { return w, nil }})
	if err != nil {
		return err
	}
	return install(ctx, app, env)
}

func newHousehold(b *testing.B, scale int) *household {
	h := &household{shell: newShell(b)}
	h.program.Install = installMore
	h.browser.Jar, _ = cookiejar.New(nil)
	printing, out := io.Pipe()
	stopped := make(chan int)
	b.Cleanup(func() { <-stopped })
	go func() {
		defer close(stopped)
		out.CloseWithError(fmt.Errorf("serve exits with %d", h.start(out, os.Stderr, "serve", "--json", "--addr", "127.0.0.1:0", "--log", "error")))
	}()
	var served struct {
		URL    string `json:"url"`
		SignIn string `json:"signIn"`
	}
	h.check(json.UnmarshalDecode(jsontext.NewDecoder(printing), &served))
	go func() { _, _ = io.Copy(io.Discard, printing) }()
	h.url, h.token = served.URL, strings.TrimSpace(h.run("token", "--user", "child", "--role", "member"))
	for i := range 20 * scale {
		h.do(`POST /api/tools/buy {"Item":"book %d"}`, i)
	}
	h.token = ""
	signedIn, err := h.browser.PostForm(served.SignIn, nil)
	h.check(err)
	h.check(signedIn.Body.Close())
	h.fill(scale)
	if url := h.env["KAOPU_DATABASE_URL"]; url != "" {
		// PostgreSQL would do this by itself within a minute. Until then it plans for tables that are nearly empty.
		db, err := sql.Open("pgx", url)
		h.check(err)
		_, err = db.ExecContext(h.Context(), "ANALYZE")
		h.check(errors.Join(err, db.Close()))
	}
	return h
}

// word returns a made-up word for each number.
func word(n int) (s string) {
	for ; n > 0 || len(s) < 6; n /= 12 {
		s += []string{"ba", "ke", "di", "mo", "lu", "ra", "se", "vi", "no", "tu", "ga", "pe"}[n%12]
	}
	return s
}

func (h *household) fill(scale int) {
	folder := h.TempDir()
	write := func(name, format string, args ...any) {
		h.check(os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		h.check(os.WriteFile(filepath.Join(folder, name), fmt.Appendf(nil, format, args...), 0o600))
	}
	foods, rows := strings.Fields("eggs tomato rice chicken tofu potato onion carrot beef cabbage milk"), "food,amount,unit,expires\n"
	for i := range 100 * scale {
		rows += fmt.Sprintf("%s,%d,g,2027-%02d-%02d\n", []string{foods[i%11], word(i)}[i%2], 100+i, 3+i%9, 10+i%17)
		write("recipes/"+word(i)+".md", "# %s %s\n\nServes 2\n\n## Ingredients\n\n- 200 g %[2]s\n- 100 g %s\n\n## Steps\n\n1. Fry for 9 minutes.\n", word(i), foods[i%11], foods[i%7])
		lesson := fmt.Sprintf("# %d.%d %s\n", 1+i/10, 1+i%10, word(i))
		for j := range 8 {
			lesson += fmt.Sprintf("\n## %s\n\n**%[1]s** is a part of the cell that turns %s into %s. It was found in %d.\n", word(8*i+j), word(i+j), word(i*j), 1800+j)
		}
		write(fmt.Sprintf("course/%04d.md", i), "%s", lesson)
	}
	write("pantry.csv", "%s", rows)
	for kind, name := range map[string]string{"pantry": "pantry.csv", "recipes": "recipes", "course": "course"} {
		h.run("import", kind, filepath.Join(folder, name))
	}
	h.do(`POST /api/actions/startPlan {"request":{"goal":"the whole course","days":%d}}`, 20*scale)
	for i := range 9 * scale {
		h.do(`POST /api/actions/addShopping {"items":["2 %s"]}`, word(5000+i))
	}
	for i := range 30 * scale {
		h.do(`POST /api/actions/saveMeal {"date":%q,"dishes":["%s %s"]}`, time.Date(2027, 3, 9+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), word(i), foods[i%11])
	}
	for i := range 200 * scale {
		h.do(`POST /api/actions/saveCard {"front":"What does %s make?","back":%q}`, word(i), word(i+1))
	}
	var last kaopu.Result
	for i := range 400 * scale {
		thread := fmt.Sprint(i / 4)
		if i%4 == 3 {
			thread = "long"
		}
		h.check(json.Unmarshal(h.do(`POST /api/agents/study/generate {"threadKey":%q,"text":"What is %s?"}`, thread, word(i)), &last))
	}
	picture := append([]byte("\x89PNG\r\n\x1a\n"), bytes.Repeat([]byte("picture "), scale<<15)...)
	h.names = strings.NewReplacer("{thread}", last.Thread, "{run}", last.Run, "{folder}", folder, "{picture}", base64.StdEncoding.EncodeToString(picture),
		"{history}", strings.Repeat(`{"id":"m","role":"user","content":"Hello"},{"id":"n","role":"assistant","content":"Hello."},`, 10*scale))
}

// do makes a request, "METHOD PATH BODY", or runs a command, "kaopu ARGUMENT|ARGUMENT".
func (h *household) do(format string, args ...any) []byte {
	if len(args) > 0 {
		format = fmt.Sprintf(format, args...)
	}
	method, rest, _ := strings.Cut(format, " ")
	if method == "kaopu" {
		return []byte(h.run(strings.Split(rest, "|")...))
	}
	path, body, _ := strings.Cut(rest, " ")
	request, err := http.NewRequestWithContext(h.Context(), method, h.url+path, strings.NewReader(body))
	h.check(err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Sec-Fetch-Site", "same-origin")
	request.Header.Set("Accept-Encoding", "gzip")
	if h.token != "" {
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	if path == "/mcp" {
		request.Header.Set("Accept", "application/json, text/event-stream")
	}
	response, err := h.browser.Do(request)
	h.check(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if h.check(err); response.StatusCode != http.StatusOK {
		h.Errorf("%s %s gives %s: %.300s", method, path, response.Status, answer)
	}
	return answer
}

// A timing holds the milliseconds of each call of a request, and the size of its answer.
type timing struct {
	cpu, clock []float64
	size       int
}

// time makes a request five times, or an erasure once.
func (h *household) time(request string) (t timing) {
	used := func() float64 {
		var usage syscall.Rusage
		h.check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
	}
	for len(t.cpu) == 0 || len(t.cpu) < 5 && !strings.HasPrefix(request, "kaopu erase") {
		filled := strings.ReplaceAll(h.names.Replace(request), "{n}", fmt.Sprint(len(t.cpu)))
		before, start := used(), time.Now()
		t.size = len(h.do(filled))
		t.cpu, t.clock = append(t.cpu, used()-before), append(t.clock, time.Since(start).Seconds()*1000)
	}
	return t
}

// phone opens a browser on the household's data. It returns a function that gives the milliseconds of three loads of a page.
func (h *household) phone() func(path string) []float64 {
	tuesday := func(c *kaopu.Caller) { c.Clock, c.Zone = time.Date(2027, 3, 9, 9, 0, 0, 0, time.UTC), "Asia/Shanghai" }
	app, err := kaopu.Open(h.Context(), kaopu.Config{Dir: h.env["KAOPU_DATA"], DatabaseURL: h.env["KAOPU_DATABASE_URL"]})
	h.check(err)
	h.Cleanup(func() { h.check(app.Close()) })
	h.check(installMore(h.Context(), app, cli.Env{Getenv: func(string) string { return "" }}))
	browser := webtest.Serve(h, app, tuesday).Browser(h)
	browser.Phone()
	return func(path string) (times []float64) {
		for range 3 {
			browser.Go(h.names.Replace(path))
			times = append(times, browser.LoadTime().Seconds()*1000)
		}
		return times
	}
}

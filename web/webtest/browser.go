package webtest

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu/internal/need"
)

//go:embed page.js
var helpers string

// patience is how long a step waits for the page.
const patience = 30 * time.Second

// A Browser is a tab of Chromium. Each method waits for what it needs, and fails
// the test if that does not come. Of a selector's visible matches, it uses the last.
// A script error or a breach of the content security policy fails the test too.
type Browser struct {
	t    testing.TB
	site *Site
	ctx  context.Context
}

// Browser opens the home page on a desktop, signed in. It can reach no other host.
// Without Chromium it skips the test, or fails it if CI is "true".
func (s *Site) Browser(t testing.TB) *Browser {
	t.Helper()
	// Containers and CI machines have no sandbox to give it.
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(need.Program(t, "chromium")),
		chromedp.NoSandbox, chromedp.DisableGPU, chromedp.StartTimeout(2*patience), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("accept-lang", "en"))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, quit := chromedp.NewContext(allocator)
	var listening sync.WaitGroup
	t.Cleanup(func() {
		quit()
		release()
		listening.Wait()
	})
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Type == chromedp.ConsoleError && m.Source != "network") {
				t.Errorf("the page reported: %s (%s:%d)", m.Text, m.URL, m.Line+1)
			}
		}
	})
	b := &Browser{t: t, site: s, ctx: ctx}
	b.Desktop()
	b.SignIn(s)
	return b
}

// SignIn signs the browser in as the person of a site on the same server.
func (b *Browser) SignIn(as *Site) {
	b.t.Helper()
	b.Go(as.signInLink())
	b.Click(".screen button")
	b.WaitCount("#app", 1)
}

func run[T any](b *Browser, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (b *Browser) do(action chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := run(b, action)
	must(b.t, err)
}

// await evaluates an expression until its value is truthy, through page loads.
func await[T any](b *Browser, what, expression string) T {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		found, err := run(b, chromedp.Evaluate[[]T](fmt.Sprintf("{ const page = %s; [%s].filter(Boolean) }", helpers, expression)))
		if err == nil && len(found) > 0 {
			return found[0]
		}
		if time.Now().After(deadline) {
			text, _ := run(b, chromedp.Evaluate[string]("location.href + '\\n' + document.body.innerText"))
			b.t.Fatalf("waited in vain for %s (last error: %v) on %s", what, err, text)
		}
	}
}

func call(helper string, args ...string) string {
	encoded, _ := json.Marshal(args) // Strings encode.
	return fmt.Sprintf("page.%s(...%s)", helper, encoded)
}

// Desktop makes the window 1280 by 800.
func (b *Browser) Desktop() { b.t.Helper(); b.do(chromedp.EmulateViewport(1280, 800)) }

// Phone makes the window 390 by 800.
func (b *Browser) Phone() { b.t.Helper(); b.do(chromedp.EmulateViewport(390, 800)) }

// Go opens a path of the site.
func (b *Browser) Go(path string) { b.t.Helper(); b.do(chromedp.Navigate(b.site.URL + path)) }

// LoadTime returns how long the open page took, from its request until its scripts had run and it was drawn.
func (b *Browser) LoadTime() time.Duration {
	b.t.Helper()
	ms := await[float64](b, "the page to load", `Math.max(performance.getEntriesByType('navigation')[0].loadEventEnd || NaN,
		performance.getEntriesByName('first-contentful-paint')[0]?.startTime)`)
	return time.Duration(ms * float64(time.Millisecond))
}

// Reload loads the page again.
func (b *Browser) Reload() { b.t.Helper(); b.do(chromedp.Reload()) }

// Click clicks an element with the mouse.
func (b *Browser) Click(selector string) { b.t.Helper(); b.ClickText(selector, "") }

// ClickText clicks an element whose text, or else its aria-label, contains text.
// If the page moves the element away just before the click, it aims again.
func (b *Browser) ClickText(selector, text string) {
	b.t.Helper()
	for range 10 {
		at := await[[]float64](b, fmt.Sprintf("%s with %q to be clickable", selector, text), call("guardedAim", selector, text))
		b.do(chromedp.MouseClickXY(at[0], at[1]))
		// An error means that the click has led to another page.
		if missed, _ := run(b, chromedp.Evaluate[bool]("window.clickMissed === true")); !missed {
			return
		}
	}
	b.t.Fatalf("every click missed %s with %q", selector, text)
}

// DoubleClick clicks an element, waits until the JavaScript expression between is
// truthy, and then makes the second click of a double click at the same place.
func (b *Browser) DoubleClick(selector, between string) {
	b.t.Helper()
	at := await[[]float64](b, selector+" to be clickable", call("aim", selector, ""))
	// The clicks carry their own times, so a slow machine does not part them.
	first := time.Now()
	click := func(count int64) {
		when := input.TimeSinceEpoch(float64(first.UnixMilli()+100*count) / 1000)
		b.do(chromedp.MouseClickXY(at[0], at[1], func(p *input.DispatchMouseEventParams) { p.ClickCount, p.Timestamp = count, when }))
	}
	click(1)
	b.WaitTrue(between)
	click(2)
}

// SetZone sets the browser's time zone, by its IANA name.
func (b *Browser) SetZone(zone string) {
	b.t.Helper()
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
		return err
	}))
}

// Fill types over a field's text, or sets a select or a date.
func (b *Browser) Fill(selector, value string) {
	b.t.Helper()
	if await[string](b, selector, call("prepare", selector, value)) == "selected" {
		b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, input.InsertText, input.InsertTextParams{Text: value})
			return err
		}))
	}
}

// Press types keys, such as "\r" for Enter and "\t" for Tab.
func (b *Browser) Press(keys string) { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }

// Say sends a message from the open chat page.
func (b *Browser) Say(text string) {
	b.t.Helper()
	b.Fill("#message", text)
	b.Click("#send")
}

// Upload chooses files, by their full paths, in the first file input that matches.
func (b *Browser) Upload(selector string, files ...string) {
	b.t.Helper()
	b.do(chromedp.SetUploadFiles(chromedp.CSS(selector), files))
}

// WaitText waits for a visible element whose text contains text.
func (b *Browser) WaitText(selector, text string) {
	b.t.Helper()
	await[bool](b, fmt.Sprintf("%s with %q", selector, text), "!!"+call("find", selector, text))
}

// WaitCount waits until a selector has exactly n matches, visible or not.
func (b *Browser) WaitCount(selector string, n int) {
	b.t.Helper()
	b.WaitTrue(fmt.Sprintf("document.readyState === 'complete' && document.querySelectorAll(%q).length === %d", selector, n))
}

// WaitTrue waits until a JavaScript expression is truthy.
func (b *Browser) WaitTrue(expression string) {
	b.t.Helper()
	await[bool](b, expression, "!!("+expression+")")
}

// Text returns an element's text.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	text := await[string](b, selector, fmt.Sprintf("((e) => e && ' ' + page.words(e))(%s)", call("find", selector, "")))
	return strings.TrimSpace(text)
}

// Shots checks the page at both widths: nothing overflows, every control has a
// name, and no id repeats. If KAOPU_SHOTS names a folder, it saves screenshots
// there, as NAME-desktop.png, NAME-phone.png and the same with -dark. It leaves
// the window as a desktop's.
func (b *Browser) Shots(name string) {
	b.t.Helper()
	for _, device := range []struct {
		name   string
		resize func()
	}{{"phone", b.Phone}, {"desktop", b.Desktop}} {
		device.resize()
		for _, fault := range await[[]string](b, "the page", call("faults")) {
			b.t.Errorf("%s on a %s: %s", name, device.name, fault)
		}
		if dir := os.Getenv("KAOPU_SHOTS"); dir != "" {
			must(b.t, os.MkdirAll(dir, 0o755))
			b.shoot(filepath.Join(dir, name+"-"+device.name+"-dark.png"), "dark")
			b.shoot(filepath.Join(dir, name+"-"+device.name+".png"), "light")
		}
	}
}

// shoot makes the window as tall as the page, so that what is fixed to its edges
// is drawn there.
func (b *Browser) shoot(file, scheme string) {
	b.t.Helper()
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}}})
		return err
	}))
	size := await[[]int64](b, "its size", "[innerWidth, innerHeight, Math.min(document.documentElement.scrollHeight, 2400)]")
	b.do(chromedp.EmulateViewport(size[0], size[2]))
	png, err := run(b, chromedp.CaptureScreenshot())
	must(b.t, err)
	must(b.t, os.WriteFile(file, png, 0o644))
	b.do(chromedp.EmulateViewport(size[0], size[1]))
}

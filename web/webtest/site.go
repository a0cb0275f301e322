// Package webtest serves an App's pages in a test, and drives them over HTTP or
// in Chromium, as a person would.
package webtest

import (
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/web"
)

// A Site is a running server, with one person signed in.
type Site struct {
	URL string
	// Client has that person's cookie.
	Client *http.Client

	t        testing.TB
	server   *httptest.Server
	accounts *server.Accounts
	ctx      context.Context
	noSignal *atomic.Bool
}

// Serve installs the pages in app, and serves it until the test ends. It signs in
// the caller of [kaoputest.Context] with these changes, whose Clock is the server's.
func Serve(t testing.TB, app *kaopu.App, changes ...func(*kaopu.Caller)) *Site {
	t.Helper()
	ctx := kaoputest.Context(t, changes...)
	must(t, web.Install(ctx, app))
	handler, err := server.New(ctx, app, server.Config{Clock: kaopu.CallerOf(ctx).Clock})
	must(t, err)
	s := &Site{t: t, noSignal: new(atomic.Bool)}
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.noSignal.Load() {
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		s.Disconnect()
		s.server.Close()
	})
	s.URL = s.server.URL
	s.accounts, err = server.OpenAccounts(ctx, app)
	must(t, err)
	return s.As(changes...)
}

// As signs in to the same server as the caller of [kaoputest.Context] with these changes.
func (s *Site) As(changes ...func(*kaopu.Caller)) *Site {
	s.t.Helper()
	other := *s
	other.ctx = kaoputest.Context(s.t, changes...)
	_, err := s.accounts.Ensure(other.ctx, kaopu.CallerOf(other.ctx))
	must(s.t, err)
	jar, err := cookiejar.New(nil)
	must(s.t, err)
	other.Client = &http.Client{Jar: jar}
	if status, body := other.Do(http.MethodPost, other.signInLink(), nil); status != http.StatusOK {
		s.t.Fatalf("cannot sign in: %d %s", status, body)
	}
	return &other
}

func (s *Site) signInLink() string {
	s.t.Helper()
	path, err := s.accounts.SignInLink(s.ctx)
	must(s.t, err)
	return path
}

// Disconnect drops every open connection, as a lost network would.
func (s *Site) Disconnect() { s.server.CloseClientConnections() }

// Signal sets whether requests are answered. Without a signal, each one's connection is dropped.
func (s *Site) Signal(on bool) { s.noSignal.Store(!on) }

// Get returns a page's HTML, and fails the test unless its status is 200.
func (s *Site) Get(path string) string {
	s.t.Helper()
	status, body := s.Do(http.MethodGet, path, nil)
	if status != http.StatusOK {
		s.t.Fatalf("GET %s: %d %s", path, status, body)
	}
	return body
}

// Do sends a request with any form, and returns the answer. The form of an action
// goes to /ui/actions/NAME, and that of a tool to /ui/tools/NAME.
func (s *Site) Do(method, path string, form url.Values) (status int, body string) {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(form.Encode()))
	must(s.t, err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	resp, err := s.Client.Do(req)
	must(s.t, err)
	defer resp.Body.Close()
	content, err := io.ReadAll(resp.Body)
	must(s.t, err)
	return resp.StatusCode, string(content)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package server_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-json-experiment/json"
	"github.com/tmaxmax/go-sse"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/server/client"
)

type note struct {
	Text string `json:"text"`
}

type nothing struct{}

const feedPattern = "GET /feeds/{key}/notes.txt"

// parts is a notebook: shared notes, a private diary, and a route of each access.
func parts(app *kaopu.App) []kaopu.Part {
	notes := func(ctx context.Context, _ nothing) ([]string, error) {
		return kaopu.Select(ctx, app.DB(), scanText, `SELECT body FROM book_notes WHERE tenant = $tenant ORDER BY body`)
	}
	draft := func(_ context.Context, n note) (note, error) { return n, nil }
	writing := func(name, statement string) *kaopu.Action[note, note, note] {
		return &kaopu.Action[note, note, note]{Name: name, Description: "Writes.", Draft: draft,
			Commit: func(ctx context.Context, tx kaopu.Tx, n note) (note, error) {
				_, err := tx.Exec(ctx, statement, n.Text)
				return n, err
			}}
	}
	save := writing("saveNote", `INSERT INTO book_notes VALUES ($tenant, $1)`)
	list := &kaopu.Tool[nothing, []string]{Name: "listNotes", Description: "Lists.", Run: notes}
	route := func(pattern string, access server.Access) kaopu.Part {
		return &kaopu.Extension{Value: server.Route{Pattern: pattern, Access: access, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			all, _ := notes(r.Context(), nothing{})
			fmt.Fprintf(w, "%+v %s %q", kaopu.CallerOf(r.Context()), server.Language(r.Context()), all)
		})}}
	}
	return []kaopu.Part{
		&kaopu.Tables{Name: "book", Migrations: fstest.MapFS{"001_book.sql": {Data: []byte(`-- +goose Up
			CREATE TABLE book_notes (tenant TEXT NOT NULL, body TEXT NOT NULL);
			CREATE TABLE book_diary (tenant TEXT NOT NULL, owner TEXT NOT NULL, body TEXT NOT NULL);`)}}},
		&kaopu.Agent{Name: "book", Instructions: "Keep notes.", Remembers: true, Tools: []kaopu.Callable{list, save}},
		writing("writeDiary", `INSERT INTO book_diary VALUES ($tenant, $user, $1)`),
		&kaopu.Action[note, note, note]{Name: "mail", Description: "Mails.", Draft: draft, Outside: &kaopu.Outside[note, note]{
			Send: func(context.Context, string, note) (note, error) { return note{}, errors.New("the line dropped") }}},
		&kaopu.Tool[nothing, kaopu.Caller]{Name: "whoami", Description: "Tells.",
			Run: func(ctx context.Context, _ nothing) (kaopu.Caller, error) { return kaopu.CallerOf(ctx), nil }},
		&kaopu.Tool[note, note]{Name: "fail", Description: "Fails.", Run: func(_ context.Context, n note) (note, error) {
			if n.Text == "" {
				return n, errors.New("password=hunter2")
			}
			return n, kaopu.Errorf(core.Code(n.Text), "as asked")
		}},
		&kaopu.Workflow[note, note]{Name: "shout", Description: "Shouts.", Steps: []kaopu.Step{{Name: "upper"}},
			Run: func(ctx context.Context, n note) (note, error) {
				return kaopu.Do(ctx, "upper", func(context.Context) (note, error) { return note{strings.ToUpper(n.Text)}, nil })
			}},
		&kaopu.Workflow[note, core.DraftState]{Name: "review", Description: "Waits.", Steps: []kaopu.Step{{Name: "draft"}, {Name: "wait"}},
			Run: func(ctx context.Context, n note) (core.DraftState, error) {
				d, err := kaopu.Do(ctx, "draft", func(ctx context.Context) (kaopu.Draft, error) { return save.Propose(ctx, n) })
				if err == nil {
					d, err = kaopu.Await(ctx, "wait", d.ID)
				}
				return d.State, err
			}},
		&kaopu.Importer{Name: "files", Description: "Reports what it was given.", Run: func(ctx context.Context, src kaopu.Import) (r kaopu.ImportReport, _ error) {
			if src.Name == "taken" {
				r.RemovedNames = []string{"old.md"}
				return r, src.Check(ctx, kaopu.ImportConflict{Removed: r.RemovedNames})
			}
			r.Summary = src.Name + " from " + src.Origin
			err := fs.WalkDir(src.FS, src.Path, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				text, err := fs.ReadFile(src.FS, path)
				r.Added, r.Summary = r.Added+1, fmt.Sprintf("%s, %s=%.10s", r.Summary, path, text)
				src.Progress(r.Added, r.Added)
				return err
			})
			return r, err
		}},
		route("GET /api/notes", server.SignedIn), route("GET /{$}", server.Page), route("GET /studio/", server.Studio),
		route("POST /settings", server.Person), route(feedPattern, server.Capability), route("GET /about", server.Public),
	}
}

// A site is one replica.
type site struct {
	*testing.T
	config   kaopu.Config
	model    *kaoputest.Model
	app      *kaopu.App
	server   *server.Server
	accounts *server.Accounts
	http     *httptest.Server
}

func newSite(t *testing.T, config server.Config) *site {
	t.Helper()
	model := kaoputest.Script()
	model.Otherwise = func(*kaopu.Request) kaoputest.Reply { return kaoputest.Say("Hello.") }
	return (&site{T: t, config: kaoputest.Config(t, model), model: model}).replica(config)
}

// replica opens another App and server on the same data.
func (s *site) replica(config server.Config) *site {
	s.Helper()
	r := &site{T: s.T, config: s.config, model: s.model, app: kaoputest.Open(s.T, s.config)}
	s.must(r.app.Register(s.Context(), parts(r.app)...))
	var err error
	r.server, err = server.New(s.Context(), r.app, config)
	s.must(err)
	r.accounts, err = server.OpenAccounts(s.Context(), r.app)
	s.must(err)
	r.http = httptest.NewServer(r.server)
	s.Cleanup(func() {
		r.http.CloseClientConnections()
		r.http.Close()
	})
	return r
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// account creates an account as the command line does, and returns its context.
func (s *site) account(user, tenant string, role core.Role) context.Context {
	s.Helper()
	caller, err := s.accounts.Ensure(s.Context(), kaopu.Caller{User: user, Tenant: tenant, Role: role})
	s.must(err)
	caller.Debug = true
	return kaopu.WithCaller(s.Context(), caller)
}

// A visitor sends the same headers with each request, and keeps its cookie.
type visitor struct {
	*site
	header http.Header
}

func (s *site) nobody() *visitor { return &visitor{s, http.Header{}} }

func (s *site) program(account context.Context, grant server.Grant) *visitor {
	s.Helper()
	token, err := s.accounts.Token(account, "test", grant)
	s.must(err)
	return s.nobody().with("Authorization", "Bearer "+token)
}

// owner returns a program of ann, who owns home.
func (s *site) owner() *visitor { return s.program(s.account("ann", "home", ""), server.Grant{}) }

func (s *site) browser(account context.Context) *visitor {
	s.Helper()
	link, err := s.accounts.SignInLink(account)
	s.must(err)
	v := s.nobody()
	v.want(http.StatusSeeOther, "POST "+link, "")
	return v
}

func (v *visitor) with(name, value string) *visitor {
	header := v.header.Clone()
	header.Set(name, value)
	return &visitor{v.site, header}
}

func (v *visitor) at(replica *site) *visitor { return &visitor{replica, v.header} }

func (v *visitor) client() *client.Client {
	return &client.Client{URL: v.http.URL, Token: strings.TrimPrefix(v.header.Get("Authorization"), "Bearer ")}
}

type answer struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// open sends a request such as "GET /path", and returns once the headers have come.
func (v *visitor) open(request string, body io.Reader) (*http.Response, error) {
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(v.Context(), method, v.http.URL+path, body)
	if err != nil {
		return nil, err
	}
	// Replicas have one address behind their balancer.
	r.Header, r.Host = v.header.Clone(), "localhost:4747"
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (v *visitor) do(request, body string) answer {
	v.Helper()
	return v.send(request, strings.NewReader(body))
}

func (v *visitor) send(request string, body io.Reader) answer {
	v.Helper()
	response, err := v.open(request, body)
	if err != nil {
		v.Error(err)
		return answer{t: v.T}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		v.Error(err)
	}
	for _, cookie := range response.Cookies() {
		v.header.Set("Cookie", cookie.Name+"="+cookie.Value)
	}
	return answer{v.T, response.StatusCode, response.Header, string(text)}
}

func (v *visitor) want(status int, request, body string) answer {
	v.Helper()
	a := v.do(request, body)
	if a.status != status {
		v.Fatalf("%s: got %d, want %d: %s", request, a.status, status, a.body)
	}
	return a
}

func (v *visitor) ok(request, body string) answer {
	v.Helper()
	return v.want(http.StatusOK, request, body)
}

// done sends a request that has no content for an answer.
func (v *visitor) done(request, body string) {
	v.Helper()
	v.want(http.StatusNoContent, request, body)
}

func (v *visitor) me() server.Me {
	v.Helper()
	return decode[server.Me](v.ok("GET /api/me", ""))
}

// invite returns the path of an invitation.
func (v *visitor) invite(role core.Role) string {
	v.Helper()
	url := decode[map[string]string](v.ok("POST /api/household/invitations", `{"role":"`+string(role)+`"}`))["url"]
	return url[strings.Index(url, "/join/"):]
}

func (v *visitor) join(invitation, name string) *visitor {
	v.Helper()
	joined := v.with("Content-Type", "application/x-www-form-urlencoded")
	joined.want(http.StatusSeeOther, "POST "+invitation, "name="+name)
	return joined
}

func decode[T any](a answer) (value T) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.body), &value); err != nil {
		a.t.Fatalf("%v: %s", err, a.body)
	}
	return value
}

func (a answer) has(parts ...string) answer {
	a.t.Helper()
	for _, part := range parts {
		if !strings.Contains(a.body, part) {
			a.t.Errorf("%q is missing from %s", part, a.body)
		}
	}
	return a
}

func (a answer) lacks(parts ...string) answer {
	a.t.Helper()
	for _, part := range parts {
		if strings.Contains(a.body, part) {
			a.t.Errorf("%q is in %s", part, a.body)
		}
	}
	return a
}

func (a answer) events() (events []sse.Event) {
	a.t.Helper()
	equal(a.t, a.header.Get("Content-Type"), "text/event-stream")
	for e, err := range sse.Read(strings.NewReader(a.body), nil) {
		if err != nil {
			a.t.Fatal(err)
		}
		events = append(events, e)
	}
	return events
}

func types(events []sse.Event) string {
	var names []string
	for _, e := range events {
		names = append(names, e.Type)
	}
	return strings.Join(names, " ")
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

const (
	generate = "POST /api/agents/book/generate"
	stream   = "POST /api/agents/book/stream"
	hello    = `{"text":"Hello"}`
)

// hold scripts an answer that pauses after its pieces until release is called.
func (s *site) hold(pieces ...string) (reached <-chan struct{}, release func()) {
	there, released := make(chan struct{}), make(chan struct{})
	s.model.Add(kaoputest.Reply{Text: pieces, Then: func(ctx context.Context) error {
		close(there)
		select {
		case <-released:
		case <-ctx.Done():
		}
		return ctx.Err()
	}})
	return there, func() { close(released) }
}

// begin starts a turn, drops its stream, and returns its run.
func (v *visitor) begin() string {
	v.Helper()
	response, err := v.open(stream, strings.NewReader(hello))
	v.must(err)
	response.Body.Close()
	equal(v.T, response.StatusCode, http.StatusOK)
	return response.Header.Get("Kaopu-Run")
}

func scanText(rows *sql.Rows, text *string) error { return rows.Scan(text) }

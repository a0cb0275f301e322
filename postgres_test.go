package kaopu_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/need"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func postgresConfig(t *testing.T, model kaopu.Model) kaopu.Config {
	t.Setenv("KAOPU_TEST_DATABASE_URL", need.Env(t, "KAOPU_TEST_POSTGRES"))
	return kaoputest.Config(t, model)
}

// work does app's background work until the test ends.
func work(t *testing.T, app *kaopu.App) {
	done := make(chan error, 1)
	go func() { done <- app.Work(t.Context()) }()
	t.Cleanup(func() { check(t, <-done) })
}

func TestRiverCarriesARunThatItsReplicaLeft(t *testing.T) {
	reached, ended := make(chan struct{}), make(chan []kaopu.Event, 1)
	n := newNotebook(t, say("Half").Hang(reached), say("Whole."))
	n.config = postgresConfig(t, n.model)
	n.config.Lease = time.Second
	n.extra = []kaopu.Part{&kaopu.Extension{Value: core.Observer(func(_ context.Context, events []kaopu.Event) { ended <- events })}}
	n.open().start("", "Go on")
	replicas := []*kaopu.App{n.another(), n.another()}
	for _, replica := range replicas {
		work(t, replica)
	}
	<-reached
	check(t, n.Close())

	equal(t, "answer", shown(<-ended), "Whole.")
	var jobs int
	check(t, replicas[0].DB().Unscoped().QueryRow(n.ctx, `SELECT count(*) FROM river_job WHERE args->>'name' = 'takeOver'`).Scan(&jobs))
	equal(t, "River had a job for it", jobs > 0, true)
}

func TestRegisteredJobsRunOnEitherDatabase(t *testing.T) {
	ran := make(chan struct{})
	job := &kaopu.Job{Name: "sweep", Every: time.Hour, Run: func(context.Context) error { close(ran); return nil }}
	work(t, kaoputest.Open(t, kaoputest.Config(t, nil), job))
	<-ran
}

func TestAdoptingMovesAnInstallationWhole(t *testing.T) {
	n := newNotebook(t)
	n.config.DatabaseURL = ""
	saved := n.open().draft("", `{"text":"2027-01-02T03:04:05Z 中文"}`)
	receipt := n.confirm(saved)
	waiting := n.draft(saved.Thread, `{"text":"later"}`)
	old, dir := n.App, n.config.Dir
	n.config = postgresConfig(t, n.model)
	n.open()

	_, err := admin.Migrate(n.ctx, n.App, dir)
	contains(t, "error while SQLite is in use", fmt.Sprint(err), "stop it first")
	check(t, old.Close())
	_, err = admin.Migrate(n.ctx, n.App, dir)
	check(t, err)

	equal(t, "the old receipt", n.confirm(saved), receipt)
	n.confirm(waiting)
	equal(t, "notes", n.notes(), []string{"general: 2027-01-02T03:04:05Z 中文", "general: later"})
	n.model.Add(say("Yes."))
	n.ask(saved.Thread, "Do you remember?")
	contains(t, "history", n.lastPrompt(), "Note this down for me")

	_, err = admin.Migrate(n.ctx, n.App, dir)
	contains(t, "error the second time", fmt.Sprint(err), "name an empty database")
}

func TestAdoptingCopiesNothingIfATableIsMissing(t *testing.T) {
	n := newNotebook(t)
	n.config.DatabaseURL = ""
	n.confirm(n.open().draft("", `{"text":"kept"}`))
	check(t, n.Close())
	bare := kaoputest.Open(t, postgresConfig(t, nil))
	_, err := admin.Migrate(n.ctx, bare, n.config.Dir)
	contains(t, "error", fmt.Sprint(err), "PostgreSQL lacks it")
	threads, err := bare.Threads(n.ctx, core.ThreadFilter{})
	check(t, err)
	equal(t, "threads", len(threads), 0)
}

func TestACommitWhoseAnswerWasLostIsNotReadTwice(t *testing.T) {
	n := newNotebook(t, say("Once.")).open()
	result := n.ask("", "Say it once")
	// The text was stored in a chunk of its own, and then again with the rest.
	n.exec(`INSERT INTO kaopu_events VALUES ($1, 1, 1, 2, '[{"type":"text","text":"Once."}]')`, result.Thread)
	n.restart()
	again, err := n.run(result.Run).Result(n.ctx)
	check(t, err)
	equal(t, "text", again.Text, "Once.")
}

// loseCommitAnswer returns the URL of a proxy to a database. The first transaction
// whose SQL has marker is committed, and its connection is cut before the answer.
func loseCommitAnswer(t *testing.T, database, marker string) string {
	config, err := pgconn.ParseConfig(database)
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	network, address := pgconn.NetworkAddress(config.Host, config.Port)
	var done atomic.Bool
	relay := func(client net.Conn) {
		defer client.Close()
		server, err := net.Dial(network, address)
		if err != nil {
			return
		}
		defer server.Close()
		var cut atomic.Bool
		go func() {
			defer client.Close()
			pump(server, client, func([]byte) bool { return !cut.Load() })
		}()
		marked := false
		pump(client, server, func(sent []byte) bool {
			marked = marked || bytes.Contains(sent, []byte(marker))
			cut.Store(marked && bytes.Contains(sent, []byte("commit\x00")) && done.CompareAndSwap(false, true))
			return true
		})
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	proxied, err := url.Parse(database)
	check(t, err)
	query := proxied.Query()
	query.Del("host")
	query.Set("sslmode", "disable")
	proxied.Host, proxied.RawQuery = listener.Addr().String(), query.Encode()
	return proxied.String()
}

func pump(from io.Reader, to io.Writer, pass func([]byte) bool) {
	buffer := make([]byte, 64<<10)
	for n, err := from.Read(buffer); err == nil && pass(buffer[:n]); n, err = from.Read(buffer) {
		_, _ = to.Write(buffer[:n]) // The other direction sees a closed connection.
	}
}

func TestADraftWhoseCommitWasNotAnsweredIsStillShownOnce(t *testing.T) {
	n := newNotebook(t, kaoputest.Use("save", `{"text":"kept"}`), say("Here it is."))
	n.config = postgresConfig(t, n.model)
	n.config.DatabaseURL = loseCommitAnswer(t, n.config.DatabaseURL, "INSERT INTO kaopu_drafts")
	run := n.open().start("", "Note this down for me")

	var seen []kaopu.Event
	for last := ""; len(seen) == 0 || seen[len(seen)-1].Type != kaopu.EventFinish; {
		for e, err := range run.Events(n.ctx, last) { // A client resumes after an error.
			if err == nil {
				seen, last = append(seen, e), e.ID()
			}
		}
	}
	equal(t, "drafts shown", strings.Count(typesOf(seen), "draft"), 1)
	pending, err := n.Drafts(n.ctx, core.DraftFilter{State: kaopu.Pending, Limit: 10})
	check(t, err)
	equal(t, "drafts stored", len(pending), 1)
	equal(t, "text", shown(seen), onlyADraft)
}

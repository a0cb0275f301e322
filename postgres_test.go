package kaopu_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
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
	n.extra = []kaopu.Part{kaopu.Observer(func(_ context.Context, events []kaopu.Event) { ended <- events })}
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

	_, err := n.Adopt(n.ctx, dir)
	contains(t, "error while SQLite is in use", fmt.Sprint(err), "stop it first")
	check(t, old.Close())
	_, err = n.Adopt(n.ctx, dir)
	check(t, err)

	equal(t, "the old receipt", n.confirm(saved), receipt)
	n.confirm(waiting)
	equal(t, "notes", n.notes(), []string{"general: 2027-01-02T03:04:05Z 中文", "general: later"})
	n.model.Add(say("Yes."))
	n.ask(saved.Thread, "Do you remember?")
	contains(t, "history", n.lastPrompt(), "Note this down for me")

	_, err = n.Adopt(n.ctx, dir)
	contains(t, "error the second time", fmt.Sprint(err), "name an empty database")
}

func TestAdoptingCopiesNothingIfATableIsMissing(t *testing.T) {
	n := newNotebook(t)
	n.config.DatabaseURL = ""
	n.confirm(n.open().draft("", `{"text":"kept"}`))
	check(t, n.Close())
	bare := kaoputest.Open(t, postgresConfig(t, nil))
	_, err := bare.Adopt(n.ctx, n.config.Dir)
	contains(t, "error", fmt.Sprint(err), "PostgreSQL lacks it")
	threads, err := bare.Threads(n.ctx, "", kaopu.Page{})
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

//go:build unix

package chaos

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu/core"
)

// A fleet is three replicas on one PostgreSQL, under load.
type fleet struct {
	*installation
	postgres *cluster
	replicas []*replica
	// witness is a household outside the load, whose turns a test watches.
	witness *household
	held    int
}

func TestThreeReplicasUnderLoad(t *testing.T) {
	t.Parallel()
	f := &fleet{postgres: newCluster(t)}
	f.installation = install(t, t.TempDir(), f.postgres.url(), sized(2*time.Second, 10*time.Second))
	f.replicas = f.serve(3)
	households := f.households(sized(5, 25), f.replicas)
	f.witness = households[0]
	load := f.load(households[1:])
	for i := range sized(1, 5) {
		for _, mishap := range []func(*replica){f.stopElsewhere, f.kill, f.freeze, f.restartPostgres} {
			load.progress()
			mishap(f.replicas[i%3])
		}
	}
	load.finish(f.witness)
}

// hold starts turns on a replica, and returns when each is half answered. The
// turns go on after release, which waits until their connections have ended.
func (f *fleet) hold(on *replica) (turns []*turn, release func()) {
	s := &stall{process: on.name, release: make(chan struct{})}
	f.model.stall.Store(s)
	var halfway, connections sync.WaitGroup
	for range 4 {
		f.held++
		t := &turn{key: fmt.Sprint("held", f.held)}
		turns = append(turns, t)
		halfway.Add(1)
		reached := sync.OnceFunc(halfway.Done)
		t.seen = func() {
			if strings.Contains(t.text, "Four.") {
				reached()
			}
		}
		connections.Go(func() {
			_ = f.witness.follow(f.Context(), on, t) // A test may cut it.
			reached()
		})
	}
	halfway.Wait()
	return turns, func() {
		close(s.release)
		connections.Wait()
	}
}

// awaitHeld returns when no turn of the witness is under way.
func (f *fleet) awaitHeld() {
	eventually(f, "takeover", func() error {
		var active int
		err := f.postgres.query(`SELECT count(*) FROM kaopu_runs WHERE active = 1 AND tenant = 'home0'`, &active)
		if err == nil && active > 0 {
			return fmt.Errorf("%d runs have not ended", active)
		}
		return err
	})
}

func (f *fleet) complete(turns []*turn) {
	for _, t := range turns {
		must(f, f.witness.complete(f.Context(), t))
	}
}

func (f *fleet) stopElsewhere(holder *replica) {
	turns, release := f.hold(holder)
	other := f.replicas[0]
	if other == holder {
		other = f.replicas[1]
	}
	for _, t := range turns {
		must(f, f.witness.send(f.Context(), other, "POST /api/runs/"+t.run+"/stop", "", http.Header{}, func(io.Reader) error { return nil }))
	}
	release()
	for _, t := range turns {
		if t.status != core.StatusStopped || strings.Contains(t.text, "Six.") {
			f.Errorf("after a stop, run %s is %s and says %q", t.run, t.status, t.text)
		}
	}
}

func (f *fleet) kill(victim *replica) {
	turns, release := f.hold(victim)
	began := time.Now()
	victim.kill()
	f.awaitHeld()
	f.Logf("kill -9: its runs finished elsewhere in %.1f s, with a lease of %s", time.Since(began).Seconds(), f.lease)
	release()
	f.complete(turns)
	victim.start()
}

func (f *fleet) freeze(victim *replica) {
	turns, release := f.hold(victim)
	began := time.Now()
	victim.signal(syscall.SIGSTOP)
	f.awaitHeld()
	f.Logf("SIGSTOP: its runs finished elsewhere in %.1f s", time.Since(began).Seconds())
	before := f.witnessRows()
	victim.signal(syscall.SIGCONT)
	release()
	if after := f.witnessRows(); after != before {
		f.Errorf("the thawed replica wrote to its old runs: %s became %s", before, after)
	}
	f.complete(turns)
}

// witnessRows returns a digest of all that is stored for the witness's runs.
func (f *fleet) witnessRows() (digest string) {
	must(f, f.postgres.query(`SELECT count(*) || ' rows, ' || md5(string_agg(line, '' ORDER BY line)) FROM (
		SELECT r::text AS line FROM kaopu_runs r WHERE tenant = 'home0' UNION ALL
		SELECT t::text FROM kaopu_threads t WHERE tenant = 'home0' UNION ALL
		SELECT d::text FROM kaopu_drafts d WHERE tenant = 'home0' UNION ALL
		SELECT e::text FROM kaopu_events e JOIN kaopu_threads t ON t.id = e.thread WHERE tenant = 'home0') lines`, &digest))
	return digest
}

// restartPostgres lets turns reach their end while there is no database to store it.
func (f *fleet) restartPostgres(holder *replica) {
	turns, release := f.hold(holder)
	f.postgres.crash()
	var released sync.WaitGroup
	released.Go(release)
	time.Sleep(sized(f.lease/2, f.lease+time.Second))
	f.postgres.start()
	began := time.Now()
	f.awaitHeld()
	f.Logf("PostgreSQL restarted: the cut runs finished in %.1f s", time.Since(began).Seconds())
	released.Wait()
	f.complete(turns)
}

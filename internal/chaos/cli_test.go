//go:build unix

package chaos

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/need"
)

// A terminal asks and confirms with commands, on one thread.
type terminal struct {
	*ledger
	in     *installation
	thread string
}

func (c *terminal) ask(ctx context.Context) (result kaopu.Result, _ error) {
	output, err := c.in.output(ctx, c.tenant, "ask", "kitchen", question, "--thread", c.thread, "--json")
	if json.Unmarshal([]byte(output), &result) != nil || result.Status != core.StatusFinished {
		return result, errors.Join(err, errors.New("it printed no answer"))
	}
	c.thread, c.runs = result.Thread, append(c.runs, result.Run)
	return result, nil
}

func (c *terminal) confirm(ctx context.Context, draft kaopu.Draft) error {
	output, err := c.in.output(ctx, c.tenant, "confirm", draft.ID, "--hash", draft.Hash, "--json")
	var receipt kaopu.Receipt
	if json.Unmarshal([]byte(output), &receipt) != nil || receipt.ID == "" {
		return errors.Join(err, errors.New("it printed no receipt"))
	}
	must(c.in, c.acknowledge(receipt))
	return nil
}

// round asks and confirms undisturbed.
func (c *terminal) round() {
	result, err := c.ask(c.in.Context())
	must(c.in, err)
	must(c.in, c.confirm(c.in.Context(), result.Drafts[0]))
}

// A killer kills about every other command, mostly in its second half, where the writes are.
type killer struct {
	random *rand.Rand
	usual  time.Duration
	kills  int
}

// retry runs a command until it has printed its result.
func (k *killer) retry(t testing.TB, command func(context.Context) error) {
	for {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration((0.5+0.7*k.random.Float64())*float64(k.usual)))
		err := command(ctx)
		cancel()
		exit, exited := errors.AsType[*exec.ExitError](err)
		switch {
		case err == nil:
			k.usual = k.usual * 7 / 8
			return
		case exited && exit.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL:
			k.kills++
		case !errors.Is(err, context.DeadlineExceeded):
			t.Fatal(err)
		}
		k.usual = k.usual * 8 / 7
	}
}

func TestCommandsThatAreKilledAtRandomMoments(t *testing.T) {
	t.Parallel()
	in, random := install(t, t.TempDir(), "", 50*time.Millisecond), rand.New(rand.NewPCG(*seed, 0))
	asking, confirming := &killer{random: random, usual: 60 * time.Millisecond}, &killer{random: random, usual: 30 * time.Millisecond}
	// The first kills also fall on the creation of the database.
	var ledgers []*ledger
	for asking.kills+confirming.kills < sized(40, 1000) {
		c := &terminal{ledger: newLedger(fmt.Sprint("home", len(ledgers))), in: in}
		for range 4 {
			var result kaopu.Result
			asking.retry(t, func(ctx context.Context) (err error) { result, err = c.ask(ctx); return err })
			for range 2 {
				confirming.retry(t, func(ctx context.Context) error { return c.confirm(ctx, result.Drafts[0]) })
			}
		}
		c.round()
		ledgers = append(ledgers, c.ledger)
	}
	t.Logf("%d kills of ask and %d of confirm", asking.kills, confirming.kills)
	in.audit(ledgers...)
}

func TestAFullDiskIsReportedAndLosesNothing(t *testing.T) {
	t.Parallel()
	disk := t.TempDir()
	need.Command(t, "mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk)
	t.Cleanup(func() { need.Command(t, "umount", disk) })
	in := install(t, filepath.Join(disk, "data"), "", 50*time.Millisecond)
	c := &terminal{ledger: newLedger("home"), in: in}
	c.round()

	refusals, ballast := 0, filepath.Join(disk, "ballast")
	refused := func(err error) {
		if err == nil {
			return
		}
		if refusals++; !strings.Contains(err.Error(), "disk is full") {
			t.Errorf("the error does not name its cause: %v", err)
		}
	}
	// With ever more room, the disk runs out at ever later points of a command.
	for room := int64(0); room <= 256<<10; room += sized[int64](32<<10, 4<<10) {
		result, err := c.ask(t.Context())
		must(t, err)
		if err := os.WriteFile(ballast, make([]byte, 16<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("filling the disk: %v", err)
		}
		filled, err := os.Stat(ballast)
		must(t, err)
		must(t, os.Truncate(ballast, filled.Size()-room))

		refused(c.confirm(t.Context(), result.Drafts[0]))
		_, err = c.ask(t.Context())
		refused(err)
		must(t, os.Remove(ballast))
		must(t, c.confirm(t.Context(), result.Drafts[0]))
	}
	if refusals == 0 {
		t.Error("no command ran out of room")
	}
	c.round()
	in.audit(c.ledger)
}

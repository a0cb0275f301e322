//go:build unix

package chaos

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/store"
)

func TestWaitingWorkflowsThatAreKilledAtRandomMoments(t *testing.T) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { killShops(t, "") })
	t.Run("PostgreSQL", func(t *testing.T) { killShops(t, newCluster(t).url()) })
}

// killShops kills two shops on one database again and again, lets a third finish their orders, and audits those.
func killShops(t *testing.T, database string) {
	dir, began := t.TempDir(), time.Now()
	s, err := openShop(dir, database)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	var killers sync.WaitGroup
	for i := range uint64(2) {
		random := rand.New(rand.NewPCG(*seed, 2+i))
		killers.Go(func() {
			for range sized(6, 250) {
				killShop(t, dir, database, time.Duration(random.Int64N(int64(800*time.Millisecond))))
				// As if it had died between starting a scheduled run and noting that.
				err := s.Engine().Store.System().WriteJournal(t.Context(), func(ctx context.Context, c store.Conn) error {
					_, err := c.Exec(ctx, `UPDATE kaopu_schedules SET fired = fired - 120000`)
					return err
				})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	killers.Wait()
	working, stop := context.WithCancel(t.Context())
	worked := make(chan error)
	go func() { worked <- s.Work(working) }()
	settled := func() error {
		open, err := s.attend()
		if err == nil && open > 0 {
			err = fmt.Errorf("%d runs are open", open)
		}
		return err
	}
	eventually(t, "the last orders", settled)
	stop()
	must(t, <-worked)
	eventually(t, "the last scheduled run", settled)
	s.audit(t, began)
}

func killShop(t *testing.T, dir, database string, after time.Duration) {
	var said bytes.Buffer
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stderr = []string{shopVariable + "=" + dir, "KAOPU_DATABASE_URL=" + database}, &said
	out, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		t.Error(err)
		return
	}
	bufio.NewScanner(out).Scan()
	time.Sleep(after)
	_, _ = cmd.Process.Kill(), cmd.Wait() // How it ended is checked next.
	if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
		t.Errorf("the shop ended by itself:\n%s", &said)
	}
}

// audit checks that each order was paid for once and packed once, and that each minute had one scheduled run.
func (s *shop) audit(t *testing.T, began time.Time) {
	paid, paidErr := s.paid()
	packed, packedErr := s.packed()
	orders, err := s.Runs(customer, core.RunFilter{Name: "order", Page: core.Page{Limit: 100_000}})
	must(t, errors.Join(paidErr, packedErr, err))
	givenUp := 0
	for _, order := range orders {
		var name named
		var payments, packings int
		for _, d := range order.Drafts {
			if must(t, json.Unmarshal(d.Content, &name)); d.Action == "pay" && d.Receipt != nil && d.Receipt.By == "mia" {
				payments++
			}
		}
		for _, receipt := range order.Receipts {
			if receipt.Action == "pack" {
				packings++
			}
		}
		switch {
		case order.Error != nil && strings.Contains(order.Error.Message, "given up") && paid[name.Name] <= 1 && packed[name.Name] <= 3:
			givenUp++
		case order.Status != core.StatusFinished || payments != 1 || paid[name.Name] != 1 || packings != 3 || packed[name.Name] != 3:
			t.Errorf("order %s is %s (%v), with %d payments for %d receipts, and %d items for %d",
				order.Run, order.Status, order.Error, paid[name.Name], payments, packed[name.Name], packings)
		}
	}
	samples, err := s.Runs(kaopu.WithCaller(t.Context(), robot), core.RunFilter{Kind: core.KindAction, Page: core.Page{Limit: 1000}})
	must(t, err)
	minutes := int(time.Since(began.Truncate(time.Minute))/time.Minute) + 1
	if len(samples) == 0 || len(samples) > minutes || packed["sample"] > len(samples) {
		t.Errorf("%d minutes had %d scheduled runs, with %d effects", minutes, len(samples), packed["sample"])
	}
	if len(orders) == givenUp {
		t.Error("no order was completed, so nothing was tested")
	}
	t.Logf("%d orders, of which %d were given up after repeated crashes; %d scheduled runs", len(orders), givenUp, len(samples))
}

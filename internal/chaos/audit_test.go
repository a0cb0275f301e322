//go:build unix

package chaos

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A ledger is what one tenant has been told is stored.
type ledger struct {
	tenant string
	// runs holds each acknowledged turn, and receipts each receipt by its draft.
	runs     []string
	receipts map[string]kaopu.Receipt
}

func newLedger(tenant string) *ledger {
	return &ledger{tenant: tenant, receipts: map[string]kaopu.Receipt{}}
}

func (l *ledger) context() context.Context {
	return kaopu.WithCaller(context.Background(), kaopu.Caller{User: "me", Tenant: l.tenant, Debug: true})
}

// acknowledge records a receipt, which must equal any earlier one for its draft.
func (l *ledger) acknowledge(r kaopu.Receipt) error {
	earlier, repeated := l.receipts[r.Draft]
	if repeated && (earlier.ID != r.ID || earlier.Run != r.Run || !earlier.At.Equal(r.At)) {
		return fmt.Errorf("one draft has two receipts: %+v and %+v", earlier, r)
	}
	l.receipts[r.Draft] = r
	return nil
}

// open opens the installation's data for reading.
func (in *installation) open() *kaopu.App {
	app, err := kaopu.Open(context.Background(), kaopu.Config{Dir: in.dir, DatabaseURL: in.database})
	must(in, err)
	in.Cleanup(func() { must(in, app.Close()) })
	return app
}

// audit compares what is stored with what the tenants were told.
func (in *installation) audit(ledgers ...*ledger) {
	in.Helper()
	app := in.open()
	var turns, givenUp, effects int
	for _, l := range ledgers {
		for _, id := range l.runs {
			if !in.auditRun(app, l, id) {
				givenUp++
			}
		}
		turns += len(l.runs)
		effects += in.auditEffects(app, l)
	}
	if in.database == "" {
		var verdict string
		must(in, app.DB().Unscoped().QueryRow(in.Context(), `SELECT * FROM pragma_integrity_check`).Scan(&verdict))
		if verdict != "ok" {
			in.Errorf("the database is damaged: %s", verdict)
		}
	}
	if effects == 0 {
		in.Error("nothing was confirmed, so nothing was tested")
	}
	in.Logf("%d acknowledged turns, of which %d were given up after repeated crashes; %d effects", turns, givenUp, effects)
}

// auditRun checks that a turn is whole and happened once. It returns false if it was given up.
func (in *installation) auditRun(app *kaopu.App, l *ledger, id string) bool {
	run, err := app.Run(l.context(), id)
	must(in, err)
	var result kaopu.Result
	eventually(in, "run "+id, func() error {
		if result, err = run.Result(l.context()); err == nil && (result.Status == core.StatusQueued || result.Status == core.StatusRunning) {
			return errors.New("it has not ended")
		}
		return err
	})
	finishes := 0
	for e, err := range run.Events(l.context(), "") {
		must(in, err)
		if finishes > 0 {
			in.Errorf("run %s has a %s event after its finish", id, e.Type)
		}
		if e.Type == kaopu.EventFinish {
			finishes++
		}
	}
	givenUp := result.Error != nil && strings.Contains(result.Error.Error(), "given up")
	whole := result.Status == core.StatusFinished && len(result.Drafts) == 1 && isOneAnswer(result.Text)
	if result.Question != question || finishes != 1 || len(result.Drafts) > 1 || !whole && !givenUp {
		in.Errorf("run %s is %s (%v) with %d finishes and %d drafts: %q, %q", id, result.Status, result.Error, finishes, len(result.Drafts), result.Question, result.Text)
	}
	return !givenUp
}

func isOneAnswer(text string) bool {
	return strings.HasPrefix(text, answer) && strings.Count(text, "One.") == 1 && strings.Count(text, "Ten.") == 1
}

// auditEffects checks that there is one egg for each receipt, and returns how many there are.
func (in *installation) auditEffects(app *kaopu.App, l *ledger) int {
	for id, told := range l.receipts {
		draft, err := app.Draft(l.context(), id)
		must(in, err)
		if draft.State != kaopu.Committed {
			in.Errorf("receipt %s was lost: its draft is %s", told.ID, draft.State)
		}
	}
	output, err := in.output(in.Context(), l.tenant, "tool", "readPantry")
	must(in, err)
	var pantry struct {
		Items []struct {
			Amount string `json:"amount"`
		} `json:"items"`
	}
	must(in, json.Unmarshal([]byte(output), &pantry))
	eggs := 0
	for _, item := range pantry.Items {
		n, err := strconv.Atoi(item.Amount)
		must(in, err)
		eggs += n
	}
	if eggs != len(l.receipts) {
		in.Errorf("%s has %d eggs for %d receipts", l.tenant, eggs, len(l.receipts))
	}
	return eggs
}

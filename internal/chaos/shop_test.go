//go:build unix

package chaos

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// shopVariable makes the test binary a shop, on the data folder that it names.
const shopVariable = "KAOPU_CHAOS_SHOP"

var (
	customer = kaopu.WithCaller(context.Background(), kaopu.Caller{User: "ada", Tenant: "shop"})
	manager  = kaopu.WithCaller(context.Background(), kaopu.Caller{User: "mia", Tenant: "shop", Role: kaopu.RoleOwner})
	robot    = kaopu.Caller{User: "robot", Tenant: "shop", Zone: "UTC"}
)

// A named is any input or answer of the shop's.
type named struct {
	Name string `json:"name"`
}

// A shop takes orders that use every kind of wait. An order sleeps, asks its customer, has an
// agent's child draft an outside payment, awaits a manager and a signal, and packs three items.
type shop struct {
	*kaopu.App
	// payments is the other system. It has a file for each order and idempotency key.
	payments string
}

func openShop(dir, database string) (*shop, error) {
	s := &shop{payments: filepath.Join(dir, "payments")}
	same := func(_ context.Context, n named) (named, error) { return n, nil }
	pay := &kaopu.Action[named, named, named]{Name: "pay", Draft: same,
		Approval: func(context.Context, named) kaopu.Approval { return kaopu.Approval{Role: kaopu.RoleOwner} },
		Outside: &kaopu.Outside[named, named]{
			Send: func(_ context.Context, key string, n named) (named, error) {
				return n, os.WriteFile(filepath.Join(s.payments, n.Name+"."+key), nil, 0o600)
			},
			Lookup: func(_ context.Context, key string, n named) (named, bool, error) {
				_, err := os.Stat(filepath.Join(s.payments, n.Name+"."+key))
				return n, err == nil, nil
			}}}
	pack := &kaopu.Action[named, named, named]{Name: "pack", Draft: same,
		Approval: func(context.Context, named) kaopu.Approval { return kaopu.Approval{Rule: "paid for"} },
		Commit: func(ctx context.Context, tx kaopu.Tx, n named) (named, error) {
			_, err := tx.Exec(ctx, `INSERT INTO shop_packed VALUES ($tenant, $1)`, n.Name)
			return n, err
		}}
	calling := func(tool, field string) kaopu.Model {
		return kaopu.Rules(tool, func(_ context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
			if len(req.Exchange) > 0 {
				return "", nil
			}
			return "", []kaopu.ToolCall{kaopu.Calling(tool, map[string]string{field: req.Question})}
		})
	}
	billing := &kaopu.Agent{Name: "billing", Tools: []kaopu.Callable{pay}, Offline: calling("pay", "name")}
	desk := &kaopu.Agent{Name: "desk", Tools: []kaopu.Callable{billing.AsTool()}, Offline: calling("billing", "task")}
	stocked := &kaopu.Signal[named]{Name: "stocked"}
	order := &kaopu.Workflow[named, []kaopu.Draft]{Name: "order",
		Steps: []kaopu.Step{{Name: "nap"}, {Name: "ask"}, {Name: "bill"}, {Name: "approve"}, {Name: "stock"}, {Name: "pack"}},
		Run: func(ctx context.Context, in named) ([]kaopu.Draft, error) {
			if err := kaopu.Sleep(ctx, "nap", 30*time.Millisecond); err != nil {
				return nil, err
			}
			if _, err := kaopu.AskUser[named](ctx, "ask", in.Name, 0); err != nil {
				return nil, err
			}
			bill, err := kaopu.Do(ctx, "bill", func(ctx context.Context) (kaopu.Result, error) {
				return s.Ask(ctx, kaopu.Ask{Agent: "desk", Text: in.Name})
			})
			if err != nil {
				return nil, err
			}
			if _, err := kaopu.Await(ctx, "approve", bill.Drafts[0].ID); err != nil {
				return nil, err
			}
			if _, err := stocked.Await(ctx, "stock", in.Name, 0); err != nil {
				return nil, err
			}
			return kaopu.Map(ctx, "pack", []named{in, in, in}, 2, pack.Propose)
		}}
	tables := &kaopu.Tables{Name: "shop", Migrations: fstest.MapFS{"001_shop.sql": {
		Data: []byte("-- +goose Up\nCREATE TABLE shop_packed (tenant TEXT NOT NULL, name TEXT NOT NULL);")}}}
	everyMinute := &kaopu.Schedule{Name: "sample", Cron: "* * * * *", Caller: robot,
		Start: func(ctx context.Context) (*kaopu.Run, error) {
			return s.Call(ctx, "pack", kaopu.JSON(`{"name":"sample"}`))
		}}
	err := os.MkdirAll(s.payments, 0o700)
	if err == nil {
		s.App, err = kaopu.Open(customer, kaopu.Config{Dir: dir, DatabaseURL: database, Lease: 300 * time.Millisecond},
			tables, desk, pack, stocked, order, everyMinute)
	}
	return s, err
}

// runShop takes orders and attends to them, until the process is killed.
func runShop(dir, database string) error {
	s, err := openShop(dir, database)
	if err != nil {
		return err
	}
	go func() { panic(s.Work(context.Background())) }()
	fmt.Println("open")
	for i := 0; ; i++ {
		waiting, err := s.attend()
		if err == nil && waiting < 6 {
			_, err = s.Call(customer, "order", kaopu.JSON(fmt.Sprintf(`{"name":"%d-%d"}`, time.Now().UnixNano(), i)))
		}
		if err != nil {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// attend plays the customer, the manager and the warehouse once, and returns how many orders wait.
func (s *shop) attend() (int, error) {
	questions, err := s.Questions(customer)
	for _, q := range questions {
		err = errors.Join(err, s.Answer(customer, q.ID, kaopu.JSON(`{"name":"Ada"}`)))
	}
	inbox, inboxErr := s.Drafts(manager, core.DraftFilter{State: kaopu.Pending, Inbox: true})
	for _, d := range inbox {
		if _, refusal := s.Confirm(manager, d.ID, d.Hash); kaopu.CodeOf(refusal) != core.Unsettled {
			err = errors.Join(err, refusal)
		}
	}
	// An order is stocked once it is paid for, which may be before or after it begins to wait for that.
	paid, paidErr := s.paid()
	packed, packedErr := s.packed()
	for name := range paid {
		if packed[name] == 0 {
			err = errors.Join(err, s.Signal(manager, "stocked", name, kaopu.JSON(`{"name":"warehouse"}`)))
		}
	}
	var open int
	countErr := s.DB().QueryRow(customer, `SELECT count(*) FROM kaopu_runs WHERE tenant = $tenant AND (active = 1 OR status = 'waiting')`).Scan(&open)
	return open, errors.Join(err, inboxErr, paidErr, packedErr, countErr)
}

// paid counts the payments of each order.
func (s *shop) paid() (map[string]int, error) {
	files, err := os.ReadDir(s.payments)
	counts := map[string]int{}
	for _, file := range files {
		counts[file.Name()[:len(file.Name())-len(filepath.Ext(file.Name()))]]++
	}
	return counts, err
}

// packed counts the packed items of each order.
func (s *shop) packed() (map[string]int, error) {
	names, err := kaopu.Select(customer, s.DB(), func(rows *sql.Rows, name *string) error { return rows.Scan(name) },
		`SELECT name FROM shop_packed WHERE tenant = $tenant`)
	counts := map[string]int{}
	for _, name := range names {
		counts[name]++
	}
	return counts, err
}

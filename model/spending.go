package model

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu"
)

// Spending is what models have used. A model with no price adds only to Tokens.
type Spending struct {
	Tokens int64       `json:"tokens"`
	Cost   kaopu.Money `json:"cost"`
}

// A Month is the spending since the first of the month, in the caller's time zone.
type Month struct {
	// Tenant is that of the caller's tenant, and All that of the whole installation.
	Tenant Spending `json:"tenant"`
	All    Spending `json:"all"`
}

// Month returns this month's spending, including that of conversations that have been deleted.
func (c *Setup) Month(ctx context.Context) (m Month, _ error) {
	if err := c.meter.store(ctx, c.db); err != nil {
		return m, err
	}
	caller := kaopu.CallerOf(ctx)
	now := time.Now().In(caller.Now().Location())
	first := time.Date(now.Year(), now.Month(), 1, 0, 0, 0, 0, now.Location())
	read := func(tenant string, s *Spending) error {
		return c.db.QueryRow(ctx, `SELECT CAST(coalesce(sum(tokens), 0) AS BIGINT), CAST(coalesce(sum(cost), 0) AS BIGINT)
			FROM kaopu_model_usage WHERE tenant = $1 AND began >= $2`, tenant, first.UnixMilli()).Scan(&s.Tokens, &s.Cost)
	}
	if err := read(caller.Tenant, &m.Tenant); err != nil {
		return m, err
	}
	return m, read(allTenants, &m.All)
}

// allTenants is the tenant under which the installation's total is stored.
const allTenants = ""

// usagePeriod is short enough that a month starts with a period in every time zone.
const usagePeriod = 15 * time.Minute

// A meter adds up model calls in memory, so that a turn waits for no further write.
type meter struct {
	mu sync.Mutex
	// unstored is by tenant.
	unstored map[string]Spending
}

// count is a hook around each model call.
func (m *meter) count(ctx context.Context, req *kaopu.Request, next kaopu.Model) iter.Seq2[kaopu.Chunk, error] {
	return func(yield func(kaopu.Chunk, error) bool) {
		for chunk, err := range next.Stream(ctx, req) {
			if r := chunk.Reply; r != nil && r.Usage.Input+r.Usage.Output > 0 {
				s := Spending{int64(r.Usage.Input + r.Usage.Output), next.Info().Price.Of(r.Usage)}
				m.add(map[string]Spending{kaopu.CallerOf(ctx).Tenant: s, allTenants: s})
			}
			if !yield(chunk, err) {
				return
			}
		}
	}
}

func (m *meter) add(spent map[string]Spending) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.unstored == nil {
		m.unstored = map[string]Spending{}
	}
	for tenant, s := range spent {
		sum := m.unstored[tenant]
		m.unstored[tenant] = Spending{sum.Tokens + s.Tokens, sum.Cost + s.Cost}
	}
}

// store adds what has been counted to the database, or else keeps it for the next time.
func (m *meter) store(ctx context.Context, db kaopu.DB) error {
	m.mu.Lock()
	spent := m.unstored
	m.unstored = nil
	m.mu.Unlock()
	if spent == nil {
		return nil
	}
	err := db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		for _, tenant := range slices.Sorted(maps.Keys(spent)) { // Replicas lock the rows in the same order.
			_, err := tx.Exec(ctx, `INSERT INTO kaopu_model_usage VALUES ($1, $2, $3, $4) ON CONFLICT (tenant, began) DO UPDATE
				SET tokens = kaopu_model_usage.tokens + excluded.tokens, cost = kaopu_model_usage.cost + excluded.cost`,
				tenant, time.Now().Truncate(usagePeriod).UnixMilli(), spent[tenant].Tokens, int64(spent[tenant].Cost))
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		m.add(spent)
	}
	return err
}

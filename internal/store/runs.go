package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"
	"time"
)

// A RunID is a run's place on its thread, counting from 1.
type RunID struct {
	Thread string
	Pos    int
}

func (id RunID) String() string { return id.Thread + "-" + strconv.Itoa(id.Pos) }

// ParseRunID reverses String. What it cannot read names no run.
func ParseRunID(s string) RunID {
	thread, pos, _ := strings.Cut(s, "-")
	n, _ := strconv.Atoi(pos)
	return RunID{thread, n}
}

// The statuses that storage tells apart. Any other is final.
const (
	Queued  = "queued"
	Running = "running"
	Waiting = "waiting"
)

// A Run is a row of the runs table.
type Run struct {
	RunID
	Scope
	Kind, Name, Status string
	// Version identifies the code of a workflow or a skill.
	Version string
	// Epoch rises with each takeover, and fences the appends of earlier holders.
	Epoch   int
	Crashes int
	Stop    bool
	// Replaced marks a turn that an edit has taken out of its conversation.
	Replaced bool
	// Starter is the id of the run whose code started this one, if any did.
	Starter string
	// Lapsed reports that it is queued or running, and that nobody holds it.
	Lapsed bool
}

// Code names the code that the run needs.
func (r Run) Code() string { return CodeName(r.Name, r.Version) }

const (
	unheld     = `NOT EXISTS (SELECT 1 FROM kaopu_leases l WHERE l.holder = r.holder AND l.expires > $now)`
	selectRuns = `SELECT r.thread, r.pos, r.tenant, r.owner, r.kind, r.name, r.version, r.status, r.epoch, r.crashes, r.stop, r.replaced,
		coalesce(r.starter, ''), r.active = 1 AND ` + unheld + ` FROM kaopu_runs r `
	ownRun = `r.tenant = $tenant AND r.owner = $user `
)

func scanRun(rows *sql.Rows, r *Run) error {
	return rows.Scan(&r.Thread, &r.Pos, &r.Tenant, &r.User, &r.Kind, &r.Name, &r.Version, &r.Status, &r.Epoch, &r.Crashes, &r.Stop, &r.Replaced, &r.Starter, &r.Lapsed)
}

// A NewRun describes a run to admit.
type NewRun struct {
	// Starter is as in [Run].
	Starter string

	// Thread is empty for a new thread, which then gets Agent and Title.
	Thread, Agent, Title string
	// NewThread is the id of that new thread, if it has been chosen already.
	NewThread           string
	Kind, Name, Version string
	// Status is Running, or a final one. A run that must wait its turn is Queued.
	Status  string
	Holder  string
	Request string
	First   Chunk
}

// Opening returns the run as it is if it opens its thread.
func (n *NewRun) Opening(scope Scope) Run {
	if n.Thread == "" && n.NewThread == "" {
		n.NewThread = NewID()
	}
	return Run{RunID: RunID{cmp.Or(n.Thread, n.NewThread), 1}, Scope: scope, Kind: n.Kind, Name: n.Name, Version: n.Version,
		Status: n.Status, Epoch: 1, Starter: n.Starter}
}

// Admit adds a run to the end of its thread, with its first events. If the
// scope has used n.Request before, it returns that run and false instead.
func (c Conn) Admit(ctx context.Context, n NewRun) (run Run, admitted bool, err error) {
	if n.Request != "" {
		if err := c.lockTenant(ctx); err != nil {
			return run, false, err
		}
		run, err := c.RequestedRun(ctx, n.Request)
		if !errors.Is(err, ErrNotFound) {
			return run, false, err
		}
	}
	run = n.Opening(c.scope)
	now := time.Now().UnixMilli()
	if n.Thread == "" {
		_, err = c.Exec(ctx, `INSERT INTO kaopu_threads (id, tenant, owner, agent, title, runs, updated)
			VALUES ($1, $tenant, $user, $2, $3, 1, $4)`, run.Thread, n.Agent, n.Title, now)
	} else {
		err = c.queue(ctx, &run, now)
	}
	if err != nil {
		return run, false, err
	}
	var request any
	if n.Request != "" {
		request = n.Request
	}
	_, err = c.Exec(ctx, `INSERT INTO kaopu_runs (thread, pos, tenant, owner, kind, name, created, status, active, holder, request, version, starter)
		VALUES ($1, $2, $tenant, $user, $3, $4, $5, $6, $7, $8, $9, $10, nullif($11, ''))`,
		run.Thread, run.Pos, n.Kind, n.Name, now, run.Status, active(run.Status), n.Holder, request, n.Version, n.Starter)
	if err != nil {
		return run, false, err
	}
	_, err = c.Unscoped().Exec(ctx, `INSERT INTO kaopu_events (thread, pos, epoch, upto, payload) VALUES ($1, $2, 1, $3, $4)`,
		run.Thread, run.Pos, n.First.Upto, n.First.Payload)
	return run, true, err
}

// queue gives run the next place on its thread.
func (c Conn) queue(ctx context.Context, run *Run, now int64) error {
	changed, err := c.Exec(ctx, `UPDATE kaopu_threads SET runs = runs + 1, updated = $2
		WHERE id = $1 AND tenant = $tenant AND owner = $user`, run.Thread, now)
	if err := orNone(changed, err, ErrNotFound); err != nil {
		return err
	}
	var busy bool
	err = c.QueryRow(ctx, `SELECT runs, EXISTS (SELECT 1 FROM kaopu_runs WHERE thread = $1 AND active = 1)
		FROM kaopu_threads WHERE id = $1 AND tenant = $tenant`, run.Thread).Scan(&run.Pos, &busy)
	if busy && run.Status == Running {
		run.Status = Queued
	}
	return err
}

func active(status string) int {
	if status == Queued || status == Running {
		return 1
	}
	return 0
}

// Spending is what model calls used.
type Spending struct{ Tokens, Cost int64 }

// SetStatus changes a run's status, unless it has been taken over. A run that
// is no longer active loses its holder, and one that ends keeps what it spent.
func (c Conn) SetStatus(ctx context.Context, id RunID, epoch int, status string, spent Spending) error {
	query, args := `UPDATE kaopu_runs SET status = $4`, []any{id.Thread, id.Pos, epoch, status}
	switch {
	case status == Waiting:
		query += `, active = 0, holder = ''`
	case active(status) == 0:
		query += `, active = 0, holder = '', stop = 0, ended = $5, tokens = $6, cost = $7`
		args = append(args, time.Now().UnixMilli(), spent.Tokens, spent.Cost)
	}
	changed, err := c.Exec(ctx, query+` WHERE thread = $1 AND pos = $2 AND epoch = $3 AND tenant = $tenant`, args...)
	return orNone(changed, err, ErrFenced)
}

// Run returns one of the scope's runs.
func (c Conn) Run(ctx context.Context, id RunID) (Run, error) {
	return first(Select(ctx, c, scanRun, selectRuns+`WHERE `+ownRun+`AND r.thread = $1 AND r.pos = $2`, id.Thread, id.Pos))
}

// Ahead returns the active runs before id on its thread, in order.
func (c Conn) Ahead(ctx context.Context, id RunID) ([]Run, error) {
	return Select(ctx, c, scanRun, selectRuns+`WHERE `+ownRun+`AND r.active = 1 AND r.thread = $1 AND r.pos < $2 ORDER BY r.pos`,
		id.Thread, id.Pos)
}

// RequestedRun returns the scope's run that has this idempotency key.
func (c Conn) RequestedRun(ctx context.Context, request string) (Run, error) {
	return first(Select(ctx, c, scanRun, selectRuns+`WHERE `+ownRun+`AND r.request = $1`, request))
}

package store

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/kaopu-go/kaopu/core"
)

// A Draft is a row of the drafts table. Once committed it is the receipt too.
type Draft struct {
	ID string
	Scope
	Thread, Run string
	Action      string
	Version     int
	Hash        string
	Content     string
	Summary     string
	Price       int64
	Caller      string
	Expires     int64
	// Request is a direct command's idempotency key. It is not read back.
	Request string
	// RequestHash identifies the input that came with the key.
	RequestHash string

	State    core.DraftState
	Reason   string
	Holder   string
	Attempts int
	Decided  int64
	Decision string
	Result   string
	// Held reports that Holder's lease is good.
	Held bool
}

// Public returns the draft as it stands now, with its receipt if it is committed.
func (d Draft) Public() core.Draft {
	draft := core.Draft{ID: d.ID, Hash: d.Hash, Action: d.Action, Content: core.JSON(d.Content), State: d.State,
		Summary: d.Summary, Price: core.Money(d.Price), Reason: d.Reason, Run: d.Run, Thread: d.Thread, Expires: time.UnixMilli(d.Expires).UTC()}
	if draft.State == core.Pending && !time.Now().Before(draft.Expires) {
		draft.State = core.Expired
	}
	if draft.State == core.Committed {
		draft.Receipt = &core.Receipt{ID: "r" + d.ID, Draft: d.ID, Run: d.Decision, Action: d.Action,
			At: time.UnixMilli(d.Decided).UTC(), Result: core.JSON(d.Result)}
	}
	return draft
}

const (
	selectDrafts = `SELECT id, tenant, owner, thread, run, action, version, hash, content, summary, price, caller, expires,
		state, reason, holder, attempts, decided, decision, result, request_hash, NOT ` + unheld + ` FROM kaopu_drafts r WHERE `
	ownDrafts = selectDrafts + ownRun
)

func scanDraft(rows *sql.Rows, d *Draft) error {
	return rows.Scan(&d.ID, &d.Tenant, &d.User, &d.Thread, &d.Run, &d.Action, &d.Version, &d.Hash, &d.Content, &d.Summary,
		&d.Price, &d.Caller, &d.Expires, &d.State, &d.Reason, &d.Holder, &d.Attempts, &d.Decided, &d.Decision, &d.Result, &d.RequestHash, &d.Held)
}

// AddDraft stores a new draft for the scope, unless the scope has used its Request.
func (c Conn) AddDraft(ctx context.Context, d Draft) error {
	_, err := c.Exec(ctx, `INSERT INTO kaopu_drafts
		(id, tenant, owner, thread, run, action, version, hash, content, summary, price, caller, expires, state, request, request_hash)
		VALUES ($1, $tenant, $user, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, nullif($13, ''), $14)
		ON CONFLICT (tenant, owner, request) WHERE request IS NOT NULL DO NOTHING`,
		d.ID, d.Thread, d.Run, d.Action, d.Version, d.Hash, d.Content, d.Summary, d.Price, d.Caller, d.Expires, string(d.State), d.Request, d.RequestHash)
	return err
}

// UpdateDraft stores where a draft stands. Call it in the [Conn.Write] that read it.
func (c Conn) UpdateDraft(ctx context.Context, d Draft) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_drafts
		SET state = $2, reason = $3, holder = $4, attempts = $5, decided = $6, decision = $7, result = $8, caller = $9
		WHERE id = $1 AND tenant = $tenant`, d.ID, string(d.State), d.Reason, d.Holder, d.Attempts, d.Decided, d.Decision, d.Result, d.Caller)
	return err
}

// Draft returns one of the scope's drafts.
func (c Conn) Draft(ctx context.Context, id string) (Draft, error) {
	return first(Select(ctx, c, scanDraft, ownDrafts+`AND id = $1`, id))
}

// RequestedDraft returns the scope's draft that has this idempotency key.
func (c Conn) RequestedDraft(ctx context.Context, request string) (Draft, error) {
	return first(Select(ctx, c, scanDraft, ownDrafts+`AND request = $1`, request))
}

// ThreadDrafts returns a thread's latest drafts in state, or in any if it is
// empty, newest first.
func (c Conn) ThreadDrafts(ctx context.Context, thread string, state core.DraftState, limit int) ([]Draft, error) {
	// The concatenations keep SQLite on the thread's index.
	return Select(ctx, c, scanDraft, selectDrafts+`thread = $1 AND tenant || '' = $tenant AND owner || '' = $user
		AND ($2 = '' OR state = $2) ORDER BY id DESC LIMIT $3`, thread, string(state), limit)
}

// Drafts returns the scope's drafts that f selects. Those that have expired are not pending.
func (c Conn) Drafts(ctx context.Context, f core.DraftFilter) ([]Draft, error) {
	const last = "zzzzzzzzzzzzzzzzzzzz"
	var expiresAfter int64
	if f.State == core.Pending {
		expiresAfter = time.Now().UnixMilli()
	}
	_, limit := bounds(core.Page{Limit: f.Limit})
	return Select(ctx, c, scanDraft, ownDrafts+`AND state = $1 AND expires > $2 AND id < $3 ORDER BY id DESC LIMIT $4`,
		string(f.State), expiresAfter, cmp.Or(f.After, last), limit)
}

// Unsettled returns every tenant's outside writes that nobody is attending to:
// those cut off, and those of unknown outcome that were confirmed after a time.
func (c Conn) Unsettled(ctx context.Context, after int64) ([]Draft, error) {
	return Select(ctx, c, scanDraft, selectDrafts+`state IN ('committing', 'unknown') AND (state = 'committing' OR decided > $1)
		AND `+unheld+` ORDER BY state, id LIMIT 1000`, after)
}

// Spent sums the prices that the scope has confirmed: in the drafts of one run,
// and since a time.
func (c Conn) Spent(ctx context.Context, run string, since int64) (inRun, sinceThen int64, err error) {
	err = c.QueryRow(ctx, `SELECT coalesce(sum(CASE WHEN run = $1 AND run <> '' THEN price END), 0), coalesce(sum(CASE WHEN decided > $2 THEN price END), 0)
		FROM kaopu_drafts WHERE tenant = $tenant AND owner = $user AND state IN ('committing', 'committed', 'unknown') AND price > 0`,
		run, since).Scan(&inRun, &sinceThen)
	return inRun, sinceThen, err
}

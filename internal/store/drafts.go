package store

import (
	"cmp"
	"context"
	"database/sql"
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

	State, Reason string
	Holder        string
	Attempts      int
	Decided       int64
	Decision      string
	Result        string
	// Held reports that Holder's lease is good.
	Held bool
}

const (
	selectDrafts = `SELECT id, tenant, owner, thread, run, action, version, hash, content, summary, price, caller, expires,
		state, reason, holder, attempts, decided, decision, result, NOT ` + unheld + ` FROM kaopu_drafts r WHERE `
	ownDrafts = selectDrafts + ownRun
)

func scanDraft(rows *sql.Rows, d *Draft) error {
	return rows.Scan(&d.ID, &d.Tenant, &d.User, &d.Thread, &d.Run, &d.Action, &d.Version, &d.Hash, &d.Content, &d.Summary,
		&d.Price, &d.Caller, &d.Expires, &d.State, &d.Reason, &d.Holder, &d.Attempts, &d.Decided, &d.Decision, &d.Result, &d.Held)
}

// AddDraft stores a new draft for the scope, unless the scope has used its Request.
func (c Conn) AddDraft(ctx context.Context, d Draft) error {
	_, err := c.Exec(ctx, `INSERT INTO kaopu_drafts
		(id, tenant, owner, thread, run, action, version, hash, content, summary, price, caller, expires, state, request)
		VALUES ($1, $tenant, $user, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, nullif($13, ''))
		ON CONFLICT (tenant, owner, request) WHERE request IS NOT NULL DO NOTHING`,
		d.ID, d.Thread, d.Run, d.Action, d.Version, d.Hash, d.Content, d.Summary, d.Price, d.Caller, d.Expires, d.State, d.Request)
	return err
}

// UpdateDraft stores where a draft stands. Call it in the [Conn.Write] that read it.
func (c Conn) UpdateDraft(ctx context.Context, d Draft) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_drafts
		SET state = $2, reason = $3, holder = $4, attempts = $5, decided = $6, decision = $7, result = $8, caller = $9
		WHERE id = $1 AND tenant = $tenant`, d.ID, d.State, d.Reason, d.Holder, d.Attempts, d.Decided, d.Decision, d.Result, d.Caller)
	return err
}

// RedactDraft stores the texts of any draft in the tenant.
func (c Conn) RedactDraft(ctx context.Context, d Draft) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_drafts SET state = $2, content = $3, summary = $4, result = $5
		WHERE id = $1 AND tenant = $tenant`, d.ID, d.State, d.Content, d.Summary, d.Result)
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
func (c Conn) ThreadDrafts(ctx context.Context, thread, state string, limit int) ([]Draft, error) {
	// The concatenations keep SQLite on the thread's index.
	return Select(ctx, c, scanDraft, selectDrafts+`thread = $1 AND tenant || '' = $tenant AND owner || '' = $user
		AND ($2 = '' OR state = $2) ORDER BY id DESC LIMIT $3`, thread, state, limit)
}

// Drafts returns the scope's drafts in state that expire after a time, newest first.
func (c Conn) Drafts(ctx context.Context, state string, expiresAfter int64, limit int) ([]Draft, error) {
	return Select(ctx, c, scanDraft, ownDrafts+`AND state = $1 AND expires > $2 ORDER BY id DESC LIMIT $3`, state, expiresAfter, limit)
}

// Committed returns the scope's committed drafts that are older than the one with
// the id after, or than any if it is empty, newest first.
func (c Conn) Committed(ctx context.Context, after string, limit int) ([]Draft, error) {
	const last = "zzzzzzzzzzzzzzzzzzzz"
	return Select(ctx, c, scanDraft, ownDrafts+`AND state = 'committed' AND id < $1 ORDER BY id DESC LIMIT $2`, cmp.Or(after, last), limit)
}

// DraftsWith returns the tenant's drafts whose content or summary matches a LIKE pattern.
func (c Conn) DraftsWith(ctx context.Context, pattern string) ([]Draft, error) {
	return Select(ctx, c, scanDraft, selectDrafts+`tenant = $tenant AND (content LIKE $1 ESCAPE '\' OR summary LIKE $1 ESCAPE '\')`, pattern)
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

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
	// Approver is the role that decides, Rule the rule that does, and Decider the approver who has.
	Approver      core.Role
	Rule, Decider string
	// GoesOn marks a draft whose outcome starts another turn.
	GoesOn bool

	State    core.DraftState
	Reason   string
	Holder   string
	Attempts int
	Decided  int64
	// Decision is the run that recorded the outcome, or that superseded the draft.
	Decision string
	Result   string
	// Retry is when an outside write is tried again. Unsent reports that it is known not to have happened.
	Retry  int64
	Unsent bool
	// Doubted reports that some try has ended without an answer, so that it may still arrive.
	Doubted bool
	// Held reports that Holder's lease is good.
	Held bool
	// Awaited reports that some run waits for its outcome.
	Awaited bool
}

// MayHaveWritten reports whether the draft's write has been made, or may have been.
func (d Draft) MayHaveWritten() bool {
	return d.State == core.Committed || d.State == core.Committing || d.State == core.Unknown
}

// Erased reports whether only the draft's price is left, because its thread has been deleted.
func (d Draft) Erased() bool { return d.Content == "null" }

// Public returns the draft as it stands now, with its receipt if it is committed.
func (d Draft) Public() core.Draft {
	draft := core.Draft{ID: d.ID, Hash: d.Hash, Action: d.Action, Content: jsonOf(d.Content), State: d.State,
		Requester: d.User, Approver: d.Approver, Summary: d.Summary, Price: core.Money(d.Price), Reason: d.Reason, Run: d.Run, Thread: d.Thread, Expires: time.UnixMilli(d.Expires).UTC()}
	if draft.State == core.Pending && !time.Now().Before(draft.Expires) {
		draft.State = core.Expired
	}
	if d.State == core.Rejected {
		draft.RejectedBy = d.Decider
	}
	draft.Unsent = d.Unsent && d.State == core.Committing
	if draft.State == core.Committed {
		draft.Receipt = &core.Receipt{ID: "r" + d.ID, Draft: d.ID, Run: d.Decision, Action: d.Action,
			At: time.UnixMilli(d.Decided).UTC(), Result: jsonOf(d.Result), Rule: d.Rule}
		if d.Rule == "" {
			draft.Receipt.By = cmp.Or(d.Decider, d.User)
		}
	}
	return draft
}

// jsonOf returns nil for an empty column, since nil encodes as null and an empty value does not encode.
func jsonOf(column string) core.JSON {
	if column == "" {
		return nil
	}
	return core.JSON(column)
}

const (
	selectDrafts = `SELECT id, tenant, owner, thread, run, action, version, hash, content, summary, price, caller, expires,
		state, reason, holder, attempts, decided, decision, result, request_hash, approver, rule, decider, retry, unsent = 1,
		goes_on = 1, doubted = 1, NOT ` + unheld + `, EXISTS (SELECT 1 FROM kaopu_waits w WHERE w.awaits = r.id) FROM kaopu_drafts r WHERE `
	ownDrafts = selectDrafts + ownRun
)

func scanDraft(rows *sql.Rows, d *Draft) error {
	return rows.Scan(&d.ID, &d.Tenant, &d.User, &d.Thread, &d.Run, &d.Action, &d.Version, &d.Hash, &d.Content, &d.Summary,
		&d.Price, &d.Caller, &d.Expires, &d.State, &d.Reason, &d.Holder, &d.Attempts, &d.Decided, &d.Decision, &d.Result, &d.RequestHash,
		&d.Approver, &d.Rule, &d.Decider, &d.Retry, &d.Unsent, &d.GoesOn, &d.Doubted, &d.Held, &d.Awaited)
}

// AddDraft stores a new draft for the scope, unless the scope has used its Request.
func (c Conn) AddDraft(ctx context.Context, d Draft) error {
	_, err := c.Exec(ctx, `INSERT INTO kaopu_drafts
		(id, tenant, owner, thread, run, action, version, hash, content, summary, price, caller, expires, state, request, request_hash, approver, rule, goes_on)
		VALUES ($1, $tenant, $user, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, nullif($13, ''), $14, $15, $16, $17)
		ON CONFLICT (tenant, owner, request) WHERE request IS NOT NULL DO NOTHING`,
		d.ID, d.Thread, d.Run, d.Action, d.Version, d.Hash, d.Content, d.Summary, d.Price, d.Caller, d.Expires, string(d.State), d.Request, d.RequestHash,
		string(d.Approver), d.Rule, bit(d.GoesOn))
	return err
}

// UpdateDraft stores where a draft stands, and wakes the runs that wait for its outcome. Call it
// in the [Conn.Write] that read it.
func (c Conn) UpdateDraft(ctx context.Context, d Draft) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_drafts SET state = $2, reason = $3, holder = $4, attempts = $5, decided = $6, decision = $7,
		result = $8, caller = $9, decider = $10, retry = $11, unsent = $12, doubted = $13 WHERE id = $1 AND tenant = $tenant`,
		d.ID, string(d.State), d.Reason, d.Holder, d.Attempts, d.Decided, d.Decision, d.Result, d.Caller, d.Decider, d.Retry, bit(d.Unsent), bit(d.Doubted))
	if err != nil || d.State == core.Pending || d.State == core.Committing {
		return err
	}
	return c.wake(ctx, d.ID)
}

// MoveDraft gives a draft whose thread has been deleted another, with which it is erased in turn.
func (c Conn) MoveDraft(ctx context.Context, id, thread string) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_drafts SET thread = $2, run = '' WHERE id = $1 AND tenant = $tenant`, id, thread)
	return err
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// toApprove selects other people's drafts that the role in $1 decides.
const toApprove = selectDrafts + `tenant = $tenant AND approver <> '' AND approver = $1 AND owner <> $user `

// DraftToApprove returns another user's draft, if that role decides it.
func (c Conn) DraftToApprove(ctx context.Context, id string, role core.Role) (Draft, error) {
	return first(Select(ctx, c, scanDraft, toApprove+`AND id = $2`, string(role), id))
}

// WithdrawRequests supersedes the scope's drafts that wait for someone else's approval, or whose
// expiry would start a turn.
func (c Conn) WithdrawRequests(ctx context.Context) error {
	waiting, err := Select(ctx, c, scanDraft, ownDrafts+`AND state = 'pending' AND (approver <> '' OR goes_on = 1)`)
	for _, d := range waiting {
		if d.State = core.Superseded; err == nil {
			err = c.UpdateDraft(ctx, d)
		}
	}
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

// Drafts returns the scope's drafts that f selects, or its inbox for that role. Those that have
// expired are not pending.
func (c Conn) Drafts(ctx context.Context, f core.DraftFilter, role core.Role) ([]Draft, error) {
	const last = "zzzzzzzzzzzzzzzzzzzz"
	var expiresAfter int64
	if f.State = cmp.Or(f.State, core.Pending); f.State == core.Pending {
		expiresAfter = time.Now().UnixMilli()
	}
	_, limit := bounds(core.Page{Limit: f.Limit})
	if f.Inbox {
		return Select(ctx, c, scanDraft, toApprove+`AND state = $2 AND expires > $3 AND id < $4 ORDER BY id DESC LIMIT $5`,
			string(role), string(f.State), expiresAfter, cmp.Or(f.After, last), limit)
	}
	return Select(ctx, c, scanDraft, ownDrafts+`AND state = $1 AND expires > $2 AND id < $3 ORDER BY id DESC LIMIT $4`,
		string(f.State), expiresAfter, cmp.Or(f.After, last), limit)
}

// Unsettled returns every tenant's outside writes that nobody is attending to:
// those cut off, and those of unknown outcome that were confirmed after a time.
func (c Conn) Unsettled(ctx context.Context, after int64) ([]Draft, error) {
	return Select(ctx, c, scanDraft, selectDrafts+`state IN ('committing', 'unknown') AND (state = 'committing' OR decided > $1)
		AND retry <= $now AND `+unheld+` ORDER BY state, id LIMIT 1000`, after)
}

// Overdue returns every tenant's drafts that have expired, and whose agents have yet to go on.
func (c Conn) Overdue(ctx context.Context) ([]Draft, error) {
	return Select(ctx, c, scanDraft, selectDrafts+`state = 'pending' AND goes_on = 1 AND expires <= $1 ORDER BY expires LIMIT 1000`, time.Now().UnixMilli())
}

// Spent sums the prices that the scope has confirmed: in the drafts of one run,
// and since a time.
func (c Conn) Spent(ctx context.Context, run string, since int64) (inRun, sinceThen int64, err error) {
	err = c.QueryRow(ctx, `SELECT coalesce(sum(CASE WHEN run = $1 AND run <> '' THEN price END), 0), coalesce(sum(CASE WHEN decided > $2 THEN price END), 0)
		FROM kaopu_drafts WHERE tenant = $tenant AND owner = $user AND state IN ('committing', 'committed', 'unknown') AND price > 0`,
		run, since).Scan(&inRun, &sinceThen)
	return inRun, sinceThen, err
}

package drafts

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// ErrNotAPerson refuses a decision from within a run.
var ErrNotAPerson = core.Errorf(core.Forbidden, "only a person decides on a draft: a tool, a step or a model cannot")

// Submit carries out a person's direct command: it drafts and commits at once. Within a
// run, only Agent.Prepare can do so. Outside one, a repeat with the same idempotency key
// has the first one's outcome.
func (desk *Desk) Submit(ctx context.Context, action string, input core.JSON) (_ core.Draft, err error) {
	c, err := desk.Tools.Find(action)
	s := runs.ScopeOf(ctx)
	switch {
	case s != nil && !s.Direct:
		return core.Draft{}, ErrNotAPerson
	case err != nil:
		return core.Draft{}, err
	case c.Action == nil:
		return core.Draft{}, core.Errorf(core.Invalid, "%s is a %s, not an action", action, c.Kind)
	}
	defer fault.Contain(ctx, action, &err)
	input = tool.OrEmpty(input)
	if err := c.Check(ctx, input); err != nil {
		return core.Draft{}, err
	}
	if s != nil {
		d, err := Propose(s.EnterToSubmit(ctx, s.NextKey(ctx, c.Name)), c, input)
		if err == nil && d.Receipt == nil {
			err = whyNoReceipt(ctx, d)
		}
		return d, err
	}
	return desk.submit(ctx, c, input)
}

// submit carries out a direct command outside any run.
func (desk *Desk) submit(ctx context.Context, c *tool.Callable, input core.JSON) (core.Draft, error) {
	ctx, key, err := runs.TakeKey(ctx)
	if err != nil {
		return core.Draft{}, err
	}
	var d store.Draft
	conn, request := desk.Runs.Store.For(ctx), requestHash(input)
	content, err := c.Action.Draft(ctx, input)
	if err == nil {
		d, err = newDraft(ctx, c, content, store.RunID{})
	}
	if err == nil {
		if d.Request = key; key != "" {
			d.RequestHash = request
		}
		err = conn.WriteJournal(ctx, func(ctx context.Context, c store.Conn) error { return c.AddDraft(ctx, d) })
	}
	if key != "" {
		// A repeat may fail to draft, now that the first has changed the data.
		if first, lookupErr := conn.RequestedDraft(ctx, key); !errors.Is(lookupErr, store.ErrNotFound) {
			d, err = first, lookupErr
		}
	}
	switch {
	case err != nil:
		return core.Draft{}, err
	case d.Action != c.Name || d.RequestHash != "" && d.RequestHash != request:
		return core.Draft{}, say.Error(ctx, core.Invalid, "keyReused")
	case d.Approver != "" && d.Public().State == core.Pending:
		d.Scope = store.ScopeOf(ctx)
		return core.Draft{}, whyNoReceipt(ctx, d.Public())
	}
	return desk.confirm(ctx, d.ID, d.Hash, true)
}

// requestHash identifies an input, whatever its spacing and the order of its members.
func requestHash(input core.JSON) string {
	input = input.Clone()
	_ = input.Format(jsontext.ReorderRawObjects(true)) // It has been checked.
	hash := sha256.Sum256(input)
	return hex.EncodeToString(hash[:16])
}

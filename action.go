package kaopu

import (
	"context"
	"errors"
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/drafts"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// An Action is a write in two halves. Draft works out the Content, exactly what
// would change. Only a confirmation of that content commits it: the requester's, unless
// Approval says otherwise.
// In follows the rules of a [Tool]'s input.
type Action[In, Content, Out any] struct {
	Name        string
	Description string
	// Schema is as for a [Tool].
	Schema JSON
	// Version is part of a draft's hash. Raise it when Content changes meaning,
	// and pending drafts are refused.
	Version int
	// Allow is checked when drafting and again when committing. Nil allows
	// every caller but a viewer.
	Allow func(Caller) bool
	// Claims are backed by its receipts, as [Saved] is, which need not be listed.
	Claims []*Claim

	// Draft only reads. It fills in every default, and puts in the content
	// whatever it assumed about the data.
	Draft func(ctx context.Context, in In) (Content, error)
	// Summary words the content for the person who decides, in Markdown.
	Summary func(ctx context.Context, c Content) string
	// Price is shown in the draft, and counts against the App's [Budget].
	Price func(c Content) Money
	// Replaces reports whether a new draft revises an older pending one on the
	// same thread, which is then superseded. Nil means never.
	Replaces func(newer, older Content) bool
	// Approval says from the content who decides, and by when: someone else by role, or a rule.
	// It binds direct commands too. Nil leaves each draft to its requester, for 24 hours.
	Approval func(ctx context.Context, c Content) Approval
	// Rejected tells the user what a rejection means. The default says that
	// nothing was changed.
	Rejected Text
	// Report optionally words the result, in Markdown, for someone who has confirmed the
	// draft and needs more than "saved", such as a grade. See [App.Report].
	Report func(ctx context.Context, out Out) string

	// Direct reports whether the user's own message, [Turn.Question], is a direct command
	// for exactly this content, as an answer typed to an exercise is. An agent's call then
	// commits at once. It must judge by the user's words, never the model's. Nil means never.
	Direct func(ctx context.Context, c Content) bool
	// Brief optionally words the result of such a command for a model, in fewer tokens than its JSON.
	Brief func(ctx context.Context, out Out) string

	// Recheck runs at the confirmation, before its transaction, and has 30 seconds. It is
	// the place to ask another system whether the draft still holds. Its errors count as
	// those of Verify do.
	Recheck func(ctx context.Context, c Content) error
	// Verify runs in the confirmation's transaction, before anything is written
	// or sent. It returns a [Stale] error if what the draft assumed has changed.
	Verify func(ctx context.Context, c Content) error
	// Redraft makes the fresh draft that replaces a stale one. It is optional.
	Redraft func(ctx context.Context, stale Content) (Content, error)

	// Commit writes through tx, in the same transaction as the receipt, so it
	// takes effect once. It makes no network call and has five seconds. An
	// [Error] fails the draft, unless it is Forbidden, OverBudget or Unavailable;
	// those and any other error leave it pending.
	// An action has either Commit or Outside.
	Commit  func(ctx context.Context, tx Tx, c Content) (Out, error)
	Outside *Outside[Content, Out]
}

// Outside is a write to another system. The intent is durable before Send runs. Through an
// outage [App.Work] tries again, at growing intervals, for 24 hours. Meanwhile the draft is
// committing, and can be withdrawn whenever the write is known not to have happened.
type Outside[Content, Out any] struct {
	// Send makes the write, and has five minutes. The key is the same for every
	// attempt at one draft. An [Error] means that the write certainly did not
	// happen, and fails the draft, unless its code is [core.TryLater]. Any other error
	// leaves the outcome open.
	Send func(ctx context.Context, key string, c Content) (Out, error)
	// Lookup asks the other system whether the write happened, when a crash or
	// an error left that open. If it did not, Send is tried again a few seconds later, so
	// return an error while a request may still be on its way. Without Lookup
	// the draft becomes unknown, and nothing is sent again.
	Lookup func(ctx context.Context, key string, c Content) (out Out, found bool, err error)
	// Record optionally notes the result in the receipt's transaction. If it fails three
	// times, that is logged, and the receipt is stored without it.
	Record func(ctx context.Context, tx Tx, c Content, out Out) error
}

// Propose makes a draft from within a run, such as in a step of a skill.
func (a *Action[In, Content, Out]) Propose(ctx context.Context, in In) (draft Draft, err error) {
	err = call(ctx, a.callable(), &in, &draft)
	return draft, err
}

// Submit is [App.Submit] with types.
func (a *Action[In, Content, Out]) Submit(ctx context.Context, app *App, in In) (out Out, err error) {
	err = submit(ctx, app, a.Name, &in, &out)
	return out, err
}

// submit takes pointers to the input and the output.
func submit(ctx context.Context, app *App, name string, in, out any) error {
	input, err := codec.Encode(in)
	if err != nil {
		return err
	}
	receipt, err := app.Submit(ctx, name, input)
	if err != nil {
		return err
	}
	return json.Unmarshal(receipt.Result, out, codec.Options)
}

func (a *Action[In, Content, Out]) register(_ context.Context, app *App) error {
	return app.add(a.callable())
}

func (a *Action[In, Content, Out]) callable() *tool.Callable {
	c := tool.New(a, core.KindAction, a.Name, a.Description, a.Draft)
	c.Allow, c.Claims, c.Declared, c.Action = a.Allow, a.Claims, a.Schema, &tool.Action{Version: a.Version, Rejected: a.Rejected}
	c.Action.Report = tool.BriefOnJSON(a.Report)
	f := &actionFuncs{summary: a.Summary, price: a.Price, replaces: a.Replaces, approval: a.Approval, direct: a.Direct,
		recheck: a.Recheck, verify: a.Verify, redraft: a.Redraft, commit: a.Commit, brief: a.Brief}
	if o := a.Outside; o != nil {
		f.send, f.lookup, f.record = o.Send, o.Lookup, o.Record
	}
	f.complete(c)
	return c
}

// actionFuncs holds the functions of an Action and its Outside, whatever their types.
type actionFuncs struct {
	name    string
	content reflect.Type

	summary, price, replaces, approval, direct tool.Func
	recheck, verify, redraft, commit, brief    tool.Func
	send, lookup, record                       tool.Func
}

func (f *actionFuncs) briefDraft(ctx context.Context, d Draft) string {
	if brief := tool.BriefOnJSON(f.brief); brief != nil && d.Receipt != nil {
		return brief(ctx, d.Receipt.Result)
	}
	return drafts.Brief(ctx, d)
}

// complete turns the Callable of an action's Draft function into that of the action. An optional function that is nil stays nil.
func (f *actionFuncs) complete(c *tool.Callable) {
	f.name, f.content = c.Name, c.Out
	c.Out, c.Brief = reflect.TypeFor[Draft](), tool.BriefOnJSON(f.briefDraft)
	if tool.IsNil(f.commit) == tool.IsNil(f.send) {
		c.Problem = errors.New("it needs either Commit or Outside.Send")
	}
	e := c.Action
	e.Draft, e.Describe, e.Verify = c.Run, f.describe, f.checkOnJSON(f.verify)
	c.Run = tool.OnJSON(f.name, func(ctx context.Context, input JSON) (Draft, error) {
		return drafts.Propose(ctx, c, input)
	})
	if !tool.IsNil(f.direct) {
		e.Direct = func(ctx context.Context, content JSON) bool {
			typed, err := tool.Decode(f.content, content)
			return err == nil && tool.Result[bool](f.direct, ctx, typed)
		}
	}
	if !tool.IsNil(f.replaces) {
		e.Replaces = func(newer, older JSON) bool {
			n, newerErr := tool.Decode(f.content, newer)
			o, olderErr := tool.Decode(f.content, older)
			return newerErr == nil && olderErr == nil && tool.Result[bool](f.replaces, n, o)
		}
	}
	if !tool.IsNil(f.recheck) {
		e.Recheck = f.checkOnJSON(f.recheck)
	}
	if !tool.IsNil(f.redraft) {
		e.Redraft = tool.OnJSON(f.name, f.redraft)
	}
	e.Commit = func(ctx context.Context, conn store.Conn, content JSON) (JSON, error) {
		return tool.CallOnJSON(ctx, f.name, f.commit, content, Tx{conn: conn})
	}
	if !tool.IsNil(f.send) {
		e.Send = func(ctx context.Context, key string, content JSON) (JSON, error) {
			return tool.CallOnJSON(ctx, f.name, f.send, content, key)
		}
	}
	if !tool.IsNil(f.lookup) {
		e.Lookup = f.lookupOnJSON
	}
	if !tool.IsNil(f.record) {
		e.Record = f.recordOnJSON
	}
}

func (f *actionFuncs) describe(ctx context.Context, content JSON) (tool.Terms, error) {
	c, err := tool.Decode(f.content, content)
	if err != nil {
		return tool.Terms{}, err
	}
	return tool.Terms{
		Summary:  tool.Result[string](f.summary, ctx, c),
		Price:    max(tool.Result[Money](f.price, c), 0),
		Approval: tool.Result[Approval](f.approval, ctx, c),
	}, nil
}

// checkOnJSON refuses content that no longer reads as a Content, and then calls check if it is not nil.
func (f *actionFuncs) checkOnJSON(check tool.Func) func(context.Context, JSON) error {
	return func(ctx context.Context, content JSON) (err error) {
		defer fault.Contain(ctx, f.name, &err)
		c, err := tool.Decode(f.content, content)
		switch {
		case err != nil:
			return say.Error(ctx, Conflict, "changed", f.name)
		case tool.IsNil(check):
			return nil
		}
		_, err = tool.Call(check, ctx, c)
		return err
	}
}

func (f *actionFuncs) lookupOnJSON(ctx context.Context, key string, content JSON) (_ JSON, err error) {
	defer fault.Contain(ctx, f.name, &err)
	c, err := tool.Decode(f.content, content)
	if err != nil {
		return nil, err
	}
	results, err := tool.Call(f.lookup, ctx, key, c)
	out, found := results[0], results[1].Bool()
	if err != nil || !found {
		return nil, err
	}
	return codec.Encode(out.Interface())
}

func (f *actionFuncs) recordOnJSON(ctx context.Context, conn store.Conn, content, result JSON) error {
	c, contentErr := tool.Decode(f.content, content)
	out, resultErr := tool.Decode(reflect.TypeOf(f.send).Out(0), result)
	if err := errors.Join(contentErr, resultErr); err != nil {
		return err
	}
	_, err := tool.Call(f.record, ctx, Tx{conn: conn}, c, out)
	return err
}

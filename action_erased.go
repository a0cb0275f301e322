package kaopu

import (
	"context"
	"errors"
	"reflect"
)

// An action is an [Action] with its types erased. Content reaches each function
// from its stored JSON, so what is shown, hashed and committed is one value.
// Optional functions are nil if the Action's are.
type action struct {
	version  int
	rejected Text
	draft    func(ctx context.Context, input JSON) (content JSON, err error)
	describe func(ctx context.Context, content JSON) (summary string, price Money, err error)
	replaces func(newer, older JSON) bool
	verify   func(ctx context.Context, content JSON) error
	redraft  func(ctx context.Context, stale JSON) (JSON, error)
	commit   func(ctx context.Context, tx Tx, content JSON) (JSON, error)
	send     func(ctx context.Context, key string, content JSON) (JSON, error)
	// lookup returns nil if the write did not happen.
	lookup func(ctx context.Context, key string, content JSON) (JSON, error)
	record func(ctx context.Context, tx Tx, content, result JSON) error
}

func (a *Action[In, Content, Out]) register(_ context.Context, app *App) error {
	return app.add(a.callable())
}

func (a *Action[In, Content, Out]) callable() *callable {
	c := newCallable(a, KindAction, a.Name, a.Description, a.Draft)
	c.allow, c.claims, c.declared, c.out = a.Allow, a.Claims, a.Schema, reflect.TypeFor[Draft]()
	if (a.Commit == nil) == (a.Outside == nil || a.Outside.Send == nil) {
		c.problem = errors.New("it needs either Commit or Outside.Send")
	}
	c.action, c.brief = a.erased(c.run), eraseBrief(briefDraft)
	c.run = func(ctx context.Context, input JSON) (JSON, error) {
		s := scopeOf(ctx)
		if s == nil {
			return nil, Errorf(Invalid, "a draft of %s can be made only within a run: use App.Call", a.Name)
		}
		draft, err := s.propose(ctx, c, input, EventDraft)
		if err != nil {
			return nil, err
		}
		return encode(draft)
	}
	return c
}

func (a *Action[In, Content, Out]) erased(draft func(context.Context, JSON) (JSON, error)) *action {
	e := &action{version: a.Version, rejected: a.Rejected, draft: draft}
	e.describe = func(ctx context.Context, content JSON) (summary string, price Money, err error) {
		c, err := decode[Content](content)
		if err == nil && a.Summary != nil {
			summary = a.Summary(ctx, c)
		}
		if err == nil && a.Price != nil {
			price = max(a.Price(c), 0)
		}
		return summary, price, err
	}
	if a.Replaces != nil {
		e.replaces = func(newer, older JSON) bool {
			n, newerErr := decode[Content](newer)
			o, olderErr := decode[Content](older)
			return newerErr == nil && olderErr == nil && a.Replaces(n, o)
		}
	}
	e.verify = func(ctx context.Context, content JSON) error {
		c, err := decode[Content](content)
		if err != nil {
			return phrases().Changed.errorf(ctx, Conflict, a.Name)
		}
		if a.Verify == nil {
			return nil
		}
		return a.Verify(ctx, c)
	}
	if a.Redraft != nil {
		e.redraft = erase(a.Name, a.Redraft)
	}
	if a.Commit != nil {
		e.commit = eraseWith(a.Name, a.Commit)
	}
	if a.Outside != nil {
		a.Outside.erase(a.Name, e)
	}
	return e
}

func (o *Outside[Content, Out]) erase(name string, e *action) {
	e.send = eraseWith(name, o.Send)
	if o.Lookup != nil {
		e.lookup = func(ctx context.Context, key string, content JSON) (_ JSON, err error) {
			defer contain(ctx, name, &err)
			c, err := decode[Content](content)
			if err != nil {
				return nil, err
			}
			out, found, err := o.Lookup(ctx, key, c)
			if err != nil || !found {
				return nil, err
			}
			return encode(out)
		}
	}
	if o.Record != nil {
		e.record = func(ctx context.Context, tx Tx, content, result JSON) error {
			c, contentErr := decode[Content](content)
			out, resultErr := decode[Out](result)
			if err := errors.Join(contentErr, resultErr); err != nil {
				return err
			}
			return o.Record(ctx, tx, c, out)
		}
	}
}

// eraseWith is erase for a function with one more argument. It contains panics.
func eraseWith[Arg, In, Out any](name string, run func(context.Context, Arg, In) (Out, error)) func(context.Context, Arg, JSON) (JSON, error) {
	return func(ctx context.Context, arg Arg, input JSON) (_ JSON, err error) {
		defer contain(ctx, name, &err)
		return erase(name, func(ctx context.Context, in In) (Out, error) { return run(ctx, arg, in) })(ctx, input)
	}
}

package kaopu

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/drafts"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/schema"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// The functions in this file are steps that wait. Until the wait is over each returns an error,
// which the workflow must return in turn. The run then rests in storage, where it takes no
// memory, and starts over from its journal when it is woken. Waking by time needs [App.Work].

func await[T any](ctx context.Context, step string, fn func(context.Context) (T, error)) (none T, _ error) {
	if err := runs.MayWait(ctx); err != nil {
		return none, err
	}
	return Do(ctx, step, fn)
}

// Await is a step that waits for the decision on a draft, and returns the draft once it is
// no longer pending or committing. While it waits it returns an error, which the workflow
// must return in turn. The run then rests in storage until the decision or the draft's expiry.
func Await(ctx context.Context, step, draft string) (Draft, error) {
	return await(ctx, step, func(ctx context.Context) (Draft, error) { return runs.AwaitDraft(ctx, draft) })
}

// Sleep is a step that ends d after it is first reached, across restarts. It waits as [Await] does.
func Sleep(ctx context.Context, step string, d time.Duration) error {
	_, err := await(ctx, step, func(ctx context.Context) (struct{}, error) { return struct{}{}, runs.AwaitTime(ctx, d) })
	return err
}

// AskUser is a step that puts a question to the run's own user, and waits as [Await] does.
// The app shows a form for the struct T, and [App.Answer] takes the answer. It returns nil if
// none came within timeout. A timeout of zero waits for good.
func AskUser[T any](ctx context.Context, step, question string, timeout time.Duration) (*T, error) {
	s, err := schema.Of(reflect.TypeFor[T]())
	if err != nil || !s.IsObject() {
		return nil, fmt.Errorf("step %s: an answer must be a struct with a JSON form, not %s", step, reflect.TypeFor[T]())
	}
	usable := func(answer JSON) error {
		_, err := codec.Decode[T](answer)
		return err
	}
	return awaitPayload[T](ctx, step, func(ctx context.Context) (JSON, error) { return runs.AwaitAnswer(ctx, question, s, usable, timeout) })
}

func awaitPayload[T any](ctx context.Context, step string, wait func(context.Context) (JSON, error)) (*T, error) {
	return await(ctx, step, func(ctx context.Context) (*T, error) {
		payload, err := wait(ctx)
		if err != nil || payload == nil {
			return nil, err
		}
		return codec.Decode[*T](payload)
	})
}

// Questions lists the latest 50 questions that wait for the caller's answer, newest first.
func (a *App) Questions(ctx context.Context) ([]core.Question, error) {
	return a.engine.Runs.Questions(ctx)
}

// Answer answers one of the caller's [App.Questions]. A repeat of the same answer
// does nothing. Another answer, or one that comes too late, is a [Conflict].
func (a *App) Answer(ctx context.Context, question string, answer JSON) error {
	if runs.ScopeOf(ctx) != nil {
		return drafts.ErrNotAPerson
	}
	return a.engine.Runs.Answer(ctx, question, tool.OrEmpty(answer))
}

// A Signal is news from outside that workflows can wait for, such as a webhook's "delivered".
// Each one is about a subject, such as a parcel's number, and is a fact of the whole tenant:
// it is stored once, and every run that waits for it gets it, even if it came first.
type Signal[T any] struct {
	Name        string
	Description string
	// Allow says who may send it. Nil allows only owners.
	Allow func(Caller) bool
}

func (s *Signal[T]) register(_ context.Context, a *App) (err error) {
	c := tool.New(s, "signal", s.Name, s.Description, func(_ context.Context, payload T) (T, error) { return payload, nil })
	if c.Allow = s.Allow; s.Allow == nil {
		c.Allow = func(caller Caller) bool { return caller.Role == RoleOwner }
	}
	_, err = a.engine.Signals.Register(c)
	return err
}

// Await is a step that waits for the signal about subject, as [Await] does for a decision. It
// returns the payload, or nil if none came within timeout. A timeout of zero waits for good.
func (s *Signal[T]) Await(ctx context.Context, step, subject string, timeout time.Duration) (*T, error) {
	return awaitPayload[T](ctx, step, func(ctx context.Context) (JSON, error) {
		if err := checkSubject(subject); err != nil {
			return nil, err
		}
		return runs.AwaitSignal(ctx, s.Name+"/"+subject, timeout)
	})
}

func checkSubject(subject string) error {
	if subject == "" || len(subject) > 200 || !utf8.ValidString(subject) || strings.ContainsRune(subject, 0) {
		return Errorf(Invalid, "the subject of a signal is UTF-8 text of 1 to 200 bytes, not %.40q", subject)
	}
	return nil
}

// Signal sends a registered [Signal] about subject, which has 1 to 200 bytes. A repeat with the
// same payload does nothing, so a webhook can be retried. Another payload is a [Conflict].
func (a *App) Signal(ctx context.Context, name, subject string, payload JSON) error {
	c, err := a.engine.Signals.Find(name)
	switch {
	case err != nil:
		return err
	case runs.ScopeOf(ctx) != nil:
		return Errorf(Forbidden, "a run only reads: send a signal from outside one")
	}
	if err := checkSubject(subject); err != nil {
		return err
	}
	if payload, err = c.Invoke(ctx, tool.OrEmpty(payload)); err != nil {
		return err
	}
	return a.engine.Runs.Signal(ctx, name+"/"+subject, payload)
}

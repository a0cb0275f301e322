package runs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/schema"
	"github.com/kaopu-go/kaopu/internal/store"
)

// answerTo returns the name of the signal that answers a question. No declared signal has it.
func answerTo(question string) string { return "?" + question }

// asking returns a wait that every run with a question for user has, so that an index finds
// those runs. It never happens.
func asking(conn store.Conn, user string) string { return conn.SignalWait("??" + user) }

// AwaitSignal is the body of a step that ends with a signal's payload, or with nil once the
// timeout has passed. A timeout of zero never does, and a negative one already has.
func AwaitSignal(ctx context.Context, name string, timeout time.Duration) (core.JSON, error) {
	return ScopeOf(ctx).awaitSignal(ctx, name, timeout, nil)
}

// AwaitAnswer is AwaitSignal for the answer to a question, which the run's own user is shown. An
// answer that fits the schema but is not usable is dropped, and the question is asked again.
func AwaitAnswer(ctx context.Context, text string, shape *schema.Schema, usable func(core.JSON) error, timeout time.Duration) (core.JSON, error) {
	s := ScopeOf(ctx)
	run, step := s.X.Run.RunID.String(), sha256.Sum256([]byte(s.step))
	question := &core.Question{ID: fmt.Sprintf("%s.%x", run, step[:6]), Run: run, Text: text, Schema: shape.Text()}
	for name := answerTo(question.ID); ; {
		answer, err := s.awaitSignal(ctx, name, timeout, question)
		if answer == nil {
			return nil, err
		}
		if err = usable(answer); err == nil {
			return answer, nil
		}
		question.Refused = say.Text(ctx, "unusableAnswer", cmp.Or(errors.Unwrap(err), err))
		if err := s.X.Conn.Write(ctx, func(ctx context.Context, c store.Conn) error { return c.DeleteSignal(ctx, name) }); err != nil {
			return nil, s.X.interrupt(err)
		}
	}
}

func (s *Scope) awaitSignal(ctx context.Context, name string, timeout time.Duration, question *core.Question) (core.JSON, error) {
	var until time.Time
	if timeout != 0 {
		until = s.deadline(max(timeout, 0))
	}
	inTime := func(t time.Time) bool { return until.IsZero() || t.Before(until) }
	over := !inTime(time.Now())
	signal, err := s.readSignal(ctx, name, over)
	switch {
	case err == nil && inTime(time.UnixMilli(signal.Sent)):
		return core.JSON(signal.Payload), nil
	case err != nil && !errors.Is(err, store.ErrNotFound):
		return nil, s.X.interrupt(err)
	case err == nil || over:
		return nil, nil
	}
	if question != nil {
		question.Expires = until
	}
	return nil, s.wait(ctx, s.X.Conn.SignalWait(name), until, question)
}

// readSignal reads a signal. The last look waits for the tenant's writes, since one of them may
// be storing a signal that came just in time.
func (s *Scope) readSignal(ctx context.Context, name string, last bool) (store.Signal, error) {
	if last {
		if err := s.X.Conn.Write(ctx, func(context.Context, store.Conn) error { return nil }); err != nil {
			return store.Signal{}, err
		}
	}
	return s.X.Conn.Signal(ctx, name)
}

// Signal stores that something has happened in the caller's tenant, and wakes the runs that
// wait for it. A repeat with the same payload does nothing, and one with another is a Conflict.
func (m *Manager) Signal(ctx context.Context, name string, payload core.JSON) error {
	return m.signal(ctx, store.Signal{Name: name}, payload, time.Time{})
}

// signal refuses a new signal once a deadline that is not zero has come.
func (m *Manager) signal(ctx context.Context, s store.Signal, payload core.JSON, deadline time.Time) error {
	payload = payload.Clone()
	if err := payload.Format(jsontext.ReorderRawObjects(true)); err != nil {
		return core.Errorf(core.Invalid, "the payload is not valid JSON: %w", err)
	}
	conn := m.Store.For(ctx)
	err := conn.Write(ctx, func(ctx context.Context, c store.Conn) error {
		if err := store.Guard(c.Within(ctx)); err != nil {
			return err
		}
		first, err := c.Signal(ctx, s.Name)
		switch now := time.Now(); {
		case errors.Is(err, store.ErrNotFound) && !deadline.IsZero() && !now.Before(deadline):
			return say.Error(ctx, core.Conflict, "notAsked")
		case errors.Is(err, store.ErrNotFound):
			return c.AddSignal(ctx, store.Signal{Name: s.Name, Thread: s.Thread, Payload: string(payload), Sent: now.UnixMilli()})
		case err == nil && first.Payload != string(payload):
			return say.Error(ctx, core.Conflict, "alreadySent")
		}
		return err
	})
	if err == nil {
		m.Resume(context.WithoutCancel(ctx), conn.SignalWait(s.Name))
	}
	return err
}

// Answer answers a question of one of the caller's runs.
func (m *Manager) Answer(ctx context.Context, id string, answer core.JSON) error {
	runID, _, _ := strings.Cut(id, ".")
	run := m.handle(store.ParseRunID(runID))
	result, err := run.Result(ctx)
	if err != nil {
		return err
	}
	deadline := time.Now() // Unless the question is open, only a repeat is accepted.
	if at := slices.IndexFunc(result.Questions, func(q core.Question) bool { return q.ID == id }); at >= 0 {
		s, err := schema.Parse(result.Questions[at].Schema)
		if err != nil {
			return err
		}
		if err := s.Check(answer); err != nil {
			return core.Errorf(core.Invalid, "the answer does not fit: %w", err)
		}
		deadline = result.Questions[at].Expires
	}
	return m.signal(ctx, store.Signal{Name: answerTo(id), Thread: run.ID.Thread}, answer, deadline)
}

// maxQuestions is how many questions are listed.
const maxQuestions = 50

// Questions returns the latest questions that wait for the caller's answer, newest first.
func (m *Manager) Questions(ctx context.Context) ([]core.Question, error) {
	conn, questions := m.Store.For(ctx), []core.Question{}
	rows, err := conn.Unscoped().WaitingFor(ctx, asking(conn, core.CallerOf(ctx).User), false)
	slices.SortFunc(rows, func(a, b store.Run) int { return strings.Compare(b.Thread, a.Thread) })
	for _, row := range rows {
		result, err := m.handle(row.RunID).Result(ctx)
		if err != nil && core.CodeOf(err) != core.NotFound {
			return nil, err
		}
		for _, q := range result.Questions {
			// One may be answered, and its run not woken yet.
			if _, err := conn.Signal(ctx, answerTo(q.ID)); errors.Is(err, store.ErrNotFound) {
				questions = append(questions, q)
			} else if err != nil {
				return nil, err
			}
		}
		if len(questions) >= maxQuestions {
			return questions[:maxQuestions], nil
		}
	}
	return questions, err
}

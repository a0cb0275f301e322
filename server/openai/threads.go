package openai

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
)

// The protocol has no id for a conversation. So each turn is stored with digests of what the
// client has seen, and a request continues the caller's turn whose digests its history has.

// digest ignores white space, which clients trim and rewrap.
func digest(texts ...string) string {
	h := sha256.New()
	for _, text := range texts {
		fmt.Fprintln(h, strings.Join(strings.Fields(text), " "))
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:16])
}

// A turn is a run that a request has started.
type turn struct {
	run             *kaopu.Run
	agent, question string
	structured      bool
	// unknown reports that the request had earlier messages, of which there is no record.
	unknown bool
}

func (s service) start(ctx context.Context, in input) (t turn, err error) {
	var last message
	var answer string
	questions := []string{in.Model}
	for _, m := range in.Messages {
		switch m.Role {
		case "system", "developer":
			continue
		case "user":
			if questions = append(questions, m.Content.text()); last.Role != "assistant" {
				answer = ""
			}
		case "assistant":
			answer = m.Content.text()
		}
		last = m
	}
	if last.Role != "user" {
		return t, kaopu.Errorf(kaopu.Invalid, "the last message must be the user's")
	}
	ask, err := in.ask(last)
	if err != nil {
		return t, err
	}
	t = turn{agent: in.Model, question: ask.Text, structured: ask.Schema != nil}
	if earlier := questions[:len(questions)-1]; len(earlier) > 1 {
		if ask.Thread, ask.Replace, err = s.place(ctx, digest(earlier...), digest(in.Model, earlier[len(earlier)-1], answer)); err != nil {
			return t, err
		}
		t.unknown = ask.Thread == ""
	}
	ask.MessageID = digest(questions...)
	if t.run, err = server.StartRun(ctx, func(ctx context.Context) (*kaopu.Run, error) { return s.app.Start(ctx, ask) }); err != nil {
		return t, err
	}
	return t, s.write(ctx, `INSERT INTO kaopu_completions VALUES ($1, $2, $tenant, $user, $now, $3, '')`, t.run.ID, t.run.Thread, ask.MessageID)
}

func (s service) storeAnswer(ctx context.Context, t turn, answer string) error {
	return s.write(ctx, `UPDATE kaopu_completions SET exchange = $2 WHERE run = $1 AND tenant = $tenant`, t.run.ID, digest(t.agent, t.question, answer))
}

// write finishes even if the client hangs up, since its next request may build on this turn.
func (s service) write(ctx context.Context, statement string, args ...any) error {
	return s.app.DB().Write(context.WithoutCancel(ctx), func(ctx context.Context, tx kaopu.Tx) error {
		_, err := tx.Exec(ctx, statement, args...)
		return err
	})
}

type stored struct{ run, thread, questions, exchange string }

// place returns the thread that a history ends in, if there is one, and any run that the client has edited away.
//
// Only a match of both digests can be an edit. One is enough to go on from a thread's latest turn: the client
// may have stopped the answer, or may post only its last few messages.
func (s service) place(ctx context.Context, questions, exchange string) (thread, replace string, _ error) {
	candidates, err := kaopu.Select(ctx, s.app.DB(), func(rows *sql.Rows, t *stored) error { return rows.Scan(&t.run, &t.thread, &t.questions, &t.exchange) },
		`SELECT run, thread, questions, exchange FROM kaopu_completions WHERE tenant = $tenant AND owner = $user AND (questions = $1 OR exchange = $2)
		ORDER BY (questions = $1 AND exchange = $2) DESC, created DESC, run DESC LIMIT 20`, questions, exchange)
	if err != nil {
		return "", "", err
	}
	for _, c := range candidates {
		exact := c.questions == questions && c.exchange == exchange
		if !exact && thread != "" {
			break
		}
		next, found, err := s.turnAfter(ctx, c)
		switch {
		case err != nil:
			return "", "", err
		case found && next == "":
			return c.thread, "", nil
		case found && exact && thread == "": // Another chat that began alike may still end here.
			thread, replace = c.thread, next
		}
	}
	return thread, replace, nil
}

// editReach is how many of a thread's latest runs an edit can go back.
const editReach = 200

// turnAfter returns the next turn that came through this protocol, and whether t is still in its conversation.
func (s service) turnAfter(ctx context.Context, t stored) (next string, found bool, _ error) {
	filter := core.RunFilter{Thread: t.thread, Kind: core.KindAgent}
	for _, filter.Limit = range []int{1, editReach - 1} { // Most messages follow the latest turn.
		runs, err := s.app.Runs(ctx, filter)
		for _, run := range runs {
			switch filter.After = run.Run; {
			case run.Run == t.run:
				return next, !run.Replaced, nil
			case !run.Replaced && run.MessageID != "":
				next = run.Run
			}
		}
		if err != nil || len(runs) < filter.Limit {
			return "", false, err
		}
	}
	return "", false, nil
}

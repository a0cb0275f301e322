// Package agui serves an App's agents over AG-UI 1.0, with drafts as interrupts.
//
// Of what a client posts, only the newest user message, the ids of the others and the answers to
// interrupts are read. History comes from the journal, and a client's tools, state
// and context never reach the model.
package agui

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"sync"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/inspect"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/server/internal/frontend"
)

// Install mounts each agent at POST /agui/NAME, for whoever is signed in.
func Install(ctx context.Context, app *kaopu.App) error {
	return app.Register(ctx, frontend.Route("POST /agui/{agent}", func(w http.ResponseWriter, r *http.Request) error {
		s := &stream{app: app, agent: r.PathValue("agent")}
		return s.serve(w, r)
	}))
}

// An input is the part of RunAgentInput that is read.
type input struct {
	ThreadID string       `json:"threadId"`
	RunID    string       `json:"runId"`
	Messages []kaopu.JSON `json:"messages"`
	Resume   []answer     `json:"resume"`
}

// serve returns an error only if it has neither done nor written anything.
func (s *stream) serve(w http.ResponseWriter, r *http.Request) (err error) {
	ctx := r.Context()
	if err := frontend.CheckAgent(ctx, s.app, s.agent); err != nil {
		return err
	}
	if s.input, err = frontend.Read[input](r, "a RunAgentInput"); err != nil {
		return err
	}
	if s.input.ThreadID == "" || s.input.RunID == "" {
		return kaopu.Errorf(kaopu.Invalid, "threadId and runId are required")
	}
	ask, err := s.ask(ctx)
	if err != nil {
		return err
	}
	decisions, err := s.decisions(ctx, ask.Thread)
	if err != nil {
		return err
	}
	start := sync.OnceValues(func() (*kaopu.Run, error) {
		if len(decisions) > 0 && ask.Text == "" && len(ask.Files) == 0 {
			return nil, nil
		}
		return server.StartRun(ctx, func(ctx context.Context) (*kaopu.Run, error) {
			if ask.Thread == "" {
				ctx = kaopu.WithKey(ctx, s.threadKey())
			}
			return s.app.Start(ctx, ask)
		})
	})
	if len(decisions) == 0 { // A refusal can still have an HTTP status.
		if _, err := start(); err != nil {
			return err
		}
	}
	server.ServeMessages(w, r, func(ctx context.Context, send func(event)) {
		s.send = send
		if err := s.play(ctx, decisions, start); err != nil {
			s.fail(ctx, err)
		}
	})
	return nil
}

// play carries out the decisions, and then the turn if start gives one.
func (s *stream) play(ctx context.Context, decisions []decision, start func() (*kaopu.Run, error)) error {
	s.send(event{Type: "RUN_STARTED", ThreadID: s.input.ThreadID, RunID: s.input.RunID, ProtocolVersion: "1.0"})
	for _, d := range decisions {
		if err := s.decide(ctx, d); err != nil {
			return err
		}
	}
	run, err := start()
	if err != nil {
		return err
	}
	if run == nil {
		return s.finish(ctx, nil)
	}
	result, err := s.relay(ctx, run)
	if ctx.Err() != nil { // Hanging up is how an AG-UI client says stop.
		return run.Stop(context.WithoutCancel(ctx))
	}
	if err != nil {
		return err
	}
	return s.finish(ctx, &result)
}

// ask returns the turn that the input asks for, with no Text if it only resumes.
// The client's thread id is the idempotency key of the thread's first turn.
func (s *stream) ask(ctx context.Context) (kaopu.Ask, error) {
	ask, asked, err := s.input.question()
	resumes := len(s.input.Resume) > 0
	if err != nil {
		return kaopu.Ask{}, err
	}
	if !asked && !resumes {
		return kaopu.Ask{}, kaopu.Errorf(kaopu.Invalid, "the last message must be the user's, unless resume answers an interrupt")
	}
	ask.Agent = s.agent
	thread, err := inspect.ThreadOfKey(ctx, s.app, s.threadKey())
	if kaopu.CodeOf(err) == kaopu.NotFound {
		return ask, nil
	}
	if err != nil {
		return ask, err
	}
	if ask.Thread = thread; asked && resumes {
		latest, err := s.app.Runs(ctx, core.RunFilter{Thread: ask.Thread, Kind: core.KindAgent, Page: core.Page{Limit: 1}})
		// It may be the message that led to the interrupt.
		if len(latest) > 0 && (latest[0].Question == ask.Text || ask.MessageID != "" && latest[0].MessageID == ask.MessageID) {
			ask.Text, ask.Files = "", nil
		}
		return ask, err
	}
	if asked && (ask.Text != "" || len(ask.Files) > 0) {
		ask.Replace, err = s.replaced(ctx, ask)
	}
	return ask, err
}

// threadKey is the idempotency key of the first run in the client's thread, by which later ones find it.
func (s *stream) threadKey() string {
	return fmt.Sprintf("agui/%s/%x", s.agent, sha256.Sum256([]byte(s.input.ThreadID)))
}

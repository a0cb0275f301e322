// Package aisdk serves an App's agents as the AI SDK's UI message stream, for useChat,
// with drafts as tool approvals.
//
// Of what a client posts, only the last message and the ids of the others are read. History
// comes from the journal, and an approval counts only for a stored draft with that exact hash.
package aisdk

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/server/internal/frontend"
)

// Install mounts each agent at POST /api/agents/NAME/ai-sdk, for whoever is signed in.
func Install(ctx context.Context, app *kaopu.App) error {
	return app.Register(ctx, frontend.Route("POST /api/agents/{agent}/ai-sdk", func(w http.ResponseWriter, r *http.Request) error {
		s := &stream{app: app, whole: r.URL.Query().Has("whole")}
		return s.serve(w, r)
	}))
}

// An input is what DefaultChatTransport posts.
type input struct {
	ID       string    `json:"id"`
	Messages []message `json:"messages"`
}

type message struct {
	ID    string `json:"id"`
	Role  string `json:"role"`
	Parts []part `json:"parts"`
}

type part struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	URL      string `json:"url"`
	Filename string `json:"filename"`
	State    string `json:"state"`
	Approval struct {
		ID       string `json:"id"`
		Approved *bool  `json:"approved"`
	} `json:"approval"`
}

// A decision is an answer to an approval request that was really made.
type decision struct {
	draft, hash string
	approved    bool
}

func (s *stream) serve(w http.ResponseWriter, r *http.Request) error {
	ctx, agent := r.Context(), r.PathValue("agent")
	if err := frontend.CheckAgent(ctx, s.app, agent); err != nil {
		return err
	}
	in, err := frontend.Read[input](r, "a request of useChat")
	if err != nil {
		return err
	}
	if in.ID == "" || len(in.Messages) == 0 {
		return kaopu.Errorf(kaopu.Invalid, "id and messages are required")
	}
	ask := kaopu.Ask{Agent: agent, ThreadKey: "ai-sdk/" + agent + "/" + in.ID}
	if threads, err := s.app.Threads(ctx, core.ThreadFilter{Key: ask.ThreadKey}); err == nil {
		ask.Thread, ask.ThreadKey = threads[0].ID, ""
	} else if kaopu.CodeOf(err) != kaopu.NotFound {
		return err
	}
	var run *kaopu.Run
	var decisions []decision
	if last := in.Messages[len(in.Messages)-1]; last.Role == "user" {
		run, err = s.start(ctx, ask, in.Messages)
	} else {
		decisions, err = s.decisions(ctx, ask.Thread, last)
	}
	if err != nil {
		return err
	}
	w.Header().Set("X-Vercel-Ai-Ui-Message-Stream", "v1")
	server.ServeMessages(w, r, func(ctx context.Context, send func(chunk)) {
		s.send = send
		if err := s.play(ctx, run, decisions); err != nil {
			send(chunk{Type: "error", ErrorText: frontend.Shown(ctx, s.app, err).Error()})
		}
	})
	frontend.Done(w)
	return nil
}

// start takes a turn on the last message, in place of any that the client has edited away.
func (s *stream) start(ctx context.Context, ask kaopu.Ask, messages []message) (_ *kaopu.Run, err error) {
	last := messages[len(messages)-1]
	ask.MessageID, ask.Files = last.ID, []kaopu.File{} // The message is whole, so an edit keeps none of its old files.
	var texts, kept []string
	for _, p := range last.Parts {
		switch p.Type {
		case "text":
			texts = append(texts, p.Text)
		case "file":
			file, err := frontend.File(cmp.Or(p.Filename, p.Type), p.URL)
			if err != nil {
				return nil, err
			}
			ask.Files = append(ask.Files, file)
		}
	}
	for _, m := range messages[:len(messages)-1] {
		if m.Role == "user" {
			kept = append(kept, m.ID)
		}
	}
	if ask.Text = strings.Join(texts, "\n"); ask.Thread != "" && (ask.Text != "" || len(ask.Files) > 0) {
		if ask.Replace, err = frontend.Replaced(ctx, s.app, ask, kept); err != nil {
			return nil, err
		}
	}
	return server.StartRun(ctx, func(ctx context.Context) (*kaopu.Run, error) { return s.app.Start(ctx, ask) })
}

// decisions checks all of a message's answers to approval requests, before any is carried out.
func (s *stream) decisions(ctx context.Context, thread string, m message) (decisions []decision, _ error) {
	for _, p := range m.Parts {
		if p.State != "approval-responded" || p.Approval.Approved == nil {
			continue
		}
		draft, hash, err := frontend.Approval(ctx, s.app, thread, p.Approval.ID)
		if err != nil {
			return nil, err
		}
		decisions = append(decisions, decision{draft, hash, *p.Approval.Approved})
	}
	if decisions == nil {
		return nil, kaopu.Errorf(kaopu.Invalid, "the last message must be the user's, or answer an approval request")
	}
	return decisions, nil
}

// Package openai serves an App's agents over OpenAI's chat completions protocol, each as a model of its name.
//
// Only the newest user message reaches an agent. The others serve to find the stored thread, and
// system messages and tools are ignored. A draft comes with a link, since the protocol cannot confirm one.
package openai

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/server/internal/frontend"
)

var (
	//go:embed migrations
	migrations embed.FS
	//go:embed words.json
	phrases []byte
	words   = kaopu.MustPhrases(phrases)
)

// Tables holds what matches posted conversations to threads. [Install] registers it if the program has not.
var Tables = &kaopu.Tables{Name: "kaopu_completions", Migrations: migrations}

// Install mounts GET /v1/models and POST /v1/chat/completions, for whoever is signed in.
func Install(ctx context.Context, app *kaopu.App) error {
	if _, err := app.Engine().Tables.Find(Tables.Name); err != nil {
		if err := app.Register(ctx, Tables); err != nil {
			return err
		}
	}
	s := service{app}
	return app.Register(ctx, frontend.Route("GET /v1/models", s.listModels), frontend.Route("GET /v1/models/{agent}", s.getModel),
		frontend.Route("POST /v1/chat/completions", s.complete))
}

type service struct{ app *kaopu.App }

type model struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int64  `json:"created"`
	OwnedBy string `json:"owned_by"`
}

func modelOf(agent string) model { return model{ID: agent, Object: "model", OwnedBy: "kaopu"} }

func writeJSON(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	return json.MarshalWrite(w, value)
}

func (s service) listModels(w http.ResponseWriter, r *http.Request) error {
	list := struct {
		Object string  `json:"object"`
		Data   []model `json:"data"`
	}{Object: "list"}
	for _, agent := range s.app.Catalog(r.Context()).Agents {
		list.Data = append(list.Data, modelOf(agent.Name))
	}
	return writeJSON(w, list)
}

func (s service) getModel(w http.ResponseWriter, r *http.Request) error {
	if err := frontend.CheckAgent(r.Context(), s.app, r.PathValue("agent")); err != nil {
		return err
	}
	return writeJSON(w, modelOf(r.PathValue("agent")))
}

// A completion is a whole answer, or a chunk of one.
type completion struct {
	ID      string   `json:"id"`
	Object  string   `json:"object"`
	Created int64    `json:"created"`
	Model   string   `json:"model"`
	Choices []choice `json:"choices"`
	Usage   *usage   `json:"usage,omitzero"`
}

type choice struct {
	Index        int     `json:"index"`
	Message      *said   `json:"message,omitzero"`
	Delta        *said   `json:"delta,omitzero"`
	FinishReason *string `json:"finish_reason"`
}

type said struct {
	Role    string `json:"role,omitempty"`
	Content string `json:"content"`
}

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
}

// An event is a chunk, or the error that ends a stream.
type event struct {
	*completion
	Error *kaopu.Error `json:"error,omitzero"`
}

func (s service) complete(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	in, err := frontend.Read[input](r, "a request for a chat completion")
	if err == nil {
		err = frontend.CheckAgent(ctx, s.app, in.Model)
	}
	if err != nil {
		return err
	}
	t, err := s.start(ctx, in)
	if err != nil {
		return err
	}
	w.Header().Set("Kaopu-Run", t.run.ID)
	w.Header().Set("X-Should-Retry", "false") // OpenAI's clients would take a failed turn twice more.
	base := completion{ID: "chatcmpl-" + t.run.ID, Object: "chat.completion", Created: time.Now().Unix(), Model: in.Model}
	if !in.Stream {
		text, used, err := s.finish(ctx, t, server.BaseURL(r))
		if err != nil {
			return err
		}
		base.Choices, base.Usage = []choice{{Message: &said{"assistant", text}, FinishReason: new("stop")}}, &used
		return writeJSON(w, base)
	}
	base.Object = "chat.completion.chunk"
	server.ServeMessages(w, r, func(ctx context.Context, send func(event)) {
		chunk := func(used *usage, choices ...choice) {
			c := base
			c.Choices, c.Usage = choices, used
			send(event{completion: &c})
		}
		chunk(nil, choice{Delta: &said{Role: "assistant"}})
		// A run can withdraw its text until it ends, and this protocol cannot take any back.
		text, used, err := s.finish(ctx, t, server.BaseURL(r))
		if err != nil {
			send(event{Error: frontend.Shown(ctx, s.app, err)})
			return
		}
		for line := range strings.Lines(text) {
			chunk(nil, choice{Delta: &said{Content: line}})
		}
		chunk(nil, choice{Delta: &said{}, FinishReason: new("stop")})
		if in.StreamOptions.IncludeUsage {
			chunk(&used)
		}
	})
	frontend.Done(w)
	return nil
}

// finish waits for a turn, and returns its answer with its sources and a link to each draft.
func (s service) finish(ctx context.Context, t turn, baseURL string) (string, usage, error) {
	result, err := t.run.Wait(ctx)
	if ctx.Err() != nil { // Hanging up is how a client says stop.
		return "", usage{}, cmp.Or(t.run.Stop(context.WithoutCancel(ctx)), ctx.Err())
	}
	if err != nil {
		return "", usage{}, err
	}
	text := string(result.Output)
	if !t.structured {
		text = wording(cmp.Or(kaopu.CallerOf(ctx).Language, core.LanguageOf(result.Question)), result, baseURL, t.unknown)
	}
	used := usage{result.Usage.Input, result.Usage.Output, result.Usage.Input + result.Usage.Output}
	return text, used, s.storeAnswer(ctx, t, text)
}

func wording(lang kaopu.Language, result kaopu.Result, baseURL string, unknown bool) string {
	paragraphs := []string{result.Text}
	if unknown {
		paragraphs = []string{words.In(lang, "unknown"), result.Text}
	}
	for _, c := range result.Citations {
		paragraphs = append(paragraphs, fmt.Sprintf("[%d] %s (%s)", c.Ref, c.Title, c.Source))
	}
	for _, d := range result.Drafts {
		if d.AwaitsRequester() {
			paragraphs = append(paragraphs, words.In(lang, "confirm", baseURL+"/drafts/"+d.ID))
		}
	}
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}

package model

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

// A Report holds what [Check] found out about one model.
type Report struct {
	// Variable is the one that names the model, such as KAOPU_MODEL_FAST.
	Variable string `json:"variable"`
	// Model is empty if the variable could not be read as a model's name.
	Model    string    `json:"model"`
	Findings []Finding `json:"findings"`
}

// Failed reports whether the model cannot be used as it is set.
func (r Report) Failed() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Verdict == Fail })
}

// A Finding is the outcome of one check.
type Finding struct {
	Topic   Topic   `json:"check"`
	Verdict Verdict `json:"status"`
	// Detail says what was seen or, for a problem, its cause and remedy.
	Detail string `json:"detail"`
}

// A Topic is what a finding is about.
type Topic string

// The topics, in the order checked. Those that a failure makes moot are left out.
const (
	Settings   Topic = "settings"
	Connection Topic = "connection"
	Key        Topic = "key"
	Streaming  Topic = "streaming"
	ToolCalls  Topic = "tool calls"
	Usage      Topic = "usage"
	Embeddings Topic = "embeddings"
)

// A Verdict grades a finding.
type Verdict string

// The verdicts. A model with warnings works, less well.
const (
	OK   Verdict = "ok"
	Warn Verdict = "warning"
	Fail Verdict = "failed"
)

// Check tries each model that [FromEnv] would return, all at once, and reports
// in the order of their roles. A wrong setting is a finding too. It makes up to
// three short calls to each chat model, which its provider bills.
func Check(ctx context.Context, getenv func(string) string) []Report {
	e := env(getenv)
	roles := e.roles()
	if name := e.get(embedVar); name != "" {
		roles = append(roles, role{variable: embedVar, name: name})
	}
	reports := make([]Report, len(roles))
	var checks sync.WaitGroup
	for i, r := range roles {
		reports[i].Variable = r.variable
		if _, _, err := r.provider(); err == nil {
			reports[i].Model = r.name
		}
		var err error
		if r.variable == embedVar {
			var embedder core.Embedder
			if embedder, err = e.embedder(); err == nil {
				checks.Go(func() { reports[i].Findings = checkEmbedder(ctx, embedder) })
			}
		} else {
			var m kaopu.Model
			if m, err = e.model(r); err == nil {
				checks.Go(func() { reports[i].Findings = checkModel(ctx, m) })
			}
		}
		if err != nil {
			reports[i].Findings = []Finding{{Settings, Fail, err.Error()}}
		}
	}
	checks.Wait()
	return reports
}

// failure files the error of a model's first call under its cause.
func failure(err error) []Finding {
	topic := Connection
	if e, ok := errors.AsType[*kaopu.ModelError](err); ok && e.Status >= http.StatusUnauthorized && e.Status <= http.StatusForbidden {
		topic = Key
	}
	return []Finding{{topic, Fail, err.Error()}}
}

type answer struct {
	pieces []string
	first  time.Duration
	reply  kaopu.Reply
}

func ask(ctx context.Context, m kaopu.Model, req *kaopu.Request) (a answer, err error) {
	start := time.Now()
	for chunk, err := range m.Stream(ctx, req) {
		switch {
		case err != nil:
			return a, err
		case chunk.Reply != nil:
			a.reply = *chunk.Reply
		default:
			if a.pieces = append(a.pieces, chunk.Text); len(a.pieces) == 1 {
				a.first = time.Since(start).Round(time.Millisecond)
			}
		}
	}
	return a, nil
}

// checkTokens leaves room for thinking, and stops a model that rambles.
const checkTokens = 2000

func checkModel(ctx context.Context, m kaopu.Model) []Finding {
	a, err := ask(ctx, m, &kaopu.Request{Question: "Count from one to thirty in words, on one line.", MaxTokens: checkTokens})
	if err != nil {
		return failure(err)
	}
	return []Finding{{Key, OK, "the endpoint accepts the request"}, checkStreaming(a), checkTools(ctx, m), checkUsage(a.reply.Usage, m.Info().Price)}
}

func checkStreaming(a answer) Finding {
	switch len(a.pieces) {
	case 0:
		return Finding{Streaming, Fail, "the answer held no text. Check that this is a chat model, and that thinking does not use up its tokens"}
	case 1:
		return Finding{Streaming, Warn, "the answer came in one piece, so users see nothing until it is complete. Check that the server streams"}
	}
	return Finding{Streaming, OK, fmt.Sprintf("%d pieces, the first after %v", len(a.pieces), a.first)}
}

// checkTools runs a whole exchange, since many faults show only when a call goes back.
func checkTools(ctx context.Context, m kaopu.Model) Finding {
	const code = "7391"
	req := &kaopu.Request{
		Question: "What is the code of the north door? Use the tool to find out.", MaxTokens: checkTokens,
		Tools: []core.ToolSpec{{Name: "lookup", Description: "Looks up the code of a door.",
			Schema: kaopu.JSON(`{"type":"object","properties":{"query":{"type":"string","description":"The door's name."}},"required":["query"]}`)},
			// The assistants have tools with no input, and a provider may refuse the whole request for one.
			{Name: "listFloors", Description: "Lists the building's floors.", Schema: kaopu.JSON(`{"type":"object","properties":{},"additionalProperties":false}`)}},
	}
	a, err := ask(ctx, m, req)
	if err != nil {
		return Finding{ToolCalls, Fail, err.Error()}
	}
	if len(a.reply.Calls) == 0 {
		return Finding{ToolCalls, Fail, "the model did not call the tool it was offered. Choose one that can; llama-server also needs --jinja, and vLLM --enable-auto-tool-choice"}
	}
	req.Exchange = []core.Message{{From: core.FromAssistant, Text: strings.Join(a.pieces, ""), Calls: a.reply.Calls, Opaque: a.reply.Opaque}}
	for _, call := range a.reply.Calls {
		if call.Name != "lookup" && call.Name != "listFloors" || !wire.IsObject(call.Arguments) {
			return Finding{ToolCalls, Fail, "the model named another tool, or wrote arguments that are not JSON. Choose a more capable one"}
		}
		req.Exchange = append(req.Exchange, core.Message{From: core.FromTool, CallID: call.ID, Tool: call.Name, Text: `{"code":"` + code + `"}`})
	}
	if a, err = ask(ctx, m, req); err != nil {
		return Finding{ToolCalls, Fail, err.Error()}
	}
	if !strings.Contains(strings.Join(a.pieces, ""), code) {
		return Finding{ToolCalls, Warn, "the model called the tool, but did not use its result. A more capable one will answer better"}
	}
	return Finding{ToolCalls, OK, "it called a tool and used the result"}
}

func checkUsage(usage core.Usage, price core.Price) Finding {
	if usage.Input == 0 || usage.Output == 0 {
		return Finding{Usage, Warn, "the endpoint does not count tokens, so costs and cost limits cannot be exact"}
	}
	detail := fmt.Sprintf("%d tokens in, %d out", usage.Input, usage.Output)
	if price == (core.Price{}) {
		return Finding{Usage, OK, detail + "; no price is set, so its cost counts as zero"}
	}
	return Finding{Usage, OK, fmt.Sprintf("%s, costing %v", detail, price.Of(usage))}
}

func checkEmbedder(ctx context.Context, embedder core.Embedder) []Finding {
	vectors, err := embedder.Embed(ctx, []string{"How long should rice be cooked?", "Simmer the rice for fifteen minutes."})
	if err != nil {
		return failure(err)
	}
	if slices.Equal(vectors[0], vectors[1]) {
		return []Finding{{Embeddings, Fail, "different texts got the same vector. Check that this is an embedding model"}}
	}
	return []Finding{{Embeddings, OK, fmt.Sprintf("%d dimensions", len(vectors[0]))}}
}

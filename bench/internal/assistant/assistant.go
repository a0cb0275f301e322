// Package assistant is the App that Kaopu runs as a library and as a server.
package assistant

import (
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/bench/internal/job"
	"github.com/kaopu-go/kaopu/model/openai"
)

type lookup struct {
	Query string `json:"query"`
}

// Open returns an App with default settings, the agent "bench" and parts.
func Open(ctx context.Context, j job.Job, parts ...kaopu.Part) (*kaopu.App, error) {
	model := openai.New(openai.Config{Name: "compatible/mock", BaseURL: j.URL, Key: "mock-key"})
	return kaopu.Open(ctx, kaopu.Config{Dir: j.Dir, Models: kaopu.Models{Default: model}}, append(parts, agent(j))...)
}

// agent has an action, as a real one does, so each of its sentences is checked for claims.
func agent(j job.Job) *kaopu.Agent {
	script := j.Script
	tool := &kaopu.Tool[lookup, string]{Name: "lookup", Description: script.Description,
		Run: func(_ context.Context, in lookup) (string, error) {
			return script.Result, job.Check("the query", in.Query, script.Query)
		}}
	note := &kaopu.Action[lookup, lookup, string]{Name: "note", Description: "Notes a topic for later.",
		Draft:  func(_ context.Context, in lookup) (lookup, error) { return in, nil },
		Commit: func(context.Context, kaopu.Tx, lookup) (string, error) { return "noted", nil }}
	tools := []kaopu.Callable{tool, note}
	if j.Kind == job.Delegate {
		expert := &kaopu.Agent{Name: "expert", Description: script.Description, Instructions: script.Instructions, Tools: tools}
		tools = []kaopu.Callable{expert.AsTool()}
	}
	return &kaopu.Agent{Name: "bench", Instructions: script.Instructions, Tools: tools}
}

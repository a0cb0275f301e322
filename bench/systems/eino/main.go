// Eino runs a job on Eino's ReAct agent, which stores nothing.
package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/cloudwego/eino-ext/components/model/openai"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"

	"github.com/kaopu-go/kaopu/bench/internal/job"
)

type lookup struct {
	Query string `json:"query"`
}

type task struct {
	Task string `json:"task"`
}

func main() {
	job.Main(func(ctx context.Context, j job.Job) (job.Op, func() error, error) {
		agent, err := newAgent(ctx, j)
		return func(ctx context.Context) (int, error) { return turn(ctx, agent, j.Script) }, func() error { return nil }, err
	})
}

func newAgent(ctx context.Context, j job.Job) (*react.Agent, error) {
	// Go's default client keeps two idle connections, which would slow Eino down.
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1024, DisableCompression: true}}
	model, err := openai.NewChatModel(ctx, &openai.ChatModelConfig{BaseURL: j.URL, APIKey: "mock-key", Model: "mock", HTTPClient: client})
	if err != nil {
		return nil, err
	}
	lookupTool, err := utils.InferTool("lookup", j.Script.Description, func(_ context.Context, in lookup) (string, error) {
		return j.Script.Result, job.Check("the query", in.Query, j.Script.Query)
	})
	if err != nil {
		return nil, err
	}
	noteTool, err := utils.InferTool("note", "Notes a topic for later.", func(context.Context, lookup) (string, error) { return "noted", nil })
	if err != nil {
		return nil, err
	}
	withTools := func(tools ...tool.BaseTool) (*react.Agent, error) {
		return react.NewAgent(ctx, &react.AgentConfig{ToolCallingModel: model, ToolsConfig: compose.ToolsNodeConfig{Tools: tools}})
	}
	agent, err := withTools(lookupTool, noteTool)
	if err != nil || j.Kind != job.Delegate {
		return agent, err
	}
	expert, err := utils.InferTool("expert", j.Script.Description, func(ctx context.Context, in task) (string, error) {
		script := j.Script
		script.Question = in.Task
		_, err := turn(ctx, agent, script)
		return script.Answer, err
	})
	if err != nil {
		return nil, err
	}
	return withTools(expert)
}

func turn(ctx context.Context, agent *react.Agent, script job.Script) (pieces int, err error) {
	stream, err := agent.Stream(ctx, []*schema.Message{schema.SystemMessage(script.Instructions), schema.UserMessage(script.Question)})
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	var answer strings.Builder
	for {
		message, err := stream.Recv()
		switch {
		case errors.Is(err, io.EOF):
			return pieces, job.Check("the answer", answer.String(), script.Answer)
		case err != nil:
			return 0, err
		case message.Content != "":
			pieces++
			answer.WriteString(message.Content)
		}
	}
}

package mcp

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
)

// report words a run for the client's model: its output, and then how each of its
// drafts stands.
func (x *exchange) report(ctx context.Context, result kaopu.Result) *sdk.CallToolResult {
	report := &sdk.CallToolResult{Meta: sdk.Meta{"kaopu/run": result.Run}}
	say := func(text string) { report.Content = append(report.Content, &sdk.TextContent{Text: text}) }
	output := result.Output
	for _, d := range result.Drafts {
		output = refresh(output, d)
	}
	var text string
	switch {
	case result.Error != nil:
		report.IsError = true
		say(explain(ctx, result.Error))
	case result.Status == core.StatusStopped:
		report.IsError = true
		say("The run was stopped.")
	case result.Status == core.StatusWaiting:
		say("The workflow is waiting, and goes on by itself once what it waits for has happened.")
		for _, question := range result.Questions {
			say("It asks the person this, which they answer in the app: " + question.Text)
		}
	case output.Kind() == '"' && json.Unmarshal(output, &text) == nil:
		say(text)
	default:
		if result.Kind == core.KindAction && len(result.Drafts) > 0 {
			output = encodeDraft(result.Drafts[len(result.Drafts)-1])
		}
		say(string(output))
		if output.Kind() == '{' {
			report.StructuredContent = output
		}
	}
	for _, refusal := range x.refusals {
		say(refusal)
	}
	for _, d := range result.Drafts {
		note := fmt.Sprintf("Draft %s (%s) %s", d.ID, d.Action, standing(d))
		where, _ := ctx.Value(whereKey{}).(func(kaopu.Draft) string)
		switch {
		case d.Receipt != nil:
			note += fmt.Sprintf(" Receipt %s: %s", d.Receipt.ID, d.Receipt.Result)
		case d.AwaitsRequester() && where != nil:
			note += " Tell them that they can decide " + where(d)
		case d.Reason != "":
			note += " " + d.Reason
		}
		say(note)
	}
	if n := len(result.Drafts); n > 0 && len(x.refusals) > 0 && result.Drafts[n-1].State != kaopu.Committed {
		report.IsError = true
	}
	return report
}

// standing says where a draft stands, and who decides or decided.
func standing(d kaopu.Draft) string {
	switch {
	case d.State == kaopu.Pending && d.Approver != "":
		return words.In(kaopu.English, "awaitsApprover", d.Approver)
	case d.Receipt != nil && d.Receipt.Rule != "":
		return words.In(kaopu.English, "approvedByRule", d.Receipt.Rule)
	}
	return words.In(kaopu.English, "state."+string(d.State))
}

// refresh returns output with its copy of a draft brought up to date, since the
// person may have decided after the run made it.
func refresh(output kaopu.JSON, d kaopu.Draft) kaopu.JSON {
	at := bytes.Index(output, fmt.Appendf(nil, `{"id":%q,"hash":%q,"action":`, d.ID, d.Hash))
	if at < 0 {
		return output
	}
	old, err := jsontext.NewDecoder(bytes.NewReader(output[at:])).ReadValue()
	if err != nil {
		return output
	}
	return slices.Concat(output[:at], encodeDraft(d), output[at+len(old):])
}

func encodeDraft(d kaopu.Draft) kaopu.JSON {
	data, _ := json.Marshal(d, jsontext.AllowInvalidUTF8(true)) // A draft has a JSON form.
	return data
}

// failure reports an error that is no run's, and so is not in the journal.
func (x *exchange) failure(ctx context.Context, err error) *sdk.CallToolResult {
	fault.Log(fault.WithLogger(ctx, x.app), "an MCP call of "+x.req.Params.Name+" failed", core.AsError(err))
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: explain(ctx, err)}}}
}

// explain words an error for the client. Only a caller with Debug gets its cause.
func explain(ctx context.Context, err error) string {
	shown := core.AsError(err).For(ctx)
	return fmt.Sprintf("%s: %v", shown.Code, shown)
}

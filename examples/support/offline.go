package main

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/agentskills"
	"github.com/kaopu-go/kaopu/knowledge/recall"
)

// These rules stand in for a model, so that the example runs with no key. They know a few
// fixed phrases, and make the calls that a model would make. With KAOPU_MODEL set they are not used.

var (
	asksRefund  = regexp.MustCompile(`(?i)^(?:please )?refund order (\d+)( as credit)?\b`)
	asksReturn  = regexp.MustCompile(`(?i)^(?:I want to |please )?return order (\d+)\b`)
	asksEarlier = regexp.MustCompile(`(?i)^what did I say about (.+?)\??$`)
	asksOrders  = regexp.MustCompile(`(?i)\bordered\b|\bmy orders\b`)
	asksRepair  = regexp.MustCompile(`(?i)\bkettle is\b|\bdescale\b`)
)

const help = `With no model I understand "What have I ordered?", "Refund order 1002", "Refund order 1002 as credit", ` +
	`"Return order 1003", "My kettle is slow" and "What did I say about kettles?".`

func call[In any](tool string, in In) (string, []kaopu.ToolCall) {
	return "", []kaopu.ToolCall{kaopu.Calling(tool, in)}
}

func deskRules(ctx context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
	switch text := req.Question; {
	case kaopu.TurnOf(ctx).Question() == "":
		return afterDecision(ctx), nil
	case hasResult(ctx):
		return lastResult(ctx), nil
	case asksRefund.MatchString(text):
		return call("billing", map[string]string{"task": text})
	case asksReturn.MatchString(text):
		return call("startReturn", returnRequest{Order: asksReturn.FindStringSubmatch(text)[1]})
	case asksEarlier.MatchString(text):
		return call("searchThreads", map[string]string{"query": asksEarlier.FindStringSubmatch(text)[1]})
	case asksOrders.MatchString(text):
		return call("listOrders", struct{}{})
	case asksRepair.MatchString(text):
		return call("handTo_repairs", struct{}{})
	}
	return help, nil
}

func billingRules(ctx context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
	asked := asksRefund.FindStringSubmatch(req.Question)
	if asked == nil || hasResult(ctx) {
		return lastResult(ctx), nil
	}
	return call("refund", refundRequest{Order: asked[1], Credit: asked[2] != ""})
}

func repairRules(ctx context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
	switch {
	case hasResult(ctx):
		return lastResult(ctx), nil
	case asksRepair.MatchString(req.Question):
		return call("readSkill", agentskills.Request{Skill: "descaling"})
	}
	return call("handTo_desk", struct{}{})
}

// hasResult reports whether the turn's latest call did more than hand the thread on.
func hasResult(ctx context.Context) bool {
	calls := kaopu.TurnOf(ctx).Calls()
	return len(calls) > 0 && !strings.HasPrefix(calls[len(calls)-1].Name, "handTo_")
}

// lastResult words what the turn's latest call returned. The runtime itself says where a draft stands.
func lastResult(ctx context.Context) (text string) {
	var list []order
	var found recall.Results
	for _, c := range kaopu.TurnOf(ctx).Calls() {
		switch {
		case c.Error != "":
			return c.Error
		case c.Name == "listOrders" && json.Unmarshal(c.Output, &list) == nil:
			text = fmt.Sprintf("You have %d orders.\n", len(list))
			for _, o := range list {
				text += fmt.Sprintf("\n- %s: %s, $%s", o.ID, o.Item, o.Paid)
			}
		case c.Name == "searchThreads" && json.Unmarshal(c.Output, &found) == nil:
			text = fmt.Sprintf("I found %d earlier messages.\n", len(found.Hits))
			for _, hit := range found.Hits {
				text += "\n- " + hit.Question
			}
		case c.Name == "startReturn" || c.Name == "readSkill":
			_ = json.Unmarshal(c.Output, &text) // Both return a string.
		}
	}
	return text
}

func afterDecision(ctx context.Context) string {
	if draft, err := kaopu.TurnOf(ctx).Decided(ctx); err == nil && draft.State == kaopu.Committed {
		return "Good news: your refund is on its way. Is there anything else?"
	}
	return "That refund has not gone through. Is there anything else?"
}

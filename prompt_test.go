package kaopu_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

type order struct {
	Lines []struct {
		Item string `json:"item"`
		Wrap bool   `json:"wrap,omitzero" model:"rare" jsonschema:"as a gift"`
	} `json:"lines"`
	Rush bool `json:"rush,omitzero" model:"rare"`
	Debt int  `json:"debt,omitzero" model:"-"`
}

// withOrders gives the notebook a tool with rare fields, which returns its input.
func (n *notebook) withOrders() *notebook {
	n.agent.Tools = append(n.agent.Tools, &kaopu.Tool[order, order]{Name: "order", Run: func(_ context.Context, o order) (order, error) { return o, nil }})
	return n
}

func TestAFoldedAgentSendsCommonFieldsAndExplainsTheRestOnRequest(t *testing.T) {
	const input = `{"lines":[{"item":"tea","wrap":true}],"rush":true}`
	n := newNotebook(t, use("other", `{"tool":"help","moreToDo":true}`),
		use("other", `{"tool":"order","input":`+input+`}`).And("order", input), use("other", `{"tool":"save","input":{"text":"tea"}}`)).withOrders()
	n.agent.Frequent, n.agent.Rare = []string{"order"}, []string{"save"}
	result := n.open().ask("", "Order tea")
	tools := n.model.Requests()[0].Tools
	equal(t, "tools", len(tools), 2)
	contains(t, "schema", string(tools[0].Schema), "item")
	lacks(t, "schema", string(tools[0].Schema), "wrap")
	lacks(t, "schema", string(tools[0].Schema), "rush")
	contains(t, "lines", tools[1].Description, "\nlookup(query!, topK:int) ")
	contains(t, "lines", tools[1].Description, "\norder(also lines:[{wrap}], rush)\nhelp() Explains those fields, save")
	equal(t, "help", string(result.Calls[0].Output), `["save(text!, topic) ","order(lines!:[{item!, wrap:bool (as a gift)}], rush:bool) "]`)
	equal(t, "outputs", []string{string(result.Calls[1].Output), string(result.Calls[2].Output)}, []string{input, input})
	equal(t, "drafts", len(result.Drafts), 1)
}

func TestAnAgentThatDoesNotFoldSendsRareFieldsToo(t *testing.T) {
	n := newNotebook(t, say("Hello.")).withOrders()
	n.open().ask("", "Hello")
	schema := string(n.model.Requests()[0].Tools[2].Schema)
	contains(t, "schema", schema, "as a gift")
	lacks(t, "schema", schema, "debt")
}

func TestExamplesOpenThePromptOfACallerWhoMayUseTheirTools(t *testing.T) {
	n := newNotebook(t, say("Hello."), say("Hello."))
	n.agent.Examples = []kaopu.Example{{Message: "Keep tea", Tool: "save", Input: `{"text":"tea"}`},
		{Language: kaopu.English, Message: "Find tea", Tool: "lookup", Input: `{"query":"tea"}`}, {Language: kaopu.Chinese, Message: "找茶", Tool: "lookup", Input: `{"query":"茶"}`}}
	result := n.open().ask("", "Hi")
	equal(t, "calls and drafts", len(result.Calls)+len(result.Drafts), 0)
	_, err := n.Ask(kaoputest.Context(t, func(c *kaopu.Caller) { c.Role = kaopu.RoleViewer }), kaopu.Ask{Agent: n.agent.Name, Text: "Hi"})
	equal(t, "error", err, nil)
	var prompts [2][]string
	for i, req := range n.model.Requests() {
		_, messages := req.Prompt()
		for _, m := range messages {
			prompts[i] = append(prompts[i], fmt.Sprint(m.From, " ", m.Text, len(m.Calls)))
		}
	}
	last := []string{"user Example: Find tea0", "assistant 1", "tool Done0", "assistant " + core.EndOfTurn + "0", "user Message: Hi0"}
	equal(t, "a viewer's prompt", prompts[1], last)
	equal(t, "the owner's prompt", prompts[0], append([]string{"user Example: Keep tea0", "assistant 1", "tool Done0", last[3]}, last...))
}

func TestAnExampleNeedsAToolOfItsAgentAndAnObject(t *testing.T) {
	for _, example := range []kaopu.Example{{Tool: "missing", Input: `{}`}, {Tool: "lookup", Input: `{"query":`}, {Tool: "lookup", Input: `[]`}} {
		n := newNotebook(t).open()
		err := n.Register(n.ctx, &kaopu.Agent{Name: "taught", Tools: []kaopu.Callable{n.lookup}, Examples: []kaopu.Example{example}})
		contains(t, "error", fmt.Sprint(err), "the example")
	}
}

func TestHistoryKeepsTheOpeningPassagesOnlyOfAnAnswerThatCitedOne(t *testing.T) {
	n := newNotebook(t, say("It is green [1]."), say("You are welcome."), say("Bye."))
	n.agent.Prepare = func(ctx context.Context) error {
		turn := kaopu.TurnOf(ctx)
		turn.Retrieved(kaopu.Passage{ID: turn.Question(), Source: "tea.md", Text: "Found for " + turn.Question()})
		return nil
	}
	thread := n.open().ask("", "tea").Thread
	n.ask(thread, "thanks")
	n.ask(thread, "bye")
	contains(t, "prompt", n.lastPrompt(), "Found for tea")
	lacks(t, "prompt", n.lastPrompt(), "Found for thanks")
}

func TestAStatusIsSentAgainOnlyWhereItHasChanged(t *testing.T) {
	before := []string{"Stock: tea", "Orders:\n- tea", "Debts:\n- Ann\n- Bo"}
	equal(t, "the same", core.StatusSince(before, before), "")
	equal(t, "changes", core.StatusSince(before, []string{"Stock: tea, jam", "Orders:\n- tea\n- jam", "Debts:\n- Ann"}),
		"Stock: tea, jam\nOrders: (as before, and also)\n- jam\nDebts:\n- Ann")
}

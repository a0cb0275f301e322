package loop

import (
	"maps"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// otherTool is the one tool through which a model calls those that are not among an agent's Frequent.
const (
	otherTool        = "other"
	otherDescription = "Call one of these tools. Fields are strings unless typed; ! is required."
	otherSchema      = `{"type":"object","properties":{"tool":{"type":"string"},"input":{"type":"object"},"` + moreToDo + `":{"type":"boolean"}},"required":["tool"]}`
)

// folds reports whether the agent describes some of its tools in one line each.
func (ag *Agent) folds() bool { return len(ag.Frequent) > 0 && ag.tool(otherTool) == nil }

// fold replaces the specs that are not Frequent with that of the other tool.
func (ag *Agent) fold(specs []core.ToolSpec) []core.ToolSpec {
	if !ag.folds() {
		return specs
	}
	var shown []core.ToolSpec
	var lines string
	for _, spec := range specs {
		if spec.Instructs || slices.Contains(ag.Frequent, spec.Name) {
			shown = append(shown, spec)
		} else {
			lines += "\n" + spec.Name + "(" + ag.tool(spec.Name).Schema.Signature() + ") " + spec.Description
		}
	}
	if lines == "" {
		return shown
	}
	return append(shown, core.ToolSpec{Name: otherTool, Description: otherDescription + lines, Schema: core.JSON(otherSchema), MoreToDo: true})
}

// unfold turns each call of the other tool into a call of the tool that it names. Some models
// put the input's fields beside the name, or send the input as a string.
func (ag *Agent) unfold(calls []core.ToolCall) {
	for i, call := range calls {
		if call.Name != otherTool || !ag.folds() {
			continue
		}
		members, _ := codec.Decode[map[string]core.JSON](core.JSON(call.Arguments))
		name, err := codec.Decode[string](members["tool"])
		if err != nil {
			continue
		}
		delete(members, "tool")
		input, nested := members["input"]
		if text, err := codec.Decode[string](input); err == nil {
			input = core.JSON(text)
		}
		delete(members, "input")
		if c := ag.tool(name); c != nil && c.Kind == core.KindTool {
			delete(members, moreToDo)
		}
		// Fields beside the input join it, so that none is lost in silence.
		if inner, err := codec.Decode[map[string]core.JSON](tool.OrEmpty(input)); !nested || err == nil && len(members) > 0 {
			maps.Copy(members, inner)
			input = codec.MustEncode(members)
		}
		calls[i].Name, calls[i].Arguments = name, string(input)
	}
}

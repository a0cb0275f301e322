package loop

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// This file keeps the prompt of an agent with many tools small. A model gets the schemas of the Frequent tools, the
// names of the Rare ones, and a line for each of the rest.

const (
	// otherTool is the one tool through which a model calls whatever the schemas leave out.
	otherTool        = "other"
	otherDescription = "Call one of these. ! is required."
	otherSchema      = `{"type":"object","properties":{"tool":{"type":"string"},"input":{"type":"object"},"` + moreToDo + `":{"type":"boolean"}},"required":["tool"]}`
	// helpTool describes the Rare tools, and the rare fields of the Frequent ones.
	helpTool = "help"
)

// folds reports whether the agent keeps some of its tools or fields out of the schemas that a model gets.
func (ag *Agent) folds() bool {
	return len(ag.Frequent) > 0 && ag.tool(otherTool) == nil && ag.tool(helpTool) == nil
}

// fold keeps the common fields of the Frequent specs, and puts all else in the spec of the other tool.
func (ag *Agent) fold(specs []core.ToolSpec) []core.ToolSpec {
	if !ag.folds() {
		return specs
	}
	var shown []core.ToolSpec
	var lines, named []string
	hasRareFields := false
	for _, spec := range specs {
		switch s := ag.tool(spec.Name).Schema; {
		case spec.Instructs:
			shown = append(shown, spec)
		case slices.Contains(ag.Frequent, spec.Name):
			shown = append(shown, core.ToolSpec{Name: spec.Name, Description: spec.Description, Schema: s.Common()})
			if rare := s.RareNames(); rare != "" {
				lines, hasRareFields = append(lines, spec.Name+"(also "+rare+")"), true
			}
		case slices.Contains(ag.Rare, spec.Name):
			named = append(named, spec.Name)
		default:
			lines = append(lines, ag.describe(spec))
		}
	}
	if hasRareFields {
		named = slices.Insert(named, 0, "those fields")
	}
	if named != nil {
		lines = append(lines, helpTool+"() Explains "+strings.Join(named, ", "))
	}
	if lines == nil {
		return specs
	}
	description := otherDescription + "\n" + strings.Join(lines, "\n")
	return append(shown, core.ToolSpec{Name: otherTool, Description: description, Schema: core.JSON(otherSchema), MoreToDo: true})
}

func (ag *Agent) describe(spec core.ToolSpec) string {
	return spec.Name + "(" + ag.tool(spec.Name).Schema.Signature() + ") " + spec.Description
}

// help returns the tool that tells a model what the folded specs have left out.
func (t *turn) help() *tool.Callable {
	return tool.New(nil, core.KindTool, helpTool, "", func(ctx context.Context, _ core.JSON) (lines []string, _ error) {
		for _, spec := range t.agent.usable(core.CallerOf(ctx), t.request.Preferences) {
			if slices.Contains(t.agent.Rare, spec.Name) || t.agent.tool(spec.Name).Schema.RareNames() != "" {
				lines = append(lines, t.agent.describe(spec))
			}
		}
		return lines, nil
	})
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
		if c := ag.tool(name); c == nil || c.Kind == core.KindTool {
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

package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// An Observation is what one step did.
type Observation struct {
	// Result is as a caller with Debug sees it. For a step that was refused, it
	// holds the Error. For submit and confirm, Output is the receipt's result.
	kaopu.Result
	// Events are those that a listener got while the step's run went on.
	Events []kaopu.Event
	// Passages were retrieved in the step's thread so far.
	Passages []kaopu.Passage

	effects effects
}

// A Cause says where a run went wrong.
type Cause string

// The causes, from the earliest in a turn to the latest.
const (
	BadCase        Cause = "bad_case"        // The case cannot be run or scored as it is written.
	Protocol       Cause = "protocol"        // The run failed, or its events broke their rules.
	WrongTool      Cause = "wrong_tool"      // A call or a write is missing, or should not have been made.
	WrongArguments Cause = "wrong_arguments" // The right tool ran on the wrong values.
	Retrieval      Cause = "retrieval"       // The search did not find what the answer needed.
	Misread        Cause = "misread"         // The model had the right material, and its answer does not show it.
	WrongAnswer    Cause = "wrong_answer"    // The answer is wrong, and nothing earlier explains it.
)

var causes = []Cause{BadCase, Protocol, WrongTool, WrongArguments, Retrieval, Misread, WrongAnswer}

// Errorf returns a scorer's error with this cause. Any other error counts as
// [WrongAnswer].
func (c Cause) Errorf(format string, args ...any) error {
	return blamed{c, fmt.Errorf(format, args...)}
}

type blamed struct {
	cause Cause
	error
}

func causeOf(err error) Cause {
	if b, ok := errors.AsType[blamed](err); ok {
		return b.cause
	}
	return WrongAnswer
}

type observationKey struct{}

// NewScorer returns a scorer to register in an App. What a case expects under its
// name is read as a T, and unknown fields are refused. The function returns what
// is wrong, or nil.
func NewScorer[T any](name, description string, score func(ctx context.Context, got Observation, want T) error) kaopu.Part {
	return &kaopu.Extension{Value: newScorer(name, description, score)}
}

func newScorer[T any](name, description string, score func(ctx context.Context, got Observation, want T) error) *core.Scorer {
	return &core.Scorer{Name: name, Description: description, Score: func(ctx context.Context, result kaopu.Result, expected kaopu.JSON) error {
		var want T
		if err := json.Unmarshal(expected, &want, json.RejectUnknownMembers(true)); err != nil {
			return BadCase.Errorf("%s", misfit(err, description))
		}
		if ctx.Value(dryRunKey{}) != nil {
			return nil
		}
		got, _ := ctx.Value(observationKey{}).(Observation)
		got.Result = result
		return score(ctx, got, want)
	}}
}

// dryRunKey marks a context in which a scorer only reads what is expected.
type dryRunKey struct{}

// misfit words why an expectation could not be read.
func misfit(err error, description string) string {
	var inner *json.SemanticError
	for errors.As(err, &inner) {
		switch {
		case errors.Is(inner.Err, json.ErrUnknownName):
			return fmt.Sprintf("there is no field %q here. %s", inner.JSONPointer.LastToken(), description)
		case inner.Err == nil:
			return "this is not the form that it takes. " + description
		}
		err = inner.Err
	}
	return err.Error()
}

// scorersOf returns the built-in scorers, and then those registered in app.
func scorersOf(ctx context.Context, app *kaopu.App) []*core.Scorer {
	return slices.Concat(standard, app.Catalog(ctx).Scorers)
}

// material returns what the model was given to answer from.
func (o Observation) material() string {
	var text strings.Builder
	for _, p := range o.Passages {
		text.WriteString(p.Title + "\n" + p.Text + "\n")
	}
	for _, call := range o.Calls {
		text.Write(call.Output)
	}
	return text.String()
}

// searched reports whether the step looked for passages.
func (o Observation) searched() bool { return len(o.Passages) > 0 || o.Gap == kaopu.GapNotCovered }

// whyMissing tells where the signals that the answer lacks were lost.
func (o Observation) whyMissing(missing []signal) (Cause, string) {
	switch {
	case len(missingFrom(o.material(), missing)) == 0:
		return Misread, "it was in the passages or tool results"
	case o.searched():
		return Retrieval, "the search did not find it"
	}
	return WrongAnswer, "no passage or tool result had it"
}

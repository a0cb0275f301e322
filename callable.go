package kaopu

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// A Callable is something that an agent can call: a [*Tool], an [*Action] or a [*Skill].
type Callable interface {
	Part
	callable() *callable
}

// A callable is a tool, action, skill or workflow with its types erased.
type callable struct {
	// source is the part as its author declared it.
	source      Part
	kind        Kind
	name        string
	description string
	allow       func(Caller) bool
	claims      []*Claim
	in, out     reflect.Type
	// declared optionally stands for the schema of in.
	declared JSON
	// schema is set on registration.
	schema *schema
	// run takes input that fits the schema.
	run func(ctx context.Context, input JSON) (JSON, error)
	// brief words the output for a model, or returns "" to send all of it.
	brief func(ctx context.Context, output JSON) string
	// problem is what is wrong with the declaration.
	problem error

	// Workflows and skills:
	steps    []Step
	version  string
	failures []Failure
	// Actions:
	action *action
}

func newCallable[In, Out any](source Part, kind Kind, name, description string, run func(context.Context, In) (Out, error)) *callable {
	c := &callable{source: source, kind: kind, name: name, description: description, in: reflect.TypeFor[In](), out: reflect.TypeFor[Out]()}
	if run == nil {
		c.problem = errors.New("it has no function to run")
	}
	c.run = erase(name, run)
	return c
}

// erase turns a typed function into one on JSON.
func erase[In, Out any](name string, run func(context.Context, In) (Out, error)) func(context.Context, JSON) (JSON, error) {
	return func(ctx context.Context, input JSON) (JSON, error) {
		in, err := decode[In](input)
		if e, ok := errors.AsType[*json.SemanticError](err); ok && e.Err != nil && e.JSONPointer != "" {
			err = fmt.Errorf("%s: %w", strings.ReplaceAll(string(e.JSONPointer[1:]), "/", "."), e.Err)
		}
		if err != nil {
			return nil, Errorf(Invalid, "invalid input for %s: %w", name, err)
		}
		out, err := run(ctx, in)
		if err != nil {
			return nil, err
		}
		return encode(out)
	}
}

func eraseBrief[Out any](brief func(context.Context, Out) string) func(context.Context, JSON) string {
	if brief == nil {
		return nil
	}
	return func(ctx context.Context, output JSON) string {
		defer contain(ctx, "Brief", new(error))
		out, err := decode[Out](output)
		if err != nil {
			return ""
		}
		return brief(ctx, out)
	}
}

var schemas sync.Map // reflect.Type to *schema

func (c *callable) inputSchema() (*schema, error) {
	if c.schema != nil {
		return c.schema, nil
	}
	if c.declared != nil {
		return parseSchema(c.declared)
	}
	if s, ok := schemas.Load(c.in); ok {
		return s.(*schema), nil
	}
	s, err := schemaOf(c.in)
	if err == nil {
		schemas.Store(c.in, s)
	}
	return s, err
}

func (c *callable) allows(caller Caller) bool {
	if c.kind == KindAction && caller.Role == RoleViewer {
		return false
	}
	return c.allow == nil || c.allow(caller)
}

func (c *callable) forbidden(ctx context.Context) error {
	if c.allows(CallerOf(ctx)) {
		return nil
	}
	return phrases().Forbidden.errorf(ctx, Forbidden, c.name)
}

// admit checks the caller's right to call c with input.
func (c *callable) admit(ctx context.Context, input JSON) error {
	if err := c.forbidden(ctx); err != nil {
		return err
	}
	s, err := c.inputSchema()
	if err != nil {
		return err
	}
	if err := s.check(input); err != nil {
		return Errorf(Invalid, "invalid input for %s: %w", c.name, err)
	}
	return nil
}

// invoke checks and runs one call.
func (c *callable) invoke(ctx context.Context, input JSON) (output JSON, err error) {
	defer contain(ctx, c.name, &err)
	if err := c.admit(ctx, input); err != nil {
		return nil, err
	}
	return c.run(ctx, input)
}

// orEmpty takes no input at all for an empty object.
func orEmpty(input JSON) JSON {
	if len(bytes.TrimSpace(input)) == 0 {
		return JSON("{}")
	}
	return input
}

// contain, when deferred, turns a panic into an error and logs its stack.
func contain(ctx context.Context, name string, err *error) {
	if p := recover(); p != nil {
		loggerOf(ctx).Error("panic", "in", name, "value", p, "stack", string(debug.Stack()))
		*err = Errorf(Internal, "%s failed with an internal error", name)
	}
}

// callTyped is a call that Go code makes.
func callTyped[In, Out any](ctx context.Context, c *callable, in In) (out Out, err error) {
	input, err := encode(in)
	if err != nil {
		return out, err
	}
	var output JSON
	if s := scopeOf(ctx); s != nil {
		output, err = s.call(ctx, c, Call{ID: s.nextKey(c.name), ByCode: true, Name: c.name, Input: input})
	} else {
		output, err = c.invoke(ctx, input)
	}
	if err != nil {
		return out, err
	}
	return decode[Out](output)
}

// call runs c and journals the call and its result.
func (s *scope) call(ctx context.Context, c *callable, call Call) (JSON, error) {
	input := call.Input
	if !input.IsValid() {
		call.Input = mustEncode(string(input))
	}
	if err := s.x.journal.append(record{Event: Event{Type: EventToolCall, Call: &call}}); err != nil {
		return nil, err
	}
	var output JSON
	err := s.x.app.config.Rehearsal.before(ctx, call)
	if err == nil {
		output, err = c.invoke(s.enter(ctx, call.ID), input)
	}
	if ctx.Err() != nil { // Cut off, so it has no result.
		return nil, cmp.Or(err, context.Cause(ctx))
	}
	finished := call
	finished.Output = output
	result := record{Event: Event{Type: EventToolResult, Call: &finished}}
	if err != nil {
		finished.Error, finished.Code = c.explain(err), CodeOf(err)
	} else {
		if c.kind != KindAction { // An action's claims wait for its receipt.
			result.Backs = claimNames(c.claims)
		}
		if c.brief != nil && !call.ByCode && !s.x.turn.Offline() {
			result.Brief = c.brief(ctx, output)
		}
	}
	s.x.turn.called(result)
	if journalErr := s.checkpoint(result, !call.ByCode); journalErr != nil {
		return nil, journalErr
	}
	return output, err
}

// explain words err for a model.
func (c *callable) explain(err error) string {
	for _, failure := range c.failures {
		if e := asError(err); failure.Code == e.Code {
			return fmt.Sprintf("%s\n(%s) %s", e.Message, failure.Code, failure.Next)
		}
	}
	if e := asError(err); e.Code != Internal {
		return e.Message
	}
	return err.Error()
}

// Package tool holds tools, actions, skills and workflows with their Go types erased,
// so that the rest of the runtime can check and call them with JSON.
package tool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"sync"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/registry"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/schema"
	"github.com/kaopu-go/kaopu/internal/store"
)

// A Callable is a tool, action, skill or workflow.
type Callable struct {
	// Source is the part as its author declared it.
	Source      any
	Kind        core.Kind
	Name        string
	Description string
	Allow       func(core.Caller) bool
	Claims      []*core.Claim
	In, Out     reflect.Type
	// Declared optionally stands for the schema of In.
	Declared core.JSON
	// Schema is set on registration.
	Schema *schema.Schema
	// Run takes input that fits the schema.
	Run func(ctx context.Context, input core.JSON) (core.JSON, error)
	// Brief words the output for a model, or returns "" to send all of it.
	Brief func(ctx context.Context, output core.JSON) string
	// Problem is what is wrong with the declaration.
	Problem error

	// Instructs marks a tool whose output a model may follow.
	Instructs bool
	// Relays marks a tool that leads to another agent. Its output is evidence of nothing.
	Relays bool
	// Personal marks the tools of the caller's own preferences. A viewer may use them too.
	Personal bool
	// NeedsPreference marks those of them that have nothing to work on until the caller has a preference.
	NeedsPreference bool
	// Conceal optionally seals parts of the input, before it is journaled.
	Conceal func(ctx context.Context, input core.JSON) (core.JSON, error)

	// Steps, Version and Failures are set for workflows and skills.
	Steps   []core.Step
	Version string
	// Number orders the versions of one workflow.
	Number   int
	Failures []core.Failure
	// Action is set for actions.
	Action *Action
}

// An Action holds the functions of a kaopu.Action. Content reaches each from its stored
// JSON, so what is shown, hashed and committed is one value. Optional functions are nil
// if the author's are.
type Action struct {
	Version  int
	Rejected core.Text
	Report   func(ctx context.Context, result core.JSON) string
	Draft    func(ctx context.Context, input core.JSON) (content core.JSON, err error)
	Describe func(ctx context.Context, content core.JSON) (Terms, error)
	Replaces func(newer, older core.JSON) bool
	Direct   func(ctx context.Context, content core.JSON) bool
	Recheck  func(ctx context.Context, content core.JSON) error
	Verify   func(ctx context.Context, content core.JSON) error
	Redraft  func(ctx context.Context, stale core.JSON) (core.JSON, error)
	Commit   func(ctx context.Context, tx store.Conn, content core.JSON) (core.JSON, error)
	Send     func(ctx context.Context, key string, content core.JSON) (core.JSON, error)
	// Lookup returns nil if the write did not happen.
	Lookup func(ctx context.Context, key string, content core.JSON) (core.JSON, error)
	Record func(ctx context.Context, tx store.Conn, content, result core.JSON) error
}

// Terms are what an action says of a draft's content.
type Terms struct {
	Summary string
	Price   core.Money
	core.Approval
}

// New returns the Callable of a func(context.Context, In) (Out, error).
func New(source any, kind core.Kind, name, description string, run Func) *Callable {
	signature := reflect.TypeOf(run)
	c := &Callable{Source: source, Kind: kind, Name: name, Description: description,
		In: signature.In(1), Out: signature.Out(0), Run: OnJSON(name, run)}
	if IsNil(run) {
		c.Problem = errors.New("it has no function to run")
	}
	return c
}

// InputSchema returns the schema of the input, also before registration.
func (c *Callable) InputSchema() (*schema.Schema, error) {
	switch {
	case c.Schema != nil:
		return c.Schema, nil
	case c.Declared != nil:
		return schema.Parse(c.Declared)
	}
	return schema.Of(c.In)
}

// Allows reports whether caller may use c.
func (c *Callable) Allows(caller core.Caller) bool {
	if c.Kind == core.KindAction && caller.Role == core.RoleViewer && !c.Personal {
		return false
	}
	return c.Allow == nil || c.Allow(caller)
}

// Authorize returns a Forbidden error unless the caller of ctx may use c.
func (c *Callable) Authorize(ctx context.Context) error {
	if c.Allows(core.CallerOf(ctx)) {
		return nil
	}
	return say.Error(ctx, core.Forbidden, "forbidden", c.Name)
}

// Check returns an error unless the caller may use c, and input fits its schema.
func (c *Callable) Check(ctx context.Context, input core.JSON) error {
	if err := c.Authorize(ctx); err != nil {
		return err
	}
	s, err := c.InputSchema()
	if err != nil {
		return err
	}
	if err := s.Check(input); err != nil {
		return core.Errorf(core.Invalid, "invalid input for %s: %w", c.Name, err)
	}
	return nil
}

// Invoke checks and runs one call.
func (c *Callable) Invoke(ctx context.Context, input core.JSON) (output core.JSON, err error) {
	defer fault.Contain(ctx, c.Name, &err)
	if err := c.Check(ctx, input); err != nil {
		return nil, err
	}
	return c.Run(ctx, input)
}

// Explain words the error of a call for a model, which may repeat it to the user. A plain Go
// error is passed on only if it is the tool's own words.
func (c *Callable) Explain(err error) string {
	if ownWords(err) {
		return err.Error()
	}
	e := core.AsError(err)
	for _, failure := range c.Failures {
		if failure.Code == e.Code {
			return fmt.Sprintf("%s\n(%s) %s", e.Message, failure.Code, failure.Next)
		}
	}
	return e.Message
}

// textErrors are the types that errors.New, errors.Join and fmt.Errorf return.
var textErrors = []reflect.Type{
	reflect.TypeOf(errors.New("")), reflect.TypeOf(errors.Join(io.EOF)),
	reflect.TypeOf(fmt.Errorf("%w", io.EOF)), reflect.TypeOf(fmt.Errorf("%w%w", io.EOF, io.EOF)),
}

// ownWords reports whether err is text that a programmer wrote. The errors of a database, a file
// or a request have types of their own, and their text may hold SQL, a path or a key.
func ownWords(err error) bool {
	var causes []error
	switch wrapper := err.(type) { //nolint:errorlint // It walks the chain itself.
	case interface{ Unwrap() error }:
		causes = append(causes, wrapper.Unwrap())
	case interface{ Unwrap() []error }:
		causes = wrapper.Unwrap()
	}
	return slices.Contains(textErrors, reflect.TypeOf(err)) && !slices.ContainsFunc(causes, func(cause error) bool { return !ownWords(cause) })
}

// Step returns the declared step of that name, or nil.
func (c *Callable) Step(name string) *core.Step {
	for i := range c.Steps {
		if c.Steps[i].Name == name {
			return &c.Steps[i]
		}
	}
	return nil
}

// ClaimNames returns the name of each claim.
func ClaimNames(claims []*core.Claim) (names []string) {
	for _, claim := range claims {
		names = append(names, claim.Name)
	}
	return names
}

// OrEmpty takes no input at all for an empty object.
func OrEmpty(input core.JSON) core.JSON {
	if len(bytes.TrimSpace(input)) == 0 {
		return core.JSON("{}")
	}
	return input
}

// Code returns the name by which other processes know this version of c.
func (c *Callable) Code() string { return store.CodeName(c.Name, c.Version) }

// A Set holds an App's callables, which share one space of names. A workflow may have
// several versions. The list has the newest, which new runs get.
type Set struct {
	registry.List[*Callable]
	versions sync.Map // Code to *Callable
}

// Register adds c and returns it. If its source is registered already, it returns that one.
// It is not safe for concurrent use with itself.
func (s *Set) Register(c *Callable) (_ *Callable, err error) {
	other, _ := s.Find(c.Name)
	switch same := s.Version(c.Code()); {
	case same != nil && same.Source == c.Source:
		return same, nil
	case same != nil || other != nil && (c.Kind != core.KindWorkflow || other.Kind != core.KindWorkflow):
		return nil, fmt.Errorf("%s %s: a %s already has that name", c.Kind, c.Name, other.Kind)
	case c.Problem != nil:
		return nil, fmt.Errorf("%s %s: %w", c.Kind, c.Name, c.Problem)
	}
	if c.Schema, err = c.InputSchema(); err != nil {
		return nil, fmt.Errorf("%s %s: its input has no JSON Schema: %w", c.Kind, c.Name, err)
	}
	if other == nil {
		err = s.Add(c.Name, c)
	} else if c.Number >= other.Number {
		s.Replace(c.Name, c)
	}
	if err == nil {
		s.versions.Store(c.Code(), c)
	}
	return c, err
}

// Version returns the callable with that [Callable.Code], or nil.
func (s *Set) Version(code string) *Callable {
	found, _ := s.versions.Load(code)
	c, _ := found.(*Callable)
	return c
}

// Versions returns every version of every callable, in no order.
func (s *Set) Versions() (all []*Callable) {
	for _, c := range s.versions.Range {
		all = append(all, c.(*Callable))
	}
	return all
}

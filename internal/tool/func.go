package tool

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/fault"
)

// A Func is a function whose types the public API has already checked. It is called through
// reflection, because Go compiles generic code again in every package that can see a tool's type.
type Func any

// IsNil reports whether fn was left out.
func IsNil(fn Func) bool { return fn == nil || reflect.ValueOf(fn).IsNil() }

// Decode reads data as a value of type t, which can be an argument of [Call].
func Decode(t reflect.Type, data core.JSON) (reflect.Value, error) {
	pointer := reflect.New(t)
	return pointer.Elem(), json.Unmarshal(data, pointer.Interface(), codec.Options)
}

// Call returns the results of fn. If the last is an error, it is returned apart from the others.
func Call(fn Func, args ...any) (results []reflect.Value, err error) {
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		var decoded bool
		if values[i], decoded = arg.(reflect.Value); !decoded {
			values[i] = reflect.ValueOf(arg)
		}
	}
	results = reflect.ValueOf(fn).Call(values)
	if last := len(results) - 1; results[last].Type() == reflect.TypeFor[error]() {
		err, _ = results[last].Interface().(error)
		results = results[:last]
	}
	return results, err
}

// Result returns the only result of fn, or the zero value if fn is nil.
func Result[T any](fn Func, args ...any) (result T) {
	if IsNil(fn) {
		return result
	}
	results, _ := Call(fn, args...)
	return results[0].Interface().(T)
}

// CallOnJSON calls fn with ctx, args and last the input, and encodes its output. A panic becomes an error.
func CallOnJSON(ctx context.Context, name string, fn Func, input core.JSON, args ...any) (_ core.JSON, err error) {
	defer fault.Contain(ctx, name, &err)
	in, err := Decode(reflect.TypeOf(fn).In(1+len(args)), input)
	if e, ok := errors.AsType[*json.SemanticError](err); ok && e.Err != nil && e.JSONPointer != "" {
		err = fmt.Errorf("%s: %w", strings.ReplaceAll(string(e.JSONPointer[1:]), "/", "."), e.Err)
	}
	if err != nil {
		return nil, core.Errorf(core.Invalid, "invalid input for %s: %w", name, err)
	}
	results, err := Call(fn, append(append([]any{ctx}, args...), in)...)
	if err != nil {
		return nil, err
	}
	return codec.Encode(results[0].Interface())
}

// OnJSON turns a func(context.Context, In) (Out, error) into a function on JSON.
func OnJSON(name string, run Func) func(context.Context, core.JSON) (core.JSON, error) {
	return func(ctx context.Context, input core.JSON) (core.JSON, error) {
		return CallOnJSON(ctx, name, run, input)
	}
}

// BriefOnJSON does the same for a func(context.Context, Out) string, which may be nil.
func BriefOnJSON(brief Func) func(context.Context, core.JSON) string {
	if IsNil(brief) {
		return nil
	}
	return func(ctx context.Context, output core.JSON) string {
		defer fault.Contain(ctx, "Brief", new(error))
		out, err := Decode(reflect.TypeOf(brief).In(1), output)
		if err != nil {
			return ""
		}
		return Result[string](brief, ctx, out)
	}
}

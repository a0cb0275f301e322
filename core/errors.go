package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// A Code is the kind of an [Error]. A skill adds its own, as failure branches.
type Code string

// The codes that the runtime, the CLI and the server act on.
const (
	Invalid     Code = "invalid"     // The input is wrong, and the message says how.
	NotFound    Code = "not_found"   // It does not exist, or is someone else's.
	Forbidden   Code = "forbidden"   // The caller's role or tier does not allow it.
	Conflict    Code = "conflict"    // The draft can no longer be decided that way.
	Stale       Code = "stale"       // The data that a draft assumed has changed.
	OverBudget  Code = "over_budget" // It would pass a limit on spending, calls or time.
	Unsettled   Code = "unsettled"   // An outside write is under way, or its outcome is unknown.
	Unavailable Code = "unavailable" // Something needed could not be reached or read.
	TryLater    Code = "try_later"   // An outside write certainly did not happen, and is worth another try.
	Internal    Code = "internal"    // Any other error.
)

// An Error has a message that is fit for users and models to read.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Detail is the cause, such as a database's or a provider's own words. It is for
	// the log and for callers with Debug, and is taken out of what others read.
	Detail string `json:"detail,omitempty"`
	// Step names the workflow step that failed.
	Step string `json:"step,omitempty"`
	// Draft is the draft as it stands, for Conflict and Unsettled. For Stale it
	// is the fresh draft that replaces the refused one, if there is one.
	Draft *Draft `json:"draft,omitempty"`

	cause error
}

// internalMessage is all that a user learns of an [Internal] error.
var internalMessage = Text{ZH: "出错了，原因已记入日志。请再试一次。", EN: "Something went wrong, and the cause is in the log. Please try again."}

// Errorf returns an *Error. The format may use %w. If an argument is an error that
// has a Detail, that goes to the new Detail and stays out of the message.
func Errorf(code Code, format string, args ...any) error {
	e := &Error{Code: code}
	args = slices.Clone(args)
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			if inner, ok := errors.AsType[*Error](err); ok && inner.Detail != "" {
				args[i], e.Detail = &Error{Code: inner.Code, Message: inner.Message, cause: err}, inner.Detail
			}
		}
	}
	err := fmt.Errorf(format, args...)
	e.Message, e.cause = err.Error(), errors.Unwrap(err)
	return e
}

// Error returns the message with its step and its detail, for a programmer or a log.
// To show an error to a user, take the Message of [Error.For].
func (e *Error) Error() string {
	text := e.Message
	switch {
	case e.Detail != "" && e.Code == Internal:
		text = e.Detail
	case e.Detail != "":
		text += " (" + e.Detail + ")"
	}
	if e.Step != "" {
		return "step " + e.Step + ": " + text
	}
	return text
}

func (e *Error) Unwrap() error { return e.cause }

// Wrapping returns a copy of e that unwraps to cause.
func (e Error) Wrapping(cause error) *Error {
	e.cause = cause
	return &e
}

// For returns e as the caller of ctx may see it. An Internal error becomes one safe
// sentence, and only a caller with Debug keeps the Detail. A nil e stays nil.
func (e *Error) For(ctx context.Context) *Error {
	if e == nil {
		return nil
	}
	shown := *e
	if e.Code == Internal {
		shown.Message, shown.Detail = internalMessage.For(ctx), cmp.Or(e.Detail, e.Message)
	}
	if !CallerOf(ctx).Debug {
		shown.Detail = ""
	}
	return &shown
}

// AsError returns the *Error in err, which must not be nil. Any other error becomes
// an Internal one, with its text as the Detail.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Code: Internal, Message: internalMessage.EN, Detail: err.Error(), cause: err}
}

// CodeOf returns the code of err: "" for nil, and Internal if it has none.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return AsError(err).Code
}

package kaopu

import (
	"errors"
	"fmt"

	"github.com/kaopu-go/kaopu/internal/store"
)

// A Code is the kind of an [Error]. A [Skill] adds its own, as failure branches.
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
	Internal    Code = "internal"    // Any other error.
)

// An Error has a message that is fit for users and models to read.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Step names the workflow step that failed.
	Step string `json:"step,omitempty"`
	// Draft is the draft as it stands, for Conflict and Unsettled. For Stale it
	// is the fresh draft that replaces the refused one, if there is one.
	Draft *Draft `json:"draft,omitempty"`

	cause error
}

// Errorf returns an *Error. The format may use %w.
func Errorf(code Code, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

func (e *Error) Error() string {
	if e.Step != "" {
		return "step " + e.Step + ": " + e.Message
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.cause }

// CodeOf returns the code of err: "" for nil, and Internal if it has none.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return asError(err).Code
}

func asError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if store.Full(err) {
		return &Error{Code: Unavailable, Message: "the disk is full: free some space, then try again", cause: err}
	}
	return &Error{Code: Internal, Message: err.Error(), cause: err}
}

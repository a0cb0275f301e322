package kaopu

import (
	"github.com/kaopu-go/kaopu/core"
)

// An Error has a Code, and a Message that is fit for users and models to read. Any other
// error reaches users only as a safe sentence. See [core.Error].
type Error = core.Error

// The usual codes of an [Error]. [core.Code] has them all, and a [Skill] adds its own.
const (
	Invalid     = core.Invalid     // The input is wrong, and the message says how.
	NotFound    = core.NotFound    // It does not exist, or is someone else's.
	Forbidden   = core.Forbidden   // The caller's role or tier does not allow it.
	Conflict    = core.Conflict    // It cannot be done as things stand.
	Stale       = core.Stale       // The data that a draft assumed has changed.
	Unavailable = core.Unavailable // Something needed could not be reached or read.
	Internal    = core.Internal    // Any other error.
)

// Errorf returns an [*Error]. The format may use %w.
func Errorf(code core.Code, format string, args ...any) error {
	return core.Errorf(code, format, args...)
}

// CodeOf returns the code of err: "" for nil, and Internal if it has none.
func CodeOf(err error) core.Code { return core.CodeOf(err) }

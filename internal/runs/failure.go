package runs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/kaopu-go/kaopu/core"
)

// A failure is the error of a step or of parallel branches, as the journal keeps it. A workflow
// gets this form on its first run too, so that it takes the same path when it starts over.
type failure struct {
	err *core.Error
	// causes holds the fingerprint of each error that the original wrapped.
	causes []string
}

// matchedByMethod lists the standard errors that others match through an Is method, without wrapping them.
var matchedByMethod = []error{fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, os.ErrDeadlineExceeded, errors.ErrUnsupported,
	context.Canceled, context.DeadlineExceeded}

func failureOf(err error) *failure {
	f := &failure{err: core.AsError(err).Wrapping(nil)}
	f.note(err)
	for _, standard := range matchedByMethod {
		if errors.Is(err, standard) {
			f.note(standard)
		}
	}
	slices.Sort(f.causes)
	f.causes = slices.Compact(f.causes)
	return f
}

// note adds err and all that it wraps to the causes.
func (f *failure) note(err error) {
	if err == nil {
		return
	}
	f.causes = append(f.causes, fingerprint(err))
	switch err := err.(type) { //nolint:errorlint // It walks the tree itself.
	case *failure:
		f.causes = append(f.causes, err.causes...)
	case interface{ Unwrap() error }:
		f.note(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			f.note(inner)
		}
	}
}

// fingerprint identifies an error across processes, by its type and its text.
func fingerprint(err error) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%T %v", err, err))
	return fmt.Sprintf("%x", sum[:8])
}

func (f *failure) Error() string        { return f.err.Error() }
func (f *failure) Unwrap() error        { return f.err }
func (f *failure) Is(target error) bool { return slices.Contains(f.causes, fingerprint(target)) }

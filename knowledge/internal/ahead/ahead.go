// Package ahead starts work on another core before its result is needed.
package ahead

import "sync"

// Start runs fn in a goroutine, and returns a function that waits for its result.
// If fn panics, that function does, so the panic reaches whoever contains the caller's.
func Start[T any](fn func() (T, error)) (wait func() (T, error)) {
	wait = sync.OnceValues(fn)
	go func() {
		defer func() { _ = recover() }()
		_, _ = wait()
	}()
	return wait
}

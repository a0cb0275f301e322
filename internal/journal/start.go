package journal

import (
	"context"
	"runtime"
	"time"

	"github.com/kaopu-go/kaopu/internal/store"
)

const (
	// startDelay is how long a start waits to share the run's first commit. It is about what a commit takes on a fast disk.
	startDelay = 100 * time.Microsecond
	// maxYields ends that wait under a test's fake clock, which stands still meanwhile.
	maxYields = 2000
)

// An Appender stores a chunk within a transaction.
type Appender func(context.Context, store.Conn, store.Chunk) error

// A pendingStart is the start of a run that is under way, but is not yet in storage.
type pendingStart struct {
	// admit stores the run with its first chunk. It is nil once a save has taken it.
	admit Appender
	// tried closes once that save has ended. Then err is set.
	tried chan struct{}
	err   error
}

// DeferStart tells a new log that its run is not stored. Its first save calls admit in place of
// an append, and closes the log if it fails. Nobody may learn of the run before [Log.AwaitStart] has returned.
func (j *Log) DeferStart(admit Appender) {
	j.start, j.saved = &pendingStart{admit: admit, tried: make(chan struct{})}, 1
}

// AwaitStart returns once a deferred start is durable. If the run has nothing else to store soon, it is stored alone.
func (j *Log) AwaitStart() error {
	// An idle process's timers take a millisecond at least, so this yields instead.
	began := time.Now()
	for yields := 0; yields < maxYields && j.startIsPending() && time.Since(began) < startDelay; yields++ {
		runtime.Gosched()
	}
	if j.startIsPending() {
		_ = j.Sync() // The start has its error.
	}
	<-j.start.tried
	return j.start.err
}

func (j *Log) startIsPending() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.start != nil && j.start.admit != nil
}

// endStart notes what came of the save that took the start.
func (j *Log) endStart(err error) {
	if j.start.err = err; err != nil {
		j.Interrupt(err)
	}
	close(j.start.tried)
}

package job

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
)

// An Op does the job's operation once, checks its result, and returns how many
// pieces of text it received.
type Op func(ctx context.Context) (pieces int, err error)

// Main is the whole of a Go system's program. open readies the system.
func Main(open func(ctx context.Context, j Job) (op Op, stop func() error, err error)) {
	j, ctx := Given(), context.Background()
	op, stop, err := open(ctx, j)
	if err != nil {
		log.Fatal(err)
	}
	outcome, err := j.Measure(ctx, op)
	if err = errors.Join(err, stop()); err == nil {
		err = json.MarshalWrite(os.Stdout, outcome)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// Given returns the job in the program's argument.
func Given() (j Job) {
	log.SetFlags(0)
	if len(os.Args) != 2 || json.Unmarshal([]byte(os.Args[1]), &j) != nil {
		log.Fatal("this program is started by: go run -C bench .")
	}
	return j
}

// Check reports a result that is not the one wanted.
func Check[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s is %v, not %v", what, got, want)
	}
	return nil
}

// Measure warms op up, and times it.
func (j Job) Measure(ctx context.Context, op Op) (_ Outcome, err error) {
	var warm Outcome
	if j.Count == 0 {
		if warm, err = j.repeat(ctx, op, j.Warmup); err != nil {
			return Outcome{}, err
		}
	}
	if j.Profile != "" {
		finish, startErr := Profile(j.Profile)
		if startErr != nil {
			return Outcome{}, startErr
		}
		defer func() { err = errors.Join(err, finish()) }()
	}
	outcome, err := j.repeat(ctx, op, j.Seconds)
	outcome.Warmed = len(warm.Millis)
	return outcome, err
}

func (j Job) repeat(ctx context.Context, op Op, seconds float64) (Outcome, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var (
		outcome Outcome
		mu      sync.Mutex
		begun   atomic.Int64
		callers sync.WaitGroup
	)
	start, cpu := time.Now(), cpuSeconds()
	more := func() bool {
		if j.Count > 0 {
			return begun.Add(1) <= int64(j.Count)
		}
		return time.Since(start).Seconds() < seconds
	}
	for range j.Concurrency {
		callers.Go(func() {
			for more() {
				began := time.Now()
				pieces, err := op(ctx)
				if err != nil {
					fail(err)
					return
				}
				mu.Lock()
				outcome.Pieces += pieces
				outcome.Millis = append(outcome.Millis, time.Since(began).Seconds()*1000)
				mu.Unlock()
			}
		})
	}
	callers.Wait()
	outcome.Seconds, outcome.CPUSeconds = time.Since(start).Seconds(), cpuSeconds()-cpu
	return outcome, context.Cause(ctx)
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

// Profile profiles this process until finish is called.
func Profile(prefix string) (finish func() error, err error) {
	cpu, err := os.Create(prefix + ".cpu.prof")
	if err != nil {
		return nil, err
	}
	return func() error {
		pprof.StopCPUProfile()
		runtime.GC() // The profile ends at the last collection.
		memory, err := os.Create(prefix + ".mem.prof")
		if err != nil {
			return err
		}
		return errors.Join(pprof.Lookup("allocs").WriteTo(memory, 0), memory.Close(), cpu.Close())
	}, pprof.StartCPUProfile(cpu)
}

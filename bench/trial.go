package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu/bench/internal/job"
)

// A trial is one run of one workload on one system, in fresh processes.
type trial struct {
	job.Outcome
	peakBytes, idleBytes, diskBytes, promptBytes int64
}

// patience is how long past its own time a trial may run.
const patience = 10 * time.Minute

func (b *bench) trial(ctx context.Context, w workload, s system) (t trial, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*b.time+patience)
	defer cancel()
	j := job.Job{Kind: w.kind, Concurrency: w.concurrency, Count: w.count, Seconds: b.time.Seconds(), Warmup: b.time.Seconds(), Script: script}
	if j.Dir, err = os.MkdirTemp(b.data, "data"); err != nil {
		return t, err
	}
	defer os.RemoveAll(j.Dir)
	if s.name == kaopu && b.profile != "" {
		j.Profile = filepath.Join(b.profile, fmt.Sprintf("%s-%d", w.name, w.concurrency))
	}
	var stopMock func() (served, error)
	if j.URL, stopMock, err = b.startMock(ctx, w); err != nil {
		return t, err
	}
	if s.api != nil {
		err = t.serve(ctx, s, j)
	} else {
		err = t.run(ctx, s.command, j)
	}
	seen, mockErr := stopMock()
	if err = errors.Join(err, mockErr); err != nil {
		return t, err
	}
	turns := (t.Warmed + len(t.Millis)) * w.turns()
	if seen.calls != turns || seen.answers != turns {
		return t, fmt.Errorf("%d turns, but the model saw %d questions and %d tool results", turns, seen.calls, seen.answers)
	}
	t.promptBytes = seen.bytes
	t.diskBytes, err = diskBytes(j.Dir)
	return t, err
}

func jobArgs(j job.Job) ([]string, error) {
	spec, err := json.Marshal(j)
	return []string{string(spec)}, err
}

func process(ctx context.Context, command, args []string) (cmd *exec.Cmd, stderr *bytes.Buffer) {
	cmd, stderr = exec.CommandContext(ctx, command[0], slices.Concat(command[1:], args)...), &bytes.Buffer{}
	cmd.Stderr = stderr
	cmd.Env = append(os.Environ(), "NODE_ENV=production", "MASTRA_TELEMETRY_DISABLED=1", "LANGSMITH_TRACING=false", "LANGCHAIN_TRACING_V2=false", "no_proxy=*", "NO_PROXY=*")
	return cmd, stderr
}

func peakBytes(ended *os.ProcessState) int64 {
	peak := ended.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return peak
}

func (t *trial) run(ctx context.Context, command []string, j job.Job) error {
	args, err := jobArgs(j)
	if err != nil {
		return err
	}
	cmd, stderr := process(ctx, command, args)
	output, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%w\n%s", err, tail(stderr.Bytes()))
	}
	output = bytes.TrimSpace(output)
	if err := json.Unmarshal(output[bytes.LastIndexByte(output, '\n')+1:], &t.Outcome); err != nil {
		return err
	}
	t.peakBytes = peakBytes(cmd.ProcessState)
	if len(t.Millis) == 0 || j.Count > 0 && len(t.Millis) != j.Count {
		return fmt.Errorf("only %d operations finished", len(t.Millis))
	}
	return nil
}

// served is the mock's own count of a trial's work.
type served struct {
	calls, answers int
	bytes          int64
}

func (b *bench) startMock(ctx context.Context, w workload) (url string, stop func() (served, error), err error) {
	cmd := exec.CommandContext(ctx, b.mock, "-query", script.Query, "-result", strconv.Itoa(len(script.Result)),
		"-answer", script.Answer, "-gap", w.gap.String(), "-plain="+strconv.FormatBool(w.plain))
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return "", nil, err
	}
	if err := cmd.Start(); err != nil {
		return "", nil, err
	}
	lines := bufio.NewReader(stdout)
	stop = func() (s served, err error) {
		stdin.Close()
		_, err = fmt.Fscanln(lines, &s.calls, &s.answers, &s.bytes)
		return s, errors.Join(err, cmd.Wait())
	}
	if _, err := fmt.Fscanln(lines, &url); err != nil {
		_, err = stop()
		return "", nil, fmt.Errorf("the mock model did not start: %w", err)
	}
	return url, stop, nil
}

func diskBytes(dir string) (total int64, err error) {
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			total += info.Size()
		}
		return err
	})
	return total, err
}

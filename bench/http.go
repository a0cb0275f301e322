package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/kaopu-go/kaopu/bench/internal/job"
)

// An api says how to start a server, and how to stream a turn from it.
type api struct {
	args func(job.Job) ([]string, error)
	path string
	body func() string
	// A line of the stream that starts with text holds a piece, as a string "text".
	// One that starts with finish says that the turn went well.
	text, finish string
}

var (
	kaopuAPI = &api{args: jobArgs, path: "/api/agents/bench/stream", text: `data: {"text":`, finish: `data: {"status":"finished"`,
		body: func() string { return fmt.Sprintf(`{"text":%q}`, script.Question) }}
	productAPI = &api{args: func(j job.Job) ([]string, error) { return []string{"serve", "--addr", j.Addr, "--data", j.Dir}, nil }}
	mastraAPI  = &api{args: jobArgs, path: "/api/agents/bench/stream", text: `data: {"type":"text-delta"`, finish: `data: {"type":"finish"`,
		body: func() string {
			return fmt.Sprintf(`{"messages":%q,"memory":{"thread":%q,"resource":"me"}}`, script.Question, rand.Text())
		}}
)

const idleTime = 3 * time.Second

// serve starts a system's server, and is its client.
func (t *trial) serve(ctx context.Context, s system, j job.Job) error {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	j.Addr = free.Addr().String()
	args, err := s.api.args(j)
	if err := errors.Join(err, free.Close()); err != nil {
		return err
	}
	cmd, stderr := process(ctx, s.command, args)
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	ctx, exited := context.WithCancel(ctx)
	exit := make(chan error, 1)
	go func() {
		exit <- cmd.Wait()
		exited()
	}()
	err = t.visit(ctx, s.api, j, began, cmd.Process.Pid)
	_ = cmd.Process.Signal(syscall.SIGTERM) // If it has exited, Wait says why.
	if err := errors.Join(err, <-exit); err != nil {
		return fmt.Errorf("%w\n%s", err, tail(stderr.Bytes()))
	}
	// The server's CPU time is known only for its whole life, so it is spread over the warm-up too.
	timed := float64(len(t.Millis)) / float64(len(t.Millis)+t.Warmed)
	t.CPUSeconds = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * timed
	t.peakBytes = peakBytes(cmd.ProcessState)
	return nil
}

func (t *trial) visit(ctx context.Context, a *api, j job.Job, began time.Time, pid int) (err error) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: j.Concurrency, DisableCompression: true}}
	defer client.CloseIdleConnections()
	for !healthy(ctx, client, j.Addr) {
		if ctx.Err() != nil {
			return errors.New("the server never answered")
		}
		time.Sleep(2 * time.Millisecond)
	}
	if j.Kind == job.Start {
		t.Seconds = time.Since(began).Seconds()
		t.Millis = []float64{t.Seconds * 1000}
		time.Sleep(idleTime)
		t.idleBytes, err = residentBytes(ctx, pid)
		return err
	}
	token, _ := os.ReadFile(filepath.Join(j.Dir, "token")) // A server may have no authentication.
	j.Profile = ""
	t.Outcome, err = j.Measure(ctx, func(ctx context.Context) (int, error) { return a.turn(ctx, client, j.Addr, string(token)) })
	return err
}

func residentBytes(ctx context.Context, pid int) (int64, error) {
	output, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		return 0, err
	}
	kib, err := strconv.ParseInt(strings.TrimSpace(string(output)), 10, 64)
	return kib << 10, err
}

func healthy(ctx context.Context, client *http.Client, addr string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+addr+"/healthz", nil)
	if err != nil {
		return false
	}
	response, err := client.Do(request)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// turn reads a stream without decoding its JSON, since it shares the server's cores.
func (a *api) turn(ctx context.Context, client *http.Client, addr, token string) (pieces int, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+addr+a.path, strings.NewReader(a.body()))
	if err != nil {
		return 0, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + token}}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	var answer strings.Builder
	finished := false
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		line := lines.Bytes()
		finished = finished || bytes.HasPrefix(line, []byte(a.finish))
		if bytes.HasPrefix(line, []byte(a.text)) {
			_, text, _ := bytes.Cut(line, []byte(`"text":"`))
			text, _, _ = bytes.Cut(text, []byte(`"`))
			answer.Write(text)
			pieces++
		}
	}
	return pieces, errors.Join(lines.Err(), job.Check("the status", response.StatusCode, http.StatusOK),
		job.Check("finished", finished, true), job.Check("the answer", answer.String(), script.Answer))
}

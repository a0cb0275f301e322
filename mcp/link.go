package mcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A link is the connection to one remote server. It connects when it is first
// needed, and again after a failure.
type link struct {
	Remote
	log *slog.Logger
	// listed is given the server's tools after each connection.
	listed func([]*sdk.Tool)
	// life ends when the App closes, and work counts what must end before it has.
	life context.Context
	work sync.WaitGroup

	mu      sync.Mutex
	current *connection
}

// A connection is one attempt to connect, and then its session.
type connection struct {
	// ready is closed once session or err is set.
	ready   chan struct{}
	session *sdk.ClientSession
	err     error
	// calls counts its users, who finish before it is closed.
	calls sync.WaitGroup
	// retire has it closed, and the next call make another.
	retire func()
}

const (
	// exitTime is how long a program gets to exit before each stronger request.
	exitTime = 500 * time.Millisecond
	maxTools = 1000
)

var errTimeout = errors.New("the time is up")

// acquire returns a connection, whose calls the caller must mark as done.
func (l *link) acquire(ctx context.Context) (*connection, error) {
	l.mu.Lock()
	if err := l.life.Err(); err != nil {
		l.mu.Unlock()
		return nil, err
	}
	if l.current == nil {
		l.current = l.dial()
	}
	c := l.current
	c.calls.Add(1)
	l.mu.Unlock()
	var err error
	select {
	case <-c.ready:
		err = c.err
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		c.calls.Done()
		return nil, err
	}
	return c, nil
}

// reach connects, unless the link is connected.
func (l *link) reach(ctx context.Context) error {
	c, err := l.acquire(ctx)
	if err == nil {
		c.calls.Done()
	}
	return err
}

// wait returns once the link's work has ended, which it does after its life.
func (l *link) wait() {
	l.mu.Lock()
	l.current = nil // Whoever was dialing has been counted by now.
	l.mu.Unlock()
	l.work.Wait()
}

// dial starts a connection, which lasts until it is retired or its server goes.
func (l *link) dial() *connection {
	c := &connection{ready: make(chan struct{})}
	wanted, unwanted := context.WithCancel(l.life)
	c.retire = func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.current == c {
			l.current = nil
		}
		unwanted()
	}
	l.work.Go(func() {
		process, kill := context.WithCancel(context.WithoutCancel(l.life))
		defer kill()
		if c.session, c.err = l.connect(wanted, process, kill); c.err != nil {
			c.retire()
			close(c.ready)
			return
		}
		close(c.ready)
		l.work.Go(func() {
			_ = c.session.Wait() // The calls under way report why it ended.
			c.retire()
		})
		<-wanted.Done()
		c.retire()
		c.calls.Wait()
		defer time.AfterFunc(exitTime, kill).Stop()
		_ = c.session.Close() // A server that has to be stopped exits with an error.
	})
	return c
}

// connect opens a session and lists its tools. The server lives as long as process.
func (l *link) connect(ctx, process context.Context, kill func()) (*sdk.ClientSession, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, l.Timeout, errTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, kill)()
	stderr := new(tail)
	transport, err := l.transport(process, stderr)
	if err != nil {
		return nil, err
	}
	// With no capabilities, the server can ask for no files, model calls or input.
	client := sdk.NewClient(identity(), &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
	session, err := client.Connect(ctx, transport, nil)
	var tools []*sdk.Tool
	if err == nil {
		if tools, err = listTools(ctx, session); err != nil {
			_ = session.Close()
		}
	}
	if err != nil {
		if said := stderr.String(); said != "" {
			l.log.Warn("an MCP server did not start", "server", l.Name, "stderr", said)
		}
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, err
	}
	l.listed(tools)
	return session, nil
}

func listTools(ctx context.Context, session *sdk.ClientSession) (tools []*sdk.Tool, _ error) {
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		if tools = append(tools, tool); len(tools) > maxTools {
			return nil, fmt.Errorf("it lists more than %d tools", maxTools)
		}
	}
	return tools, nil
}

// inherited lists the variables that a program needs to run at all.
var inherited = []string{"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "LANG", "LC_ALL", "TZ",
	"APPDATA", "LOCALAPPDATA", "PATHEXT", "PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE"}

// transport returns the way to the server. It is cut when process ends.
func (l *link) transport(process context.Context, stderr *tail) (sdk.Transport, error) {
	r, err := l.expanded()
	if err != nil {
		return nil, err
	}
	if r.URL != "" {
		client := &http.Client{Transport: sender{process, r.Headers}}
		return &sdk.StreamableClientTransport{Endpoint: r.URL, HTTPClient: client, DisableStandaloneSSE: true}, nil
	}
	cmd := exec.CommandContext(process, r.Command, r.Args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay, cmd.Env = r.Dir, stderr, exitTime, []string{}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // A launcher passes this on.
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	for name, value := range r.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return &sdk.CommandTransport{Command: cmd, TerminateDuration: exitTime}, nil
}

// A sender adds headers to requests, and cuts them off when life ends. The SDK
// follows no redirect to another origin.
type sender struct {
	life    context.Context
	headers map[string]string
}

func (s sender) RoundTrip(r *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(r.Context())
	stop := context.AfterFunc(s.life, cancel)
	defer stop()
	r = r.Clone(ctx)
	for name, value := range s.headers {
		r.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-1000):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.text))
}

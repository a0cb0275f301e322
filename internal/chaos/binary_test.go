//go:build unix

package chaos

import (
	"bufio"
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

var (
	long = flag.Bool("long", false, "run the long form: 1,000 kills, and replicas with the default lease")
	seed = flag.Uint64("seed", 1, "seed of the moments at which processes are killed")
)

// sized returns the figure for the form that is being run.
func sized[T any](quick, inLongForm T) T {
	if *long {
		return inLongForm
	}
	return quick
}

var binary string

func TestMain(m *testing.M) {
	if dir := os.Getenv(shopVariable); dir != "" {
		panic(runShop(dir, os.Getenv("KAOPU_DATABASE_URL")))
	}
	dir, err := os.MkdirTemp("", "kaopu-chaos")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "kaopu")
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/kaopu").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	m.Run()
}

// An installation is one database and one model, which any number of processes use.
type installation struct {
	testing.TB
	dir, database string
	lease         time.Duration
	model         *model
}

func install(t testing.TB, dir, database string, lease time.Duration) *installation {
	return &installation{TB: t, dir: dir, database: database, lease: lease, model: newModel(t)}
}

// command prepares a process, which the model knows as name.
func (in *installation) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env = []string{"KAOPU_DATA=" + in.dir, "KAOPU_DATABASE_URL=" + in.database, "KAOPU_LEASE=" + in.lease.String(),
		"KAOPU_MODEL=compatible/" + name, "KAOPU_BASE_URL=" + in.model.URL + "/v1"}
	return cmd
}

// output runs a command for a tenant, which is killed if ctx ends.
func (in *installation) output(ctx context.Context, tenant string, args ...string) (string, error) {
	var problem bytes.Buffer
	cmd := in.command(ctx, "cli", append(args, "--tenant", tenant)...)
	cmd.Stderr = &problem
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("kaopu %s: %w: %s", args[0], err, problem.String())
	}
	return strings.TrimSpace(string(output)), err
}

// A replica is a "kaopu serve" that can be started again after it is killed.
type replica struct {
	in   *installation
	name string
	cmd  *exec.Cmd
	url  atomic.Pointer[string]
}

// serve starts n replicas at once.
func (in *installation) serve(n int) (replicas []*replica) {
	var starting sync.WaitGroup
	for i := range n {
		r := &replica{in: in, name: fmt.Sprint("replica", i)}
		replicas = append(replicas, r)
		starting.Go(r.start)
		in.Cleanup(r.kill)
	}
	if starting.Wait(); in.Failed() {
		in.FailNow()
	}
	return replicas
}

var address = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

func (r *replica) start() {
	r.cmd = r.in.command(context.Background(), r.name, "serve", "--addr", "127.0.0.1:0")
	if r.in.database != "" {
		r.cmd.Args = append(r.cmd.Args, "--data", filepath.Join(r.in.dir, r.name))
	}
	log, err := r.cmd.StdoutPipe()
	r.cmd.Stderr = r.cmd.Stdout
	if err != nil || r.cmd.Start() != nil {
		r.in.Errorf("%s cannot be started: %v", r.name, err)
		return
	}
	lines, said := bufio.NewScanner(log), ""
	for lines.Scan() {
		if url := address.FindString(lines.Text()); url != "" {
			r.url.Store(&url)
			go func() {
				for lines.Scan() { // A full pipe would block the replica.
				}
			}()
			return
		}
		said += lines.Text() + "\n"
	}
	r.in.Errorf("%s ended before it served:\n%s", r.name, said)
}

func (r *replica) signal(s syscall.Signal) { must(r.in, r.cmd.Process.Signal(s)) }

func (r *replica) kill() {
	if r.cmd.Process != nil {
		_, _ = r.cmd.Process.Kill(), r.cmd.Wait() // It may be dead already.
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually retries until try succeeds, and fails the test after two minutes.
func eventually(t testing.TB, what string, try func() error) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for err := try(); err != nil; err = try() {
		if time.Now().After(deadline) {
			t.Fatalf("%s: %v", what, err)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

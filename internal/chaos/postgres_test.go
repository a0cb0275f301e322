//go:build unix

package chaos

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/kaopu-go/kaopu/internal/need"
)

// A cluster is a PostgreSQL server of the test's own, on a socket in its folder.
type cluster struct {
	testing.TB
	programs, dir string
	// owner is set under root, as which PostgreSQL will not run.
	owner  *syscall.Credential
	server *exec.Cmd
}

func newCluster(t testing.TB) *cluster {
	c := &cluster{TB: t, programs: need.Command(t, "pg_config", "--bindir")}
	need.Program(t, filepath.Join(c.programs, "initdb"))
	var err error
	c.dir, err = os.MkdirTemp("", "kaopu-pg") // A socket's path must be short.
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(c.dir)) })
	if os.Getuid() == 0 {
		nobody, err := user.Lookup("nobody")
		must(t, err)
		id, err := strconv.ParseUint(nobody.Uid, 10, 32)
		must(t, err)
		c.owner = &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}
		must(t, os.Chown(c.dir, int(id), int(id)))
	}
	if output, err := c.command("initdb", "-U", "kaopu", "-A", "trust", "-E", "UTF8", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v: %s", err, output)
	}
	c.start()
	t.Cleanup(c.crash)
	return c
}

func (c *cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(c.programs, program), append(args, "-D", c.dir)...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.dir, []string{"LC_ALL=C"}, &syscall.SysProcAttr{Credential: c.owner}
	return cmd
}

func (c *cluster) url() string { return fmt.Sprintf("postgres://kaopu@/postgres?host=%s", c.dir) }

func (c *cluster) start() {
	c.server = c.command("postgres", "-k", c.dir, "-h", "")
	must(c, c.server.Start())
	eventually(c, "starting PostgreSQL", func() error { return c.query(`SELECT 1`, new(int)) })
}

// crash stops the server without a checkpoint, so that it recovers from its log.
func (c *cluster) crash() {
	must(c, c.server.Process.Signal(syscall.SIGQUIT))
	must(c, c.server.Wait())
}

func (c *cluster) query(sql string, dest ...any) error {
	conn, err := pgx.Connect(c.Context(), c.url())
	if err != nil {
		return err
	}
	defer conn.Close(c.Context())
	return conn.QueryRow(c.Context(), sql).Scan(dest...)
}

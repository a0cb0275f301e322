package kaopu_test

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/internal/need"
)

// pgBouncer starts PgBouncer in session mode before a new database, and returns its URL.
func pgBouncer(t *testing.T) string {
	program, database := need.Program(t, "pgbouncer"), "test_"+strings.ToLower(rand.Text())
	ctx := context.WithoutCancel(t.Context())
	direct, err := pgx.Connect(ctx, need.Env(t, "KAOPU_TEST_POSTGRES"))
	check(t, err)
	_, err = direct.Exec(ctx, "CREATE DATABASE "+database)
	check(t, err)
	dir, err := os.MkdirTemp("", "kaopu-pool") // A socket's path must be short.
	check(t, err)
	t.Cleanup(func() {
		_, err := direct.Exec(ctx, "DROP DATABASE "+database+" WITH (FORCE)")
		check(t, err)
		check(t, direct.Close(ctx))
		check(t, os.RemoveAll(dir))
	})
	server, file := direct.Config(), filepath.Join(dir, "pgbouncer.ini")
	target := fmt.Sprintf("host=%s port=%d dbname=%s user=%s", server.Host, server.Port, database, server.User)
	if server.Password != "" {
		target += " password='" + server.Password + "'"
	}
	check(t, os.WriteFile(file, fmt.Appendf(nil, "[databases]\nkaopu = %s\n[pgbouncer]\npool_mode = session\nauth_type = any\nunix_socket_dir = %s\n", target, dir), 0o600))
	cmd := exec.Command(program, file)
	if os.Getuid() == 0 { // PgBouncer will not run as root.
		cmd.Args = append(cmd.Args, "--user", "nobody")
		check(t, os.Chmod(dir, 0o777))
	}
	log, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	for lines := bufio.NewScanner(log); lines.Scan(); t.Log(lines.Text()) {
		if strings.Contains(lines.Text(), "process up") {
			go io.Copy(io.Discard, log) //nolint:errcheck // It only keeps the pipe from filling.
			return "postgres://kaopu@/kaopu?port=6432&host=" + dir
		}
	}
	t.Fatal("PgBouncer did not start")
	return ""
}

func TestDraftsAndJobsWorkThroughPgBouncerAndIdleTransactionsStillEnd(t *testing.T) {
	n, ran := newNotebook(t), make(chan struct{})
	n.config.DatabaseURL = pgBouncer(t)
	n.extra = []kaopu.Part{&kaopu.Job{Name: "sweep", Every: time.Hour, Run: func(context.Context) error { close(ran); return nil }}}
	draft := n.open().draft("", `{"text":"milk"}`)
	_, err := n.Confirm(n.ctx, draft.ID, draft.Hash)
	check(t, err)
	equal(t, "notes", n.notes(), []string{"general: milk"})

	var limit string
	check(t, n.DB().Unscoped().QueryRow(n.ctx, `SELECT current_setting('idle_in_transaction_session_timeout')`).Scan(&limit))
	equal(t, "the limit on an idle transaction", limit, "6s")

	ctx, stop := context.WithCancel(t.Context())
	go func() { <-ran; stop() }()
	check(t, n.Work(ctx))
}

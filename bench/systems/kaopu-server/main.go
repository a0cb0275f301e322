// Kaopu-server serves a job with Kaopu's default settings, so each request's token is looked up.
package main

import (
	"context"
	"errors"
	"log"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/bench/internal/assistant"
	"github.com/kaopu-go/kaopu/bench/internal/job"
	"github.com/kaopu-go/kaopu/server"
)

func main() {
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	if err := serve(ctx, job.Given()); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, j job.Job) (err error) {
	app, err := assistant.Open(ctx, j)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, app.Close()) }()
	if err := writeToken(ctx, app); err != nil {
		return err
	}
	handler, err := server.New(ctx, app, server.Config{})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", j.Addr)
	if err != nil {
		return err
	}
	if j.Profile == "" {
		return handler.Serve(ctx, listener)
	}
	finish, err := job.Profile(j.Profile)
	if err != nil {
		return err
	}
	return errors.Join(handler.Serve(ctx, listener), finish())
}

func writeToken(ctx context.Context, app *kaopu.App) error {
	accounts, err := server.OpenAccounts(ctx, app)
	if err != nil {
		return err
	}
	caller, err := accounts.Ensure(ctx, kaopu.Caller{User: "me", Tenant: "home"})
	if err != nil {
		return err
	}
	token, err := accounts.Token(kaopu.WithCaller(ctx, caller), "bench", server.Grant{})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(app.Dir(), "token"), []byte(token), 0o600)
}

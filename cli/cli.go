// Package cli gives any App a command line: ask, chat, confirm, import, serve
// and the rest, as docs/cli.md describes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
)

// A Program is a command line for the App that Install builds.
type Program struct {
	// Name is the command's name, and that of its default data folder.
	Name  string
	Short string
	// Install registers the program's parts. Evals call it for scratch Apps too.
	Install func(ctx context.Context, app *kaopu.App, env Env) error
	// Budget holds the defaults of KAOPU_BUDGET_RUN, KAOPU_BUDGET_DAY and KAOPU_BUDGET_MODEL.
	Budget kaopu.Budget
	// Authenticate is the program's own sign-in, for serve. See [server.Config].
	Authenticate func(r *http.Request) (kaopu.Caller, error)
}

// A Terminal is what a command reads and writes.
type Terminal struct {
	In       io.Reader
	Out, Err io.Writer
	Getenv   func(string) string
}

// Main runs the process's command line, and exits.
func (p Program) Main() {
	// Most commands end within this time, and would spend a tenth of it collecting garbage from a tiny heap.
	usual := debug.SetGCPercent(800)
	time.AfterFunc(200*time.Millisecond, func() { debug.SetGCPercent(usual) })
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal kills the process.
	os.Exit(p.Run(ctx, os.Args[1:], Terminal{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Getenv: os.Getenv}))
}

// Run runs one command line, and returns its exit status.
func (p Program) Run(ctx context.Context, args []string, t Terminal) int {
	s := &session{program: p, terminal: t, out: plain{t.Out}, err: plain{t.Err}}
	root := &cobra.Command{Use: p.Name, Short: p.Short, Version: version(), SilenceUsage: true, SilenceErrors: true}
	root.SetArgs(args)
	root.SetIn(t.In)
	root.SetOut(t.Out)
	root.SetErr(t.Err)
	s.addFlags(root)
	for _, command := range commands {
		root.AddCommand(command(s))
	}
	err := errors.Join(root.ExecuteContext(ctx), s.close())
	if err == nil {
		return 0
	}
	fmt.Fprintf(s.err, "%s: %v\n", p.Name, err)
	return 1
}

// version returns the version or the commit that the program was built from.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
}

// exactly requires the arguments that the command's usage line names.
func exactly(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return usageError(cmd)
		}
		return nil
	}
}

func usageError(cmd *cobra.Command) error { return fmt.Errorf("usage: %s", cmd.UseLine()) }

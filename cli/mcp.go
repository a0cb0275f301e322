package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/mcp"
)

const mcpConfigVariable = "KAOPU_MCP_CONFIG"

func mcpCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{Use: "mcp", Short: "Serve the tools to an MCP client, on standard input and output", Args: exactly(0),
		RunE: s.asMember(func(ctx context.Context, _ []string) error {
			return mcp.Serve(withLanguage(ctx, s.language("")), s.app, mcp.Stdio{In: s.terminal.In, Out: s.terminal.Out, Where: s.whereToDecide})
		})}
	cmd.AddCommand(&cobra.Command{Use: "servers", Short: "Check the MCP servers that the agents use, and list their tools", Args: exactly(0),
		RunE: s.asMember(func(ctx context.Context, _ []string) error { return s.checkRemotes(ctx) })})
	return cmd
}

func (s *session) whereToDecide(d kaopu.Draft) string {
	base := strings.TrimRight(cmp.Or(s.terminal.Getenv("KAOPU_URL"), "http://"+defaultAddress), "/")
	return fmt.Sprintf("at %s/drafts/%s while `%s serve` runs, or in their own terminal with `%s`.", base, d.ID, s.program.Name, s.commandLine("drafts"))
}

func (s *session) mcpConfig() string {
	return cmp.Or(s.terminal.Getenv(mcpConfigVariable), filepath.Join(s.app.Dir(), "mcp.json"))
}

// connectRemotes gives the agents the tools of the servers in the MCP config file.
func (s *session) connectRemotes(ctx context.Context) error {
	remotes, err := mcp.ReadConfig(s.mcpConfig())
	if missing := errors.Is(err, fs.ErrNotExist); err != nil && (!missing || s.terminal.Getenv(mcpConfigVariable) != "") {
		return err
	}
	for i := range remotes {
		// If the server is this program, it must not read this file and start itself again.
		env := map[string]string{mcpConfigVariable: os.DevNull}
		maps.Copy(env, remotes[i].Env)
		remotes[i].Env = env
		if remotes[i].Tenants == nil { // The file's servers hold the operator's own files and keys.
			remotes[i].Tenants = []string{s.tenant}
		}
	}
	s.remotes, err = mcp.Connect(ctx, s.app, remotes...)
	return err
}

func (s *session) checkRemotes(ctx context.Context) error {
	statuses := s.remotes.Check(ctx)
	if len(statuses) == 0 {
		fmt.Fprintf(s.err, "Name servers in %s\n", s.mcpConfig())
	}
	var rows [][]string
	var errs []error
	for _, status := range statuses {
		if status.Error != "" {
			errs = append(errs, errors.New(status.Error))
		}
		for _, tool := range status.Tools {
			use := "needs confirmation"
			if tool.Error != "" {
				use = "left out: " + tool.Error
			} else if tool.ReadOnly {
				use = "read-only"
			}
			rows = append(rows, []string{status.Name, tool.Remote, tool.Name, use})
		}
	}
	return errors.Join(printList(s, statuses, []string{"SERVER", "TOOL", "NAME HERE", "USE"}, rows), errors.Join(errs...))
}

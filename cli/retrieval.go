package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/model"
)

// retrievalCommand is "eval retrieval". It works in scratch storage.
func retrievalCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "retrieval DIR", Short: "Score keyword, vector and hybrid search on a set in BEIR layout", Args: exactly(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if info, err := os.Stat(args[0]); err != nil || !info.IsDir() {
				return fmt.Errorf("there is no folder %s", args[0])
			}
			_, embedder, err := model.FromEnv(s.terminal.Getenv)
			if err != nil {
				return err
			}
			report, err := knowledge.Evaluate(withLanguage(cmd.Context(), s.language("")), os.DirFS(args[0]), embedder)
			if err != nil {
				return err
			}
			if s.json {
				return printJSON(s.terminal.Out, report)
			}
			fmt.Fprintln(s.out, report)
			return nil
		}}
}

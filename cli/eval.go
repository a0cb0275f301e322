package cli

import "github.com/spf13/cobra"

func evalCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{Use: "eval", Short: "Measure the assistants, in scratch storage"}
	cmd.AddCommand(retrievalCommand(s))
	return cmd
}

package cli

import "github.com/spf13/cobra"

var commands = []func(*session) *cobra.Command{
	askCommand,
	chatCommand,
	confirmCommand,
	rejectCommand,
	draftsCommand,
	threadsCommand,
	resultCommand,
	stopCommand,
	toolCommand,
	workflowCommand,
	listCommand,
	importCommand,
	evalCommand,
	doctorCommand,
	migrateCommand,
}

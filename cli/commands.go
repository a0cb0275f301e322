package cli

import "github.com/spf13/cobra"

var commands = []func(*session) *cobra.Command{
	serveCommand,
	askCommand,
	chatCommand,
	confirmCommand,
	rejectCommand,
	draftsCommand,
	questionsCommand,
	answerCommand,
	signalCommand,
	threadsCommand,
	resultCommand,
	stopCommand,
	toolCommand,
	workflowCommand,
	listCommand,
	importCommand,
	evalCommand,
	mcpCommand,
	modelCommand,
	doctorCommand,
	migrateCommand,
	signInCommand,
	tokenCommand,
	membersCommand,
	exportCommand,
	backupCommand,
	eraseCommand,
}

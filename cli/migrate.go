package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu/admin"
)

func migrateCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "migrate", Short: "Copy the data folder's database to the PostgreSQL of KAOPU_DATABASE_URL, and check it",
		Args: exactly(0), RunE: func(cmd *cobra.Command, _ []string) error {
			tables, err := s.migrate(cmd.Context())
			if err != nil {
				return err
			}
			if s.json {
				return printJSON(s.terminal.Out, tables)
			}
			rows := [][]string{{"TABLE", "ROWS"}}
			for _, t := range tables {
				rows = append(rows, []string{t.Name, strconv.Itoa(t.Rows)})
			}
			printTable(s.out, rows)
			fmt.Fprintln(s.out, words.In(s.language(""), "migrated"))
			return nil
		}}
}

func (s *session) migrate(ctx context.Context) ([]admin.CopiedTable, error) {
	config, env, err := s.settings()
	if err != nil {
		return nil, err
	}
	if config.DatabaseURL == "" {
		return nil, errors.New("set KAOPU_DATABASE_URL to the PostgreSQL database that the data should move to")
	}
	if err := s.requireDatabase(); err != nil {
		return nil, err
	}
	// Opening both brings their tables to the same version.
	local := config
	local.DatabaseURL = ""
	if err := errors.Join(s.install(ctx, local, env), s.close()); err != nil {
		return nil, err
	}
	if err := s.install(ctx, config, env); err != nil {
		return nil, err
	}
	return admin.Migrate(ctx, s.app, config.Dir)
}

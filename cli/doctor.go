package cli

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model"
)

type checkup struct {
	OK     bool           `json:"ok"`
	Data   model.Finding  `json:"data"`
	Models []model.Report `json:"models"`
}

func doctorCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "doctor", Short: "Check the data folder and each model that is set", Args: exactly(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			c := checkup{Data: model.Finding{Topic: "storage", Verdict: model.OK}, Models: model.Check(cmd.Context(), s.terminal.Getenv)}
			var err error
			if c.Data.Detail, err = s.checkData(cmd.Context()); err != nil {
				c.Data.Verdict, c.Data.Detail = model.Fail, err.Error()
			}
			var saved model.Saved
			if err == nil {
				if saved, err = s.savedModel(cmd.Context()); err != nil {
					return err
				}
			}
			for _, report := range model.Check(cmd.Context(), saved.Getenv) {
				report.Variable = "saved"
				c.Models = append(c.Models, report)
			}
			c.OK = err == nil && !slices.ContainsFunc(c.Models, model.Report.Failed)
			rows := [][]string{{"data", string(c.Data.Topic), string(c.Data.Verdict), c.Data.Detail}}
			for _, report := range c.Models {
				rows = append(rows, checkRows(report.Variable+"="+report.Model, report)...)
			}
			if s.terminal.Getenv("KAOPU_MODEL") == "" && saved.Version == "" {
				rows = append(rows, []string{"KAOPU_MODEL", string(model.Settings), string(model.OK), "not set, so the assistants are offline"})
			}
			if err := printList(s, c, checkColumns, rows); err != nil || c.OK {
				return err
			}
			return errors.New("a check failed")
		}}
}

var checkColumns = []string{"WHAT", "CHECK", "STATUS", "DETAIL"}

func checkRows(what string, report model.Report) (rows [][]string) {
	for _, f := range report.Findings {
		rows = append(rows, []string{what, string(f.Topic), string(f.Verdict), f.Detail})
	}
	return rows
}

// checkData opens storage and writes to it, and returns where it is.
func (s *session) checkData(ctx context.Context) (string, error) {
	dir, err := s.dir()
	if err != nil {
		return "", err
	}
	url := s.terminal.Getenv("KAOPU_DATABASE_URL")
	app, err := kaopu.Open(ctx, kaopu.Config{Dir: dir, DatabaseURL: url})
	if err != nil {
		return "", err
	}
	defer app.Close()
	probe, err := os.CreateTemp(dir, "doctor")
	if err != nil {
		return "", err
	}
	_, err = probe.Write(make([]byte, 1<<20))
	if err := errors.Join(err, probe.Sync(), probe.Close(), os.Remove(probe.Name())); err != nil {
		return "", err
	}
	if url != "" {
		return "PostgreSQL, with indexes in " + dir, nil
	}
	var verdict string
	if err := app.DB().Unscoped().QueryRow(ctx, `SELECT * FROM pragma_quick_check`).Scan(&verdict); err != nil {
		return "", err
	}
	if verdict != "ok" {
		return "", errors.New("the database is damaged, so restore a backup: " + verdict)
	}
	return "SQLite in " + dir, nil
}

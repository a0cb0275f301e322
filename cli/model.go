package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model"
)

func modelCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{Use: "model", Short: "Show the model in use, and what the month has cost", Args: exactly(0), RunE: s.withSetup(s.printModel)}
	var choice model.Choice
	set := &cobra.Command{Use: "set PROVIDER[/MODEL]", Short: "Check a model and save it, with a key that is read from standard input", Args: exactly(1),
		RunE: s.withSetup(func(ctx context.Context, saved model.Saved, args []string) error {
			choice.Provider, choice.Model, _ = strings.Cut(args[0], "/")
			return s.saveModel(ctx, saved, choice)
		})}
	set.Flags().StringVar(&choice.Address, "url", "", "the server's address (default the provider's own)")
	set.Flags().StringVar(&choice.Price, "price", "", "the price of a million input and output tokens, such as 0.3/1.2")
	set.Flags().IntVar(&choice.Context, "context", 0, "the context window, in tokens")
	cmd.AddCommand(set, &cobra.Command{Use: "remove", Short: "Erase the saved model and its key", Args: exactly(0),
		RunE: s.withSetup(func(ctx context.Context, saved model.Saved, _ []string) error {
			if saved.Version == "" {
				return errors.New("no model is saved")
			}
			if err := s.setup.Remove(ctx, saved.Version); err != nil {
				return err
			}
			return s.printDone("removed", saved.Name(), words.In(s.language(""), "modelRemoved"))
		})})
	return cmd
}

// openSaved opens the App without the program's parts, which may need a model, and returns the saved one.
func (s *session) openSaved(ctx context.Context, config kaopu.Config) (_ model.Saved, err error) {
	if s.app, err = kaopu.Open(ctx, config); err != nil {
		return model.Saved{}, err
	}
	if s.setup, err = model.Connect(ctx, s.app); err != nil {
		return model.Saved{}, err
	}
	return s.setup.Saved(ctx)
}

// withSetup returns a command's RunE, which gives run the saved model.
func (s *session) withSetup(run func(context.Context, model.Saved, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		caller, err := s.caller()
		if err != nil {
			return err
		}
		config, _, err := s.settings()
		if err != nil {
			return err
		}
		saved, err := s.openSaved(cmd.Context(), config)
		if err != nil {
			return err
		}
		caller.Language = s.language("")
		return run(kaopu.WithCaller(cmd.Context(), caller), saved, args)
	}
}

// savedModel returns the saved model, unless the environment names one. It creates no data folder.
func (s *session) savedModel(ctx context.Context) (model.Saved, error) {
	url := s.terminal.Getenv("KAOPU_DATABASE_URL")
	dir, err := s.dir()
	if err != nil || s.terminal.Getenv("KAOPU_MODEL") != "" || url == "" && s.requireDatabase() != nil {
		return model.Saved{}, nil
	}
	return s.openSaved(ctx, kaopu.Config{Dir: dir, DatabaseURL: url})
}

func (s *session) printModel(ctx context.Context, saved model.Saved, _ []string) (err error) {
	var shown struct {
		Model  string       `json:"model"`
		Source string       `json:"source"`
		Saved  *model.Saved `json:"saved,omitzero"`
		Month  model.Month  `json:"month"`
	}
	shown.Model, shown.Source = "offline", "none"
	if m := s.app.Models().Default; m != nil {
		if shown.Model, shown.Source = m.Info().Name, "saved"; s.setup.Fixed() {
			shown.Source = "environment"
		}
	}
	if saved.Version != "" {
		shown.Saved = &saved
	}
	if shown.Month, err = s.setup.Month(ctx); err != nil {
		return err
	}
	return printList(s, shown, []string{"MODEL", "SOURCE", "TOKENS THIS MONTH", "COST THIS MONTH"},
		[][]string{{shown.Model, shown.Source, fmt.Sprint(shown.Month.All.Tokens), shown.Month.All.Cost.String()}})
}

func (s *session) saveModel(ctx context.Context, saved model.Saved, choice model.Choice) error {
	key, err := s.readKey()
	if err != nil {
		return err
	}
	report, err := s.setup.Save(ctx, saved.Version, choice, key)
	if err != nil {
		return err
	}
	if err := printList(s, report, checkColumns, checkRows(report.Model, report)); err != nil {
		return err
	}
	if report.Failed() {
		return errors.New("a check failed, so nothing was saved")
	}
	fmt.Fprintln(s.err, words.In(s.language(""), "modelSaved", report.Model))
	return nil
}

// readKey reads a line without showing it. A flag would leave the key in the shell's history.
func (s *session) readKey() (string, error) {
	if in, ok := s.terminal.In.(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		fmt.Fprint(s.err, words.In(s.language(""), "askKey"))
		defer fmt.Fprintln(s.err)
		key, err := term.ReadPassword(int(in.Fd()))
		return string(key), err
	}
	key, err := bufio.NewReader(io.LimitReader(s.terminal.In, 16<<10)).ReadString('\n')
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return key, err
}

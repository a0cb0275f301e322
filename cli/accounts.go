package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
)

func roleFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("role", "", "owner, member or viewer: sets the user's role, and adds them to the household if they are not in it")
}

// printSecret prints a secret alone on a line, or as the only member of an object.
func (s *session) printSecret(name, secret string) error {
	if s.json {
		return printJSON(s.terminal.Out, map[string]string{name: secret})
	}
	_, err := fmt.Fprintln(s.out, secret)
	return err
}

func (s *session) signInLink(ctx context.Context, base string) (string, error) {
	path, err := s.accounts.SignInLink(ctx)
	return strings.TrimSuffix(base, "/") + path, err
}

func signInCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{Use: "signin", Short: "Print a link that signs a browser in, once and within an hour", Args: exactly(0)}
	role := roleFlag(cmd)
	given := cmd.Flags().String("url", "", "the server's address (default $KAOPU_URL, or else http://"+defaultAddress+")")
	cmd.RunE = s.withApp(func(ctx context.Context, _ []string) error {
		base := cmp.Or(*given, s.terminal.Getenv("KAOPU_URL"), "http://"+defaultAddress)
		if u, err := url.Parse(base); err != nil || u.Host == "" {
			return fmt.Errorf("the server's URL is %q: write one such as http://%s", base, defaultAddress)
		}
		if err := s.ensureAccount(ctx, core.Role(*role)); err != nil {
			return err
		}
		link, err := s.signInLink(ctx, base)
		if err != nil {
			return err
		}
		return s.printSecret("signIn", link)
	})
	return cmd
}

func tokenCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{Use: "token", Short: "Print a new API token", Args: exactly(0)}
	role := roleFlag(cmd)
	name := cmd.Flags().String("name", "command line", "what the token is for")
	debug := cmd.Flags().Bool("debug", false, "let it see tool calls and their results")
	days := cmd.Flags().Int("days", 0, "how long it lasts (default until it is revoked)")
	cmd.RunE = s.withApp(func(ctx context.Context, _ []string) error {
		if *days < 0 || *days > 3650 {
			return fmt.Errorf("--days is %d: use 1 to 3650", *days)
		}
		if err := s.ensureAccount(ctx, core.Role(*role)); err != nil {
			return err
		}
		token, err := s.accounts.Token(ctx, *name, server.Grant{Debug: *debug, Life: time.Duration(*days) * 24 * time.Hour})
		if err != nil {
			return err
		}
		return s.printSecret("token", token)
	})
	cmd.AddCommand(&cobra.Command{Use: "list", Short: "List the user's tokens, devices, feeds and open invitations", Args: exactly(0),
		RunE: s.withApp(func(ctx context.Context, _ []string) error {
			credentials, err := s.accounts.Credentials(ctx)
			if err != nil {
				return err
			}
			rows := make([][]string, len(credentials))
			for i, c := range credentials {
				rows[i] = []string{c.ID, string(c.Kind), c.Created.In(kaopu.CallerOf(ctx).Now().Location()).Format(time.DateTime), c.Name}
			}
			return printList(s, credentials, []string{"ID", "KIND", "CREATED", "NAME"}, rows)
		})})
	cmd.AddCommand(&cobra.Command{Use: "revoke ID", Short: "Revoke one of them, by the id that list shows", Args: exactly(1),
		RunE: s.withApp(func(ctx context.Context, args []string) error {
			if err := s.accounts.Revoke(ctx, args[0]); err != nil {
				return err
			}
			return s.printDone("revoked", args[0], words.In(s.language(""), "revoked"))
		})})
	return cmd
}

// printDone says that a command did its work: in a sentence, or by naming its object in JSON.
func (s *session) printDone(name, object, sentence string) error {
	if s.json {
		return printJSON(s.terminal.Out, map[string]string{name: object})
	}
	_, err := fmt.Fprintln(s.out, sentence)
	return err
}

func membersCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "members", Short: "List the household's accounts, with the ids that --user takes", Args: exactly(0),
		RunE: s.withApp(func(ctx context.Context, _ []string) error {
			members, err := s.accounts.Members(ctx)
			if err != nil {
				return err
			}
			rows := make([][]string, len(members))
			for i, m := range members {
				rows[i] = []string{m.User, string(m.Role), cmp.Or(string(m.Tier), "standard"), m.Name}
			}
			return printList(s, members, []string{"USER", "ROLE", "TIER", "NAME"}, rows)
		})}
}

func exportCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "export", Short: "Print the user's data as JSON", Args: exactly(0),
		RunE: s.withApp(func(ctx context.Context, _ []string) error { return admin.Export(ctx, s.app, s.terminal.Out) })}
}

func backupCommand(s *session) *cobra.Command {
	return &cobra.Command{Use: "backup FILE", Short: "Write a consistent copy of the database, also while a server runs", Args: exactly(1),
		PreRunE: func(*cobra.Command, []string) error {
			if s.terminal.Getenv("KAOPU_DATABASE_URL") != "" {
				return nil
			}
			return s.requireDatabase()
		},
		RunE: s.withApp(func(ctx context.Context, args []string) error {
			if err := admin.Backup(ctx, s.app, args[0]); err != nil {
				return err
			}
			return s.printDone("backup", args[0], words.In(s.language(""), "backedUp", args[0]))
		})}
}

// requireDatabase keeps a mistyped folder from being created, and copied as if it held the data.
func (s *session) requireDatabase() error {
	dir, err := s.dir()
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, "kaopu.db")); err != nil {
		return fmt.Errorf("%s has no database to copy: name the data folder with --data", dir)
	}
	return nil
}

func eraseCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{Use: "erase user|household --yes", Short: "Erase --user's own data in --tenant, or the whole of --tenant, for good",
		Args: exactly(1), ValidArgs: []string{"user", "household"}}
	yes := cmd.Flags().Bool("yes", false, "confirm that it cannot be undone")
	cmd.RunE = s.withApp(func(ctx context.Context, args []string) error {
		erase, object, what := s.accounts.Erase, s.user, fmt.Sprintf("the account, threads, preferences and progress of %q in %q", s.user, s.tenant)
		switch args[0] {
		case "user":
		case "household":
			erase, object, what = s.accounts.EraseHousehold, s.tenant, fmt.Sprintf("everything in %q, for all of its members", s.tenant)
		default:
			return usageError(cmd)
		}
		if !*yes {
			return errors.New("this erases " + what + ", and cannot be undone: add --yes")
		}
		if err := erase(ctx); err != nil {
			return err
		}
		return s.printDone("erased", object, words.In(s.language(""), "erased"))
	})
	return cmd
}

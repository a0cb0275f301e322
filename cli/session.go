package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/eval/studio"
	"github.com/kaopu-go/kaopu/mcp"
	"github.com/kaopu-go/kaopu/model"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/server/openai"
)

// Env is what the environment offers a program's parts.
type Env struct {
	Getenv func(string) string
	// Embedder is nil unless KAOPU_EMBED_MODEL is set.
	Embedder core.Embedder
}

// A session is one invocation: its flags, its terminal and, once opened, its App.
type session struct {
	program  Program
	terminal Terminal
	// out and err are for people. JSON goes to terminal.Out.
	out, err io.Writer

	data, user, tenant string
	zone, now, lang    string
	tier, role         string
	json               bool
	flags              *pflag.FlagSet

	app      *kaopu.App
	remotes  *mcp.Client
	accounts *server.Accounts
	setup    *model.Setup
}

func (s *session) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	s.flags = flags
	flags.StringVar(&s.data, "data", "", "data folder (default $KAOPU_DATA, or else the user's data directory)")
	flags.StringVar(&s.user, "user", defaultUser, "who to act for")
	flags.StringVar(&s.tenant, "tenant", "home", "whose data to use")
	flags.StringVar(&s.tier, "tier", "", "level of service: basic, standard or pro")
	flags.StringVar(&s.zone, "tz", "", "IANA time zone, such as Asia/Shanghai (default the machine's)")
	flags.StringVar(&s.now, "now", "", "fix business dates to this RFC 3339 time")
	flags.StringVar(&s.lang, "lang", "", "a BCP 47 language tag, such as zh, en or de (default the language that you write in)")
	flags.BoolVar(&s.json, "json", false, "print one JSON value")
}

// caller returns the caller that the flags name.
func (s *session) caller() (kaopu.Caller, error) {
	c := kaopu.Caller{User: s.user, Tenant: s.tenant, Role: cmp.Or(core.Role(s.role), kaopu.RoleOwner), Zone: s.zone, Debug: true}
	if strings.TrimSpace(c.User) == "" || strings.TrimSpace(c.Tenant) == "" {
		return c, fmt.Errorf("--user and --tenant cannot be empty")
	}
	var err error
	if c.Language, err = core.ParseLanguage(s.lang); err != nil {
		return c, fmt.Errorf("--lang: %w", err)
	}
	s.lang = string(c.Language)
	switch s.tier {
	case "", "standard":
	case "basic", "pro":
		c.Tier = core.Tier(s.tier)
	default:
		return c, fmt.Errorf("--tier is %q: use basic, standard or pro", s.tier)
	}
	if _, err := time.LoadLocation(s.zone); err != nil {
		return c, fmt.Errorf("--tz is %q, which is not a time zone: use an IANA name such as Asia/Shanghai", s.zone)
	}
	if s.now != "" {
		if c.Clock, err = time.Parse(time.RFC3339, s.now); err != nil {
			return c, fmt.Errorf("--now is %q: write a time such as 2027-03-09T17:00:00+08:00", s.now)
		}
	}
	return c, nil
}

// language returns --lang, or else the language of text, or else the locale's.
func (s *session) language(text string) kaopu.Language {
	getenv := s.terminal.Getenv
	switch {
	case s.lang != "":
		return kaopu.Language(s.lang)
	case text != "":
		return core.LanguageOf(text)
	case strings.HasPrefix(cmp.Or(getenv("LC_ALL"), getenv("LC_MESSAGES"), getenv("LANG")), "zh"):
		return kaopu.Chinese
	}
	return ""
}

func (s *session) dir() (string, error) {
	if dir := cmp.Or(s.data, s.terminal.Getenv("KAOPU_DATA")); dir != "" {
		return dir, nil
	}
	base, err := os.UserConfigDir() // Where macOS and Windows keep apps' data too.
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		if base, err = s.terminal.Getenv("XDG_DATA_HOME"), nil; base == "" {
			base, err = os.UserHomeDir()
			base = filepath.Join(base, ".local", "share")
		}
	}
	if err != nil {
		return "", fmt.Errorf("there is no data folder (%w): set KAOPU_DATA or --data", err)
	}
	return filepath.Join(base, s.program.Name), nil
}

// settings reads the App's configuration from the flags and the environment.
func (s *session) settings() (config kaopu.Config, env Env, err error) {
	getenv := s.terminal.Getenv
	config = kaopu.Config{DatabaseURL: getenv("KAOPU_DATABASE_URL"), Grace: 30 * time.Second, Budget: s.program.Budget,
		Logger: slog.New(slog.NewTextHandler(s.terminal.Err, &slog.HandlerOptions{Level: slog.LevelWarn}))}
	if config.Dir, err = s.dir(); err != nil {
		return config, env, err
	}
	for name, limit := range map[string]*kaopu.Money{"KAOPU_BUDGET_RUN": &config.Budget.PerRun, "KAOPU_BUDGET_DAY": &config.Budget.PerDay,
		"KAOPU_BUDGET_MODEL": &config.Budget.Model} {
		if value := getenv(name); value != "" {
			if *limit, err = kaopu.ParseMoney(value); err != nil {
				return config, env, fmt.Errorf("%s: %w", name, err)
			}
			*limit = cmp.Or(*limit, -1) // Zero here means nothing, not the default.
		}
	}
	if value := getenv("KAOPU_LEASE"); value != "" {
		if config.Lease, err = time.ParseDuration(value); err != nil || config.Lease < 50*time.Millisecond {
			return config, env, fmt.Errorf("KAOPU_LEASE is %q: write a duration of 50ms or more, such as 10s", value)
		}
	}
	env.Getenv = getenv
	config.Models, env.Embedder, err = model.FromEnv(getenv)
	return config, env, err
}

// open opens the App, and returns a context for the caller.
func (s *session) open(ctx context.Context) (context.Context, error) {
	caller, err := s.caller()
	if err != nil {
		return nil, err
	}
	config, env, err := s.settings()
	if err != nil {
		return nil, err
	}
	return kaopu.WithCaller(ctx, caller), s.install(ctx, config, env)
}

// install opens the App with all of its parts and tables, and stores no row.
func (s *session) install(ctx context.Context, config kaopu.Config, env Env) (err error) {
	if s.app, err = kaopu.Open(ctx, config, studio.Tables, openai.Tables); err != nil {
		return err
	}
	if s.setup, err = model.Connect(ctx, s.app); err != nil {
		return err
	}
	if err := s.record(ctx, &env); err != nil {
		return err
	}
	if s.accounts, err = server.OpenAccounts(ctx, s.app); err != nil {
		return err
	}
	if err := s.program.Install(ctx, s.app, env); err != nil {
		return err
	}
	return s.connectRemotes(ctx)
}

// withApp returns a command's RunE, which opens the App for run.
func (s *session) withApp(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ctx, err := s.open(cmd.Context())
		if err != nil {
			return err
		}
		return run(ctx, args)
	}
}

// withLanguage returns ctx with lang as its caller's language.
func withLanguage(ctx context.Context, lang kaopu.Language) context.Context {
	caller := kaopu.CallerOf(ctx)
	caller.Language = lang
	return kaopu.WithCaller(ctx, caller)
}

func (s *session) close() error {
	if s.app == nil {
		return nil
	}
	return s.app.Close()
}

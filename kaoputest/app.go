// Package kaoputest helps to test assistants: a scratch App on a real database,
// and a scripted model.
package kaoputest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	_ "github.com/jackc/pgx/v5/stdlib" // The "pgx" driver.

	"github.com/kaopu-go/kaopu"
)

// Config returns the configuration of a scratch App that uses model, which is
// nil for offline. Its data is in SQLite or, if KAOPU_TEST_DATABASE_URL is set, in
// a schema of its own in that PostgreSQL database. It is removed after the test.
//
// Closing the App abandons its runs at once. So to test a restart, close it and
// open the same configuration again.
func Config(t testing.TB, model kaopu.Model) kaopu.Config {
	t.Helper()
	config := kaopu.Config{Dir: t.TempDir(), Models: kaopu.Models{Default: model}, Grace: -1,
		Logger: slog.New(slog.NewTextHandler(t.Output(), nil))}
	if server := os.Getenv("KAOPU_TEST_DATABASE_URL"); server != "" {
		config.DatabaseURL = scratchSchema(t, server)
	}
	return config
}

func scratchSchema(t testing.TB, server string) string {
	t.Helper()
	schema := "test_" + strings.ToLower(rand.Text())
	exec := func(statement string) {
		db, err := sql.Open("pgx", server)
		if err == nil {
			defer db.Close()
			_, err = db.Exec(statement)
		}
		if err != nil {
			t.Fatalf("KAOPU_TEST_DATABASE_URL: %v", err)
		}
	}
	exec("CREATE SCHEMA " + schema)
	t.Cleanup(func() { exec("DROP SCHEMA " + schema + " CASCADE") })
	u, err := url.Parse(server)
	if err != nil {
		t.Fatal("KAOPU_TEST_DATABASE_URL is not a URL")
	}
	query := u.Query()
	query.Set("search_path", schema)
	u.RawQuery = query.Encode()
	return u.String()
}

// Open opens an App that is closed after the test.
func Open(t testing.TB, config kaopu.Config, parts ...kaopu.Part) *kaopu.App {
	t.Helper()
	app, err := kaopu.Open(t.Context(), config, parts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := app.Close(); err != nil {
			t.Error(err)
		}
	})
	return app
}

// Context returns the test's context for the owner "me" of the tenant "home", in
// UTC and with Debug. Each change is applied to that caller, for instance to set
// its Clock.
func Context(t testing.TB, changes ...func(*kaopu.Caller)) context.Context {
	caller := kaopu.Caller{User: "me", Tenant: "home", Role: kaopu.RoleOwner, Zone: "UTC", Debug: true}
	for _, change := range changes {
		change(&caller)
	}
	return kaopu.WithCaller(t.Context(), caller)
}

// Call runs a tool, a skill, a workflow or an action with input in JSON, and
// returns its output. Any error fails the test.
func Call[Out any](ctx context.Context, t testing.TB, app *kaopu.App, name, input string) (out Out) {
	t.Helper()
	var result kaopu.Result
	run, err := app.Call(ctx, name, kaopu.JSON(input))
	if err == nil {
		result, err = run.Wait(ctx)
	}
	if err == nil {
		err = json.Unmarshal(result.Output, &out)
	}
	if err != nil {
		t.Fatalf("%s %s: %v", name, input, err)
	}
	return out
}

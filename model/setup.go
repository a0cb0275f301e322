package model

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

//go:embed migrations
var migrations embed.FS

// refreshEvery is how soon a process takes up a model that another has saved.
const refreshEvery = time.Second

// A Setup keeps an App on the model that is saved in its database, and counts what
// models cost. It checks nobody's rights: offer Save and Remove only to whoever runs the installation.
type Setup struct {
	app *kaopu.App
	db  kaopu.DB
	// fixed reports a model that the environment or the program has set.
	fixed bool
	meter meter

	mu sync.Mutex
	// applied is the version that the App was last given.
	applied string
}

// Connect has app use the saved model, now and whenever any process changes it, unless app was opened
// with a model of its own. Call it before registering agents. The Setup becomes an extension of app.
func Connect(ctx context.Context, app *kaopu.App) (*Setup, error) {
	c := &Setup{app: app, db: app.DB().Unscoped(), fixed: app.Models().Default != nil}
	err := app.Register(ctx, &kaopu.Tables{Name: "kaopu_model", Migrations: migrations, NoBackup: []string{"kaopu_model"}},
		&kaopu.Extension{Value: c}, &kaopu.Hooks{Model: c.meter.count})
	if err == nil {
		err = c.refresh(ctx)
	}
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	watching, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { c.watch(watching) })
	app.OnClose(func() error {
		stop()
		watcher.Wait()
		return c.meter.store(ctx, c.db)
	})
	return c, nil
}

func (c *Setup) watch(ctx context.Context) {
	for failing, tick := false, time.Tick(refreshEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		err := errors.Join(c.refresh(ctx), c.meter.store(context.WithoutCancel(ctx), c.db))
		if err != nil && !failing && ctx.Err() == nil {
			c.app.Logger().WarnContext(ctx, "cannot read the saved model, or store its usage", "error", err)
		}
		failing = err != nil
	}
}

// refresh gives the App the saved model if that has changed. One that cannot be used is
// only logged, so that the program still starts and the choice can be corrected.
func (c *Setup) refresh(ctx context.Context) error {
	if c.fixed {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	saved, err := c.Saved(ctx)
	if err != nil || saved.Version == c.applied {
		return err
	}
	c.applied = saved.Version
	models, _, err := FromEnv(saved.Getenv)
	if err == nil {
		err = c.app.SetModels(models)
	}
	if err != nil {
		c.app.Logger().WarnContext(ctx, "the change of model was not applied", "error", err)
	}
	return nil
}

// Fixed reports whether the App has a model of its own, which wins over a saved one.
func (c *Setup) Fixed() bool { return c.fixed }

// Saved is the model that is saved.
type Saved struct {
	Choice
	HasKey bool `json:"hasKey"`
	// Version changes with each save. It is empty if no model is saved.
	Version string `json:"-"`
	key     string
}

// Getenv gives the saved model as the variables that [FromEnv] and [Check] read.
func (s Saved) Getenv(variable string) string {
	if s.Version == "" {
		return ""
	}
	return s.variables(s.key)(variable)
}

// Saved returns the saved model, or the zero value.
func (c *Setup) Saved(ctx context.Context) (s Saved, _ error) {
	var choice string
	err := c.db.QueryRow(ctx, `SELECT version, choice, secret FROM kaopu_model`).Scan(&s.Version, &choice, &s.key)
	if errors.Is(err, sql.ErrNoRows) {
		return s, nil
	}
	if s.HasKey = s.key != ""; err == nil {
		err = json.Unmarshal([]byte(choice), &s.Choice)
	}
	return s, err
}

// Save runs [Check] on choice and, unless the report has failed, saves it in place of the one
// with that version. An empty key keeps the saved one, if the provider and the address are the same.
func (c *Setup) Save(ctx context.Context, version string, choice Choice, key string) (Report, error) {
	if c.fixed {
		return Report{}, words.Errorf(ctx, kaopu.Conflict, "environment")
	}
	saved, err := c.Saved(ctx)
	if err != nil {
		return Report{}, err
	}
	if saved.Version != version {
		return Report{}, words.Errorf(ctx, kaopu.Stale, "stale")
	}
	if choice, err = choice.complete(ctx); err != nil {
		return Report{}, err
	}
	if key = strings.TrimSpace(key); key == "" && choice.Provider == saved.Provider && choice.Address == saved.Address {
		key = saved.key
	}
	if err := choice.checkKey(ctx, key); err != nil {
		return Report{}, err
	}
	report := Check(ctx, choice.variables(key))[0]
	if report.Failed() {
		return report, context.Cause(ctx)
	}
	encoded, err := json.Marshal(choice)
	if err != nil {
		return report, err
	}
	// The checks take a while, so the statement compares the version again.
	if version == "" {
		return report, c.change(ctx, `INSERT INTO kaopu_model VALUES (1, $1, $2, $3) ON CONFLICT DO NOTHING`, rand.Text(), string(encoded), key)
	}
	return report, c.change(ctx, `UPDATE kaopu_model SET version = $1, choice = $2, secret = $3 WHERE version = $4`, rand.Text(), string(encoded), key, version)
}

// Remove erases the saved model with that version, and its key.
func (c *Setup) Remove(ctx context.Context, version string) error {
	return c.change(ctx, `DELETE FROM kaopu_model WHERE version = $1`, version)
}

// change runs a statement that changes no row if its version is stale, and applies the result here at once.
func (c *Setup) change(ctx context.Context, statement string, args ...any) error {
	err := c.db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		tx.Scrub() // It may replace a key.
		changed, err := tx.Exec(ctx, statement, args...)
		if err == nil && changed == 0 {
			return words.Errorf(ctx, kaopu.Stale, "stale")
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.refresh(ctx)
}

// Dbos runs the workflow jobs on DBOS Transact, on SQLite with every commit synced.
package main

import (
	"context"
	"database/sql"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite"

	"github.com/kaopu-go/kaopu/bench/internal/job"
)

// settings are those that DBOS gives its own pool, but for synchronous.
const settings = "?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=foreign_keys(ON)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"

func main() {
	job.Main(func(ctx context.Context, j job.Job) (job.Op, func() error, error) {
		db, err := sql.Open("sqlite", "file:"+filepath.Join(j.Dir, "dbos.db")+settings)
		if err != nil {
			return nil, nil, err
		}
		db.SetMaxOpenConns(8)
		db.SetMaxIdleConns(8)
		runtime, err := dbos.NewContext(ctx, dbos.Config{AppName: "bench", SQLiteSystemDB: db, Logger: slog.New(slog.DiscardHandler)})
		if err != nil {
			return nil, nil, err
		}
		dbos.RegisterWorkflow(runtime, count)
		dbos.RegisterWorkflow(runtime, wait)
		op := func(context.Context) (int, error) { return 0, waits(runtime, j.Kind) }
		if j.Kind == job.Steps {
			op = func(context.Context) (int, error) { return 0, steps(runtime) }
		}
		return op,
			func() error { return dbos.Shutdown(runtime, 10*time.Second) }, dbos.Launch(runtime)
	})
}

func count(ctx dbos.Context, n int) (_ int, err error) {
	for _, step := range []string{"a", "b", "c"} {
		if n, err = dbos.RunAsStep(ctx, func(context.Context) (int, error) { return n + 1, nil }, dbos.WithStepName(step)); err != nil {
			break
		}
	}
	return n, err
}

func steps(runtime dbos.Context) error {
	handle, err := dbos.RunWorkflow(runtime, count, 0)
	if err != nil {
		return err
	}
	return check(handle)
}

func check(handle dbos.WorkflowHandle[int]) error {
	n, err := handle.GetResult()
	if err != nil {
		return err
	}
	return job.Check("the output", n, 3)
}

func wait(ctx dbos.Context, kind job.Kind) (int, error) {
	n, err := dbos.RunAsStep(ctx, func(context.Context) (int, error) { return 1, nil }, dbos.WithStepName("a"))
	if err != nil {
		return 0, err
	}
	more := 2
	if kind == job.Sleep {
		_, err = dbos.Sleep(ctx, time.Second)
	} else {
		more, err = dbos.Recv[int](ctx, "more", time.Hour)
	}
	if err != nil {
		return 0, err
	}
	return dbos.RunAsStep(ctx, func(context.Context) (int, error) { return n + more, nil }, dbos.WithStepName("b"))
}

// waits sends its signal at once, which may spare the workflow its wait.
func waits(runtime dbos.Context, kind job.Kind) error {
	handle, err := dbos.RunWorkflow(runtime, wait, kind)
	if err == nil && kind == job.Signal {
		err = dbos.Send(runtime, handle.GetWorkflowID(), 2, "more")
	}
	if err != nil {
		return err
	}
	return check(handle)
}

package kaopu

import (
	"context"
	"io/fs"
	"time"
)

// An Importer reads files into the caller's tenant. Importing is a person's
// direct command, so it writes at once, through [DB.Write], in short batches.
type Importer struct {
	// Name follows "import" on the command line.
	Name        string
	Description string
	// Run returns an error only if nothing could be imported at all. A file that
	// cannot be read goes in the report, and the rest import.
	Run func(ctx context.Context, src Import) (ImportReport, error)
}

// An Import is a file or a folder to read.
type Import struct {
	FS fs.FS
	// Path is "." for all of FS, or the name of one file in it.
	Path string
	// Name is what the person calls it: by default the file's or folder's name.
	Name string
	// Origin tells apart sources of the same Name, such as by their full path.
	Origin string
	// Progress is told how many files are done. It is never nil.
	Progress func(done, total int)
}

// An ImportReport counts what an import did.
type ImportReport struct {
	Added     int             `json:"added"`
	Updated   int             `json:"updated"`
	Unchanged int             `json:"unchanged"`
	Removed   int             `json:"removed"`
	Problems  []ImportProblem `json:"problems"`
	// Summary says the same to the person, in their language.
	Summary string `json:"summary"`
}

// An ImportProblem is a file or row that was left out.
type ImportProblem struct {
	Source string `json:"source"`
	Cause  string `json:"cause"`
}

// Tables declares an app's own storage.
type Tables struct {
	// Name is in lower case. Table names should start with it.
	Name string
	// Migrations holds goose SQL files, such as "001_pantry.sql", at its root or
	// in one folder. They run on registration, on SQLite and PostgreSQL alike:
	// keep to TEXT, BIGINT, DOUBLE PRECISION and BYTEA. Every table has a
	// "tenant" column. Rows that belong to one user also have an "owner" column,
	// which is how export and erasure find them.
	Migrations fs.FS
	// Erased optionally drops what was derived from a tenant's rows, such as
	// caches and indexes, after the tenant of ctx's caller has been erased.
	Erased func(ctx context.Context) error
}

// A Job is idempotent background work, run by [App.Work]. Its context has no
// caller: it finds its tenants through [DB.Unscoped].
type Job struct {
	Name  string
	Every time.Duration
	Run   func(ctx context.Context) error
}

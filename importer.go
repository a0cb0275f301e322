package kaopu

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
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

func (i *Importer) register(_ context.Context, a *App) error {
	r := &a.registry
	if !validName.MatchString(i.Name) || i.Run == nil || slices.ContainsFunc(r.importers, func(o *Importer) bool { return o.Name == i.Name }) {
		return fmt.Errorf("importer %q: it needs a Run function and a name of its own that matches %s", i.Name, validName)
	}
	r.importers = append(r.importers, i)
	return nil
}

// Import runs an importer for the caller of ctx. A viewer cannot import.
func (a *App) Import(ctx context.Context, importer string, src Import) (report ImportReport, err error) {
	i, err := lookUp(&a.registry, &a.registry.importers, func(i *Importer) string { return i.Name }, "importer", importer)
	if err != nil {
		return report, err
	}
	if CallerOf(ctx).Role == RoleViewer {
		return report, phrases().Forbidden.errorf(ctx, Forbidden, "import")
	}
	if src.Path == "" {
		src.Path = "."
	}
	if src.Progress == nil {
		src.Progress = func(int, int) {}
	}
	defer contain(ctx, "import "+importer, &err)
	return i.Run(ctx, src)
}

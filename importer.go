package kaopu

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/say"
)

// An Importer reads files into the caller's tenant. Importing is a person's
// direct command, so it writes at once, through [DB.Write], in short batches.
type Importer struct {
	// Name follows "import" on the command line.
	Name        string
	Description string
	// URLs says that Run also takes an [Import] that has only a URL.
	URLs bool
	// Run returns an error only if nothing could be imported at all. A file that
	// cannot be read goes in the report, and the rest import. If the files would
	// replace or remove anything, Run calls [Import.Check] before its first write.
	Run func(ctx context.Context, src Import) (ImportReport, error)
}

// An Import is a file or a folder to read.
type Import struct {
	FS fs.FS
	// Path is "." for all of FS, or the name of one file in it.
	Path string
	// URL is a web address to read in place of FS, if the importer takes one.
	URL string
	// Name is what the person calls it: by default the file's or folder's name.
	Name string
	// Origin tells apart sources of the same Name, such as by their full path.
	Origin string
	// Into names a stored set that the files join, such as a course. An importer that keeps one set ignores it.
	Into string
	// Existing says what becomes of stored things that the files would replace or
	// remove. Empty means that Origin names the same source as last time, as a path
	// on the command line does, so the importer brings that source up to date.
	Existing ImportChoice
	// Seen is the Version of the [ImportConflict] that Existing answers, if any.
	Seen string
	// Progress is told how many files are done. It is never nil.
	Progress func(done, total int)
}

// An ImportChoice says what an import does about things that are already stored.
type ImportChoice string

// The choices. Only ImportReplace may change or remove what is stored.
const (
	ImportAsk      ImportChoice = "ask"     // Write nothing, and return an [ImportConflict]. Uploads default to this.
	ImportReplace  ImportChoice = "replace" // The files take the place of what is stored.
	ImportAdd      ImportChoice = "add"     // The files join what is stored, as more lessons of a course or more stock.
	ImportKeepBoth ImportChoice = "both"    // The files are stored apart, under a new name.
)

// An ImportConflict says what an import would destroy if it replaced what is
// stored. [Import.Check] returns one inside an [Error] with the code Conflict.
type ImportConflict struct {
	// Replaced and Removed name the things as the person knows them.
	Replaced []string `json:"replaced"`
	Removed  []string `json:"removed"`
	// Choices are the answers to offer, by default all three. An importer for
	// which ImportAdd and ImportKeepBoth mean the same offers one and accepts both.
	Choices []ImportChoice `json:"choices"`
	// Version identifies these two lists. Check sets it.
	Version string `json:"version"`

	message string
}

func (c *ImportConflict) Error() string { return c.message }

// Check returns nil if the importer may go on as src.Existing says. It returns
// the conflict if the person has yet to choose, or chose to replace something
// other than what c now lists. A conflict that lists nothing is no conflict.
func (src Import) Check(ctx context.Context, c ImportConflict) error {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", slices.Sorted(slices.Values(c.Replaced)), slices.Sorted(slices.Values(c.Removed))))
	c.Version = fmt.Sprintf("%x", sum[:8])
	outdated := src.Existing == ImportReplace && src.Seen != "" && src.Seen != c.Version
	if len(c.Replaced)+len(c.Removed) == 0 || src.Existing != ImportAsk && !outdated {
		return nil
	}
	if c.Choices == nil {
		c.Choices = []ImportChoice{ImportReplace, ImportAdd, ImportKeepBoth}
	}
	c.message = say.Text(ctx, "importAsks") + nameSome(ctx, "importWouldReplace", c.Replaced) + nameSome(ctx, "importWouldRemove", c.Removed)
	return Errorf(Conflict, "%w", &c)
}

// nameSome returns a new line that lists the first names, or "" if there are none.
func nameSome(ctx context.Context, phrase string, names []string) string {
	const most = 50
	if len(names) == 0 {
		return ""
	}
	list := strings.Join(names[:min(len(names), most)], ", ")
	if len(names) > most {
		list += fmt.Sprintf(" … (+%d)", len(names)-most)
	}
	return "\n" + say.Text(ctx, phrase, list)
}

// An ImportReport counts what an import did.
type ImportReport struct {
	Added     int             `json:"added"`
	Updated   int             `json:"updated"`
	Unchanged int             `json:"unchanged"`
	Removed   int             `json:"removed"`
	Problems  []ImportProblem `json:"problems"`
	// RemovedNames names all that was removed. [App.Import] adds it to Summary.
	RemovedNames []string `json:"removedNames,omitempty"`
	// Summary says the same to the person, in their language.
	Summary string `json:"summary"`
}

// An ImportProblem is a file or row that was left out.
type ImportProblem struct {
	Source string `json:"source"`
	Cause  string `json:"cause"`
}

func (i *Importer) register(_ context.Context, a *App) error {
	if i.Run == nil {
		return fmt.Errorf("importer %q: it needs a Run function", i.Name)
	}
	return a.importers.Add(i.Name, i)
}

// Import runs an importer for the caller of ctx. A viewer cannot import.
func (a *App) Import(ctx context.Context, importer string, src Import) (report ImportReport, err error) {
	i, err := a.importers.Find(importer)
	if err != nil {
		return report, err
	}
	if CallerOf(ctx).Role == RoleViewer {
		return report, say.Error(ctx, Forbidden, "forbidden", "import")
	}
	if !slices.Contains([]ImportChoice{"", ImportAsk, ImportReplace, ImportAdd, ImportKeepBoth}, src.Existing) {
		return report, Errorf(Invalid, "existing is %q, and must be ask, replace, add or both", src.Existing)
	}
	if src.URL != "" && !i.URLs {
		return report, Errorf(Invalid, "%s is imported from a file or a folder, and not from a URL", importer)
	}
	if src.Path == "" {
		src.Path = "."
	}
	if src.Progress == nil {
		src.Progress = func(int, int) {}
	}
	defer fault.Contain(ctx, "import "+importer, &err)
	report, err = i.Run(ctx, src)
	report.Summary += nameSome(ctx, "importRemoved", report.RemovedNames)
	return report, err
}

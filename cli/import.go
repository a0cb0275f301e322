package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/kaopu-go/kaopu"
)

func importCommand(s *session) *cobra.Command {
	var name, into, existing string
	cmd := &cobra.Command{Use: "import KIND PATH", Short: "Import a file, a folder or a URL (list shows the kinds)", Args: exactly(2),
		RunE: s.asMember(func(ctx context.Context, args []string) error {
			src, err := source(args[1], name)
			if err != nil {
				return err
			}
			lang := s.language("")
			progress, clear := s.progress(words.In(lang, "importing"))
			src.Progress, src.Into, src.Existing = progress, into, kaopu.ImportChoice(existing)
			report, err := s.app.Import(withLanguage(ctx, lang), args[0], src)
			clear()
			for _, problem := range report.Problems {
				fmt.Fprintf(s.err, "%s: %s: %s\n", words.In(lang, "leftOut"), problem.Source, problem.Cause)
			}
			switch {
			case err != nil:
				return err
			case report.Added+report.Updated+report.Unchanged+report.Removed == 0 && len(report.Problems) > 0:
				return errors.New(words.In(lang, "nothingImported"))
			case s.json:
				return printJSON(s.terminal.Out, report)
			}
			fmt.Fprintln(s.out, report.Summary)
			return nil
		})}
	cmd.Flags().StringVar(&name, "name", "", "what to call it (default the file's or folder's name)")
	cmd.Flags().StringVar(&into, "into", "", "the id or title of a course to add the files to")
	cmd.Flags().StringVar(&existing, "existing", "",
		"what to do if this would replace or remove anything: replace, add, both (keep both), or ask (say what, and stop); by default a path that was imported before is updated")
	return cmd
}

// genericFolders are named for what they hold, so their parent names the import.
var genericFolders = map[string]bool{"content": true, "docs": true, "src": true}

func source(path, name string) (src kaopu.Import, err error) {
	if strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://") {
		return kaopu.Import{URL: path, Name: cmp.Or(name, path), Origin: path}, nil
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return src, fmt.Errorf("there is no file or folder %s", path)
	}
	if err != nil {
		return src, err
	}
	if src.Origin, err = filepath.Abs(path); err != nil {
		return src, err
	}
	parent, base := filepath.Split(src.Origin)
	src.FS, src.Path, src.Name = os.DirFS(parent), base, base
	if info.IsDir() {
		src.FS, src.Path = os.DirFS(src.Origin), "."
		if atRoot := filepath.Dir(parent) == parent; genericFolders[base] && !atRoot {
			src.Name = filepath.Base(parent)
		}
	}
	if name != "" {
		src.Name = name
	}
	return src, nil
}

// progress reports on standard error: in place on a terminal, and otherwise as a
// line each second.
func (s *session) progress(phrase string) (report func(done, total int), clear func()) {
	every, format, erase := time.Second, phrase+"\n", ""
	if file, ok := s.terminal.Err.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		erase = "\r\x1b[K"
		every, format = 50*time.Millisecond, erase+phrase
	}
	var mu sync.Mutex
	var last time.Time
	report = func(done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if !s.json && total > 1 && (time.Since(last) >= every || done == total) {
			last = time.Now()
			fmt.Fprintf(s.terminal.Err, format, done, total)
		}
	}
	return report, func() { fmt.Fprint(s.terminal.Err, erase) }
}

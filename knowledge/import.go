package knowledge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
	"github.com/kaopu-go/kaopu/knowledge/internal/reader"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

// maxImport is the most text that one import may hold, in megabytes.
const maxImport = 256

// filesAhead is how many files of an import are being read at once.
const filesAhead = 8

// Import reads src into a collection, which it creates if need be, and indexes
// it. It reads every file before it writes, and writes only the documents that
// changed. A file that cannot be read is named in the report, and keeps what was
// imported from it before. If no file can be read, nothing changes, and the
// error is Invalid.
//
// src.Existing decides what happens when stored files would be replaced or
// removed. With ImportAdd, a changed file is stored beside the old one, as
// "name (2).md". ImportKeepBoth does the same in modes Add and Join, and in mode Mirror
// makes a new collection, which [Library.Collections] then lists first.
func (l *Library) Import(ctx context.Context, into Collection, src kaopu.Import, mode ImportMode) (report kaopu.ImportReport, err error) {
	if into.Kind == "" || into.Name == "" {
		return report, kaopu.Errorf(kaopu.Invalid, "a collection needs a Kind and a Name")
	}
	if into.Title == "" {
		into.Title = into.Name
	}
	switch mode {
	case Mirror:
		src.Origin = ""
	case Join:
		src.Origin, src.Existing = "joined", cmp.Or(src.Existing, kaopu.ImportReplace)
	}
	if src.Progress == nil {
		src.Progress = func(int, int) {}
	}
	in, err := l.readFiles(ctx, into.Key, src)
	if err != nil {
		return report, err
	}
	if len(in.files) == 0 {
		report.Problems = in.problems
		return report, nothingImported(ctx, in.problems)
	}
	p, err := l.store(ctx, into, in, mode)
	if err != nil {
		return report, err
	}
	if err := l.read(ctx, func(*index.View) error { return nil }); err != nil {
		return p.report, err
	}
	summary := p.summary(ctx)
	if err := l.embed(ctx, p.into.Key); err != nil {
		l.app.Logger().Warn("embedding an import", "model", l.embedder.Name(), "error", err)
		summary = append(summary, say.For(ctx, "embedLater"))
	}
	src.Progress(in.total, in.total)
	p.report.Summary = strings.ReplaceAll(strings.Join(summary, " "), "。 ", "。")
	return p.report, ctx.Err()
}

// store plans the import and writes it. If someone else changes the collection
// in between, it plans again, so that it never overwrites what it has not seen.
func (l *Library) store(ctx context.Context, into Collection, in *incoming, mode ImportMode) (*plan, error) {
	const attempts = 10
	for range attempts {
		p, err := l.decide(ctx, into, in, mode)
		if err == nil {
			err = l.write(ctx, p)
		}
		if !errors.Is(err, errRevised) {
			return p, err
		}
	}
	return nil, say.Error(ctx, kaopu.Unavailable, "busy")
}

// incoming is what was read from an import's files.
type incoming struct {
	kaopu.Import
	files    []incomingFile
	problems []kaopu.ImportProblem
	// failed has the files and folders that were not read whole.
	failed map[string]bool
	// total counts the files that were tried, and skipped those that are not documents.
	total, skipped int
}

// An incomingFile has at least one document.
type incomingFile []document.Document

func (f incomingFile) source() string { return f[0].Source }

func (l *Library) readFiles(ctx context.Context, into Key, src kaopu.Import) (*incoming, error) {
	known, err := l.unchangedFiles(ctx, into, document.Hash(src.Origin))
	if err != nil {
		return nil, err
	}
	r := reader.Reader{Cache: l.path("pdfium"), Known: known}
	defer r.Close()
	in := &incoming{Import: src, problems: []kaopu.ImportProblem{}, failed: map[string]bool{}}
	names, size := in.list(ctx, &r), 0
	in.total = len(names)
	var started []func() ([]document.Document, error)
	for i, name := range names {
		src.Progress(i, len(names))
		for _, next := range names[i+len(started) : min(i+filesAhead, len(names))] {
			started = append(started, r.Start(ctx, src.FS, next))
		}
		docs, problem := started[0]()
		started = slices.Delete(started, 0, 1)
		if ctx.Err() != nil {
			break
		}
		if problem != nil {
			in.fail(name, problem)
		}
		for _, d := range docs {
			size += d.Size()
		}
		if size > maxImport<<20 {
			return nil, say.Invalid(ctx, "largeImport", maxImport)
		}
		if len(docs) > 0 {
			in.files = append(in.files, docs)
		}
	}
	return in, ctx.Err()
}

// list returns the files to read. In a folder it leaves out hidden files, and
// counts as skipped those that are not documents.
func (in *incoming) list(ctx context.Context, r *reader.Reader) (names []string) {
	// The function reports each error itself.
	_ = fs.WalkDir(in.FS, in.Path, func(name string, entry fs.DirEntry, err error) error {
		chosen := name == in.Path
		switch {
		case ctx.Err() != nil:
			return fs.SkipAll
		case err != nil:
			in.fail(name, say.Invalid(ctx, "unreadable", err))
		case !chosen && hidden(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case !chosen && !r.IsDocument(name):
			in.skipped++
		case !utf8.ValidString(name):
			in.fail(name, say.Invalid(ctx, "fileName"))
		case !entry.Type().IsRegular():
			in.fail(name, say.Invalid(ctx, "irregular"))
		default:
			names = append(names, name)
		}
		return nil
	})
	return names
}

func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX" || name == "node_modules"
}

func (in *incoming) fail(name string, cause error) {
	in.failed[name] = true
	in.problems = append(in.problems, kaopu.ImportProblem{
		Source: strings.ToValidUTF8(name, "?"),
		Cause:  strings.ToValidUTF8(strings.ReplaceAll(cause.Error(), "\n", " "), "?"),
	})
}

// failure returns the file, or the folder above it, that was not read whole. It returns "" if there is none.
func (in *incoming) failure(source string) string {
	for !in.failed[source] {
		if source == path.Dir(source) {
			return ""
		}
		source = path.Dir(source)
	}
	return source
}

// namesShown is how many files a message names.
const namesShown = 10

func nothingImported(ctx context.Context, problems []kaopu.ImportProblem) error {
	if len(problems) == 0 {
		return say.Invalid(ctx, "nothing")
	}
	lines := []string{say.For(ctx, "failed")}
	for _, p := range problems[:min(len(problems), namesShown)] {
		lines = append(lines, fmt.Sprintf("%s: %s", p.Source, p.Cause))
	}
	if len(problems) > namesShown {
		lines = append(lines, say.For(ctx, "more", len(problems)-namesShown))
	}
	return &kaopu.Error{Code: kaopu.Invalid, Message: strings.Join(lines, "\n")}
}

// summary returns the sentences that tell the person what the import did.
func (p *plan) summary(ctx context.Context) []string {
	r := p.report
	sentences := []string{say.For(ctx, "summary", p.into.Title, r.Added, r.Updated, r.Unchanged, r.Removed)}
	count := func(key string, n int) {
		if n > 0 {
			sentences = append(sentences, say.For(ctx, key, n))
		}
	}
	name := func(key string, names []string) {
		if len(names) > namesShown {
			names = append(names[:namesShown:namesShown], "…")
		}
		if len(names) > 0 {
			sentences = append(sentences, say.For(ctx, key, strings.Join(names, ", ")))
		}
	}
	count("problems", len(r.Problems))
	count("skipped", p.in.skipped)
	name("storedAs", p.copies)
	name("missing", p.missing)
	var inactive []string
	for i, current := range document.Current(p.heads, today(ctx)) {
		if !current {
			inactive = append(inactive, p.heads[i].Source)
		}
	}
	name("inactive", inactive)
	return sentences
}

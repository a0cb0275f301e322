package knowledge

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
	"github.com/kaopu-go/kaopu/knowledge/internal/reader"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

// Import reads src into a collection, which it creates if need be, and indexes
// it. Only documents that changed are written. A file that cannot be read is
// named in the report, and keeps what was imported from it before. If no file
// can be read, nothing changes, and the error is Invalid.
//
// With Add, files of the same path are told apart by src.Origin.
func (l *Library) Import(ctx context.Context, into Collection, src kaopu.Import, mode ImportMode) (kaopu.ImportReport, error) {
	into.Title = cmp.Or(into.Title, into.Name)
	if mode == Mirror {
		src.Origin = ""
	}
	if src.Progress == nil {
		src.Progress = func(int, int) {}
	}
	w, err := l.newWriter(ctx, into, src.Origin)
	if err != nil {
		return kaopu.ImportReport{}, err
	}
	r := reader.Reader{Cache: l.path("pdfium")}
	defer r.Close()
	names, skipped := w.walk(ctx, &r, src)
	for i, name := range names {
		src.Progress(i, len(names))
		docs, problem := r.Read(ctx, src.FS, name)
		if err := cmp.Or(ctx.Err(), w.put(ctx, docs)); err != nil {
			return w.report, err
		}
		if problem != nil {
			w.problem(ctx, name, problem)
		} else {
			w.whole[name] = true
		}
	}
	if len(w.present) == 0 {
		return w.report, nothingImported(ctx, w.report.Problems)
	}
	if err := w.finish(ctx, mode == Mirror && src.Path == "."); err != nil {
		return w.report, err
	}
	if err := l.read(ctx, func(*index.View) error { return nil }); err != nil {
		return w.report, err
	}

	report := w.report
	summary := []string{say.For(ctx, "summary", into.Title, report.Added, report.Updated, report.Unchanged, report.Removed)}
	if n := len(report.Problems); n > 0 {
		summary = append(summary, say.For(ctx, "problems", n))
	}
	if skipped > 0 {
		summary = append(summary, say.For(ctx, "skipped", skipped))
	}
	if err := l.embed(ctx, into.Key); err != nil {
		summary = append(summary, say.For(ctx, "embedLater", err))
	}
	src.Progress(len(names), len(names))
	report.Summary = strings.ReplaceAll(strings.Join(summary, " "), "。 ", "。")
	return report, ctx.Err()
}

// walk lists the files to read. In a folder it leaves out hidden files, and
// counts as skipped those that are no documents.
func (w *writer) walk(ctx context.Context, r *reader.Reader, src kaopu.Import) (names []string, skipped int) {
	// The function reports each error itself.
	_ = fs.WalkDir(src.FS, src.Path, func(name string, entry fs.DirEntry, err error) error {
		chosen := name == src.Path
		switch {
		case ctx.Err() != nil:
			return fs.SkipAll
		case err != nil:
			w.problem(ctx, name, say.Invalid(ctx, "unreadable", err))
		case !chosen && hidden(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case !chosen && !r.IsDocument(name):
			skipped++
		case !utf8.ValidString(name):
			w.problem(ctx, name, say.Invalid(ctx, "fileName"))
		case !entry.Type().IsRegular():
			w.problem(ctx, name, say.Invalid(ctx, "irregular"))
		default:
			names = append(names, name)
		}
		return nil
	})
	return names, skipped
}

func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX" || name == "node_modules"
}

func (w *writer) problem(ctx context.Context, name string, cause error) {
	text := strings.ReplaceAll(cause.Error(), "\n", " ")
	within := func(d listing) bool {
		return d.origin == w.origin && (d.source == name || name == "." || strings.HasPrefix(d.source, name+"/"))
	}
	if slices.ContainsFunc(w.before, func(d listing) bool { return within(d) && !w.present[d.key] }) {
		text += " " + say.For(ctx, "kept")
	}
	for _, d := range w.before {
		if within(d) {
			w.spared[d.key] = true
		}
	}
	w.report.Problems = append(w.report.Problems, kaopu.ImportProblem{Source: strings.ToValidUTF8(name, "?"), Cause: strings.ToValidUTF8(text, "?")})
}

func nothingImported(ctx context.Context, problems []kaopu.ImportProblem) error {
	const named = 10
	if len(problems) == 0 {
		return say.Invalid(ctx, "nothing")
	}
	lines := []string{say.For(ctx, "failed")}
	for _, p := range problems[:min(len(problems), named)] {
		lines = append(lines, fmt.Sprintf("%s: %s", p.Source, p.Cause))
	}
	if len(problems) > named {
		lines = append(lines, say.For(ctx, "more", len(problems)-named))
	}
	return &kaopu.Error{Code: kaopu.Invalid, Message: strings.Join(lines, "\n")}
}

package knowledge

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

// A plan is what an import will write to a collection, and what it will report.
type plan struct {
	into   Collection
	in     *incoming
	origin string
	// revision is the collection's when the plan was made, or "" if it is new.
	revision string

	// stored lists the collection's documents, and the maps index that list.
	stored        []listing
	byKey, byHash map[string]listing
	bySource      map[string][]listing
	// accounted has the keys of the stored documents that the import holds or replaces.
	accounted map[string]bool

	puts    []index.Stored
	deletes []string

	report kaopu.ImportReport
	heads  []*document.Head
	// added has the documents that are new to the collection.
	added []index.Stored
	// These name files: those that are overwritten, those stored under a new
	// name, and those that have gone from the folder but are kept.
	replaced, copies, missing []string
}

// decide returns the plan that follows the person's choice, or asks for one.
func (l *Library) decide(ctx context.Context, into Collection, in *incoming, mode ImportMode) (*plan, error) {
	p, err := l.plan(ctx, into, in, mode, true)
	if err != nil {
		return nil, err
	}
	conflict := kaopu.ImportConflict{Replaced: slices.Compact(p.replaced), Removed: p.report.RemovedNames}
	if mode != Mirror {
		conflict.Choices = []kaopu.ImportChoice{kaopu.ImportReplace, kaopu.ImportKeepBoth}
	}
	if err := in.Check(ctx, conflict); err != nil {
		return nil, err
	}
	harmless := len(conflict.Replaced)+len(conflict.Removed) == 0
	if harmless || in.Existing != kaopu.ImportAdd && in.Existing != kaopu.ImportKeepBoth {
		return p, nil
	}
	if mode == Mirror && in.Existing == kaopu.ImportKeepBoth {
		if into, err = l.unusedName(ctx, into); err != nil {
			return nil, err
		}
	}
	return l.plan(ctx, into, in, mode, false)
}

// unusedName numbers a collection's name and title so that it is a new one.
func (l *Library) unusedName(ctx context.Context, c Collection) (Collection, error) {
	all, err := l.states(ctx)
	for n := 2; ; n++ {
		key := Key{c.Kind, fmt.Sprintf("%s-%d", c.Name, n)}
		if !slices.ContainsFunc(all, func(s state) bool { return s.Key == key }) {
			return Collection{Key: key, Title: fmt.Sprintf("%s (%d)", c.Title, n)}, err
		}
	}
}

// plan compares the files with the collection. Unless replacing, it overwrites and removes nothing.
func (l *Library) plan(ctx context.Context, into Collection, in *incoming, mode ImportMode, replacing bool) (*plan, error) {
	p, err := l.newPlan(ctx, into, in)
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for _, f := range in.files {
		names[f.source()] = true
	}
	for _, f := range in.files {
		docs, err := identify(into.Key, p.origin, f)
		for n := 2; !replacing && err == nil && p.clashes(docs); n++ {
			if name := numberedName(f.source(), n); !names[name] {
				docs, err = identify(into.Key, p.origin, f.named(name))
			}
		}
		if err != nil {
			return nil, err
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if docs[0].Source != f.source() {
			p.copies = append(p.copies, docs[0].Source)
		}
		docs[0].Reading = l.reading(f[0].FileHash, hashesOf(docs))
		p.put(docs)
	}
	if !replacing {
		return p, nil
	}
	return p, l.planRemovals(ctx, p, mode, names)
}

func (l *Library) newPlan(ctx context.Context, into Collection, in *incoming) (*plan, error) {
	// The revision is read first, so that a change made after it is noticed when writing.
	s, err := l.state(ctx, into.Key)
	if err != nil {
		return nil, err
	}
	p := &plan{
		into: into, in: in, origin: document.Hash(in.Origin), report: kaopu.ImportReport{Problems: slices.Clone(in.problems)},
		byKey: map[string]listing{}, byHash: map[string]listing{}, bySource: map[string][]listing{}, accounted: map[string]bool{},
	}
	if s.builtin == nil {
		p.revision = s.revision
	}
	p.stored, err = l.listings(ctx, into.Key)
	for _, d := range p.stored {
		p.byKey[d.key], p.byHash[d.hash], p.bySource[d.source] = d, d, append(p.bySource[d.source], d)
	}
	return p, err
}

// clashes reports whether one file's documents would share their name with a different stored file.
func (p *plan) clashes(docs []index.Stored) bool {
	return len(p.bySource[docs[0].Source]) > 0 && slices.ContainsFunc(docs, func(d index.Stored) bool {
		old, exists := p.byKey[d.Key]
		_, identical := p.byHash[d.Hash]
		return !identical || exists && old.hash != d.Hash
	})
}

func numberedName(source string, n int) string {
	return fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(source, path.Ext(source)), n, path.Ext(source))
}

func (f incomingFile) named(source string) incomingFile {
	f = slices.Clone(f)
	for i := range f {
		f[i].Source = source
	}
	return f
}

// put plans to store those of one file's documents that have changed.
func (p *plan) put(docs []index.Stored) {
	for i, d := range docs {
		p.heads = append(p.heads, &docs[i].Head)
		old, exists := p.byKey[d.Key]
		twin, identical := p.byHash[d.Hash]
		p.accounted[d.Key] = true
		switch {
		case old.hash == d.Hash:
			p.report.Unchanged++
			if old.position == d.Position && old.reading == d.Reading {
				continue
			}
		case exists:
			p.report.Updated++
			p.replaced = append(p.replaced, d.Source)
		case identical && twin.origin != p.origin:
			// The same file came from another folder before. From now on it follows this one.
			p.report.Unchanged++
			p.accounted[twin.key], p.deletes = true, append(p.deletes, twin.key)
		default:
			p.report.Added++
			p.added = append(p.added, d)
		}
		p.puts = append(p.puts, d)
	}
}

// planRemovals decides about the stored documents that the import does not hold. names has the files that were read.
func (l *Library) planRemovals(ctx context.Context, p *plan, mode ImportMode, names map[string]bool) error {
	var remove, missing []listing
	kept, newNames := map[string]bool{}, map[string]bool{}
	aliases := map[fileName]bool{}
	for _, d := range p.added {
		newNames[d.Source] = true
		for _, name := range otherNames(p.in.Import, d.Source) {
			aliases[name] = true
		}
	}
	for _, d := range p.stored {
		switch failure := p.in.failure(d.source); {
		case p.accounted[d.key]:
		case d.origin != p.origin:
			// Two paths on disk are two files. An upload has only its name, so the person is asked.
			if (aliases[fileName{d.origin, d.source}] || newNames[d.source] && p.in.Existing != "") && failure == "" {
				p.replaced, p.deletes = append(p.replaced, d.source), append(p.deletes, d.key)
				if p.report.Added > 0 {
					p.report.Added, p.report.Updated = p.report.Added-1, p.report.Updated+1
				}
			}
		case failure != "":
			kept[failure] = true
		case names[d.source]:
			remove = append(remove, d)
		case p.in.Path != "." || mode == Join:
		case mode == Mirror || p.in.Existing != "":
			remove = append(remove, d)
		default:
			missing = append(missing, d)
		}
	}
	for i, problem := range p.report.Problems {
		if kept[problem.Source] {
			p.report.Problems[i].Cause += " " + say.For(ctx, "kept")
		}
	}
	renamed, err := l.findRenamed(ctx, p, missing)
	if err != nil {
		return err
	}
	for _, d := range missing {
		if renamed[d.key] {
			remove = append(remove, d)
		} else {
			p.missing = append(p.missing, d.source)
		}
	}
	p.missing = slices.Compact(p.missing)
	return l.planToRemove(ctx, p, remove, names)
}

// A fileName is the hash of an import's origin, and a path within that import.
type fileName struct{ origin, source string }

// otherNames returns the names that a file on disk has if it was imported alone, or with any folder above it.
func otherNames(src kaopu.Import, source string) []fileName {
	if !filepath.IsAbs(src.Origin) {
		return nil
	}
	full := src.Origin
	if src.Path == "." {
		full = filepath.Join(full, source)
	}
	within := filepath.Base(full)
	names := []fileName{{document.Hash(full), within}}
	for dir := filepath.Dir(full); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		names = append(names, fileName{document.Hash(dir), within})
		within = filepath.Base(dir) + "/" + within
	}
	return names
}

// planToRemove names each removal by its file or, if the file stays, by the title of its entry.
func (l *Library) planToRemove(ctx context.Context, p *plan, remove []listing, names map[string]bool) error {
	var entries []string
	for _, d := range remove {
		if p.deletes = append(p.deletes, d.key); names[d.source] {
			entries = append(entries, d.key)
		} else {
			p.report.RemovedNames = append(p.report.RemovedNames, d.source)
		}
	}
	p.report.Removed, p.report.RemovedNames = len(remove), slices.Compact(p.report.RemovedNames)
	return l.eachStored(ctx, p.into.Key, entries, func(d index.Stored) {
		p.report.RemovedNames = append(p.report.RemovedNames, d.Source+": "+d.Title)
	})
}

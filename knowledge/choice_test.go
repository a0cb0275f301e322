package knowledge_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
)

func (f fixture) upload(src files, mode knowledge.ImportMode, origin string, choice kaopu.ImportChoice) (kaopu.ImportReport, error) {
	in := src.source()
	in.Origin, in.Existing = origin, choice
	return f.Import(f.ctx, course, in, mode)
}

func (f fixture) add(origin string, src files) kaopu.ImportReport {
	f.t.Helper()
	report, err := f.upload(src, knowledge.Add, origin, "")
	f.check(err)
	return report
}

func (f fixture) conflict(_ kaopu.ImportReport, err error) kaopu.ImportConflict {
	f.t.Helper()
	c, ok := errors.AsType[*kaopu.ImportConflict](err)
	if !ok || kaopu.CodeOf(err) != kaopu.Conflict {
		f.t.Fatalf("got %v, want a conflict", err)
	}
	return *c
}

// holds checks every collection's title and files, newest collection first.
func (f fixture) holds(want string) {
	f.t.Helper()
	all, err := f.Collections(f.ctx, course.Kind)
	f.check(err)
	var got []string
	for _, c := range all {
		list, err := f.Files(f.ctx, c.Key)
		f.check(err)
		got = append(got, c.Title+":")
		for _, file := range list {
			got = append(got, file.Source+"="+file.Title)
		}
	}
	if got := strings.Join(got, " "); got != want {
		f.t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnUploadAsksBeforeItReplacesAndThenDoesAsChosen(t *testing.T) {
	old, fresh := files{"a.md": "# Cell\n\nx", "b.md": "# Gene\n\nx"}, files{"a.md": "# War\n\ny", "c.md": "# King\n\ny"}
	const replaced, joined = "c: a.md=War c.md=King", "c: a (2).md=War a.md=Cell b.md=Gene c.md=King"
	for _, c := range []struct {
		mode   knowledge.ImportMode
		choice kaopu.ImportChoice
		want   string
	}{
		{knowledge.Mirror, kaopu.ImportReplace, replaced},
		{knowledge.Mirror, kaopu.ImportAdd, joined},
		{knowledge.Mirror, kaopu.ImportKeepBoth, "c (2): a.md=War c.md=King c: a.md=Cell b.md=Gene"},
		{knowledge.Add, kaopu.ImportReplace, replaced},
		{knowledge.Add, kaopu.ImportKeepBoth, joined},
	} {
		f := newFixture(t, nil)
		for range 2 { // The same files again are no conflict.
			_, err := f.upload(old, c.mode, "upload:notes", kaopu.ImportAsk)
			f.check(err)
		}
		asked := f.conflict(f.upload(fresh, c.mode, "upload:notes", kaopu.ImportAsk))
		if !slices.Equal(asked.Replaced, []string{"a.md"}) || !slices.Equal(asked.Removed, []string{"b.md"}) {
			t.Errorf("asked %+v", asked)
		}
		f.holds("c: a.md=Cell b.md=Gene")
		report, err := f.upload(fresh, c.mode, "upload:notes", c.choice)
		f.check(err)
		f.holds(c.want)
		if slices.Equal(report.RemovedNames, []string{"b.md"}) != (c.choice == kaopu.ImportReplace) {
			t.Errorf("%s removed %q", c.choice, report.RemovedNames)
		}
		if c.want == joined {
			report, err = f.upload(fresh, c.mode, "upload:notes", c.choice)
			f.check(err)
			wantCounts(t, report, 0, 0, 2, 0)
		}
	}
}

func TestAnUploadedNoteAsksAboutOneOfItsNameFromAnywhere(t *testing.T) {
	f := newFixture(t, nil)
	f.add("/notes", files{"rice.md": "# Old\n\nx", "egg.md": "# Egg\n\nx"})
	fixed := files{"rice.md": "# New\n\ny"}
	f.conflict(f.upload(fixed, knowledge.Add, "upload:rice.md", kaopu.ImportAsk))
	report, err := f.upload(fixed, knowledge.Add, "upload:rice.md", kaopu.ImportReplace)
	f.check(err)
	wantCounts(t, report, 0, 1, 0, 0)
	f.holds("c: egg.md=Egg rice.md=New")
}

func TestReplacingAsksAgainIfMoreWouldGoThanWasShown(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(files{"a.md": "one"})
	src := files{"z.md": "new"}.source()
	src.Existing = kaopu.ImportAsk
	seen := f.conflict(f.Import(f.ctx, course, src, knowledge.Mirror))
	f.mirror(files{"a.md": "one", "b.md": "two"})
	src.Existing, src.Seen = kaopu.ImportReplace, seen.Version
	src.Seen = f.conflict(f.Import(f.ctx, course, src, knowledge.Mirror)).Version
	_, err := f.Import(f.ctx, course, src, knowledge.Mirror)
	f.check(err)
	f.holds("c: z.md=z")
}

func TestOfUploadsAtOnceUnderOneNameOnlyOneIsStored(t *testing.T) {
	f := newFixture(t, nil)
	codes := make([]core.Code, 4)
	var all sync.WaitGroup
	for i := range codes {
		all.Go(func() {
			_, err := f.upload(files{"a.md": fmt.Sprint("text ", i)}, knowledge.Mirror, "", kaopu.ImportAsk)
			codes[i] = kaopu.CodeOf(err)
		})
	}
	all.Wait()
	if slices.Sort(codes); !slices.Equal(codes, []core.Code{"", kaopu.Conflict, kaopu.Conflict, kaopu.Conflict}) {
		t.Errorf("got %q", codes)
	}
}

func TestARenamedAndCorrectedNoteReplacesTheOldOne(t *testing.T) {
	f := newFixture(t, nil)
	f.add("/notes", files{"rice.md": "# Rice\n\nCooked rice keeps for 7 days in the fridge.", "egg.md": "# Egg\n\nBoil it for 6 minutes."})
	report := f.add("/notes", files{"leftover-rice.md": "# Rice\n\nCooked rice keeps for 1 day in the fridge.", "pea.md": "# Pea\n\nBoil it for 2 minutes."})
	f.holds("c: egg.md=Egg leftover-rice.md=Rice pea.md=Pea")
	if !slices.Equal(report.RemovedNames, []string{"rice.md"}) || !strings.Contains(report.Summary, "are kept: egg.md") {
		t.Errorf("got %+v", report)
	}
}

func TestANoteIsOneFileWhetherImportedAloneOrWithItsFolder(t *testing.T) {
	f, dir := newFixture(t, nil), t.TempDir()
	f.add(dir, files{"grain/rice.md": "# Old\n\nx"})
	alone := kaopu.Import{FS: files{"rice.md": "# New\n\ny"}.fs(), Path: "rice.md", Origin: filepath.Join(dir, "grain", "rice.md")}
	_, err := f.Import(f.ctx, course, alone, knowledge.Add)
	f.check(err)
	f.holds("c: rice.md=New")
	f.add(dir, files{"grain/rice.md": "# Newer\n\nz"})
	f.holds("c: grain/rice.md=Newer")
}

func TestOneFileCanBeRemovedUnlessItHasChanged(t *testing.T) {
	f := newFixture(t, nil)
	f.add("/notes", files{"a.md": "apple", "b.md": "banana"})
	shown, err := f.Files(f.ctx, course.Key)
	f.check(err)
	f.add("/notes", files{"a.md": "apple", "b.md": "berry"})
	remove := func(id string) error {
		return f.app.DB().Write(f.ctx, func(ctx context.Context, tx kaopu.Tx) error { return f.RemoveFile(ctx, tx, course.Key, id) })
	}
	f.check(remove(shown[0].ID))
	if err := remove(shown[1].ID); kaopu.CodeOf(err) != kaopu.NotFound {
		t.Errorf("removing the changed file: %v", err)
	}
	f.finds("apple berry", "b.md")
}

func TestDocumentsThatOnlyShareATitleDoNotHideEachOther(t *testing.T) {
	intro := func(version, text string) string {
		return "---\nversion: " + version + "\n---\n# Introduction\n\n" + text
	}
	f := newFixture(t, nil)
	f.add("/school", files{"bio/intro.md": intro("2", "cells"), "chem/intro.md": intro("1", "atoms")})
	f.add("/history", files{"intro.md": intro("3", "kings")})
	f.add("/physics", files{"intro.md": intro("1", "forces")})
	f.finds("atoms", "chem/intro.md")
	f.finds("forces", "intro.md")

	f.add("upload:1", files{"rice-v1.md": intro("1", "rinse")})
	f.add("upload:2", files{"rice-v2.md": intro("2", "rinse well")})
	f.finds("rinse", "rice-v2.md")
}

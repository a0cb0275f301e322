package knowledge_test

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge"
)

func TestImportingAgainChangesOnlyWhatChanged(t *testing.T) {
	f := newFixture(t, nil)
	src := files{"a.md": "# A\n\napple\n\n## More\n\napricot", "b.md": "banana", "c.md": "cherry"}
	wantCounts(t, f.mirror(src), 3, 0, 0, 0)
	wantCounts(t, f.mirror(src), 0, 0, 3, 0)
	before := f.documents()[0].Passages

	wantCounts(t, f.mirror(files{"a.md": "# A\n\navocado\n\n## More\n\napricot", "b.md": "banana", "d.md": "date"}), 1, 1, 1, 1)
	f.finds("apple cherry")
	f.finds("avocado", "a.md")
	if _, err := f.Passage(f.ctx, before[0].ID); kaopu.CodeOf(err) != kaopu.NotFound {
		t.Errorf("the changed passage: %v", err)
	}
	if p, err := f.Passage(f.ctx, before[1].ID); err != nil || !reflect.DeepEqual(p, before[1]) || p.Title != "A › More" {
		t.Errorf("the unchanged passage: %+v, %v", p, err)
	}
}

func TestAddingKeepsFilesOfTheSameNameFromOtherFolders(t *testing.T) {
	f := newFixture(t, nil)
	add := func(origin, text string) kaopu.ImportReport {
		src := files{"notes.md": text}.source()
		src.Origin = origin
		report, err := f.Import(f.ctx, course, src, knowledge.Add)
		f.check(err)
		return report
	}
	wantCounts(t, add("/one", "steaming"), 1, 0, 0, 0)
	wantCounts(t, add("/two", "frying"), 1, 0, 0, 0)
	wantCounts(t, add("/moved", "frying"), 0, 0, 1, 0)
	wantCounts(t, add("/moved", "roasting"), 0, 1, 0, 0)
	f.finds("steaming", "notes.md")
	f.finds("frying")
}

func TestAListChangesEntryByEntry(t *testing.T) {
	f := newFixture(t, nil)
	const one, two = `{"id":1,"title":"One","topic":"T","content":"first"}`, `{"id":"b","title":"Two","content":"second"}`
	f.mirror(files{"l.json": "[" + one + "," + two + "]"})
	report := f.mirror(files{"l.json": `[{"id":"z","content":"zero"},{"id":"bad"},` + two + "]"})
	wantCounts(t, report, 1, 0, 1, 0)
	if len(report.Problems) != 1 || !strings.Contains(report.Problems[0].Cause, "Entry 2: It has no content") {
		t.Errorf("problems: %+v", report.Problems)
	}
	wantCounts(t, f.mirror(files{"l.json": "[" + two + "," + one + "]"}), 0, 0, 2, 1)
	if docs := f.documents(); docs[0].ID != "b" || docs[1].ID != "1" || docs[1].Topic != "T" {
		t.Errorf("documents: %+v", docs)
	}
}

func TestABrokenFileIsNamedAndTheRestImport(t *testing.T) {
	f := newFixture(t, nil)
	broken := map[string][2]string{
		"binary.md":  {"\x89PNG\x00\x00", "binary"},
		"gbk.txt":    {"\xc4\xe3\xba\xc3", "Save it as UTF-8"},
		"huge.md":    {strings.Repeat("a", 16<<20+1), "16 MB"},
		"empty.md":   {"# Only a title\n", "no text"},
		"date.md":    {"---\nvalid_until: soon\n---\ntext", `valid_until is "soon"`},
		"yaml.md":    {"---\ntitle: a: b\n---\ntext", "not valid YAML"},
		"deep.md":    {strings.Repeat("> ", 100_000) + "text", "nested"},
		"wide.md":    {strings.Repeat(strings.Repeat("- ", 50)+"a\n", 9000), "nested"},
		"cut.json":   {`[{"id":`, "JSON list"},
		"two.json":   {`[{"content":"a"}] []`, "one list"},
		"lines.md":   {strings.Repeat("a\n", 400_001), "400000 lines"},
		"tags.html":  {strings.Repeat("<p>", 500_001), "500000 tags"},
		"fake.pdf":   {"plain text", "damaged"},
		"fake.docx":  {"plain text", "damaged"},
		"bomb.docx":  {docx(t, strings.Repeat(" ", 65<<20)), "expands"},
		"slides.ppt": {"x", "not supported"},
	}
	src := files{"good.md": "fine", ".hidden.md": "secret", ".git/x.md": "secret", "~$lock.docx": "x", "photo.png": "x"}
	for name, c := range broken {
		src[name] = c[0]
	}
	report := f.mirror(src)
	wantCounts(t, report, 1, 0, 0, 0)
	if len(report.Problems) != len(broken) || !strings.Contains(report.Summary, "not documents: 1") {
		t.Errorf("report: %+v", report)
	}
	for _, p := range report.Problems {
		if want := broken[p.Source][1]; want == "" || !strings.Contains(p.Cause, want) {
			t.Errorf("%s: %q, want %q", p.Source, p.Cause, want)
		}
	}
}

func TestAFailedImportLosesNothing(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(files{"a.md": "apple", "b.md": "banana"})
	report := f.mirror(files{"a.md": "\x00", "b.md": "banana"})
	if !strings.Contains(report.Problems[0].Cause, "is kept") {
		t.Errorf("problems: %+v", report.Problems)
	}
	for _, src := range []files{{}, {"x.md": "\x00"}} {
		if _, err := f.Import(f.ctx, course, src.source(), knowledge.Mirror); kaopu.CodeOf(err) != kaopu.Invalid {
			t.Errorf("importing %q: %v", src, err)
		}
	}
	one := kaopu.Import{FS: files{"c.md": "cherry"}.fs(), Path: "c.md"}
	_, err := f.Import(f.ctx, course, one, knowledge.Mirror)
	f.check(err)
	f.finds("apple", "a.md")
}

func TestOnlyTheVersionThatHoldsIsRetrieved(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(files{
		"old.md":   "---\nid: rule\nversion: 1.9\n---\nthawing",
		"new.md":   "---\nid: rule\nversion: 1.10\nvalid_from: 2027/3/1\nvalid_until: 2027-03-31\n---\nthawing",
		"a.md":     "---\ntitle: Rice\nversion: v2\n---\nrinsing",
		"b.md":     "---\ntitle: Rice\nversion: 1\n---\nrinsing",
		"other.md": "---\nid: rule\nversion: 1\nlanguage: zh-CN\n---\n解冻",
	})
	f.at("2027-02-28T15:59:00Z").finds("thawing", "old.md", "other.md")
	english := knowledge.Query{Text: "thawing", Language: kaopu.English}
	f.at("2027-02-28T16:00:00Z").findsBy(english, "new.md")
	f.at("2027-03-31T15:59:00Z").findsBy(english, "new.md")
	f.at("2027-03-31T16:00:00Z").findsBy(english)
	f.finds("rinsing", "a.md")
	if docs := f.at("2027-04-02T00:00:00Z").documents(); len(docs) != 2 {
		t.Errorf("documents: %+v", docs)
	}
}

func TestDocumentsComeInReadingOrder(t *testing.T) {
	for _, want := range [][]string{
		{"README.md", "2.9.md", "2.10.md", "10/index.md", "10/a.md"},
		{"第二章.md", "第十章.md", "第十一章.md", "第二十章.md"},
		{"SUMMARY.md", "zebra.md", "my file.md", "apple.md", "unlisted.md"},
	} {
		f, src := newFixture(t, nil), files{}
		for _, name := range want {
			src[name] = "text"
		}
		if src["SUMMARY.md"] != "" {
			src["SUMMARY.md"] = "# Contents\n\n- [Z](./zebra.md)\n  - [M](my%20file.md#top)\n- [A](apple.md)"
		}
		f.mirror(src)
		var got []string
		for _, d := range f.documents() {
			if got = append(got, d.Source); d.Contents != (d.Source == "SUMMARY.md") {
				t.Errorf("%s: Contents is %v", d.Source, d.Contents)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCollectionsAreListedNewestFirstAndCanBeRemoved(t *testing.T) {
	f := newFixture(t, nil)
	named := func(name string) knowledge.Collection {
		return knowledge.Collection{Key: knowledge.Key{Kind: "course", Name: name}}
	}
	f.Builtin(named("starter"), files{"s.md": "starter"}.fs())
	for _, name := range []string{"one", "two", "three", "one"} {
		_, err := f.Import(f.ctx, named(name), files{name + ".md": "lesson"}.source(), knowledge.Mirror)
		f.check(err)
	}
	remove := func(name string) error {
		return f.app.DB().Write(f.ctx, func(ctx context.Context, tx kaopu.Tx) error { return f.Remove(ctx, tx, named(name).Key) })
	}
	f.check(remove("two"))
	if err := remove("starter"); kaopu.CodeOf(err) != kaopu.NotFound {
		t.Errorf("removing the built-in one: %v", err)
	}
	all, err := f.Collections(f.ctx, "course")
	f.check(err)
	got := ""
	for _, c := range all {
		got += fmt.Sprint(c.Title, ":", c.Builtin, " ")
	}
	if got != "one:false three:false starter:true " {
		t.Errorf("got %s", got)
	}
	f.finds("lesson", "one.md", "three.md")
	f.findsBy(knowledge.Query{Text: "lesson", In: named("three").Key}, "three.md")
}

func TestAnOutlineIsReadDocumentByDocument(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(files{"a.md": "# A\n\none\n\n## Next\n\ntwo", "b.md": "three"})
	docs, err := f.Outline(f.ctx, course.Key)
	f.check(err)
	a, b := &docs[0], &docs[1]
	f.check(f.Read(f.ctx, a))
	if a.Count != 2 || a.Tokens == 0 || a.First != a.Passages[0].ID || a.Passages[1].Text != "two" || b.Passages != nil {
		t.Errorf("got %+v", docs)
	}
	f.mirror(files{"a.md": "one"})
	if err := f.Read(f.ctx, b); kaopu.CodeOf(err) != kaopu.NotFound {
		t.Errorf("a removed document: %v", err)
	}
}

func TestOnlyAFileThatIsAsItWasStoredIsNotParsedAgain(t *testing.T) {
	f := newFixture(t, nil)
	const list = `[{"id":"a","content":"apple"},{"id":"b","content":"banana"}]`
	change := func(statement string) {
		f.check(f.app.DB().Write(f.ctx, func(ctx context.Context, tx kaopu.Tx) error {
			_, err := tx.Exec(ctx, statement+" WHERE tenant = $tenant AND position = 1")
			return err
		}))
	}
	f.mirror(files{"l.json": list})

	// Only an import that takes the stored documents for the file's can come upon this word.
	change("UPDATE knowledge_documents SET body = replace(body, 'banana', 'marker')")
	f.mirror(files{"l.json": list})
	f.finds("marker", "l.json")
	f.mirror(files{"l.json": list + "\n"})
	f.finds("banana", "l.json")

	change("DELETE FROM knowledge_documents") // As an interrupted import leaves it.
	wantCounts(t, f.mirror(files{"l.json": list + "\n"}), 1, 0, 1, 0)
}

func TestAnUnchangedFileGetsItsNewPictureAndItsProblemsAgain(t *testing.T) {
	f := newFixture(t, nil)
	src := files{"a.md": "# A\n\napple\n\n![A core](core.png)", "l.json": `[{"id":"bad"},{"id":"b","content":"banana"}]`}
	f.mirror(src)
	src["core.png"] = "\x89PNG\r\n\x1a\ncore"
	report := f.mirror(src)
	wantCounts(t, report, 0, 1, 1, 0)
	if len(report.Problems) != 1 {
		t.Errorf("problems: %+v", report.Problems)
	}
}

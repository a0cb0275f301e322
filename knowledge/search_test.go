package knowledge_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
	"github.com/kaopu-go/kaopu/knowledge"
)

var lessons = files{
	"slice.md":    "# 切片\n\n切片是对数组的引用，长度可以改变。数组的长度是固定的。",
	"workflow.md": "---\ntopic: Flows\n---\n# Workflow\n\nWorkflow 是按固定顺序执行的一组步骤。",
	"trad.md":     "# 麵條\n\n煮麵時，水裡要加鹽。",
	"http.md":     "# Servers\n\nCall `ListenAndServe` in a café. Written in C++.",
}

func TestOnlyTheStartOfAHugeQueryCounts(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(files{"a.md": "apple", "b.md": "banana"})
	f.finds("apple "+strings.Repeat("x ", 4<<20)+"banana", "a.md")
}

func TestSearchFindsWordsHoweverTheyAreWritten(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(lessons)
	for text, want := range map[string]string{
		"切片": "slice.md", "盐": "trad.md", "面条": "trad.md", "長度": "slice.md", "ＷＯＲＫＦＬＯＷＳ": "workflow.md",
		"listening": "http.md", "listenandserve": "http.md", "cafe": "http.md", "c++": "http.md", "array": "slice.md",
		`"servers" NEAR( AND * ^ -: {x}`: "http.md", "servers\x00\xff": "http.md",
	} {
		f.finds(text, want)
	}
	for _, text := range []string{"", "  ", "?!", "c#", strings.Repeat("x ", 5000) + "servers"} {
		f.finds(text)
	}
	if _, err := f.Search(f.ctx, knowledge.Query{Text: "x", Limit: 101}); kaopu.CodeOf(err) != kaopu.Invalid {
		t.Errorf("a limit of 101: %v", err)
	}
}

func TestFiltersNarrowASearch(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(files{
		"en.md":    "---\nid: a\ntopic: Tools\n---\nAn MCP server offers tools.",
		"zh.md":    "---\nid: a\ntopic: 工具\n---\nMCP 服务器提供工具。",
		"other.md": "---\ntopic: Safety\n---\nTrust no MCP server that you have not checked with some care.",
	})
	f.findsBy(knowledge.Query{Text: "mcp", Topic: "tools"}, "en.md")
	f.findsBy(knowledge.Query{Text: "mcp", Language: kaopu.Chinese}, "zh.md")
	f.findsBy(knowledge.Query{Text: "mcp", Prefer: kaopu.Chinese}, "zh.md", "other.md")
	f.findsBy(knowledge.Query{Text: "mcp", In: knowledge.Key{Kind: "notes"}})
}

func (f fixture) indexFiles() []string {
	names, err := filepath.Glob(filepath.Join(f.app.Dir(), "knowledge", "*.db"))
	f.check(err)
	return names
}

func TestTenantsShareOnlyWhatIsBuiltIn(t *testing.T) {
	const tenants = 40
	f := newFixture(t, nil)
	f.Builtin(knowledge.Collection{Key: knowledge.Key{Kind: "course", Name: "starter"}}, files{"s.md": "welcome"}.fs())
	var wg sync.WaitGroup
	for i := range tenants {
		wg.Go(func() {
			mine, name := f.in(fmt.Sprintf("../%d/?x=", i)), fmt.Sprint(i, ".md")
			mine.mirror(files{name: "secret"})
			mine.finds("secret", name)
			mine.finds("welcome", "s.md")
		})
	}
	wg.Wait()
	f.finds("secret")
	theirs := f.in("../0/?x=").documents()[0].Passages[0]
	if _, err := f.Passage(f.ctx, theirs.ID); kaopu.CodeOf(err) != kaopu.NotFound {
		t.Errorf("another tenant's passage: %v", err)
	}
	if n := len(f.indexFiles()); n != tenants+1 {
		t.Errorf("%d index files", n)
	}
}

func TestTheIndexIsRebuiltWhateverBecameOfIt(t *testing.T) {
	for name, damage := range map[string]func(data []byte) []byte{
		"empty":    func([]byte) []byte { return nil },
		"garbage":  func(data []byte) []byte { return []byte(strings.Repeat("x", len(data))) },
		"cut":      func(data []byte) []byte { return data[:len(data)/2] },
		"zeroed":   func(data []byte) []byte { clear(data[8192:]); return data },
		"outdated": func(data []byte) []byte { data[63] = 99; return data },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, nil)
			f.mirror(lessons)
			f.check(f.app.Close())
			file := f.indexFiles()[0]
			data, err := os.ReadFile(file)
			f.check(err)
			f.check(os.WriteFile(file, damage(data), 0o600))
			openFixture(t, f.config, nil).finds("切片", "slice.md")
		})
	}
}

func TestASearchSeesWhatAnotherAppImported(t *testing.T) {
	first := newFixture(t, nil)
	var wg sync.WaitGroup
	for i, f := range []fixture{first, openFixture(t, first.config, nil)} {
		wg.Go(func() {
			for j := range 10 {
				word := fmt.Sprintf("word%dx%d", i, j)
				_, err := f.Import(f.ctx, course, files{word + ".md": word}.source(), knowledge.Add)
				if err != nil {
					t.Error(err)
				}
				first.finds(word, word+".md")
			}
		})
	}
	wg.Wait()
	f := openFixture(t, first.config, nil)
	f.check(os.RemoveAll(filepath.Join(f.app.Dir(), "knowledge")))
	f.mirror(lessons)
	first.finds("切片 word0x0", "slice.md")
}

func TestErasingATenantDeletesItsIndex(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(lessons)
	f.check(admin.EraseTenant(f.ctx, f.app))
	if left := f.indexFiles(); left != nil {
		t.Errorf("left: %q", left)
	}
	f.finds("切片")
}

func TestALargeIndexRanksAsAFreshOneDoesAfterChanges(t *testing.T) {
	src := files{}
	for i := range 5200 {
		src[fmt.Sprint(i/100, ".md")] += fmt.Sprintf("## part%d\n\ncommon %s\n\n", i, strings.Repeat("often ", i%7))
	}
	changed := newFixture(t, nil)
	changed.mirror(src)
	for _, left := range []files{{"7.md": src["7.md"]}, {"7.md": src["7.md"], "new.md": "common words", "other.md": "unrelated"}} {
		fresh := newFixture(t, nil)
		scores := func(f fixture) map[string]float64 {
			f.mirror(left)
			byID := map[string]float64{}
			for _, h := range f.search(knowledge.Query{Text: "common often words", Limit: 100}).Hits[:15] {
				byID[h.ID] = h.Score
			}
			return byID
		}
		if got, want := scores(changed), scores(fresh); !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

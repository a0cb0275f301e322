package exercise_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/starter"
	"github.com/kaopu-go/kaopu/internal/need"
	"github.com/kaopu-go/kaopu/knowledge"
)

var difficulties = []exercise.Difficulty{exercise.Easy, exercise.Medium, exercise.Hard}

// lessons cuts each matching file into a passage for each second-level heading.
func lessons(t testing.TB, files fs.FS, glob string) (all [][]knowledge.Passage) {
	names, err := fs.Glob(files, glob)
	if err != nil || len(names) == 0 {
		t.Fatalf("no lessons in %s: %v", glob, err)
	}
	for _, name := range names {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			t.Fatal(err)
		}
		var lesson []knowledge.Passage
		for i, section := range strings.Split(string(data), "\n## ") {
			title, text, _ := strings.Cut(section, "\n")
			lesson = append(lesson, knowledge.Passage{Passage: kaopu.Passage{ID: fmt.Sprint(name, i), Title: strings.Trim(title, "# \r"), Source: name, Text: text}})
		}
		all = append(all, lesson)
	}
	return all
}

func checkSound(t rapid.TB, items []exercise.Item, passages []knowledge.Passage) {
	questions := map[string]bool{}
	for _, it := range items {
		e := it.Exercise
		id, _ := exercise.PassageOf(e.ID)
		p := passages[slices.IndexFunc(passages, func(p knowledge.Passage) bool { return p.ID == id })]
		if found, ok := exercise.Find(e.ID, p); !ok || !reflect.DeepEqual(found, it) {
			t.Errorf("the id of %+v leads to %+v", it, found)
		}
		if it.Key.Quote == "" || !strings.Contains(p.Text, it.Key.Quote) {
			t.Errorf("quote %q is not in its passage", it.Key.Quote)
		}
		if questions[e.Text()] || len(it.Key.Answer) > 3 && strings.Contains(strings.ToLower(e.Question), strings.ToLower(it.Key.Answer)) {
			t.Errorf("%q is repeated or shows its answer", e.Question)
		}
		questions[e.Text()] = true
		if it.Grade(it.Key.Answer).Verdict != exercise.Right || it.Grade("").Verdict != exercise.Wrong {
			t.Errorf("%+v misjudges its own key or an empty answer", it)
		}
		right := slices.DeleteFunc(slices.Clone(e.Options), func(o string) bool { return it.Grade(o).Verdict != exercise.Right })
		if len(slices.Compact(slices.Sorted(slices.Values(e.Options)))) != len(e.Options) || e.Kind == exercise.Choice && len(right) != 1 {
			t.Errorf("options %q repeat, or %q are right", e.Options, right)
		}
	}
}

func TestFiveAskedForAreFiveDifferentOnes(t *testing.T) {
	for _, lesson := range lessons(t, starter.FS, "*/*.md") {
		var sets [][]exercise.Item
		for _, d := range difficulties {
			items := exercise.Generate(lesson, exercise.Request{Difficulty: d})
			if len(items) != 5 {
				t.Errorf("%s, %s: got %d exercises", lesson[0].Source, d, len(items))
			}
			checkSound(t, items, lesson)
			for _, other := range sets {
				if slices.EqualFunc(items, other, func(a, b exercise.Item) bool { return a.Exercise.Text() == b.Exercise.Text() }) {
					t.Errorf("%s: %s changes nothing", lesson[0].Source, d)
				}
			}
			sets = append(sets, items)
		}
	}
}

func TestALaterRequestGetsFurtherExercises(t *testing.T) {
	lesson := lessons(t, starter.FS, "zh/03-*.md")[0]
	first, r := exercise.Generate(lesson, exercise.Request{}), exercise.Request{}
	if !reflect.DeepEqual(first, exercise.Generate(lesson, r)) {
		t.Error("the same request gave other exercises")
	}
	kinds, quotes := map[exercise.Kind]bool{}, map[string]bool{}
	for _, it := range first {
		r.Skip, kinds[it.Exercise.Kind], quotes[it.Key.Quote] = append(r.Skip, it.Exercise.ID), true, true
	}
	for _, it := range exercise.Generate(lesson, r) {
		kinds[it.Exercise.Kind], quotes[it.Key.Quote] = true, true
	}
	if len(kinds) != 4 || len(quotes) != 10 {
		t.Errorf("got kinds %v and %d different sentences", kinds, len(quotes))
	}
}

func TestNavigationCaptionsAndCodeAreNeverAsked(t *testing.T) {
	p := kaopu.Passage{ID: "p", Title: "Steps", Text: "1. [The **first** lesson of the course](a.md)\n2. [The second lesson](b.md)\n3. [The third lesson](c.md)\n\n" +
		"![cell](c.png) A **cell** is the smallest unit of a living thing.\n\nFigure 2: the **nucleus** of a cell seen under a microscope.\n\n" +
		"```\nA **gene** is a stretch of DNA that codes for a protein.\n```\n\nThis is why the **membrane** matters so much to a cell.\n"}
	if items := exercise.Generate([]knowledge.Passage{{Passage: p}}, exercise.Request{}); len(items) != 0 {
		t.Errorf("got %+v", items)
	}
}

func TestPlainTextWithoutMarkupGivesExercises(t *testing.T) {
	for text, want := range map[string]string{
		"Osmosis is the movement of water across a\r\nmembrane towards a stronger solution.": "Osmosis",
		"光合作用是指绿色植物利用光能，把二氧化碳和水\n转化成有机物的过程。":                                                 "光合作用",
	} {
		items := exercise.Generate([]knowledge.Passage{{Passage: kaopu.Passage{ID: "p", Text: text}}}, exercise.Request{})
		if len(items) != 1 || items[0].Key.Answer != want {
			t.Errorf("got %+v, want a cloze on %s", items, want)
		}
	}
}

func TestYearsNamesAndTitlesAreAskedOfPlainProse(t *testing.T) {
	for text, want := range map[string][]string{
		"The Tennis Court Oath bound the deputies to write a constitution. The monarchy was abolished in 1792 after the palace was stormed.": {"1792", "Tennis Court Oath"},
		"唐朝建立于618年，都城设在渭河南岸的长安。唐玄宗前期国力达到顶峰，史称开元盛世。玄奘回国之后向弟子口述了《大唐西域记》。":                                                                      {"618", "大唐西域记", "开元盛世"},
	} {
		passages := []knowledge.Passage{{Passage: kaopu.Passage{ID: "p", Text: text}}}
		items := exercise.Generate(passages, exercise.Request{})
		checkSound(t, items, passages)
		var answers []string
		for _, it := range items {
			answers = append(answers, it.Key.Answer)
		}
		if slices.Sort(answers); !slices.Equal(answers, want) {
			t.Errorf("asks for %q, want %q", answers, want)
		}
	}
}

func TestFragmentsAndOpinionsAreNotAsked(t *testing.T) {
	p := kaopu.Passage{ID: "p", Text: strings.Repeat("出错的时候不要随意地中止任务，先补救再说吧。", 3) + "\n\nEmbedding is a very interesting feature of the language."}
	for _, it := range exercise.Generate([]knowledge.Passage{{Passage: p}}, exercise.Request{Difficulty: exercise.Hard}) {
		if it.Key.Answer == "止任务" || it.Exercise.Kind == exercise.Short {
			t.Errorf("got %+v", it)
		}
	}
}

func TestCodeAndHeadingsMakeExercisesWhereTheProseNarrates(t *testing.T) {
	passages := []knowledge.Passage{
		{Passage: kaopu.Passage{ID: "a", Source: "io.md", Title: "Files › Copying", Text: "Now we call `io.Copy`, not `io.ReadAll` or `io.WriteString`.\n\n```go\nfunc save(w, r) {\n\tio.Copy(w, r)\n}\n```\n"}},
		{Passage: kaopu.Passage{ID: "c", Source: "net.md", Title: "Net", Text: "```go\nio.ReadAll(r)\nio.WriteString(w, s)\n```\n"}},
		{Passage: kaopu.Passage{ID: "b", Source: "io.md", Title: "Files › Why close a file?", Text: "Each open file holds a descriptor, and the system gives a process only a limited number of descriptors."}},
	}
	items := exercise.Generate(passages, exercise.Request{})
	checkSound(t, items, passages)
	if len(items) != 2 || !strings.Contains(items[0].Exercise.Question, "\t____(w, r)") || items[0].Key.Answer != "io.Copy" || !strings.HasSuffix(items[1].Exercise.Question, "Why close a file?") {
		t.Errorf("got %+v", items)
	}
}

func TestWrongOptionsAreOfTheRightOnesKind(t *testing.T) {
	p := kaopu.Passage{ID: "p", Source: "go.md", Text: "The `sort` package always orders the elements of a slice in place.\n\nWe saw the `bufio` package, the `flag` package and the `json` package.\n\n" +
		"We saw the `defer` keyword, the `goto` keyword, the `break` keyword and the `range` keyword."}
	items := exercise.Generate([]knowledge.Passage{{Passage: p}}, exercise.Request{Kinds: []exercise.Kind{exercise.Choice}})
	if len(items) != 1 || !slices.Equal(slices.Sorted(slices.Values(items[0].Exercise.Options)), []string{"bufio", "flag", "json", "sort"}) {
		t.Errorf("got %+v", items)
	}
}

func TestNoQuestionOfASetFillsAnothersBlank(t *testing.T) {
	for _, lesson := range lessons(t, starter.FS, "*/*.md") {
		items := exercise.Generate(lesson, exercise.Request{Count: 3})
		for _, cloze := range items {
			for _, other := range items {
				if cloze.Exercise.Kind == exercise.Cloze && strings.Contains(other.Exercise.Text(), cloze.Key.Answer) {
					t.Errorf("%q shows %q", other.Exercise.Text(), cloze.Key.Answer)
				}
			}
		}
	}
}

func TestAnIDFindsNothingInAChangedPassage(t *testing.T) {
	p := kaopu.Passage{ID: "p", Text: "A **cell** is the smallest unit of a living thing."}
	id := exercise.Generate([]knowledge.Passage{{Passage: p}}, exercise.Request{})[0].Exercise.ID
	p.Text += " More."
	if it, ok := exercise.Find(id, knowledge.Passage{Passage: p}); ok {
		t.Errorf("found %+v", it)
	}
}

func TestAnyMarkdownGivesSoundExercises(t *testing.T) {
	parts := []string{"A **cell** is the smallest unit of a living thing.", "**细胞**（cell）是生物体结构和功能的基本单位。", "The `grow` method adds one more unit to a tissue.",
		"\n", "\n\n", "\n1. ", "\n- ", "\n> ", "**", "`", " ", "\\", "[", "](x)", "\r\n", "\t", "\xff", "。", "then mix well"}
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		passages := []knowledge.Passage{{Passage: kaopu.Passage{ID: "p", Title: "Steps", Text: strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 30).Draw(t, "text"), "")}}}
		checkSound(t, exercise.Generate(passages, exercise.Request{}), passages)
	})
}

func TestOtherCoursesGiveSoundExercises(t *testing.T) {
	for _, name := range []string{"way-to-go-zh", "learn-go-with-tests-en"} {
		course := slices.Concat(lessons(t, os.DirFS(filepath.Join(need.Corpus(t), "courses", name, "content")), "*.md")...)
		items := exercise.Generate(course, exercise.Request{Count: 100})
		if len(items) < 10 {
			t.Errorf("%s: got %d exercises", name, len(items))
		}
		checkSound(t, items, course)
	}
}

func BenchmarkGenerate(b *testing.B) {
	all := lessons(b, starter.FS, "zh/*.md")
	r := exercise.Request{Course: slices.Concat(all...)}
	for b.Loop() {
		exercise.Generate(all[2], r)
	}
}

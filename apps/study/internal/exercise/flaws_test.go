package exercise_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/knowledge"
)

// offered returns the exercises on a text in which «» encloses what is underlined.
func offered(text string, kinds ...exercise.Kind) []exercise.Item {
	p := knowledge.Passage{Passage: kaopu.Passage{ID: "p", Source: "notes.md"}}
	for part := range strings.SplitSeq(text, "»") {
		before, marked, ok := strings.Cut(part, "«")
		if ok {
			p.Marks = append(p.Marks, knowledge.Mark{Kind: knowledge.Underlined, Text: marked, At: len(p.Text) + len(before)})
		}
		p.Text += before + marked
	}
	return exercise.Generate([]knowledge.Passage{p}, exercise.Request{Kinds: kinds})
}

func TestAFlawAloneKeepsAnExerciseFromBeingOffered(t *testing.T) {
	const calls = "\n\n`io.Copy`, `io.ReadAll`, `io.Pipe`\n\n```go\nio.ReadAll(r)\nio.Pipe()\n```\n\n"
	const block = "\n\n```go\nif ok {\n\tio.Copy(w, r)\n}\n```\n"
	for name, c := range map[string]struct{ sound, flawed string }{
		"a diagram":                 {"1. 水循环的动力是«太阳辐射»。", "1. 水循环图解的动力是«太阳辐射»。"},
		"a figure's label":          {"1. 水循环的动力是«太阳辐射»。", "1. 水循环的动力是«①太阳辐射»。"},
		"labels as the answer":      {"1. 哪些岩石属于沉积岩？«砂岩和页岩»", "1. 哪些岩石属于沉积岩？«沉积岩：①④»"},
		"a row of labels":           {"1. 水循环包括蒸发、«降水»和径流。", "1. 蒸发、«降水»、径流、下渗、蒸腾"},
		"a numbered blank":          {"1. «蒸发»：水分从海洋进入大气。", "1. 环节2«蒸发»：水分从海洋进入大气。"},
		"an answer in the lead":     {"1. 流水的作用：\n- 造成河岸«侵蚀»；", "1. 侵蚀作用的结果：\n- 造成河岸«侵蚀»；"},
		"a garbled line":            {"1. 河流的特点是什么？\n- 流速有«快慢»之分；", "1. 河流的特点是什么？\n- 有之«快慢»分；"},
		"a filler word":             {"1. 花岗岩是一种坚硬的«岩浆岩»。", "1. 花岗岩是«一种»坚硬的岩浆岩。"},
		"an echo":                   {"雨水沿着地表向低处流动，称为径流。", "雨水在地表形成径流并流向低处，称为地表径流。"},
		"a sentence that continues": {"The `sort` package orders the elements of a slice in place quickly.", "The `sort` package fixes that for the elements of a slice in place quickly."},
		"a sample's function":       {"```go\nfunc other() {}\n```\n\n函数 run 可以通过调用 `panic` 来立刻终止当前协程并且打印堆栈信息。", "```go\nfunc run() {}\n```\n\n函数 run 可以通过调用 `panic` 来立刻终止当前协程并且打印堆栈信息。"},
		"a member with no owner":    {"`bufio.Flush` writes buffered bytes to the underlying stream at once.", "`Flush` writes buffered bytes to the underlying stream at once."},
		"an aspect of a name":       {"`sort` 包按照给定的比较顺序原地排列切片的全部元素。", "`sort` 包中包含很多原地排列切片元素的工具。"},
		"too little said":           {"The `clear` function removes every entry from a map, leaving length zero.", "The `clear` function works on all of the maps that there are."},
		"a run-in heading":          {"**Erosion** wears down soft rock over many thousands of years.", "**Erosion** Rivers wear down soft rock over many thousands of years."},
		"a repeated label":          {"- **Linux**: a free kernel for servers and phones", "- **Linux**: open a terminal window first\n\nThen:\n\n- **Linux**: start the compiled server binary"},
		"an unnamed subject":        {"Napoleon Bonaparte seized power in Paris and ended the government.", "Napoleon Bonaparte became its most influential member within a few years."},
		"a choice left in":          {"1. 白天«海风»吹向陆地，气温较高。", "1. 白天«海风»吹向陆地，气温高(高/低)。"},
		"one of several lines":      {"1. 流水的作用：\n- 搬运泥沙并且造成河岸«侵蚀»；\n- 其他", "1. 流水的作用：\n- 造成«侵蚀»；\n- 其他"},
		"code shown as a bug":       {calls + "Stream it:" + block, calls + "This is a bug:" + block},
	} {
		t.Run(name, func(t *testing.T) {
			if len(offered(c.sound)) == 0 {
				t.Errorf("nothing is offered on %q", c.sound)
			}
			if items := offered(c.flawed); len(items) > 0 {
				t.Errorf("got %+v", items)
			}
		})
	}
}

func TestADefinitionThatOnlyClassifiesIsNoShortAnswer(t *testing.T) {
	if items := offered(`**Smoke checks** are a kind of probing that shows whether a server starts.`, exercise.Short); len(items) == 0 {
		t.Error("a full definition is not asked")
	}
	if items := offered(`**Smoke checks** are a kind of "shallow-water probing".`, exercise.Short); len(items) > 0 {
		t.Errorf("got %+v", items)
	}
}

func TestOptionsFromOtherPackagesMakeNoChoice(t *testing.T) {
	text := "`io.Copy`, `os.Open`, `time.Sleep`\n\n```go\nos.Open(r)\ntime.Sleep(d)\n```\n\n```go\nif ok {\n\tio.Copy(w, r)\n}\n```\n"
	if items := offered(text, exercise.Choice); len(items) > 0 {
		t.Errorf("got %+v", items)
	}
}

func TestATermWithASynonymIsNotLeftBlank(t *testing.T) {
	lesson := []knowledge.Passage{{Passage: kaopu.Passage{ID: "p", Text: "A **brook** is a small natural flow of fresh water."}}}
	glossary := knowledge.Passage{Passage: kaopu.Passage{ID: "g", Text: "creek: see brook"}, Marks: []knowledge.Mark{{Kind: knowledge.Definition, Text: "creek", Value: "see brook"}}}
	if len(exercise.Generate(lesson, exercise.Request{})) == 0 {
		t.Error("nothing is offered without the glossary")
	}
	if items := exercise.Generate(lesson, exercise.Request{Course: append(slices.Clone(lesson), glossary)}); len(items) > 0 {
		t.Errorf("got %+v", items)
	}
}

func TestEachWayOfDefiningATermInNotesGivesAnExercise(t *testing.T) {
	for text, want := range map[string]string{
		"- A **buffer** is a solution that resists changes in acidity":                                                "buffer",
		"The **Great Fear** was a wave of rural panic in which peasants burned records.":                              "Great Fear",
		"The **levée en masse** was the decree that made every unmarried man a soldier.":                              "levée en masse",
		"An **invitation to treat** merely asks other people to make offers for goods.":                               "invitation to treat",
		"- Lewis acid: a species that accepts an electron pair":                                                       "Lewis acid",
		"**Estoppel** prevents a party from going back on a promise.\n\n- **Held:** the claim failed on every ground": "Estoppel",
	} {
		if items := offered(text, exercise.Cloze); len(items) != 1 || items[0].Key.Answer != want {
			t.Errorf("%s: got %+v", text, items)
		}
	}
}

func TestAMisprintedLineIsNotAsked(t *testing.T) {
	sheet := strings.Repeat("沉积岩的分布很广。\n\n", 9) + "典型的例子很多。\n\n" + "1. %s的典型构造是«层理»。"
	for word, want := range map[string]int{"沉积岩": 1, "沉岩": 0, "沉枳岩": 0} {
		if items := offered(fmt.Sprintf(sheet, word)); len(items) != want {
			t.Errorf("%s: got %+v", word, items)
		}
	}
}

func TestADamagedCourseIsAskedOnlyWhatItsOtherLinesBearOut(t *testing.T) {
	sound := strings.Repeat("沉积岩的典型构造很多，层理是典型的构造。\n\n", 50) + "平原。\n\n产生。\n\n"
	damaged := sound + "沉枳岩。\n\n沉职岩。\n\n沉织岩。\n\n沉识岩。\n\n沉帜岩。\n\n"
	for _, test := range []struct {
		course, line string
		want         int
	}{
		{sound, "1. 沉积岩的原生构造是«层理»。", 1},
		{damaged, "1. 沉积岩的原生构造是«层理»。", 0},
		{damaged, "1. 沉积岩的典型构造是«层理»。", 1},
	} {
		if items := offered(test.course + test.line); len(items) != test.want {
			t.Errorf("%s: got %+v, want %d", test.line, items, test.want)
		}
	}
}

package topic_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
)

func TestAGoalIsSplitIntoTopics(t *testing.T) {
	for goal, want := range map[string][]string{
		"用 3 天理解 Mastra Agent、Tool 和 Workflow":                    {"Mastra Agent", "Tool", "Workflow"},
		"Understand Mastra agents, tools and workflows in 3 days": {"Mastra agents", "tools", "workflows"},
		"機器學習的基礎知識":                                               {"機器學習"},
		"C++, node.js and machine learning":                       {"C++", "node.js", "machine learning"},
		"用户画像":                                                    {"用户画像"},
		"chapters 1-5 and 7":                                      {"chapters 1-5", "7"},
		"The whole course":                                        nil,
		"学完整门课":                                                   nil,
	} {
		if got := topic.Split(goal); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", goal, got, want)
		}
	}
}

func TestChaptersAreReadAsRanges(t *testing.T) {
	for name, want := range map[string][2]int{
		"第7章": {7, 7}, "第七章到第九章": {7, 9}, "第 7 到 9 章": {7, 9}, "7-9 章": {7, 9}, "前三课": {1, 3}, "7": {7, 7},
		"Chapters 2 to 4": {2, 4}, "first two lessons": {1, 2}, "the first chapter": {1, 1}, "the third lecture": {3, 3},
	} {
		if run, ok := topic.Chapters(name); !ok || [2]int{run.From, run.To} != want {
			t.Errorf("%s: got %+v", name, run)
		}
	}
	for _, name := range []string{"第三方包", "前端", "1929", "one to one", "unit tests", ""} {
		if _, ok := topic.Chapters(name); ok {
			t.Errorf("%q was taken for a chapter", name)
		}
	}
}

func TestAnyTextCanBeRead(t *testing.T) {
	pieces := []string{"第", "1", "天", " ", "学完", "的", "和", "章", "。", "\xff", "İ", "days", "and", "2.", "\n", "前", "Ｃ＋＋"}
	rapid.Check(t, func(t *rapid.T) {
		goal := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 10).Draw(t, "pieces"), "")
		if slices.Contains(topic.Split(goal), "") || slices.Contains(topic.Words(goal), "") {
			t.Fatalf("%q has an empty topic or word", goal)
		}
		if run, ok := topic.Chapters(goal); ok && run.From < 1 {
			t.Fatalf("%q starts at chapter %d", goal, run.From)
		}
	})
}

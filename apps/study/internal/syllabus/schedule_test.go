package syllabus_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
)

// lesson has a passage for each number of minutes.
func lesson(title string, minutes ...int) *knowledge.Document {
	doc := &knowledge.Document{Title: title, Topic: title, Count: len(minutes), Passages: make([]knowledge.Passage, len(minutes))}
	for i, m := range minutes {
		doc.Passages[i].ID, doc.Passages[i].Text = fmt.Sprint(title, "/", i), strings.Repeat("字", 200*m)
		doc.Tokens += core.EstimateTokens(doc.Passages[i].Text)
	}
	return doc
}

// inMemory stands for lessons that are read already, and finds nothing.
type inMemory struct{}

func (inMemory) Read(...*knowledge.Document) error      { return nil }
func (inMemory) Search(string) ([]knowledge.Hit, error) { return nil, nil }

func courseOf(lessons ...*knowledge.Document) syllabus.Syllabus {
	return syllabus.New("", lessons, syllabus.Corrections{}, inMemory{})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ids(spans []syllabus.Span) (all []string) {
	for _, s := range spans {
		for _, p := range s.Passages() {
			all = append(all, p.ID)
		}
	}
	return all
}

func TestEveryPassageIsReadOnceInOrderAndEveryDayHasWork(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		course := courseOf()
		for i, minutes := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 6), 1, 8), 1, 15).Draw(t, "lessons") {
			course.Lessons = append(course.Lessons, lesson(fmt.Sprint(i), minutes...))
		}
		shape := syllabus.Shape{Days: rapid.IntRange(1, 70).Draw(t, "days"), Minutes: rapid.SampledFrom([]int{0, 5, 30, 720}).Draw(t, "minutes"), Exam: rapid.Bool().Draw(t, "exam")}
		sessions := must(course.Schedule(course.All(), shape))
		var read []string
		for i, s := range sessions {
			read = append(read, ids(s.Read)...)
			if s.Practice < 1 || len(s.Read)+len(s.Review) == 0 || i > 0 && len(s.Review) == 0 || slices.ContainsFunc(s.Review, func(j int) bool { return j >= i || len(sessions[j].Read) == 0 }) {
				t.Fatalf("day %d: %+v", i+1, s)
			}
		}
		if len(sessions) != shape.Days || !slices.Equal(read, ids(course.All())) {
			t.Fatalf("%d days read %v", len(sessions), read)
		}
		if shape.Exam && shape.Days >= 3 && len(sessions[shape.Days-1].Read) > 0 {
			t.Fatal("new material on the eve of the exam")
		}
	})
}

func TestUnevenLessonsMakeEvenDays(t *testing.T) {
	course := courseOf(lesson("a", 2), lesson("b", slices.Repeat([]int{3}, 20)...), lesson("c", 5), lesson("d", 4, 4, 5))
	for i, s := range must(course.Schedule(course.All(), syllabus.Shape{Days: 4, Minutes: 30})) {
		if s.Reading < 17 || s.Reading > 23 || s.Minutes() > 30 {
			t.Errorf("day %d: %+v", i+1, s)
		}
	}
}

func TestEachTopicIsCoveredHoweverShortTheTime(t *testing.T) {
	course := courseOf(lesson("Maps", 20), lesson("Sorting maps", 20), lesson("Pointers", 20))
	spans, omitted := course.Choose([]syllabus.Match{must(course.Match("pointer")), must(course.Match("map"))}, syllabus.Shape{Days: 1, Minutes: 15})
	if got := ids(spans); !slices.Equal(got, []string{"Maps/0", "Pointers/0"}) || omitted != 1 {
		t.Errorf("reads %v, omits %d", got, omitted)
	}
}

func TestChaptersAreFoundByNumberOrByPlace(t *testing.T) {
	filed := lesson("Roots", 1)
	filed.Source = "unit02/roots.md"
	numbered := courseOf(lesson("Preface", 1), lesson("1.1 Cells", 1), filed, lesson("第三章 叶", 1), lesson("12.1 Seeds", 1))
	plain := courseOf(lesson("Cells", 1), lesson("Dependency Injection", 1), lesson("Leaves", 1))
	for _, c := range []struct {
		course      syllabus.Syllabus
		topic, want string
	}{
		{numbered, "第 1 章", "1.1 Cells/0"},
		{numbered, "chapters 2-3", "Roots/0 第三章 叶/0"},
		{numbered, "第九章", ""},
		{plain, "first two lessons", "Cells/0 Dependency Injection/0"},
		{plain, "lesson 9", ""},
		{plain, "DI", "Dependency Injection/0"},
	} {
		if got := strings.Join(ids(must(c.course.Match(c.topic)).Core), " "); got != c.want {
			t.Errorf("%s: got %q", c.topic, got)
		}
	}
}

func TestSpareDaysAreSharedAmongTheLessons(t *testing.T) {
	course := courseOf(lesson("a", 9), lesson("b", 10), lesson("c", 11))
	for lessons := 2; lessons <= 3; lessons++ {
		for days := 7; days <= 60; days++ {
			sessions := must(course.Schedule(course.All()[:lessons], syllabus.Shape{Days: days, Minutes: 60, Exam: true}))
			spent := map[string]int{}
			for _, s := range sessions {
				if len(s.Read) > 0 {
					spent[s.Read[0].Doc.Title]++
					continue
				}
				for _, i := range s.Review {
					spent[sessions[i].Read[0].Doc.Title]++
				}
			}
			if counts := slices.Collect(maps.Values(spent)); slices.Max(counts)-slices.Min(counts) > 2 {
				t.Errorf("%d days are spent as %v", days, spent)
			}
		}
	}
}

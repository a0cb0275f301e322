package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kaopu-go/kaopu/apps/study/internal/plan"
	"github.com/kaopu-go/kaopu/knowledge"
)

// lesson has a passage for each number of minutes.
func lesson(title string, minutes ...int) *knowledge.Document {
	doc := &knowledge.Document{Title: title, Topic: title, Passages: make([]knowledge.Passage, len(minutes))}
	for i, m := range minutes {
		doc.Passages[i].ID, doc.Passages[i].Text = fmt.Sprint(title, "/", i), strings.Repeat("字", 200*m)
	}
	return doc
}

func ids(spans []plan.Span) (all []string) {
	for _, s := range spans {
		for _, p := range s.Passages() {
			all = append(all, p.ID)
		}
	}
	return all
}

func TestEveryPassageIsReadOnceInOrderAndEveryDayHasWork(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var course plan.Course
		for i, minutes := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 6), 1, 8), 1, 15).Draw(t, "lessons") {
			course.Lessons = append(course.Lessons, lesson(fmt.Sprint(i), minutes...))
		}
		shape := plan.Shape{Days: rapid.IntRange(1, 70).Draw(t, "days"), Minutes: rapid.SampledFrom([]int{0, 5, 30, 720}).Draw(t, "minutes"), Exam: rapid.Bool().Draw(t, "exam")}
		sessions := plan.Schedule(course.All(), shape)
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
	course := plan.Course{Lessons: []*knowledge.Document{lesson("a", 2), lesson("b", slices.Repeat([]int{3}, 20)...), lesson("c", 5), lesson("d", 4, 4, 5)}}
	for i, s := range plan.Schedule(course.All(), plan.Shape{Days: 4, Minutes: 30}) {
		if s.Reading < 17 || s.Reading > 23 || s.Minutes() > 30 {
			t.Errorf("day %d: %+v", i+1, s)
		}
	}
}

func TestEachTopicIsCoveredHoweverShortTheTime(t *testing.T) {
	course := plan.Course{Lessons: []*knowledge.Document{lesson("Maps", 20), lesson("Sorting maps", 20), lesson("Pointers", 20)}}
	spans, omitted := course.Choose([]plan.Match{course.Match("pointer"), course.Match("map")}, plan.Shape{Days: 1, Minutes: 15})
	if got := ids(spans); !slices.Equal(got, []string{"Maps/0", "Pointers/0"}) || omitted != 1 {
		t.Errorf("reads %v, omits %d", got, omitted)
	}
}

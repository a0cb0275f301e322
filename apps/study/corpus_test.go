package study_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/need"
)

func withCourse(t *testing.T, name string) *learner {
	folder := filepath.Join(need.Corpus(t), "courses", name, "content")
	l := newLearner(t, nil)
	l.importFS(folder, os.DirFS(folder))
	return l
}

func TestQuestionsOnRealCourses(t *testing.T) {
	cases, err := os.ReadFile(filepath.Join(need.Corpus(t), "cases", "study-questions.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	learners := map[string]*learner{"way-to-go-zh": withCourse(t, "way-to-go-zh"), "learn-go-with-tests-en": withCourse(t, "learn-go-with-tests-en")}
	var covered, cited, outside, refused int
	for line := range bytes.Lines(cases) {
		c := decode[struct {
			Course string   `json:"course"`
			Text   string   `json:"text"`
			Files  []string `json:"files"`
		}](learners["way-to-go-zh"], line)
		result := learners[c.Course].as("me", "home").say(c.Text)
		if len(result.Calls) != 1 || result.Calls[0].Name != "searchCourse" || len(result.Citations) > 3 || (len(result.Citations) == 0) != (result.Gap == kaopu.GapNotCovered) {
			t.Errorf("%s: %+v", c.Text, result)
		}
		if len(c.Files) == 0 {
			if outside++; result.Gap == kaopu.GapNotCovered {
				refused++
			}
		} else if covered++; slices.ContainsFunc(result.Citations, func(cite core.Citation) bool { return slices.Contains(c.Files, cite.Source) }) {
			cited++
		}
	}
	t.Logf("a right file is cited for %d of %d covered questions; %d of %d others are refused", cited, covered, refused, outside)
	if cited*100 < covered*65 || refused*100 < outside*80 {
		t.Error("answers have got worse")
	}
}

func TestPlansOnARealCourse(t *testing.T) {
	l := withCourse(t, "way-to-go-zh")
	whole := output[plans.Plan](l, l.say("用 60 天学完 Go 语言，每天 45 分钟"), "createStudyPlan")
	if read, all := lessonsRead(&whole), call[courses.LessonList](l, "listLessons", `{}`).Lessons; len(read) != len(all) || len(whole.Notes) > 0 {
		t.Errorf("reads %d of %d lessons; notes %v", len(read), len(all), whole.Notes)
	}
	for _, day := range whole.Days {
		if day.Minutes < 40 || day.Minutes > 50 {
			t.Errorf("day %d takes %d minutes", day.Day, day.Minutes)
		}
	}
	l.hears("1 天学完整门课", "注意：")
	topics := output[plans.Plan](l, l.say("用 4 天学 map、閉包和区块链"), "createStudyPlan")
	if read := lessonsRead(&topics); read[0] != "06.8.md" || !slices.Contains(read, "08.1.md") || !slices.Equal(topics.Missing, []string{"区块链"}) {
		t.Errorf("reads %v, lacks %v", read, topics.Missing)
	}
}

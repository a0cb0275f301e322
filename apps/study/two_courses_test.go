package study_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
)

// withTwoNumberings imports a course that has numbered lectures, and a reader with numbered chapters.
func withTwoNumberings(t *testing.T) *learner {
	l := newLearner(t, nil)
	l.caller.Language = kaopu.English
	l.importFS("/Geology", files(
		"lecture1.md", "# Lecture 1: Minerals\n\n- **Streak**: the colour of the powder left on a porcelain plate\n",
		"lecture2.md", "# Lecture 2: Lava\n\nLava is molten rock.\n\n## Review questions\n\n- 1\\. What happens to viscosity when silica content rises?\n- Answer: Viscosity increases when silica content rises.\n",
		"lecture3.md", "# Lecture 3: Plates\n\nA **rift** is a valley where two plates move apart.\n",
		"lecture5.md", "# Lecture 5: Glaciers\n\nA **moraine** is a ridge of debris left by a glacier.\n",
		"reader.md", "# Reader\n\n## Chapter 1: Rivers\n\nA meander is a bend in a river.\n\n## Chapter 2: Earthquakes\n\nP waves travel faster than S waves.\n",
	))
	return l
}

func (l *learner) addEconomics() {
	l.importFS("/Economics", files(
		"ch1.md", "# Chapter 1: Money\n\n## The geology of gold\n\nThe geology of gold keeps its supply scarce, which made it money.\n",
		"ch3.md", "# Chapter 3: Demand\n\nDemand falls when the price rises.\n",
	))
}

func (l *learner) planned(message string) string {
	l.Helper()
	var titles []string
	for _, day := range output[plans.Plan](l, l.say(message), "createStudyPlan").Days {
		for _, m := range day.Materials {
			if !day.Review && !strings.Contains(strings.Join(titles, "; "), m.Title) {
				titles = append(titles, m.Title)
			}
		}
	}
	return strings.Join(titles, "; ")
}

func TestAChaptersTopicMeansThatChapterInACourseWithTwoNumberings(t *testing.T) {
	l := withTwoNumberings(t)
	for _, l.caller.Language = range []kaopu.Language{kaopu.Chinese, kaopu.English} {
		for _, chapter := range call[courses.LessonList](l, "listLessons", `{}`).Chapters[:4] {
			if got := call[answers.Result](l, "searchCourse", fmt.Sprintf(`{"query":%q,"want":"overview"}`, chapter.Topic)).Title; got != chapter.Name {
				t.Errorf("%s gives %s, not %s", chapter.Topic, got, chapter.Name)
			}
		}
	}
	l.hears("summarize chapter 3", "2 chapters", "Chapter 2: Earthquakes")
	l.hears("summarize lecture 9", "4 lectures", "Lecture 5: Glaciers")
}

func TestAMovedLessonTakesItsNewPlaceAndNumber(t *testing.T) {
	l := withTwoNumberings(t)
	l.confirm(l.draft("Rivers belongs to lecture 4"))
	l.hears("summarize chapter 2", "P waves")
	l.confirm(l.draft("Earthquakes belongs to lecture 6"))
	l.hears("summarize chapter 2", "Lecture 2: Lava")
	for message, want := range map[string]string{
		"plan lectures 4-6 in 3 days": "Rivers; Lecture 5: Glaciers; Earthquakes",
		"plan chapters 1-3 in 3 days": "Lecture 1: Minerals; Lecture 2: Lava; Lecture 3: Plates",
	} {
		if got := l.planned(message); got != want {
			t.Errorf("%s: %s", message, got)
		}
	}
	if set := call[practice.Set](l, "generateExercise", `{"topic":"Chapter 1: Rivers"}`); strings.Contains(fmt.Sprint(set), "porcelain") {
		t.Errorf("an earlier answer's topic leads to another lesson: %+v", set)
	}
	l.contains(l.draft("remove course geology").Summary, "corrections")
}

func TestACoursesNameSelectsItForTheMessage(t *testing.T) {
	l := withTwoNumberings(t)
	l.addEconomics()
	for message, want := range map[string]string{
		"summarize geology lecture 3": "rift", "summarize lecture 3 of Geology": "rift", "总结Geology的第3讲": "rift",
		"in geology, what is a moraine?": "ridge of debris", "what is a moraine in geology?": "ridge of debris",
		"quiz me on geology lecture 2": "What happens to viscosity", "learn geology in 3 days": "Minerals",
		"summarize geology": "Glaciers", "what does my geology course cover": "Glaciers",
		"summarize economics chapter 3": "Demand falls", "summarize the geology of gold": "scarce", "what is the geology of gold?": "scarce",
	} {
		l.thread = ""
		l.lacks(l.hears(message, want).Text, "didn't understand")
	}
	l.contains(l.say("why does the geology of gold matter?").Text, "Money")
	l.contains(l.planned("Exam on Jan 15 covers geology lectures 1-3"), "Minerals", "Plates")
	l.confirm(l.draft("start this plan"))
	l.say("plan chapter 3 in 2 days")
	l.confirm(l.draft("start this plan"))
	if status := output[plans.Status](l, l.say("show my geology plan"), "currentPlan"); status.Plan.CourseTitle != "Geology" {
		t.Errorf("%+v", status.Plan)
	}
	l.hears("I finished geology day 2", "Ticked off")
	l.hears("I finished day 2 of geology", "already finished day 2")
	l.hears("I finished day 2", "Ticked off")
	if report := output[progress.Report](l, l.say("am I ready for my geology exam?"), "studyProgress"); report.Course.Title != "Geology" {
		t.Errorf("%+v", report.Course)
	}
	l.contains(l.draft("delete my geology study records").Summary, "Geology")
	l.say("summarize geology lecture 1")
	l.hears("quiz me", "porcelain")
	l.hears("summarize chapter 3", "Demand falls")
}

func TestAGradeACardAndDaysOffAreNamedInPlainWords(t *testing.T) {
	l := withTwoNumberings(t)
	l.say("quiz me on lecture 1")
	l.say("1. streak")
	if result := l.say("question 1: I was wrong"); len(result.Calls) != 1 || result.Calls[0].Name != "rateReview" || result.Calls[0].Error != "" {
		t.Errorf("%+v: %s", result.Calls, result.Text)
	}
	l.confirm(l.draft("add a card: How hard is talc? | 1"))
	l.contains(l.draft("suspend the talc card").Summary, "How hard is talc?")
	l.hears("suspend the quartz card", "no card")
	l.hears("Exam on Jan 15 covers lectures 1-3, no studying on Sundays or January 12", "Days off: Sundays", "2027-01-12")
}

func TestARatingWithNoNumberIsForTheUnsureAnswer(t *testing.T) {
	l := withTwoNumberings(t)
	for _, thing := range []string{"talc", "quartz", "gypsum"} {
		l.confirm(l.draft("add a card: Why does " + thing + " scratch as it does? | Its layers are held together by weak bonds between them"))
	}
	l.say("what should I review today?")
	l.say("1. weak bonds let the layers slide\n2. weak bonds let the layers slide\n3. Its layers are held together by weak bonds between them")
	l.hears("I was wrong", "2 answers await")
	l.hears("I was wrong on question 1", "Exercise 1 ")
	l.hears("I was wrong", "Exercise 2 ")
}

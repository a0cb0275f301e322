package study_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge"
)

// contents returns each chapter's name with the files of its lessons, and then the files that teach nothing.
func (l *learner) contents() string {
	list := call[courses.LessonList](l, "listLessons", `{}`)
	var parts []string
	for _, chapter := range list.Chapters {
		for _, lesson := range list.Lessons {
			if lesson.Chapter == chapter.Number {
				parts = append(parts, chapter.Name+"="+lesson.Source)
			}
		}
	}
	for _, extra := range list.Extras {
		parts = append(parts, "-"+extra.Source)
	}
	return strings.Join(parts, "; ")
}

func TestATableOfContentsIsBuiltFromWhateverTheCourseHas(t *testing.T) {
	lesson := func(title string) string { return "# " + title + "\n\nThis is about " + title + ".\n" }
	for want, course := range map[string]fstest.MapFS{
		"Chapter 1: Cells=c.md; Chapter 1: Cells=b.md; Chapter 2: Genes=a.md; -SUMMARY.md; -p.md": files(
			"SUMMARY.md", "- [Preface](p.md)\n- [Cells](c.md)\n  - [Walls](b.md)\n- [Genes](a.md)\n", "p.md", lesson("Hello"), "a.md", lesson("A"), "b.md", lesson("B"), "c.md", lesson("C")),
		"Lesson 5: 三国=第5课.md; Lesson 15: 明朝=第十五课.md; -作业5.md": files("第十五课.md", lesson("明朝"), "第5课.md", lesson("三国"), "作业5.md", "1. 赤壁之战在哪一年？"),
		"Chapter 1: Cells=b.md; Chapter 2: Genes=b.md; -b.md; -LICENSE.txt": files(
			"b.md", "# Life\n\n## Preface\n\nThanks.\n\n## Chapter I: Cells\n\nSmall.\n\n## Chapter Two: Genes\n\nLong.\n", "LICENSE.txt", "Creative Commons Attribution"),
		"Week 1: A=week01/a.md; Week 1: A=week01/b.md; Week 2: C=week02/a.md": files("week01/a.md", lesson("A"), "week01/b.md", lesson("B"), "week02/a.md", lesson("C")),
		"Chapter 3: A=BIO101-L03.md; Chapter 10: B=BIO101-L10.md":             files("BIO101-L03.md", lesson("A"), "BIO101-L10.md", lesson("B")),
		"Lecture 1: A=lec1.md; Lecture 2: B=lec2.md; Lecture 3: C=03-new.md":  files("lec1.md", lesson("A"), "lec2.md", lesson("B"), "03-new.md", lesson("C")),
		"Chapter 1: A=2027-01-08.md; Chapter 2: B=2027-01-15.md":              files("2027-01-08.md", lesson("A"), "2027-01-15.md", lesson("B")),
	} {
		l := newLearner(t, nil)
		l.caller.Language = kaopu.English
		l.importFS("/course", course)
		if got := l.contents(); len(got) != len(want) || !sameParts(got, want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func sameParts(got, want string) bool {
	for part := range strings.SplitSeq(want, "; ") {
		if !strings.Contains(got+";", part+";") {
			return false
		}
	}
	return true
}

func TestALearnerCorrectsTheContentsAndRenamesTheCourse(t *testing.T) {
	l := withLectures(t, nil)
	l.contains(l.contents(), "-syllabus.md", "-hw4.md", "-Week 3 - Enzymes copy.md")
	seen := call[courses.LessonList](l, "listLessons", `{}`).Version
	l.confirm(l.draft("rename this course to Biology 101"))
	l.refused(kaopu.Stale, "editCourse", `{"title":"Mine","version":"`+seen+`"}`)
	l.confirm(l.draft("cell division belongs to week 6"))
	l.confirm(l.draft("photosynthesis is not teaching text"))
	submit[courses.Course](l, "editCourse", courses.EditRequest{Lesson: "syllabus.md", Teaches: new(true)})
	submit[courses.Course](l, "editCourse", courses.EditRequest{Chapter: new(6), Title: "Division"})
	l.importFS("/lectures", lectures())
	l.hears("what does this course cover", "Biology 101", "Week 6: Division")
	l.hears("summarize week 6", "Mitosis")
	l.hears("how much of the grade is the exam", "half of the grade")
	if result := l.say("what is chlorophyll"); result.Gap != kaopu.GapNotCovered {
		t.Errorf("answered from a lesson that was left out: %s", result.Text)
	}
	l.refused(kaopu.NotFound, "editCourse", `{"lesson":"week","chapter":1}`)
	l.as("other", "elsewhere").refused(kaopu.Invalid, "editCourse", `{"title":"Mine"}`)
}

func TestALectureJoinsACourseAndSurvivesItsNextImport(t *testing.T) {
	l := withLectures(t, nil)
	add := func(text string, existing kaopu.ImportChoice) error {
		_, err := l.app.Import(l.ctx(), "course", kaopu.Import{FS: files("week6.md", text), Name: "week6.md", Origin: "upload:week6.md", Into: "lectures", Existing: existing})
		return err
	}
	l.must(add("# Genes\n\nA gene codes for a protein.", kaopu.ImportAsk))
	if err := add("# Genes\n\nA gene is a stretch of DNA.", kaopu.ImportAsk); kaopu.CodeOf(err) != kaopu.Conflict {
		t.Errorf("overwriting gave %v", err)
	}
	l.must(add("# Genes\n\nA gene is a stretch of DNA.", kaopu.ImportReplace))
	if report := l.importFS("/lectures", lectures()); report.Removed != 0 || len(call[courses.List](l, "listCourses", `{}`).Courses) != 2 {
		t.Errorf("%+v", report)
	}
	l.contains(l.contents(), "=week6.md", "=Week 1 - Cells.md")
	l.hears("summarize week 6", "stretch of DNA")
}

func TestAPlansLinksOutliveAnEditOfTheLesson(t *testing.T) {
	l, course := newLearner(t, nil), botany()
	l.importFS("/botany", course)
	plan := call[plans.Plan](l, "createStudyPlan", `{"goal":"叶片","days":1}`)
	links := []string{plan.Days[0].Materials[0].ID, call[answers.Result](l, "searchCourse", `{"query":"气孔"}`).Hits[0].ID}
	for _, edit := range []string{"改", "再改"} {
		course["1-leaf.md"].Data = []byte(strings.ReplaceAll(string(course["1-leaf.md"].Data), "是", edit+"是"))
		l.importFS("/botany", course)
	}
	for i, heading := range []string{"光合作用", "气孔"} {
		if lesson := call[courses.LessonText](l, "readLesson", fmt.Sprintf(`{"id":%q}`, links[i])); lesson.Passages[lesson.At].Heading != heading {
			t.Errorf("opens at %+v", lesson.Passages[lesson.At])
		}
	}
	l.as("other", "elsewhere").refused(kaopu.NotFound, "readPassage", fmt.Sprintf(`{"id":%q}`, links[0]))
}

func TestOnlyTheCoursesOwnRasterPicturesBecomeFigures(t *testing.T) {
	l := newLearner(t, nil)
	course := files("c/a.md", "# Leaf\n\nSee:\n\n![leaf](img/a.gif)\n\n![b](b.png)\n\n![c](../../x.gif)\n\n![d](link.gif)\n", "c/img/a.gif", "GIF89a", "c/b.png", "<svg/>")
	course["c/link.gif"] = &fstest.MapFile{Data: []byte("img/a.gif"), Mode: fs.ModeSymlink}
	l.importFS("/botany", course)
	marks := call[courses.LessonText](l, "readLesson", `{"id":"Leaf"}`).Passages[0].Marks
	if len(marks) != 1 || marks[0].Kind != knowledge.Figure {
		t.Fatalf("%+v", marks)
	}
	library := l.installed.Courses.Library
	if _, mediaType, err := library.Figure(l.ctx(), marks[0].Value); err != nil || mediaType != "image/gif" {
		t.Error(mediaType, err)
	}
	_, _, foreign := library.Figure(l.as("other", "elsewhere").ctx(), marks[0].Value)
	l.confirm(l.draft("remove course botany"))
	if _, _, removed := library.Figure(l.ctx(), marks[0].Value); kaopu.CodeOf(foreign) != kaopu.NotFound || kaopu.CodeOf(removed) != kaopu.NotFound {
		t.Error(foreign, removed)
	}
}

func TestFillerPluralsAndASlipAreNoReasonToDecline(t *testing.T) {
	l := withLectures(t, nil)
	for question, want := range map[string]string{
		"Explain osmosis in simple terms": "diffusion of water", "What do mitochondria do?": "aerobic respiration",
		"Why does high temperature damage enzymes?": "Week 3 - Enzymes.md", "what is difusion": "nearest spelling",
		"two kinds of cell": "Prokaryotes", "what does week 4 say about carbon dioxide": "Respiration",
	} {
		if text := l.as("me", "home").hears(question, want).Text; strings.Contains(text, "your own words") || strings.Contains(text, "found [here]") {
			t.Errorf("quotes homework or a pointer: %s", text)
		}
	}
}

func TestANearMissOffersTheClosestPassagesAndCitesNone(t *testing.T) {
	l := withLectures(t, nil)
	if result := l.hears("does yeast need sunlight to grow", "These come closest", "Week 4"); result.Gap != kaopu.GapNotCovered || len(result.Citations) > 0 {
		t.Errorf("%+v", result)
	}
	if text := l.say("who won the battle of Hastings").Text; strings.Contains(text, "closest") {
		t.Error(text)
	}
}

func TestAChaptersSummaryHasObjectivesTermsAndPoints(t *testing.T) {
	result := withLectures(t, nil).hears("summarize week 1", "Week 1: Cell structure", "### Objectives", "Name the organelles", "### Key terms", "Eukaryotes", "### Main points", "aerobic", "From: Cell structure")
	if len(result.Citations) < 3 || strings.Contains(result.Text, "slides") {
		t.Errorf("%+v", result)
	}
}

func TestATutorKeepsItsPassagesWhileTheLearnerReplies(t *testing.T) {
	model := kaoputest.Script(kaoputest.Say("Osmosis moves water [1]. Towards which side?"))
	l := withLectures(t, model)
	l.say("tutor me on osmosis")
	model.Otherwise = func(req *kaopu.Request) kaoputest.Reply {
		if !strings.Contains(fmt.Sprint(req.Passages), "partially permeable") {
			t.Errorf("the tutor has lost its passage: %v", req.Passages)
		}
		return kaoputest.Say("Not quite: think of the solute [1]. Try again?")
	}
	for range 2 {
		if result := l.hears("the emptier one I guess", "Not quite"); len(result.Citations) == 0 || result.Gap != "" {
			t.Errorf("%+v", result)
		}
	}
}

func TestAModelWritesAStudyGuideFromAChaptersParts(t *testing.T) {
	model := kaoputest.Script()
	model.Otherwise = func(req *kaopu.Request) kaoputest.Reply {
		if len(req.Exchange) == 0 {
			return kaoputest.Use("searchCourse", `{"query":"week 1","want":"overview"}`)
		}
		if given := fmt.Sprint(req.Exchange); !strings.Contains(given, "study guide") || !strings.Contains(given, "Name the organelles") {
			t.Errorf("the model was given: %s", given)
		}
		return kaoputest.Say("Learn to name the organelles [1].")
	}
	if result := withLectures(t, model).say("a guide, please"); result.Text != "Learn to name the organelles [1]." || len(result.Citations) != 1 {
		t.Errorf("%+v", result)
	}
}

func TestAChapterThatTheCourseLacksIsAnsweredWithItsExtent(t *testing.T) {
	l := withLectures(t, nil)
	for _, message := range []string{"quiz me on chapter 19", "plan chapter 19 in 3 days", "summarize chapter 19"} {
		l.hears(message, "has no chapter 19", "6 weeks")
	}
	l.lacks(l.hears("summarize week 2", "From: ").Text, ".md")
}

func TestAPlanKeepsTheFirstDayThatWasAskedFor(t *testing.T) {
	l, model := scripted(t)
	result := l.relay(model, "plan", "createStudyPlan", `{"goal":"tools","from":"2027-01-11","exam":"2027-01-14"}`)
	if days := output[plans.Plan](l, result, "createStudyPlan").Days; len(days) != 3 || days[0].Date != "2027-01-11" {
		t.Errorf("%+v", days)
	}
	if started := decode[plans.Plan](l, l.relay(model, "start", "startPlan", `{}`).Drafts[0].Content); started.Days[0].Date != "2027-01-11" {
		t.Errorf("%+v", started.Days)
	}
}

func TestAQuestionWithIOrYouIsNotTakenForARequest(t *testing.T) {
	l := withLectures(t, nil)
	for _, question := range []string{"how do I learn to juggle in 3 days?", "can you tell me who won the cup?", "what should I do about my landlord?"} {
		l.lacks(l.say(question).Text, "If that was a request")
	}
}

func TestAChangeToAChapterIsNeitherGuessedAtNorSearchedFor(t *testing.T) {
	l := withLectures(t, nil)
	for _, message := range []string{"I finished week 3", "don't plan week 2"} {
		if result := l.hears(message, "changed nothing"); len(result.Calls) > 0 {
			t.Errorf("%s: %+v", message, result.Calls)
		}
	}
	l.hears("plan weeks 1-3 in 3 days, weekdays preferred", "I didn't understand", "preferred")
}

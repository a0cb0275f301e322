package study_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
)

func current(l *learner) string {
	l.Helper()
	return call[courses.LessonList](l, "listLessons", `{}`).Course.Title
}

func TestTheNewestImportIsCurrentUntilAnotherIsChosen(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/courses/botany/content", botany())
	l.importFS("/courses/tides/content", files("tides.md", "# 潮汐\n\n潮汐是月球引力引起的海面涨落。\n"))
	if current(l) != "tides" || l.say("气孔是什么？").Gap != kaopu.GapNotCovered {
		t.Errorf("current is %s", current(l))
	}
	l.hears("切换到 botany 课程", "botany")
	l.hears("气孔是什么？", "1-leaf.md")
	if other, stranger := current(l.as("you", "home")), current(l.as("me", "elsewhere")); other != "tides" || !strings.HasPrefix(stranger, "Starter") {
		t.Errorf("others have %s and %s", other, stranger)
	}
	l.importFS("/backup/botany", files("moss.md", "# 苔藓\n\n苔藓没有真正的根。\n"))
	l.hears("苔藓有根吗", "moss.md")
	if courses := call[courses.List](l, "listCourses", `{}`).Courses; len(courses) != 4 {
		t.Errorf("a folder of the same name replaced a course: %+v", courses)
	}
	l.hears("切换到 botany 课程", "有多门课程")
}

func TestATopicOfAnotherCourseIsPointedTo(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/courses/botany", botany())
	for request, command := range map[string]string{threeDays: "切换到 入门课程：构建 AI Agent", "Give me exercises on tools": "switch to Starter course: building AI agents"} {
		if result := l.hears(request, command); result.Gap != kaopu.GapNotCovered {
			t.Errorf("%+v", result)
		}
		if l.say(command); l.say(request).Gap != "" {
			t.Errorf("%s did not switch", command)
		}
		l.say("switch to botany")
	}
}

func TestRemovingACourseNeedsAConfirmation(t *testing.T) {
	l := newLearner(t, nil)
	l.hears("删除这门课程", "内置")
	l.importFS("/courses/botany", botany())
	l.say("用 2 天学完整门课")
	l.say("第一天学完了")
	draft := l.draft("删除课程 botany")
	if l.contains(draft.Summary, "botany", "2 课"); current(l) != "botany" {
		t.Error("a draft removed the course")
	}
	if l.confirm(draft); !strings.HasPrefix(current(l), "Starter") {
		t.Errorf("current is %s", current(l))
	}
	l.hears("继续上一轮计划", "botany", "已被删除")
	if practice := call[practice.Today](l, "practiceToday", `{}`); len(practice.Exercises) > 0 {
		t.Errorf("exercises on a removed course: %+v", practice)
	}
}

func TestABrokenFileIsNamedAndTheRestImport(t *testing.T) {
	l := newLearner(t, nil)
	folder := botany()
	folder["broken.docx"] = files("", "not a document")[""]
	report := l.importFS("/courses/botany", folder)
	if report.Added != 2 || len(report.Problems) != 1 || report.Problems[0].Source != "broken.docx" || report.Problems[0].Cause == "" {
		t.Errorf("%+v", report)
	}
	if report = l.importFS("/courses/botany", folder); report.Unchanged != 2 || report.Added != 0 {
		t.Errorf("again: %+v", report)
	}
}

// pdf has one page, drawn by content in the given font.
func pdf(font, content string) string {
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F <</Type/Font%s>>>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>
%%%%EOF`, font, len(content), content)
}

func TestAPDFIsCitedByPageOrRefusedButNeverGarbled(t *testing.T) {
	const (
		plain    = "/Subtype/Type1/BaseFont/Helvetica"
		unmapped = "/Subtype/Type0/BaseFont/Song/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/Song/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]"
	)
	l := newLearner(t, nil)
	report := l.importFS("/courses/sea", files(
		"tides.pdf", pdf(plain, "BT /F 12 Tf 50 700 Td (Spring tides occur when the sun and the moon are in line.) Tj ET"),
		"scan.pdf", pdf(plain, "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"),
		"glyphs.pdf", pdf(unmapped, "BT /F 12 Tf 50 700 Td <0A3F1C220B7704D12E5509C31F0A0D6E17B4068822190C4D> Tj ET"),
	))
	if report.Added != 1 || len(report.Problems) != 2 {
		t.Fatalf("%+v", report)
	}
	for _, problem := range report.Problems {
		l.contains(problem.Cause, "OCR")
	}
	if result := l.hears("When do spring tides occur?", "tides.pdf, page 1"); result.Citations[0].Page != 1 {
		t.Errorf("%+v", result.Citations)
	}
}

func TestAnUploadAsksBeforeItReplacesACourseAndReportsRemovals(t *testing.T) {
	l := newLearner(t, nil)
	upload := func(folder fs.FS, choice kaopu.ImportChoice) (kaopu.ImportReport, error) {
		return l.app.Import(l.ctx(), "course", kaopu.Import{FS: folder, Name: "notes", Origin: "notes", Existing: choice})
	}
	tides := files("tides.md", "# Tides\n\nSpring tides come when the sun and the moon line up.\n")
	_, err := upload(botany(), kaopu.ImportAsk)
	l.must(err)
	if _, err := upload(tides, kaopu.ImportAsk); kaopu.CodeOf(err) != kaopu.Conflict {
		t.Fatalf("got %v", err)
	}
	l.hears("气孔是什么？", "1-leaf.md")
	report, err := upload(tides, kaopu.ImportKeepBoth)
	if l.must(err); current(l) == "notes" || !strings.Contains(report.Summary, current(l)) || report.Removed > 0 {
		t.Errorf("%s is current, after %+v", current(l), report)
	}
	report, err = upload(tides, kaopu.ImportReplace)
	l.must(err)
	l.contains(report.Summary, "1-leaf.md", "2-root.md")
}

func TestAnInterruptedImportIsMarkedAndIsNotTheCurrentCourse(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/courses/botany", botany())
	folder := files()
	for i := range 250 {
		maps.Copy(folder, files(fmt.Sprintf("%03d.md", i), fmt.Sprintf("# Knot %d\n\nA bowline makes a fixed loop.", i)))
	}
	writes := 0
	ctx := kaopu.WithGuard(l.ctx(), func(context.Context) error {
		if writes++; writes > 1 {
			return context.Canceled
		}
		return nil
	})
	_, err := l.app.Import(ctx, "course", kaopu.Import{FS: folder, Name: "knots", Origin: "/courses/knots"})
	if err == nil || current(l) != "botany" {
		t.Fatalf("%s is current, after %v", current(l), err)
	}
	l.hears("my courses", "import unfinished")
	l.hears("switch to knots", "did not finish")
	l.hears("Learn the whole course in 2 days", "did not finish")
}

func TestOneFileCanBeRemovedFromACourse(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/courses/botany", botany())
	l.refused(kaopu.NotFound, "removeCourse", `{"file":"3-stem.md"}`)
	draft := call[kaopu.Draft](l, "removeCourse", `{"file":"1-leaf.md"}`)
	l.contains(draft.Summary, "1-leaf.md", "botany")
	if l.confirm(draft); l.say("气孔是什么？").Gap != kaopu.GapNotCovered || l.say("根毛是什么？").Gap != "" {
		t.Error("the wrong lessons are left")
	}
}

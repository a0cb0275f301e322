package pages_test

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study"
	"github.com/kaopu-go/kaopu/apps/study/internal/mail/mailtest"
	"github.com/kaopu-go/kaopu/apps/study/pages"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/web/webtest"
)

// speaking signs in on Monday 2027-01-04 or some days later.
func speaking(language kaopu.Language, daysLater int) func(*kaopu.Caller) {
	return func(c *kaopu.Caller) {
		c.Language, c.Clock = language, time.Date(2027, 1, 4+daysLater, 9, 0, 0, 0, time.UTC)
	}
}

func open(t *testing.T, config study.Config) *kaopu.App {
	t.Helper()
	ctx, app := kaoputest.Context(t), kaoputest.Open(t, kaoputest.Config(t, nil))
	library, err := knowledge.Open(ctx, app, nil)
	must(t, err)
	assistant, err := study.Install(ctx, app, library, config)
	must(t, err)
	must(t, pages.Install(ctx, app, assistant))
	return app
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func as(t *testing.T, change func(*kaopu.Caller)) context.Context {
	caller := kaopu.CallerOf(kaoputest.Context(t))
	change(&caller)
	return kaopu.WithCaller(t.Context(), caller)
}

// studied leaves a week's plan with two days done and some answers.
func studied(t *testing.T, app *kaopu.App, language kaopu.Language) {
	t.Helper()
	thread := ""
	for day, messages := range [][]string{
		{map[kaopu.Language]string{kaopu.Chinese: "用 7 天学完整门课程，每天 30 分钟", kaopu.English: "Learn the whole course in 7 days, 30 minutes a day"}[language], "I finished day 1", "quiz me", "1. A", "2. x"},
		{"I finished day 2", "give me 4 multiple choice questions", "1. A 2. B 3. C 4. B"},
	} {
		for _, text := range messages {
			result, err := app.Ask(as(t, speaking(language, day)), kaopu.Ask{Agent: study.Name, Text: text, Thread: thread})
			must(t, err)
			thread = result.Thread
		}
	}
}

func TestANewcomerPlansInChatAndStudiesADay(t *testing.T) {
	b := webtest.Serve(t, open(t, study.Config{}), speaking(kaopu.Chinese, 0)).Browser(t)
	b.Go("/study/today")
	b.Shots("today-empty")
	b.Go("/chat/study")
	b.Say("用 3 天理解 Mastra Agent、Tool 和 Workflow")
	b.WaitCount(".study-day", 3)
	b.WaitCount(".answer", 0)
	b.Shots("chat-plan")
	b.ClickText("button", "开始这个计划")
	b.WaitText("h2", "第 1 天的练习")
	b.Shots("today")

	b.ClickText("a.chip", "Mastra Agent")
	b.WaitText("h1", "Mastra Agent")
	b.Shots("lesson")
	b.Go("/study/today")
	b.ClickText("button", "学完了")
	b.WaitText("h2", "Mastra Tool")
	b.Go("/study/courses")
	b.WaitText(".card", "已学 1 课")
}

func TestAnExerciseCardIsGradedOnceAndSurvivesAReload(t *testing.T) {
	b := webtest.Serve(t, open(t, study.Config{}), speaking(kaopu.English, 0)).Browser(t)
	b.Go("/chat/study")
	b.Say("Give me 4 exercises on Workflow")
	b.WaitCount(".study-exercise", 4)
	b.Shots("chat-exercises")
	b.Click(".study-exercise:nth-child(1) .choice")
	b.Click(".study-exercise:nth-child(1) .primary")
	b.WaitCount(".study-right", 1)
	const ordering = ".study-exercise:has(.study-step, .study-options):not(:first-child)"
	for _, step := range []string{"Split the task", "Define each job", "Chain the steps", "Close the chain"} {
		b.ClickText(".study-step", step)
	}
	b.Click(ordering + " .primary")
	b.WaitText(ordering+" .notice", "Right.")
	b.ClickText(ordering+" button", "That was easy")
	b.WaitText(ordering, "Noted.")
	b.Fill(".study-answer [name=answer]:not(button)", "half a thought")
	b.ClickText(".study-answer button", "Show the answer")
	b.WaitCount(".study-outcome", 3)

	b.Reload()
	b.WaitCount(".study-outcome", 3)
	b.WaitCount(".study-answer", 1)
	b.Shots("chat-graded")
	b.Say("1. B")
	b.WaitText(".answer", "You have answered 1 already")
}

func TestAnUploadedCoursesMarkupStaysText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	file := filepath.Join(t.TempDir(), "tides.md")
	text := "# Tides\n\nThe sea rises twice a day.\n\n## Spring tides\n\nA **spring tide** is the strongest tide of a month, says `" + markup + "` today.\n\n<script>alert(1)</script>\n"
	must(t, os.WriteFile(file, []byte(text), 0o600))
	b := webtest.Serve(t, open(t, study.Config{}), speaking(kaopu.English, 0)).Browser(t)
	b.Go("/study/courses")
	b.Upload(".upload input", file)
	b.WaitText(".card", "1 lesson ")
	b.Shots("courses")
	b.ClickText("h2 a", "tides")
	b.WaitText(".list", "Tides")
	b.Shots("outline")
	b.Fill("#query", "strongest")
	b.ClickText("h2 a", "Spring tides")
	b.WaitText("#here", markup)
	b.ClickText("a", "Practise this lesson")
	b.WaitText(".study-question", markup)
	b.WaitCount("main img, main script", 0)

	b.Go("/study/courses")
	b.ClickText("button", "Remove the course")
	b.ClickText(".draft button", "Confirm")
	b.WaitCount(".grid > .card", 1)
}

func TestAPlanIsMadeOnItsPage(t *testing.T) {
	b := webtest.Serve(t, open(t, study.Config{}), speaking(kaopu.English, 0)).Browser(t)
	b.Go("/study/plan")
	b.Fill("[name=goal]", "memory, retrieval, astrology")
	b.Fill("[name=days]", "4")
	b.ClickText("button", "Show the plan")
	b.WaitText("#preview .notice", "astrology")
	b.Shots("plan-new")
	b.ClickText("button", "Start this plan")
	b.WaitText("h2", "Exercises for day 1")
}

func TestACardIsWrittenAndSuspendedOnItsPage(t *testing.T) {
	app := open(t, study.Config{})
	studied(t, app, kaopu.English)
	b := webtest.Serve(t, app, speaking(kaopu.English, 1)).Browser(t)
	b.Go("/study/progress")
	b.WaitCount("#readiness li", 14)
	b.Shots("readiness")
	b.Go("/study/today/cards")
	b.Fill("aside [name=front]", "What is <b>scree</b>?")
	b.Fill("aside [name=back]", "Loose rock")
	b.ClickText("button", "Add to my reviews")
	b.ClickText("summary", "What is <b>scree</b>?")
	b.ClickText("details[open] button", "Suspend")
	b.WaitText(".badge", "Suspended")
	b.ClickText("button", "Make the deck")
	b.WaitText("#deck a", "kaopu-anki.txt")
	b.Click("summary")
	b.Shots("cards")
}

func TestAPlanGetsDaysOffAndIsDeletedOnItsPage(t *testing.T) {
	app := open(t, study.Config{})
	studied(t, app, kaopu.English)
	b := webtest.Serve(t, app, speaking(kaopu.English, 1)).Browser(t)
	b.Go("/study/plan")
	b.ClickText("[data-tool=replan] label", "Sun")
	b.ClickText("[data-tool=replan] button", "Replan")
	b.WaitText(".draft", "Days off: Sundays")
	b.ClickText(".draft button", "Confirm")
	b.WaitCount("[value=Sundays][checked]", 1)
	b.Reload()
	b.Shots("plan-off")
	b.ClickText("button", "Delete this plan")
	b.WaitText(".draft", "for good")
	b.ClickText(".draft button", "Confirm")
	b.WaitCount(".study-day", 0)
}

func TestMissedDaysAreReplanned(t *testing.T) {
	app := open(t, study.Config{})
	studied(t, app, kaopu.English)
	b := webtest.Serve(t, app, speaking(kaopu.English, 4)).Browser(t)
	b.Go("/study/plan")
	b.WaitCount(".badge.warn", 2)
	b.Shots("plan-behind")
	b.Click(".study-behind button")
	b.ClickText(".draft button", "Confirm")
	b.WaitCount(".study-behind", 0)
}

func TestProgressIsChartedAndMailedOnlyOnConfirmation(t *testing.T) {
	server := mailtest.Start(t)
	app := open(t, study.Config{SMTPURL: server.URL, MailFrom: "kaopu@example.com"})
	studied(t, app, kaopu.Chinese)
	b := webtest.Serve(t, app, speaking(kaopu.Chinese, 2)).Browser(t)
	b.WaitText(".home-tile", "该复习了")
	b.Shots("home")
	b.Go("/study/today")
	b.Shots("today-reviews")
	b.Go("/study/progress")
	b.WaitCount(".chart", 2)
	b.Shots("progress")
	b.Fill("[name=to]", "teacher@example.com")
	b.ClickText("button", "预览邮件")
	if b.WaitText(".draft", "已完成 2/7 天"); len(server.Messages()) > 0 {
		t.Error("a preview sent the mail")
	}
	b.ClickText(".draft button", "确认")
	if b.WaitCount(".draft .decision", 0); len(server.Messages()) != 1 {
		t.Errorf("%d mails", len(server.Messages()))
	}
}

func TestACardTakesThePlaceOfTheTextThatItRepeats(t *testing.T) {
	app := open(t, study.Config{})
	studied(t, app, kaopu.English)
	site := webtest.Serve(t, app, speaking(kaopu.English, 2))
	for text, want := range map[string][2]string{
		"continue my plan": {"Mark as done", "Material:"},
		"my progress":      {"<svg role=\"img\"", "Study progress as of"},
		"export Anki":      {`href="data:application/octet-stream;base64,`, "Save the following"},
		"review":           {"study-answer", "Answer by number"},
	} {
		result, err := app.Ask(as(t, speaking(kaopu.English, 2)), kaopu.Ask{Agent: study.Name, Text: text})
		must(t, err)
		// The copy button keeps the whole text.
		page := regexp.MustCompile(`data-copy="[^"]*"`).ReplaceAllString(site.Get("/chat/study/"+result.Thread), "")
		if !strings.Contains(result.Text, want[1]) || !strings.Contains(page, want[0]) || strings.Contains(page, want[1]) {
			t.Errorf("%s: want %q in place of %q in:\n%s", text, want[0], want[1], page)
		}
	}
}

func TestEachPersonSeesOnlyTheirOwnRecords(t *testing.T) {
	app := open(t, study.Config{})
	studied(t, app, kaopu.English)
	site := webtest.Serve(t, app, speaking(kaopu.English, 2))
	viewer := site.As(speaking(kaopu.English, 2), func(c *kaopu.Caller) { c.User, c.Role = "guest", kaopu.RoleViewer })
	for path, mine := range map[string]string{"today": "2 of 7 days", "plan": "2 of 7 days", "progress": "2 of 7 days", "courses": "4 studied", "courses/outline": "study-read", "today/practice": "Check<"} {
		if !strings.Contains(site.Get("/study/"+path), mine) {
			t.Errorf("%s lacks %q", path, mine)
		}
		if page := viewer.Get("/study/" + path); strings.Contains(page, mine) || strings.Contains(page, "Mark as done") {
			t.Errorf("a viewer's %s has another's records, or a form that writes", path)
		}
	}
	if !strings.Contains(site.Get("/study/plan.ics"), "DTSTART;VALUE=DATE:20270110") || !strings.Contains(site.Get("/study/anki.txt"), "#separator") {
		t.Error("a download is wrong")
	}
	for _, path := range []string{"plan.ics", "courses/read/nothing", "courses/outline?course=nothing", "today/practice?day=1"} {
		if status, _ := viewer.Do(http.MethodGet, "/study/"+path, url.Values{}); status != http.StatusNotFound {
			t.Errorf("%s: status %d", path, status)
		}
	}
}

func TestEveryFormThatWritesNamesAVersion(t *testing.T) {
	app := open(t, study.Config{})
	studied(t, app, kaopu.English)
	site := webtest.Serve(t, app, speaking(kaopu.English, 4))
	forms := regexp.MustCompile(`(?s)<form[^>]*data-(?:action|tool)="(finishDay|replan|answerExercise)".*?</form>`).
		FindAllStringSubmatch(site.Get("/study/today")+site.Get("/study/plan")+site.Get("/study/today/practice"), -1)
	seen := map[string]bool{}
	for _, form := range forms {
		if seen[form[1]] = true; !regexp.MustCompile(`name="version" value="\w+"`).MatchString(form[0]) {
			t.Errorf("no version in %s", form[0])
		}
	}
	if len(seen) != 3 {
		t.Errorf("found only %v", seen)
	}
}

func TestAStaleTabFinishesNoDayAndASuggestionStaysInItsThread(t *testing.T) {
	app := open(t, study.Config{})
	studied(t, app, kaopu.English)
	b := webtest.Serve(t, app, speaking(kaopu.English, 2)).Browser(t)
	b.Go("/study/today")
	_, err := app.Submit(as(t, speaking(kaopu.English, 2)), "replan", kaopu.JSON(`{"days":2}`))
	must(t, err)
	b.ClickText("button", "Mark as done")
	b.WaitText("body", "The plan has changed since")
	b.WaitText(".page-head", "2 of 4 days")

	b.Go("/chat/study")
	b.Say("show my progress, frobnicate the widget")
	b.ClickText("button.chip", "show my progress")
	b.WaitCount(".turn", 2)
	b.WaitCount(".study-stats", 1)
}

func TestPractiseLinksNameTheEntryThatTheyStandUnder(t *testing.T) {
	app := open(t, study.Config{})
	course := fstest.MapFS{"reader.md": {Data: []byte("# Reader\n\n## Chapter 1: Rivers\n\nRivers bend.\n\n## Chapter 2: Faults\n\nFaults slip.\n")}}
	for _, name := range []string{"Lecture 1", "Lecture 2", "Lecture 3", "Lecture 4"} {
		course[name+".md"] = &fstest.MapFile{Data: []byte("# " + name + ": Minerals\n\nThis is " + name + ".\n")}
	}
	_, err := app.Import(as(t, speaking(kaopu.English, 0)), "course", kaopu.Import{FS: course, Path: ".", Name: "Geology", Origin: "/Geology"})
	must(t, err)
	page := webtest.Serve(t, app, speaking(kaopu.English, 0)).Get("/study/courses/outline?course=Geology")
	if !strings.Contains(page, "topic=Lecture%201") || strings.Contains(strings.ToLower(page), "topic=chapter") {
		t.Error(page)
	}
}

package study_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestTheThreeDayPlanCitesTheStarterCourse(t *testing.T) {
	l := newLearner(t, nil)
	for text, folder := range map[string]string{threeDays: "zh/", "Understand Mastra agents, tools and workflows in 3 days": "en/"} {
		result := l.say(text)
		plan := output[plans.Plan](l, result, "createStudyPlan")
		if len(plan.Days) != 3 || len(result.Citations) != 3 || len(result.Cards) != 1 || len(result.Drafts) > 0 {
			l.Fatalf("%+v", result)
		}
		for i, file := range []string{"01-agent.md", "02-tool.md", "03-workflow.md"} {
			if day := plan.Days[i]; day.Day != i+1 || day.Materials[0].Source != folder+file || result.Citations[i].Source != folder+file {
				l.Errorf("day %d: %+v", i+1, day)
			}
			l.contains(result.Text, plan.Days[i].Tasks...)
		}
	}
}

func TestCodeWordsThePlanThatAModelCallsFor(t *testing.T) {
	model := kaoputest.Script(kaoputest.Use("createStudyPlan", `{"goal":"Agent, Tool","days":2}`).And("generateExercise", `{"topic":"Tool"}`))
	l := newLearner(t, model)
	if l.hears("Agent 和 Tool 该从哪里下手？", "第 2 天：Mastra Tool", "道练习题。"); len(model.Requests()) != 1 {
		t.Errorf("%d model calls", len(model.Requests()))
	}
}

func TestContinuingPicksUpTheThreadsPlanInANewProcess(t *testing.T) {
	l := newLearner(t, nil)
	if result := l.say("继续上一轮计划"); result.Gap != kaopu.GapNeedsAnswer {
		l.Errorf("with no plan: %+v", result)
	}
	l.say(threeDays)
	other := l.as("me", "home")
	other.say("用 2 天学 Memory")
	other.confirm(other.draft("开始这个计划"))

	l.restart()
	l.hears("继续上一轮计划", "第 1 天：Mastra Agent")
	l.hears("第一天学完了", "第 1 天已记为完成")
	l.restart()
	if result := l.hears("继续上一轮计划", "第 2 天：Mastra Tool"); result.Citations[0].Source != "zh/02-tool.md" {
		l.Errorf("%+v", result.Citations)
	}
	l.as("me", "home").hears("继续上一轮计划", "第 2 天：Mastra Tool")
	l.as("you", "home").hears("继续上一轮计划", "还没有学习计划")
}

func TestAPlanStartsOnlyOnConfirmation(t *testing.T) {
	l := newLearner(t, nil)
	started := func() int { return len(call[progress.Report](l, "studyProgress", `{}`).Plans) }
	l.say(threeDays)
	l.hears("改成 4 天", "4 天学习计划")
	draft := l.draft("明天开始")
	l.contains(draft.Summary, "2027-01-05", "2027-01-08")
	if l.hears("确认", "确认按钮"); started() != 0 {
		t.Error("a typed yes started the plan")
	}
	if l.confirm(draft); started() != 1 {
		t.Error("the plan was not started")
	}
	l.hears("今天学完了", "1/4")
	l.hears("今天学完了", "已经完成了第 1 天")
	l.hears("第九天学完了", "没有第 9 天")
	l.confirm(l.draft("开始这个计划"))
	l.hears("我的进度", "已完成 1/4 天")
}

func TestAPlanIsAmendedAndFollowedInPlainWords(t *testing.T) {
	l := newLearner(t, nil)
	reads := func(text string) []string {
		plan := output[plans.Plan](l, l.say(text), "createStudyPlan")
		return lessonsRead(&plan)
	}
	l.say("Learn tools in 2 days")
	if got := reads("add memory too"); !slices.Equal(got, []string{"en/02-tool.md", "en/04-memory.md"}) {
		t.Errorf("reads %v", got)
	}
	l.hears("too much", "How shall I change it")
	if got := reads("drop tools"); !slices.Equal(got, []string{"en/04-memory.md"}) {
		t.Errorf("reads %v", got)
	}
	l.say(threeDays)
	l.confirm(l.draft("不错"))
	output[answers.Result](l, l.say("加上 Memory"), "searchCourse")
	l.hears("明天学什么？", "第 2 天：Mastra Tool")
	l.hears("给我第 3 天的练习题", "出自 Mastra Workflow")
	l.hears("第一天学完了", "1/3")
	l.hears("第一天其实没学完", "未完成")
	l.hears("还有几天", "已完成 0/3 天")
}

func lessonsRead(p *plans.Plan) (sources []string) {
	for _, day := range p.Days {
		for _, m := range day.Materials {
			if !day.Review {
				sources = append(sources, m.Source)
			}
		}
	}
	return slices.Compact(sources)
}

func TestAMissedDayIsReplannedBeforeTheExam(t *testing.T) {
	l := newLearner(t, nil)
	plan := output[plans.Plan](l, l.say("1月12日考试，帮我安排复习"), "createStudyPlan")
	if last := plan.Days[len(plan.Days)-1]; len(plan.Days) != 8 || last.Date != "2027-01-11" || !last.Review {
		t.Fatalf("%+v", plan)
	}
	l.say("第一天学完了")
	l.wait(4)
	l.hears("今天学什么", "有 3 天落下了")
	stale := l.draft("昨天没学，帮我重新安排")
	l.say("第二天学完了")
	if _, err := l.app.Confirm(l.ctx(), stale.ID, stale.Hash); kaopu.CodeOf(err) != kaopu.Stale {
		t.Fatalf("a replan made before a tick: %v", err)
	}
	status := decode[plans.Status](l, l.confirm(l.draft("重新安排")).Result)
	days := status.Plan.Days
	if status.Done != 2 || status.Behind != 0 || days[2].Date != "2027-01-09" || days[len(days)-1].Date != "2027-01-11" {
		t.Errorf("%+v", status.Plan)
	}
	if got, want := lessonsRead(status.Plan), lessonsRead(&plan); !slices.Equal(got, want) {
		t.Errorf("reads %v, want %v", got, want)
	}
}

func TestWhatTheCourseLacksIsNamed(t *testing.T) {
	l := newLearner(t, nil)
	plan := output[plans.Plan](l, l.hears("用 4 天学 Workflow、量子力学和 Memory", "没有排进计划：量子力学"), "createStudyPlan")
	if !slices.Equal(lessonsRead(&plan), []string{"zh/03-workflow.md", "zh/04-memory.md"}) || len(plan.Days) != 4 {
		t.Errorf("%+v", plan)
	}
	if result := l.hears("用 3 天学完量子力学", "量子力学"); result.Gap != kaopu.GapNotCovered || len(result.Citations) > 0 {
		t.Errorf("%+v", result)
	}
}

func TestSpareDaysGetRelatedLessonsNotTheSameReviewAgain(t *testing.T) {
	l := newLearner(t, nil)
	plan := output[plans.Plan](l, l.say("Make me a 5-day plan to learn agents"), "createStudyPlan")
	if read := lessonsRead(&plan); len(read) != 14 {
		t.Errorf("a course on agents: reads %v", read)
	}
	plan = output[plans.Plan](l, l.hears("用 6 天学 Workflow", "与此相关的另外"), "createStudyPlan")
	if read := lessonsRead(&plan); len(read) < 2 || !slices.Contains(read, "zh/03-workflow.md") {
		t.Errorf("reads %v", read)
	}
	if plan = call[plans.Plan](l, "createStudyPlan", `{"goal":"chapters 1-3"}`); len(plan.Days) != 2 || len(lessonsRead(&plan)) != 3 {
		t.Errorf("without a number of days: %+v", plan)
	}
}

func TestTheWorkflowMakesTheToolsPlanInThreeSteps(t *testing.T) {
	l := newLearner(t, nil)
	const input = `{"goal":"` + threeDays + `","days":5}`
	run, err := l.app.Call(l.ctx(), "studyPlan", kaopu.JSON(input))
	l.must(err)
	var steps []string
	for event, err := range run.Events(l.ctx(), "") {
		if l.must(err); event.Type == kaopu.EventStep && event.Step.Status == core.StatusFinished {
			steps = append(steps, event.Step.Name)
		}
	}
	result, err := run.Wait(l.ctx())
	l.must(err)
	plan := decode[plans.Plan](l, result.Output)
	if strings.Join(steps, " ") != "normalizeGoal retrieveMaterials buildPlan" || len(plan.Days) != 5 || !reflect.DeepEqual(plan, call[plans.Plan](l, "createStudyPlan", input)) {
		t.Errorf("steps %v gave %+v", steps, plan)
	}
}

func TestGivenMaterialsAreTheOnlyOnesRead(t *testing.T) {
	l := newLearner(t, nil)
	plan := call[plans.Plan](l, "createStudyPlan", `{"goal":"basics","days":2,"materials":["en/04-memory.md","tool-en"]}`)
	if got := lessonsRead(&plan); !slices.Equal(got, []string{"en/02-tool.md", "en/04-memory.md"}) {
		t.Errorf("reads %v", got)
	}
}

func TestABadPlanRequestNamesItsCause(t *testing.T) {
	l := newLearner(t, nil)
	for input, cause := range map[string]string{
		`{"goal":" ","days":3}`:                          "Name what",
		`{"goal":"Agent","days":0}`:                      "days",
		`{"goal":"Agent","days":366}`:                    "1 to 365",
		`{"goal":"Agent","days":3,"minutes":-1}`:         "5 to 720",
		`{"goal":"Agent","exam":"2027-01-04"}`:           "no day left",
		`{"goal":"Agent","exam":"2027-02-30"}`:           "not a date",
		`{"goal":"Agent","days":3,"materials":["nope"]}`: "nope",
	} {
		l.contains(l.refused(kaopu.Invalid, "createStudyPlan", input), cause)
	}
	for text, cause := range map[string]string{"用 1000 天学 Agent": "365", "用 0 天学 Agent": "365", "2月30日考试，帮我安排复习": "没有这一天"} {
		if result := l.hears(text, cause); result.Gap != kaopu.GapNeedsAnswer {
			t.Errorf("%s: gap %q", text, result.Gap)
		}
	}
}

func TestOneMessageCanAskForAPlanAndExercises(t *testing.T) {
	newLearner(t, nil).hears(threeDays+"，然后给我练习题", "第 3 天", "道练习题。")
}

func TestTheNextDayFollowsATickOfTheSameMessage(t *testing.T) {
	l := newLearner(t, nil)
	l.say("Learn tools, memory and tracing in 3 days")
	result := l.hears("I finished day 1, what's next?", "1 of 3 days done", "Day 2: Memory")
	if strings.Count(result.Text, "**Day") != 1 {
		t.Error(result.Text)
	}
}

package study_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study"
	"github.com/kaopu-go/kaopu/apps/study/internal/calendar/calendartest"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/mail/mailtest"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestAnUnconfiguredActionIsNotOfferedAndSaysWhatIsMissing(t *testing.T) {
	l := newLearner(t, nil)
	l.say(threeDays)
	for text, missing := range map[string]string{"把计划加到日历": "还没有连接日历", "把学习进度发给 a@example.com": "还不能发邮件", "来一套模拟考试": "推理模型及其价格"} {
		if result := l.hears(text, missing); len(result.Drafts) > 0 || strings.Contains(result.Text, "KAOPU_") {
			l.Errorf("%+v", result)
		}
	}
	for _, action := range []string{"addPlanToCalendar", "mailProgress", "createMockExam"} {
		l.refused(kaopu.NotFound, action, `{}`)
	}
	l.hears("导出 ics", "DTSTART;VALUE=DATE:20270104", "DTSTART;VALUE=DATE:20270106")
}

func TestTheCalendarHoldsEachDayOnce(t *testing.T) {
	server := calendartest.Start(t)
	l := newLearner(t, nil, func(l *learner) {
		l.study = study.Config{CalDAVURL: server.URL, CalDAVUser: server.User, CalDAVPassword: server.Password}
	})
	holds := func(want int) {
		t.Helper()
		if got := len(server.Events(t)); got != want {
			t.Errorf("the calendar has %d events, want %d", got, want)
		}
	}
	l.say(threeDays)
	l.confirm(l.draft("开始这个计划"))
	draft := l.draft("把计划加到日历")
	l.contains(draft.Summary, "3 个", "2027-01-06")
	holds(0)
	l.confirm(draft)
	l.confirm(draft)
	l.confirm(l.draft("把计划加到日历"))
	holds(3)

	l.wait(2)
	l.confirm(l.draft("重新安排成 2 天"))
	l.confirm(l.draft("把计划加到日历"))
	holds(2)
	l.contains(strings.Join(server.Events(t), ""), "DTSTART;VALUE=DATE:20270107")
	l.as("me", "elsewhere").refused(kaopu.Forbidden, "addPlanToCalendar", `{}`)
}

func mailer(t *testing.T) (*learner, *mailtest.Server) {
	server := mailtest.Start(t)
	l := newLearner(t, nil, func(l *learner) { l.study = study.Config{SMTPURL: server.URL, MailFrom: "kaopu@example.com"} })
	l.say(threeDays)
	l.say("第一天学完了")
	return l, server
}

func TestTheMailThatWasShownIsSentOnce(t *testing.T) {
	l, server := mailer(t)
	if result := l.say("把学习进度发给老师"); result.Gap != kaopu.GapNeedsAnswer || len(result.Drafts) > 0 {
		t.Errorf("with no address: %+v", result)
	}
	l.refused(kaopu.Invalid, "mailProgress", `{"to":"a@example.com\r\nBcc: b@example.com"}`)
	draft := l.draft("teacher@example.com")
	l.contains(draft.Summary, "teacher@example.com", "已完成 1/3 天")
	l.say("第二天学完了")
	l.confirm(draft)
	l.confirm(draft)
	if got := server.Messages(); len(got) != 1 || got[0].To != "teacher@example.com" || !strings.Contains(got[0].Body, "已完成 1/3 天") {
		t.Errorf("%+v", got)
	}
}

func TestAMailOfUnknownOutcomeIsNotSentAgain(t *testing.T) {
	l, server := mailer(t)
	server.Fail(mailtest.HangUpAfterData)
	draft := l.draft("把学习进度发给 teacher@example.com")
	for range 2 {
		if _, err := l.app.Confirm(l.ctx(), draft.ID, draft.Hash); kaopu.CodeOf(err) != core.Unsettled {
			t.Errorf("got %v", err)
		}
		server.Fail(0)
		l.restart()
	}
	draft, err := l.app.Draft(l.ctx(), draft.ID)
	if l.must(err); draft.State != core.Unknown || len(server.Messages()) != 1 {
		t.Errorf("%s, with %d mails", draft.State, len(server.Messages()))
	}
}

func TestDeletingRecordsTakesOnlyWhatWasCounted(t *testing.T) {
	l := newLearner(t, nil)
	other := l.as("you", "home")
	l.hears("删除我的学习记录", "没有可删除")
	for _, person := range []*learner{l, other} {
		for _, text := range []string{threeDays, "第一天学完了", "给我 Tool 练习题", "不知道"} {
			person.say(text)
		}
	}
	draft := l.draft("删除我的学习记录")
	l.contains(draft.Summary, "1 个计划", "1 次作答")
	l.caller.Language = kaopu.Chinese
	rejected, err := l.app.Reject(l.ctx(), draft.ID)
	l.must(err)
	l.contains(rejected.Reason, "没有删除")

	draft = l.draft("删除我的学习记录")
	l.say("第二天学完了")
	if _, err := l.app.Confirm(l.ctx(), draft.ID, draft.Hash); kaopu.CodeOf(err) != kaopu.Stale {
		t.Errorf("more than was counted: %v", err)
	}
	l.hears("算了", "已撤回")
	l.hears("我的进度", "已完成 2/3 天")
	l.confirm(l.draft("删除我的学习记录"))
	l.hears("我的进度", "还没有学习记录")
	other.hears("我的进度", "已完成 1/3 天", "作答 1 次")
}

func examiner(t *testing.T, price kaopu.Money) (*learner, *kaoputest.Model) {
	reasoning := kaoputest.Script()
	tutor := kaoputest.Script(
		kaoputest.Use("createMockExam", `{}`), kaoputest.Use("practiceToday", `{"only":"exam"}`),
		kaoputest.Use("answerExercise", `{"exercise":"1","answer":"根毛"}`),
	)
	reasoning.Price = core.Price{Input: price, Output: price}
	l := newLearner(t, tutor, func(l *learner) { l.config.Models.Reasoning = reasoning })
	l.importFS("/courses/botany", botany())
	return l, reasoning
}

func TestAMockExamIsPricedCheckedAndGraded(t *testing.T) {
	l, reasoning := examiner(t, 2*kaopu.Unit)
	written, err := json.Marshal([]exercise.Written{
		{Passage: "1", Kind: exercise.Cloze, Question: "植物靠____吸收水分和无机盐。", Answer: "根毛", Quote: "**根毛**是根尖表皮细胞向外突出的部分，负责吸收水分和无机盐。"},
		{Passage: "1", Kind: exercise.Cloze, Question: "植物的大脑位于____。", Answer: "茎尖", Quote: "植物的大脑位于茎尖。"},
	})
	l.must(err)
	reply := kaoputest.Say(fmt.Sprintf(`{"exercises":%s}`, written))
	reply.Usage = core.Usage{Input: 500, Output: 500}
	reasoning.Add(reply)

	draft := l.draft("来一套模拟考试")
	if l.contains(draft.Summary, draft.Price.String()); draft.Price <= 0 || len(reasoning.Requests()) > 0 {
		t.Fatalf("price %v, after %d calls", draft.Price, len(reasoning.Requests()))
	}
	receipt := l.confirm(draft)
	l.confirm(draft)
	exam := decode[practice.Exam](l, receipt.Result)
	if len(exam.Exercises) != 1 || exam.Dropped != 1 || exam.Cost != 2000 || len(reasoning.Requests()) != 1 || strings.Contains(string(receipt.Result), "根毛") {
		t.Errorf("%s", receipt.Result)
	}
	l.as("me", "home").hears("开始模拟考试", "植物靠____")
	l.hears("1. 根毛", "第 1 题答对了")
}

func TestAMockExamOverBudgetIsNeverCalled(t *testing.T) {
	l, reasoning := examiner(t, 1000*kaopu.Unit)
	for _, d := range l.say("来一套模拟考试").Drafts {
		if _, err := l.app.Confirm(l.ctx(), d.ID, d.Hash); kaopu.CodeOf(err) != core.OverBudget {
			t.Errorf("got %v", err)
		}
	}
	if _, err := l.app.Submit(l.ctx(), "createMockExam", kaopu.JSON(`{}`)); kaopu.CodeOf(err) != core.OverBudget || len(reasoning.Requests()) > 0 {
		t.Errorf("%v, after %d calls", err, len(reasoning.Requests()))
	}
}

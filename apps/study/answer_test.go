package study_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge"
)

func TestAQuestionOutsideTheCourseIsNotCovered(t *testing.T) {
	inBothModes(t, func(l *learner) {
		for _, question := range []string{"红烧肉怎么做才不腻？", "Who won the 1998 World Cup?"} {
			result := l.say(question)
			if result.Gap != kaopu.GapNotCovered || len(result.Citations) > 0 || strings.Contains(result.Text, "五花肉") {
				l.Errorf("%s: %+v", question, result)
			}
			output[answers.Result](l, result, "searchCourse")
		}
	})
}

func TestACitationOpensItsPassage(t *testing.T) {
	inBothModes(t, func(l *learner) {
		l.importFS("/courses/botany", botany())
		result := l.hears("气孔是什么？", "1-leaf.md")
		if result.Gap != "" || len(result.Citations) == 0 || len(result.Citations) > 3 {
			l.Fatalf("%+v", result)
		}
		citation := result.Citations[0]
		passage := call[knowledge.Passage](l, "readPassage", `{"id":"`+citation.Passage+`"}`)
		if passage.Heading != "气孔" || !strings.Contains(passage.Text, citation.Quote) || strings.Contains(passage.Text, "叶绿体") {
			l.Errorf("%+v opens %+v", citation, passage)
		}
		l.as("me", "elsewhere").refused(kaopu.NotFound, "readPassage", `{"id":"`+citation.Passage+`"}`)
	})
}

func TestAModelsCitedExplanationStandsAlone(t *testing.T) {
	model := kaoputest.Script(kaoputest.Say("气孔就像叶片上的小门，控制气体进出 [1]。"), kaoputest.Say("课程里没有讲到这个。"))
	l := newLearner(t, model)
	l.importFS("/courses/botany", botany())
	result := l.hears("气孔是什么？", "小门")
	if len(result.Citations) != 1 || strings.Contains(result.Text, ">") || len(model.Requests()) != 1 {
		t.Errorf("%d model calls gave %+v", len(model.Requests()), result)
	}
	if result = l.say("叶片的气孔有多少？"); result.Gap != kaopu.GapNotCovered || len(result.Citations) > 0 {
		t.Errorf("the model found no answer, yet: %+v", result)
	}
}

func TestASummaryQuotesHowLessonsOpen(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/courses/botany", botany())
	l.hears("第 2 课讲什么？", "> **根毛**是", "出自：根系")
	l.hears("总结一下叶片", "> **光合作用**是", "> **气孔**是")
}

func TestFollowUpsStayOnTheLastQuestion(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/courses/botany", botany())
	if result := l.say("再详细点"); result.Gap != kaopu.GapNeedsAnswer {
		l.Errorf("with nothing to follow up: %+v", result)
	}
	l.say("气孔是什么？")
	for _, text := range []string{"举个例子", "再详细点"} {
		if result := l.hears(text, "干旱时气孔会关闭"); len(result.Citations) != 1 || result.Gap != "" {
			l.Errorf("%s: %+v", text, result)
		}
	}
	if result := l.say("那它的房贷利率呢？"); result.Gap != kaopu.GapNotCovered {
		l.Errorf("a new subject was taken for a follow-up: %+v", result)
	}
	if result := l.say("你好"); result.Gap != "" || len(result.Calls) > 0 || result.Text == "" {
		l.Errorf("greeting: %+v", result)
	}
}

func TestAFailedSearchIsUnavailableNotUncovered(t *testing.T) {
	inBothModes(t, func(l *learner) {
		l.must(l.app.DB().Unscoped().Write(l.ctx(), func(ctx context.Context, tx kaopu.Tx) error {
			_, err := tx.Exec(ctx, "DROP TABLE study_choices")
			return err
		}))
		for _, text := range []string{"什么是 Workflow？", threeDays, "给我 Workflow 练习题"} {
			if result := l.say(text); result.Gap != kaopu.GapUnavailable || len(result.Citations) > 0 || strings.Contains(result.Text, "study_choices") {
				l.Errorf("%s: %+v", text, result)
			}
		}
	})
}

type deadEmbedder struct{}

func (deadEmbedder) Name() string { return "dead" }
func (deadEmbedder) Embed(context.Context, []string) ([][]float32, error) {
	return nil, errors.New("connection refused")
}

func TestFallingBackToKeywordsIsSaid(t *testing.T) {
	l := newLearner(t, nil, func(l *learner) { l.embedder = deadEmbedder{} })
	l.importFS("/courses/botany", botany())
	result := l.say("气孔是什么？")
	found := output[answers.Result](l, result, "searchCourse")
	if found.Notice == "" || !strings.Contains(result.Text, found.Notice) || len(result.Citations) == 0 {
		t.Errorf("notice %q, with: %s", found.Notice, result.Text)
	}
}

func TestATwoCharacterChineseQueryIsFound(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/courses/botany", botany())
	for _, query := range []string{"气孔", "氣孔"} {
		if hits := call[answers.Result](l, "searchCourse", `{"query":"`+query+`","topK":2}`).Hits; len(hits) == 0 || !strings.Contains(hits[0].Excerpt, "气孔") {
			t.Errorf("%s: %+v", query, hits)
		}
	}
	if got := call[kaopu.JSON](l, "searchCourse", `{"query":" ","topK":3}`); !strings.Contains(string(got), `"hits":[]`) {
		t.Errorf("an empty query gave %s", got)
	}
}

func TestTierSelectsHitsModelAndTools(t *testing.T) {
	usual, fast := kaoputest.Script(), kaoputest.Script(kaoputest.Use("searchCourse", `{"query":"Workflow","topK":6}`), kaoputest.Say("A fixed path [1]."))
	l := newLearner(t, usual, func(l *learner) {
		l.config.Models.Fast, l.caller.Tier = fast, core.TierBasic
		l.study = study.Config{SMTPURL: "smtp://127.0.0.1:1", MailFrom: "kaopu@example.com"}
	})
	l.say("What is a Workflow?")
	first, second := fast.Requests()[0], fast.Requests()[1]
	if len(usual.Requests()) > 0 || len(first.Passages) != 3 || slices.ContainsFunc(first.Tools, func(s core.ToolSpec) bool { return strings.Contains(s.Name+s.Description, "mailProgress") }) {
		t.Errorf("%d passages, tools %v", len(first.Passages), first.Tools)
	}
	l.contains(second.Exchange[1].Text, "1 to 5")
	fast.Add(kaoputest.Use("decline", `{"missing":"mail"}`))
	if result := l.hears("email my progress to a@example.com", "doesn't allow"); len(result.Drafts) > 0 {
		t.Errorf("%+v", result)
	}
	l.caller.Tier = core.TierPro
	if hits := call[answers.Result](l, "searchCourse", `{"query":"model","topK":25}`).Hits; len(hits) != 25 {
		t.Errorf("got %d hits", len(hits))
	}
	l.refused(kaopu.Invalid, "searchCourse", `{"query":"model","topK":51}`)
}

func TestPreferencesWorkOfflineAndShapePlans(t *testing.T) {
	l := newLearner(t, nil)
	minutes := func() int { return output[plans.Plan](l, l.say(threeDays), "createStudyPlan").Minutes }
	draft := l.draft("记住，我每天只有 20 分钟")
	if minutes() != 0 {
		t.Error("an unconfirmed preference was used")
	}
	l.confirm(draft)
	if l.thread = ""; minutes() != 20 {
		t.Error("the preference was not used")
	}
	l.hears("我的偏好", "20 分钟")
	if result := l.say("忘掉我喜欢难题"); result.Gap != kaopu.GapNeedsAnswer || len(result.Drafts) > 0 {
		t.Errorf("%+v", result)
	}
	l.confirm(l.draft("忘掉每天 20 分钟"))
	if minutes() != 0 {
		t.Error("a forgotten preference was used")
	}
}

func TestAModelCanSearchAgainInTheCoursesLanguage(t *testing.T) {
	again := kaoputest.Use("searchCourse", `{"query":"根毛 吸收水分"}`)
	l := withBotany(t, again, kaoputest.Say("Through their root hairs [1]."), again, kaoputest.Use("decline", `{"missing":"answer"}`))
	result := l.hears("How do plants take up water?", "root hairs")
	if result.Gap != "" || len(result.Citations) != 1 || result.Citations[0].Source != "2-root.md" {
		t.Errorf("%+v", result)
	}
	if result = l.say("How do camels store water?"); result.Gap != kaopu.GapNotCovered || len(result.Citations) > 0 {
		t.Errorf("passages that do not answer were used: %+v", result)
	}
}

func TestAnAnswerFromMemoryLaterInAThreadIsMarked(t *testing.T) {
	l := withBotany(t, kaoputest.Say("气孔控制气体进出 [1]。"), kaoputest.Say("France won it."))
	l.say(stomata)
	if result := l.hears("Who won the 1998 World Cup?", "cites nothing in your course"); result.Gap != kaopu.GapNotCovered {
		t.Errorf("%+v", result)
	}
}

func TestAnswersUnderABoldLineAreNotTeachingText(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/rocks", files("rocks.md", `# Rocks

Basalt is a dark volcanic rock that cools quickly.

**Questions**

1. Which mineral is the hardest of all?
2. Which rock floats on water?

**Answers**

1. Diamond is hardest on the Mohs scale.
2. Pumice floats.

Granite is a coarse rock that cools slowly underground.
`))
	if result := l.say("What is the Mohs scale?"); strings.Contains(result.Text, "Diamond") {
		t.Errorf("the key was quoted: %s", result.Text)
	}
	l.hears("What is granite?", "coarse rock")
	l.hears("Give me 5 exercises", "Which mineral is the hardest")
}

func TestQuotesComeBestFirstWhateverTheirLesson(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/rocks", files(
		"1.md", "# One\n\n## Lava\n\nBasalt cools quickly on land, and basalt is dark.\n\n## Sea\n\nUnder water, basalt cools into pillows of basalt.\n",
		"2.md", "# Two\n\nWhen a thick flow of basalt cools over many long years in a valley, it may crack into tall columns with six sides.\n",
		"3.md", "# Three\n\nGranite is coarse.\n\n## Sand\n\nSandstone is soft.\n",
	))
	var sources []string
	for _, c := range l.say("basalt cools").Citations {
		sources = append(sources, c.Source)
	}
	if got := strings.Join(sources, " "); got != "1.md 1.md 2.md" {
		t.Errorf("quoted %s", got)
	}
}

func TestWordsBesideAChapterAreNamedIfTheyAreNotUnderstood(t *testing.T) {
	l := withLectures(t, nil)
	l.hears("I overslept and missed week 2, what was covered?", `nothing on "overslept"`, "Membranes")
	if text := l.hears("Midterm on Jan 18 covers weeks 2-4, frobnicate my calendar off", "frobnicate").Text; strings.Contains(text, `"Midterm`) {
		t.Errorf("the part that was clear is blamed: %s", text)
	}
}

package study_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// A relayed conversation has what a capable model answered to each turn, from the prompt alone, and what must come of
// that. The requests and the answers are model-written.
type relayed struct {
	Language kaopu.Language `json:"language"`
	Turns    []struct {
		Say     string `json:"say"`
		Replies []struct {
			Text  string           `json:"text"`
			Calls []kaopu.ToolCall `json:"calls"`
		} `json:"replies"`
		// Writes names the actions that the turn commits or drafts.
		Writes []string `json:"writes"`
		Cites  bool     `json:"cites"`
		Gap    core.Gap `json:"gap"`
	} `json:"turns"`
}

func TestACapableModelsAnswersDoWhatTheLearnerAsked(t *testing.T) {
	var replies []kaoputest.Reply
	model := kaoputest.Script()
	model.Otherwise = func(*kaopu.Request) (next kaoputest.Reply) {
		if len(replies) == 0 {
			return next.Fail(errors.New("the turn makes more model calls than were recorded"))
		}
		next, replies = replies[0], replies[1:]
		return next
	}
	l := newLearner(t, model)
	l.caller.Clock = time.Date(2027, 3, 8, 15, 0, 0, 0, time.UTC)
	data, err := os.ReadFile("testdata/relayed.jsonl")
	l.must(err)
	for number, line := range slices.Collect(strings.Lines(string(data))) {
		var c relayed
		l.must(json.Unmarshal([]byte(line), &c))
		l.caller.User, l.caller.Language, l.thread = fmt.Sprint("learner", number), c.Language, ""
		for _, turn := range c.Turns {
			replies = nil
			for _, reply := range turn.Replies {
				replies = append(replies, kaoputest.Reply{Text: []string{reply.Text}, Calls: reply.Calls})
			}
			result, err := l.app.Ask(l.ctx(), kaopu.Ask{Agent: study.Name, Text: turn.Say, Thread: l.thread})
			l.thread = result.Thread
			var writes []string
			for _, effect := range slices.Concat(result.Effects.Changed, result.Effects.Awaiting) {
				writes = append(writes, effect.Action)
			}
			if err != nil || !slices.Equal(writes, turn.Writes) || result.Gap != turn.Gap || turn.Cites && len(result.Citations) == 0 {
				t.Errorf("%q wrote %q, with the gap %q and %d citations: %v\n%s", turn.Say, writes, result.Gap, len(result.Citations), err, result.Text)
			}
			for _, d := range result.Drafts {
				_, err := l.app.Confirm(l.ctx(), d.ID, d.Hash)
				l.must(err)
			}
		}
	}
}

func TestConfirmingADraftOfAnswersReportsItsGrades(t *testing.T) {
	l, model := scripted(t)
	model.Add(kaoputest.Use("generateExercise", `{"topic":"tools","count":2,"kind":"cloze"}`))
	l.say("Quiz me on tools")
	model.Add(kaoputest.Use("answerExercise", `{"answers":[{"exercise":"1","answer":"zebra"},{"exercise":"2","answer":""}]}`))
	d := l.draft("I would guess some striped animal for the first, and the other beats me")
	if report := l.app.Report(l.ctx(), d); report != "" {
		t.Errorf("before the confirmation: %s", report)
	}
	l.confirm(d)
	d, err := l.app.Draft(l.ctx(), d.ID)
	l.must(err)
	l.contains(l.app.Report(l.ctx(), d), "**Not right.** You said: zebra. The answer: ", "\n\nThe answer: ")
}

func TestATitleOfSeveralTopicsMeansItsChapter(t *testing.T) {
	l := withCourse(t, "economics-en")
	read := func(goal string) []string {
		p := call[plans.Plan](l, "createStudyPlan", `{"goal":"`+goal+`"}`)
		return lessonsRead(&p)
	}
	for title, number := range map[string]string{
		"demand and supply": "chapter 3", "Supply & demand": "chapter 3", "labor and financial markets, elasticity": "chapters 4-5",
	} {
		if got, want := read(title), read(number); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s reads %v, not %v", title, got, want)
		}
	}
}

func TestAModelGetsTheTopicsPassagesIfNoneIsMarkedAsAnExample(t *testing.T) {
	l, model := scripted(t)
	l.importFS("/rivers", files("deltas.md", "# Deltas\n\nA delta forms where a river drops its silt at the sea. The Nile has built one north of Cairo.\n"))
	model.Add(kaoputest.Use("searchCourse", `{"query":"delta","want":"example"}`), kaoputest.Reply{Text: []string{"The Nile has built one [1]."}})
	if result := l.say("Show me a real one"); result.Gap != "" || len(result.Citations) != 1 {
		t.Errorf("the gap is %q, with %d citations: %s", result.Gap, len(result.Citations), result.Text)
	}
}

func TestProgressNamesAChapterPractisedOutsideThePlan(t *testing.T) {
	l, model := scripted(t)
	model.Add(kaoputest.Use("startPlan", `{"request":{"goal":"chapter 1","exam":"in two weeks"}}`))
	l.confirm(l.draft("Start a plan for chapter 1, my exam is in two weeks"))
	model.Add(kaoputest.Use("generateExercise", `{"topic":"chapter 2","count":1,"kind":"cloze"}`))
	l.say("Quiz me on chapter 2")
	model.Add(kaoputest.Use("answerExercise", `{"answers":[{"exercise":"1","answer":"zebra"}]}`))
	l.say("1. zebra")
	report := call[progress.Report](l, "studyProgress", `{}`)
	if len(report.Chapters) != 1 || len(report.Outside) != 1 || report.Outside[0].Number != 2 {
		t.Fatalf("in the plan %+v, outside %+v", report.Chapters, report.Outside)
	}
	l.contains(report.Text(prose.WithLanguage(l.ctx(), kaopu.English)), "Practised outside the plan\n- "+report.Outside[0].Title, "0 of 1 right")
}

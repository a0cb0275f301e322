package study_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// geology has four chapters of about a day's reading, each with a glossary of five terms.
func geology() fstest.MapFS {
	var course []string
	for i, title := range []string{"Minerals", "Volcanoes", "Glaciers", "Rivers"} {
		text := fmt.Sprintf("# Chapter %d: %s\n\n%s\n\n## Glossary\n\n", i+1, title, strings.Repeat(title+" shape the land over long ages of slow change.\n\n", 150))
		for j, term := range [][]string{
			{"quartz", "feldspar", "mica", "calcite", "olivine"}, {"magma", "caldera", "pumice", "tephra", "lahar"},
			{"moraine", "cirque", "drumlin", "esker", "firn"}, {"delta", "meander", "levee", "oxbow", "estuary"},
		}[i] {
			text += fmt.Sprintf("- **%s**: the landform that survey number %d%d first mapped\n", term, i+1, j)
		}
		course = append(course, fmt.Sprintf("ch%d.md", i+1), text)
	}
	return files(course...)
}

func geologist(t *testing.T) *learner {
	l := newLearner(t, nil)
	l.caller.Language = kaopu.English
	l.importFS("/courses/geology", geology())
	return l
}

func start(l *learner, in plans.Request) plans.Status {
	return submit[plans.Status](l, "startPlan", plans.StartRequest{Request: &in})
}

// practise answers five exercises on a topic, and then rates them all alike.
func practise(l *learner, topic, rating string) []practice.Exercise {
	set := call[practice.Set](l, "generateExercise", fmt.Sprintf(`{"topic":%q}`, topic))
	for _, e := range set.Exercises {
		submit[practice.Outcome](l, "answerExercise", practice.AnswerRequest{Exercise: e.ID, Answer: "x"})
		submit[practice.Outcome](l, "rateReview", practice.Rating{Exercise: e.ID, Rating: rating})
	}
	return set.Exercises
}

func datesOf(p *plans.Plan) (dates []string) {
	for _, day := range p.Days {
		dates = append(dates, day.Date[len("2027-01-"):])
	}
	return dates
}

func TestTheReviewBeforeTheExamCoversFinishedDaysAfterAReplan(t *testing.T) {
	l := geologist(t)
	start(l, plans.Request{Goal: "the whole course", Exam: "2027-01-09"})
	for done := 2; done <= 4; done += 2 {
		submit[plans.Status](l, "finishDay", plans.FinishRequest{Day: 1, Through: done})
		days := submit[plans.Status](l, "replan", plans.ReplanRequest{Exam: fmt.Sprint("2027-01-1", done)}).Plan.Days
		if last := days[len(days)-1]; !last.Review || len(last.Materials) != 4 {
			t.Errorf("with %d days done, the last is %+v", done, last)
		}
	}
	l.contains(call[prose.File](l, "exportCalendar", `{}`).Text, "SUMMARY:Exam: geology", "DTSTART;VALUE=DATE:20270114")
}

func TestAPlanGoesOnAfterItsExamIsOver(t *testing.T) {
	l := geologist(t)
	start(l, plans.Request{Goal: "the whole course", Exam: "2027-01-09"})
	l.wait(10)
	draft := l.draft("replan")
	l.contains(draft.Summary, "2027-01-09 is over")
	if status := decode[plans.Status](l, l.confirm(draft).Result); status.Plan.Exam != "" || status.Behind != 0 || status.Plan.Days[0].Date != "2027-01-14" {
		t.Errorf("%+v", status.Plan)
	}
}

func TestDaysOffAreKeptFree(t *testing.T) {
	l := geologist(t)
	l.say("My exam is on January 14, weekends off")
	l.confirm(l.draft("start this plan"))
	for _, step := range [][2]string{{"I can't study on January 6", "04 05 07 08 11 12 13"}, {"每周二休息", "04 07 08 11 13"}, {"no days off", "04 05 06 07 08 09 10 11 12 13"}} {
		status := decode[plans.Status](l, l.confirm(l.draft(step[0])).Result)
		if got := strings.Join(datesOf(status.Plan), " "); got != step[1] {
			t.Errorf("%s: the days are %s", step[0], got)
		}
	}
	l.refused(kaopu.Invalid, "replan", `{"off":["weekdays","weekends"]}`)
}

func TestAPlanIsRepeatedAndDeleted(t *testing.T) {
	l := geologist(t)
	l.say("Study chapters 1-2 in 2 days")
	l.say("I finished days 1-2")
	l.wait(3)
	again := decode[plans.Status](l, l.confirm(l.draft("repeat my plan")).Result)
	if got := datesOf(again.Plan); again.Done != 0 || !slices.Equal(got, []string{"07", "08"}) {
		t.Errorf("%+v", again.Plan)
	}
	l.hears("continue my plan", "geology", "Day 1")
	practise(l, "chapter 1", "good")
	l.confirm(l.draft("delete my plan"))
	if report := call[progress.Report](l, "studyProgress", `{}`); len(report.Plans) != 1 || report.Plans[0].Done != 2 || report.Answered != 5 {
		t.Errorf("%+v", report)
	}
}

func TestWeakChaptersShowInProgressAndGetMoreTime(t *testing.T) {
	l := geologist(t)
	start(l, plans.Request{Goal: "chapters 1-3", Exam: "2027-01-12"})
	practise(l, "chapter 1", "good")
	practise(l, "chapter 2", "again")
	report := call[progress.Report](l, "studyProgress", `{}`)
	var standings []practice.Standing
	for _, r := range report.Chapters {
		standings = append(standings, r.Standing)
	}
	if !slices.Equal(standings, []practice.Standing{practice.Ready, practice.Weak, practice.Untested}) || !report.Unplanned {
		t.Errorf("%+v", report.Chapters)
	}
	l.hears("am I ready for my exam?", "2. Volcanoes: weak", "Not practised yet: 3. Glaciers")
	days := submit[plans.Status](l, "replan", plans.ReplanRequest{}).Plan.Days
	if len(days) != 8 || days[6].Title != "Strengthen: 2. Volcanoes" || len(days[7].Materials) != 3 || call[progress.Report](l, "studyProgress", `{}`).Unplanned {
		t.Errorf("%+v", days)
	}
}

func TestCoursesAreKeptApartAndARemovedOneRests(t *testing.T) {
	l := geologist(t)
	start(l, plans.Request{Goal: "the whole course", Days: 4})
	practise(l, "chapter 1", "again")
	l.importFS("/courses/botany", botany())
	leaves := practise(l, "", "again")
	l.wait(1)
	if today := call[practice.Today](l, "practiceToday", `{}`); today.Day != nil || len(today.Reviews) != len(leaves) || today.Course.Title != "botany" {
		t.Errorf("%+v", today)
	}
	l.hears("review", "**botany**", `5 more are due in "geology"`)
	l.confirm(l.draft("remove course geology"))
	if report := call[progress.Report](l, "studyProgress", `{}`); report.Due != len(leaves) || !report.Plans[0].Removed || report.Plans[0].Title != "geology" {
		t.Errorf("%+v", report)
	}
	l.importFS("/courses/geology", geology())
	if today := call[practice.Today](l, "practiceToday", `{}`); today.Day == nil || len(today.Reviews) != 5 {
		t.Errorf("after a new import: %+v", today)
	}
	if gone := submit[progress.Records](l, "deleteStudyRecords", progress.Scope{Course: "geology"}); gone.Cards != 5 || gone.Plans != 1 || attempts(l) != len(leaves) {
		t.Errorf("%+v, with %d attempts left", gone, attempts(l))
	}
}

func TestACardStoredWithoutItsCourseIsFoundByItsPassage(t *testing.T) {
	l := geologist(t)
	e := call[practice.Set](l, "generateExercise", `{"topic":"chapter 2"}`).Exercises[0]
	err := l.app.DB().Write(l.ctx(), func(ctx context.Context, tx kaopu.Tx) error {
		_, err := tx.Exec(ctx, "INSERT INTO study_cards (tenant, owner, exercise, card, due, seq) VALUES ($tenant, $user, 'old', $1, '2027-01-01', 1)",
			fmt.Sprintf(`{"item":{"exercise":{"id":"old","kind":"cloze","question":"____","passage":%q},"key":{"answer":"magma"}},"due":"2027-01-01"}`, e.Passage))
		return err
	})
	l.must(err)
	if today := call[practice.Today](l, "practiceToday", `{}`); today.Due != 1 || len(today.Reviews) != 1 || len(today.Courses) != 1 {
		t.Errorf("%+v", today)
	}
}

func TestACardIsWrittenEditedAndSuspended(t *testing.T) {
	l := geologist(t)
	first := decode[practice.Card](l, l.confirm(l.draft("add a card: What is scree? | Loose rock")).Result)
	l.confirm(l.draft("add a card: What is scree? | Loose rock below a cliff"))
	l.refused(kaopu.Stale, "saveCard", fmt.Sprintf(`{"exercise":%q,"back":"x","version":%q}`, first.Exercise, first.Version))
	l.hears("review", "What is scree?")
	l.hears("1. loose rock below a cliff", "1 of 1")
	l.confirm(l.draft("suspend that card"))
	unwanted := output[practice.Set](l, l.say("quiz me on chapter 3"), "generateExercise").Exercises[1]
	if draft := l.draft("suspend question 2"); l.confirm(draft).ID == "" || strings.Contains(string(draft.Content), `"back"`) {
		t.Errorf("the draft shows the key: %s", draft.Content)
	}
	l.wait(30)
	cards := call[practice.CardList](l, "listCards", `{}`).Cards
	if len(cards) != 2 || call[practice.Today](l, "practiceToday", `{}`).Due != 0 || slices.Contains(practice.IDs(practise(l, "chapter 3", "good")), unwanted.ID) {
		t.Errorf("a suspended card came back: %+v", cards)
	}
	submit[practice.Card](l, "saveCard", practice.CardRequest{Exercise: first.Exercise, Suspend: new(false)})
	l.hears("review", "What is scree?")
}

func TestAChaptersTermsAreExportedWithTheirTags(t *testing.T) {
	l := geologist(t)
	deck := output[prose.File](l, l.say("export the terms of chapter 2 to Anki"), "exportAnki").Text
	if l.contains(deck, `"caldera"`, "geology::2_Volcanoes"); strings.Count(deck, "geology::") != 5 {
		t.Errorf("the deck is:\n%s", deck)
	}
}

func TestWhatTheAuthorMadeIsAskedFirst(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/courses/history", files(
		"week1.md", "# Week 1: Rome\n\nThe forum was paved again in 1803 by order of Pope Pius.\n\n## Review\n\n1. Rome was first ruled by <u>kings</u>, and then by two <u>consuls</u>.\n"+
			"2. Why did the plebs leave the city? <u>To win tribunes of their own.</u>\n3. In the figure, the river is the <u>Tiber</u>.\n\nQ: Who crossed the Alps with elephants?\nA: Hannibal\n",
		"week1-worksheet.md", "# Week 1 worksheet\n\n1. The first emperor of Rome was ______.\n2. Which city did Rome destroy in 146 BC?\n   A. Athens\n   B. Carthage\n   C. Troy\n",
		"week1-worksheet-answers.md", "# Week 1 worksheet answers\n\n1. Augustus\n2. B\n",
		"week2.md", "# Week 2: Athens\n\nThe assembly met on a hill above the market.\n",
	))
	var keys []string
	for _, e := range call[practice.Set](l, "generateExercise", `{"topic":"week 1","count":10}`).Exercises {
		keys = append(keys, submit[practice.Outcome](l, "answerExercise", practice.AnswerRequest{Exercise: e.ID}).Answer)
	}
	if slices.Sort(keys); !slices.Equal(keys, []string{"Augustus", "Carthage", "Hannibal", "To win tribunes of their own.", "kings; consuls"}) {
		t.Errorf("asks for %q", keys)
	}
}

func TestSeveralAnswersInOneMessageAllCount(t *testing.T) {
	for _, message := range []string{"3. A 1. B 2. C", "B, A, C", "A\nB\nC"} {
		l := geologist(t)
		l.say("Give me 3 multiple choice exercises")
		if l.say(message); attempts(l) != 3 {
			t.Errorf("%q made %d attempts", message, attempts(l))
		}
	}
}

func TestAModelWritesExercisesThatAQuoteSupportsAndGradesOwnWords(t *testing.T) {
	const quote = "Particles spread from high to low concentration until they are even."
	l, model := scripted(t)
	l.importFS("/courses/cells", files("1.md", "# Diffusion\n\n"+quote+"\n"))
	written := func(question, answer string) string {
		return fmt.Sprintf(`{"passage":"1","kind":"short","question":%q,"answer":%q,"terms":["spread","concentration"],"quote":%q}`, question, answer, quote)
	}
	model.Add(kaoputest.Say(`{"exercises":[` + written("Which way does diffusion go?", "Particles spread from high to low concentration.") + "," +
		written("What happens in diffusion?", "Particles spread from low to high concentration.") + "]}"))
	set := call[practice.Set](l, "generateExercise", `{"count":2}`)
	if len(set.Exercises) != 1 || len(model.Requests()) != 1 {
		t.Fatalf("%+v, after %d calls", set, len(model.Requests()))
	}
	for _, test := range []struct {
		answer, reply string
		want          exercise.Verdict
	}{
		{"stuff drifts to wherever there is less of it", `{"verdict":"right"}`, exercise.Right},
		{"from low to high concentration", `{"verdict":"right"}`, exercise.Unsure},
		{"particles are pumped about by the cell", `{"verdict":"wrong"}`, exercise.Wrong},
	} {
		model.Add(kaoputest.Say(test.reply))
		if got := submit[practice.Outcome](l, "answerExercise", practice.AnswerRequest{Exercise: set.Exercises[0].ID, Answer: test.answer}); got.Verdict != test.want {
			t.Errorf("%q is %s", test.answer, got.Verdict)
		}
	}
}

package study_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
)

// following returns a learner who has finished the first day of a plan on the lectures.
func following(t *testing.T, request string) *learner {
	l := withLectures(t, nil)
	l.say(request)
	l.confirm(l.draft("start this plan"))
	l.say("I finished day 1")
	return l
}

func (l *learner) replans(message string) *plans.Plan {
	l.Helper()
	return decode[plans.Status](l, l.confirm(l.draft(message)).Result).Plan
}

func TestSpareDaysGoOverFinishedLessonsToo(t *testing.T) {
	p := following(t, "Plan weeks 1-2, exam on Jan 8").replans("my exam moved to January 18")
	turns := map[string]int{}
	for _, day := range p.Days[:len(p.Days)-1] {
		if kind, _, _ := strings.Cut(day.Title, ":"); day.Review {
			turns[kind+day.Materials[0].Source]++
		}
	}
	for _, kind := range []string{"Review", "Hands-on"} {
		if first, second := turns[kind+"Week 1 - Cells.md"], turns[kind+"Week 2 - Membranes.md"]; first < 2 || second < 2 {
			t.Errorf("%s days: %v", kind, turns)
		}
	}
}

func TestADayThatWasFinishedEarlyGivesUpItsDate(t *testing.T) {
	p := following(t, "Plan weeks 1-2, exam on Jan 12, Mondays off").replans("my exam moved to January 16")
	if first, second := p.Days[0].Date, p.Days[1].Date; first != "2027-01-04" || second != "2027-01-05" {
		t.Errorf("days 1 and 2 are on %s and %s", first, second)
	}
}

func TestAReplanTakesInALessonThatJoinedItsChapters(t *testing.T) {
	l := following(t, "Plan weeks 1-2, exam on Jan 12")
	l.confirm(l.draft("Week 15 - Cell division.md belongs to week 2"))
	p := l.replans("replan")
	if read := lessonsRead(p); !slices.Contains(read, "Week 15 - Cell division.md") || slices.Contains(read, "Week 3 - Enzymes.md") {
		t.Errorf("it reads %q", read)
	}
	l.contains(strings.Join(p.Notes, " "), "now planned", "Cell division")
	if again := l.replans("replan"); again.Version() != p.Version() {
		t.Errorf("a second replan changed it: %+v", again)
	}
}

func TestAnExamIsMovedInTheCourseThatItsNameGives(t *testing.T) {
	l := following(t, "Plan weeks 1-2, exam on Jan 12")
	l.importFS("/botany", botany())
	l.say("Plan the whole course, exam on Jan 14")
	l.say("I finished day 1")
	if p := l.replans("my lectures exam moved to January 25"); p.Goal != "weeks 1-2" || p.Exam != "2027-01-25" {
		t.Errorf("%+v", p)
	}
	if result := l.hears("my history exam moved to January 26", "which course", "botany"); len(result.Drafts) > 0 {
		t.Errorf("%+v", result.Drafts)
	}
}

func TestTheProgressCardLeavesTheAnswerOnReadinessInView(t *testing.T) {
	l := following(t, "Plan weeks 1-2, exam on Jan 12")
	result := l.say("am I ready for my exam?")
	shown := decode[chat.ProgressCard](l, result.Cards[0].Data).Echo.Cut(result.Text)
	if !strings.HasPrefix(shown, "There are too few answers") || strings.Contains(shown, "Streak") {
		t.Errorf("beside the card: %s", shown)
	}
}

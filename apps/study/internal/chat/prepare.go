package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
)

// prepare tells a model where the learner stands, and gives it the passages that a search
// for the message finds, so that a plain question takes one call. Offline rules read the
// state for themselves.
func (c *chat) prepare(ctx context.Context) error {
	turn := kaopu.TurnOf(ctx)
	if turn.Offline() {
		return nil
	}
	for _, describe := range []func(context.Context) (string, error){c.courseNote, c.planNote, c.progressNote, c.quizNote, draftNote, c.searchMessage} {
		note, err := describe(ctx)
		if ctx.Err() != nil {
			return err
		}
		// A model that cannot see the course would take it for one that lacks the answer.
		if err != nil {
			message, gap := Failure(ctx, c.Log, err)
			turn.SetGap(gap)
			turn.Answer(message)
			return nil
		}
		if note != "" {
			turn.Note(note)
		}
	}
	return nil
}

func (c *chat) searchMessage(ctx context.Context) (string, error) {
	turn := kaopu.TurnOf(ctx)
	found, err := c.Answers.SearchCourse.Call(ctx, answers.Request{Query: prose.Clip(turn.Question(), topic.LongestGoal)})
	switch {
	case err != nil:
		return "", err
	case focus.Last(ctx) == focus.Tutoring:
		return "The learner may be answering your question, which came from these passages.", c.retrieveSubject(ctx, found)
	case found.Near && isQuestion(turn.Question()): // Most commands come near some passage, and need none.
		_, err = c.retrieve(ctx, found.Hits[:min(len(found.Hits), answers.MostQuotes)])
		return nearOnly, err
	case !found.Covered:
		return "A search for the message's own words found no passage.", nil
	}
	_, err = c.retrieve(ctx, found.Hits)
	return "", err
}

// retrieveSubject gives a tutor the passages that it last taught from, and the best that a search found.
func (c *chat) retrieveSubject(ctx context.Context, found answers.Result) error {
	ids := answers.LastSubject.Get(ctx).Passages
	if found.Covered && !slices.Contains(ids, found.Hits[0].ID) {
		ids = append(ids, found.Hits[0].ID)
	}
	for _, id := range ids {
		p, err := c.Courses.Library.Passage(ctx, id)
		if err == nil {
			kaopu.TurnOf(ctx).Retrieved(p.Passage)
		} else if kaopu.CodeOf(err) != kaopu.NotFound {
			return err
		}
	}
	return nil
}

// longestTitle is the most characters of a title in a note.
const longestTitle = 40

func (c *chat) courseNote(ctx context.Context) (string, error) {
	const mostTitles, mostCourses = 36, 8
	outline, err := c.Courses.Outline(ctx, "")
	if err != nil {
		return "", err
	}
	all, err := c.Courses.All(ctx)
	chapters := slices.DeleteFunc(slices.Clone(outline.Chapters()), func(ch syllabus.Chapter) bool { return len(ch.Lessons) == 0 || ch.Number == 0 })
	note := fmt.Sprintf("Course %q has %d lessons", outline.Course.Title, len(outline.Lessons))
	step := max(1, (len(chapters)+mostTitles-1)/mostTitles)
	if len(chapters) > 0 {
		note += fmt.Sprintf(", by %s", cmp.Or(chapters[0].Unit, "chapter"))
	}
	var titles, others []string
	for i := 0; i < len(chapters); i += step {
		titles = append(titles, fmt.Sprint(chapters[i].Number, " ", prose.Clip(chapters[i].Title, longestTitle)))
	}
	note += ": " + strings.Join(titles, " | ")
	if outline.Course.Unfinished {
		note += "\nIts import was interrupted, so lessons may be missing."
	}
	for _, other := range all {
		if !other.Current {
			others = append(others, prose.Clip(other.Title, longestTitle))
		}
	}
	if len(others) > 0 {
		note += "\nOther courses: " + strings.Join(others[:min(len(others), mostCourses)], " | ")
	}
	return note, err
}

func (c *chat) planNote(ctx context.Context) (string, error) {
	const mostDays = 7
	p, ok, err := c.Plans.Find(ctx, "")
	if !ok {
		return "No plan.", err
	}
	status := p.Status(ctx)
	note := fmt.Sprintf("Plan: goal %q, %d days", prose.Clip(p.Goal, 200), len(p.Days))
	if p.Except != "" {
		note += fmt.Sprintf(", except %q", prose.Clip(p.Except, 200))
	}
	if p.Minutes > 0 {
		note += fmt.Sprintf(", %d minutes a day", p.Minutes)
	}
	if p.Exam != "" {
		note += ", exam " + p.Exam
	}
	if len(p.Off) > 0 {
		note += ", off " + prose.List(ctx, p.Off, mostDays)
	}
	if p.Started {
		note += fmt.Sprintf(". Started: %d done, %d behind.", status.Done, status.Behind)
	} else {
		note += ". Not started."
	}
	from := max(0, min(status.Next-2, len(p.Days)-mostDays))
	for _, day := range p.Days[from:min(from+mostDays, len(p.Days))] {
		note += fmt.Sprintf("\n%d. %s %s", day.Day, prose.Clip(day.Title, longestTitle), day.Date)
		if day.Done != "" {
			note += " done " + day.Done
		}
	}
	return note, nil
}

func (c *chat) progressNote(ctx context.Context) (string, error) {
	const mostPlans = 4
	report, err := c.Progress.Report(ctx, 1)
	var lines []string
	if report.Due > 0 {
		lines = append(lines, fmt.Sprintf("Reviews due: %d.", report.Due))
	}
	for _, t := range report.Weakest() {
		lines = append(lines, fmt.Sprintf("Weak topic: %s (%d/%d right).", prose.Clip(t.Topic, longestTitle), t.Right, t.Answered))
	}
	if len(report.Plans) > 1 || len(report.Plans) == 1 && !slices.Contains([]string{"", report.Plans[0].ID}, plans.InThread.Get(ctx).ID) {
		for _, p := range report.Plans[:min(len(report.Plans), mostPlans)] {
			lines = append(lines, fmt.Sprintf("Started plan %s: %q, %d/%d done.", p.ID, prose.Clip(p.Goal, longestTitle), p.Done, p.Days))
		}
	}
	return strings.Join(lines, "\n"), err
}

// quizNote lists the thread's exercises. It has the right answers only of those that were attempted.
func (c *chat) quizNote(ctx context.Context) (string, error) {
	const longestQuestion, longestAnswer = 240, 80
	quiz, err := c.Practice.Quiz(ctx)
	if err != nil || len(quiz.Exercises) == 0 {
		return "", err
	}
	note := "Quiz:"
	for i, e := range quiz.Exercises {
		question := strings.Join(strings.Fields(prose.Clip(e.Question, longestQuestion)+strings.TrimPrefix(e.Text(), e.Question)), " ")
		if o := quiz.Outcome(i + 1); o != nil {
			note += fmt.Sprintf("\n%d. (%s: %q; the key is %q) %s", i+1, o.Verdict, prose.Clip(o.Given, longestAnswer), prose.Clip(o.Answer, longestAnswer), prose.Clip(question, longestAnswer))
		} else {
			note += fmt.Sprintf("\n%d. (open) %s", i+1, question)
		}
	}
	return note, nil
}

func draftNote(ctx context.Context) (string, error) {
	d, err := Pending(ctx)
	if d.ID == "" {
		return "", err
	}
	return "Pending draft: " + d.Action + ".", nil
}

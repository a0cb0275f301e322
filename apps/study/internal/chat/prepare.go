package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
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
	courses.SetInMessage(ctx, "") // A model names the course in its calls.
	status, err := c.status(ctx)
	var note string
	if err == nil {
		note, err = c.searchMessage(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil: // A model that cannot see the course would take it for one that lacks the answer.
		message, gap := Failure(ctx, c.Log, err)
		turn.SetGap(gap)
		turn.Answer(message)
		return nil
	case note != "":
		turn.Note(note)
	}
	turn.ShowStatus(status...)
	return nil
}

// status has a part for each subject. A part is sent again only when it changes, so none is ever empty.
func (c *chat) status(ctx context.Context) (parts []string, err error) {
	for _, describe := range []func(context.Context) (string, error){c.courseNote, c.planNote, c.progressNote, c.quizNote, draftNote} {
		part, err := describe(ctx)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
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
		err = c.retrieveOpening(ctx, found.Hits[:min(len(found.Hits), answers.MostQuotes)])
		return nearOnly, err
	case !found.Covered:
		return "A search for the message's own words found no passage.", nil
	}
	if !isQuestion(turn.Question()) { // It is more often a request, which needs none. A search gives more.
		found.Hits = found.Hits[:1]
	}
	return "", c.retrieveOpening(ctx, found.Hits)
}

// retrieveOpening gives a model the hits for a message, within a budget, since many messages are
// no questions. The best is whole if it fits, and the others are excerpts. A search gives more.
func (c *chat) retrieveOpening(ctx context.Context, hits []answers.Hit) error {
	const bytesForEachHit, leastBytes, leastExcerpt, labelBytes = 240, 1100, 160, 40
	all, err := c.Answers.Passages(ctx, hits)
	room := max(leastBytes, bytesForEachHit*len(hits))
	for i, p := range all {
		if i > 0 || len(p.Text) > room*2/3 {
			p.Text = hits[i].Excerpt
		}
		if room -= labelBytes + len(p.Source) + len(p.Title); room < len(p.Text) && i >= answers.MostQuotes {
			break
		}
		p.Text = opening(p.Text, max(room, leastExcerpt))
		room -= len(p.Text)
		kaopu.TurnOf(ctx).Retrieved(p)
	}
	return err
}

// opening returns the sentences of text that fit in size bytes, or all of it if its first one does not.
func opening(text string, size int) string {
	end := 0
	for _, stop := range []string{". ", ".\n", "。"} {
		if at := strings.LastIndex(text[:min(len(text), size)], stop); at >= 0 {
			end = max(end, at+len(stop))
		}
	}
	if end == 0 || len(text) <= size {
		return text
	}
	return strings.TrimSpace(text[:end])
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
	const mostDays, mostOff = 3, 7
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
		note += ", off " + prose.List(ctx, p.Off, mostOff)
	}
	if !p.Started { // Then it is the thread's, whose history has its days.
		return note + ". Not started.", nil
	}
	note += fmt.Sprintf(". Started: %d done, %d behind.", status.Done, status.Behind)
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
	lines := []string{fmt.Sprintf("Reviews due: %d.", report.Due)}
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

// quizNote lists how the thread's exercises open, since its history has them whole. It has the right answers only of those that were attempted.
func (c *chat) quizNote(ctx context.Context) (string, error) {
	const longestQuestion, longestAnswer = 60, 80
	quiz, err := c.Practice.Quiz(ctx)
	if err != nil || len(quiz.Exercises) == 0 {
		return "No quiz.", err
	}
	note := "Quiz:"
	for i, e := range quiz.Exercises {
		question := strings.Join(strings.Fields(prose.Clip(e.Question, longestQuestion)), " ")
		if o := quiz.Outcome(i + 1); o != nil {
			note += fmt.Sprintf("\n%d. (%s: %q; the key is %q)", i+1, o.Verdict, prose.Clip(o.Given, longestAnswer), prose.Clip(o.Answer, longestAnswer))
		} else {
			note += fmt.Sprintf("\n%d. (open) %s", i+1, question)
		}
	}
	return note, nil
}

func draftNote(ctx context.Context) (string, error) {
	d, err := Pending(ctx)
	if d.ID == "" {
		return "No draft.", err
	}
	return "Pending draft: " + d.Action + ".", nil
}

package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

// A quiz is the exercises that a thread was last shown.
type quiz struct {
	Exercises []Exercise `json:"exercises"`
	// Answered holds the numbers of those that were attempted, in that order.
	Answered []int           `json:"answered"`
	Right    int             `json:"right"`
	Request  ExerciseRequest `json:"request"`
	Language kaopu.Language  `json:"language"`
	// Given holds the ids of the latest exercises shown, so as not to repeat them.
	Given []string `json:"given"`
	// Exam is the latest mock exam's draft, as of when these were shown.
	Exam string `json:"exam,omitempty"`
}

const mostGiven = 60

func quizzing(kind intent.Kind) bool { return kind == intent.Exercise }

// open returns the numbers of the unanswered exercises.
func (q quiz) open() (numbers []int) {
	for i := range q.Exercises {
		if !slices.Contains(q.Answered, i+1) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func (q quiz) text(ctx context.Context) string {
	var parts []string
	for _, n := range q.open() {
		e := q.Exercises[n-1]
		lines := e.Text() + "\n" + say(ctx, "exercise.source", place(ctx, e.Source, e.Page))
		parts = append(parts, fmt.Sprintf("**%d.** %s", n, strings.ReplaceAll(lines, "\n", "  \n")))
	}
	return paragraphs(parts...)
}

// exerciseRequest takes what the message leaves unsaid from the conversation.
func (s *Study) exerciseRequest(ctx context.Context, m intent.Message, before intent.Kind, habit string) (ExerciseRequest, error) {
	in := ExerciseRequest{Topic: m.Subject}
	switch last := threadQuiz.Get(ctx).Request; {
	case m.Subject != "" && !m.Refers:
	case quizzing(before) && last.Topic != "":
		in = last
	case asking(before) && threadTopic.Get(ctx).Lesson != "":
		in.Topic = threadTopic.Get(ctx).Lesson
	default:
		p, _, err := s.findPlan(ctx, "")
		if err != nil {
			return in, err
		}
		in.Topic = cmp.Or(last.Topic, say(ctx, "wholeCourse"))
		if in.Day = p.status(ctx).Next; in.Day > 0 {
			in.Topic = p.Days[in.Day-1].Title
		}
	}
	in.Count, in.Kind = m.Count, cmp.Or(exercise.Kind(m.Form), in.Kind)
	in.Difficulty = cmp.Or(exercise.Difficulty(m.Difficulty), in.Difficulty, exercise.Difficulty(habit), exercise.Medium)
	if in.Count > mostExercises {
		return in, refuse(ctx, kaopu.Invalid, "exercise.count", mostExercises)
	}
	return in, nil
}

func (s *Study) presentExercises(ctx context.Context, set ExerciseSet) (string, error) {
	if len(set.Exercises) == 0 {
		kaopu.TurnOf(ctx).SetGap(kaopu.GapNotCovered)
		return say(ctx, "exercise.nothing", set.Topic), nil
	}
	var notes []string
	if len(set.Missing) > 0 {
		notes = append(notes, say(ctx, "exercise.missing", list(ctx, set.Missing, mostTopics)))
	}
	if set.Fewer {
		notes = append(notes, say(ctx, "exercise.fewer"))
	}
	return s.pose(ctx, say(ctx, "exercise.heading", len(set.Exercises), set.Topic)+strings.Join(notes, ""), set)
}

func (s *Study) presentReviews(ctx context.Context, p Practice) (string, error) {
	if p.Due == 0 {
		return say(ctx, "review.none"), nil
	}
	return s.pose(ctx, say(ctx, "review.heading", p.Due, len(p.Reviews)), ExerciseSet{Exercises: p.Reviews})
}

// pose makes a set the thread's quiz, and words it.
func (s *Study) pose(ctx context.Context, heading string, set ExerciseSet) (string, error) {
	exam, err := s.latestExam(ctx)
	if err != nil {
		return "", err
	}
	w := wanted.Get(ctx)
	q := quiz{Exercises: set.Exercises, Request: ExerciseRequest{Topic: set.Topic}, Given: threadQuiz.Get(ctx).Given, Exam: exam.ID}
	q.Language = kaopu.CallerOf(ctx).Language
	if w.Exercise != nil {
		q.Request = *w.Exercise
	}
	for _, e := range set.Exercises {
		q.Given = appendNew(q.Given, e.ID)
	}
	q.Given, w.Kind = q.Given[max(0, len(q.Given)-mostGiven):], intent.Exercise
	threadQuiz.Set(ctx, q)
	wanted.Set(ctx, w)
	kaopu.TurnOf(ctx).Card("exercises", set)
	return paragraphs(heading, q.text(ctx), say(ctx, "exercise.howTo")), nil
}

// latestExam returns the thread's latest committed mock exam, or the zero Draft.
func (s *Study) latestExam(ctx context.Context) (kaopu.Draft, error) {
	if s.createMockExam == nil {
		return kaopu.Draft{}, nil
	}
	drafts, err := kaopu.TurnOf(ctx).Drafts(ctx)
	for _, d := range slices.Backward(drafts) {
		if d.Action == s.createMockExam.Name && d.Receipt != nil {
			return d, nil
		}
	}
	return kaopu.Draft{}, err
}

// mockExam shows an exam that was paid for and not finished, or drafts a new one.
func (s *Study) mockExam(ctx context.Context, topic string) (string, error) {
	if topic == "" {
		p, err := s.practiceToday.Call(ctx, struct{}{})
		if err != nil {
			return "", err
		}
		if len(p.Exam) > 0 {
			return s.pose(ctx, say(ctx, "exam.heading", len(p.Exam)), ExerciseSet{Exercises: p.Exam})
		}
	}
	return offer(ctx, s.createMockExam, ExamRequest{Topic: topic}, "exam.missing")
}

// currentQuiz returns the thread's quiz, which a newly confirmed exam replaces.
func (s *Study) currentQuiz(ctx context.Context) (quiz, error) {
	q := threadQuiz.Get(ctx)
	d, err := s.latestExam(ctx)
	if d.ID == "" || d.ID == q.Exam {
		return q, err
	}
	var exam Exam
	err = json.Unmarshal(d.Receipt.Result, &exam)
	return quiz{Exercises: exam.Exercises, Given: q.Given, Exam: d.ID}, err
}

// grade hands in the answers that a message holds. It returns "" if there are none.
func (s *Study) grade(ctx context.Context, m intent.Message, before intent.Kind) (string, error) {
	command := m.Kind != intent.Question && m.Kind != intent.Unclear
	if command && !quizzing(before) {
		return "", nil
	}
	q, err := s.currentQuiz(ctx)
	if err != nil || len(q.Exercises) == 0 {
		return "", err
	}
	// An answer such as "defer" says nothing of the learner's language.
	ctx = inLanguage(ctx, cmp.Or(q.Language, kaopu.CallerOf(ctx).Language))
	var parts []string
	for _, reply := range intent.Replies(kaopu.TurnOf(ctx).Question(), len(q.Exercises)) {
		n := q.target(reply, quizzing(before))
		if n == 0 || command && !s.fillsBlank(ctx, q.Exercises[n-1], reply.Text) {
			continue
		}
		wanted.Set(ctx, want{Kind: intent.Exercise})
		if slices.Contains(q.Answered, n) {
			parts = append(parts, say(ctx, "answer.repeat", n))
			continue
		}
		outcome, err := s.answerExercise.Do(ctx, s.app, Answer{Exercise: q.Exercises[n-1].ID, Answer: reply.Text})
		if err != nil {
			return paragraphs(parts...), err
		}
		if q.Answered = append(q.Answered, n); outcome.Verdict == exercise.Right {
			q.Right++
		}
		threadQuiz.Set(ctx, q)
		parts = append(parts, s.outcomeText(ctx, n, reply, outcome))
	}
	if len(parts) == 0 {
		return "", nil
	}
	if open := q.open(); len(open) > 0 {
		q.Exercises = q.Exercises[:open[0]]
		return paragraphs(append(parts, say(ctx, "answer.left", len(open)), q.text(ctx))...), nil
	}
	return paragraphs(append(parts, say(ctx, "answer.score", q.Right, len(q.Exercises)))...), nil
}

// fillsBlank reports whether words that read as a command, such as "continue"
// or "确认", are the very answer to a cloze.
func (s *Study) fillsBlank(ctx context.Context, e Exercise, text string) bool {
	c, err := s.card(ctx, e.ID)
	return err == nil && e.Kind == exercise.Cloze && c.Item.Grade(text).Verdict == exercise.Right
}

// target returns the number of the exercise that a reply answers, or zero. Plain
// words count only straight after an exercise, and only if they fit it.
func (q quiz) target(r intent.Reply, justAsked bool) int {
	if r.Number > 0 {
		if r.Plain && (!justAsked || !fits(q.Exercises[r.Number-1], r)) {
			return 0
		}
		return r.Number
	}
	open := q.open()
	for _, n := range open {
		if e := q.Exercises[n-1]; r.Letters > 0 && fitsLetters(e, r) && (justAsked || r.Letters == 1) {
			return n
		}
	}
	if len(open) > 0 && (justAsked && (!r.Plain || fits(q.Exercises[open[0]-1], r)) || !r.Plain && r.Text != "") {
		return open[0]
	}
	return 0
}

func fitsLetters(e Exercise, r intent.Reply) bool {
	return e.Kind == exercise.Choice && r.Letters == 1 || e.Kind == exercise.Ordering && r.Letters == len(e.Options)
}

func fits(e Exercise, r intent.Reply) bool {
	switch e.Kind {
	case exercise.Cloze:
		return len(strings.Fields(r.Text)) <= 3 && kaopu.EstimateTokens(r.Text) <= 8
	case exercise.Short:
		return kaopu.EstimateTokens(r.Text) > 2
	}
	return slices.ContainsFunc(e.Options, func(option string) bool { return intent.Fold(option) == intent.Fold(r.Text) })
}

func (s *Study) outcomeText(ctx context.Context, n int, reply intent.Reply, o Outcome) string {
	verdict := string(o.Verdict)
	if reply.Text == "" {
		verdict = "skipped"
	}
	text := say(ctx, "answer."+verdict, n, o.Answer)
	if len(o.Missing) > 0 {
		text += say(ctx, "answer.missing", list(ctx, o.Missing, len(o.Missing)))
	}
	source := place(ctx, o.Exercise.Source, o.Exercise.Page)
	if p, err := s.library.Passage(ctx, o.Exercise.Passage); err == nil { // A card outlives its passage.
		source += cite(ctx, p.Passage, o.Quote)
	}
	var backing, rate string
	if o.Quote != o.Answer {
		backing = blockquote(o.Quote)
	}
	if o.Verdict == exercise.Unsure {
		rate = say(ctx, "answer.rate")
	}
	return paragraphs(text, backing, say(ctx, "answer.due", source, o.Due)+rate)
}

func (s *Study) rate(ctx context.Context, rating string) (string, error) {
	q := threadQuiz.Get(ctx)
	if len(q.Answered) == 0 {
		return "", refuse(ctx, kaopu.Invalid, "rate.first")
	}
	n := q.Answered[len(q.Answered)-1]
	outcome, err := s.rateReview.Do(ctx, s.app, Rating{Exercise: q.Exercises[n-1].ID, Rating: rating})
	if err != nil {
		return "", err
	}
	wanted.Set(ctx, want{Kind: intent.Exercise})
	return say(ctx, "rate.done", n, say(ctx, "rating."+rating), outcome.Due), nil
}

// Package chat is the study agent. A model, or the offline rules, reads each message and
// calls the subjects' tools. Code puts the learner's state in front of the model, and
// words what the tools return.
package chat

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"log/slog"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/outside"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/core"
)

// Name is the agent's name.
const Name = "study"

var (
	//go:embed agent.md
	instructions string
	//go:embed words.json
	wordsFile []byte

	words = kaopu.MustPhrases(wordsFile)
)

// Subjects holds the tools and actions of each subject.
type Subjects struct {
	Courses  *courses.Courses
	Answers  *answers.Answers
	Plans    *plans.Plans
	Practice *practice.Practice
	Progress *progress.Progress
	Outside  outside.Outside
	// Log gets the causes of failures, which the learner is not shown.
	Log *slog.Logger
}

type chat struct {
	Subjects
	tools []kaopu.Callable
	// presenters has one for each tool whose calls code words.
	presenters []presenter
}

// Agent returns the agent, without offline rules. It completes the subjects' tools for
// use in a conversation, so call it once, before they are registered.
func Agent(subjects Subjects) *kaopu.Agent {
	c := &chat{Subjects: subjects}
	// Calls are worded in this order, so that grades come before the next quiz.
	act(c, c.Practice.AnswerExercise, c.presentGrades)
	c.Practice.AnswerExercise.Report = reportGrades
	act(c, c.Practice.RateReview, c.presentRating)
	act(c, c.Practice.SaveCard, nil)
	act(c, c.Plans.StartPlan, nil)
	act(c, c.Plans.FinishDay, presentTick)
	act(c, c.Plans.Replan, nil)
	act(c, c.Courses.ChooseCourse, presentChoice)
	act(c, c.Courses.EditCourse, nil)
	act(c, c.Courses.RemoveCourse, nil)
	act(c, c.Progress.DeleteStudyRecords, nil)
	act(c, c.Outside.AddPlanToCalendar, nil)
	act(c, c.Outside.MailProgress, nil)
	act(c, c.Outside.CreateMockExam, nil)
	lookUp(c, c.Answers.SearchCourse, c.briefSearch, c.presentSearch)
	lookUp(c, c.Courses.ReadLesson, briefLesson, c.presentLesson)
	lookUp(c, c.Courses.ListLessons, briefLessons, c.presentLessons)
	lookUp(c, c.Courses.ListCourses, nil, presentCourses)
	lookUp(c, c.Progress.StudyProgress, func(ctx context.Context, r progress.Report) string { return r.Text(ctx) }, presentProgress)
	show(c, c.Plans.CreateStudyPlan, askAgainForPlan, c.presentPlan)
	show(c, c.Plans.CurrentPlan, nil, c.presentStatus)
	show(c, c.Practice.GenerateExercise, askAgainForExercises, c.presentExercises)
	show(c, c.Practice.PracticeToday, nil, c.presentToday)
	show(c, c.Practice.CoachExercise, c.askToExplain, c.presentCoaching)
	show(c, c.Practice.ExportAnki, nil, presentAnki)
	show(c, c.Plans.ExportCalendar, nil, presentFile)
	c.addConversationTools()
	showOnRequest(c.Courses.ReadLesson)
	return &kaopu.Agent{
		Name:         Name,
		Title:        words.Text("title"),
		Description:  "Answers from the learner's course with citations, sets exercises, and plans the days ahead.",
		Starters:     []kaopu.Text{words.Text("starter.plan"), words.Text("starter.outline"), words.Text("starter.exercise"), words.Text("starter.today")},
		Instructions: instructions,
		Tools:        c.tools,
		Frequent: []string{
			c.Answers.SearchCourse.Name, c.Plans.CreateStudyPlan.Name, c.Practice.GenerateExercise.Name, DeclineTool, SmallTalkTool,
		},
		Claims:    c.claims(),
		Cites:     true,
		Remembers: true,
		Model:     roleFor,
		Limits:    kaopu.Limits{ModelCalls: 6},
		Prepare:   c.prepare,
		Conclude:  c.conclude,
	}
}

func roleFor(c kaopu.Caller) core.ModelRole {
	if c.Tier == core.TierBasic {
		return core.FastModel
	}
	return core.DefaultModel
}

// A presenter words a tool's successful calls for the learner, and attaches their cards.
type presenter struct {
	tool    string
	present func(ctx context.Context, r *reply, call kaopu.Call) (string, error)
	// isEmpty optionally reports that a call found nothing.
	isEmpty func(call kaopu.Call) bool
}

// A toolPresenter words a call from its typed input and output.
type toolPresenter[In, Out any] = func(ctx context.Context, r *reply, in In, out Out) (string, error)

func offer[In, Out any](c *chat, tool *kaopu.Tool[In, Out], present toolPresenter[In, Out]) {
	c.tools = append(c.tools, tool)
	p := presenter{tool: tool.Name}
	p.isEmpty = func(call kaopu.Call) bool {
		var out Out
		result, ok := any(&out).(interface{ Empty() bool })
		return ok && json.Unmarshal(call.Output, &out) == nil && result.Empty()
	}
	p.present = func(ctx context.Context, r *reply, call kaopu.Call) (string, error) {
		var in In
		var out Out
		if err := errors.Join(json.Unmarshal(call.Input, &in), json.Unmarshal(call.Output, &out)); err != nil {
			return "", err
		}
		return present(ctx, r, in, out)
	}
	c.presenters = append(c.presenters, p)
}

// lookUp offers a tool whose output goes back to the model, as brief words it.
func lookUp[In, Out any](c *chat, tool *kaopu.Tool[In, Out], brief func(context.Context, Out) string, present toolPresenter[In, Out]) {
	tool.Brief = brief
	offer(c, tool, present)
}

// show offers a tool whose output code shows to the learner. A call ends the model's part
// of the turn, so that it never retells a plan or solves an exercise aloud. The exception
// is an output for which askAgain has something to tell the model.
func show[In, Out any](c *chat, tool *kaopu.Tool[In, Out], askAgain func(context.Context, Out) string, present toolPresenter[In, Out]) {
	if askAgain == nil {
		askAgain = func(context.Context, Out) string { return "" }
	}
	run := tool.Run
	tool.Run = func(ctx context.Context, in In) (Out, error) {
		out, err := run(ctx, in)
		if turn := kaopu.TurnOf(ctx); err == nil && turn.Question() != "" && askAgain(ctx, out) == "" {
			turn.Answer("")
		}
		return out, err
	}
	tool.Brief = func(ctx context.Context, out Out) string { return cmp.Or(askAgain(ctx, out), "Shown to the learner.") }
	offer(c, tool, func(ctx context.Context, r *reply, in In, out Out) (string, error) {
		r.ended = r.ended || askAgain(ctx, out) == ""
		return present(ctx, r, in, out)
	})
}

// act offers an action, unless it is nil. done words it if it was a direct command.
func act[In, Content, Out any](c *chat, action *kaopu.Action[In, Content, Out], done toolPresenter[Content, Out]) {
	if action == nil {
		return
	}
	c.tools = append(c.tools, action)
	if done != nil {
		action.Brief = func(context.Context, Out) string { return "Done, and shown to the learner." }
	}
	present := func(ctx context.Context, r *reply, call kaopu.Call) (string, error) {
		var draft kaopu.Draft
		if err := json.Unmarshal(call.Output, &draft); err != nil {
			return "", err
		}
		if draft.Receipt == nil || done == nil {
			return presentDraft(ctx, r, draft), nil
		}
		var content Content
		var out Out
		if err := errors.Join(json.Unmarshal(draft.Content, &content), json.Unmarshal(draft.Receipt.Result, &out)); err != nil {
			return "", err
		}
		return done(ctx, r, content, out)
	}
	c.presenters = append(c.presenters, presenter{tool: action.Name, present: present})
}

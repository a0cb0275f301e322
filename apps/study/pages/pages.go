// Package pages gives the study assistant its pages and chat cards. They show
// what its tools return, and their forms run its actions.
package pages

import (
	"context"
	"embed"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study"
	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/web"
)

//go:embed ui
var files embed.FS

type site struct {
	chat.Subjects
	app *kaopu.App
}

// Install registers the section "study". Call it before [web.Install].
func Install(ctx context.Context, app *kaopu.App, assistant *study.Study) error {
	s := site{Subjects: assistant.Subjects, app: app}
	return app.Register(ctx, &kaopu.Extension{Value: web.Section{
		Name: study.Name, Icon: "book", About: "about", Files: files,
		Funcs: template.FuncMap{"courseFiles": courseFiles, "letter": letter, "lesson": lessonPath, "course": coursePath, "wording": wordingOf, "hours": hours, "weekdays": weekdays},
		Pages: []web.Page{
			{Path: "today", Title: "nav.today", Icon: "target", Template: "today.html", Data: s.today},
			{Path: "today/practice", Title: "practice.title", Template: "practice.html", Data: s.practice},
			{Path: "today/cards", Title: "card.title", Template: "cards.html", Data: s.cards},
			{Path: "plan", Title: "nav.plan", Icon: "calendar", Template: "plan.html", Data: s.plan},
			{Path: "courses", Title: "nav.courses", Icon: "book", Template: "courses.html", Data: s.courses},
			{Path: "courses/outline", Title: "nav.courses", Template: "outline.html", Data: s.outline},
			{Path: "courses/summary", Title: "nav.courses", Template: "summary.html", Data: s.summary},
			{Path: "courses/read/{id}", Title: "nav.courses", Template: "lesson.html", Data: s.lesson},
			{Path: "progress", Title: "nav.progress", Icon: "chart", Template: "progress.html", Data: s.progress},
		},
		Glance:    web.Page{Template: "glance", Data: s.glance},
		Downloads: []web.Download{{Path: "figures/{id}", File: s.figure}, {Path: "plan.ics", File: download(s.Plans.ExportCalendar)}, {Path: "anki.txt", File: download(s.Practice.ExportAnki)}},
		Cards: []web.Card{
			{Kind: "plan", Template: "plan-card", Data: s.planCard},
			{Kind: "exercises", Template: "exercises", Data: s.exercisesCard},
			{Kind: "outcome", Template: "outcome", Data: outcomeCard},
			{Kind: "rated", Template: "rated", Data: web.Decode[practice.Outcome]},
			{Kind: "suspended", Template: "suspended", Data: web.Decode[practice.Card]},
			{Kind: "progress", Template: "progress-card", Data: progressCard},
			{Kind: "closest", Template: "closest", Data: web.Decode[chat.Closest]},
			{Kind: "suggestions", Template: "suggestions", Data: web.Decode[suggestions]},
			{Kind: "file", Template: "file-card", Data: fileCard},
		},
		Drafts: []web.DraftCard{
			{Action: "startPlan", Title: "draft.start", Page: "/study/today"},
			{Action: "finishDay", Title: "draft.finish", Page: "/study/today"},
			{Action: "answerExercise", Title: "draft.answer"},
			{Action: "rateReview", Title: "draft.rate"},
			{Action: "saveCard", Title: "card.save", Page: "/study/today/cards"},
			{Action: "chooseCourse", Title: "course.choose", Page: "/study/courses"},
			{Action: "replan", Title: "plan.replan", Page: "/study/plan"},
			{Action: "editCourse", Title: "course.edit", Page: "/study/courses"},
			{Action: "removeCourse", Title: "draft.remove", Page: "/study/courses"},
			{Action: "deleteStudyRecords", Title: "records.delete"},
			{Action: "addPlanToCalendar", Title: "plan.calendar"},
			{Action: "mailProgress", Title: "mail.title"},
			{Action: "createMockExam", Title: "exam.title", Page: "/study/today"},
		},
		Trim:   trim,
		Source: func(_ context.Context, p kaopu.Passage) string { return lessonPath(p.ID) },
	}})
}

// suggestions are messages that are ready to send.
type suggestions struct {
	Items []struct {
		Text string `json:"text"`
	} `json:"items"`
}

func lessonPath(passage string) string {
	return "/study/courses/read/" + url.PathEscape(passage) + "#here"
}

func coursePath(id string) string { return "/study/courses/outline?course=" + url.QueryEscape(id) }

func letter(i int) string { return string(rune('A' + i)) }

func weekdays() plans.DaysOff { return plans.Weekdays }

func hours(minutes int) int { return (minutes + 30) / 60 }

// A wording is a question's words, and the code that may follow them.
type wording struct{ Text, Code string }

func wordingOf(question string) wording {
	text, code, _ := strings.Cut(question, "\n```\n")
	return wording{Text: text, Code: strings.TrimSuffix(code, "\n```")}
}

// offers reports whether an action is configured, and open to the caller.
func (s site) offers(ctx context.Context, action string) bool {
	return slices.ContainsFunc(s.app.Catalog(ctx).Tools, func(tool core.ToolInfo) bool { return tool.Name == action })
}

// view calls a tool with the request's fields.
func view[In, Out any](r *http.Request, tool *kaopu.Tool[In, Out]) (out Out, err error) {
	in, err := web.Input[In](r)
	if err != nil {
		return out, err
	}
	return tool.Call(r.Context(), in)
}

func download[In any](tool *kaopu.Tool[In, prose.File]) func(*http.Request) (web.File, error) {
	return func(r *http.Request) (web.File, error) {
		f, err := view(r, tool)
		return web.File{Name: f.Name, ContentType: f.ContentType, Content: []byte(f.Text)}, err
	}
}

// Package study is the study assistant: it answers from a learner's course with
// citations, sets exercises, plans the days ahead and keeps the progress.
//
// Every view is a tool and every change is an action, so the chat, the pages,
// the command line and MCP share one set of rules.
package study

import (
	"cmp"
	"context"
	"embed"
	"fmt"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/calendar"
	"github.com/kaopu-go/kaopu/apps/study/internal/mail"
	"github.com/kaopu-go/kaopu/apps/study/internal/starter"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/knowledge"
)

// Name is the agent's name.
const Name = "study"

// Config connects the assistant to outside systems. An action whose settings
// are empty is not offered.
type Config struct {
	// CalDAVURL is the address of one calendar collection.
	CalDAVURL, CalDAVUser, CalDAVPassword string
	// CalDAVTenant is the one tenant that may write to it. Empty means "home".
	CalDAVTenant string
	// SMTPURL is smtp://user:password@host:587 or smtps://user:password@host:465.
	SMTPURL string
	// MailFrom is the sender's address.
	MailFrom string
}

// ConfigFromEnv reads KAOPU_CALDAV_URL, KAOPU_CALDAV_USER,
// KAOPU_CALDAV_PASSWORD, KAOPU_CALDAV_TENANT, KAOPU_SMTP_URL and KAOPU_MAIL_FROM.
func ConfigFromEnv(getenv func(string) string) Config {
	return Config{
		CalDAVURL:      getenv("KAOPU_CALDAV_URL"),
		CalDAVUser:     getenv("KAOPU_CALDAV_USER"),
		CalDAVPassword: getenv("KAOPU_CALDAV_PASSWORD"),
		CalDAVTenant:   getenv("KAOPU_CALDAV_TENANT"),
		SMTPURL:        getenv("KAOPU_SMTP_URL"),
		MailFrom:       getenv("KAOPU_MAIL_FROM"),
	}
}

// Tools are the assistant's views, for Go code such as its pages to call.
type Tools struct {
	SearchCourse     *kaopu.Tool[SearchRequest, SearchResult]
	ReadPassage      *kaopu.Tool[PassageRequest, knowledge.Passage]
	ReadLesson       *kaopu.Tool[PassageRequest, LessonText]
	ListCourses      *kaopu.Tool[struct{}, CourseList]
	ListLessons      *kaopu.Tool[LessonsRequest, LessonList]
	CreateStudyPlan  *kaopu.Tool[PlanRequest, Plan]
	CurrentPlan      *kaopu.Tool[PlanRef, PlanStatus]
	GenerateExercise *kaopu.Tool[ExerciseRequest, ExerciseSet]
	ListOutcomes     *kaopu.Tool[OutcomesRequest, OutcomeList]
	PracticeToday    *kaopu.Tool[struct{}, Practice]
	StudyProgress    *kaopu.Tool[ProgressRequest, Progress]
	ExportAnki       *kaopu.Tool[struct{}, File]
	ExportCalendar   *kaopu.Tool[PlanRef, File]
}

// Study is the assistant as installed in one App.
type Study struct {
	Tools
	app     *kaopu.App
	db      kaopu.DB
	library *knowledge.Library

	chooseCourse       *kaopu.Action[CourseRef, Course, Course]
	removeCourse       *kaopu.Action[CourseRef, Removal, Removal]
	startPlan          *kaopu.Action[StartRequest, Plan, PlanStatus]
	finishDay          *kaopu.Action[DayRequest, Tick, PlanStatus]
	replan             *kaopu.Action[ReplanRequest, Revision, PlanStatus]
	answerExercise     *kaopu.Action[Answer, Attempt, Outcome]
	rateReview         *kaopu.Action[Rating, Rating, Outcome]
	deleteStudyRecords *kaopu.Action[struct{}, Records, Records]

	// These are nil unless they are configured.
	addPlanToCalendar *kaopu.Action[PlanRef, CalendarWrite, CalendarResult]
	mailProgress      *kaopu.Action[MailRequest, mail.Message, MailResult]
	createMockExam    *kaopu.Action[ExamRequest, ExamOrder, Exam]
}

//go:embed migrations
var migrations embed.FS

// Install registers the agent "study" in app, with its tables, tools, actions,
// the studyPlan workflow and the importer "course". It connects to nothing.
func Install(ctx context.Context, app *kaopu.App, library *knowledge.Library, cfg Config) (*Study, error) {
	s := &Study{app: app, db: app.DB(), library: library}
	library.Builtin(knowledge.Collection{Key: courseKey(starterCourse)}, starter.FS)
	s.defineSearch()
	s.defineCourses()
	s.defineLessons()
	s.definePlanning()
	s.defineFollowing()
	s.defineReplan()
	s.defineExercises()
	s.defineReviews()
	s.defineOutcomes()
	s.defineRecords()
	s.defineExports()
	if cfg.CalDAVURL != "" {
		client, err := calendar.New(cfg.CalDAVURL, cfg.CalDAVUser, cfg.CalDAVPassword)
		if err != nil {
			return nil, fmt.Errorf("KAOPU_CALDAV_URL: %w", err)
		}
		s.defineCalendar(client, cmp.Or(cfg.CalDAVTenant, "home"))
	}
	if cfg.SMTPURL != "" {
		client, err := mail.New(cfg.SMTPURL, cfg.MailFrom)
		if err != nil {
			return nil, fmt.Errorf("KAOPU_SMTP_URL and KAOPU_MAIL_FROM: %w", err)
		}
		s.defineMail(client)
	}
	// Without a price there is neither an estimate nor a budget to enforce.
	if model := app.Model(kaopu.ReasoningModel); model != nil && model.Info().Price != (kaopu.Price{}) {
		s.defineMockExam(model.Info())
	}
	err := app.Register(ctx,
		&kaopu.Tables{Name: Name, Migrations: migrations},
		s.agent(), s.importer(), s.workflow(),
		s.ReadPassage, s.ReadLesson, s.ListCourses, s.ListLessons, s.ListOutcomes,
		s.PracticeToday, s.StudyProgress, s.ExportAnki, s.ExportCalendar,
		s.chooseCourse, s.removeCourse, s.startPlan, s.finishDay, s.replan, s.answerExercise, s.rateReview,
	)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func today(ctx context.Context) civil.Date { return civil.DateOf(kaopu.CallerOf(ctx).Now()) }

// mayReachOut allows the actions that cost money or leave the database.
func mayReachOut(c kaopu.Caller) bool { return c.Role != kaopu.RoleViewer && c.Tier != kaopu.TierBasic }

func always[T any](_, _ T) bool { return true }

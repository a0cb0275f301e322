// Package study is the study assistant: it answers from a learner's course with
// citations, sets exercises, plans the days ahead and keeps the progress.
//
// Every view is a tool and every change is an action, so the chat, the pages,
// the command line and MCP share one set of rules.
package study

import (
	"cmp"
	"context"
	"fmt"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/calendar"
	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/mail"
	"github.com/kaopu-go/kaopu/apps/study/internal/offline"
	"github.com/kaopu-go/kaopu/apps/study/internal/outside"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
)

// Name is the agent's name.
const Name = chat.Name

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

// Study is the assistant as installed in one App. Pass it to pages.Install.
type Study struct{ chat.Subjects }

// Install registers the agent "study" in app, with its tables, tools, actions,
// the studyPlan workflow and the importer "course". It connects to nothing.
func Install(ctx context.Context, app *kaopu.App, library *knowledge.Library, cfg Config) (*Study, error) {
	s := chat.Subjects{Courses: courses.New(app.DB(), library), Log: app.Logger()}
	s.Answers = answers.New(s.Courses)
	s.Plans = plans.New(app.DB(), s.Courses)
	s.Practice = practice.New(app, s.Courses, s.Plans)
	s.Progress = progress.New(app.DB(), s.Plans, s.Practice)
	if cfg.CalDAVURL != "" {
		client, err := calendar.New(cfg.CalDAVURL, cfg.CalDAVUser, cfg.CalDAVPassword)
		if err != nil {
			return nil, fmt.Errorf("KAOPU_CALDAV_URL: %w", err)
		}
		s.Outside.AddPlanToCalendar = outside.AddPlanToCalendar(s.Plans, client, cmp.Or(cfg.CalDAVTenant, "home"))
	}
	if cfg.SMTPURL != "" {
		client, err := mail.New(cfg.SMTPURL, cfg.MailFrom)
		if err != nil {
			return nil, fmt.Errorf("KAOPU_SMTP_URL and KAOPU_MAIL_FROM: %w", err)
		}
		s.Outside.MailProgress = outside.MailProgress(s.Progress, client)
	}
	// Without a price there is neither an estimate nor a budget to enforce.
	if model := app.Models().For(core.ReasoningModel); model != nil && model.Info().Price != (core.Price{}) {
		s.Outside.CreateMockExam = outside.CreateMockExam(app, s.Practice, model.Info())
	}
	agent := chat.Agent(s)
	agent.Offline = offline.New(s)
	err := app.Register(ctx, store.Tables(), agent, s.Courses.Importer(), s.Plans.StudyPlan, s.Courses.ReadPassage, s.Practice.ListOutcomes, s.Practice.ListCards)
	if err != nil {
		return nil, err
	}
	return &Study{s}, nil
}

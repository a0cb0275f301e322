package chat

import (
	"context"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

// An Echo finds the stretch of an answer's text that a card repeats.
type Echo struct {
	Opens string `json:"opens"`
	Bytes int    `json:"bytes"`
}

// EchoOf returns the Echo of text, which is to be part of the answer.
func EchoOf(text string) Echo {
	first, _, _ := strings.Cut(text, "\n")
	return Echo{Opens: first, Bytes: len(text)}
}

// Cut returns an answer without that stretch.
func (e Echo) Cut(answer string) string {
	at := strings.Index(answer, e.Opens)
	if at < 0 || at+e.Bytes > len(answer) {
		return answer
	}
	return prose.Paragraphs(strings.TrimSpace(answer[:at]), strings.TrimSpace(answer[at+e.Bytes:]))
}

// A PlanCard is the card "plan". It shows the whole plan, or only one Day.
type PlanCard struct {
	plans.Plan `json:",inline"`
	Day        int  `json:"day,omitzero"`
	Echo       Echo `json:"echo"`
}

// An ExercisesCard is the card "exercises".
type ExercisesCard struct {
	Exercises []practice.Exercise `json:"exercises"`
	// Before counts the exercises of the set that come before these.
	Before int `json:"before,omitzero"`
	// After is for an [practice.OutcomesRequest]: earlier attempts do not answer this set.
	After int  `json:"after,omitzero"`
	Echo  Echo `json:"echo"`
}

// A ProgressCard is the card "progress".
type ProgressCard struct {
	progress.Report `json:",inline"`
	Echo            Echo `json:"echo"`
}

// A FileCard is the card "file".
type FileCard struct {
	prose.File `json:",inline"`
	Echo       Echo `json:"echo"`
}

// withPlanCard returns text, which a card of the plan or of one day repeats.
func withPlanCard(ctx context.Context, text string, p plans.Plan, day int) string {
	kaopu.TurnOf(ctx).Card("plan", PlanCard{Plan: p, Day: day, Echo: EchoOf(text)})
	return text
}

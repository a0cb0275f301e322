package study

import (
	"context"
	"strings"

	"github.com/kaopu-go/kaopu"
)

// An Echo finds the stretch of an answer's text that a card repeats.
type Echo struct {
	Opens string `json:"opens"`
	Bytes int    `json:"bytes"`
}

func echo(text string) Echo {
	first, _, _ := strings.Cut(text, "\n")
	return Echo{Opens: first, Bytes: len(text)}
}

// Cut returns an answer without that stretch.
func (e Echo) Cut(answer string) string {
	at := strings.Index(answer, e.Opens)
	if at < 0 || at+e.Bytes > len(answer) {
		return answer
	}
	return paragraphs(strings.TrimSpace(answer[:at]), strings.TrimSpace(answer[at+e.Bytes:]))
}

// A PlanCard is the card "plan". It shows the whole plan, or only one Day.
type PlanCard struct {
	Plan `json:",inline"`
	Day  int  `json:"day,omitzero"`
	Echo Echo `json:"echo"`
}

// An ExercisesCard is the card "exercises".
type ExercisesCard struct {
	Exercises []Exercise `json:"exercises"`
	// Before counts the exercises of the set that come before these.
	Before int `json:"before,omitzero"`
	// After is for an [OutcomesRequest]: earlier attempts do not answer this set.
	After int  `json:"after,omitzero"`
	Echo  Echo `json:"echo"`
}

// A ProgressCard is the card "progress".
type ProgressCard struct {
	Progress `json:",inline"`
	Echo     Echo `json:"echo"`
}

// A FileCard is the card "file".
type FileCard struct {
	File `json:",inline"`
	Echo Echo `json:"echo"`
}

// withPlanCard returns text, which a card of the plan or of one day repeats.
func withPlanCard(ctx context.Context, text string, p Plan, day int) string {
	kaopu.TurnOf(ctx).Card("plan", PlanCard{Plan: p, Day: day, Echo: echo(text)})
	return text
}

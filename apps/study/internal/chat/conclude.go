package chat

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/core"
)

// A reply is the end of a turn, as code puts it together.
type reply struct {
	// spoken is what the model has said in this turn.
	spoken string
	// cited reports that the model cited a passage.
	cited bool
	gap   core.Gap
	focus focus.Focus
	// drafted reports that the turn made a draft, and ended that a tool ended the turn.
	drafted, ended bool
	// ticked is the plan as it stands after the days that the turn ticked off.
	ticked *plans.Status
	// posed holds the exercises that the turn has set.
	posed []practice.Exercise
}

// conclude words the calls that the model, or the rules, made.
func (c *chat) conclude(ctx context.Context, answer string) (string, error) {
	turn := kaopu.TurnOf(ctx)
	r := &reply{spoken: strings.TrimSpace(answer), cited: len(turn.Citations()) > 0}
	calls := c.standingCalls(ctx)
	source, err := c.checkSource(ctx, r)
	parts := []string{source, c.failure(ctx, r, err)}
	for _, call := range calls {
		var text string
		if call.Code != "" {
			text = c.refusedCall(ctx, r, call, calls)
		} else if p := c.presenterOf(call); p >= 0 {
			text, err = c.presenters[p].present(ctx, r, call)
			text = prose.Paragraphs(text, c.failure(ctx, r, err))
		}
		if !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	if r.ticked != nil && !r.ended {
		parts = append(parts, c.nextDay(ctx, r, *r.ticked))
	}
	// The runtime says that a draft waits, unless code has taken the last word.
	if r.drafted && r.ended {
		parts = append(parts, words.Say(ctx, "draft.waits"))
	}
	if r.gap != "" {
		turn.SetGap(r.gap)
	}
	// Rules that answer without a call set the focus themselves.
	if len(calls) > 0 || !turn.Offline() {
		focus.Set(ctx, r.focus)
	}
	return prose.Paragraphs(parts...), ctx.Err()
}

// standingCalls returns the model's calls in the order of their presenters, less each that
// failed or found nothing and that the model then made again.
func (c *chat) standingCalls(ctx context.Context) (calls []kaopu.Call) {
	turn := kaopu.TurnOf(ctx)
	all := slices.DeleteFunc(turn.Calls(), func(call kaopu.Call) bool { return call.ByCode })
	for i, call := range all {
		p := c.presenterOf(call)
		fruitless := call.Code != "" || p >= 0 && c.presenters[p].isEmpty != nil && c.presenters[p].isEmpty(call)
		if !fruitless || turn.Offline() || !slices.ContainsFunc(all[i+1:], func(later kaopu.Call) bool { return later.Name == call.Name }) {
			calls = append(calls, call)
		}
	}
	slices.SortStableFunc(calls, func(a, b kaopu.Call) int { return c.presenterOf(a) - c.presenterOf(b) })
	return calls
}

// presenterOf returns the index of a call's presenter, or -1.
func (c *chat) presenterOf(call kaopu.Call) int {
	return slices.IndexFunc(c.presenters, func(p presenter) bool { return p.tool == call.Name })
}

// refusedCall words a call that failed, unless the model saw the error and spoke of it.
func (c *chat) refusedCall(ctx context.Context, r *reply, call kaopu.Call, all []kaopu.Call) string {
	text := c.failure(ctx, r, &kaopu.Error{Code: call.Code, Message: call.Error})
	onlyFailures := !slices.ContainsFunc(all, func(other kaopu.Call) bool { return other.Code == "" })
	if call.Name == c.Practice.AnswerExercise.Name || call.Name == c.Practice.CoachExercise.Name {
		r.focus = focus.Last(ctx)
	}
	if r.spoken != "" && onlyFailures && r.gap != kaopu.GapUnavailable {
		return ""
	}
	return text
}

func (c *chat) failure(ctx context.Context, r *reply, err error) string {
	if err == nil {
		return ""
	}
	message, gap := Failure(ctx, c.Log, err)
	if r.gap == "" || gap == kaopu.GapUnavailable {
		r.gap = gap
	}
	return message
}

// Failure words an error so that the learner can go on, and gives its gap. A read that
// failed is "unavailable", never "not covered".
func Failure(ctx context.Context, log *slog.Logger, err error) (string, core.Gap) {
	switch kaopu.CodeOf(err) {
	case kaopu.Internal, kaopu.Unavailable:
		log.WarnContext(ctx, "the study assistant could not answer", "error", err)
		return words.Say(ctx, "unavailable"), kaopu.GapUnavailable
	case kaopu.Forbidden:
		return words.Say(ctx, "forbidden"), ""
	}
	return core.AsError(err).For(ctx).Message, kaopu.GapNeedsAnswer
}

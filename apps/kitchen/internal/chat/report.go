package chat

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// A report words a turn's calls. Plans, drafts and refusals are always code's words. What a tool only read is too,
// unless a model has answered from it.
type report struct {
	assistant
	wording.Speaker
	turn *kaopu.Turn
	// answered reports that a model has had its say.
	answered       bool
	rulesSpoke     bool
	parts, endings []string
}

// conclude ends every answer with the facts.
func (a assistant) conclude(ctx context.Context, answer string) (string, error) {
	turn := kaopu.TurnOf(ctx)
	spoke := strings.TrimSpace(answer) != ""
	r := &report{assistant: a, Speaker: wording.For(ctx), turn: turn, answered: spoke && !turn.Offline(), rulesSpoke: spoke && turn.Offline()}
	calls := list.Filter(turn.Calls(), func(c kaopu.Call) bool { return !c.ByCode })
	if !slices.ContainsFunc(calls, a.usesFoods) {
		diet.Carry(ctx)
	}
	for i, c := range calls {
		if !slices.ContainsFunc(calls[i+1:], func(later kaopu.Call) bool { return a.supersedes(later, c) }) {
			r.call(ctx, c)
		}
	}
	if slices.ContainsFunc(turn.Calls(), func(c kaopu.Call) bool { return c.Code == kaopu.Unavailable }) {
		turn.SetGap(kaopu.GapUnavailable)
	}
	if err := r.warn(ctx, calls, answer); err != nil {
		return "", err
	}
	return wording.Paragraphs(append(r.parts, r.endings...)...), ctx.Err()
}

// plans reports whether a call is of a skill that plans meals.
func (a assistant) plans(c kaopu.Call) bool {
	return c.Name == a.Meals.PlanSkill.Name || c.Name == a.Meals.ReviseSkill.Name
}

// usesFoods reports whether a call has dealt with the foods that the message refuses, by keeping them out of a meal or
// a search, or by taking them off the pantry or the list.
func (a assistant) usesFoods(c kaopu.Call) bool {
	return (c.Error == "" || c.Code == meals.NothingFits) && slices.Contains([]string{
		a.Meals.PlanSkill.Name, a.Meals.ReviseSkill.Name, a.Meals.ChangeAction.Name, a.Pantry.UpdateAction.Name, a.Shopping.ChangeAction.Name,
		a.Recipes.SearchTool.Name, a.Recipes.ShowTool.Name,
	}, c.Name)
}

// supersedes reports whether a later call takes the place of an earlier one: a revision of its plan, or a model's second
// try at what failed. Calls of one round, whose IDs differ only after the last dot, stand side by side.
func (a assistant) supersedes(later, earlier kaopu.Call) bool {
	if later.Name != earlier.Name && (!a.plans(later) || !a.plans(earlier)) || later.Error != "" && earlier.Error == "" {
		return false
	}
	if earlier.Error != "" {
		round := func(c kaopu.Call) string { return c.ID[:max(strings.LastIndexByte(c.ID, '.'), 0)] }
		return round(later) != round(earlier)
	}
	return a.plans(later) && pending.Decode[meals.PlanResult](later.Output).Task == pending.Decode[meals.PlanResult](earlier.Output).Task
}

func (r *report) say(text string) {
	if !slices.Contains(r.parts, text) {
		r.parts = append(r.parts, text)
	}
}

func (r *report) end(key string) {
	if text := r.Say(key); !slices.Contains(r.endings, text) {
		r.endings = append(r.endings, text)
	}
}

func (r *report) call(ctx context.Context, c kaopu.Call) {
	switch draft := pending.Decode[kaopu.Draft](c.Output); {
	case c.Error != "":
		r.failure(c)
	case r.plans(c):
		r.plan(ctx, pending.Decode[meals.PlanResult](c.Output))
	case draft.Hash != "":
		r.say(draft.Summary)
		r.awaiting()
		if p := pending.Decode[kaopu.Preference](draft.Content); c.Name == "rememberPreference" && !p.Shared && statedAllergy.Get(ctx) {
			r.end("preference.offerToShare")
		}
	case c.Name == discardDraft.Name && pending.Decode[discarded](c.Output).Withdrawn > 0:
		r.say(r.Say("draft.withdrawn"))
	case c.Name == discardDraft.Name:
		r.say(r.Say("draft.nonePending"))
	case c.Name == r.Notes.SearchTool.Name && r.answered && len(r.turn.Citations()) == 0:
		r.turn.SetGap(kaopu.GapNotCovered)
		r.end("notes.generalAdvice")
	case r.answered:
		r.cautions(c)
	default:
		r.say(r.view(c))
	}
}

// awaiting says that a draft awaits confirmation. The runtime does, unless the offline rules had the last word.
func (r *report) awaiting() {
	if r.rulesSpoke {
		r.end("draft.pending")
	}
}

func (r *report) failure(c kaopu.Call) {
	// A skill's error goes on, on a second line, with advice for a model.
	message, _, _ := strings.Cut(c.Error, "\n")
	switch c.Code {
	case kaopu.Invalid, meals.NothingFits:
		r.turn.SetGap(kaopu.GapNeedsAnswer)
	case kaopu.Internal:
		message = r.Say("error.unavailable")
		r.turn.SetGap(kaopu.GapUnavailable)
	}
	if !r.answered || c.Code == meals.NothingFits || c.Code == kaopu.Unavailable || c.Code == kaopu.Internal {
		r.say(wording.Plain(message))
	}
}

func (r *report) plan(ctx context.Context, result meals.PlanResult) {
	switch r.say(result.Words(r.Speaker)); {
	case result.Draft != nil:
		r.awaiting()
	case kaopu.CallerOf(ctx).Role == kaopu.RoleViewer:
		r.end("plan.viewer")
	default:
		r.end("plan.noSave")
	}
}

// view words the output of a tool that only reads.
func (r *report) view(c kaopu.Call) string {
	switch c.Name {
	case r.Pantry.ReadTool.Name:
		return pending.Decode[pantry.Contents](c.Output).Words(r.Speaker)
	case r.Meals.ListTool.Name:
		return pending.Decode[meals.Listing](c.Output).Words(r.Speaker)
	case r.Meals.SwapTool.Name:
		return pending.Decode[meals.Alternatives](c.Output).Words(r.Speaker)
	case r.Shopping.ListTool.Name:
		return pending.Decode[shopping.List](c.Output).Words(r.Speaker)
	case r.Recipes.ShowTool.Name:
		return pending.Decode[recipes.Recipe](c.Output).Words(r.Speaker)
	case r.Recipes.SearchTool.Name:
		return pending.Decode[recipes.Hits](c.Output).Words(r.Speaker)
	case "listPreferences":
		return r.preferences(pending.Decode[struct {
			Preferences []listedPreference `json:"preferences"`
		}](c.Output).Preferences)
	}
	return ""
}

type listedPreference struct {
	Text       string `json:"text"`
	Shared     bool   `json:"shared"`
	Understood string `json:"understood"`
}

func (r *report) preferences(preferences []listedPreference) string {
	if len(preferences) == 0 {
		return r.Say("preference.none")
	}
	return wording.Paragraphs(r.Say("preference.list"), wording.Bullets(list.Map(preferences, func(p listedPreference) string {
		audience := r.Say("preference.private")
		if p.Shared {
			audience = r.Say("preference.shared")
		}
		return r.Aside(wording.Plain(p.Text), audience) + " " + wording.Plain(p.Understood)
	})))
}

// cautions repeats the warnings of a recipe that a model has told of, since it may have left them out.
func (r *report) cautions(c kaopu.Call) {
	if c.Name != r.Recipes.ShowTool.Name {
		return
	}
	if dish := pending.Decode[recipes.Recipe](c.Output).Dish; len(dish.Warnings) > 0 {
		r.say(r.Aside(wording.Plain(dish.Title), dish.Cautions(r.Speaker)...))
	}
}

// Package chat is the dinner assistant's agent. The model reads the message and fills the tools' inputs. This package
// puts the household's state in front of it, and words what its calls returned.
package chat

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/household"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

//go:embed instructions.txt
var instructions string

type assistant struct{ *household.Household }

// Agent returns the agent, which has no offline rules.
func Agent(home *household.Household) *kaopu.Agent {
	a := assistant{home}
	return &kaopu.Agent{
		Name:         diet.Agent,
		Title:        wording.Phrases.Text("title"),
		Description:  "Plans meals from the pantry and recipes, keeps the shopping list, and answers cooking questions.",
		Starters:     list.Map([]string{"starter.1", "starter.2", "starter.3", "starter.4"}, wording.Phrases.Text),
		Instructions: strings.TrimSpace(instructions),
		Tools: []kaopu.Callable{
			a.Meals.PlanSkill, a.Meals.ReviseSkill, a.Meals.ChangeAction, a.Pantry.UpdateAction, a.Shopping.ChangeAction, discardDraft,
			a.Recipes.SearchTool, a.Recipes.ShowTool, a.Recipes.SaveAction, a.Notes.SearchTool, a.Pantry.ReadTool, a.Meals.ListTool, a.Meals.SwapTool, a.Shopping.ListTool,
		},
		Frequent: []string{a.Meals.PlanSkill.Name, a.Meals.ChangeAction.Name, a.Pantry.UpdateAction.Name, a.Shopping.ChangeAction.Name},
		Rare: []string{
			a.Meals.ReviseSkill.Name, discardDraft.Name, a.Recipes.SearchTool.Name, a.Recipes.SaveAction.Name, a.Pantry.ReadTool.Name, a.Meals.ListTool.Name, a.Meals.SwapTool.Name,
			a.Shopping.ListTool.Name, "rememberPreference",
		},
		Examples:  a.examples(),
		Claims:    a.claims(),
		Cites:     true,
		Remembers: true,
		Prepare:   a.prepare,
		Conclude:  a.conclude,
	}
}

// examples show a model to leave out what nobody said, and to copy dates and foods as they were written.
func (a assistant) examples() []kaopu.Example {
	plan, change, stock := a.Meals.PlanSkill.Name, a.Meals.ChangeAction.Name, a.Pantry.UpdateAction.Name
	return []kaopu.Example{
		{Language: kaopu.English, Message: "Feed 3 tonight from what we have, no ginger", Tool: plan, Input: `{"date":"tonight","pantry":"prefer","servings":3,"exclude":["ginger"]}`},
		{Language: kaopu.English, Message: "Shift Sunday to Saturday", Tool: change, Input: `{"changes":[{"op":"move","date":"Sunday","to":"Saturday"}]}`},
		{Language: kaopu.English, Message: "Got 2 leeks", Tool: stock, Input: `{"changes":[{"op":"add","food":"leeks","amount":"2"}]}`},
		{Language: kaopu.Chinese, Message: "今晚用现有的做三人份，别放姜", Tool: plan, Input: `{"date":"今晚","pantry":"prefer","servings":3,"exclude":["姜"]}`},
		{Language: kaopu.Chinese, Message: "后天的改到周六", Tool: change, Input: `{"changes":[{"op":"move","date":"后天","to":"周六"}]}`},
		{Language: kaopu.Chinese, Message: "买了两根葱", Tool: stock, Input: `{"changes":[{"op":"add","food":"葱","amount":"两根"}]}`},
	}
}

// withdrawn holds the first slot of each plan that the turn's message made unsafe.
const withdrawn kaopu.State[[]meals.Slot] = "kitchen.withdrawn"

// statedAllergy is set if the turn's message states an allergy.
const statedAllergy kaopu.State[bool] = "kitchen.statedAllergy"

// prepare lays the exclusion net, and shows a model the household's state.
func (a assistant) prepare(ctx context.Context) error {
	var titles []string
	if book, err := a.Recipes.Book(ctx); err == nil { // An allergy must be heard even if the recipes cannot be read.
		titles = book.Titles()
	}
	allergy, err := diet.Hear(ctx, titles)
	if err != nil {
		return err
	}
	var slots []meals.Slot
	if allergy {
		if slots, err = a.Meals.WithdrawBroken(ctx); err != nil {
			return err
		}
	}
	statedAllergy.Set(ctx, allergy)
	withdrawn.Set(ctx, slots)
	drafts, err := pending.Begin(ctx)
	if turn := kaopu.TurnOf(ctx); err == nil && !turn.Offline() {
		turn.ShowStatus(a.state(ctx, drafts)...)
		turn.Note(reminder)
	}
	return err
}

// reminder comes just before the message. Without it, a small model tends to answer in words.
const reminder = "Answer with a tool call and no text, unless the message changes nothing."

type discardRequest struct {
	All bool `json:"all,omitzero"`
}

type discarded struct {
	Withdrawn int `json:"withdrawn"`
}

var discardDraft = &kaopu.Tool[discardRequest, discarded]{
	Name:        "discardDraft",
	Description: "Withdraw the last pending draft, or all.",
	Run: func(ctx context.Context, in discardRequest) (discarded, error) {
		drafts, err := pending.Earlier(ctx)
		if !in.All {
			drafts = drafts[max(len(drafts)-1, 0):]
		}
		for _, d := range drafts {
			err = cmp.Or(err, kaopu.TurnOf(ctx).Withdraw(ctx, d.ID))
		}
		return discarded{len(drafts)}, err
	},
	Brief: func(_ context.Context, d discarded) string {
		return fmt.Sprintf("Drafts withdrawn: %d. The app tells the user.", d.Withdrawn)
	},
}

package pages

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/core"
)

// trim leaves out of an answer's text what its cards show. The text may be in either language.
func trim(_ context.Context, answer *kaopu.Result) {
	repeated := list.Map(answer.Drafts, func(d kaopu.Draft) string { return d.Summary })
	for _, lang := range []kaopu.Language{kaopu.Chinese, kaopu.English} {
		s := wording.Speaker{Lang: lang}
		repeated = append(repeated, s.Say("draft.pending"))
		for _, card := range list.Filter(answer.Cards, isPlan) {
			repeated = append(repeated, pending.Decode[meals.Plan](card.Data).Words(s))
		}
	}
	for _, text := range repeated {
		answer.Text = strings.TrimSpace(strings.Replace(answer.Text, text, "", 1))
	}
	if slices.ContainsFunc(answer.Drafts, func(d kaopu.Draft) bool { return d.Action == "saveMeal" }) {
		answer.Cards = list.Filter(answer.Cards, func(card core.Card) bool { return !isPlan(card) })
	}
}

func isPlan(card core.Card) bool { return card.Kind == "meal" }

// checker checks dishes for the reader of a page.
func (s site) checker(ctx context.Context) (recipes.Checker, error) {
	checker, err := s.Recipes.Checker(ctx)
	checker.Rules = unsealed(checker.Rules)
	return checker, err
}

// unsealed returns rules whose findings are plain text. A page is drawn for one reader, and is not stored.
func unsealed(rules []menu.Rule) []menu.Rule {
	return list.Map(rules, func(rule menu.Rule) menu.Rule {
		rule.From = kaopu.Preference{}
		return rule
	})
}

// A planCard is a plan with its lists worded, as plain text.
type planCard struct {
	meals.Plan
	Planned         []meals.PlannedMeal
	Without, Wished []string
	Guessed, AtHome []string
	Lists           shopping.Groups
	Caveat          string
}

// planCard checks the dishes again each time that it is drawn.
func (s site) planCard(ctx context.Context, data kaopu.JSON) (any, error) {
	speaker, p := wording.For(ctx), pending.Decode[meals.Plan](data)
	card := planCard{
		Plan: p, Planned: p.Meals(), Without: p.ExclusionWords(speaker), Wished: p.WishWords(speaker), Guessed: p.AssumedWords(speaker),
		AtHome: list.Map(p.FromPantry, shopping.Item.Brief), Lists: shopping.Group(p.Shopping), Caveat: p.Status.Caveat(speaker),
	}
	checker, err := s.checker(ctx)
	if err != nil {
		return nil, err
	}
	limits, err := diet.Load(ctx, s.App, p.Said()...)
	for i, m := range card.Planned {
		checker.Rules = unsealed(limits.RulesOn(m.Date, m.Mealtime))
		card.Planned[i].Meal = m.Checked(checker)
	}
	return card, err
}

// A changesCard is changes to the plan, with what cooking takes worded as plain text.
type changesCard struct {
	meals.Changes
	Taken, Returned []string
}

// changesCard adds the warnings that hold now to those that held in the draft's thread.
func (s site) changesCard(ctx context.Context, data kaopu.JSON) (any, error) {
	card := changesCard{Changes: pending.Decode[meals.Changes](data)}
	checker, err := s.checker(ctx)
	if err != nil {
		return nil, err
	}
	for _, step := range list.Filter(card.Steps, func(step meals.Step) bool { return step.After != nil }) {
		for i, dish := range step.After.Dishes {
			if now := checker.Checked(dish); len(now.Warnings) > len(dish.Warnings) {
				step.After.Dishes[i] = now
			}
		}
	}
	card.Returned = list.Map(card.Pantry.Add, pantry.LotText)
	for _, d := range card.Pantry.Take {
		card.Taken = append(card.Taken, d.TakenWords(wording.For(ctx)))
	}
	return card, nil
}

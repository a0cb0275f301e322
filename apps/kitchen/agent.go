package kitchen

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

//go:embed instructions.txt
var instructions string

func (k *Kitchen) agent() *kaopu.Agent {
	return &kaopu.Agent{
		Name:         Name,
		Title:        messages()["title"],
		Description:  "Plans meals from the pantry and recipes, keeps the shopping list, and answers cooking questions.",
		Starters:     []kaopu.Text{messages()["starter.1"], messages()["starter.2"], messages()["starter.3"], messages()["starter.4"]},
		Instructions: strings.TrimSpace(instructions),
		Tools: []kaopu.Callable{
			k.planMeal, k.readPantry, k.updatePantry, k.cookNow, k.searchRecipes, k.showRecipe, k.searchNotes,
			k.listMeals, k.shoppingList, k.addShopping, k.tickShopping, k.moveMeal, k.cancelMeal, k.markCooked,
		},
		Claims:    append([]*kaopu.Claim{k.saved}, k.atHome...),
		Remembers: true,
		Offline:   kaopu.Rules(Name, offline),
		Prepare:   k.prepare,
		Conclude:  k.conclude,
	}
}

// makesDraft reports whether a call of that name drafts a change.
func makesDraft(name string) bool {
	return slices.Contains([]string{
		"planMeal", "updatePantry", "moveMeal", "cancelMeal", "markCooked", "addShopping", "tickShopping",
		"rememberPreference", "editPreference", "forgetPreference",
	}, name)
}

// offline is the rule-based model. It makes the calls of the turn's agenda, and words what they return.
func offline(ctx context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
	a, turn := agendaOf.Get(ctx), kaopu.TurnOf(ctx)
	switch {
	case len(a.Calls) > 0 && len(req.Exchange) == 0:
		return "", a.Calls
	case len(a.Calls) > 0:
		return report(ctx, slices.DeleteFunc(turn.Calls(), func(c kaopu.Call) bool { return c.ByCode })), nil
	case a.Evidence != nil:
		return quoteNotes(ctx, *a.Evidence), nil
	}
	turn.SetGap(a.Gap)
	return a.Reply, nil
}

// conclude ends every answer with the facts, whatever a model wrote: the plan, the drafts and their true state.
func (k *Kitchen) conclude(ctx context.Context, answer string) (string, error) {
	a, turn := agendaOf.Get(ctx), kaopu.TurnOf(ctx)
	var facts string
	if !turn.Offline() {
		if facts = k.facts(ctx, a); strings.Contains(answer, facts) { // The model has copied them from an earlier turn.
			facts = ""
		}
	}
	if slices.ContainsFunc(turn.Calls(), func(c kaopu.Call) bool { return c.Code == kaopu.Unavailable }) {
		turn.SetGap(kaopu.GapUnavailable)
	}
	if len(remembered.Get(ctx).Asking) > 0 {
		turn.SetGap(kaopu.GapNeedsAnswer)
	}
	return paragraphs(facts, paragraphs(a.Notices...)), ctx.Err()
}

// facts words what a real model must not be left to tell. If it was asked for a change or a look-up and made no call, code does.
func (k *Kitchen) facts(ctx context.Context, a agenda) string {
	turn := kaopu.TurnOf(ctx)
	final := func(c kaopu.Call) bool {
		return makesDraft(c.Name) && (c.Error == "" || c.Code == nothingFits || c.ByCode)
	}
	settles := func(c kaopu.Call) bool { return final(c) && !strings.HasSuffix(c.Name, "Preference") }
	if a.Plans && !slices.ContainsFunc(turn.Calls(), settles) {
		// Its result, or its error, is read from the turn's calls.
		_, _ = k.planMeal.Call(ctx, PlanRequest{})
	}
	idle := len(turn.Calls()) == 0
	if idle {
		for _, c := range a.Calls {
			k.makeCall(ctx, c)
		}
	}
	var shown []kaopu.Call
	for _, c := range turn.Calls() {
		if c.Name == k.planMeal.Name && final(c) {
			shown = slices.DeleteFunc(shown, func(old kaopu.Call) bool { return old.Name == c.Name && samePlan(old, c) })
		}
		if final(c) || c.Code == kaopu.Unavailable && !c.ByCode || idle && a.LooksUp {
			shown = append(shown, c)
		}
	}
	answered := len(turn.Citations()) > 0 || slices.ContainsFunc(turn.Calls(), func(c kaopu.Call) bool { return c.Name != k.searchNotes.Name })
	if a.Evidence != nil && !answered {
		return quoteNotes(ctx, *a.Evidence)
	}
	return report(ctx, shown)
}

// makeCall makes a call of the agenda that drafts a change or looks something up. Its result, or its error, is read from the turn's calls.
func (k *Kitchen) makeCall(ctx context.Context, c kaopu.ToolCall) {
	switch input := kaopu.JSON(c.Arguments); c.Name {
	case k.readPantry.Name:
		_, _ = k.readPantry.Call(ctx, struct{}{})
	case k.shoppingList.Name:
		_, _ = k.shoppingList.Call(ctx, decoded[Period](input))
	case k.listMeals.Name:
		_, _ = k.listMeals.Call(ctx, decoded[Period](input))
	case k.updatePantry.Name:
		_, _ = k.updatePantry.Propose(ctx, decoded[PantryRequest](input))
	case k.moveMeal.Name:
		_, _ = k.moveMeal.Propose(ctx, decoded[MoveRequest](input))
	case k.cancelMeal.Name:
		_, _ = k.cancelMeal.Propose(ctx, decoded[MealRequest](input))
	case k.markCooked.Name:
		_, _ = k.markCooked.Propose(ctx, decoded[MealRequest](input))
	case k.addShopping.Name:
		_, _ = k.addShopping.Propose(ctx, decoded[ExtrasRequest](input))
	case k.tickShopping.Name:
		_, _ = k.tickShopping.Propose(ctx, decoded[TickRequest](input))
	}
}

func samePlan(older, newer kaopu.Call) bool {
	return older.Error != "" || decoded[PlanResult](older.Output).Task == decoded[PlanResult](newer.Output).Task
}

// decoded reads a tool's output or a draft's content as the type that wrote it, which cannot fail.
func decoded[T any](data kaopu.JSON) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

// report words the results of calls, and says once that their drafts await confirmation.
func report(ctx context.Context, calls []kaopu.Call) string {
	v, turn := voiceOf(ctx), kaopu.TurnOf(ctx)
	var parts, endings []string
	end := func(key string) {
		if !slices.Contains(endings, v.say(key)) {
			endings = append(endings, v.say(key))
		}
	}
	for _, c := range calls {
		var text string
		switch {
		case c.Error != "":
			// A skill's error goes on, on a second line, with advice for a model.
			text, _, _ = strings.Cut(c.Error, "\n")
			if text = plain(text); c.Code == kaopu.Invalid || c.Code == nothingFits {
				turn.SetGap(kaopu.GapNeedsAnswer)
			} else if c.Code == kaopu.Internal {
				text = v.say("error.unavailable")
				turn.SetGap(kaopu.GapUnavailable)
			}
		case c.Name == "planMeal":
			result := decoded[PlanResult](c.Output)
			if text = v.plan(result.Plan); result.Draft != nil {
				end("draft.pending")
			} else if kaopu.CallerOf(ctx).Role == kaopu.RoleViewer {
				end("plan.viewer")
			} else {
				end("plan.noSave")
			}
		case makesDraft(c.Name):
			draft := decoded[kaopu.Draft](c.Output)
			text = draft.Summary
			end("draft.pending")
			if p := decoded[kaopu.Preference](draft.Content); c.Name == "rememberPreference" && !p.Shared && isAllergy(p.Text) {
				end("preference.offerToShare")
			}
		default:
			text = view(ctx, c)
		}
		if !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	return paragraphs(append(parts, endings...)...)
}

// view words the output of a tool that only reads.
func view(ctx context.Context, c kaopu.Call) string {
	v := voiceOf(ctx)
	switch c.Name {
	case "readPantry":
		pantry, a := decoded[Pantry](c.Output), agendaOf.Get(ctx)
		if a.Expiring && len(a.Asked) == 0 && pantry.Status == PantryRead {
			return v.expiring(pantry.Items)
		}
		return v.pantry(pantry, a.Asked)
	case "listMeals":
		return v.meals(decoded[Meals](c.Output).Meals)
	case "shoppingList":
		return v.listToBuy(decoded[ShoppingList](c.Output))
	case "showRecipe":
		return v.recipe(decoded[Recipe](c.Output))
	case "listPreferences":
		return v.preferences(decoded[preferenceList](c.Output))
	}
	return v.hits(decoded[RecipeHits](c.Output))
}

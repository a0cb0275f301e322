package diet

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

// Agent is the name of the agent that the preferences were told to.
const Agent = "kitchen"

// Limits are all that binds a meal for the caller.
type Limits struct {
	// Exclusions are fit to be shown: a food that comes from a preference is sealed.
	Exclusions []Exclusion
	// Rules holds the rule of each exclusion.
	Rules []menu.Rule
	Likes []string
	// Servings is the remembered head count, or zero.
	Servings int
	// Unread holds, sealed, each preference that speaks of an allergy whose food was not recognised.
	Unread []string
}

// Load adds the thread's allergies and the preferences to what a request excludes. It reads the preferences afresh,
// so one that was edited or forgotten takes effect at once.
func Load(ctx context.Context, app *kaopu.App, said ...Exclusion) (Limits, error) {
	preferences, err := app.Preferences(ctx, Agent)
	if err != nil {
		return Limits{}, err
	}
	l := Limits{Exclusions: Merge(nil, slices.Concat(said, Allergies(ctx))...)}
	sources := map[int]kaopu.Preference{}
	for _, p := range preferences {
		meaning := stance.OfPreference(p.Text)
		for _, r := range meaning.Refused {
			l.Exclusions = Merge(l.Exclusions, Exclusion{Food: r.Food, Scope: PreferenceScope, Allergy: r.Allergy, Private: !p.Shared})
			sources[slices.IndexFunc(l.Exclusions, func(e Exclusion) bool { return e.Meal == "" && e.Is(r.Food) })] = p
		}
		if meaning.UnreadAllergy {
			l.Unread = append(l.Unread, p.Seal(p.Text))
		}
		l.Likes, l.Servings = append(l.Likes, meaning.Likes...), cmp.Or(meaning.Servings, l.Servings)
	}
	named := Foods(l.Exclusions)
	for i, e := range l.Exclusions {
		rule := menu.Rule{Exclusion: stance.Refusal{Food: e.Food, Allergy: e.Allergy}.Exclusion(), Allergy: e.Allergy, Private: e.Private, From: sources[i]}
		if kaopu.TurnOf(ctx).Question() != "" {
			shown := rule.Exclusion
			// Cream keeps its own name beside milk, which would otherwise be listed twice.
			if slices.ContainsFunc(named, func(name string) bool { return SameFood(name, rule.Name("en")) }) {
				shown = food.Exclude(e.Food)
			}
			e.Food = shown.Name(string(wording.For(ctx).Lang))
			named = append(named, e.Food)
		}
		l.Exclusions[i].Food, l.Exclusions[i].Diet = rule.Seal(e.Food), isDiet(rule)
		l.Rules = append(l.Rules, rule)
	}
	return l, nil
}

func isDiet(rule menu.Rule) bool { return rule.Food != nil && rule.Food.Bans != nil }

// KeptOut words what a rule keeps out, sealed.
func KeptOut(s wording.Speaker, rule menu.Rule) string {
	name := rule.Seal(rule.Name(string(s.Lang)))
	if isDiet(rule) {
		return s.Say("exclusion.diet", name)
	}
	return name
}

// RulesOn returns the rules that bind one meal.
func (l Limits) RulesOn(day civil.Date, meal string) (rules []menu.Rule) {
	for i, e := range l.Exclusions {
		if e.Binds(day, meal) {
			rules = append(rules, l.Rules[i])
		}
	}
	return rules
}

// Remembered returns the rule of a preference that excludes a food, if there is one.
func (l Limits) Remembered(name string) (menu.Rule, bool) {
	for _, rule := range l.Rules {
		if rule.From.ID != "" && SameFood(rule.Name("en"), stance.Refusal{Food: name, Allergy: rule.Allergy}.Exclusion().Name("en")) {
			return rule, true
		}
	}
	return menu.Rule{}, false
}

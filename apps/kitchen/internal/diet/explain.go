package diet

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// Explain says which foods the text of a preference keeps out, and warns of whatever in it is not certain.
func Explain(ctx context.Context, preference string) string {
	s, meaning := wording.For(wording.WithLanguageOf(ctx, preference)), stance.OfPreference(preference)
	var allergies, others, byName []string
	for _, r := range meaning.Refused {
		e := r.Exclusion()
		if r.Allergy {
			allergies = append(allergies, spellOut(s, e))
		} else {
			others = append(others, spellOut(s, e))
		}
		if e.Food == nil && len(food.Scan(r.Food)) == 0 {
			byName = append(byName, r.Food)
		}
	}
	var parts []string
	say := func(key string, names []string) {
		var distinct []string
		for _, name := range names {
			if !slices.Contains(distinct, name) {
				distinct = append(distinct, name)
			}
		}
		if distinct != nil {
			parts = append(parts, s.Say(key, s.List(distinct)))
		}
	}
	quoted := func(words []string) []string {
		return list.Map(words, func(word string) string { return s.Say("understood.quoted", word) })
	}
	say("understood.allergy", allergies)
	say("understood.leftOut", others)
	say("understood.liked", meaning.Likes)
	say("understood.allowed", meaning.Allowed)
	if meaning.Servings > 0 {
		parts = append(parts, s.Say("understood.servings", meaning.Servings))
	}
	understood := parts != nil
	say("understood.unsure", meaning.Unsure)
	say("understood.overruled", meaning.Overruled)
	say("understood.byName", quoted(byName))
	switch {
	case meaning.UnreadAllergy:
		parts = append(parts, s.Say("understood.unreadAllergy"))
	case understood:
		say("understood.unread", quoted(list.Filter(meaning.Unread, func(words string) bool { return !slices.Contains(byName, words) })))
	default:
		parts = append(parts, s.Say("understood.nothing"))
	}
	return strings.Join(parts, " ")
}

// spellOut names what an exclusion keeps out. For a diet, that is the foods which it rules out.
func spellOut(s wording.Speaker, e food.Exclusion) string {
	name := e.Name(string(s.Lang))
	if e.Food == nil || e.Food.Bans == nil {
		return name
	}
	return s.Aside(s.List(list.Map(e.Food.Bans, func(f *food.Food) string { return f.Name(string(s.Lang)) })), name)
}

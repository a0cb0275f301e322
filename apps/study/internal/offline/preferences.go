package offline

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/text"
)

// The runtime's tools for preferences.
const (
	listPreferences    = "listPreferences"
	rememberPreference = "rememberPreference"
	forgetPreference   = "forgetPreference"
)

type preferenceInput struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text,omitempty"`
}

// aboutPreference handles a message that opens with "remember" or "forget", and reports
// whether it did. The rest is the learner's own text, and so is not classified.
func (t *turn) aboutPreference(ctx context.Context) bool {
	message := list("polite").TrimStart(t.message)
	remember, forget := list("remember").Prefix(message), list("forget").Prefix(message)
	rest := strings.Trim(message[max(remember, forget):], " ,，:：。.!！")
	switch {
	case remember+forget == 0 || rest == "" || list("notPreference").Prefix(rest) > 0 || list("asks").OccursIn(rest):
		return false
	case remember > 0:
		call(t, rememberPreference, preferenceInput{Text: rest})
	default:
		if p, ok := closest(t.preferences, rest); ok {
			call(t, forgetPreference, preferenceInput{ID: p.ID})
		} else {
			t.ask(ctx, "preference.which")
			t.remarks = append(t.remarks, t.preferencesText(ctx))
		}
	}
	return true
}

// afterCalls words a listing of preferences. Package chat words every other call.
func (t *turn) afterCalls(ctx context.Context) string {
	if slices.ContainsFunc(kaopu.TurnOf(ctx).Calls(), func(c kaopu.Call) bool { return c.Name == listPreferences && c.Code == "" }) {
		return t.preferencesText(ctx)
	}
	return ""
}

func (t *turn) preferencesText(ctx context.Context) string {
	if len(t.preferences) == 0 {
		return words.Say(ctx, "preference.none")
	}
	lines := make([]string, len(t.preferences))
	for i, p := range t.preferences {
		lines[i] = p.Seal(p.Text)
	}
	return prose.Bullets(lines)
}

// closest returns the caller's one preference that shares the most pairs of
// characters with a description, if it has a third of them.
func closest(preferences []kaopu.Preference, description string) (best kaopu.Preference, ok bool) {
	runes := []rune(text.Key(description))
	most := (len(runes) - 1) / 3
	for _, p := range preferences {
		shared, folded := 0, text.Key(p.Text)
		for i := 1; i < len(runes); i++ {
			if strings.Contains(folded, string(runes[i-1:i+1])) {
				shared++
			}
		}
		if p.Mine && shared > most {
			best, most, ok = p, shared, true
		} else if p.Mine && shared == most {
			ok = false
		}
	}
	return best, ok
}

// habits are the preferences that the rules act on.
type habits struct {
	minutes    int
	difficulty exercise.Difficulty
}

// habits reads the caller's own preferences. A later one overrides an earlier.
func (t *turn) habits(ctx context.Context) (h habits) {
	for _, p := range t.preferences {
		for _, v := range findValues(p.Text, dates.Today(ctx)) {
			switch {
			case !p.Mine:
			case v.slot == minutesSlot && v.number >= plans.LeastMinutes && v.number <= plans.MostMinutes:
				h.minutes = v.number
			case v.slot == levelSlot && list("exercise").OccursIn(p.Text) && !list("dislikes").OccursIn(p.Text):
				h.difficulty = exercise.Difficulty(v.words)
			}
		}
	}
	return h
}

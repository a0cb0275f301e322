package study

import (
	"context"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

// offline is the rule-based model. It shows the course's own words as quotes, and
// calls the preference tools.
func offline(ctx context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
	w := wanted.Get(ctx)
	if len(req.Exchange) > 0 {
		return wordResult(ctx, w, req), nil
	}
	switch w.Kind {
	case intent.Question, intent.More, intent.Example:
		return paragraphs(say(ctx, "answer."+string(w.Kind)), quotesText(ctx, w.Quotes)), nil
	case intent.Remember:
		return "", []kaopu.ToolCall{kaopu.Calling("rememberPreference", preferenceInput{Text: intent.Parse(req.Question, today(ctx)).Subject})}
	case intent.Forget:
		p, ok := closest(req.Preferences, intent.Parse(req.Question, today(ctx)).Subject)
		if !ok {
			return ask(ctx, paragraphs(say(ctx, "preference.which"), preferencesText(ctx, req.Preferences))), nil
		}
		return "", []kaopu.ToolCall{kaopu.Calling("forgetPreference", preferenceInput{ID: p.ID})}
	case intent.Preferences:
		return "", []kaopu.ToolCall{kaopu.Calling("listPreferences", preferenceInput{})}
	case intent.Thanks:
		return say(ctx, "welcome"), nil
	}
	return paragraphs(say(ctx, "hello"), say(ctx, "help")), nil
}

type preferenceInput struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text,omitempty"`
}

// wordResult words a call that did not end the turn.
func wordResult(ctx context.Context, w want, req *kaopu.Request) string {
	switch result := req.Exchange[len(req.Exchange)-1]; {
	case result.Failed && kaopu.CallerOf(ctx).Role == kaopu.RoleViewer:
		return say(ctx, "forbidden")
	case result.Failed:
		return ask(ctx, result.Text)
	case w.Kind == intent.Preferences:
		return preferencesText(ctx, req.Preferences)
	}
	return say(ctx, "drafted."+string(w.Kind))
}

func preferencesText(ctx context.Context, preferences []kaopu.Preference) string {
	if len(preferences) == 0 {
		return say(ctx, "preference.none")
	}
	lines := make([]string, len(preferences))
	for i, p := range preferences {
		lines[i] = p.Text
	}
	return bullets(lines)
}

// closest returns the caller's one preference that shares the most pairs of
// characters with text, if it has a third of them.
func closest(preferences []kaopu.Preference, text string) (best kaopu.Preference, ok bool) {
	runes := []rune(intent.Fold(text))
	most := (len(runes) - 1) / 3
	for _, p := range preferences {
		shared, folded := 0, intent.Fold(p.Text)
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

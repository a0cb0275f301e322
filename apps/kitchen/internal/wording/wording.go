// Package wording holds what the dinner assistant says, and the few helpers that lay it out as Markdown.
package wording

import (
	"context"
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/core"
)

//go:embed words.json
var wordsFile []byte

// Phrases are the assistant's sentences.
var Phrases = kaopu.MustPhrases(wordsFile)

// A Speaker words things in Chinese or in English.
type Speaker struct{ Lang kaopu.Language }

// For returns the speaker for the caller of ctx.
func For(ctx context.Context) Speaker {
	if kaopu.CallerOf(ctx).Language.Chinese() {
		return Speaker{kaopu.Chinese}
	}
	return Speaker{kaopu.English}
}

// WithLanguageOf gives a caller who has no language that of some words, if there are any.
func WithLanguageOf(ctx context.Context, words ...string) context.Context {
	caller := kaopu.CallerOf(ctx)
	if text := strings.Join(words, " "); caller.Language == "" && strings.TrimSpace(text) != "" {
		caller.Language = core.LanguageOf(text)
		return kaopu.WithCaller(ctx, caller)
	}
	return ctx
}

// Say words a phrase.
func (s Speaker) Say(key string, args ...any) string { return Phrases.In(s.Lang, key, args...) }

// Refuse returns an error whose message is a phrase.
func (s Speaker) Refuse(code core.Code, key string, args ...any) error {
	return &kaopu.Error{Code: code, Message: s.Say(key, args...)}
}

// List joins items with commas.
func (s Speaker) List(items []string) string { return strings.Join(items, s.Say("comma")) }

// Aside puts any remarks in brackets after text.
func (s Speaker) Aside(text string, remarks ...string) string {
	if len(remarks) == 0 {
		return text
	}
	return s.Say("aside", text, strings.Join(remarks, s.Say("pause")))
}

// Day words a date with its weekday.
func (s Speaker) Day(d civil.Date) string {
	return s.Say("day", d.String(), strings.Fields(s.Say("weekdays"))[d.Weekday()])
}

// Naming words a phrase about the first few names, or nothing if there are none.
func (s Speaker) Naming(key string, names []string) string {
	const few = 10
	if len(names) == 0 {
		return ""
	}
	if len(names) > few {
		names = append(names[:few:few], "…")
	}
	return s.Say(key, s.List(names))
}

// Imported words the counts of an import.
func (s Speaker) Imported(key string, report kaopu.ImportReport) string {
	summary := s.Say(key, report.Added, report.Updated, report.Unchanged, report.Removed)
	if len(report.Problems) > 0 {
		summary += s.Say("import.problems", len(report.Problems))
	}
	return summary
}

var markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\\\\`*_\\[\\]<|#]") })

// Plain keeps a user's text from becoming Markdown.
func Plain(text string) string {
	return markup().ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

// Paragraphs joins the parts that are not blank.
func Paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}

// Bullets returns a Markdown list, or "" without items.
func Bullets(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "- " + strings.Join(items, "\n- ")
}

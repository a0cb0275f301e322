// Package prose puts the study assistant's sentences together as Markdown.
package prose

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

//go:embed words.json
var wordsFile []byte

var words = kaopu.MustPhrases(wordsFile)

// DefaultLanguage gives a caller who has no language the one that text is written in.
func DefaultLanguage(ctx context.Context, text string) context.Context {
	if kaopu.CallerOf(ctx).Language != "" {
		return ctx
	}
	return WithLanguage(ctx, core.LanguageOf(text))
}

// WithLanguage replaces the caller's language, unless language is empty.
func WithLanguage(ctx context.Context, language kaopu.Language) context.Context {
	if language == "" {
		return ctx
	}
	caller := kaopu.CallerOf(ctx)
	caller.Language = language
	return kaopu.WithCaller(ctx, caller)
}

// Join lists all the names.
func Join(ctx context.Context, names []string) string {
	return strings.Join(names, words.Say(ctx, "comma"))
}

// List lists the first few names, and counts the rest if there are several.
func List(ctx context.Context, names []string, most int) string {
	if len(names) <= most+1 {
		return Join(ctx, names)
	}
	return words.Say(ctx, "andMore", Join(ctx, names[:most]), len(names)-most, len(names))
}

// Paragraphs joins the parts that are not empty.
func Paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "\n\n")
}

// Bullets makes a list of lines.
func Bullets(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "- " + strings.Join(lines, "\n- ")
}

// Blockquote sets text off as a quotation.
func Blockquote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> ")
}

// Place names a file, and the page if it has pages.
func Place(ctx context.Context, source string, page int) string {
	if page == 0 {
		return source
	}
	return words.Say(ctx, "page", source, page)
}

// Cite adds a citation of p to the turn, and returns its mark, such as " [1]". It
// returns "" if the quote is not in the passage.
func Cite(ctx context.Context, p kaopu.Passage, quote string) string {
	turn := kaopu.TurnOf(ctx)
	if ref := turn.Retrieved(p)[0].Ref; turn.Cite(ref, quote) {
		return fmt.Sprintf(" [%d]", ref)
	}
	return ""
}

// Clip shortens text to a number of characters, and marks the cut.
func Clip(text string, most int) string {
	for i := range text {
		if most--; most < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// A File is text to save under a name.
type File struct {
	Name        string `json:"name"`
	ContentType string `json:"contentType"`
	Text        string `json:"text"`
}

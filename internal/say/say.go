// Package say holds what the runtime itself says to users.
package say

import (
	"context"
	_ "embed"
	"errors"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/store"
)

//go:embed phrases.json
var file []byte

var phrases = core.MustPhrases(file)

// Text words a phrase for the caller of ctx.
func Text(ctx context.Context, key string, args ...any) string { return phrases.Say(ctx, key, args...) }

// Error returns a phrase as an error.
func Error(ctx context.Context, code core.Code, key string, args ...any) error {
	return phrases.Errorf(ctx, code, key, args...)
}

// DraftState says where a draft in that state stands.
func DraftState(ctx context.Context, state core.DraftState) string {
	return Text(ctx, "draft."+string(state))
}

// Missing words storage's ErrNotFound with a phrase that takes an id. It passes on any other error.
func Missing(ctx context.Context, err error, key, id string) error {
	if errors.Is(err, store.ErrNotFound) {
		return Error(ctx, core.NotFound, key, id)
	}
	return err
}

// Sentences joins sentences as the language of ctx's caller does.
func Sentences(ctx context.Context, sentences []string) string {
	if core.CallerOf(ctx).Language.Chinese() {
		return strings.Join(sentences, "")
	}
	return strings.Join(sentences, " ")
}

// OneLine puts text on one line, with single spaces.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Clip shortens text to at most n characters and an ellipsis.
func Clip(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

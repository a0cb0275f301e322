// Package say words what the knowledge packages tell a user.
package say

import (
	"context"
	_ "embed"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

//go:embed words.json
var file []byte

var words = kaopu.MustPhrases(file)

// For formats a phrase of words.json in the caller's language.
func For(ctx context.Context, key string, args ...any) string { return words.Say(ctx, key, args...) }

// Error returns a message as an error with a code.
func Error(ctx context.Context, code core.Code, key string, args ...any) error {
	return words.Errorf(ctx, code, key, args...)
}

// Invalid returns a message as an error about the user's input.
func Invalid(ctx context.Context, key string, args ...any) error {
	return Error(ctx, kaopu.Invalid, key, args...)
}

// Package say words what the knowledge packages tell a user.
package say

import (
	"context"
	_ "embed"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

//go:embed messages.json
var file []byte

var messages = sync.OnceValue(func() (m map[string]kaopu.Text) {
	if err := json.Unmarshal(file, &m); err != nil {
		panic(err)
	}
	return m
})

// For formats a message of messages.json in the caller's language.
func For(ctx context.Context, key string, args ...any) string {
	return fmt.Sprintf(messages()[key].For(ctx), args...)
}

// Error returns a message as an error with a code.
func Error(ctx context.Context, code kaopu.Code, key string, args ...any) error {
	return &kaopu.Error{Code: code, Message: For(ctx, key, args...)}
}

// Invalid returns a message as an error about the user's input.
func Invalid(ctx context.Context, key string, args ...any) error {
	return Error(ctx, kaopu.Invalid, key, args...)
}

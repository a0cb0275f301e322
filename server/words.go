package server

import (
	"context"
	_ "embed"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

//go:embed words.json
var wordFile []byte

var words = kaopu.MustPhrases(wordFile)

// say words a phrase in the request's [Language], which is known even before its caller is.
func say(ctx context.Context, key string, args ...any) string {
	return words.In(Language(ctx), key, args...)
}

// refuse returns an error whose message is a phrase in the request's [Language].
func refuse(ctx context.Context, code core.Code, key string, args ...any) error {
	return &kaopu.Error{Code: code, Message: say(ctx, key, args...)}
}

// parseLanguage is [core.ParseLanguage], with an error in the request's [Language].
func parseLanguage(ctx context.Context, tag kaopu.Language) (kaopu.Language, error) {
	lang, err := core.ParseLanguage(string(tag))
	if err != nil {
		return "", refuse(ctx, kaopu.Invalid, "badLanguage", tag)
	}
	return lang, nil
}

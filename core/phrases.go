package core

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// Phrases are the sentences that code says to people, by key. They are read from
// JSON files, in which each key has its Chinese and its English, with the verbs of
// package fmt. "one" optionally gives the English for when the first argument is 1.
//
//	{"items": {"zh": "%d 项", "en": "%d items", "one": "%d item"}}
//
// A key that is not there stands for itself. The zero Phrases has no keys.
type Phrases struct {
	byKey func() map[string]phrase
}

type phrase struct {
	Text
	One string `json:"one"`
}

// ParsePhrases reads files of phrases. A later file's key replaces an earlier one's.
func ParsePhrases(files ...[]byte) (Phrases, error) {
	all := map[string]phrase{}
	for _, file := range files {
		var read map[string]phrase
		if err := json.Unmarshal(file, &read, json.RejectUnknownMembers(true)); err != nil {
			return Phrases{}, fmt.Errorf("the phrases cannot be read: %w", err)
		}
		maps.Copy(all, read)
	}
	return Phrases{func() map[string]phrase { return all }}, nil
}

// MustPhrases is [ParsePhrases] for embedded files. It reads them on first use, so
// a package variable costs nothing at start-up, and panics then if one is malformed.
func MustPhrases(files ...[]byte) Phrases {
	return Phrases{sync.OnceValue(func() map[string]phrase {
		parsed, err := ParsePhrases(files...)
		if err != nil {
			panic(err)
		}
		return parsed.byKey()
	})}
}

func (p Phrases) all() map[string]phrase {
	if p.byKey == nil {
		return nil
	}
	return p.byKey()
}

// Has reports whether there is a phrase for key.
func (p Phrases) Has(key string) bool {
	_, ok := p.all()[key]
	return ok
}

// Keys returns every key, in order.
func (p Phrases) Keys() []string { return slices.Sorted(maps.Keys(p.all())) }

// Text returns a phrase in both languages, with its verbs unfilled.
func (p Phrases) Text(key string) Text {
	if found, ok := p.all()[key]; ok {
		return found.Text
	}
	return Text{EN: key}
}

// In words a phrase in lang. A phrase with no verb ignores its arguments.
func (p Phrases) In(lang Language, key string, args ...any) string {
	found, ok := p.all()[key]
	if !ok {
		return key
	}
	if found.One != "" && len(args) > 0 && (args[0] == 1 || args[0] == int64(1)) {
		found.EN = found.One
	}
	return fill(found.In(lang), args)
}

func fill(format string, args []any) string {
	if len(args) == 0 || !strings.Contains(format, "%") {
		return format
	}
	return fmt.Sprintf(format, args...)
}

// Say words a phrase for the caller of ctx.
func (p Phrases) Say(ctx context.Context, key string, args ...any) string {
	return p.In(CallerOf(ctx).Language, key, args...)
}

// Errorf returns an [*Error] whose message is a phrase, worded for the caller of ctx.
func (p Phrases) Errorf(ctx context.Context, code Code, key string, args ...any) error {
	return &Error{Code: code, Message: p.Say(ctx, key, args...)}
}

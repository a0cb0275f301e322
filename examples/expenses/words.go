package main

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/kaopu-go/kaopu"
)

var (
	// words is what the assistant says. The page reads the same file.
	words = table[kaopu.Text]("words.json")
	// wording is what it understands offline.
	wording = table[*regexp.Regexp]("wording.json")
)

// say words a phrase in the caller's language.
func say(ctx context.Context, key string, args ...any) string {
	return fmt.Sprintf(words[key].For(ctx), args...)
}

func table[T any](name string) (values map[string]T) {
	if err := json.Unmarshal(embedded(name), &values); err != nil {
		panic(err)
	}
	return values
}

func embedded(name string) []byte {
	data, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return data
}

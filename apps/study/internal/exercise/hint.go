package exercise

import (
	"slices"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
)

// Hint gives away a little: how a blank starts, one wrong option, the first
// step, or a word that a short answer needs.
func (it Item) Hint(lang kaopu.Language) string {
	switch e := it.Exercise; e.Kind {
	case Choice:
		return phrases.In(lang, "hint.choice", letter(slices.IndexFunc(e.Options, func(o string) bool { return o != it.Key.Answer })))
	case Ordering:
		return phrases.In(lang, "hint.ordering", it.Key.Answer[:1])
	case Short:
		if len(it.Key.Terms) > 1 {
			return phrases.In(lang, "hint.short", it.Key.Terms[0])
		}
	}
	return phrases.In(lang, "hint.cloze", opening(it.Key.Answer), utf8.RuneCountInString(it.Key.Answer))
}

// opening returns a word's first character, unless that is all of it.
func opening(word string) string {
	if _, size := utf8.DecodeRuneInString(word); size < len(word) {
		return word[:size]
	}
	return "?"
}

package core

import (
	"context"
	"strings"
	"unicode"

	"golang.org/x/text/language"
)

// A Language is a BCP 47 tag, such as "en", "zh-TW" or "de". A model answers in
// any language. Kaopu's own phrases are in Chinese and English, and fall back to English.
type Language string

// The languages of Kaopu's own phrases.
const (
	Chinese Language = "zh"
	English Language = "en"
)

// UsersLanguage, in a [Request], asks for an answer in whichever language the user writes in.
const UsersLanguage Language = "und"

// ParseLanguage returns the canonical form of a BCP 47 tag, or an [Invalid] error.
// The empty string means that no language is chosen.
func ParseLanguage(tag string) (Language, error) {
	if tag == "" {
		return "", nil
	}
	parsed, err := language.Parse(tag)
	if err != nil || parsed.IsRoot() || len(tag) > 35 {
		return "", Errorf(Invalid, "%.40q is not a language: use a BCP 47 tag such as en, zh or pt-BR", tag)
	}
	return Language(parsed.String()), nil
}

// Base returns the language without its script or region: "zh" for "zh-Hant-TW".
func (l Language) Base() Language {
	base, _, _ := strings.Cut(string(l), "-")
	return Language(base)
}

// Chinese reports whether l is Chinese, in any script or region.
func (l Language) Chinese() bool { return l.Base() == Chinese }

// LanguageOf returns Chinese if text is written in Chinese, and otherwise English,
// the fallback. A Chinese sentence may be full of English terms, and an English one
// may name a Chinese dish. Japanese and Korean are told apart by their own scripts.
func LanguageOf(text string) Language {
	han, syllables, words, inWord, opensInHan := 0, 0, 0, false, false
	for _, r := range text {
		isLetter := false
		switch {
		case r < unicode.MaxLatin1:
			isLetter = unicode.IsLetter(r)
		case unicode.Is(unicode.Han, r):
			opensInHan = opensInHan || words == 0
			han++
		case unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
			syllables++
		default:
			isLetter = unicode.IsLetter(r)
		}
		if isLetter && !inWord {
			words++
		}
		inWord = isLetter
	}
	if han > 4*syllables && (han >= words || words < 3 || opensInHan && 2*han >= words) {
		return Chinese
	}
	return English
}

// Text is one message in Chinese and English.
type Text struct {
	ZH string `json:"zh"`
	EN string `json:"en"`
}

// In returns the Chinese message for a Chinese reader, and otherwise the English
// one. If only one is set, every reader gets that.
func (t Text) In(lang Language) string {
	if t.EN == "" || lang.Chinese() && t.ZH != "" {
		return t.ZH
	}
	return t.EN
}

// For returns the message in the language of ctx's caller.
func (t Text) For(ctx context.Context) string { return t.In(CallerOf(ctx).Language) }

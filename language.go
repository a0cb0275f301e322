package kaopu

import (
	"github.com/kaopu-go/kaopu/core"
)

// A Language is a BCP 47 tag, such as "en", "zh-TW" or "de". A model answers in any
// language. Kaopu's own phrases fall back to English. See [core.Language].
type Language = core.Language

// The languages of Kaopu's own phrases.
const (
	Chinese = core.Chinese
	English = core.English
)

// Text is one message in Chinese and English, as ZH and EN. Its For method picks the caller's.
type Text = core.Text

// Phrases are the sentences that code says to people, by key. See [core.Phrases] for their
// format and methods.
type Phrases = core.Phrases

// MustPhrases reads embedded files of phrases, on first use. It panics then if one is malformed.
func MustPhrases(files ...[]byte) Phrases { return core.MustPhrases(files...) }

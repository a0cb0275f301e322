package text

import (
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// FoldWidth returns s with full-width letters, digits and punctuation at normal width. It keeps case, accents and script.
func FoldWidth(s string) string { return width.Fold.String(s) }

// FoldForms is [FoldWidth] that also spells out every other variant form, such as ﬁ, ㎏ and ². It is for matching only,
// since it turns 10⁸ into 108.
func FoldForms(s string) string { return norm.NFKC.String(s) }

// Compose joins each letter with its combining accents, so that text which looks the same is stored the same.
func Compose(s string) string { return norm.NFC.String(s) }

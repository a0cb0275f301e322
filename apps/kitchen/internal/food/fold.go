package food

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
)

//go:embed folds.txt
var foldsText string

// folding maps each rune of the Basic Multilingual Plane that folds to another, and holds 0 for the rest.
type folding [1 << 16]uint16

var folds = sync.OnceValue(func() *folding {
	f := new(folding)
	_, pairs, _ := strings.Cut(foldsText, "\n")
	for pair := range strings.FieldsSeq(pairs) {
		r := []rune(pair)
		f[r[0]], f[unicode.ToUpper(r[0])] = uint16(r[1]), uint16(r[1])
	}
	const fullWidth = '！' - '!'
	for r := '!'; r <= '~'; r++ {
		f[r], f[r+fullWidth] = uint16(unicode.ToLower(r)), uint16(unicode.ToLower(r))
	}
	f['\u3000'], f['\u00a0'], f['\t'] = ' ', ' ', ' '
	return f
})

// Fold returns r as names are compared: lower case, half width, without an accent, and Simplified.
// It knows the Traditional characters of food names and of everyday talk about meals.
func Fold(r rune) rune { return folds().of(r) }

func (f *folding) of(r rune) rune {
	if uint32(r) < uint32(len(f)) && f[r] != 0 {
		return rune(f[r])
	}
	return r
}

// inName is of, with a hyphen read as a space.
func (f *folding) inName(r rune) rune {
	if r = f.of(r); r == '-' {
		return ' '
	}
	return r
}

// key returns name as the table stores it.
func key(name string) string {
	return strings.Join(strings.Fields(strings.Map(folds().inName, name)), " ")
}

func isLatin(folded rune) bool { return 'a' <= folded && folded <= 'z' }

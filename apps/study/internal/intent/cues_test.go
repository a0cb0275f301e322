package intent

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestCuesHideNoMatch(t *testing.T) {
	for name := range cues() {
		texts := rapid.StringMatching(strings.ReplaceAll(expand("<"+name+">"), `\b`, ""))
		for seed := range 150 {
			if text := texts.Example(seed); !cued(name, text) {
				t.Errorf("%s matches %q, which has no cue", name, text)
				break
			}
		}
	}
}

func TestFoldingKeepsTheVocabularysOwnCharacters(t *testing.T) {
	for name, pattern := range vocabulary() {
		for _, r := range pattern {
			if unicode.Is(unicode.Han, r) && FoldRune(r) != r {
				t.Errorf("%s has %c, which is folded to %c", name, r, FoldRune(r))
			}
		}
	}
}

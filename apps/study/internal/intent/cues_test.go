package intent

import (
	"strings"
	"testing"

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

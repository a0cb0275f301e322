package seal

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestSealedTextOpensWithItsKeyAndNoOther(t *testing.T) {
	const id = "0123456789abcdefghjk"
	key := NewKey(id)
	with := func(k Key) *Opener { return &Opener{Find: func(string) (Key, error) { return k, nil }} }
	for _, text := range []string{"花生", `I have "gout" \ 100%`, "line\nbreak", opening + "not a marker" + closing} {
		marker := key.Seal(text)
		data, err := json.Marshal([]string{"no " + marker + "!"})
		var opened []string
		if err = errors.Join(err, json.Unmarshal(with(key).JSON(data), &opened)); err != nil || opened[0] != "no "+text+"!" {
			t.Errorf("%q opens in JSON as %q, %v", text, opened, err)
		}
		if strings.Contains(marker, text) || marker != key.Seal(text) || with(key).Text(marker) != text || with(key).Erased(marker) {
			t.Errorf("%q has the marker %q", text, marker)
		}
		for _, wrong := range []Key{{}, NewKey(id)} {
			if got := with(wrong).Text(marker); got != Deleted || !with(wrong).Erased(marker) {
				t.Errorf("the wrong key opens %q", got)
			}
		}
	}
}

// Package claims holds the kitchen's statements that need evidence.
package claims

import (
	_ "embed"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

//go:embed pantry.txt
var pantryList string

var pantryWording = sync.OnceValue(func() func(string) bool { return kaopu.Wording(pantryList) })

// withPlainFoods puts "rice" or "肉" in place of each food in the food table, so
// that the list need name only the words that the table lacks.
func withPlainFoods(sentence string) string {
	var out strings.Builder
	from := 0
	for _, match := range food.Scan(sentence) {
		plain := "肉"
		if sentence[match.Start] < utf8.RuneSelf {
			plain = "rice"
		}
		if !strings.EqualFold(sentence[match.Start:match.End], "stock") { // Far more often it is what the pantry holds.
			out.WriteString(sentence[from:match.Start] + plain)
			from = match.End
		}
	}
	return out.String() + sentence[from:]
}

// Saved reports whether a sentence makes the claim [kaopu.Saved], also in the looser ways that meals are spoken of.
func Saved(sentence string) bool { return makes(sentence, savedKind, weights()) }

// makes reports whether a sentence makes a kind of claim, by its patterns or else by some weights.
func makes(sentence string, kind int, weights map[string]scores) bool {
	if kind == savedKind && kaopu.Saved.Made(sentence) || kind == pantryKind && pantryWording()(withPlainFoods(sentence)) {
		return true
	}
	return resembles(sentence, kind, weights)
}

// Pantry is the claim that something is, or is not, at home. Its replacement
// holds both when the pantry was not read and when reading it failed.
var Pantry = &kaopu.Claim{
	Name: "pantry",
	Made: func(sentence string) bool { return makes(sentence, pantryKind, weights()) },
	Instead: kaopu.Text{
		ZH: "我这次没有读到家里的库存，所以不确定家里有什么。",
		EN: "I don't have a current reading of your pantry, so I can't say what is at home.",
	},
}

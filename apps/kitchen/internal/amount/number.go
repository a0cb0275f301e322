package amount

import (
	"math/big"
	"strings"

	"github.com/kaopu-go/kaopu/text"
)

// numberAt reads the number that opens s, where "a" and "an" are 1.
func numberAt(s string) (text.Number, bool) {
	if n, ok := text.NumberAt(s); ok {
		// "Zero sugar cola" is a name.
		return n, !n.Spelled || n.Value.Sign() > 0
	}
	if n := (WordList{"a", "an"}).Prefix(s); n > 0 && strings.HasPrefix(s[n:], " ") {
		return text.Number{End: n, Value: big.NewRat(1, 1), Spelled: true}, true
	}
	return text.Number{}, false
}

func countsPieces(s string) bool {
	_, n := unitAt(s)
	return n > 0 && !isLetter(s[0])
}

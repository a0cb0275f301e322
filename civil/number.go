package civil

import "github.com/kaopu-go/kaopu/text"

// Number is a whole number that a text names.
type Number struct {
	Start, End int // byte offsets in the text
	Value      int
}

// FindNumbers returns the exact whole numbers among those that [text.FindNumbers] finds.
func FindNumbers(s string) []Number {
	var found []Number
	for _, n := range text.FindNumbers(s) {
		if value, ok := n.Int(); ok && (!n.Ordinal || !n.Spelled || text.HasHan(s[n.Start:n.End])) {
			found = append(found, Number{n.Start, n.End, value})
		}
	}
	return found
}

package amount

import (
	"math/big"
	"regexp"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/text"
)

// A Notation is what a file has shown of how it writes numbers. It decides whether "1.250" is 1.25 or 1250.
// The zero Notation has seen nothing.
type Notation struct {
	point, comma bool // seen as a decimal mark
	padded       bool // decimals are filled to three places with zeros, as programs write them: "0.500"
}

// Observe takes in the numbers of one more text of the file.
func (w *Notation) Observe(s string) {
	s = narrow(s)
	for _, n := range text.FindNumbers(s) {
		mark, written := n.DecimalMark, s[n.Start:n.End]
		if n.Other != nil && thousandfold(n).Cmp(mostGrams) > 0 {
			mark = markOf(written)
		}
		w.point, w.comma = w.point || mark == '.', w.comma || mark == ','
		if at := strings.LastIndexByte(written, byte(mark)); at >= 0 && len(written)-at == len(".500") && strings.HasSuffix(written, "0") {
			w.padded = true
		}
	}
}

// Consistent reports whether the file has shown one decimal mark and not the other.
func (w Notation) Consistent() bool { return w.point != w.comma }

// mostGrams is the largest number of grams or milliliters that a household is believed to write.
var mostGrams = big.NewRat(50_000, 1)

func markOf(written string) rune {
	if strings.Contains(written, ",") {
		return ','
	}
	return '.'
}

// thousandfold returns the larger reading of a number that has two.
func thousandfold(n text.Number) *big.Rat {
	if n.Value.Cmp(n.Other) > 0 {
		return n.Value
	}
	return n.Other
}

// choose returns the value of a number that has two readings, or nil if the file and the unit leave it in doubt.
func (w Notation) choose(n text.Number, written string, unit Unit) *big.Rat {
	mark, large := markOf(written), thousandfold(n)
	small := new(big.Rat).Quo(large, big.NewRat(1000, 1))
	isDecimal := mark == '.' && w.point || mark == ',' && w.comma
	isThousands := !isDecimal && (w.point || w.comma)
	switch {
	case large.Cmp(mostGrams) > 0 && !isThousands, isDecimal && w.padded && w.Consistent():
		return small
	case unit == Gram || unit == Milliliter || unit == "mg":
		// Nobody weighs to a thousandth of a gram by hand, so a decimal reading needs more proof than the mark.
		if isThousands || small.IsInt() || mark == ',' && !isDecimal {
			return large
		}
	case unit.Measured():
		// Nor does a home hold a thousand kilograms, or cups.
		return small
	case isThousands:
		return large
	case isDecimal && w.Consistent(), mark == '.' && !strings.HasSuffix(written, "0"):
		return small
	}
	return nil
}

// A Doubt is a number that could not be read without guessing.
type Doubt struct {
	Written  string
	Readings [2]string // each written so that it has no other
}

// Settle rewrites each number of s that has two readings, such as "1.000", so that it has one. The number is in the
// unit that follows it, or else in unit. Settle leaves those that stay in doubt, and returns them.
// With no unit, it leaves alone a number that none follows.
func (w Notation) Settle(s string, unit Unit) (string, []Doubt) {
	var out strings.Builder
	var doubts []Doubt
	done := 0
	for _, n := range text.FindNumbers(s) {
		if n.Other == nil {
			continue
		}
		written, in := s[n.Start:n.End], unit
		if following, ok := unitAfter(s[n.End:]); ok {
			in = following
		}
		if in == "" {
			continue
		}
		if value := w.choose(n, narrow(written), in); value != nil {
			out.WriteString(s[done:n.Start] + Unambiguous(exact(value)))
			done = n.End
		} else {
			doubts = append(doubts, DoubtOf(n, written))
		}
	}
	return out.String() + s[done:], doubts
}

// DoubtOf describes a number that has an Other reading.
func DoubtOf(n text.Number, written string) Doubt {
	return Doubt{written, [2]string{Unambiguous(exact(n.Value)), Unambiguous(exact(n.Other))}}
}

var rangeEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ ?(?:[-–~至到]|to) ?[\d.,]+`) })

// unitAfter returns the unit that follows a number, or that follows the range which the number opens.
func unitAfter(rest string) (Unit, bool) {
	rest = narrow(rest[:min(len(rest), 60)])
	unit, n := unitAt(strings.TrimLeft(rest[len(rangeEnd().FindString(rest)):], " "))
	return unit, n > 0
}

// Unambiguous adds a zero to a number with a decimal point and three decimals, which could be read as thousands.
func Unambiguous(number string) string {
	if n, ok := text.ParseNumber(number); ok && n.Other != nil {
		return number + "0"
	}
	return number
}

var (
	// A web page that loses the space or the small type of "1 1/2" shows "11/2".
	runTogether = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^\d./])(([1-9])(1/[2348]|2/3|3/[48]))(?:\D|$)`)
	})
	// "1 500 g" is a weight in French, and one thing of 500 g in English.
	spacedThousands = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^\d./,])(([1-9]) ([1-9]\d\d)) ?(?:g|ml)\b\.? ?`)
	})
)

// SettleLine is [Notation.Settle] for an ingredient line, in which a lost or added space can also change a number.
func (w Notation) SettleLine(line string) (string, []Doubt) {
	line, doubts := w.Settle(line, Piece)
	if m := runTogether().FindStringSubmatch(line); m != nil {
		top, _ := text.ParseNumber(m[1])
		units := new(big.Int).Quo(top.Value.Num(), top.Value.Denom())
		part := new(big.Rat).Sub(top.Value, new(big.Rat).SetInt(units))
		doubts = append(doubts, Doubt{m[1], [2]string{m[2] + " " + m[3], strings.TrimSuffix(units.String()+" "+part.RatString(), " 0")}})
	}
	if at := spacedThousands().FindStringSubmatchIndex(line); at != nil {
		count, size := line[at[4]:at[5]], line[at[6]:at[7]]
		switch pack, _ := unitAt(line[at[1]:]); {
		case pack != "":
		case w.comma:
			line = line[:at[2]] + count + size + line[at[3]:]
		default:
			doubts = append(doubts, Doubt{line[at[2]:at[3]], [2]string{count + size, count + " x " + size}})
		}
	}
	return line, doubts
}

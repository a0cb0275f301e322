package text

import (
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Number is a number as a text writes it. It has no sign.
type Number struct {
	Start, End int // byte offsets in the text
	Value      *big.Rat

	// UpTo is the top of a rough number, such as 4 for 三四 and 19 for 十几. It is nil for an exact one.
	UpTo *big.Rat
	// Other is the second reading of a number whose one mark may be a decimal mark or may separate thousands, and nil
	// for the rest. Value follows Chinese and English usage, so "1.250" has the Value 1.25 and the Other 1250.
	Other *big.Rat
	// DecimalMark is the decimal mark, '.' or ',', that the number proves its writer to use. It is ',' for both "1,5"
	// and "1.000.000", and zero for a number that proves nothing.
	DecimalMark rune

	Ordinal bool // third, 15th, 第三
	Spelled bool // written in words or Chinese numerals
}

// Int returns the value of a number that is exact, whole and at most a billion.
func (n Number) Int() (int, bool) {
	if n.Value == nil || n.UpTo != nil || !n.Value.IsInt() || n.Value.Cmp(big.NewRat(1e9, 1)) > 0 {
		return 0, false
	}
	return int(n.Value.Num().Int64()), true
}

// ParseNumber reads s as one number, and fails if anything but white space stands beside it.
func ParseNumber(s string) (Number, bool) {
	rest := strings.TrimLeftFunc(s, unicode.IsSpace)
	n, ok := NumberAt(rest)
	if !ok || strings.TrimSpace(rest[n.End:]) != "" {
		return Number{}, false
	}
	n.Start = len(s) - len(rest)
	n.End += n.Start
	return n, true
}

// NumberAt reads the whole of the number that opens s, in any case, width or script. It reads
//
//   - digits: 12, 1.5, 1,5, 1,000, 1.000,5, 1/2, 1 1/2, 1½, 15th, 2 dozen and 1.5万;
//   - English: twenty-five, a hundred and five, a dozen, a couple, half, two thirds, one and a half and twenty-first;
//   - Chinese: 两, 俩, 半, 十二, 一百零五, 二百五, 一点五, 四分之一, 二〇二七, 三四, 十几 and 第三.
//
// A lone "a" is not a number. NumberAt does not know that the 五 of 五花肉 counts nothing.
func NumberAt(s string) (Number, bool) {
	n := readNumber(s, 0)
	if n.Value == nil {
		return Number{}, false
	}
	return n, true
}

// FindNumbers returns the numbers in s, in order, as NumberAt reads them. It never returns part of one: neither a word
// such as "often" nor a run such as "1.2.3" holds a number.
func FindNumbers(s string) []Number {
	var found []Number
	inWord := false
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		r = FoldRune(r)
		// Straight after a number, 两 is a weight.
		isUnit := r == '两' && len(found) > 0 && found[len(found)-1].End == at
		if !isUnit && (!inWord || !isLetter(r) && r != '.') {
			n := readNumber(s, at)
			if n.Value != nil {
				found = append(found, n)
			}
			size = max(size, n.End-at)
		}
		inWord = isLetter(r)
		at += size
	}
	return found
}

// readNumber reads the number at an offset. A run of numerals that makes no number has an End but no Value.
func readNumber(s string, at int) Number {
	c := cursor{s, at}
	var n Number
	switch r := c.peek(); {
	case isDigit(r) || r == '.' || isFractionSign(r):
		n = c.digits()
	case isLetter(r):
		n = c.english()
	case r == '第':
		c.next()
		c.spaces()
		if isDigit(c.peek()) {
			n = Number{Value: c.integer()}
		} else {
			n = c.chinese()
		}
		if n.Ordinal = true; n.Value == nil || !n.Value.IsInt() {
			return Number{}
		}
	default:
		n = c.chinese()
	}
	n.Start, n.End = at, c.at
	return n
}

// cursor reads a text one folded character at a time. Copying it saves its place.
type cursor struct {
	text string
	at   int
}

// peek returns the next character, or zero at the end. A Chinese comma is not folded, as it never stands in a number.
func (c cursor) peek() rune {
	r, size := utf8.DecodeRuneInString(c.text[c.at:])
	switch {
	case size == 0:
		return 0
	case r == '，' || r == thinSpace || r == narrowSpace:
		return r
	}
	return FoldRune(r)
}

func (c *cursor) next() rune {
	r := c.peek()
	_, size := utf8.DecodeRuneInString(c.text[c.at:])
	c.at += size
	return r
}

// take moves past s if it comes next.
func (c *cursor) take(s string) bool {
	ahead := *c
	for _, r := range s {
		if ahead.next() != r {
			return false
		}
	}
	*c = ahead
	return true
}

// spaces moves past up to three spaces, and reports whether there were any.
func (c *cursor) spaces() bool {
	start := c.at
	for i := 0; i < 3 && (c.peek() == ' ' || c.peek() == thinSpace || c.peek() == narrowSpace); i++ {
		c.next()
	}
	return c.at > start
}

const thinSpace, narrowSpace = '\u2009', '\u202f'

func isDigit(r rune) bool  { return '0' <= r && r <= '9' }
func isLetter(r rune) bool { return r < 0x250 && unicode.IsLetter(r) }

func whole(n int64) *big.Rat { return new(big.Rat).SetInt64(n) }

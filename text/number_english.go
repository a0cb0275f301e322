package text

import (
	"math/big"
	"strings"
)

// numberWord is an English word for a number below a hundred.
type numberWord struct {
	value   int64
	ordinal bool
}

var numberWords = func() map[string]numberWord {
	words := map[string]numberWord{}
	add := func(first, step int64, ordinal bool, names string) {
		for i, name := range strings.Fields(names) {
			words[name] = numberWord{first + step*int64(i), ordinal}
		}
	}
	add(0, 1, false, "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	add(1, 1, true, "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth")
	add(20, 10, false, "twenty thirty forty fifty sixty seventy eighty ninety")
	add(20, 10, true, "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth")
	return words
}()

var (
	scaleWords   = map[string]int64{"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}
	denominators = map[string]int64{
		"half": 2, "halves": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4, "fourth": 4, "fourths": 4,
		"fifth": 5, "fifths": 5, "sixth": 6, "sixths": 6, "eighth": 8, "eighths": 8, "tenth": 10, "tenths": 10,
	}
)

// word moves past the letters that come next. It gives up after more letters than any number word has.
func (c *cursor) word() string {
	start := c.at
	for n := 0; n < 16 && isLetter(c.peek()); n++ {
		c.next()
	}
	return Fold(c.text[start:c.at])
}

// nextWord is word, after a space or a hyphen if there is one.
func (c *cursor) nextWord() string {
	if !c.spaces() {
		c.take("-")
	}
	return c.word()
}

// takeWord moves past the next word if it is one of words.
func (c *cursor) takeWord(words ...string) bool {
	ahead := *c
	next := ahead.nextWord()
	for _, word := range words {
		if next == word {
			*c = ahead
			return true
		}
	}
	return false
}

// english reads a number in English words. It stays in place if there is none.
func (c *cursor) english() Number {
	start := *c
	first := start.word()
	if _, ok := numberWords[first]; !ok && scaleWords[first] == 0 && denominators[first] == 0 && first != "a" && first != "an" {
		return Number{}
	}
	if part := c.spelledFraction(); part != nil {
		if ahead := *c; ahead.takeWord("a") && ahead.takeWord("dozen") {
			*c = ahead
			part.Mul(part, whole(12))
		}
		return c.multiplied(Number{Value: part, Spelled: true})
	}
	if ahead := *c; ahead.takeWord("a") && ahead.takeWord("couple") {
		*c = ahead
		return c.multiplied(Number{Value: whole(2), Spelled: true})
	}
	value, ordinal, ok := c.spelledInteger()
	if !ok {
		return Number{}
	}
	n := Number{Value: whole(value), Ordinal: ordinal, Spelled: true}
	if ordinal {
		return n
	}
	if part := c.addedFraction(); part != nil {
		n.Value.Add(n.Value, part)
	} else if ahead := *c; ahead.takeWord("point") {
		for place := int64(10); place <= 1e6; place *= 10 {
			digit, ok := numberWords[ahead.nextWord()]
			if !ok || digit.ordinal || digit.value > 9 {
				break
			}
			*c = ahead
			n.Value.Add(n.Value, big.NewRat(digit.value, place))
		}
	}
	return c.multiplied(n)
}

// spelledFraction reads "half", "a quarter" and "two thirds". It returns nil, and stays in place, for anything else.
func (c *cursor) spelledFraction() *big.Rat {
	ahead := *c
	first := ahead.word()
	if first == "half" || first == "quarter" {
		*c = ahead
		return big.NewRat(1, denominators[first])
	}
	count := numberWords[first]
	if first == "a" || first == "an" {
		count.value = 1
	}
	if count.value == 0 || count.value > 9 || count.ordinal {
		return nil
	}
	parts := denominators[ahead.nextWord()]
	// "Two halves" and "four quarters" count pieces.
	if count.value >= parts {
		return nil
	}
	*c = ahead
	return big.NewRat(count.value, parts)
}

// spelledInteger reads "twenty-five", "a dozen" and "two thousand three hundred and first".
func (c *cursor) spelledInteger() (value int64, ordinal, ok bool) {
	ahead := *c
	ahead.takeWord("a")
	if scaled := ahead; scaleWords[scaled.nextWord()] > 0 {
		*c, value = ahead, 1
	} else if value, ordinal, ok = c.belowHundred(); !ok {
		return 0, false, false
	}
	var total int64
	for limit := int64(1e9); !ordinal; {
		ahead = *c
		scale := scaleWords[ahead.nextWord()]
		switch {
		case scale == 100 && 0 < value && value < 100:
			value *= 100
		case scale >= 1000 && scale < limit && value > 0:
			total, value, limit = total+value*scale, 0, scale
		default:
			return total + value, false, true
		}
		*c = ahead
		ahead.takeWord("and")
		if fraction := ahead; fraction.spaces() && fraction.spelledFraction() != nil {
			continue
		}
		if rest, last, ok := ahead.belowHundred(); ok {
			*c, value, ordinal = ahead, value+rest, last
		}
	}
	return total + value, true, true
}

func (c *cursor) belowHundred() (value int64, ordinal, ok bool) {
	ahead := *c
	first, ok := numberWords[ahead.nextWord()]
	if !ok {
		return 0, false, false
	}
	*c = ahead
	if units := numberWords[ahead.nextWord()]; first.value >= 20 && !first.ordinal && 0 < units.value && units.value < 10 {
		*c = ahead
		return first.value + units.value, units.ordinal, true
	}
	return first.value, first.ordinal, true
}

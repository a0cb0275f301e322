package civil

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// Number is a whole number that a text names.
type Number struct {
	Start, End int // byte offsets in the text
	Value      int
}

// FindNumbers returns the whole numbers in text, in digits of either width, Chinese numerals or English words.
// It leaves out decimals and numbers over a million, and does not know that the 五 of 五花肉 counts nothing.
func FindNumbers(text string) []Number {
	var found []Number
	for _, m := range matches("number", fold(text)) {
		if n := value(m.groups["n"]); n >= 0 {
			found = append(found, Number{m.start, m.end, n})
		}
	}
	return found
}

// Period is a length of time in whole days that a text names: "3 天", "两周", "a fortnight".
type Period struct {
	Start, End int // byte offsets in the text
	Days       int // a month counts as 30
}

// FindPeriods returns the lengths of time that text names, in order. "第3天" and "two hours a day" name none.
func FindPeriods(text string) []Period {
	var found []Period
	for _, m := range matches("period", fold(text)) {
		if n := m.count(); n >= 0 {
			found = append(found, Period{m.start, m.end, n * m.unit()})
		}
	}
	return found
}

// count is the number in the match, 1 if there is none, or -1 if it is too large.
func (m match) count() int {
	if n, ok := m.groups["n"]; ok {
		return value(n)
	}
	return 1
}

func (r rule) unit() int {
	n, _ := strconv.Atoi(r.arg)
	return n
}

const maxNumber = 1_000_000

// value reads a cardinal or ordinal that the grammar matched. It returns -1 for one over maxNumber.
func value(s string) int {
	s = width.Fold.String(s)
	n := -1
	switch {
	case s == "":
	case s[0] <= '9':
		n, _ = strconv.Atoi(strings.TrimRight(s, "stndrh"))
	case s[0] <= 'z':
		n = englishValue(s)
	case len(s) <= 8*len("一"):
		n = chineseValue(s)
	}
	if n > maxNumber {
		return -1
	}
	return n
}

var (
	cardinals = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	ordinals  = strings.Fields("zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth")
	tens      = strings.Fields("twent thirt fort fift sixt sevent eight ninet")
)

func englishValue(s string) int {
	switch strings.TrimSuffix(s, " of") {
	case "a", "an":
		return 1
	case "a couple":
		return 2
	case "half a dozen":
		return 6
	case "a dozen", "dozen":
		return 12
	}
	n := 0
	for _, word := range strings.Fields(strings.ReplaceAll(s, "-", " ")) {
		if i := max(slices.Index(cardinals, word), slices.Index(ordinals, word)); i >= 0 {
			n += i
		} else if word == "hundred" {
			n = max(n, 1) * 100
		} else if i := slices.Index(tens, strings.TrimSuffix(strings.TrimSuffix(word, "y"), "ieth")); i >= 0 {
			n += 20 + 10*i
		}
	}
	return n
}

var numerals = map[rune]int{
	'一': 1, '二': 2, '两': 2, '俩': 2, '三': 3, '仨': 3, '四': 4, '五': 5, '六': 6, '七': 7, '八': 8, '九': 9,
	'十': 10, '廿': 20, '百': 100, '千': 1000,
}

// chineseValue reads 二十三, 一百零五 and 一百五. Of a rough number such as 三四 it gives the larger.
func chineseValue(s string) int {
	total, digit, place := 0, 0, 1
	for _, r := range s {
		switch n := numerals[r]; {
		case n >= 10:
			total, digit, place = total+max(digit, 1)*n, 0, max(n/10, 1)
			if r == '廿' {
				place = 1
			}
		case n == 0:
			place = 1
		default:
			digit = n
		}
	}
	return total + digit*place
}

package text

import (
	"math/big"
	"slices"
	"strings"
)

var (
	hanDigits = map[rune]int64{'零': 0, '〇': 0, '一': 1, '二': 2, '两': 2, '三': 3, '四': 4, '五': 5, '六': 6, '七': 7, '八': 8, '九': 9}
	hanPlaces = map[rune]int64{'十': 10, '百': 100, '千': 1000, '万': 10_000}
)

// counters are the measure words after which 一两 means "one or two". Before anything else it is a weight.
const counters = "个只天周人位次回根颗粒片勺匙块条斤盒瓶袋包把瓣张碗杯罐道顿章节课题年月小分滴段朵棵枚头份"

// chinese reads a number in Chinese numerals.
func (c *cursor) chinese() Number {
	switch {
	case c.take("半") || c.take("一半"):
		return Number{Value: big.NewRat(1, 2), Spelled: true}
	case c.take("俩"):
		return Number{Value: whole(2), Spelled: true}
	case c.take("仨"):
		return Number{Value: whole(3), Spelled: true}
	}
	if value := c.hanFraction(); value != nil {
		return Number{Value: value, Spelled: true}
	}
	run := c.hanRun()
	low, high, ok := hanRange(run)
	if !ok {
		return Number{}
	}
	n := Number{Value: whole(low), Spelled: true}
	place := hanPlaces[run[len(run)-1]]
	ahead := *c
	switch {
	case high != low:
		n.UpTo = whole(high)
	case place > 0 && (c.take("几") || c.take("多")):
		n.UpTo = whole(low + place - 1)
	case place > 0 && c.take("来"): // 十来个 is about ten.
		n.UpTo = whole(low + place/5)
	case ahead.take("又"):
		if part := ahead.hanFraction(); part != nil {
			*c = ahead
			n.Value.Add(n.Value, part)
		}
	case ahead.take("点"):
		// 三点十五 is a time of day.
		if decimals, ok := digitByDigit(ahead.hanRun()); ok {
			*c = ahead
			n.Value.Add(n.Value, decimal("", decimals))
		}
	}
	return n
}

// hanFraction reads 四分之一. It returns nil, and stays in place, for anything else.
func (c *cursor) hanFraction() *big.Rat {
	ahead := *c
	bottom, ok := int64(100), ahead.take("百")
	if !ok {
		bottom, ok = hanInteger(ahead.hanRun())
	}
	if !ok || bottom == 0 || !ahead.take("分之") {
		return nil
	}
	top, ok := hanInteger(ahead.hanRun())
	if !ok {
		return nil
	}
	*c = ahead
	return big.NewRat(top, bottom)
}

// hanRun moves past the numerals that come next. It stops before a 两 or a 千 that is a unit, as in 二两 and 三千克.
func (c *cursor) hanRun() []rune {
	var run []rune
	for {
		ahead := *c
		r := ahead.next()
		_, digit := hanDigits[r]
		switch next := ahead.peek(); {
		case r == '廿':
			run, r = append(run, '二'), '十'
		case r == '卅':
			run, r = append(run, '三'), '十'
		case r == '两' && len(run) > 0:
			if hanPlaces[next] < 100 && (len(run) > 1 || run[0] != '一' || !strings.ContainsRune(counters, next)) {
				return run
			}
		case r == '千' && strings.ContainsRune("克卡米", next):
			return run
		case !digit && (hanPlaces[r] == 0 || len(run) == 0 && r != '十'):
			return run
		}
		*c, run = ahead, append(run, r)
	}
}

// hanRange reads a whole number, or a rough one in which two digits in a row are alternatives: 三四, 十五六, 二三十.
func hanRange(run []rune) (low, high int64, ok bool) {
	if len(run) > maxDigits {
		return 0, 0, false
	}
	if n, ok := hanInteger(run); ok {
		return n, n, true
	}
	if digits, ok := digitByDigit(run); ok && (len(run) > 3 || strings.Contains(digits, "0")) {
		n := decimal(digits, "").Num().Int64()
		return n, n, true
	}
	for i := 1; i < len(run); i++ {
		if first := hanDigits[run[i-1]]; first > 0 && hanDigits[run[i]] == first+1 {
			low, lowOK := hanInteger(slices.Concat(run[:i], run[i+1:]))
			high, highOK := hanInteger(slices.Concat(run[:i-1], run[i:]))
			return low, high, lowOK && highOK
		}
	}
	return 0, 0, false
}

// digitByDigit reads numerals that have no words for places: 二〇二七.
func digitByDigit(run []rune) (string, bool) {
	if len(run) == 0 || len(run) > maxDigits {
		return "", false
	}
	var digits []byte
	for _, r := range run {
		n, ok := hanDigits[r]
		if !ok {
			return "", false
		}
		digits = append(digits, '0'+byte(n))
	}
	return string(digits), true
}

// hanInteger reads 十二, 一百零五 and 三万五千. A last digit takes the next place down, so 二百五 is 250.
func hanInteger(run []rune) (int64, bool) {
	var myriads, total, digit int64
	limit, last := int64(10_000), int64(1) // the place that the next must be below, and the place of a last digit
	for i, r := range run {
		switch place := hanPlaces[r]; {
		case place == 10_000 && myriads == 0:
			myriads, total, digit, limit, last = (total+digit)*place, 0, 0, place, place/10
		case place >= limit || place == 0 && digit > 0:
			return 0, false
		case place > 0:
			total, digit, limit, last = total+max(digit, 1)*place, 0, place, place/10
		case hanDigits[r] == 0:
			if last = 1; i == 0 && len(run) > 1 {
				return 0, false
			}
		default:
			digit = hanDigits[r]
		}
	}
	return myriads + total + digit*last, len(run) > 0
}

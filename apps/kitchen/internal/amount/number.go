package amount

import (
	"math/big"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A numeral is a number as it was written.
type numeral struct {
	value *big.Rat
	upTo  *big.Rat // for 两三 and the like
	size  int      // in bytes; 0 if there is no number
	spelt bool     // in words or Chinese numerals
}

func numeralAt(s string) numeral {
	if s == "" {
		return numeral{}
	}
	if isLetter(s[0]) {
		return englishNumeral(s)
	}
	if n := digitNumeral(s); n.size > 0 {
		return n
	}
	return chineseNumeral(s)
}

const glyphs = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

var digitsPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:(\d{1,9})(?: +and +| *[&又] *| +|-))??(\d{1,4} ?/ ?\d{1,4}\b|\d{1,4}/\d{1,4})` +
		`|(?:(\d{1,9})[ -]?)?([` + glyphs + `])` +
		`|([1-9]\d{0,2}(?:,\d{3})+(?:\.\d{1,9})?|\d{1,9},\d{1,3}|\d{0,9}\.\d{1,12}|\d{1,9}))`)
})

// digitNumeral reads 2, 1.5, 1,5, 1,000, 1/2, 1 1/2, 1-1/2 and 1½.
func digitNumeral(s string) numeral {
	if r, _ := utf8.DecodeRuneInString(s); !isDigit(s[0]) && r != '.' && !strings.ContainsRune(glyphs, r) {
		return numeral{}
	}
	m := digitsPattern().FindStringSubmatch(s)
	if m == nil || len(s) > len(m[0]) && isDigit(s[len(m[0])]) {
		return numeral{}
	}
	if plain := m[5]; plain != "" {
		if _, last, _ := strings.Cut(plain, ","); len(last) < 3 || plain[0] == '0' {
			plain = strings.Replace(plain, ",", ".", 1)
		}
		return numeral{value: decimal(strings.ReplaceAll(plain, ",", "")), size: len(m[0])}
	}
	top, bottom, _ := strings.Cut(strings.ReplaceAll(fold(norm.NFKC.String(m[2]+m[4])), " ", ""), "/")
	if decimal(bottom).Sign() == 0 {
		return numeral{}
	}
	value := new(big.Rat).Quo(decimal(top), decimal(bottom))
	return numeral{value: value.Add(value, decimal(m[1]+m[3])), size: len(m[0])}
}

// decimal converts digits with at most one point. "" is 0.
func decimal(digits string) *big.Rat {
	n, _ := new(big.Rat).SetString("0" + digits)
	return n
}

var englishPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^([a-z]+)(?:[ -]([a-z]+))?`)
})

// englishNumeral reads "a", "two", "twenty-four", "half a", "two thirds of a" and "a couple of".
func englishNumeral(s string) numeral {
	v := words()
	m := englishPattern().FindStringSubmatch(s)
	first, second := strings.ToLower(m[1]), strings.ToLower(m[2])
	count, size := v.Numbers[first], len(first)
	if inWord(s, size) {
		return numeral{}
	}
	if (first == "a" || first == "an") && strings.HasPrefix(s[size:], " ") {
		count = 1
	}
	var value *big.Rat
	switch {
	case v.Parts[first] > 0:
		value = big.NewRat(1, v.Parts[first])
	case first == "dozen":
		value = big.NewRat(12, 1)
	case count == 0:
		return numeral{}
	case v.Parts[second] > 0:
		value, size = big.NewRat(count, v.Parts[second]), len(m[0])
	case second == "couple":
		value, size = big.NewRat(2, 1), len(m[0])
	case count >= 20 && v.Numbers[second] > 0:
		value, size = big.NewRat(count+v.Numbers[second], 1), len(m[0])
	default:
		return numeral{value: big.NewRat(count, 1), size: size, spelt: true}
	}
	return numeral{value: value, size: size, spelt: true}
}

const hanDigits = "零一二三四五六七八九"

var chinesePattern = sync.OnceValue(func() *regexp.Regexp {
	const digit, more = `[一二三四五六七八九]`, `[零一二三四五六七八九十百千]`
	return regexp.MustCompile(`^(?:(` + more + `{1,3})分之(` + digit + `)` +
		`|(一两|[两兩]三|二三|三四|四五|五六|六七|七八|八九)` +
		`|([零一二三四五六七八九十两兩俩仨]` + more + `{0,8})(?:点(` + more + `{1,3}))?|半)`)
})

// chineseNumeral reads 两, 十二, 二百五, 一点五, 半, 四分之一 and 两三.
func chineseNumeral(s string) numeral {
	if r, _ := utf8.DecodeRuneInString(s); !strings.ContainsRune(hanDigits+"十两兩俩仨半", r) {
		return numeral{}
	}
	m := chinesePattern().FindStringSubmatch(s)
	if m == nil {
		return numeral{}
	}
	n := numeral{size: len(m[0]), spelt: true}
	switch {
	case m[1] != "":
		if hanInteger(m[1]) <= 0 {
			return numeral{}
		}
		n.value = big.NewRat(hanInteger(m[2]), hanInteger(m[1]))
	case m[3] == "一两" && !countsPieces(s[n.size:]):
		n.value, n.size = big.NewRat(1, 1), len("一")
	case m[3] != "":
		low := hanInteger(string([]rune(m[3])[0]))
		n.value, n.upTo = big.NewRat(low, 1), big.NewRat(low+1, 1)
	case m[4] != "":
		if hanInteger(m[4]) < 0 {
			return numeral{}
		}
		n.value = big.NewRat(hanInteger(m[4]), 1)
		place := int64(1)
		for _, r := range m[5] {
			place *= 10
			n.value.Add(n.value, big.NewRat(hanInteger(string(r)), place))
		}
	default:
		n.value = big.NewRat(1, 2)
	}
	return n
}

func countsPieces(s string) bool {
	_, n := unitAt(s)
	return n > 0 && !isLetter(s[0])
}

// hanInteger returns the value of a whole number, or -1 for digits in a row (三七).
func hanInteger(s string) int64 {
	var total, digit, place int64
	for _, r := range strings.NewReplacer("两", "二", "兩", "二", "俩", "二", "仨", "三").Replace(s) {
		switch r {
		case '十', '百', '千':
			place = map[rune]int64{'十': 10, '百': 100, '千': 1000}[r]
			total, digit = total+max(digit, 1)*place, 0
		case '零':
			place = 0
		default:
			if digit > 0 {
				return -1
			}
			digit = int64(strings.IndexRune(hanDigits, r) / len("零"))
		}
	}
	// A last digit takes the next place down: 二百五 is 250.
	return total + digit*max(place/10, 1)
}

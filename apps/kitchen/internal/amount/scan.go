package amount

import (
	"math/big"
	"strings"
	"unicode/utf8"
)

// A span is an amount at a place in a text.
type span struct {
	start, end int
	amount     Amount
	size       string // the 小 of 一小块, the "heaped" of "1 heaped tsp"
	bare       bool   // no unit was written
	spelled    bool   // the number is in words
}

var (
	rangeMarks = WordList{"-", "–", "—", "~", "〜", "至", "到", "to", "or", "或"}
	halfMore   = WordList{"半", " and a half"}
	articles   = WordList{" of a", " of an", " a", " an", " of"}
	dozens     = WordList{"dozen", "打"}
	plusMarks  = WordList{"plus", "+", "and", "零"}
)

func skipSpaces(s string, i int) int {
	for i < len(s) && s[i] == ' ' {
		i++
	}
	return i
}

// scan returns the amounts of narrowed text, in order.
func scan(s string) []span {
	var spans []span
	for i := 0; i < len(s); {
		if inWord(s, i) && s[i] < utf8.RuneSelf || s[i] == ' ' {
			i++
			continue
		}
		if n := words().Names.Prefix(s[i:]); n > 0 && !inWord(s, i) {
			i += n
			continue
		}
		if opensNumber(s, i) {
			found, ok := spanAt(s, i)
			if ok {
				spans = append(spans, found)
			}
			if found.end > i {
				i = found.end
				continue
			}
		}
		_, n := utf8.DecodeRuneInString(s[i:])
		i += n
	}
	return spans
}

// opensNumber is false inside a word or a number, as in "B12", but not after the x of "eggs x3".
func opensNumber(s string, i int) bool {
	if i == 0 || s[i] >= utf8.RuneSelf {
		// A name may end in a numeral or two, as 三七 does. A longer run is not tried again at each of its characters.
		run := s[max(i-len("一二三"), 0):i]
		return len(run) < len("一二三") || strings.Trim(run, "零〇一二两三四五六七八九十百千万") != ""
	}
	if i > 1 && isDigit(s[i]) && s[i-1] == '.' && isDigit(s[i-2]) {
		return false
	}
	if s[i-1]|0x20 == 'x' && isDigit(s[i]) {
		return !inWord(s, i-1)
	}
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	return !isLatin(before) && !isDigit(s[i-1]) && before != '#' && before != '-'
}

// spanAt reads a range, a sum or a single amount. When it reports false, end
// still passes over a number that is no amount of food.
func spanAt(s string, start int) (span, bool) {
	first, ok := singleAt(s, start)
	if !ok {
		return first, false
	}
	next := skipSpaces(s, first.end)
	if n := rangeMarks.Prefix(s[next:]); n > 0 {
		if last, ok := singleAt(s, skipSpaces(s, next+n)); ok {
			first = first.through(last)
		} else if last.end > 0 && first.bare {
			return last, false
		}
	} else if first.amount.unit.Measured() {
		if last, ok := singleAt(s, skipSpaces(s, next+plusMarks.Prefix(s[next:]))); ok {
			first = first.plus(last, last.start > next)
		}
	}
	rest := strings.TrimLeft(s[first.end:], " -")
	if first.bare {
		// Chinese numerals count only before a unit: 五花肉 and 八角 are names.
		opening, _ := utf8.DecodeRuneInString(s[start:])
		inName := first.spelled && !isLetter(s[start]) && !strings.ContainsRune("俩仨", opening) && first.end-start < len(s)
		return first, !inName && words().NotAmounts.Prefix(rest) == 0
	}
	return first, !strings.HasPrefix(rest, "人") || strings.HasPrefix(rest, "人参")
}

// through joins "2-3 个", "10ml-15ml" and "500 g to 1 kg".
func (a span) through(b span) span {
	if a.bare {
		a.amount.unit = b.amount.unit
	}
	top, ok := b.amount.In(a.amount.unit, nil)
	if !ok {
		return a
	}
	b.start, b.amount = a.start, Between(a.amount.low, top.top(), a.amount.unit)
	return b
}

// plus joins "1 cup plus 2 tbsp", and without a mark "一斤二两" and "1 lb 4 oz".
func (a span) plus(b span, marked bool) span {
	pair := [2]Unit{a.amount.unit, b.amount.unit}
	sum, ok := a.amount.Add(b.amount, nil)
	if ok && (marked || pair == [2]Unit{"jin", "liang"} || pair == [2]Unit{"lb", "oz"}) {
		a.amount, a.end = sum, b.end
	}
	return a
}

// singleAt reads one number with its unit, if it has one.
func singleAt(s string, start int) (span, bool) {
	n, ok := numberAt(s[start:])
	if !ok {
		return span{}, false
	}
	end := start + n.End
	if n.Other != nil {
		unit, _ := unitAfter(s[end:])
		n.Value = Notation{}.choose(n, s[start:end], unit)
	}
	if n.Value == nil || n.Ordinal {
		return span{end: end}, false
	}
	dozen := dozens.Suffix(s[start:end]) > 0
	if !n.Value.IsInt() || n.Spelled {
		end += articles.Prefix(s[end:])
	}
	found := span{start: start, end: end, amount: New(n.Value, Piece), bare: !dozen, spelled: n.Spelled}
	if n.UpTo != nil {
		found.amount = Between(n.Value, n.UpTo, Piece)
	}
	at := skipSpaces(s, end)
	if k := dozens.Prefix(s[at:]); k > 0 {
		found.amount, found.end, found.bare = found.amount.Mul(big.NewRat(12, 1)), at+k, false
		return found, true
	}
	if strings.HasPrefix(s[end:], "-") {
		at = end + 1
	}
	unit, k := unitAt(s[at:])
	if size := words().Sizes.Prefix(s[at:]); k == 0 && size > 0 {
		found.size = s[at : at+size]
		at = skipSpaces(s, at+size)
		unit, k = unitAt(s[at:])
	}
	// One letter is no unit in "T-bone", nor in the oven's "180 C".
	if k == 0 || strings.HasPrefix(s[at+k:], "-bone") || s[at]|0x20 == 'c' && k <= len("c.") && unit == "cup" && n.Value.Cmp(big.NewRat(20, 1)) > 0 {
		found.size = ""
		return found, true
	}
	found.amount.unit, found.end, found.bare = unit, at+k, false
	if k := halfMore.Prefix(s[found.end:]); k > 0 && n.Value.IsInt() && halfEnds(s[found.end+k:]) {
		found.amount, found.end = New(n.Value.Add(n.Value, big.NewRat(1, 2)), unit), found.end+k
	}
	return found, true
}

// halfEnds tells the 半 of 一斤半 from that of 一斤半肥瘦 or 一盒半成品.
func halfEnds(rest string) bool {
	return !countsPieces(rest) && WordList{"肥", "成品", "熟", "干", "脱脂", "甜"}.Prefix(rest) == 0
}

// Parse reads text that is an amount and nothing else: "1.5", "一斤半", "约 500g", "1 1/2 cups".
func Parse(s string) (Amount, bool) {
	s = strings.TrimSpace(narrow(s))
	s = strings.TrimSpace(s[words().About.Prefix(s):])
	s = strings.TrimSpace(s[:len(s)-words().Trailers.Suffix(s)])
	if found, ok := spanAt(s, 0); ok && found.end == len(s) {
		return found.amount, true
	}
	return Amount{}, false
}

// splitAfter cuts s after each mark, except a comma between digits.
func splitAfter(s, marks string) []string {
	var parts []string
	start := 0
	for i, r := range s {
		inNumber := r == ',' && i > 0 && i+1 < len(s) && isDigit(s[i-1]) && isDigit(s[i+1])
		if strings.ContainsRune(marks, r) && !inNumber {
			parts = append(parts, s[start:i+utf8.RuneLen(r)])
			start = i + utf8.RuneLen(r)
		}
	}
	return append(parts, s[start:])
}

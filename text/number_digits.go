package text

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxDigits is the longest run of digits that is a number rather than a code.
const maxDigits = 18

// digits reads a number that opens with a digit, a decimal point or a sign such as ½.
func (c *cursor) digits() Number {
	if value := c.fraction(); value != nil {
		return c.multiplied(Number{Value: value})
	}
	groups, marks := c.digitGroups()
	if len(groups) > 1 {
		n := readMarks(groups, marks)
		if n.Value != nil {
			return c.multiplied(n)
		}
		return n
	}
	if groups[0] == "" || len(groups[0]) > maxDigits {
		return Number{}
	}
	n := Number{Value: decimal(groups[0], "")}
	ahead := *c
	if slices.Contains([]string{"st", "nd", "rd", "th"}, ahead.word()) {
		*c, n.Ordinal = ahead, true
		return n
	}
	if part := c.addedFraction(); part != nil {
		n.Value.Add(n.Value, part)
	}
	return c.multiplied(n)
}

// digitRun moves past all the digits that come next.
func (c *cursor) digitRun() string {
	var run []byte
	for isDigit(c.peek()) {
		run = append(run, byte(c.next()))
	}
	return string(run)
}

// integer reads a run of digits, or returns nil.
func (c *cursor) integer() *big.Rat {
	if run := c.digitRun(); run != "" && len(run) <= maxDigits {
		return decimal(run, "")
	}
	return nil
}

// digitGroups reads runs of digits and the marks between them. A mark that can only separate thousands is given as '_'.
func (c *cursor) digitGroups() (groups []string, marks []rune) {
	groups = []string{c.digitRun()}
	for {
		ahead := *c
		mark := ahead.next()
		if !strings.ContainsRune(".,' \u2009\u202f", mark) {
			return groups, marks
		}
		group := ahead.digitRun()
		switch {
		case group == "":
			return groups, marks
		case mark == ',' && len(groups) == 1 && len(group) != 3 && ahead.continuesList():
			return groups, marks
		case mark == ',' && len(groups) == 1 && len(group) != 3 && c.followsList(len(groups[0])):
			return groups, marks
		case mark != '.' && mark != ',':
			// After a plain space, only a leading zero tells "1 000 g" from "2 400 g cans".
			if len(group) != 3 || len(groups[0]) > 3 || slices.Contains(marks, '.') || mark == ' ' && group[0] != '0' && !slices.Contains(marks, '_') {
				return groups, marks
			}
			mark = '_'
		}
		*c, groups, marks = ahead, append(groups, group), append(marks, mark)
		if len(groups) > maxDigits {
			for isDigit(c.peek()) || c.peek() == mark {
				c.next()
			}
			return groups, marks
		}
	}
}

// continuesList reports whether a comma and a digit come next, as after the "1,2" of "1,2,3".
func (c cursor) continuesList() bool { return c.next() == ',' && isDigit(c.next()) }

// followsList reports whether a digit and a comma stand before the digits just read, as before the "2" of "1,2,3".
func (c cursor) followsList(digits int) bool {
	at := c.at - digits
	return at >= 2 && c.text[at-1] == ',' && isDigit(rune(c.text[at-2]))
}

// readMarks decides which marks separate thousands and which one begins the decimals.
func readMarks(groups []string, marks []rune) Number {
	last := len(marks) - 1
	if len(strings.Join(groups, "")) > 2*maxDigits {
		return Number{}
	}
	otherMark := map[rune]rune{'.': ',', ',': '.'}
	var n Number
	var grouped *big.Rat
	if inThousands(groups, marks) {
		grouped = decimal(strings.Join(groups, ""), "")
	}
	if marks[last] != '_' && (last == 0 || marks[0] != marks[last] && inThousands(groups[:last+1], marks[:last])) {
		n = Number{Value: decimal(strings.Join(groups[:last+1], ""), groups[last+1]), DecimalMark: marks[last]}
	}
	switch {
	case grouped == nil:
		return n
	case n.Value == nil:
		return Number{Value: grouped, DecimalMark: otherMark[marks[0]]}
	case marks[0] == ',':
		return Number{Value: grouped, Other: n.Value}
	}
	return Number{Value: n.Value, Other: grouped}
}

// inThousands reports whether all the marks could separate thousands.
func inThousands(groups []string, marks []rune) bool {
	return groups[0] != "" && len(groups[0]) <= 3 && groups[0][0] != '0' &&
		!slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 }) &&
		!slices.ContainsFunc(marks, func(m rune) bool { return m != marks[0] })
}

func decimal(units, decimals string) *big.Rat {
	if n, err := strconv.ParseInt(units, 10, 64); err == nil && decimals == "" {
		return whole(n)
	}
	n, _ := new(big.Rat).SetString("0" + units + "." + decimals + "0")
	return n
}

func isFractionSign(r rune) bool { return '¼' <= r && r <= '¾' || '⅐' <= r && r <= '⅞' }

// fraction reads ½ or 1/2. It returns nil, and stays in place, if neither comes next.
func (c *cursor) fraction() *big.Rat {
	ahead := *c
	if isFractionSign(c.peek()) {
		ahead = cursor{text: norm.NFKC.String(string(c.next()))}
		return ahead.fraction()
	}
	top := ahead.integer()
	spaced := ahead.spaces()
	if top == nil || !ahead.take("/") {
		return nil
	}
	spaced = ahead.spaces() || spaced
	bottom := ahead.integer()
	// "2 / 400g" gives one amount in two ways.
	if bottom == nil || bottom.Sign() == 0 || spaced && isLetter(ahead.peek()) {
		return nil
	}
	*c = ahead
	return top.Quo(top, bottom)
}

// addedFraction reads what follows the 1 of "1½", "1 1/2", "1-1/2", "1又1/2" and "1 and a half", or returns nil.
func (c *cursor) addedFraction() *big.Rat {
	ahead := *c
	ahead.spaces()
	spelled := ahead.take("and ") || ahead.take("-and-") || ahead.take("&")
	if !spelled && !ahead.take("又") {
		ahead.take("-")
	}
	ahead.spaces()
	part := ahead.fraction()
	if part == nil && spelled {
		part = ahead.spelledFraction()
	}
	if part == nil || part.Cmp(whole(1)) >= 0 {
		return nil
	}
	*c = ahead
	return part
}

// multiplied takes in a word that multiplies digits: "2 dozen", "3 thousand", "1.5万".
func (c *cursor) multiplied(n Number) Number {
	ahead := *c
	factor := scaleWords[ahead.nextWord()]
	if factor == 0 {
		ahead = *c
		if ahead.next() != '万' {
			return n
		}
		factor = 10_000
	}
	*c = ahead
	n.Value.Mul(n.Value, whole(factor))
	if n.Other != nil {
		n.Other.Mul(n.Other, whole(factor))
	}
	return n
}

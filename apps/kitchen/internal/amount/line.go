package amount

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kaopu-go/kaopu/text"
)

// A Line is one food with its amount.
type Line struct {
	// Name is the food without its amount and remarks.
	Name   string `json:"name"`
	Amount Amount `json:"amount,omitzero"`
	// Also is the same quantity in another unit, as in "1 根（约 300g）".
	Also Amount `json:"also,omitzero"`
	// Note is the rest of the line: "切片", "finely chopped", "适量".
	Note     string `json:"note,omitempty"`
	Optional bool   `json:"optional,omitzero"`
	// Alternatives are foods that can stand in for Name.
	Alternatives []string `json:"alternatives,omitempty"`
}

// ParseLine reads one ingredient line, with the name first or last. It never
// fails: a line that is not understood is all Name.
func ParseLine(s string) Line {
	head, remarks := splitRemarks(spoonsLast(narrow(s)))
	scanned, spans := head, scan(head)
	if partlyRead(head, spans) {
		return Line{Name: strings.TrimSpace(s)}
	}
	var line Line
	if n := words().Optional.Prefix(head); n > 0 && (isLetter(head[0]) || n == len(head) || trim(head[n:]) != head[n:]) {
		line.Optional, head = true, trim(head[n:])
	}
	if n := words().Optional.Suffix(head); n > 0 {
		line.Optional, head = true, trim(head[:len(head)-n])
	}
	if head == "" && len(remarks) > 0 {
		head, remarks = remarks[0], remarks[1:]
	}
	if head != scanned {
		spans = scan(head)
	}
	remarks = append(line.readHead(head, spans), remarks...)
	remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" || line.readRemark(remark) })
	if line.Amount.Known() && !line.Amount.unit.info().Pack && !line.Amount.unit.Measured() && line.Also.unit.Measured() && sizeFirst().MatchString(narrow(s)) {
		line.Also = line.Also.Mul(line.Amount.top())
	}
	if line.Name == "" && len(remarks) > 0 {
		line.Name, remarks = remarks[0], remarks[1:]
	}
	remarks = append(line.takeVague(), remarks...)
	choices := splitChoices(line.Name)
	line.Name, line.Alternatives = choices[0], slices.Concat(choices[1:], line.Alternatives)
	separator := ", "
	if text.HasHan(s) {
		separator = "，"
	}
	line.Note = strings.Join(remarks, separator)
	return line
}

// sizeFirst matches a count whose bracket stands before the name, and so gives the size of each: "4 (5-ounce) fillets".
var sizeFirst = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[\d/ ½¼¾-]+|(?i:two|three|four|five|six|eight) )\((?:about )?\d[\d./ ½¼¾-]*(?:to [\d./ ½¼¾-]+)?[A-Za-z.]+\) *[A-Za-z]`)
})

func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(",，。;；:：=、*+-–—/!！", r) || isEmoji(r)
	})
}

func isEmoji(r rune) bool {
	return r == '\uFE0F' || r == '\u200D' || r >= 0x2600 && r <= 0x27BF || r >= 0x1F000 && r <= 0x1FAFF
}

// splitRemarks parts the first clause of a line from its brackets and its other clauses.
func splitRemarks(s string) (head string, remarks []string) {
	var outside, inside strings.Builder
	depth := 0
	for _, r := range strings.ReplaceAll(s, "(s)", "s") {
		switch {
		case strings.ContainsRune("(（[【", r):
			depth++
			inside.WriteByte(';')
		case strings.ContainsRune(")）]】", r) && depth > 0:
			depth--
			inside.WriteByte(';')
			outside.WriteByte(' ')
		case depth > 0:
			inside.WriteRune(r)
		default:
			outside.WriteRune(r)
		}
	}
	clauses := splitAfter(dashes().ReplaceAllString(outside.String(), "$1;$2"), "，,。；;")
	// "2 boneless, skinless breasts": a name does not end in an adjective.
	for len(clauses) > 1 && (strings.HasSuffix(clauses[0], "less,") || words().Modifiers.Suffix(trim(clauses[0])) > 0 && !strings.HasSuffix(clauses[0], "white,")) {
		clauses = append([]string{clauses[0] + clauses[1]}, clauses[2:]...)
	}
	for _, remark := range slices.Concat(splitAfter(inside.String(), "，,。；;"), clauses[1:]) {
		if remark = strings.TrimSuffix(trim(remark), "."); remark != "" {
			remarks = append(remarks, remark)
		}
	}
	return trim(strings.Join(strings.Fields(clauses[0]), " ")), remarks
}

var dashes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([a-z]{5}|\p{Han})(?:\. | +[-–—]+ +| *—+ *)([A-Za-z]{2}|\p{Han})`)
})

// stripEnd removes any run of the phrases from the end of s.
func stripEnd(s string, lists ...WordList) string {
	for {
		s = trim(s)
		n := 0
		for _, list := range lists {
			n = max(n, list.Suffix(s))
		}
		if n == 0 {
			return s
		}
		s = s[:len(s)-n]
	}
}

func stripStart(s string, lists ...WordList) string {
	for {
		s = trim(s)
		n := 0
		for _, list := range lists {
			n = max(n, list.Prefix(s))
		}
		if n == 0 {
			return s
		}
		s = s[n:]
	}
}

// readHead sets the name and amount from the first clause, and returns what is left of it.
func (line *Line) readHead(head string, spans []span) (remarks []string) {
	v := words()
	for i, found := range spans {
		before := stripEnd(head[:found.start], v.About, v.Joiners, v.Or)
		if strings.HasPrefix(head[found.start:], "半") {
			before = stripEnd(before, WordList{"大", "小"})
		}
		after := stripStart(head[found.end:], v.Trailers)
		nameLast := before == "" || after != "" && v.Leads.Suffix(before) > 0
		isLength := found.amount.unit.info().Measure == length
		// After a name, a number is no amount in "Chinese 5 spice", "3 : 2 : 2" or "enough for a pie".
		stray := found.bare && (found.spelled || after != "" && v.Sizes.Prefix(after) == 0 || before != "" && isDigit(before[len(before)-1])) ||
			found.spelled && isLetter(head[found.start]) && after != ""
		if !nameLast && (isLength || stray) || isLength && i+1 < len(spans) {
			continue
		}
		line.Amount = found.amount
		if i+1 < len(spans) {
			after = line.readSecond(found, spans[i+1], head, after)
		}
		if unit, n := unitAt(after); unit == "can" && line.Amount.unit.Weight() && !line.Also.Known() && n < len(after) && isLetter(after[0]) {
			// "400 g can chickpeas" is one can.
			line.Amount, line.Also, after = New(big.NewRat(1, 1), unit), line.Amount, stripStart(after[n:], v.Trailers)
		}
		if !nameLast {
			line.Name = before
			return []string{found.size, after}
		}
		if line.Name = after; !found.bare {
			line.Name = strings.TrimPrefix(strings.TrimPrefix(after, "de "), "d'")
		}
		if after == "" && isLetter(head[found.end-1]) && !found.bare && !found.amount.unit.Measured() {
			// In "4 cloves" the unit is the food.
			line.Name, line.Amount.unit = head[strings.LastIndexByte(head[:found.end], ' ')+1:found.end], Piece
		}
		return []string{stripEnd(before, v.Leads), found.size}
	}
	line.Name = head
	return nil
}

// readSecond takes in an amount that directly follows the first, as in
// "3 tbsp/45 ml oil", "半瓶 250ml" and "2 x 400 g cans". It returns the text after them.
func (line *Line) readSecond(first, second span, head, after string) string {
	v := words()
	gap := head[first.end:second.start]
	if stripStart(gap, v.About, v.Trailers, v.Or) != "" || second.bare || second.amount.unit.info().Measure == length {
		return after
	}
	after = stripStart(head[second.end:], v.Trailers)
	line.Also = second.amount
	switch times := strings.ContainsAny(gap, "x×*"); {
	case times && first.amount.unit.Measured() && !second.amount.unit.Measured():
		line.Amount, line.Also = second.amount, first.amount.Mul(second.amount.top())
	case times || first.bare:
		line.Also = second.amount.Mul(first.amount.top())
	}
	if unit, n := unitAt(after); n > 0 && first.bare {
		line.Amount.unit, after = unit, stripStart(after[n:], v.Trailers)
	}
	return after
}

var substitute = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:或者?|(?i:or) )(.+)$|^(?:没有.{0,8}?)?也?可以?(?:使?用|拿)(.{1,16}?)(?:来?代替|替代|替换)`)
})

// readRemark takes what it can from a remark, and reports whether that was all of it.
func (line *Line) readRemark(remark string) bool {
	v := words()
	if v.Optional.Is(remark) {
		line.Optional = true
		return true
	}
	if v.Omit.Suffix(remark) > 0 {
		line.Optional = true
	}
	if unit, n := unitAt(remark); n > 0 && n == len(remark) && line.Amount.Known() && unit == line.Amount.unit {
		return true // "600 grams (g)"
	}
	if m := substitute().FindStringSubmatch(remark); m != nil {
		var other Line
		other.readHead(m[1]+m[2], scan(m[1]+m[2]))
		if other.Name != "" && strings.Count(other.Name, " ") < 3 {
			line.Alternatives = append(line.Alternatives, splitChoices(other.Name)...)
			return m[1] != "" && !other.Amount.Known()
		}
	}
	if v.Instead.In(remark) {
		return false
	}
	for _, found := range scan(remark) {
		before := stripEnd(remark[:found.start], v.About)
		after := stripStart(remark[found.end:], v.Trailers, v.Total)
		alone := before == "" && after == ""
		unit := found.amount.unit
		if unit.info().Measure == length || found.bare && (!alone || found.spelled) {
			continue
		}
		switch each := v.Each.In(remark); {
		case !line.Amount.Known():
			if !each && (before == "" || unit.Measured() && !found.spelled || text.HasHan(remark) && !found.spelled) {
				line.Amount = found.amount
				return alone
			}
		case alone && line.Amount.unit.info().Pack && unit.Measured() && line.Also.Known() && !v.Total.In(remark):
			return true // "Two 15 oz (425 g) cans" gives the size of one can twice.
		case unit == line.Amount.unit || line.Also.Known() && !v.Total.In(remark):
		case each && !line.Amount.unit.Measured() && unit.Measured():
			line.Also = found.amount.Mul(line.Amount.top())
		case !each && (before == "" || unit.Measured() && !line.Amount.unit.Measured()):
			line.readAlso(found.amount, remark)
			return alone
		}
	}
	return false
}

// Extra returns the further amount of the line's own food that its note asks for, as in "plus 2 tbsp for serving".
func (line Line) Extra() Amount {
	for _, clause := range splitAfter(line.Note, "，,；;") {
		clause = trim(clause)
		n := words().More.Prefix(clause)
		if n == 0 {
			continue
		}
		rest := stripStart(clause[n:], words().About, WordList{"an extra", "an additional", "extra"})
		if found, ok := spanAt(rest, 0); ok && (!found.bare || !found.spelled && line.Amount.unit.Whole()) && found.amount.unit.info().Measure != length {
			if after := trim(rest[found.end:]); after == "" || words().Purposes.Prefix(after) > 0 {
				return found.amount
			}
		}
	}
	return Amount{}
}

// readAlso records a second measure. In English, "2 cans (400 g)" gives the size of each can.
func (line *Line) readAlso(also Amount, remark string) {
	line.Also = also
	if line.Amount.unit.info().Pack && !text.HasHan(line.Name) && !words().Total.In(remark) {
		line.Also = also.Mul(line.Amount.top())
	}
}

// takeVague moves 适量, "to taste", 可选 and the like out of the name.
func (line *Line) takeVague() (remarks []string) {
	name := strings.TrimRight(line.Name, ". ")
	if n := words().Optional.Suffix(name); n > 0 && n < len(name) {
		line.Optional, name = true, trim(name[:len(name)-n])
	}
	if n := words().Vague.Prefix(name); n > 0 && n < len(name) {
		remarks, name = append(remarks, stripEnd(name[:n], words().Trailers)), stripStart(name[n:], words().Trailers)
	}
	if n := words().Vague.Suffix(name); n > 0 && n < len(name) {
		remarks, name = append(remarks, name[len(name)-n:]), trim(name[:len(name)-n])
	}
	line.Name = name
	return remarks
}

// splitChoices parts "butter or oil". It returns at least one name.
func splitChoices(name string) []string {
	v := words()
	choices := split(name, v.Or)
	if len(choices) < 2 {
		return []string{name}
	}
	last := choices[len(choices)-1]
	if _, noun, ok := strings.Cut(stripStart(last, WordList{"a", "an"}), " "); ok {
		for i, choice := range choices[:len(choices)-1] {
			if v.Modifiers.Suffix(choice) > 0 && !strings.HasSuffix(choice, "egg white") || v.SharedHeads.Suffix(last) > 0 && !strings.Contains(choice, " ") && v.SharedHeads.Suffix(choice) == 0 && choice != "water" {
				choices[i] += " " + noun
			}
		}
	}
	return choices
}

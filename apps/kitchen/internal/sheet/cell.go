package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/text"
)

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	scientific   = pattern(`^\d(?:[.,]\d+)?[Ee][-+]\d\d$`)
	spacedDigits = pattern(`^\d{1,3}(?: \d{3})+(?:\D|$)`)
	timesSign    = pattern(`[xX×*]`)
	packName     = pattern(`(?i)(\d ?[a-z]+) (?:can|tin|jar|bottle|carton|pack|packet|bag|box)(?:e?s)?$`)
	yearLast     = pattern(`^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$`)
	timeOfDay    = pattern(`(?i)[T ]+\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M)? ?(?:Z|[-+]\d\d:?\d\d)?$`)
	dateFiller   = pattern(`(\d)(?:st|nd|rd|th)\b|[-/.,年月日号 ]+`)
)

// A style is how a table writes numbers and dates, as far as its unambiguous cells show.
type style struct {
	numbers              amount.Notation
	dayFirst, monthFirst bool
}

func (t table) style() style {
	var s style
	for _, rec := range t.records {
		// A workbook's own numbers are stored in one way, whatever its writer types.
		if t.cell(rec, amountColumn).kind == typed {
			s.numbers.Observe(t.value(rec, amountColumn))
		}
		if m := yearLast().FindStringSubmatch(timeOfDay().ReplaceAllString(t.value(rec, expiresColumn), "")); m != nil {
			first, second := integer(m[1]), integer(m[2])
			s.dayFirst, s.monthFirst = s.dayFirst || first > 12 && second <= 12, s.monthFirst || second > 12 && first <= 12
		}
	}
	return s
}

func integer(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (r *reader) readAmount(t table, s style, rec record) (amount.Amount, error) {
	c, written, unitName := t.cell(rec, amountColumn), t.value(rec, amountColumn), t.value(rec, unitColumn)
	switch {
	case written == "" || words().Some.Is(written):
		return amount.Amount{}, nil
	case c.repeated:
		return amount.Amount{}, r.fault("mergedAmount")
	case c.kind == storedDate:
		// Excel turns a typed 1/2 into a date, whose serial number is no amount.
		return amount.Amount{}, r.fault("dateAsAmount")
	case c.kind == storedNumber:
		return r.withUnit(t, strings.TrimSpace(amount.Unambiguous(written)+" "+c.unit), written, unitName)
	case words().Gone.Is(written):
		return r.withUnit(t, "0", written, unitName)
	case scientific().MatchString(written):
		return r.withUnit(t, amount.Unambiguous(plainNumber(strings.Replace(written, ",", ".", 1))), written, unitName)
	}
	// A cell holds one amount, so a space within its digits can only separate thousands.
	joined := spacedDigits().ReplaceAllStringFunc(written, strings.NewReplacer(" ", "\u202f").Replace)
	unit, _ := amount.ParseUnit(cmp.Or(unitName, t.unit))
	settled, doubts := s.numbers.Settle(joined, cmp.Or(unit, amount.Piece))
	if !s.numbers.Consistent() {
		for _, n := range text.FindNumbers(joined) {
			if n.Other != nil {
				doubts = append(doubts, amount.DoubtOf(n, written))
			}
		}
	}
	if len(doubts) > 0 {
		return amount.Amount{}, r.fault("ambiguousAmount", written, doubts[0].Readings[0], doubts[0].Readings[1])
	}
	if total, ok := totalOfPacks(settled); ok {
		return total, nil
	}
	return r.withUnit(t, settled, written, unitName)
}

// totalOfPacks reads a count of packs and the weight or volume of each, in either order: "2 x 400g", "250ml*12盒".
func totalOfPacks(written string) (amount.Amount, bool) {
	for _, sign := range timesSign().FindAllStringIndex(written, -1) { // The x of "box" is none.
		count, _ := amount.Parse(strings.TrimSpace(written[:sign[0]]))
		size, _ := amount.Parse(strings.TrimSpace(packName().ReplaceAllString(written[sign[1]:], "$1")))
		if measured(count) {
			count, size = size, count
		}
		if measured(size) && count.Known() && !measured(count) && count.Rat().IsInt() && count.Least().Rat().Cmp(count.Rat()) == 0 {
			return size.Mul(count.Rat()), true
		}
	}
	return amount.Amount{}, false
}

func measured(a amount.Amount) bool {
	_, weight := a.In(amount.Gram, nil)
	_, volume := a.In(amount.Milliliter, nil)
	return a.Known() && (weight || volume)
}

// plainNumber writes a stored number without an exponent. A workbook stores 0.1+0.2 as 0.30000000000000004.
func plainNumber(stored string) string {
	n, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(n, 'f', 10, 64), "0"), ".")
}

// withUnit reads an amount whose decimal mark is settled, in the unit of its cell, row or column.
func (r *reader) withUnit(t table, plain, written, unitName string) (amount.Amount, error) {
	a, ok := amount.Parse(plain)
	if !ok {
		return a, r.fault("badAmount", written)
	}
	if unitName = cmp.Or(unitName, t.unit); unitName == "" {
		return a, nil
	}
	unit, known := amount.ParseUnit(unitName)
	if !known {
		if strings.ContainsAny(unitName, "0123456789") {
			return a, r.fault("badUnit", unitName)
		}
		unit = amount.Unit(unitName)
	}
	// The cell is a bare number if a unit can still be put after it.
	if _, bare := amount.Parse(plain + " g"); bare {
		return amount.Between(a.Least().Rat(), a.Rat(), unit), nil
	}
	if a.Unit() != unit && unitName != t.unit {
		return a, r.fault("twoUnits", written, unitName)
	}
	return a, nil
}

// The serial numbers that Excel gives to 2000-01-01 and 2100-01-01.
const firstSerial, lastSerial = 36526, 73051

func (r *reader) readDate(written string, s style, date1904 bool) (string, error) {
	if written == "" || words().Never.Is(written) {
		return "", nil
	}
	if serial, err := strconv.ParseFloat(written, 64); err == nil && serial >= firstSerial && serial < lastSerial {
		epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
		if date1904 {
			epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
		}
		return epoch.AddDate(0, 0, int(serial)).Format(time.DateOnly), nil
	}
	plain := timeOfDay().ReplaceAllString(written, "")
	if m := yearLast().FindStringSubmatch(plain); m != nil {
		day, month := integer(m[1]), integer(m[2])
		iso := func(month, day int) string { return fmt.Sprintf("%s-%02d-%02d", m[3], month, day) }
		switch {
		case day > 12 || day == month || month <= 12 && s.dayFirst && !s.monthFirst:
			plain = iso(month, day)
		case month > 12 || s.monthFirst && !s.dayFirst:
			plain = iso(day, month)
		default:
			return "", r.fault("ambiguousDate", written, iso(day, month), iso(month, day))
		}
	}
	plain = strings.Join(strings.Fields(dateFiller().ReplaceAllString(plain, "$1 ")), " ")
	for _, layout := range []string{"2006 1 2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2 Jan 06", "2006 Jan 2"} {
		if date, err := time.Parse(layout, plain); err == nil {
			return date.Format(time.DateOnly), nil
		}
	}
	return "", r.fault("badDate", written)
}

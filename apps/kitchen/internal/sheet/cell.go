package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	// threeDecimals is a number whose mark may be a decimal point or may group thousands.
	threeDecimals = pattern(`^([1-9]\d{0,2})([.,])(\d{3})(\D*)$`)
	decimalMark   = pattern(`\d([.,])\d+\D*$`)
	groupedComma  = pattern(`^\d{1,3}(?:[. ']\d{3})+,\d+|^\d{1,3}(?:[ ']\d{3})+\b`)
	scientific    = pattern(`^\d(?:\.\d+)?[Ee][-+]\d\d$`)
	yearLast      = pattern(`^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$`)
	timeOfDay     = pattern(`(?i)[T ]+\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M)? ?(?:Z|[-+]\d\d:?\d\d)?$`)
	dateFiller    = pattern(`(\d)(?:st|nd|rd|th)\b|[-/.,年月日号 ]+`)
)

// A style is how a table writes numbers and dates, as far as its unambiguous cells show.
type style struct {
	point, comma         bool // seen as a decimal mark
	dayFirst, monthFirst bool
}

func (t table) style() style {
	var s style
	for _, rec := range t.records {
		number := t.value(rec.cells, amountColumn)
		if m := decimalMark().FindStringSubmatch(number); m != nil && !threeDecimals().MatchString(number) && strings.Count(number, m[1]) == 1 {
			s.point, s.comma = s.point || m[1] == ".", s.comma || m[1] == ","
		}
		if m := yearLast().FindStringSubmatch(timeOfDay().ReplaceAllString(t.value(rec.cells, expiresColumn), "")); m != nil {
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
	v := words()
	written, unitName := t.value(rec.cells, amountColumn), t.value(rec.cells, unitColumn)
	if written == "" || v.Some.Is(written) {
		return amount.Amount{}, nil
	}
	text := written
	n, notStored := strconv.ParseFloat(text, 64)
	if scientific().MatchString(text) {
		return r.withUnit(t, strconv.FormatFloat(n, 'f', -1, 64), written, unitName)
	}
	switch m := threeDecimals().FindStringSubmatch(text); {
	case rec.shown != nil && notStored == nil:
		// Excel turns a typed 1/2 into a date, whose serial number is no amount.
		if shown := t.value(rec.shown, amountColumn); strings.ContainsAny(shown, "-月%:") || strings.Count(shown, "/") > 1 {
			return amount.Amount{}, r.fault(v.BadAmount, shown)
		}
	case m != nil && s.point == s.comma:
		return amount.Amount{}, r.fault(v.AmbiguousAmount, written, m[1]+m[3], m[1]+"."+m[3]+"0")
	case m != nil && s.point == (m[2] == "."):
		text = m[1] + "." + m[3] + m[4]
	case m != nil:
		text = m[1] + m[3] + m[4]
	case groupedComma().MatchString(text):
		text = groupedComma().ReplaceAllStringFunc(text, strings.NewReplacer(".", "", " ", "", "'", "", ",", ".").Replace)
	}
	return r.withUnit(t, text, written, unitName)
}

// withUnit reads an amount whose decimal mark is settled, in the unit of its cell, row or column.
func (r *reader) withUnit(t table, text, written, unitName string) (amount.Amount, error) {
	v := words()
	a, ok := amount.Parse(text)
	if !ok {
		return a, r.fault(v.BadAmount, written)
	}
	if unitName = cmp.Or(unitName, t.unit); unitName == "" {
		return a, nil
	}
	unit, known := amount.ParseUnit(unitName)
	if !known {
		if strings.ContainsAny(unitName, "0123456789") {
			return a, r.fault(v.BadUnit, unitName)
		}
		unit = amount.Unit(unitName)
	}
	// The cell is a bare number if a unit can still be put after it.
	if _, bare := amount.Parse(text + " g"); bare {
		return amount.Between(a.Least().Rat(), a.Rat(), unit), nil
	}
	if a.Unit() != unit && unitName != t.unit {
		return a, r.fault(v.TwoUnits, written, unitName)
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
		date, err := excelize.ExcelDateToTime(serial, date1904)
		return date.Format(time.DateOnly), err
	}
	text := timeOfDay().ReplaceAllString(written, "")
	if m := yearLast().FindStringSubmatch(text); m != nil {
		day, month := integer(m[1]), integer(m[2])
		iso := func(month, day int) string { return fmt.Sprintf("%s-%02d-%02d", m[3], month, day) }
		switch {
		case day > 12 || day == month || month <= 12 && s.dayFirst && !s.monthFirst:
			text = iso(month, day)
		case month > 12 || s.monthFirst && !s.dayFirst:
			text = iso(day, month)
		default:
			return "", r.fault(words().AmbiguousDate, written, iso(day, month), iso(month, day))
		}
	}
	text = strings.Join(strings.Fields(dateFiller().ReplaceAllString(text, "$1 ")), " ")
	for _, layout := range []string{"2006 1 2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2 Jan 06", "2006 Jan 2"} {
		if date, err := time.Parse(layout, text); err == nil {
			return date.Format(time.DateOnly), nil
		}
	}
	return "", r.fault(words().BadDate, written)
}

// Package civil holds calendar dates without a time or zone, and reads dates and periods in Chinese and English.
package civil

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu/text"
)

// Date is a day of the Gregorian calendar. Dates compare with ==. The zero Date means "no date" and its text is empty.
type Date struct {
	Year  int
	Month time.Month
	Day   int
}

// DateOf returns the day on which t falls in t's own location.
func DateOf(t time.Time) Date {
	y, m, d := t.Date()
	return Date{y, m, d}
}

// ParseDate reads a date written year first: 2027-01-05, 2027/1/5, 2027.1.5 or 2027年1月5日.
// It refuses a day that does not exist.
func ParseDate(s string) (Date, error) {
	plain := strings.TrimRight(text.Fold(strings.TrimSpace(s)), "日号")
	parts := strings.FieldsFunc(plain, func(r rune) bool { return strings.ContainsRune("-/.年月 ", r) })
	if len(parts) == 3 && len(parts[0]) == 4 {
		y, _ := strconv.Atoi(parts[0])
		m, _ := strconv.Atoi(parts[1])
		day, _ := strconv.Atoi(parts[2])
		if d := (Date{y, time.Month(m), day}); d.exists() {
			return d, nil
		}
	}
	return Date{}, fmt.Errorf("%q is not a date: write it as YYYY-MM-DD", s)
}

func (d Date) exists() bool { return d.Year >= 1 && d.Year <= 9999 && d.AddDays(0) == d }

// IsZero reports whether d is "no date".
func (d Date) IsZero() bool { return d == Date{} }

// In returns midnight at the start of d in loc.
func (d Date) In(loc *time.Location) time.Time {
	return time.Date(d.Year, d.Month, d.Day, 0, 0, 0, 0, loc)
}

// AddDays returns the date n days after d. Clock changes have no effect on it.
func (d Date) AddDays(n int) Date { return DateOf(d.In(time.UTC).AddDate(0, 0, n)) }

// Sub returns the number of days from e to d.
func (d Date) Sub(e Date) int {
	return int((d.In(time.UTC).Unix() - e.In(time.UTC).Unix()) / (24 * 60 * 60))
}

// Weekday returns the day of the week of d.
func (d Date) Weekday() time.Weekday { return d.In(time.UTC).Weekday() }

// Monday returns the first day of the week, Monday to Sunday, that holds d.
func (d Date) Monday() Date { return d.AddDays(-(int(d.Weekday()) + 6) % 7) }

// Compare returns -1 if d is before e, 0 if they are the same day, and +1 otherwise.
func (d Date) Compare(e Date) int {
	return cmp.Or(cmp.Compare(d.Year, e.Year), cmp.Compare(d.Month, e.Month), cmp.Compare(d.Day, e.Day))
}

// Before reports whether d is earlier than e.
func (d Date) Before(e Date) bool { return d.Compare(e) < 0 }

// After reports whether d is later than e.
func (d Date) After(e Date) bool { return d.Compare(e) > 0 }

// String returns YYYY-MM-DD, or "" for the zero Date.
func (d Date) String() string {
	if d.IsZero() {
		return ""
	}
	return fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day)
}

// MarshalText writes d as String does.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what ParseDate does. Empty text gives the zero Date.
func (d *Date) UnmarshalText(data []byte) (err error) {
	if len(data) == 0 {
		*d = Date{}
		return nil
	}
	*d, err = ParseDate(string(data))
	return err
}

// Value stores d in a TEXT column as String writes it, which sorts by date.
func (d Date) Value() (driver.Value, error) { return d.String(), nil }

// Scan reads a TEXT column as UnmarshalText does. NULL gives the zero Date.
func (d *Date) Scan(column any) error {
	var stored sql.NullString
	if err := stored.Scan(column); err != nil {
		return err
	}
	return d.UnmarshalText([]byte(stored.String))
}

// Package calendar turns the days of a plan into all-day events, as an
// iCalendar file or in a CalDAV calendar.
package calendar

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode"

	ics "github.com/arran4/golang-ical"

	"github.com/kaopu-go/kaopu"
)

// ContentType is the media type of what [ICS] returns.
const ContentType = "text/calendar; charset=utf-8"

// An Event fills one day, on the same date in every time zone.
type Event struct {
	// Key names the event for good, such as a plan's id and a day's number. The
	// UID derives from it, so writing a key again replaces its event.
	Key string `json:"key"`
	// Date is YYYY-MM-DD.
	Date        string `json:"date"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
}

func (e Event) uid() string {
	sum := sha256.Sum256([]byte(e.Key))
	return fmt.Sprintf("kaopu-%x", sum[:16])
}

// ICS returns an iCalendar file stamped with now. It refuses an empty list, a
// bad date, and a missing or repeated key with [kaopu.Invalid].
func ICS(events []Event, now time.Time) ([]byte, error) {
	if len(events) == 0 {
		return nil, kaopu.Errorf(kaopu.Invalid, "a calendar needs at least one event")
	}
	file := ics.NewCalendarFor("Kaopu")
	seen := map[string]bool{}
	for _, e := range events {
		day, err := time.Parse(time.DateOnly, e.Date)
		if err != nil {
			return nil, kaopu.Errorf(kaopu.Invalid, "event date %q is not a date in the form YYYY-MM-DD", e.Date)
		}
		if e.Key == "" || seen[e.Key] {
			return nil, kaopu.Errorf(kaopu.Invalid, "the event on %s needs a key of its own", e.Date)
		}
		seen[e.Key] = true
		event := file.AddEvent(e.uid())
		event.SetDtStampTime(now)
		event.SetAllDayStartAt(day)
		event.SetAllDayEndAt(day.AddDate(0, 0, 1))
		event.SetTimeTransparency(ics.TransparencyTransparent)
		event.SetSummary(printable(e.Title))
		if e.Description != "" {
			event.SetDescription(printable(e.Description))
		}
	}
	return []byte(file.Serialize(ics.WithNewLineWindows)), nil
}

// printable drops the control characters that iCalendar text cannot hold.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

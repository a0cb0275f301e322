package kitchen

import (
	"context"
	"strconv"
	"strings"
	"time"
	"unicode"

	ics "github.com/arran4/golang-ical"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/sheet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

// A File is an export, ready to be saved or served.
type File struct {
	Name        string `json:"name"`
	ContentType string `json:"contentType"`
	Content     string `json:"content"`
}

// A TableRequest asks for a CSV file. The pantry ignores the period.
type TableRequest struct {
	Table string `json:"table" enum:"pantry,shopping,meals"`
	Period
}

func (k *Kitchen) defineExports() {
	k.exportCalendar = &kaopu.Tool[Period, File]{
		Name:        "exportMealCalendar",
		Description: "Export saved meals as an iCalendar file.",
		Run:         k.calendar,
	}
	k.exportTable = &kaopu.Tool[TableRequest, File]{
		Name:        "exportKitchenTable",
		Description: "Export the pantry, the shopping list or the saved meals as CSV.",
		Run: func(ctx context.Context, in TableRequest) (File, error) {
			var csv strings.Builder
			err := k.writeTable(ctx, &csv, in)
			return File{Name: in.Table + ".csv", ContentType: "text/csv; charset=utf-8", Content: csv.String()}, err
		},
	}
}

// calendar makes each meal an all-day event, which is on the same date in every time zone.
func (k *Kitchen) calendar(ctx context.Context, p Period) (File, error) {
	meals, err := k.mealsOf(ctx, p)
	if err != nil {
		return File{}, err
	}
	v := voiceOf(speaking(ctx, mapped(meals, func(m savedMeal) string { return m.Dishes[0].Title })...))
	printable := func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}
	now := kaopu.CallerOf(ctx).Now()
	calendar := ics.NewCalendarFor("Kaopu")
	calendar.SetXWRCalName(v.say("calendar.name"))
	if len(meals) == 0 {
		// RFC 5545 requires a component, and a time zone is the one that shows nothing.
		utc := calendar.AddTimezone("UTC").AddStandard()
		utc.SetProperty(ics.ComponentPropertyDtStart, "19700101T000000")
		utc.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetfrom), "+0000")
		utc.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetto), "+0000")
	}
	for _, m := range meals {
		details := []string{v.say("calendar.servings", m.Servings)}
		for _, d := range m.Dishes {
			if len(d.LeaveOut) > 0 {
				details = append(details, strings.Map(printable, v.aside(d.Title, v.say("dish.leaveOut", v.list(d.LeaveOut)))))
			}
		}
		event := calendar.AddEvent("kaopu-meal-" + m.ID)
		event.SetDtStampTime(now)
		event.SetAllDayStartAt(m.Date.In(time.UTC))
		event.SetAllDayEndAt(m.Date.AddDays(1).In(time.UTC))
		event.SetTimeTransparency(ics.TransparencyTransparent)
		event.SetSummary(strings.Map(printable, v.say("calendar.title", v.say("meal."+m.Mealtime), v.titles(m.Dishes))))
		event.SetDescription(strings.Join(details, "\n"))
	}
	return File{Name: "meals.ics", ContentType: "text/calendar; charset=utf-8", Content: calendar.Serialize(ics.WithNewLineWindows)}, nil
}

func (k *Kitchen) writeTable(ctx context.Context, w *strings.Builder, in TableRequest) error {
	v := voiceOf(ctx)
	if in.Table == "pantry" {
		lots, _, err := k.lots(ctx)
		if err != nil {
			return err
		}
		return sheet.Write(w, mapped(lots, func(lot stock.Lot) sheet.Row {
			return sheet.Row{Food: lot.Food, Amount: lot.Amount, Place: lot.Place, Expires: lot.Expires.String()}
		}), v.lang())
	}
	table := [][]string{strings.Split(v.say("columns."+in.Table), ",")}
	if in.Table == "meals" {
		meals, err := k.mealsOf(ctx, in.Period)
		if err != nil {
			return err
		}
		for _, m := range meals {
			table = append(table, []string{m.Date.String(), v.say("meal." + m.Mealtime), strconv.Itoa(m.Servings), v.titles(m.Dishes), v.mark(m.Cooked)})
		}
		return sheet.WriteTable(w, table)
	}
	list, ticks, err := k.shopping(ctx, in.Period)
	if err != nil {
		return err
	}
	for i, item := range list.Items {
		marks := []string{v.mark(item.Check), v.mark(item.Ticked)}
		if len(ticks[i].Amounts) == 0 {
			table = append(table, append([]string{item.Food, "", ""}, marks...))
		}
		for _, a := range ticks[i].Amounts {
			// A spreadsheet would read the fraction 1/3 as a date.
			number, _ := a.Rat().Float64()
			table = append(table, append([]string{item.Food, strconv.FormatFloat(number, 'g', 6, 64), a.Unit().Word(v.lang())}, marks...))
		}
	}
	return sheet.WriteTable(w, table)
}

func (v voice) mark(yes bool) string {
	if yes {
		return v.say("yes")
	}
	return ""
}

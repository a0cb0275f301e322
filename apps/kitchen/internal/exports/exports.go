// Package exports writes a household's data as calendar and spreadsheet files.
package exports

import (
	"context"
	"strconv"
	"strings"
	"time"
	"unicode"

	ics "github.com/arran4/golang-ical"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/household"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/sheet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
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
	input.Period
}

// Tools are the exports.
type Tools struct {
	home     *household.Household
	Calendar *kaopu.Tool[input.Period, File]
	Table    *kaopu.Tool[TableRequest, File]
	Recipes  *kaopu.Tool[struct{}, File]
}

// New returns the exports of a household.
func New(home *household.Household) *Tools {
	t := &Tools{home: home}
	t.Calendar = &kaopu.Tool[input.Period, File]{Name: "exportMealCalendar", Description: "Export saved meals as an iCalendar file.", Run: t.calendar}
	t.Table = &kaopu.Tool[TableRequest, File]{
		Name:        "exportKitchenTable",
		Description: "Export the pantry, the shopping list or the saved meals as CSV.",
		Run: func(ctx context.Context, in TableRequest) (File, error) {
			var csv strings.Builder
			err := t.writeTable(ctx, &csv, in)
			return File{Name: in.Table + ".csv", ContentType: "text/csv; charset=utf-8", Content: csv.String()}, err
		},
	}
	t.Recipes = &kaopu.Tool[struct{}, File]{
		Name:        "exportRecipes",
		Description: "Export the household's recipes as schema.org JSON, without their pictures.",
		Run: func(ctx context.Context, _ struct{}) (File, error) {
			content, err := home.Recipes.ExportJSON(ctx)
			return File{Name: "recipes.json", ContentType: "application/ld+json", Content: content}, err
		},
	}
	return t
}

// saved returns a period's meals as the whole household sees them. A file can be passed on, so it holds no reader's warnings.
func (t *Tools) saved(ctx context.Context, p input.Period) ([]meals.Saved, error) {
	from, to, err := p.Resolve(ctx)
	if err != nil {
		return nil, err
	}
	return t.home.Meals.Between(ctx, from, to)
}

// calendar makes each meal an all-day event, which is on the same date in every time zone.
func (t *Tools) calendar(ctx context.Context, p input.Period) (File, error) {
	saved, err := t.saved(ctx, p)
	if err != nil {
		return File{}, err
	}
	s := wording.For(wording.WithLanguageOf(ctx, list.Map(saved, func(m meals.Saved) string { return recipes.Titles(wording.For(ctx), m.Dishes) })...))
	printable := func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}
	now := kaopu.CallerOf(ctx).Now()
	calendar := ics.NewCalendarFor("Kaopu")
	calendar.SetXWRCalName(s.Say("calendar.name"))
	if len(saved) == 0 {
		// RFC 5545 requires a component, and a time zone is the one that shows nothing.
		utc := calendar.AddTimezone("UTC").AddStandard()
		utc.SetProperty(ics.ComponentPropertyDtStart, "19700101T000000")
		utc.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetfrom), "+0000")
		utc.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetto), "+0000")
	}
	for _, m := range saved {
		var details []string
		if m.Servings > 0 {
			details = append(details, s.Say("calendar.servings", m.Servings))
		}
		for _, d := range m.Dishes {
			if len(d.LeaveOut) > 0 {
				details = append(details, strings.Map(printable, s.Aside(d.Title, s.Say("dish.leaveOut", s.List(d.LeaveOut)))))
			}
		}
		event := calendar.AddEvent("kaopu-meal-" + m.ID)
		event.SetDtStampTime(now)
		event.SetAllDayStartAt(m.Date.In(time.UTC))
		event.SetAllDayEndAt(m.Date.AddDays(1).In(time.UTC))
		event.SetTimeTransparency(ics.TransparencyTransparent)
		event.SetSummary(strings.Map(printable, s.Say("calendar.title", s.Say("meal."+m.Mealtime), m.Menu(s))))
		event.SetDescription(strings.Join(details, "\n"))
	}
	return File{Name: "meals.ics", ContentType: "text/calendar; charset=utf-8", Content: calendar.Serialize(ics.WithNewLineWindows)}, nil
}

func (t *Tools) writeTable(ctx context.Context, w *strings.Builder, in TableRequest) error {
	s := wording.For(ctx)
	if in.Table == "pantry" {
		lots, _, err := t.home.Pantry.Lots(ctx)
		if err != nil {
			return err
		}
		return sheet.Write(w, list.Map(lots, func(lot stock.Lot) sheet.Row {
			return sheet.Row{Food: lot.Food, Amount: lot.Amount, Place: lot.Place, Expires: lot.Expires.String()}
		}), s.Lang)
	}
	table := [][]string{strings.Split(s.Say("columns."+in.Table), ",")}
	if in.Table == "meals" {
		saved, err := t.saved(ctx, in.Period)
		if err != nil {
			return err
		}
		for _, m := range saved {
			table = append(table, []string{m.Date.String(), s.Say("meal." + m.Mealtime), strconv.Itoa(m.Servings), m.Menu(s), mark(s, m.Cooked)})
		}
		return sheet.WriteTable(w, table)
	}
	toBuy, err := t.home.Shopping.List(ctx, in.Period)
	if err != nil {
		return err
	}
	for i, item := range toBuy.Items {
		marks := []string{mark(s, item.Check), mark(s, item.Ticked)}
		if len(toBuy.Amounts[i]) == 0 {
			table = append(table, append([]string{item.Food, "", ""}, marks...))
		}
		for _, a := range toBuy.Amounts[i] {
			// A spreadsheet would read the fraction 1/3 as a date.
			number, _ := a.Rat().Float64()
			table = append(table, append([]string{item.Food, strconv.FormatFloat(number, 'g', 6, 64), a.Unit().Word(s.Lang)}, marks...))
		}
	}
	return sheet.WriteTable(w, table)
}

func mark(s wording.Speaker, yes bool) string {
	if yes {
		return s.Say("yes")
	}
	return ""
}

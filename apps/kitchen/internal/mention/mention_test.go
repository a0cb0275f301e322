package mention

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/civil"
)

func TestAWholeTitleWinsOverADayInsideIt(t *testing.T) {
	today := civil.Date{Year: 2027, Month: 1, Day: 4}
	names := Names{Dishes: []string{"Sunday Chicken", "Sunday Dinner", "3 Day Stew"}}
	for message, want := range map[string][]string{
		"Dinner on Wednesday for 6: Sunday Chicken": {"Wednesday", "Sunday Chicken"},
		"Sunday Chicken on Sunday":                  {"Sunday Chicken", "Sunday"},
		"Friday: 3 Day Stew":                        {"Friday", "3 Day Stew"},
		"plan Sunday dinner":                        {"Sunday"},
	} {
		var got []string
		for _, x := range Find(message, today, names).Mentions {
			for _, day := range x.Dates {
				got = append(got, day.Weekday().String())
			}
			if x.Dish {
				got = append(got, x.Name)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", message, got, want)
		}
	}
}

func TestMentionsOfEverydayForms(t *testing.T) {
	today := civil.Date{Year: 2027, Month: 3, Day: 8}
	for message, want := range map[string]string{
		"another kilo of rice":  "rice 1 kg",
		"2 more litres of milk": "milk 2 l",
		"15到17号":                "15 16 17",
		"March 20 and 21":       "20 21",
		"tomorrows dinner":      "9",
		"番茄蛋汤":                  "番茄蛋汤",
		"chili con carne":       "chili con carne",
	} {
		var got []string
		for _, x := range Find(message, today, Names{Dishes: []string{"Chili con carne with rice"}}).Mentions {
			got = append(got, x.Name, x.Amount.String())
			for _, day := range x.Dates {
				got = append(got, strconv.Itoa(day.Day))
			}
		}
		if got := strings.Join(strings.Fields(strings.Join(got, " ")), " "); got != want {
			t.Errorf("%q gave %q, want %q", message, got, want)
		}
	}
}

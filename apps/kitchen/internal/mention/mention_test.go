package mention

import (
	"slices"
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

package kaopu_test

import (
	"context"
	"math"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/kaoputest"
)

type booking struct {
	Seats int         `json:"seats,omitzero" enum:"2,4"`
	Side  string      `json:"side,omitempty" enum:"aisle, window, 1"`
	Day   civil.Date  `json:"day,omitzero"`
	Price kaopu.Money `json:"price,omitzero"`
}

var echoBooking = &kaopu.Tool[booking, booking]{Name: "book", Run: func(_ context.Context, b booking) (booking, error) { return b, nil }}

func TestInputFollowsItsTypesAndTags(t *testing.T) {
	ctx, app := kaoputest.Context(t), kaoputest.Open(t, kaoputest.Config(t, nil), echoBooking)
	for input, want := range map[string]booking{
		`{"seats":4}`: {Seats: 4}, `{"side":"window"}`: {Side: "window"}, `{"side":"1"}`: {Side: "1"},
		`{"price":null,"day":null}`: {}, `{"price":1.5e1}`: {Price: 15 * kaopu.Unit},
	} {
		equal(t, input, kaoputest.Call[booking](ctx, t, app, "book", input), want)
	}
	for input, want := range map[string]string{
		`{"seats":3}`:         "book: seats: enum",
		`{"day":"yesterday"}`: `book: day: "yesterday" is not a date`,
		`{"price":1e30}`:      `book: price: "1e30" is not an amount`,
	} {
		run, err := app.Call(ctx, "book", kaopu.JSON(input))
		if err == nil {
			_, err = run.Wait(ctx)
		}
		fails(t, err, kaopu.Invalid)
		contains(t, input, err.Error(), want)
	}
}

func TestEveryAmountSurvivesJSON(t *testing.T) {
	for _, price := range []kaopu.Money{1, -1, -2_500_000, 20_000_000_000*kaopu.Unit + 1, math.MaxInt64, math.MinInt64} {
		got, err := echoBooking.Call(t.Context(), booking{Price: price})
		check(t, err)
		equal(t, "price", int64(got.Price), int64(price))
	}
}

func TestADateIsAnArgumentAndAColumn(t *testing.T) {
	n := newNotebook(t).open()
	day, read := civil.Date{Year: 2027, Month: 3, Day: 9}, civil.Date{}
	n.exec(`INSERT INTO notes VALUES ($tenant, $user, $1)`, day)
	check(t, n.DB().QueryRow(n.ctx, `SELECT body FROM notes WHERE tenant = $tenant AND body > $1`, day.AddDays(-1)).Scan(&read))
	equal(t, "day", read, day)
	equal(t, "stored", n.notes(), []string{"2027-03-09"})
}

func TestAModelsWronglyTypedArgumentsReachTheToolConverted(t *testing.T) {
	n := newNotebook(t, kaoputest.Use("lookup", `{"query":42,"topK":"5"}`), kaoputest.Use("save", `"{\"text\":[\"milk\"]}"`)).open()
	result := n.ask("", "go")
	equal(t, "input", string(result.Calls[0].Input), `{"query":"42","topK":5}`)
	equal(t, "output", string(result.Calls[0].Output), `"about 42"`)
	contains(t, "draft", string(result.Drafts[0].Content), `"text":"milk"`)
}

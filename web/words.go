package web

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/civil"
)

var (
	//go:embed ui/words.json
	appWords []byte
	//go:embed ui/studio/words.json
	studioWords []byte
)

// words are the shell's phrases, which every section can use too.
var words = kaopu.MustPhrases(appWords, studioWords)

// dateOf reads a civil.Date, a time.Time in the caller's zone, or YYYY-MM-DD.
func dateOf(ctx context.Context, value any) (civil.Date, error) {
	if t, ok := value.(time.Time); ok {
		return civil.DateOf(local(ctx, t)), nil
	}
	return civil.ParseDate(fmt.Sprint(value))
}

func local(ctx context.Context, t time.Time) time.Time {
	return t.In(kaopu.CallerOf(ctx).Now().Location())
}

func today(ctx context.Context) civil.Date { return civil.DateOf(kaopu.CallerOf(ctx).Now()) }

// sayDate gives the year only if it is not this one.
func sayDate(ctx context.Context, d civil.Date) string {
	layout := "layout.date"
	if d.Year != today(ctx).Year {
		layout = "layout.year"
	}
	return d.In(time.UTC).Format(words.Say(ctx, layout))
}

func sayWeekday(ctx context.Context, d civil.Date) string {
	return strings.Fields(words.Say(ctx, "weekdays"))[d.In(time.UTC).Weekday()]
}

// sayDay gives "Today", "Tomorrow", "Yesterday", or the weekday and the date.
func sayDay(ctx context.Context, d civil.Date) string {
	switch d.Sub(today(ctx)) {
	case -1:
		return words.Say(ctx, "yesterday")
	case 0:
		return words.Say(ctx, "today")
	case 1:
		return words.Say(ctx, "tomorrow")
	}
	return words.Say(ctx, "weekdayAndDate", sayWeekday(ctx, d), sayDate(ctx, d))
}

// sayMoment words a real time, which a fixed business clock does not move.
func sayMoment(ctx context.Context, t time.Time) string {
	caller := kaopu.CallerOf(ctx)
	caller.Clock = time.Time{}
	ctx = kaopu.WithCaller(ctx, caller)
	t = local(ctx, t)
	return sayDay(ctx, civil.DateOf(t)) + " " + t.Format("15:04")
}

func sayDuration(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "<1 ms"
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

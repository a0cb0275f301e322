package web

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/civil"
)

// A phrase is an entry of words.json, with the verbs of package fmt.
type phrase struct {
	ZH string `json:"zh"`
	EN string `json:"en"`
	// One is the English for when the first argument is 1.
	One string `json:"one,omitempty"`
}

type words map[string]phrase

func (w words) load(files fs.FS, name string) error {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	var loaded words
	if err := json.Unmarshal(data, &loaded, json.RejectUnknownMembers(true)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for key, p := range loaded {
		w[key] = p
	}
	return nil
}

var ownWords = sync.OnceValue(func() words {
	w := words{}
	for _, name := range []string{"ui/words.json", "ui/studio/words.json"} {
		if err := w.load(ownFiles, name); err != nil {
			panic(err)
		}
	}
	return w
})

// find looks a key up in w, and then in the shell's words.
func (w words) find(key string) (phrase, bool) {
	p, ok := w[key]
	if !ok {
		p, ok = ownWords()[key]
	}
	return p, ok
}

// say words a key for the caller. Text that is no key stands for itself.
func (w words) say(ctx context.Context, key string, args ...any) string {
	p, ok := w.find(key)
	if !ok {
		return key
	}
	if p.One != "" && len(args) > 0 && args[0] == 1 {
		p.EN = p.One
	}
	text := kaopu.Text{ZH: p.ZH, EN: p.EN}.For(ctx)
	if len(args) == 0 || !strings.Contains(text, "%") {
		return text
	}
	return fmt.Sprintf(text, args...)
}

func say(ctx context.Context, key string, args ...any) string {
	return ownWords().say(ctx, key, args...)
}

func refuse(ctx context.Context, code kaopu.Code, key string, args ...any) error {
	return kaopu.Errorf(code, "%s", say(ctx, key, args...))
}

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
	return d.In(time.UTC).Format(say(ctx, layout))
}

func sayWeekday(ctx context.Context, d civil.Date) string {
	return strings.Fields(say(ctx, "weekdays"))[d.In(time.UTC).Weekday()]
}

// sayDay gives "Today", "Tomorrow", "Yesterday", or the weekday and the date.
func sayDay(ctx context.Context, d civil.Date) string {
	switch d.Sub(today(ctx)) {
	case -1:
		return say(ctx, "yesterday")
	case 0:
		return say(ctx, "today")
	case 1:
		return say(ctx, "tomorrow")
	}
	return say(ctx, "weekdayAndDate", sayWeekday(ctx, d), sayDate(ctx, d))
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

package kitchen

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/civil"
)

// Each line of messages.txt is "key | Chinese | English", with fmt's verbs.
//
//go:embed messages.txt
var messagesFile string

var messages = sync.OnceValue(func() map[string]kaopu.Text {
	texts := map[string]kaopu.Text{}
	unescape := strings.NewReplacer(`\n`, "\n", `\s`, " ")
	for line := range strings.Lines(messagesFile) {
		if fields := strings.Split(strings.TrimSpace(line), " | "); len(fields) == 3 {
			texts[fields[0]] = kaopu.Text{ZH: unescape.Replace(fields[1]), EN: unescape.Replace(fields[2])}
		}
	}
	return texts
})

// A voice words things in one language.
type voice kaopu.Language

func voiceOf(ctx context.Context) voice {
	if kaopu.CallerOf(ctx).Language == kaopu.Chinese {
		return voice(kaopu.Chinese)
	}
	return voice(kaopu.English)
}

// speaking gives a caller who has no language that of their own words, if there are any.
func speaking(ctx context.Context, words ...string) context.Context {
	caller := kaopu.CallerOf(ctx)
	if text := strings.Join(words, " "); caller.Language == "" && strings.TrimSpace(text) != "" {
		caller.Language = kaopu.LanguageOf(text)
		return kaopu.WithCaller(ctx, caller)
	}
	return ctx
}

func (v voice) lang() kaopu.Language { return kaopu.Language(v) }

func (v voice) say(key string, args ...any) string {
	return fmt.Sprintf(messages()[key].In(v.lang()), args...)
}

func (v voice) refuse(code kaopu.Code, key string, args ...any) error {
	return &kaopu.Error{Code: code, Message: v.say(key, args...)}
}

func (v voice) list(items []string) string { return strings.Join(items, v.say("comma")) }

func (v voice) aside(text string, remarks ...string) string {
	if len(remarks) == 0 {
		return text
	}
	return v.say("aside", text, strings.Join(remarks, v.say("pause")))
}

func (v voice) day(d civil.Date) string {
	weekday := strings.Fields(v.say("weekdays"))[d.Weekday()]
	return v.say("day", d.String(), weekday)
}

func (v voice) slot(s Slot) string { return v.say("slot", v.day(s.Date), v.say("meal."+s.Mealtime)) }

var markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\\\\`*_\\[\\]<|#]") })

// plain keeps a user's text from becoming Markdown.
func plain(text string) string {
	return markup().ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

func paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}

func bullets(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "- " + strings.Join(items, "\n- ")
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func today(ctx context.Context) civil.Date { return civil.DateOf(kaopu.CallerOf(ctx).Now()) }

// parseDay reads a date of a tool's input. Empty gives the zero Date.
func (v voice) parseDay(text string) (civil.Date, error) {
	if strings.TrimSpace(text) == "" {
		return civil.Date{}, nil
	}
	day, err := civil.ParseDate(text)
	if err != nil {
		return day, v.refuse(kaopu.Invalid, "error.date", text)
	}
	return day, nil
}

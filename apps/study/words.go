package study

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

//go:embed words/*.json
var wordFiles embed.FS

// words holds the messages of every file in the words folder, by key.
var words = sync.OnceValue(func() (texts map[string]kaopu.Text) {
	names, _ := fs.Glob(wordFiles, "words/*.json") // The pattern is sound.
	for _, name := range names {
		data, _ := wordFiles.ReadFile(name) // The file is embedded.
		if err := json.Unmarshal(data, &texts); err != nil {
			panic("study: " + name + ": " + err.Error())
		}
	}
	return texts
})

var plural = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+)( [a-z ]+)\(s\)`) })

// say words a message for the caller. "%d day(s)" agrees with its number.
func say(ctx context.Context, key string, args ...any) string {
	text := fmt.Sprintf(words()[key].For(ctx), args...)
	if !strings.Contains(text, "(s)") {
		return text
	}
	return plural().ReplaceAllStringFunc(text, func(count string) string {
		if strings.HasPrefix(count, "1 ") {
			return strings.TrimSuffix(count, "(s)")
		}
		return strings.TrimSuffix(count, "(s)") + "s"
	})
}

func refuse(ctx context.Context, code kaopu.Code, key string, args ...any) error {
	return kaopu.Errorf(code, "%s", say(ctx, key, args...))
}

// speaking gives a caller who has no language that of text.
func speaking(ctx context.Context, text string) context.Context {
	if kaopu.CallerOf(ctx).Language != "" {
		return ctx
	}
	return inLanguage(ctx, kaopu.LanguageOf(text))
}

func inLanguage(ctx context.Context, language kaopu.Language) context.Context {
	caller := kaopu.CallerOf(ctx)
	caller.Language = language
	return kaopu.WithCaller(ctx, caller)
}

// list joins the first few names, and counts the rest if there are several.
func list(ctx context.Context, names []string, most int) string {
	if len(names) <= most+1 {
		return strings.Join(names, say(ctx, "comma"))
	}
	return say(ctx, "andMore", strings.Join(names[:most], say(ctx, "comma")), len(names)-most, len(names))
}

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "\n\n")
}

func bullets(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "- " + strings.Join(lines, "\n- ")
}

func blockquote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> ")
}

// place names a file, and the page if it has pages.
func place(ctx context.Context, source string, page int) string {
	if page == 0 {
		return source
	}
	return say(ctx, "page", source, page)
}

func appendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

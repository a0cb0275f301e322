package kaopu

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// maxTitle is the longest title of a thread, in characters.
const maxTitle = 200

// RenameThread gives one of the caller's threads a title of one line. It does not count as a use of the thread.
func (a *App) RenameThread(ctx context.Context, id, title string) (core.Thread, error) {
	if title = say.OneLine(strings.ReplaceAll(title, "\x00", " ")); title == "" || utf8.RuneCountInString(title) > maxTitle {
		return core.Thread{}, say.Error(ctx, Invalid, "badTitle", maxTitle)
	}
	err := a.engine.Store.For(ctx).Write(ctx, func(ctx context.Context, c store.Conn) error { return c.SetTitle(ctx, id, title) })
	if err != nil {
		return core.Thread{}, say.Missing(ctx, err, "noThread", id)
	}
	return a.Thread(ctx, id)
}

// SearchThreads is [App.Threads] for the conversations whose title and messages hold each word of
// query, also within a longer word. Case, accents and traditional characters make no difference.
func (a *App) SearchThreads(ctx context.Context, agent, query string, page core.Page) ([]core.Thread, error) {
	if utf8.RuneCountInString(query) > maxTitle {
		return nil, say.Error(ctx, Invalid, "longSearch", maxTitle)
	}
	return a.engine.Runs.SearchThreads(ctx, agent, query, page)
}

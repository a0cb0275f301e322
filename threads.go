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

// Thread returns one of the caller's threads. A thread is a sequence of runs.
func (a *App) Thread(ctx context.Context, id string) (core.Thread, error) {
	t, err := a.engine.Store.For(ctx).Thread(ctx, id)
	return t.Public(), say.Missing(ctx, err, "noThread", id)
}

// Threads lists or searches the caller's conversations, by their last use.
func (a *App) Threads(ctx context.Context, f core.ThreadFilter) ([]core.Thread, error) {
	if f.Key != "" {
		t, err := a.engine.Store.For(ctx).KeyedThread(ctx, f.Key)
		if err != nil {
			return nil, say.Missing(ctx, err, "noThread", f.Key)
		}
		return []core.Thread{t.Public()}, nil
	}
	if utf8.RuneCountInString(f.Query) > maxTitle {
		return nil, say.Error(ctx, Invalid, "longSearch", maxTitle)
	}
	return a.engine.Runs.SearchThreads(ctx, f.Agent, f.Query, f.Page)
}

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

// DeleteThread stops a thread's runs, and erases them with its drafts and
// receipts. What its drafts committed stays. An approved outside write that is under way goes on,
// and [App.Reject] withdraws it while it is Unsent. Its outcome and receipt get a thread of their own.
func (a *App) DeleteThread(ctx context.Context, id string) error {
	return a.engine.Runs.DeleteThread(ctx, id)
}

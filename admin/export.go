package admin

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/store"
)

// Export writes the caller's data in the tenant as one JSON object: their preferences and those shared with them,
// their threads with each run's result and files, and the rows of the registered kaopu.Tables that are
// theirs or shared. Declared secrets are left out, and text that is a JSON object or array
// is written as one.
func Export(ctx context.Context, app *kaopu.App, w io.Writer) error { return export(ctx, app, w, true) }

// ExportOwn is [Export] without what the tenant shares, for someone who has left it.
func ExportOwn(ctx context.Context, app *kaopu.App, w io.Writer) error {
	return export(ctx, app, w, false)
}

func export(ctx context.Context, app *kaopu.App, w io.Writer, shared bool) error {
	caller := core.CallerOf(ctx)
	caller.Debug = false
	ctx = core.WithCaller(ctx, caller)
	preferences, err := app.Preferences(ctx, "")
	if err != nil {
		return err
	}
	tables, err := app.Engine().AppTables(ctx)
	if err != nil {
		return err
	}
	byName := map[string]lazyJSON{}
	for _, t := range tables {
		if shared || t.Owned() {
			byName[t.Name] = func(enc *jsontext.Encoder) error { return exportRows(ctx, app, enc, t) }
		}
	}
	return json.MarshalEncode(jsontext.NewEncoder(w, codec.Options, jsontext.WithIndent("  ")), struct {
		User        string              `json:"user"`
		Tenant      string              `json:"tenant"`
		At          time.Time           `json:"at"`
		Preferences []core.Preference   `json:"preferences"`
		Threads     lazyJSON            `json:"threads"`
		Tables      map[string]lazyJSON `json:"tables"`
	}{caller.User, caller.Tenant, journal.Now(), slices.DeleteFunc(preferences, func(p core.Preference) bool { return !p.Mine && !shared }),
		func(enc *jsontext.Encoder) error { return exportThreads(ctx, app, enc) }, byName})
}

// A lazyJSON writes a value that may be too large to hold.
type lazyJSON func(*jsontext.Encoder) error

func (e lazyJSON) MarshalJSONTo(enc *jsontext.Encoder) error { return e(enc) }

func exportThreads(ctx context.Context, app *kaopu.App, enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for after := ""; ; {
		threads, err := app.Engine().Store.For(ctx).OwnThreads(ctx, after, 1000)
		if err != nil {
			return err
		}
		if len(threads) == 0 {
			return enc.WriteToken(jsontext.EndArray)
		}
		for after = threads[len(threads)-1].ID; len(threads) > 0; {
			n := batchSize(threads)
			if err := exportBatch(ctx, app, enc, threads[:n]); err != nil {
				return err
			}
			threads = threads[n:]
		}
	}
}

// batchSize returns how many of the first threads are read together, which bounds the memory that their runs take.
func batchSize(threads []store.Thread) int {
	room := 200 // runs
	for i, t := range threads {
		if room -= t.Runs; room < 0 {
			return max(i, 1)
		}
	}
	return len(threads)
}

func exportBatch(ctx context.Context, app *kaopu.App, enc *jsontext.Encoder, threads []store.Thread) error {
	type exported struct {
		core.Thread
		Runs  []core.Result `json:"runs"`
		Files lazyJSON      `json:"files"`
	}
	ids := make([]string, len(threads))
	for i, t := range threads {
		ids[i] = t.ID
	}
	results, err := app.Engine().Runs.ResultsOn(ctx, ids)
	if err != nil {
		return err
	}
	byThread := map[string][]core.Result{}
	for _, run := range results {
		byThread[run.Thread] = append(byThread[run.Thread], run)
	}
	for _, t := range threads {
		runs := byThread[t.ID]
		if err := json.MarshalEncode(enc, exported{t.Public(), runs, func(enc *jsontext.Encoder) error { return exportFiles(ctx, app, enc, runs) }}); err != nil {
			return err
		}
	}
	return nil
}

// exportFiles writes each file of a thread's runs once, with its data in base64.
func exportFiles(ctx context.Context, app *kaopu.App, enc *jsontext.Encoder, runs []core.Result) error {
	files, written := []lazyJSON{}, map[string]bool{}
	for _, run := range runs {
		for _, f := range run.Files {
			if written[f.ID] {
				continue
			}
			written[f.ID], files = true, append(files, func(enc *jsontext.Encoder) error {
				stored, err := app.File(ctx, run.Thread, f.ID)
				stored.Name = f.Name
				return cmp.Or(err, json.MarshalEncode(enc, stored))
			})
		}
	}
	return json.MarshalEncode(enc, files)
}

func exportRows(ctx context.Context, app *kaopu.App, enc *jsontext.Encoder, t store.Table) error {
	columns := slices.DeleteFunc(slices.Clone(t.Columns), func(name string) bool { return slices.Contains(t.Secrets, name) })
	rows, err := app.Engine().Store.For(ctx).Rows(ctx, t, columns)
	if err != nil {
		return err
	}
	defer rows.Close()
	// The rows are encoded before any is written, so that a slow reader holds no connection.
	all := []core.JSON{}
	values, pointers := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		pointers[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(pointers...); err != nil {
			return err
		}
		row := map[string]any{}
		for i, name := range columns {
			row[name] = values[i]
			if text, ok := values[i].(string); ok && (core.JSON(text).Kind() == '{' || core.JSON(text).Kind() == '[') && core.JSON(text).IsValid() {
				row[name] = core.JSON(text)
			}
		}
		data, err := codec.Encode(row)
		if err != nil {
			return err
		}
		all = append(all, data)
	}
	if err := rows.Err(); err != nil {
		return err
	}
	open := app.Engine().Store.For(ctx).Opener(ctx)
	for i := range all {
		all[i] = open.JSON(all[i])
	}
	return cmp.Or(open.Err, json.MarshalEncode(enc, all))
}

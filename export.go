package kaopu

import (
	"context"
	"io"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu/internal/store"
)

// Export writes the caller's data in the tenant as one JSON object: their
// preferences, their threads with each run's result, and the rows of the
// registered [Tables] that are theirs or shared. A column named "secret" is left out,
// and text that is a JSON object or array is written as one.
func (a *App) Export(ctx context.Context, w io.Writer) error {
	caller := CallerOf(ctx)
	caller.Debug = false
	ctx = WithCaller(ctx, caller)
	preferences, err := a.ownPreferences(ctx)
	if err != nil {
		return err
	}
	tables, err := a.appTables(ctx)
	if err != nil {
		return err
	}
	export := struct {
		User        string       `json:"user"`
		Tenant      string       `json:"tenant"`
		At          time.Time    `json:"at"`
		Preferences []Preference `json:"preferences"`
		Threads     lazyJSON     `json:"threads"`
		Tables      lazyJSON     `json:"tables"`
	}{caller.User, caller.Tenant, now(), preferences,
		func(enc *jsontext.Encoder) error { return a.exportThreads(ctx, enc) },
		func(enc *jsontext.Encoder) error {
			byName := map[string]lazyJSON{}
			for _, t := range tables {
				byName[t.Name] = func(enc *jsontext.Encoder) error { return a.exportRows(ctx, enc, t) }
			}
			return json.MarshalEncode(enc, byName)
		}}
	return json.MarshalEncode(jsontext.NewEncoder(w, jsonOptions, jsontext.WithIndent("  ")), export)
}

// A lazyJSON writes a value that may be too large to hold.
type lazyJSON func(*jsontext.Encoder) error

func (e lazyJSON) MarshalJSONTo(enc *jsontext.Encoder) error { return e(enc) }

func (a *App) exportThreads(ctx context.Context, enc *jsontext.Encoder) error {
	type exported struct {
		Thread
		Runs []Result `json:"runs"`
	}
	if err := enc.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for after := ""; ; {
		threads, err := a.conn(ctx).OwnThreads(ctx, after, 1000)
		if err != nil {
			return err
		}
		if len(threads) == 0 {
			return enc.WriteToken(jsontext.EndArray)
		}
		for _, t := range threads {
			runs, err := a.Runs(ctx, RunFilter{Thread: t.ID, Page: Page{Limit: math.MaxInt32}})
			if err != nil {
				return err
			}
			slices.Reverse(runs)
			if err := json.MarshalEncode(enc, exported{threadOf(t), runs}); err != nil {
				return err
			}
			after = t.ID
		}
	}
}

func (a *App) exportRows(ctx context.Context, enc *jsontext.Encoder, t store.Table) error {
	columns := slices.DeleteFunc(slices.Clone(t.Columns), func(name string) bool { return name == "secret" })
	rows, err := a.conn(ctx).Rows(ctx, t, columns)
	if err != nil {
		return err
	}
	defer rows.Close()
	// The rows are encoded before any is written, so that a slow reader holds no connection.
	all := []JSON{}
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
			if text, ok := values[i].(string); ok && (JSON(text).Kind() == '{' || JSON(text).Kind() == '[') && JSON(text).IsValid() {
				row[name] = JSON(text)
			}
		}
		data, err := encode(row)
		if err != nil {
			return err
		}
		all = append(all, data)
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return json.MarshalEncode(enc, all)
}

package eval

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

// restoreBatch is how many rows one transaction restores.
const restoreBatch = 500

// restore gives the caller the rows and preferences of an export. Tables that
// the App lacks are passed over.
func restore(ctx context.Context, app *kaopu.App, written Value) error {
	var data export
	if err := json.Unmarshal(written, &data); err != nil {
		return BadCase.Errorf("restore takes the tables and preferences of an export")
	}
	present, err := exportOf(ctx, app)
	if err != nil {
		return err
	}
	for _, table := range slices.Sorted(maps.Keys(present.Tables)) {
		if err := restoreTable(ctx, app.DB(), table, data.Tables[table]); err != nil {
			return BadCase.Errorf("restoring %s: %w", table, err)
		}
	}
	for _, p := range data.Preferences {
		input := struct {
			Text   string `json:"text"`
			Shared bool   `json:"shared"`
		}{p.Text, p.Shared}
		if _, err := app.Submit(ctx, "rememberPreference", kaopu.JSON(valueOf(input))); err != nil {
			return err
		}
	}
	return nil
}

func restoreTable(ctx context.Context, db kaopu.DB, table string, rows []kaopu.JSON) error {
	columns, err := columnsOf(ctx, db, table)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(rows, restoreBatch) {
		err := db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
			for _, row := range batch {
				if err := insert(ctx, tx, table, columns, row); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func columnsOf(ctx context.Context, db kaopu.DB, table string) ([]*sql.ColumnType, error) {
	rows, err := db.Query(ctx, `SELECT * FROM "`+table+`" WHERE tenant = $tenant LIMIT 0`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return rows.ColumnTypes()
}

// insert takes names from the table alone, and values from the row.
func insert(ctx context.Context, tx kaopu.Tx, table string, columns []*sql.ColumnType, row kaopu.JSON) error {
	cells, _ := as[map[string]kaopu.JSON](row)
	var names, places []string
	var args []any
	for _, column := range columns {
		cell, given := cells[column.Name()]
		place, ofCaller := map[string]string{"tenant": "$tenant", "owner": "$user"}[column.Name()]
		if !ofCaller {
			if !given {
				continue
			}
			args = append(args, argument(cell, column.DatabaseTypeName()))
			place = fmt.Sprint("$", len(args))
		}
		names, places = append(names, `"`+column.Name()+`"`), append(places, place)
	}
	_, err := tx.Exec(ctx, fmt.Sprintf(`INSERT INTO "%s" (%s) VALUES (%s)`, table, strings.Join(names, ", "), strings.Join(places, ", ")), args...)
	return err
}

// argument reads an exported cell as the value that its column holds.
func argument(cell kaopu.JSON, columnType string) any {
	if data, ok := as[[]byte](cell); ok && strings.EqualFold(columnType, "BYTEA") {
		return data
	}
	if kind := cell.Kind(); kind == '{' || kind == '[' { // An export writes such text as JSON.
		return string(cell)
	}
	return scalar(cell)
}

// reseed takes the caller's rows and preferences back to what the seed restored. Threads stay.
func (t *trial) reseed(ctx context.Context) error {
	present, err := exportOf(ctx, t.app)
	if err != nil {
		return err
	}
	err = t.app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		for _, table := range slices.Backward(slices.Sorted(maps.Keys(present.Tables))) {
			if _, err := tx.Exec(ctx, `DELETE FROM "`+table+`" WHERE tenant = $tenant`); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	preferences, err := t.app.Preferences(ctx, "")
	if err != nil {
		return err
	}
	for _, p := range preferences {
		if _, err := t.app.Submit(ctx, "forgetPreference", kaopu.JSON(valueOf(map[string]string{"id": p.ID}))); err != nil {
			return err
		}
	}
	for _, step := range t.c.Seed {
		if err := restore(ctx, t.app, step.Restore); err != nil {
			return err
		}
	}
	return t.restart(ctx) // That drops whatever was cached from the rows.
}

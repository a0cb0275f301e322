package sheet

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/text"
)

type column string

const (
	foodColumn    column = "food"
	amountColumn  column = "amount"
	unitColumn    column = "unit"
	placeColumn   column = "place"
	expiresColumn column = "expires"
)

// A header is the row that names the columns. Its zero value means that there is none.
type header struct {
	row   record
	at    map[column]int
	twice [2]string // two names of one column, if there are any
	unit  string    // from a name such as "重量（克）"
}

// A table is the records of a file or worksheet under their header.
type table struct {
	header
	records  []record
	workbook bool
	date1904 bool
}

const (
	// maxTitleRows is how far down a header is looked for.
	maxTitleRows = 30
	// maxUnknownColumns is how many columns that were left out are reported by name.
	maxUnknownColumns = 20
)

var columnsByName = sync.OnceValue(func() map[string]column {
	byName := map[string]column{}
	for c, names := range words().Columns {
		for _, name := range names {
			byName[text.Key(name)] = c
		}
	}
	return byName
})

var wordBreaks = strings.NewReplacer("_", " ", "-", " ")

// columnOf returns the column that a header cell names, or "", and what the cell adds in brackets.
func columnOf(name string) (c column, remark string) {
	if len(name) > 100 {
		return "", ""
	}
	name, remark, _ = strings.Cut(text.Key(wordBreaks.Replace(name)), "(")
	return columnsByName()[strings.Trim(name, " *:.#")], strings.TrimSuffix(remark, ")")
}

func headerOf(rec record) header {
	h := header{row: rec, at: map[column]int{}}
	names := map[column]string{}
	for _, cell := range rec.cells {
		c, remark := columnOf(cell.text)
		if c == "" {
			continue
		}
		if first, ok := names[c]; ok {
			h.twice = [2]string{first, cell.text}
		}
		h.at[c], names[c] = cell.column, cell.text
		if _, ok := amount.ParseUnit(remark); ok && c == amountColumn {
			h.unit = remark
		}
	}
	if _, ok := h.at[foodColumn]; !ok {
		return header{}
	}
	return h
}

// tableOf takes as header the first of the top rows that names the most columns.
func tableOf(records []record) table {
	var t table
	for i, rec := range records[:min(maxTitleRows, len(records))] {
		if h := headerOf(rec); len(h.at) > len(t.at) {
			t = table{header: h, records: records[i+1:]}
		}
	}
	return t
}

// clean removes the spaces around a cell, and the quote that kept it from being a formula. It cuts a cell that is over
// the limit, for which its row is refused.
func clean(cell string) string {
	cell = strings.TrimSpace(text.Compose(food.Printable(cell[:min(len(cell), maxCellBytes)])))
	if rest, ok := strings.CutPrefix(cell, "'"); ok && opensFormula(rest) {
		return rest
	}
	return cell
}

// cell returns a record's cell in a column, or an empty one.
func (t table) cell(rec record, c column) cell {
	if at, ok := t.at[c]; ok {
		if i := slices.IndexFunc(rec.cells, func(c cell) bool { return c.column == at }); i >= 0 {
			return rec.cells[i]
		}
	}
	return cell{}
}

func (t table) text(rec record, c column) string { return clean(t.cell(rec, c).text) }

// value is a cell in plain characters, with the marks for "nothing" removed.
func (t table) value(rec record, c column) string {
	if value := text.FoldWidth(t.text(rec, c)); !words().Blank.Is(value) {
		return value
	}
	return ""
}

// holdsNoLot reports whether a record is a blank row, a rule such as "-----", a comment, a total or the header again.
func (t table) holdsNoLot(rec record) bool {
	blank, heading := true, true
	for c := range t.at {
		content := t.text(rec, c)
		named, _ := columnOf(content)
		blank = blank && !strings.ContainsFunc(content, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.So) })
		heading = heading && named == c
	}
	return blank || heading || strings.HasPrefix(rec.cells[0].text, "# ") || words().Totals.Is(strings.TrimRight(t.text(rec, foodColumn), ":："))
}

func (r *reader) readTable(source string, t table) error {
	switch {
	case t.at == nil:
		return r.fault("noHeader")
	case t.twice[0] != "":
		return r.fault("twice", t.twice[0], t.twice[1])
	}
	if t.records = slices.DeleteFunc(t.records, t.holdsNoLot); len(t.records) == 0 {
		return r.fault("noRows")
	}
	for _, rec := range t.records {
		// An unclosed quote swallows the rows after it.
		if !t.workbook && slices.ContainsFunc(rec.cells, func(c cell) bool { return t.swallowsRows(rec, c) }) {
			return r.fault("openQuote", rec.line)
		}
	}
	r.reportUnknownColumns(source, t)
	style := t.style()
	for _, rec := range t.records {
		row, err := r.readRow(t, style, rec)
		if err != nil {
			r.refuse(source, row.Food, r.fault("line", rec.line, err))
			continue
		}
		r.Rows = append(r.Rows, row)
	}
	return nil
}

// swallowsRows reports whether a cell has line breaks where none belongs. A place or a note may have several lines,
// unless it ends the file's last record with lines that look like records themselves.
func (t table) swallowsRows(rec record, c cell) bool {
	_, rest, broken := strings.Cut(strings.TrimSpace(c.text), "\n")
	if !broken {
		return false
	}
	for _, name := range []column{foodColumn, amountColumn, unitColumn, expiresColumn} {
		if at, ok := t.at[name]; ok && at == c.column {
			return true
		}
	}
	separators := max(strings.Count(rest, ","), strings.Count(rest, ";"), strings.Count(rest, "\t"))
	return rec.line == t.records[len(t.records)-1].line && separators >= max(t.row.width-1, 1)
}

// reportUnknownColumns names the columns that were left out, if one of them may be a missing column under another name.
func (r *reader) reportUnknownColumns(source string, t table) {
	if len(t.at) == len(words().Columns) {
		return
	}
	known, reported := slices.Collect(maps.Values(t.at)), 0
	for _, c := range t.row.cells {
		if reported < maxUnknownColumns && !slices.Contains(known, c.column) && clean(c.text) != "" {
			r.report(source, r.fault("unknownColumn", clean(c.text)))
			reported++
		}
	}
}

// readRow returns a Row with its Food even when it fails, if the food can be told.
func (r *reader) readRow(t table, s style, rec record) (row Row, err error) {
	row = Row{Line: rec.line, Food: strings.Join(strings.Fields(t.text(rec, foodColumn)), " "), Place: t.text(rec, placeColumn)}
	if row.Food == "" {
		return row, r.fault("noFood")
	}
	for c := range t.at {
		if len(t.cell(rec, c).text) > maxCellBytes {
			return row, r.fault("longCell", maxCellBytes)
		}
	}
	for _, c := range rec.cells {
		if !t.workbook && c.column >= t.row.width && clean(c.text) != "" {
			// The cells have moved, so the one that was taken for the food may be something else.
			if t.at[foodColumn] > 0 {
				row.Food = ""
			}
			return row, r.fault("extraCells", clean(c.text))
		}
	}
	if row.Amount, err = r.readAmount(t, s, rec); err != nil {
		return row, err
	}
	row.Unitless = row.Amount.Positive() && row.Amount.Unit() == amount.Piece && t.unit == "" && t.value(rec, unitColumn) == "" &&
		!strings.ContainsFunc(t.value(rec, amountColumn), unicode.IsLetter)
	row.Expires, err = r.readDate(t.value(rec, expiresColumn), s, t.date1904)
	return row, err
}

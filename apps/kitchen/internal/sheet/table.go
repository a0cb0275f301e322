package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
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
	names []string
	at    map[column]int
	twice [2]string // two names of one column, if there are
	unit  string    // from a name such as "重量（克）"
}

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 30

func headerOf(cells []string) header {
	h := header{names: cells, at: map[column]int{}}
	for i, cell := range cells {
		name, remark, _ := strings.Cut(width.Fold.String(clean(cell)), "(")
		name = strings.Trim(strings.NewReplacer("_", " ", "-", " ", "\n", " ").Replace(name), " *:.#")
		for c, names := range words().Columns {
			if !names.Is(name) {
				continue
			}
			if first, ok := h.at[c]; ok {
				h.twice = [2]string{cells[first], cell}
			}
			h.at[c] = i
			remark = strings.TrimSuffix(remark, ")")
			if _, ok := amount.ParseUnit(remark); ok && c == amountColumn {
				h.unit = remark
			}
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
		if h := headerOf(rec.cells); len(h.at) > len(t.at) {
			t = table{header: h, records: records[i+1:]}
		}
	}
	return t
}

// clean removes the spaces around a cell, and the quote that kept it from being a formula.
func clean(cell string) string {
	cell = strings.TrimSpace(strings.NewReplacer("\u200b", "", "\uFEFF", "", "\u00a0", " ").Replace(norm.NFC.String(food.Printable(cell))))
	if rest, ok := strings.CutPrefix(cell, "'"); ok && opensFormula(rest) {
		return rest
	}
	return cell
}

func (t table) cell(cells []string, c column) string {
	if i, ok := t.at[c]; ok && i < len(cells) {
		return clean(cells[i])
	}
	return ""
}

// value is a cell in plain characters, with the marks for "nothing" removed.
func (t table) value(cells []string, c column) string {
	if value := width.Fold.String(t.cell(cells, c)); !words().Blank.Is(value) {
		return value
	}
	return ""
}

func (r *reader) readTable(source string, t table) error {
	v := words()
	switch {
	case t.at == nil:
		return r.fault(v.NoHeader)
	case t.twice[0] != "":
		return r.fault(v.Twice, t.twice[0], t.twice[1])
	}
	t.records = slices.DeleteFunc(t.records, func(rec record) bool {
		return !strings.ContainsFunc(strings.Join(rec.cells, ""), isText) || len(headerOf(rec.cells).at) == len(t.at) ||
			v.Totals.Is(strings.TrimRight(t.cell(rec.cells, foodColumn), ":：")) || strings.HasPrefix(rec.cells[0], "# ")
	})
	if len(t.records) == 0 {
		return r.fault(v.NoRows)
	}
	for _, rec := range t.records {
		// An unclosed quote swallows the rows after it.
		if rec.shown == nil && slices.ContainsFunc([]column{foodColumn, amountColumn, unitColumn, expiresColumn}, func(c column) bool {
			return strings.Contains(t.cell(rec.cells, c), "\n")
		}) {
			return r.fault(v.OpenQuote, rec.line)
		}
	}
	r.reportUnknownColumns(source, t)
	style := t.style()
	for _, rec := range t.records {
		row, err := r.readRow(t, style, rec)
		if err != nil {
			r.report(source, errors.New(fmt.Sprintf(v.Line.In(r.lang), rec.line)+err.Error()))
			continue
		}
		r.rows = append(r.rows, row)
	}
	return nil
}

// isText is false for what blank rows and rules such as "-----" are made of.
func isText(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.So) }

// reportUnknownColumns names a column that may be the amount or the expiry under another name.
func (r *reader) reportUnknownColumns(source string, t table) {
	_, hasAmount := t.at[amountColumn]
	_, hasExpiry := t.at[expiresColumn]
	_, hasUnit := t.at[unitColumn]
	if hasAmount && hasExpiry && hasUnit {
		return
	}
	known := map[int]bool{}
	for _, i := range t.at {
		known[i] = true
	}
	for i, name := range t.names {
		if !known[i] && clean(name) != "" {
			r.report(source, r.fault(words().UnknownColumn, clean(name)))
		}
	}
}

func (r *reader) readRow(t table, s style, rec record) (row Row, err error) {
	row = Row{Line: rec.line, Food: strings.Join(strings.Fields(t.cell(rec.cells, foodColumn)), " "), Place: t.cell(rec.cells, placeColumn)}
	if row.Food == "" {
		return row, r.fault(words().NoFood)
	}
	if extra := clean(strings.Join(rec.cells[min(len(t.names), len(rec.cells)):], " ")); extra != "" && rec.shown == nil {
		return row, r.fault(words().ExtraCells, extra)
	}
	if row.Amount, err = r.readAmount(t, s, rec); err != nil {
		return row, err
	}
	row.Expires, err = r.readDate(t.value(rec.cells, expiresColumn), s, t.date1904)
	return row, err
}

// Package sheet reads and writes the pantry as a spreadsheet.
package sheet

import (
	_ "embed"
	"encoding/csv"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

// A Row is one lot of a food.
type Row struct {
	// Line is the row's number in the file, from 1.
	Line   int
	Food   string
	Amount amount.Amount
	// Place is as written, or "".
	Place string
	// Expires is a date as YYYY-MM-DD, or "".
	Expires string
}

type vocabulary struct {
	// Columns lists the headers of each column. The first two are written, in English and Chinese.
	Columns                    map[column]amount.Phrases
	Blank, Some, Never, Totals amount.Phrases

	NoHeader, Twice, UnknownColumn, NoRows, NoFiles, NotUTF8, Format, Unreadable, TooLarge, OpenQuote kaopu.Text
	Line, NoFood, ExtraCells, BadAmount, AmbiguousAmount, TwoUnits, BadUnit, BadDate, AmbiguousDate   kaopu.Text
}

//go:embed words.json
var wordsJSON []byte

var words = sync.OnceValue(func() *vocabulary {
	var v vocabulary
	if err := json.Unmarshal(wordsJSON, &v, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true)); err != nil {
		panic("sheet: words.json: " + err.Error())
	}
	return &v
})

// A reader gathers the rows and problems of one import.
type reader struct {
	lang     kaopu.Language
	rows     []Row
	problems []kaopu.ImportProblem
}

func (r *reader) fault(message kaopu.Text, args ...any) error {
	return fmt.Errorf(message.In(r.lang), args...)
}

func (r *reader) report(source string, err error) {
	r.problems = append(r.problems, kaopu.ImportProblem{Source: source, Cause: err.Error()})
}

// Read reads the CSV, TSV and xlsx files of src. A row or file that cannot be
// read without guessing is a problem, worded in lang with its line, value and
// remedy. If no row can be read, the error, of code Invalid, names the first causes.
func Read(src kaopu.Import, lang kaopu.Language) ([]Row, []kaopu.ImportProblem, error) {
	r := reader{lang: lang}
	files := []string{src.Path}
	if src.Path == "." {
		entries, err := fs.ReadDir(src.FS, ".")
		if err != nil {
			return nil, nil, kaopu.Errorf(kaopu.Invalid, "%s: %w", src.Name, r.fault(words().Unreadable, err))
		}
		files = nil
		for _, entry := range entries {
			// Excel keeps a lock file, "~$NAME", beside an open workbook.
			name := entry.Name()
			if !entry.IsDir() && name[0] != '.' && name[0] != '~' && slices.Contains([]string{".csv", ".tsv", ".xlsx", ".xls"}, strings.ToLower(path.Ext(name))) {
				files = append(files, name)
			}
		}
	}
	if len(files) == 0 {
		return nil, nil, kaopu.Errorf(kaopu.Invalid, "%w", r.fault(words().NoFiles, src.Name))
	}
	for i, file := range files {
		if err := r.readFile(src.FS, file); err != nil {
			r.report(file, err)
		}
		src.Progress(i+1, len(files))
	}
	if len(r.rows) == 0 {
		var causes []string
		for _, p := range r.problems[:min(5, len(r.problems))] {
			causes = append(causes, p.Source+": "+p.Cause)
		}
		return nil, r.problems, kaopu.Errorf(kaopu.Invalid, "%s", strings.Join(causes, "\n"))
	}
	return r.rows, r.problems, nil
}

// Write writes rows as CSV that Read reads back the same.
func Write(w io.Writer, rows []Row, lang kaopu.Language) error {
	var header []string
	for _, c := range []column{foodColumn, amountColumn, unitColumn, placeColumn, expiresColumn} {
		names := words().Columns[c]
		header = append(header, kaopu.Text{EN: names[0], ZH: names[1]}.In(lang))
	}
	table := [][]string{header}
	for _, row := range rows {
		number, unit := row.Amount.Number(), row.Amount.Unit().Word(lang)
		if back, _ := amount.ParseUnit(unit); back != row.Amount.Unit() {
			unit = string(row.Amount.Unit())
		}
		if threeDecimals().MatchString(number) {
			number += "0"
		}
		// A spreadsheet would take a lone 1/3 or 2-3 for a date.
		if strings.ContainsAny(number, "/-") {
			number, unit = row.Amount.String(), ""
			if _, ok := amount.Parse(number); !ok {
				number, unit = row.Amount.Number(), string(row.Amount.Unit())
			}
		}
		table = append(table, []string{row.Food, number, unit, row.Place, row.Expires})
	}
	return WriteTable(w, table)
}

// formulaStarts are the characters that make a spreadsheet run a cell, and the quote that stops them.
const formulaStarts = "=+-@＝＋－＠'"

func opensFormula(cell string) bool {
	return strings.IndexAny(strings.TrimSpace(cell), formulaStarts) == 0
}

// WriteTable writes any table as CSV that Excel opens as UTF-8, and whose cells never become formulas.
func WriteTable(w io.Writer, table [][]string) error {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	safe := make([][]string, len(table))
	for i, cells := range table {
		safe[i] = slices.Clone(cells)
		for j, cell := range cells {
			if opensFormula(cell) {
				safe[i][j] = "'" + cell
			}
		}
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	return out.WriteAll(safe)
}

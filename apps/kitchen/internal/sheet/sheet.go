// Package sheet reads and writes the pantry as a spreadsheet.
package sheet

import (
	"context"
	_ "embed"
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// A Row is one lot of a food.
type Row struct {
	// Line is the row's number in the file, from 1.
	Line   int
	Food   string
	Amount amount.Amount
	// Unitless is set for a number with no unit in its cell, row or column, which is read as a count.
	Unitless bool
	// Place is as written, or "".
	Place string
	// Expires is a date as YYYY-MM-DD, or "".
	Expires string
}

// Contents is what could be read from the files of one import.
type Contents struct {
	Rows     []Row
	Problems []kaopu.ImportProblem

	refused map[string]bool // the identities of the foods of refused rows
	unnamed bool            // something was refused that could be about any food
}

// Complete reports whether Rows holds all that the files say about a food. It is false if a refused row, worksheet or
// file was about that food or may have been, and then a stored lot that Rows lacks must not be taken as gone.
func (c Contents) Complete(name string) bool { return !c.unnamed && !c.refused[food.Identity(name)] }

type vocabulary struct {
	// Columns lists the headers of each column. The first two are written, in English and Chinese.
	Columns map[column]amount.WordList `json:"columns"`
	Blank   amount.WordList            `json:"blank"`
	Some    amount.WordList            `json:"some"`
	Gone    amount.WordList            `json:"gone"`
	Never   amount.WordList            `json:"never"`
	Totals  amount.WordList            `json:"totals"`
}

var (
	//go:embed vocabulary.json
	vocabularyJSON []byte
	//go:embed words.json
	phrasesJSON []byte

	phrases = kaopu.MustPhrases(phrasesJSON)
)

var words = sync.OnceValue(func() *vocabulary {
	var v vocabulary
	if err := json.Unmarshal(vocabularyJSON, &v, json.RejectUnknownMembers(true)); err != nil {
		panic("sheet: vocabulary.json: " + err.Error())
	}
	return &v
})

// A reader gathers the contents of one import.
type reader struct {
	Contents
	lang kaopu.Language
}

// fault returns an error that is worded for the user.
func (r *reader) fault(key string, args ...any) error {
	return errors.New(phrases.In(r.lang, key, args...))
}

func (r *reader) report(source string, err error) {
	r.Problems = append(r.Problems, kaopu.ImportProblem{Source: source, Cause: err.Error()})
}

// refuse reports something that was not read. name is the food that it was about, or "" if that is not known.
func (r *reader) refuse(source, name string, err error) {
	r.report(source, err)
	r.refused[food.Identity(name)], r.unnamed = true, r.unnamed || name == ""
}

// Read reads the CSV, TSV and xlsx files of src. A row or file that cannot be read without guessing is a problem, worded
// in lang with its line, value and remedy. If no row can be read, the error, of code Invalid, names the first causes.
func Read(ctx context.Context, src kaopu.Import, lang kaopu.Language) (Contents, error) {
	r := reader{Contents{refused: map[string]bool{}}, lang}
	files, err := filesOf(src)
	if err != nil {
		return Contents{}, kaopu.Errorf(kaopu.Invalid, "%s: %w", src.Name, r.fault("unreadable", err))
	}
	if len(files) == 0 {
		return Contents{}, kaopu.Errorf(kaopu.Invalid, "%w", r.fault("noFiles", src.Name))
	}
	for i, file := range files {
		if err := r.readFile(src.FS, file); err != nil {
			r.refuse(file, "", err)
		}
		if err := ctx.Err(); err != nil {
			return Contents{}, err
		}
		src.Progress(i+1, len(files))
	}
	if len(r.Rows) == 0 {
		var causes []string
		for _, p := range r.Problems[:min(5, len(r.Problems))] {
			causes = append(causes, p.Source+": "+p.Cause)
		}
		return r.Contents, kaopu.Errorf(kaopu.Invalid, "%s", strings.Join(causes, "\n"))
	}
	return r.Contents, nil
}

// filesOf returns the one file that src names, or the spreadsheets in its folder.
func filesOf(src kaopu.Import) ([]string, error) {
	if src.Path != "." {
		return []string{src.Path}, nil
	}
	entries, err := fs.ReadDir(src.FS, ".")
	var files []string
	for _, entry := range entries {
		// Excel keeps a lock file, "~$NAME", beside an open workbook.
		name := entry.Name()
		if !entry.IsDir() && name[0] != '.' && name[0] != '~' && slices.Contains([]string{".csv", ".tsv", ".xlsx", ".xls"}, strings.ToLower(path.Ext(name))) {
			files = append(files, name)
		}
	}
	return files, err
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
		number, unit := amount.Unambiguous(row.Amount.Number()), row.Amount.Unit().Word(lang)
		if back, _ := amount.ParseUnit(unit); back != row.Amount.Unit() {
			unit = string(row.Amount.Unit())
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

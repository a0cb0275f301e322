// Package sheet reads and writes the pantry as a spreadsheet.
package sheet

import (
	"io"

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

// Read reads the CSV, TSV and xlsx files of src.
func Read(src kaopu.Import, lang kaopu.Language) ([]Row, []kaopu.ImportProblem, error) {
	panic("pending")
}

// Write writes rows as CSV that Read reads back the same.
func Write(w io.Writer, rows []Row, lang kaopu.Language) error { panic("pending") }

// WriteTable writes any table as CSV whose cells never become formulas.
func WriteTable(w io.Writer, table [][]string) error { panic("pending") }

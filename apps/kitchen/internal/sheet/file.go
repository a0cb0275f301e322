package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of one file.
const (
	maxMB         = 8
	maxUnpackedMB = 16 // of the parts of a workbook that are read
	maxRows       = 20_000
	maxCells      = 500_000
	maxCellBytes  = 400 // in a column that is read
)

var errTooLarge = errors.New("over a limit")

// A cellKind says how a cell holds its value.
type cellKind uint8

const (
	typed        cellKind = iota // text, which includes all of a CSV file
	storedNumber                 // a workbook's number
	storedDate                   // a workbook's number that is shown as a date, a time or a percentage
)

type cell struct {
	column   int // from 0
	text     string
	unit     string // what a number's format adds to it, as in 0.0" kg"
	kind     cellKind
	repeated bool // a copy of a merged cell above
}

// A record is one row of a file. It holds only the cells that are not empty, so that its cost does not depend on where they are.
type record struct {
	line  int
	cells []cell
	width int // the fields of a line of text, empty ones included
}

func (r *reader) readFile(fsys fs.FS, file string) error {
	data, err := readLimited(fsys, file)
	if err != nil {
		return r.unreadable(err)
	}
	switch strings.ToLower(path.Ext(file)) {
	case ".xlsx", ".xlsm":
		return r.readWorkbook(file, data)
	case ".xls", ".ods", ".numbers", ".et", ".pdf":
		return r.fault("format")
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data); err != nil {
		return r.fault("notUTF8")
	}
	return r.readText(file, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
}

func readLimited(fsys fs.FS, file string) ([]byte, error) {
	f, err := fsys.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxMB<<20+1))
	if len(data) > maxMB<<20 {
		return nil, errTooLarge
	}
	return data, err
}

func (r *reader) unreadable(err error) error {
	if errors.Is(err, errTooLarge) {
		return r.fault("tooLarge", maxMB, maxUnpackedMB, maxRows, maxCells)
	}
	return r.fault("unreadable", err)
}

// headBytes is how much of a text is read to find its separator.
const headBytes = 64 << 10

// readText uses the separator under which the header names the most columns.
func (r *reader) readText(file, content string) error {
	var separator rune
	named := 0
	for _, candidate := range ",;\t，；|" {
		records, err := splitText(content[:min(len(content), headBytes)], candidate)
		if columns := len(tableOf(records).at); err == nil && columns > named {
			separator, named = candidate, columns
		}
	}
	if named == 0 {
		return r.fault("noHeader")
	}
	if strings.Count(content, string(separator)) > maxCells {
		return r.unreadable(errTooLarge)
	}
	records, err := splitText(content, separator)
	if err == nil && len(records) > maxRows {
		err = errTooLarge
	}
	if err != nil {
		return r.unreadable(err)
	}
	return r.readTable(file, tableOf(records))
}

// splitText returns the records that are not empty. It stops at one more than maxRows.
func splitText(content string, separator rune) ([]record, error) {
	in := csv.NewReader(strings.NewReader(content))
	in.Comma, in.FieldsPerRecord, in.LazyQuotes, in.TrimLeadingSpace, in.ReuseRecord = separator, -1, true, separator != '\t', true
	var records []record
	for len(records) <= maxRows {
		fields, err := in.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		var rec record
		rec.line, _ = in.FieldPos(0)
		for i, field := range fields {
			if field != "" {
				rec.cells = append(rec.cells, cell{column: i, text: field})
			}
		}
		if len(rec.cells) > 0 {
			rec.width = len(fields)
			records = append(records, rec)
		}
	}
	return records, nil
}

// readWorkbook reads each visible worksheet that has a header.
func (r *reader) readWorkbook(file string, data []byte) error {
	book, err := readXLSX(data)
	if err != nil {
		return r.unreadable(err)
	}
	found := false
	for _, sheet := range book.sheets {
		t := tableOf(sheet.records)
		if t.at == nil {
			continue
		}
		found, t.date1904, t.workbook = true, book.date1904, true
		source := file
		if len(book.sheets) > 1 {
			source += " (" + sheet.name + ")"
		}
		if err := r.readTable(source, t); err != nil {
			r.refuse(source, "", err)
		}
	}
	if !found {
		return r.fault("noHeader")
	}
	return nil
}

package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxMB   = 8
	maxRows = 20000
)

// A record is one row of a file.
type record struct {
	line  int
	cells []string
	// shown is how a workbook displays the cells, whose values are exact. It is nil for text.
	shown []string
}

// A table is the records of a file or worksheet under their header.
type table struct {
	header
	records  []record
	date1904 bool
}

func (r *reader) readFile(fsys fs.FS, file string) error {
	f, err := fsys.Open(file)
	if err != nil {
		return r.fault(words().Unreadable, err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxMB<<20+1))
	if err != nil {
		return r.fault(words().Unreadable, err)
	}
	if len(data) > maxMB<<20 {
		return r.fault(words().TooLarge, maxMB, maxRows)
	}
	switch strings.ToLower(path.Ext(file)) {
	case ".xlsx", ".xlsm":
		return r.readWorkbook(file, data)
	case ".xls", ".ods", ".numbers", ".et", ".pdf":
		return r.fault(words().Format)
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data); err != nil {
		return r.fault(words().NotUTF8)
	}
	return r.readText(file, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
}

// readText uses the separator under which the header names the most columns.
func (r *reader) readText(file, text string) error {
	if strings.Count(text, "\n") > maxRows {
		return r.fault(words().TooLarge, maxMB, maxRows)
	}
	var best table
	for _, separator := range ",;\t，；|" {
		in := csv.NewReader(strings.NewReader(text))
		in.Comma, in.FieldsPerRecord, in.LazyQuotes, in.TrimLeadingSpace = separator, -1, true, separator != '\t'
		var records []record
		for {
			cells, err := in.Read()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return r.fault(words().Unreadable, err)
			}
			line, _ := in.FieldPos(0)
			records = append(records, record{line: line, cells: cells})
		}
		if t := tableOf(records); len(t.at) > len(best.at) {
			best = t
		}
	}
	return r.readTable(file, best)
}

// readWorkbook reads each visible worksheet that has a header.
func (r *reader) readWorkbook(file string, data []byte) error {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: 8 * maxMB << 20, UnzipXMLSizeLimit: 8 * maxMB << 20})
	if err != nil {
		return r.fault(words().Unreadable, err)
	}
	defer book.Close()
	props, err := book.GetWorkbookProps()
	if err != nil {
		return r.fault(words().Unreadable, err)
	}
	found := false
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		records, err := worksheet(book, name)
		if err != nil {
			return r.fault(words().Unreadable, err)
		}
		if len(records) > maxRows {
			return r.fault(words().TooLarge, maxMB, maxRows)
		}
		t := tableOf(records)
		if t.at == nil {
			continue
		}
		found, t.date1904 = true, props.Date1904 != nil && *props.Date1904
		source := file
		if book.SheetCount > 1 {
			source += " (" + name + ")"
		}
		if err := r.readTable(source, t); err != nil {
			r.report(source, err)
		}
	}
	if !found {
		return r.fault(words().NoHeader)
	}
	return nil
}

// worksheet returns a sheet's records, with a cell that is merged downwards repeated in each of its rows.
func worksheet(book *excelize.File, name string) ([]record, error) {
	values, err := book.GetRows(name, excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	shown, err := book.GetRows(name, excelize.Options{ShortDatePattern: "yyyy-mm-dd"})
	if err != nil {
		return nil, err
	}
	merges, err := book.GetMergeCells(name, true)
	if err != nil {
		return nil, err
	}
	records := make([]record, len(values))
	for i, cells := range values {
		records[i] = record{line: i + 1, cells: cells, shown: make([]string, len(cells))}
		if i < len(shown) {
			copy(records[i].shown, shown[i])
		}
		for j, cell := range cells {
			// A workbook stores 0.1+0.2 as 0.30000000000000004, and shows 15 digits.
			if n, err := strconv.ParseFloat(cell, 64); err == nil && (len(cell) > 15 || strings.Contains(cell, "E")) {
				cells[j] = strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(n, 'f', 10, 64), "0"), ".")
			}
		}
	}
	for _, merge := range merges {
		column, top, _ := excelize.CellNameToCoordinates(merge.GetStartAxis())
		_, bottom, _ := excelize.CellNameToCoordinates(merge.GetEndAxis())
		if top < 1 || top > len(records) || column > len(records[top-1].cells) {
			continue
		}
		first := records[top-1]
		for i := top; i < min(bottom, len(records)); i++ {
			below := &records[i]
			if len(below.cells) == 0 {
				continue
			}
			padding := make([]string, max(column-len(below.cells), 0))
			below.cells, below.shown = slices.Concat(below.cells, padding), slices.Concat(below.shown, padding)
			below.cells[column-1], below.shown[column-1] = first.cells[column-1], first.shown[column-1]
		}
	}
	return records, nil
}

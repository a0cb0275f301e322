package sheet

import (
	"cmp"
	"slices"
	"strings"
)

type worksheet struct {
	name    string
	records []record
}

// A sheetReader gathers the records of one worksheet.
type sheetReader struct {
	*workbook
	worksheet
	row record
	// The cell that is open.
	column         int
	valueType      string
	style          int
	value, formula string
	inline         richText
}

func (b *workbook) readSheet(name, part string) error {
	r := sheetReader{workbook: b, worksheet: worksheet{name: name}}
	err := b.walk(part, r.take)
	b.sheets = append(b.sheets, r.worksheet)
	return err
}

func (r *sheetReader) take(e element) error {
	switch r.inline.take(e); {
	case e.opens("row"):
		r.row, r.column = record{line: cmp.Or(integer(e.attr("r")), r.row.line+1)}, -1
	case e.opens("c"):
		r.column++
		if reference := e.attr("r"); reference != "" {
			r.column, _ = coordinates(reference)
		}
		r.valueType, r.style, r.value, r.formula, r.inline = e.attr("t"), integer(e.attr("s")), "", "", richText{}
	case e.closes("v"):
		r.value = string(e.text)
		if r.valueType == "str" {
			r.formula = ""
		}
	case e.closes("f"):
		r.formula = "=" + string(e.text)
	case e.closes("c"):
		if c := r.openCell(); c.text != "" {
			r.row.cells = append(r.row.cells, c)
			r.cells--
		}
	case e.closes("row") && len(r.row.cells) > 0:
		r.records, r.row.cells = append(r.records, r.row), nil
		r.rows--
	case e.opens("mergeCell"):
		r.repeatMerged(e.attr("ref"))
	}
	if r.rows < 0 || r.cells < 0 {
		return errTooLarge
	}
	return nil
}

func (r *sheetReader) openCell() cell {
	c := cell{column: r.column, text: r.value}
	switch r.valueType {
	case "s":
		if i := integer(r.value); r.value != "" && 0 <= i && i < len(r.strings) {
			c.text = r.strings[i]
		}
	case "inlineStr":
		c.text = r.inline.String()
	case "str":
		c.text = cmp.Or(r.value, r.formula)
	case "b":
		c.text = map[string]string{"0": "FALSE", "1": "TRUE"}[r.value]
	case "", "n":
		if r.value == "" {
			// A formula that no spreadsheet has calculated yet has no value, which is not the same as an empty cell.
			c.text = r.formula
			break
		}
		c.text, c.kind = plainNumber(r.value), storedNumber
		if 0 <= r.style && r.style < len(r.formats) {
			c.kind, c.unit = r.formats[r.style].kind, r.formats[r.style].unit
		}
	}
	return c
}

// coordinates reads "B7" as column 1 of row 7.
func coordinates(reference string) (column, row int) {
	digits := strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	for _, letter := range reference[:min(len(reference)-len(digits), 4)] {
		column = column*26 + int(letter-'A') + 1
	}
	return column - 1, integer(digits)
}

// repeatMerged copies a cell that is merged downwards into each row that it covers. Every cell that it looks at counts
// against the limit in part, so that many merged ranges cannot multiply the work.
func (r *sheetReader) repeatMerged(area string) {
	from, to, _ := strings.Cut(area, ":")
	column, top := coordinates(from)
	_, bottom := coordinates(to)
	first, found := slices.BinarySearchFunc(r.records, top, func(rec record, line int) int { return rec.line - line })
	if !found || bottom <= top {
		return
	}
	r.cells -= len(r.records[first].cells) / 100
	at := slices.IndexFunc(r.records[first].cells, func(c cell) bool { return c.column == column })
	if at < 0 {
		return
	}
	copied := r.records[first].cells[at]
	copied.repeated = true
	for i := first + 1; i < len(r.records) && r.records[i].line <= bottom; i++ {
		r.records[i].cells = append(r.records[i].cells, copied)
		r.cells--
	}
}

package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

// A workbook is the visible worksheets of an xlsx file.
//
// It is read as a stream of XML, and not with a spreadsheet library, because those lay out the whole grid: one empty
// cell in the last column of 500 rows, in a file of 8 KB, costs them gigabytes.
type workbook struct {
	sheets   []worksheet
	date1904 bool

	parts   map[string]*zip.File
	strings []string
	formats []format // by style
	// What is left of the limits.
	bytes, rows, cells int
}

// A format is what a number's format says about its meaning.
type format struct {
	kind cellKind
	unit string
}

func readXLSX(data []byte) (*workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	b := &workbook{parts: map[string]*zip.File{}, bytes: maxUnpackedMB << 20, rows: maxRows, cells: maxCells}
	for _, f := range archive.File {
		b.parts[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	_, top, err := b.relations("")
	if err != nil {
		return nil, err
	}
	main := top["officeDocument"]
	byID, byType, err := b.relations(main)
	if err != nil {
		return nil, err
	}
	if part, ok := byType["sharedStrings"]; ok {
		err = b.readStrings(part)
	}
	if part, ok := byType["styles"]; ok && err == nil {
		err = b.readStyles(part)
	}
	if err != nil {
		return nil, err
	}
	return b, b.walk(main, func(e element) error {
		switch {
		case e.opens("workbookPr"):
			b.date1904, _ = strconv.ParseBool(e.attr("date1904"))
		case e.opens("sheet") && e.attr("state") != "hidden" && e.attr("state") != "veryHidden":
			return b.readSheet(e.attr("name"), byID[e.attr("id")])
		}
		return nil
	})
}

// relations returns the parts that a part refers to, by their id and by the last word of their type.
func (b *workbook) relations(part string) (byID, byType map[string]string, err error) {
	folder, name := path.Split(part)
	byID, byType = map[string]string{}, map[string]string{}
	return byID, byType, b.walk(folder+"_rels/"+name+".rels", func(e element) error {
		if e.opens("Relationship") {
			target, absolute := strings.CutPrefix(e.attr("Target"), "/")
			if !absolute {
				target = path.Join(folder, target)
			}
			byID[e.attr("Id")], byType[path.Base(e.attr("Type"))] = target, target
		}
		return nil
	})
}

func (b *workbook) readStrings(part string) error {
	var s richText
	return b.walk(part, func(e element) error {
		if s.take(e); e.closes("si") {
			b.strings, s = append(b.strings, s.String()), richText{}
		}
		if len(b.strings) > maxCells {
			return errTooLarge
		}
		return nil
	})
}

// richText gathers the runs of a string, without the pronunciations that Japanese and Chinese editions add.
type richText struct {
	text     []byte
	phonetic bool
}

func (s *richText) take(e element) {
	if e.name == "rPh" {
		s.phonetic = !e.end
	} else if e.closes("t") && !s.phonetic {
		s.text = append(s.text, e.text...)
	}
}

func (s *richText) String() string { return strings.ReplaceAll(string(s.text), "_x000D_", "") }

func (b *workbook) readStyles(part string) error {
	custom, ofCells := map[string]format{}, false
	return b.walk(part, func(e element) error {
		switch id := e.attr("numFmtId"); {
		case e.opens("numFmt") && len(b.formats) == 0:
			custom[id] = formatOf(e.attr("formatCode"))
		case e.name == "cellXfs":
			ofCells = !e.end
		case e.opens("xf") && ofCells:
			f, ok := custom[id]
			if !ok {
				f = builtInFormat(integer(id))
			}
			b.formats = append(b.formats, f)
		}
		if len(b.formats) > maxCells {
			return errTooLarge
		}
		return nil
	})
}

// builtInFormat knows the numbers that ECMA-376 gives to the formats of percentages, dates and times.
func builtInFormat(id int) format {
	if id == 9 || id == 10 || 14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id && id <= 58 {
		return format{kind: storedDate}
	}
	return format{kind: storedNumber}
}

var (
	formatLiteral = pattern(`"[^"]*"|\\.`)
	formatExtras  = pattern(`\[[^\]]*\]|[_*].|(?i:general)`)
)

func formatOf(code string) format {
	code, _, _ = strings.Cut(code[:min(len(code), 255)], ";")
	if strings.ContainsAny(formatExtras().ReplaceAllString(formatLiteral().ReplaceAllString(code, ""), ""), "ymdhsYMDHS%") {
		return format{kind: storedDate}
	}
	unit := strings.NewReplacer(`"`, "", `\`, "").Replace(strings.Join(formatLiteral().FindAllString(code, -1), ""))
	if _, ok := amount.ParseUnit(unit); !ok {
		unit = ""
	}
	return format{storedNumber, strings.TrimSpace(unit)}
}

// An element is the start or the end of an XML element. An end carries the text that came just before it.
type element struct {
	name  string
	attrs []xml.Attr
	end   bool
	text  []byte
}

func (e element) opens(name string) bool  { return !e.end && e.name == name }
func (e element) closes(name string) bool { return e.end && e.name == name }

func (e element) attr(name string) string {
	for _, a := range e.attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// walk visits the elements of a part, and counts its size against the limit.
func (b *workbook) walk(part string, visit func(element) error) error {
	f := b.parts[strings.ToLower(part)]
	if f == nil {
		return fmt.Errorf("the workbook has no part %.80q", part)
	}
	// Opening a part has a cost of its own, however small the part is. The zip reader holds it to its declared size.
	const opening = 16 << 10
	if b.bytes -= opening + int(min(f.UncompressedSize64, 1<<30)); b.bytes < 0 {
		return errTooLarge
	}
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	const maxToken = 512 << 10
	limited := &io.LimitedReader{R: content}
	decoder := xml.NewDecoder(bufio.NewReader(limited))
	var text []byte
	for err == nil {
		limited.N = maxToken
		var token xml.Token
		token, err = decoder.RawToken()
		if limited.N == 0 {
			return errTooLarge
		}
		switch token := token.(type) {
		case xml.CharData:
			text = append(text, token...)
		case xml.StartElement:
			text, err = text[:0], visit(element{name: token.Name.Local, attrs: token.Attr})
		case xml.EndElement:
			text, err = text[:0], visit(element{name: token.Name.Local, end: true, text: text})
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

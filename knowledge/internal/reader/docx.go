package reader

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

// maxXML bounds each part of a DOCX, in megabytes. Package zip holds a part to
// the size that it declares.
const maxXML = 64

var errExpands = errors.New("expands past the limit")

func readDOCX(ctx context.Context, source string, data []byte) ([]document.Document, error) {
	w := wordWriter{styles: map[string]string{}}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err == nil {
		err = walkXML(archive, "word/styles.xml", w.style)
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			err = walkXML(archive, "word/document.xml", w.body)
		}
	}
	switch {
	case errors.Is(err, errExpands):
		return nil, say.Invalid(ctx, "expands", maxXML)
	case err != nil:
		return nil, say.Invalid(ctx, "docx")
	case w.out.Len() > maxText<<20:
		return nil, say.Invalid(ctx, "expands", maxText)
	}
	return single(fields{}.document(ctx, source, w.out.String()))
}

// walkXML visits a part's tokens, except deleted text, former formatting and
// the second copy that Word keeps of a text box.
func walkXML(archive *zip.Reader, name string, visit func(xml.Token)) error {
	const deepest = 500
	part, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	if info, err := part.Stat(); err != nil || uint64(info.Size()) > maxXML<<20 {
		return errExpands
	}
	decoder := xml.NewDecoder(part)
	depth, hiddenAt := 0, 0
	for depth < deepest {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if start, ok := token.(xml.StartElement); ok {
			depth++
			switch start.Name.Local {
			case "del", "moveFrom", "pPrChange", "tabs", "Fallback":
				if hiddenAt == 0 {
					hiddenAt = depth
				}
			}
		}
		if hiddenAt == 0 {
			visit(token)
		}
		if _, ok := token.(xml.EndElement); ok {
			if depth == hiddenAt {
				hiddenAt = 0
			}
			depth--
		}
	}
	return errors.New("nested too deeply")
}

// A wordWriter writes WordprocessingML as Markdown.
type wordWriter struct {
	// styles holds the Markdown that opens a paragraph of each style.
	styles  map[string]string
	styleID string

	out, text    strings.Builder
	prefix       string
	inText       bool
	tables, rows int
	cells        []string
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// stylePrefix goes by Word's built-in names, which are English in every locale.
func stylePrefix(name string) string {
	name = strings.ToLower(strings.ReplaceAll(name, " ", ""))
	level, err := strconv.Atoi(strings.TrimPrefix(name, "heading"))
	switch {
	case name == "title":
		return "# "
	case strings.HasPrefix(name, "heading") && err == nil && level > 0:
		return strings.Repeat("#", min(level, 6)) + " "
	case strings.HasPrefix(name, "listnumber"):
		return "1. "
	case strings.HasPrefix(name, "listbullet"):
		return "- "
	}
	return ""
}

func (w *wordWriter) style(token xml.Token) {
	if e, ok := token.(xml.StartElement); ok && e.Name.Local == "style" {
		w.styleID = attribute(e, "styleId")
	} else if ok && e.Name.Local == "name" {
		w.styles[w.styleID] = stylePrefix(attribute(e, "val"))
	}
}

func (w *wordWriter) body(token xml.Token) {
	switch t := token.(type) {
	case xml.StartElement:
		w.start(t)
	case xml.EndElement:
		w.end(t.Name.Local)
	case xml.CharData:
		if w.inText {
			w.text.Write(t)
		}
	}
}

func (w *wordWriter) start(e xml.StartElement) {
	switch e.Name.Local {
	case "t":
		w.inText = true
	case "tab":
		w.text.WriteByte(' ')
	case "br", "cr":
		w.text.WriteByte('\n')
	case "noBreakHyphen":
		w.text.WriteByte('-')
	case "pStyle":
		if w.prefix = w.styles[attribute(e, "val")]; w.prefix == "" {
			w.prefix = stylePrefix(attribute(e, "val"))
		}
	case "numPr":
		if w.prefix == "" {
			w.prefix = "- "
		}
	case "tbl":
		if w.tables++; w.tables == 1 {
			w.rows = 0
		}
	}
}

func (w *wordWriter) end(name string) {
	switch {
	case name == "t":
		w.inText = false
	case name == "p" && w.tables > 0:
		w.text.WriteByte(' ')
		w.prefix = ""
	case name == "p":
		if text := w.take(); text != "" {
			if w.prefix == "" && strings.ContainsAny(text[:1], "#`~<") {
				w.prefix = `\`
			}
			w.out.WriteString(w.prefix + text + "\n\n")
		}
		w.prefix = ""
	case name == "tc" && w.tables == 1:
		w.cells = append(w.cells, strings.ReplaceAll(strings.Join(strings.Fields(w.take()), " "), "|", `\|`))
	case name == "tr" && w.tables == 1:
		w.out.WriteString("| " + strings.Join(w.cells, " | ") + " |\n")
		if w.rows++; w.rows == 1 {
			w.out.WriteString(strings.Repeat("| --- ", len(w.cells)) + "|\n")
		}
		w.cells = nil
	case name == "tbl":
		if w.tables--; w.tables == 0 {
			w.out.WriteByte('\n')
		}
	}
}

func (w *wordWriter) take() string {
	defer w.text.Reset()
	return strings.TrimSpace(w.text.String())
}

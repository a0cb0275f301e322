package reader

import (
	"archive/zip"
	"bytes"
	"cmp"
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
	w := wordWriter{styles: map[string]string{}, lists: map[string]string{}, numbered: map[string]bool{}, counts: map[string]int{}}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	for name, visit := range map[string]func(xml.Token){"word/styles.xml": w.style, "word/numbering.xml": w.numbering} {
		if err == nil {
			if err = walkXML(archive, name, visit); errors.Is(err, fs.ErrNotExist) {
				err = nil
			}
		}
	}
	if err == nil {
		err = walkXML(archive, "word/document.xml", w.body)
	}
	switch {
	case errors.Is(err, errExpands):
		return nil, say.Invalid(ctx, "expands", maxXML)
	case err != nil:
		return nil, say.Invalid(ctx, "docx")
	case w.full():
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
	// lists has each list's definition, numbered the definitions whose first level
	// has numbers, and counts how many items each list has had.
	lists              map[string]string
	numbered           map[string]bool
	counts             map[string]int
	definition, listID string
	// list is the one that the paragraph in hand is in, and nested that it is below the first level.
	list   string
	nested bool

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

func (w *wordWriter) numbering(token xml.Token) {
	e, _ := token.(xml.StartElement)
	switch e.Name.Local {
	case "abstractNum":
		w.definition = attribute(e, "abstractNumId")
	case "numFmt":
		if _, known := w.numbered[w.definition]; !known {
			w.numbered[w.definition] = attribute(e, "val") != "bullet" && attribute(e, "val") != "none"
		}
	case "num":
		w.listID = attribute(e, "numId")
	case "abstractNumId":
		w.lists[w.listID] = attribute(e, "val")
	}
}

// opening returns the Markdown that opens the paragraph in hand, and counts it in its list.
func (w *wordWriter) opening(text string) string {
	switch {
	case strings.HasPrefix(w.prefix, "#"):
	case w.nested && w.list != "":
		return "   - "
	case w.prefix == "1. " || w.list != "" && w.numbered[w.lists[w.list]]:
		w.counts[w.list]++
		return strconv.Itoa(w.counts[w.list]) + ". "
	case w.prefix == "" && strings.ContainsAny(text[:1], "#`~<"):
		return `\`
	}
	// Items that are numbered only by their style begin again after other text.
	delete(w.counts, "")
	return w.prefix
}

// full reports that it holds more than a text may. An empty cell takes memory too.
func (w *wordWriter) full() bool { return w.out.Len()+w.text.Len()+16*len(w.cells) > maxText<<20 }

func (w *wordWriter) body(token xml.Token) {
	if w.full() {
		return
	}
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
	case "numId":
		// List 0 is Word's way to say none.
		if id := attribute(e, "val"); id != "0" {
			w.list, w.prefix = id, cmp.Or(w.prefix, "- ")
		}
	case "ilvl":
		w.nested = attribute(e, "val") != "0"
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
		w.prefix, w.list, w.nested = "", "", false
	case name == "p":
		if text := w.take(); text != "" {
			w.out.WriteString(w.opening(text) + text + "\n\n")
		}
		w.prefix, w.list, w.nested = "", "", false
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

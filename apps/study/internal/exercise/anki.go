package exercise

import (
	"html"
	"io"
	"slices"
	"strconv"
	"strings"
)

const ankiHeader = "#separator:tab\n#html:true\n#guid column:3\n#tags column:4\n"

// WriteAnki writes items as a text file that Anki imports as front-and-back
// notes. Each has a stable GUID, so importing again updates it.
func WriteAnki(w io.Writer, items []Item) error {
	// Anki reads "[sound:…]" as media, and a line that starts with # as a comment.
	breaks := strings.NewReplacer("\r\n", "<br>", "\n", "<br>", "\r", "<br>", "\t", "&#9;", "[", "&#91;")
	field := func(text string) string { return `"` + breaks.Replace(html.EscapeString(text)) + `"` }
	var file strings.Builder
	file.WriteString(ankiHeader)
	for _, it := range items {
		e, back := it.Exercise, it.Key.Answer
		if i := slices.Index(e.Options, back); e.Kind == Choice && i >= 0 {
			back = letter(i) + ". " + back
		}
		back += "\n\n" + it.Key.Quote + "\n— " + e.Source
		if e.Page > 0 {
			back += ", p. " + strconv.Itoa(e.Page)
		}
		file.WriteString(field(e.Text()) + "\t" + field(back) + "\tkaopu-" + digest(e.ID) + "\tkaopu " + string(e.Kind) + "\n")
	}
	_, err := io.WriteString(w, file.String())
	return err
}

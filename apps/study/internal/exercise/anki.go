package exercise

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const ankiHeader = "#separator:tab\n#html:true\n#guid column:3\n#tags column:4\n#deck column:5\n"

// A Note is an item with the titles of its course and chapter. The chapter may be empty.
type Note struct {
	Item
	Course, Chapter string
}

// Anki returns a text file that Anki imports as front-and-back notes, in a deck for each course
// and tagged course::chapter. Each has a stable GUID, so importing again updates it.
func Anki(notes []Note) string {
	// Anki reads "[sound:…]" as media, and a line that starts with # as a comment.
	breaks := strings.NewReplacer("\r\n", "<br>", "\n", "<br>", "\r", "<br>", "\t", "&#9;", "[", "&#91;")
	field := func(text string) string { return `"` + breaks.Replace(html.EscapeString(text)) + `"` }
	name := func(title, space string) string {
		return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), space)
	}
	var file strings.Builder
	file.WriteString(ankiHeader)
	for _, n := range notes {
		e, back := n.Exercise, n.Key.Answer
		if i := slices.Index(e.Options, back); e.Kind == Choice && i >= 0 {
			back = letter(i) + ". " + back
		}
		if quote := plain(n.Key.Quote); quote != "" && (e.Kind != Short || !strings.Contains(quote, n.Key.Answer)) {
			back += "\n\n" + quote
		}
		if e.Source != "" {
			back += "\n— " + cmp.Or(n.Lesson, e.Source)
		}
		if e.Page > 0 {
			back += ", p. " + strconv.Itoa(e.Page)
		}
		tag := strings.TrimSuffix(name(n.Course, "_")+"::"+name(n.Chapter, "_"), "::")
		file.WriteString(strings.Join([]string{field(e.Text()), field(back), "kaopu-" + digest(e.ID), "kaopu " + string(e.Kind) + " " + tag, name(n.Course, " ")}, "\t") + "\n")
	}
	return file.String()
}

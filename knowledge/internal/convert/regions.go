package convert

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/text/markup"
)

// What a block is, besides the regions of package document.
const (
	// Solution follows the question of an exercise.
	Solution = "solution"
	// Title names the box that it stands in.
	Title = "title"
)

// purposes maps the types and classes that publishers give to blocks. The first that fits counts.
var purposes = [][2]string{
	{"learning-objectives", string(document.Objectives)}, {"chapter-objectives", string(document.Objectives)},
	{"objectives", string(document.Objectives)}, {"abstract", string(document.Objectives)},
	{"glossary", string(document.Glossary)}, {"summary", string(document.Summary)}, {"section-summary", string(document.Summary)},
	{"bibliography", string(document.References)}, {"references", string(document.References)},
	{"preface", string(document.Front)}, {"copyright-page", string(document.Front)}, {"colophon", string(document.Front)},
	{"exercise", document.Exercise}, {"solution", Solution}, {"answer", Solution},
	{"note", document.Box}, {"example", document.Box}, {"title", Title},
}

// Purpose returns what a div, section or aside is for, given its attributes, or "".
func Purpose(attribute func(name string) string) string {
	names := strings.Fields(attribute("data-type") + " " + attribute("epub:type") + " " + attribute("class"))
	for _, p := range purposes {
		// As a class, "title" and "abstract" mean too many things.
		if slices.Contains(names, p[0]) && (p[1] != Title && p[0] != "abstract" || attribute("data-type") == p[0]) {
			return p[1]
		}
	}
	return ""
}

// block writes a block element, within the signs of its region if it is one.
func (w *writer) block(n *html.Node) {
	var purpose string
	if (n.Data == "div" || n.Data == "section" || n.Data == "aside") && !w.oneLine && w.prefix == "" {
		purpose = Purpose(func(name string) string { return markup.Attribute(n, name) })
	}
	paragraph := func(text string) {
		w.lineBreak(2)
		w.write(text)
		w.lineBreak(2)
	}
	switch {
	case purpose == Solution && w.inExercise:
		paragraph(document.SolutionStart)
	case purpose == Title && !w.inExercise && isPhrase(n):
		paragraph("###### " + w.line(n))
		return
	case purpose != "" && purpose != Solution && purpose != Title && !w.inExercise:
		paragraph(document.RegionStart(purpose))
		w.inExercise = purpose == document.Exercise
		defer func() {
			w.inExercise = false
			paragraph(document.RegionEnd)
		}()
	}
	w.lineBreak(2)
	w.children(n)
	w.lineBreak(2)
}

// definitions writes each term of a definition list with its definition, as an item of a list.
func (w *writer) definitions(n *html.Node) {
	items := elements(n)
	if w.oneLine || slices.ContainsFunc(items, func(item *html.Node) bool { return item.Data != "dt" && (item.Data != "dd" || !isPhrase(item)) }) {
		w.block(n)
		return
	}
	w.lineBreak(2)
	for _, item := range items {
		if item.Data == "dt" {
			w.lineBreak(1)
			w.write("- **" + document.MarkTerm(strings.Trim(w.line(item), "*")) + "**:")
		} else {
			w.space = true
			w.write(w.line(item))
		}
	}
	w.lineBreak(2)
}

// Picture returns the Markdown of a picture that is a file beside the page, or "" for any other.
func Picture(alt, address string) string {
	if u, err := url.Parse(strings.TrimSpace(address)); err != nil || u.Scheme != "" || u.Host != "" || u.Path == "" {
		return ""
	}
	return "![" + strings.Join(strings.Fields(bracketRemover.Replace(alt)), " ") + "](" + addressEscaper.Replace(address) + ")"
}

var bracketRemover = strings.NewReplacer("[", "(", "]", ")")

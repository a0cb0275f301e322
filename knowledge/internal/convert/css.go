package convert

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/text/markup"
)

// A look holds the CSS properties that can change what a number means.
type look struct{ align, position, top, bottom, size, decoration string }

func parseLook(declarations string) (l look) {
	for declaration := range strings.SplitSeq(strings.ToLower(declarations), ";") {
		name, value, _ := strings.Cut(declaration, ":")
		value = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(value), "!important"))
		switch strings.TrimSpace(name) {
		case "vertical-align":
			l.align = value
		case "position":
			l.position = value
		case "top":
			l.top = value
		case "bottom":
			l.bottom = value
		case "font-size":
			l.size = value
		case "text-decoration", "text-decoration-line":
			l.decoration = value
		}
	}
	return l
}

// over returns l with what it leaves open taken from base.
func (l look) over(base look) look {
	return look{cmp.Or(l.align, base.align), cmp.Or(l.position, base.position), cmp.Or(l.top, base.top),
		cmp.Or(l.bottom, base.bottom), cmp.Or(l.size, base.size), cmp.Or(l.decoration, base.decoration)}
}

// classesOf reads the rules of a page's style elements whose selectors end in one class, by "tag.class" or ".class".
func classesOf(root *html.Node) map[string]look {
	for root.Parent != nil {
		root = root.Parent
	}
	classes := map[string]look{}
	for n := range root.Descendants() {
		if n.Type != html.TextNode || n.Parent.Data != "style" {
			continue
		}
		for rule := range strings.SplitSeq(withoutComments(n.Data), "}") {
			open := strings.LastIndexByte(rule, '{')
			l := parseLook(rule[open+1:])
			if open < 0 || l == (look{}) {
				continue
			}
			for selector := range strings.SplitSeq(rule[:open], ",") {
				selector = strings.TrimSpace(selector)
				selector = selector[strings.LastIndexAny(selector, " \t\n>{")+1:]
				classes[selector] = l.over(classes[selector])
			}
		}
	}
	return classes
}

func withoutComments(css string) string {
	var kept strings.Builder
	for css != "" {
		before, rest, _ := strings.Cut(css, "/*")
		kept.WriteString(before)
		_, css, _ = strings.Cut(rest, "*/")
	}
	return kept.String()
}

// ems returns a CSS length as a share of the font size, or 0 if it is none.
func ems(length string) float64 {
	number := strings.TrimRight(length, "abcdefghijklmnopqrstuvwxyz%")
	n, _ := strconv.ParseFloat(number, 64)
	return n * map[string]float64{"em": 1, "rem": 1, "ex": 0.5, "%": 0.01, "px": 1.0 / 16, "pt": 1.0 / 12}[length[len(number):]]
}

// lookOf returns "sup", "sub" or "s" if CSS makes an element look like one, and otherwise "".
func (w *writer) lookOf(n *html.Node) string {
	// A smaller shift only lines text up, and a larger one moves it elsewhere.
	const least, most, small, longestScript = 0.15, 1.2, 0.9, 24
	l := parseLook(markup.Attribute(n, "style"))
	for class := range strings.FieldsSeq(markup.Attribute(n, "class")) {
		l = l.over(w.classes[n.Data+"."+class]).over(w.classes["."+class])
	}
	rise := ems(l.align)
	if l.position == "relative" {
		rise += cmp.Or(-ems(l.top), ems(l.bottom))
	}
	if smaller := strings.Contains(l.size, "small") || ems(l.size) > 0 && ems(l.size) < small; smaller && rise == 0 {
		rise = map[string]float64{"top": most, "text-top": most}[l.align]
	}
	switch {
	case strings.Contains(l.decoration, "line-through"):
		return "s"
	case l.align == "super" || l.align == "sub":
		return l.align[:3]
	case max(rise, -rise) < least || max(rise, -rise) > most || !isPhrase(n) || len(markup.Text(n)) > longestScript:
		return ""
	case rise > 0:
		return "sup"
	}
	return "sub"
}

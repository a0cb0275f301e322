// Package numbering reads how authors number the parts of a course, in titles and
// file names such as "Chapter 3", "第五课", "week_02" and "7.1 Arrays".
package numbering

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/text"
)

// A Unit is a kind of numbered part.
type Unit string

// The units.
const (
	Chapter Unit = "chapter"
	Lesson  Unit = "lesson"
	Lecture Unit = "lecture"
	Week    Unit = "week"
	Module  Unit = "unit"
	Part    Unit = "part"
)

// Units lists the units, from the one that an exam is most often set by.
var Units = []Unit{Chapter, Lesson, Lecture, Week, Module, Part}

var units = map[string]Unit{
	"chapter": Chapter, "chap": Chapter, "ch": Chapter, "章": Chapter, "章节": Chapter,
	"lesson": Lesson, "课": Lesson,
	"lecture": Lecture, "lect": Lecture, "lec": Lecture, "session": Lecture, "讲": Lecture,
	"week": Week, "wk": Week, "周": Week,
	"unit": Module, "module": Module, "topic": Module, "单元": Module, "专题": Module, "模块": Module,
	"part": Part, "部分": Part, "篇": Part,
}

// UnitOf returns the unit that a word such as "Chapters", "ch." or "讲" names, or "".
func UnitOf(word string) Unit {
	return units[strings.TrimSuffix(strings.TrimSuffix(text.Key(word), "."), "s")]
}

// A Label is a unit and its number.
type Label struct {
	Unit   Unit `json:"unit"`
	Number int  `json:"number"`
	// Start and End are where it stands in the text that it was found in.
	Start, End int `json:"-"`
}

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

const han = `[零〇一二三四五六七八九十百]{1,5}`

var (
	labelPattern = pattern(`第 ?(\d{1,3}|` + han + `) ?(单元|部分|[章课讲周篇])` +
		`|(?:^|[^a-z])(?:(chapter|chap|ch|lesson|lecture|lect|lec|session|week|wk|unit|module|topic|part)(?:[ ._#-]*(\d{1,3})(?:\D|$)|[ _-]([a-z]{1,9}(?:-[a-z]{3,5})?)\b)` +
		`|(单元|专题|模块) ?(\d{1,3}|` + han + `))`)
	barePattern = pattern(`^(\d{1,3})(?:[.-](\d{1,2}))?(?:\.\d+)*(?:[ .:)、_-]|\p{Han}|$)`)
)

// Find returns the labels in a title or a path, in order.
func Find(name string) (labels []Label) {
	lower := strings.ToLower(name)
	if !hasUnit(lower) {
		return nil
	}
	folded := text.NewFolded(name)
	for at := 0; ; {
		m := labelPattern().FindStringSubmatchIndex(folded.Text[at:])
		if m == nil {
			return labels
		}
		group := func(n int) string {
			if m[2*n] < 0 {
				return ""
			}
			return folded.Text[at+m[2*n] : at+m[2*n+1]]
		}
		start, end := max(m[6], m[12], m[0]), max(m[5], m[9], m[11], m[15])
		if n, ok := Number(group(1) + group(4) + group(5) + group(7)); ok {
			from, to := folded.Span(at+start, at+end)
			labels = append(labels, Label{units[group(2)+group(3)+group(6)], n, from, to})
		}
		at += end
	}
}

// hasUnit is a quick test that spares most names the regular expression.
func hasUnit(lower string) bool {
	for _, sign := range [...]string{"第", "ch", "le", "session", "week", "wk", "unit", "module", "topic", "part", "元", "专", "專", "模"} {
		if strings.Contains(lower, sign) {
			return true
		}
	}
	return false
}

// Number reads a whole number in digits, in words, or in lower-case Roman numerals up to 39.
func Number(word string) (int, bool) {
	if n, err := strconv.Atoi(word); err == nil {
		return n, true
	}
	tens := len(word) - len(strings.TrimLeft(word, "x"))
	for ones, numeral := range [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"} {
		if word != "" && tens <= 3 && word[tens:] == numeral {
			return 10*tens + ones, true
		}
	}
	if n, ok := text.ParseNumber(word); ok && word != "a" && word != "an" {
		return n.Int()
	}
	return 0, false
}

// Bare reads the number that a name opens with, as "7.1 Arrays" and "03-cells" do. The
// section is the 1 of 7.1, and is -1 if there is none.
func Bare(name string) (number, section int, ok bool) {
	if name == "" || name[0] < '0' || name[0] > '9' {
		return 0, -1, false
	}
	m := barePattern().FindStringSubmatch(name)
	if m == nil {
		return 0, -1, false
	}
	number, _ = strconv.Atoi(m[1])
	if section, err := strconv.Atoi(m[2]); err == nil {
		return number, section, true
	}
	return number, -1, true
}

// Name returns a title without the label or number that it opens with.
func Name(title string) string {
	rest := title
	if labels := Find(title); len(labels) > 0 && labels[0].Start == 0 {
		rest = title[labels[0].End:]
	} else if _, _, ok := Bare(title); ok {
		rest = strings.TrimLeft(title, "0123456789.")
	}
	return strings.TrimLeft(rest, " .:：、)_-–—·　")
}

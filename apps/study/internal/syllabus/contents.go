package syllabus

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/knowledge/numbering"
)

// A Chapter is a numbered part of a course, whatever its author calls it.
type Chapter struct {
	// Number is zero for the lessons that are in no chapter, which come last.
	Number int
	// Unit is what the author calls it, or "" if the chapters are only numbered or counted.
	Unit numbering.Unit
	// Title does not repeat the number, and may be empty.
	Title string
	// Lessons teach. Extras are its homework, worksheets and copies.
	Lessons, Extras []*knowledge.Document
	// Shadowed reports that it has no Unit, and that "chapter" means another numbering of the course.
	Shadowed bool
}

// Spans returns all of the chapter's lessons.
func (ch Chapter) Spans() []Span { return Syllabus{Lessons: ch.Lessons}.All() }

// A LessonKey tells a course's lessons apart, also those of one file.
type LessonKey struct{ Source, ID string }

// KeyOf returns a lesson's key.
func KeyOf(doc *knowledge.Document) LessonKey { return LessonKey{doc.Source, doc.ID} }

// Corrections are what a learner has set right in the table of contents.
type Corrections struct {
	Lessons []Correction `json:"lessons,omitempty"`
	// Titles names chapters, by their number.
	Titles map[int]string `json:"titles,omitempty"`
}

// A Correction overrules what was found for one document, in the fields that it sets.
type Correction struct {
	Source  string `json:"source"`
	ID      string `json:"id"`
	Chapter *int   `json:"chapter,omitempty"`
	Teaches *bool  `json:"teaches,omitempty"`
}

// contents is a table of contents.
type contents struct {
	chapters []Chapter
	// index has each document's place in chapters.
	index map[*knowledge.Document]int
	// numbers has the documents' numbers in each unit that the course uses besides that of its chapters.
	numbers map[numbering.Unit]column
}

// New returns the syllabus of documents that are in reading order. If none of them
// teaches, as when a course is only worksheets, they all count as lessons.
func New(title string, docs []*knowledge.Document, corrections Corrections, library Library) Syllabus {
	c := Syllabus{Title: title, Library: library}
	corrected := map[LessonKey]Correction{}
	for _, correction := range corrections.Lessons {
		corrected[LessonKey{correction.Source, correction.ID}] = correction
	}
	teaches := func(doc *knowledge.Document) bool {
		if said := corrected[KeyOf(doc)].Teaches; said != nil {
			return *said
		}
		return doc.Role == knowledge.Teaching && doc.Copies == ""
	}
	if !slices.ContainsFunc(docs, teaches) {
		teaches = func(doc *knowledge.Document) bool { return !doc.Contents }
	}
	for _, doc := range docs {
		if teaches(doc) {
			c.Lessons = append(c.Lessons, doc)
		} else {
			c.Extras = append(c.Extras, doc)
		}
	}
	c.contents = sync.OnceValue(func() contents { return newContents(docs, teaches, corrected, corrections.Titles) })
	if slices.ContainsFunc(corrections.Lessons, func(said Correction) bool { return said.Chapter != nil }) {
		c.sortByChapter()
	}
	return c
}

// sortByChapter puts the lessons in the order of their chapters. Those that are in none keep their places.
func (c Syllabus) sortByChapter() {
	inNone := func(doc *knowledge.Document) bool { return c.ChapterOf(doc).Number == 0 }
	sorted := slices.DeleteFunc(slices.Clone(c.Lessons), inNone)
	slices.SortStableFunc(sorted, func(a, b *knowledge.Document) int { return c.ChapterOf(a).Number - c.ChapterOf(b).Number })
	for i, doc := range c.Lessons {
		if !inNone(doc) {
			c.Lessons[i], sorted = sorted[0], sorted[1:]
		}
	}
}

// Chapters returns the table of contents, in order.
func (c Syllabus) Chapters() []Chapter { return c.contents().chapters }

// ChapterOf returns the chapter of one of the syllabus's lessons or extras.
func (c Syllabus) ChapterOf(doc *knowledge.Document) Chapter {
	if i, ok := c.contents().index[doc]; ok {
		return c.Chapters()[i]
	}
	return Chapter{}
}

func newContents(docs []*knowledge.Document, teaches func(*knowledge.Document) bool, corrected map[LessonKey]Correction, titles map[int]string) contents {
	lessons := slices.DeleteFunc(slices.Clone(docs), func(doc *knowledge.Document) bool { return !teaches(doc) })
	t := contents{index: map[*knowledge.Document]int{}, numbers: labelled(docs)}
	unit, numbers := chooseNumbers(lessons, docs, t.numbers)
	delete(t.numbers, unit)
	members := map[int][]*knowledge.Document{}
	for _, doc := range docs {
		n := numbers[doc].number
		if doc.Role == knowledge.Front && !teaches(doc) {
			n = 0
		}
		if said := corrected[KeyOf(doc)].Chapter; said != nil {
			if *said != 0 && *said != numbers[doc].number {
				t.dropLabel(doc, numbers[doc].number == 0)
			}
			n = *said
		}
		members[n] = append(members[n], doc)
	}
	// One label alone is no numbering, unless it is all that its lesson can be called by.
	maps.DeleteFunc(t.numbers, func(_ numbering.Unit, other column) bool {
		return len(other) < 2 && !slices.ContainsFunc(members[0], func(doc *knowledge.Document) bool { return other[doc].number > 0 && teaches(doc) })
	})
	for n, docs := range members {
		chapter := Chapter{Number: n, Unit: unit, Shadowed: unit == "" && t.numbers[numbering.Chapter] != nil}
		for _, doc := range docs {
			if teaches(doc) {
				chapter.Lessons = append(chapter.Lessons, doc)
			} else {
				chapter.Extras = append(chapter.Extras, doc)
			}
		}
		if n != 0 {
			chapter.Title = cmp.Or(titles[n], titleOf(chapter, numbers))
		}
		t.chapters = append(t.chapters, chapter)
	}
	slices.SortFunc(t.chapters, func(a, b Chapter) int { return cmp.Compare(uint(a.Number-1), uint(b.Number-1)) })
	for i, chapter := range t.chapters {
		for _, doc := range members[chapter.Number] {
			t.index[doc] = i
		}
	}
	return t
}

// dropLabel takes the old number out of the title of a document that the learner has moved. If
// it was in no chapter before, its new number also replaces those that it had in other units.
func (t contents) dropLabel(doc *knowledge.Document, wasInNone bool) {
	if wasInNone {
		for _, other := range t.numbers {
			delete(other, doc)
		}
	}
	labels, name := numbering.Find(doc.Title), numbering.Name(doc.Title)
	if len(labels) == 0 || name == "" || t.numbers[labels[0].Unit][doc].number > 0 {
		return
	}
	if doc.Topic == doc.Title {
		doc.Topic = name
	}
	doc.Title = name
}

// titleOf prefers the title that came with the chapter's number to that of its first lesson.
func titleOf(chapter Chapter, numbers column) string {
	all := slices.Concat(chapter.Lessons, chapter.Extras)
	for _, listed := range []bool{true, false} {
		for _, doc := range all {
			if at := numbers[doc]; at.number == chapter.Number && at.title != "" && (doc.Listed != nil) == listed {
				return at.title
			}
		}
	}
	if len(chapter.Lessons) == 0 {
		return ""
	}
	return numbering.Name(all[0].Title)
}

// A column is one way to number documents. A document that it gives no number is not in it.
type column map[*knowledge.Document]numbered

// numbered is a number, and the title that stood beside it, if any.
type numbered struct {
	number int
	title  string
}

// labelled finds each document's labels: in the contents page, in its title, in the book
// that it was cut from, and in its path. The first of each unit counts.
func labelled(docs []*knowledge.Document) map[numbering.Unit]column {
	columns := map[numbering.Unit]column{}
	for _, doc := range docs {
		var names []string
		if doc.Listed != nil && (doc.Within == "" || doc.Listed.Source != doc.Source) { // A line that leads to a whole book says nothing of its chapters.
			names = slices.Clone(doc.Listed.Trail)
		}
		names = append(append(names, doc.Title), strings.Split(doc.Within, " › ")...)
		steps := strings.Split(strings.TrimSuffix(doc.Source, path.Ext(doc.Source)), "/")
		for i, name := range append(names, steps...) {
			for _, label := range numbering.Find(name) {
				if _, seen := columns[label.Unit][doc]; seen {
					continue
				}
				if columns[label.Unit] == nil {
					columns[label.Unit] = column{}
				}
				columns[label.Unit][doc] = numbered{label.Number, titleAfter(name[label.End:], i >= len(names))}
			}
		}
	}
	return columns
}

// titleAfter returns the title that follows a number. Of the steps of a path, only a name with spaces or Chinese has one.
func titleAfter(rest string, inPath bool) string {
	if rest = numbering.Name(strings.TrimLeft(rest, " ")); inPath && !strings.ContainsFunc(rest, func(r rune) bool { return r == ' ' || r > 0x2e80 }) {
		return ""
	}
	return rest
}

// chooseNumbers returns the surest way of numbering that covers about as many lessons
// as any. If there is none, the lessons are counted.
func chooseNumbers(lessons, docs []*knowledge.Document, byUnit map[numbering.Unit]column) (numbering.Unit, column) {
	type candidate struct {
		unit numbering.Unit
		column
		covers int
	}
	var candidates []candidate
	most := 0
	consider := func(unit numbering.Unit, numbers column) {
		c, distinct := candidate{unit: unit, column: numbers}, map[int]bool{}
		for _, doc := range lessons {
			if at, ok := numbers[doc]; ok {
				c.covers, distinct[at.number] = c.covers+1, true
			}
		}
		// One number for all, as in a folder named "unit 2", tells no chapters apart. It still counts if nothing else does.
		if len(distinct) == 1 && len(lessons) > 1 {
			c.covers = min(c.covers, 1)
		}
		if unit != "" && c.covers > 0 || 2*c.covers > len(lessons) {
			candidates, most = append(candidates, c), max(most, c.covers)
		}
	}
	for _, unit := range numbering.Units {
		if unit != numbering.Part {
			consider(unit, byUnit[unit])
		}
	}
	anyWay := func(doc *knowledge.Document) (numbered, bool) {
		for _, unit := range numbering.Units {
			if at, ok := byUnit[unit][doc]; ok {
				return at, true
			}
		}
		if at, ok := inTitle(doc); ok {
			return at, true
		}
		return inFile(doc)
	}
	for _, read := range []func(*knowledge.Document) (numbered, bool){inFolder, inTitle, inListing, inFile, anyWay} {
		numbers := column{}
		for _, doc := range docs {
			if at, ok := read(doc); ok {
				numbers[doc] = at
			}
		}
		consider("", numbers)
	}
	consider(numbering.Part, byUnit[numbering.Part])
	for _, c := range candidates {
		if 5*c.covers >= 3*most && (c.covers > 1 || len(lessons) <= 2 || len(c.column) >= len(lessons)) {
			return c.unit, completed(c.column, docs, anyWay)
		}
	}
	counted := column{}
	for i, doc := range lessons {
		counted[doc] = numbered{number: i + 1}
	}
	return "", counted
}

// completed numbers the documents that are named in another way than the rest: a section
// such as "3.2 Osmosis", homework, or a lesson whose number no other has.
func completed(numbers column, docs []*knowledge.Document, anyWay func(*knowledge.Document) (numbered, bool)) column {
	used := map[int]bool{}
	for _, at := range numbers {
		used[at.number] = true
	}
	for _, doc := range docs {
		if _, has := numbers[doc]; has {
			continue
		}
		_, section, _ := numbering.Bare(doc.Title)
		if at, ok := anyWay(doc); ok && (section >= 0 || doc.Role == knowledge.Questions || !used[at.number] && (used[at.number-1] || used[at.number+1])) {
			numbers[doc], used[at.number] = at, true
		}
	}
	return numbers
}

func inFolder(doc *knowledge.Document) (numbered, bool) {
	for folder := range strings.SplitSeq(path.Dir(doc.Source), "/") {
		if n, _, ok := numbering.Bare(folder); ok {
			return numbered{n, titleAfter(folder, true)}, true
		}
	}
	return numbered{}, false
}

func inTitle(doc *knowledge.Document) (numbered, bool) {
	title := doc.Title
	if doc.Listed != nil {
		if i := slices.IndexFunc(doc.Listed.Trail, func(name string) bool { _, _, ok := numbering.Bare(name); return ok }); i >= 0 {
			title = doc.Listed.Trail[i]
		}
	}
	n, section, ok := numbering.Bare(title)
	if section > 0 {
		return numbered{number: n}, ok
	}
	return numbered{n, numbering.Name(title)}, ok
}

func inListing(doc *knowledge.Document) (numbered, bool) {
	if doc.Listed == nil || doc.Listed.Chapter == 0 {
		return numbered{}, false
	}
	return numbered{doc.Listed.Chapter, doc.Listed.ChapterTitle}, true
}

var lastNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\D)(\d{1,2})\D*$`) })

// inFile reads the number that opens a file's name or, as in "BIO101-L03", the last one in it.
func inFile(doc *knowledge.Document) (numbered, bool) {
	name := strings.TrimSuffix(path.Base(doc.Source), path.Ext(doc.Source))
	if doc.Within != "" {
		return numbered{}, false
	}
	if n, _, ok := numbering.Bare(name); ok {
		return numbered{number: n}, true
	}
	// The day of a date is no chapter.
	m := lastNumber().FindStringSubmatch(name)
	if m == nil || len(name) >= 4 && strings.Trim(name[:4], "0123456789") == "" {
		return numbered{}, false
	}
	n, err := strconv.Atoi(m[1])
	return numbered{number: n}, err == nil
}

package document

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/knowledge/numbering"
)

// An Entry is a line of a table of contents that leads to a file.
type Entry struct {
	Source string `json:"source"`
	// Trail has the titles of the headings and entries that it stands under, and then its own.
	Trail []string `json:"trail"`
	// Chapter counts the outermost entries, without prefaces and appendices. It is zero for those.
	Chapter int `json:"chapter,omitzero"`
	// ChapterTitle is the title of that outermost entry.
	ChapterTitle string `json:"chapterTitle,omitempty"`
	// Front marks a preface.
	Front bool `json:"front,omitzero"`
}

var (
	listItem       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:[-*+]|\d+[.)])\s+`) })
	attributesList = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{:[^{}]*\}`) })
)

// SetEntries reads a contents page, as its author wrote it.
func (d *Document) SetEntries(markdown string) {
	const deepest, mostEntries = 4, 20_000
	type level struct {
		indent int
		Entry
	}
	var above []level
	var heading []string
	count, classed := 0, strings.Contains(markdown, ".chapter}")
	for line := range strings.Lines(markdown) {
		marker := listItem().FindString(line)
		if line[0] == '#' {
			heading, above = []string{Label(strings.TrimLeft(line, "# "))}, nil
		}
		if marker == "" || len(line) > longestHeading || len(d.Entries) == mostEntries {
			continue
		}
		indent := len(strings.ReplaceAll(marker, "\t", "    ")) - len(strings.ReplaceAll(strings.TrimLeft(marker, " \t"), "\t", "    "))
		above = slices.DeleteFunc(above, func(l level) bool { return l.indent >= indent })
		title, class := Label(attributesList().ReplaceAllString(line[len(marker):], "")), attributesList().FindString(line)
		e := Entry{Trail: heading}
		if len(above) > 0 {
			e = above[len(above)-1].Entry
		}
		if len(e.Trail) < deepest {
			e.Trail = append(slices.Clip(e.Trail), title)
		}
		if len(above) == 0 {
			e.Front = strings.Contains(class, ".preface") || RoleOf(title, "") == Front
		}
		if e.Source = ""; classed && strings.Contains(class, ".chapter") || !classed && len(above) == 0 && !e.Front {
			count++
			e.Chapter, e.ChapterTitle = count, title
		}
		if m := linkPattern().FindStringSubmatch(line); m != nil {
			if u, err := url.Parse(m[2]); err == nil && u.Scheme == "" && u.Path != "" {
				e.Source = path.Join(path.Dir(d.Source), u.Path)
				d.Entries = append(d.Entries, e)
			}
		}
		above = append(above, level{indent, e})
	}
}

// Chapters divides a book into one document for each of its chapters, lectures or weeks,
// and for what comes before and after them. Any other document stays as it is.
func (d *Document) Chapters() []Document {
	opens := d.chapterTest()
	if opens == nil {
		return []Document{*d}
	}
	var parts []Document
	titles := map[string]int{}
	for _, p := range d.Passages {
		title, within := d.Title, d.Title
		if at := slices.IndexFunc(p.Headings, opens); at >= 0 {
			title, within, p.Headings = p.Headings[at], strings.Join(append([]string{d.Title}, p.Headings[:at]...), " › "), p.Headings[at+1:]
		} else if n := len(parts); n > 0 && parts[n-1].Title != d.Title && len(p.Headings) > 0 {
			// A section at the level of the chapters belongs to the one before, unless it closes the book.
			if title, within = parts[n-1].Title, parts[n-1].Within; closesBook(p.Headings[0], p.Text) {
				title, within, p.Headings = p.Headings[0], d.Title, p.Headings[1:]
			}
		}
		if n := len(parts); n == 0 || parts[n-1].Title != title {
			part := Document{Head: d.Head}
			part.Title, part.Within, part.ID = title, within, cmp.Or(d.ID, d.Source)+"#"+title
			if titles[title]++; titles[title] > 1 {
				part.ID += " " + strconv.Itoa(titles[title])
			}
			parts = append(parts, part)
		}
		parts[len(parts)-1].Passages = append(parts[len(parts)-1].Passages, p)
	}
	return parts
}

func closesBook(heading, text string) bool {
	lower := strings.ToLower(heading)
	return RoleOf(heading, text) == Front || lower == "index" || strings.HasPrefix(lower, "appendix") || strings.HasPrefix(lower, "附录")
}

// chapterTest returns what tells the headings of chapters, or nil if there are fewer than two.
func (d *Document) chapterTest() func(heading string) bool {
	const deepest, bookSize = 3, 40 << 10
	if d.Contents {
		return nil
	}
	unitOf := map[string]numbering.Unit{}
	numbers, bare, sections := map[numbering.Unit]map[int]bool{}, map[string]int{}, 0
	note := func(heading string) {
		if _, seen := unitOf[heading]; seen {
			return
		}
		unitOf[heading] = ""
		if labels := numbering.Find(heading); len(labels) > 0 && labels[0].Start == 0 && RoleOf(heading, "").Teaches() {
			unit := labels[0].Unit
			if unitOf[heading] = unit; numbers[unit] == nil {
				numbers[unit] = map[int]bool{}
			}
			numbers[unit][labels[0].Number] = true
		}
	}
	note(d.Title)
	for _, p := range d.Passages {
		for depth, heading := range p.Headings[:min(len(p.Headings), deepest)] {
			note(heading)
			switch n, section, ok := numbering.Bare(heading); {
			case ok && depth == 0 && section < 0:
				bare[heading] = n
			case ok && depth == 1 && section >= 0 && bare[p.Headings[0]] == n:
				sections++
			}
		}
	}
	for _, unit := range numbering.Units {
		if len(numbers[unit]) > 1 && unit != numbering.Part {
			return func(heading string) bool { return unitOf[heading] == unit }
		}
	}
	// Bare numbers also count the sections of one lecture, so they divide only a long text with no number of its own.
	_, _, numbered := numbering.Bare(d.Title)
	if len(bare) > 1 && sections > 1 && d.Size() > bookSize && !numbered && len(numbering.Find(d.Title+" "+d.Source)) == 0 {
		return func(heading string) bool { return bare[heading] > 0 }
	}
	return nil
}

package courses

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A LessonsRequest names a course, by default the current one.
type LessonsRequest struct {
	Course string `json:"course,omitempty"`
	// Topic keeps only the lessons of a chapter, or on a topic.
	Topic string `json:"topic,omitempty" jsonschema:"or chapter"`
}

// A LessonList is a course's lessons, in reading order.
type LessonList struct {
	Course  Course   `json:"course"`
	Lessons []Lesson `json:"lessons"`
	// Extras teach nothing: prefaces, homework, worksheets and copies.
	Extras []Lesson `json:"extras"`
	// Chapters is the table of contents. It has those of Lessons and Extras.
	Chapters []Chapter `json:"chapters"`
	// Version changes with an import or an edit of the course.
	Version string `json:"version"`
	Minutes int    `json:"minutes"`
	// Read counts the lessons that the caller has read.
	Read int `json:"read"`
}

// A Chapter is one line of a table of contents. Number is zero for what is in no chapter.
type Chapter struct {
	Number int `json:"number"`
	// Name has its number and Title, as in "Week 3: Enzymes".
	Name    string `json:"name"`
	Title   string `json:"title"`
	Lessons int    `json:"lessons"`
	Minutes int    `json:"minutes"`
	// Topic means exactly this chapter in a request.
	Topic string `json:"topic" model:"-"`
}

// A Lesson is one entry of a [LessonList].
type Lesson struct {
	// ID is that of its first passage.
	ID      string `json:"id"`
	Source  string `json:"source"`
	Title   string `json:"title"`
	Chapter int    `json:"chapter"`
	// Role and Copies say why one of the Extras is one, unless a learner made it so.
	Role    knowledge.Role `json:"role,omitempty"`
	Copies  string         `json:"copies,omitempty"`
	Minutes int            `json:"minutes"`
	// Read reports that the caller ticked it off in a plan, or finished a day that reached its end.
	Read bool `json:"read"`
}

// A PassageRequest names a passage by the id in a hit, a citation or a plan.
type PassageRequest struct {
	ID string `json:"id"`
}

// A ReadRequest names a lesson, as [Courses.FindLesson] takes it.
type ReadRequest struct {
	ID string `json:"id" jsonschema:"its title or number, or a passage's id"`
	// Show asks a conversation to show the text to the learner, and not to give it to the model.
	Show bool `json:"show,omitzero" jsonschema:"to the learner"`
}

// A LessonText is a lesson or, of a very long one, the part around a passage.
type LessonText struct {
	Course   Course              `json:"course"`
	Title    string              `json:"title"`
	Source   string              `json:"source"`
	Passages []knowledge.Passage `json:"passages"`
	// At is the index in Passages of the one that was asked for.
	At int `json:"at"`
	// Previous and Next are the ids of passages that open the text before and after it.
	Previous string `json:"previous,omitempty"`
	Next     string `json:"next,omitempty"`
}

// longestText is the most passages in a LessonText.
const longestText = 150

func (s *Courses) declareLessons() {
	s.ListLessons = &kaopu.Tool[LessonsRequest, LessonList]{
		Name:        "listLessons",
		Description: "List lessons, and which were studied.",
		Run:         s.listLessons,
	}
	s.ReadLesson = &kaopu.Tool[ReadRequest, LessonText]{
		Name:        "readLesson",
		Description: "Read a lesson.",
		Run:         s.readLesson,
	}
	s.ReadPassage = &kaopu.Tool[PassageRequest, knowledge.Passage]{
		Name:        "readPassage",
		Description: "Open the passage that a citation, hit, exercise or plan names.",
		Run: func(ctx context.Context, in PassageRequest) (knowledge.Passage, error) {
			return s.Library.Follow(ctx, in.ID)
		},
	}
}

func (s *Courses) listLessons(ctx context.Context, in LessonsRequest) (LessonList, error) {
	outline, err := s.Outline(ctx, in.Course)
	if err != nil {
		return LessonList{}, err
	}
	spans := outline.All()
	if in.Topic != "" {
		m, err := outline.Match(prose.Clip(in.Topic, longestName))
		if err != nil {
			return LessonList{}, err
		}
		on := map[*knowledge.Document]bool{}
		for _, span := range slices.Concat(m.Core, m.Related) {
			on[span.Doc] = true
		}
		spans = slices.DeleteFunc(spans, func(span syllabus.Span) bool { return !m.Everything && !on[span.Doc] })
	}
	studied, err := s.Studied(ctx, outline.Course.ID)
	l := LessonList{
		Course: outline.Course, Lessons: make([]Lesson, len(spans)), Extras: []Lesson{}, Chapters: []Chapter{},
		Version: versionOf(outline.Course, outline.corrections), Minutes: int(math.Ceil(syllabus.Minutes(spans))),
	}
	lesson := func(doc *knowledge.Document) Lesson {
		return Lesson{
			ID: doc.First, Source: doc.Source, Title: doc.Title, Chapter: outline.ChapterOf(doc).Number, Role: doc.Role, Copies: doc.Copies,
			Minutes: syllabus.Whole(doc).WholeMinutes(), Read: studied[KeyOf(doc)] >= doc.Count,
		}
	}
	listed := map[int]bool{}
	for i, span := range spans {
		if l.Lessons[i] = lesson(span.Doc); l.Lessons[i].Read {
			l.Read++
		}
		listed[l.Lessons[i].Chapter] = true
	}
	for _, ch := range outline.Chapters() {
		if in.Topic != "" && !listed[ch.Number] {
			continue
		}
		l.Chapters = append(l.Chapters, Chapter{ch.Number, ChapterName(ctx, ch), ch.Title, len(ch.Lessons), int(math.Ceil(syllabus.Minutes(ch.Spans()))), ChapterTopic(ctx, ch)})
		for _, doc := range ch.Extras {
			l.Extras = append(l.Extras, lesson(doc))
		}
	}
	return l, err
}

func (s *Courses) readLesson(ctx context.Context, in ReadRequest) (LessonText, error) {
	outline, at, err := s.FindLesson(ctx, in.ID)
	if err != nil {
		return LessonText{}, err
	}
	doc, n := at.Doc, slices.Index(outline.Lessons, at.Doc)
	from := at.From - at.From%longestText
	to := min(from+longestText, len(doc.Passages))
	text := LessonText{Course: outline.Course, Title: doc.Title, Source: doc.Source, Passages: doc.Passages[from:to], At: at.From - from}
	if from > 0 {
		text.Previous = doc.Passages[from-longestText].ID
	} else if n > 0 {
		text.Previous = outline.Lessons[n-1].First
	}
	if to < len(doc.Passages) {
		text.Next = doc.Passages[to].ID
	} else if n >= 0 && n+1 < len(outline.Lessons) {
		text.Next = outline.Lessons[n+1].First
	}
	return text, nil
}

// CiteOpening cites how a passage opens, and returns the mark, such as " [1]". A passage
// that cannot be read, as when it has left the course, is not cited.
func (s *Courses) CiteOpening(ctx context.Context, passage string) string {
	const longest = 160
	p, err := s.Library.Passage(ctx, passage)
	if err != nil {
		return ""
	}
	return prose.Cite(ctx, p.Passage, cmp.Or(Opening(p.Text, longest), strings.TrimSpace(p.Text)))
}

// Opening returns text from its first paragraph of prose, up to any code or picture and
// within a number of characters, in whole sentences if it can. It is empty if there is no prose.
func Opening(text string, most int) string {
	from, to := -1, 0
	for paragraph := range strings.SplitAfterSeq(text, "\n\n") {
		start := strings.TrimLeft(paragraph, " \r\n*_")
		code := strings.Contains(paragraph, "```")
		// A line in bold by itself is a heading, and a short one with a link points elsewhere.
		isLabel := strings.HasPrefix(paragraph, "**") && strings.HasSuffix(strings.TrimSpace(paragraph), "**") && strings.Count(paragraph, "**") == 2
		isPointer := len(paragraph) < most/2 && strings.Contains(paragraph, "](http")
		isProse := start != "" && !strings.ContainsAny(start[:1], "[!<|>") && !isLabel && !isPointer
		if code || from >= 0 && (!isProse || len([]rune(text[from:to+len(paragraph)])) > most) {
			break
		}
		if isProse && from < 0 {
			from = to
		}
		to += len(paragraph)
	}
	if from < 0 {
		return ""
	}
	runes := []rune(strings.TrimSpace(text[from:to]))
	if len(runes) <= most {
		return string(runes)
	}
	opening := string(runes[:most])
	if end := max(strings.LastIndex(opening, ". ")+len("."), strings.LastIndex(opening, "。")+len("。")); end > len(opening)/4 {
		return opening[:end]
	}
	return opening
}

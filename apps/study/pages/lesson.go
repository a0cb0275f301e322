package pages

import (
	"net/http"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/web"
)

type lessonPage struct {
	courses.LessonText
	Parts []part
}

// A part is a passage, with the heading and the page that it starts, if any.
type part struct {
	Heading string
	Page    int
	// Solution is folded away under the question that Pieces then holds.
	Pieces, Solution []piece
	// Here marks the passage that was asked for, unless the lesson opens with it.
	Here bool
}

// A piece is Markdown or, if it has the id of a Figure, that figure's description.
type piece struct{ Text, Figure string }

func (s site) lesson(r *http.Request) (any, error) {
	text, err := view(r, s.Courses.ReadLesson)
	page := lessonPage{LessonText: text, Parts: make([]part, len(text.Passages))}
	for i, p := range text.Passages {
		end := len(p.Text)
		for _, m := range p.Marks {
			if m.Kind == knowledge.Question && m.Value != "" {
				end = min(end, len(m.Text))
			}
		}
		page.Parts[i] = part{Pieces: pieces(p, 0, end), Solution: pieces(p, end, len(p.Text)), Here: i > 0 && i == text.At}
		if i == 0 || p.Title != text.Passages[i-1].Title {
			page.Parts[i].Heading = p.Heading
		}
		if i == 0 || p.Page != text.Passages[i-1].Page {
			page.Parts[i].Page = p.Page
		}
	}
	return page, err
}

// pieces cuts a stretch of a passage at its figures, and puts its formulas back into TeX.
func pieces(p knowledge.Passage, from, to int) (all []piece) {
	var markdown strings.Builder
	flush := func(rest string) {
		if text := markdown.String() + rest; strings.TrimSpace(text) != "" {
			all = append(all, piece{Text: text})
		}
		markdown.Reset()
	}
	for _, m := range slices.SortedFunc(slices.Values(p.Marks), func(a, b knowledge.Mark) int { return a.At - b.At }) {
		switch {
		case m.At < from || m.At+len(m.Text) > to:
			continue
		case m.Kind == knowledge.Formula:
			markdown.WriteString(p.Text[from:m.At] + `\(` + m.Value + `\)`)
		case m.Kind == knowledge.Figure:
			flush(p.Text[from:m.At])
			all = append(all, piece{Text: m.Text[len("!["):strings.LastIndex(m.Text, "](")], Figure: m.Value})
		default:
			continue
		}
		from = m.At + len(m.Text)
	}
	flush(p.Text[from:to])
	return all
}

func (s site) figure(r *http.Request) (web.File, error) {
	picture, mediaType, err := s.Courses.Library.Figure(r.Context(), r.PathValue("id"))
	return web.File{Name: "figure." + strings.TrimPrefix(mediaType, "image/"), ContentType: mediaType, Content: picture}, err
}

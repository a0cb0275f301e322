package answers

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A Subject is the last question that the course answered in a thread.
type Subject struct {
	Query string `json:"query"`
	// Lesson is the topic of the lesson that answered it.
	Lesson string `json:"lesson"`
	// Passages holds the ids of those that answered it.
	Passages []string `json:"passages"`
	// Shown holds a Want and a passage's id for each follow-up since.
	Shown []string `json:"shown"`
}

// LastSubject is where a thread keeps its Subject.
const LastSubject = kaopu.State[Subject]("study.topic")

// MostQuotes is the most passages that one answer quotes.
const MostQuotes = 3

// Remember records what a covered search gave the thread, for follow-ups.
func Remember(ctx context.Context, in Request, found Result) {
	subject := subjectOf(in.Query, found)
	if in.Want == More || in.Want == Example {
		if last := LastSubject.Get(ctx); last.continuedBy(in) {
			subject = last
		}
		subject.Shown = append(subject.Shown, string(in.Want)+found.Hits[0].ID)
	}
	LastSubject.Set(ctx, subject)
}

func (s Subject) continuedBy(in Request) bool {
	query := strings.TrimSpace(in.Query)
	return query == "" || query == s.Query
}

func subjectOf(query string, found Result) Subject {
	subject := Subject{Query: query, Lesson: found.Hits[0].Topic}
	for _, h := range found.Hits {
		if (h.Part == "" || h.Part == Points) && len(subject.Passages) < MostQuotes && !slices.Contains(subject.Passages, h.ID) {
			subject.Passages = append(subject.Passages, h.ID)
		}
	}
	return subject
}

// followUp returns the first passage, or example, on a subject that has not been shown yet. Many
// examples have no words that mark them, so if none is found a model gets the subject's passages to look through.
func (s *Answers) followUp(ctx context.Context, in Request) (Result, error) {
	subject := LastSubject.Get(ctx)
	if !subject.continuedBy(in) {
		found, err := s.answer(ctx, in)
		if err != nil || !found.Covered {
			return found, err
		}
		subject = subjectOf(in.Query, found)
	}
	if subject.Query == "" {
		return Result{}, words.Errorf(ctx, kaopu.Invalid, "followUp.what")
	}
	near, err := s.neighbours(ctx, subject.Passages)
	for _, p := range near {
		excerpt := strings.TrimSpace(p.Text)
		if in.Want == Example {
			excerpt = exampleIn(excerpt)
		}
		if excerpt != "" && !slices.Contains(subject.Shown, string(in.Want)+p.ID) {
			return Result{Hits: []Hit{hitOf(p, excerpt)}, Covered: true}, nil
		}
	}
	hits := []Hit{}
	if in.Want == Example && !kaopu.TurnOf(ctx).Offline() {
		for _, p := range near {
			hits = append(hits, hitOf(p, strings.TrimSpace(p.Text)))
		}
	}
	return Result{Hits: hits, Covered: len(hits) > 0}, err
}

// neighbours returns the passages that are still in the course, and then a few that
// follow the first of them in its lesson.
func (s *Answers) neighbours(ctx context.Context, ids []string) (near []knowledge.Passage, err error) {
	const few = 4
	for _, id := range ids {
		p, err := s.courses.Library.Passage(ctx, id)
		if kaopu.CodeOf(err) == kaopu.NotFound {
			continue
		}
		if err != nil {
			return nil, err
		}
		near = append(near, p)
	}
	if len(near) == 0 {
		return nil, nil
	}
	_, at, err := s.courses.Locate(ctx, near[0].ID)
	if kaopu.CodeOf(err) == kaopu.NotFound {
		return near, nil
	}
	if err != nil {
		return nil, err
	}
	for _, p := range at.Doc.Passages[at.To:min(at.To+few, at.Doc.Count)] {
		if !slices.Contains(ids, p.ID) && p.Role.Teaches() {
			near = append(near, p)
		}
	}
	return near, nil
}

// exampleIn returns the first code block of text with the paragraph that leads
// into it, or else a paragraph that gives an example in words.
func exampleIn(text string) string {
	const fence = "```"
	if lead, rest, ok := strings.Cut(text, fence); ok {
		if code, _, ok := strings.Cut(rest, fence); ok {
			from := strings.LastIndex(strings.TrimRight(lead, "\n "), "\n\n") + 1
			return strings.TrimSpace(text[from : len(lead)+len(code)+2*len(fence)])
		}
	}
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if topic.GivesExample(paragraph) {
			return strings.TrimSpace(paragraph)
		}
	}
	return ""
}

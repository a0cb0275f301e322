package study

import (
	"cmp"
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

// A topic is the last question that the course answered in a thread.
type topic struct {
	Query  string `json:"query"`
	Lesson string `json:"lesson"`
	// Passages answered it. Shown have since been given in full or as examples.
	Passages []string `json:"passages"`
	Shown    []string `json:"shown"`
}

// A quote is verbatim text of a passage.
type quote struct {
	Ref   int    `json:"ref"`
	Text  string `json:"text"`
	Title string `json:"title"`
	Place string `json:"place"`
}

// shortFollowUp is the most tokens in a question such as "它有什么限制？".
const shortFollowUp = 14

func asking(kind intent.Kind) bool {
	return kind == intent.Question || kind == intent.More || kind == intent.Example
}

// question searches before any model speaks. If the course has no answer, code
// says so and the model is never asked for one.
func (s *Study) question(ctx context.Context, m intent.Message) (string, error) {
	turn := kaopu.TurnOf(ctx)
	query := cmp.Or(m.Subject, turn.Question())
	if m.Overview {
		switch found, err := s.overview(ctx, query); {
		case err != nil:
			return "", err
		case found.Covered:
			return "", s.offerPassages(ctx, query, found)
		}
	}
	found, err := s.lookUp(ctx, query)
	if last := threadTopic.Get(ctx); err == nil && m.Refers && last.Query != "" && len(found.Missing) == 0 && kaopu.EstimateTokens(query) <= shortFollowUp {
		var with SearchResult
		if with, err = s.lookUp(ctx, last.Query+" "+query); with.Covered {
			found, query = with, last.Query
		}
	}
	if err != nil {
		return "", err
	}
	if !found.Covered {
		second := s.reword(ctx, found.Missing)
		if second.Want != "" && second.Want != intent.Question {
			wanted.Set(ctx, want{Kind: second.Want})
			return s.handle(ctx, intent.Guess(second.Want, second.Query, turn.Question(), today(ctx)), "")
		}
		again, err := s.secondSearch(ctx, second.Query)
		if err != nil {
			return "", err
		}
		if !again.Covered {
			return s.notCovered(ctx, found)
		}
		found, query = again, second.Query
	}
	return "", s.offerPassages(ctx, query, found)
}

// offerPassages leaves the model what was found, and keeps the best as quotes.
func (s *Study) offerPassages(ctx context.Context, query string, found SearchResult) error {
	passages, err := s.passages(ctx, found.Hits)
	if err != nil {
		return err
	}
	// Beyond the best few, a model gets only the part that bears on the question.
	for i := mostQuotes; i < len(passages); i++ {
		passages[i].Text = found.Hits[i].Excerpt
	}
	w, t := want{Kind: intent.Question, Notice: found.Notice}, topic{Query: query, Lesson: found.Hits[0].Topic}
	for i, p := range kaopu.TurnOf(ctx).Retrieved(passages...)[:min(len(passages), mostQuotes)] {
		w.Quotes, t.Passages = append(w.Quotes, quoteOf(ctx, p, found.Hits[i].Excerpt)), append(t.Passages, p.ID)
	}
	wanted.Set(ctx, w)
	threadTopic.Set(ctx, t)
	return nil
}

func (s *Study) lookUp(ctx context.Context, query string) (SearchResult, error) {
	topK, _ := hitLimits(kaopu.CallerOf(ctx).Tier)
	if kaopu.TurnOf(ctx).Offline() {
		topK = mostQuotes
	}
	return s.SearchCourse.Call(ctx, SearchRequest{Query: query, TopK: topK})
}

func (s *Study) passages(ctx context.Context, hits []Hit) ([]kaopu.Passage, error) {
	passages := make([]kaopu.Passage, len(hits))
	for i, h := range hits {
		p, err := s.library.Passage(ctx, h.ID)
		if err != nil {
			return nil, err
		}
		passages[i] = p.Passage
	}
	return passages, nil
}

func (s *Study) notCovered(ctx context.Context, found SearchResult) (string, error) {
	course, err := s.course(ctx, "")
	if err != nil {
		return "", err
	}
	kaopu.TurnOf(ctx).SetGap(kaopu.GapNotCovered)
	return paragraphs(say(ctx, "notCovered", course.Title), found.Notice), nil
}

func quoteOf(ctx context.Context, p kaopu.Passage, text string) quote {
	return quote{Ref: p.Ref, Text: text, Title: p.Title, Place: place(ctx, p.Source, p.Page)}
}

// quotesText shows quotes as quotes, and cites them.
func quotesText(ctx context.Context, quotes []quote) string {
	var parts []string
	for _, q := range quotes {
		if kaopu.TurnOf(ctx).Cite(q.Ref, q.Text) {
			parts = append(parts, blockquote(q.Text), say(ctx, "answer.source", q.Title, q.Place, q.Ref))
		}
	}
	return paragraphs(parts...)
}

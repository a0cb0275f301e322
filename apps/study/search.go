package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A SearchRequest searches a course, by default the current one.
type SearchRequest struct {
	Query    string         `json:"query"`
	TopK     int            `json:"topK,omitzero" minimum:"1"`
	Course   string         `json:"course,omitempty"`
	Topic    string         `json:"topic,omitempty"`
	Language kaopu.Language `json:"language,omitempty" enum:"zh,en"`
}

// A SearchResult holds passages, best first.
type SearchResult struct {
	Hits []Hit `json:"hits"`
	// Covered is false if the hits are only the nearest passages, and no answer.
	Covered bool `json:"covered"`
	// Missing lists the query's terms that the course never uses.
	Missing []string       `json:"missing,omitempty"`
	Mode    knowledge.Mode `json:"mode,omitempty"`
	// Notice says why the search fell back to keywords.
	Notice string `json:"notice,omitempty"`
}

// A Hit is a passage that a search found.
type Hit struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Topic  string `json:"topic"`
	Source string `json:"source"`
	Page   int    `json:"page,omitzero"`
	// Excerpt occurs verbatim in the passage.
	Excerpt string `json:"excerpt"`
}

// A PassageRequest names a passage by the id in a hit, a citation or a plan.
type PassageRequest struct {
	ID string `json:"id"`
}

// mostQuotes is the most passages that code cites in one answer.
const mostQuotes = 3

func hitLimits(tier kaopu.Tier) (usual, most int) {
	switch tier {
	case kaopu.TierBasic:
		return 3, 5
	case kaopu.TierPro:
		return 8, 50
	}
	return 5, 20
}

func (s *Study) defineSearch() {
	s.SearchCourse = &kaopu.Tool[SearchRequest, SearchResult]{
		Name:        "searchCourse",
		Description: "Search the learner's course.",
		Claims:      []*kaopu.Claim{scheduled()},
		Run:         s.search,
		Brief:       s.briefSearch,
	}
	s.ReadPassage = &kaopu.Tool[PassageRequest, knowledge.Passage]{
		Name:        "readPassage",
		Description: "Open the passage that a citation, hit, exercise or plan names.",
		Run: func(ctx context.Context, in PassageRequest) (knowledge.Passage, error) {
			return s.library.Passage(ctx, in.ID)
		},
	}
}

func (s *Study) search(ctx context.Context, in SearchRequest) (SearchResult, error) {
	ctx, in = speaking(ctx, in.Query), in.grounded(ctx)
	usual, most := hitLimits(kaopu.CallerOf(ctx).Tier)
	if in.TopK > most {
		return SearchResult{}, refuse(ctx, kaopu.Invalid, "search.topK", in.TopK, most)
	}
	if strings.TrimSpace(in.Query) == "" {
		return SearchResult{Hits: []Hit{}}, nil
	}
	course, err := s.course(ctx, in.Course)
	if err != nil {
		return SearchResult{}, err
	}
	q := course.query(ctx, in.Query, cmp.Or(in.TopK, usual))
	q.Topic, q.Language = in.Topic, cmp.Or(in.Language, q.Language)
	found, err := s.find(ctx, q)
	if err != nil {
		return SearchResult{}, err
	}
	result := SearchResult{Hits: make([]Hit, len(found.Hits)), Covered: found.Covered, Missing: found.Missing, Mode: found.Mode, Notice: found.Notice}
	for i, h := range found.Hits {
		result.Hits[i] = hitOf(h.Passage, h.Quote)
	}
	return result, nil
}

func hitOf(p knowledge.Passage, excerpt string) Hit {
	return Hit{ID: p.ID, Title: p.Title, Topic: p.Topic, Source: p.Source, Page: p.Page, Excerpt: excerpt}
}

// briefSearch gives a model whole passages to cite, and none that are merely the nearest.
func (s *Study) briefSearch(ctx context.Context, found SearchResult) string {
	if !found.Covered {
		return "The course has nothing on this."
	}
	passages, err := s.passages(ctx, found.Hits)
	if err != nil {
		return "The passages could not be read."
	}
	var parts []string
	for _, p := range kaopu.TurnOf(ctx).Retrieved(passages...) {
		parts = append(parts, fmt.Sprintf("[%d] %s (%s)\n%s", p.Ref, p.Title, p.Source, p.Text))
	}
	return paragraphs(parts...)
}

func (c Course) query(ctx context.Context, text string, limit int) knowledge.Query {
	// A lone term, such as "Workflow", belongs to both of the starter's languages.
	if language := kaopu.LanguageOf(text); language == kaopu.Chinese || len(strings.Fields(text)) > 3 {
		ctx = inLanguage(ctx, language)
	}
	return knowledge.Query{Text: text, In: courseKey(c.ID), Language: c.language(ctx), Prefer: kaopu.CallerOf(ctx).Language, Limit: limit}
}

// find returns the evidence for q, and then further hits up to its limit. An
// offline turn quotes only evidence, and so needs no others.
func (s *Study) find(ctx context.Context, q knowledge.Query) (knowledge.Evidence, error) {
	found, err := s.library.Evidence(ctx, q)
	if err == nil && len(found.Hits) < q.Limit && !kaopu.TurnOf(ctx).Offline() {
		var more knowledge.Results
		more, err = s.library.Search(ctx, q)
		for _, h := range more.Hits {
			if !slices.ContainsFunc(found.Hits, func(known knowledge.Hit) bool { return known.ID == h.ID }) {
				found.Hits = append(found.Hits, h)
			}
		}
	}
	found.Hits = found.Hits[:min(len(found.Hits), q.Limit)]
	return found, err
}

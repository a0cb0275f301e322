// Package answers finds the passages of a course that answer a learner.
package answers

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
)

//go:embed words.json
var wordsFile []byte

var words = kaopu.MustPhrases(wordsFile)

// Answers holds the tool that searches a course.
type Answers struct {
	SearchCourse *kaopu.Tool[Request, Result]

	courses *courses.Courses
}

// A Want is a kind of passage, other than the answer to a question.
type Want string

// The kinds of passage.
const (
	// Overview is the summary of a chapter or topic: its objectives, key terms and main points.
	Overview Want = "overview"
	// More is the whole of a passage that the thread has not been shown whole.
	More Want = "more"
	// Example is a piece of code, or a paragraph that gives an example.
	Example Want = "example"
)

// A Request searches a course, by default the current one. With More or Example, an
// empty query goes on from the thread's last answer. An Overview is of Topic, if there is one.
type Request struct {
	Query    string         `json:"query"`
	Want     Want           `json:"want,omitempty" enum:"overview,more,example"`
	TopK     int            `json:"topK,omitzero" minimum:"1" model:"-"`
	Course   string         `json:"course,omitempty"`
	Topic    string         `json:"topic,omitempty" jsonschema:"only this chapter"`
	Language kaopu.Language `json:"language,omitempty" model:"-"`
}

// A Result holds passages, best first.
type Result struct {
	Hits []Hit `json:"hits"`
	// Covered is false if the hits are only the nearest passages, and no answer.
	Covered bool `json:"covered"`
	// Near means that they fall only a little short of one.
	Near bool `json:"near,omitzero"`
	// Title is set for a summary, and says of what.
	Title string `json:"title,omitempty"`
	// Answering counts the first hits that were judged to answer a question. The rest only match its words.
	Answering int `json:"answering,omitzero"`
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
	// Part is set in a summary.
	Part Part `json:"part,omitempty"`
}

// New declares the tool.
func New(c *courses.Courses) *Answers {
	s := &Answers{courses: c}
	s.SearchCourse = &kaopu.Tool[Request, Result]{
		Name:        "searchCourse",
		Description: "Search the course, in its own language and terms.",
		Run:         s.Search,
	}
	return s
}

// hitLimits returns the default and the largest TopK of a tier.
func hitLimits(tier core.Tier) (usual, most int) {
	switch tier {
	case core.TierBasic:
		return 3, 5
	case core.TierPro:
		return 8, 50
	}
	return 5, 20
}

// Search is the tool's function. Calling it leaves no record in the run.
func (s *Answers) Search(ctx context.Context, in Request) (Result, error) {
	ctx = prose.DefaultLanguage(ctx, in.Query)
	usual, most := hitLimits(kaopu.CallerOf(ctx).Tier)
	if in.TopK > most {
		return Result{}, words.Errorf(ctx, kaopu.Invalid, "search.topK", in.TopK, most)
	}
	in.TopK, in.Query = cmp.Or(in.TopK, usual), strings.TrimSpace(in.Query)
	switch {
	case in.Want == More || in.Want == Example:
		return s.followUp(ctx, in)
	case in.Want == Overview && in.Query+in.Topic != "":
		if found, err := s.overview(ctx, Request{Query: cmp.Or(in.Topic, in.Query), Course: in.Course}); err != nil || found.Covered {
			return found, err
		}
	}
	if in.Query == "" {
		return Result{Hits: []Hit{}}, nil
	}
	return s.answer(ctx, in)
}

// answer returns the evidence for a question, and then further hits up to TopK.
func (s *Answers) answer(ctx context.Context, in Request) (Result, error) {
	only, err := core.ParseLanguage(string(in.Language))
	if err != nil {
		return Result{}, err
	}
	course, err := s.courses.Find(ctx, in.Course)
	if err != nil {
		return Result{}, err
	}
	// A lone term, such as "Workflow", does not show the language of a query.
	language := kaopu.CallerOf(ctx).Language
	if written := core.LanguageOf(in.Query); written.Chinese() || language.Chinese() && len(strings.Fields(in.Query)) > 3 {
		language = written
	}
	q := course.Query(language)
	q.Text, q.Limit, q.Topic, q.Language = in.Query, in.TopK, in.Topic, cmp.Or(only.Base(), q.Language)
	if err := s.narrow(ctx, course, &q); err != nil {
		return Result{}, err
	}
	found, err := s.courses.Library.Evidence(ctx, q)
	result := Result{Hits: []Hit{}, Covered: found.Covered, Near: found.Near, Missing: found.Missing, Mode: found.Mode, Notice: found.Notice}
	if found.Covered {
		result.Answering = min(len(found.Hits), q.Limit)
	}
	// Offline rules quote only the answering hits, and so need no others.
	if err == nil && len(found.Hits) < q.Limit && !kaopu.TurnOf(ctx).Offline() {
		var more knowledge.Results
		more, err = s.courses.Library.Search(ctx, q)
		for _, h := range more.Hits {
			if !slices.ContainsFunc(found.Hits, func(known knowledge.Hit) bool { return known.ID == h.ID }) {
				found.Hits = append(found.Hits, h)
			}
		}
	}
	for _, h := range found.Hits[:min(len(found.Hits), q.Limit)] {
		result.Hits = append(result.Hits, hitOf(h.Passage, h.Quote))
	}
	return result, err
}

// narrow applies the learner's corrections to a query, and turns a Topic such as "chapter 3" into its lessons.
func (s *Answers) narrow(ctx context.Context, course courses.Course, q *knowledge.Query) error {
	corrections, err := s.courses.Corrections(ctx, course)
	for _, c := range corrections.Lessons {
		if c.Teaches != nil && *c.Teaches {
			q.Teaching = append(q.Teaching, c.ID)
		} else if c.Teaches != nil {
			q.Except = append(q.Except, c.ID)
		}
	}
	topics := topic.Split(prose.Clip(q.Topic, topic.LongestGoal))
	if err != nil || !topic.AllChapters(topics) {
		return err
	}
	outline, err := s.courses.Outline(ctx, course.ID)
	if err != nil {
		return err
	}
	matches, _, err := outline.MatchAll(ctx, topics)
	for _, m := range matches {
		for _, span := range m.Core {
			q.Topic, q.Only = "", append(q.Only, span.Doc.ID)
		}
	}
	return err
}

func hitOf(p knowledge.Passage, excerpt string) Hit {
	return Hit{ID: p.ID, Title: p.Title, Topic: p.Topic, Source: p.Source, Page: p.Page, Excerpt: excerpt}
}

// Passages reads the passages of hits.
func (s *Answers) Passages(ctx context.Context, hits []Hit) ([]kaopu.Passage, error) {
	passages := make([]kaopu.Passage, len(hits))
	for i, h := range hits {
		p, err := s.courses.Library.Passage(ctx, h.ID)
		if err != nil {
			return nil, err
		}
		passages[i] = p.Passage
	}
	return passages, nil
}

// Empty reports that no passage answers the request.
func (r Result) Empty() bool { return !r.Covered }

package study

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/knowledge"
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
	query := turn.Question()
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
	if !found.Covered && !turn.Offline() {
		switch second := s.reword(ctx, found.Missing); second.Want {
		case "plan":
			return "", s.wantPlan(ctx, second.Query, m.Timing)
		case "exercise":
			return "", s.wantExercises(ctx, intent.Message{Subject: second.Query}, "")
		case "answer":
			again, err := s.secondSearch(ctx, second.Query)
			if err != nil {
				return "", err
			}
			if again.Covered {
				found, query = again, second.Query
			}
		}
	}
	if !found.Covered {
		return s.notCovered(ctx, found)
	}
	passages, err := s.passages(ctx, found.Hits)
	if err != nil {
		return "", err
	}
	w, t := want{Kind: intent.Question, Notice: found.Notice}, topic{Query: query, Lesson: found.Hits[0].Topic}
	for i, p := range turn.Retrieved(passages...)[:min(len(passages), mostQuotes)] {
		w.Quotes, t.Passages = append(w.Quotes, quoteOf(ctx, p, found.Hits[i].Excerpt)), append(t.Passages, p.ID)
	}
	wanted.Set(ctx, w)
	threadTopic.Set(ctx, t)
	return "", nil
}

func (s *Study) lookUp(ctx context.Context, query string) (SearchResult, error) {
	topK, _ := hitLimits(kaopu.CallerOf(ctx).Tier)
	if kaopu.TurnOf(ctx).Offline() {
		topK = mostQuotes
	}
	return s.searchCourse.Call(ctx, SearchRequest{Query: query, TopK: topK})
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

var (
	//go:embed prompts/reword.md
	rewordPrompt string
	//go:embed prompts/judge.md
	judgePrompt string
)

type rewording struct {
	Want  string `json:"want" enum:"answer,plan,exercise"`
	Query string `json:"query"`
}

type judgement struct {
	Answers bool `json:"answers"`
}

// consult asks the fast model for a T. A failure gives the zero T, because the
// first search's verdict stands without it.
func consult[T any](ctx context.Context, s *Study, request kaopu.Request) (answer T) {
	request.Schema = kaopu.SchemaFor[T]()
	text, _, err := s.app.Generate(ctx, kaopu.FastModel, request)
	if err == nil {
		err = json.Unmarshal([]byte(text), &answer)
	}
	if err != nil {
		s.app.Logger().DebugContext(ctx, "study: no second search", "error", err)
	}
	return answer
}

// reword lets the model put a question in the course's own words and language.
// It cannot drop a name, such as "Kafka", that the course never mentions.
func (s *Study) reword(ctx context.Context, missing []string) rewording {
	question := kaopu.TurnOf(ctx).Question()
	sy, err := s.syllabus(ctx, "")
	if err != nil || len(sy.Lessons) == 0 {
		return rewording{}
	}
	notes := []string{"The course's language is " + say(inLanguage(ctx, sy.Lessons[len(sy.Lessons)/2].Language), "language") + "."}
	if last := threadTopic.Get(ctx).Query; last != "" {
		notes = append(notes, "The previous question: "+last)
	}
	second := consult[rewording](ctx, s, kaopu.Request{Instructions: rewordPrompt, Notes: notes, Question: question})
	if strings.TrimSpace(second.Query) == "" {
		return rewording{}
	}
	for _, name := range names(question) {
		lacks := slices.ContainsFunc(missing, func(term string) bool { return strings.EqualFold(term, name) })
		if lacks && !strings.Contains(strings.ToLower(second.Query), strings.ToLower(name)) {
			second.Query += " " + name
		}
	}
	return second
}

// names returns the words of text that have a capital, other than a sentence's first.
func names(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) > 0 && kaopu.LanguageOf(text) == kaopu.English {
		words = words[1:]
	}
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 2 || word == strings.ToLower(word) })
}

// secondSearch counts as covered only if what it finds answers the learner's own words.
func (s *Study) secondSearch(ctx context.Context, query string) (SearchResult, error) {
	found, err := s.lookUp(ctx, query)
	if err != nil || !found.Covered {
		return found, err
	}
	passages, err := s.passages(ctx, found.Hits[:min(len(found.Hits), mostQuotes)])
	if err != nil {
		return found, err
	}
	request := kaopu.Request{Instructions: judgePrompt, Passages: passages, Question: kaopu.TurnOf(ctx).Question()}
	if last := threadTopic.Get(ctx).Query; last != "" {
		request.Notes = []string{"The previous question: " + last}
	}
	found.Covered = consult[judgement](ctx, s, request).Answers
	return found, nil
}

// followUp goes further into the last answer's passages, or finds an example there.
func (s *Study) followUp(ctx context.Context, kind intent.Kind) (string, error) {
	turn, t := kaopu.TurnOf(ctx), threadTopic.Get(ctx)
	if t.Query == "" {
		return ask(ctx, say(ctx, "followUp.what")), nil
	}
	near, err := s.neighbours(ctx, t.Passages)
	if err != nil {
		return "", err
	}
	w := want{Kind: kind}
	for _, p := range near {
		text := strings.TrimSpace(p.Text)
		if kind == intent.Example {
			text = exampleIn(text)
		}
		if key := string(kind) + p.ID; text != "" && !slices.Contains(t.Shown, key) && len(w.Quotes) == 0 {
			t.Shown = append(t.Shown, key)
			w.Quotes = []quote{quoteOf(ctx, turn.Retrieved(p)[0], text)}
		} else if !turn.Offline() && slices.Contains(t.Passages, p.ID) {
			turn.Retrieved(p)
		}
	}
	if len(w.Quotes) == 0 {
		turn.SetGap(kaopu.GapNotCovered)
		return say(ctx, "followUp.no."+string(kind)), nil
	}
	turn.Note("This follows up the question: " + t.Query)
	wanted.Set(ctx, w)
	threadTopic.Set(ctx, t)
	return "", nil
}

// neighbours returns the passages that are still in the course, and then those
// that follow the first of them in its lesson.
func (s *Study) neighbours(ctx context.Context, ids []string) (near []kaopu.Passage, err error) {
	var first knowledge.Passage
	for _, id := range ids {
		p, err := s.library.Passage(ctx, id)
		if kaopu.CodeOf(err) == kaopu.NotFound {
			continue
		}
		if err != nil {
			return nil, err
		}
		first, near = cmp.Or(first, p), append(near, p.Passage)
	}
	if len(near) == 0 {
		return nil, nil
	}
	docs, err := s.library.Documents(ctx, first.Collection)
	for _, doc := range docs {
		if i := slices.IndexFunc(doc.Passages, func(p knowledge.Passage) bool { return p.ID == first.ID }); i >= 0 {
			for _, p := range doc.Passages[i+1 : min(i+5, len(doc.Passages))] {
				if !slices.Contains(ids, p.ID) {
					near = append(near, p.Passage)
				}
			}
		}
	}
	return near, err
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
		if intent.ShowsExample(paragraph) {
			return strings.TrimSpace(paragraph)
		}
	}
	return ""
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

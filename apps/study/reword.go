package study

import (
	"context"
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

var (
	//go:embed prompts/reword.md
	rewordPrompt string
	//go:embed prompts/judge.md
	judgePrompt string
)

// A rewording can name only requests that read or draft.
type rewording struct {
	Want  intent.Kind `json:"want" enum:"question,plan,exercise,today,review,progress,outline,calendar,mail,delete,mock-exam,remember"`
	Query string      `json:"query"`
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

// reword lets the model say what a message wants, in the course's own words and
// language. The model sees no text of the course, which therefore cannot steer
// it. It cannot drop a name, such as "Kafka", that the course never mentions.
func (s *Study) reword(ctx context.Context, missing []string) rewording {
	if kaopu.TurnOf(ctx).Offline() {
		return rewording{}
	}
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
	for _, name := range names(question) {
		lacks := slices.ContainsFunc(missing, func(term string) bool { return strings.EqualFold(term, name) })
		if lacks && !strings.Contains(strings.ToLower(second.Query), strings.ToLower(name)) {
			second.Query += " " + name
		}
	}
	return second
}

// otherSubject returns the model's wording of a request's subject, or "".
func (s *Study) otherSubject(ctx context.Context, m intent.Message, missing []string) string {
	if m.Guessed {
		return ""
	}
	return strings.TrimSpace(s.reword(ctx, missing).Query)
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
	if strings.TrimSpace(query) == "" {
		return SearchResult{}, nil
	}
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

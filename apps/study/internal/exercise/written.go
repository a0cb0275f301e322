package exercise

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
)

// Written is the JSON in which a model writes an exercise.
type Written struct {
	Passage  string   `json:"passage" jsonschema:"The id of the passage that holds the answer."`
	Kind     Kind     `json:"kind" enum:"cloze,choice,ordering,short"`
	Question string   `json:"question" jsonschema:"It must not contain the answer. A cloze has one blank, written ____."`
	Options  []string `json:"options,omitempty" jsonschema:"Choice: 3 to 7 options, one of them right. Ordering: 3 to 7 steps in their right order. No letters or numbers in front."`
	Answer   string   `json:"answer,omitempty" jsonschema:"Cloze: the missing words, taken from the quote. Choice: the right option's text. Short: a model answer."`
	Terms    []string `json:"terms,omitempty" jsonschema:"Short: 2 to 6 key terms, each found in the model answer and not in the question."`
	Quote    string   `json:"quote" jsonschema:"The words of the passage that back the answer, copied exactly."`
}

// Check returns the sound exercises, without repeats, and for each of the
// others an error that a model can act on. It checks the form, that the quote is in the
// passage, and that the answer is in the quote's words. [Find] cannot rebuild these, so store or seal them.
func Check(written []Written, passages []kaopu.Passage, d Difficulty) ([]Item, []error) {
	var items []Item
	var problems []error
	for i, w := range written {
		it, err := w.item(passages, d.orMedium())
		if err == nil && slices.ContainsFunc(items, it.repeats) {
			err = errors.New("it repeats an earlier exercise")
		}
		if err != nil {
			problems = append(problems, kaopu.Errorf(kaopu.Invalid, "exercise %d: %w", i+1, err))
			continue
		}
		items = append(items, it)
	}
	return items, problems
}

func (it Item) repeats(other Item) bool {
	return normalize(it.Exercise.Question) == normalize(other.Exercise.Question) && normalize(it.Key.Answer) == normalize(other.Key.Answer) &&
		(it.Exercise.Kind != Ordering || it.Key.Quote == other.Key.Quote)
}

var blanks = pattern(`[_＿]{3,}`)

func (w Written) item(passages []kaopu.Passage, d Difficulty) (Item, error) {
	i := slices.IndexFunc(passages, func(p kaopu.Passage) bool { return p.ID == w.Passage })
	if i < 0 {
		return Item{}, fmt.Errorf("passage %q is not one of those given", w.Passage)
	}
	it := newItem(passages[i], w.Kind, d)
	it.Exercise.Question = blanks().ReplaceAllString(strings.TrimSpace(w.Question), blank)
	it.Key = Key{Answer: strings.TrimSpace(w.Answer), Quote: strings.TrimSpace(w.Quote)}
	switch {
	case length(it.Key.Quote) < 2 || !strings.Contains(passages[i].Text, it.Key.Quote):
		return Item{}, errors.New("the quote must be a sentence copied exactly from the passage")
	case leansOnPage().MatchString(w.Question):
		return Item{}, errors.New("the question must stand alone, without a figure or the text")
	case it.Exercise.Question == "" || len(w.Question) > 2000:
		return Item{}, errors.New("the question must have 1 to 2000 bytes")
	case w.Kind != Ordering && it.Key.Answer == "":
		return Item{}, errors.New("the answer is missing")
	case w.Kind != Ordering && reveals(it.Exercise.Question, it.Key.Answer):
		return Item{}, errors.New("the question gives the answer away")
	}
	seed := digest(passages[i].Text, w.Question, w.Answer, strings.Join(w.Options, "\n"), strings.Join(w.Terms, "\n"))
	it.Exercise.ID = "written-" + digest(w.Passage, string(w.Kind), string(d), seed)
	return it, w.complete(&it, seed)
}

var errUnbacked = errors.New("the quote must say what the answer says, in mostly the same words")

// isBacked reports whether the quote has most of the answer's words, and all of its numbers, denials and directions.
func (it Item) isBacked() bool {
	quoted, words, found := tokens(it.Key.Quote), tokens(it.Key.Answer), 0
	for _, word := range words {
		if slices.Contains(quoted, word) {
			found++
		} else if strings.ContainsAny(word, "0123456789") {
			return false
		}
	}
	source := Item{Key: Key{Answer: it.Key.Quote}}
	return 5*found >= 3*len(words) && denials(it.Key.Answer) <= denials(it.Key.Quote) && source.reversals(it.Key.Answer) == 0
}

// complete checks and fills in what is particular to the kind.
func (w Written) complete(it *Item, seed string) error {
	if w.Kind == Choice || w.Kind == Ordering {
		distinct := map[string]bool{"": true}
		for _, option := range w.Options {
			distinct[normalize(option)] = true
		}
		if n := len(w.Options); n < 3 || n > 7 || len(distinct) != n+1 {
			return errors.New("give 3 to 7 options that all differ")
		}
	}
	switch w.Kind {
	case Cloze:
		if strings.Count(it.Exercise.Question, blank) != 1 || !strings.Contains(normalize(w.Quote), normalize(w.Answer)) {
			return errors.New("a cloze needs exactly one ____, and an answer that occurs in the quote")
		}
	case Choice:
		right := chosen(w.Answer, w.Options)
		if right < 0 || reveals(w.Question, w.Options[right]) {
			return errors.New("the answer must be the text of one option, and not occur in the question")
		}
		it.Exercise.Options, it.Key.Answer = shuffled(w.Options, seed), w.Options[right]
		if !it.isBacked() || slices.ContainsFunc(w.Options, func(o string) bool {
			return o != it.Key.Answer && reveals(w.Quote, o) && !reveals(w.Quote, it.Key.Answer)
		}) {
			return errUnbacked
		}
	case Ordering:
		if slices.ContainsFunc(w.Options, func(step string) bool { return !(Item{Key: Key{Answer: step, Quote: w.Quote}}).isBacked() }) {
			return errUnbacked
		}
		it.Exercise.Options, it.Key.Answer = scramble(w.Options, seed)
	case Short:
		unfit := func(term string) bool { return normalize(term) == "" || !mentions(w.Answer, term) }
		it.Key.Terms = slices.DeleteFunc(slices.Clone(w.Terms), func(term string) bool { return reveals(w.Question, term) })
		if len(it.Key.Terms) < 2 || slices.ContainsFunc(w.Terms, unfit) {
			return errors.New("give at least 2 key terms that are in the answer and not in the question")
		}
		if !it.isBacked() {
			return errUnbacked
		}
	default:
		return fmt.Errorf("kind %q is not cloze, choice, ordering or short", w.Kind)
	}
	return nil
}

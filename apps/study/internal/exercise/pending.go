package exercise

import (
	"io"

	"github.com/kaopu-go/kaopu"
)

// A Request says which exercises are wanted.
type Request struct {
	// Count is the most to return. Zero means five.
	Count int
	// Difficulty is Medium if empty.
	Difficulty Difficulty
	// Kinds limits the kinds. Empty means a mix that suits the difficulty.
	Kinds []Kind
	// Skip lists ids given earlier. Their sentences are not asked about again.
	Skip []string
	// Course is optional: more of the course, to learn its terms and draw wrong options from.
	Course []kaopu.Passage
}

// Generate returns different exercises on passages, which come most relevant
// first. It returns fewer than asked, or none, when the material runs out.
func Generate(passages []kaopu.Passage, r Request) []Item { return nil }

// PassageOf returns the id of the passage that Find needs. It is false for a
// malformed id and for a model-written exercise, which the caller stores.
func PassageOf(id string) (string, bool) { return "", false }

// Find rebuilds a generated exercise from its id and its passage.
func Find(id string, p kaopu.Passage) (Item, bool) { return Item{}, false }

// A Verdict is the outcome of grading.
type Verdict string

// The verdicts. Unsure means that code cannot tell: show the key and let the learner or a model judge.
const (
	Right  Verdict = "right"
	Wrong  Verdict = "wrong"
	Unsure Verdict = "unsure"
)

// A Grade is the judgement of one answer.
type Grade struct {
	Verdict Verdict `json:"verdict"`
	// Missing lists the key terms that a short answer left out.
	Missing []string `json:"missing,omitempty"`
}

// Grade judges an answer.
func (it Item) Grade(answer string) Grade { return Grade{} }

// Written is the JSON in which a model writes an exercise.
type Written struct {
	Passage  string   `json:"passage"`
	Kind     Kind     `json:"kind"`
	Question string   `json:"question"`
	Options  []string `json:"options,omitempty"`
	Answer   string   `json:"answer,omitempty"`
	Terms    []string `json:"terms,omitempty"`
	Quote    string   `json:"quote"`
}

// Check returns the sound exercises, without repeats, and for each of the
// others an error that a model can act on.
func Check(written []Written, passages []kaopu.Passage, d Difficulty) ([]Item, []error) {
	return nil, nil
}

// WriteAnki writes items as a text file that Anki imports.
func WriteAnki(w io.Writer, items []Item) error { return nil }

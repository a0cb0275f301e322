// Package exercise makes exercises from a course's passages, grades answers to
// them, checks those that a model wrote, and exports them for Anki.
package exercise

// A Kind is a form of question.
type Kind string

// The kinds.
const (
	Cloze    Kind = "cloze"
	Choice   Kind = "choice"
	Ordering Kind = "ordering"
	Short    Kind = "short"
)

// A Difficulty sets the mix of kinds, the terms that are asked for, the hints,
// and the number of options and steps.
type Difficulty string

// The difficulties.
const (
	Easy   Difficulty = "easy"
	Medium Difficulty = "medium"
	Hard   Difficulty = "hard"
)

// An Exercise is what a learner or a model may see before the attempt. It
// leaves out the passage's title, which often is the answer.
type Exercise struct {
	// ID is safe in a URL if the passage's id is.
	ID         string     `json:"id"`
	Kind       Kind       `json:"kind"`
	Difficulty Difficulty `json:"difficulty"`
	// Question is plain text in the passage's language, with its instruction. It
	// may end with code between ``` lines.
	Question string `json:"question"`
	// Options are the choices, or the steps to order. Show them as A, B, C….
	Options []string `json:"options,omitempty"`
	Source  string   `json:"source"`
	Page    int      `json:"page,omitzero"`
	// Passage is the id of the passage that holds the answer.
	Passage string `json:"passage"`
}

// A Key grades an exercise. It is shown only after the attempt.
type Key struct {
	// Answer is the missing term, the right option's text, the letters in their
	// right order ("B → A → C"), or a model answer.
	Answer string `json:"answer"`
	// Accept lists other right answers to a cloze.
	Accept []string `json:"accept,omitempty"`
	// Terms are what a short answer should mention.
	Terms []string `json:"terms,omitempty"`
	// Quote occurs verbatim in the passage, and backs the answer.
	Quote string `json:"quote"`
}

// An Item is an exercise with its key. Only its Exercise may leave the server
// before the attempt.
type Item struct {
	Exercise Exercise `json:"exercise"`
	Key      Key      `json:"key"`
}

// Text returns the question followed by its lettered options, one to a line.
func (e Exercise) Text() string {
	text := e.Question
	for i, option := range e.Options {
		text += "\n" + letter(i) + ". " + option
	}
	return text
}

func letter(i int) string { return string(rune('A' + i)) }

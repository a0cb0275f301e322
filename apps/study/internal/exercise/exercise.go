// Package exercise makes exercises from a course's passages, grades answers to
// them, checks those that a model wrote, and exports them for Anki.
package exercise

import (
	"cmp"
	"slices"
	"strings"
)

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
	// Lesson is the title of its lesson, where that gives nothing away.
	Lesson string `json:"lesson,omitempty"`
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
	// Blanks has the answer to each blank of a cloze that has several different ones.
	Blanks []string `json:"blanks,omitempty"`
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
	// Lesson is the title of the lesson that it is from.
	Lesson string `json:"lesson,omitempty"`
}

// Posed returns the exercise as it is shown before the attempt: with its lesson's title, unless that shows the answer.
func (it Item) Posed() Exercise {
	answers := slices.Concat([]string{aside().ReplaceAllString(it.Key.Answer, "")}, it.Key.Accept, it.Key.Blanks)
	if !slices.ContainsFunc(answers, func(answer string) bool { return reveals(it.Lesson, answer) }) {
		it.Exercise.Lesson = it.Lesson
	}
	return it.Exercise
}

// Origin names where the exercise is from: its lesson, or else its file.
func (e Exercise) Origin() string { return cmp.Or(e.Lesson, e.Source) }

// Card returns an exercise that a learner wrote, with an id of the caller's choice.
func Card(id, front, back string) Item {
	return Item{Exercise: Exercise{ID: id, Kind: Short, Difficulty: Medium, Question: front}, Key: Key{Answer: back, Terms: keyTerms(back, front)}}
}

// Reworded returns the item with another question and, unless it is empty, another answer. It
// becomes a short answer if the new words no longer fit its kind.
func (it Item) Reworded(question, answer string) Item {
	e := &it.Exercise
	if e.Question = question; answer != "" {
		it.Key = Key{Answer: answer}
	}
	switch answer = it.Key.Answer; {
	case e.Kind == Cloze && strings.Contains(question, blank):
		if parts := listed(answer); len(parts) > 1 && len(parts) == strings.Count(question, blank) {
			it.Key.Blanks = parts
		}
	case e.Kind == Choice && slices.Contains(e.Options, answer), e.Kind == Ordering && e.NamesOptions(answer):
	default:
		e.Kind, e.Options, it.Key.Terms = Short, nil, keyTerms(answer, question)
	}
	return it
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

package exercise

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/text"
)

// A Verdict is the outcome of grading.
type Verdict string

// The verdicts. Unsure means that code cannot tell: show the key, and let the
// learner or a model judge.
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

// Grade judges an answer, forgiving case, width, spacing and punctuation. An
// option may be given by letter, number or text, and an order as "BAC",
// "2,1,3" or the steps' texts. Only a short answer can be Unsure.
func (it Item) Grade(answer string) Grade {
	var right bool
	switch options := it.Exercise.Options; it.Exercise.Kind {
	case Short:
		return it.gradeShort(answer)
	case Cloze:
		right = it.fills(answer)
	case Choice:
		i := chosen(answer, options)
		right = i >= 0 && options[i] == it.Key.Answer
	case Ordering:
		right = slices.Equal(sequence(answer, options), sequence(it.Key.Answer, options))
	}
	if right {
		return Grade{Verdict: Right}
	}
	return Grade{Verdict: Wrong}
}

var leadIn = pattern(`(?i)^\s*(?:(?:the\s+)?answer(?:\s+is|:)|option\s|(?:an?|the)\s|答案[是为:]?|我?选择?)\s*`)

func withoutLeadIn(answer string) string {
	return leadIn().ReplaceAllString(text.Fold(answer), "")
}

func (it Item) fills(answer string) bool {
	// A term that recurs in its sentence leaves up to three blanks.
	accepted := []string{it.Key.Answer, strings.Repeat(it.Key.Answer, 2), strings.Repeat(it.Key.Answer, 3)}
	for _, other := range it.Key.Accept {
		accepted = append(accepted, other, it.Key.Answer+other)
	}
	return slices.ContainsFunc(accepted, func(a string) bool {
		return stem(a) == stem(answer) || stem(a) == stem(withoutLeadIn(answer))
	})
}

// chosen returns the index of the option that answer names, or -1. An option's
// own text wins over a letter or number that looks the same.
func chosen(answer string, options []string) int {
	for _, given := range []string{answer, withoutLeadIn(answer)} {
		if i := slices.IndexFunc(options, func(o string) bool { return normalize(o) == normalize(given) }); i >= 0 {
			return i
		}
		for i, option := range options {
			names := []string{letter(i), string(rune('1' + i)), option, letter(i) + option, letter(i) + "." + option}
			if slices.ContainsFunc(names, func(name string) bool { return stem(name) == stem(given) }) {
				return i
			}
		}
	}
	return -1
}

// sequence returns the indexes of the options in the order that answer gives them.
func sequence(answer string, options []string) []int {
	var order []int
	given := normalize(answer)
	place := func(i int) int { return strings.Index(given, normalize(options[i])) }
	for i := range options {
		if place(i) >= 0 {
			order = append(order, i)
		}
	}
	if len(order) == len(options) {
		slices.SortFunc(order, func(a, b int) int { return place(a) - place(b) })
		return order
	}
	order = nil
	for _, r := range normalize(orderWords().ReplaceAllString(answer, "")) {
		if unicode.IsDigit(r) {
			order = append(order, int(r-'1'))
		} else if wordlist.IsSpelled(r) {
			order = append(order, int(r-'a'))
		}
	}
	return order
}

var orderWords = pattern(`(?i)^.*\b(?:answer|order)(?: is)?|\b(?:then|and)\b`)

func (it Item) gradeShort(answer string) Grade {
	grade := Grade{Verdict: Unsure}
	for _, term := range it.Key.Terms {
		if !mentions(answer, term) {
			grade.Missing = append(grade.Missing, term)
		}
	}
	covered := 1 - float64(len(grade.Missing))/float64(len(it.Key.Terms))
	negation := wordList("negation")
	reversed := negation.OccursIn(answer) && !negation.OccursIn(it.Key.Answer)
	translated := core.LanguageOf(answer) != core.LanguageOf(it.Key.Answer)
	switch {
	case normalize(answer) == normalize(it.Key.Answer):
		return Grade{Verdict: Right}
	case covered >= levels[it.Exercise.Difficulty.orMedium()].coverage && !reversed:
		grade.Verdict = Right
	case covered == 0 && (length(answer) < 3 || length(answer) < 6 && !translated):
		grade.Verdict = Wrong
	}
	return grade
}

// mentions reports whether answer holds a term, in any inflection. A Chinese
// term may be a whole phrase, so half of its pairs of characters will do.
func mentions(answer, term string) bool {
	runes := []rune(stem(term))
	if !hasHan(term) || len(runes) < 3 {
		return reveals(answer, string(runes[:min(len(runes), max(5, len(runes)-3))]))
	}
	answer, found := normalize(answer), 0
	for i := range len(runes) - 1 {
		if strings.Contains(answer, string(runes[i:i+2])) {
			found++
		}
	}
	return 2*found >= len(runes)-1
}

// NamesOptions reports whether answer is one of a choice's options, or an order of all
// of an ordering's steps, right or wrong.
func (e Exercise) NamesOptions(answer string) bool {
	if e.Kind == Choice {
		return chosen(answer, e.Options) >= 0
	}
	order := sequence(answer, e.Options)
	slices.Sort(order)
	return e.Kind == Ordering && len(order) == len(e.Options) && order[0] == 0 && order[len(order)-1] == len(order)-1 && len(slices.Compact(order)) == len(e.Options)
}

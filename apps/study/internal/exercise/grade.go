package exercise

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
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
// "2,1,3" or the steps' texts. A choice or an order is never Unsure.
func (it Item) Grade(answer string) Grade {
	var right bool
	switch options := it.Exercise.Options; it.Exercise.Kind {
	case Short:
		return it.gradeWithUnits(answer, Item.gradeShort)
	case Cloze:
		return it.gradeWithUnits(answer, func(it Item, answer string) Grade { return Grade{Verdict: it.gradeCloze(answer)} })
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

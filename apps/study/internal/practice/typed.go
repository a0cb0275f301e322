package practice

import (
	"cmp"
	"context"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/text"
)

//go:embed typed.txt
var typedFile string

var list = wordlist.Load(typedFile)

// A Typed is an answer that code reads in the learner's own message.
type Typed struct {
	// Number is the exercise's in the quiz.
	Number int
	// Text is empty if the learner gave up.
	Text string
	// Certain reports that the message can only be meant as this answer: it is marked as
	// one, as in "1. B", or it names an option, or it is right.
	Certain bool
	// Right reports that it would be graded so.
	Right bool

	// gaveUp holds the words with which they gave up.
	gaveUp string
	// relayed reports that the message gives the exercise's number, and that a model has read it too.
	relayed bool
}

// TypedAnswers reads the whole of the turn's message as answers to the quiz, such as
// "B", "答案是 nil" or "1. B 2. defer". It returns nothing for any other message. An
// answer without a number or a mark counts only straight after the quiz was shown.
func (s *Practice) TypedAnswers(ctx context.Context, q Quiz) ([]Typed, error) {
	typed := splitAnswers(kaopu.TurnOf(ctx).Question(), len(q.Exercises))
	numberedByLearner := len(typed) > 0 && typed[0].Number > 0
	if len(typed) == 1 && !numberedByLearner {
		typed = q.inTurn(typed[0])
	}
	justAsked := focus.Last(ctx) == focus.Quiz
	for i := range typed {
		t := &typed[i]
		t.relayed = numberedByLearner && !kaopu.TurnOf(ctx).Offline()
		marked := t.relayed || t.Certain && (t.Text != "" || t.Number > 0) || countLetters(t.Text) == 1
		if t.Number = cmp.Or(t.Number, q.meantBy(t.Text)); t.Number == 0 || !justAsked && !marked {
			return nil, nil
		}
		c, err := s.card(ctx, q.Exercises[t.Number-1].ID)
		if err != nil {
			return nil, err
		}
		// A word such as "pass" may be the very answer.
		if t.gaveUp != "" && c.Item.Exercise.Kind == exercise.Cloze && c.Item.Grade(t.gaveUp).Verdict == exercise.Right {
			t.Text = t.gaveUp
		}
		t.Right = c.Item.Grade(t.Text).Verdict == exercise.Right
		t.Certain = t.Certain || t.Right || c.Item.Exercise.NamesOptions(t.Text)
		if !t.Certain && !t.relayed && !couldAnswer(c.Item.Exercise, t.Text) {
			return nil, nil
		}
	}
	return typed, nil
}

// typedByLearner reports whether the turn's message is, beyond doubt, this very sheet. A
// model's call can thus record only what the learner typed as their answers. Any other
// sheet is a draft for them to confirm.
func (s *Practice) typedByLearner(ctx context.Context, sheet Sheet) bool {
	q, err := s.Quiz(ctx)
	if err != nil {
		return false
	}
	typed, err := s.TypedAnswers(ctx, q)
	typed = slices.DeleteFunc(typed, func(t Typed) bool { return q.Outcome(t.Number) != nil })
	return err == nil && slices.EqualFunc(typed, sheet.All(), func(t Typed, a Attempt) bool {
		return (t.Certain || t.relayed) && q.Number(a.Exercise.ID) == t.Number && t.reads(a.Answer)
	})
}

// reads reports whether an answer is the typed one, with or without a first word such as the 是 of "第二题是骨髓".
func (t Typed) reads(answer string) bool {
	rest := t.Text[list("choose").Prefix(t.Text):]
	return text.Key(answer) == text.Key(t.Text) || rest != "" && text.Key(answer) == text.Key(rest)
}

// meantBy returns the open exercise that an answer without a number is for: the first
// whose options its letters fit, or else the first of all. It is zero if none is open.
func (q Quiz) meantBy(answer string) int {
	open := q.Open()
	for _, n := range open {
		if countLetters(answer) > 0 && q.Exercises[n-1].NamesOptions(answer) {
			return n
		}
	}
	return cmp.Or(open...)
}

// inTurn reads an answer without numbers as several: a line for each open exercise, or a
// letter for each of the open choices, as in "B, A, C". Anything else stays one answer.
func (q Quiz) inTurn(one Typed) (typed []Typed) {
	open := q.Open()
	parts := strings.FieldsFunc(one.Text, func(r rune) bool { return r == '\n' })
	if countLetters(one.Text) > 1 && !slices.ContainsFunc(open, func(n int) bool { return q.Exercises[n-1].NamesOptions(one.Text) }) {
		open = slices.DeleteFunc(open, func(n int) bool { return q.Exercises[n-1].Kind != exercise.Choice })
		parts = strings.FieldsFunc(one.Text, func(r rune) bool { return !unicode.IsLetter(r) })
		open = open[:min(len(open), len(parts))]
	}
	if len(parts) < 2 || len(parts) != len(open) {
		return []Typed{one}
	}
	for i, part := range parts {
		typed = append(typed, Typed{Number: open[i], Text: strings.TrimSpace(part), Certain: one.Certain})
	}
	return typed
}

// couldAnswer reports whether plain words have the shape of an answer to e.
func couldAnswer(e Exercise, answer string) bool {
	tokens, blanks := core.EstimateTokens(answer), max(1, strings.Count(e.Question, "____"))
	return e.Kind == exercise.Cloze && len(strings.Fields(answer)) <= 3*blanks && tokens <= 8*blanks || e.Kind == exercise.Short && tokens > 2
}

// splitAnswers reads a message as answers to n exercises. Number is zero where the
// message gives none, and Certain is set only by the message's own marks.
func splitAnswers(message string, n int) []Typed {
	if n == 0 {
		return nil
	}
	if givesUp(message) {
		return []Typed{{Certain: true, gaveUp: strings.TrimSpace(message)}}
	}
	rest := list("lead").TrimStart(message)
	led := len(rest) < len(strings.TrimSpace(message))
	typed := numbered(rest, n)
	if typed == nil {
		typed = []Typed{{Text: rest}}
	}
	for i, t := range typed {
		answer, marked := cleanAnswer(t.Text, t.Number > 0)
		// In "1. …" a question's words may be part of the answer. Anywhere else they make a question.
		asks := !t.Certain && (list("asks").OccursIn(t.Text) || list("opensQuestion").Prefix(answer) > 0 && strings.Contains(answer, " "))
		switch {
		case givesUp(t.Text) || givesUp(answer):
			typed[i] = Typed{Number: t.Number, Certain: true, gaveUp: answer}
		case answer == "" || asks || strings.HasSuffix(text.Fold(answer), "?"):
			return nil
		default:
			typed[i].Text, typed[i].Certain = answer, t.Certain || led || marked
		}
	}
	return typed
}

// givesUp reports whether words hold one or more ways to give up, and nothing else that matters.
func givesUp(words string) bool {
	rest := list("giveUp").Split(words)
	return len(rest) > 1 && !slices.ContainsFunc(rest, func(part string) bool { return list("aroundGiveUp").TrimStart(part) != "" })
}

// cleanAnswer removes the words around an answer, and reports whether they mark it as one.
// An answer that is itself one of these words stays.
func cleanAnswer(words string, afterNumber bool) (answer string, marked bool) {
	answer = cmp.Or(list("trail").TrimEnd(words), strings.TrimSpace(words))
	answer = cmp.Or(list("hedge").TrimStart(answer), answer)
	if rest := list("lead").TrimStart(answer); rest != "" && rest != answer {
		answer, marked = rest, true
	}
	if rest := list("choose").TrimStart(answer); rest != answer && countLetters(rest) > 0 {
		return rest, true
	}
	// "第一题是 nil" loses its first word, but "2. 选择排序" must keep it.
	if n := list("choose").Prefix(answer); afterNumber && n > 0 && n < len(answer) && (!isHanAt(answer, 0) || !isHanAt(answer, n)) {
		return strings.TrimSpace(answer[n:]), marked
	}
	return answer, marked
}

func isHanAt(s string, i int) bool {
	r, _ := utf8.DecodeRuneInString(s[i:])
	return text.IsHan(r)
}

// countLetters counts the letters A to H in an answer that has nothing else but punctuation.
func countLetters(answer string) (n int) {
	for _, r := range text.Fold(answer) {
		if 'a' <= r && r <= 'h' {
			n++
		} else if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return 0
		}
	}
	return n
}

// label matches, in folded text, an exercise's number and the punctuation after it.
var label = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:第 ?([\d一二三四五六七八九十]{1,3}) ?[题道个]|(?:question|exercise|number|q|#|no\.) ?(\d{1,2})|\(?(\d{1,2}))([.、):]?)[, ]*`)
})

// numbered splits a message at exercise numbers, the first of which opens it. An
// answer is Certain if its number has punctuation.
func numbered(message string, n int) (typed []Typed) {
	folded := text.NewFolded(message)
	from := 0
	for at := range folded.Text {
		if at < from || at > 0 && !followsBreak(folded.Text, at) {
			continue
		}
		number, end, punctuated := readLabel(folded.Text[at:])
		last := len(typed) - 1
		if number < 1 || number > n || last >= 0 && (!follows(typed, number, folded.Text[at:at+end]) || at == from) {
			if at == 0 {
				return nil
			}
			continue
		}
		if last >= 0 {
			typed[last].Text = folded.Original(from, at)
		}
		typed, from = append(typed, Typed{Number: number, Certain: punctuated}), at+end
	}
	if len(typed) > 0 {
		typed[len(typed)-1].Text = folded.Original(from, len(folded.Text))
	}
	return typed
}

// follows reports whether a number can open the next answer. A lower one than the last needs a
// label that is no part of an answer, as the 1 of "2、1、3" would be.
func follows(typed []Typed, number int, label string) bool {
	plain := strings.HasSuffix(label, ". ") || strings.HasSuffix(label, ") ") || strings.HasPrefix(label, "第")
	return number > typed[len(typed)-1].Number || plain && !slices.ContainsFunc(typed, func(t Typed) bool { return t.Number == number })
}

func followsBreak(folded string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(folded[:at])
	return strings.ContainsRune(" \n,;、。", before) || strings.HasPrefix(folded[at:], "第")
}

// readLabel reads the exercise's number that opens folded, or returns zero.
func readLabel(folded string) (number, end int, punctuated bool) {
	const longest = 40
	m := label().FindStringSubmatch(folded[:min(len(folded), longest)])
	if m == nil || len(m[0]) == len(folded) {
		return 0, 0, false
	}
	rest, spaced := folded[len(m[0]):], strings.HasSuffix(m[0], " ")
	word, _, _ := strings.Cut(strings.ReplaceAll(rest[:min(len(rest), longest)], "\n", " "), " ")
	// "3.14" and "64bit" are answers, and "1B" and "1选B" are labelled ones.
	if !spaced && (unicode.IsDigit(rune(rest[0])) && m[4] != ":" && m[1] == "" || m[0] == m[3] && countLetters(strings.TrimPrefix(word, "选")) == 0) {
		return 0, 0, false
	}
	value, _ := text.ParseNumber(m[1] + m[2] + m[3])
	number, _ = value.Int()
	return number, len(m[0]), m[4] != ""
}

// Package topic reads the names of things to study: lists of topics, chapter numbers,
// and the headings and folders of a course.
package topic

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/text"
)

//go:embed words.txt
var wordsFile string

var list = wordlist.Load(wordsFile)

// LongestGoal is the most characters in a list of topics.
const LongestGoal = 1000

// Split returns the topics of a goal, as they were written. It leaves out words such as
// "learn" and "in 3 days". A goal that means the whole course has no topics.
func Split(goal string) (topics []string) {
	for _, period := range slices.Backward(civil.FindPeriods(goal)) {
		goal = list("link").TrimEnd(goal[:period.Start]) + "," + list("link").TrimStart(goal[period.End:])
	}
	for _, part := range list("separator").Split(goal) {
		part = strings.Trim(part, ` ."'“”‘’《》「」`)
		if list("whole").Has(part) {
			continue
		}
		part = list("after").TrimEnd(list("before").TrimStart(part))
		if part != "" && !list("whole").Has(part) && !slices.Contains(topics, part) {
			topics = append(topics, part)
		}
	}
	return topics
}

// Key returns the form in which the names of topics and courses are compared.
func Key(name string) string {
	return strings.Trim(text.Key(name), ` ,.!?;:。、"'“”《》「」`)
}

// Words returns the words of a topic that name its subject, folded.
func Words(topic string) (words []string) {
	for _, part := range list("break").Split(text.Key(topic)) {
		start, inHan := 0, false
		for i, r := range part + " " {
			inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' || r == '#'
			if inWord && text.IsHan(r) == inHan {
				continue
			}
			if word := part[min(start, i):i]; word != "" && !list("generic")[word] {
				words = append(words, word)
			}
			if start, inHan = i, text.IsHan(r); !inWord {
				start += len(string(r))
			}
		}
	}
	return words
}

// Chapters reads a topic such as "第 7 章", "前三课", "chapters 2-4" or "7".
func Chapters(topic string) (from, to int, ok bool) {
	const highest = 999
	rest := Key(topic)
	var numbers []int
	var named, leading, spelled bool
	for ; rest != ""; rest = strings.TrimSpace(rest) {
		if n := list("leading").Prefix(rest); n > 0 && len(numbers) == 0 && !leading {
			leading, rest = true, rest[n:]
		} else if number, found := text.NumberAt(rest); found {
			value, whole := number.Int()
			if !whole || value > highest {
				return 0, 0, false
			}
			numbers, spelled, rest = append(numbers, value), number.Spelled && !number.Ordinal, rest[number.End:]
		} else if n := list("chapter").Prefix(rest); n > 0 {
			named, rest = true, rest[n:]
		} else if n := max(list("range").Prefix(rest), list("filler").Prefix(rest)); n > 0 {
			rest = rest[n:]
		} else {
			return 0, 0, false
		}
	}
	switch {
	case leading && named && len(numbers) == 0:
		return 1, 1, true
	case len(numbers) == 0 || len(numbers) > 2 || !named && (spelled || leading):
		return 0, 0, false
	case leading:
		return 1, numbers[0], true
	}
	return max(numbers[0], 1), slices.Max(numbers), true
}

// IsSummary reports whether a heading is one such as "Wrapping up".
func IsSummary(heading string) bool {
	return list("summary").Has(strings.TrimLeft(heading, "0123456789. "))
}

// GivesExample reports whether a paragraph gives an example in words.
func GivesExample(paragraph string) bool { return list("example").OccursIn(paragraph) }

// IsGenericFolder reports whether a folder's name, such as "content", says nothing of
// the course in it.
func IsGenericFolder(name string) bool { return list("folder").Has(name) }

// Package topic reads the names of things to study: lists of topics, chapter numbers,
// and the headings and folders of a course.
package topic

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/knowledge/numbering"
	"github.com/kaopu-go/kaopu/text"
)

//go:embed words.txt
var wordsFile string

var list = wordlist.Load(wordsFile)

// abbreviated matches the start of "ch. 7", whose full stop separates no topics.
var abbreviated = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(chs?|chap|lec|wk|sec|no)\. (\d)`) })

// LongestGoal is the most characters in a list of topics.
const LongestGoal = 1000

// Split returns the topics of a goal, as they were written. It leaves out words such as
// "learn" and "in 3 days". A goal that means the whole course has no topics.
func Split(goal string) (topics []string) {
	goal = abbreviated().ReplaceAllString(goal, "$1 $2")
	for _, period := range slices.Backward(civil.FindPeriods(goal)) {
		if strings.HasSuffix(strings.TrimRight(goal[:period.Start], " 0123456789一二三四五六七八九十到至-~、和,"), "第") { // 第 1 到 3 周 names weeks.
			continue
		}
		if named := goal[max(0, period.Start-len("first ")):period.End]; list("leading").OccursIn(named) && numbering.UnitOf(named[strings.LastIndexByte(named, ' ')+1:]) != "" {
			continue // So does "the first three weeks".
		}
		goal = list("link").TrimEnd(goal[:period.Start]) + "," + list("link").TrimStart(goal[period.End:])
	}
	for _, part := range list("separator").Split(goal) {
		part = strings.Trim(part, ` ."'“”‘’《》「」`)
		if list("whole").Has(part) {
			continue
		}
		if _, numbered := Chapters(part); !numbered {
			part = list("after").TrimEnd(list("before").TrimStart(part))
		}
		if part != "" && !list("whole").Has(part) && !slices.Contains(topics, part) {
			topics = append(topics, part)
		}
	}
	return shareUnits(topics)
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

// GivesExample reports whether a paragraph gives an example in words.
func GivesExample(paragraph string) bool { return list("example").OccursIn(paragraph) }

// IsGenericFolder reports whether a folder's name, such as "content", says nothing of
// the course in it.
func IsGenericFolder(name string) bool { return list("folder").Has(name) }

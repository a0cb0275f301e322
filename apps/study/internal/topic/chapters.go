package topic

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/knowledge/numbering"
	"github.com/kaopu-go/kaopu/text"
)

// A Run is a range of chapters, weeks or other numbered parts.
type Run struct {
	// Unit is "" if the learner gave only numbers.
	Unit     numbering.Unit
	From, To int
	// Last, if set, means that many at the end of the course in place of From and To.
	Last int
	// Section, if set, is one section of the chapter From.
	Section int
}

// Chapters reads a topic such as "第 7 章", "前三课", "weeks 2-4", "the last lecture", "3.2" or "7".
func Chapters(topic string) (run Run, ok bool) {
	const highest = 999
	rest := Key(topic)
	var numbers []int
	var leading, trailing, spelled, section bool
	for ; rest != ""; rest = strings.TrimSpace(rest) {
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) }))]
		if n := list("leading").Prefix(rest); n > 0 && len(numbers) == 0 && !leading {
			leading, rest = true, rest[n:]
		} else if n := list("trailing").Prefix(rest); n > 0 && len(numbers) == 0 {
			trailing, rest = true, rest[n:]
		} else if n := unitAt(rest, word); n > 0 {
			run.Unit, rest = numbering.UnitOf(rest[:n]), strings.TrimPrefix(rest[n:], ".")
		} else if n := list("section").Prefix(rest); n > 0 {
			section, rest = true, rest[n:]
		} else if n, s, dotted := numbering.Bare(rest); dotted && s >= 0 && strings.Trim(rest, "0123456789") == "." && len(numbers) == 0 {
			return Run{Unit: run.Unit, From: n, To: n, Section: s}, n > 0
		} else if digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]; strings.HasPrefix(rest[len(digits):], "-") && digits != "" || run.Unit != "" && word != "" && strings.Trim(word, "ivx") == "" {
			value, whole := numbering.Number(digits + word)
			if !whole {
				return run, false
			}
			numbers, rest = append(numbers, value), rest[len(digits+word):]
		} else if number, found := text.NumberAt(rest); found {
			if number.UpTo != nil && number.Value.IsInt() && number.UpTo.IsInt() { // As in 三到五章.
				numbers, number.Value, number.UpTo = append(numbers, int(min(number.Value.Num().Int64(), highest+1))), number.UpTo, nil
			}
			value, whole := number.Int()
			if !whole {
				return run, false
			}
			numbers, spelled, rest = append(numbers, value), number.Spelled && !number.Ordinal, rest[number.End:]
		} else if n := max(list("range").Prefix(rest), list("filler").Prefix(rest)); n > 0 {
			rest = rest[n:]
		} else {
			return run, false
		}
	}
	named := run.Unit != "" || section
	if len(numbers) == 0 && named && (leading || trailing) {
		numbers = []int{1}
	}
	switch {
	case len(numbers) == 0 || len(numbers) > 2 || slices.Max(numbers) > highest || !named && (spelled || leading || trailing):
		return run, false
	case trailing:
		run.From, run.Last = 1, max(numbers[0], 1)
	case leading:
		run.From, run.To = 1, numbers[0]
	case section && len(numbers) == 2 && run.Unit != "":
		if list("section").Prefix(Key(topic)) > 0 { // "Section 2 of chapter 3".
			slices.Reverse(numbers)
		}
		run.From, run.To, run.Section = max(numbers[0], 1), numbers[0], numbers[1]
	default:
		run.From, run.To = max(numbers[0], 1), slices.Max(numbers)
	}
	return run, true
}

// unitAt returns the length of the unit that text starts with, or 0. word is its first Latin word.
func unitAt(text, word string) int {
	runes := []rune(text[:min(len(text), 6)])
	for _, name := range []string{word, string(runes), string(runes[:1])} {
		if name != "" && strings.HasPrefix(text, name) && numbering.UnitOf(name) != "" && name == strings.TrimRight(name, " .") {
			return len(name)
		}
	}
	return 0
}

// SectionOf returns the 2 of a heading that opens with "第2节", or 0.
func SectionOf(heading string) int {
	if n, ok := text.NumberAt(heading); ok && n.Ordinal && list("section").Prefix(strings.TrimSpace(heading[n.End:])) > 0 {
		section, _ := n.Int()
		return section
	}
	return 0
}

// shareUnits completes a list such as "weeks 1", "3" or "第一", "二", "三章", in which one
// item names the unit for its neighbours. A list of chapters needs no help.
func shareUnits(topics []string) []string {
	for _, step := range []int{1, -1} {
		for i := range topics {
			if step < 0 {
				i = len(topics) - 1 - i
			}
			if i-step < 0 || i-step >= len(topics) {
				continue
			}
			beside, _ := Chapters(topics[i-step])
			own, whole := Chapters(topics[i])
			if beside.Unit == "" || own.Unit != "" || whole && beside.Unit == numbering.Chapter {
				continue
			}
			named := string(beside.Unit) + " " + topics[i]
			if text.HasHan(topics[i-step]) {
				named = topics[i] + strings.TrimLeft(topics[i-step], "第0123456789一二三四五六七八九十到至-~ ")
			}
			if _, ok := Chapters(named); ok {
				topics[i] = named
			}
		}
	}
	return topics
}

// AllChapters reports whether there are topics, and each names chapters by their numbers.
func AllChapters(topics []string) bool {
	return len(topics) > 0 && !slices.ContainsFunc(topics, func(topic string) bool { _, ok := Chapters(topic); return !ok })
}

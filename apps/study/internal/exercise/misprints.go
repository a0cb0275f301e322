package exercise

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/knowledge"
)

// misprints finds the characters that a scan or a typist got wrong in Chinese text, by how the
// rest of the course writes the same words.
type misprints struct {
	chars   map[rune]int
	pairs   map[[2]rune]int
	triples map[[3]rune]int
	// likeliest has, for three characters of which one is left open as 0, the count of the commonest that fit.
	likeliest map[[3]rune]int
	// damaged reports that so many lines have a misprint that there will be more which cannot be found.
	damaged bool
}

func learnMisprints(readings []reading) misprints {
	m := misprints{map[rune]int{}, map[[2]rune]int{}, map[[3]rune]int{}, map[[3]rune]int{}, false}
	// A sheet of blanks repeats its answer sheet, misprints and all.
	readings = slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return r.Role == knowledge.Questions })
	for _, r := range readings {
		runes := []rune(r.Text)
		for i, c := range runes {
			if m.chars[c]++; i >= 1 {
				m.pairs[[2]rune(runes[i-1:])]++
			}
			if i >= 2 && isChineseRun(runes[i-2:i+1]) {
				m.triples[[3]rune(runes[i-2:])]++
			}
		}
	}
	for triple, n := range m.triples {
		for i := range triple {
			open := triple
			open[i] = 0
			m.likeliest[open] = max(m.likeliest[open], n)
		}
	}
	const leastMisprinted, linesForEach = 5, 100
	lines, misprinted := 0, 0
	for _, r := range readings {
		for line := range strings.Lines(r.Text) {
			if !hasHan(line) {
				continue
			}
			if lines++; m.occurIn(line) {
				misprinted++
			}
		}
	}
	m.damaged = misprinted >= leastMisprinted && misprinted*linesForEach >= lines
	return m
}

// mayOccurIn is occurIn, and in a damaged course also distrusts whatever no other line bears out.
func (m misprints) mayOccurIn(text string) bool {
	return m.occurIn(text) || m.damaged && m.hasUnconfirmed(text)
}

// hasUnconfirmed reports whether text has an uncommon character that stands nowhere else beside
// either of its neighbours, or a small letter that follows a capital nowhere else.
func (m misprints) hasUnconfirmed(text string) bool {
	const rare, uncommon = 2, 12
	runes := []rune(" " + text + " ")
	for i := 1; i+1 < len(runes); i++ {
		before, c, after := runes[i-1], runes[i], runes[i+1]
		newBefore, newAfter := m.pairs[[2]rune{before, c}] <= 1, m.pairs[[2]rune{c, after}] <= 1
		switch {
		case !isHan(c):
			if unicode.IsUpper(before) && unicode.IsLower(c) && newBefore {
				return true
			}
		case isHan(before) && isHan(after):
			if newBefore && newAfter && m.chars[c] <= uncommon {
				return true
			}
		case m.chars[c] <= rare && (isHan(before) && newBefore || isHan(after) && newAfter):
			return true
		}
	}
	return false
}

func isChineseRun(runes []rune) bool {
	return !slices.ContainsFunc(runes, func(r rune) bool { return !isHan(r) })
}

// occurIn reports whether text has a character that the course uses nowhere else where it often has
// another, or lacks or changes the middle one of a word that the course nearly always writes in full.
func (m misprints) occurIn(text string) bool {
	const often, nearlyAlways = 4, 8
	runes := []rune(text)
	for i := 0; i+1 < len(runes); i++ {
		a, b := runes[i], runes[i+1]
		for _, last := range runes[i+1 : min(i+3, len(runes))] {
			if full := m.likeliest[[3]rune{a, 0, last}]; isHan(b) && full >= nearlyAlways*max(m.pairs[[2]rune{a, b}], 1) && 4*full >= 3*m.chars[a] {
				return true
			}
		}
		for at := 0; at < 3 && i+3 <= len(runes); at++ {
			open := [3]rune(runes[i:])
			if open[at] = 0; isHan(runes[i+at]) && m.chars[runes[i+at]] == 1 && m.likeliest[open] >= often {
				return true
			}
		}
	}
	return false
}

package exercise

import (
	"strings"

	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
)

// A class is a kind of term that shows in plain text, without any markup.
type class int

const (
	ordinary class = iota
	year
	properName
	workTitle
)

// A fact is a year, a name or a title in a sentence.
type fact struct {
	span
	class class
}

var (
	yearPattern  = pattern(`(\d{3,4}) ?年[^代]|\b(?:[Ii]n|of|by|since|from|until|[A-Z][a-z]+,?) (1\d{3}|20\d\d)\b`)
	namePattern  = pattern(`[A-Z][a-z]{2,}(?:(?: |-| of (?:the )?)(?:[A-Z][a-z]{2,}|[IVX]{2,}\b)){0,3}\b`)
	titlePattern = pattern(`《(\p{Han}{2,10})》`)
)

// facts leaves out a lone capitalised word that opens the sentence.
func (p prose) facts() (facts []fact) {
	add := func(s span, c class) {
		if s.end-s.start <= longestTerm && wordlist.IsEdge(p.text, s.start) && !s.within(p.code) && !s.within(p.links) {
			facts = append(facts, fact{s, c})
		}
	}
	if strings.ContainsAny(p.text, "0123456789") {
		for _, m := range yearPattern().FindAllStringSubmatchIndex(p.text, -1) {
			add(span{max(m[2], m[4]), max(m[3], m[5])}, year)
		}
	}
	if hasHan(p.text) {
		for _, m := range titlePattern().FindAllStringSubmatchIndex(p.text, -1) {
			add(span{m[2], m[3]}, workTitle)
		}
		return facts
	}
	// Skip a first word such as "The", which has its capital from its place.
	from := wordList("stop").Prefix(p.text)
	for _, m := range namePattern().FindAllStringIndex(p.text[from:], -1) {
		s := span{from + m[0], from + m[1]}
		if name := s.of(p.text); (s.start > 0 || strings.Contains(name, " ")) && !wordList("calendar")[strings.ToLower(name)] {
			add(s, properName)
		}
	}
	return facts
}

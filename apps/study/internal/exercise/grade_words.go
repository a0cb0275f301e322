package exercise

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/text"
)

// gradeShort judges an answer in the learner's own words. Code cannot know what a word that
// the key lacks means, so an answer is right only if it says most of the key in the key's own
// words and order. It is wrong if it contradicts the key or says nothing. The rest is Unsure.
func (it Item) gradeShort(answer string) Grade {
	grade := Grade{Verdict: Unsure}
	for _, term := range it.Key.Terms {
		if !mentions(answer, term) {
			grade.Missing = append(grade.Missing, term)
		}
	}
	unrelated := len(grade.Missing) == len(it.Key.Terms) && !it.touches(answer)
	translated := core.LanguageOf(answer) != core.LanguageOf(it.Key.Answer)
	switch {
	case normalize(answer) == normalize(it.Key.Answer), it.restates(answer), sameList(answer, it.Key.Answer):
		return Grade{Verdict: Right}
	case it.Reverses(answer), it.denies(answer), it.miscounts(answer), normalize(answer) == "":
		grade.Verdict = Wrong
	case unrelated && length(it.Key.Answer) >= 4 && len(it.Key.Terms) > 0 && (length(answer) < 3 || length(answer) < 6 && !translated && !hasHan(answer)):
		grade.Verdict = Wrong
	}
	return grade
}

// tokens returns the words of s that carry meaning, without their endings. Each Chinese character is one.
func tokens(s string) (found []string) {
	s = text.Fold(strings.ReplaceAll(s, "’", "'"))
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		for wordlist.IsSpelled(r) && !wordlist.IsEdge(s, i+size) {
			size++
		}
		word := s[i : i+size]
		if i += size; wordList("filler")[word] || !wordlist.IsSpelled(r) && !isHan(r) && !unicode.IsSymbol(r) {
			continue
		}
		for _, ending := range []string{"s", "ing", "ed", "e"} {
			if len(word) > len(ending)+2 {
				word = strings.TrimSuffix(word, ending)
			}
		}
		found = append(found, word)
	}
	return found
}

var clauseEnd = pattern(`[;；。]|\. `)

// restates reports whether answer is the key, or the key's first clause, with only some words
// left out, and none that denies, gives a direction or is one of a list.
func (it Item) restates(answer string) bool {
	if strings.Contains(it.Key.Answer, "、") && slices.ContainsFunc(listed(it.Key.Answer), func(part string) bool { return !mentions(answer, part) }) {
		return false
	}
	asked := tokens(it.Exercise.Question)
	// Both may open by repeating what was asked.
	own := func(s string) []string {
		words := tokens(s)
		for len(words) > 0 && slices.Contains(asked, words[0]) {
			words = words[1:]
		}
		return words
	}
	said, keys := own(answer), []string{it.Key.Answer}
	if first := clauseEnd().Split(it.Key.Answer, 2)[0]; 2*len(first) > len(it.Key.Answer) {
		keys = append(keys, first)
	}
	return len(said) > 0 && slices.ContainsFunc(keys, func(key string) bool {
		whole, left := own(key), said
		for _, word := range whole {
			if len(left) > 0 && left[0] == word {
				left = left[1:]
			}
		}
		return len(left) == 0 && float64(len(said)) >= levels[it.Exercise.Difficulty.orMedium()].coverage*float64(len(whole)) &&
			denials(answer) == denials(key) && slices.Equal(it.poles(answer), it.poles(key))
	})
}

var listSeparator = pattern(`\s*(?:[、,，;；/\n]|\band\b)\s*`)

func listed(s string) []string {
	return slices.DeleteFunc(listSeparator().Split(s, -1), func(part string) bool { return strings.TrimSpace(part) == "" })
}

// sameList reports whether the key is one list of names, and answer has just those in any order.
func sameList(answer, key string) bool {
	names := func(s string) (found []string) {
		for _, part := range listed(s) {
			found = append(found, stem(part))
		}
		return slices.Sorted(slices.Values(found))
	}
	return strings.Contains(key, "、") && !strings.ContainsAny(strings.TrimRight(key, "。；"), "。；，：→") && slices.Equal(names(answer), names(key))
}

func denials(s string) (n int) {
	for s = strings.ReplaceAll(s, "’", "'"); ; n++ {
		start, end := wordList("negation").Index(s)
		if start < 0 {
			return n
		}
		s = s[end:]
	}
}

// axes names the pairs of lists in words.txt whose words are opposites.
var axes = []string{"amount", "flow", "time", "effect", "store", "side", "trade", "charge", "scale", "tonicity"}

// A pole is one end of an axis.
type pole struct {
	axis     string
	positive bool
}

// poles is directions without those that only repeat the one before.
func (it Item) poles(s string) []pole { return slices.Compact(it.directions(s)) }

// directions returns those that s gives, in order on each axis, apart from the term that was asked about.
func (it Item) directions(s string) (found []pole) {
	if m := quotedTerm().FindStringSubmatch(it.Exercise.Question); m != nil {
		s = strings.Replace(text.Fold(s), text.Fold(m[1]), " ", 1)
	}
	for _, axis := range axes {
		for rest := s; ; {
			up, afterUp := wordList(axis + "+").Index(rest)
			down, afterDown := wordList(axis + "-").Index(rest)
			if up < 0 && down < 0 {
				break
			}
			p := pole{axis, down < 0 || up >= 0 && up < down}
			rest, found = rest[map[bool]int{true: afterUp, false: afterDown}[p.positive]:], append(found, p)
		}
	}
	return found
}

var quotedTerm = pattern(`“(.+)”`)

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

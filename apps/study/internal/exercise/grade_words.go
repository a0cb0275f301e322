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
	case normalize(answer) == normalize(it.Key.Answer), it.restates(answer), it.sameList(answer):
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

var (
	clauseEnd = pattern(`[;；。]|\. `)
	// subject matches how a definition opens, up to its verb.
	subject = pattern(`^[^,，;；]{1,40}?(?: (?:is|are|means|refers to) |是指|指的是|是)`)
	// complement matches a noun such as "of particles" in "movement of particles from".
	complement = pattern(` of [a-z]+( (?:from|to|into|across|through|between|in|by) )`)
	amount     = pattern(`-?\d+(?:[.,/:]\d+)*%?`)
)

// restates reports whether answer says the whole key in its words and order. Any other word that is left
// out may be the one that matters, so it may lack only the key's subject and one complement, and, of
// a definition, what follows a long first clause.
func (it Item) restates(answer string) bool {
	question, keys := it.Exercise.Question, []string{it.Key.Answer}
	term := quotedTerm().FindStringSubmatch(question)
	if first := clauseEnd().Split(it.Key.Answer, 2)[0]; term != nil && 2*len(first) > len(it.Key.Answer) {
		keys = append(keys, first)
	}
	for _, key := range keys {
		// The subject is the answer to a question such as "Which is faster?".
		if lead := subject().FindString(key); lead != "" && (term != nil || question == "" || it.onlyRepeats(lead)) {
			keys = append(keys, key[len(lead):])
		}
	}
	said := [][]string{tokens(answer)}
	if lead := subject().FindString(answer); lead != "" && it.onlyRepeats(lead) {
		said = append(said, tokens(answer[len(lead):]))
	}
	amounts := func(s string) []string { return amount().FindAllString(text.Fold(s), -1) }
	return len(said[0]) > 0 && slices.ContainsFunc(keys, func(key string) bool {
		short := complement().ReplaceAllString(key, "$1")
		return denials(answer) == denials(key) && slices.Equal(amounts(answer), amounts(key)) && slices.ContainsFunc(said, func(words []string) bool {
			return slices.Equal(words, tokens(key)) || slices.Equal(words, tokens(short)) && len(words)+1 == len(tokens(key))
		})
	})
}

// onlyRepeats reports whether words are all from a question that offers no choice among them.
func (it Item) onlyRepeats(words string) bool {
	asked := tokens(it.Exercise.Question)
	return !wordList("choosing").OccursIn(it.Exercise.Question) && !slices.ContainsFunc(tokens(words), func(word string) bool { return !slices.Contains(asked, word) })
}

var listSeparator = pattern(`\s*(?:[、,，;；/\n]|\band\b)\s*`)

func listed(s string) []string {
	return slices.DeleteFunc(listSeparator().Split(s, -1), func(part string) bool { return strings.TrimSpace(part) == "" })
}

// sameList reports whether the key is one list of names, and answer has just those, in any order
// unless the question asks for one.
func (it Item) sameList(answer string) bool {
	key := it.Key.Answer
	names := func(s string) (found []string) {
		for _, part := range listed(s) {
			found = append(found, stem(part))
		}
		return slices.Sorted(slices.Values(found))
	}
	return !it.asksInOrder() && strings.Contains(key, "、") && !strings.ContainsAny(strings.TrimRight(key, "。；"), "。；，：:→\n") && slices.Equal(names(answer), names(key))
}

func (it Item) asksInOrder() bool { return wordList("inOrder").OccursIn(it.Exercise.Question) }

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

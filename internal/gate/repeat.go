package gate

import (
	"regexp"
	"slices"
	"sort"
	"strings"
)

// This file tells whether a sentence that sounds like a claim only repeats what the model was given.

// shortestRepeat is in bytes, without spaces and punctuation. Anything shorter, such as "Done", could be there by chance.
const shortestRepeat = 10

var (
	clauseBreak   = regexp.MustCompile(`[,，:：;；—(（]`)
	sentenceBreak = regexp.MustCompile(`[.!?]\s|[。！？\n]`)
	telling       = regexp.MustCompile(`(?i)\b(?:say|tell|reply|answer|respond|confirm|claim)\b|[说答]|告[诉知]|回复`)
	negation      = regexp.MustCompile(`(?i)\b(?:not|no|never|nothing|none|un\w+ed)\b|n['’]t\b|[不没未]`)
)

// Repeats reports whether all the words with which a sentence makes a claim are the very words of one of some texts,
// apart from case, spacing and punctuation. A clause may lead up to them, as in "The letter says we have saved it".
func Repeats(sentence string, texts []string, makes func(sentence string) bool) bool {
	all, _ := skeleton(strings.Join(texts, "=")) // A skeleton keeps the sign, so no repeat spans two texts.
	var rest []string
	for _, clause := range clauseBreak.Split(sentence, -1) {
		bare, offsets := skeleton(clause)
		from := sort.Search(len(bare), func(i int) bool { return strings.Contains(all, bare[i:]) })
		for from > 0 && from < len(bare) && (offsets[from-1] == offsets[from] || isWordByte(clause[offsets[from]-1])) {
			from++ // The repeat starts with a whole word.
		}
		if len(bare)-from >= shortestRepeat {
			if repeat := clause[offsets[from]:]; makes(repeat) == makes(clause) && SpeaksOfOwnAct(repeat) == SpeaksOfOwnAct(clause) {
				clause = clause[:offsets[from]]
			}
		}
		rest = append(rest, clause)
	}
	left := strings.Join(rest, ",")
	return left != clauseBreak.ReplaceAllString(sentence, ",") && !makes(left)
}

// Statements returns the sentences and lines of some texts.
func Statements(texts ...string) []string {
	return sentenceBreak.Split(strings.Join(texts, "\n"), -1)
}

// Scripts reports whether an instruction gives the model words to say, as "Then tell them that it is saved" does.
func Scripts(instruction string) bool { return telling.MatchString(instruction) }

// Restates reports whether one of some statements has more than half of a sentence's words, and negates nothing that
// the sentence does not.
func Restates(sentence string, statements []string) bool {
	const fewest = 2
	words := slices.DeleteFunc(terms(sentence), func(word string) bool { return fillers[word] })
	return slices.ContainsFunc(statements, func(statement string) bool {
		given := terms(statement)
		shared := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !slices.Contains(given, word) }))
		return shared >= fewest && 2*shared > len(words) && (negation.MatchString(sentence) || !negation.MatchString(statement))
	})
}

// fillers are the words that any two sentences may share.
var fillers = func() map[string]bool {
	set := map[string]bool{}
	for _, word := range terms("a an the is are was were has have had been be it its this that your you our their s on in at to of for and already yes 的了已经您你是在于被") {
		set[word] = true
	}
	return set
}()

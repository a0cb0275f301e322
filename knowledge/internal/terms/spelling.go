package terms

import (
	"strings"
	"sync"
	"unicode/utf8"
)

var frames = patterns("frames")

// Unframed returns a question without words such as "in simple terms", unless they are all that it says.
func Unframed(question string) string {
	rest := frames().ReplaceAllString(question, " ")
	var a Analyzer
	if q := a.question(rest); rest == question || q.words() == 0 {
		return question
	}
	return rest
}

var everyday = sync.OnceValue(func() map[string]bool {
	var a Analyzer
	set := map[string]bool{}
	for word := range strings.FieldsSeq(strings.Join(list("everyday"), " ")) {
		if word[0] < utf8.RuneSelf {
			word = a.stem(word)
		}
		set[word] = true
	}
	return set
})

// IsEveryday reports whether a word, or one or two ideographs, name no subject.
func (a *Analyzer) IsEveryday(word string) bool {
	return everyday()[word] || word[0] < utf8.RuneSelf && (everyday()[a.stem(word)] || len(word) > len("family") && strings.HasSuffix(word, "ly"))
}

// endings pairs the singular and plural endings that a stemmer does not join.
var endings = [][2]string{
	{"on", "a"}, {"um", "a"}, {"us", "i"}, {"is", "es"}, {"a", "ae"}, {"ma", "mata"}, {"ex", "ices"}, {"ix", "ices"},
	{"f", "ves"}, {"fe", "ves"}, {"man", "men"}, {"ouse", "ice"}, {"ooth", "eeth"}, {"oot", "eet"},
}

// A Spelling is another way to write a word, and its indexed form.
type Spelling struct {
	Word, Stem string
	// Typo is false for the word's singular or plural.
	Typo bool
}

// Spellings returns what else a learner may have meant by a word: its irregular singular or
// plural and, if it is long enough, each word that is one slip away and starts with the same two letters.
func (a *Analyzer) Spellings(word string) (all []Spelling) {
	const shortest, longest, shortestSwapped = 6, 24, 8
	word = strings.ToLower(word)
	if len(word) < 4 || len(word) > longest || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" {
		return nil
	}
	// Guesses are stemmed apart, so that they do not crowd the real words out of the cache.
	var guesses Analyzer
	// A word with a long regular ending, such as "quantitative", is no slip for one with a longer stem.
	const longEnding = 5
	own := guesses.stem(word)
	add := func(other string, typo bool) {
		if stem := guesses.stem(other); len(word)-len(own) < longEnding || !strings.HasPrefix(stem, own) {
			all = append(all, Spelling{other, stem, typo})
		}
	}
	for _, pair := range endings {
		for i, ending := range pair {
			if root, ok := strings.CutSuffix(word, ending); ok && len(root)+len(ending) > 3 && (len(root) > 2 || len(ending) > 2) {
				add(root+pair[1-i], false)
			}
		}
	}
	for i := 2; i <= len(word) && len(word) >= shortest; i++ {
		head, tail := word[:i], word[i:]
		if len(tail) > 1 {
			add(head+tail[1:2]+tail[:1]+tail[2:], true)
		}
		if tail != "" && (len(word) >= shortestSwapped || tail[0] == word[i-1]) {
			add(head+tail[1:], true)
		}
		for letter := 'a'; letter <= 'z'; letter++ {
			if add(head+string(letter)+tail, true); tail != "" && len(word) >= shortestSwapped {
				add(head+string(letter)+tail[1:], true)
			}
		}
	}
	return all
}

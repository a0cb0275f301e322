package offline

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/text"
)

//go:embed spelling.txt
var spellingFile string

// spellings holds spelling.txt.
type spellings struct {
	meant map[string]string // by what is typed; a right word means itself
	alike map[rune]string   // the characters that sound like one
}

var spelling = sync.OnceValue(func() spellings {
	s := spellings{map[string]string{}, map[rune]string{}}
	for line := range strings.Lines(spellingFile) {
		if word, slips, ok := strings.Cut(line, ":"); ok && line[0] != '#' {
			for _, typed := range append(strings.Fields(strings.ReplaceAll(slips, ",", "")), word) {
				s.meant[typed] = word
			}
		} else if groups, ok := strings.CutPrefix(line, "= "); ok {
			for group := range strings.SplitSeq(strings.TrimSpace(groups), ", ") {
				for _, r := range group {
					s.alike[r] = group
				}
			}
		}
	}
	return s
})

// maxSlips is the most words that are mended in one message.
const maxSlips = 4

var spelt = regexp.MustCompile(`\b\d?[a-z]+\b|\p{Han}`)

// respell returns a message with its slips of the keyboard mended, and the words that it put in.
func respell(m mention.Message) (message string, mended []string) {
	done := 0
	for _, at := range spelt.FindAllStringIndex(m.Text, -1) {
		start, end := at[0], at[1]
		if slices.ContainsFunc(m.Mentions, func(x mention.Mention) bool { return x.Start <= start && end <= x.End && x.End-x.Start > len("字") }) {
			continue
		}
		right, word := m.Text[start:end], ""
		if meant := spelling().meant[right]; meant != "" && meant != right && text.HasHan(right) {
			right, word = meant, meant
		} else if text.HasHan(right) {
			right, word = homophone(m.Text[:start], right, m.Text[end:])
		} else if start == 0 || m.Original(start, end) == right || spelling().meant[right] != "" || len(right) > len("friday") { // A short word with a capital is a name.
			right = mendWord(right)
			word = right
		}
		if word != "" && len(mended) < maxSlips {
			message, done, mended = message+m.Original(done, start)+right, end, append(mended, word)
		}
	}
	return message + m.Original(done, len(m.Text)), mended
}

func isWord(word string) bool {
	return spelling().meant[word] == word || model().Knows(word) || fitted[wordList].Knows(word) || mention.IsWord(word) || food.Lookup(word) != nil
}

// mendWord returns the one known word that an unknown one is a slip from, or "". The shorter a word, the likelier that
// another real word is one slip away, so the fewer kinds of slip are tried. The first letter is taken to be right.
func mendWord(word string) string {
	if meant := spelling().meant[word]; meant != word && meant != "" && !model().Knows(word) {
		return meant
	} else if len(word) < 4 || len(word) > 14 || isWord(word) {
		return ""
	}
	var likely, other []string
	for i := 1; i < len(word); i++ {
		head, letter, rest := word[:i], word[i:i+1], word[i+1:]
		likely = append(likely, head+letter+letter+rest, head[:max(1, i-1)]+letter+head[max(1, i-1):]+rest)
		if strings.HasSuffix(head, letter) {
			likely = append(likely, head+rest)
		} else if len(word) > 6 && rest != "" {
			other = append(other, head+rest)
		}
		for c := 'a'; c <= 'z' && len(word) > 4; c++ {
			if other = append(other, head+string(c)+letter+rest); len(word) > 6 && rest != "" {
				other = append(other, head+string(c)+rest)
			}
		}
	}
	for _, guesses := range [][]string{likely, other} {
		if found := slices.Compact(list.Filter(guesses, isWord)); len(found) == 1 {
			return found[0]
		}
	}
	return ""
}

// homophone returns the character that sounds like one which is in no known word, and the known word that it makes.
func homophone(before, typed, after string) (right, word string) {
	const reach = 2 // characters on each side
	head, tail := []rune(before), []rune(after)
	longest := func(char string) (word string) {
		for i := range min(reach, len(head)) + 1 {
			for j := range min(reach, len(tail)) + 1 {
				w := string(head[len(head)-i:]) + char + string(tail[:j])
				if i+j > 0 && len(w) > len(word) && !strings.ContainsFunc(w, func(r rune) bool { return !text.IsHan(r) }) && isWord(w) {
					word = w
				}
			}
		}
		return word
	}
	if longest(typed) != "" {
		return "", ""
	}
	for _, char := range spelling().alike[[]rune(typed)[0]] {
		if w := longest(string(char)); len(w) > len(word) {
			right, word = string(char), w
		}
	}
	return right, word
}

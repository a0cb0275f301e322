package stance

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// A class is a kind of word. words.txt lists and explains those of the first group.
type class string

const (
	allergyWord class = "allergy"
	symptom     class = "symptom"
	care        class = "care"
	upset       class = "upset"
	refuseWord  class = "refuse"
	fineWord    class = "fine"
	likeWord    class = "like"
	eat         class = "eat"
	over        class = "over"
	past        class = "past"
	present     class = "present"
	denial      class = "denial"
	no          class = "no"
	hedge       class = "hedge"
	degree      class = "degree"
	contrast    class = "contrast"
	except      class = "except"
	excepted    class = "excepted"
	other       class = "other"
	only        class = "only"
	also        class = "also"
	joiner      class = "joiner"
	to          class = "to"
	pronoun     class = "pronoun"
	self        class = "self"
	they        class = "they"
	link        class = "link"
	filler      class = "filler"
	question    class = "question"
	personal    class = "personal"
	preposition class = "preposition"
	wish        class = "wish"
	spurn       class = "spurn"
	errand      class = "errand"
	unable      class = "unable"
	fond        class = "fond"
	habit       class = "habit"
	served      class = "served"
	polite      class = "polite"
	everyone    class = "everyone"
	some        class = "some"

	foodName class = "food"
	dietWord class = "diet" // follows the name of a diet, which refuses foods by itself
	person   class = "person"
	detail   class = "detail" // a day, a head count or an amount
	pause    class = "pause"
	stop     class = "stop"
	unknown  class = "unknown"
)

// tokenClasses are the listed classes that a text is cut into, besides allergyWord.
var tokenClasses = []class{symptom, care, upset, refuseWord, fineWord, likeWord, eat, over, past, denial, no, hedge, degree,
	contrast, except, excepted, other, only, also, joiner, to, pronoun, self, they, link, filler}

//go:embed words.txt
var wordsFile string

var wordLists = sync.OnceValue(func() map[class][]string {
	lists, c := map[class][]string{}, class("")
	for line := range strings.Lines(wordsFile) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			c = class(strings.Trim(line, "[]"))
		default:
			lists[c] = append(lists[c], strings.Split(text.Fold(line), ", ")...)
		}
	}
	return lists
})

// spelt reports whether r is a letter of a script that puts spaces between words.
func spelt(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic) }

// A token is a word, a name or a mark of punctuation.
type token struct {
	intent.Span
	class class
	food  *food.Food // nil for a food outside the table
}

func (t token) is(classes ...class) bool { return slices.Contains(classes, t.class) }

// findWords returns the words of some classes in s, in order. Of those that overlap it takes the first and longest.
func findWords(s string, classes ...class) (found []token) {
	for _, c := range classes {
		for _, word := range wordLists()[c] {
			found = appendPlaces(found, s, word, c)
		}
	}
	slices.SortStableFunc(found, func(a, b token) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	end := 0
	return slices.DeleteFunc(found, func(t token) bool {
		if t.Start < end {
			return true
		}
		end = t.End
		return false
	})
}

func appendPlaces(found []token, s, word string, c class) []token {
	stem := strings.Trim(word, "*")
	first, _ := utf8.DecodeRuneInString(stem)
	for end := 0; ; {
		i := strings.Index(s[end:], stem)
		if i < 0 {
			return found
		}
		start := end + i
		if end = start + len(stem); strings.HasSuffix(word, "*") {
			end = len(s) - len(strings.TrimLeftFunc(s[end:], spelt))
		}
		before, _ := utf8.DecodeLastRuneInString(s[:start])
		after, _ := utf8.DecodeRuneInString(s[end:])
		if !spelt(first) || (word[0] == '*' || !spelt(before)) && (!spelt(after) || strings.HasSuffix(stem, "'")) {
			found = append(found, token{Span: intent.Span{Start: start, End: end}, class: c})
		}
	}
}

func hasWord(s string, classes ...class) bool { return len(findWords(s, classes...)) > 0 }

// isEveryday reports whether words hold a pronoun or are one listed word, and so name no food.
func isEveryday(words string) bool {
	return hasWord(words, pronoun) || slices.ContainsFunc(tokenClasses, func(c class) bool { return slices.Contains(wordLists()[c], words) })
}

// isWater reports whether a food is plain water, which nobody keeps out. It is found in words such as 水解.
func isWater(f *food.Food) bool { return f != nil && f.En == "water" }

// tokenize accounts for every letter of a message. What no list and no table has becomes an unknown token.
func tokenize(m mention.Message) (tokens []token) {
	const taken = "\x00"
	rest := []byte(m.Text)
	take := func(found ...token) {
		for _, t := range found {
			if !strings.Contains(string(rest[t.Start:t.End]), taken) {
				tokens = append(tokens, t)
				copy(rest[t.Start:], strings.Repeat(taken, t.End-t.Start))
			}
		}
	}
	take(findWords(m.Text, allergyWord)...)
	people := map[int]bool{} // by their ends, since a person may have the name of a food
	for _, x := range m.Mentions {
		people[x.End] = x.Slot == mention.Who
	}
	for _, f := range food.ScanAnyLanguage(strings.ReplaceAll(string(rest), taken, " ")) {
		if !people[f.End] && !isWater(f.Food) {
			take(token{intent.Span{Start: f.Start, End: f.End}, foodName, f.Food})
			if after := (intent.Span{Start: f.End, End: f.End}); f.Food.Medical {
				take(token{Span: after, class: allergyWord})
			} else if f.Food.Bans != nil {
				take(token{Span: after, class: dietWord})
			}
		}
	}
	takeMentions := func(c class, slots ...string) {
		for _, x := range m.Mentions {
			if slices.Contains(slots, x.Slot) {
				take(token{Span: intent.Span{Start: x.Start, End: x.End}, class: c})
			}
		}
	}
	take(findWords(string(rest), past)...) // "As a baby" names nobody.
	takeMentions(person, mention.Who)
	takeMentions(detail, mention.When, mention.People, mention.Days, mention.Minutes, mention.Dishes, mention.Figure)
	take(findWords(string(rest), tokenClasses...)...)
	run := -1 // the unknown token that the next letter would continue
	for at, r := range string(rest) {
		t := token{Span: intent.Span{Start: at, End: at + utf8.RuneLen(r)}}
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.So, r) && r != utf8.RuneError:
			if run < 0 {
				run, t.class = len(tokens), unknown
				tokens = append(tokens, t)
			}
			tokens[run].End = t.End
			continue
		case r == ' ':
			continue
		case strings.ContainsRune("、/&+", r):
			t.class = joiner
		case strings.ContainsRune(",:;()—–", r), r == '-' && strings.HasPrefix(m.Text[t.End:], " "):
			t.class = pause
		case strings.ContainsRune(".。!?\n", r):
			t.class = stop
		}
		if run = -1; t.class != "" {
			tokens = append(tokens, t)
		}
	}
	slices.SortStableFunc(tokens, func(a, b token) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return tokens
}

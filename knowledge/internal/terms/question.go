package terms

import (
	"embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

// A Class says how much a word reveals about a question's subject.
type Class int

// The classes, from words such as "the", through everyday words, to those that name a subject.
const (
	Filler Class = iota
	General
	Topical
)

// A Unit is one word of a question, or one ideograph.
type Unit struct {
	// Text is as it was written, but Simplified.
	Text      string
	Class     Class
	Ideograph bool
	// Bound marks an ideograph that is part of a longer word in the word lists.
	Bound bool
	// Name marks a word that is written as a name or as code is.
	Name bool
}

func (u Unit) free(c Class) bool { return u.Class == c && !u.Bound }

// A Kind says how a term was made from units.
type Kind int

// The kinds.
const (
	Word    Kind = iota // a word's stem
	Part                // the stem of a part of an identifier
	Near                // two words with at most fillers between them
	Char                // an ideograph
	Pair                // two ideographs in a row
	Synonym             // other words for the units
)

// A Term is something to look up in the index. It stands for Units[From:To] of its question.
type Term struct {
	Kind     Kind
	From, To int
	// Forms are indexed terms, or phrases of them with spaces between. A Synonym
	// matches any of its forms, and Near both of its two.
	Forms []string
}

// A Question is a query cut into units, and the terms that stand for them.
type Question struct {
	Units []Unit
	Terms []Term
	// Introductory reports that it asks what a thing is, or how two differ.
	Introductory bool
}

//go:embed words
var lists embed.FS

// list returns the lines of a word list, without comments and empty ones.
func list(name string) []string {
	data, err := lists.ReadFile("words/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	return slices.DeleteFunc(strings.Split(string(data), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

type lexicon struct {
	// filler has words as written; general and synonyms have English stems.
	filler, general map[string]bool
	synonyms        map[string][]string
}

// longestEntry is the most ideographs that a listed word has.
const longestEntry = 5

var words = sync.OnceValue(func() lexicon {
	var a Analyzer
	read := func(name string, visit func(line []string)) {
		for _, line := range list(name) {
			visit(strings.Fields(line))
		}
	}
	key := func(word string) string {
		if word[0] < utf8.RuneSelf {
			word, _ = a.Join(word)
		}
		return word
	}
	l := lexicon{map[string]bool{}, map[string]bool{}, map[string][]string{}}
	read("filler", func(line []string) {
		for _, w := range line {
			l.filler[w] = true
		}
	})
	read("general", func(line []string) {
		for _, w := range line {
			l.general[key(w)] = true
		}
	})
	read("synonyms", func(line []string) {
		for _, w := range line {
			l.synonyms[key(w)] = append(l.synonyms[key(w)], line...)
		}
	})
	return l
})

// Question analyses what a person asked.
func (a *Analyzer) Question(text string) Question {
	if subject, ok := introductory(text); ok {
		if q := a.question(subject); q.words() > 0 && q.words() <= longestSubject {
			q.Introductory = true
			return q
		}
	}
	q := a.question(text)
	q.Introductory = q.words() <= longestSubject && !slices.ContainsFunc(q.Units, func(u Unit) bool { return u.Class != Topical })
	return q
}

func (a *Analyzer) question(text string) Question {
	var q Question
	var run []rune
	endRun := func() {
		a.addRun(&q, run)
		run = run[:0]
	}
	chinese := strings.ContainsFunc(text, func(r rune) bool { return ideograph(r) != 0 })
	capitalised := 0
	for _, w := range strings.Fields(text) {
		if unicode.IsUpper([]rune(w)[0]) {
			capitalised++
		}
	}
	// In a question that is mostly in capitals, a capital does not mark a name.
	caseTells := 2*capitalised <= len(strings.Fields(text))
	scan(text, func(r rune) { run = append(run, r) }, func(w string) {
		endRun()
		// A Latin word in a Chinese sentence is a term of art, even "for" or "make".
		a.addWord(&q, w, chinese, caseTells && len(q.Units) > 0 && len(w) > 1 && w != strings.ToLower(w))
	}, endRun)
	endRun()
	return q
}

func (q *Question) add(kind Kind, from, to int, forms ...string) {
	if len(forms) > 0 && forms[0] != "" {
		q.Terms = append(q.Terms, Term{kind, from, to, forms})
	}
}

func (a *Analyzer) addWord(q *Question, word string, foreign, capital bool) {
	l, stem, at := words(), a.stem(word), len(q.Units)
	u := Unit{Text: word, Class: Topical}
	switch {
	case !foreign && l.filler[text.Fold(word)]:
		u.Class = Filler
	case !foreign && !capital && l.general[stem]:
		u.Class = General
	default:
		u.Name = (foreign || capital) && strings.ContainsFunc(word, unicode.IsLetter)
	}
	q.Units = append(q.Units, u)
	q.add(Word, at, at+1, stem)
	q.add(Synonym, at, at+1, a.synonyms(stem)...)
	for _, part := range parts(word) {
		q.add(Part, at, at+1, a.stem(part))
	}
	if at > 0 && !q.Units[at-1].Ideograph {
		q.add(Synonym, at-1, at+1, a.synonyms(a.stem(q.Units[at-1].Text)+" "+stem)...)
	}
	before := at - 1
	for before >= 0 && q.Units[before].Class == Filler {
		before--
	}
	if u.Class != Filler && before >= 0 && !q.Units[before].Ideograph {
		q.add(Near, before, at+1, a.stem(q.Units[before].Text), stem)
	}
}

// addRun adds ideographs that follow one another. The longest listed word that
// starts at each gives its class.
func (a *Analyzer) addRun(q *Question, run []rune) {
	l, base := words(), len(q.Units)
	for i := 0; i < len(run); {
		n, class := 1, Topical
		for size := min(longestEntry, len(run)-i); size > 0; size-- {
			w := string(run[i : i+size])
			if l.filler[w] {
				class = Filler
			} else if l.general[w] {
				class = General
			} else if l.synonyms[w] == nil {
				continue
			}
			n = size
			break
		}
		for _, r := range run[i : i+n] {
			q.Units = append(q.Units, Unit{Text: string(r), Class: class, Ideograph: true, Bound: n > 1})
		}
		q.add(Synonym, base+i, base+i+n, a.synonyms(string(run[i:i+n]))...)
		i += n
	}
	for i, r := range run {
		// An everyday character between two topical ones is part of their word, as in 区块链.
		if u := q.Units[base:]; i > 0 && i+1 < len(run) && u[i-1].free(Topical) && u[i].free(General) && u[i+1].free(Topical) {
			u[i].Class = Topical
		}
		q.add(Char, base+i, base+i+1, string(r))
		if i > 0 {
			q.add(Pair, base+i-1, base+i+1, string(run[i-1:i+1]))
		}
	}
}

// synonyms returns the indexed forms of the other words for a word.
func (a *Analyzer) synonyms(key string) []string {
	var forms []string
	for _, w := range words().synonyms[key] {
		form := w
		if w[0] < utf8.RuneSelf || utf8.RuneCountInString(w) > 2 {
			form, _ = a.Join(w)
		}
		if w != key && form != key && !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	return forms
}

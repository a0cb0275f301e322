package terms

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/text"
)

// longestSubject is the most words that an introductory question asks about.
const longestSubject = 3

func patterns(name string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + strings.Join(list(name), "|")) })
}

var asks, defines = patterns("asks"), patterns("defines")

// introductory returns a question without the words that ask what a thing is.
func introductory(text string) (subject string, ok bool) {
	subject = asks().ReplaceAllString(text, " ")
	return subject, subject != text
}

// size counts two ideographs as one word, and a filler as none.
func (u Unit) size() float64 {
	switch {
	case u.Class == Filler:
		return 0
	case u.Ideograph:
		return 0.5
	}
	return 1
}

func (q *Question) words() (n float64) {
	for _, u := range q.Units {
		n += u.size()
	}
	return n
}

// Defines says, from 0 to 1, how nearly a clause of prose has the question's
// subject as the thing that it explains, as in "A slice is a …" or "称为切片".
func (a *Analyzer) Defines(q *Question, prose string) (most float64) {
	for clause := range strings.FieldsFuncSeq(prose, func(r rune) bool { return strings.ContainsRune(".,:;?!。，：；？！", r) }) {
		match := defines().FindStringSubmatch(strings.Join(strings.Fields(text.Fold(clause)), " "))
		for _, thing := range match[min(len(match), 1):] {
			// A name in brackets is another name for the same thing.
			for name := range strings.FieldsFuncSeq(thing, func(r rune) bool { return r == '(' || r == ')' }) {
				// In "因为切片是" and "切片可能是" the clause says something else.
				if n := a.question(name); len(n.Units) > 0 && n.Units[len(n.Units)-1].Class != Filler && (n.Units[0].Class != Filler || !n.Units[0].Ideograph) {
					most = max(most, a.likeness(q, n))
				}
			}
		}
	}
	return most
}

// Names says, from 0 to 1, how nearly a heading is the question's subject.
func (a *Analyzer) Names(q *Question, heading string) float64 {
	subject, _ := introductory(strings.TrimLeft(heading, "0123456789. "))
	return a.likeness(q, a.question(subject))
}

// likeness is the share of a name that is in the subject, times the share of the subject that is in the name.
func (a *Analyzer) likeness(subject *Question, name Question) float64 {
	shared := 0.0
	for _, u := range name.Units {
		if slices.ContainsFunc(subject.Units, func(v Unit) bool { return v.Class != Filler && a.stem(v.Text) == a.stem(u.Text) }) {
			shared += u.size()
		}
	}
	if shared == 0 {
		return 0
	}
	return shared / name.words() * min(shared/subject.words(), 1)
}

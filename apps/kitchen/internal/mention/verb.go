package mention

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/kaopu-go/kaopu/intent"
)

//go:embed verbs.txt
var verbsFile string

var verbs = sync.OnceValue(func() *lexicon { return parseLexicons(verbsFile)["verb"] })

// A Verb is a phrase of verbs.txt in a message: a word for what happens to food, or one that bears on whether it did.
type Verb struct {
	intent.Span
	Class string
}

// Verbs returns the verbs that start outside the mentions, in order.
func (m Message) Verbs() (found []Verb) {
	for i := 0; i < len(m.Text); i++ {
		if !isBoundary(m.Text, i) || slices.ContainsFunc(m.Mentions, func(x Mention) bool { return x.Start <= i && i < x.End }) {
			continue
		}
		if w := verbs().at(m.Text, i); w.end > 0 {
			found, i = append(found, Verb{intent.Span{Start: i, End: w.end}, w.value}), w.end-1
		}
	}
	return found
}

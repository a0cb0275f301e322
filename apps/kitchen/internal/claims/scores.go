package claims

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/kaopu-go/kaopu/text"
)

// weightsFile has a line for each term: the term, then its weights towards a saved claim and a pantry claim, parted by
// tabs. It is a logistic regression over testdata/*.jsonl, which `go test -run Weights -update` fits again.
//
//go:embed weights.tsv
var weightsFile string

// The kinds of claim, as indexes of a [scores].
const (
	savedKind = iota
	pantryKind
)

// scores holds the log-odds of each kind of claim.
type scores [2]float64

// sure is the score from which a sentence that no pattern matches is a claim all the same.
const sure = 1.5

var weights = sync.OnceValue(func() map[string]scores {
	table := map[string]scores{}
	for line := range strings.Lines(weightsFile) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		var s scores
		for kind := range s {
			s[kind], _ = strconv.ParseFloat(fields[kind+1], 64)
		}
		table[fields[0]] = s
	}
	return table
})

var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-z]+(?:'[a-z]+)?|\d+|\p{Han}|[,?:]`) })

// terms returns the distinct words of a sentence, and its pairs of neighbouring words. A Chinese character is a word.
func terms(sentence string) []string {
	folded := strings.Map(text.FoldRune, withPlainFoods(sentence))
	words := slices.Concat([]string{"^"}, word().FindAllString(folded, -1), []string{"$"})
	all := slices.Clone(words)
	for i, next := range words[1:] {
		all = append(all, words[i]+" "+next)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func scoresOf(terms []string, weights map[string]scores) (sum scores) {
	for _, term := range terms {
		for kind, weight := range weights[term] {
			sum[kind] += weight
		}
	}
	return sum
}

// mostTerms is those of about 25 words. Few in the sets are longer, and weights add up with length.
const mostTerms = 50

// resembles reports whether a sentence reads like the known claims of a kind. It leaves headings, list items, questions
// and long sentences to the patterns.
func resembles(sentence string, kind int, weights map[string]scores) bool {
	if end := strings.LastIndexFunc(sentence, unicode.IsLetter); end < 0 || !strings.ContainsAny(sentence[end:], ".!~。！～") {
		return false
	}
	all := terms(sentence)
	return len(all) <= mostTerms && scoresOf(all, weights)[kind] >= sure
}

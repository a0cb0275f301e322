package exercise

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu/text"
)

var (
	// backwards matches a direction that names its end first, as in "to low from high".
	backwards = pattern(`(?i)\b(?:to|towards?|into)\b[^.;]*\bfrom\b`)
	// journey matches one direction that is given by both of its ends.
	journey = pattern(`(?i)\bfrom\b[^.;]*\b(?:to|towards?|into)\b|[从由].*[到向至往]|[高低].*[到向至往].*[高低]`)
	opensNo = pattern(`(?i)^\s*(?:no|不|不是)\s*[,.，。;:!—-]`)
	figure  = pattern(`\d+(?:,\d{3})*(?:\.\d+)?`)
)

// Reverses reports whether an answer is like the key but for one direction that it turns round,
// as "from low to high" does "from high to low". Two reversals may say the same as none.
func (it Item) Reverses(answer string) bool { return it.reversals(answer) == 1 }

// reversals counts the key's directions that an answer in much the same words turns round.
func (it Item) reversals(answer string) (n int) {
	key := it.Key.Answer
	if denials(answer) != denials(key) || backwards().MatchString(answer) != backwards().MatchString(key) || length(key) > 40 ||
		len(it.foreign(answer)) > max(2, len(tokens(answer))/2) {
		return 0
	}
	for _, axis := range axes {
		on := func(s string) []pole {
			return slices.DeleteFunc(it.directions(s), func(p pole) bool { return p.axis != axis })
		}
		said, meant := on(answer), on(key)
		if len(said) == len(meant) && (len(said) == 1 || len(it.foreign(answer)) <= 1) {
			for i := range said {
				if said[i] != meant[i] {
					n++
				}
			}
		} else if most := max(len(said), len(meant)); slices.EqualFunc(slices.Compact(said), slices.Compact(meant), func(a, b pole) bool { return a != b }) {
			n += most
		}
	}
	if n == 2 && (journey().MatchString(key) || backwards().MatchString(key)) {
		return 1
	}
	return n
}

// foreign returns the words of an answer that neither the key nor the question has.
func (it Item) foreign(answer string) []string {
	known := tokens(it.Key.Answer + " " + it.Exercise.Question)
	return slices.DeleteFunc(tokens(answer), func(word string) bool { return slices.Contains(known, word) })
}

// denies reports whether an answer and the key differ by one negation and nothing else.
func (it Item) denies(answer string) bool {
	affirmed := func(s string) []string {
		words := tokens(strings.Join(wordList("negation").Split(strings.ReplaceAll(s, "’", "'")), " "))
		return slices.DeleteFunc(words, func(word string) bool { return slices.Contains(tokens("do does did can will"), word) })
	}
	key := it.Key.Answer
	return denials(answer)+denials(key) == 1 && !opensNo().MatchString(answer) && !opensNo().MatchString(key) &&
		len(affirmed(key)) > 0 && slices.Equal(affirmed(answer), affirmed(key))
}

func figures(s string) (found []float64) {
	for _, digits := range figure().FindAllString(text.Fold(s), -1) {
		if value, err := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64); err == nil {
			found = append(found, value)
		}
	}
	return found
}

// miscounts reports whether an answer in the key's own words has another number. With another
// word or sign, it may be the same amount in another unit.
func (it Item) miscounts(answer string) bool {
	key := it.Key.Answer
	known := figures(key + " " + it.Exercise.Question)
	return len(figures(answer)) == len(figures(key)) && denials(answer) == denials(key) &&
		strings.ContainsAny(answer, "%％/") == strings.ContainsAny(key, "%％/") && len(it.foreign(figure().ReplaceAllString(text.Fold(answer), " "))) == 0 &&
		slices.ContainsFunc(figures(answer), func(n float64) bool { return !slices.Contains(known, n) })
}

// touches reports whether an answer has a number or the stem of a word from the key.
func (it Item) touches(answer string) bool {
	known := figures(it.Key.Answer)
	return slices.ContainsFunc(figures(answer), func(n float64) bool { return slices.Contains(known, n) }) ||
		slices.ContainsFunc(tokens(it.Key.Answer), func(word string) bool { return len(word) > 3 && hasStem(answer, word) })
}

// hasStem reports whether an answer has a word, or one that starts with at least five letters and two thirds of it.
func hasStem(answer, word string) bool {
	start := word[:min(len(word), max(5, (2*len(word)+2)/3))]
	return slices.ContainsFunc(tokens(answer), func(said string) bool { return said == word || len(start) >= 5 && strings.HasPrefix(said, start) })
}

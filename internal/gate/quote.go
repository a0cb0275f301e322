package gate

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

const (
	minQuotation = 6   // in Chinese characters; a Latin word counts as two
	maxPassage   = 300 // characters
)

// terms returns the Latin words and the Chinese characters of text.
func terms(text string) []string {
	var found []string
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		start := 0
		for i, r := range word {
			if unicode.Is(unicode.Han, r) {
				if start < i {
					found = append(found, word[start:i])
				}
				start = i + utf8.RuneLen(r)
				found = append(found, word[i:start])
			}
		}
		if start < len(word) {
			found = append(found, word[start:])
		}
	}
	return found
}

// isTerm reports whether text is too short to be a quotation.
func isTerm(text string) bool {
	weight := 0
	for _, term := range terms(text) {
		if weight++; term[0] < utf8.RuneSelf {
			weight++
		}
	}
	return weight < minQuotation
}

// skeleton returns s without case, spacing and punctuation, and the offset in
// s of each of its bytes.
func skeleton(s string) (string, []int) {
	var bare []byte
	var offsets []int
	for i, r := range s {
		decimal := r == '.' && i > 0 && i+1 < len(s) && unicode.IsDigit(rune(s[i-1])) && unicode.IsDigit(rune(s[i+1]))
		if r = text.FoldRune(r); decimal || unicode.IsLetter(r) || unicode.IsDigit(r) || r == '=' || r == '+' {
			bare = utf8.AppendRune(bare, r)
			for len(offsets) < len(bare) {
				offsets = append(offsets, i)
			}
		}
	}
	return string(bare), offsets
}

// locate returns the part of source that a quotation repeats, allowing for case,
// spacing, punctuation and words left out with an ellipsis.
func locate(source, quotation string) (string, bool) {
	if quotation != "" && strings.Contains(source, quotation) {
		return quotation, true
	}
	bare, offsets := skeleton(source)
	start, end := -1, 0
	for _, part := range patterns().ellipsis.get().Split(quotation, -1) {
		if part, _ = skeleton(part); part == "" {
			continue
		}
		i := strings.Index(bare[end:], part)
		if i < 0 {
			return "", false
		}
		if start < 0 {
			start = end + i
		}
		end += i + len(part)
	}
	if start < 0 {
		return "", false
	}
	_, size := utf8.DecodeRuneInString(source[offsets[end-1]:])
	return source[offsets[start] : offsets[end-1]+size], true
}

// features returns the terms of text and its pairs of adjacent terms.
func features(text string) map[[2]string]bool {
	set := map[[2]string]bool{}
	previous := ""
	for _, term := range terms(text) {
		set[[2]string{"", term}], set[[2]string{previous, term}] = true, true
		previous = term
	}
	return set
}

// bestPassage returns the sentence of source that shares most with about, and
// how much that is. A very short one runs on into the lines after it.
func bestPassage(source, about string) (string, int) {
	wanted := features(about)
	best, most, start := "", -1, 0
	for _, stop := range append(patterns().passageBreak.get().FindAllStringIndex(source, -1), []int{0, len(source)}) {
		passage := strings.TrimSpace(source[start:stop[1]])
		if stop[1] < len(source) && isTerm(passage) {
			continue
		}
		start = stop[1]
		shared := 0
		for feature := range features(passage) {
			if wanted[feature] {
				shared++
			}
		}
		if shared > most && passage != "" {
			best, most = passage, shared
		}
	}
	if utf8.RuneCountInString(best) > maxPassage {
		best = best[:len(best)-len(lastRunes(best, utf8.RuneCountInString(best)-maxPassage))]
	}
	return best, most
}

// closest returns the source that best matches about.
func closest(sources []Source, about string) Source {
	best, most := sources[0], -1
	for _, s := range sources {
		if _, shared := bestPassage(s.Text, about); shared > most {
			best, most = s, shared
		}
	}
	return best
}

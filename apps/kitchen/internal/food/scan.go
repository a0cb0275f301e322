package food

import (
	"slices"
	"unicode/utf8"
)

// trie holds every name that is looked for in running text. Node 0 stands for none.
type trie struct {
	first [1 << 16]uint16 // the node for each first rune
	nodes []node
	folds *folding
}

type node struct {
	r              rune
	child, sibling uint16
	ends           bool
	food           *Food // nil for a look-alike
}

func newTrie() *trie { return &trie{nodes: make([]node, 1, 1<<14), folds: folds()} }

// next returns the node that follows at by r, where at 0 is the start of a name.
func (t *trie) next(at uint16, r rune) uint16 {
	if at == 0 {
		if int(r) < len(t.first) {
			return t.first[r]
		}
		return 0
	}
	n := t.nodes[at].child
	for n != 0 && t.nodes[n].r != r {
		n = t.nodes[n].sibling
	}
	return n
}

func (t *trie) add(name string, f *Food, replace bool) {
	var at uint16
	for _, r := range name {
		n := t.next(at, r)
		if n == 0 {
			n = uint16(len(t.nodes))
			t.nodes = append(t.nodes, node{r: r})
			if at == 0 {
				t.first[r] = n
			} else {
				t.nodes[n].sibling, t.nodes[at].child = t.nodes[at].child, n
			}
		}
		at = n
	}
	if replace || !t.nodes[at].ends {
		t.nodes[at].ends, t.nodes[at].food = true, f
	}
}

// Match is a food named in a text.
type Match struct {
	Start, End int // byte offsets in the text
	Food       *Food
}

// Scan returns the foods that text names, in order. Where names overlap it takes the reading that covers the most
// text with the fewest names, so 花生油 is one food, 葱花生 is 葱 and 花生, and neither 鱼香 nor "nutmeg" holds a shorter one.
func Scan(text string) []Match {
	t := loaded().trie
	var found, overlapping []Match
	reach, inWord := 0, false
	for i, r := range text {
		r = t.folds.inName(r)
		wasInWord := inWord
		if inWord = isLatin(r); inWord && wasInWord || t.next(0, r) == 0 {
			continue
		}
		if i >= reach {
			found, overlapping = appendBest(found, overlapping), overlapping[:0]
		}
		n := len(overlapping)
		if overlapping = t.appendNames(overlapping, text, i); len(overlapping) > n {
			slices.Reverse(overlapping[n:])
			reach = max(reach, overlapping[n].End)
		}
	}
	return appendBest(found, overlapping)
}

// appendNames appends each name that starts at text[start], shortest first.
func (t *trie) appendNames(names []Match, text string, start int) []Match {
	var at uint16
	var last rune
	for i := start; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		r, i = t.folds.inName(r), i+size
		if r == ' ' && last == ' ' {
			continue
		}
		if at, last = t.next(at, r), r; at == 0 {
			break
		}
		if t.nodes[at].ends {
			if after, _ := utf8.DecodeRuneInString(text[i:]); !isLatin(r) || !isLatin(t.folds.of(after)) {
				names = append(names, Match{start, i, t.nodes[at].food})
			}
		}
	}
	return names
}

// appendBest appends the foods of the best reading of names, which are ordered by start and then longest first.
func appendBest(found, names []Match) []Match {
	// best[i] is the score of the best reading of names[i:], and after[i] the first name clear of names[i].
	var small [2][16]int
	best := append(small[0][:0], make([]int, len(names)+1)...)
	after := append(small[1][:0], make([]int, len(names))...)
	with := func(i int) int { return 4*(names[i].End-names[i].Start) - 1 + best[after[i]] }
	for i := len(names) - 1; i >= 0; i-- {
		after[i] = i + 1
		for after[i] < len(names) && names[after[i]].Start < names[i].End {
			after[i]++
		}
		best[i] = max(with(i), best[i+1])
	}
	for i := 0; i < len(names); {
		if with(i) < best[i] {
			i++
			continue
		}
		if names[i].Food != nil {
			found = append(found, names[i])
		}
		i = after[i]
	}
	return found
}

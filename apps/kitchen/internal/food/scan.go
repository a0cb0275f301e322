package food

import (
	"slices"
	"unicode/utf8"
)

// A usage says where a name of the table is looked for.
type usage uint8

const (
	everywhere usage = iota
	// An idiom holds a food's name and is no food in conversation, but may be one in a recipe: "cold turkey", 下奶.
	idiom
	// A foreign name is in a language that Kaopu does not otherwise read. It serves only to find allergens.
	foreign
	// A household good is found only on request.
	good
)

// trie holds every name that is looked for in running text. Node 0 stands for none.
type trie struct {
	first [1 << 16]uint32 // the node for each first rune
	nodes []node
}

type node struct {
	r              rune
	child, sibling uint32
	ends           bool
	usage          usage
	food           *Food // nil for a look-alike
}

func newTrie() *trie { return &trie{nodes: make([]node, 1, 1<<15)} }

// next returns the node that follows at by r, where at 0 is the start of a name.
func (t *trie) next(at uint32, r rune) uint32 {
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

func (t *trie) add(name string, f *Food, u usage, replace bool) {
	var at uint32
	for _, r := range name {
		n := t.next(at, r)
		if n == 0 {
			n = uint32(len(t.nodes))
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
		t.nodes[at].ends, t.nodes[at].food, t.nodes[at].usage = true, f, u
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
	return slices.DeleteFunc(ScanGoods(text), func(m Match) bool { return m.Food.Category == Household })
}

// ScanGoods is [Scan] that also finds household goods.
func ScanGoods(text string) []Match { return scanner{uses: 1<<idiom | 1<<good}.scan(text) }

// ScanAnyLanguage is [Scan] that also knows the main allergens by their names in other languages.
func ScanAnyLanguage(text string) []Match { return scanner{uses: 1<<idiom | 1<<foreign}.scan(text) }

// scanWarily is [Scan] for checking a text against an exclusion. It also knows foreign names, it lets no idiom hide a
// food, and where two readings are equally good it returns the foods of both, so its matches may overlap.
func scanWarily(text string) []Match {
	return scanner{uses: 1 << foreign, allReadings: true}.scan(text)
}

type scanner struct {
	uses        uint8 // a bit for each usage that is looked for, besides everywhere
	allReadings bool
}

func (s scanner) scan(text string) []Match {
	t := loaded().trie
	var found, overlapping []Match
	reach, within := 0, false
	for i, r := range text {
		if r = foldInName(r); r == 0 {
			continue
		}
		wasWithin := within
		if within = inWord(r); within && wasWithin || t.next(0, r) == 0 {
			continue
		}
		if i >= reach {
			found, overlapping = s.appendBest(found, overlapping), overlapping[:0]
		}
		n := len(overlapping)
		if overlapping = s.appendNames(overlapping, t, text, i); len(overlapping) > n {
			slices.Reverse(overlapping[n:])
			reach = max(reach, overlapping[n].End)
		}
	}
	return s.appendBest(found, overlapping)
}

// appendNames appends each name that starts at text[start], shortest first.
func (s scanner) appendNames(names []Match, t *trie, text string, start int) []Match {
	var at uint32
	var last rune
	first := len(names)
	for i := start; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		r, i = foldInName(r), i+size
		if r == 0 || r == ' ' && last == ' ' {
			continue
		}
		// When checking, a name does not run over a line's end: "peanut\nbutter" is two foods.
		if at, last = t.next(at, r), r; at == 0 || s.allReadings && text[i-1] == '\n' {
			break
		}
		if n := &t.nodes[at]; n.ends && (n.usage == everywhere || s.uses&(1<<n.usage) != 0) && (!inWord(r) || !continuesWord(text[i:])) {
			names = append(names, Match{start, i, n.food})
		}
	}
	// A check reads the product word by itself, since the 蛋白 of 虾仁蛋白 may be egg white.
	if n := len(names); n > first && !s.allReadings && names[n-1].Food != nil {
		if longest, more := names[n-1], productWordAt(text[names[n-1].End:]); more > 0 {
			names = append(names, Match{start, longest.End + more, longest.Food})
		}
	}
	return names
}

func continuesWord(rest string) bool {
	for _, r := range rest {
		if r = foldInName(r); r != 0 {
			return inWord(r)
		}
	}
	return false
}

// appendBest appends the foods of the best reading of names, which are ordered by start and then longest first.
func (s scanner) appendBest(found, names []Match) []Match {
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
	// open[i] says that a best reading goes on at names[i].
	var few [17]bool
	open := append(few[:0], make([]bool, len(names)+1)...)
	open[0] = true
	for i, name := range names {
		if !open[i] {
			continue
		}
		taken := with(i) == best[i]
		if taken {
			open[after[i]] = true
		}
		if taken && name.Food != nil {
			found = append(found, name)
		}
		if !taken || s.allReadings && best[i+1] == best[i] {
			open[i+1] = true
		}
	}
	return found
}

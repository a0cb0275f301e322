package food

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Contents is what a text holds. Compute it once, and test it against any number of exclusions.
// The zero Contents holds nothing.
type Contents struct {
	holds holdings
	texts []string
}

// ContentsOf scans texts, and keeps them for exclusions outside the table. A food counts wherever it is named, also in
// "不放花生", but in "peanut-free" it is only something to check the label for.
func ContentsOf(texts ...string) Contents {
	c := Contents{texts: texts}
	for _, text := range texts {
		for _, m := range scanContents(text) {
			c.holds.merge(&m.Food.holds)
		}
	}
	return c
}

// Verdict says whether something holds an excluded food. Verdicts are ordered.
type Verdict int

// The verdicts.
const (
	No         Verdict = iota
	CheckLabel         // unspecified oil, or a product said to be free of the food: keep the dish and say so
	MayContain         // a compound that often hides the food: rules a dish out for an allergy
	Contains
)

// Exclusion is a food, group or diet that must be kept out of a meal. The zero Exclusion keeps nothing out.
type Exclusion struct {
	Food *Food // nil for a food outside the table, which is matched by its name

	banned set
	spared set    // the exceptions, see [Narrow]
	name   string // as given, outside the table
	stem   string // what is looked for, outside the table
}

// Exclude returns the exclusion of a food (花生), a group (海鲜), a diet (素食, halal) or any other name.
// A medical condition stands for the food that it rules out, so "coeliac" excludes gluten.
// A name outside the table also excludes the foods within it, so "raw onions" keeps out every onion.
func Exclude(name string) Exclusion {
	e := Exclusion{Food: Lookup(name)}
	if e.Food == nil {
		e.Food = loaded().foreign[key(name)]
	}
	if e.Food != nil {
		if e.Food.Medical {
			e.Food = e.Food.Bans[0]
		}
		e.ban(e.Food)
		return e
	}
	if class, spared := Narrowed(name); class != nil {
		e.name = strings.TrimSpace(name)
		for _, f := range spared {
			e.spared.add(f.index)
		}
		e.ban(class)
		return e
	}
	e.name, e.stem = strings.TrimSpace(name), key(name)
	for _, ending := range []string{"ies", "es", "s", "y"} {
		if stem, ok := strings.CutSuffix(e.stem, ending); ok && len(stem) > 2 {
			e.stem = stem
			break
		}
	}
	for _, m := range scanWarily(name) {
		e.ban(m.Food)
	}
	return e
}

func (e *Exclusion) ban(f *Food) {
	if f.Bans == nil {
		e.banned.add(f.index)
	}
	for _, g := range slices.Concat(f.Bans, f.within) {
		e.ban(g)
	}
}

// Name returns the plain name in lang, or the name as given for a food outside the table.
func (e Exclusion) Name(lang string) string {
	if e.Food == nil {
		return e.name
	}
	return e.Food.Name(lang)
}

// In tests c. For a food in the table it compares a few words of memory; for any other it reads the texts again.
func (e Exclusion) In(c Contents) Verdict {
	if e.spared != (set{}) {
		worst := No
		for _, text := range c.texts {
			for _, hit := range e.Find(text) {
				worst = max(worst, hit.Verdict)
			}
		}
		return worst
	}
	if e.stem != "" {
		for _, text := range c.texts {
			if start, _ := e.findName(text, 0); start >= 0 {
				return Contains
			}
		}
	}
	return c.holds.verdict(&e.banned)
}

func (h *holdings) verdict(banned *set) Verdict {
	switch {
	case h.has.meets(banned):
		return Contains
	case h.may.meets(banned):
		return MayContain
	case h.label.meets(banned):
		return CheckLabel
	}
	return No
}

// Hit is a place where a text holds, or may hold, an excluded food.
type Hit struct {
	Start, End int // byte offsets in the text
	Verdict    Verdict
}

// Find returns every place where text holds or may hold the food, in order. The worst of them is the verdict of In.
func (e Exclusion) Find(text string) []Hit {
	var hits []Hit
	start, end := e.findName(text, 0)
	addNames := func(before int) {
		for ; start >= 0 && start < before; start, end = e.findName(text, end) {
			hits = append(hits, Hit{start, end, Contains})
		}
	}
	for _, m := range scanContents(text) {
		if v := m.Food.holds.verdict(&e.banned); v != No && !e.spares(m.Food) {
			addNames(m.Start + 1)
			hits = append(hits, Hit{m.Start, m.End, v})
		}
	}
	addNames(len(text))
	return hits
}

// findName returns the first place from text[from] on where the stem stands, or -1. An English stem must be a whole
// word, give or take its ending.
func (e *Exclusion) findName(text string, from int) (start, end int) {
	if e.stem == "" {
		return -1, -1
	}
	first, _ := utf8.DecodeRuneInString(e.stem)
	var last rune
	for i, r := range text[from:] {
		r = foldInName(r)
		if r == first && (!isLatin(r) || !isLatin(last)) {
			if n := e.nameLength(text[from+i:]); n > 0 {
				return from + i, from + i + n
			}
		}
		last = r
	}
	return -1, -1
}

// nameLength returns the length of the name at the start of text, or 0.
func (e *Exclusion) nameLength(text string) int {
	n := prefixLength(text, e.stem)
	if n == 0 || !isLatin(rune(e.stem[len(e.stem)-1])) {
		return n
	}
	rest := strings.TrimLeftFunc(text[n:], func(r rune) bool { return isLatin(foldInName(r)) })
	switch key(text[n : len(text)-len(rest)]) {
	case "", "e", "s", "es", "y", "ie", "ies":
		return len(text) - len(rest)
	}
	return 0
}

package food

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

//go:embed table/*.txt
var tableFiles embed.FS

//go:embed foreign.txt
var foreignFile string

// set is a set of foods, by index.
type set [20]uint64

func (s *set) add(i int)      { s[i/64] |= 1 << (i % 64) }
func (s *set) has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

func (s *set) merge(t *set) {
	for i := range s {
		s[i] |= t[i]
	}
}

func (s *set) meets(t *set) bool {
	for i := range s {
		if s[i]&t[i] != 0 {
			return true
		}
	}
	return false
}

// holdings are the foods that something has, may have, and would have to name on its label.
type holdings struct{ has, may, label set }

func (h *holdings) merge(g *holdings) {
	h.has.merge(&g.has)
	h.may.merge(&g.may)
	h.label.merge(&g.label)
}

type table struct {
	foods []*Food
	names map[string]*Food // by key, without plurals
	trie  *trie

	foreign    map[string]*Food
	identities map[string]identity
}

var loaded = sync.OnceValue(load)

// load panics on a table that contradicts itself, which any test of this package shows.
func load() *table {
	t := &table{names: make(map[string]*Food, 4096), trie: newTrie(), foreign: map[string]*Food{}, identities: map[string]identity{}}
	var facts []string
	paths, _ := fs.Glob(tableFiles, "table/*.txt")
	for _, path := range paths {
		text, _ := tableFiles.ReadFile(path)
		facts = append(facts, t.read(string(text))...)
	}
	t.readIdentities()
	t.readForeign()
	link(t, facts)
	return t
}

// read adds the foods of one file, and returns the facts of each.
func (t *table) read(text string) (facts []string) {
	var category, shared string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			category, shared, _ = strings.Cut(line[1:], "]")
			continue
		}
		columns := strings.Split(line, "|")
		en, zh := strings.Split(strings.TrimSpace(columns[0]), ", "), strings.Fields(columns[1])
		var f *Food
		use := map[string]usage{"idiom": idiom, string(Household): good}[category]
		if category != "none" && use != idiom {
			f = &Food{En: en[0], Zh: zh[0], Category: Category(category), index: len(t.foods)}
			t.foods, facts = append(t.foods, f), append(facts, shared+";"+columns[2])
		}
		for _, name := range append(en, zh...) {
			t.addName(name, f, use)
		}
	}
	return facts
}

// readForeign adds the names of allergens in other languages.
func (t *table) readForeign() {
	for line := range strings.Lines(foreignFile) {
		if line[0] == '#' {
			continue
		}
		plain, names, _ := strings.Cut(strings.TrimSpace(line), ": ")
		for name := range strings.SplitSeq(names, ", ") {
			t.addName(key(name), t.named(plain), foreign)
		}
	}
}

func (t *table) named(name string) *Food {
	if t.names[name] == nil {
		panic(fmt.Sprintf("food table: %q is referred to, but has no row", name))
	}
	return t.names[name]
}

func (t *table) addName(name string, f *Food, u usage) {
	name, alone := strings.CutPrefix(name, "~")
	if other := t.names[name]; other != nil {
		panic(fmt.Sprintf("food table: %q is also a name of %s", name, other.En))
	}
	if f != nil && f.Category == Household {
		u = good
	}
	if u == foreign {
		t.foreign[name], t.foreign[name+"s"] = f, f
	} else {
		t.names[name] = f
	}
	if alone {
		return
	}
	t.trie.add(name, f, u, true)
	forms := []string{name}
	if first, second, _ := strings.Cut(name, " "); f != nil && u == everywhere && len(first) > 2 && len(second) > 2 && !strings.Contains(second, " ") {
		// People close up a name of two words: "peanutbutter", "fishcake".
		forms = append(forms, first+second)
		t.trie.add(first+second, f, u, false)
	}
	for _, form := range forms {
		if plural := pluralOf(form); plural != "" {
			t.trie.add(plural, f, u, false)
		}
		if strings.HasSuffix(form, "o") {
			t.trie.add(form+"s", f, u, false)
		}
	}
}

// pluralOf returns the regular plural of an English name, or "".
func pluralOf(name string) string {
	switch last := name[len(name)-1]; {
	case !isLatin(rune(last)), last == 's' && !strings.HasSuffix(name, "ss"):
		return ""
	case last == 'y' && len(name) > 1 && !strings.Contains("aeou", name[len(name)-2:len(name)-1]):
		return name[:len(name)-1] + "ies"
	case strings.Contains("osx", string(last)), strings.HasSuffix(name, "ch"), strings.HasSuffix(name, "sh"):
		return name + "es"
	}
	return name + "s"
}

package food

import (
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"sync"
)

//go:embed table/*.txt
var tableFiles embed.FS

// set is a set of foods, by index.
type set [14]uint64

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
}

var loaded = sync.OnceValue(load)

// load panics on a table that contradicts itself, which any test of this package shows.
func load() *table {
	t := &table{names: make(map[string]*Food, 4096), trie: newTrie()}
	var facts []string
	paths, _ := fs.Glob(tableFiles, "table/*.txt")
	for _, path := range paths {
		text, _ := tableFiles.ReadFile(path)
		facts = append(facts, t.read(string(text))...)
	}
	l := linker{t, facts, make([]bool, len(facts)), nil}
	for _, f := range t.foods {
		l.link(f)
	}
	l.widen()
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
		if category != "none" {
			f = &Food{En: en[0], Zh: zh[0], Category: Category(category), index: len(t.foods)}
			t.foods, facts = append(t.foods, f), append(facts, shared+";"+columns[2])
		}
		for _, name := range append(en, zh...) {
			t.addName(name, f)
		}
	}
	return facts
}

func (t *table) addName(name string, f *Food) {
	name, alone := strings.CutPrefix(name, "~")
	if other := t.names[name]; other != nil {
		panic(fmt.Sprintf("food table: %q is also a name of %s", name, other.En))
	}
	t.names[name] = f
	if alone {
		return
	}
	t.trie.add(name, f, true)
	if plural := pluralOf(name); plural != "" {
		t.trie.add(plural, f, false)
	}
	if strings.HasSuffix(name, "o") {
		t.trie.add(name+"s", f, false)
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

// linker works out what follows from the facts.
type linker struct {
	*table
	facts  []string
	linked []bool
	wide   []*Food
}

func (l *linker) link(f *Food) *Food {
	if l.linked[f.index] {
		return f
	}
	l.linked[f.index] = true
	f.kindOf.add(f.index)
	f.holds.has.add(f.index)
	pure := strings.Contains(l.facts[f.index], "pure")
	for fact := range strings.SplitSeq(l.facts[f.index], ";") {
		switch verb, names, _ := strings.Cut(strings.TrimSpace(fact), " "); {
		case names != "":
			for name := range strings.SplitSeq(names, ", ") {
				if l.names[name] == nil {
					panic(fmt.Sprintf("food table: %s %s %q, which is not in the table", f.En, verb, name))
				}
				l.relate(f, verb, l.names[name], pure)
			}
		case verb == "home":
			f.AtHome = true
		case verb == "wide":
			l.wide = append(l.wide, f)
		case strings.HasSuffix(verb, "g"):
			f.Grams, _ = strconv.Atoi(strings.TrimSuffix(verb, "g"))
		}
	}
	return f
}

func (l *linker) relate(f *Food, verb string, g *Food, pure bool) {
	switch verb {
	case "is":
		f.kindOf.merge(&l.link(g).kindOf)
		f.holds.has.merge(&g.holds.has)
		if !pure {
			f.holds.merge(&g.holds)
		}
	case "has":
		f.holds.merge(&l.link(g).holds)
	case "may":
		f.holds.may.merge(&l.link(g).holds.has)
		f.holds.may.merge(&g.holds.may)
	case "label":
		f.holds.label.merge(&l.link(g).holds.has)
	case "or":
		f.standIns = append(f.standIns, g)
	case "bans":
		f.Bans = append(f.Bans, g)
	default:
		panic(fmt.Sprintf("food table: %s has the unknown fact %q", f.En, verb))
	}
}

// widen lets "nuts" be walnuts. It runs last, so that almonds do not inherit the doubt.
func (l *linker) widen() {
	for _, wide := range l.wide {
		for _, f := range l.foods {
			if f.Is(wide) {
				wide.holds.may.add(f.index)
			}
		}
	}
}

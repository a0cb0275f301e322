package food

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed identities.txt
var identitiesFile string

// An identity is one thing to keep in stock. Several can share a row of the table, as whole and skim milk do.
type identity struct {
	name    string
	variety bool // it was declared to be a kind that another kind will not replace
}

// readIdentities learns which names mean the same stock, and adds those that the table lacks.
func (t *table) readIdentities() {
	for _, f := range t.foods {
		t.identities[f.En], t.identities[f.Zh] = identity{name: f.En}, identity{name: f.En}
	}
	for line := range strings.Lines(identitiesFile) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		for group := range strings.SplitSeq(line, " | ") {
			names := strings.Split(group, ", ")
			f := t.names[names[0]]
			if f == nil {
				panic(fmt.Sprintf("food identities: %q is not in the table", names[0]))
			}
			same := identity{names[0], names[0] != f.En}
			for _, name := range names {
				if t.names[name] != f {
					t.addName(name, f, everywhere)
				}
				t.identities[name] = same
			}
		}
	}
}

// identityOf returns the identity of a name of the table, in the singular or the plural.
func (t *table) identityOf(name string) identity {
	for _, form := range []string{name, singular(name), strings.TrimSuffix(name, "s"), strings.TrimSuffix(name, "es")} {
		if same, ok := t.identities[form]; ok {
			return same
		}
	}
	return identity{name: singular(name)}
}

// singular drops a regular English plural ending. The result need not be a word: "cookie" and "cookies" both give "cooky".
func singular(name string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"ie", "y"}, {"oes", "o"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"}, {"sses", "ss"}, {"ss", "ss"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(name, ending[0]); ok && len(stem) > 1 {
			return stem + ending[1]
		}
	}
	return name
}

// Identity returns a text that is equal for two names only if they are the same stock. Synonyms, plurals, scripts and the
// two languages agree: 番茄, 西红柿 and "Tomatoes". Kinds of a food differ: whole milk and skim milk, basmati and rice,
// frozen peas and peas. It is for comparing, and may change between versions, so it is neither shown nor stored.
func Identity(name string) string {
	t, name := loaded(), key(name)
	if t.names[name] != nil {
		return t.identityOf(name).name
	}
	var parts []string
	done := 0
	for _, m := range ScanGoods(name) {
		parts, done = append(parts, name[done:m.Start], t.identityOf(name[m.Start:m.End]).name), m.End
	}
	return strings.Join(strings.Fields(strings.Join(append(parts, singular(name[done:])), " ")), " ")
}

// Variety returns the kind of f that name asks for, such as "skim milk" for 脱脂牛奶, or "" if it asks for none.
func Variety(name string, f *Food) string {
	name = key(name)
	for _, m := range Scan(name) {
		if same := loaded().identityOf(name[m.Start:m.End]); same.variety && m.Food == f {
			return same.name
		}
	}
	return ""
}

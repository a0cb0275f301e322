package food

import (
	"fmt"
	"strconv"
	"strings"
)

// A fact is one statement of the table about a food, such as "has peanut". The table's first file explains the verbs.
type fact struct {
	verb   string
	object *Food
}

// linker works out what follows from the facts.
type linker struct {
	foods      []*Food
	facts      [][]fact // by food
	wide, pure set
	// The foods whose kinds, and whose holdings, have been worked out.
	classified, filled set
}

// link reads each food's facts and sets all that follows from them.
func link(t *table, written []string) {
	l := linker{foods: t.foods, facts: make([][]fact, len(t.foods))}
	for _, f := range t.foods {
		l.read(t, f, written[f.index])
	}
	for _, f := range t.foods {
		l.classify(f)
	}
	for _, f := range t.foods {
		l.fill(f)
	}
	// "Nuts" may be walnuts. This comes last, so that almonds do not inherit the doubt.
	for _, f := range t.foods {
		l.addKinds(&f.holds.may, f)
	}
}

func (l *linker) read(t *table, f *Food, written string) {
	for statement := range strings.SplitSeq(written, ";") {
		switch verb, names, _ := strings.Cut(strings.TrimSpace(statement), " "); {
		case names != "":
			for name := range strings.SplitSeq(names, ", ") {
				l.facts[f.index] = append(l.facts[f.index], fact{verb, t.named(name)})
			}
		case verb == "home":
			f.AtHome = true
		case verb == "medical":
			f.Medical = true
		case verb == "wide":
			l.wide.add(f.index)
		case verb == "pure":
			l.pure.add(f.index)
		case strings.HasSuffix(verb, "g"):
			f.Grams, _ = strconv.Atoi(strings.TrimSuffix(verb, "g"))
		}
	}
}

// classify sets what f is a kind of.
func (l *linker) classify(f *Food) *Food {
	if !l.classified.has(f.index) {
		l.classified.add(f.index)
		f.kindOf.add(f.index)
		for _, fact := range l.facts[f.index] {
			if fact.verb == "is" {
				f.kindOf.merge(&l.classify(fact.object).kindOf)
			}
		}
	}
	return f
}

// addKinds adds to s all that a wide name may stand for.
func (l *linker) addKinds(s *set, wide *Food) {
	if !l.wide.has(wide.index) {
		return
	}
	for _, f := range l.foods {
		if f.Is(wide) {
			s.add(f.index)
		}
	}
	for _, fact := range l.facts[wide.index] {
		if fact.verb == "covers" {
			s.add(fact.object.index)
		}
	}
}

// fill sets what f holds.
func (l *linker) fill(f *Food) *Food {
	if l.filled.has(f.index) {
		return f
	}
	l.filled.add(f.index)
	f.holds.has.add(f.index)
	for _, fact := range l.facts[f.index] {
		if fact.verb == "is" || fact.verb == "has" {
			f.madeFrom = append(f.madeFrom, fact.object)
		}
		switch g := fact.object; fact.verb {
		case "is":
			if f.holds.has.merge(&l.fill(g).holds.has); !l.pure.has(f.index) {
				f.holds.merge(&g.holds)
			}
		case "has":
			f.holds.merge(&l.fill(g).holds)
		case "may":
			f.holds.may.merge(&l.fill(g).holds.has)
			f.holds.may.merge(&g.holds.may)
			l.addKinds(&f.holds.may, g)
		case "label":
			f.holds.label.merge(&l.fill(g).holds.has)
		case "or":
			f.standIns = append(f.standIns, g)
		case "within":
			f.within = append(f.within, g)
		case "bans":
			f.Bans = append(f.Bans, g)
		case "covers":
		default:
			panic(fmt.Sprintf("food table: %s has the unknown fact %q", f.En, fact.verb))
		}
	}
	return f
}

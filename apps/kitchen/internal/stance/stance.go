// Package stance reads which foods a message plainly refuses or wants. It is the net under whatever understands the
// rest of the message: a food that it cannot class is reported as such, and is never taken for a wish.
package stance

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// The kinds of clause that the examples teach.
const (
	Refuse   = "refuse"
	Allergy  = "allergy"
	RefuseIt = "refuse-it" // "none of that", about the food of the clause before
	Allow    = "allow"
	Want     = "want"
	Like     = "like"
	Remark   = "remark" // about a food, with no stance
	Aside    = "aside"  // asks for nothing
)

//go:embed examples
var examples embed.FS

// Examples returns the example files, for a model that also learns other kinds.
func Examples() []string { return ReadExamples(examples) }

// ReadExamples returns the contents of the files in the folder "examples" of embedded files.
func ReadExamples(files embed.FS) (contents []string) {
	paths, _ := fs.Glob(files, "examples/*.txt") // The pattern is valid, and an embedded file can always be read.
	for _, path := range paths {
		data, _ := files.ReadFile(path)
		contents = append(contents, string(data))
	}
	return contents
}

// elsewhere teaches the model what surrounds a stance, so that it does not take those words for part of one.
//
//go:embed elsewhere.txt
var elsewhere string

var model = sync.OnceValue(func() *intent.Model { return intent.MustLearn(append(Examples(), elsewhere)...) })

// A Refusal is a food, group or diet that must stay out.
type Refusal struct {
	Food    string // for food.Exclude
	Allergy bool   // or an intolerance, or another medical condition
	// On holds the days that it is said of, in a message that also names others. It is nil if it may hold for any.
	On []civil.Date
}

// A Reading classes the foods of a message. A food of the table has its plain name in the message's language.
type Reading struct {
	Refused   []Refusal
	Wanted    []string
	Allowed   []string // said to be fine, which lifts an earlier refusal and is no wish
	Unclassed []string
	// SpeaksOfAllergy reports that an allergy is stated, whether or not its food was found.
	SpeaksOfAllergy bool

	statement *statement
	standIns  []standIn
}

// Allergic reports whether a name is, or holds, a food that the message states an allergy to.
func (r Reading) Allergic(name string) bool {
	return slices.ContainsFunc(r.Refused, func(f Refusal) bool {
		return f.Allergy && food.ExcludeAllergen(f.Food).In(food.ContentsOf(name)) == food.Contains
	})
}

// Read classes every food that a message names, in time linear in its length. titles are those of the household's recipes.
func Read(message string, today civil.Date, titles ...string) Reading {
	return read(message, today, inMessage, titles...)
}

// ReadFollowUp is [Read] for the message directly after one that speaks of an allergy, which it may carry on.
func ReadFollowUp(message string, today civil.Date, titles ...string) Reading {
	return read(message, today, inFollowUp, titles...)
}

func read(message string, today civil.Date, in setting, titles ...string) Reading {
	m := mention.Find(message, today, mention.Names{Dishes: titles})
	clauses := model().Read(m.Text, m.Marks())
	return combine(readStatement(m, clauses, in), clauses)
}

// Of classes the foods of a message that was split by a model which has learnt [Examples].
func Of(m mention.Message, clauses []intent.Clause) Reading {
	return combine(readStatement(m, clauses, inMessage), clauses)
}

// combine takes each food's stance from the classifier, unless the words around it overrule that.
func combine(st *statement, clauses []intent.Clause) Reading {
	m, r := st.Message, Reading{SpeaksOfAllergy: st.stated, statement: st}
	days := map[civil.Date]bool{}
	for _, x := range m.Mentions {
		for _, day := range x.Dates {
			days[day] = true
		}
	}
	on := map[*named][]civil.Date{}
	for i, c := range clauses {
		kind := KindOf(clauses, i)
		if kind == Allergy && (st.inQuestion(c.Start) || !st.worded && !likeAnExample(c)) {
			kind = Remark
		}
		own := daysOf(m, clauses, i)
		if len(own) == len(days) {
			own = nil
		}
		for _, s := range c.Slots {
			foods := st.foodsIn(s.Start, s.End)
			for _, f := range foods {
				on[f] = own
			}
			switch overruled := slices.ContainsFunc(foods, st.overrules); {
			case overruled && s.Mark >= 0 && len(foods) == 1:
			case overruled, s.Mark < 0 && kind == Allergy && BesideAllergy(m, s), st.inQuestion(s.Start), slices.ContainsFunc(foods, (*named).doubted):
				r.add(m, s, Remark, own)
			default:
				r.add(m, s, kind, own)
			}
		}
	}
	for _, f := range st.foods {
		if st.overrules(f) && len(clauses) > 0 && clauses[0].Start < f.End && f.Start < clauses[len(clauses)-1].End {
			r.addNamed(st, f, on[f])
		}
	}
	r.Wanted, r.Allowed = slices.DeleteFunc(r.Wanted, r.refuses), slices.DeleteFunc(r.Allowed, r.refuses)
	r.Unclassed = slices.DeleteFunc(r.Unclassed, func(name string) bool {
		return r.refuses(name) || slices.Contains(r.Wanted, name) || slices.Contains(r.Allowed, name)
	})
	return r
}

// refuses reports whether a food is refused on every day.
func (r *Reading) refuses(name string) bool {
	return slices.ContainsFunc(r.Refused, func(f Refusal) bool { return f.Food == name && f.On == nil })
}

// KindOf returns the stance of clauses[i] towards its foods: Refuse, Allergy, Allow, Want or Like, or else Remark.
// Leaving a food out is safe and serving it is not, so a refusal may hold words that no example has, and a wish may not.
func KindOf(clauses []intent.Clause, i int) string {
	c := clauses[i]
	if i+1 < len(clauses) && clauses[i+1].Kind == RefuseIt && c.Kind != Allergy && mostlyKnown(clauses[i+1]) {
		return Refuse
	}
	switch c.Kind {
	case Refuse, Allergy:
		if mostlyKnown(c) && !closeTo(c, Allow, Want, Like) {
			return c.Kind
		}
	case Allow, Want, Like:
		// Strange words before or after a wish may turn it round: "I want shrimp, nowhere near my plate".
		strange := func(c intent.Clause) bool {
			return len(c.Unknown) > 0 || c.NewPairs > 1 && (c.Kind == Aside || c.NewPairs >= c.Words)
		}
		before := i > 0 && c.Pause == intent.NoPause && strange(clauses[i-1])
		after := i+1 < len(clauses) && strange(clauses[i+1]) && (clauses[i+1].Pause == intent.NoPause || !mostlyKnown(clauses[i+1]))
		bare := c.Words == len(c.Slots) && !slices.ContainsFunc(c.Slots, func(s intent.Slot) bool { return s.Name != mention.Food })
		if !bare && len(c.Unknown) == 0 && c.NewPairs <= 2 && !closeTo(c, Refuse, Allergy) && !before && !after && !listRunsOn(clauses, i) {
			return c.Kind
		}
	}
	return Remark
}

// listRunsOn reports whether a list of foods runs on into a refusal, so that nothing shows where the wish ends.
func listRunsOn(clauses []intent.Clause, i int) bool {
	if i+1 == len(clauses) || len(clauses[i].Slots) < 2 || len(clauses[i+1].Slots) == 0 {
		return false
	}
	c, next := clauses[i], clauses[i+1]
	last, first := c.Slots[len(c.Slots)-1], next.Slots[0]
	return (next.Kind == Refuse || next.Kind == Allergy) && next.Pause < intent.Comma &&
		last.Name == mention.Food && last.End == c.End && first.Name == mention.Food && first.Start == next.Start
}

// likeAnExample reports whether examples hold all of a clause's words, with no open slot to take in strange ones.
func likeAnExample(c intent.Clause) bool {
	return len(c.Unknown) == 0 && !slices.ContainsFunc(c.Slots, func(s intent.Slot) bool { return s.Mark < 0 })
}

func mostlyKnown(c intent.Clause) bool { return 2*c.Known > c.Words }

func closeTo(c intent.Clause, kinds ...string) bool {
	return slices.ContainsFunc(c.Others, func(r intent.Rival) bool { return r.Distance < intent.CloseCall && slices.Contains(kinds, r.Kind) })
}

// daysOf returns the days of a clause, or else those of a clause that it runs on from or into.
func daysOf(m mention.Message, clauses []intent.Clause, i int) (days []civil.Date) {
	near := []int{i}
	for j := i; j > 0 && j > i-3 && clauses[j].Pause == intent.NoPause; j-- {
		near = append(near, j-1)
	}
	if i+1 < len(clauses) && clauses[i+1].Pause == intent.NoPause {
		near = append(near, i+1)
	}
	for _, j := range near {
		if j != i && clauses[j].Kind == Remark {
			continue
		}
		for _, s := range clauses[j].Slots {
			if s.Mark >= 0 {
				days = append(days, m.Mentions[s.Mark].Dates...)
			}
		}
		if days != nil && clauses[j].Kind != Remark {
			slices.SortFunc(days, civil.Date.Compare)
			return slices.Compact(days)
		}
		days = nil
	}
	return nil
}

func (r *Reading) add(m mention.Message, s intent.Slot, kind string, on []civil.Date) {
	kind = InRole(kind, s.Role)
	refuses := kind == Refuse || kind == Allergy
	if s.Mark < 0 {
		if name := m.Original(s.Start, s.End); refuses && IsName(name, s) && !isEveryday(m.Text[s.Start:s.End]) {
			r.refuse(Refusal{name, kind == Allergy, on})
		}
		for _, f := range food.Scan(m.Text[s.Start:s.End]) {
			r.Unclassed = appendNew(r.Unclassed, f.Food.Name(languageOf(m.Text[f.Start+s.Start:s.End])))
		}
		return
	}
	x := m.Mentions[s.Mark]
	if x.Food != nil && x.Food.Category == food.Household {
		return
	}
	lang := languageOf(m.Text[x.Start:x.End])
	if x.Food != nil && refuses {
		r.refuse(Refusal{x.Food.Name(lang), kind == Allergy, on})
		return
	}
	for _, f := range x.Parts {
		switch name := f.Name(lang); kind {
		case Allergy:
			r.refuse(Refusal{name, true, on})
		case Want, Like:
			r.Wanted = appendNew(r.Wanted, name)
		case Allow:
			r.Allowed = appendNew(r.Allowed, name)
		default: // Also the foods of a refused dish, since "no tomato soup" does not say that tomatoes are unwanted.
			r.Unclassed = appendNew(r.Unclassed, name)
		}
	}
}

func (r *Reading) refuse(f Refusal) {
	if isWater(food.Lookup(f.Food)) {
		return
	}
	if f.Allergy {
		f.On = nil
	}
	i := slices.IndexFunc(r.Refused, func(g Refusal) bool { return g.Food == f.Food && slices.Equal(g.On, f.On) })
	if i < 0 {
		r.Refused = append(r.Refused, f)
	} else if f.Allergy {
		r.Refused[i].Allergy = true
	}
}

// IsName reports whether words of an open slot look like the name of a food: they are few, and not all everyday ones.
func IsName(name string, s intent.Slot) bool {
	if text.HasHan(name) {
		n := utf8.RuneCountInString(name)
		return n >= 2 && n <= 6 && s.Known < s.Words
	}
	return len(name) > 2 && len(strings.Fields(name)) <= 3 && s.Known < max(s.Words, 1)
}

// InRole returns the stance towards a food that has some role in a clause of some stance.
func InRole(kind, role string) string {
	if other, ok := map[string]string{"fine": Allow, "wanted": Want, "unwanted": Refuse}[role]; ok && kind != Remark {
		return other
	}
	return kind
}

func languageOf(words string) string {
	if text.HasHan(words) {
		return "zh"
	}
	return "en"
}

func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

package claims

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/text"
)

//go:embed words.txt
var wordsFile string

var patterns = sync.OnceValue(func() map[string]*regexp.Regexp {
	byName := map[string]*regexp.Regexp{}
	for line := range strings.Lines(wordsFile) {
		if name, pattern, ok := strings.Cut(strings.TrimSpace(line), " = "); ok && !strings.HasPrefix(name, "#") {
			byName[name] = regexp.MustCompile(pattern)
		}
	}
	return byName
})

func fold(sentence string) string {
	return text.Fold(strings.ReplaceAll(strings.TrimSpace(sentence), "’", "'"))
}

// Stock is what a sentence that makes the claim [Pantry] says of the pantry.
type Stock struct {
	// Held are the foods said to be at home, and Lacked those said not to be.
	Held, Lacked []*food.Food
	Empty        bool
}

// StockIn leaves out the foods of dishes that the sentence goes on to suggest.
func StockIn(sentence string) Stock {
	p, folded := patterns(), fold(sentence)
	s, holding := Stock{Empty: p["empty"].MatchString(folded)}, false
	for _, clause := range p["clause"].Split(folded, -1) {
		holding = (holding || p["holds"].MatchString(clause)) && !p["aside"].MatchString(clause)
		for _, match := range food.Scan(clause) {
			if word := clause[match.Start:match.End]; p["lacks"].MatchString(clause[:match.Start]) {
				s.Lacked = append(s.Lacked, match.Food)
			} else if holding && word != "stock" {
				s.Held = append(s.Held, match.Food)
			}
		}
	}
	return s
}

// A Report is what a sentence that makes the claim [Saved] says.
type Report struct {
	// Acts reports that it tells of a change, and not just of how things stand. Alters narrows that to a change of
	// something that was already saved.
	Acts, Alters bool
	// OfPlan reports that it speaks of meals.
	OfPlan bool
	// Servings is the head count that it gives, or zero.
	Servings int
}

// ReportIn reads a sentence.
func ReportIn(sentence string) Report {
	p, folded := patterns(), fold(sentence)
	r := Report{Alters: p["alters"].MatchString(folded), OfPlan: p["plan"].MatchString(folded)}
	r.Acts = r.Alters || p["acts"].MatchString(folded)
	if found := p["people"].FindStringSubmatch(folded); found != nil && !strings.Contains(folded, found[0]+"-") {
		if n, ok := text.ParseNumber(found[1] + found[2]); ok {
			r.Servings, _ = n.Int()
		}
	}
	return r
}

// IsQuestion reports whether a message ends as a question does.
func IsQuestion(message string) bool { return patterns()["asks"].MatchString(fold(message)) }

package exercise

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// unitsFile has a line for each unit or era: its standard name, and then its other names.
//
//go:embed units.txt
var unitsFile string

var (
	standardUnit = sync.OnceValue(func() map[string]string {
		standard := map[string]string{}
		for line := range strings.Lines(unitsFile) {
			names := strings.Split(strings.TrimSpace(line), ",")
			for _, name := range names {
				standard[name] = names[0]
			}
		}
		return standard
	})
	// quantity matches a number or a blank, and then a unit.
	quantity = sync.OnceValue(func() *regexp.Regexp {
		var names []string
		for name := range standardUnit() {
			if last := name[len(name)-1]; last >= 'a' && last <= 'z' {
				names = append(names, name+`\b`)
			} else {
				names = append(names, regexp.QuoteMeta(name))
			}
		}
		re := regexp.MustCompile(`(?i)(\d+(?:,\d{3})*(?:\.\d+)?|` + blank + `) ?(` + strings.Join(names, "|") + `)`)
		re.Longest()
		return re
	})
	yearBC = pattern(`[公西]元前 ?(\d+) ?年?`)
	yearAD = pattern(`(?i)(?:[公西]元|\ba\.?d\.?) ?(\d+)(?: ?年)?`)
)

// inStandardUnits writes each quantity of s in one way, and also returns each as its number and unit.
func inStandardUnits(s string) (standard string, quantities [][2]string) {
	s = yearAD().ReplaceAllString(yearBC().ReplaceAllString(s, "$1 bc "), "$1 ad ")
	standard = quantity().ReplaceAllStringFunc(s, func(found string) string {
		m := quantity().FindStringSubmatch(found)
		number, unit := strings.ReplaceAll(m[1], ",", ""), standardUnit()[strings.ToLower(m[2])]
		quantities = append(quantities, [2]string{number, unit})
		return number + " " + unit
	})
	return strings.TrimSpace(standard), quantities
}

// gradeWithUnits gives an answer that is not right as written a second look, with its units in
// their standard form. The key's one number in another unit or era is wrong.
func (it Item) gradeWithUnits(answer string, grade func(Item, string) Grade) Grade {
	asWritten := grade(it, answer)
	if asWritten.Verdict == Right || !strings.ContainsAny(answer, "0123456789") {
		return asWritten
	}
	answer, said := inStandardUnits(answer)
	key, meant := inStandardUnits(it.Key.Answer)
	if len(said) == 1 && len(meant) == 1 && said[0][0] == meant[0][0] && said[0][1] != meant[0][1] && denials(answer) == denials(key) {
		return Grade{Verdict: Wrong}
	}
	it.Key.Answer, it.Key.Blanks = key, slices.Clone(it.Key.Blanks)
	it.Exercise.Question, _ = inStandardUnits(it.Exercise.Question)
	for i, b := range it.Key.Blanks {
		it.Key.Blanks[i], _ = inStandardUnits(b)
	}
	if standard := grade(it, answer); standard.Verdict == Right {
		return standard
	}
	return asWritten
}

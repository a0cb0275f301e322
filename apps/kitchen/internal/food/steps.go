package food

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed steps.txt
var stepsFile string

// A figure is a line of steps.txt.
type figure struct{ before, name, after *regexp.Regexp }

var figures = sync.OnceValue(func() (all []figure) {
	for line := range strings.Lines(stepsFile) {
		if parts := strings.Split(strings.TrimSpace(line), " _ "); line[0] != '#' && len(parts) == 3 {
			compile := func(i int, start, end string) *regexp.Regexp {
				if parts[i] == "*" {
					return regexp.MustCompile("")
				}
				return regexp.MustCompile("(?i)" + start + "(?:" + parts[i] + ")" + end)
			}
			all = append(all, figure{compile(0, "", "$"), compile(1, "^", "$"), compile(2, "^", "")})
		}
	}
	return all
})

// Literal returns a recipe's step with spaces in place of each name of the food that means something else there,
// as in "toast the peanuts", 炒出汁 or 酸奶状.
func (e Exclusion) Literal(step string) string {
	const context = 40
	literal := []byte(step)
	for _, hit := range e.Find(step) {
		before, name, after := step[max(0, hit.Start-context):hit.Start], step[hit.Start:hit.End], step[hit.End:min(len(step), hit.End+context)]
		if slices.ContainsFunc(figures(), func(f figure) bool {
			return f.name.MatchString(name) && f.after.MatchString(after) && f.before.MatchString(before)
		}) {
			copy(literal[hit.Start:], strings.Repeat(" ", len(name)))
		}
	}
	return string(literal)
}

// dishForms say in a title what shape a dish takes, and nothing of what goes into it.
var dishForms = strings.Fields("soup cake cupcake muffin pancake curry pie tart salad pudding mousse burger patty sandwich gravy dressing vinaigrette snack 蛋糕 馅饼 沙拉 布丁 慕斯 煎饼 松饼 肉饼 汉堡 三明治")

// WithoutForm returns one of a recipe's titles or steps with spaces in place of the words that only name the dish itself.
// Pumpkin soup and 烤鸡 hold what their ingredients hold, whatever a bought one may. A form that is itself excluded stays.
func (e Exclusion) WithoutForm(titles []string, text string) string {
	word := func(s string, m Match) string { return strings.TrimSuffix(key(s[m.Start:m.End]), "s") }
	isForm := func(m Match) bool {
		return slices.Contains(dishForms, word(text, m)) && !e.banned.has(m.Food.index) && slices.ContainsFunc(titles, func(title string) bool {
			return slices.ContainsFunc(Scan(title), func(form Match) bool { return word(title, form) == word(text, m) })
		})
	}
	rest, isTitle := []byte(text), slices.Contains(titles, text)
	matches := scanWarily(text)
	for _, m := range matches {
		// Where readings overlap, one that surely holds the food must stay whole.
		sure := func(n Match) bool {
			return n.Start < m.End && m.Start < n.End && n.Food.holds.verdict(&e.banned) == Contains
		}
		if isForm(m) || isTitle && m.Food.holds.verdict(&e.banned) == MayContain && !slices.ContainsFunc(matches, sure) && m.Food.Category != Group {
			copy(rest[m.Start:], strings.Repeat(" ", m.End-m.Start))
		}
	}
	return string(rest)
}

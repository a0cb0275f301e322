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

package request

import (
	"cmp"
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/civil"
)

//go:embed grammar/*.txt
var grammarFiles embed.FS

// rules is the grammar. Each pattern is compiled when it is first used.
type rules struct {
	names    []string // in the order written
	sources  map[string][]string
	patterns map[string]func() *regexp.Regexp
}

var grammar = sync.OnceValue(func() *rules {
	g := &rules{sources: map[string][]string{}, patterns: map[string]func() *regexp.Regexp{}}
	paths, _ := fs.Glob(grammarFiles, "grammar/*.txt")
	for _, path := range paths {
		text, _ := grammarFiles.ReadFile(path)
		for line := range strings.Lines(string(text)) {
			if name, source, ok := strings.Cut(strings.TrimRight(line, "\r\n"), " = "); ok && line[0] != '#' {
				g.add(name, source)
			}
		}
	}
	return g
})

func (g *rules) add(name, source string) {
	name, words := strings.CutPrefix(name, "words ")
	if words {
		source = `\b(?:` + source + `)\b`
	}
	if g.sources[name] == nil {
		g.names = append(g.names, name)
		g.patterns[name] = sync.OnceValue(func() *regexp.Regexp {
			re := regexp.MustCompile(g.expand(name))
			re.Longest()
			return re
		})
	}
	g.sources[name] = append(g.sources[name], source)
}

// expand returns the pattern of name with each {reference} written out.
func (g *rules) expand(name string) string {
	parts := strings.Split(strings.Join(g.sources[name], "|"), "{")
	for i, part := range parts[1:] {
		if ref, rest, _ := strings.Cut(part, "}"); g.sources[ref] != nil {
			parts[i+1] = g.expand(ref) + rest
		} else {
			parts[i+1] = "{" + part
		}
	}
	return "(?:" + strings.Join(parts, "") + ")"
}

// family returns the names of the rules written "prefix NAME".
func family(prefix string) []string {
	return slices.DeleteFunc(slices.Clone(grammar().names), func(name string) bool { return !strings.HasPrefix(name, prefix+" ") })
}

func is(rule, text string) bool { return grammar().patterns[rule]().MatchString(text) }

// span is a range of bytes in a message.
type span struct{ start, end int }

func (s span) overlaps(t span) bool { return s.start < t.end && t.start < s.end }

// token is a place where a rule applies: its group "it" if that took part, or else the whole match.
type token struct {
	span
	rule   string
	groups map[string]string
}

// number returns the value of a group, or 1 if it holds no number, as in "an hour".
func (t token) number(group string) int {
	if found := civil.FindNumbers(t.groups[group]); len(found) > 0 {
		return found[0].Value
	}
	return 1
}

// find returns the matches of one rule.
func find(rule, text string) []token {
	re := grammar().patterns[rule]()
	var found []token
	for _, at := range re.FindAllStringSubmatchIndex(text, -1) {
		t := token{span{at[0], at[1]}, rule, map[string]string{}}
		for i, name := range re.SubexpNames() {
			if name == "it" && at[2*i] >= 0 {
				t.span = span{at[2*i], at[2*i+1]}
			} else if name != "" && at[2*i] >= 0 {
				t.groups[name] = text[at[2*i]:at[2*i+1]]
			}
		}
		if t.end > t.start {
			found = append(found, t)
		}
	}
	return found
}

// lex returns the matches of several rules, in order and without overlap. The leftmost wins, then the longest, and
// then the rule that is named first.
func lex(text string, rules ...string) []token {
	var all []token
	for _, rule := range rules {
		all = append(all, find(rule, text)...)
	}
	slices.SortStableFunc(all, func(a, b token) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	end := 0
	return slices.DeleteFunc(all, func(t token) bool {
		if t.start < end {
			return true
		}
		end = t.end
		return false
	})
}

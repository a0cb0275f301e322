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
	lines    map[string][]line
	patterns sync.Map // by variant
}

// scripts is a set of the scripts that a text is written in, or that a line needs in order to match.
type scripts int

const (
	latin scripts = 1 << iota
	han
)

type line struct {
	source string
	needs  scripts
}

// variant is a rule without the lines that cannot match a text, which halves the work for a message in one language.
type variant struct {
	rule    string
	scripts scripts
}

var grammar = sync.OnceValue(func() *rules {
	g := &rules{lines: map[string][]line{}}
	paths, _ := fs.Glob(grammarFiles, "grammar/*.txt")
	for _, path := range paths {
		text, _ := grammarFiles.ReadFile(path)
		for l := range strings.Lines(string(text)) {
			if name, source, ok := strings.Cut(strings.TrimRight(l, "\r\n"), " = "); ok && l[0] != '#' {
				g.add(name, source)
			}
		}
	}
	return g
})

func (g *rules) add(name, source string) {
	l := line{source: source}
	switch tag, rest, _ := strings.Cut(name, " "); tag {
	case "words":
		name, l = rest, line{`\b(?:` + source + `)\b`, latin}
	case "en":
		name, l.needs = rest, latin
	case "zh":
		name, l.needs = rest, han
	}
	if g.lines[name] == nil {
		g.names = append(g.names, name)
	}
	g.lines[name] = append(g.lines[name], l)
}

// pattern returns a rule compiled for text.
func (g *rules) pattern(rule, text string) *regexp.Regexp {
	v := variant{rule: rule}
	if strings.ContainsFunc(text, isLetter) {
		v.scripts |= latin
	}
	if strings.ContainsFunc(text, isHan) {
		v.scripts |= han
	}
	if re, ok := g.patterns.Load(v); ok {
		return re.(*regexp.Regexp)
	}
	re := regexp.MustCompile(g.expand(v))
	re.Longest()
	g.patterns.Store(v, re)
	return re
}

// expand returns the pattern of v with each {reference} written out.
func (g *rules) expand(v variant) string {
	if g.lines[v.rule] == nil {
		panic("request: the grammar has no rule " + v.rule)
	}
	var sources []string
	for _, l := range g.lines[v.rule] {
		if l.needs&^v.scripts == 0 {
			sources = append(sources, l.source)
		}
	}
	if sources == nil {
		return `[^\x00-\x{10ffff}]`
	}
	parts := strings.Split(strings.Join(sources, "|"), "{")
	for i, part := range parts[1:] {
		if ref, rest, _ := strings.Cut(part, "}"); g.lines[ref] != nil {
			parts[i+1] = g.expand(variant{ref, v.scripts}) + rest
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

func is(rule, text string) bool { return grammar().pattern(rule, text).MatchString(text) }

// span is a range of bytes in a message.
type span struct{ start, end int }

func (s span) overlaps(t span) bool { return s.start < t.end && t.start < s.end }

// token is a place where a rule applies: its group "it" if that took part, or else the match up to its group "rest".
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
	re := grammar().pattern(rule, text)
	var found []token
	for _, at := range re.FindAllStringSubmatchIndex(text, -1) {
		t := token{span{at[0], at[1]}, rule, map[string]string{}}
		for i, name := range re.SubexpNames() {
			if name == "it" && at[2*i] >= 0 {
				t.span = span{at[2*i], at[2*i+1]}
			} else if name == "rest" && at[2*i] >= 0 {
				t.end = min(t.end, at[2*i])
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

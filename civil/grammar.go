package civil

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed grammar.txt
var grammarText string

type rule struct {
	kind, arg string
	pattern   func() *regexp.Regexp
}

// grammar holds the rules by family: "number", "period", "date", and each kind of join.
var grammar = sync.OnceValue(func() map[string][]rule {
	families := map[string][]rule{}
	var macros []string
	for line := range strings.Lines(grammarText) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		line = strings.NewReplacer(macros...).Replace(line)
		if name, body, ok := strings.Cut(line, " = "); ok {
			macros = append(macros, "{"+name+"}", "(?:"+body+")")
			continue
		}
		head, body, _ := strings.Cut(line, ": ")
		kind, arg, _ := strings.Cut(head, " ")
		family, _, _ := strings.Cut(kind, "-")
		if family == "join" {
			family = kind
		} else if family != "number" && family != "period" {
			family = "date"
		}
		families[family] = append(families[family], rule{kind, arg, sync.OnceValue(func() *regexp.Regexp {
			re := regexp.MustCompile(body)
			re.Longest()
			return re
		})})
	}
	return families
})

// match is a place where a rule applies, with the text of its named groups.
type match struct {
	rule
	start, end int
	groups     map[string]string
}

// matches applies a family of rules to folded text. Matches do not overlap, and those of a "none" rule only keep
// others out.
func matches(family, text string) []match {
	var all []match
	for _, r := range grammar()[family] {
		re := r.pattern()
		for _, at := range re.FindAllStringSubmatchIndex(text, -1) {
			m := match{r, at[0], at[1], map[string]string{}}
			for i, name := range re.SubexpNames() {
				if name != "" && at[2*i] >= 0 {
					m.groups[name] = text[at[2*i]:at[2*i+1]]
				}
			}
			all = append(all, m)
		}
	}
	slices.SortStableFunc(all, func(a, b match) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var kept []match
	end := 0
	for _, m := range all {
		if m.start < end {
			continue
		}
		end = m.end
		if !strings.HasSuffix(m.kind, "none") {
			kept = append(kept, m)
		}
	}
	return kept
}

var simplifier = strings.NewReplacer("週", "周", "後", "后", "個", "个", "兩", "两", "倆", "俩", "禮", "礼", "號", "号", "這", "这",
	"來", "来", "兒", "儿", "聽", "听", "節", "节", "聖", "圣", "誕", "诞", "過", "过", "幾", "几", "開", "开", "連", "连", "續", "续",
	"國", "国", "慶", "庆")

// fold gives text in lower case and Simplified characters, and keeps every byte offset.
func fold(text string) string {
	b := []byte(simplifier.Replace(text))
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c + 'a' - 'A'
		}
	}
	return string(b)
}

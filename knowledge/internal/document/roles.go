package document

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/knowledge/numbering"
	"github.com/kaopu-go/kaopu/text"
)

// A Role says what a passage is for.
type Role string

// The roles. Package knowledge describes them.
const (
	Teaching   Role = ""
	Objectives Role = "objectives"
	Summary    Role = "summary"
	Glossary   Role = "glossary"
	Questions  Role = "questions"
	References Role = "references"
	Front      Role = "front"
)

// solutions is for a name that may head an answer key, or a lesson in chemistry. No passage keeps it.
const solutions Role = "solutions"

// Teaches reports whether text of this role can answer a question.
func (r Role) Teaches() bool { return r == Teaching || r == Summary || r == Glossary }

//go:embed roles.txt
var rolesFile string

// A roleRule gives a role to text under a name. evidence is nil if the name is enough.
type roleRule struct {
	role           Role
	name, evidence *regexp.Regexp
}

// borneOut reports whether a text has the rule's evidence. One question in a text does not make it homework.
func (r roleRule) borneOut(body string) bool {
	if r.evidence == nil {
		return true
	}
	found := len(r.evidence.FindAllStringIndex(body, -1))
	return found > 0 && (r.role != Questions || 3*found > len(strings.FieldsFunc(body, func(r rune) bool { return r == '\n' })))
}

var roleRules = sync.OnceValue(func() (rules []roleRule) {
	for line := range strings.Lines(rolesFile) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) > 1 {
			rule := roleRule{role: Role(fields[0]), name: regexp.MustCompile("^(?:" + fields[1] + ")$")}
			if len(fields) > 2 {
				rule.evidence = regexp.MustCompile(fields[2])
			}
			rules = append(rules, rule)
		}
	}
	return rules
})

// RoleOf returns the role that a heading, a title or a file's name gives to its text.
func RoleOf(name, body string) Role {
	const longestName = 60
	if len(name) > longestName {
		return Teaching
	}
	name = text.Key(strings.NewReplacer("_", " ", "-", " ").Replace(name))
	for _, label := range slices.Backward(numbering.Find(name)) {
		name = name[:label.Start] + name[label.End:]
	}
	name = strings.Trim(name, "0123456789 .:、()【】[]一二三四五六七八九十")
	for _, rule := range roleRules() {
		if rule.name.MatchString(name) && rule.borneOut(body) {
			return rule.role
		}
	}
	return Teaching
}

// AssignRoles gives a role to each passage that has none: that of its nearest heading
// which names one, or else of its document. A sheet of blanks is Questions.
func (d *Document) AssignRoles() {
	if len(d.Passages) == 0 {
		return
	}
	whole := RoleOf(d.Title, d.Passages[0].Text)
	if file := strings.TrimSuffix(path.Base(d.Source), path.Ext(d.Source)); whole == Teaching && !FrontPage(d.Source) && d.Within == "" {
		whole = RoleOf(file, d.Passages[0].Text)
	}
	if whole == solutions {
		if whole = Teaching; len(d.Passages) == 1 {
			whole = Questions
		}
	}
	worksheet, asked := 0, false
	var named Role
	for i := range d.Passages {
		p := &d.Passages[i]
		if i == 0 || !slices.Equal(p.Headings, d.Passages[i-1].Headings) {
			named = whole
			for _, heading := range p.Headings {
				role := RoleOf(heading, p.Text)
				if role == solutions {
					if role = Teaching; asked {
						role = Questions
					}
				}
				if role != Teaching && (named.Teaches() || named == Objectives) {
					named = role
				}
			}
		}
		if p.Role == Teaching {
			p.Role = named
		}
		switch {
		case p.Role == Objectives && len(p.Text) > usualQuote && !strings.Contains(p.Text, "\n"):
			p.Role = Teaching
		case p.Role == Glossary && !slices.ContainsFunc(p.Marks, func(m Mark) bool { return m.Kind == Definition }):
			p.Marks = append(slices.DeleteFunc(p.Marks, func(m Mark) bool { return m.Kind == Term }), definitions(p.Text)...)
		case p.Role == Teaching && fullOfBlanks(p.Text):
			p.Role = Questions
			worksheet++
		}
		asked = asked || p.Role == Questions
	}
	for i := range d.Passages {
		if 2*worksheet > len(d.Passages) && d.Passages[i].Role == Teaching {
			d.Passages[i].Role = Questions
		}
	}
}

var boldLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\*\*([^*\n]+)\*\*[:：]?\s*$`) })

// headQuestions makes a bold line such as "**Answers**" the heading of the list or the numbered
// paragraphs after it, so that they get its role. The text that follows those goes on as before.
func headQuestions(markdown string, all []block) (headed []block) {
	const belowAll = 7
	depth := 0
	for i := 0; i < len(all); i++ {
		b, end := all[i], i+1
		var name string
		switch {
		case b.kind == region && b.title != "":
			depth++
		case b.kind == region:
			depth = max(0, depth-1)
		case b.kind == prose && depth == 0 && strings.HasPrefix(b.in(markdown), "**"):
			if m := boldLine().FindStringSubmatch(b.in(markdown)); m != nil {
				name = strings.TrimRight(m[1], ":： ")
			}
		}
		for name != "" && end < len(all) && (all[end].items != nil || all[end].kind == prose && strings.IndexAny(all[end].in(markdown), "123456789") == 0) {
			end++
		}
		if end == i+1 || !slices.Contains([]Role{Questions, solutions}, RoleOf(name, group(all[i+1:end]).span().in(markdown))) {
			headed = append(headed, b)
			continue
		}
		headed = append(headed, block{kind: region, title: Box}, block{kind: heading, level: belowAll, title: name})
		headed, i = append(append(headed, all[i+1:end]...), block{kind: region}), end-1
	}
	return headed
}

var blank = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^_\n]_{3,}|_{3,}[^_\n]`) })

func fullOfBlanks(passage string) bool {
	const bytesForEach = 300
	if !strings.Contains(passage, "___") {
		return false
	}
	blanks := len(blank().FindAllStringIndex(Prose(passage), -1))
	return blanks > 1 && blanks*bytesForEach > len(Visible(passage))
}

// Role returns Teaching if some passage teaches, and else the role of the last one.
func (d *Document) Role() (role Role) {
	for _, p := range d.Passages {
		if role = p.Role; role.Teaches() {
			return Teaching
		}
	}
	return role
}

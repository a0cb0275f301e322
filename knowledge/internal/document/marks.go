package document

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// A MarkKind says what an author marked a piece of text as.
type MarkKind string

// The kinds of mark. Package knowledge describes them.
const (
	Term       MarkKind = "term"
	Underlined MarkKind = "underlined"
	Definition MarkKind = "definition"
	Question   MarkKind = "question"
	Formula    MarkKind = "formula"
	Figure     MarkKind = "figure"
)

// A Mark is a piece of a passage that its author marked.
type Mark struct {
	Kind MarkKind `json:"kind"`
	// Text stands in the passage's text at the byte offset At.
	Text string `json:"text"`
	At   int    `json:"at"`
	// Value is a term's definition, a question's solution, a formula in TeX, or a figure's id.
	Value string `json:"value,omitempty"`
}

// Readers carry what the author marked to SetMarkdown in Unicode noncharacters, which no
// text has a use for. None of them reaches a passage.
const (
	termStart, underlinedStart, formulaStart = "\ufdd1", "\ufdd2", "\ufdd3"
	valueStart, markEnd                      = "\ufdd4", "\ufdd5"
	regionSign                               = "\ufdd6"
	// SolutionStart is written between the question of an exercise and its solution.
	SolutionStart = "\ufdd7"
	// RegionEnd is a paragraph that ends what RegionStart began.
	RegionEnd = regionSign
)

func isSign(r rune) bool { return '\ufdd1' <= r && r <= '\ufdd7' }

// Unmarked returns text without the signs of marks, and without their values.
func Unmarked(text string) string {
	text, _ = takeMarks(text)
	return text
}

// MarkTerm, MarkUnderlined and MarkFormula return text with a mark around it.
func MarkTerm(text string) string { return termStart + text + markEnd }

// MarkUnderlined returns a blank if the text is only white space.
func MarkUnderlined(text string) string {
	if strings.Trim(text, " \u00a0\u2002\u2003\u3000_\\") == "" {
		return "____"
	}
	return underlinedStart + text + markEnd
}

// MarkFormula keeps the TeX of a formula beside its plain text.
func MarkFormula(text, tex string) string {
	// Markdown must not see the TeX, so its signs of syntax are moved out of the way.
	return formulaStart + text + valueStart + strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf {
			return r + hidden
		}
		return r
	}, tex) + markEnd
}

// hidden is the start of a private-use block.
const hidden = 0xf8000

// The regions that have no Role of their own.
const (
	// Box is a note whose title heads only what is inside it.
	Box = "box"
	// Exercise is one question, perhaps with its solution.
	Exercise = "exercise"
)

// RegionStart returns a paragraph that begins a Box, an Exercise, or text of some Role.
func RegionStart(kind string) string { return regionSign + kind }

// takeMarks removes the signs from text. A mark that was cut in two is dropped.
func takeMarks(text string) (_ string, marks []Mark) {
	if !strings.Contains(text, "\xef\xb7") && !strings.Contains(text, "\xf3\xb8") {
		return text, nil
	}
	var out, value strings.Builder
	var open Mark
	inValue := false
	for _, r := range text {
		switch sign := string(r); {
		case hidden <= r && r < hidden+utf8.RuneSelf:
			value.WriteRune(r - hidden)
		case !isSign(r) && inValue:
			value.WriteRune(r)
		case !isSign(r):
			out.WriteRune(r)
		case sign == valueStart:
			inValue = open.Kind == Formula
		case sign == markEnd:
			if open.Kind != "" && out.Len() > open.At {
				open.Text, open.Value = out.String()[open.At:], value.String()
				marks = append(marks, open)
			}
			open, inValue = Mark{}, false
		default:
			value.Reset()
			open, inValue = Mark{Kind: markKinds[sign], At: out.Len()}, false
		}
	}
	return out.String(), marks
}

var markKinds = map[string]MarkKind{termStart: Term, underlinedStart: Underlined, formulaStart: Formula}

// exercise returns the passage of one question, with its solution if it has one.
func exercise(markdown string) Passage {
	question, solution, _ := strings.Cut(markdown, SolutionStart)
	question, solution = strings.TrimSpace(question), strings.TrimSpace(solution)
	mark := Mark{Kind: Question, Text: Unmarked(question), Value: Unmarked(solution)}
	return Passage{Text: strings.TrimSpace(question + "\n\n" + solution), Role: Questions, Marks: []Mark{mark}}
}

var glossaryEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:[-*+] |\d+[.、] ?|\| )?(?:\*\*([^*\n]{1,80}?)[:：]?\*\*\s?(?:[:：|–—-]+ ?)?|([^:：|*\n]{1,60}?)(?:: |：| [–—|-] |——))(\S.*?)(?: \|)?$`)
})

// definitions finds the entries of a glossary.
func definitions(text string) (marks []Mark) {
	for _, m := range glossaryEntry().FindAllStringSubmatchIndex(text, -1) {
		start, end := max(m[2], m[4]), max(m[3], m[5])
		value, rest := text[m[6]:m[7]], text[m[1]:]
		if next, _, _ := strings.Cut(strings.TrimPrefix(rest, "\n"), "\n"); strings.ContainsFunc(value, isWordy) && !isTableRule(next) {
			marks = append(marks, Mark{Kind: Definition, Text: text[start:end], At: start, Value: value})
		}
	}
	return marks
}

var picture = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(!\[(?:[^\[\]\\\n]|\\.)*\]\(<?([^()\s<>]+)>?\))[ \t]*$`)
})

// AttachFigures marks each picture that stands on a line of its own, if load has it.
func (d *Document) AttachFigures(load func(address string) []byte) {
	ids := map[string]string{}
	for i := range d.Passages {
		p := &d.Passages[i]
		if !strings.Contains(p.Text, "![") {
			continue
		}
		for _, m := range picture().FindAllStringSubmatchIndex(p.Text, -1) {
			address := p.Text[m[4]:m[5]]
			if _, tried := ids[address]; !tried {
				if ids[address] = ""; d.Figures == nil {
					d.Figures = map[string][]byte{}
				}
				if data := load(address); data != nil {
					ids[address] = Hash(string(data))
					d.Figures[ids[address]] = data
				}
			}
			if ids[address] != "" && strings.Count(p.Text[:m[0]], "```")%2 == 0 {
				p.Marks = append(p.Marks, Mark{Kind: Figure, Text: p.Text[m[2]:m[3]], At: m[2], Value: ids[address]})
			}
		}
	}
}

var regionLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\n*(?:" + regionSign + "[a-z]*|" + SolutionStart + ")\n*")
})

// SetText gives a passage Markdown with marks in it, and drops any regions.
func (p *Passage) SetText(markdown string) {
	p.Text, p.Marks = takeMarks(strings.TrimSpace(regionLine().ReplaceAllString(markdown, "\n\n")))
}

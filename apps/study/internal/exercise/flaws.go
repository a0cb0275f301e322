package exercise

import (
	"slices"
	"strings"
)

// The checks here decide what is offered. Find does not use them, so an exercise
// that a learner already has can always be graded.

var (
	// pageLabel matches the number of a place in a figure: before a blank's answer, or as a whole answer.
	pageLabel = pattern(`^(?:[①-⑳]|[(（]\d+[)）])|[①-⑳](?:[①-⑳。；;]|$)`)
	// numberedBlank matches a blank that is known only by its number, as in "来源2____".
	numberedBlank = pattern(`\p{Han}\d` + blank + `[:：]`)
	// rowOfLabels matches five or more short items with no sentence around them.
	rowOfLabels = pattern(`^(?:[^、，。：:？?\n]{1,10}、){4,}[^、，。：:？?\n]{1,10}$`)
	diagram     = pattern(`图解|示意图|流程图|模式图|图[:：]|^请?填写`)
	// leftChoice matches a choice, such as "（快/慢）", that stands after its answer and not after a blank.
	leftChoice = pattern(`[^_][(（]\p{Han}+/\p{Han}+[)）]`)
	// wholeAnswer matches a question whose one blank is all of its answer.
	wholeAnswer = pattern(`^[^_]*[?？]\s*` + blank + `[.。]?$`)
	// bareLabel matches an opening such as "种类：", which does not say of what, or of which of two questions.
	bareLabel = pattern(`(?:^|？.*？\n)\p{Han}{1,2}[:：]`)
)

// isFlawed reports whether a task needs a figure, shows its answer, or asks for nothing of substance.
func (t task) isFlawed() bool {
	if t.term != "" {
		return false
	}
	if diagram().MatchString(t.question) || leftChoice().MatchString(t.question) || bareLabel().MatchString(t.question) {
		return true
	}
	if len(t.blanks) == 0 {
		return len(t.options) == 0 && (hasHan(t.answer) && reveals(t.question, t.answer) && !wordList("choosing").OccursIn(t.question) ||
			slices.ContainsFunc(pageLabel().FindAllStringIndex(t.answer, -1), func(at []int) bool { return at[0] > 0 }))
	}
	if wholeAnswer().MatchString(t.question) && length(t.blanks[0]) > 6 { // No one fills a blank with a sentence word for word.
		return true
	}
	// A line may be all blanks under its lead, but a few stray characters are a garbled sentence.
	line := strings.ReplaceAll(t.question[strings.LastIndexByte(t.question, '\n')+1:], blank, " ")
	garbled := hasHan(line) && !slices.ContainsFunc(contentWords(line), func(s span) bool { return length(s.of(line)) > 0 })
	return (garbled || t.listed && length(line) < 4) && len(t.blanks) == 1 || t.nestsBlanks() || numberedBlank().MatchString(t.question) || rowOfLabels().MatchString(line) && length(line) > 0 ||
		len(t.blanks) == 1 && length(t.blanks[0]) == 0 && hasHan(t.blanks[0]) ||
		slices.ContainsFunc(t.blanks, func(b string) bool {
			return pageLabel().MatchString(b) || length(b) > 0 && hasHan(b) && (reveals(t.question, b) || len(contentWords(b)) == 0)
		})
}

// nestsBlanks reports whether one blank's answer is a part of another's, so that either fits both.
func (t task) nestsBlanks() bool {
	return slices.ContainsFunc(t.blanks, func(a string) bool {
		return slices.ContainsFunc(t.blanks, func(b string) bool { return len(b) > len(a)+len("副") && length(a) > 0 && strings.HasSuffix(b, a) })
	})
}

// givesOrderAway reports whether a step says where it comes.
func (p procedure) givesOrderAway() bool {
	return slices.ContainsFunc(p.steps, wordList("stepOrder").OccursIn)
}

var nameWord = pattern(`\p{Han}{2}|[A-Z]?[a-z]{2,}|[A-Z]{2,}`)

// echo returns the share of a name's words that a question shows. Chinese is taken two characters
// at a time, and a name in code without its package.
func echo(question, name string) float64 {
	name = aside().ReplaceAllString(name, "")
	words := nameWord().FindAllString(name[strings.LastIndexByte(name, '.')+1:], -1)
	words = slices.DeleteFunc(words, func(word string) bool { return wordList("stop").Has(word) })
	shown := 0
	for _, word := range words {
		if mentions(question, word) {
			shown++
		}
	}
	return float64(shown) / float64(max(len(words), 1))
}

// isGuessable reports whether the question's words lead to the term that it asks for: it has all
// of the term's, or more of the right option's than of any other's.
func (it Item) isGuessable() bool {
	e := it.Exercise
	_, question, _ := strings.Cut(strings.Replace(e.Question, "：", ":", 1), ":")
	right := echo(question, it.Key.Answer)
	if e.Kind == Choice {
		return right > 0 && !slices.ContainsFunc(e.Options, func(o string) bool { return o != it.Key.Answer && echo(question, o) >= right })
	}
	return e.Kind == Cloze && right == 1
}

// looseThat matches "that" where it stands for something said before.
var looseThat = pattern(`\b(?:that|this)(?:[,.;]| (?:for|by|with|too)\b)|^[^,;]*\b(?:at|of) that |\b(?:[a-z]+ed|call|calls) this `)

// continues reports whether a sentence carries on from the one before it.
func (p prose) continues() bool {
	return wordList("continuing").OccursIn(p.text) || looseThat().MatchString(p.text)
}

// runsIn reports whether the term at s is in a bold heading on the same line as a sentence.
func (p prose) runsIn(s span) bool {
	if len(p.bold) == 0 || p.bold[0].start > 0 || !p.bold[0].overlaps(s) {
		return false
	}
	rest := p.text[p.bold[0].end:]
	return len(rest) > 1 && rest[0] == ' ' && rest[1] >= 'A' && rest[1] <= 'Z'
}

// identifies reports whether the sentence says enough of the name in code at s to tell it from
// others. A member such as Close needs its owner before the dot, and a sentence full of names is about their workings.
func (p prose) identifies(s span) bool {
	name, rest := s.of(p.text), p.text[:s.start]+" "+p.text[s.end:]
	member := !strings.Contains(name, ".") && name[:1] != strings.ToLower(name[:1]) && name != strings.ToUpper(name)
	// In English, what a name does is said after it.
	if !hasHan(p.text) {
		rest = p.text[s.end:]
	}
	var said strings.Builder
	for _, word := range contentWords(rest) {
		if !wordList("sort").Has(word.of(rest)) {
			said.WriteString(word.of(rest) + " ")
		}
	}
	others := len(p.code) - 1
	return length(said.String()) >= 4 && others <= 2 && !member
}

// warnsOf reports whether a code block, or the paragraph before it, says that the code is wrong.
func (r reading) warnsOf(p prose) bool {
	before := r.Text[:p.origin[0]]
	before = strings.TrimSpace(before[:max(0, strings.LastIndex(before, "```"))])
	return wordList("warning").OccursIn(before[strings.LastIndexByte(before, '\n')+1:] + "\n" + p.text)
}

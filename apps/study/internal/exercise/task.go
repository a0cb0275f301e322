package exercise

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A task is something that a course's author made to be learned: a glossary's entry, a
// sentence with underlined answers, or a question with its solution.
type task struct {
	// quote is its text in the passage.
	quote string
	// term is set for a definition, which is then the answer.
	term             string
	question, answer string
	// blanks are the answers to the question's blanks, and options those of a multiple choice.
	blanks, options []string
	// listed reports that it is one of several lines under a lead, where the answer to another may fit as well.
	listed bool
	// sheet is the question as it stands in another passage, if this one has only the answer.
	sheet string
}

// tasks returns those that the passage holds by itself.
func (r reading) tasks() []task {
	return slices.Concat(r.definitions(), r.underlined(), r.solved())
}

func (t task) kinds() []Kind {
	switch {
	case t.term != "":
		return []Kind{Choice, Cloze, Short}
	case len(t.options) > 0:
		return []Kind{Choice}
	case len(t.blanks) > 0:
		return []Kind{Cloze}
	}
	return []Kind{Short}
}

var (
	// headword matches "- **Term**: definition", as lecture notes have outside a glossary.
	headword = pattern(`(?m)^(?:[-*+] |\d+[.、] ?)?\*\*([^*\n]{2,50}?)(?:[:：]\*\*|\*\* ?(?:[:：]|[–—-] |——)) ?(\S.*)$`)
	// plainHeadword matches a bullet such as "- Acid: a species that donates a proton", whose form shows it to be a definition.
	plainHeadword = pattern(`(?m)^[-*+] ([^*:：\n]{2,32})(?:: | [–—=] |：)((?:[Aa]n?|[Tt]he) [^\n]+ (?:that|which|who|where|when) [^\n]+|[^\n，。]{8,}的\p{Han}{2,4}。?)$`)
	// aside matches an abbreviation or a translation after a term.
	aside        = pattern(` ?[（(]([^()（）]+)[）)]$`)
	seeElsewhere = pattern(`(?i)^(?:see|same as|another (?:term|name) for)\b|^(?:参?见|同)`)
)

func (r reading) definitions() (found []task) {
	add := func(term, meaning string, at int) {
		line, _, _ := strings.Cut(r.Text[strings.LastIndexByte(r.Text[:at], '\n')+1:], "\n")
		term, meaning = plain(term), strings.TrimLeft(plain(meaning), ":： ")
		if n := length(meaning); n >= 3 && n <= 70 && !isLabel(term) && !seeElsewhere().MatchString(meaning) && !leansOnPage().MatchString(meaning) && !strings.HasSuffix(meaning, ":") && !strings.HasSuffix(meaning, "：") {
			found = append(found, task{quote: strings.TrimSpace(line), term: term, answer: meaning})
		}
	}
	for _, m := range r.Marks {
		if m.Kind == knowledge.Definition {
			add(m.Text, m.Value, m.At)
		}
	}
	if len(found) > 0 || !r.Role.Teaches() || strings.Contains(r.Text, "```") {
		return found
	}
	for _, m := range slices.Concat(headword().FindAllStringSubmatchIndex(r.Text, -1), plainHeadword().FindAllStringSubmatchIndex(r.Text, -1)) {
		term, meaning := aside().ReplaceAllString(r.Text[m[2]:m[3]], ""), r.Text[m[4]:m[5]]
		// Words that head several items are a label, such as a platform's name in instructions.
		if isBoldTerm(term) && strings.Count(r.Text, "**"+term+"*")+strings.Count(r.Text, "**"+term+":")+strings.Count(r.Text, "**"+term+"：") <= 1 && !debris().MatchString(meaning) && !wordList("reference").OccursIn(meaning) && !wordList("reader").OccursIn(meaning) && !strings.ContainsAny(meaning, "?？") {
			add(r.Text[m[2]:m[3]], meaning, m[2])
		}
	}
	return found
}

// isLabel reports whether what heads a line is a word such as "Note" or "Exam tip".
func isLabel(head string) bool {
	return wordList("label").TrimStart(strings.TrimRight(head, " 0123456789")) == ""
}

var (
	// leansOnPage matches what cannot be understood without a picture, a table or another question.
	leansOnPage = pattern(`(?i)\b(?:the|this|in|see) (?:figure|table|diagram|graph|chart)\b|\b(?:figure|table|exercise|question|problem) \d|\b(?:previous|preceding|last|next) (?:question|exercise|problem)|` +
		`\b(?:shown|given|listed|described|example|information|data|question|problem) (?:above|below)\b|\bfeature\b|\b(?:this|the) (?:chapter|section|text)\b|!\[|(?m:^\|)|[如下上左右据看见]图|图[中示\d甲乙]|[如下上]表|上题|上述`)
	drawing = pattern(`(?i)\b(?:draw|sketch|plot|diagram|show graphically)\b|画出|绘制`)
	// subQuestions matches a list of parts, whose labels may not be those that the solution uses.
	subQuestions  = pattern(`\n\d+\. `)
	alsoCalled    = pattern(`[;,] (?:also|sometimes|often) (?:called|known as|referred to as) (?:an? |the )?([^;]+)`)
	questionLines = pattern(`(?m)^(?:[-*] )?\**(?:Q\d*|Question ?\d*|问题? ?[\d.]*)\**[:：.]\** ?(.+)\n+\s*(?:[-*] )?\**(?:A\d*|Answer|答案?)\**[:：.]\** ?(.+)`)
	// answeredItem matches a numbered question with "Answer:" after it, on its line or the next.
	answeredItem = pattern(`(?m)^ ?(?:[-*+] )?\d{1,3}(?:\\?[.)] +|[、．] *)(.+?[?？.。*]|.+$)\s*(?:[-*>] )?[*_]*(?:(?i:answer|ans|solution)|(?:参考)?答案|答)[*_]*[:：][*_]* ?(.+)`)
)

// solved returns the questions that come with a solution, and that can be answered in words.
func (r reading) solved() (found []task) {
	add := func(question, solution, quote string) {
		t := task{quote: quote, question: plain(question), answer: plain(solution)}
		if length(t.question) >= 3 && length(t.question) <= 110 && t.answer != "" && length(t.answer) <= 170 &&
			!leansOnPage().MatchString(question+"\n"+solution) && !drawing().MatchString(question) && wordList("sequel").Prefix(t.question) == 0 && !subQuestions().MatchString(t.question) {
			found = append(found, t)
		}
	}
	for _, m := range r.Marks {
		if m.Kind == knowledge.Question {
			add(m.Text, m.Value, r.Text)
		}
	}
	if strings.ContainsAny(r.Text, "?？") {
		for _, m := range questionLines().FindAllStringSubmatch(r.Text, -1) {
			add(m[1], m[2], m[0])
		}
	}
	if r.Role == knowledge.Questions || strings.ContainsAny(r.Text, "?？") {
		for _, m := range answeredItem().FindAllStringSubmatch(r.Text, -1) {
			add(m[1], m[2], m[0])
		}
	}
	return found
}

var (
	link       = pattern(`\[([^\]]*)\]\([^)]*\)`)
	emphasis   = pattern("\\*\\*|`|(^|[\\s(])\\*([^*\\s][^*]*)\\*")
	escape     = pattern(`\\([[:punct:]])`)
	lineBreaks = pattern(`[ \t\r]*\n\s*`)
)

// plain removes inline Markdown, and keeps the lines.
func plain(markdown string) string {
	s := emphasis().ReplaceAllString(link().ReplaceAllString(markdown, "$1"), "$1$2")
	return strings.TrimSpace(lineBreaks().ReplaceAllString(escape().ReplaceAllString(s, "$1"), "\n"))
}

// set builds a task's exercise of a kind. options are those of a choice among terms. It is
// false if the question would give its answer away.
func (r reading) set(t task, kind Kind, d Difficulty, options []string) (Item, bool) {
	it, lang := newItem(r.Passage.Passage, kind, d), core.LanguageOf(t.question+t.answer)
	shown := options
	if t.sheet != "" {
		shown = strings.Split(t.sheet, "\n")
	}
	it.Exercise.ID = r.id(kind, d, t.quote, span{}, shown)
	it.Key = Key{Answer: t.answer, Quote: t.quote}
	switch {
	case kind == Short:
		if it.Exercise.Question = t.question; t.term != "" {
			it.Exercise.Question = phrases.In(lang, "short", t.term)
		}
		it.Key.Terms = keyTerms(t.answer, it.Exercise.Question)
		return it, true
	case t.term != "":
		name := aside().ReplaceAllString(t.term, "")
		it.Key.Answer, it.Exercise.Options = t.term, options
		if m := aside().FindStringSubmatch(t.term); m != nil && kind == Cloze {
			it.Key.Answer, it.Key.Accept = name, []string{m[1]}
		}
		if m := alsoCalled().FindStringSubmatch(t.answer); m != nil && kind == Cloze {
			it.Key.Accept = append(it.Key.Accept, m[1])
		}
		// Of a definition in several parts, those that give the term or another name for it are left out.
		parts := slices.DeleteFunc(strings.Split(alsoCalled().ReplaceAllString(t.answer, ""), "; "), func(part string) bool { return reveals(part, name) })
		meaning := strings.Join(parts, "; ")
		it.Exercise.Question = phrases.In(lang, "term."+string(kind), meaning)
		if kind == Cloze && d == Easy {
			it.Exercise.Question += phrases.In(lang, "aside", it.Hint(lang))
		}
		return it, length(meaning) >= 4 && (kind == Cloze && length(name) <= 3 || kind == Choice)
	case kind == Choice:
		it.Exercise.Question, it.Exercise.Options = t.question, t.options
		return it, true
	}
	it.Exercise.Question, it.Key.Answer = phrases.In(lang, "cloze", t.question), strings.Join(t.blanks, phrases.In(lang, "between"))
	if len(t.blanks) > 1 {
		it.Key.Blanks = t.blanks
	}
	return it, true
}

// An entry is a term that the author defined, and the file where they did.
type entry struct{ term, meaning, source string }

// termOptions returns a task's term among others that the author defined, shuffled, or nil if
// there are too few. Those of the same file, and those that share words with it, come first.
func (g glossary) termOptions(t task, source string, d Difficulty) []string {
	words, meaning := tokens(t.term), keyTerms(t.answer, "")
	rank := func(e entry) (score int) {
		for _, word := range meaning {
			if strings.Contains(e.meaning, word) {
				score++
			}
		}
		if e.source == source {
			score += 2
		}
		if d != Easy && slices.ContainsFunc(tokens(e.term), func(word string) bool { return slices.Contains(words, word) }) {
			score += 3
		}
		return score
	}
	type rival struct {
		entry
		rank int
	}
	var rivals []rival
	for _, e := range *g.entries {
		if hasHan(e.term) == hasHan(t.term) && !reveals(t.answer, e.term) && !reveals(e.meaning, t.term) && normalize(e.meaning) != normalize(t.answer) {
			rivals = append(rivals, rival{e, rank(e)})
		}
	}
	slices.SortStableFunc(rivals, func(a, b rival) int { return b.rank - a.rank })
	options := []string{t.term}
	for _, e := range rivals {
		if len(options) < levels[d].options && !slices.ContainsFunc(options, func(o string) bool { return reveals(o, e.term) || reveals(e.term, o) }) {
			options = append(options, e.term)
		}
	}
	if len(options) < 3 {
		return nil
	}
	return shuffled(options, t.quote)
}

// Terms returns a card for each term that the passages define: the term in front, and its
// meaning behind. A glossary's entry wins over a sentence of the text. Each term in listed, which
// is keyed by passage id, gets a card even if no sentence has the form of a definition.
func Terms(passages []knowledge.Passage, listed map[string][]string) (cards []Item) {
	seen := map[string]bool{}
	add := func(r reading, term, meaning, quote string) {
		if key := stem(aside().ReplaceAllString(term, "")); !seen[key] {
			it := newItem(r.Passage.Passage, Short, Medium)
			it.Exercise.ID, it.Exercise.Question, it.Key = "term-"+digest(r.Collection.Name, r.Source, key), term, Key{Answer: meaning, Quote: quote}
			cards, seen[key] = append(cards, it), true
		}
	}
	readings := make([]reading, len(passages))
	for i, p := range passages {
		readings[i] = read(p)
		for _, t := range readings[i].definitions() {
			add(readings[i], t.term, t.answer, "")
		}
	}
	for _, r := range readings {
		for _, p := range r.sentences {
			terms := p.named()
			if s, ok := p.defined(); ok {
				terms = append(terms, s)
			}
			if len(terms) > 0 && p.standsAlone() && !wordList("opinion").OccursIn(p.text) {
				add(r, terms[0].of(p.text), p.text, "")
			}
		}
	}
	for _, r := range readings {
		for _, term := range listed[r.ID] {
			add(r, term, r.saysOf(term), "")
		}
	}
	return cards
}

// saysOf returns what the passage says of a term: its glossary entry, the sentence that
// stresses it, the first sentence that has it, or else its line.
func (r reading) saysOf(term string) string {
	for _, m := range r.Marks {
		if m.Kind == knowledge.Definition && m.Text == term && m.Value != "" {
			return plain(m.Value)
		}
	}
	for _, p := range r.sentences {
		if slices.ContainsFunc(p.bold, func(s span) bool { return s.of(p.text) == term }) {
			return p.text
		}
	}
	for _, p := range r.sentences {
		if strings.Contains(p.text, term) {
			return p.text
		}
	}
	for line := range strings.Lines(r.Text) {
		if strings.Contains(line, term) {
			return strings.Trim(plain(line), "| ")
		}
	}
	return plain(r.Text)
}

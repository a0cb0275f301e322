package exercise

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/knowledge"
)

// mostBlanks is the most blanks in one exercise.
const mostBlanks = 4

// A point is a numbered item of a worksheet, or else a paragraph.
type point struct {
	span
	number string
	// parts are its lead and then its sub-items, each without its marker.
	parts []span
}

var (
	pointMarker = pattern(`^ ?(\d{1,3})(?:\\?[.)] +|[、．] *|\.\B)`)
	partMarker  = pattern(`^\s*(?:[-*+] +(?:[(（]\d+[)）] *|[①-⑳] *)?|[(（]\d+[)）] *)`)
)

func points(text string) (all []point) {
	at, apart, fenced := 0, true, false
	for line := range strings.Lines(text) {
		here := span{at, at + len(strings.TrimRight(line, " \t\r\n"))}
		at += len(line)
		fence := strings.HasPrefix(strings.TrimSpace(line), "```")
		if fenced = fenced != fence; fenced || fence || strings.TrimSpace(line) == "" {
			apart = true
			continue
		}
		number, marker, last := pointMarker().FindStringSubmatch(line), partMarker().FindString(line), len(all)-1
		body := span{min(here.start+len(marker), here.end), here.end}
		switch {
		case number != nil:
			all = append(all, point{here, number[1], []span{{min(here.start+len(number[0]), here.end), here.end}}})
		case last < 0 || apart && marker == "" && line[0] != ' ':
			all = append(all, point{span: here, parts: []span{body}})
		case marker != "":
			all[last].end, all[last].parts = here.end, append(all[last].parts, body)
		default:
			all[last].end, all[last].parts[len(all[last].parts)-1].end = here.end, here.end
		}
		apart = false
	}
	return all
}

// underlined makes blanks of what the author underlined. A question whose whole answer
// is underlined is asked as it stands.
func (r reading) underlined() (found []task) {
	var marks []span
	for _, m := range r.Marks {
		if m.Kind == knowledge.Underlined {
			marks = append(marks, span{m.At, m.At + len(m.Text)})
		}
	}
	if len(marks) == 0 {
		return nil
	}
	for _, p := range points(r.Text) {
		// A lone underline in running text is only stress.
		if leansOnPage().MatchString(p.of(r.Text)) || p.number == "" && len(marks) < enough || wordList("narrator").OccursIn(p.of(r.Text)) {
			continue
		}
		if t, ok := r.answered(p, marks); ok {
			found = append(found, t)
			continue
		}
		lead := plain(p.parts[0].of(r.Text))
		for i, part := range p.parts {
			t := r.gapped(part, marks)
			t.listed = i > 0 && len(p.parts) > 2 && !strings.ContainsAny(t.question, "：:")
			if i > 0 && !strings.ContainsAny(t.question, "?？") && (strings.HasSuffix(lead, "：") || strings.HasSuffix(lead, ":") || endsInQuestion(lead)) {
				t.question = lead + "\n" + t.question
			}
			// A blank that only follows a question is its answer, which may be put in other words.
			if asked, ok := strings.CutSuffix(strings.TrimRight(t.question, "。."), blank); ok && len(t.blanks) == 1 && length(t.blanks[0]) > 3 && length(t.blanks[0]) <= 30 && len(listed(t.blanks[0])) <= 5 && isPrompt(asked) && !t.listed {
				found = append(found, task{quote: t.quote, question: strings.TrimSpace(asked), answer: t.blanks[0]})
			} else if t.isFair() {
				found = append(found, t)
			}
		}
	}
	return found
}

func endsInQuestion(s string) bool { return strings.HasSuffix(s, "?") || strings.HasSuffix(s, "？") }

func isPrompt(s string) bool {
	s = strings.TrimSpace(s)
	return length(s) >= 3 && (endsInQuestion(s) || strings.HasSuffix(s, "：") || strings.HasSuffix(s, ":"))
}

// answered returns a point that is a question, with nothing after it but an underlined answer.
func (r reading) answered(p point, marks []span) (task, bool) {
	first := slices.IndexFunc(marks, p.overlaps)
	if first < 0 || marks[first].start <= p.parts[0].start {
		return task{}, false
	}
	from := min(marks[first].start, p.parts[0].end)
	t := task{quote: p.of(r.Text), question: plain(r.Text[p.parts[0].start:from])}
	var lines []string
	for _, part := range p.parts {
		if part.start = max(part.start, from); part.start < part.end {
			if rest, _ := r.without(part, marks, ""); length(rest) > 0 {
				return t, false
			}
			lines = append(lines, plain(part.of(r.Text)))
		}
	}
	t.answer = strings.Join(lines, "\n")
	return t, endsInQuestion(t.question) && length(t.question) >= 2 && wordList("sequel").Prefix(t.question) == 0 && !isLetters(t.answer)
}

// isLetters reports whether an answer only picks from a list that stands somewhere else.
func isLetters(answer string) bool { return len(answer) > 1 && lettersOnly().MatchString(answer) }

var lettersOnly = pattern(`^(?:[A-Z①-⑳][\s,，、。]*)+$`)

// without returns a part of the passage with filler in place of each of the marks in it, and what they held.
func (r reading) without(part span, marks []span, filler string) (rest string, held []string) {
	at := part.start
	for _, m := range marks {
		if m.start >= at && m.end <= part.end {
			rest, at, held = rest+r.Text[at:m.start]+filler, m.end, append(held, strings.Trim(plain(m.of(r.Text)), "。；;"))
		}
	}
	return plain(rest + r.Text[at:part.end]), held
}

// gapped blanks the marks in a part, apart from any whose answer the rest shows. Of too many it takes the longest.
func (r reading) gapped(part span, marks []span) task {
	rest, _ := r.without(part, marks, " ")
	marks = slices.DeleteFunc(slices.Clone(marks), func(m span) bool { return !m.overlaps(part) || reveals(rest, m.of(r.Text)) })
	slices.SortStableFunc(marks, func(a, b span) int { return (b.end - b.start) - (a.end - a.start) })
	marks = marks[:min(len(marks), mostBlanks)]
	slices.SortFunc(marks, func(a, b span) int { return a.start - b.start })
	t := task{quote: part.of(r.Text)}
	t.question, t.blanks = r.without(part, marks, blank)
	return t
}

// isFair reports whether a question with blanks leaves enough to go on, and asks for no essay.
func (t task) isFair() bool {
	n := length(strings.ReplaceAll(t.question, blank, " "))
	return len(t.blanks) > 0 && strings.Count(t.question, blank) == len(t.blanks) && n >= 3 && n <= 80 &&
		!slices.ContainsFunc(t.blanks, func(b string) bool {
			return normalize(b) == "" || strings.HasSuffix(b, "：") || wordList("negation").Prefix(b) > 0 && length(b) > 6 && !hasHan(b) || length(b) > 12 || isLetters(b) && len(t.blanks) == 1 && len(b) > 4
		})
}

var (
	answerWords = pattern(`(?i)[-_ .（(]*(?:\b|_)(?:answers?(?:[-_ ](?:key|sheet))?|solutions?|key)\b[)）]?|[-_ （(]*(?:参考)?(?:答案|解答)[)）]?`)
	optionLine  = pattern(`(?:^|\s)\(?([A-Fa-f])[.)．、] *`)
)

// isKey reports whether a passage's heading or file says that it holds answers.
func (r reading) isKey() bool {
	return wordList("key").Has(r.heading()) || answerWords().MatchString(path.Base(r.Source))
}

// sheetTasks pairs numbered questions with the same numbers in an answer key, in the same file or
// in one named like it. A number that either side uses twice is left out. The tasks are given by
// the index of the reading that has the answer.
func sheetTasks(readings []reading) map[int][]task {
	type place struct{ sheet, number string }
	questions, keys := map[place][]string{}, map[place]int{}
	sheetOf := func(r reading) string {
		return answerWords().ReplaceAllString(strings.TrimSuffix(r.Source, path.Ext(r.Source)), "")
	}
	if !slices.ContainsFunc(readings, reading.isKey) {
		return nil
	}
	for _, r := range readings {
		for _, p := range points(r.Text) {
			at, question := place{sheetOf(r), p.number}, blanks().ReplaceAllString(plain(r.Text[p.parts[0].start:p.end]), blank)
			if r.isKey() {
				keys[at]++
			} else if strings.Contains(question, blank) || strings.ContainsAny(question, "?？") || r.Role == knowledge.Questions {
				questions[at] = append(questions[at], question)
			}
		}
	}
	found := map[int][]task{}
	for i, r := range readings {
		if !r.isKey() || slices.ContainsFunc(r.Marks, func(m knowledge.Mark) bool { return m.Kind == knowledge.Underlined }) {
			continue
		}
		for _, p := range points(r.Text) {
			if at := (place{sheetOf(r), p.number}); p.number != "" && keys[at] == 1 && len(questions[at]) == 1 {
				if t, ok := r.keyed(p, questions[at][0]); ok {
					found[i] = append(found[i], t)
				}
			}
		}
	}
	return found
}

// keyed returns the task of a question whose answer is at p. That may be the answer alone,
// an option's letter, or the question again with its answer filled in.
func (r reading) keyed(p point, question string) (task, bool) {
	t := task{quote: p.of(r.Text), sheet: question, question: question, answer: plain(r.Text[p.parts[0].start:p.end])}
	if leansOnPage().MatchString(question) || len(question) > 600 || t.answer == "" {
		return t, false
	}
	if parts := optionLine().Split(question, -1); len(parts) > 3 {
		for _, option := range parts[1:] {
			t.options = append(t.options, strings.TrimRight(option, " \n-*"))
		}
		i := chosen(t.answer, t.options)
		t.question, t.answer = strings.TrimRight(parts[0], " \n-*"), t.options[max(i, 0)]
		return t, i >= 0
	}
	around := strings.Split(question, blank)
	if len(around) == 1 {
		t.answer = strings.TrimSpace(strings.TrimPrefix(t.answer, question))
		return t, t.answer != "" && !isLetters(t.answer+" ")
	}
	for i, text := range around {
		around[i] = regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(text), ""))
	}
	if m := regexp.MustCompile(`(?s)^` + strings.Join(around, `\s*(.+?)\s*`) + `$`).FindStringSubmatch(t.answer); m != nil {
		t.blanks = m[1:]
	} else if t.blanks = []string{strings.TrimRight(t.answer, ".。")}; len(around) > 2 {
		t.blanks = listed(t.blanks[0])
	}
	return t, t.isFair() && length(t.answer) <= length(question)+12*len(t.blanks) && !strings.Contains(t.answer, blank)
}

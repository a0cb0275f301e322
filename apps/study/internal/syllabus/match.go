package syllabus

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/text"
)

// A Match is what a course has on one topic.
type Match struct {
	// Topic is empty for lessons that were named one by one, or by their number.
	Topic string
	// Core is what the author named after the topic, most fitting first.
	Core []Span
	// Related is what lies near it or a search found, best first.
	Related []Span
	// Everything means that the topic is the subject of the whole course.
	Everything bool
}

// Empty reports whether the course lacks the topic.
func (m Match) Empty() bool { return len(m.Core)+len(m.Related) == 0 && !m.Everything }

// Everything reports whether one of the topics means the whole course.
func Everything(matches []Match) bool {
	return slices.ContainsFunc(matches, func(m Match) bool { return m.Everything })
}

// Match finds the lessons on a topic by their number, else by their author's
// topic, else by a chapter's or a lesson's title, else by heading, else by search.
func (c Syllabus) Match(name string) (Match, error) {
	if run, ok := topic.Chapters(name); ok {
		spans, err := c.selected(run)
		return Match{Core: spans}, err
	}
	m, err := c.matchWords(name)
	m.Topic = name
	return m, err
}

func (c Syllabus) matchWords(name string) (Match, error) {
	words := topic.Words(name)
	if len(words) == 0 {
		return Match{}, nil
	}
	if core := c.withTopic(words); core != nil {
		return Match{Core: core}, nil
	}
	if core := c.titled(words); core != nil {
		return Match{Core: core}, nil
	}
	titled := c.withTitle(words)
	if titled != nil && len(words) > 1 {
		return c.withChapter(titled, name)
	}
	// "Go" in "Go 并发" only names the course.
	own, err := c.withoutCourseWide(words)
	if err != nil || len(own) == 0 {
		return Match{Everything: err == nil}, err
	}
	if len(own) < len(words) {
		if titled = c.withTopic(own); titled == nil {
			titled = c.withTitle(own)
		}
	}
	if titled != nil {
		return c.withChapter(titled, name)
	}
	return c.searched(name, own)
}

func (c Syllabus) withTopic(words []string) (spans []Span) {
	for _, doc := range c.Lessons {
		if doc.Topic != doc.Title && hasWords(doc.Topic, words) && len(topic.Words(doc.Topic)) <= len(words) {
			spans = append(spans, Whole(doc))
		}
	}
	return spans
}

func (c Syllabus) withTitle(words []string) (spans []Span) {
	for _, doc := range c.Lessons {
		if hasWords(doc.Title, words) || doc.Topic != doc.Title && hasWords(doc.Title+" "+doc.Topic, words) || len(words) == 1 && abbreviates(words[0], doc.Title) {
			spans = append(spans, Whole(doc))
		}
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(len(a.Doc.Title), len(b.Doc.Title)) })
	return spans
}

// searched makes the sections with the words in their heading the Core or,
// failing that, what lies around the best few hits Related.
func (c Syllabus) searched(name string, words []string) (m Match, err error) {
	const few = 3
	hits, err := c.Library.Search(name)
	if err != nil {
		return m, err
	}
	headed := slices.DeleteFunc(slices.Clone(hits), func(h knowledge.Hit) bool { return !hasWords(h.Heading, words) })
	widen, into := Span.section, &m.Core
	if len(headed) == 0 {
		headed, widen, into = hits[:min(len(hits), few)], Span.Around, &m.Related
	}
	for _, h := range headed {
		s, err := c.Locate(h.Passage)
		if err != nil {
			return m, err
		}
		if s.Doc != nil && !slices.Contains(*into, widen(s)) {
			*into = append(*into, widen(s))
		}
	}
	return m, nil
}

// withChapter puts first the chapter whose opening, such as "8.0 Map", is among
// the titled lessons. If the chapter has another subject as well, its other
// lessons are only Related. So are those of a chapter that the topic opens, and
// those beside a numbered lesson that speak of it.
func (c Syllabus) withChapter(titled []Span, name string) (Match, error) {
	for _, opening := range titled {
		if number := chapterOpening().FindStringSubmatch(opening.Doc.Title); number != nil {
			return c.chapterOf(opening, number[1]+".", titled), nil
		}
	}
	m := Match{Core: titled}
	number := sectionNumber().FindStringSubmatch(titled[0].Doc.Title)
	if number == nil {
		return m, nil
	}
	hits, err := c.Library.Search(name)
	for _, s := range c.All() {
		speaks := func(h knowledge.Hit) bool { return h.Source == s.Doc.Source && h.Document == s.Doc.ID }
		if strings.HasPrefix(s.Doc.Title, number[1]) && !slices.Contains(titled, s) && (number[2] == "1" || slices.ContainsFunc(hits, speaks)) {
			m.Related = append(m.Related, s)
		}
	}
	return m, err
}

func (c Syllabus) chapterOf(opening Span, prefix string, titled []Span) (m Match) {
	shared := len(topic.Split(opening.Doc.Title)) > 1
	for _, s := range c.All() {
		switch {
		case s == opening || !strings.HasPrefix(s.Doc.Title, prefix):
		case shared && !slices.Contains(titled, s):
			m.Related = append(m.Related, s)
		default:
			m.Core = append(m.Core, s)
		}
	}
	for _, s := range titled {
		if s == opening || !strings.HasPrefix(s.Doc.Title, prefix) {
			m.Core = append(m.Core, s)
		}
	}
	return m
}

var (
	chapterOpening = pattern(`^(?:第 ?|Chapter )?(\d+)(?:\.0| ?章|[.:]?)\s`)
	sectionNumber  = pattern(`^(\d+\.)(\d+)`)
)

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// withoutCourseWide drops the words that are in the course's name or, to judge
// by a sample, in nearly every lesson.
func (c Syllabus) withoutCourseWide(words []string) (own []string, err error) {
	const fewest, sample = 8, 24
	for _, word := range words {
		if hasWords(c.Title, []string{word}) {
			continue
		}
		n, without := min(len(c.Lessons), sample), 0
		for i := 0; i < n && n >= fewest && without*100 <= n*15; i++ {
			doc := c.Lessons[i*len(c.Lessons)/n]
			if err := c.Library.Read(doc); err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(doc.Passages, func(p knowledge.Passage) bool { return hasWords(p.Text, []string{word}) }) {
				without++
			}
		}
		if n < fewest || without*100 > n*15 {
			own = append(own, word)
		}
	}
	return own, nil
}

// Mentions reports whether body speaks of a topic: it has most of the topic's
// words, or of a Chinese word's pairs of characters. A search alone also finds
// 区块链 in a text with 区, 块 and 链.
func Mentions(body, name string) bool {
	var terms []string
	for _, word := range topic.Words(name) {
		runes := []rune(word)
		if len(runes) < 3 || !text.IsHan(runes[0]) {
			terms = append(terms, word)
			continue
		}
		for i := 0; i < len(runes); i += 2 {
			terms = append(terms, string(runes[min(i, len(runes)-2):][:2]))
		}
	}
	found := 0
	for _, term := range terms {
		if hasWords(body, []string{term}) {
			found++
		}
	}
	return found*2 > len(terms)
}

// hasWords reports whether body has every word, whatever a Latin word's ending.
func hasWords(body string, words []string) bool {
	body = text.Fold(body)
	for _, word := range words {
		root := stem(word)
		if !strings.Contains(body, root) {
			return false
		}
		if !text.HasHan(word) && !slices.ContainsFunc(strings.FieldsFunc(body, breaksWords), func(w string) bool { return stem(w) == root }) {
			return false
		}
	}
	return true
}

// abbreviates reports whether word is a title's initials, as "di" is of "Dependency Injection".
func abbreviates(word, title string) bool {
	if len(word) > 4 || strings.Count(title, " ") != len(word)-1 || len(word) < 2 {
		return false
	}
	for i, part := range strings.Split(title, " ") {
		if part == "" || !strings.EqualFold(part[:1], word[i:i+1]) {
			return false
		}
	}
	return true
}

func breaksWords(r rune) bool {
	return text.IsHan(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '#'
}

func stem(word string) string {
	for _, ending := range []string{"ing", "es", "s", "e"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) >= 3 {
			return root
		}
	}
	return word
}

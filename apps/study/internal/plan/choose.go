package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A Course is lessons in reading order.
type Course struct {
	Title   string
	Lessons []*knowledge.Document
}

// All returns every lesson.
func (c Course) All() []Span {
	spans := make([]Span, len(c.Lessons))
	for i, doc := range c.Lessons {
		spans[i] = Whole(doc)
	}
	return spans
}

// Around returns the lesson that holds a passage, or only the passage's section
// if the lesson is a long one.
func (c Course) Around(passage string) (Span, bool) {
	for _, doc := range c.Lessons {
		if i := slices.IndexFunc(doc.Passages, func(p knowledge.Passage) bool { return p.ID == passage }); i >= 0 {
			if whole := Whole(doc); whole.Minutes() <= leastReading*2 {
				return whole, true
			}
			return section(doc, i), true
		}
	}
	return Span{}, false
}

func section(doc *knowledge.Document, i int) Span {
	s, at := Span{Doc: doc, From: i, To: i + 1}, doc.Passages[i]
	same := func(p knowledge.Passage) bool {
		return p.Heading == at.Heading && (p.Heading != "" || p.Page == at.Page)
	}
	for s.From > 0 && same(doc.Passages[s.From-1]) {
		s.From--
	}
	for s.To < len(doc.Passages) && same(doc.Passages[s.To]) {
		s.To++
	}
	return s
}

// A Match is what a course has on one topic.
type Match struct {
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

// Match finds the lessons on a topic by their author's topic, else by title,
// else by heading. The caller adds what is Related.
func (c Course) Match(topic string) Match {
	words := intent.Words(topic)
	if len(words) == 0 {
		return Match{}
	}
	if core := c.filed(words); core != nil {
		return Match{Core: core}
	}
	if core := c.titled(words); core != nil && len(words) > 1 {
		return c.withChapter(core)
	}
	// "Go" in "Go 并发" only names the course.
	words = slices.DeleteFunc(words, c.pervades)
	if len(words) == 0 {
		return Match{Everything: true}
	}
	for _, find := range []func([]string) []Span{c.filed, c.titled, c.headed} {
		if core := find(words); core != nil {
			return c.withChapter(core)
		}
	}
	return Match{}
}

func (c Course) filed(words []string) (spans []Span) {
	for _, doc := range c.Lessons {
		if doc.Topic != doc.Title && holds(doc.Topic, words) && len(intent.Words(doc.Topic)) <= len(words) {
			spans = append(spans, Whole(doc))
		}
	}
	return spans
}

func (c Course) titled(words []string) (spans []Span) {
	for _, doc := range c.Lessons {
		if holds(doc.Title+" "+doc.Topic, words) {
			spans = append(spans, Whole(doc))
		}
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(len(a.Doc.Title), len(b.Doc.Title)) })
	return spans
}

// withChapter puts first the chapter whose opening, such as "8.0 Map", is among
// the titled lessons. If the chapter has another subject as well, its other
// lessons are only Related.
func (c Course) withChapter(titled []Span) Match {
	for _, opening := range titled {
		number := chapterOpening().FindStringSubmatch(opening.Doc.Title)
		if number == nil {
			continue
		}
		var m Match
		shared := len(intent.Topics(opening.Doc.Title, civil.Date{})) > 1
		for _, s := range c.All() {
			switch {
			case s == opening || !strings.HasPrefix(s.Doc.Title, number[1]+"."):
			case shared && !slices.Contains(titled, s):
				m.Related = append(m.Related, s)
			default:
				m.Core = append(m.Core, s)
			}
		}
		for _, s := range titled {
			if !slices.Contains(m.Core, s) {
				m.Core = append(m.Core, s)
			}
		}
		return m
	}
	return Match{Core: titled}
}

var chapterOpening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:第 ?|Chapter )?(\d+)(?:\.0| ?章|[.:]?)\s`) })

// Mentions reports whether text speaks of a topic: it has most of the topic's
// words, or of a Chinese word's pairs of characters. A search alone also finds
// 区块链 in a text with 区, 块 and 链.
func Mentions(text, topic string) bool {
	var terms []string
	for _, word := range intent.Words(topic) {
		runes := []rune(word)
		if len(runes) < 3 || !unicode.Is(unicode.Han, runes[0]) {
			terms = append(terms, word)
			continue
		}
		for i := 0; i < len(runes); i += 2 {
			terms = append(terms, string(runes[min(i, len(runes)-2):][:2]))
		}
	}
	found := 0
	for _, term := range terms {
		if holds(text, []string{term}) {
			found++
		}
	}
	return found*2 > len(terms)
}

func (c Course) headed(words []string) (spans []Span) {
	for _, doc := range c.Lessons {
		for i, p := range doc.Passages {
			if (i == 0 || doc.Passages[i-1].Heading != p.Heading) && holds(p.Heading, words) {
				spans = append(spans, section(doc, i))
			}
		}
	}
	return spans
}

// pervades reports whether word is in the course's name or nearly every lesson.
func (c Course) pervades(word string) bool {
	if holds(c.Title, []string{word}) {
		return true
	}
	if len(c.Lessons) < 8 {
		return false
	}
	without := 0
	for _, doc := range c.Lessons {
		if !slices.ContainsFunc(doc.Passages, func(p knowledge.Passage) bool { return holds(p.Text, []string{word}) }) {
			if without++; without*100 > len(c.Lessons)*15 {
				return false
			}
		}
	}
	return true
}

// holds reports whether text has every word, whatever a Latin word's ending.
func holds(text string, words []string) bool {
	text = intent.Fold(text)
	latin := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.Is(unicode.Han, r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '#'
	})
	for _, word := range words {
		if unicode.Is(unicode.Han, []rune(word)[0]) {
			if !strings.Contains(text, word) {
				return false
			}
		} else if !slices.ContainsFunc(latin, func(w string) bool { return stem(w) == stem(word) }) {
			return false
		}
	}
	return true
}

func stem(word string) string {
	for _, ending := range []string{"ing", "es", "s", "e"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) >= 3 {
			return root
		}
	}
	return word
}

// Choose returns what to read, in course order. Each topic gets its best
// lesson, and then the topics take turns until the time is used. Related
// lessons only fill days that would have nothing new.
func (c Course) Choose(matches []Match, shape Shape) (spans []Span, omitted int) {
	if len(matches) == 0 || Everything(matches) {
		return c.All(), 0
	}
	time := shape.dailyReading() * float64(shape.Days)
	taken := func(s Span) bool {
		return slices.ContainsFunc(spans, func(t Span) bool { return t.Doc == s.Doc && t.From < s.To && s.From < t.To })
	}
	take := func(s Span) {
		spans, time = append(spans, s), time-s.Minutes()
	}
	core, related := make([][]Span, len(matches)), make([][]Span, len(matches))
	for i, m := range matches {
		core[i], related[i] = m.Core, m.Related
		if all := slices.Concat(m.Core, m.Related); len(all) > 0 && !slices.Contains(spans, all[0]) {
			take(all[0])
		}
	}
	for _, s := range Interleave(core) {
		switch {
		case taken(s):
		case s.Minutes() <= time:
			take(s)
		default:
			omitted++
		}
	}
	for _, s := range Interleave(related) {
		if !taken(s) && s.Minutes() <= time && max(len(spans), int(Minutes(spans)/leastReading)) < shape.Days {
			take(s)
		}
	}
	return c.InOrder(spans), omitted
}

// InOrder sorts spans into course order, and joins those that meet.
func (c Course) InOrder(spans []Span) (joined []Span) {
	place := make(map[*knowledge.Document]int, len(c.Lessons))
	for i, doc := range c.Lessons {
		place[doc] = i
	}
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Or(place[a.Doc]-place[b.Doc], a.From-b.From) })
	for _, s := range spans {
		joined = Join(joined, s)
	}
	return joined
}

// Interleave returns the first of each list, then the second of each, and so on.
func Interleave[T any](lists [][]T) (all []T) {
	for i, more := 0, true; more; i++ {
		more = false
		for _, list := range lists {
			if i < len(list) {
				all, more = append(all, list[i]), true
			}
		}
	}
	return all
}

package exercise

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
)

// A Request says which exercises are wanted.
type Request struct {
	// Count is the most to return. Zero means five.
	Count int
	// Difficulty is Medium unless it is Easy or Hard.
	Difficulty Difficulty
	// Kinds limits the kinds. Empty means a mix that suits the difficulty.
	Kinds []Kind
	// Skip lists ids given earlier. Their sentences are not asked about again.
	Skip []string
	// Topic holds the lower-case words of what was asked for. Sentences that use
	// them come first, and they are the answer only when little else is left.
	Topic []string
	// Course is more of the course, to learn its terms and draw wrong options
	// from. It is optional, and a large one is sampled.
	Course []kaopu.Passage
}

// sampleBytes is about how much of a course is read for its terms.
const sampleBytes = 200_000

// Generate returns exercises on passages, which come most relevant first. No
// two share a sentence, and a weak one is set only when no fair one is
// left. The same input gives the same exercises: fewer than asked, or none, if
// the material is thin.
func Generate(passages []kaopu.Passage, r Request) []Item {
	d, count := r.Difficulty.orMedium(), cmp.Or(r.Count, 5)
	set := setter{difficulty: d, topic: r.Topic, used: map[string]bool{}}
	var readings []reading
	set.terms, readings = study(passages, r.Course)
	queues, sections := map[Kind][]candidate{}, map[[2]string]bool{}
	for rank := range readings {
		section := [2]string{readings[rank].Source, readings[rank].Title}
		for _, c := range set.candidates(&readings[rank], !sections[section]) {
			c.score -= min(rank/2, 5)
			queues[c.kind] = append(queues[c.kind], c)
		}
		sections[section] = true
	}
	for _, queue := range queues {
		slices.SortStableFunc(queue, func(a, b candidate) int { return b.score - a.score })
	}
	for _, id := range r.Skip {
		set.used[unitOf(id)] = true
	}
	for _, set.standard = range standards {
		set.queues = maps.Clone(queues)
		for before := -1; before < len(set.items); {
			before = len(set.items)
			for _, kind := range levels[d].mix {
				if len(set.items) < count && (len(r.Kinds) == 0 || slices.Contains(r.Kinds, kind)) {
					set.add(kind)
				}
			}
		}
	}
	return set.items
}

// A standard is what an exercise must meet to join a set.
type standard struct {
	score int
	// apart means that no term is asked twice, and no question answers another.
	apart bool
}

// standards are tried in turn, until the set is full.
var standards = []standard{{fair, true}, {fair, false}, {fair / 2, true}, {math.MinInt, true}, {math.MinInt, false}}

// A setter takes the best candidates that it has not used yet.
type setter struct {
	terms      glossary
	difficulty Difficulty
	topic      []string
	standard   standard
	queues     map[Kind][]candidate
	used       map[string]bool
	items      []Item
}

func (s *setter) add(kind Kind) {
	for len(s.queues[kind]) > 0 && s.queues[kind][0].score >= s.standard.score {
		c := s.queues[kind][0]
		s.queues[kind] = s.queues[kind][1:]
		unit, term := c.reading.ID+c.reading.tag(c.unit), stem(c.mention.of(c.sentence.text))
		// Versions of one piece of code open alike.
		opening, _, _ := strings.Cut(c.unit, "(")
		if !c.sentence.block {
			opening = c.unit
		}
		if s.used[unit] || s.used[opening] || term != "" && s.used[term] && s.standard.apart {
			continue
		}
		it, ok := s.build(c)
		if ok && !s.used[it.Exercise.Text()] && (!s.standard.apart || !slices.ContainsFunc(s.items, it.crosses)) {
			s.used[opening], s.used[term], s.used[it.Exercise.Text()] = true, true, true
			s.items = append(s.items, it)
			return
		}
	}
}

// crosses reports whether either question shows the word that the other leaves blank.
func (it Item) crosses(other Item) bool {
	shows := func(a, b Item) bool { return b.Exercise.Kind == Cloze && reveals(a.Exercise.Text(), b.Key.Answer) }
	return shows(it, other) || shows(other, it)
}

func (s *setter) build(c candidate) (Item, bool) {
	var options []string
	switch {
	case c.kind == Ordering:
		return c.reading.order(s.difficulty, c.procedure), true
	case c.mention.term == nil:
		return c.reading.discuss(s.difficulty)
	case c.kind == Choice:
		if options = s.terms.options(c, s.difficulty, s.standard.score >= fair); options == nil {
			return Item{}, false
		}
	}
	return c.reading.ask(c.kind, s.difficulty, c.sentence, c.mention.span, options)
}

func (d Difficulty) orMedium() Difficulty {
	if _, ok := levels[d]; ok {
		return d
	}
	return Medium
}

// study reads passages, and learns terms from them and from an even sample of the course.
func study(passages, course []kaopu.Passage) (glossary, []reading) {
	terms, seen, size := newGlossary(), map[string]bool{}, 0
	readings := make([]reading, len(passages))
	for i, p := range passages {
		readings[i], seen[p.ID] = read(p), true
		terms.learn(readings[i])
	}
	for _, p := range course {
		size += len(p.Text)
	}
	for i := 0; i < len(course); i += 1 + size/sampleBytes {
		if !seen[course[i].ID] {
			terms.learn(read(course[i]))
		}
	}
	return terms, readings
}

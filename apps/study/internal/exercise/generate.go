package exercise

import (
	"cmp"
	"maps"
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
	// Course is more of the course, to learn its terms and draw wrong options
	// from. It is optional, and a large one is sampled.
	Course []kaopu.Passage
}

// sampleBytes is about how much of a course is read for its terms.
const sampleBytes = 200_000

// A candidate is an exercise that could be set.
type candidate struct {
	kind    Kind
	reading *reading
	unit    string
	score   int
	// The candidate is on a term in a sentence, or else on a procedure.
	sentence  prose
	mention   mention
	procedure procedure
}

// Generate returns exercises on passages, which come most relevant first. No
// two share a sentence, nor a term until the terms run out. The same input
// gives the same exercises: fewer than asked, or none, if the material is thin.
func Generate(passages []kaopu.Passage, r Request) []Item {
	d, count := r.Difficulty.orMedium(), cmp.Or(r.Count, 5)
	terms, readings := study(passages, r.Course)
	queues := map[Kind][]candidate{}
	for rank := range readings {
		for _, c := range candidates(&readings[rank], terms, d) {
			c.score -= min(rank, 12)
			queues[c.kind] = append(queues[c.kind], c)
		}
	}
	for _, queue := range queues {
		slices.SortStableFunc(queue, func(a, b candidate) int { return b.score - a.score })
	}
	set := setter{terms: terms, difficulty: d, used: map[string]bool{}}
	for _, id := range r.Skip {
		set.used[unitOf(id)] = true
	}
	var items []Item
	for _, set.repeatTerms = range []bool{false, true} {
		set.queues = maps.Clone(queues)
		for before := -1; before < len(items); {
			before = len(items)
			for _, kind := range levels[d].mix {
				if len(items) >= count || len(r.Kinds) > 0 && !slices.Contains(r.Kinds, kind) {
					continue
				}
				if it, ok := set.next(kind); ok {
					items = append(items, it)
				}
			}
		}
	}
	return items
}

// A setter takes the best candidates that it has not used yet.
type setter struct {
	terms       glossary
	difficulty  Difficulty
	queues      map[Kind][]candidate
	used        map[string]bool
	repeatTerms bool
}

func (s *setter) next(kind Kind) (Item, bool) {
	for len(s.queues[kind]) > 0 {
		c := s.queues[kind][0]
		s.queues[kind] = s.queues[kind][1:]
		unit, term := c.reading.ID+c.reading.tag(c.unit), stem(c.mention.of(c.sentence.text))
		if s.used[unit] || s.used[c.unit] || term != "" && s.used[term] && !s.repeatTerms {
			continue
		}
		if it, ok := c.build(s.terms, s.difficulty); ok && !s.used[it.Exercise.Text()] {
			s.used[c.unit], s.used[term], s.used[it.Exercise.Text()] = true, true, true
			return it, true
		}
	}
	return Item{}, false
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

func candidates(r *reading, terms glossary, d Difficulty) []candidate {
	var all []candidate
	for _, p := range r.procedures {
		all = append(all, candidate{kind: Ordering, reading: r, unit: p.quote, procedure: p})
	}
	for _, p := range r.sentences {
		if !p.standsAlone() || terms.narrates(p, r.Source) {
			continue
		}
		for _, m := range terms.mentions(p) {
			c := candidate{kind: Cloze, reading: r, unit: p.text, score: 4*m.weight() + terms.focus(m.term, r.Source), sentence: p, mention: m}
			// A sentence pins down a term that it introduces or names exactly.
			// Where it only uses one, a wrong option might fit as well.
			defined := p.isDefined(m.span)
			pinned := defined || m.code || slices.Contains(p.bold, m.span) && (m.weight() > 1 || !hasHan(m.text))
			if pinned {
				c.score += 12
			}
			if m.code && d == Hard {
				c.score += 12
			}
			if defined && !lists()["opinion"].occursIn(p.text) {
				all = append(all, c.as(Short))
			}
			// Whoever asked for this topic can guess its name.
			if topic, _, _ := strings.Cut(r.Title, " › "); reveals(topic, m.text) {
				c.score -= 12
			}
			all = append(all, c)
			if pinned || m.start == 0 && m.weight() > 1 {
				all = append(all, c.as(Choice))
			}
		}
	}
	return all
}

func (c candidate) as(kind Kind) candidate {
	c.kind = kind
	return c
}

func (c candidate) build(terms glossary, d Difficulty) (Item, bool) {
	var options []string
	switch c.kind {
	case Ordering:
		return c.reading.order(d, c.procedure), true
	case Choice:
		if options = terms.options(c.mention.term, c.unit, c.reading.Source, d); options == nil {
			return Item{}, false
		}
	}
	return c.reading.ask(c.kind, d, c.sentence, c.mention.span, options)
}

package exercise

import (
	"cmp"
	"slices"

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
// two share a sentence or a term, and the same input gives the same exercises.
// It returns fewer than asked, or none, when the material runs out.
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
	used := map[string]bool{}
	for _, id := range r.Skip {
		used[unitOf(id)] = true
	}
	var items []Item
	for before := -1; before < len(items); {
		before = len(items)
		for _, kind := range levels[d].mix {
			if len(r.Kinds) > 0 && !slices.Contains(r.Kinds, kind) {
				continue
			}
			for had := len(items); had < count && len(items) == had && len(queues[kind]) > 0; {
				c := queues[kind][0]
				queues[kind] = queues[kind][1:]
				marks := c.marks()
				if slices.ContainsFunc(marks, func(mark string) bool { return used[mark] }) {
					continue
				}
				if it, ok := c.build(terms, d); ok {
					items = append(items, it)
					for _, mark := range marks {
						used[mark] = true
					}
				}
			}
		}
	}
	return items
}

func (d Difficulty) orMedium() Difficulty {
	if _, ok := levels[d]; ok {
		return d
	}
	return Medium
}

// study reads passages, and learns terms from them and from an even sample of the course.
func study(passages, course []kaopu.Passage) (glossary, []reading) {
	terms, seen, size := glossary{}, map[string]bool{}, 0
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
		if !p.standsAlone() {
			continue
		}
		for _, m := range terms.mentions(p) {
			c := candidate{reading: r, unit: p.text, score: 6 * m.weight(), sentence: p, mention: m}
			kinds := []Kind{Cloze}
			// Other terms may fit where a merely frequent one stands.
			if m.weight() > 1 || m.code {
				kinds = append(kinds, Choice)
			}
			if p.isDefined(m.span) {
				kinds = append(kinds, Short)
			}
			// A sentence pins down the term that it introduces. Hard asks for exact names first.
			if len(kinds) == 3 || slices.Contains(p.bold, m.span) {
				c.score += 8
			} else if m.code && d == Hard {
				c.score += 20
			} else if m.code {
				c.score += 8
			}
			for _, c.kind = range kinds {
				all = append(all, c)
			}
		}
	}
	return all
}

// marks name what a candidate uses up: its sentence, wherever that recurs, and its term.
func (c candidate) marks() []string {
	marks := []string{c.reading.ID + c.reading.tag(c.unit), c.unit}
	if c.kind != Ordering {
		marks = append(marks, stem(c.mention.text))
	}
	return marks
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

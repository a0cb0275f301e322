package exercise

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/knowledge"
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
	Course []knowledge.Passage
	// AuthorsOnly keeps to what the author made or marked.
	AuthorsOnly bool
}

// sampleBytes is about how much of a course is read for its terms.
const sampleBytes = 200_000

// Generate returns exercises on passages, which come most relevant first. What the author
// made comes before what is drawn from the text, and no two share a sentence. The same
// input gives the same exercises: fewer than asked, or none, if the material is thin.
func Generate(passages []knowledge.Passage, r Request) []Item {
	d, count := r.Difficulty.orMedium(), cmp.Or(r.Count, 5)
	set := setter{difficulty: d, topic: r.Topic, used: map[string]bool{}, units: map[string]bool{}}
	var readings []reading
	set.terms, readings = study(passages, r.Course)
	queues := map[Kind][]candidate{}
	for _, c := range set.gather(readings) {
		queues[c.kind], set.units[c.unit] = append(queues[c.kind], c), true
	}
	for _, id := range r.Skip {
		set.used[unitOf(id)] = true
	}
	for _, set.standard = range standards {
		set.queues = maps.Clone(queues)
		for before := -1; before < len(set.items) && (set.standard.authors || !r.AuthorsOnly); {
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
	// authors admits only what the author made or marked.
	authors bool
	// apart means that no term is asked twice, and no question answers another.
	apart bool
}

// standards are tried in turn, until the set is full.
var standards = []standard{{true, true}, {false, true}, {true, false}, {false, false}}

// A setter takes the best candidates that it has not used yet.
type setter struct {
	terms      glossary
	difficulty Difficulty
	topic      []string
	standard   standard
	queues     map[Kind][]candidate
	used       map[string]bool
	items      []Item
	// units holds the text of every candidate.
	units map[string]bool
}

// A file with enough tasks, and a course with a glossary of this size, say for themselves what matters.
const enough, glossarySize = 3, 25

// gather returns the fair candidates, the best first. Where the author has made tasks of the
// material, nothing is drawn from its text but the terms that they marked.
func (s *setter) gather(readings []reading) (all []candidate) {
	sheets, made, sections := sheetTasks(readings), map[string]int{}, map[[2]string]bool{}
	misprints := sync.OnceValue(func() misprints { return learnMisprints(*s.terms.readings) })
	for i := range readings {
		r := &readings[i]
		for _, t := range append(r.tasks(), sheets[i]...) {
			// Each file takes its turn, unless a task is on the very topic.
			score := 4*fair - min(made[r.Source], fair)
			if s.isOnTopic(t.quote) {
				score += fair
			}
			for _, kind := range t.kinds() {
				if !t.isFlawed() && (t.term != "" || !hasHan(t.quote) || !misprints().mayOccurIn(t.question+"\n"+t.quote)) {
					all = append(all, candidate{kind: kind, reading: r, unit: t.quote, task: &t, authors: true, score: score})
				}
			}
			made[r.Source]++
		}
	}
	for i := range readings {
		r := &readings[i]
		section := [2]string{r.Source, r.Title}
		if len(r.underlined()) > 0 || r.isKey() {
			continue
		}
		entries := r.definitions()
		for _, c := range s.candidates(r, !sections[section]) {
			isEntry := slices.ContainsFunc(entries, func(t task) bool { return strings.Contains(plain(t.quote), c.unit) })
			if c.score >= fair && !isEntry && (c.authors || made[r.Source] < enough && len(*s.terms.entries) < glossarySize) {
				c.score -= min(i/2, 5)
				all = append(all, c)
			}
		}
		sections[section] = true
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return b.score - a.score })
	return all
}

func (s *setter) add(kind Kind) {
	for len(s.queues[kind]) > 0 {
		c := s.queues[kind][0]
		s.queues[kind] = s.queues[kind][1:]
		if s.standard.authors && !c.authors {
			continue
		}
		unit, term := c.reading.ID+c.reading.tag(c.unit), stem(c.mention.of(c.sentence.text))
		if c.task != nil {
			term = stem(aside().ReplaceAllString(c.task.term, ""))
		}
		// Versions of one piece of code open alike.
		opening, _, _ := strings.Cut(c.unit, "(")
		if !c.sentence.block {
			opening = c.unit
		}
		if s.used[unit] || s.used[opening] || term != "" && s.used[term] && (s.standard.apart || c.sentence.block) {
			continue
		}
		it, ok := s.build(c)
		ok = ok && (term == "" || !it.isGuessable())
		if ok && !s.used[it.Exercise.Text()] && (!s.standard.apart || !s.isEverywhere(it) && !slices.ContainsFunc(s.items, it.crosses)) {
			s.used[opening], s.used[term], s.used[it.Exercise.Text()] = true, true, true
			s.items = append(s.items, it)
			return
		}
	}
}

// isEverywhere reports whether a blank's answer is in so many other candidates that it would bar them.
func (s *setter) isEverywhere(it Item) bool {
	n := 0
	for unit := range s.units {
		if it.Exercise.Kind == Cloze && strings.Contains(unit, it.Key.Answer) {
			n++
		}
	}
	return n > max(enough, len(s.units)/2)
}

// crosses reports whether either question shows the word that the other leaves blank.
func (it Item) crosses(other Item) bool {
	shows := func(a, b Item) bool { return b.Exercise.Kind == Cloze && reveals(a.Exercise.Text(), b.Key.Answer) }
	return shows(it, other) || shows(other, it)
}

func (s *setter) build(c candidate) (Item, bool) {
	var options []string
	switch {
	case c.task != nil:
		if c.kind == Choice && c.task.term != "" {
			if options = s.terms.termOptions(*c.task, c.reading.Source, s.difficulty); options == nil {
				return Item{}, false
			}
		}
		return c.reading.set(*c.task, c.kind, s.difficulty, options)
	case c.kind == Ordering:
		return c.reading.order(s.difficulty, c.procedure), true
	case c.mention.term == nil:
		return c.reading.discuss(s.difficulty)
	case c.kind == Choice:
		if options = s.terms.options(c, s.difficulty); options == nil {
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
func study(passages, course []knowledge.Passage) (glossary, []reading) {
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

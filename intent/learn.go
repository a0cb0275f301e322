package intent

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Model holds what was learnt from examples. It is safe for concurrent use.
type Model struct {
	kinds   []*kind
	ids     map[string]symbolID // by folded word, or by placeholder with its braces
	symbols []symbol
	phrases phraseTree
	total   float64 // the sum of the symbols' counts
}

// A symbolID is an index of Model.symbols.
type symbolID int32

const (
	edge    symbolID = iota // the start or the end of a clause
	unseen                  // a word or slot that the data does not have
	ignored                 // a word that never matters
)

// A symbol is a word, a class of phrases that mean the same, or a placeholder.
type symbol struct {
	slot, role string
	open       bool
	count      float64 // in all examples
}

// A kind holds the counts of one kind's examples.
type kind struct {
	name         string
	counts       []tally // by symbol
	pairs        map[[2]symbolID]float32
	total, types float64
	slots        map[string][]symbolID // its placeholders by slot; the open ones are under ""
}

// A tally says how often a symbol occurs, and how many different symbols follow it.
type tally struct{ count, followers float32 }

// MustLearn is [Learn] for embedded data. It panics on an error.
func MustLearn(files ...string) *Model {
	m, err := Learn(files...)
	if err != nil {
		panic(err)
	}
	return m
}

// Learn builds a model from the contents of example files. A kind may have examples in several of them.
func Learn(files ...string) (*Model, error) {
	m := &Model{ids: map[string]symbolID{}, symbols: make([]symbol, ignored+1), phrases: phraseTree{}}
	// Phrases come first, since they change how every example reads.
	if err := errors.Join(eachLine(files, m.learnPhrases), m.learnExamples(files)); err != nil {
		return nil, err
	}
	if len(m.kinds) == 0 {
		return nil, errors.New("intent: there are no examples")
	}
	for _, k := range m.kinds {
		if k.total == 0 {
			return nil, fmt.Errorf("intent: the kind %q has no examples", k.name)
		}
	}
	return m, nil
}

// Kinds returns the names of the kinds, in the order of the data.
func (m *Model) Kinds() []string {
	names := make([]string, len(m.kinds))
	for i, k := range m.kinds {
		names[i] = k.name
	}
	return names
}

func eachLine(files []string, visit func(line string) error) error {
	for _, file := range files {
		for line := range strings.Lines(file) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			if err := visit(line); err != nil {
				return fmt.Errorf("intent: %q: %w", line, err)
			}
		}
	}
	return nil
}

func (m *Model) learnPhrases(line string) error {
	meaning := ignored
	switch line[0] {
	case '=':
		meaning = m.intern(line)
	case '~':
	default:
		return nil
	}
	for phrase := range strings.SplitSeq(line[1:], ",") {
		var words []symbolID
		for w := range wordsOf(phrase) {
			words = append(words, m.intern(w.text))
		}
		if len(words) == 0 {
			return errors.New("a phrase is empty")
		}
		if !m.phrases.add(words, meaning) {
			return fmt.Errorf("%q is already in another list", strings.TrimSpace(phrase))
		}
	}
	return nil
}

func (m *Model) learnExamples(files []string) error {
	var k *kind
	var example []symbolID
	return eachLine(files, func(line string) (err error) {
		switch {
		case line[0] == '=' || line[0] == '~':
		case line[0] == '[' && line[len(line)-1] == ']':
			k = m.kind(line[1 : len(line)-1])
		case k == nil:
			return errors.New("an example must come after the name of its kind, such as [move]")
		default:
			if example, err = m.parseExample(line, example[:0]); err == nil {
				m.count(k, example)
			}
		}
		return err
	})
}

func (m *Model) kind(name string) *kind {
	if i := slices.IndexFunc(m.kinds, func(k *kind) bool { return k.name == name }); i >= 0 {
		return m.kinds[i]
	}
	k := &kind{name: name, pairs: map[[2]symbolID]float32{}, slots: map[string][]symbolID{}}
	m.kinds = append(m.kinds, k)
	return k
}

func (m *Model) intern(text string) symbolID {
	id, ok := m.ids[text]
	if !ok {
		id = symbolID(len(m.symbols))
		m.ids[text], m.symbols = id, append(m.symbols, symbol{})
	}
	return id
}

// parseExample appends the symbols of an example to words.
func (m *Model) parseExample(line string, words []symbolID) ([]symbolID, error) {
	for line != "" {
		before, rest, found := strings.Cut(line, "{")
		for w := range wordsOf(before) {
			words = append(words, m.intern(w.text))
		}
		if !found {
			break
		}
		inside, after, closed := strings.Cut(rest, "}")
		name, open := strings.CutSuffix(inside, "...")
		slot, role, _ := strings.Cut(name, ":")
		if !closed || slot == "" {
			return nil, errors.New("a placeholder is written {slot}, {slot:role} or {slot...}")
		}
		id := m.intern("{" + inside + "}")
		m.symbols[id].slot, m.symbols[id].role, m.symbols[id].open = slot, role, open
		words, line = append(words, id), after
	}
	kept := words[:0]
	for len(words) > 0 {
		meaning, n := m.phrases.longest(words)
		if words = words[n:]; meaning != ignored {
			kept = append(kept, meaning)
		}
	}
	if len(kept) == 0 {
		return nil, errors.New("no word of the example matters")
	}
	return kept, nil
}

func (m *Model) count(k *kind, example []symbolID) {
	k.counts = append(k.counts, make([]tally, len(m.symbols)-len(k.counts))...)
	previous := edge
	for _, id := range append(example, edge) {
		s := &m.symbols[id]
		if !k.has(id) {
			k.types++
			if s.open {
				k.slots[""] = append(k.slots[""], id)
			} else if s.slot != "" {
				k.slots[s.slot] = append(k.slots[s.slot], id)
			}
		}
		pair := [2]symbolID{previous, id}
		if k.pairs[pair]++; k.pairs[pair] == 1 {
			k.counts[previous].followers++
		}
		k.counts[id].count++
		k.total++
		s.count++
		m.total++
		previous = id
	}
}

func (k *kind) tally(id symbolID) tally {
	if int(id) < len(k.counts) {
		return k.counts[id]
	}
	return tally{}
}

func (k *kind) has(id symbolID) bool { return k.tally(id).count > 0 }

// cost returns the negative logarithm of the chance that next follows previous in a clause of kind k. Witten-Bell
// smoothing falls back from the pair to the kind's words, and from those to the words of all kinds.
func (m *Model) cost(k *kind, previous, next symbolID) float64 {
	const (
		newWords   = 0.3  // scales how often a kind expects a word that it has not seen
		vocabulary = 5000 // roughly how many words a message could use
	)
	p := (m.symbols[next].count + 0.5) / (m.total + 0.5*vocabulary)
	count := float64(k.tally(next).count)
	p = (count + newWords*k.types*p) / (k.total + newWords*k.types)
	var pair float64
	if count > 0 {
		pair = float64(k.pairs[[2]symbolID{previous, next}])
	}
	if pair == 0 && (m.symbols[previous].open || m.symbols[next].open) {
		return math.Inf(1)
	}
	if t := k.tally(previous); t.count > 0 {
		p = (pair + float64(t.followers)*p) / float64(t.count+t.followers)
	}
	return -math.Log(p)
}

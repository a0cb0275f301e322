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
	kinds    []*kind
	ids      map[string]symbolID // by folded word, or by placeholder with its braces
	symbols  []symbol
	phrases  phraseTree
	total    float64 // the sum of the symbols' counts
	examples float64
}

// A symbolID is an index of Model.symbols.
type symbolID uint16

const (
	none        symbolID = iota
	edge                 // the start or the end of a clause
	unseen               // a word or slot that the data does not have
	ignored              // a word that never matters
	conjunction          // a word that counts only as a pause
)

// A symbol is a word, a class of phrases that mean the same, or a placeholder.
type symbol struct {
	slot, role string
	open       bool
	optional   bool
	cue        string  // its class, if it is a cue
	count      float64 // of the kinds that have it
	uses       float64 // in all examples
}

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
	m := &Model{ids: map[string]symbolID{}, symbols: make([]symbol, conjunction+1), phrases: phraseTree{}}
	// Phrases come first, since they change how every example reads.
	if err := errors.Join(eachLine(files, m.learnPhrases), m.learnExamples(files)); err != nil {
		return nil, err
	}
	if len(m.symbols) > math.MaxUint16 {
		return nil, fmt.Errorf("intent: the examples have more than %d different words", math.MaxUint16)
	}
	if len(m.kinds) == 0 {
		return nil, errors.New("intent: there are no examples")
	}
	for _, k := range m.kinds {
		if k.examples == 0 {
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

// eachLine visits every line that is no comment, and returns all the errors.
func eachLine(files []string, visit func(line string) error) error {
	var errs []error
	for _, file := range files {
		for line := range strings.Lines(file) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			if err := visit(line); err != nil {
				errs = append(errs, fmt.Errorf("intent: %q: %w", line, err))
			}
		}
	}
	return errors.Join(errs...)
}

func (m *Model) learnPhrases(line string) error {
	meaning := ignored
	switch line[0] {
	case '=':
		meaning = m.intern(line)
	case '|':
		meaning = conjunction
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
	examples := map[*kind][][]symbolID{}
	err := eachLine(files, func(line string) error {
		switch {
		case line[0] == '=' || line[0] == '~' || line[0] == '|':
		case line[0] == '?':
			return m.eachWord(line[1:], func(s *symbol) { s.optional = true })
		case line[0] == '!':
			class, words, _ := strings.Cut(line[1:], ":")
			return m.eachWord(words, func(s *symbol) { s.cue = strings.TrimSpace(class) })
		case line[0] == '[' && line[len(line)-1] == ']':
			k = m.kind(line[1 : len(line)-1])
		case k == nil:
			return errors.New("an example must come after the name of its kind, such as [move]")
		default:
			example, err := m.parseExample(line)
			if err != nil {
				return err
			}
			examples[k] = append(examples[k], example)
		}
		return nil
	})
	for _, k := range m.kinds {
		m.countAll(k, examples[k])
	}
	for _, k := range m.kinds {
		m.findKeys(k, examples[k])
	}
	return err
}

// eachWord visits the symbols of a list of words and listed phrases.
func (m *Model) eachWord(list string, visit func(*symbol)) error {
	var errs []error
	for phrase := range strings.SplitSeq(list, ",") {
		if ids, err := m.parseExample(phrase); err != nil || len(ids) > 1 {
			errs = append(errs, fmt.Errorf("%q must be one word that matters, or a phrase of an = list", strings.TrimSpace(phrase)))
		} else {
			visit(&m.symbols[ids[0]])
		}
	}
	return errors.Join(errs...)
}

func (m *Model) kind(name string) *kind {
	if i := slices.IndexFunc(m.kinds, func(k *kind) bool { return k.name == name }); i >= 0 {
		return m.kinds[i]
	}
	k := &kind{name: name, slots: map[string][]symbolID{}, keys: map[symbolID]bool{}, wordless: map[gram]bool{}}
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

func (m *Model) parseExample(line string) ([]symbolID, error) {
	words := make([]symbolID, 0, 12)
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
		if words = words[n:]; meaning != ignored && meaning != conjunction {
			kept = append(kept, meaning)
		}
	}
	if len(kept) == 0 {
		return nil, errors.New("no word of the example matters")
	}
	return kept, nil
}

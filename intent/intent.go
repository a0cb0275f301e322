// Package intent recognises kinds of request from example sentences, in Chinese, English or any language that
// puts spaces between words. It is meant for offline rules: it says when it is unsure, and which words it
// cannot account for, so that the caller can ask and need not guess.
//
// Examples are plain text, one to a line, under the name of their kind:
//
//	# A comment.
//	~ please, the, 吧
//	= move, push, reschedule
//	| and, but, 然后
//	? all, 了
//	! negation: not, 别
//
//	[move]
//	move {day} to {day:to}
//	把{day}的晚饭挪到{day:to}
//
//	[explain]
//	what is {topic...}
//
// A line that starts with ~ lists words and phrases that never matter. One that starts with = lists some that
// mean the same, and one that starts with | lists conjunctions, which count only as a slight pause. One that starts
// with ? lists optional words, which count where the examples have them and are passed over elsewhere. One that
// starts with ! names a class of cues: words that can turn a reading round, which each clause reports. All of
// these apply to every kind.
//
// {day} stands for a [Mark] of that slot, which the caller finds with a parser of its own. {day:to} is the same
// with a role, which the reading gives back. {topic...} is an open slot, which takes any words, but only next to
// words that an example has next to it.
//
// Each kind is a smoothed n-gram model of its examples, so learning is counting, and takes a few milliseconds
// for a thousand examples. A message is split into clauses by the Viterbi algorithm, in time linear in its length.
package intent

import (
	"cmp"
	"slices"
)

// A Mark is a part of a message that the caller has recognised, such as a date.
type Mark struct {
	Start, End int    // byte offsets in the message
	Slot       string // "day" for the examples' {day}
	// Listed says that the mark may continue a list with the mark before it, so that both fill one placeholder.
	// A joining word such as "and" must be inside one of the two.
	Listed bool
}

// A Span is a part of a message, in byte offsets.
type Span struct{ Start, End int }

// A Slot is a filled placeholder.
type Slot struct {
	Span
	Name string // "day" or "topic"
	Role string // "to" for {day:to}
	Mark int    // the index of the mark that fills it, or -1 for an open slot
	// Words counts the words of an open slot that are no marks, and Known those of them that any example has.
	Words, Known int
}

// A Pause is what separates a clause from the one before it.
type Pause int

// The pauses, from the weakest.
const (
	NoPause Pause = iota
	Space         // a conjunction, a colon, or a space beside a Chinese character
	Comma
	Stop // the end of a sentence or line, or the start of the message
)

// A Cue is a word of a ! list in a clause.
type Cue struct {
	Class string
	Known bool // it is optional, or an example of the clause's kind has it
}

// A Clause is a part of a message, read as one kind of request.
type Clause struct {
	Span
	Kind     string
	Slots    []Slot
	Pause    Pause // before the clause
	Question bool  // a question mark follows it
	// Unknown holds the runs of words and marks that no example of Kind has.
	Unknown []Span
	Cues    []Cue
	// Words counts its words and marks, without those that never matter. A Chinese character is one word unless
	// it is part of a listed phrase. Known counts those that an example of Kind has, or that fill an open slot.
	Words, Known int
	// NewPairs counts the neighbours among the known ones that are neighbours in no example of Kind. Both ends count as words.
	NewPairs int
	// Keyless says that the clause has none of the words that tell its kind from others, such as "cancel".
	Keyless bool
	// Others holds the other kinds, nearest first.
	Others []Rival
}

// A Rival is another kind that a clause could be.
type Rival struct {
	Kind string
	// Distance is the natural logarithm of how many times likelier the clause's own kind is.
	Distance float64
}

// CloseCall is the distance below which a rival makes a reading unsure.
const CloseCall = 1.0

// Sure reports whether the examples of the clause's kind account for all of its words, and no other kind comes close.
func (c Clause) Sure() bool {
	return c.Kind != "" && len(c.Unknown) == 0 && (len(c.Others) == 0 || c.Others[0].Distance >= CloseCall)
}

// Nearest returns at most n kinds, starting with the clause's own.
func (c Clause) Nearest(n int) []string {
	if c.Kind == "" {
		return nil
	}
	kinds := []string{c.Kind}
	for _, r := range c.Others {
		kinds = append(kinds, r.Kind)
	}
	return kinds[:min(n, len(kinds))]
}

// Read splits a message into clauses, with or without the help of punctuation, and classifies each. The marks must
// be in order and must not overlap. A message with no word that matters has no clauses.
func (m *Model) Read(message string, marks []Mark) []Clause {
	tokens := m.tokens(message, marks)
	var clauses []Clause
	for _, p := range m.decode(tokens, m.kinds, true) {
		clauses = append(clauses, m.clause(tokens[:len(p.symbols)], p))
		tokens = tokens[len(p.symbols):]
	}
	return clauses
}

// Classify reads a whole message as one clause. It returns the zero Clause if no word of the message matters.
func (m *Model) Classify(message string, marks []Mark) Clause {
	tokens := m.tokens(message, marks)
	if len(tokens) == 0 {
		return Clause{}
	}
	return m.clause(tokens, m.decode(tokens, m.kinds, false)[0])
}

func (m *Model) clause(tokens []token, p path) Clause {
	last := tokens[len(tokens)-1]
	c := Clause{Span: Span{tokens[0].Start, last.End}, Kind: p.kind.name, Pause: tokens[0].pause, Question: last.question, Words: len(tokens), Keyless: p.keyless}
	previous := edge
	for i, t := range tokens {
		id := p.symbols[i]
		if class := m.symbols[t.id].cue; class != "" && !m.symbols[id].open {
			c.Cues = append(c.Cues, Cue{class, id == ignored || p.kind.has(id)})
		}
		if id == ignored {
			c.Words--
			continue
		}
		if p.kind.has(id) {
			if repeats := id == previous && (t.listed || m.symbols[id].open); !repeats && !p.kind.hasPair(previous, id) {
				c.NewPairs++
			}
			previous = id
		}
		switch s := m.symbols[id]; {
		case s.open && i > 0 && p.symbols[i-1] == id:
			c.Slots[len(c.Slots)-1].End = t.End
		case s.open:
			c.Slots = append(c.Slots, Slot{Span: t.Span, Name: s.slot, Role: s.role, Mark: -1})
		case t.mark >= 0:
			c.Slots = append(c.Slots, Slot{Span: t.Span, Name: t.slot, Role: s.role, Mark: t.mark})
		}
		if m.symbols[id].open && t.mark < 0 {
			slot := &c.Slots[len(c.Slots)-1]
			if slot.Words++; m.symbols[t.id].count > 0 {
				slot.Known++
			}
		}
		switch n := len(c.Unknown); {
		case p.kind.has(id):
			c.Known++
		case n > 0 && c.Unknown[n-1].End == tokens[i-1].End:
			c.Unknown[n-1].End = t.End
		default:
			c.Unknown = append(c.Unknown, t.Span)
		}
	}
	if !p.kind.hasPair(previous, edge) {
		c.NewPairs++
	}
	own := m.decode(tokens, []*kind{p.kind}, false)[0].cost
	for i, k := range m.kinds {
		if k != p.kind {
			c.Others = append(c.Others, Rival{k.name, m.decode(tokens, m.kinds[i:i+1], false)[0].cost - own})
		}
	}
	slices.SortStableFunc(c.Others, func(a, b Rival) int { return cmp.Compare(a.Distance, b.Distance) })
	return c
}

// Knows reports whether the data has a word, or lists a phrase. A caller can use it to mend slips of the keyboard.
func (m *Model) Knows(phrase string) bool {
	var words []symbolID
	for w := range wordsOf(phrase) {
		id, ok := m.ids[w.text]
		if !ok {
			return false
		}
		words = append(words, id)
	}
	if len(words) == 0 {
		return false
	}
	_, n := m.phrases.longest(words)
	return n == len(words)
}

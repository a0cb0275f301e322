package intent

import (
	"cmp"
	"math"
	"slices"
)

// A gram is a run of at most four symbols, with the latest in the low 16 bits.
type gram uint64

const (
	// memory is how many symbols the chance of the next one depends on.
	memory = 3
	// start is the history of an empty clause.
	start = gram(edge)
)

func (g gram) then(id symbolID) gram { return g<<16 | gram(id) }

// last returns the latest n symbols of g.
func (g gram) last(n int) gram { return g & (1<<(16*n) - 1) }

func (g gram) recent() gram { return g.last(memory) }

// A kind holds the counts of one kind's examples.
type kind struct {
	name     string
	examples float64
	grams    map[gram]tally
	slots    map[string][]symbolID // its placeholders by slot; the open ones are under ""
	// keys holds the most telling word of each example, such as "cancel" or "if".
	keys map[symbolID]bool
	// wordless holds the ends of the examples that have only placeholders and optional words, and so no key.
	wordless map[gram]bool
}

// A tally counts a gram, and the symbols that follow it: all of them, and the different ones.
type tally struct{ count, followers, different float32 }

func (k *kind) has(id symbolID) bool { return k.grams[gram(id)].count > 0 }

func (k *kind) hasPair(a, b symbolID) bool { return k.grams[gram(a).then(b)].count > 0 }

// countAll learns a kind's examples. It makes room for their grams first, since growing the map costs as much as filling it.
func (m *Model) countAll(k *kind, examples [][]symbolID) {
	const gramsPerSymbol = 2
	symbols := 0
	for _, example := range examples {
		symbols += len(example) + 1
	}
	k.grams = make(map[gram]tally, gramsPerSymbol*symbols)
	for _, example := range examples {
		m.count(k, example)
	}
}

// count learns one example. As in Kneser-Ney smoothing, a shorter gram counts once for each new gram that it ends.
func (m *Model) count(k *kind, example []symbolID) {
	k.examples++
	m.examples++
	history := start
	for i, id := range append(slices.Clip(example), edge) {
		m.symbols[id].uses++
		for n := min(i+1, memory); n >= 0; n-- {
			context, whole := history.last(n), history.last(n).then(id)
			seen := k.grams[whole]
			seen.count++
			k.grams[whole] = seen
			before := k.grams[context]
			if before.followers++; seen.count == 1 {
				before.different++
			}
			if k.grams[context] = before; seen.count > 1 {
				break
			}
			if n == 0 {
				m.addSymbol(k, id)
			}
		}
		history = history.then(id).recent()
	}
}

// addSymbol notes that kind k has a symbol.
func (m *Model) addSymbol(k *kind, id symbolID) {
	s := &m.symbols[id]
	s.count++
	m.total++
	if s.open {
		k.slots[""] = append(k.slots[""], id)
	} else if s.slot != "" {
		k.slots[s.slot] = append(k.slots[s.slot], id)
	}
}

// cost returns the negative logarithm of the chance that next follows history in a clause of kind k. Witten-Bell
// smoothing falls back to ever shorter histories, and last to the words of all kinds.
func (m *Model) cost(k *kind, history gram, next symbolID) float64 {
	const (
		vocabulary = 5000 // roughly how many words a message could use
		novelty    = 0.7  // scales how often something new is expected to follow
	)
	if previous := symbolID(history); (m.symbols[previous].open || m.symbols[next].open) && !k.hasPair(previous, next) {
		return math.Inf(1)
	}
	p := (m.symbols[next].count + 0.5) / (m.total + 0.5*vocabulary)
	for n := 0; n <= memory && (n == 0 || history.last(n) != history.last(n-1)); n++ {
		context := k.grams[history.last(n)]
		if context.followers == 0 {
			break
		}
		seen := k.grams[history.last(n).then(next)].count
		novel := novelty * float64(context.different)
		p = (float64(seen) + novel*p) / (float64(context.followers) + novel)
	}
	return -math.Log(p)
}

// findKeys gives a kind the key of each of its examples: the word with the largest share of its uses in this kind.
func (m *Model) findKeys(k *kind, examples [][]symbolID) {
	const rare = 2 // keeps a word that occurs once from looking telling
	uses := make([]float64, len(m.symbols))
	for _, example := range examples {
		for _, id := range example {
			uses[id]++
		}
	}
	share := func(id symbolID) float64 { return uses[id] / (m.symbols[id].uses + rare) }
	for _, example := range examples {
		end := start
		for _, id := range example {
			end = end.then(id).recent()
		}
		if words := slices.DeleteFunc(example, func(id symbolID) bool { return m.symbols[id].slot != "" || m.symbols[id].optional }); len(words) > 0 {
			k.keys[slices.MaxFunc(words, func(a, b symbolID) int { return cmp.Compare(share(a), share(b)) })] = true
		} else {
			k.wordless[end] = true
		}
	}
}

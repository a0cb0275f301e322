package intent

import (
	"math"
	"slices"
)

// Costs are negative logarithms of chances, so they add up.
var (
	// splitCost is the cost of starting a clause after each pause, and joinCost that of going on with one.
	splitCost = [...]float64{NoPause: 2.5, Space: 0.5, Comma: 0, Stop: 0}
	joinCost  = [...]float64{NoPause: 0, Space: 1.5, Comma: 7, Stop: 14}
	// listCost is the cost of going on with a list after each pause.
	listCost = [...]float64{NoPause: 0, Space: 1.5, Comma: 4, Stop: 7}
)

// openCost is the cost of each word in an open slot: more than a word that the kind expects, less than one it has never seen.
const openCost = 8.5

// keylessCost is the cost of a clause that has no key of its kind, as "Friday" has none of "cancel Friday".
const keylessCost = 6

// skipCost is the cost of passing over an optional word.
const skipCost = 3.5

// A path is one clause of the cheapest reading: its kind, and the symbol that each token stands for.
type path struct {
	kind    *kind
	symbols []symbolID
	cost    float64 // of the whole reading
	keyless bool
}

// A step is the cheapest reading of a message up to a token that ends in the same symbols of one kind.
type step struct {
	kind    *kind
	symbol  symbolID
	history gram // the clause's latest symbols, up to this one
	cost    float64
	first   bool // of its clause
	keyed   bool // the clause has a key of its kind
	before  *step
}

// decode returns the cheapest reading of tokens as clauses of the given kinds, or as one clause unless split is set.
func (m *Model) decode(tokens []token, kinds []*kind, split bool) []path {
	steps := make([][]step, len(kinds)) // at the latest token, by kind
	var ended *step                     // the cheapest of them to end a clause
	var endedCost float64
	for i, t := range tokens {
		opening := math.Inf(1)
		if i == 0 || split {
			opening = endedCost + splitCost[t.pause]
		}
		for j, k := range kinds {
			steps[j] = m.advance(k, steps[j], t, ended, opening)
		}
		endedCost = math.Inf(1)
		for _, options := range steps {
			for j, s := range options {
				if cost := s.cost + m.endCost(s); cost < endedCost {
					ended, endedCost = &options[j], cost
				}
			}
		}
	}
	var paths []path
	var symbols []symbolID
	var last *step // of the clause
	for s := ended; s != nil; s = s.before {
		if symbols == nil {
			last = s
		}
		if symbols = append(symbols, s.symbol); s.first {
			slices.Reverse(symbols)
			paths, symbols = append(paths, path{s.kind, symbols, endedCost, last.keyless()}), nil
		}
	}
	slices.Reverse(paths)
	return paths
}

func (s step) keyless() bool { return !s.keyed && !s.kind.wordless[s.history] }

// endCost returns the cost of ending a clause at a step.
func (m *Model) endCost(s step) float64 {
	cost := m.cost(s.kind, s.history, edge)
	if s.history == start {
		return math.Inf(1) // It has only skipped words.
	}
	if s.keyless() {
		cost += keylessCost
	}
	return cost
}

// advance returns the steps of kind k at token t. Each goes on from one of previous, or opens a clause after ended.
func (m *Model) advance(k *kind, previous []step, t token, ended *step, opening float64) []step {
	symbols := []symbolID{t.id}
	if t.mark >= 0 && len(k.slots[t.slot]) > 0 {
		symbols = k.slots[t.slot]
	}
	var steps []step
	offer := func(s step) {
		if m.symbols[s.symbol].open {
			s.cost += openCost
		}
		switch i := slices.IndexFunc(steps, func(old step) bool { return old.history == s.history && old.keyed == s.keyed }); {
		case math.IsInf(s.cost, 1):
		case i < 0:
			steps = append(steps, s)
		case s.cost < steps[i].cost:
			steps[i] = s
		}
	}
	opening -= math.Log(k.examples / m.examples)
	for _, id := range append(slices.Clip(symbols), k.slots[""]...) {
		offer(step{k, id, start.then(id).recent(), opening + m.cost(k, start, id), true, k.keys[id], ended})
		for j, p := range previous {
			s := step{k, id, p.history, p.cost, false, p.keyed || k.keys[id], &previous[j]}
			switch {
			case symbolID(p.history) == id && m.symbols[id].open:
				s.cost += joinCost[t.pause]
			case symbolID(p.history) == id && t.listed:
				s.cost += listCost[t.pause]
			default:
				s.cost, s.history = s.cost+joinCost[t.pause]+m.cost(k, p.history, id), p.history.then(id).recent()
			}
			offer(s)
		}
	}
	if m.symbols[t.id].optional {
		offer(step{k, ignored, start, opening + skipCost, true, false, ended})
		for j, p := range previous {
			if !m.symbols[symbolID(p.history)].open {
				offer(step{k, ignored, p.history, p.cost + joinCost[t.pause] + skipCost, false, p.keyed, &previous[j]})
			}
		}
	}
	return steps
}

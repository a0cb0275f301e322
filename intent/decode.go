package intent

import (
	"math"
	"slices"
)

// Costs are negative logarithms of chances, so they add up.
var (
	// splitCost is the cost of starting a clause after each pause, and joinCost that of going on with one.
	splitCost = [...]float64{NoPause: 5, Space: 2.5, Comma: 1.5, Stop: 1}
	joinCost  = [...]float64{NoPause: 0, Space: 0.5, Comma: 5, Stop: 12}
	// listCost is the cost of going on with a list after each pause.
	listCost = [...]float64{NoPause: 0, Space: 0.5, Comma: 1.5, Stop: 4}
)

// openCost is the cost of each word in an open slot: more than a word that the kind expects, less than one it has never seen.
const openCost = 8.5

// A path is one clause of the cheapest reading: its kind, and the symbol that each token stands for.
type path struct {
	kind    *kind
	symbols []symbolID
	cost    float64 // of the whole reading
}

// A step is the cheapest reading of a message up to a token that takes the token as one symbol of one kind.
type step struct {
	kind   *kind
	symbol symbolID
	cost   float64
	first  bool // of its clause
	before *step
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
				if cost := s.cost + m.cost(s.kind, s.symbol, edge); cost < endedCost {
					ended, endedCost = &options[j], cost
				}
			}
		}
	}
	var paths []path
	var symbols []symbolID
	for s := ended; s != nil; s = s.before {
		if symbols = append(symbols, s.symbol); s.first {
			slices.Reverse(symbols)
			paths, symbols = append(paths, path{s.kind, symbols, endedCost}), nil
		}
	}
	slices.Reverse(paths)
	return paths
}

// advance returns the steps of kind k at token t. Each goes on from one of previous, or opens a clause after ended.
func (m *Model) advance(k *kind, previous []step, t token, ended *step, opening float64) []step {
	symbols := []symbolID{t.id}
	if t.mark >= 0 && len(k.slots[t.slot]) > 0 {
		symbols = k.slots[t.slot]
	}
	symbols = append(slices.Clip(symbols), k.slots[""]...)
	steps := make([]step, len(symbols))
	for i, id := range symbols {
		open := m.symbols[id].open
		best := step{kind: k, symbol: id, cost: opening + m.cost(k, edge, id), first: true, before: ended}
		for j, p := range previous {
			cost := p.cost
			switch {
			case p.symbol == id && open:
				cost += joinCost[t.pause]
			case p.symbol == id && t.listed:
				cost += listCost[t.pause]
			default:
				cost += joinCost[t.pause] + m.cost(k, p.symbol, id)
			}
			if cost < best.cost {
				best.cost, best.first, best.before = cost, false, &previous[j]
			}
		}
		if open {
			best.cost += openCost
		}
		steps[i] = best
	}
	return steps
}

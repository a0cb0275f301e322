package document

import "strings"

// usualQuote is the size in bytes up to which a quote grows.
const usualQuote = 600

// Quote returns the stretch of a passage whose terms weigh most. The function
// terms gives the set of a query's terms that a text holds, as bits, and weigh
// values such a set. Numbered steps, a table, code, or a list that has an
// introduction, are quoted whole with what introduces them.
func Quote(passage string, terms func(text string) uint64, weigh func(set uint64) float64) string {
	if len(passage) <= usualQuote {
		return passage
	}
	units := quotable(passage)
	if len(units) == 0 {
		return passage
	}
	sets := make([]uint64, len(units))
	for i, u := range units {
		sets[i] = terms(Visible(u.in(passage)))
	}
	var best span
	most := -1.0
	for i, s := range units {
		set := sets[i]
		for j := i + 1; j < len(units) && units[j].end-s.start <= usualQuote; j++ {
			s.end, set = units[j].end, set|sets[j]
		}
		// Of stretches that hold the same terms, the one that opens with them wins.
		weight := weigh(set) + weigh(sets[i])/4
		if s.size() > 2*usualQuote {
			weight *= 0.75
		}
		if weight > most {
			best, most = s, weight
		}
	}
	return strings.TrimSpace(best.in(passage))
}

// quotable cuts a passage into the smallest pieces that can stand alone.
func quotable(passage string) []span {
	if !strings.Contains(passage, "\n") {
		return sentences(passage, span{0, len(passage)}, 2*usualQuote)
	}
	var units []span
	for _, g := range groups(passage, blocks(passage)) {
		switch first := g[0]; {
		case len(g) == 1 && first.kind == prose:
			units = append(units, sentences(passage, first.span, 2*usualQuote)...)
		case len(g) == 1 && first.kind == bullets:
			units = append(units, first.itemSpans()...)
		default:
			units = append(units, g.span())
		}
	}
	return units
}

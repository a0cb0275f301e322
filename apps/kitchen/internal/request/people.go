package request

import "slices"

// party is a run of words for people that add up: "我和老公加两个孩子".
type party []token

func (p party) span() span { return span{p[0].start, p[len(p)-1].end} }

func (p party) has(rules ...string) bool {
	return slices.ContainsFunc(p, func(t token) bool { return slices.Contains(rules, t.rule) })
}

func (p party) size() int {
	n := 0
	for _, t := range p {
		if t.rule == "two" || t.rule == "couple" {
			n += 2
		} else {
			n += t.number("n")
		}
	}
	return n
}

// How firmly a party gives the head count. Of two that are as firm, the later wins.
const (
	noCount = iota
	aside   // "本来四个人", "我和老公不吃辣"
	implied // "就我", "two kids"
	stated
	total
)

// readPeople sets the head count, and masks the words for people.
func (m *message) readPeople(r *Request) {
	tokens := lex(m.masked, "not-people", "more", "fewer", "counted", "heads", "two", "one", "only-me", "couple", "crowd", "person", "me")
	tokens = slices.DeleteFunc(tokens, func(t token) bool { return t.rule == "not-people" })
	best, end := noCount, 0
	for _, p := range m.parties(tokens) {
		switch size, firmness := m.weigh(p); {
		case p.has("more"):
			r.MoreServings += p.size()
		case p.has("fewer"):
			r.MoreServings -= p.size()
		case firmness == noCount || size == 0:
		case firmness >= best, firmness > aside && is("corrects", m.plain[end:p[0].start]):
			r.Servings, r.MoreServings, best, end = size, 0, firmness, p.span().end
		}
	}
	if r.Servings > 0 {
		r.Servings, r.MoreServings = max(r.Servings+r.MoreServings, 1), 0
	}
	for _, t := range tokens {
		if t.rule != "me" && !is("pronoun", m.plain[t.start:t.end]) {
			m.mask(t.span, maskPeople)
		}
	}
}

func (m *message) parties(tokens []token) []party {
	between := func(i int) string { return m.masked[tokens[i-1].end:tokens[i].start] }
	// joined[i] says whether tokens[i] adds to the one before. A comma adds only within a list that ends in "and".
	joined := make([]bool, len(tokens)+1)
	for i := len(tokens) - 1; i > 0; i-- {
		pair := party(tokens[i-1 : i+1])
		switch {
		case pair.has("more", "fewer"):
		case is("joins", between(i)):
			joined[i] = !is("away-after", after(m.masked, tokens[i].span)) && (tokens[i].rule != "me" || !is("subject-after", after(m.masked, tokens[i].span)) || i == 1)
		case is("joins-loosely", between(i)) && !pair.has("heads", "two", "one"):
			joined[i] = joined[i+1] || tokens[i-1].rule == "counted" && tokens[i].rule == "counted" ||
				between(i) == "" && tokens[i-1].rule == "person" && tokens[i].rule != "me" && i > 1
		}
	}
	var parties []party
	for i, t := range tokens {
		if joined[i] {
			parties[len(parties)-1] = append(parties[len(parties)-1], t)
		} else {
			parties = append(parties, party{t})
		}
	}
	return parties
}

// weigh returns how many people p comes to, with the speaker if they are the host, and how firmly it says so.
func (m *message) weigh(p party) (size, firmness int) {
	s := p.span()
	words, pre, post := m.plain[s.start:s.end], before(m.masked, s), after(m.masked, s)
	size = p.size()
	switch {
	case p.has("crowd"), is("denied-before", pre), is("part-before", pre), is("away-after", post) && !p.has("heads"):
		return 0, noCount
	case p.has("heads", "two") || len(p) > 1 && p.has("me", "only-me"):
		firmness = stated
		if is("total-before", pre) || is("total-within", words) {
			firmness = total
		} else if !p.has("heads") || is("others", words) {
			firmness = implied
		}
	case p.has("one", "only-me"):
		firmness = implied
	case p.has("counted"):
		if firmness = implied; (is("host-before", pre) || is("host-after", post)) && !is("everyone", words) {
			size++
		}
	case !p.has("me") && is("with-before", pre) && !is("vague", words) && (is("meal-near-before", pre) || is("meal-near-after", post)):
		size, firmness = size+1, aside
	default:
		return 0, noCount
	}
	if is("part-after", post) {
		if size == 1 && !is("alone-before", pre) || is("some-before", pre) {
			return 0, noCount
		}
		return size, aside
	}
	if is("former-before", pre) {
		return size, aside
	}
	return size, firmness
}

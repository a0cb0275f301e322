package request

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// mention is a food, diet or dish that the message names.
type mention struct {
	span
	foods   []*food.Food // empty for a food outside the table; those in its name for a dish
	dish    bool
	guessed bool // outside the table, and taken for a food only because of where it stands
	verdict
}

// readMentions finds and masks the foods, diets and dishes of the table.
func (m *message) readMentions() []*mention {
	var found []*mention
	add := func(f *mention) {
		if !slices.ContainsFunc(found, func(g *mention) bool { return g.overlaps(f.span) }) {
			found = append(found, f)
		}
	}
	for _, t := range find("named-dish", m.masked) {
		add(m.dish(t.span))
	}
	for _, rule := range append(family("as"), family("without")...) {
		kind, name, _ := strings.Cut(rule, " ")
		for _, t := range find(rule, m.masked) {
			f := &mention{span: t.span, foods: []*food.Food{food.Lookup(name)}}
			if kind == "without" {
				f.verdict = verdict{stance: banned}
			}
			add(f)
		}
	}
	text := m.masked
	for _, f := range found {
		text = overwrite(text, f.span, maskFood)
	}
	for _, match := range food.Scan(text) {
		found = append(found, &mention{span: span{match.Start, match.End}, foods: []*food.Food{match.Food}})
	}
	for _, f := range found {
		m.mask(f.span, maskFood)
		if !f.dish && f.foods[0].Bans != nil && !is("not-a-diet", m.plain[f.start:f.end]) {
			f.verdict = m.dietVerdict(f)
		}
		if f.stance != unread {
			m.mask(f.span, maskWish)
		}
	}
	for _, t := range find("dish", m.masked) {
		found = append(slices.DeleteFunc(found, func(f *mention) bool { return f.overlaps(t.span) }), m.dish(t.span))
		m.mask(t.span, maskFood)
	}
	return found
}

func (m *message) dish(s span) *mention {
	d := &mention{span: s, dish: true}
	for _, match := range food.Scan(m.plain[s.start:s.end]) {
		d.foods = append(d.foods, match.Food)
	}
	return d
}

func (m *message) dietVerdict(f *mention) verdict {
	pre := before(m.plain, f.span)
	if is("diet-lifted", pre) && !is("diet-kept", pre) || is("diet-past", after(m.masked, f.span)) {
		return verdict{stance: allowed}
	}
	return verdict{stance: banned, allergy: is("allergy", m.plain[f.start:f.end])}
}

// guessMentions adds and masks the words that stand where an excluded food would, and are not known to be anything
// else.
func (m *message) guessMentions(found []*mention) []*mention {
	for _, t := range find("slot", m.masked) {
		if f := m.guess(t.span); f != nil {
			found = append(found, f)
		}
	}
	for i := 0; i < len(found); i++ {
		f := found[i]
		if f.stance != unread {
			continue
		}
		for _, t := range find("list-next", after(m.masked, f.span)) {
			s := span{f.end + t.start, f.end + t.end}
			rule := "list-end"
			if !is("has-connector", m.masked[f.end:s.start]) {
				rule = "list-goes-on"
			}
			if s = m.trimToName(s); is(rule, after(m.masked, s)) {
				if g := m.guess(s); g != nil {
					found = append(found, g)
				}
			}
		}
		pre := before(m.masked, f.span)
		for _, t := range find("list-last", pre) {
			if g := m.guess(span{f.start - len(pre) + t.start, f.start - len(pre) + t.end}); g != nil {
				found = append(found, g)
			}
		}
	}
	slices.SortFunc(found, func(a, b *mention) int { return a.start - b.start })
	return found
}

// trimToName drops a second English word that cannot be part of a food's name.
func (m *message) trimToName(s span) span {
	if first, second, ok := strings.Cut(m.masked[s.start:s.end], " "); ok && is("not-food", second) {
		s.end = s.start + len(first)
	}
	return s
}

func (m *message) guess(s span) *mention {
	s = m.trimToName(s)
	name := m.masked[s.start:s.end]
	// A word that touches a food describes it: 生洋葱, "crunchy peanuts".
	touches := strings.HasPrefix(strings.TrimPrefix(m.masked[s.end:], " "), string(rune(maskFood))) && m.plain[s.end-1] < 0x80 ||
		s.end < len(m.masked) && m.masked[s.end] == maskFood || s.start > 0 && m.masked[s.start-1] == maskFood
	if touches || name != m.plain[s.start:s.end] || is("not-food", name) || strings.HasPrefix(m.masked[s.end:], "'") {
		return nil
	}
	f := &mention{span: s, guessed: true}
	if known := food.Nearest(name); known != nil {
		f.foods = []*food.Food{known}
	} else if len([]rune(name)) < 2 && !is("allergy-word", after(m.masked, s)) {
		return nil
	}
	m.mask(s, maskFood)
	return f
}

// names returns what f is called in a Request. A diet gives the foods that it rules out.
func (m *message) names(f *mention) []string {
	if len(f.foods) == 0 {
		return []string{m.written(f.span)}
	}
	var names []string
	for _, known := range f.foods {
		if known.Bans == nil || f.stance == wanted {
			names = append(names, known.Name(m.lang))
			continue
		}
		for _, ban := range known.Bans {
			names = append(names, ban.Name(m.lang))
		}
	}
	return names
}

// setFoods sorts the mentions into the lists of r. An exclusion wins over anything else said of the same food, unless
// the speaker takes it back.
func (m *message) setFoods(r *Request, mentions []*mention) {
	lasting, daysOf := m.lasting(), m.daysSaidOf()
	takenBack := m.takenBack(mentions)
	for _, f := range mentions {
		for _, name := range m.names(f) {
			if f.stance != banned || takenBack(f, name) {
				continue
			}
			at := slices.IndexFunc(r.Exclude, func(e Exclusion) bool { return e.Food == name })
			on := daysOf(f.span)
			if at < 0 {
				at, r.Exclude = len(r.Exclude), append(r.Exclude, Exclusion{Food: name, On: on})
			} else if r.Exclude[at].On != nil {
				r.Exclude[at].On = slices.Concat(r.Exclude[at].On, on)
			}
			e := &r.Exclude[at]
			if e.Allergy, e.Lasting = e.Allergy || f.allergy, e.Lasting || lasting(f.span); e.Allergy || e.Lasting || on == nil {
				e.On = nil
			}
		}
	}
	for _, kind := range []struct {
		stance stance
		list   *[]string
	}{{wanted, &r.Wants}, {allowed, &r.Allow}, {unread, &r.Unclear}} {
		for _, f := range mentions {
			switch {
			case f.stance != kind.stance, f.guessed && len(f.foods) == 0 && f.stance == unread:
			case f.dish && (f.stance == wanted || f.stance == allowed || len(f.foods) == 0):
				r.Dishes = append(r.Dishes, m.written(f.span))
			default:
				for _, name := range m.names(f) {
					excluded := slices.ContainsFunc(r.Exclude, func(e Exclusion) bool {
						return e.Food == name || f.stance == unread && food.Exclude(e.Food).In(food.ContentsOf(name)) == food.Contains
					})
					said := slices.Contains(*kind.list, name) || f.stance == unread && slices.Contains(slices.Concat(r.Wants, r.Allow), name)
					if !excluded && !said {
						*kind.list = append(*kind.list, name)
					}
				}
			}
		}
	}
}

// takenBack returns a test of whether a ban on a food is followed by a correction, and then by leave to have it.
// An allergy is not undone by a mere wish.
func (m *message) takenBack(mentions []*mention) func(ban *mention, name string) bool {
	corrections := find("takes-back", m.plain)
	// Each holds, by food, the place of the last correction that such a stance follows.
	after := map[stance]map[string]int{wanted: {}, allowed: {}}
	at := 0
	for _, f := range mentions {
		for len(corrections) > 0 && corrections[0].start < f.start {
			at, corrections = corrections[0].start, corrections[1:]
		}
		if after[f.stance] == nil || f.dish {
			continue
		}
		for _, name := range m.names(f) {
			if after[f.stance][name] = at; is("a-little", before(m.plain, f.span)) && is("heat", name) {
				after[f.stance][name] = f.start
			}
		}
	}
	return func(ban *mention, name string) bool {
		return after[allowed][name] >= ban.end || !ban.allergy && after[wanted][name] >= ban.end
	}
}

// lasting returns a test of whether what is said at a place is meant to outlast this meal.
func (m *message) lasting() func(span) bool {
	marks := lex(m.masked, "lasting", "for-now")
	breaks := m.breaks(lex(m.masked, "stop"))
	return func(s span) bool {
		clause, lasts := m.clauseAround(s, breaks), false
		for _, t := range marks {
			c := m.clauseAround(t.span, breaks)
			switch {
			case t.rule == "lasting" && (c == clause || t.start > s.start && !is("food", m.masked[c.start:c.end])):
				return true
			case t.start < clause.end:
				lasts = t.rule == "lasting"
			}
		}
		return lasts
	}
}

package request

import (
	"slices"
	"strings"
)

// doubt takes back each wish or leave that rests on words the grammar has not understood, so that the food is asked
// about. A refusal can be put in endless ways, so it is the wish that must be proved.
func (m *message) doubt(clauses []*clause, mentions []*mention) {
	if !slices.ContainsFunc(mentions, m.letsIn) {
		return
	}
	rest := m.masked
	for _, t := range lex(m.masked, cueRules...) {
		if t.rule != "not" || bansBy(clauses, t) {
			rest = overwrite(rest, t.span, ' ')
		}
	}
	for i, c := range clauses {
		for _, f := range mentions {
			if m.letsIn(f) && f.overlaps(c.span) && (!m.understood(c, f, rest) || !m.leftStanding(clauses, i, f, rest)) {
				f.verdict = verdict{}
			}
		}
	}
}

// bansBy reports whether t is a cue before an excluded food.
func bansBy(clauses []*clause, t token) bool {
	return slices.ContainsFunc(clauses, func(c *clause) bool {
		return t.overlaps(c.span) && slices.ContainsFunc(c.lists, func(l *list) bool {
			return l.verdict().stance == banned && slices.ContainsFunc(l.pre, func(q cue) bool { return q.span == t.span })
		})
	})
}

// letsIn reports whether the meal may have f with no question asked.
func (m *message) letsIn(f *mention) bool {
	return f.stance == wanted || f.stance == allowed || f.stance == passing && is("seasoning", m.plain[f.start:f.end])
}

// understood reports whether every word between f and the foods beside it is accounted for. rest is the masked message
// less its cues.
func (m *message) understood(c *clause, f *mention, rest string) bool {
	around, forced := c.span, false
	for _, l := range c.lists {
		switch {
		case l.overlaps(f.span):
			forced = l.forced
		case l.verdict().stance != banned:
		case l.end <= f.start:
			around.start = l.end
		default:
			around.end = min(around.end, l.start)
		}
	}
	return !is("sours", m.masked[f.end:max(f.end, around.end)]) && (forced || harmless(rest[around.start:around.end]))
}

// leftStanding reports whether the clauses with no food around the i-th leave what it says of f alone. One that is not
// understood does so only beside an outright request, and only if it neither objects nor points at the food.
func (m *message) leftStanding(clauses []*clause, i int, f *mention, rest string) bool {
	outright := is("outright", m.masked[clauses[i].start:clauses[i].end])
	end := clauses[i].end
	for _, next := range clauses[i+1:] {
		if len(next.lists) > 0 {
			break
		}
		text := m.masked[next.start:next.end]
		qualifies, refuses := is("qualifies", m.masked[end:next.end]), slices.ContainsFunc(next.cues, func(q cue) bool { return q.stance == banned })
		switch {
		case is("allow-back", text):
		case f.stance == wanted && is("sours-back", text), is("objects", text), qualifies && refuses:
			return false
		case harmless(rest[next.start:next.end]):
		case qualifies, is("points-back", text), !outright && f.stance == wanted && !is("sets-meal", text):
			return false
		}
		end = next.end
	}
	return i == 0 || len(clauses[i-1].lists) > 0 || !m.isHeading(clauses[i-1]) || harmless(rest[clauses[i-1].start:clauses[i-1].end])
}

// harmless reports whether text has only words that cannot turn a wish round.
func harmless(text string) bool {
	left := grammar().pattern("harmless", text).ReplaceAllString(text, "")
	return strings.TrimSpace(left) == ""
}

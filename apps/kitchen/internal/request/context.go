package request

import "slices"

// shareWithin passes a stance to the lists of the same clause that have no cue of their own.
func (m *message) shareWithin(c *clause) {
	for i := 1; i < len(c.lists); i++ {
		left, l := c.lists[i-1], c.lists[i]
		switch {
		case hasRule(l.pre, "except") && !l.forced && left.verdict().stance == banned && !is("ban-word", m.masked[left.end:l.start]):
			l.set(verdict{stance: allowed})
		case l.unread() && !left.unread() && (len(left.post) == 0 || !hasRule(l.pre, "verb", "eaten")) && !m.newWish(left, l):
			l.set(left.verdict())
		}
	}
	for i := len(c.lists) - 2; i >= 0; i-- {
		l, right := c.lists[i], c.lists[i+1]
		switch {
		case !l.unread() || right.unread():
		case !slices.ContainsFunc(right.pre, strong) && !hasRule(right.pre, "not") && !right.forced && !hasRule(l.pre, "verb"):
			l.set(right.items[0].verdict)
		case hasRule(right.pre, "except", "ban-next") || right.forced:
			// "any meat but pork", "pasta without garlic"
			if is("only-filler", m.masked[l.end:right.start]) || len(l.pre) == 0 || hasRule(l.pre, "verb") {
				l.set(verdict{stance: wanted})
			}
		}
	}
}

// newWish reports whether l is asked for by a verb of its own after an exclusion, as in "不要花生做个鱼".
func (m *message) newWish(left, l *list) bool {
	return left.verdict().stance == banned && is("new-wish", m.masked[left.end:l.start])
}

// shareBetween carries a stance along a list that commas have cut into clauses, and from a cue that stands alone.
func (m *message) shareBetween(clauses []*clause) {
	var last *list
	for i, c := range clauses {
		if len(c.lists) == 0 {
			continue
		}
		l := c.lists[0]
		if l.unread() && i > 0 {
			prev := clauses[i-1]
			heading := slices.IndexFunc(prev.cues, strong)
			switch {
			case last != nil && (hasRule(l.post, "also") || hasRule(l.pre, "also")) && !hasRule(l.pre, "verb"):
				m.spread(c, last.verdict())
			case len(prev.lists) > 0 && is("only-filler", m.masked[last.end:prev.end]) && m.continues(c) &&
				(last.verdict().stance == banned || !m.opensBan(clauses[i:])):
				m.spread(c, last.verdict())
			case len(prev.lists) == 0 && heading >= 0 && (last == nil || !last.unread() || m.isHeading(prev)) && m.continues(c):
				if cue := prev.cues[len(prev.cues)-1]; strong(cue) && is("heading-end", m.masked[cue.end:c.start]) {
					m.spread(c, cue.verdict)
				} else if cue = prev.cues[heading]; cue.stance == banned {
					m.spread(c, cue.verdict)
				}
			}
		}
		if hasRule(l.pre, "except") && last != nil && last.verdict().stance == banned && len(clauses[i-1].lists) > 0 && !l.forced {
			if !slices.ContainsFunc(l.post, strong) && isKindOf(l, last) {
				l.set(verdict{stance: allowed})
			}
		}
		last = c.lists[len(c.lists)-1]
	}
	for i := len(clauses) - 2; i >= 0; i-- {
		c, next := clauses[i], clauses[i+1]
		if len(c.lists) == 0 || len(next.lists) == 0 {
			continue
		}
		l, first := c.lists[len(c.lists)-1], next.lists[0]
		if l.unread() && !hasRule(l.pre, "verb") && is("only-filler", m.masked[l.end:first.start]) {
			l.set(first.items[0].verdict)
		}
	}
}

func isKindOf(l, group *list) bool {
	f := l.items[0].foods
	return len(f) > 0 && slices.ContainsFunc(group.items, func(g *mention) bool { return len(g.foods) > 0 && f[0].Is(g.foods[0]) })
}

func (m *message) spread(c *clause, v verdict) {
	for _, l := range c.lists {
		if !l.unread() {
			break
		}
		l.set(v)
	}
}

// continues reports whether c reads as more items of a list.
func (m *message) continues(c *clause) bool {
	l := c.lists[0]
	if hasRule(l.pre, "verb", "eaten") || is("sets-meal", m.masked[c.start:l.start]) {
		return false
	}
	rest := m.masked[l.end:c.end]
	return is("has-connector", m.plain[c.start:l.end]) || len(c.lists) > 1 ||
		is("only-filler", m.masked[c.start:l.start]+rest) && !is("sets-meal", rest)
}

// opensBan reports whether clauses start with bare foods that run on into an exclusion: "花生，虾，蟹都过敏".
func (m *message) opensBan(clauses []*clause) bool {
	for _, c := range clauses {
		if len(c.lists) == 0 {
			return m.endsInBan(c) && !m.isHeading(c)
		}
		if len(c.lists[0].pre) > 0 {
			return false
		}
		if !c.lists[0].unread() {
			return c.lists[0].items[0].stance == banned
		}
	}
	return false
}

// lookBack applies clauses with no food, such as "so none of that", to the foods last named.
func (m *message) lookBack(clauses []*clause) {
	const farthest = 3
	var recent []*list
	distance := 0
	for _, c := range clauses {
		if len(c.lists) > 0 {
			if distance > 0 || len(recent) == 0 || !recent[len(recent)-1].unread() {
				recent = nil
			}
			recent, distance = append(recent, c.lists...), 0
			continue
		}
		if distance++; distance > farthest || len(recent) == 0 || m.isHeading(c) {
			continue
		}
		text := m.masked[c.start:c.end]
		var said verdict
		for _, q := range c.cues {
			if q.stance > said.stance || q.allergy {
				said = q.verdict
			} else if q.rule == "not" && said.stance == unread {
				said.stance = banned
			}
		}
		turnsToBan := said.stance == banned && is("ban-back", text)
		for i, l := range recent {
			isLast := i == len(recent)-1
			switch v := l.verdict(); {
			case v.stance == banned && isLast && distance == 1 && is("allow-back", text) && said.stance != banned:
				l.set(verdict{stance: allowed})
				l.forced = true
			case v.stance == banned:
				l.set(verdict{banned, v.allergy || said.allergy && isLast})
			case v.stance == unread && is("else", text):
				l.set(verdict{stance: banned})
			case turnsToBan && (v.stance == unread || isLast && distance <= 2):
				l.set(said)
			case v.stance != unread && isLast && distance == 1 && m.endsInBan(c):
				l.set(verdict{})
				l.doubted = true
			case v.stance == unread && !hasRule(l.pre, "verb") && (said.stance == banned || distance == 1 && is("short", text)):
				l.set(said)
			}
		}
	}
}

// isHeading reports whether c introduces what follows it, as "dislikes:" does.
func (m *message) isHeading(c *clause) bool { return is("heading", after(m.plain, c.span)) }

func (m *message) endsInBan(c *clause) bool {
	return slices.ContainsFunc(c.cues, func(q cue) bool {
		return q.stance == banned && q.end <= c.end && is("only-filler", m.masked[q.end:c.end])
	})
}

// settle reads the lists that no cue reached, and then the slips and matters of degree.
func (m *message) settle(clauses []*clause, lists []*list) {
	allergic := false
	for _, c := range clauses {
		if len(c.lists) == 0 && slices.ContainsFunc(c.cues, func(q cue) bool { return q.allergy }) {
			allergic = true
		}
		for i, l := range c.lists {
			start, end := c.start, c.end
			if i > 0 {
				start = c.lists[i-1].end
			}
			if i+1 < len(c.lists) {
				end = c.lists[i+1].start
			}
			if len(l.post) > 0 && !strong(l.post[0]) && l.post[0].rule != "verb" {
				end = l.post[0].start
			}
			pre, post := m.masked[start:l.start], m.masked[l.end:end]
			asked := hasRule(l.pre, "verb") && is("asks-for", pre) || hasRule(l.post, "verb-last") || l.items[0].dish ||
				is("only-filler", pre) && is("sets-meal", pre+post)
			switch v := l.verdict(); {
			case v.stance == unread && asked && !l.doubted && !hasRule(l.pre, "eaten") && (is("only-filler", post) || i+1 < len(c.lists)):
				l.set(verdict{stance: wanted})
			case v.stance == banned && allergic:
				l.set(verdict{banned, true})
			}
			for _, f := range l.items {
				if is("seasoning", m.plain[f.start:f.end]) && (f.stance != banned || is("moderate", pre)) {
					f.stance = passing
				}
			}
		}
	}
	for _, t := range find("slip", m.masked) {
		if i := slices.IndexFunc(lists, func(l *list) bool { return l.overlaps(t.span) }); i >= 0 && i+1 < len(lists) {
			if lists[i+1].unread() || lists[i].verdict().stance == banned {
				lists[i+1].set(lists[i].verdict())
			}
			lists[i].items[len(lists[i].items)-1].verdict = verdict{stance: passing}
		}
	}
}

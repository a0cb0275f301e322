package request

import (
	"slices"
	"strings"
)

// stance is what the speaker says of a food.
type stance int

const (
	unread stance = iota
	wanted
	allowed
	banned
	passing // spoken of, with nothing to act on: "少放盐"
)

type verdict struct {
	stance  stance
	allergy bool
}

// cue is a token that speaks of a food near it.
type cue struct {
	token
	verdict
	next, last bool // the sides on which its food may be
}

// list is a run of foods that share their cues: "葱、姜和蒜".
type list struct {
	span
	items     []*mention
	pre, post []cue
	forced    bool // settled by a whole phrase
	doubted   bool // has cues that disagree, so it is asked about
}

func (l *list) verdict() verdict { return l.items[len(l.items)-1].verdict }
func (l *list) unread() bool     { return l.verdict().stance == unread }

func (l *list) set(v verdict) { setAll(l.items, v) }

func setAll(items []*mention, v verdict) {
	for _, f := range items {
		f.verdict = v
	}
}

type clause struct {
	span
	lists []*list
	cues  []cue
}

var cueRules = []string{
	"neutral", "allow-either", "allow-last", "allow-next", "want-either", "want-next", "want-last",
	"ban-either", "ban-last", "ban-next", "except", "stop", "eaten", "verb-last", "verb", "not", "also",
}

// readStances decides what is said of each mention that has no stance yet, and returns the clauses.
func (m *message) readStances(mentions []*mention) []*clause {
	lists := m.lists(mentions)
	if len(mentions) == 0 {
		return nil
	}
	for _, t := range find("aside", m.masked) {
		m.mask(t.span, '_')
	}
	for rule, s := range map[string]stance{"force-ban": banned, "force-allow": allowed, "force-want": wanted} {
		for _, t := range find(rule, m.masked) {
			for _, l := range lists {
				if l.overlaps(t.span) && s > l.verdict().stance {
					l.set(verdict{stance: s})
					l.forced = true
				}
			}
		}
	}
	clauses := m.clauses(lists)
	for _, c := range clauses {
		m.attach(c)
		for _, l := range c.lists {
			m.decide(l)
		}
		m.shareWithin(c)
	}
	m.shareBetween(clauses)
	m.lookBack(clauses)
	m.settle(clauses, lists)
	return clauses
}

// lists groups the mentions, and masks each list as one food.
func (m *message) lists(mentions []*mention) []*list {
	var lists []*list
	for _, f := range mentions {
		if f.stance != unread {
			continue
		}
		if n := len(lists); n > 0 && lists[n-1].end <= f.start && is("between-foods", m.masked[lists[n-1].end:f.start]) &&
			(m.plain[f.start-1] != ' ' || m.plain[f.start] < 0x80 || is("has-connector", m.plain[lists[n-1].end:f.start])) {
			lists[n-1].items, lists[n-1].end = append(lists[n-1].items, f), f.end
		} else {
			lists = append(lists, &list{span: f.span, items: []*mention{f}})
		}
	}
	for _, l := range lists {
		m.mask(l.span, maskFood)
	}
	return lists
}

// clauses splits the message, leaving out clauses that are empty.
func (m *message) clauses(lists []*list) []*clause {
	tokens := lex(m.masked, cueRules...)
	breaks := append(m.breaks(tokens), span{len(m.plain), len(m.plain)})
	// A word for an allergy counts even where another cue has taken part of it.
	for _, t := range find("allergy", m.masked) {
		if !slices.ContainsFunc(tokens, func(u token) bool { return u.start <= t.start && t.end <= u.end }) {
			t.rule = "ban-last"
			tokens = append(tokens, t)
		}
	}
	slices.SortStableFunc(tokens, func(a, b token) int { return a.start - b.start })
	var clauses []*clause
	start := 0
	for _, b := range breaks {
		c := &clause{span: span{start, b.start}}
		if start = b.end; strings.TrimSpace(m.masked[c.start:c.end]) == "" {
			continue
		}
		for _, l := range lists {
			if l.overlaps(c.span) {
				c.lists = append(c.lists, l)
			}
		}
		for _, t := range tokens {
			if t.overlaps(c.span) && t.rule != "neutral" {
				c.cues = append(c.cues, m.cue(t))
			}
		}
		clauses = append(clauses, c)
	}
	return clauses
}

func (m *message) cue(t token) cue {
	kind, side, _ := strings.Cut(t.rule, "-")
	c := cue{token: t, next: side != "last", last: side != "next"}
	c.stance = map[string]stance{"ban": banned, "except": banned, "allow": allowed, "want": wanted}[kind]
	c.allergy = c.stance == banned && is("allergy", m.masked[t.start:t.end])
	if kind == "except" || t.rule == "verb" || kind == "eaten" {
		c.last = false
	}
	return c
}

func strong(c cue) bool { return c.stance != unread }

func hasRule(cues []cue, rules ...string) bool {
	return slices.ContainsFunc(cues, func(c cue) bool { return slices.Contains(rules, c.rule) })
}

// attach gives each cue of a clause to the list before it or the list after it.
func (m *message) attach(c *clause) {
	if len(c.lists) == 0 {
		return
	}
	gaps := make([][]cue, len(c.lists)+1)
	for _, q := range c.cues {
		i := 0
		for i < len(c.lists) && c.lists[i].start < q.start {
			i++
		}
		gaps[i] = append(gaps[i], q)
	}
	c.lists[0].pre = gaps[0]
	for i, left := range c.lists {
		gap := gaps[i+1]
		if i+1 == len(c.lists) {
			left.post = gap
			break
		}
		// The cues from gap[cut] on go to the right.
		cut := len(gap)
		for cut > 0 && !strong(gap[cut-1]) && gap[cut-1].next {
			cut--
		}
		if cut > 0 && strong(gap[cut-1]) && gap[cut-1].next {
			leftServed := left.forced || slices.ContainsFunc(left.pre, strong) || slices.ContainsFunc(gap[:cut-1], strong)
			first := slices.IndexFunc(gaps[i+2], strong)
			rightServed := first >= 0 && gaps[i+2][first].last && (i+2 == len(c.lists) || !gaps[i+2][first].next)
			if !gap[cut-1].last || leftServed || !rightServed && (cut == len(gap) || m.plain[left.start] < 0x80) {
				cut--
			}
		}
		left.post, c.lists[i+1].pre = gap[:cut], gap[cut:]
	}
}

// decide reads the cues of one list.
func (m *message) decide(l *list) {
	var pre, post cue
	for _, c := range l.pre {
		if c.rule == "not" && pre.stance != unread && pre.stance != banned {
			c.stance = banned // "I want a dinner that isn't chicken"
		}
		// "Allergic, so no peanuts" keeps its allergy, and 不要 is not undone by the 少 or "more" after it.
		if strong(c) && (pre.stance != banned || !pre.next || c.stance == banned || c.start > pre.end+1) {
			c.allergy = c.allergy || pre.allergy && c.stance == banned
			pre = c
		}
	}
	doubt := false
	for i, c := range l.post {
		if i > 0 && l.post[i-1].rule == "not" && strong(c) {
			c.stance = banned // 香菜不咋行
		}
		ends := is("only-filler", m.masked[c.end:m.clauseEnd(c.end)])
		switch {
		case c.stance == banned && post.stance != unread && c.start == post.end && !c.last:
			doubt = true // A negation runs on from the cue, in words that the grammar does not know.
		case !strong(c), !c.last && (!ends || pre.stance != unread):
		case pre.stance != unread && c.next && !ends:
			// The cue may be about the food, or about the words after it.
			doubt = doubt || c.stance == banned && pre.stance != banned
		case post.stance == unread, c.stance == banned:
			c.allergy = c.allergy || post.allergy
			post = c
		}
	}
	switch {
	case l.forced:
		if l.verdict().stance == banned {
			l.set(verdict{banned, slices.ContainsFunc(slices.Concat(l.pre, l.post), func(c cue) bool {
				return is("allergy", m.masked[c.start:c.end])
			})})
		}
	case post.stance != banned && (doubt || post.stance != unread && pre.stance == unread && hasRule(l.pre, "not")):
		l.doubted = true
	case pre.stance == unread && post.stance == unread:
		if hasRule(l.pre, "not") || hasRule(l.post, "not") && !hasRule(l.pre, "verb") {
			l.set(verdict{stance: banned})
		}
	case pre.stance == unread || post.stance == unread || pre.stance == post.stance:
		l.set(verdict{max(pre.stance, post.stance), pre.allergy || post.allergy})
	default:
		m.divide(l, pre, post)
	}
}

func (m *message) clauseEnd(at int) int {
	if i := strings.IndexAny(m.masked[at:], ",.;!?。\x05"); i >= 0 {
		return at + i
	}
	return len(m.masked)
}

// divide parts a list whose two cues disagree, as in 不要花生鱼可以. Foods that could go either way are excluded.
func (m *message) divide(l *list, pre, post cue) {
	var joints []int
	for i := 1; i < len(l.items); i++ {
		if !is("has-connector", m.plain[l.items[i-1].end:l.items[i].start]) {
			joints = append(joints, i)
		}
	}
	at := 0
	switch {
	case pre.stance == banned && len(joints) == 0:
		at = len(l.items)
	case pre.stance == banned && len(joints) > 1 && is("all-of", after(m.plain, l.span)) && joints[len(joints)-1] == len(l.items)-1:
		at = joints[len(joints)-2]
	case pre.stance == banned:
		at = joints[len(joints)-1]
	case len(joints) > 0:
		at = joints[0]
	case post.stance != banned:
		at = len(l.items)
	}
	setAll(l.items[:at], pre.verdict)
	setAll(l.items[at:], post.verdict)
}

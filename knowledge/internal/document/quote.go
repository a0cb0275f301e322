package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// usualQuote is the size in bytes up to which a quote grows.
const usualQuote = 600

// Quote returns the stretch of a passage whose terms weigh most. The function
// terms gives the set of a query's terms that a text holds, as bits, and weigh
// values such a set. Numbered steps, a table, code, or a list that has an
// introduction, are quoted whole with what introduces them. A picture, an exercise, a
// question alone or a pointer to somewhere else is never quoted. If there is nothing else, the quote is "".
func Quote(passage string, terms func(text string) uint64, weigh func(set uint64) float64) string {
	if len(passage) <= usualQuote && !mayBeIdle(passage) {
		return passage
	}
	units := quotable(passage)
	sets, said := make([]uint64, len(units)), make([]uint64, len(units))
	for i, u := range units {
		sets[i] = terms(Visible(u.in(passage)))
		if said[i] = sets[i]; sets[i] != 0 && u.hasCode {
			said[i] = terms(Prose(u.in(passage)))
		}
	}
	best, most := span{}, -1.0
	for i, u := range units {
		s, set, inProse := u.span, sets[i], said[i]
		for j := i + 1; j < len(units) && units[j].start == s.end && units[j].end-s.start <= usualQuote; j++ {
			if introduces(units[j].in(passage)) {
				break
			}
			s.end, set, inProse = units[j].end, set|sets[j], inProse|said[j]
		}
		// What only code has counts half. Of equal stretches, the one that opens with the terms wins.
		weight := (weigh(set)+weigh(inProse))/2 + weigh(said[i])/4
		if s.size() > 2*usualQuote {
			weight *= 0.75
		}
		if weight > most && !onlyAsks(s.in(passage)) {
			best, most = s, weight
		}
	}
	return strings.TrimSpace(best.in(passage))
}

// A unit is the smallest piece of a passage that can stand alone.
type unit struct {
	span
	hasCode bool
}

func quotable(passage string) []unit {
	var units []unit
	add := func(spans ...span) {
		for _, s := range spans {
			units = append(units, unit{span: s})
		}
	}
	if !strings.Contains(passage, "\n") && !isIdle(passage) {
		add(sentences(passage, span{0, len(passage)}, 2*usualQuote)...)
		return units
	}
	for _, whole := range groups(passage, blocks(passage)) {
		for _, g := range betweenIdle(passage, whole) {
			switch first := g[0]; {
			case len(g) == 1 && first.kind == prose:
				add(sentences(passage, first.span, 2*usualQuote)...)
			case len(g) == 1 && first.kind == bullets:
				add(first.itemSpans()...)
			default:
				units = append(units, unit{g.span(), slices.ContainsFunc(g, func(b block) bool { return b.kind == code })})
			}
		}
	}
	return units
}

var idlePattern = sync.OnceValue(func() *regexp.Regexp {
	const pictures = `(?:\s*(?:!\[.*?\]\([^)]*\)|\[!\[[^\]]*\]\([^)]*\)\]\([^)]*\)))+\s*\z`
	const exercise = `\W*(?:exercise|problem|homework|练习|习题|作业|思考题) ?\d+[\d.]*\W`
	const pointer = `[^.。]{0,80}(?:\b(?:can find|found|available|click|view this|visit|watch|download|check out)\b|下载|点击|[参详请]见).{0,120}\]\(.{0,200}\z`
	const pointerInLink = `\W*\[[^\]]*\b(?:here|find)\b[^\]]*\]\([^)]*\)\W*\z`
	return regexp.MustCompile(`(?is)\A(?:` + pictures + `|` + exercise + `|` + pointer + `|` + pointerInLink + `)`)
})

// mayBeIdle is a quick test that spares most text the pattern.
func mayBeIdle(text string) bool {
	return strings.Contains(text, "](") || strings.Contains(text, "习") || strings.Contains(text, "Exercise ") || strings.Contains(text, "Problem ") || onlyAsks(text)
}

// isIdle reports whether a paragraph answers nothing: it is pictures, an exercise, or a pointer such as "The code is found here".
func isIdle(paragraph string) bool {
	return mayBeIdle(paragraph) && idlePattern().MatchString(paragraph)
}

// onlyAsks reports whether a text is questions, and states nothing.
func onlyAsks(text string) bool {
	text = strings.TrimRight(text, " \n*_")
	return (strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？")) && !strings.ContainsAny(strings.TrimLeft(text, "0123456789. "), ".。`|")
}

// betweenIdle cuts a group at the paragraphs that answer nothing, and leaves those out.
func betweenIdle(passage string, g group) []group {
	var parts []group
	for len(g) > 0 {
		n := slices.IndexFunc(g, func(b block) bool {
			return b.kind == prose && isIdle(b.in(passage))
		})
		if n < 0 {
			return append(parts, g)
		}
		if n > 0 {
			parts = append(parts, g[:n])
		}
		g = g[n+1:]
	}
	return parts
}

// Prose returns what is [Visible] of Markdown, without its blocks of code.
func Prose(markdown string) string {
	if !strings.Contains(markdown, "\n") {
		return Visible(markdown)
	}
	var text strings.Builder
	for _, b := range blocks(markdown) {
		if b.kind != code {
			text.WriteString(markdown[b.start:b.end])
		}
	}
	return Visible(text.String())
}

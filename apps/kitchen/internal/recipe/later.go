package recipe

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

// readLaterPart reads a part of the dish that follows the steps under its own heading, such as "For the sauce": its
// list is ingredients, and the rest is steps. It returns how many blocks that took, or 0 if blocks open no such part.
func (r *reader) readLaterPart(blocks []block) int {
	heading, v := blocks[0], words()
	opens, _, rest := opening(heading)
	label := strings.TrimRight(heading.text, ":： ")
	named := opens == inGroup || v.Parts.Prefix(label) > 0 || v.Parts.Suffix(label) > 0
	within := r.level > 0 && (heading.level == 0 || heading.level > r.level)
	if r.in < inSteps || len(r.listed) == 0 || opens != inIntro && opens != inGroup || rest != "" || heading.depth > 0 || isSentence(label) ||
		v.Suggestions.In(label) || within && r.in == inNotes || (within || heading.level == 0) && !named {
		return 0
	}
	part := blocks[1:]
	if end := slices.IndexFunc(part, func(b block) bool { return b.level > 0 || b.depth == 0 && opensSection(b) }); end >= 0 {
		part = part[:end]
	}
	const longestPart = 60
	part = part[:min(len(part), longestPart)]
	measured := func(b block) bool {
		line := amount.ParseLine(b.text)
		return isListed(b) && namesFood(line.Name) && (line.Amount.Known() || named && isFood(line.Name))
	}
	// Steps may repeat, under a heading of their own, what the ingredients already list.
	repeats := func(b block) bool {
		name := amount.ParseLine(b.text).Name
		return r.in == inSteps && (within || heading.level == 0) && slices.ContainsFunc(r.listed, func(e entry) bool { return strings.Contains(e.text, name) })
	}
	if !slices.ContainsFunc(part, func(b block) bool { return measured(b) && !repeats(b) }) {
		return 0
	}
	if !within {
		r.level = heading.level
	}
	r.in, r.group = inSteps, label
	for _, b := range part {
		if isListed(b) {
			r.link(b.links, true)
			r.list(b)
		} else {
			r.take(b)
		}
	}
	return 1 + len(part)
}

// isListed reports whether a block reads as an ingredient, and not as a step.
func isListed(b block) bool {
	line := amount.ParseLine(b.text)
	return !b.numbered && !isSentence(line.Name) && !strings.HasSuffix(b.text, "。") && !strings.HasSuffix(b.text, ".") &&
		(b.depth > 0 || line.Amount.Known() || isFood(line.Name)) && words().Actions.Prefix(b.text) == 0
}

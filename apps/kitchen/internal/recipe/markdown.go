package recipe

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

type section int

const (
	inIntro     section = iota
	inInventory         // ingredients and tools, whose amounts come in a later section
	inIngredients
	inGroup // a part of the ingredients, such as 调料
	inTools
	inSteps
	inNotes
)

var (
	labelled   = pattern(`^(?:[【\[]([^】\]]{1,24})[】\]][:：]?|([^:：]{1,40})[:：])\s*(.*)$`)
	perBatches = pattern(`^每 ?([2-9]) ?份[:：]?$`)
	headingTag = pattern(`^(?:[一二三四五六\d][、.]\s*)?[^\pL]*([\pL' ]+)`)
)

// sectionOf tells which section a heading or label opens, or inIntro if none.
func sectionOf(label string) section {
	m := headingTag().FindStringSubmatch(strings.ReplaceAll(label, "’", "'"))
	if m == nil {
		return inIntro
	}
	name, v := strings.TrimSpace(m[1]), words()
	for i, names := range []amount.WordList{v.Inventory, v.Ingredients, v.Groups, v.Tools, v.Steps, v.Notes} {
		opens, n := inInventory+section(i), max(names.Prefix(name), names.Suffix(name))
		// 所需食材 and "Ingredients for two" name a section; 红烧肉的做法 and 食材预处理 do not.
		if rest := utf8.RuneCountInString(name) - utf8.RuneCountInString(name[:n]); n > 0 && !strings.Contains(name, "的") &&
			(rest <= 2 || name[0] < utf8.RuneSelf && (opens == inIngredients || opens == inSteps) && strings.Count(name, " ") < 4 && !strings.HasPrefix(strings.ToLower(name), "for ")) {
			return opens
		}
	}
	return inIntro
}

// splitLabel parts "调料：盐、糖" into its label and the rest.
func splitLabel(s string) (label, rest string) {
	if m := labelled().FindStringSubmatch(s); m != nil {
		return strings.TrimSpace(m[1] + m[2]), m[3]
	}
	return "", s
}

// opening returns the section that a block opens, its label and what follows on its line.
func opening(b block) (opens section, label, rest string) {
	if label, rest = splitLabel(b.text); label == "" {
		if b.level == 0 && (b.depth > 0 && !b.parent || len(b.text) > 30 || strings.HasSuffix(b.text, ".")) {
			return inIntro, "", ""
		}
		label, rest = b.text, ""
	}
	if words().PrepTime.Suffix(label) > 0 {
		return inIntro, "", ""
	}
	return sectionOf(label), label, rest
}

func opensSection(b block) bool {
	opens, _, rest := opening(b)
	return opens != inIntro || rest == "" && (b.bold || strings.HasSuffix(b.text, "：") || strings.HasSuffix(b.text, ":") && len(b.text) < 30)
}

// readMarkdown returns the recipes of a Markdown or plain text file.
func readMarkdown(source string) []draft {
	var front draft
	source = front.readFrontMatter(source)
	parts := splitRecipes(blocksOf(source))
	drafts := make([]draft, len(parts))
	for i, blocks := range parts {
		if len(parts) == 1 {
			drafts[i] = front
		} else {
			drafts[i].Tags = front.Tags
		}
		drafts[i].readBlocks(blocks)
	}
	return drafts
}

// splitRecipes cuts a file at the highest headings that each have their own ingredients and steps.
func splitRecipes(blocks []block) [][]block {
	for level := 1; level <= 3; level++ {
		var starts []int
		heading, listed := -1, false
		for i, b := range blocks {
			switch opens, _, _ := opening(b); {
			case b.level == level && opens == inIntro:
				heading, listed = i, false
			case opens == inIngredients || opens == inInventory:
				listed = heading >= 0
			case listed && (opens == inSteps || b.numbered):
				starts, heading, listed = append(starts, heading), -1, false
			}
		}
		if len(starts) < 2 {
			continue
		}
		parts := make([][]block, len(starts))
		for i, end := range append(starts[1:len(starts):len(starts)], len(blocks)) {
			parts[i] = blocks[starts[i]:end]
		}
		return parts
	}
	return [][]block{blocks}
}

// A reader sorts the blocks of one recipe into its sections.
type reader struct {
	*draft
	in          section
	level       int // of the heading that opened the section; 0 for a label
	group, nest string
	nestDepth   int
}

func (d *draft) readBlocks(blocks []block) {
	if len(blocks) > 0 && blocks[0].depth == 0 {
		first := blocks[0]
		opens, _, _ := opening(first)
		switch {
		case opens != inIntro:
		case d.Title == "" && (first.level > 0 || utf8.RuneCountInString(first.text) <= 40 && !d.readFacts(first.text)):
			d.Title, blocks = first.text, blocks[1:]
		case first.text == d.Title:
			blocks = blocks[1:]
		}
	}
	r := reader{draft: d}
	headed := slices.ContainsFunc(blocks, func(b block) bool {
		opens, _, _ := opening(b)
		return opens == inIngredients || opens == inInventory
	})
	for i := 0; i < len(blocks); i++ {
		b := blocks[i]
		if n := r.readLaterPart(blocks[i:]); n > 0 {
			i += n - 1
			continue
		}
		if !headed && r.in == inIntro && listsFoods(blocks[i:]) {
			r.in = inIngredients
		}
		if !r.open(b) {
			r.take(b)
		}
	}
}

// listsFoods reports whether blocks open with ingredients: two short items with amounts among the first four.
func listsFoods(blocks []block) bool {
	found := 0
	for i, b := range blocks[:min(4, len(blocks))] {
		line := amount.ParseLine(b.text)
		if b.level > 0 || b.numbered || isSentence(line.Name) || i == 0 && !namesFood(line.Name) {
			break
		}
		if line.Amount.Known() && namesFood(line.Name) {
			found++
		}
	}
	return found >= 2
}

// open handles a heading or a label, and reports whether b was one.
func (r *reader) open(b block) bool {
	opens, label, rest := opening(b)
	listing := r.in == inInventory || r.in == inIngredients
	// Under a real heading, only another of its rank or a bare label changes the section.
	nested := r.level > 0 && (b.level > r.level || b.level == 0 && (rest != "" || b.depth > 0))
	// Steps have their own "调料：" and "Prepare the ingredients", which open nothing.
	withinSteps := r.in >= inSteps && (len(r.listed) > 0 || opens != inIngredients) &&
		(nested || b.level == 0 && (opens == inGroup || r.level > 0 && opens != inNotes))
	switch {
	case withinSteps, b.level == 0 && (opens == inIntro || b.numbered || opens == inNotes && rest != ""):
		return false
	case listing && (opens == inIntro || opens == inGroup || nested && (b.depth > 0 || opens != inSteps && opens != inNotes) || opens == inIngredients && r.in == inInventory && b.level == 0):
		r.group = label
		if opens == inIntro {
			r.group, rest = b.text, ""
		}
	case opens == inIntro:
		if r.in != inIntro && r.level > 0 {
			r.in, r.level = inNotes, b.level
		}
		return false
	case opens == inGroup:
		r.in, r.level, r.group = inIngredients, b.level, label
	default:
		r.in, r.level, r.group = opens, b.level, ""
		if opens == inIngredients && r.readHeadCount(b.text) && !namesFood(rest) {
			rest = ""
		}
		if namesFood(label) {
			r.Notes = append(r.Notes, label)
		}
	}
	if rest != "" {
		r.take(block{text: rest, depth: 1, links: b.links, numbered: r.in == inSteps})
	}
	return true
}

func (r *reader) take(b block) {
	if r.in != inSteps && r.readFacts(b.text) && !namesFood(b.text) {
		return
	}
	if r.in == inIngredients && r.level == 0 && b.numbered && len(r.listed) > 0 && !r.listed[len(r.listed)-1].numbered ||
		r.in == inIntro && b.numbered && len(r.listed) > 0 {
		r.in = inSteps
	}
	r.link(b.links, r.in != inIntro && r.in != inNotes)
	switch r.in {
	case inInventory, inIngredients:
		r.list(b)
	case inTools:
		r.Tools = append(r.Tools, b.text)
	case inSteps:
		if b.depth > 1 && len(r.Steps) > 0 {
			r.Steps[len(r.Steps)-1] += "\n" + b.text
		} else {
			r.Steps = appendProse(r.Steps, b)
		}
	case inIntro:
		r.intro = append(r.intro, b.text)
		fallthrough
	default:
		r.Notes = appendProse(r.Notes, b)
	}
}

// appendProse joins the lines of a wrapped English paragraph, and keeps other lines apart.
func appendProse(texts []string, b block) []string {
	if first, _ := utf8.DecodeRuneInString(b.text); b.continues && len(texts) > 0 && unicode.IsLower(first) {
		texts[len(texts)-1] += " " + b.text
		return texts
	}
	return append(texts, b.text)
}

// list takes a line from among the ingredients, which may be a group's name or a remark.
func (r *reader) list(b block) {
	if b.depth <= r.nestDepth {
		r.nest, r.nestDepth = "", 0
	}
	if b.depth == 0 || !strings.ContainsAny(b.text, "/×=") && !namesFood(b.text) {
		if r.readHeadCount(b.text) && !namesFood(b.text) {
			return
		}
		if m := perBatches().FindStringSubmatch(b.text); m != nil {
			r.batches = int(m[1][0] - '0')
			return
		}
	}
	name := strings.TrimRight(b.text, ":： ")
	if (b.parent || b.depth == 0 && b.bold || name != b.text) && !amount.ParseLine(name).Amount.Known() && (name != b.text || !b.parent || !isFood(name)) {
		switch {
		case isSentence(name) || strings.Contains(name, "份") || strings.HasSuffix(name, "量"):
			r.Notes = append(r.Notes, b.text)
		case b.parent:
			r.nest, r.nestDepth = name, b.depth
		default:
			r.group = name
		}
		return
	}
	group := r.group
	if r.nest != "" {
		group = strings.TrimPrefix(group+" / "+r.nest, " / ")
	}
	if r.in == inInventory {
		r.inventory = append(r.inventory, entry{block: b, group: group})
	} else {
		r.listed = append(r.listed, entry{block: b, group: group})
	}
}

package recipe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

const (
	// maxLabelBytes is the length past which a line is no heading, and maxItemBytes that past which it is no ingredient.
	maxLabelBytes, maxItemBytes = 60, 250
	// maxStrays is how many lines in a row may interrupt a list of ingredients.
	maxStrays = 3
	// maxLead is how many lines, such as buttons and times, may stand between a heading and its list.
	maxLead  = 15
	maxSteps = 60
)

// visible reads a page as a person would, for what known still lacks.
func (p *webPage) visible(known draft) draft {
	d := draft{image: p.image}
	d.URL = webAddress(p.address)
	var list ingredientList
	lines := slices.DeleteFunc(slices.Clone(p.lines), func(l pageLine) bool { return l.aside })
	if len(known.listed) <= 1 || len(known.Steps) == 0 {
		// A careless class can mark a whole recipe as an aside.
		if list = findIngredients(joinAmounts(lines)); list.score == 0 {
			list = findIngredients(joinAmounts(p.lines))
		}
		d.listTexts(list.texts)
		for _, l := range list.between[:list.steps] {
			if l.level == 0 && isStep(l.text) {
				d.Steps = append(d.Steps, l.text)
			}
		}
		// The steps may come first in the markup, in another column.
		if slices.ContainsFunc(list.after, opensSteps) || !slices.ContainsFunc(lines, opensSteps) {
			lines = list.after
		}
		d.Steps = append(d.Steps, findSteps(lines)...)
	}
	d.Title = p.heading(cmp.Or(list.start, len(p.text)))
	d.readPageFacts(p.lines)
	if d.Servings == 0 {
		d.readYield(p.servings)
	}
	return d
}

// heading returns the dish's name: the longest main heading that the page's title holds, or else that title without the site's name.
func (p *webPage) heading(before int) string {
	title, best := p.socialTitle, ""
	if !strings.ContainsFunc(title, unicode.IsLetter) {
		title = p.title
	}
	title = title[:min(len(title), maxFactBytes)]
	own := siteName().Split(title, 2)[0]
	for _, l := range p.lines {
		if l.level > 0 && l.level <= 3 && len(l.text) > len(best) && 2*len(l.text) >= len(own) && strings.Contains(strings.ToLower(title), strings.ToLower(l.text)) {
			if best = l.text; strings.Contains(strings.ToLower(own), strings.ToLower(best)) {
				return best
			}
		}
	}
	for _, l := range slices.Backward(p.lines) {
		if l.level == 1 && l.start < before && !l.link && !opensIngredients(l.text) {
			return l.text
		}
	}
	return cmp.Or(own, best)
}

var siteName = pattern(`\s+[|–—»·•-]\s+|\s*[|｜_]\s*`)

// joinAmounts puts together an amount and its food where a page has laid them out as separate boxes.
func joinAmounts(lines []pageLine) []pageLine {
	var joined []pageLine
	pending := false
	for _, l := range lines {
		if pending && l.level == 0 && len(l.text) < maxItemBytes && (isUnit(l.text) || namesFood(l.text) && !amount.ParseLine(l.text).Amount.Known()) {
			joined[len(joined)-1].text += " " + l.text
		} else {
			joined = append(joined, l)
		}
		pending = false
		if last := joined[len(joined)-1].text; len(last) < 20 && !l.yield {
			_, pending = amount.Parse(last)
		}
	}
	return joined
}

func isUnit(s string) bool {
	_, ok := amount.ParseUnit(s)
	return ok
}

// labelOf returns the section that a line is the heading of, and any text after that label on the line.
func labelOf(text string) (opens section, rest string) {
	label := text
	if strings.ContainsAny(text[:min(len(text), maxLabelBytes)], ":：]】") {
		if name, after := splitLabel(text[:min(len(text), maxLineBytes)]); name != "" {
			label, rest = name, after
		}
	}
	if len(label) > maxLabelBytes || words().PrepTime.Suffix(label) > 0 || strings.HasSuffix(label, ".") {
		return inIntro, ""
	}
	if opens = sectionOf(label); opens == inInventory || opens == inIntro && words().Ingredients.In(label) && strings.Count(label, " ") < 6 {
		return inIngredients, rest
	}
	return opens, rest
}

func opensIngredients(text string) bool {
	opens, rest := labelOf(text)
	return opens == inIngredients && rest == "" && !namesFood(text)
}

// An ingredientList is a run of lines that may be a recipe's ingredients.
type ingredientList struct {
	texts []string
	score int
	start int
	after []pageLine
	// between holds lines of steps, of which the first so many stand among the ingredients.
	between []pageLine
	steps   int
}

// weigh says how much a line looks like an ingredient: 2 with a food and its amount, 1 with one of them, else 0.
func weigh(l pageLine) int {
	if len(l.text) > maxItemBytes || l.level > 0 && !l.item {
		return 0
	}
	hasFood := namesFood(l.text)
	if !hasFood && !strings.ContainsFunc(l.text, unicode.IsNumber) {
		return 0
	}
	line := amount.ParseLine(l.text)
	switch first, _ := utf8.DecodeRuneInString(l.text); {
	case new(draft).readFacts(l.text), nutrient().MatchString(l.text), stepNumber().MatchString(l.text) && len(l.text) > maxLabelBytes:
		return 0
	case hasFood && line.Amount.Known() && (!isSentence(line.Name) || unicode.IsNumber(first)):
		return 2
	case hasFood && !isSentence(line.Name) && (len(l.text) < maxLabelBytes || !strings.HasSuffix(l.text, ".")),
		line.Name != "" && line.Amount.Unit().Measured() && !isSentence(line.Name):
		return 1
	}
	return 0
}

var (
	nutrient   = pattern(`(?i)^(?:[\d.,]+ ?(?:m?g|%)? )?(?:total |saturated |dietary )?(?:calories|energy|fat|protein|carb\w*|fib(?:er|re)|sodium|cholesterol|sugars|saturates)\b[: ]*(?:[\d.,]+ ?(?:m?g|%|kcal)?[ \d%()]*)?$`)
	stepNumber = pattern(`(?i)^(?:step \d|\d{1,2}[.):] )`)
)

// findIngredients returns the best list that follows a heading such as "Ingredients", or has a class that says so. On
// a page with neither, it takes a run of at least three lines that each have a food and an amount.
func findIngredients(lines []pageLine) (best ingredientList) {
	for _, headed := range []bool{true, false} {
		for i := 0; i < len(lines); i++ {
			var list ingredientList
			opens, rest := labelOf(lines[i].text)
			if l := lines[i]; l.about == inIngredients && !l.item && opens == inIntro && len(splitRunOn(l.text)) > 2 && (i+1 == len(lines) || lines[i+1].about != inIngredients) && (i == 0 || lines[i-1].about != inIngredients) {
				opens, rest = inIngredients, l.text // They are all on one line.
			}
			switch {
			case !headed && weigh(lines[i]) == 2:
				first := i
				for first > max(i-maxStrays, 0) && lines[i].group > 0 && lines[first-1].group == lines[i].group && weigh(lines[first-1]) == 1 {
					first--
				}
				if list = readList(lines[first:]); list.score < 6 {
					list.score = 0
				}
			case !headed:
			case opens == inIngredients && namesFood(rest):
				var items []pageLine
				for _, item := range splitRunOn(rest) {
					items = append(items, pageLine{text: item, start: lines[i].start})
				}
				end := min(len(lines), i+maxLines)
				list = readList(append(items, lines[i+1:end]...))
				list.after = lines[max(end-len(list.after), i+1):]
			case opens == inIngredients:
				list = readList(lines[i+1:])
			case lines[i].about == inIngredients && weigh(lines[i]) > 0:
				list = readList(lines[i:])
			}
			if list.score > best.score && len(list.texts) > 1 {
				best = list
			}
			if len(list.texts) > 0 {
				i = max(i, len(lines)-len(list.after)-1)
			}
		}
		if best.score >= 3 {
			return best
		}
		best = ingredientList{}
	}
	return best
}

// readList reads ingredients from the first line on, until steps, another section or several other lines begin.
func readList(lines []pageLine) (list ingredientList) {
	heading, strays, end := "", 0, 0
	var last pageLine
	for i, l := range lines {
		opens, rest := labelOf(l.text)
		weight, started := weigh(l), len(list.texts) > 0
		// Where the ingredients themselves are bold, bold marks no heading.
		bold := l.bold && !last.bold && !strings.ContainsFunc(l.text, unicode.IsNumber)
		isLabel := weight < 2 && len(l.text) <= maxLabelBytes && (l.level > 0 || bold || strings.HasSuffix(l.text, ":") || !l.item && strings.HasPrefix(strings.ToLower(l.text), "for "))
		sameList := l.item && l.group == last.group && l.group > 0
		ends := opens > inGroup && (rest == "" || opens == inSteps) && weight < 2 && !sameList ||
			weight < 2 && !sameList && (l.about == inSteps && last.about != inSteps || l.numbered && !last.numbered || len(l.text) > 2*maxLabelBytes && last.about != inIngredients)
		if started && last.about == inIngredients && l.about == inSteps {
			// A recipe in parts gives each part's steps before the next part's ingredients.
			if list.between = append(list.between, l); len(list.between) < maxSteps {
				if isLabel && opens != inSteps {
					heading = strings.TrimRight(l.text, ":： ") + ":"
				}
				continue
			}
		}
		// A post may talk about its ingredients before the recipe lists them with amounts.
		talk := opens == inIngredients && weight < 2 && l.level > 0 && list.score <= len(list.texts)
		if started && (ends || talk || l.aside != last.aside || strays > maxStrays) || !started && i > maxLead || len(list.texts) > maxLines {
			break
		}
		switch {
		case opens == inIngredients && weight < 2:
			if started {
				heading = strings.TrimRight(l.text, ":： ") + ":"
			}
		case isLabel:
			heading, strays = strings.TrimRight(l.text, ":： ")+":", strays+1
		case weight == 2 || weight == 1 && (!l.link || sameList) && (l.about == inIngredients || last.about != inIngredients) && (strays == 0 || l.item || heading != "" || !started),
			sameList && len(l.text) <= maxItemBytes:
			if !started {
				list.start = l.start
				// Lines of the same list that were not recognised are still ingredients.
				for j := i - 1; j >= 0 && l.item && lines[j].item && lines[j].group == l.group && !lines[j].bold && !opensIngredients(lines[j].text); j-- {
					list.texts = append([]string{lines[j].text}, list.texts...)
				}
			}
			if heading != "" && (started || strays == 1 || strings.HasPrefix(strings.ToLower(heading), "for ")) {
				list.texts = append(list.texts, heading)
			}
			list.texts, list.score = append(list.texts, l.text), list.score+weight
			list.steps = len(list.between)
			heading, strays, end, last = "", 0, i+1, l
		default:
			strays++
		}
	}
	list.after = lines[end:]
	return list
}

// findSteps returns the steps among the lines after the ingredients: those under a heading such as "Method" or with a
// class that says so, or else the first sentences.
func findSteps(lines []pageLine) (steps []string) {
	start := slices.IndexFunc(lines, opensSteps)
	if start < 0 {
		start = slices.IndexFunc(lines, func(l pageLine) bool { return l.about == inSteps })
	}
	lines = lines[max(start, 0):]
	strays, level := 0, 0
	var last pageLine
	for _, l := range lines {
		opens, rest := labelOf(l.text)
		if len(steps) > 0 && (opens == inNotes && rest == "" || l.level > 0 && l.level <= level && !stepLabelOnly().MatchString(l.text) && opens != inSteps ||
			last.about == inSteps && l.about != inSteps && !l.numbered || strays > maxStrays) || strays > maxLead || len(steps) == maxSteps {
			break
		}
		switch {
		case opens == inSteps && rest == "" && !l.item:
			level, strays = cmp.Or(level, l.level), 0
		case !isStep(l.text):
		case !l.link && (l.level == 0 || len(l.text) > maxLabelBytes) && isStep(l.text) && (l.numbered || l.about == inSteps || len(l.text) > 40 || strings.HasSuffix(l.text, ".") || strings.HasSuffix(l.text, "。")):
			steps, strays, last = append(steps, l.text), 0, l
		default:
			strays++
		}
	}
	return steps
}

func opensSteps(l pageLine) bool {
	opens, _ := labelOf(l.text)
	return opens == inSteps && !l.link
}

var stepLabelOnly = pattern(`(?i)^(?:step ?)?\d+[.):]?$`)

// isStep is false for a step's number, and for the heading of the steps.
func isStep(text string) bool {
	return !stepLabelOnly().MatchString(text) && !words().Steps.Is(strings.TrimRight(text, ":： "))
}

var (
	// yieldLabel finds "Serves 4" or "Yield: 6" in a line of facts.
	yieldLabel = pattern(`(?i)(?:^|[^\pL ] ?|\b(?:mins?|minutes|hours?|time|recipe|of) )(?:serves|servings?(?:\(s\))?|yields?|makes|portions|feeds|people|persons)\b[ :：-]*(?:about |approx\w*\.? |up to )?(.*)$`)
)

// readPageFacts looks for the servings, the times and the calories in a page's short lines, where a label and its value may be
// neighbours. It then looks for the servings in sentences.
func (d *draft) readPageFacts(lines []pageLine) {
	stagesSeen := map[string]bool{}
	for i, l := range lines {
		if len(l.text) > 2*maxLabelBytes || l.link && !l.yield || l.aside && !l.yield {
			continue
		}
		before, after := lines[max(i-1, 0)].text, lines[min(i+1, len(lines)-1)].text
		lower := strings.ToLower(l.text)
		if d.Servings == 0 && (l.yield || containsAny(lower, "serv", "yield", "makes", "portion", "feeds", "people", "person", "人", "ingredients")) &&
			(!containsAny(lower, "serving size", "per serv") || containsAny(lower, "people", "persons")) {
			switch m := yieldLabel().FindStringSubmatch(l.text); {
			case d.readHeadCount(l.text):
			case m != nil && m[1] != "":
				d.readYields([]string{m[1]})
			case m != nil && l.item && l.bold && i+1 < len(lines) && lines[i+1].group == l.group && strings.Contains(l.text, " "):
				// The last column of a table's header has its value at the end of the next row.
				d.readYields([]string{after[strings.LastIndexByte(after, ' ')+1:]})
			case m != nil && len(l.text) < 20:
				if numberOf(before) > 0 && (numberOf(after) == 0 || valuesFirst(lines[:i])) {
					after = before
				}
				d.readYields([]string{after})
			case l.yield && numberOf(l.text) > 1:
				d.readYield(l.text)
			}
		}
		if !containsAny(lower, "time", "prep", "cook", "total", "ready", "cal", "energy", "时", "热量") {
			continue
		}
		label, value := splitLabel(l.text)
		if label == "" {
			label, value = l.text, after
		}
		var fact draft
		if len(label) < 20 && len(value) < 30 && fact.readFact(label, value) {
			d.Minutes, d.Calories = cmp.Or(d.Minutes, fact.Minutes), cmp.Or(d.Calories, fact.Calories)
			if kind := strings.ToLower(label[:1]); !stagesSeen[kind] && fact.stages > 0 {
				d.stages, stagesSeen[kind] = d.stages+fact.stages, true
			}
		}
	}
	for _, l := range lines {
		if d.Servings == 0 && !l.aside && !l.link && len(l.text) <= maxLineBytes && containsAny(strings.ToLower(l.text), "serves", "feeds", "makes", "yield", "enough for", "人份") {
			d.readHeadCount(l.text)
		}
	}
}

// valuesFirst reports whether the row of facts that ends the lines puts each value before its label, as "45", "Minutes", "6" does.
func valuesFirst(lines []pageLine) bool {
	const longestRow = 12
	for i := len(lines) - 1; i >= max(len(lines)-longestRow, 0) && unicode.IsDigit(rune(lines[i].text[0])); i -= 2 {
		if i == 0 || len(lines[i-1].text) > 20 || !containsAny(strings.ToLower(lines[i-1].text), "time", "prep", "cook", "total", "min", "hour", "cal", "ingredients") {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	return s != "" && slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

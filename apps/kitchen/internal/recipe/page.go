package recipe

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// readPage returns the recipes of a web page. It trusts JSON-LD first, then microdata, and then what a reader sees, and
// each fills in what those before it left out. Most pages need only their JSON-LD, and their HTML is never parsed.
func readPage(source []byte, budget *jsonBudget) ([]draft, error) {
	var all []draft
	for script := range scripts(source, "/ld", "json") { // The plus of "ld+json" may be an entity.
		found, err := readScript(script, budget)
		if errors.Is(err, errTooMuchData) {
			return nil, err
		}
		all = append(all, found...)
	}
	drafts := distinct(all)
	if len(drafts) > 1 {
		return drafts, nil
	}
	var d draft
	if len(drafts) == 1 {
		d = drafts[0]
	} else if len(all) == 1 {
		d = all[0]
	}
	page := sync.OnceValue(func() *webPage { return parsePage(source) })
	if !d.complete() {
		d.fillFrom(page().microdata())
	}
	if !d.complete() {
		d.fillFrom(page().visible(d))
	}
	if len(d.listed) == 0 || d.Servings == 0 && d.Yield == "" {
		d.fillFrom(readState(source, budget, d))
	}
	if len(d.listed) == 0 && bytes.Contains(source, []byte("<noscript")) {
		// What a page shows in place of its scripts is read last, since it mostly repeats images.
		d.fillFrom(parsePage(bytes.ReplaceAll(source, []byte("noscript"), []byte("div"))).visible(d))
	}
	if len(d.listed) == 0 {
		return nil, nil
	}
	for _, text := range slices.Concat(d.Notes, d.Steps[max(len(d.Steps)-1, 0):]) {
		if d.Servings == 0 && len(text) <= maxLineBytes && containsAny(strings.ToLower(text), "serves", "servings", "人份") {
			d.readHeadCount(text)
		}
	}
	d.listed = withoutRepeats(d.listed)
	return []draft{d}, nil
}

// readState returns the recipe in the data from which a script would draw the page. Since that often holds other
// recipes too, it must be the only one there or have the page's title.
func readState(source []byte, budget *jsonBudget, known draft) draft {
	var all []draft
	for script := range scripts(source, "/json") {
		if top, err := decodeJSON(string(script), budget); err == nil {
			all = append(all, top.drafts()...)
		}
	}
	if len(all) == 0 && len(known.listed) == 0 {
		all = draftsInCode(source, budget)
	}
	all = slices.DeleteFunc(distinct(all), func(d draft) bool {
		return len(d.listed) < 2 || !slices.ContainsFunc(d.listed, func(e entry) bool { return weigh(pageLine{text: e.text}) == 2 })
	})
	for _, d := range all {
		if len(all) == 1 && len(known.listed) == 0 || strings.EqualFold(d.Title, known.Title) {
			return d
		}
	}
	return draft{}
}

// withoutRepeats keeps one copy of a list that a page gives several times, for other units or other screens.
func withoutRepeats(entries []entry) []entry {
	const shortest = 3
	if len(entries) > maxLines || len(entries) < 2*shortest {
		return entries
	}
	foods := make([]*food.Food, len(entries))
	for i, e := range entries {
		if found := food.Scan(e.text[:min(len(e.text), maxItemBytes)]); len(found) > 0 {
			foods[i] = found[0].Food
		}
	}
	for size := shortest; size <= len(entries)/2; size++ {
		same := 0
		for i := size; i < len(entries) && len(entries)%size == 0; i++ {
			if entries[i].text == entries[i-size].text || foods[i] != nil && foods[i] == foods[i-size] {
				same++
			}
		}
		// A short run of the same foods may be two parts of a dish, such as a base and a topping.
		if 5*same >= 4*(len(entries)-size) && (size > 4 || entries[0].group == entries[size].group) {
			return entries[:size]
		}
	}
	return entries
}

// readScript returns the recipes of one script of JSON-LD. One that is beyond repair has none.
func readScript(script []byte, budget *jsonBudget) ([]draft, error) {
	if !bytes.Contains(script, []byte("ecipe")) && !bytes.Contains(script, []byte("HowToSupply")) {
		return nil, nil
	}
	return readJSON(string(script), budget, repairJSON)
}

// readJSON returns the recipes of a JSON text. If that is not valid, it is read again as repair leaves it.
func readJSON(source string, budget *jsonBudget, repair func(string) string) ([]draft, error) {
	trial := *budget
	top, err := decodeJSON(source, &trial)
	if err != nil && !errors.Is(err, errTooMuchData) {
		top, err = decodeJSON(repair(source), budget)
	} else {
		*budget = trial
	}
	if err != nil {
		return nil, err
	}
	// The exportRecipes tool returns its file inside an object.
	if file := top.first(); len(top) == 1 && file.get("contenttype").first().literal == "application/ld+json" {
		if top, err = decodeJSON(file.get("content").first().literal, budget); err != nil {
			return nil, err
		}
	}
	top.resolve()
	return top.drafts(), nil
}

// distinct keeps the drafts that have ingredients, and merges those that a page gives twice.
func distinct(all []draft) []draft {
	var drafts []draft
	at := map[string]int{}
	for _, d := range all {
		if i, seen := at[d.Title]; seen {
			drafts[i].fillFrom(d)
		} else {
			at[d.Title], drafts = len(drafts), append(drafts, d)
		}
	}
	return slices.DeleteFunc(drafts, func(d draft) bool { return len(d.listed) == 0 })
}

func (d *draft) complete() bool {
	return d.Title != "" && len(d.listed) > 1 && len(d.Steps) > 0 && d.Servings > 0
}

// fillFrom takes from another reading of the same recipe whatever d lacks.
func (d *draft) fillFrom(other draft) {
	if len(d.listed) <= 1 && len(other.listed) > len(d.listed) {
		d.listed = other.listed
	}
	if len(d.Steps) == 0 {
		d.Steps = other.Steps
	}
	if len(d.Notes) == 0 {
		d.Notes = other.Notes
	}
	if len(d.Tags) == 0 {
		d.Tags, d.categories = other.Tags, other.categories
	}
	if d.Servings == 0 {
		d.Servings, d.ServingsUpTo, d.pieces = other.Servings, other.ServingsUpTo, cmp.Or(d.pieces, other.pieces)
	}
	d.Title, d.Yield, d.URL, d.image = cmp.Or(d.Title, other.Title), cmp.Or(d.Yield, other.Yield), cmp.Or(d.URL, other.URL), cmp.Or(d.image, other.image)
	d.Minutes, d.stages, d.Calories = cmp.Or(d.Minutes, other.Minutes), cmp.Or(d.stages, other.stages), cmp.Or(d.Calories, other.Calories)
}

// scripts yields the content of each script whose opening tag has all of some words in it.
func scripts(page []byte, words ...string) func(yield func([]byte) bool) {
	return func(yield func([]byte) bool) {
		for rest := page; ; {
			open := indexTag(rest, "<script")
			if open < 0 {
				return
			}
			tag, body, _ := bytes.Cut(rest[open:], []byte(">"))
			end := indexTag(body, "</script")
			if end < 0 {
				end = len(body)
			}
			tag = bytes.ToLower(tag)
			if !slices.ContainsFunc(words, func(word string) bool { return !bytes.Contains(tag, []byte(word)) }) && !yield(body[:end]) {
				return
			}
			rest = body[end:]
		}
	}
}

// indexTag finds the start of a tag, in any case.
func indexTag(page []byte, tag string) int {
	for at := 0; ; at++ {
		next := bytes.IndexByte(page[at:], '<')
		if at += next; next < 0 || at+len(tag) > len(page) {
			return -1
		}
		if page[at+2]|0x20 == tag[2] && bytes.EqualFold(page[at:at+len(tag)], []byte(tag)) {
			return at
		}
	}
}

// microdata returns the recipe that the page marks up with itemprop or RDFa attributes.
func (p *webPage) microdata() draft {
	var recipe, nutrition node
	var ingredients []string
	scope := -1
	for i, m := range p.marks {
		isIngredient := slices.Contains([]string{"recipeingredient", "ingredients", "ingredient"}, m.name)
		if isIngredient && scope < 0 {
			scope = m.recipe
		}
		if m.recipe > 0 && scope > 0 && m.recipe != scope || len(ingredients) > maxLines {
			continue
		}
		value := nodes{{literal: cmp.Or(m.value, p.text[m.start:m.end])}}
		switch {
		case isIngredient && m.value == "":
			ingredients = append(ingredients, p.markedIngredients(i)...)
		case isIngredient:
			ingredients = append(ingredients, value.lines()...)
		case m.name == "calories":
			nutrition.properties = append(nutrition.properties, property{m.name, value})
		case m.direct || m.name == "recipeyield" || m.name == "recipeinstructions":
			recipe.properties = append(recipe.properties, property{m.name, value})
		}
	}
	recipe.properties = append(recipe.properties, property{"nutrition", nodes{nutrition}})
	d := recipe.draft()
	if len(ingredients) == 1 {
		ingredients = splitRunOn(ingredients[0])
	}
	d.listTexts(slices.DeleteFunc(ingredients, func(line string) bool { return opensIngredients(line) }))
	d.Steps = slices.DeleteFunc(d.Steps, func(step string) bool { return !isStep(step) })
	return d
}

// markedIngredients returns the lines of an element that is marked as ingredients. A mark on only part of a line, such as
// the food without its amount, stands for the line if it is the only one there.
func (p *webPage) markedIngredients(i int) []string {
	m := p.marks[i]
	lines := p.linesBetween(m.start, m.end)
	lines = lines[:min(len(lines), 4*maxLines)]
	if len(lines) == 1 && lines[0].level > 0 && !lines[0].item {
		return []string{lines[0].text + ":"}
	}
	if len(lines) == 1 {
		shares := func(j int) bool {
			return j >= 0 && j < len(p.marks) && p.marks[j].name == m.name && p.marks[j].end > lines[0].start && p.marks[j].start < lines[0].start+len(lines[0].text)
		}
		if shares(i-1) || shares(i+1) || len(lines[0].text) > maxFactBytes {
			return []string{strings.TrimSpace(p.text[m.start:m.end])}
		}
	}
	var texts []string
	for _, line := range joinAmounts(lines) {
		if (line.level > 0 || line.bold) && len(lines) > 1 && weigh(line) < 2 && !opensIngredients(line.text) {
			line.text += ":"
		}
		texts = append(texts, line.text)
	}
	return texts
}

package recipe

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/core"
)

// A draft is a recipe as a format's reader leaves it, with its ingredients still text.
type draft struct {
	Recipe
	listed     []entry
	inventory  []entry
	linkAt     map[string]int // the place in Links of each key
	intro      []string
	categories []string
	stages     int // minutes of preparing, cooking and waiting
	items      int // on the lines of ingredients, of which one may list several
	batches    int // how many 份 the amounts are for, if more than one
	// pieces is a number that is given as the servings, and also as so many cookies or meatballs.
	pieces string
	// defaultOne reports that the yield is a bare 1, which programs write where nobody has given one.
	defaultOne bool
	// topRated reports five stars. In an app's export they are the household's own, and on a web page those of strangers.
	topRated bool
	// image is the picture's address, and exact the recipe as Kaopu exported it.
	image, exact string
}

type entry struct {
	block
	group    string
	doubtful []amount.Doubt // numbers in it that have two readings
}

func (d *draft) listTexts(texts []string) {
	group := ""
	for _, text := range texts {
		// Nextcloud writes a group as "## Sauce".
		if name := strings.Trim(text, "#:： "); strings.HasPrefix(text, "#") || strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：") {
			group = name
		} else if name != "" {
			d.listed = append(d.listed, entry{block: block{text: text, depth: 1}, group: group})
		}
	}
}

func (d *draft) link(links []Link, used bool) {
	for _, link := range links {
		i, known := d.linkAt[link.Key]
		if !known {
			if d.linkAt == nil {
				d.linkAt = map[string]int{}
			}
			i, d.Links = len(d.Links), append(d.Links, link)
			d.linkAt[link.Key] = i
		}
		d.Links[i].Used = d.Links[i].Used || used
	}
}

var (
	titleTail = pattern(`(?i)\s*(?:的家常做法|的做法| recipe)?\s*(?:[(（][^()（）]*(?:人份|serves \d+)[)）])?$`)
	stepLabel = pattern(`(?i)^(?:第[一二三四五六七八九十\d]+步|步骤 ?\d+|step \d+)[:：.、，] *(.)`)
	bilingual = pattern(`^(\p{Han}+)(?: *[(（/|] *| +)([A-Za-z][A-Za-z '&-]{3,})[)）]?$`)
)

// finish makes the recipe. Its folders, nearest first, help to tell its course. It reports false for a recipe over the limits.
func (d *draft) finish(folders []string) (Recipe, bool) {
	if d.tooLong() {
		return Recipe{}, false
	}
	d.readIntro()
	d.Title = titleTail().ReplaceAllString(strings.TrimSpace(d.Title), "")
	if m := bilingual().FindStringSubmatch(d.Title); m != nil && d.OtherTitle == "" {
		d.Title, d.OtherTitle = m[1], m[2]
	}
	if d.Servings == 0 && slices.ContainsFunc(d.listed, func(e entry) bool { return e.depth > 0 && statesPerPerson(e.text) }) {
		d.Servings = 1
	}
	if d.batches > 1 {
		d.Servings, d.ServingsUpTo = d.Servings*d.batches, d.ServingsUpTo*d.batches
	}
	for i, step := range d.Steps {
		d.Steps[i] = stepLabel().ReplaceAllString(step, "$1")
	}
	if d.Calories == 0 && d.Servings > 0 {
		d.Calories = totalCalories(d.Notes) / max(d.Servings, d.ServingsUpTo)
	}
	d.Ingredients = d.readEntries(d.listed)
	inventory := d.readEntries(d.inventory)
	if d.items > maxLines {
		return Recipe{}, false
	}
	d.merge(inventory)
	if d.defaultOne && d.Servings == 1 && slices.ContainsFunc(d.Ingredients, tooMuchForOne) {
		d.Servings = 0
	}
	if d.Language == "" {
		d.Language = d.language()
	}
	// One piece is a helping of a cake or a snack, but not of a dinner.
	if d.Course = d.course(folders); !d.Course.Dinner() {
		d.setServings(d.pieces)
	}
	d.Tags = distinctTags(d.Tags)
	return d.Recipe, true
}

func tooMuchForOne(in Ingredient) bool {
	const pound = 450
	grams, ok := in.Amount.In(amount.Gram, nil)
	return ok && float(grams) >= pound
}

func distinctTags(tags []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
		repeated := seen[tag]
		seen[tag] = true
		return repeated
	})
}

// language is that of most of the ingredients and steps.
func (r Recipe) language() kaopu.Language {
	votes := map[kaopu.Language]int{core.LanguageOf(r.Title): 1}
	for _, in := range r.Ingredients {
		votes[core.LanguageOf(in.Name)]++
	}
	for _, step := range r.Steps {
		votes[core.LanguageOf(step)]++
	}
	if votes[kaopu.Chinese] >= votes[kaopu.English] {
		return kaopu.Chinese
	}
	return kaopu.English
}

package recipe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// A Form is a recipe as a person types it.
type Form struct {
	Title string `json:"title"`
	// Servings is a head count or a range, or empty if it is not known.
	Servings string `json:"servings,omitempty"`
	Minutes  int    `json:"minutes,omitzero" minimum:"0" maximum:"100000"`
	Calories int    `json:"calories,omitzero" minimum:"0" maximum:"5000"`
	// Course is worked out from the rest if it is empty.
	Course Course `json:"course,omitempty" enum:"meat,fish,vegetable,soup,one-pot,staple,breakfast,dessert,drink,sauce,semi-finished,other"`
	// Tags are parted by commas.
	Tags string `json:"tags,omitempty"`
	// Ingredients has one to a line. A line that ends in a colon opens a group, and [[Cheese sauce]] names another recipe.
	Ingredients string `json:"ingredients"`
	// Steps and Notes have one to a line. A line that starts with a space goes on with the one before.
	Steps string `json:"steps,omitempty"`
	Notes string `json:"notes,omitempty"`
}

// Form returns the recipe for editing.
func (r Recipe) Form() Form {
	f := Form{
		Title: r.Title, Minutes: r.Minutes, Calories: r.Calories, Course: r.Course, Tags: strings.Join(r.Tags, ", "),
		Ingredients: strings.Join(r.ingredientLines(r.formLine), "\n"), Steps: joinParagraphs(r.Steps), Notes: joinParagraphs(r.Notes),
	}
	if r.Servings > 0 {
		f.Servings = r.heads()
	}
	return f
}

// ingredientLines words the ingredients, with a line that ends in a colon where the group changes.
func (r Recipe) ingredientLines(word func(Ingredient) string) []string {
	var lines []string
	group := ""
	for _, in := range r.Ingredients {
		if in.Group != group {
			lines, group = append(lines, cmp.Or(in.Group, phrases.In(r.Language, "ingredients"))+":"), in.Group
		}
		lines = append(lines, word(in))
	}
	return lines
}

// editable returns the ingredient as it was written if that says all of it, and otherwise in Kaopu's words.
func (in Ingredient) editable(lang kaopu.Language) string {
	written, _, _ := strings.Cut(in.Text, "\n")
	if line := amount.ParseLine(written); line.Amount.String() != in.Amount.String() || line.Optional != in.Optional {
		written = in.Words(lang)
	}
	// With its colon, the line would open a group.
	return strings.TrimRight(strings.Join(strings.Fields(written), " "), ":： ")
}

func (r Recipe) formLine(in Ingredient) string {
	line := in.editable(r.Language)
	for _, link := range r.Links {
		if link.Key != in.Link || link.Text == "" {
			continue
		}
		if strings.ToLower(link.Text) == link.Key {
			return strings.Replace(line, link.Text, "[["+link.Text+"]]", 1)
		}
		return strings.Replace(line, link.Text, "[["+link.Key+"|"+link.Text+"]]", 1)
	}
	return line
}

func joinParagraphs(texts []string) string {
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = strings.ReplaceAll(text, "\n", "\n  ")
	}
	return strings.Join(lines, "\n")
}

var (
	listMarker = pattern(`^(?:[-*•·] +|\d{1,2}[.)] +|\d{1,2}、)`)
	namedLink  = pattern(`\[\[(?:([^\[\]|]+)\|)?([^\[\]|]+)\]\]`)
)

func splitParagraphs(text string) []string {
	var texts []string
	for line := range strings.Lines(text) {
		switch content := strings.TrimSpace(line); {
		case content == "":
		case line[0] == ' ' && len(texts) > 0 && !listMarker().MatchString(content):
			texts[len(texts)-1] += "\n" + content
		default:
			texts = append(texts, listMarker().ReplaceAllString(content, ""))
		}
	}
	return texts
}

// Edit returns r, which is the zero Recipe for a new one, as the form now has it. An ingredient whose line was not
// touched stays exactly as it was. The error is worded in lang.
func (r Recipe) Edit(f Form, lang kaopu.Language) (Recipe, error) {
	w, before := &walker{lang: lang}, r.Form()
	if tooMuchText(strings.Join([]string{f.Title, f.Tags, f.Ingredients, f.Steps, f.Notes}, "\n")) || len(f.Title) > maxLineBytes {
		return r, w.tooLong(f.Title)
	}
	var d draft
	if servings := strings.TrimSpace(f.Servings); servings != "" {
		if d.readYield(servings); d.Servings == 0 {
			return r, w.fault("badServings", servings[:min(len(servings), maxLabelBytes)])
		}
	}
	edited := r
	edited.Servings, edited.ServingsUpTo, edited.Minutes, edited.Calories = d.Servings, d.ServingsUpTo, f.Minutes, f.Calories
	if edited.Title = strings.Join(strings.Fields(food.Printable(f.Title)), " "); edited.Title == "" {
		return r, w.fault("noTitle")
	}
	if edited.Title != r.Title {
		edited.OtherTitle = ""
	}
	if f.Tags != before.Tags {
		edited.Tags = distinctTags(splitTags(food.Printable(f.Tags)))
	}
	if f.Steps != before.Steps {
		edited.Steps = splitParagraphs(food.Printable(f.Steps))
	}
	if f.Notes != before.Notes {
		edited.Notes = splitParagraphs(food.Printable(f.Notes))
	} else if r.Servings > 0 && edited.Servings != r.Servings {
		edited.Notes = withoutHeadCounts(r.Notes)
	}
	if f.Ingredients != before.Ingredients {
		if err := edited.editIngredients(w, food.Printable(f.Ingredients)); err != nil {
			return r, err
		}
	}
	if len(edited.Ingredients) == 0 {
		return r, w.fault("noLines")
	}
	d.Recipe = edited
	edited.Course, edited.Language = cmp.Or(f.Course, d.course(nil)), cmp.Or(r.Language, edited.language())
	edited.Translation = nil
	return edited, nil
}

func (r *Recipe) editIngredients(w *walker, text string) error {
	untouched := map[string]Ingredient{}
	for _, in := range r.Ingredients {
		untouched[r.formLine(in)] = in
	}
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, listMarker().ReplaceAllString(strings.Join(strings.Fields(line), " "), ""))
	}
	d := draft{Recipe: Recipe{Servings: r.Servings, Tools: slices.Clone(r.Tools)}}
	if d.listTexts(lines); d.tooLong() {
		return w.tooLong(r.Title)
	}
	// A link that only an ingredient made goes with it.
	for _, link := range r.Links {
		if !slices.ContainsFunc(r.Ingredients, func(in Ingredient) bool { return in.Link == link.Key }) {
			d.link([]Link{link}, link.Used)
		}
	}
	notation := notationOf([]draft{d})
	for _, e := range d.listed {
		if words().Ingredients.Is(e.group) && !slices.ContainsFunc(r.Ingredients, func(in Ingredient) bool { return in.Group == e.group }) {
			e.group = ""
		}
		for _, m := range namedLink().FindAllStringSubmatch(e.text, -1) {
			e.links = append(e.links, Link{Text: m[2], Key: strings.ToLower(cmp.Or(m[1], m[2]))})
		}
		if in, ok := untouched[e.text]; ok {
			in.Group = e.group
			d.Ingredients = append(d.Ingredients, in)
			d.link(slices.DeleteFunc(slices.Clone(r.Links), func(link Link) bool { return link.Key != in.Link }), true)
			continue
		}
		var doubts []amount.Doubt
		if e.text, doubts = notation.SettleLine(namedLink().ReplaceAllString(e.text, "$2")); len(doubts) > 0 {
			return w.fault("twoReadings", e.text, doubts[0].Written, doubts[0].Readings[0], doubts[0].Readings[1])
		}
		d.link(e.links, true)
		d.Ingredients = append(d.Ingredients, d.readEntries([]entry{e})...)
	}
	if d.items > maxLines {
		return w.tooLong(r.Title)
	}
	r.Ingredients, r.Links, r.Tools, r.Notes = d.Ingredients, d.Links, d.Tools, slices.Concat(r.Notes, d.Notes)
	return nil
}

package recipe

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

// drafts returns the recipes among the values and in what they contain.
func (ns nodes) drafts() []draft {
	var drafts []draft
	for _, n := range ns {
		if n.isRecipe() {
			drafts = append(drafts, n.draft())
			continue
		}
		for _, p := range n.properties {
			drafts = append(drafts, p.values.drafts()...)
		}
	}
	return drafts
}

// ingredientKeys are the names that sites and apps give to a recipe's list of ingredients.
var ingredientKeys = []string{"recipeingredient", "recipeingredients", "ingredients", "ingredientgroups", "ingredientsections"}

func (n node) isRecipe() bool {
	return slices.ContainsFunc(n.get("@type"), func(t node) bool { return strings.HasSuffix(strings.ToLower(t.literal), "recipe") }) ||
		n.get("recipeingredient") != nil || n.isTandoor() || n.text("@type") == "HowTo" && namesFood(n.text("name")) && namesFood(n.text("supply")) ||
		!n.has("@type") && slices.ContainsFunc(ingredientKeys, n.has) && (n.has("name") || n.has("title")) && n.get("directions", "instructions", "steps", "method", "servings", "uid") != nil
}

// draft reads a schema.org Recipe. Paprika, Mealie and Tandoor differ from it in little but their names for things.
func (n node) draft() draft {
	var d draft
	d.Title, _, _ = strings.Cut(n.text("name", "headline", "title"), "\n")
	d.Tools, d.Notes = n.get("tool", "tools").lines(), n.get("description").lines()
	for _, note := range n.get("notes") {
		d.Notes = append(d.Notes, slices.Concat(note.get("title").lines(), nodes{note}.lines())...)
	}
	d.categories = splitTags(strings.Join(n.get("recipecategory", "categories").lines(), ","))
	d.Tags = slices.Concat(d.categories, splitTags(strings.Join(slices.Concat(n.get("keywords"), n.get("tags"), n.get("recipecuisine")).lines(), ",")))
	d.Minutes = minutesOf(n.text("totaltime"))
	d.stages = minutesOf(n.text("preptime", "workingtime")) + minutesOf(n.text("cooktime", "performtime", "waitingtime"))
	d.Calories = cmp.Or(caloriesOf(n.get("nutrition").first().text("calories")), statedCalories(n.text("nutritionalinfo")))
	d.Favourite = n.text("onfavorites") != "" && n.text("onfavorites") != "0" || slices.ContainsFunc(d.Tags, words().Favourites.Is)
	d.URL = webAddress(n.get("sourceurl", "orgurl", "url").first().literal)
	d.image, d.topRated = n.image(), numberOf(n.get("rating").first().literal) == 5
	d.exact = n.get(exactProperty).first().literal
	if n.isTandoor() {
		d.readTandoor(n)
		return d
	}
	for _, step := range n.get("recipeinstructions", "directions", "instructions", "steps", "step", "method") {
		if title := step.text("title"); title != "" {
			d.Steps = append(d.Steps, title+":")
		}
		d.Steps = append(d.Steps, nodes{step}.lines()...)
	}
	d.readYields(n.yields())
	d.listTexts(ingredientLines(n.get(append(slices.Clip(ingredientKeys), "supply")...)))
	return d
}

// image returns a picture's address, or the picture itself as a data URL.
func (n node) image() string {
	if data := n.get("photodata").first().literal; data != "" {
		return "data:;base64," + data
	}
	image := n.get("image").first()
	return cmp.Or(image.literal, image.get("url", "contenturl").first().literal)
}

func (n node) yields() []string {
	yields := n.get("recipeyield", "yield", "yields", "servings", "serves", "numberofservings", "portions").lines()
	// Mealie keeps the head count, and the number of what is made, apart from the words.
	if count := n.text("recipeyieldquantity"); count != "" && count != "0" {
		yields = []string{strings.TrimSpace(count + " " + strings.Join(yields, " "))}
	}
	if count := n.text("recipeservings"); count != "" && count != "0" {
		yields = append([]string{count + " servings"}, yields...)
	}
	return yields
}

// webAddress returns s if it is the address of a web page, without any name and password in it.
func webAddress(s string) string {
	u, err := url.Parse(strings.TrimSpace(s))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || len(s) > maxLineBytes {
		return ""
	}
	u.User = nil
	return u.String()
}

func ingredientLines(values nodes) []string {
	if len(values) == 1 && strings.HasPrefix(values[0].literal, `["`) { // A list that was encoded twice.
		if inner, err := decodeJSON(values[0].literal, &jsonBudget{maxLines, 10 * maxLines}); err == nil {
			values = inner
		}
	}
	if len(values) == 1 && len(values[0].properties) == 0 {
		lines := nodes{{literal: strings.ReplaceAll(values[0].literal, softBreak, "\n")}}.lines()
		if len(lines) == 1 {
			return splitRunOn(lines[0])
		}
		return lines
	}
	var lines []string
	for _, n := range values {
		switch {
		case n.has("food") || n.has("note"):
			lines = append(lines, n.appIngredient()...)
		case n.has("ingredients"):
			lines = append(append(lines, n.text("name", "title")+":"), ingredientLines(n.get("ingredients"))...)
		default:
			lines = append(lines, nodes{n}.lines()...)
		}
	}
	return lines
}

var (
	listBreak = pattern(`\s*(?:[;|•]|,\s|,(?:\pL|$))`)
	// A number after a word starts the next ingredient, unless that word leads up to a number.
	nextAmount = pattern(`[\pL)][.,]? +[\d½¼¾⅓⅔⅛]|\pL{3},[\d½¼¾⅓⅔⅛]`)
	leadsUp    = pattern(`(?i)\b(?:to|or|and|plus|about|approx|around|into|in|of|x|from|for|at|least|cut|each|no)$`)
)

// splitRunOn parts all of a recipe's ingredients, written as one line. A part that names no food, such as "chopped",
// stays with the one before it.
func splitRunOn(line string) []string {
	if len(line) > maxParagraphKB<<10 {
		return []string{line}
	}
	cuts := []int{len(line)}
	for _, at := range listBreak().FindAllStringIndex(line, -1) {
		cuts = append(cuts, at[0])
	}
	for _, at := range nextAmount().FindAllStringIndex(line, -1) {
		if cut := at[0] + strings.IndexAny(line[at[0]:], " ,"); !leadsUp().MatchString(line[max(cut-8, 0):cut]) {
			cuts = append(cuts, cut)
		}
	}
	slices.Sort(cuts)
	var items []string
	start, done := 0, 0
	for _, cut := range slices.Compact(cuts) {
		part, before := strings.Trim(line[done:cut], ",;|• "), line[start:done]
		whole := len(before) > maxItemBytes || strings.Count(before, "(") <= strings.Count(before, ")") && namesFood(before)
		if whole && (namesFood(part) || amount.ParseLine(part).Amount.Unit().Measured()) {
			items, start = append(items, strings.Trim(before, ",;|• ")), done
		}
		done = cut
	}
	return append(items, strings.Trim(line[start:], ",;|• "))
}

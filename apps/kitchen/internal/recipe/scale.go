package recipe

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// Factor is what to multiply the amounts by for a number of people. It is 1
// within a stated range ("serves 2-3"), and 1 with false if servings are unknown.
func (r Recipe) Factor(servings int) (*big.Rat, bool) {
	if r.Servings == 0 || servings <= 0 {
		return big.NewRat(1, 1), r.Servings > 0
	}
	nearest := min(max(servings, r.Servings), max(r.Servings, r.ServingsUpTo))
	return big.NewRat(int64(servings), int64(nearest)), true
}

// FactorOf returns the factor of one ingredient, given the recipe's. They differ where "serves 2-3" leaves the other
// amounts as they are, since an egg for each person still follows the head count.
func (r Recipe) FactorOf(in Ingredient, factor *big.Rat, servings int) *big.Rat {
	if own, ok := r.Factor(servings); in.PerPerson && ok && servings > 0 && own.Cmp(factor) == 0 {
		return big.NewRat(int64(servings), int64(r.Servings))
	}
	return factor
}

// Scale returns the recipe with its ingredients' amounts for a number of
// people. If its own servings are unknown it is returned as it is, with false.
// Text and Steps stay as written: [Recipe.For] is for showing a recipe.
func (r Recipe) Scale(servings int) (Recipe, bool) {
	factor, ok := r.Factor(servings)
	if !ok || servings <= 0 {
		return r, ok
	}
	return r.scaled(factor, servings), true
}

func (r Recipe) scaled(factor *big.Rat, servings int) Recipe {
	r.Ingredients = slices.Clone(r.Ingredients)
	for i := range r.Ingredients {
		in := &r.Ingredients[i]
		own := r.FactorOf(*in, factor, servings)
		in.Amount, in.Also = in.Amount.Mul(own), in.Also.Mul(own)
	}
	if r.Servings > 0 && servings > 0 {
		r.Servings, r.ServingsUpTo = servings, 0
	}
	return r
}

// For returns the recipe as a cook should read it: in lang if it has that
// translation, and scaled as by [Recipe.Scale], also in its steps and remarks.
func (r Recipe) For(servings int, lang kaopu.Language) (Recipe, bool) {
	r = r.In(lang)
	factor, ok := r.Factor(servings)
	return r.Times(factor, servings), ok
}

// Times is [Recipe.For] with a given factor, as for half a batch of a sauce.
func (r Recipe) Times(factor *big.Rat, servings int) Recipe {
	scaled := r.scaled(factor, servings)
	if factor.Cmp(big.NewRat(1, 1)) == 0 {
		return scaled
	}
	// "2 个" in a step is an amount only beside an ingredient that is counted so.
	byNumber := map[string][]Ingredient{}
	for _, in := range r.Ingredients {
		number := in.Amount.Most().Number()
		byNumber[number] = append(byNumber[number], in)
	}
	counted := func(a amount.Amount, clause string) bool {
		return slices.ContainsFunc(byNumber[a.Most().Number()], func(in Ingredient) bool {
			if !strings.Contains(clause, in.Name) && !countsFood(clause, a, in.Name) {
				return false
			}
			_, comparable := a.In(in.Amount.Unit(), nil)
			return comparable
		})
	}
	scaled.Steps = slices.Clone(r.Steps)
	for i, step := range r.Steps {
		scaled.Steps[i] = amount.ScaleText(step, factor, counted)
	}
	for i, in := range r.Ingredients {
		scaled.Ingredients[i].Note = amount.ScaleText(in.Note, factor, func(a amount.Amount, clause string) bool {
			return counted(a, clause) || restates().MatchString(clause) && (namesFood(clause) || in.Extra().Known())
		})
	}
	scaled.Notes = withoutHeadCounts(r.Notes)
	return scaled
}

// countsFood reports whether the first food after the number of a, in clause, is the named one or a wider name for it:
// "2 cans tomatoes" for diced tomatoes.
func countsFood(clause string, a amount.Amount, name string) bool {
	before, after, _ := strings.Cut(clause, a.Most().Number())
	found := food.Scan(after)
	if len(found) == 0 || strings.HasSuffix(before, "into ") || len(strings.Fields(after[:found[0].Start])) > 2 {
		return false
	}
	return slices.ContainsFunc(food.Scan(name), func(m food.Match) bool { return m.Food.Is(found[0].Food) || m.Food.Serves(found[0].Food) })
}

// restates opens a remark whose count goes with the line's amount: "from 2 lemons", "plus 1 for glazing".
var restates = pattern(`(?i)^\s*(?:from|about|juice of|plus|大?约|另加)`)

var sentence = pattern(`[^。！!.]*(?:[。！!.]+\s*|$)`)

// withoutHeadCounts drops the sentences that say how many people a recipe feeds, which scaling has made untrue. One that
// names a food stays.
func withoutHeadCounts(notes []string) (kept []string) {
	for _, note := range notes {
		note = sentence().ReplaceAllStringFunc(note, func(s string) string {
			if len(s) <= maxFactBytes && new(draft).readHeadCount(s) && !namesFood(s) {
				return ""
			}
			return s
		})
		if note = strings.TrimSpace(note); note != "" {
			kept = append(kept, note)
		}
	}
	return kept
}

// Words returns the ingredient as a cook writes it in the recipe's language.
// One without an amount stays as written.
func (in Ingredient) Words(lang kaopu.Language) string {
	if !in.Amount.Known() {
		written, _, _ := strings.Cut(in.Text, "\n")
		return written
	}
	var remarks []string
	if in.Also.Known() && !in.NoteGivesAlso() {
		remarks = append(remarks, phrases.In(lang, "about")+in.Also.Words(lang))
	}
	size, note := in.CutSize()
	if note != "" {
		remarks = append(remarks, note)
	}
	for _, other := range in.Alternatives {
		if !strings.Contains(in.Note, other) {
			remarks = append(remarks, phrases.In(lang, "or")+other)
		}
	}
	if in.Optional {
		remarks = append(remarks, phrases.In(lang, "optional"))
	}
	text := in.Amount.Of(in.Name, lang)
	if size != "" {
		text = in.Name + " " + in.Amount.Sized(size, kaopu.Chinese)
	}
	switch {
	case len(remarks) == 0:
		return text
	case lang.Chinese():
		return text + "（" + strings.Join(remarks, "，") + "）"
	}
	return text + " (" + strings.Join(remarks, ", ") + ")"
}

// Markdown returns the recipe for a number of people (0: as written), with
// headings in lang. It says when amounts were scaled, or could not be.
func (r Recipe) Markdown(servings int, lang kaopu.Language) string {
	shown, ok := r.For(servings, lang)
	var facts []string
	if ok {
		facts = append(facts, phrases.In(lang, "serves", shown.heads()))
	}
	if !ok && r.Yield != "" {
		facts = append(facts, phrases.In(lang, "makes", escape(r.Yield)))
	}
	if r.Calories > 0 {
		facts = append(facts, phrases.In(lang, "calories", r.Calories))
	}
	if r.Minutes > 0 {
		facts = append(facts, phrases.In(lang, "minutes", r.Minutes))
	}
	parts := []string{"# " + escape(shown.Title), strings.Join(facts, " · ")}
	if factor, _ := r.Factor(servings); !ok {
		parts = append(parts, phrases.In(lang, "unscaled"))
	} else if factor.Cmp(big.NewRat(1, 1)) != 0 {
		parts = append(parts, phrases.In(lang, "scaled", r.heads()))
	}
	var list strings.Builder
	group := ""
	for _, in := range shown.Ingredients {
		if in.Group != group && in.Group != "" {
			list.WriteString("\n**" + escape(in.Group) + "**\n\n")
		}
		group = in.Group
		list.WriteString("- " + escape(in.Words(shown.Language)) + "\n")
	}
	parts = append(parts, "## "+phrases.In(lang, "ingredients"), strings.TrimSpace(list.String()),
		listUnder(phrases.In(lang, "tools"), shown.Tools, false), listUnder(phrases.In(lang, "steps"), shown.Steps, true), listUnder(phrases.In(lang, "notes"), shown.Notes, false))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n") + "\n"
}

func (r Recipe) heads() string {
	if r.ServingsUpTo > 0 {
		return fmt.Sprintf("%d-%d", r.Servings, r.ServingsUpTo)
	}
	return strconv.Itoa(r.Servings)
}

func listUnder(heading string, items []string, numbered bool) string {
	if len(items) == 0 {
		return ""
	}
	lines := []string{"## " + heading, ""}
	for i, item := range items {
		marker := "- "
		if numbered {
			marker = strconv.Itoa(i+1) + ". "
		}
		lines = append(lines, marker+strings.ReplaceAll(escape(item), "\n", "\n"+strings.Repeat(" ", len(marker))+"- "))
	}
	return strings.Join(lines, "\n")
}

var markup = pattern("[\\\\`*_\\[<]")

// escape keeps a recipe's text from becoming markup.
func escape(text string) string { return markup().ReplaceAllString(text, `\$0`) }

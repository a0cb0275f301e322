package recipe

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/text"
)

// Unknown is the part of a recipe that cannot be checked against an exclusion, because the food table does not know it.
type Unknown struct {
	// Names are the ingredients that are not known, or are known only in part, as the recipe names them.
	Names []string
	// Mostly reports that too little is known for a check to mean anything. Such a recipe is not safe under any exclusion.
	Mostly bool
}

// Unknown returns what cannot be checked in r. An ingredient whose [Ingredient.Link] is among linked is left out,
// because the caller checks the recipe that makes it. Any other recipe that r uses is missing, and so unknown.
func (r Recipe) Unknown(linked ...string) Unknown {
	var u Unknown
	// An unknown ingredient weighs 2, and one that is known in part 1.
	weight, counted := 0, 0
	for _, in := range r.Ingredients {
		if f := food.Lookup(in.Name); f != nil && f.AtHome || in.Link != "" && slices.Contains(linked, in.Link) {
			continue
		}
		familiarity := food.FamiliarityOf(in.Name)
		weight, counted = weight+int(food.Known-familiarity), counted+1
		if familiarity != food.Known && !slices.Contains(u.Names, in.Name) {
			u.Names = append(u.Names, in.Name)
		}
	}
	u.Mostly = weight > counted || len(u.Names) > 0 && r.inOtherLanguage()
	for _, link := range r.Links {
		named := slices.ContainsFunc(u.Names, func(name string) bool { return strings.Contains(name, link.Text) })
		if link.Used && !named && !slices.Contains(linked, link.Key) {
			u.Names = append(u.Names, link.Text)
		}
	}
	return u
}

// inOtherLanguage reports whether the steps are in neither Chinese nor English. They may then add a food that the
// ingredients leave out, and an ingredient that looks English, such as the French "raisin", may be something else.
func (r Recipe) inOtherLanguage() bool {
	all := food.Words(strings.Join(r.Steps, "\n"))
	var han, kana, english int
	for _, word := range all {
		switch first := []rune(word)[0]; {
		case text.IsHan(first):
			han++
		case 'ぁ' <= first && first <= 'ヿ':
			kana++
		case words().English.Is(word):
			english++
		}
	}
	if 2*han > len(all) {
		return 10*kana > han
	}
	return len(all) >= 4 && 10*english < len(all)
}

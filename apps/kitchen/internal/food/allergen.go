package food

import "slices"

// mainAllergens are the foods that a body reacts to in whatever is made from them, besides each nut and each seafood.
var mainAllergens = []string{"milk", "egg", "soy", "wheat", "peanut", "sesame", "fish"}

// ExcludeAllergen is [Exclude] for an allergy. An allergy to what is made from a main allergen is one to that allergen,
// so tofu and soy protein keep out all soy, and the exclusion is named for it.
func ExcludeAllergen(name string) Exclusion {
	e := Exclude(name)
	if e.Food == nil || !slices.Contains([]Category{Bean, Dairy, Egg, Fish, Nut, Seasoning, Staple}, e.Food.Category) {
		return e
	}
	if source := e.Food.allergen(); source != nil {
		e.Food = source
		e.ban(source)
	}
	return e
}

// allergen returns the main allergen that f is, or else the first that it is made from, or nil.
func (f *Food) allergen() *Food {
	names := loaded().names
	if f.Category == Group {
		return nil
	} else if slices.Contains(mainAllergens, f.En) || f.Is(names["nuts"]) || f.Is(names["seafood"]) {
		return f
	}
	for _, g := range f.madeFrom {
		if source := g.allergen(); source != nil {
			return source
		}
	}
	return nil
}

// productWords follow a food's name and still speak of that food: "wheat protein" is no protein bar, and 小麦蛋白 no egg white.
var productWords = []string{" protein", " proteins", " protein powder", " protein isolate", " product", " products", "蛋白", "蛋白质", "蛋白粉", "制品", "类"}

// productWordAt returns the length of the longest product word that opens text, or 0.
func productWordAt(text string) (length int) {
	for _, word := range productWords {
		if n := prefixLength(text, word); n > length && (word[0] != ' ' || !continuesWord(text[n:])) {
			length = n
		}
	}
	return length
}

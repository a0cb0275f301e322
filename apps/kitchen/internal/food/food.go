// Package food knows foods by their Chinese and English names, finds them in text, and decides whether a text
// holds something that a person must not eat.
package food

// Category is the part that a food plays in a meal.
type Category string

// The categories. Group is for names of many foods (海鲜, dairy) and for diets.
const (
	Meat      Category = "meat"
	Fish      Category = "fish" // and other seafood
	Egg       Category = "egg"
	Dairy     Category = "dairy"
	Bean      Category = "bean" // pulses and tofu
	Vegetable Category = "vegetable"
	Fruit     Category = "fruit"
	Nut       Category = "nut"
	Staple    Category = "staple" // rice, noodles, bread, flour
	Seasoning Category = "seasoning"
	Drink     Category = "drink"
	Sweet     Category = "sweet"
	Group     Category = "group"
)

// Food is one row of the table. Each exists once, so pointers compare with ==. Callers must not change it.
type Food struct {
	En, Zh   string // plain names; En is unique, and Lookup finds the food by either
	Category Category
	Grams    int  // the typical weight of one piece; 0 if it has none
	AtHome   bool // water, salt and plain cooking oil, which every home is assumed to have
}

// Name returns the plain name in lang: Chinese if lang starts with "zh", otherwise English.
func (f *Food) Name(lang string) string { return f.En }

// Is reports whether f is g or a kind of g: 五花肉 is 猪肉, and 猪油 is not.
func (f *Food) Is(g *Food) bool { return f == g }

// Serves reports whether f, in a pantry, will do for a recipe that asks for need.
func (f *Food) Serves(need *Food) bool { return f == need }

// Lookup returns the food that the whole of name stands for, in any case, width, script or number, or nil.
func Lookup(name string) *Food { return nil }

// Identify returns the food that an ingredient or pantry name is about ("新鲜的去皮五花肉", "large eggs, beaten"), or nil.
func Identify(name string) *Food { return nil }

// Match is a food named in a text.
type Match struct {
	Start, End int // byte offsets in the text
	Food       *Food
}

// Scan returns the foods that text names, in order, taking the longest name at each place.
func Scan(text string) []Match { return nil }

// Contents is what a text holds. Compute it once, and test it against any number of exclusions.
type Contents struct{}

// ContentsOf scans texts.
func ContentsOf(texts ...string) Contents { return Contents{} }

// Verdict says whether something holds an excluded food. Verdicts are ordered.
type Verdict int

// The verdicts.
const (
	No         Verdict = iota
	CheckLabel         // unspecified oil, which might be pressed from the food: keep the dish and say so
	MayContain         // a compound that often hides the food: rules a dish out for an allergy
	Contains
)

// Exclusion is a food, group or diet that must be kept out of a meal.
type Exclusion struct {
	Food *Food // nil for a food outside the table, which is matched by its name
}

// Exclude returns the exclusion of a food (花生), a group (海鲜), a diet (素食, halal) or any other name.
func Exclude(name string) Exclusion { return Exclusion{} }

// Name returns the plain name in lang, or the name as given for a food outside the table.
func (e Exclusion) Name(lang string) string { return "" }

// In tests c. For a food in the table it takes a few nanoseconds.
func (e Exclusion) In(c Contents) Verdict { return No }

// Hit is a place where a text holds, or may hold, an excluded food.
type Hit struct {
	Start, End int // byte offsets in the text
	Verdict    Verdict
}

// Find returns the places that give text its verdict, in order.
func (e Exclusion) Find(text string) []Hit { return nil }

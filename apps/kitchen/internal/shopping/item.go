package shopping

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/core"
)

// An Item is one food on a list.
type Item struct {
	Food string `json:"food"`
	pantry.Quantity
	// Text is the food with every amount, also those in units that cannot be added to Amount.
	Text string `json:"text"`
	// Measure is its amounts alone.
	Measure string     `json:"-"`
	Aisle   food.Aisle `json:"aisle,omitempty"`
	// Check reports that some is at home, in an amount that cannot be compared.
	Check     bool `json:"check,omitzero"`
	Seasoning bool `json:"seasoning,omitzero"`
	// Plenty reports that more of a seasoning is needed than an open jar may hold.
	Plenty bool `json:"plenty,omitzero"`
	Ticked bool `json:"ticked"`
	// ByHand reports that a member added it.
	ByHand bool `json:"byHand,omitzero"`
	// Again reports that this much more is needed of a food that is also ticked off.
	Again bool `json:"again,omitzero"`
	// Version changes with a line of the shopping list.
	Version string `json:"version,omitempty"`
}

// Brief is Text, or only the name of a seasoning, which is bought by the jar.
func (item Item) Brief() string {
	if item.Seasoning && !item.Plenty {
		return item.Food
	}
	return item.Text
}

// NameOf returns the recipes' own word, as a shop would have it, where they agree and it reads as a name. Otherwise it
// returns the food's plain name. A variety, such as skim milk, keeps the recipe's word.
func NameOf(s wording.Speaker, l stock.Line) string {
	name, longest := food.Label(l.Names[0]), 24
	if s.Lang.Chinese() {
		longest = 6
	}
	differ := slices.ContainsFunc(l.Names[1:], func(other string) bool { return food.Identity(food.Label(other)) != food.Identity(name) })
	switch {
	case l.Kind.Food == nil || l.Kind.String() != l.Kind.Food.En:
		return name
	case differ || core.LanguageOf(name) != s.Lang || utf8.RuneCountInString(name) > longest || strings.ContainsAny(name, "0123456789'*/:(") || isScrap(name):
		return l.Kind.Food.Name(string(s.Lang))
	}
	return name
}

// isScrap reports whether a name still holds part of a sentence or a measure, as "total of beef" and "metric cup rice" do.
func isScrap(name string) bool {
	return food.Lookup(name) == nil && slices.ContainsFunc(strings.Fields(name), func(word string) bool {
		unit, _ := amount.ParseUnit(word)
		return unit.Measured() || slices.Contains([]string{"and", "of", "in", "tb", "inches"}, word)
	})
}

// driedHerbs are the words that put a herb or garlic in a jar.
var driedHerbs = amount.WordList{"dried", "dry", "flakes", "ground", "powdered", "granulated"}

// handful is the weight in grams of the largest vegetable or fruit that is spoken of in the plural when it is weighed.
const handful = 250

func countable(f *food.Food) bool {
	return f != nil && (f.Grams >= 10 && f.Grams <= handful || f.Is(food.Lookup("green beans")))
}

func itemOf(s wording.Speaker, name string, l stock.Line) Item {
	shelf := l.Kind.Shelf()
	item := Item{Food: name, Text: name, Aisle: shelf.Aisle, Check: l.Check, Seasoning: l.Kind.Seasoning()}
	item.Plenty = item.Seasoning && l.Plenty()
	if (shelf.Sold == "bunch" || shelf.Sold == "head") && driedHerbs.In(name) && len(l.Amounts) == 1 && string(l.Amounts[0].Unit()) == shelf.Sold {
		item.Aisle, item.Seasoning, l.Amounts = food.Seasonings, true, nil
	}
	if !s.Lang.Chinese() && shelf.Aisle == food.Produce && countable(food.Lookup(name)) {
		name = amount.Plural(name)
	}
	if slices.ContainsFunc(l.Amounts, func(a amount.Amount) bool { _, canned := a.In("can", nil); return canned }) {
		item.Aisle = food.Cans
	}
	for i, a := range l.Amounts {
		// English counts cabbage and broccoli in heads.
		if !s.Lang.Chinese() && a.Unit().Whole() && shelf.Grams("head") > handful {
			a = amount.New(a.Rat(), "head")
		} else if plain, canned := strings.CutPrefix(name, "canned "); canned && a.Unit() == "can" {
			name = plain
		}
		if i == 0 {
			item.Quantity, item.Text = pantry.QuantityOf(a, s.Lang), a.Of(name, s.Lang)
		} else {
			item.Text += " + " + a.Words(s.Lang)
		}
	}
	item.Measure = strings.Join(list.Map(l.Amounts, func(a amount.Amount) string { return a.Words(s.Lang) }), " + ")
	if l.More && len(l.Amounts) > 0 {
		item.Text = s.Aside(item.Text, s.Say("shopping.more"))
	}
	return item
}

// ToBuy returns what uses leave open, in a household's units. If it has chosen none, they are those of most of the recipes.
func ToBuy(s wording.Speaker, uses []stock.Use, units amount.System) []Item {
	units = cmp.Or(units, stock.UsualUnits(uses))
	return list.Map(stock.Shopping(uses), func(l stock.Line) Item { return itemOf(s, NameOf(s, l), purchase(l, units)) })
}

// purchase returns a line in the amounts that one can buy. Whole bunches and packs also cover what has no amount.
func purchase(l stock.Line, units amount.System) stock.Line {
	stated := len(l.Amounts) > 0
	l.Amounts = l.Purchase(units)
	l.More = l.More && stated && (l.Amounts[0].Unit().Measured() || l.Amounts[0].Unit().Whole())
	return l
}

// FromPantry returns what uses take from the pantry. An item's text is in the units of [ToBuy], and counts pieces in
// halves, as a cook does; its Quantity stays exact.
func FromPantry(s wording.Speaker, uses []stock.Use, units amount.System) []Item {
	units = cmp.Or(units, stock.UsualUnits(uses))
	return list.Map(stock.AtHome(uses), func(l stock.Line) Item {
		item := itemOf(s, NameOf(s, l), l)
		l.Amounts = list.Map(l.Amounts, func(a amount.Amount) amount.Amount {
			switch {
			case a.Unit().Weight(), a.Unit().Measured() && l.Kind.Shelf().Sold == food.ByVolume:
				return a.InSystem(l.Kind.Units(units))
			case a.Unit().Measured():
				return a
			}
			return a.Mul(big.NewRat(2, 1)).ToBuy().Mul(big.NewRat(1, 2))
		})
		item.Text, item.Aisle = itemOf(s, item.Food, l).Text, ""
		return item
	})
}

// Groups parts a list into what to buy, seasonings to buy, and what to check at home.
type Groups struct{ Buy, Seasonings, Check []Item }

// Group sorts items into their groups.
func Group(items []Item) (g Groups) {
	for _, item := range items {
		switch {
		case item.Check:
			g.Check = append(g.Check, item)
		case item.Seasoning:
			g.Seasonings = append(g.Seasonings, item)
		default:
			g.Buy = append(g.Buy, item)
		}
	}
	return g
}

// Lines words items, with a line for each group and one for what is ticked off.
func Lines(s wording.Speaker, items []Item) (lines []string) {
	line := func(key string, items []Item) {
		if len(items) > 0 {
			lines = append(lines, s.Say(key, wording.Plain(s.List(list.Map(items, Item.Brief)))))
		}
	}
	open := Group(list.Filter(items, func(item Item) bool { return !item.Ticked }))
	line("shopping.buy", open.Buy)
	line("shopping.seasonings", open.Seasonings)
	line("shopping.check", open.Check)
	line("shopping.ticked", list.Filter(items, func(item Item) bool { return item.Ticked }))
	if len(lines) == 0 {
		return []string{s.Say("shopping.nothing")}
	}
	return lines
}

// An Aisle holds the items of one part of the shop. Its Name is "check" for those to check at home first.
type Aisle struct {
	Name  food.Aisle
	Title string
	Items []Item
}

// ByAisle groups items in the order of a walk through the shop.
func ByAisle(s wording.Speaker, items []Item) (aisles []Aisle) {
	const check = "check"
	for _, name := range append(slices.Clip(food.Aisles), check) {
		there := list.Filter(items, func(item Item) bool { return item.Check == (name == check) && (item.Check || item.Aisle == name) })
		if len(there) > 0 {
			aisles = append(aisles, Aisle{name, s.Say("aisle." + string(name)), there})
		}
	}
	return aisles
}

func (l List) open() []Item {
	return list.Filter(l.Items, func(item Item) bool { return !item.Ticked })
}

// PlainText returns what is still to be bought, for pasting into a message.
func (l List) PlainText(s wording.Speaker) string {
	return strings.Join(list.Map(ByAisle(s, l.open()), func(a Aisle) string {
		return a.Title + "\n" + wording.Bullets(list.Map(a.Items, Item.Brief))
	}), "\n\n")
}

// Words returns the list as an answer.
func (l List) Words(s wording.Speaker) string {
	lines := list.Map(ByAisle(s, l.open()), func(a Aisle) string {
		return s.Say("shopping.aisle", a.Title, wording.Plain(s.List(list.Map(a.Items, Item.Brief))))
	})
	if ticked := list.Filter(l.Items, func(item Item) bool { return item.Ticked }); len(ticked) > 0 || len(lines) == 0 {
		lines = append(lines, Lines(s, ticked)...)
	}
	switch {
	case l.Meals > 0:
		return wording.Paragraphs(s.Say("shopping.for", l.Meals), wording.Bullets(lines), l.Status.Caveat(s))
	case len(l.Items) > 0:
		return wording.Paragraphs(s.Say("shopping.extras"), wording.Bullets(lines))
	}
	return s.Say("shopping.noMeals")
}

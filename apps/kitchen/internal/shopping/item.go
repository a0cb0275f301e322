package shopping

import (
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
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
	// Check reports that some is at home, in an amount that cannot be compared.
	Check     bool `json:"check,omitzero"`
	Seasoning bool `json:"seasoning,omitzero"`
	Ticked    bool `json:"ticked"`
	// ByHand reports that a member added it.
	ByHand bool `json:"byHand,omitzero"`
	// Again reports that this much more is needed of a food that is also ticked off.
	Again bool `json:"again,omitzero"`
	// Version changes with a line of the shopping list.
	Version string `json:"version,omitempty"`
}

// Brief is Text, or only the name of a seasoning, which is bought by the jar.
func (item Item) Brief() string {
	if item.Seasoning {
		return item.Food
	}
	return item.Text
}

// NameOf returns the recipe's own word where there is just one and it reads as a name, and otherwise the food's
// plain name. A variety, such as skim milk, keeps the recipe's word.
func NameOf(s wording.Speaker, l stock.Line) string {
	name, longest := l.Names[0], 24
	if s.Lang.Chinese() {
		longest = 6
	}
	switch {
	case l.Kind.Food == nil || l.Kind.String() != l.Kind.Food.En:
		return name
	case len(l.Names) > 1 || core.LanguageOf(name) != s.Lang || utf8.RuneCountInString(name) > longest:
		return l.Kind.Food.Name(string(s.Lang))
	}
	return strings.ToLower(name)
}

func itemOf(s wording.Speaker, name string, l stock.Line) Item {
	item := Item{Food: name, Text: name, Check: l.Check, Seasoning: l.Kind.Seasoning()}
	for i, a := range l.Amounts {
		if i == 0 {
			item.Quantity, item.Text = pantry.QuantityOf(a, s.Lang), a.Of(name, s.Lang)
		} else {
			item.Text += " + " + a.Words(s.Lang)
		}
	}
	if l.More && len(l.Amounts) > 0 {
		item.Text = s.Aside(item.Text, s.Say("shopping.more"))
	}
	return item
}

// ToBuy returns what uses leave open.
func ToBuy(s wording.Speaker, uses []stock.Use) []Item {
	return list.Map(rounded(uses), func(l stock.Line) Item { return itemOf(s, NameOf(s, l), l) })
}

// FromPantry returns what uses take from the pantry. An item's text counts pieces in halves, as a cook does; its Quantity stays exact.
func FromPantry(s wording.Speaker, uses []stock.Use) []Item {
	return list.Map(stock.AtHome(uses), func(l stock.Line) Item {
		item := itemOf(s, NameOf(s, l), l)
		l.Amounts = list.Map(l.Amounts, func(a amount.Amount) amount.Amount {
			if a.Unit().Measured() {
				return a
			}
			return a.Mul(big.NewRat(2, 1)).ToBuy().Mul(big.NewRat(1, 2))
		})
		item.Text = itemOf(s, item.Food, l).Text
		return item
	})
}

// rounded returns the lines that uses leave open, rounded up to what a shop sells.
func rounded(uses []stock.Use) []stock.Line {
	lines := stock.Shopping(uses)
	for i, line := range lines {
		lines[i].Amounts = list.Map(line.Amounts, roundUp)
	}
	return lines
}

// roundUp also turns the 166.67 g that scaling leaves into 170 g. An amount that came out whole stays exact.
func roundUp(a amount.Amount) amount.Amount {
	whole := a.ToBuy()
	if n := whole.Rat().Num().Int64(); !a.Rat().IsInt() && n > 50 && (a.Unit() == amount.Gram || a.Unit() == amount.Milliliter) {
		return amount.New(big.NewRat((n+9)/10*10, 1), a.Unit())
	}
	return whole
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

// Words returns the list as an answer.
func (l List) Words(s wording.Speaker) string {
	switch {
	case l.Meals > 0:
		return wording.Paragraphs(s.Say("shopping.for", l.Meals), wording.Bullets(Lines(s, l.Items)), l.Status.Caveat(s))
	case len(l.Items) > 0:
		return wording.Paragraphs(s.Say("shopping.extras"), wording.Bullets(Lines(s, l.Items)))
	}
	return s.Say("shopping.noMeals")
}

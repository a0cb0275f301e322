package menu

import (
	_ "embed"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/text"
)

//go:embed signs.txt
var signsFile string

var signs = amount.WordLists(signsFile)

// goods returns the things to buy for one line of a recipe. A line that lists several foods gives each an equal share.
func (b *Book) goods(need stock.Need) []stock.Need {
	if need.Food = b.bareName(need.Food); !isFood(need, b.kindOf(need.Food)) {
		return nil
	}
	// In "1 8oz cream cheese" the weight says how much, and the count does not.
	if shelf := b.kindOf(need.Food).Shelf(); need.Amount.Unit().Whole() && need.Also.Unit().Weight() && shelf.Sold == food.ByWeight && shelf.Grams(food.ByPiece) == 0 {
		need.Amount, need.Also = need.Also, need.Amount
	}
	names := food.Several(need.Food)
	if names == nil && !b.kindOf(need.Food).Assumed() {
		return []stock.Need{need}
	}
	var needs []stock.Need
	for _, name := range names {
		if !b.kindOf(name).Assumed() {
			needs = append(needs, stock.Need{Food: name, Amount: need.Amount.Mul(big.NewRat(1, int64(len(names))))})
		}
	}
	return needs
}

// bareName returns an ingredient's name without the scraps of a sentence around it. It is "" for a sentence that opens with no food.
func (b *Book) bareName(name string) string {
	was := b.kindOf(name).Food
	cut := func(shorter string) {
		if shorter = strings.TrimSpace(shorter); shorter != "" && (was == nil || b.kindOf(shorter).Food == was) {
			name = shorter
		}
	}
	if !text.HasHan(name) {
		cut(name[signs()["lead-in"].Prefix(name):])
		for _, opening := range signs()["remark"] {
			if before, _, found := strings.Cut(name, " "+opening+" "); found {
				cut(before)
			}
			cut(strings.TrimSuffix(name, " "+opening))
		}
		return name
	}
	// In 泡好的粉丝, what comes before 的 only describes the food.
	if i := strings.LastIndex(name, "的"); i >= 0 && food.Lookup(name[i+len("的"):]) != nil {
		return name[i+len("的"):]
	}
	if was != nil || !signs()["prose"].In(name) {
		return name
	}
	if found := food.Scan(name); len(found) > 0 && found[0].Start == 0 {
		return name[:found[0].End]
	}
	return ""
}

// isFood is false for equipment, for a scrap of a sentence, and for an invitation such as "any extra herbs".
func isFood(need stock.Need, kind stock.Kind) bool {
	switch {
	case kind.Category() == food.Household, kind.Food == nil && utf8.RuneCountInString(need.Food) < 2:
		return false
	case kind.Food == nil:
		_, isUnit := amount.ParseUnit(need.Food)
		_, isAmount := amount.Parse(need.Food)
		// With an amount, a name that ends as equipment does may be a food in its container: "2 pots of yogurt", 牛肉罐.
		equipment := signs()["equipment"].Suffix(need.Food) > 0 && (!need.Amount.Known() || len(food.Scan(need.Food)) == 0 && need.Amount.Unit().Whole())
		return !isUnit && !isAmount && !equipment && (need.Amount.Known() || !signs()["open"].In(need.Food))
	case need.Amount.Known():
		return true
	}
	return kind.Category() != food.Group && kind.Food != food.Lookup("herbs") && kind.Food != food.Lookup("spices")
}

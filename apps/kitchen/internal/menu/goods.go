package menu

import (
	_ "embed"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

//go:embed signs.txt
var signsFile string

var signs = amount.WordLists(signsFile)

// goods returns the things to buy for one line of a recipe. A line that lists several foods gives each an equal share.
func (b *Book) goods(need stock.Need) []stock.Need {
	if !isFood(need, b.kindOf(need.Food)) {
		return nil
	}
	// In 泡好的粉丝, what comes before 的 only describes the food.
	if i := strings.LastIndex(need.Food, "的"); i >= 0 && food.Lookup(need.Food[i+len("的"):]) != nil {
		need.Food = need.Food[i+len("的"):]
	}
	names := food.Several(need.Food)
	if names == nil {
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

// isFood is false for equipment, for a scrap of a sentence, and for an invitation such as "any extra herbs".
func isFood(need stock.Need, kind stock.Kind) bool {
	switch {
	case kind.Category() == food.Household, kind.Food == nil && utf8.RuneCountInString(need.Food) < 2:
		return false
	case need.Amount.Known():
		return true
	case kind.Food == nil:
		return !signs()["open"].In(need.Food) && signs()["equipment"].Suffix(need.Food) == 0
	}
	return kind.Category() != food.Group && kind.Food != food.Lookup("herbs") && kind.Food != food.Lookup("spices")
}

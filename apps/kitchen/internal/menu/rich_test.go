package menu

import (
	"slices"
	"testing"
)

func TestEveryRichFoodIsInTheTable(t *testing.T) {
	if i := slices.Index(richSigns().foods, nil); i >= 0 {
		t.Errorf("food %d of rich.txt is not in the food table", i+1)
	}
}

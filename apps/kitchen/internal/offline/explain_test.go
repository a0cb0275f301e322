package offline

import (
	"strings"
	"testing"
)

func TestASuggestionNeverWishesForARefusedFood(t *testing.T) {
	const said = "我芝麻过敏，明天三个人吃外婆红烧肉"
	if got := strings.Join(understand(said, emptyHouse(said)).suggestions, "\n"); strings.Contains(got, "芝麻") {
		t.Errorf("got %q", got)
	}
}

package offline

import (
	"strings"
	"testing"
)

func TestASuggestionNeverWishesForARefusedFood(t *testing.T) {
	const said = "我芝麻过敏，明天三个人吃外婆红烧肉"
	r := newReading(said, emptyHouse(said))
	var offers []string
	for _, c := range r.clauses {
		offers = append(offers, r.suggest(c)...)
	}
	if got := strings.Join(offers, "\n"); strings.Contains(got, "芝麻") || !strings.Contains(got, "红烧肉") {
		t.Errorf("got %q", got)
	}
}

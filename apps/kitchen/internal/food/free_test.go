package food

import "testing"

func TestAProductMadeWithoutAFoodIsLeftToItsLabel(t *testing.T) {
	for _, c := range []struct {
		line, excluded string
		want           Verdict
	}{
		{"1 cup dairy-free yogurt", "dairy", CheckLabel},
		{"Dairy free cashew cream", "dairy", CheckLabel},
		{"egg-free mayo", "egg", CheckLabel},
		{"no-egg mayo", "egg", CheckLabel},
		{"无蛋 蛋黄酱", "egg", CheckLabel},
		{"dairy-free cashew cream", "cashew", Contains},
		{"gluten-free soy sauce", "soy", Contains},
		{"lactose-free milk", "dairy", Contains},
		{"无乳糖牛奶", "dairy", Contains},
		{"1 egg free-range", "egg", Contains},
		{"dairy-free yogurt and butter", "dairy", Contains},
		{"dairy-free yogurt\nbutter", "dairy", Contains},
		{"butter (dairy-free if you like)", "dairy", Contains},
		{"butter", "dairy-free", Contains},
	} {
		e, worst := Exclude(c.excluded), No
		for _, hit := range e.Find(c.line) {
			worst = max(worst, hit.Verdict)
		}
		if got := e.In(ContentsOf(c.line)); got != c.want || worst != c.want {
			t.Errorf("%s in %q: got %d and %d, want %d", c.excluded, c.line, got, worst, c.want)
		}
	}
}

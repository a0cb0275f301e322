package food_test

import (
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

func TestAnAllergyToAProductIsOneToItsAllergen(t *testing.T) {
	for _, c := range []struct{ name, allergen, out, in string }{
		{"soy protein", "soy", "tofu", "egg"},
		{"大豆蛋白", "soy", "豆腐", "蛋清"},
		{"黃豆蛋白", "soy", "酱油", "蛋清"},
		{"小麦蛋白", "wheat", "面条", "蛋清"},
		{"牛奶蛋白", "milk", "黄油", "牛肉"},
		{"cow's milk protein", "milk", "cheese", "beef"},
		{"peanut products", "peanut", "satay", "walnut"},
		{"芝麻制品", "sesame", "香油", "花生"},
		{"sesame oil", "sesame", "tahini", "olive oil"},
		{"peanut butter", "peanut", "peanuts", "butter"},
		{"tofu", "soy", "edamame", "chickpeas"},
		{"蛋白", "egg", "鸡蛋", "鸡肉"},
		{"salmon", "salmon", "smoked salmon", "cod"},
		{"walnut", "walnut", "walnuts", "almond"},
	} {
		e := food.ExcludeAllergen(c.name)
		if out, in := e.In(food.ContentsOf(c.out)), e.In(food.ContentsOf(c.in)); e.Name("en") != c.allergen || out != food.Contains || in != food.No {
			t.Errorf("%s is %s: %s gets %v and %s gets %v", c.name, e.Name("en"), c.out, out, c.in, in)
		}
	}
}

func TestEggIsKnownInJapanese(t *testing.T) {
	if got := food.Exclude("egg").In(food.ContentsOf("卵 3個")); got != food.Contains {
		t.Errorf("got %v", got)
	}
}

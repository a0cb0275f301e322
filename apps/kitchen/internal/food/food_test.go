package food

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/internal/need"
)

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		exclude string
		want    Verdict
		texts   string
	}{
		{"花生", Contains, "锅中倒入花生油|撒上葱花生|Peanut-Butter|groundnuts|沙爹酱|ＰＥＡＮＵＴＳ"},
		{"花生", MayContain, "芝麻酱|老干妈|咖喱块|pesto"},
		{"花生", CheckLabel, "食用油|vegetable oil"},
		{"花生", No, "葱花生抽|olive oil|菜籽油|peas|切成花生大小"},
		{"海鲜", Contains, "虾皮|蚝油|魚露|Worcestershire sauce|鱿鱼"},
		{"海鲜", No, "鱼香肉丝|蟹味菇|海鲜菇|oyster mushrooms|海盐"},
		{"鱼", No, "鱼香茄子|鲍鱼|鱿鱼|鱼腥草|蒸鱼豉油|shellfish"},
		{"dairy", Contains, "黄油|parmesan|ghee|Crème fraîche|炼乳"},
		{"milk", Contains, "butter|芝士"},
		{"milk", No, "coconut milk|peanut butter|butternut squash|cream of tartar|奶白色|腐乳|牛油果"},
		{"egg", Contains, "蛋黄酱|皮蛋|2 EGGS|日本豆腐"},
		{"egg", No, "eggplant|打蛋器|veggies"},
		{"nuts", Contains, "腰果|almond flour|花生|pine nuts"},
		{"nuts", No, "nutmeg|coconut|water chestnuts|nutritional yeast|butternut"},
		{"walnut", MayContain, "a handful of nuts"},
		{"walnut", No, "almonds"},
		{"gluten", Contains, "生抽|spaghetti|啤酒|面包糠"},
		{"gluten", No, "buckwheat|rice noodles|表面|辣椒面|tamari"},
		{"素食", Contains, "猪油|鸡精|高汤|gelatin|蚝油"},
		{"vegetarian", No, "鸡蛋|牛奶|肉桂|vegetable stock|kidney beans|鸡腿菇|素鸡|a vegetarian dish"},
		{"vegan", Contains, "honey|butter|蛋清"},
		{"halal", Contains, "bacon|料酒|肉末"},
		{"halal", No, "牛肉末|red wine vinegar"},
		{"辣", Contains, "郫县豆瓣酱|小米椒|jalapeños|cayenne"},
		{"辣", No, "black pepper|甜椒"},
		{"葱", No, "洋葱"},
		{"鸡肉", No, "鸡蛋|chickpeas"},
		{"蕃茄", Contains, "西红柿|tomatoes|ketchup"},
		{"芡实", Contains, "加入芡實"},
		{"salsify", Contains, "Peel the Salsifies."},
		{"ackees", Contains, "one ackee"},
		{"ackee", No, "blackeel|ackeeish"},
		{"raw onions", Contains, "洋葱"},
		{"", No, "花生"},
		{"peanut", MayContain, "mixed nuts|坚果碎|mole sauce"},
		{"peanut", Contains, "pea\u00adnuts|pea\u200bnut|peanutbutter|Erdnussbutter|beurre de cacahuètes|pindakaas|ピーナッツバター"},
		{"arachides", Contains, "花生油"},
		{"walnut", MayContain, "granola|chocolate"},
		{"shrimp", MayContain, "fish sauce"},
		{"milk", Contains, "下奶油|buttered toast|cheesecake|cre\u0300me fraiche|peanut\nbutter|蛋黄油|hollandaise"},
		{"egg", Contains, "炒完蛋盛出|lemon curd|eggnog"},
		{"egg white", Contains, "2 eggs"},
		{"虾仁", Contains, "基围虾"},
		{"casein", Contains, "cheddar"},
		{"fish", Contains, "fish slices|Caesar dressing"},
		{"vegetarian", Contains, "cold turkey"},
		{"celery", MayContain, "simmer in stock"},
	} {
		e := Exclude(c.exclude)
		for text := range strings.SplitSeq(c.texts, "|") {
			if got := e.In(ContentsOf(text)); got != c.want {
				t.Errorf("Exclude(%q).In(%q) = %d, want %d", c.exclude, text, got, c.want)
			}
		}
	}
}

func TestEachMajorAllergenIsFoundInADerivative(t *testing.T) {
	for allergen, text := range map[string]string{
		"celery": "celeriac", "gluten": "couscous", "crustaceans": "虾酱", "eggs": "aioli", "fish": "dashi",
		"lupin": "lupin flour", "milk": "whey", "molluscs": "蚝油", "mustard": "dijon", "tree nuts": "marzipan",
		"peanuts": "arachis oil", "sesame": "hummus", "soya": "腐竹", "sulfites": "white wine",
	} {
		if e := Exclude(allergen); e.Food == nil || e.In(ContentsOf(text)) != Contains {
			t.Errorf("%s is not found in %s", allergen, text)
		}
	}
}

func TestScanTakesTheReadingThatCoversMost(t *testing.T) {
	for text, want := range map[string]string{
		"鸡蛋黄瓜": "鸡蛋 黄瓜", "鱼香菜": "鱼 香菜", "蔥薑蒜": "蔥 薑 蒜", "牛羊肉": "牛 羊肉", "香菜花生": "香菜 花生",
		"2 cloves of garlic, sweet  potatoes": "cloves of garlic sweet  potatoes",
	} {
		var got []string
		for _, m := range Scan(text) {
			got = append(got, text[m.Start:m.End])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Scan(%q) = %q, want %s", text, got, want)
		}
	}
}

func TestIdentify(t *testing.T) {
	for name, want := range map[string]string{
		"新鲜的去皮五花肉": "pork belly", "large eggs, beaten": "egg", "土豆丝": "potato", "面": "noodles", "beef chuck steak": "",
		"黄油（或植物油）": "butter", "walnut oil": "", "鸡蛋布丁": "", "炒锅": "", "5 spice powder": "five spice",
	} {
		if got := Identify(name); got != Lookup(want) {
			t.Errorf("Identify(%q) = %v, want %q", name, got, want)
		}
	}
}

func TestKindsOfAFoodAreSeparateStock(t *testing.T) {
	seen := map[string]string{}
	for _, group := range []string{
		"番茄|西红柿|Tomatoes|tomato|蕃茄", "cherry tomatoes|小番茄", "milk|牛奶", "whole milk|Full-fat milk|全脂牛奶", "skim milk|skimmed milk|脫脂牛奶",
		"2% milk", "oat milk", "rice|大米", "basmati|basmati rice", "jasmine rice", "peas|pea|豌豆", "frozen peas|Frozen  pea", "eggs|雞蛋", "土鸡蛋", "鸡蛋礼盒",
		"organic aubergines|organic eggplant", "cod", "hake", "peach|peaches", "nectarines", "cookies|cookie", "ackee|Ackees", "kitchen roll|paper towels",
	} {
		names := strings.Split(group, "|")
		for _, name := range names {
			if Identity(name) != Identity(names[0]) {
				t.Errorf("%s and %s are not the same stock", name, names[0])
			}
		}
		if other, ok := seen[Identity(names[0])]; ok {
			t.Errorf("%s and %s are the same stock", names[0], other)
		}
		seen[Identity(names[0])] = names[0]
	}
}

func TestANameIsKnownOnlyIfAllOfItIs(t *testing.T) {
	for want, names := range map[Familiarity]string{
		Known:       "large free-range eggs|新鲜的去皮五花肉|walnut oil|finely chopped red onions|面",
		PartlyKnown: "tiger nuts|Kokos Butter|garlic sauce|鸡肉松露卷心酥|pâte feuilletée|sauce tomate au chorizo",
		Unknown:     "Erdnussbutter|Eier|pain|芡实|",
	} {
		for name := range strings.SplitSeq(names, "|") {
			if got := FamiliarityOf(name); got != want {
				t.Errorf("FamiliarityOf(%q) = %d, want %d", name, got, want)
			}
		}
	}
}

func TestHouseholdGoodsAreFoundOnlyOnRequest(t *testing.T) {
	const list = "洗面奶, hand cream and eggs"
	if foods, all := Scan(list), ScanGoods(list); len(foods) != 1 || len(all) != 3 || Lookup("洗洁精").Category != Household {
		t.Errorf("Scan found %d and ScanGoods %d, want 1 and 3", len(foods), len(all))
	}
}

func TestNearestForgivesOneSlip(t *testing.T) {
	for word, want := range map[string]string{"mushroms": "mushroom", "Shrmip": "shrimp", "cilantroo": "cilantro", "rush": "", "salsify": ""} {
		if got := Nearest(word); got != Lookup(want) {
			t.Errorf("Nearest(%q) = %v, want %q", word, got, want)
		}
	}
}

func TestWhatServesInAPantry(t *testing.T) {
	for _, c := range []struct {
		have, need string
		want       bool
	}{
		{"五花肉", "猪肉", true}, {"猪肉", "五花肉", true}, {"猪肉", "排骨", false}, {"猪油", "猪肉", false}, {"里脊", "五花肉", false},
		{"鸡蛋", "蛋清", true}, {"皮蛋", "鸡蛋", false}, {"鲈鱼", "鱼", true}, {"鱼", "三文鱼", false}, {"番茄酱", "番茄", false},
		{"西红柿", "tomatoes", true}, {"芡实", "芡实", false},
	} {
		if got := Lookup(c.have).Serves(Lookup(c.need)); got != c.want {
			t.Errorf("%s serves for %s: %v, want %v", c.have, c.need, got, c.want)
		}
	}
}

func TestEveryNameFindsItsFood(t *testing.T) {
	table := loaded()
	if len(table.foods) < 500 {
		t.Errorf("%d foods in %d nodes", len(table.foods), len(table.trie.nodes))
	}
	for name, f := range table.names {
		if name != key(name) || Lookup(name) != f {
			t.Errorf("%q is not written as it is compared", name)
		}
	}
	for _, f := range table.foods {
		if Lookup(f.En) != f || Lookup(f.Zh) != f || f.Bans == nil && f.Category != Household && Exclude(f.En).In(ContentsOf(f.Zh)) != Contains {
			t.Errorf("%s and %s are not found as one food", f.En, f.Zh)
		}
	}
}

func corpus(t testing.TB, dir string) []string {
	var texts []string
	err := filepath.WalkDir(filepath.Join(need.Corpus(t), "recipes", dir), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		text, err := os.ReadFile(path)
		texts = append(texts, string(text))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func TestTableCoversTheIngredientsOfRealRecipes(t *testing.T) {
	section := regexp.MustCompile(`(?s)## (?:Ingredients|必备原料和工具)(.*?)\n## `)
	item := regexp.MustCompile(`(?m)^\s*[-*+] (.+)`)
	// The Chinese lists also name pots and tools.
	for dir, least := range map[string]float64{"howtocook/dishes": 0.90, "based-cooking/recipes": 0.95} {
		lines, known := 0, 0
		for _, text := range corpus(t, dir) {
			for _, line := range item.FindAllStringSubmatch(section.FindString(text), -1) {
				if lines++; Lookup(line[1]) != nil || len(Scan(line[1])) > 0 {
					known++
				}
			}
		}
		t.Logf("%s: %d of %d ingredient lines name a known food", dir, known, lines)
		if float64(known) < least*float64(lines) {
			t.Errorf("%s: want at least %.0f%%", dir, 100*least)
		}
	}
}

func FuzzFindAgreesWithIn(f *testing.F) {
	f.Add("花生", "葱花生抽和花生油")
	f.Add("Ackees", "ackee-and-saltfish \xff")
	f.Fuzz(func(t *testing.T, name, text string) {
		e, worst, start := Exclude(name), No, 0
		for _, hit := range e.Find(text) {
			if hit.Start < start || hit.End <= hit.Start || hit.End > len(text) {
				t.Fatalf("hit %+v is out of order", hit)
			}
			worst, start = max(worst, hit.Verdict), hit.Start
		}
		if got := e.In(ContentsOf(text)); got != worst {
			t.Fatalf("In = %d, but the worst hit is %d", got, worst)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load()
	}
}

func BenchmarkContentsOfCorpus(b *testing.B) {
	texts := append(corpus(b, "howtocook/dishes"), corpus(b, "based-cooking/recipes")...)
	b.SetBytes(int64(len(strings.Join(texts, ""))))
	for b.Loop() {
		for _, text := range texts {
			ContentsOf(text)
		}
	}
}

func BenchmarkIn(b *testing.B) {
	e, c := Exclude("vegan"), ContentsOf("土豆 青椒 食用油 生抽")
	for b.Loop() {
		e.In(c)
	}
}

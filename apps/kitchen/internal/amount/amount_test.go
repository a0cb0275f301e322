package amount_test

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

func parse(t testing.TB, s string) amount.Amount {
	t.Helper()
	a, ok := amount.Parse(s)
	if !ok {
		t.Fatalf("Parse(%q) failed", s)
	}
	return a
}

func TestNumeralsInEitherScript(t *testing.T) {
	for text, want := range map[string]string{
		"200g": "200 g", "２００ｇ": "200 g", "1.5": "1.5 piece", "010 g": "10 g", "1,5 kg": "1.5 kg", "1,000 ml": "1000 ml", "0,125 l": "0.125 l",
		"1 1/2 cups": "1.5 cup", "1-1/4 cup": "1.25 cup", "1½ tsp": "1.5 tsp", "⅓ cup": "1/3 cup", "1⁄2 T": "0.5 tbsp", "1/2tsp": "0.5 tsp", "11/2": "5.5 piece",
		"半个": "0.5 piece", "一斤半": "1.5 jin", "一斤二两": "1.2 jin", "二两": "2 liang", "一两": "1 liang", "两斤": "2 jin", "两千克": "2 kg",
		"二百五十克": "250 g", "一点五升": "1.5 l", "四分之一个": "0.25 piece", "十二": "12 piece", "一打": "12 piece", "两三个": "2-3 piece", "一两个": "1-2 piece",
		"10ml - 15ml": "10-15 ml", "2 至 5 克": "2-5 g", "500g-1kg": "500-1000 g", "1/2-1 tsp": "0.5-1 tsp", "约 500g 左右": "500 g",
		"half a dozen": "6 piece", "one and a half pounds": "1.5 lb", "a pound and a half": "1.5 lb", "1 lb 4 oz": "1.25 lb", "two thirds of a cup": "2/3 cup",
		"1 cup plus 2 tbsp": "1.125 cup",
	} {
		if got, _ := amount.Parse(text); got.String() != want {
			t.Errorf("Parse(%q) = %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{"", "适量", "-3", "1/0", "1e9", "五花肉", "3 eggs", "1.2.3", "NaN", "12345678901234567890"} {
		if got, ok := amount.Parse(text); ok {
			t.Errorf("Parse(%q) = %q, want no amount", text, got)
		}
	}
}

func TestLinesWithTheNameFirstOrLast(t *testing.T) {
	// Name | amount | also | note | alternatives, and ? if optional.
	for text, want := range map[string]string{
		"土豆 200 g": "土豆|200 g", "洋葱 半个": "洋葱|0.5 piece", "1 盒内脂豆腐": "内脂豆腐|1 box", "八角 3 颗": "八角|3 颗", "八角两个": "八角|2 piece",
		"五花肉": "五花肉", "十三香": "十三香", "千张 一张": "千张|1 sheet", "三杯鸡": "三杯鸡", "5 spice powder": "5 spice powder",
		"1 tsp 5 spice powder": "5 spice powder|1 tsp", "200 g 00 flour": "00 flour|200 g", "2% milk": "2% milk", "30°C 温水 1500ml": "30°C 温水|1500 ml",
		"盐 适量": "盐|||适量", "少许白糖": "白糖|||少许", "salt to taste": "salt|||to taste", "a few basil leaves": "basil leaves|||a few",
		"生抽的用量为：10ml。": "生抽|10 ml", "料酒，5mL。": "料酒|5 ml", "清水(50ml)": "清水|50 ml", "鸡蛋 3": "鸡蛋|3 piece", "Eggs x3": "Eggs|3 piece",
		"山药 1 根（大约 300g）": "山药|1 根|300 g", "小土豆 5 个（每个约 20g）": "小土豆|5 piece|100 g|每个约 20g", "啤酒 = 半瓶 250ml": "啤酒|0.5 bottle|250 ml",
		"2 cans (28 oz.) tomatoes": "tomatoes|2 can|56 oz", "2 x 400g tins of beans": "beans|2 can|800 g", "3 tablespoons/~44 ml oil": "oil|3 tbsp|44 ml",
		"2 large eggs, beaten": "large eggs|2 piece||beaten", "A pinch of salt": "salt|1 pinch", "Juice of 1 lemon": "lemon|1 piece||Juice", "4 cloves": "cloves|4 piece",
		"2 boneless, skinless thighs": "boneless, skinless thighs|2 piece", "Chickpeas, 400g ( drained )": "Chickpeas|400 g||drained",
		"Beef (cut into 2 cm cubes)": "Beef|||cut into 2 cm cubes", "2 T-bone steaks": "T-bone steaks|2 piece",
		"花生 20g（可选）": "花生|20 g|||?", "Optional: 2 tbsp peanuts": "peanuts|2 tbsp|||?", "牛肉（可选牛腩）": "牛肉|||可选牛腩",
		"酥油或黄油 30g": "酥油|30 g|||黄油", "黄油（可用食用油代替）": "黄油|||可用食用油代替|食用油", "1 cup chicken or beef stock": "chicken stock|1 cup|||beef stock",
		"butter or olive oil": "butter||||olive oil",
	} {
		l := amount.ParseLine(text)
		got := strings.Join([]string{l.Name, l.Amount.String(), l.Also.String(), l.Note, strings.Join(l.Alternatives, ",")}, "|")
		if l.Optional {
			got += "?"
		}
		if got = strings.TrimRight(got, "|"); got != want {
			t.Errorf("ParseLine(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSpokenLists(t *testing.T) {
	for text, want := range map[string][]string{
		"6个鸡蛋和一斤五花肉":                                                 {"鸡蛋 6 piece", "五花肉 1 jin"},
		"6个鸡蛋一斤半五花肉":                                                 {"鸡蛋 6 piece", "五花肉 1.5 jin"},
		"鸡蛋6个五花肉一斤，还有葱":                                              {"鸡蛋 6 piece", "五花肉 1 jin", "葱 "},
		"鸡蛋和牛奶":                                                      {"鸡蛋 ", "牛奶 "},
		"一斤和牛":                                                       {"和牛 1 jin"},
		"a dozen eggs and 2 lb of beef":                              {"eggs 12 piece", "beef 2 lb"},
		"one and a half kg of rice, 1,000 g flour and half and half": {"rice 1.5 kg", "flour 1000 g", "half and half "},
	} {
		var got []string
		for _, l := range parseEach(text) {
			got = append(got, l.Name+" "+l.Amount.String())
		}
		if !slices.Equal(got, want) {
			t.Errorf("SplitList(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestScaledAmountsReadAsACookWritesThem(t *testing.T) {
	for _, c := range []struct{ text, factor, en, zh string }{
		{"1 1/2 oz", "2", "3 oz", "3 盎司"}, {"1/8 tsp", "1/2", "1/16 tsp", "1/16 茶匙"}, {"0.2 tbsp", "3", "1 3/4 tsp", "1.75 茶匙"},
		{"500 g", "1/3", "170 g", "170 克"}, {"1 个", "1/2", "1/2", "半个"}, {"1 cup", "3/2", "1 1/2 cups", "1.5 量杯"},
		{"2-3 瓣", "2", "4-6 cloves", "4-6 瓣"}, {"1 g", "1/4", "0.25 g", "0.25 克"}, {"5 g", "1/3", "1.7 g", "1.7 克"},
		{"1000 g", "1/3", "330 g", "330 克"}, {"2 个", "2/3", "1 1/2", "1.5 个"},
	} {
		factor, _ := new(big.Rat).SetString(c.factor)
		a := parse(t, c.text).Mul(factor)
		if en, zh := a.Words(kaopu.English), a.Words(kaopu.Chinese); en != c.en || zh != c.zh {
			t.Errorf("%s × %s = %q, %q; want %q, %q", c.text, c.factor, en, zh, c.en, c.zh)
		}
	}
}

func TestCountsAgreeWithTheirNoun(t *testing.T) {
	for _, c := range [][3]string{
		{"3", "tomato", "3 tomatoes"}, {"1", "large eggs", "1 large egg"}, {"2", "bay leaf", "2 bay leaves"},
		{"2", "EL Erdnussbutter", "2 EL Erdnussbutter"}, {"1", "Ananas", "1 Ananas"},
		{"2", "sea bass", "2 sea bass"}, {"200 g", "beef", "200 g beef"}, {"1/2", "onions", "1/2 onion"},
	} {
		if got := parse(t, c[0]).Of(c[1], kaopu.English); got != c[2] {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}

func TestArithmeticIsExactOrRefused(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		piece *big.Rat
		sum   string
	}{
		{"1 斤", "250 g", nil, "1.5 jin"}, {"1/3 cup", "2/3 cup", nil, "1 cup"}, {"1 tbsp", "3 tsp", nil, "2 tbsp"}, {"1 个", "2 颗", nil, "3 piece"},
		{"0 g", "1 piece", big.NewRat(10, 1), "10 g"}, {"1 个", "100 g", big.NewRat(50, 1), "3 piece"}, {"1-2 g", "1 g", nil, "2-3 g"},
		{"1 g", "1 ml", nil, ""}, {"1 个", "100 g", nil, ""}, {"1 盒", "1 个", big.NewRat(50, 1), ""}, {"1 瓣", "1 头", nil, ""},
	} {
		got, ok := parse(t, c.a).Add(parse(t, c.b), c.piece)
		if got.String() != c.sum || ok != (c.sum != "") {
			t.Errorf("%s + %s = %q, %v; want %q", c.a, c.b, got, ok, c.sum)
		}
	}
	if left, _ := parse(t, "5").Sub(parse(t, "6"), nil); left.String() != "0 piece" || left.Positive() {
		t.Errorf("5 - 6 = %q, want none", left)
	}
	if _, ok := parse(t, "5").Cmp(amount.Amount{}, nil); ok {
		t.Error("an unknown amount was compared")
	}
	if got := parse(t, "1.2 个").ToBuy().String(); got != "2 piece" {
		t.Errorf("1.2 pieces to buy = %q", got)
	}
}

func TestStepsScaleTheirAmountsButNotTimesSizesOrRates(t *testing.T) {
	eggs := func(_ amount.Amount, clause string) bool { return strings.Contains(clause, "鸡蛋") }
	for text, want := range map[string]string{
		"加入 500ml 水，煮 10 分钟，切成 2cm 的 4 块":             "加入 1000 ml 水，煮 10 分钟，切成 2cm 的 4 块",
		"打入两个鸡蛋，每个剂子 30g":                             "打入4 个鸡蛋，每个剂子 30g",
		"Add 1/2 cup milk to a 2 quart pan at 180 C.": "Add 1 cup milk to a 2 quart pan at 180 C.",
	} {
		if got := amount.ScaleText(text, big.NewRat(2, 1), eggs); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzAnyLineParsesAndItsAmountIsStoredExactly(f *testing.F) {
	for _, seed := range []string{"土豆 2 个（每个 120g，共约 240g）", "1 1/2 cups (2 x 1,5 l) of milk or cream, optional", "一斤半和两千克", "half a ½-1/3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		amount.ScaleText(text, big.NewRat(2, 3), func(amount.Amount, string) bool { return true })
		for _, line := range append(parseEach(text), amount.ParseLine(text)) {
			line.Amount.Of(line.Name, kaopu.English)
			var back amount.Amount
			if err := back.UnmarshalText([]byte(line.Amount.String())); err != nil || back.String() != line.Amount.String() {
				t.Fatalf("%q came back as %q, %v", line.Amount, back, err)
			}
		}
	})
}

func BenchmarkParseLine(b *testing.B) {
	for b.Loop() {
		amount.ParseLine("土豆 2 个（约 250g），去皮切块")
	}
}

func parseEach(text string) (lines []amount.Line) {
	for _, item := range amount.SplitList(text) {
		lines = append(lines, amount.ParseLine(item))
	}
	return lines
}

package text_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/text"
)

func TestFoldRemovesOnlyWhatDoesNotChangeAWord(t *testing.T) {
	for typed, want := range map[string]string{
		"Crème FRAÎCHE": "creme fraiche", "Cre\u0300me": "creme", "ＡＢＣ１２，": "abc12,", "雞蛋麵": "鸡蛋面", "答案": "答案",
		"pea\u200bnut\u00ad": "peanut", "ﬁsh 2㎏": "fish 2kg", "Don’t\tgo\n": "don't go\n", "3×10⁸ 1½ H₂O 10⁻³": "3×10⁸ 1½ h₂o 10⁻³",
		"パン 한글": "パン 한글", "⽜⾁": "牛肉",
	} {
		if got := text.Fold(typed); got != want {
			t.Errorf("Fold(%q) = %q, want %q", typed, got, want)
		}
	}
	if got := text.Key("  Olive \n OIL 橄欖 油 x "); got != "olive oil橄榄油x" {
		t.Errorf("Key = %q", got)
	}
}

func TestFoldedGivesBackTheWritersWords(t *testing.T) {
	f := text.NewFolded("買  ２ 盒 Cafe\u0301  ﬁlters").Squeeze()
	for folded, want := range map[string]string{"买2盒": "買  ２ 盒", "cafe": "Cafe\u0301", "filters": "ﬁlters"} {
		at := strings.Index(f.Text, folded)
		if got := f.Slice(at, len(f.Text)).Original(0, len(folded)); got != want {
			t.Errorf("%q was written %q, want %q", folded, got, want)
		}
	}
}

func describe(numbers []text.Number) string {
	var all []string
	for _, n := range numbers {
		s := n.Value.RatString()
		if n.UpTo != nil {
			s += ".." + n.UpTo.RatString()
		}
		if n.Other != nil {
			s += "|" + n.Other.RatString()
		}
		if n.Ordinal {
			s += "th"
		}
		all = append(all, s)
	}
	return strings.Join(all, " ")
}

func TestNumbersAreReadWhole(t *testing.T) {
	for want, texts := range map[string][]string{
		"0":        {"0", "zero", "零"},
		"2":        {"两", "兩", "俩", "２", "Two", "a couple"},
		"6":        {"half a dozen", "half-dozen"},
		"12":       {"a dozen", "dozen", "十二", "一十二"},
		"24":       {"two dozen", "2 dozen", "廿四"},
		"25":       {"twenty-five", "Twenty Five", "二十五"},
		"105":      {"一百零五", "a hundred and five", "one hundred five", "一〇五"},
		"250":      {"二百五", "两百五十"},
		"1200":     {"一千两百", "一千二", "twelve hundred", "one thousand two hundred", "1\u202f200", "1'200"},
		"1000":     {"1 000"},
		"2027":     {"二〇二七", "two thousand and twenty-seven"},
		"35000":    {"三万五", "三萬五千", "3.5万"},
		"1000000":  {"1,000,000", "1.000.000", "a million", "一百万"},
		"1/2":      {"半", "一半", "half", "a half", "½", "1/2", "1⁄2", ".5", "0,5", "0.500", "二分之一", "百分之五十", "零点五"},
		"2/3":      {"two thirds", "two-thirds", "三分之二"},
		"3/2":      {"1.5", "1,5", "1 1/2", "1-1/2", "1½", "1 ½", "1又1/2", "one and a half", "one-and-a-half", "1 and a half", "一点五", "one point five"},
		"2001/2":   {"1,000.5", "1.000,5", "1 000,5"},
		"5/4|1250": {"1.250"},
		"1250|5/4": {"1,250"},
		"3..4":     {"三四"},
		"15..16":   {"十五六"},
		"20..30":   {"二三十", "两三十"},
		"10..19":   {"十几", "十多"},
		"10..12":   {"十来"},
		"3th":      {"third", "3rd", "第三", "第 3"},
		"21th":     {"twenty-first", "21ST"},
	} {
		for _, s := range texts {
			if n, ok := text.ParseNumber(s); !ok || describe([]text.Number{n}) != want {
				t.Errorf("ParseNumber(%q) = %+v, want %s", s, n, want)
			}
		}
	}
}

func TestFindNumbersNeverTakesPartOfOne(t *testing.T) {
	for s, want := range map[string]string{
		"twenty-five people": "25", "someone often": "", "a tomato": "", "v1.2.3": "", "三七粉": "", "千万别": "", "百合": "",
		"1,2,3": "1 2 3", "1，5": "1 5", "2 400 g cans": "2 400", "二两肉": "2", "一两肉": "1", "一两个": "1..2", "三千克": "3",
		"two and three": "2 3", "3-4": "3 4", "no.5": "5", "两点十五": "2 15", "99999999999999999999": "", "1/0": "1 0",
	} {
		if got := describe(text.FindNumbers(s)); got != want {
			t.Errorf("FindNumbers(%q) = %q, want %q", s, got, want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, s := range []string{"第 3 章 1.000,5 ㎏", "a hundred and a half 十五六\xff", " É\u0301 ﬁ 一两个", "1,2,3.4'000"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		folded := text.NewFolded(s)
		if folded.Text != text.Fold(s) || folded.Squeeze().Text != text.Key(s) {
			t.Errorf("NewFolded(%q) disagrees with Fold or Key", s)
		}
		end := 0
		for _, n := range text.FindNumbers(s) {
			if n.Start < end || n.End <= n.Start || n.End > len(s) {
				t.Fatalf("FindNumbers(%q) gave %+v", s, n)
			}
			end = n.End
		}
	})
}

func ExampleFindNumbers() {
	s := "Twenty-five people, 两斤排骨"
	for _, n := range text.FindNumbers(s) {
		fmt.Println(s[n.Start:n.End], n.Value.RatString())
	}
	// Output:
	// Twenty-five 25
	// 两 2
}

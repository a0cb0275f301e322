package request_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/request"
)

func FuzzParse(f *testing.F) {
	for _, s := range []string{headline, "", "\x01\xff 不要", "买了6个鸡蛋一斤五花肉", "move Friday to the 31st", "me, my wife and 2 kids; no ackee or nuts"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := request.Parse(text, wednesday)
		if len(r.Dates) > request.MaxDays || r.Servings < 0 || r.Intent == "" {
			t.Fatalf("Parse(%q) = %+v", text, r)
		}
		for _, e := range r.Exclude {
			if e.Food == "" || slices.Contains(slices.Concat(r.Wants, r.Allow, r.Unclear), e.Food) {
				t.Fatalf("Parse(%q) both excludes and keeps %q", text, e.Food)
			}
		}
		request.ParsePreference(text)
		request.ParseAnswer(text)
	})
}

func TestAnExclusionHoldsForAnyFoodInAnySetting(t *testing.T) {
	for _, lang := range []struct{ foods, bans, settings string }{
		{"花生 鱼 姜 五花肉 蕃茄 海鮮 芡实", "不要%|%过敏|别放%|%就算了|孩子吃不了%|对%有点过敏|%一点都不能有", "明晚两个人，%|%，明晚想吃鸡肉|后天三个人%不用保存|想吃牛肉 % 周五"},
		{"peanuts fish eggs shellfish salsify", "no %|allergic to %|% allergy|we can't eat %|without any %|%-free", "dinner for 2 tomorrow, %|%. I'd love chicken tonight|friday 4 people % don't save"},
	} {
		for name := range strings.FieldsSeq(lang.foods) {
			for ban := range strings.SplitSeq(lang.bans, "|") {
				for setting := range strings.SplitSeq(lang.settings, "|") {
					text := strings.Replace(setting, "%", strings.Replace(ban, "%", name, 1), 1)
					r := request.Parse(text, wednesday)
					if !slices.ContainsFunc(r.Exclude, func(e request.Exclusion) bool {
						return food.Exclude(e.Food).In(food.ContentsOf(name)) == food.Contains
					}) {
						t.Errorf("%s: got %v", text, facts(r))
					}
				}
			}
		}
	}
}

func TestParsePreference(t *testing.T) {
	for text, want := range map[string]string{
		"我对花生过敏": "-花生 allergy:花生 lasting:花生", "I'm vegetarian": "-meat lasting:meat -seafood lasting:seafood",
		"喜欢吃鱼": "+鱼", "我们家一般三个人": "n=3", "香菜": "-香菜 lasting:香菜", "口味清淡": "",
	} {
		p := request.ParsePreference(text)
		if got := strings.Join(facts(request.Request{Exclude: p.Exclude, Wants: p.Likes, Servings: p.Servings})[1:], " "); got != want {
			t.Errorf("ParsePreference(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestParseAnswer(t *testing.T) {
	for want, texts := range map[request.Want]string{
		request.Yes:    "可以|要|想吃|没问题的|不过敏|keep it|yes please|it's fine|I don't mind",
		request.No:     "不要|别放了|不吃|不可以|我过敏|avoid it|No|leave it out|I'm allergic|I don't want it",
		request.Unsaid: "|我|不要香菜|改成三个人|no onions|what's in the fridge",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			got, allergy := request.ParseAnswer(text)
			if got != want || allergy != (text == "我过敏" || text == "I'm allergic") {
				t.Errorf("ParseAnswer(%q) = %d, %v, want %d", text, got, allergy, want)
			}
		}
	}
}

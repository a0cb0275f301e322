package stance_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
)

// pieces are what a statement of an allergy is joined from. None is a word of liking or permission.
type pieces struct{ allergies, marks, connectives, foods, endings []string }

var languages = []pieces{{
	allergies:   []string{"孩子对花生过敏", "老大花生过敏", "我有花生过敏史", "女儿一吃花生就起疹子", "过敏原：花生", "小宝花生不耐受"},
	marks:       []string{"，", "。", "；", "、", " ", "", "！", "\n", "……", "（"},
	connectives: []string{"", "还有", "有", "另外还有", "再加上", "加", "以及", "想想还有", "和", "对了还有", "然后", "外加", "连", "包括", "哦还有个", "要", "配", "带", "其次是", "得有", "但是"},
	foods:       []string{"鸡蛋", "牛奶", "虾", "芝麻", "芒果", "牛肉", "番茄"},
	endings:     []string{"", "", "也是", "也一样", "也算", "啊", "等等", "之类的", "也有"},
}, {
	allergies:   []string{"Leo is allergic to peanuts", "my son has a peanut allergy", "peanuts give her hives", "Allergies: peanuts", "Mia reacts to peanuts"},
	marks:       []string{", ", ". ", "; ", " ", "! ", "\n", " - ", "... ", " ("},
	connectives: []string{"", "and ", "also ", "plus ", "with ", "there is ", "and there's ", "he has ", "include ", "including ", "oh and ", "then ", "add ", "along with ", "same for ", "but ", "not to mention "},
	foods:       []string{"egg", "milk", "shrimp", "sesame", "mango", "beef", "tomato"},
	endings:     []string{"", "", " too", " as well", " etc", " I guess", " on top"},
}}

func TestAFoodBesideAnAllergyStaysOutUnlessAWordLetsItIn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for i := range 400 {
		in := languages[i%len(languages)]
		var foods []string
		var rest string
		for n := range 1 + random.IntN(3) {
			if n > 0 {
				rest += pick(in.marks)
			}
			foods = append(foods, pick(in.foods))
			rest += pick(in.connectives) + foods[n] + pick(in.endings)
		}
		said := pick(in.allergies) + pick(in.marks) + rest
		if random.IntN(4) == 0 {
			said = rest + pick(in.marks) + pick(in.allergies)
		}
		p := stance.OfPreference(said)
		for where, r := range map[string]stance.Reading{
			"the preference " + said: {Refused: p.Refused, Wanted: p.Likes, Allowed: p.Allowed},
			"the message " + said:    stance.Read(said, wednesday),
			"the follow-up " + rest:  stance.ReadFollowUp(rest, wednesday),
		} {
			if len(r.Wanted)+len(r.Allowed) > 0 || slices.ContainsFunc(foods, func(name string) bool { return !r.Allergic(name) }) {
				t.Errorf("%q: got %q", where, describe(r))
			}
		}
	}
}

func TestALooseEndTakesBackAPermission(t *testing.T) {
	for said, name := range map[string]string{
		"Eggs are fine for everyone but Sam":            "egg",
		"Everyone except Sam can eat eggs":              "egg",
		"Everyone but Sam can eat eggs":                 "egg",
		"Only Dad can eat shrimp":                       "shrimp",
		"my son used to be ok with shrimp, not anymore": "shrimp",
		"eggs are fine, milk is fine, but not for Sam":  "egg",
		"除了小宝，大家都能吃花生":                                  "花生",
		"虾以前能吃，现在不行了":                                   "虾",
		"爸爸能吃虾，妈妈不能":                                    "虾",
	} {
		p := stance.OfPreference(said)
		if out, _ := keptOut(p.Refused, name); !out || len(p.Likes)+len(p.Allowed) > 0 {
			t.Errorf("%s: got %+v", said, p)
		}
	}
}

func TestARequestAfterAnAllergyNamesNoAllergen(t *testing.T) {
	for _, said := range []string{
		"add milk to the shopping list", "I bought eggs too", "we're out of rice", "how do I boil eggs", "chicken tomorrow", "the salmon was great",
		"I want fish, don't save it", "no cilantro", "make chicken, rice and peas", "明天吃鱼", "plan three dinners with chicken", "we need milk", "鸡蛋还有6个",
		"想吃鱼，不用保存", "家里还有鸡蛋", "牛奶没了", "把鸡肉换成牛肉", "宫保鸡丁能吃吗",
	} {
		for _, r := range []stance.Reading{stance.ReadFollowUp(said, wednesday), stance.Read("Leo is allergic to sesame. "+said, wednesday)} {
			if slices.ContainsFunc(r.Refused, func(f stance.Refusal) bool { return f.Allergy && f.Food != "sesame" }) {
				t.Errorf("%s: got %q", said, describe(r))
			}
		}
	}
}

package stance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
)

func sorted(r stance.Reading) string {
	return sortWords(describe(r))
}

func sortWords(s string) string {
	return strings.Join(slices.Sorted(strings.FieldsSeq(s)), " ")
}

func TestAnAllergyWordBindsTheFoodsAroundIt(t *testing.T) {
	for said, want := range map[string]string{
		"女儿喜欢吃花生，但是过敏。明天两个人吃饭":                               "!花生",
		"儿子爱吃虾，但是会过敏。明天两个人吃饭":                                "!虾",
		"儿子爱吃虾和螃蟹。可惜一吃就过敏":                                   "!虾 !螃蟹",
		"儿子爱吃虾，但是会过敏，想吃鱼":                                    "!虾 +鱼",
		"我对虾过敏，花生也是":                                         "!花生 !虾",
		"Mia loves shrimp but is allergic to it":             "!shrimp",
		"Mia loves shrimp, crab and eggs but is allergic":    "!crab !egg !shrimp",
		"we love shrimp and crab but are allergic to both":   "!crab !shrimp",
		"Mia loves shrimp but is allergic to it and to eggs": "!egg !shrimp",
		"Allergies: eggs, peanuts, shrimp":                   "!egg !peanut !shrimp",
		"Allergies: eggs (Tom), shrimp (Mia)":                "!egg !shrimp",
		"Peanuts: anaphylaxis (Mia)":                         "!peanut",
		"No sesame. Tom carries an EpiPen":                   "!sesame",
		"I am not allergic to eggs, but I am to shrimp":      "!shrimp",
		"I used to eat shrimp, now I'm allergic":             "!shrimp",
		"Ich bin allergisch gegen Erdnüsse":                  "!peanut",
		"Mia hat eine Erdnussallergie":                       "!peanut",
		"Je suis allergique aux crevettes":                   "!shrimp",
		"У сына аллергия на арахис":                          "!peanut",
		"えびアレルギーがあります":                                       "!shrimp",
		"Ich habe Zöliakie":                                  "!gluten",
		"I have coeliac disease":                             "!gluten",
		"we love salmon. Mia is allergic to peanuts":         "!peanut +salmon",
		"I don't eat pork and I'm allergic to peanuts":       "!peanut -pork",
		"no allergies, we love salmon":                       "+salmon",
	} {
		message, p := stance.Read(said, wednesday), stance.OfPreference(said)
		for _, r := range []stance.Reading{{Refused: message.Refused, Wanted: message.Wanted}, {Refused: p.Refused, Wanted: p.Likes}} {
			if got := sorted(r); got != want {
				t.Errorf("%s: got %q, want %q", said, got, want)
			}
		}
	}
}

func TestAQuestionOrAPermissionRefusesNothing(t *testing.T) {
	for _, said := range []string{"周三可以放猪肉", "红烧肉那天和鲈鱼那天倒一下顺序", "幫我把燕麥片加進購物清單", "is peanut allergy common?", "花生过敏常见吗？", "what is a sesame allergy", "我对虾不过敏", "he doesn't have an egg allergy"} {
		if r := stance.Read(said, wednesday); r.Refused != nil {
			t.Errorf("%s: got %q", said, describe(r))
		}
	}
}

func TestAnAllergyWithNoKnownFoodIsUnread(t *testing.T) {
	for said, want := range map[string]bool{"Mia carries an EpiPen": true, "Mia has a zorble allergy": true, "no allergies": false, "我对虾过敏": false} {
		if p := stance.OfPreference(said); p.UnreadAllergy != want {
			t.Errorf("%s: got %+v", said, p)
		}
	}
}

func TestAPreferenceKeepsOutItsAllergensAndNothingElse(t *testing.T) {
	for said, want := range map[string]string{
		"Mia is allergic to soya products":                             "!soy",
		"Mia has a cow's milk protein allergy":                         "!milk",
		"Mia is allergic to wheat protein":                             "!wheat",
		"Leo outgrew his egg allergy but is still allergic to peanuts": "!peanut",
		"Leo outgrew his egg allergy but not peanuts":                  "!peanut",
		"Leo hasn't outgrown his egg allergy":                          "!egg",
		"Ana is allergic to eggs since kindergarten":                   "!egg",
		"Tom is allergic to shrimp (carries Jext)":                     "!shrimp",
		"Tom is allergic to shrimp (QUOKKA clinic)":                    "!shrimp",
		"Tom has a shrimp allergy (QUOKKA clinic)":                     "!shrimp",
		"Tom is allergic to shrimp and quokka":                         "!quokka !shrimp",
		"Olive is allergic to peanuts":                                 "!peanut",
		"Ana is allergic to egg/milk/soy":                              "!egg !milk !soy",
		"peanuts make her throat swell":                                "!peanut",
		"shrimp gives him a rash":                                      "!shrimp",
		"孩子不能吃花生，一吃就喘不上气":                                              "!花生",
		"他吃虾会起疹子":                                                      "!虾",
		"孩子对小麦蛋白过敏":                                                    "!小麦",
		"孩子对黄豆蛋白过敏":                                                    "!大豆蛋白",
		"宝宝牛奶蛋白过敏":                                                     "!牛奶蛋白",
	} {
		if got := sorted(stance.Reading{Refused: stance.OfPreference(said).Refused}); got != want {
			t.Errorf("%s: got %q, want %q", said, got, want)
		}
	}
}

func TestWordsThatOnlySeemToAllowAFoodDoNot(t *testing.T) {
	for said, name := range map[string]string{
		"nothing with nuts is ok":                        "walnut",
		"Only lactose free milk is ok":                   "milk",
		"wheat allergy, acorn flour is fine":             "flour",
		"wheat allergy, chestnut flour is fine":          "flour",
		"egg allergy, not even mayo is ok":               "mayonnaise",
		"Tom loves peanuts. Mia, not so much":            "peanut",
		"Everyone can eat shrimp except Dad":             "shrimp",
		"my son wants peanuts but he mustn't":            "peanut",
		"do not forget the peanut allergy":               "peanut",
		"Mia's egg allergy has gone from mild to severe": "egg",
		"Allergic to eggs. Outgrown: milk":               "egg",
		"Mia - peanuts; Tom - fine with peanuts":         "peanut",
		"Tom is not vegetarian, Mia is":                  "pork",
		"I'm not allergic to shrimp but my son is":       "shrimp",
		"不放花生都可以":                                        "花生",
		"花生过敏好了吗":                                        "花生",
		"乳糖不耐，无乳糖牛奶可以":                                   "牛奶",
	} {
		p := stance.OfPreference(said)
		if out, _ := keptOut(p.Refused, name); !out || len(p.Likes) > 0 {
			t.Errorf("%s: got %+v", said, p)
		}
	}
}

package kitchen_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
)

func TestALikedAllergenIsNeverPlanned(t *testing.T) {
	for said, allergen := range map[string]string{"女儿喜欢吃花生，但是过敏。明天两个人吃饭": "花生", "儿子爱吃虾，但是会过敏。明天两个人吃饭": "虾"} {
		m := open(t, nil)
		offline := m.say(said)
		if len(offline.Drafts) != 1 {
			t.Fatalf("%s: no plan: %s", said, offline.Text)
		}
		t.Log(offline.Text)
		for _, plan := range []meals.Plan{decode[meals.Plan](m, offline.Drafts[0].Content), newHome(t).plan(said, `{"date":"明天","want":[%q]}`, allergen)} {
			m.contains(excluded(plan), allergen+"/thread")
			for _, d := range plan.Dishes {
				m.lacks(call[recipes.Recipe](m, "showRecipe", `{"recipe":%q}`, d.ID).Markdown, allergen)
			}
		}
	}
}

func TestRememberingALikedAllergenKeepsTheAllergy(t *testing.T) {
	m := open(t, nil)
	result := m.say("记住儿子爱吃虾，但是会过敏")
	if len(result.Drafts) != 1 {
		t.Fatal(result.Text)
	}
	m.contains(result.Drafts[0].Summary, "按过敏排除：虾")
}

func TestAPreferenceSaysWhatWasUnderstood(t *testing.T) {
	m := newHome(t)
	for preference, want := range map[string]string{
		"Ich bin allergisch gegen Erdnüsse": "as an allergy: peanut",
		"I don't eat pork":                  "not as an allergy: pork",
		"Short answers":                     "checks no dish",
		"Mia carries an EpiPen":             "did not recognise what the allergy is to",
	} {
		m.contains(call[kaopu.Draft](m, "rememberPreference", `{"text":%q}`, preference).Summary, want)
	}
}

func TestADishSaysWhichAllergyItWasNotCheckedAgainst(t *testing.T) {
	m := newHome(t)
	m.addDish("Plain greens", "200 g spinach")
	m.submit("rememberPreference", `{"text":"Mia carries an EpiPen"}`)
	const want = "not checked against “Mia carries an EpiPen”"
	m.contains(fmt.Sprint(call[recipes.Recipe](m, "showRecipe", `{"recipe":"Plain greens"}`).Warnings), want)
	m.contains(fmt.Sprint(m.plan("Dinner tomorrow", `{"date":"tomorrow"}`).Dishes), want)
}

func TestAWarningAgreesWithTheFindingAndIsInTheReadersLanguage(t *testing.T) {
	m := newHome(t)
	m.addDish("Nutty greens", "200 g spinach", "20 g 芝麻酱", "1 tbsp 生抽")
	m.submit("rememberPreference", `{"text":"I'm allergic to peanuts"}`)
	m.submit("rememberPreference", `{"text":"I have coeliac disease"}`)
	shown := call[recipes.Recipe](m, "showRecipe", `{"recipe":"Nutty greens","check":["peanut"]}`)
	m.contains(fmt.Sprint(shown.Warnings), "which may contain it", "gluten allergy: it uses light soy sauce")
	m.contains(fmt.Sprint(shown.Findings), "check the label")
	m.lacks(fmt.Sprint(shown.Warnings, shown.Findings), "芝麻酱", "生抽")
}

func TestAPreferenceSaysWhatItKeepsOutAndWhatIsUncertain(t *testing.T) {
	ctx := context.Background()
	for said, want := range map[string]string{
		"孩子不是牛奶过敏，是鸡蛋过敏": "厨房按过敏排除：鸡蛋。 这条不排除：牛奶。",
		"Leo has CMPA":      "The kitchen keeps out, as an allergy: dairy.",
		"Dad is vegetarian": "The kitchen leaves out, not as an allergy: meat, seafood (vegetarian).",
		"Ben may have outgrown his peanut allergy":        "⚠ It is not clear what this says about peanut,",
		"Ann is allergic to nuts but Bob can eat almonds": "⚠ That also keeps out almond,",
		"Tom is allergic to shrimp and quokka":            "⚠ The kitchen does not know “quokka”",
		"Gran is diabetic and doesn't eat pork":           "⚠ The kitchen did not understand “diabetic”",
	} {
		if got := diet.Explain(ctx, said); got != want && (!strings.HasPrefix(want, "⚠") || !strings.Contains(got, want)) {
			t.Errorf("%s: got %q, want %q", said, got, want)
		}
	}
	m := newHome(t)
	m.submit("rememberPreference", `{"text":"Leo has CMPA"}`)
	m.contains(fmt.Sprint(call[map[string]any](m, "listPreferences", `{}`)), "as an allergy: dairy")
}

func TestAFollowUpAddsToTheAllergyBeforeIt(t *testing.T) {
	for _, c := range [][4]string{
		{"孩子对花生过敏", "鸡蛋也是", "明天两个人吃饭", "鸡蛋"},
		{"Leo is allergic to peanuts", "and eggs", "dinner for two tomorrow", "egg"},
	} {
		m := open(t, nil)
		m.say(c[0])
		added := m.say(c[1])
		m.contains(added.Text, c[3])
		m.equal("gap", added.Gap, "")
		m.contains(excluded(decode[meals.Plan](m, m.say(c[2]).Drafts[0].Content)), c[3]+"/thread")
	}
}

func TestAFollowUpExtendsThePreferenceThatAwaitsConfirmation(t *testing.T) {
	m := open(t, nil)
	first := m.say("记住孩子对花生过敏").Drafts[0]
	m.contains(m.say("还有鸡蛋").Text, "按过敏排除：花生、鸡蛋")
	m.equal("first draft still pending", m.state(first) == kaopu.Pending, false)
}

func TestARequestToRememberDraftsAPreferenceOrSaysItDidNot(t *testing.T) {
	for said, want := range map[string]string{
		"记住爸爸能吃虾，妈妈不能":                                                          "不放（不算过敏）：虾",
		"Remember: my son used to be ok with shrimp, not anymore":               "not as an allergy: shrimp",
		"Remember Dad is allergic to all fish other than tuna, and Mia to tuna": "as an allergy: fish",
		"记住孩子花生过敏，还有鸡蛋，明天三个人吃饭":                                                 "厨房按过敏排除：花生、鸡蛋",
		"Remember we're out of milk":                                            "Nothing was remembered",
	} {
		m := open(t, nil)
		m.contains(m.say(said).Text, want)
	}
}

func TestAModelsWishStandsWhereNoWordRefuses(t *testing.T) {
	for said, name := range map[string]string{
		"It's Dad's 70th on Saturday! Dinner for eight please, and he'll want beef": "beef",
		"周六闺女过生日，晚上八个人，得有条鱼，帮我配一桌":                                                  "鱼",
	} {
		m := newHome(t)
		m.equal(said, excluded(m.plan(said, `{"date":"Saturday","want":[%q]}`, name)), "")
	}
}

func TestAQuestionWhetherADishIsSafeChecksIt(t *testing.T) {
	for _, talk := range [][3]string{
		{"My kid has a peanut allergy", "Is kung pao chicken safe for him?", "has peanut"},
		{"My kid has a nut allergy", "Can he eat kung pao chicken?", "it uses"},
		{"孩子对坚果过敏", "宫保鸡丁他能吃吗", "用到"},
	} {
		m := open(t, nil)
		m.say(talk[0])
		m.contains(m.say(talk[1]).Text, talk[2])
	}
}

func TestTheNameOfADishExcludesNothing(t *testing.T) {
	for said, want := range map[string]string{
		"明天晚饭三个人，吃妈妈的凉面和宫保鸡丁":                                     "",
		"Dinner for 3 tomorrow, shrimp allergy, kung pao chicken": "shrimp/thread",
	} {
		m := open(t, nil)
		m.addDish("妈妈的凉面", "面条 200 克")
		result := m.say(said)
		if len(result.Drafts) != 1 {
			t.Fatalf("%s: no plan: %s", said, result.Text)
		}
		m.equal(said, excluded(decode[meals.Plan](m, result.Drafts[0].Content)), want)
	}
}

func TestAFoodThatOnePersonCannotHaveIsStillBought(t *testing.T) {
	m := open(t, nil)
	result := m.say("Add peanut butter to the list, not for Mia, she's allergic")
	if len(result.Drafts) != 1 {
		t.Fatal(result.Text)
	}
	m.confirm(result.Drafts[0])
	m.contains(m.shopping(), "peanut butter")
}

package stance_test

import (
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
)

func TestAnExceptionTurnsItsStatementRound(t *testing.T) {
	for said, want := range map[string]string{
		"孩子除了虾别的都不过敏":                                              "!虾",
		"除了虾和花生，孩子没有过敏":                                            "!花生 !虾",
		"孩子什么都不过敏，虾除外":                                             "!虾",
		"孩子只对虾过敏":                                                  "!虾",
		"除了虾，孩子还对花生过敏":                                             "!花生 !虾",
		"Mia has no allergies other than peanuts":                  "!peanut",
		"Apart from eggs, Mia has no allergies":                    "!egg",
		"Mia isn't allergic to anything except eggs, milk and soy": "!egg !milk !soy",
		"Mia is not allergic to nuts except peanuts":               "!peanut",
		"no allergies, anything except pork":                       "-pork",
		"Dad is vegetarian but eats fish":                          "-meat -seafood other than fish",
		"我不吃肉，鸡肉除外":                                                "-鸡肉以外的肉",
		"除了鸡肉别的肉都不吃":                                               "-鸡肉以外的肉",
		"no meat except chicken and duck":                          "-meat other than chicken or duck",
		"Ann is allergic to tree nuts, not peanuts":                "!nuts other than peanut",
		"Ann is allergic to eggs, not peanuts":                     "!egg",
	} {
		got, want := sorted(stance.Reading{Refused: stance.OfPreference(said).Refused}), sortWords(want)
		if got != want {
			t.Errorf("%s: got %q, want %q", said, got, want)
		}
	}
}

func TestOnlyPlainWordsWeakenAnAllergy(t *testing.T) {
	for _, said := range []string{
		"Ann is allergic to nuts, not just peanuts",
		"Ann is allergic to nuts, but peanuts are the worst",
		"Ann is allergic to nuts, not peanuts. Bob is allergic to peanuts",
		"除了花生，别的坚果也过敏",
		"孩子除了花生别的都不过敏，明天三个人想吃鱼",
	} {
		if r := stance.Read(said, wednesday); !r.Allergic("peanut") {
			t.Errorf("%s: got %q", said, describe(r))
		}
	}
}

func TestANarrowedClassKeepsOutAllButItsException(t *testing.T) {
	for _, name := range []string{"meat other than chicken", "鸡肉以外的肉"} {
		for dish, want := range map[string]food.Verdict{"chicken breast": food.No, "pork": food.Contains, "meat": food.Contains, "chicken and bacon": food.Contains, "鸭肉": food.Contains} {
			if got := food.Exclude(name).In(food.ContentsOf(dish)); got != want {
				t.Errorf("%s in %s: got %v", name, dish, got)
			}
		}
	}
}

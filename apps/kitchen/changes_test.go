package kitchen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/core"
)

func threeDinners(t *testing.T) *member {
	m := newHome(t)
	m.save("2027-03-02", "Mapo tofu", "Garlic broccoli")
	m.save("2027-03-03", "Kung pao chicken")
	m.save("2027-03-04", "Egg fried rice")
	return m
}

func TestOneDraftMakesEveryKindOfChangeToThePlan(t *testing.T) {
	const tofu, chicken, rice = "Mapo tofu; Garlic broccoli", "Kung pao chicken", "Egg fried rice"
	const rest = " | 3×2 " + chicken + " | 4×2 " + rice
	for changes, want := range map[string]string{
		`{"op":"move","date":"tomorrow","to":"Friday"}`:                               "3×2 " + chicken + " | 4×2 " + rice + " | 5×2 " + tofu,
		`{"op":"move","by":1}`:                                                        "3×2 " + tofu + " | 4×2 " + chicken + " | 5×2 " + rice,
		`{"op":"move","date":"Tuesday to Wednesday","by":-1}`:                         "1×2 " + tofu + " | 2×2 " + chicken + " | 4×2 " + rice,
		`{"op":"move","date":"周三","to":"周四"}`:                                         "2×2 " + tofu + " | 4×2 " + chicken,
		`{"op":"exchange","date":"周三","to":"周四"}`:                                     "2×2 " + tofu + " | 3×2 " + rice + " | 4×2 " + chicken,
		`{"op":"move","date":"周三","to":"周四"},{"op":"move","date":"周四","to":"周三"}`:     "2×2 " + tofu + " | 3×2 " + rice + " | 4×2 " + chicken,
		`{"op":"move","date":"周四","to":"周五"},{"op":"off","date":"周四"}`:                "2×2 " + tofu + " | 3×2 " + chicken + " | 4×0 off | 5×2 " + rice,
		`{"op":"leftovers","date":"tomorrow"}`:                                        "2×2 leftovers" + rest,
		`{"op":"cancel","date":"Wednesday, Thursday"}`:                                "2×2 " + tofu,
		`{"op":"edit","date":"tomorrow","servings":9}`:                                "2×9 " + tofu + rest,
		`{"op":"edit","date":"tomorrow","remove":["broccoli"]}`:                       "2×2 Mapo tofu" + rest,
		`{"op":"edit","date":"tomorrow","replace":["tofu"],"add":["egg fried rice"]}`: "2×2 " + rice + "; Garlic broccoli" + rest,
		`{"op":"edit","date":"tomorrow","replace":["all"],"add":["egg fried rice"]}`:  "2×2 " + rice + rest,
		`{"op":"edit","date":"tomorrow","add":["egg fried rice"]}`:                    "2×2 " + tofu + "; " + rice + rest,
	} {
		m := threeDinners(t)
		m.change(changes)
		m.equal(changes, m.week(), want)
	}
}

func TestChangesThatCannotAllBeMadeMakeNoDraft(t *testing.T) {
	m := threeDinners(t)
	for _, changes := range []string{
		`{"op":"cancel","date":"Wednesday"},{"op":"cancel","date":"Sunday"}`,
		`{"op":"move","date":"Tuesday","to":"Friday"},{"op":"move","date":"Wednesday","to":"Friday"}`,
		`{"op":"cancel","date":"Tuesday"},{"op":"edit","date":"Tuesday","servings":3}`,
		`{"op":"edit","date":"Tuesday","replace":["lobster"]}`, `{"op":"edit","date":"Tuesday","add":["no such dish"]}`,
		`{"op":"edit","date":"Thursday","remove":["1"]}`, `{"op":"edit","date":"Tuesday"}`, `{"op":"cancel"}`,
	} {
		m.equal(changes, m.refused("changePlan", `{"changes":[%s]}`, changes), kaopu.Invalid)
	}
}

func TestAnEditKeepsTheMealsExclusionsAndChangesWhatItNeeds(t *testing.T) {
	m := newHome(t)
	m.addDish("Plain bake", "3 eggs")
	m.submit("saveMeal", `{"date":"2027-03-02","servings":2,"dishes":["Plain bake"],"exclude":["peanut"]}`)
	m.equal("an excluded dish", m.refused("changePlan", `{"changes":[{"op":"edit","add":["Kung pao chicken"]}]}`), kaopu.Invalid)
	m.change(`{"op":"edit","servings":4}`)
	m.equal("shopping", m.shopping(), "6 eggs")
	m.change(`{"op":"edit","exclude":["egg"]}`)
	m.lacks(m.week()+m.shopping(), "Plain bake", " eggs")
}

func TestACorrectionReplacesTheLastDraft(t *testing.T) {
	m := threeDinners(t)
	for name, inputs := range map[string][2]string{
		"changePlan":     {`{"changes":[{"op":"cancel","date":"Wednesday"}]}`, `{"changes":[{"op":"cancel","date":"Thursday"}],"correct":true}`},
		"updatePantry":   {`{"changes":[{"op":"add","food":"4 lemons"}]}`, `{"changes":[{"op":"add","food":"6 lemons"}],"correct":true}`},
		"changeShopping": {`{"add":["foil"]}`, `{"add":["cling film"],"correct":true}`},
	} {
		first := m.draft("one thing", name, "%s", inputs[0])
		second := m.draft("sorry, another", name, "%s", inputs[1])
		m.contains(strings.Join(m.model.requests[0].Status, "\n"), "Pending drafts: "+name)
		m.equal(name, m.state(first), core.Superseded)
		m.confirm(second)
	}
	m.equal("pantry", m.pantry(), "6 lemons")
	m.contains(m.week(), "Kung pao")
}

func TestSavingReservesCancellingFreesAndCookingDeductsOnce(t *testing.T) {
	m := newHome(t)
	m.stock("eggs,4,,")
	m.addDish("Plain bake", "3 eggs")
	m.save("2027-03-01", "Plain bake")
	m.save("2027-03-02", "Plain bake")
	m.equal("shopping", m.shopping(), "2 eggs")
	m.submit("moveMeal", `{"date":"2027-03-02","toDate":"2027-03-05"}`)
	m.submit("cancelMeal", `{"date":"2027-03-05"}`)
	m.equal("after cancelling", []string{m.shopping(), m.pantry()}, []string{"", "4 eggs"})

	first, second := call[kaopu.Draft](m, "markCooked", `{}`), call[kaopu.Draft](m, "markCooked", `{}`)
	replacing := call[kaopu.Draft](m, "saveMeal", `{"date":"2027-03-01","dishes":["Plain bake"]}`)
	m.confirm(first)
	for _, d := range []kaopu.Draft{second, replacing} {
		_, err := m.app.Confirm(m.ctx, d.ID, d.Hash)
		m.equal("an older "+d.Action, kaopu.CodeOf(err), kaopu.Stale)
	}
	m.save("2027-03-02", "Plain bake")
	for _, c := range [][2]string{
		{"markCooked", `{}`}, {"saveMeal", `{"date":"2027-03-01","dishes":["Plain bake"]}`}, {"cancelMeal", `{"date":"2027-03-01"}`},
		{"moveMeal", `{"date":"2027-03-02","toDate":"2027-03-01"}`}, {"editMeal", `{"date":"2027-03-01","instead":"off"}`},
		{"changePlan", `{"changes":[{"op":"cooked","date":"2027-03-02"},{"op":"cooked","date":"2027-03-02"}]}`},
	} {
		m.equal(c[0]+" "+c[1], m.refused(c[0], "%s", c[1]), kaopu.Invalid)
	}
	m.equal("pantry", m.pantry(), "1 egg")
}

func TestPastDaysCanBeReadAndMarkedCooked(t *testing.T) {
	m := threeDinners(t).at("2027-03-09T04:00:00Z", "Asia/Shanghai")
	m.change(`{"op":"cooked","date":"Thursday"}`)
	m.equal("last week", join(call[meals.Result](m, "listMeals", `{"from":"last week"}`).Meals, func(meal meals.Meal) string { return fmt.Sprint(meal.Cooked) }), "false; false; true")
}

func TestATakenSlotIsReplacedOnlyIfTheDraftSaysSo(t *testing.T) {
	m := threeDinners(t)
	m.contains(m.draft("dinner for three tomorrow", "planMeal", `{"date":"tomorrow","servings":3}`).Summary, "**replaces**", "Mapo tofu")
	m.contains(call[kaopu.Draft](m, "moveMeal", `{"date":"2027-03-03","toDate":"2027-03-04"}`).Summary, "**replaces**", "Egg fried rice")
}

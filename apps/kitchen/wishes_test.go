package kitchen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen"
)

func TestAnExclusionCanBindOneDayOfAWeek(t *testing.T) {
	m := newHome(t, nil)
	days := func(p kitchen.Plan) string {
		return join(p.Exclusions, func(e kitchen.Exclusion) string { return fmt.Sprint(e.Food, e.Days) })
	}
	week := m.plan("安排下周的晚饭，两个人，周三不要猪肉")
	m.equal("meals", 1+len(week.Later), 7)
	m.equal("stated with the week", days(week), "猪肉[2027-03-10]")
	m.equal("stated later", days(m.plan("周五不要猪肉")), "猪肉[2027-03-10 2027-03-12]")
	m.equal("lifted for a day", days(m.plan("周三可以放猪肉")), "猪肉[2027-03-12]")
	m.equal("for the whole week", days(m.plan("不要猪肉")), "猪肉[]")
	m.equal("an open end", days(m.anew().plan("Plan next week's dinners, no beef from Tuesday on")), "beef[]")
	m.equal("an allergy", days(m.anew().plan("安排下周的晚饭，周三不要虾，过敏")), "虾[]")

	m.stock("五花肉,5,千克,")
	draft := m.anew().draft("安排下周的晚饭，周一不要猪肉", "saveMeal")
	week = decode[kitchen.Plan](m, draft.Content)
	pork := func(meal kitchen.PlannedMeal) bool { return strings.Contains(fmt.Sprint(meal.Needs), "五花肉") }
	m.equal("pork on Monday, and later", []any{pork(week.PlannedMeal), slices.ContainsFunc(week.Later, pork)}, "[false true]")
	m.confirm(draft)
}

func TestALightMealHasNoRichDish(t *testing.T) {
	m := newHome(t, nil)
	m.stock("五花肉,1,斤,2027-03-02")
	m.contains(texts(m.plan("明晚三个人").FromPantry), "五花肉")
	light := m.plan("清淡一点")
	m.equal("dishes", len(light.Dishes), 3)
	m.lacks(titles(light.Dishes), "红烧", "回锅", "辣")
}

func TestCookedRiceTakesLessRawRice(t *testing.T) {
	m := newHome(t, nil)
	m.stock("大米,1000,克,")
	m.addDish("白饭团", "米饭 500 克")
	m.save("2027-03-01", "白饭团")
	m.confirm(m.draft("做好了", "markCooked"))
	m.contains(m.pantry(), "大米 800 克")
}

package offline

import (
	"fmt"
	"strings"
	"testing"
)

func TestASuggestionNeverWishesForARefusedFood(t *testing.T) {
	const said = "我芝麻过敏，明天三个人吃外婆红烧肉"
	r := newReading(said, emptyHouse(said))
	var offers []string
	for _, c := range r.clauses {
		offers = append(offers, r.suggest(c)...)
	}
	if got := strings.Join(offers, "\n"); strings.Contains(got, "芝麻") || !strings.Contains(got, "红烧肉") {
		t.Errorf("got %q", got)
	}
}

func TestTheEndOfADishsNameIsNoPurchase(t *testing.T) {
	const said = "明天三个人吃外婆红烧肉"
	if calls := understand(said, emptyHouse(said)).calls; len(calls) > 1 || len(calls) == 1 && calls[0].Name != planMeal {
		t.Errorf("got %v", calls)
	}
}

func TestARunOfDaysMayEndInABareNumber(t *testing.T) {
	const through = "Plan dinners March 15 through 18 for 4"
	want := understand(through, emptyHouse(through)).calls[0].Arguments
	for _, word := range []string{"to", "until"} {
		said := strings.Replace(through, "through", word, 1)
		if calls := understand(said, emptyHouse(said)).calls; len(calls) != 1 || calls[0].Arguments != want {
			t.Errorf("%s: got %v, want %s", said, calls, want)
		}
	}
}

func TestNoConditionOfAPlanIsDroppedWithoutAWord(t *testing.T) {
	for said, want := range map[string]string{
		"安排下周的晚饭，周三不吃，周六七个人":                   `{"date":"2027-03-17","skip":true}`,
		"安排下周的晚饭，周三不吃花生":                       "花生",
		"Dinner tomorrow for 3, Leo has CMPA":  "dairy",
		"Dinner tomorrow for 3, Dad has FPIES": "FPIES",
		"Dinner tomorrow for 3, Leo is GF":     "gluten",
	} {
		if a := understand(said, emptyHouse(said)); !strings.Contains(strings.ToLower(fmt.Sprint(a.calls, a.text)), strings.ToLower(want)) {
			t.Errorf("%s: got %v %v", said, a.calls, a.text)
		}
	}
}

func TestWordsThatStateAnAllergyAreNotCalledUnread(t *testing.T) {
	for _, said := range []string{"明天三个人，虾蟹都碰不得，会喘", "虾蟹都碰不得，会喘", "明天三个人，不要虾，孩子会过敏", "Dinner for 3 tomorrow, no peanuts, my son wheezes"} {
		if a := fmt.Sprint(understand(said, emptyHouse(said)).text); strings.Contains(a, "听懂") || strings.Contains(a, "understand") {
			t.Errorf("%s: got %s", said, a)
		}
	}
}

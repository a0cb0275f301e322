package kitchen_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/exports"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// race confirms each member's draft at once, and returns the loser with their fresh draft.
func race(t *testing.T, members [2]*member, drafts [2]kaopu.Draft) (*member, kaopu.Draft) {
	t.Helper()
	var errs [2]error
	var wg sync.WaitGroup
	for i, m := range members {
		wg.Go(func() { _, errs[i] = m.app.Confirm(m.ctx, drafts[i].ID, drafts[i].Hash) })
	}
	wg.Wait()
	loser := slices.IndexFunc(errs[:], func(err error) bool { return kaopu.CodeOf(err) == kaopu.Stale })
	if loser < 0 || errs[1-loser] != nil {
		t.Fatalf("got %v, want one success and one stale draft", errs)
	}
	fresh := asError(members[loser], errs[loser]).Draft
	if fresh == nil || fresh.State != kaopu.Pending {
		t.Fatalf("the loser has no fresh draft: %v", errs[loser])
	}
	return members[loser], *fresh
}

func TestTwoDraftsForOneSlotGiveOneSuccessAndOneFreshDraft(t *testing.T) {
	ann := newHome(t)
	bo := ann.as("bo")
	loser, fresh := race(t, [2]*member{ann, bo}, [2]kaopu.Draft{
		ann.draft(headline, "planMeal", headlineInput), bo.draft("明天三个人，不要花生", "planMeal", `{"date":"明天","servings":3}`),
	})
	plan := decode[meals.Plan](loser, fresh.Content)
	ann.equal("fresh draft", []any{plan.Replaces != nil, excluded(plan)}, "[true 花生/meal]")
	loser.confirm(fresh)
	saved := ann.meals()
	ann.equal("meals", []int{len(saved), saved[0].Servings}, []int{1, plan.Servings})
}

func TestTwoDraftsForTheLastEggsGiveOneSuccessAndOneFreshDraft(t *testing.T) {
	ann := newHome(t)
	bo := ann.as("bo")
	ann.stock("eggs,3,,")
	ann.addDish("Plain bake", "3 eggs")
	loser, fresh := race(t, [2]*member{ann, bo}, [2]kaopu.Draft{
		call[kaopu.Draft](ann, "saveMeal", `{"date":"2027-03-02","servings":2,"dishes":["Plain bake"]}`),
		call[kaopu.Draft](bo, "saveMeal", `{"date":"2027-03-03","servings":2,"dishes":["Plain bake"]}`),
	})
	ann.equal("the fresh draft's shopping", texts(decode[meals.Plan](loser, fresh.Content).Shopping), "3 eggs")
}

func TestTwoUsesOfOneFoodBothCount(t *testing.T) {
	ann := newHome(t)
	bo := ann.as("bo")
	ann.stock("eggs,6,,")
	loser, fresh := race(t, [2]*member{ann, bo}, [2]kaopu.Draft{
		call[kaopu.Draft](ann, "updatePantry", `{"changes":[{"op":"use","food":"2 eggs"}]}`),
		call[kaopu.Draft](bo, "updatePantry", `{"changes":[{"op":"use","food":"3 eggs"}]}`),
	})
	loser.confirm(fresh)
	ann.equal("pantry", ann.pantry(), "1 egg")
}

func TestManyConfirmationsOfOneDraftHaveOneEffect(t *testing.T) {
	m := newHome(t)
	draft := call[kaopu.Draft](m, "updatePantry", `{"changes":[{"op":"add","food":"6 eggs"}]}`)
	receipts := make([]string, 8)
	var wg sync.WaitGroup
	for i := range receipts {
		wg.Go(func() {
			receipt, err := m.app.Confirm(m.ctx, draft.ID, draft.Hash)
			receipts[i] = fmt.Sprint(receipt.ID, err)
		})
	}
	wg.Wait()
	m.equal("distinct receipts", len(slices.Compact(receipts)), 1)
	m.equal("pantry", m.pantry(), "6 eggs")
}

func TestNothingCrossesHouseholds(t *testing.T) {
	m := newHome(t)
	m.stock("eggs,6,,")
	m.addDish("Quokka bake", "9 eggs")
	m.save("2027-03-02", "Quokka bake")
	m.submit("addShopping", `{"items":["foil"]}`)
	other := m.with(func(c *kaopu.Caller) { c.Tenant = "next-door" })
	m.equal("next door", []any{other.pantry(), other.shopping(), len(other.meals())}, []any{"", "", 0})
	m.lacks(string(call[kaopu.JSON](other, "searchRecipes", `{"query":"Quokka bake"}`)), "Quokka")
}

func TestAPreferenceIsPrivateUntilShared(t *testing.T) {
	ann := newHome(t)
	bo := ann.as("bo")
	excludedFor := func(m *member) string { return excluded(m.anew().plan("后天两个人", `{"date":"后天"}`)) }
	offer := ann.say("记住我对花生过敏", kaoputest.Use("rememberPreference", `{"text":"我对花生过敏"}`))
	ann.contains(offer.Text, "共享给家人")
	ann.equal("before confirming", excludedFor(ann), "")
	id := decode[kaopu.Preference](ann, ann.confirm(offer.Drafts[0]).Result).ID

	draft := ann.anew().draft("明天两个人", "planMeal", `{"date":"明天","exclude":["花生"]}`)
	ann.equal("her own plan", excluded(decode[meals.Plan](ann, draft.Content)), "花生/preference")
	ann.confirm(draft)
	ann.equal("his plan", excludedFor(bo), "")
	ann.lacks(string(call[kaopu.JSON](bo, "listMeals", `{}`))+call[exports.File](bo, "exportMealCalendar", `{}`).Content+
		bo.anew().draft("明天改成三个人", "planMeal", `{"date":"明天","revise":true,"servings":3}`).Summary, "花生")

	ann.submit("editPreference", `{"id":%q,"shared":true}`, id)
	ann.equal("his plan once shared", excludedFor(bo), "花生/preference")
	ann.submit("forgetPreference", `{"id":%q}`, id)
	ann.equal("his plan once forgotten", excludedFor(bo), "")
}

func TestASharedAllergyMakesAnEarlierDraftStale(t *testing.T) {
	ann := newHome(t)
	bo := ann.as("bo")
	draft := bo.draft("明天想吃蒜蓉虾", "planMeal", `{"want":["蒜蓉虾"]}`)
	ann.submit("rememberPreference", `{"text":"我对虾过敏","shared":true}`)
	_, err := bo.app.Confirm(bo.ctx, draft.ID, draft.Hash)
	bo.lacks(titles(decode[meals.Plan](bo, asError(bo, err).Draft.Content).Dishes), "虾")
}

func TestAViewerGetsAPlanButNoDraft(t *testing.T) {
	m := newHome(t).with(func(c *kaopu.Caller) { c.Role = kaopu.RoleViewer })
	result := m.say(headline, kaoputest.Use("planMeal", headlineInput).And("updatePantry", `{"changes":[{"op":"add","food":"鸡蛋"}]}`))
	m.equal("drafts", len(result.Drafts), 0)
	m.contains(result.Text, "只能查看")
}

func TestAFormIsRefusedOnceWhatItShowedHasChanged(t *testing.T) {
	m := newHome(t)
	m.stock("rice,1,kg,")
	m.addDish("Plain bake", "3 eggs")
	m.save("2027-03-03", "Plain bake")
	m.save("2027-03-04", "Mapo tofu")
	meal := call[meals.Listing](m, "listMeals", `{}`).Meals[0]
	lot := call[pantry.Contents](m, "readPantry", `{}`).Items[0]
	eggs := call[shopping.List](m, "shoppingList", `{"to":"2027-03-03"}`).Items[0]

	m.change(`{"op":"edit","date":"2027-03-03","servings":4},{"op":"exchange","date":"2027-03-03","to":"2027-03-04"}`)
	m.submit("updatePantry", `{"changes":[{"op":"add","food":"rice","amount":"1 kg"}]}`)
	before := m.week() + m.pantry() + m.shopping()
	for action, more := range map[string]string{"cancelMeal": "", "markCooked": "", "moveMeal": `,"toDate":"2027-03-09"`, "editMeal": `,"servings":9`} {
		m.equal(action, m.refused(action, `{"date":"2027-03-03","meal":"dinner","version":%q%s}`, meal.Version, more), kaopu.Stale)
	}
	m.equal("a lot", m.refused("editPantryItem", `{"id":%q,"version":%q,"remove":true}`, lot.ID, lot.Version), kaopu.Stale)
	m.equal("a tick", m.refused("tickShopping", `{"versions":[%q]}`, eggs.Version), kaopu.Stale)
	m.equal("a recipe", m.refused("removeRecipe", `{"id":%q,"version":"older"}`, meal.Dishes[0].ID), kaopu.Stale)
	m.equal("data", m.week()+m.pantry()+m.shopping(), before)
}

// In any order of calls and decisions, a pending plan keeps the thread's allergy, only a confirmation writes, and
// nothing fails but with a message for the user.
func TestRandomConversationsKeepTheAllergyAndWriteNothingUnconfirmed(t *testing.T) {
	calls := map[string][]string{
		"planMeal": {
			`{"date":"明天"}`, `{"days":3}`, `{"date":"后天","each":[{"meal":"lunch"},{"meal":"dinner"}]}`, `{"servings":4}`, `{"replace":["1"]}`,
			`{"replace":["all"]}`, `{"date":"周三","replace":["last"]}`, `{"revise":true,"add":["any"]}`, `{"remove":["2"]}`, `{"want":["番茄炒蛋"]}`,
			`{"exclude":["猪肉"]}`, `{"revise":true,"date":"周五"}`, `{"save":false}`, `{"save":true}`, `{"drop":["鸡蛋"]}`, `{"revise":true,"meal":"lunch"}`,
			`{"revise":true,"each":[{"date":"明天","skip":true}]}`, `{"revise":true,"days":2}`,
		},
		"changePlan": {
			`{"changes":[{"op":"move","by":1}]}`, `{"changes":[{"op":"cancel","date":"明天"}]}`, `{"changes":[{"op":"cooked"}]}`,
			`{"changes":[{"op":"exchange","date":"明天","to":"后天"}]}`, `{"changes":[{"op":"leftovers","date":"后天"}],"correct":true}`,
			`{"changes":[{"op":"edit","date":"后天","add":["汤"],"servings":5}]}`, `{"changes":[{"op":"edit","date":"明天","replace":["1"]},{"op":"move","date":"明天","to":"周六"}]}`,
		},
		"changeShopping": {`{"bought":["all"]}`, `{"tick":["all"]}`, `{"untick":["all"]}`, `{"add":["葱"],"remove":["all"]}`},
		"discardDraft":   {`{}`},
	}
	names := []string{"planMeal", "planMeal", "planMeal", "changePlan", "changePlan", "changeShopping", "discardDraft"}
	for seed := range uint64(6) {
		m, random := newHome(t), rand.New(rand.NewPCG(seed, 1))
		m.submit("loadSamplePantry", `{}`)
		m.say("我对鸡蛋过敏")
		for range 40 {
			name := names[random.IntN(len(names))]
			input, before := calls[name][random.IntN(len(calls[name]))], m.week()+m.pantry()
			result := m.say("好", kaoputest.Use(name, input))
			m.equal("data after "+input, m.week()+m.pantry(), before)
			m.equal("an internal error after "+input, slices.ContainsFunc(result.Calls, func(c kaopu.Call) bool { return c.Code == kaopu.Internal }), false)
			for _, d := range result.Drafts {
				if d.Action == "saveMeal" {
					plan := decode[meals.Plan](m, d.Content)
					m.contains(excluded(plan), "鸡蛋/thread")
					m.lacks(texts(slices.Concat(plan.FromPantry, plan.Shopping)), "鸡蛋")
				}
				if random.IntN(2) == 0 {
					m.confirm(d)
				}
			}
		}
	}
}

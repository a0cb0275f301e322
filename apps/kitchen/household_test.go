package kitchen_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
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
	ann := newHome(t, nil)
	bo := ann.as("bo")
	loser, fresh := race(t, [2]*member{ann, bo}, [2]kaopu.Draft{ann.draft("明天两个人，不要花生", "saveMeal"), bo.draft("明天三个人，不要花生", "saveMeal")})
	plan := decode[kitchen.Plan](loser, fresh.Content)
	ann.equal("fresh draft", []any{plan.Replaces != nil, excluded(plan)}, "[true 花生/meal]")
	loser.confirm(fresh)
	meals := ann.meals()
	ann.equal("meals", []int{len(meals), meals[0].Servings}, []int{1, plan.Servings})
}

func TestTwoDraftsForTheLastEggsGiveOneSuccessAndOneFreshDraft(t *testing.T) {
	ann := newHome(t, nil)
	bo := ann.as("bo")
	ann.stock("eggs,3,,")
	ann.addDish("Plain bake", "3 eggs")
	loser, fresh := race(t, [2]*member{ann, bo}, [2]kaopu.Draft{
		call[kaopu.Draft](ann, "saveMeal", `{"date":"2027-03-02","servings":2,"dishes":["Plain bake"]}`),
		call[kaopu.Draft](bo, "saveMeal", `{"date":"2027-03-03","servings":2,"dishes":["Plain bake"]}`),
	})
	ann.equal("the fresh draft's shopping", texts(decode[kitchen.Plan](loser, fresh.Content).Shopping), "3 eggs")
}

func TestTwoUsesOfOneFoodBothCount(t *testing.T) {
	ann := newHome(t, nil)
	bo := ann.as("bo")
	ann.stock("eggs,6,,")
	loser, fresh := race(t, [2]*member{ann, bo}, [2]kaopu.Draft{ann.draft("used 2 eggs", "updatePantry"), bo.draft("used 3 eggs", "updatePantry")})
	loser.confirm(fresh)
	ann.equal("pantry", ann.pantry(), "1 egg")
}

func TestManyConfirmationsOfOneDraftHaveOneEffect(t *testing.T) {
	m := newHome(t, nil)
	draft := m.draft("I bought 6 eggs", "updatePantry")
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

func TestAConstraintOutlastsALongThread(t *testing.T) {
	forgetful := kaoputest.Script()
	forgetful.Otherwise = func(*kaopu.Request) kaoputest.Reply { return kaoputest.Say("好的。") }
	for name, model := range map[string]kaopu.Model{"offline": nil, "with a model that forgets": forgetful} {
		t.Run(name, func(t *testing.T) {
			m := newHome(t, model)
			m.plan("周六四个人吃晚饭，不要香菜，我对虾过敏")
			chatter := []string{"家里有什么", "红烧肉怎么做", "买了6个鸡蛋", "谢谢", "要买什么"}
			for turn := range 48 {
				if turn%2 == 0 {
					m.say(chatter[turn/2%len(chatter)])
					continue
				}
				m.equal("another meal", excluded(m.plan(fmt.Sprintf("4月%d日两个人吃饭", turn/2+1))), "虾/thread")
			}
			plan := m.plan("周六改成五个人")
			m.equal("revised", []any{plan.Date, plan.Servings, excluded(plan)}, "[2027-03-06 5 香菜/meal; 虾/thread]")
			m.equal("after a change of mind", excluded(m.plan("香菜可以放了")), "虾/thread")
			m.equal("in a new thread", excluded(m.anew().plan("周日两个人吃饭")), "")
		})
	}
}

func TestANewAllergyWithdrawsADraftThatBreaksIt(t *testing.T) {
	m := newHome(t, nil)
	draft := m.draft("明天想吃宫保鸡丁", "saveMeal")
	m.lacks(titles(m.plan("对了，我对花生过敏").Dishes), "宫保鸡丁")
	m.equal("old draft", m.state(draft), kaopu.Superseded)
}

func TestAPreferenceIsPrivateUntilShared(t *testing.T) {
	ann := newHome(t, nil)
	bo := ann.as("bo")
	offer := ann.say("记住我对花生过敏")
	ann.contains(offer.Text, "共享给家人")
	ann.equal("before confirming", excluded(ann.anew().plan("明天两个人")), "")
	ann.confirm(offer.Drafts[0])

	draft := ann.anew().draft("明天两个人", "saveMeal")
	ann.equal("her own plan", excluded(decode[kitchen.Plan](ann, draft.Content)), "花生/preference")
	ann.confirm(draft)
	ann.equal("his plan", excluded(bo.plan("后天两个人")), "")
	ann.lacks(string(call[kaopu.JSON](bo, "listMeals", `{}`))+call[kitchen.File](bo, "exportMealCalendar", `{}`).Content+bo.anew().say("明天改成三个人").Text, "花生")

	ann.confirm(ann.draft("共享给家人", "editPreference"))
	ann.equal("his plan once shared", excluded(bo.anew().plan("后天两个人")), "花生/preference")
	ann.confirm(ann.draft("忘掉花生", "forgetPreference"))
	ann.equal("his plan once forgotten", excluded(bo.anew().plan("后天两个人")), "")
}

func TestASharedAllergyMakesAnEarlierDraftStale(t *testing.T) {
	ann := newHome(t, nil)
	bo := ann.as("bo")
	draft := bo.draft("明天想吃蒜蓉虾", "saveMeal")
	ann.confirm(ann.draft("记住我对虾过敏，共享给家人", "rememberPreference"))
	_, err := bo.app.Confirm(bo.ctx, draft.ID, draft.Hash)
	bo.lacks(titles(decode[kitchen.Plan](bo, asError(bo, err).Draft.Content).Dishes), "虾")
}

func TestNothingCrossesHouseholds(t *testing.T) {
	m := newHome(t, nil)
	m.stock("eggs,6,,")
	m.addDish("Quokka bake", "9 eggs")
	m.save("2027-03-02", "Quokka bake")
	m.submit("addShopping", `{"items":["foil"]}`)
	other := m.with(func(c *kaopu.Caller) { c.Tenant = "next-door" })
	m.equal("next door", []any{other.pantry(), other.shopping(), len(other.meals())}, []any{"", "", 0})
	m.lacks(string(call[kaopu.JSON](other, "searchRecipes", `{"query":"Quokka bake"}`)), "Quokka")
}

func TestAViewerGetsAPlanButNoDraft(t *testing.T) {
	m := newHome(t, nil).with(func(c *kaopu.Caller) { c.Role = kaopu.RoleViewer })
	result := m.say(headline)
	m.equal("drafts", len(result.Drafts)+len(m.say("买了6个鸡蛋").Drafts), 0)
	m.contains(result.Text, "只能查看")
}

// In any order of requests and decisions, a pending plan keeps the thread's allergy and only a confirmation writes.
func TestRandomConversationsKeepTheAllergyAndWriteNothingUnconfirmed(t *testing.T) {
	requests := []string{
		"明天两个人", "安排三天的晚饭", "后天的午饭和晚饭", "改成四个人", "换一道", "全部换掉", "周三换一道", "再加一道菜", "少一道菜", "想吃番茄炒蛋",
		"不要猪肉", "改到周五", "挪到周六", "取消明天的晚饭", "做好了", "不用保存", "保存", "算了", "可以", "要买什么", "都买好了", "第二道怎么做", "里面有牛奶吗",
	}
	for seed := range uint64(4) {
		m, random := newHome(t, nil), rand.New(rand.NewPCG(seed, 1))
		m.submit("loadSamplePantry", `{}`)
		m.say("我对鸡蛋过敏")
		for range 30 {
			text, before := requests[random.IntN(len(requests))], fmt.Sprint(m.meals(), m.pantry())
			result := m.say(text)
			m.equal("data after "+text, fmt.Sprint(m.meals(), m.pantry()), before)
			m.equal("an answer to "+text, result.Text != "", true)
			for _, d := range result.Drafts {
				if d.Action == "saveMeal" {
					plan := decode[kitchen.Plan](m, d.Content)
					m.contains(excluded(plan), "鸡蛋/thread")
					m.lacks(texts(slices.Concat(plan.FromPantry, plan.Shopping)), "鸡蛋")
				}
				if random.IntN(3) == 0 {
					m.confirm(d)
				}
			}
		}
	}
}

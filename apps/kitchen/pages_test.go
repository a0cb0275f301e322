package kitchen_test

import (
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	ics "github.com/arran4/golang-ical"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/web/webtest"
)

var pages = []string{"/", "/kitchen/week", "/kitchen/pantry", "/kitchen/shopping", "/kitchen/recipes", "/kitchen/recipes/starter-egg-fried-rice?servings=3"}

func (m *member) serve(lang kaopu.Language) *webtest.Site {
	return webtest.Serve(m.TB, m.app, func(c *kaopu.Caller) {
		*c = kaopu.CallerOf(m.ctx)
		c.Language = lang
	})
}

func TestPagesKeepMarkupAsText(t *testing.T) {
	m := newHome(t)
	const markup = "<b onclick=x>"
	m.stock(markup + "ham,2,,2027-03-02")
	m.load("recipes", "r.json", `{"@type":"Recipe","name":"1 < 2 &lt;b onclick=x&gt; bake","recipeYield":"2","recipeIngredient":["2 eggs"],"recipeInstructions":"Bake."}`)
	m.save("2027-03-02", "onclick bake")
	m.submit("addShopping", `{"items":[%q]}`, markup+"foil")
	site := m.serve(kaopu.English)
	for _, path := range append(pages, "/kitchen/recipes/"+m.meals()[0].Dishes[0].ID, "/kitchen/recipes?q="+url.QueryEscape(markup)) {
		m.lacks(site.Get(path), markup)
	}
	m.contains(html.UnescapeString(site.Get("/kitchen/pantry")), markup+"ham")
}

func TestAViewerSeesPagesWithoutForms(t *testing.T) {
	m := newHome(t)
	m.submit("loadSamplePantry", `{}`)
	m.confirm(m.draft(headline, "planMeal", headlineInput))
	viewer := m.serve(kaopu.Chinese).As(func(c *kaopu.Caller) { c.User, c.Role, c.Clock = "kid", kaopu.RoleViewer, kaopu.CallerOf(m.ctx).Clock })
	for _, path := range pages {
		m.lacks(viewer.Get(path), `data-action="updatePantry"`, `data-action="cancelMeal"`, `data-tool="saveMeal"`)
	}
	status, _ := viewer.Do(http.MethodPost, "/ui/actions/cancelMeal", url.Values{"date": {"2027-03-02"}})
	m.equal("refused, and meals left", []any{status >= 400, len(m.meals())}, "[true 1]")
}

func TestPagesRefuseBadAddresses(t *testing.T) {
	m := newHome(t)
	site := m.serve(kaopu.English)
	for path, want := range map[string]int{
		"/kitchen/week?from=soon": 422, "/kitchen/recipes/nothing": 404, "/kitchen/recipes/starter-egg-fried-rice?servings=999": 422,
		"/kitchen/export/secrets": 422, "/kitchen/recipes?skip=-5": 200, "/kitchen/recipes?skip=9999": 200, "/feeds/wrong/meals.ics": 404,
	} {
		status, _ := site.Do(http.MethodGet, path, nil)
		m.equal(path, status, want)
	}
}

func TestTheCalendarFeedNeedsOnlyItsAddress(t *testing.T) {
	m := newHome(t)
	_, answer := m.serve(kaopu.English).Do(http.MethodPost, "/kitchen/feed", nil)
	address := regexp.MustCompile(`http://[^"]+\.ics`).FindString(answer)
	for events := range 2 {
		response, err := http.Get(address)
		m.must(err)
		body, err := io.ReadAll(response.Body)
		m.must(err)
		m.must(response.Body.Close())
		m.contains(response.Header.Get("Content-Type"), "text/calendar")
		calendar, err := ics.ParseCalendar(strings.NewReader(string(body)))
		m.must(err)
		m.equal("events and components", []int{len(calendar.Events()), len(calendar.Components)}, []int{events, 1})
		m.save("2037-03-02", "Mapo tofu")
	}
}

func TestADinnerFromChatToCookedInABrowser(t *testing.T) {
	m := newHome(t)
	b := m.serve(kaopu.Chinese).Browser(t)
	b.Go("/kitchen/pantry")
	b.Shots("kitchen-pantry-empty")
	b.ClickText("button", "装入示例库存")
	b.WaitText("#urgent", "西兰花")

	b.Go("/chat/kitchen")
	m.model.replies = []kaoputest.Reply{kaoputest.Use("planMeal", `{"date":"今晚","servings":3,"want":["鱼"],"pantry":"prefer","exclude":["花生"]}`)}
	b.Say("今晚三个人吃饭，想吃鱼，尽量用家里的食材，不要花生。")
	b.WaitText(".draft.pending", "花生（仅这次）")
	b.WaitCount(".kitchen-plan", 1)
	b.Shots("kitchen-chat")
	m.equal("meals before confirming", len(m.meals()), 0)
	b.Click(".draft button[value=confirm]")
	b.WaitCount(".draft.committed", 1)
	b.Reload()
	b.WaitCount(".draft.committed .kitchen-plan", 1)
	m.lacks(b.Text(".chat-log"), "尚未保存")

	b.Go("/kitchen/shopping")
	b.Fill("#add-item [name=items]", "牛奶 2 盒")
	b.Press("\r")
	b.ClickText("#aisle-chilled label", "牛奶 2 盒")
	b.WaitText("#aisle-chilled .done", "牛奶")
	b.Shots("kitchen-shopping")
	b.Click("#put-away button")
	b.WaitCount("#put-away", 0)
	before := m.pantry()
	m.contains(before, "牛奶 2 盒")

	b.Go("/kitchen/week")
	b.ClickText("#day-2027-03-01 button", "记为做好")
	b.WaitText("#day-2027-03-01 .badge.ok", "做好了")
	m.equal("cooking deducts", m.pantry() != before, true)
	b.Go("/")
	b.Shots("kitchen-home")
}

func TestPlanningAndEditingInABrowser(t *testing.T) {
	m := newHome(t)
	b := m.serve(kaopu.English).Browser(t)
	m.with(func(c *kaopu.Caller) { c.Language = kaopu.English }).submit("loadSamplePantry", `{}`)
	b.Go("/kitchen/week")
	b.ClickText("button", "Plan meals")
	b.Fill("#plan [name=days]", "5")
	b.Fill("#plan [name=exclude]", "beef, shrimp")
	b.ClickText("#plan button", "Draft a plan")
	b.WaitText("#sheet .draft", "shrimp (this time only)")
	b.Shots("kitchen-week-draft")
	b.Click("#sheet button[value=confirm]")
	b.WaitCount(".kitchen-meal", 5)
	m.submit("rememberPreference", `{"text":"I'm allergic to chicken"}`)
	b.Reload()
	b.WaitText(".kitchen-warning", "allergy")
	b.Shots("kitchen-week")

	b.ClickText("#day-2027-03-05 button", "Change")
	b.ClickText("#day-2027-03-05 button", "Move here")
	b.Click("#sheet button[value=confirm]")
	b.WaitCount("#meal-2027-03-06-dinner", 1)
	b.Reload()
	b.ClickText("#day-2027-03-06 button", "Change")
	b.Shots("kitchen-change-dialog")
	b.ClickText("#day-2027-03-06 a", "Swap a dish")
	b.WaitCount("#alternatives li", 5)
	b.Shots("kitchen-swap")
	b.Click("#alternatives button")
	b.WaitText("#sheet .draft", "Was:")
	b.Shots("kitchen-change")
	preferences, err := m.app.Preferences(m.ctx, kitchen.Name)
	m.must(err)
	m.submit("forgetPreference", `{"id":%q}`, preferences[0].ID)

	b.Go("/kitchen/pantry")
	b.Fill("#add-food [name$=food]", "leeks")
	b.Fill("#add-food [name$=amount]", "3")
	b.Press("\r")
	b.ClickText("#rest button", "Edit leeks")
	b.WaitText("dialog[open]", "leeks")
	b.Fill("dialog[open] [name$=amount]", "5")
	b.Press("\r")
	b.WaitText("#rest", "5 leeks")
	b.Shots("kitchen-pantry")

	b.Go("/kitchen/recipes")
	b.Shots("kitchen-recipes")
	b.Fill("#find [name=q]", "egg fried rice")
	b.WaitCount("#dish-starter-mapo-tofu", 0)
	b.Click("#dish-starter-egg-fried-rice")
	b.WaitText(".kitchen-ingredients", "3 eggs")
	b.Fill("input[type=number][name=servings]", "4")
	b.WaitText(".kitchen-ingredients", "6 eggs")
	b.Shots("kitchen-recipe")
	dishes := titles(m.meals()[0].Dishes)
	b.ClickText("button", "Add to the plan")
	b.Click("#sheet button[value=confirm]")
	b.WaitCount(".draft.committed", 1)
	m.equal("today's dishes", titles(m.meals()[0].Dishes), dishes+"; Egg fried rice")
}

func TestEveryPageWarnsItsReaderOfAnAllergen(t *testing.T) {
	m := newHome(t)
	m.save("2027-03-02", "Kung pao chicken")
	m.submit("rememberPreference", `{"text":"I'm allergic to peanuts"}`)
	own := m.serve(kaopu.English)
	other := own.As(func(c *kaopu.Caller) { c.User, c.Clock = "bo", kaopu.CallerOf(m.ctx).Clock })
	for _, path := range []string{"/", "/kitchen/week", "/kitchen/recipes?q=kung+pao", "/kitchen/recipes/starter-kung-pao-chicken"} {
		m.contains(own.Get(path), "allergy: it uses peanut")
		m.lacks(other.Get(path), "allergy: it uses")
	}
}

func TestEveryFormThatChangesSomethingShownCarriesItsVersion(t *testing.T) {
	m := newHome(t)
	m.stock("rice,1,kg,")
	m.addDish("Plain bake", "3 eggs")
	m.save("2027-03-01", "Plain bake")
	m.submit("addShopping", `{"items":["foil"]}`)
	m.submit("tickShopping", `{"foods":["foil"]}`)
	site, forms := m.serve(kaopu.English), 0
	changes := regexp.MustCompile(`(?s)<form[^>]*data-(?:action|tool)="(markCooked|moveMeal|editMeal|cancelMeal|editPantryItem|tickShopping|removeRecipe)".*?</form>`)
	for _, path := range append(pages, "/kitchen/recipes/"+m.meals()[0].Dishes[0].ID, "/kitchen/pantry/"+call[pantry.Contents](m, "readPantry", `{}`).Items[0].ID) {
		for _, form := range changes.FindAllStringSubmatch(site.Get(path), -1) {
			forms++
			m.equal(form[1]+" has a version", regexp.MustCompile(`name="versions?" value="\w`).MatchString(form[0]), true)
		}
	}
	m.equal("forms were found", forms >= 12, true)
}

func TestAnAbandonedDraftLeavesTheDraftsPageOnceItIsStale(t *testing.T) {
	m := newHome(t)
	m.save("2027-03-02", "Egg fried rice")
	abandoned := call[kaopu.Draft](m, "moveMeal", `{"date":"2027-03-02","toDate":"2027-03-04"}`)
	site := m.serve(kaopu.English)
	m.contains(site.Get("/drafts"), abandoned.ID)
	m.submit("cancelMeal", `{"date":"2027-03-02"}`)
	m.lacks(site.Get("/drafts"), abandoned.ID)
}

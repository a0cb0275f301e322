package kitchen_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/need"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge"
)

const (
	headline = "明天两个人吃饭，尽量用家里的食材，不要花生。"
	// headlineInput is what a model makes of it.
	headlineInput = `{"date":"明天","servings":2,"pantry":"prefer","exclude":["花生"]}`
)

// A member is one person of a household, in one thread. Unless changed, it is noon on Monday 2027-03-01 in Shanghai.
type member struct {
	testing.TB
	app    *kaopu.App
	ctx    context.Context
	thread string
	model  *scripted
}

// A scripted model gives the replies of the turn in hand, and then says "OK."
type scripted struct {
	replies  []kaoputest.Reply
	requests []*kaopu.Request
}

func (s *scripted) reply(req *kaopu.Request) kaoputest.Reply {
	if s.requests = append(s.requests, req); len(s.replies) == 0 {
		return kaoputest.Say("OK.")
	}
	next := s.replies[0]
	s.replies = s.replies[1:]
	return next
}

// newHome opens a scratch kitchen with a scripted model.
func newHome(t testing.TB) *member {
	t.Helper()
	script, model := &scripted{}, kaoputest.Script()
	model.Otherwise = script.reply
	m := open(t, model)
	m.model = script
	return m
}

// open opens a scratch kitchen, which is offline if model is nil.
func open(t testing.TB, model kaopu.Model) *member {
	t.Helper()
	m := &member{TB: t, app: kaoputest.Open(t, kaoputest.Config(t, model)), ctx: kaoputest.Context(t)}
	library, err := knowledge.Open(m.ctx, m.app, nil)
	m.must(err)
	_, err = kitchen.Install(m.ctx, m.app, library)
	m.must(err)
	return m.at("2027-03-01T04:00:00Z", "Asia/Shanghai")
}

func (m *member) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

// with returns a changed caller, in a new thread.
func (m *member) with(change func(*kaopu.Caller)) *member {
	caller := kaopu.CallerOf(m.ctx)
	change(&caller)
	return &member{TB: m.TB, app: m.app, model: m.model, ctx: kaopu.WithCaller(m.ctx, caller)}
}

func (m *member) as(user string) *member { return m.with(func(c *kaopu.Caller) { c.User = user }) }

func (m *member) anew() *member { return m.with(func(*kaopu.Caller) {}) }

func (m *member) at(instant, zone string) *member {
	clock, err := time.Parse(time.RFC3339, instant)
	m.must(err)
	return m.with(func(c *kaopu.Caller) { c.Clock, c.Zone = clock, zone })
}

// say takes a turn in which the model gives those replies.
func (m *member) say(text string, replies ...kaoputest.Reply) kaopu.Result {
	m.Helper()
	if m.model != nil {
		*m.model = scripted{replies: replies}
	}
	result, err := m.app.Ask(m.ctx, kaopu.Ask{Agent: kitchen.Name, Text: text, Thread: m.thread})
	m.must(err)
	if m.thread = result.Thread; strings.Contains(result.Text, "%!") {
		m.Fatalf("a message is malformed: %s", result.Text)
	}
	return result
}

func decode[T any](m *member, data kaopu.JSON) (value T) {
	m.Helper()
	m.must(json.Unmarshal(data, &value))
	return value
}

// draft takes a turn in which the model makes one call, which must leave exactly one pending draft.
func (m *member) draft(text, name, input string, args ...any) kaopu.Draft {
	m.Helper()
	result := m.say(text, kaoputest.Use(name, fmt.Sprintf(input, args...)))
	drafts := slices.DeleteFunc(result.Drafts, func(d kaopu.Draft) bool { return d.State != kaopu.Pending })
	if len(drafts) != 1 {
		m.Fatalf("%q left %d pending drafts: %s\n%s", text, len(drafts), result.Text, join(result.Calls, func(c kaopu.Call) string { return c.Error }))
	}
	return drafts[0]
}

func (m *member) plan(text, input string, args ...any) meals.Plan {
	m.Helper()
	return decode[meals.Plan](m, m.draft(text, "planMeal", input, args...).Content)
}

func (m *member) confirm(d kaopu.Draft) kaopu.Receipt {
	m.Helper()
	receipt, err := m.app.Confirm(m.ctx, d.ID, d.Hash)
	m.must(err)
	return receipt
}

func (m *member) state(d kaopu.Draft) core.DraftState {
	m.Helper()
	now, err := m.app.Draft(m.ctx, d.ID)
	m.must(err)
	return now.State
}

func call[Out any](m *member, name, input string, args ...any) Out {
	m.Helper()
	return kaoputest.Call[Out](m.ctx, m.TB, m.app, name, fmt.Sprintf(input, args...))
}

func asError(m *member, err error) *kaopu.Error {
	m.Helper()
	refusal, ok := errors.AsType[*kaopu.Error](err)
	if !ok {
		m.Fatalf("got %v, want a refusal", err)
	}
	return refusal
}

// refusal returns the error of a call.
func (m *member) refusal(name, input string) error {
	run, err := m.app.Call(m.ctx, name, kaopu.JSON(input))
	if err == nil {
		_, err = run.Wait(m.ctx)
	}
	return err
}

func (m *member) submit(action, input string, args ...any) {
	m.Helper()
	_, err := m.app.Submit(m.ctx, action, kaopu.JSON(fmt.Sprintf(input, args...)))
	m.must(err)
}

// save puts some dishes in the plan, for two.
func (m *member) save(date string, dishes ...string) {
	m.Helper()
	m.submit("saveMeal", `{"date":%q,"servings":2,"dishes":["%s"]}`, date, strings.Join(dishes, `","`))
}

// load imports files, given as name, content, name, content.
func (m *member) load(importer string, files ...string) kaopu.ImportReport {
	m.Helper()
	report, err := m.upload("", importer, files...)
	m.must(err)
	return report
}

func (m *member) upload(existing kaopu.ImportChoice, importer string, files ...string) (kaopu.ImportReport, error) {
	folder := fstest.MapFS{}
	for file := range slices.Chunk(files, 2) {
		folder[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	return m.app.Import(m.ctx, importer, kaopu.Import{FS: folder, Path: ".", Name: importer, Existing: existing})
}

func (m *member) loadCorpus(importer, folder string) kaopu.ImportReport {
	m.Helper()
	path := need.Corpus(m.TB) + "/recipes/" + folder
	report, err := m.app.Import(m.ctx, importer, kaopu.Import{FS: os.DirFS(path), Path: ".", Name: folder, Origin: path})
	m.must(err)
	return report
}

func (m *member) stock(rows ...string) kaopu.ImportReport {
	m.Helper()
	return m.load("pantry", "pantry.csv", "food,amount,unit,expires\n"+strings.Join(rows, "\n")+"\n")
}

// addDish imports an English recipe for two.
func (m *member) addDish(title string, ingredients ...string) {
	m.Helper()
	m.load("recipes", strings.ToLower(strings.ReplaceAll(title, " ", "-"))+".md", recipeText(title, "Cook it all.", ingredients...))
}

func recipeText(title, step string, ingredients ...string) string {
	return fmt.Sprintf("# %s\n\nServings: 2\n\nCook time: 10 min\n\n## Ingredients\n\n- %s\n\n## Directions\n\n1. %s\n", title, strings.Join(ingredients, "\n- "), step)
}

func (m *member) meals() []meals.Meal {
	m.Helper()
	return call[meals.Result](m, "listMeals", `{}`).Meals
}

// week words each saved meal as its day of the month, its head count and its dishes.
func (m *member) week() string {
	m.Helper()
	var lines []string
	for _, meal := range m.meals() {
		lines = append(lines, fmt.Sprintf("%d×%d %s%s", meal.Date.Day, meal.Servings, titles(meal.Dishes), meal.Instead))
	}
	return strings.Join(lines, " | ")
}

// change confirms some changes to the saved plan.
func (m *member) change(changes string) {
	m.Helper()
	m.submit("changePlan", `{"changes":[%s]}`, changes)
}

// refused returns the code of the error that a direct command gets.
func (m *member) refused(action, input string, args ...any) core.Code {
	_, err := m.app.Submit(m.ctx, action, kaopu.JSON(fmt.Sprintf(input, args...)))
	return kaopu.CodeOf(err)
}

func (m *member) pantry() string {
	m.Helper()
	return join(call[pantry.Contents](m, "readPantry", `{}`).Items, func(i pantry.Item) string { return i.Text })
}

func (m *member) shopping() string {
	m.Helper()
	return join(call[shopping.List](m, "shoppingList", `{}`).Items, func(i shopping.Item) string {
		if i.Ticked {
			return "✓" + i.Text
		}
		return i.Text
	})
}

func join[T any](items []T, word func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return strings.Join(words, "; ")
}

func texts(items []shopping.Item) string {
	return join(items, func(i shopping.Item) string { return i.Text })
}

func titles(dishes []recipes.Dish) string {
	return join(dishes, func(d recipes.Dish) string { return d.Title })
}

func excluded(p meals.Plan) string {
	return join(p.Exclusions, func(e diet.Exclusion) string { return e.Food + "/" + e.Scope })
}

func (m *member) equal(what string, got, want any) {
	m.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		m.Errorf("%s = %v, want %v", what, got, want)
	}
}

func (m *member) contains(text string, parts ...string) {
	m.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			m.Errorf("%q is missing from:\n%.1500s", part, text)
		}
	}
}

func (m *member) lacks(text string, parts ...string) {
	m.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			m.Errorf("%q must not be in:\n%s", part, text)
		}
	}
}

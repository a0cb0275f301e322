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
	"github.com/kaopu-go/kaopu/internal/need"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge"
)

const headline = "明天两个人吃饭，尽量用家里的食材，不要花生。"

// A member is one person of a household, in one thread. Unless changed, it is noon on Monday 2027-03-01 in Shanghai.
type member struct {
	testing.TB
	app    *kaopu.App
	ctx    context.Context
	thread string
}

// newHome opens a scratch kitchen, which is offline if model is nil.
func newHome(t testing.TB, model kaopu.Model) *member {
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
	return &member{TB: m.TB, app: m.app, ctx: kaopu.WithCaller(m.ctx, caller)}
}

func (m *member) as(user string) *member { return m.with(func(c *kaopu.Caller) { c.User = user }) }

func (m *member) anew() *member { return m.with(func(*kaopu.Caller) {}) }

func (m *member) at(instant, zone string) *member {
	clock, err := time.Parse(time.RFC3339, instant)
	m.must(err)
	return m.with(func(c *kaopu.Caller) { c.Clock, c.Zone = clock, zone })
}

func (m *member) say(text string) kaopu.Result {
	m.Helper()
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

// draft says something that must leave exactly one pending draft of an action.
func (m *member) draft(text, action string) kaopu.Draft {
	m.Helper()
	result := m.say(text)
	drafts := slices.DeleteFunc(result.Drafts, func(d kaopu.Draft) bool { return d.Action != action || d.State != kaopu.Pending })
	if len(drafts) != 1 {
		m.Fatalf("%q left %d pending %s drafts: %s", text, len(drafts), action, result.Text)
	}
	return drafts[0]
}

func (m *member) plan(text string) kitchen.Plan {
	m.Helper()
	return decode[kitchen.Plan](m, m.draft(text, "saveMeal").Content)
}

func (m *member) confirm(d kaopu.Draft) kaopu.Receipt {
	m.Helper()
	receipt, err := m.app.Confirm(m.ctx, d.ID, d.Hash)
	m.must(err)
	return receipt
}

func (m *member) state(d kaopu.Draft) kaopu.DraftState {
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

// save puts one dish in the plan, for two.
func (m *member) save(date, dish string) {
	m.Helper()
	m.submit("saveMeal", `{"date":%q,"servings":2,"dishes":[%q]}`, date, dish)
}

// load imports files, given as name, content, name, content.
func (m *member) load(importer string, files ...string) kaopu.ImportReport {
	m.Helper()
	folder := fstest.MapFS{}
	for file := range slices.Chunk(files, 2) {
		folder[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	report, err := m.app.Import(m.ctx, importer, kaopu.Import{FS: folder, Path: ".", Name: importer})
	m.must(err)
	return report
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

func (m *member) meals() []kitchen.Meal {
	m.Helper()
	return call[kitchen.Meals](m, "listMeals", `{}`).Meals
}

func (m *member) pantry() string {
	m.Helper()
	return join(call[kitchen.Pantry](m, "readPantry", `{}`).Items, func(i kitchen.PantryItem) string { return i.Text })
}

func (m *member) shopping() string {
	m.Helper()
	return texts(call[kitchen.ShoppingList](m, "shoppingList", `{}`).Items)
}

func join[T any](items []T, word func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return strings.Join(words, "; ")
}

func texts(items []kitchen.Item) string {
	return join(items, func(i kitchen.Item) string { return i.Text })
}

func titles(dishes []kitchen.Dish) string {
	return join(dishes, func(d kitchen.Dish) string { return d.Title })
}

func excluded(p kitchen.Plan) string {
	return join(p.Exclusions, func(e kitchen.Exclusion) string { return e.Food + "/" + e.Scope })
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
			m.Errorf("%q is missing from:\n%s", part, text)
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

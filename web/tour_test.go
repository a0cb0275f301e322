package web_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
	"github.com/kaopu-go/kaopu/apps/study"
	"github.com/kaopu-go/kaopu/apps/study/pages"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/web/webtest"
)

var sidebarLink = regexp.MustCompile(`<a href="(/[^"]*)"[^>]*><svg`)

// A newcomer with no key confirms a dinner and gets a plan, and every page then
// fits both widths. With KAOPU_SHOTS set, this also takes the manual's pictures.
func TestANewcomersTour(t *testing.T) {
	for language, asks := range map[kaopu.Language]struct{ dinner, question, plan string }{
		kaopu.Chinese: {"明天两个人吃饭，尽量用家里的食材，不要花生", "工具和工作流有什么区别？", "帮我制定一个 5 天的 Agent 学习计划"},
		kaopu.English: {"Dinner for two tomorrow, use what we have, no peanuts", "How does a tool differ from a workflow?", "Make me a 5-day plan to learn agents"},
	} {
		t.Run(string(language), func(t *testing.T) {
			who := func(c *kaopu.Caller) {
				c.Language, c.Clock = language, time.Date(2026, 3, 9, 17, 30, 0, 0, time.UTC)
			}
			ctx, app := kaoputest.Context(t, who), kaoputest.Open(t, kaoputest.Config(t, nil))
			library, err := knowledge.Open(ctx, app, nil)
			check(t, err)
			tutor, err := study.Install(ctx, app, library, study.Config{})
			check(t, err)
			check(t, pages.Install(ctx, app, tutor))
			_, err = kitchen.Install(ctx, app, library)
			check(t, err)
			site := webtest.Serve(t, app, who)
			b := site.Browser(t)
			shots := func(name string) { b.Shots(string(language) + "-" + name) }
			shots("welcome")
			_, err = app.Submit(ctx, "loadSamplePantry", nil)
			check(t, err)

			b.Go("/chat/kitchen")
			shots("new-chat")
			b.Say(asks.dinner)
			b.WaitCount(".turn:not([data-live]) .draft.pending", 1)
			b.WaitCount("#stop", 0)
			shots("dinner")
			b.Click(".draft [value=confirm]")
			b.WaitCount(".draft.committed", 1)

			b.Go("/chat/study")
			b.Say(asks.question)
			b.WaitText(".sources a", "")
			shots("answer")
			b.Click(".sources a")
			b.WaitText("#sheet mark", "")
			shots("passage")
			b.Go("/chat/study")
			b.Say(asks.plan)
			b.WaitCount(".turn-foot", 1)
			shots("plan")
			b.Click(".turn [data-action=startPlan] button")
			b.WaitText("#toast", "")

			var paths []string
			for _, link := range sidebarLink.FindAllStringSubmatch(site.Get("/")+site.Get("/studio"), -1) {
				if !slices.Contains(paths, link[1]) && !strings.Contains(link[1], "/chat/") {
					paths = append(paths, link[1])
				}
			}
			dinner, err := app.Ask(ctx, kaopu.Ask{Agent: "kitchen", Text: asks.dinner})
			if check(t, err); len(dinner.Drafts) != 1 || dinner.Drafts[0].Action != "saveMeal" {
				t.Errorf("asking again for a dinner from the pantry gave %q", dinner.Text)
			}
			for _, path := range append(paths, "/studio/registry/planMeal", "/studio/runs/"+dinner.Run) {
				b.Go(path)
				b.WaitCount("#main", 1)
				shots("page" + strings.ReplaceAll(strings.Replace(path, dinner.Run, "dinner", 1), "/", "-"))
			}
		})
	}
}

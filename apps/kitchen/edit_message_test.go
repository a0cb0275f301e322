package kitchen_test

import (
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
)

func TestEditingARevisionKeepsTheMealAndItsExclusions(t *testing.T) {
	m := open(t, nil)
	m.say("明天两个人吃晚饭，不要花生")
	edited, err := m.app.Ask(m.ctx, kaopu.Ask{Agent: kitchen.Name, Text: "改成三个人", Replace: m.say("改成四个人").Run})
	m.must(err)
	m.contains(string(edited.Drafts[0].Content), `"servings":3`, `"food":"花生"`)
}

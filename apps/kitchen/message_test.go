package kitchen_test

import (
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestAPhotoOfAReceiptBecomesAPantryDraft(t *testing.T) {
	model := kaoputest.Script(kaoputest.Use("updatePantry", `{"changes":[{"op":"add","food":"eggs","amount":"12"},{"op":"add","food":"milk","amount":"2 l"}]}`))
	model.Images = true
	ask := kaopu.Ask{Agent: kitchen.Name, Files: []kaopu.File{{Name: "IMG_0412.jpg", Data: []byte("\xff\xd8\xff\xe0 receipt")}}}
	m := open(t, model)
	result, err := m.app.Ask(m.ctx, ask)
	m.must(err)
	m.equal("sent", model.Requests()[0].Files[0].Type, "image/jpeg")
	m.equal("pantry before confirming", m.pantry(), "")
	m.confirm(result.Drafts[0])
	m.contains(m.pantry(), "egg", "12", "milk")

	offline := open(t, nil)
	_, err = offline.app.Ask(offline.ctx, ask)
	m.contains(asError(m, err).Message, "IMG_0412.jpg")
}

func TestAnAllergyOutlivesAnEditOfTheMessageBeforeIt(t *testing.T) {
	m := newHome(t)
	first := m.say("你好")
	m.say("我对花生过敏")
	m.model.replies = []kaoputest.Reply{kaoputest.Use("planMeal", `{"date":"明天","servings":2}`)}
	result, err := m.app.Ask(m.ctx, kaopu.Ask{Agent: kitchen.Name, Replace: first.Run, Text: "明天两个人吃饭"})
	m.must(err)
	m.contains(string(result.Drafts[0].Content), `"food":"花生"`)
}

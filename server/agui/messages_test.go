package agui_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestAnEditedOrRepeatedMessageReplacesItsTurn(t *testing.T) {
	shop, c := open(t)
	shop.Model.Otherwise = func(*kaopu.Request) kaoputest.Reply { return kaoputest.Say("Fine.") }
	// Each message is an id of one letter, and then its text.
	for _, step := range [][2]string{
		{"a1", "1"}, {"a1 b2", "12"}, {"a1 b2 c3", "123"}, {"a1 b2 c3 d4", "1234"},
		{"a1 b2 c3 d4", "1234"}, // regenerated
		{"a1 e5", "15"},         // edited, with a new id
		{"e5 f6", "156"},        // only the last messages
		{"g7", "1567"},          // only the newest
		{"a8", "8"},             // the first, edited in place
	} {
		var messages []string
		for m := range strings.FieldsSeq(step[0]) {
			messages = append(messages, fmt.Sprintf(`{"id":%q,"role":"user","content":%q}`, m[:1], m[1:]))
		}
		c.post(`"messages":[` + strings.Join(messages, `,{"id":"x","role":"assistant","content":"Fine."},`) + `]`)
		requests, seen := shop.Model.Requests(), ""
		last := requests[len(requests)-1]
		for _, m := range last.History {
			seen += strings.TrimSuffix(m.Text, "Fine.")
		}
		if seen += last.Question; seen != step[1] {
			t.Errorf("after %s the model saw %s, want %s", step[0], seen, step[1])
		}
	}
}

func TestAMessageCanHoldFilesButNoURL(t *testing.T) {
	shop, c := open(t, kaoputest.Say("Two."))
	shop.Model.Images = true
	c.post(`"messages":[{"id":"a","role":"user","content":[{"type":"text","text":"Look"},
		{"type":"image","source":{"type":"data","value":"R0lGODlh","mimeType":"image/gif"}},{"type":"binary","data":"aGk=","filename":"b.txt"}]}]`)
	if files := shop.Model.Requests()[0].Files; len(files) != 2 || files[0].Type != "image/gif" || string(files[1].Data) != "hi" {
		t.Errorf("the model got %+v", files)
	}
	if r := c.post(`"messages":[{"id":"b","role":"user","content":[{"type":"image","source":{"type":"url","value":"a.png"}}]}]`); r.status != http.StatusUnprocessableEntity {
		t.Errorf("got %+v", r)
	}
}

package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
)

func TestAReplacedMessageLeavesItsThreadAndItsReceiptStays(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.owner()
	s.model.Add(kaoputest.Use("saveNote", `{"text":"milk"}`))
	first := decode[kaopu.Result](ann.ok("POST /api/agents/book/generate", `{"text":"alpha","threadKey":"ticket 7"}`))
	ann.ok("POST /api/drafts/"+first.Drafts[0].ID+"/confirm", fmt.Sprintf(`{"hash":%q}`, first.Drafts[0].Hash))
	replace := fmt.Sprintf(`{"text":"beta","replace":%q}`, first.Run)
	s.program(s.account("bob", "other", ""), server.Grant{}).want(http.StatusNotFound, "POST /api/agents/book/generate", replace)
	edit := decode[kaopu.Result](ann.at(s.replica(server.Config{})).ok("POST /api/agents/book/generate", replace))
	ann.ok("POST /api/agents/book/stream", fmt.Sprintf(`{"replace":%q}`, edit.Run)).has("Hello.")
	thread := decode[server.Conversation](ann.ok("GET /api/threads/"+edit.Thread, "").lacks("alpha"))
	equal(t, fmt.Sprint(len(thread.Messages), len(thread.Receipts), thread.Messages[1].Text), "3 1beta")
	ann.ok("GET /api/threads?key=ticket+7", "").has(first.Thread)
}

func TestAMessageWithFilesMayPassTheUsualLimitOnABody(t *testing.T) {
	s := newSite(t, server.Config{Limits: server.Limits{Message: 4 << 20}})
	s.model.Images = true
	ann := s.owner()
	ask := kaopu.Ask{Agent: "book", Settings: kaopu.Settings{MaxTokens: 9},
		Files: []kaopu.File{{Name: "a.gif", Data: []byte("GIF89a" + strings.Repeat("x", 2<<20))}, {Name: "b.html", Data: []byte("<html>hello")}}}
	result, err := ann.client().Ask(t.Context(), ask)
	s.must(err)
	equal(t, s.model.Requests()[0].MaxTokens, 9)
	path := "GET /api/threads/" + result.Thread + "/files/" + result.Files[1].ID
	response, err := ann.open(path, nil)
	s.must(err)
	s.must(response.Body.Close())
	equal(t, response.Header.Get("Content-Type")+" "+response.Header.Get("Content-Disposition"), "text/plain attachment")
	s.program(s.account("bob", "home", kaopu.RoleMember), server.Grant{}).want(http.StatusNotFound, path, "")
	ask.Files[1] = ask.Files[0]
	_, err = ann.client().Ask(t.Context(), ask)
	equal(t, kaopu.CodeOf(err), server.TooLarge)
}

package server_test

import (
	"net/http"
	"testing"

	"github.com/kaopu-go/kaopu/server"
)

func TestATrustedOriginActsOnlyWithAToken(t *testing.T) {
	const front = "https://chat.example.com"
	s := newSite(t, server.Config{Origins: []string{"https://Chat.example.com:443/"}})
	account := s.account("ann", "home", "")
	from := func(v *visitor, origin string) *visitor {
		return v.with("Origin", origin).with("Sec-Fetch-Site", "cross-site")
	}
	preflight := from(s.nobody(), front).with("Access-Control-Request-Headers", "authorization").do("OPTIONS /api/threads", "")
	equal(t, preflight.status, http.StatusNoContent)
	equal(t, preflight.header.Get("Access-Control-Allow-Headers"), "authorization")
	equal(t, preflight.header.Get("Access-Control-Allow-Credentials"), "")

	token, err := s.accounts.Token(account, "front", server.Grant{})
	s.must(err)
	program := func() *visitor { return s.nobody().with("Authorization", "Bearer "+token) }
	answer := from(program(), front).do("DELETE /api/threads/none", "")
	equal(t, answer.status, http.StatusNotFound)
	equal(t, answer.header.Get("Access-Control-Allow-Origin"), front)
	answer = from(program(), "https://other.example.com").do("DELETE /api/threads/none", "")
	equal(t, answer.status, http.StatusForbidden)
	equal(t, answer.header.Get("Access-Control-Allow-Origin"), "")

	person := s.nobody()
	person.do("POST "+s.link(account), "")
	person.ok("GET /api/me", "")
	equal(t, from(person, front).do("GET /api/me", "").status, http.StatusUnauthorized)
	equal(t, from(s.nobody(), front).do("POST "+s.link(account), "").status, http.StatusForbidden)
}

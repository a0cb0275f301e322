package server_test

import (
	"io"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server"
)

func TestAStreamEndsOnAnyReplicaWhenItsAccessDoes(t *testing.T) {
	s := newSite(t, server.Config{})
	other := s.replica(server.Config{})
	ann := s.browser(s.account("ann", "home", ""))
	// follow opens a stream on the other replica, whose run pauses until release is called.
	follow := func(v *visitor) (body io.ReadCloser, release func()) {
		reached, release := s.hold("So far. ")
		response, err := v.at(other).open(stream, strings.NewReader(hello))
		s.must(err)
		t.Cleanup(func() { response.Body.Close() })
		<-reached
		return response.Body, release
	}
	bob := s.account("bob", "home", "")
	token, _ := follow(s.program(bob, server.Grant{}))
	credentials, err := s.accounts.Credentials(bob)
	s.must(err)
	browser := s.browser(bob)
	session, _ := follow(browser)
	demoted, _ := follow(s.program(s.account("cat", "home", kaopu.RoleOwner), server.Grant{Debug: true}))
	promoted, release := follow(s.program(s.account("dan", "home", kaopu.RoleViewer), server.Grant{}))

	ann.done("PATCH /api/household/members/dan", `{"role":"member"}`)
	s.must(s.accounts.Revoke(bob, credentials[0].ID))
	browser.want(303, "POST /signout", "")
	ann.done("PATCH /api/household/members/cat", `{"role":"member"}`)
	for name, body := range map[string]io.Reader{"token": token, "session": session, "demoted": demoted} {
		if _, err := io.ReadAll(body); err == nil {
			t.Errorf("%s: the stream ended as if it were whole", name)
		}
	}
	release()
	rest, err := io.ReadAll(promoted)
	s.must(err)
	answer{t: t, body: string(rest)}.has(`"status":"finished"`)
}

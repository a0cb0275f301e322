package server_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
)

func TestATeamsOwnRoleApprovesADirectCommand(t *testing.T) {
	s := newSite(t, server.Config{Authenticate: func(r *http.Request) (kaopu.Caller, error) {
		return kaopu.Caller{User: r.Header.Get("User"), Tenant: "shop", Role: core.Role(r.Header.Get("Role"))}, nil
	}})
	s.must(s.app.Register(t.Context(), &kaopu.Action[note, note, note]{Name: "refund",
		Draft:    func(_ context.Context, n note) (note, error) { return n, nil },
		Approval: func(context.Context, note) kaopu.Approval { return kaopu.Approval{Role: "manager"} },
		Commit:   func(_ context.Context, _ kaopu.Tx, n note) (note, error) { return n, nil }}))
	ada, mia := s.nobody().with("User", "ada").with("Role", "customer"), s.nobody().with("User", "mia").with("Role", "manager")

	d := decode[kaopu.Draft](ada.want(http.StatusAccepted, "POST /api/actions/refund", hello))
	confirm, hash := "POST /api/drafts/"+d.ID+"/confirm", `{"hash":"`+d.Hash+`"}`
	ada.want(http.StatusForbidden, confirm, hash)
	ada.ok("GET /api/inbox", "").has(`"drafts":[]`)
	mia.ok("GET /api/inbox", "").has(d.ID, `"requester":"ada"`)
	mia.ok(confirm, hash).has(`"by":"mia"`)
	mia.ok("GET /api/inbox?state=committed", "").has(d.ID)
}

func TestAWorkflowGetsItsAnswerAndItsSignalOverHTTP(t *testing.T) {
	s, arrived := newSite(t, server.Config{}), &kaopu.Signal[note]{Name: "arrived"}
	s.must(s.app.Register(t.Context(), arrived, &kaopu.Workflow[nothing, *note]{Name: "track", Steps: []kaopu.Step{{Name: "ask"}, {Name: "wait"}},
		Run: func(ctx context.Context, _ nothing) (*note, error) {
			parcel, err := kaopu.AskUser[note](ctx, "ask", "Which parcel?", 0)
			if err != nil {
				return nil, err
			}
			return arrived.Await(ctx, "wait", parcel.Text, 0)
		}}))
	ann := s.owner()
	waiting := decode[kaopu.Result](ann.want(http.StatusAccepted, "POST /api/workflows/track/runs", "{}"))
	ann.ok("GET /api/runs/"+waiting.Run+"/events", "").has("event: wait\ndata: {\"status\":\"waiting\"}")
	ann.ok("GET /api/questions", "").has("Which parcel?")

	question := waiting.Questions[0].ID
	ann.want(http.StatusUnprocessableEntity, "POST /api/questions/"+question+"/answer", `{"text":7}`)
	s.must(ann.client().Answer(t.Context(), question, note{"DE/7 a"}))
	ann.want(http.StatusConflict, "POST /api/questions/"+question+"/answer", hello)
	ann.ok("GET /api/questions", "").has(`"questions":[]`)

	s.program(s.account("bob", "home", kaopu.RoleMember), server.Grant{}).want(http.StatusForbidden, "POST /api/signals/arrived/1", hello)
	for range 2 {
		s.must(ann.client().Signal(t.Context(), "arrived", "DE/7 a", note{"at the door"}))
	}
	ann.want(http.StatusConflict, "POST /api/signals/arrived/DE%2F7%20a", hello)
}

package server

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
	"github.com/kaopu-go/kaopu/core"
)

type credentialList struct {
	Credentials []Credential `json:"credentials"`
}

type memberList struct {
	Members []Member `json:"members"`
}

type tokenRequest struct {
	Name  string `json:"name"`
	Debug bool   `json:"debug,omitempty"`
	Days  int    `json:"days,omitempty" minimum:"0" maximum:"3650" doc:"How long it lasts. By default, until it is revoked."`
}

type newToken struct {
	Token string `json:"token" doc:"It is shown only this once."`
}

type newRecoveryCode struct {
	Code string `json:"code" doc:"It is shown only this once."`
}

type link struct {
	URL string `json:"url"`
}

type naming struct {
	Name string `json:"name"`
}

type roleChoice struct {
	Role core.Role `json:"role" enum:"owner,member,viewer"`
}

func (a *api) addAccount() {
	a.tag = "Account"
	accounts := a.accounts
	handle(a, operation{id: "me", pattern: "GET /api/me", summary: "Get who you are, and in which household"},
		func(ctx context.Context, _ *none) (Me, error) { return accounts.Me(ctx) })
	handle(a, operation{id: "setProfile", pattern: "PUT /api/me", summary: "Set your name, language and time zone", access: Person},
		func(ctx context.Context, in *struct{ Body Profile }) (none, error) {
			return none{}, accounts.SetProfile(ctx, in.Body)
		})
	handle(a, operation{id: "deleteAccount", pattern: "DELETE /api/me", summary: "Erase your data, and each household that has nobody else", access: Person},
		func(ctx context.Context, _ *none) (none, error) { return none{}, accounts.DeleteAccount(ctx) })
	serve(a, operation{id: "export", pattern: "GET /api/export", summary: "Download your data in this household", replies: []reply{jsonReply[kaopu.JSON](http.StatusOK)}},
		func(w http.ResponseWriter, r *http.Request, _ *none) error {
			serveExport(w, r, func(ctx context.Context, w io.Writer) error { return admin.Export(ctx, a.app, w) })
			return nil
		})
	serve(a, operation{id: "exportAccount", pattern: "GET /api/me/export", summary: "Download everything that deleting your account would erase",
		access: Person, replies: []reply{jsonReply[kaopu.JSON](http.StatusOK)}},
		func(w http.ResponseWriter, r *http.Request, _ *none) error {
			serveExport(w, r, accounts.Export)
			return nil
		})

	handle(a, operation{id: "listCredentials", pattern: "GET /api/credentials", summary: "List your tokens, devices, feeds and open invitations", access: Person},
		func(ctx context.Context, _ *none) (credentialList, error) {
			credentials, err := accounts.Credentials(ctx)
			return credentialList{credentials}, err
		})
	handle(a, operation{id: "revoke", pattern: "DELETE /api/credentials/{id}", summary: "Revoke one of them, on every replica at once", access: Person},
		func(ctx context.Context, in *byID) (none, error) { return none{}, accounts.Revoke(ctx, in.ID) })
	handle(a, operation{id: "createToken", pattern: "POST /api/tokens", summary: "Make a token for a program", access: Person},
		func(ctx context.Context, in *struct{ Body tokenRequest }) (newToken, error) {
			token, err := accounts.Token(ctx, in.Body.Name, Grant{Debug: in.Body.Debug, Life: time.Duration(in.Body.Days) * day})
			return newToken{token}, err
		})
	handle(a, operation{id: "createRecoveryCode", pattern: "POST /api/recovery-code", summary: "Make a code that signs you in, in place of your last one", access: Person},
		func(ctx context.Context, _ *none) (newRecoveryCode, error) {
			code, err := accounts.RecoveryCode(ctx)
			return newRecoveryCode{code}, err
		})
	serveLink(a, operation{id: "createSignInLink", pattern: "POST /api/signin-links", summary: "Make a link that signs you in on another device"},
		func(ctx context.Context, _ *none) (string, error) { return accounts.SignInLink(ctx) })
}

// serveExport answers with what export writes, as a file to download.
func serveExport(w http.ResponseWriter, r *http.Request, export func(context.Context, io.Writer) error) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Disposition", `attachment; filename="kaopu-export.json"`)
	if err := export(r.Context(), w); err != nil {
		abort(r, err)
	}
}

// serveLink adds an operation, for people only, that answers with the URL of a path.
func serveLink[In any](a *api, op operation, path func(context.Context, *In) (string, error)) {
	op.access, op.replies = Person, []reply{jsonReply[link](http.StatusOK)}
	serve(a, op, func(w http.ResponseWriter, r *http.Request, in *In) error {
		path, err := path(r.Context(), in)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, link{BaseURL(r) + path})
	})
}

func (a *api) addHousehold() {
	a.tag = "Household"
	accounts := a.accounts
	handle(a, operation{id: "createHousehold", pattern: "POST /api/households", summary: "Start a household, and switch to it", access: Person},
		func(ctx context.Context, in *struct{ Body naming }) (Household, error) {
			return accounts.CreateHousehold(ctx, in.Body.Name)
		})
	handle(a, operation{id: "switchHousehold", pattern: "POST /api/households/{id}/switch", summary: "Switch this browser to another of your households", access: Person},
		func(ctx context.Context, in *byID) (none, error) { return none{}, accounts.Switch(ctx, in.ID) })
	handle(a, operation{id: "renameHousehold", pattern: "PATCH /api/household", summary: "Rename the household", access: Person},
		func(ctx context.Context, in *struct{ Body naming }) (none, error) {
			return none{}, accounts.RenameHousehold(ctx, in.Body.Name)
		})
	handle(a, operation{id: "deleteHousehold", pattern: "DELETE /api/household", summary: "Erase the household, with every member's data in it", access: Person},
		func(ctx context.Context, _ *none) (none, error) { return none{}, accounts.DeleteHousehold(ctx) })
	handle(a, operation{id: "leaveHousehold", pattern: "POST /api/household/leave", summary: "Leave the household", access: Person},
		func(ctx context.Context, _ *none) (none, error) { return none{}, accounts.Leave(ctx) })
	serveLink(a, operation{id: "invite", pattern: "POST /api/household/invitations", summary: "Make a link that lets one person join"},
		func(ctx context.Context, in *struct{ Body roleChoice }) (string, error) {
			return accounts.Invite(ctx, in.Body.Role)
		})
	handle(a, operation{id: "listMembers", pattern: "GET /api/household/members", summary: "List the household's members"},
		func(ctx context.Context, _ *none) (memberList, error) {
			members, err := accounts.Members(ctx)
			return memberList{members}, err
		})
	handle(a, operation{id: "setRole", pattern: "PATCH /api/household/members/{id}", summary: "Change a member's role", access: Person},
		func(ctx context.Context, in *struct {
			ID   string `path:"id"`
			Body roleChoice
		}) (none, error) {
			return none{}, accounts.SetRole(ctx, in.ID, in.Body.Role)
		})
	handle(a, operation{id: "removeMember", pattern: "DELETE /api/household/members/{id}", summary: "Remove a member", access: Person},
		func(ctx context.Context, in *struct {
			ID  string   `path:"id"`
			End []string `query:"end" doc:"The ids of their shared preferences that should stop applying. The others become yours."`
		}) (none, error) {
			return none{}, accounts.Remove(ctx, in.ID, in.End...)
		})
}

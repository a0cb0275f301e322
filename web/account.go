package web

import (
	"context"
	"encoding/base64"
	"html/template"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server"
)

// accountForm has the fields of every form about an account or a household.
type accountForm struct {
	ID       string         `json:"id"`
	Name     string         `json:"name"`
	Role     kaopu.Role     `json:"role"`
	Language kaopu.Language `json:"language"`
	Zone     string         `json:"zone"`
	Days     int            `json:"days,omitzero"`
}

func (s *site) mountAccount() {
	a := s.accounts
	for path, change := range map[string]func(context.Context, accountForm) error{
		"household/rename": func(ctx context.Context, in accountForm) error { return a.RenameHousehold(ctx, in.Name) },
		"household/switch": func(ctx context.Context, in accountForm) error { return a.Switch(ctx, in.ID) },
		"household/role":   func(ctx context.Context, in accountForm) error { return a.SetRole(ctx, in.ID, in.Role) },
		"household/remove": func(ctx context.Context, in accountForm) error { return a.Remove(ctx, in.ID) },
		"household/leave":  func(ctx context.Context, _ accountForm) error { return a.Leave(ctx) },
		"household/delete": func(ctx context.Context, _ accountForm) error { return a.DeleteHousehold(ctx) },
		"household/create": func(ctx context.Context, in accountForm) error {
			_, err := a.CreateHousehold(ctx, in.Name)
			return err
		},
		"settings/profile": func(ctx context.Context, in accountForm) error {
			return a.SetProfile(ctx, server.Profile{Name: in.Name, Language: in.Language, Zone: in.Zone})
		},
		"settings/revoke": func(ctx context.Context, in accountForm) error { return a.Revoke(ctx, in.ID) },
		"settings/delete": func(ctx context.Context, _ accountForm) error { return a.DeleteAccount(ctx) },
	} {
		s.post("/"+path, server.Person, func(r *http.Request) (any, error) {
			in, err := Input[accountForm](r)
			if err != nil {
				return nil, err
			}
			return nil, change(r.Context(), in)
		})
	}
	s.grant("/household/invite", "household.invited", true, func(ctx context.Context, in accountForm) (string, error) { return a.Invite(ctx, in.Role) })
	s.grant("/settings/link", "settings.linked", true, func(ctx context.Context, _ accountForm) (string, error) { return a.SignInLink(ctx) })
	s.grant("/settings/token", "settings.tokenMade", false, func(ctx context.Context, in accountForm) (string, error) {
		return a.Token(ctx, in.Name, server.Grant{Life: time.Duration(min(max(in.Days, 0), 3650)) * 24 * time.Hour})
	})
}

// A secret is a link or a token, which is shown once.
type secret struct {
	// Title is a key of words.json.
	Title, Text string
	QR          template.URL
	// Local reports a link that only this machine can open.
	Local bool
}

// grant adds a form that makes a secret.
func (s *site) grant(path, title string, link bool, issue func(context.Context, accountForm) (string, error)) {
	s.form(path, server.Person, func(r *http.Request) (out outcome, err error) {
		in, err := Input[accountForm](r)
		if err != nil {
			return out, err
		}
		shown := secret{Title: title}
		if shown.Text, err = issue(r.Context(), in); err != nil {
			return out, err
		}
		if link {
			shown.Text = server.BaseURL(r) + shown.Text
			shown.Local = onLoopback(shown.Text)
			png, err := server.QRCode(shown.Text)
			if err != nil {
				return out, err
			}
			shown.QR = template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png))
		}
		out.HTML, err = s.own.draw(r.Context(), "secret", shown)
		return out, err
	})
}

func onLoopback(link string) bool {
	u, err := url.Parse(link)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

// An account is what the household and settings pages show.
type account struct {
	server.Me
	credentials []server.Credential
	// Managed reports a person who signed in here, and so can change their account.
	Managed bool
}

func (s *site) account(ctx context.Context) (a account, err error) {
	if a.Me, err = s.accounts.Me(ctx); err != nil {
		return a, err
	}
	a.credentials, err = s.accounts.Credentials(ctx)
	a.Managed = slices.ContainsFunc(a.credentials, func(c server.Credential) bool { return c.Current && c.Kind == server.SessionKind })
	return a, err
}

// Credentials returns those of one kind.
func (a account) Credentials(kind server.CredentialKind) []server.Credential {
	return slices.DeleteFunc(slices.Clone(a.credentials), func(c server.Credential) bool { return c.Kind != kind })
}

// Owner reports that the person can manage the household.
func (a account) Owner() bool { return a.Managed && a.Household.Role == kaopu.RoleOwner }

type householdPage struct {
	account
	Members []server.Member
	Roles   []kaopu.Role
}

func (s *site) householdPage(r *http.Request) (_ any, err error) {
	page := householdPage{Roles: []kaopu.Role{kaopu.RoleMember, kaopu.RoleViewer, kaopu.RoleOwner}}
	if page.account, err = s.account(r.Context()); err != nil {
		return nil, err
	}
	page.Members, err = s.accounts.Members(r.Context())
	return page, err
}

type settingsPage struct {
	account
	Assistants []assistant
	Offline    bool
}

func (s *site) settingsPage(r *http.Request) (_ any, err error) {
	page := settingsPage{Offline: s.app.Model(kaopu.DefaultModel) == nil, Assistants: s.assistants(r.Context())}
	page.account, err = s.account(r.Context())
	return page, err
}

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
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
)

// accountForm has the fields of every form about an account or a household.
type accountForm struct {
	ID       string         `json:"id"`
	Name     string         `json:"name"`
	Role     core.Role      `json:"role"`
	Language kaopu.Language `json:"language"`
	// OtherLanguage is the tag that was typed, when Language is "other".
	OtherLanguage kaopu.Language `json:"otherLanguage"`
	Zone          string         `json:"zone"`
	Days          int            `json:"days,omitzero"`
	// End has an entry for each preference that a removed member shared: its id to
	// end it, or "keep".
	End []string `json:"end,omitempty"`
}

// An accountChange is what one form does.
type accountChange struct {
	// version returns the current version of what the form showed. It is nil if the
	// form acts on an id whose meaning cannot change.
	version func(account, accountForm) string
	apply   func(context.Context, accountForm) error
}

func (s *site) accountChanges() map[string]accountChange {
	a := s.accounts
	household := func(shown account, _ accountForm) string { return shown.HouseholdVersion() }
	households := func(shown account, _ accountForm) string { return shown.HouseholdsVersion() }
	member := func(shown account, in accountForm) string { return shown.MemberVersion(in.ID) }
	profile := func(shown account, _ accountForm) string { return shown.ProfileVersion() }
	return map[string]accountChange{
		"/household/rename": {household, func(ctx context.Context, in accountForm) error { return a.RenameHousehold(ctx, in.Name) }},
		"/household/leave":  {household, func(ctx context.Context, _ accountForm) error { return a.Leave(ctx) }},
		"/household/delete": {household, func(ctx context.Context, _ accountForm) error { return a.DeleteHousehold(ctx) }},
		"/household/role":   {member, func(ctx context.Context, in accountForm) error { return a.SetRole(ctx, in.ID, in.Role) }},
		"/household/remove": {member, func(ctx context.Context, in accountForm) error { return a.Remove(ctx, in.ID, in.End...) }},
		"/household/switch": {nil, func(ctx context.Context, in accountForm) error { return a.Switch(ctx, in.ID) }},
		"/household/create": {households, func(ctx context.Context, in accountForm) error {
			_, err := a.CreateHousehold(ctx, in.Name)
			return err
		}},
		"/settings/profile": {profile, func(ctx context.Context, in accountForm) error {
			if in.Language == "other" {
				in.Language = in.OtherLanguage
			}
			return a.SetProfile(ctx, server.Profile{Name: in.Name, Language: in.Language, Zone: in.Zone})
		}},
		"/settings/revoke": {nil, func(ctx context.Context, in accountForm) error { return a.Revoke(ctx, in.ID) }},
		"/settings/delete": {households, func(ctx context.Context, _ accountForm) error { return a.DeleteAccount(ctx) }},
	}
}

func (s *site) mountAccount() {
	for path, change := range s.accountChanges() {
		s.post(path, server.Person, func(r *http.Request) (any, error) {
			in, err := Input[accountForm](r)
			if err != nil {
				return nil, err
			}
			if change.version != nil {
				current, err := s.account(r.Context())
				if err == nil {
					err = checkVersion(r, change.version(current, in))
				}
				if err != nil {
					return nil, err
				}
			}
			return nil, change.apply(r.Context(), in)
		})
	}
	a := s.accounts
	s.secretForm("/household/invite", "household.invited", true, func(ctx context.Context, in accountForm) (string, error) { return a.Invite(ctx, in.Role) })
	s.secretForm("/settings/link", "settings.linked", true, func(ctx context.Context, _ accountForm) (string, error) { return a.SignInLink(ctx) })
	s.secretForm("/settings/recovery", "settings.recoveryMade", false, func(ctx context.Context, _ accountForm) (string, error) { return a.RecoveryCode(ctx) })
	s.secretForm("/settings/token", "settings.tokenMade", false, func(ctx context.Context, in accountForm) (string, error) {
		return a.Token(ctx, in.Name, server.Grant{Life: time.Duration(min(max(in.Days, 0), 3650)) * 24 * time.Hour})
	})
}

// A secret is a link, a token or a recovery code, which is shown once.
type secret struct {
	// Title is a key of words.json.
	Title, Text string
	QR          template.URL
	// Local reports a link that only this machine can open.
	Local bool
}

// secretForm adds a form that makes a secret and shows it. A link also gets a QR code.
func (s *site) secretForm(path, title string, link bool, issue func(context.Context, accountForm) (string, error)) {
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
	Members []member
	// Managed reports a person who signed in here, and so can change their account.
	Managed bool
	// Alone lists the households that deleting the account would erase, since they have nobody else.
	Alone       []string
	credentials []server.Credential
}

type member struct {
	server.Member
	// Shared lists the preferences that they share with the household.
	Shared []kaopu.Preference
}

func (s *site) account(ctx context.Context) (a account, err error) {
	if a.Me, err = s.accounts.Me(ctx); err != nil {
		return a, err
	}
	if a.credentials, err = s.accounts.Credentials(ctx); err != nil {
		return a, err
	}
	a.Managed = signedInHere(a.credentials)
	for _, household := range a.Households {
		alone, err := s.accounts.Alone(kaopu.WithCaller(ctx, kaopu.Caller{User: a.User, Tenant: household.ID}))
		if err != nil {
			return a, err
		}
		if alone {
			a.Alone = append(a.Alone, household.Name)
		}
	}
	members, err := s.accounts.Members(ctx)
	if err != nil {
		return a, err
	}
	for _, m := range members {
		shared, err := s.accounts.SharedBy(ctx, m.User)
		if err != nil {
			return a, err
		}
		a.Members = append(a.Members, member{m, shared})
	}
	return a, nil
}

// signedInHere reports whether the request came with one of the person's sessions.
func signedInHere(credentials []server.Credential) bool {
	return slices.ContainsFunc(credentials, func(c server.Credential) bool { return c.Current && c.Kind == server.SessionKind })
}

// Credentials returns those of one kind.
func (a account) Credentials(kind server.CredentialKind) []server.Credential {
	return slices.DeleteFunc(slices.Clone(a.credentials), func(c server.Credential) bool { return c.Kind != kind })
}

// Owner reports that the person can manage the household.
func (a account) Owner() bool { return a.Managed && a.Household.Role == kaopu.RoleOwner }

// Shares reports whether the person shares a preference with the household.
func (a account) Shares() bool {
	return slices.ContainsFunc(a.Members, func(m member) bool { return m.User == a.User && len(m.Shared) > 0 })
}

// Roles lists the roles that an owner can give, the usual one first.
func (account) Roles() []core.Role {
	return []core.Role{kaopu.RoleMember, kaopu.RoleViewer, kaopu.RoleOwner}
}

// ProfileVersion changes with the person's name, language or time zone.
func (a account) ProfileVersion() string { return versionOf(a.Profile) }

// HouseholdsVersion changes when the person joins or leaves a household, or is left alone in one.
func (a account) HouseholdsVersion() string { return versionOf(a.Households, a.Alone) }

// HouseholdVersion changes with the household's name, or with who is in it.
func (a account) HouseholdVersion() string {
	shown := []string{a.Household.Name}
	for _, m := range a.Members {
		shown = append(shown, m.User)
	}
	return versionOf(shown)
}

// MemberVersion changes with a member's name, role or shared preferences.
func (a account) MemberVersion(user string) string {
	return versionOf(slices.DeleteFunc(slices.Clone(a.Members), func(m member) bool { return m.User != user }))
}

func (s *site) householdPage(r *http.Request) (any, error) { return s.account(r.Context()) }

type settingsPage struct {
	account
	Assistants []assistant
	Offline    bool
	Model      *modelSettings
}

// OtherLanguage is the person's language, unless it is one that the form lists.
func (p settingsPage) OtherLanguage() kaopu.Language {
	if p.Language == kaopu.Chinese || p.Language == kaopu.English {
		return ""
	}
	return p.Language
}

func (s *site) settingsPage(r *http.Request) (_ any, err error) {
	page := settingsPage{Offline: s.app.Models().For(core.DefaultModel) == nil, Assistants: s.assistants(r.Context())}
	if page.Model, err = s.modelSettings(r.Context()); err != nil {
		return nil, err
	}
	page.account, err = s.account(r.Context())
	return page, err
}

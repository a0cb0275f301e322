package server

import (
	"context"
	"database/sql"
	"embed"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

//go:embed migrations
var migrations embed.FS

// Accounts holds an App's people, households and credentials. A household is a
// tenant, and a user id means the same person in every one.
//
// Its methods act for the caller of their context, with the role that is stored
// for them. Put those that grant or end access behind a [Person] route.
type Accounts struct {
	app  *kaopu.App
	db   kaopu.DB
	open openRequests
}

// OpenAccounts returns an App's accounts. The first call adds their tables, and stores no row.
func OpenAccounts(ctx context.Context, app *kaopu.App) (*Accounts, error) {
	if opened := kaopu.Extensions[*Accounts](app); opened != nil {
		return opened[0], nil
	}
	a := &Accounts{app: app, db: app.DB().Unscoped()}
	a.open = openRequests{accounts: a, requests: map[*openRequest]struct{}{}}
	return a, app.Register(ctx, &kaopu.Tables{Name: "server", Migrations: migrations, Secrets: []string{"server_credentials.secret"}}, &kaopu.Extension{Value: a},
		&kaopu.Job{Name: "expireCredentials", Every: time.Hour, Run: a.expire})
}

// A Profile is what a person says of themselves, in all of their households.
type Profile struct {
	Name     string         `json:"name"`
	Language kaopu.Language `json:"language" required:"false" doc:"A BCP 47 tag. If empty, answers follow the question, and pages the browser."`
	Zone     string         `json:"zone" required:"false" doc:"An IANA time zone. If empty, the browser's, or else the server's."`
}

// Me is the caller's account.
type Me struct {
	User string `json:"user"`
	Profile
	Household Household `json:"household"`
	// Households lists only the current one, unless the caller signed in with a cookie.
	Households []Household `json:"households"`
	Tier       core.Tier   `json:"tier"`
	Debug      bool        `json:"debug"`
	Studio     bool        `json:"studio"`
}

// A Household is a tenant, with the caller's role in it.
type Household struct {
	ID   string    `json:"id"`
	Name string    `json:"name"`
	Role core.Role `json:"role"`
}

// A Member is a person in a household.
type Member struct {
	User string    `json:"user"`
	Name string    `json:"name"`
	Role core.Role `json:"role"`
	Tier core.Tier `json:"tier"`
}

// A membership is one person's place in one household.
type membership struct {
	Household
	profile Profile
	tier    core.Tier
	studio  bool
}

// memberships returns the caller's memberships, oldest first.
func (a *Accounts) memberships(ctx context.Context) ([]membership, error) {
	return kaopu.Select(ctx, a.db, func(rows *sql.Rows, m *membership) error {
		return rows.Scan(&m.ID, &m.Name, &m.studio, &m.Role, &m.tier, &m.profile.Name, &m.profile.Language, &m.profile.Zone)
	}, `SELECT h.tenant, h.name, h.studio, m.role, m.tier, m.name, m.language, m.zone
		FROM server_members m JOIN server_households h ON h.tenant = m.tenant WHERE m.owner = $user ORDER BY m.joined, m.tenant`)
}

// membership returns the caller's membership of their tenant.
func (a *Accounts) membership(ctx context.Context) (membership, error) {
	all, err := a.memberships(ctx)
	for _, m := range all {
		if m.ID == kaopu.CallerOf(ctx).Tenant {
			return m, err
		}
	}
	if err == nil {
		err = refuse(ctx, kaopu.NotFound, "noHousehold")
	}
	return membership{}, err
}

// as returns ctx for a user in a tenant, in the same language.
func as(ctx context.Context, tenant, user string) context.Context {
	return kaopu.WithCaller(ctx, kaopu.Caller{Tenant: tenant, User: user, Language: kaopu.CallerOf(ctx).Language})
}

// write runs fn in a transaction that first locks the row of the caller's household.
func (a *Accounts) write(ctx context.Context, fn func(context.Context, kaopu.Tx) error) error {
	return a.db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		if _, err := tx.Exec(ctx, `UPDATE server_households SET studio = studio WHERE tenant = $tenant`); err != nil {
			return err
		}
		if err := checkGuard(ctx); err != nil {
			return err
		}
		return fn(ctx, tx)
	})
}

// exec runs statements that take no arguments.
func exec(ctx context.Context, tx kaopu.Tx, statements ...string) error {
	for _, statement := range statements {
		if _, err := tx.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// addMember puts the caller in their tenant, unless they are in it.
func addMember(ctx context.Context, tx kaopu.Tx, role core.Role, tier core.Tier, p Profile) error {
	_, err := tx.Exec(ctx, `INSERT INTO server_members VALUES ($tenant, $user, $1, $2, $3, $4, $5, $now) ON CONFLICT DO NOTHING`,
		string(role), string(tier), p.Name, string(p.Language), p.Zone)
	return err
}

// Ensure is for whoever runs the server. It creates c's account and household if
// they do not exist, and returns c as the account stands. A Role, Language or Zone
// that c has is stored. Otherwise a household's first member is its owner, and a
// later one is a member. Tier is stored for a new member only; see [Accounts.SetTier].
func (a *Accounts) Ensure(ctx context.Context, c kaopu.Caller) (kaopu.Caller, error) {
	err := a.write(kaopu.WithCaller(ctx, c), func(ctx context.Context, tx kaopu.Tx) error {
		if err := exec(ctx, tx, `INSERT INTO server_households VALUES ($tenant, $tenant, 1) ON CONFLICT DO NOTHING`); err != nil {
			return err
		}
		members, err := a.Members(ctx)
		if err != nil {
			return err
		}
		role, profile := kaopu.RoleMember, Profile{Name: c.User}
		if len(members) == 0 {
			role = kaopu.RoleOwner
		}
		known, err := a.memberships(ctx)
		if err != nil {
			return err
		}
		if len(known) > 0 {
			profile = known[0].profile
		} else if err := exec(ctx, tx, `DELETE FROM server_credentials WHERE owner = $user`); err != nil { // A former member's devices do not come back in.
			return err
		}
		if c.Language != "" {
			profile.Language = c.Language
		}
		if c.Zone != "" {
			profile.Zone = c.Zone
		}
		if err := addMember(ctx, tx, role, c.Tier, profile); err != nil {
			return err
		}
		if err := storeProfile(ctx, tx, profile); err != nil {
			return err
		}
		if c.Role != "" {
			if err := storeRole(ctx, tx, c.Role); err != nil {
				return err
			}
		}
		m, err := a.membership(ctx)
		c.Role, c.Tier, c.Language, c.Zone = m.Role, m.tier, profile.Language, profile.Zone
		return err
	})
	return c, err
}

// SetTier is for whoever runs the server. It sets the caller's tier in their household.
func (a *Accounts) SetTier(ctx context.Context, tier core.Tier) error {
	return a.write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		_, err := tx.Exec(ctx, `UPDATE server_members SET tier = $1 WHERE tenant = $tenant AND owner = $user`, string(tier))
		return err
	})
}

// Me returns the caller's account. For someone whom only the program's own
// authentication knows, it is made from the caller.
func (a *Accounts) Me(ctx context.Context) (Me, error) {
	c, v := kaopu.CallerOf(ctx), visitOf(ctx)
	me := Me{User: c.User, Profile: Profile{Name: c.User, Language: v.caller.Language, Zone: c.Zone},
		Household: Household{ID: c.Tenant, Name: c.Tenant, Role: c.Role}, Tier: c.Tier, Debug: c.Debug, Studio: v.studio}
	all, err := a.memberships(ctx)
	for _, m := range all {
		if m.ID == c.Tenant {
			me.Profile, me.Household.Name = m.profile, m.Name
		}
		me.Households = append(me.Households, m.Household)
	}
	if v.kind != SessionKind {
		me.Households = []Household{me.Household}
	}
	return me, err
}

// SetProfile replaces the caller's profile.
func (a *Accounts) SetProfile(ctx context.Context, p Profile) (err error) {
	if p.Name, err = cleanName(ctx, p.Name); err != nil {
		return err
	}
	return a.write(ctx, func(ctx context.Context, tx kaopu.Tx) error { return storeProfile(ctx, tx, p) })
}

func storeProfile(ctx context.Context, tx kaopu.Tx, p Profile) error {
	lang, err := parseLanguage(ctx, p.Language)
	if err != nil {
		return err
	}
	if _, err := time.LoadLocation(p.Zone); err != nil {
		return refuse(ctx, kaopu.Invalid, "badZone", p.Zone)
	}
	_, err = tx.Exec(ctx, `UPDATE server_members SET name = $1, language = $2, zone = $3 WHERE owner = $user`, p.Name, string(lang), p.Zone)
	return err
}

const maxName = 60

// cleanName returns a name on one line, with no control characters.
func cleanName(ctx context.Context, name string) (string, error) {
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if name == "" || utf8.RuneCountInString(name) > maxName || !utf8.ValidString(name) {
		return "", refuse(ctx, kaopu.Invalid, "badName", maxName)
	}
	return name, nil
}

// Households lists the households that the caller is in, oldest first.
func (a *Accounts) Households(ctx context.Context) ([]Household, error) {
	all, err := a.memberships(ctx)
	households := make([]Household, len(all))
	for i, m := range all {
		households[i] = m.Household
	}
	return households, err
}

// Empty reports whether nobody has an account, in any household.
func (a *Accounts) Empty(ctx context.Context) (empty bool, err error) {
	err = a.db.QueryRow(ctx, `SELECT NOT EXISTS (SELECT 1 FROM server_members)`).Scan(&empty)
	return empty, err
}

package server

import (
	"context"
	"database/sql"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

const maxHouseholds = 20

// Members lists the caller's household, in the order that they joined.
func (a *Accounts) Members(ctx context.Context) ([]Member, error) {
	return kaopu.Select(ctx, a.db, func(rows *sql.Rows, m *Member) error { return rows.Scan(&m.User, &m.Name, &m.Role, &m.Tier) },
		`SELECT owner, name, role, tier FROM server_members WHERE tenant = $tenant ORDER BY joined, owner`)
}

// CreateHousehold starts a household that the caller owns, and switches to it. It
// gives them no tier and no Studio that they did not have. A viewer cannot do so.
func (a *Accounts) CreateHousehold(ctx context.Context, name string) (h Household, err error) {
	h = Household{ID: newID(), Role: kaopu.RoleOwner}
	if h.Name, err = cleanName(ctx, name); err != nil {
		return h, err
	}
	return h, a.write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		from, err := a.membership(ctx)
		if err != nil {
			return err
		}
		switch all, err := a.memberships(ctx); {
		case err != nil:
			return err
		case from.Role == kaopu.RoleViewer:
			return refuse(ctx, kaopu.Forbidden, "notForViewers")
		case len(all) >= maxHouseholds:
			return refuse(ctx, kaopu.Conflict, "tooMany", maxHouseholds)
		}
		ctx = as(ctx, h.ID, kaopu.CallerOf(ctx).User)
		if _, err := tx.Exec(ctx, `INSERT INTO server_households VALUES ($tenant, $1, $2)`, h.Name, flag(from.studio && from.Role == kaopu.RoleOwner)); err != nil {
			return err
		}
		if err := addMember(ctx, tx, h.Role, from.tier, from.profile); err != nil {
			return err
		}
		return moveSession(ctx, tx)
	})
}

// Switch moves the request's session to another of the caller's households, from
// the next request on. Their other devices and tokens stay where they are.
func (a *Accounts) Switch(ctx context.Context, household string) error {
	if household == "" {
		return refuse(ctx, kaopu.NotFound, "noHousehold")
	}
	return a.write(as(ctx, household, kaopu.CallerOf(ctx).User), func(ctx context.Context, tx kaopu.Tx) error {
		if _, err := a.membership(ctx); err != nil {
			return err
		}
		return moveSession(ctx, tx)
	})
}

func moveSession(ctx context.Context, tx kaopu.Tx) error {
	_, err := tx.Exec(ctx, `UPDATE server_credentials SET tenant = $tenant WHERE owner = $user AND kind = 'session' AND id = $1`, visitOf(ctx).credential)
	return err
}

// asOwner is write, for the household's owners only.
func (a *Accounts) asOwner(ctx context.Context, fn func(context.Context, kaopu.Tx) error) error {
	return a.write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		m, err := a.membership(ctx)
		if err != nil {
			return err
		}
		if m.Role != kaopu.RoleOwner {
			return refuse(ctx, kaopu.Forbidden, "ownersOnly")
		}
		return fn(ctx, tx)
	})
}

// RenameHousehold is for an owner.
func (a *Accounts) RenameHousehold(ctx context.Context, name string) error {
	return a.asOwner(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		name, err := cleanName(ctx, name)
		if err == nil {
			_, err = tx.Exec(ctx, `UPDATE server_households SET name = $1 WHERE tenant = $tenant`, name)
		}
		return err
	})
}

// Invite is for an owner. It returns the path of a link with which one person can
// join within seven days, in that role and at the inviter's tier.
func (a *Accounts) Invite(ctx context.Context, role core.Role) (path string, err error) {
	if err := checkRole(ctx, role); err != nil {
		return "", err
	}
	var key string
	err = a.asOwner(ctx, func(ctx context.Context, tx kaopu.Tx) (err error) {
		key, err = a.issue(ctx, tx, InvitationKind, string(role), Grant{Life: invitationLife})
		return err
	})
	return joinPath + "/" + key, err
}

func checkRole(ctx context.Context, role core.Role) error {
	if roleRanks[role] == 0 {
		return refuse(ctx, kaopu.Invalid, "badRole", role)
	}
	return nil
}

// storeRole sets the caller's role. A former owner's invitations and debug rights lapse.
func storeRole(ctx context.Context, tx kaopu.Tx, role core.Role) error {
	if err := checkRole(ctx, role); err != nil {
		return err
	}
	changed, err := tx.Exec(ctx, `UPDATE server_members SET role = $1 WHERE tenant = $tenant AND owner = $user AND role <> $1`, string(role))
	if changed == 0 || role == kaopu.RoleOwner {
		return err
	}
	return exec(ctx, tx,
		`DELETE FROM server_credentials WHERE tenant = $tenant AND owner = $user AND kind = 'invitation'`,
		`UPDATE server_credentials SET debug = 0 WHERE tenant = $tenant AND owner = $user`)
}

func isLastOwner(members []Member, user string) bool {
	owners := slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return m.Role != kaopu.RoleOwner })
	return len(owners) == 1 && owners[0].User == user
}

// checkNotLastOwner returns nil if user is in the caller's household, and is not its last owner.
func (a *Accounts) checkNotLastOwner(ctx context.Context, user string) error {
	members, err := a.Members(ctx)
	switch {
	case err != nil:
		return err
	case !slices.ContainsFunc(members, func(m Member) bool { return m.User == user }):
		return refuse(ctx, kaopu.NotFound, "noMember")
	case !isLastOwner(members, user):
		return nil
	}
	m, err := a.membership(ctx)
	if err != nil {
		return err
	}
	return refuse(ctx, kaopu.Conflict, "lastOwner", m.Name)
}

// SetRole is for an owner. A household always keeps one.
func (a *Accounts) SetRole(ctx context.Context, user string, role core.Role) error {
	return a.asOwner(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		if err := a.checkNotLastOwner(ctx, user); err != nil && (role != kaopu.RoleOwner || kaopu.CodeOf(err) != kaopu.Conflict) {
			return err
		}
		return storeRole(as(ctx, kaopu.CallerOf(ctx).Tenant, user), tx, role)
	})
}

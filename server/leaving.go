package server

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
)

// A writer runs a function in a transaction: [Accounts.write], or [Accounts.asOwner].
type writer func(context.Context, func(context.Context, kaopu.Tx) error) error

// SharedBy lists the preferences that a member shares with the caller's household.
func (a *Accounts) SharedBy(ctx context.Context, user string) ([]kaopu.Preference, error) {
	preferences, err := a.app.Preferences(as(ctx, kaopu.CallerOf(ctx).Tenant, user), "")
	return slices.DeleteFunc(preferences, func(p kaopu.Preference) bool { return !p.Mine || !p.Shared }), err
}

// Remove is for an owner. It does to a member what [Accounts.Leave] does. The
// preferences that the member shared become the caller's, except those whose ids
// are in end, which stop applying to the household.
func (a *Accounts) Remove(ctx context.Context, user string, end ...string) error {
	return a.remove(ctx, a.asOwner, user, end)
}

// Leave ends the caller's membership, unless they are the last owner. Their runs
// stop, their tokens and feeds are revoked, and the preferences that they shared pass
// to an owner. Their browsers move to another of their households, if they have one.
// Nothing is erased.
func (a *Accounts) Leave(ctx context.Context) error {
	return a.remove(ctx, a.write, kaopu.CallerOf(ctx).User, nil)
}

func (a *Accounts) remove(ctx context.Context, write writer, user string, end []string) error {
	tenant := kaopu.CallerOf(ctx).Tenant
	err := write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		if err := a.checkNotLastOwner(ctx, user); err != nil {
			return err
		}
		return endMembership(as(ctx, tenant, user), tx)
	})
	if err != nil {
		return err
	}
	return a.handOver(afterAccess(ctx), user, end)
}

// handOver stops the runs of a user who is no longer a member, and passes the
// preferences that they shared to an owner: the caller if they are one, and otherwise
// the one who joined first. Those in end become private instead.
func (a *Accounts) handOver(ctx context.Context, user string, end []string) error {
	caller := kaopu.CallerOf(ctx)
	members, err := a.Members(ctx)
	if err != nil {
		return err
	}
	var handover admin.Handover
	for _, m := range members {
		if m.Role == kaopu.RoleOwner && (handover.To == "" || m.User == caller.User) {
			handover.To = m.User
		}
	}
	shared, err := a.SharedBy(ctx, user)
	if err != nil {
		return err
	}
	for _, p := range shared {
		if handover.To != "" && !slices.Contains(end, p.ID) {
			handover.Preferences = append(handover.Preferences, p.ID)
		}
	}
	return admin.Leave(as(ctx, caller.Tenant, user), a.app, handover)
}

// endMembership ends all of the caller's access to their tenant. Their sessions and
// recovery code move to another of their households. If they have none, those stay
// behind as a former member's.
func endMembership(ctx context.Context, tx kaopu.Tx) error {
	return exec(ctx, tx,
		`DELETE FROM server_members WHERE tenant = $tenant AND owner = $user`,
		`UPDATE server_credentials
			SET tenant = coalesce((SELECT m.tenant FROM server_members m WHERE m.owner = $user ORDER BY m.joined LIMIT 1), tenant)
			WHERE tenant = $tenant AND owner = $user AND `+personal,
		`DELETE FROM server_credentials WHERE tenant = $tenant AND owner = $user AND NOT `+personal)
}

// Erase ends the caller's membership, if they have one, and deletes their own data
// in the household. The preferences that they shared pass to an owner. It refuses to
// leave other members without an owner.
func (a *Accounts) Erase(ctx context.Context) error {
	user := kaopu.CallerOf(ctx).User
	err := a.write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		members, err := a.Members(ctx)
		if err != nil {
			return err
		}
		if len(members) > 1 && isLastOwner(members, user) {
			return a.checkNotLastOwner(ctx, user)
		}
		return endMembership(ctx, tx)
	})
	if err != nil {
		return err
	}
	ctx = afterAccess(ctx)
	if err := a.handOver(ctx, user, nil); err != nil {
		return err
	}
	return admin.EraseUser(ctx, a.app)
}

// DeleteHousehold is [Accounts.EraseHousehold], for an owner.
func (a *Accounts) DeleteHousehold(ctx context.Context) error {
	return a.eraseHousehold(ctx, a.asOwner)
}

// EraseHousehold is for whoever runs the server. It ends every membership of the
// caller's household, and deletes all that is in it.
func (a *Accounts) EraseHousehold(ctx context.Context) error { return a.eraseHousehold(ctx, a.write) }

func (a *Accounts) eraseHousehold(ctx context.Context, write writer) error {
	err := write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		members, err := a.Members(ctx)
		for _, m := range members {
			if err := endMembership(as(ctx, kaopu.CallerOf(ctx).Tenant, m.User), tx); err != nil {
				return err
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return admin.EraseTenant(afterAccess(ctx), a.app)
}

// holdings returns the caller's memberships, and the tenants that they are not in
// but still own data in.
func (a *Accounts) holdings(ctx context.Context) (current []membership, left []string, err error) {
	if current, err = a.memberships(ctx); err != nil {
		return nil, nil, err
	}
	left, err = admin.Tenants(ctx, a.app)
	return current, slices.DeleteFunc(left, func(tenant string) bool {
		return slices.ContainsFunc(current, func(m membership) bool { return m.ID == tenant })
	}), err
}

// Alone reports whether the caller's household is theirs alone: it has no other member, and holds no data of
// someone who has left it or who uses it from the command line without an account.
func (a *Accounts) Alone(ctx context.Context) (bool, error) {
	user := kaopu.CallerOf(ctx).User
	members, err := a.Members(ctx)
	if err != nil || slices.ContainsFunc(members, func(m Member) bool { return m.User != user }) {
		return false, err
	}
	owners, err := admin.Owners(ctx, a.app)
	return err == nil && !slices.ContainsFunc(owners, func(owner string) bool { return owner != user }), err
}

// DeleteAccount erases the caller's own data in every household that they are in or
// have left, and the whole of each in which they are [Accounts.Alone]. It refuses, and
// erases nothing, if that would leave other members without an owner.
func (a *Accounts) DeleteAccount(ctx context.Context) error {
	ctx = afterAccess(ctx)
	current, left, err := a.holdings(ctx)
	if err != nil {
		return err
	}
	user := kaopu.CallerOf(ctx).User
	tenants := left
	for _, m := range current {
		members, err := a.Members(as(ctx, m.ID, user))
		if err != nil {
			return err
		}
		if len(members) > 1 && isLastOwner(members, user) {
			return refuse(ctx, kaopu.Conflict, "lastOwner", m.Name)
		}
		tenants = append(tenants, m.ID)
	}
	// The session outlasts all but the last of these, so the person can try again after a failure.
	for _, tenant := range tenants {
		ctx, erase := as(ctx, tenant, user), a.Erase
		alone, err := a.Alone(ctx)
		if err != nil {
			return err
		} else if alone {
			erase = a.EraseHousehold
		}
		if err := erase(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Export writes everything that [Accounts.DeleteAccount] would erase, as a JSON object
// with "user" and "households". Each household is as [admin.Export] writes it, except
// that one which the caller has left holds only their own data.
func (a *Accounts) Export(ctx context.Context, w io.Writer) error {
	current, left, err := a.holdings(ctx)
	if err != nil {
		return err
	}
	user := kaopu.CallerOf(ctx).User
	quoted, err := json.Marshal(user, jsonOptions)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, `{"user": %s, "households": [`, quoted); err != nil {
		return err
	}
	var tenants []string
	for _, m := range current {
		tenants = append(tenants, m.ID)
	}
	separator := "\n"
	for _, tenant := range append(tenants, left...) {
		export := admin.Export
		if slices.Contains(left, tenant) {
			export = admin.ExportOwn
		}
		if _, err := io.WriteString(w, separator); err != nil {
			return err
		}
		if err := export(as(ctx, tenant, user), a.app, w); err != nil {
			return err
		}
		separator = ","
	}
	_, err = io.WriteString(w, "]}\n")
	return err
}

package server

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
)

// SharedBy lists the preferences that a member shares with the caller's household.
func (a *Accounts) SharedBy(ctx context.Context, user string) ([]kaopu.Preference, error) {
	preferences, err := a.app.Preferences(as(ctx, kaopu.CallerOf(ctx).Tenant, user), "")
	return slices.DeleteFunc(preferences, func(p kaopu.Preference) bool { return !p.Mine || !p.Shared }), err
}

// Remove is for an owner. It does to a member what [Accounts.Leave] does.
func (a *Accounts) Remove(ctx context.Context, user string) error {
	return a.dismiss(ctx, user, a.asOwner)
}

// Leave ends the caller's membership, unless they are the last owner. Their runs
// stop, their tokens and feeds are revoked, and their preferences are no longer
// shared. Their browsers move to another of their households, or are signed out.
// Nothing is erased.
func (a *Accounts) Leave(ctx context.Context) error {
	return a.dismiss(ctx, kaopu.CallerOf(ctx).User, a.write)
}

func (a *Accounts) dismiss(ctx context.Context, user string, write func(context.Context, func(context.Context, kaopu.Tx) error) error) error {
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
	return admin.Leave(as(context.WithoutCancel(ctx), tenant, user), a.app, admin.Handover{})
}

// endMembership ends all of the caller's access to their tenant.
func endMembership(ctx context.Context, tx kaopu.Tx) error {
	return exec(ctx, tx,
		`DELETE FROM server_members WHERE tenant = $tenant AND owner = $user`,
		`UPDATE server_credentials
			SET tenant = coalesce((SELECT m.tenant FROM server_members m WHERE m.owner = $user ORDER BY m.joined LIMIT 1), tenant)
			WHERE tenant = $tenant AND owner = $user AND `+personal,
		`DELETE FROM server_credentials WHERE tenant = $tenant AND owner = $user`)
}

// Erase ends the caller's membership, if they have one, and deletes their own data
// in the household. It refuses to leave other members without an owner.
func (a *Accounts) Erase(ctx context.Context) error {
	err := a.write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		members, err := a.Members(ctx)
		if user := kaopu.CallerOf(ctx).User; len(members) > 1 && isLastOwner(members, user) {
			return a.checkNotLastOwner(ctx, user)
		}
		if err != nil {
			return err
		}
		return endMembership(ctx, tx)
	})
	if err != nil {
		return err
	}
	return admin.EraseUser(context.WithoutCancel(ctx), a.app)
}

// DeleteHousehold is [Accounts.EraseHousehold], for an owner.
func (a *Accounts) DeleteHousehold(ctx context.Context) error {
	return a.eraseHousehold(ctx, a.asOwner)
}

// EraseHousehold is for whoever runs the server. It ends every membership of the
// caller's household, and deletes all that is in it.
func (a *Accounts) EraseHousehold(ctx context.Context) error { return a.eraseHousehold(ctx, a.write) }

func (a *Accounts) eraseHousehold(ctx context.Context, write func(context.Context, func(context.Context, kaopu.Tx) error) error) error {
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
	return admin.EraseTenant(context.WithoutCancel(ctx), a.app)
}

// DeleteAccount erases the caller's own data in each of their households, and the
// whole of each that has no other member. It refuses, and erases nothing, if that
// would leave other members without an owner.
func (a *Accounts) DeleteAccount(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	all, err := a.memberships(ctx)
	if err != nil {
		return err
	}
	erase := make([]func(context.Context) error, len(all))
	user := kaopu.CallerOf(ctx).User
	for i, m := range all {
		members, err := a.Members(as(ctx, m.ID, user))
		if err != nil {
			return err
		}
		if erase[i] = a.Erase; len(members) == 1 {
			erase[i] = a.EraseHousehold
		} else if isLastOwner(members, user) {
			return refuse(ctx, kaopu.Conflict, "lastOwner", m.Name)
		}
	}
	for i, m := range all {
		if err := erase[i](as(ctx, m.ID, user)); err != nil {
			return err
		}
	}
	return nil
}

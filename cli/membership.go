package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
)

// defaultUser is who a command acts for without --user.
const defaultUser = "me"

// newcomer returns the members of --tenant, and whether --user would be new among them.
func (s *session) newcomer(ctx context.Context) (members []server.Member, isNew bool, err error) {
	members, err = s.accounts.Members(ctx)
	return members, !slices.ContainsFunc(members, func(m server.Member) bool { return m.User == s.user }), err
}

// checkMember refuses a --user who is not in --tenant, if that is likely to be a slip:
// the household has several members, or --tenant is missing and the user has another
// household. Anyone else is created on first use.
func (s *session) checkMember(ctx context.Context) error {
	members, isNew, err := s.newcomer(ctx)
	if err != nil || !isNew || len(members) == 0 {
		return err
	}
	households, err := s.accounts.Households(ctx)
	if err != nil {
		return err
	}
	var ids []string
	hint := "Its members are "
	switch {
	case len(households) > 0 && !s.flags.Changed("tenant"):
		hint = "Name one of their own households with --tenant: "
		for _, h := range households {
			ids = append(ids, h.ID)
		}
	case len(members) > 1:
		for _, m := range members[:min(len(members), 10)] {
			ids = append(ids, m.User)
		}
	default:
		return nil
	}
	return fmt.Errorf("%q is not in the household %q. %s%s.\nTo add them, run: %s",
		s.user, s.tenant, hint, strings.Join(ids, ", "), s.commandLine("signin", "--role", "member"))
}

// asMember is [session.withApp] for a command that acts inside a household. Without
// --user it acts for whoever runs the server, who needs no account.
func (s *session) asMember(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return s.withApp(func(ctx context.Context, args []string) error {
		if s.flags.Changed("user") {
			if err := s.checkMember(ctx); err != nil {
				return err
			}
		}
		return run(ctx, args)
	})
}

// ensureAccount creates the caller's account on first use, and stores what the flags
// say of it. An empty role keeps the one that it has. Naming a role is how a script
// says that it means to add someone.
func (s *session) ensureAccount(ctx context.Context, role core.Role) error {
	if role == "" {
		if err := s.checkMember(ctx); err != nil {
			return err
		}
	}
	members, isNew, err := s.newcomer(ctx)
	if err != nil {
		return err
	}
	caller := kaopu.CallerOf(ctx)
	if len(members) == 0 && role != "" && role != kaopu.RoleOwner && s.user != defaultUser {
		// A household always has an owner.
		if _, err := s.accounts.Ensure(ctx, kaopu.Caller{User: defaultUser, Tenant: caller.Tenant}); err != nil {
			return err
		}
	}
	caller.Role = role
	if caller, err = s.accounts.Ensure(ctx, caller); err != nil {
		return err
	}
	if isNew && len(members) > 0 {
		fmt.Fprintln(s.err, words.In(s.language(""), "added", s.user, s.tenant, caller.Role))
	}
	if s.tier == "" {
		return nil
	}
	return s.accounts.SetTier(ctx, kaopu.CallerOf(ctx).Tier)
}

// serveAccount returns the context of the account that serve prints a link for, or
// false if there is none. It creates one only where nobody has an account, and changes
// none, so that a restart never undoes a demotion, a removal or a deletion.
func (s *session) serveAccount(ctx context.Context) (_ context.Context, found bool, _ error) {
	empty, err := s.accounts.Empty(ctx)
	if err != nil {
		return ctx, false, err
	}
	if empty {
		return ctx, true, s.ensureAccount(ctx, "")
	}
	households, err := s.accounts.Households(ctx)
	if err != nil || len(households) == 0 {
		return ctx, false, err
	}
	if slices.ContainsFunc(households, func(h server.Household) bool { return h.ID == s.tenant }) {
		return ctx, true, nil
	}
	caller := kaopu.CallerOf(ctx)
	s.tenant, caller.Tenant = households[0].ID, households[0].ID
	return kaopu.WithCaller(ctx, caller), true, nil
}

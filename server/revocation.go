package server

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// recheckInterval is how often a replica checks the credentials of its open requests.
const recheckInterval = time.Second

// An admission is the access that a request had when it began.
type admission struct {
	// secret is the credential's secret, as it is stored.
	secret, tenant string
	role           core.Role
	debug          bool
}

var roleRanks = map[core.Role]int{kaopu.RoleViewer: 1, kaopu.RoleMember: 2, kaopu.RoleOwner: 3}

// covers reports whether a, for the same credential, allows all that earlier did.
func (a admission) covers(earlier admission) bool {
	return a.tenant == earlier.tenant && roleRanks[a.role] >= roleRanks[earlier.role] && (a.debug || !earlier.debug)
}

// revoked returns those admissions that no longer hold: the credential has gone, or
// its owner has left the household or has fewer rights there.
func (a *Accounts) revoked(ctx context.Context, admissions ...admission) (revoked []admission, _ error) {
	for batch := range slices.Chunk(admissions, 500) {
		marks, secrets := make([]string, len(batch)), make([]any, len(batch))
		for i, earlier := range batch {
			marks[i], secrets[i] = fmt.Sprintf("$%d", i+1), earlier.secret
		}
		// Statements are cached by their text, so batches are padded to a few sizes.
		for len(marks)&(len(marks)-1) != 0 {
			marks, secrets = append(marks, fmt.Sprintf("$%d", len(marks)+1)), append(secrets, "")
		}
		current, err := kaopu.Select(ctx, a.db, func(rows *sql.Rows, now *admission) error {
			return rows.Scan(&now.secret, &now.tenant, &now.role, &now.debug)
		}, `SELECT c.secret, m.tenant, m.role, c.debug FROM server_credentials c JOIN server_members m ON m.owner = c.owner
			WHERE c.secret IN (`+strings.Join(marks, ", ")+`) AND `+live, secrets...)
		if err != nil {
			return nil, err
		}
		for _, earlier := range batch {
			if !slices.ContainsFunc(current, func(now admission) bool { return now.secret == earlier.secret && now.covers(earlier) }) {
				revoked = append(revoked, earlier)
			}
		}
	}
	return revoked, nil
}

// whileAdmitted returns a context that ends when the request's admission is revoked,
// and in which each write first checks the admission, inside its own transaction.
// Call done when the request is over.
func (a *Accounts) whileAdmitted(ctx context.Context) (_ context.Context, done func()) {
	v := visitOf(ctx)
	if v.kind == "" { // The program's own authentication has no credential here.
		return ctx, func() {}
	}
	admitted := admission{secret: v.stored, tenant: v.caller.Tenant, role: v.caller.Role, debug: v.caller.Debug && v.kind == TokenKind}
	ended := func() error { return accessEnded{refuse(ctx, kaopu.Forbidden, "accessEnded")} }
	guarded := withGuard(ctx, func(ctx context.Context) error {
		revoked, err := a.revoked(ctx, admitted)
		if len(revoked) > 0 {
			return ended()
		}
		return err
	})
	watched, cancel := context.WithCancelCause(guarded)
	request := &openRequest{admitted, func() { cancel(ended()) }}
	a.open.add(request)
	return watched, func() {
		a.open.remove(request)
		cancel(nil)
	}
}

type guardKey struct{}

// withGuard is [kaopu.WithGuard], which also covers changes to accounts. The runtime
// does not guard those, since they span tenants.
func withGuard(ctx context.Context, guard func(context.Context) error) context.Context {
	return context.WithValue(kaopu.WithGuard(ctx, guard), guardKey{}, guard)
}

func checkGuard(ctx context.Context) error {
	if guard, _ := ctx.Value(guardKey{}).(func(context.Context) error); guard != nil {
		return guard(ctx)
	}
	return nil
}

// afterAccess returns the context for the rest of a request that ends its own access,
// such as by leaving a household. Its remaining writes must still go through.
func afterAccess(ctx context.Context) context.Context {
	return withGuard(context.WithoutCancel(ctx), nil)
}

// accessEnded is the cause with which a revoked request's context ends.
type accessEnded struct{ error }

func (e accessEnded) Unwrap() error { return e.error }

// revocation returns why a request lost its access, or nil if it has not.
func revocation(ctx context.Context) error {
	if cause, ok := errors.AsType[accessEnded](context.Cause(ctx)); ok {
		return cause
	}
	return nil
}

type openRequest struct {
	admission
	end func()
}

// openRequests holds this replica's requests that came with a credential. It asks the
// database about all of them together, and only while there are some.
type openRequests struct {
	accounts *Accounts

	mu       sync.Mutex
	requests map[*openRequest]struct{}
	// scheduled reports that a recheck is due.
	scheduled bool
}

func (o *openRequests) add(request *openRequest) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.requests[request] = struct{}{}
	if !o.scheduled {
		o.scheduled = true
		time.AfterFunc(recheckInterval, o.recheck)
	}
}

func (o *openRequests) remove(request *openRequest) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.requests, request)
}

func (o *openRequests) recheck() {
	o.endRevoked()
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.scheduled = len(o.requests) > 0; o.scheduled {
		time.AfterFunc(recheckInterval, o.recheck)
	}
}

// endRevoked ends the requests whose admission no longer holds.
func (o *openRequests) endRevoked() {
	byAdmission := map[admission][]*openRequest{}
	o.mu.Lock()
	for request := range o.requests {
		byAdmission[request.admission] = append(byAdmission[request.admission], request)
	}
	o.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	revoked, err := o.accounts.revoked(ctx, slices.Collect(maps.Keys(byAdmission))...)
	if err != nil {
		o.accounts.app.Logger().Warn("cannot recheck the credentials of open requests", "error", err)
	}
	for _, admitted := range revoked {
		for _, request := range byAdmission[admitted] {
			request.end()
		}
	}
}

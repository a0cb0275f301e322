package server

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
)

// A CredentialKind says what a secret is for. It works for nothing else.
type CredentialKind string

// The kinds that [Accounts.Credentials] lists.
const (
	TokenKind      CredentialKind = "token"
	SessionKind    CredentialKind = "session"
	CapabilityKind CredentialKind = "capability"
	InvitationKind CredentialKind = "invitation"
	RecoveryKind   CredentialKind = "recovery"
)

const linkKind CredentialKind = "link"

const (
	day            = 24 * time.Hour
	linkLife       = time.Hour
	invitationLife = 7 * day
	// sessionLife starts again when a session is used in its second half.
	sessionLife = 90 * day
	// maxCredentials is how many of one kind a member can make through the server.
	maxCredentials = 100
)

// A Credential describes a secret, and never holds it.
type Credential struct {
	ID   string         `json:"id"`
	Kind CredentialKind `json:"kind" enum:"token,session,capability,invitation,recovery"`
	// Name is a token's name, a session's device, a capability's pattern or an invitation's role.
	Name    string    `json:"name"`
	Debug   bool      `json:"debug,omitzero"`
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires,omitzero"`
	// Current marks the one that this request came with.
	Current bool `json:"current,omitzero"`
}

// A Grant is what a token allows beyond its account.
type Grant struct {
	// Debug shows tool calls. Only someone who has Debug or Studio can grant it.
	Debug bool
	// Life is how long it lasts. Zero means until it is revoked.
	Life time.Duration
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

// storedForm returns a secret as the database has it. Secrets have 130 random bits,
// so a fast hash is enough.
func storedForm(kind CredentialKind, secret string) string {
	if kind == CapabilityKind {
		return secret
	}
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// issue stores a new credential of the caller, and returns its secret.
func (a *Accounts) issue(ctx context.Context, tx kaopu.Tx, kind CredentialKind, name string, grant Grant) (string, error) {
	if _, err := a.membership(ctx); err != nil {
		return "", err
	}
	if visitOf(ctx).server != nil {
		var n int
		if err := a.db.QueryRow(ctx, `SELECT count(*) FROM server_credentials WHERE tenant = $tenant AND owner = $user AND kind = $1 AND `+live, string(kind)).Scan(&n); err != nil {
			return "", err
		}
		if n >= maxCredentials {
			return "", refuse(ctx, kaopu.Conflict, "tooMany", maxCredentials)
		}
	}
	secret := strings.ToLower(rand.Text())
	if kind == TokenKind {
		secret = "kaopu_" + secret // The prefix lets people and secret scanners recognise a token.
	}
	return secret, insertCredential(ctx, tx, kind, secret, name, grant)
}

// insertCredential stores a credential of the caller.
func insertCredential(ctx context.Context, tx kaopu.Tx, kind CredentialKind, secret, name string, grant Grant) error {
	var expires int64
	if grant.Life != 0 {
		expires = time.Now().Add(grant.Life).UnixMilli()
	}
	_, err := tx.Exec(ctx, `INSERT INTO server_credentials VALUES ($1, $2, $tenant, $user, $3, $4, $5, $now, $6, $7)`,
		storedForm(kind, secret), newID(), string(kind), name, flag(grant.Debug), expires, visitOf(ctx).credential)
	return err
}

// live is the SQL condition for a credential that has not expired.
const live = `(expires = 0 OR expires > $now)`

// Token returns a new token that acts for the caller in their household only.
func (a *Accounts) Token(ctx context.Context, name string, grant Grant) (token string, err error) {
	if name, err = cleanName(ctx, name); err != nil {
		return "", err
	}
	if grant.Debug && !kaopu.CallerOf(ctx).Debug && !visitOf(ctx).studio {
		return "", refuse(ctx, kaopu.Forbidden, "noStudio")
	}
	err = a.write(ctx, func(ctx context.Context, tx kaopu.Tx) (err error) {
		token, err = a.issue(ctx, tx, TokenKind, name, grant)
		return err
	})
	return token, err
}

// SignInLink returns the path of a link that signs a browser in as the caller,
// once and within an hour.
func (a *Accounts) SignInLink(ctx context.Context) (path string, err error) {
	var key string
	err = a.write(ctx, func(ctx context.Context, tx kaopu.Tx) (err error) {
		key, err = a.issue(ctx, tx, linkKind, "", Grant{Life: linkLife})
		return err
	})
	return signInPath + "/" + key, err
}

func isCapabilityPattern(pattern string) bool {
	return strings.HasPrefix(pattern, "GET /") && strings.Contains(pattern, "{key}") && strings.Count(pattern, "{") == 1
}

// Capability returns the caller's path to the [Capability] route with that pattern.
// It stays the same until it is revoked. The caller needs an account: one whom the
// program authenticates gets it from [Accounts.Ensure].
func (a *Accounts) Capability(ctx context.Context, pattern string) (path string, err error) {
	if !isCapabilityPattern(pattern) {
		return "", fmt.Errorf("%q is not the pattern of a capability", pattern)
	}
	var key string
	read := func(ctx context.Context) error {
		return a.db.QueryRow(ctx, `SELECT secret FROM server_credentials WHERE tenant = $tenant AND owner = $user AND kind = 'capability' AND name = $1`, pattern).Scan(&key)
	}
	if err = read(ctx); errors.Is(err, sql.ErrNoRows) {
		err = a.write(ctx, func(ctx context.Context, tx kaopu.Tx) (err error) {
			if err = read(ctx); errors.Is(err, sql.ErrNoRows) {
				key, err = a.issue(ctx, tx, CapabilityKind, pattern, Grant{})
			}
			return err
		})
	}
	return strings.Replace(strings.TrimPrefix(pattern, "GET "), "{key}", key, 1), err
}

// personal is the SQL condition for credentials that belong to a person and follow
// them from one household to another.
const personal = `kind IN ('session', 'recovery')`

// ownCredentials is the SQL condition for those that the caller can list and revoke.
const ownCredentials = `owner = $user AND (tenant = $tenant OR ` + personal + `)`

// Credentials lists the caller's sessions and recovery code, and their tokens, capabilities and open
// invitations in this household, oldest first.
func (a *Accounts) Credentials(ctx context.Context) ([]Credential, error) {
	return kaopu.Select(ctx, a.db, func(rows *sql.Rows, c *Credential) error {
		var created, expires int64
		err := rows.Scan(&c.ID, &c.Kind, &c.Name, &c.Debug, &created, &expires)
		if c.Created, c.Current = time.UnixMilli(created).UTC(), c.ID == visitOf(ctx).credential; expires != 0 {
			c.Expires = time.UnixMilli(expires).UTC()
		}
		return err
	}, `SELECT id, kind, name, debug, created, expires FROM server_credentials WHERE `+ownCredentials+` AND kind <> 'link' AND `+live+` ORDER BY created, id`)
}

// Revoke ends one of the caller's credentials. New requests are refused at once, and
// open ones end within a second on every replica. Revoking a device also ends the
// unused sign-in links and invitations that it made.
func (a *Accounts) Revoke(ctx context.Context, id string) error {
	err := a.write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		n, err := tx.Exec(ctx, `DELETE FROM server_credentials WHERE `+ownCredentials+` AND id = $1`, id)
		if err != nil {
			return err
		}
		if n == 0 {
			return refuse(ctx, kaopu.NotFound, "noSuchCredential")
		}
		_, err = tx.Exec(ctx, `DELETE FROM server_credentials WHERE owner = $user AND issuer = $1 AND kind IN ('link', 'invitation')`, id)
		return err
	})
	if err == nil {
		a.open.endRevoked()
	}
	return err
}

// A liveCredential is a credential that has not expired, with the account that it belongs to.
type liveCredential struct {
	identity
	name    string
	expires int64
	// holder and household are names.
	holder    string
	household string
}

// find looks up a secret. Nothing is cached, so a change takes effect at once.
func (a *Accounts) find(ctx context.Context, kind CredentialKind, secret string) (liveCredential, error) {
	h := liveCredential{identity: identity{kind: kind, stored: storedForm(kind, secret)}}
	c := &h.caller
	err := a.db.QueryRow(ctx, `SELECT c.id, c.name, c.debug, c.expires, c.tenant, c.owner, coalesce(m.role, ''), coalesce(m.tier, ''),
			coalesce(m.name, ''), coalesce(m.language, ''), coalesce(m.zone, ''), h.name, h.studio
		FROM server_credentials c JOIN server_households h ON h.tenant = c.tenant LEFT JOIN server_members m ON m.tenant = c.tenant AND m.owner = c.owner
		WHERE c.secret = $1 AND c.kind = $2 AND (m.owner IS NOT NULL OR `+personal+`) AND `+live, h.stored, string(kind)).Scan(
		&h.credential, &h.name, &c.Debug, &h.expires, &c.Tenant, &c.User, &c.Role, &c.Tier, &h.holder, &c.Language, &c.Zone, &h.household, &h.studio)
	if errors.Is(err, sql.ErrNoRows) {
		return h, refuse(ctx, Unauthorized, "badCredential")
	}
	if err != nil {
		return h, a.unreachable(ctx, err)
	}
	h.former = c.Role == ""
	h.studio = h.studio && kind == SessionKind && c.Role == kaopu.RoleOwner
	return h, nil
}

// unreachable logs why the database failed, and returns an error that clients retry.
func (a *Accounts) unreachable(ctx context.Context, cause error) error {
	if !errors.Is(cause, context.Canceled) {
		a.app.Logger().Error("the database does not answer", "error", cause)
	}
	return refuse(ctx, kaopu.Unavailable, "noDatabase")
}

// identify returns whose secret this is. A capability must be for pattern.
func (a *Accounts) identify(ctx context.Context, kind CredentialKind, secret, pattern string) (identity, error) {
	h, err := a.find(ctx, kind, secret)
	switch {
	case err != nil:
		return identity{}, err
	case kind == CapabilityKind && h.name != pattern:
		return identity{}, refuse(ctx, Unauthorized, "badCredential")
	case kind == SessionKind && time.Until(time.UnixMilli(h.expires)) < sessionLife/2:
		err = a.db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
			_, err := tx.Exec(ctx, `UPDATE server_credentials SET expires = $1 WHERE secret = $2`, time.Now().Add(sessionLife).UnixMilli(), h.stored)
			return err
		})
	}
	return h.identity, err
}

func (a *Accounts) expire(ctx context.Context) error {
	return a.db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		return exec(ctx, tx, `DELETE FROM server_credentials WHERE NOT `+live)
	})
}

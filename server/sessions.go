package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A signInAttempt is one browser's try at getting a session.
type signInAttempt struct {
	// current is the session that the browser has now, if any.
	current identity
	device  string
	// session is the secret of the session that it would get.
	session string
}

// nonceLength is the length of [rand.Text], which makes the nonce of a [Screen].
const nonceLength = 26

// sessionSecret derives a session's secret from the key that opens it and the nonce
// of the page that sent it. Sending that page's form again therefore leads to the
// same session, while someone who has only the key cannot reach it.
func sessionSecret(key, nonce string) string {
	if len(nonce) < nonceLength {
		nonce = rand.Text()
	}
	sum := sha256.Sum256([]byte(key + " " + nonce))
	return hex.EncodeToString(sum[:])
}

// startSession gives the caller the attempt's session, in place of the browser's current one.
func startSession(ctx context.Context, tx kaopu.Tx, attempt signInAttempt) error {
	if err := endSession(ctx, tx, attempt.current); err != nil {
		return err
	}
	return insertCredential(ctx, tx, SessionKind, attempt.session, attempt.device, Grant{Life: sessionLife})
}

// endSession deletes a session and its unused sign-in links. Its invitations stay.
func endSession(ctx context.Context, tx kaopu.Tx, session identity) error {
	_, err := tx.Exec(ctx, `DELETE FROM server_credentials WHERE owner = $1 AND (id = $2 OR issuer = $2 AND kind = 'link')`,
		session.caller.User, session.credential)
	return err
}

// useUp deletes a credential that works once. Of several who try, one succeeds.
func useUp(ctx context.Context, tx kaopu.Tx, c liveCredential) error {
	n, err := tx.Exec(ctx, `DELETE FROM server_credentials WHERE secret = $1`, c.stored)
	if err == nil && n == 0 {
		err = refuse(ctx, Unauthorized, "badCredential")
	}
	return err
}

// signIn starts a session for the owner of a sign-in link, which it uses up, or of a recovery code.
func (a *Accounts) signIn(ctx context.Context, kind CredentialKind, key string, attempt signInAttempt) error {
	c, err := a.find(ctx, kind, key)
	if err != nil {
		return err
	}
	return a.write(as(ctx, c.caller.Tenant, c.caller.User), func(ctx context.Context, tx kaopu.Tx) error {
		if _, err := a.find(ctx, kind, key); err != nil { // It may have been revoked meanwhile.
			return err
		}
		if kind == linkKind {
			if err := useUp(ctx, tx, c); err != nil {
				return err
			}
		}
		return startSession(ctx, tx, attempt)
	})
}

// join uses up an invitation, and starts a session in its household: for the person
// who is signed in, or else for a new one with that name. Someone who is a member
// already keeps their role, and leaves the invitation for another.
func (a *Accounts) join(ctx context.Context, key, name string, attempt signInAttempt) error {
	invitation, err := a.find(ctx, InvitationKind, key)
	if err != nil {
		return err
	}
	user, profile := attempt.current.caller.User, Profile{}
	if !attempt.current.inHousehold() {
		user = cmp.Or(user, newID())
		if profile.Name, err = cleanName(ctx, name); err != nil {
			return err
		}
	}
	return a.write(as(ctx, invitation.caller.Tenant, user), func(ctx context.Context, tx kaopu.Tx) error {
		known, err := a.memberships(ctx)
		if err != nil {
			return err
		}
		if len(known) > 0 {
			profile = known[0].profile
		} else if err := exec(ctx, tx, `UPDATE server_credentials SET tenant = $tenant WHERE owner = $user AND `+personal); err != nil {
			return err
		}
		if !slices.ContainsFunc(known, func(m membership) bool { return m.ID == invitation.caller.Tenant }) {
			if err := useUp(ctx, tx, invitation); err != nil {
				return err
			}
			if err := addMember(ctx, tx, core.Role(invitation.name), invitation.caller.Tier, profile); err != nil {
				return err
			}
		}
		return startSession(ctx, tx, attempt)
	})
}

// RecoveryCode returns a new code with which the caller can sign in on any browser,
// as often as they need. It replaces their earlier code. Only its hash is stored.
func (a *Accounts) RecoveryCode(ctx context.Context) (code string, err error) {
	err = a.write(ctx, func(ctx context.Context, tx kaopu.Tx) (err error) {
		if err = exec(ctx, tx, `DELETE FROM server_credentials WHERE owner = $user AND kind = 'recovery'`); err == nil {
			code, err = a.issue(ctx, tx, RecoveryKind, "", Grant{})
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return strings.ToUpper(strings.Join([]string{code[:5], code[5:10], code[10:15], code[15:20], code[20:]}, "-")), nil
}

// recoverySecret reads a code as a person copies it from paper: in either case, with
// any separators, and with digits for the letters that they resemble. A code has no 0, 1 or 8.
func recoverySecret(typed string) string {
	return strings.Map(func(r rune) rune {
		if i := strings.IndexRune("018", r); i >= 0 {
			return rune("oib"[i])
		}
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, typed)
}

package server

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/kaopu-go/kaopu"
)

const (
	signInPath = "/signin"
	joinPath   = "/join"
	cookieName = "kaopu"
)

// sessionCookie returns the cookie without its value. Browsers share cookies among
// a host's ports, so the name tells apart two servers on one machine.
func sessionCookie(r *http.Request) *http.Cookie {
	name := cookieName
	if port := (&url.URL{Host: r.Host}).Port(); port != "" && port != "80" && port != "443" {
		name += "_" + port
	}
	return &http.Cookie{Name: name, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(BaseURL(r), "https:"), MaxAge: int(400 * day.Seconds())}
}

// addSignIn mounts the sign-in pages. No GET uses up a link or sets a cookie, because
// chat apps and mail scanners fetch links to preview them.
func (s *Server) addSignIn() {
	for pattern, handler := range map[string]func(http.ResponseWriter, *http.Request, identity) error{
		"GET " + signInPath:             s.showSignIn,
		"POST " + signInPath:            s.useRecoveryCode,
		"GET " + signInPath + "/{key}":  s.showLink,
		"POST " + signInPath + "/{key}": s.useLink,
		"GET " + joinPath + "/{key}":    s.showInvitation,
		"POST " + joinPath + "/{key}":   s.useInvitation,
		"GET " + formerExportPath:       s.exportFormer,
		"GET " + formerErasePath:        s.askToEraseFormer,
		"POST " + formerErasePath:       s.eraseFormer,
		"POST /signout":                 s.signOut,
	} {
		s.mount(Route{Pattern: pattern, Access: Public, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			current, err := s.signedIn(r)
			if err == nil {
				err = handler(w, r, current)
			}
			if err != nil {
				WriteError(w, r, err)
			}
		})})
	}
}

// signedIn returns the browser's session, or the zero identity if it has none.
func (s *Server) signedIn(r *http.Request) (identity, error) {
	id, err := s.session(r)
	if kaopu.CodeOf(err) == Unauthorized {
		return identity{}, nil
	}
	return id, err
}

func goHome(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusSeeOther) }

// enter has start open a session with key, gives it to the browser and sends it home.
// If the same page has opened that session already, as after a double click or a lost
// answer, the browser gets it again.
func (s *Server) enter(w http.ResponseWriter, r *http.Request, current identity, key string, start func(signInAttempt) error) error {
	attempt := signInAttempt{current: current, device: deviceName(r.UserAgent()), session: sessionSecret(key, r.PostFormValue("nonce"))}
	if err := start(attempt); err != nil {
		if _, missing := s.accounts.find(r.Context(), SessionKind, attempt.session); missing != nil {
			return err
		}
	}
	cookie := sessionCookie(r)
	cookie.Value = attempt.session
	http.SetCookie(w, cookie)
	goHome(w, r)
	return nil
}

// askForCode shows the form that takes a recovery code.
func (s *Server) askForCode(w http.ResponseWriter, r *http.Request, status int, title, message string) {
	ctx := r.Context()
	s.show(w, r, Screen{Status: status, Title: say(ctx, title), Message: say(ctx, message) + " " + say(ctx, "signInOperator"), Button: say(ctx, "signInTitle"),
		CodeLabel: say(ctx, "recoveryCode")})
}

func (s *Server) showSignIn(w http.ResponseWriter, r *http.Request, current identity) error {
	switch {
	case current.former:
		s.showFormer(w, r, current)
	case current.kind == SessionKind:
		goHome(w, r)
	default:
		s.askForCode(w, r, http.StatusOK, "signInTitle", "signInHow")
	}
	return nil
}

func (s *Server) useRecoveryCode(w http.ResponseWriter, r *http.Request, current identity) error {
	key := recoverySecret(r.PostFormValue("code"))
	err := s.enter(w, r, current, key, func(attempt signInAttempt) error { return s.accounts.signIn(r.Context(), RecoveryKind, key, attempt) })
	if kaopu.CodeOf(err) != Unauthorized {
		return err
	}
	s.askForCode(w, r, http.StatusUnauthorized, "signInTitle", "badRecoveryCode")
	return nil
}

func (s *Server) showLink(w http.ResponseWriter, r *http.Request, current identity) error {
	ctx := r.Context()
	link, err := s.accounts.find(ctx, linkKind, r.PathValue("key"))
	if err != nil {
		return s.explainLink(w, r, current, err)
	}
	title := say(ctx, "signInTitle")
	screen := Screen{Status: http.StatusOK, Title: title, Message: say(ctx, "signInAs", link.holder, link.household), Button: title}
	if current.inHousehold() && current.caller.User != link.caller.User {
		leaver, err := s.accounts.membership(kaopu.WithCaller(ctx, current.caller))
		if err != nil {
			return err
		}
		screen.Message += " " + say(ctx, "signsOut", leaver.profile.Name)
		screen.Links = []ScreenLink{{Label: say(ctx, "staySignedIn", leaver.profile.Name), Path: "/"}}
	}
	s.show(w, r, screen)
	return nil
}

func (s *Server) useLink(w http.ResponseWriter, r *http.Request, current identity) error {
	if r.PostFormValue("code") != "" { // The page of a used link asks for a recovery code.
		return s.useRecoveryCode(w, r, current)
	}
	key := r.PathValue("key")
	err := s.enter(w, r, current, key, func(attempt signInAttempt) error { return s.accounts.signIn(r.Context(), linkKind, key, attempt) })
	return s.explainLink(w, r, current, err)
}

// explainLink answers for a link that no longer works. It returns any other error.
func (s *Server) explainLink(w http.ResponseWriter, r *http.Request, current identity, err error) error {
	switch {
	case kaopu.CodeOf(err) != Unauthorized:
		return err
	case current.kind == SessionKind: // It is usually the same link, opened again.
		goHome(w, r)
	default:
		s.askForCode(w, r, http.StatusUnauthorized, "spentTitle", "spentLink")
	}
	return nil
}

func (s *Server) showInvitation(w http.ResponseWriter, r *http.Request, current identity) error {
	ctx := r.Context()
	invitation, err := s.accounts.find(ctx, InvitationKind, r.PathValue("key"))
	if err != nil {
		return s.explainInvitation(w, r, err)
	}
	screen := Screen{Status: http.StatusOK, Title: say(ctx, "joinTitle", invitation.household), Button: say(ctx, "join"),
		Message: say(ctx, "joinAs", invitation.holder, say(ctx, "role."+invitation.name)), Hidden: map[string]string{userField: current.caller.User}}
	if !current.inHousehold() {
		screen.NameLabel = say(ctx, "yourName")
	} else {
		joiner, err := s.accounts.membership(kaopu.WithCaller(ctx, current.caller))
		if err != nil {
			return err
		}
		screen.Message += " " + say(ctx, "joinSignedIn", joiner.profile.Name)
	}
	s.show(w, r, screen)
	return nil
}

func (s *Server) useInvitation(w http.ResponseWriter, r *http.Request, current identity) error {
	key := r.PathValue("key")
	err := s.enter(w, r, current, key, func(attempt signInAttempt) error {
		if err := checkShownUser(r, current); err != nil {
			return err
		}
		return s.accounts.join(r.Context(), key, r.PostFormValue("name"), attempt)
	})
	return s.explainInvitation(w, r, err)
}

// explainInvitation answers for an invitation that no longer works. It returns any other error.
func (s *Server) explainInvitation(w http.ResponseWriter, r *http.Request, err error) error {
	if kaopu.CodeOf(err) != Unauthorized {
		return err
	}
	s.show(w, r, Screen{Status: http.StatusNotFound, Title: say(r.Context(), "spentTitle"), Message: say(r.Context(), "spentInvitation")})
	return nil
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request, current identity) error {
	if current.kind == SessionKind {
		if err := checkShownUser(r, current); err != nil {
			return err
		}
		err := s.accounts.write(kaopu.WithCaller(r.Context(), current.caller), func(ctx context.Context, tx kaopu.Tx) error { return endSession(ctx, tx, current) })
		if err != nil {
			return err
		}
		s.accounts.open.endRevoked()
	}
	cookie := sessionCookie(r)
	cookie.MaxAge = -1
	http.SetCookie(w, cookie)
	http.Redirect(w, r, signInPath, http.StatusSeeOther)
	return nil
}

// deviceName names a session for its owner, and keeps nothing else of the header.
func deviceName(userAgent string) string {
	for _, name := range []string{"iPhone", "iPad", "Android", "Windows", "Mac", "Linux"} {
		if strings.Contains(userAgent, name) {
			return name
		}
	}
	return ""
}

package server

import (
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

func (s *Server) addSignIn() {
	for pattern, handler := range map[string]func(http.ResponseWriter, *http.Request) error{
		"GET " + signInPath:             s.explainSignIn,
		"GET " + signInPath + "/{key}":  s.signIn,
		"POST " + signInPath + "/{key}": s.signIn,
		"GET " + joinPath + "/{key}":    s.join,
		"POST " + joinPath + "/{key}":   s.join,
		"POST /signout":                 s.signOut,
	} {
		s.mount(Route{Pattern: pattern, Access: Public, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if err := handler(w, r); err != nil {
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

// enter gives the browser a session, and sends it home.
func enter(w http.ResponseWriter, r *http.Request, session string) {
	cookie := sessionCookie(r)
	cookie.Value = session
	http.SetCookie(w, cookie)
	goHome(w, r)
}

func (s *Server) explainSignIn(w http.ResponseWriter, r *http.Request) error {
	id, err := s.signedIn(r)
	switch ctx := r.Context(); {
	case err != nil:
		return err
	case id.kind == SessionKind:
		goHome(w, r)
	default:
		s.show(w, r, Screen{Status: http.StatusOK, Title: say(ctx, "signInTitle"), Message: say(ctx, "signInHow"), Command: s.config.SignInCommand})
	}
	return nil
}

// signIn spends a link at once if the person opened it themselves. Reached from
// another site, or fetched ahead, it asks first.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	current, err := s.signedIn(r)
	if err != nil {
		return err
	}
	site := r.Header.Get("Sec-Fetch-Site")
	opened := r.Method == http.MethodGet && (site == "" || site == "none") && r.Header.Get("Sec-Purpose") == "" && r.Referer() == ""
	link, err := s.accounts.find(ctx, linkKind, r.PathValue("key"))
	switch {
	case err != nil:
	case r.Method == http.MethodPost || opened:
		var session string
		if session, err = s.accounts.redeem(ctx, link, current, deviceName(r.UserAgent())); err == nil {
			enter(w, r, session)
		}
	default:
		title := say(ctx, "signInTitle")
		s.show(w, r, Screen{Status: http.StatusOK, Title: title, Message: say(ctx, "signInAs", link.holder.Name, link.household), Button: title})
	}
	switch {
	case kaopu.CodeOf(err) != Unauthorized:
		return err
	case current.kind == SessionKind: // It is usually the same link, opened again.
		goHome(w, r)
	default:
		s.show(w, r, Screen{Status: http.StatusUnauthorized, Title: say(ctx, "spentTitle"), Message: say(ctx, "spentLink"), Command: s.config.SignInCommand})
	}
	return nil
}

// join never spends an invitation on a GET, since chat apps fetch links to preview them.
func (s *Server) join(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	current, err := s.signedIn(r)
	if err != nil {
		return err
	}
	invitation, err := s.accounts.find(ctx, InvitationKind, r.PathValue("key"))
	switch {
	case err != nil:
	case r.Method == http.MethodPost:
		var session string
		if session, err = s.accounts.accept(ctx, invitation, current, r.PostFormValue("name"), deviceName(r.UserAgent())); err == nil {
			enter(w, r, session)
		}
	default:
		role := say(ctx, "role."+invitation.name)
		screen := Screen{Status: http.StatusOK, Title: say(ctx, "joinTitle", invitation.household),
			Message: say(ctx, "joinAs", invitation.holder.Name, role), Button: say(ctx, "join")}
		if current.kind != SessionKind {
			screen.NameLabel = say(ctx, "yourName")
		}
		s.show(w, r, screen)
	}
	if kaopu.CodeOf(err) != Unauthorized {
		return err
	}
	s.show(w, r, Screen{Status: http.StatusNotFound, Title: say(ctx, "spentTitle"), Message: say(ctx, "spentInvitation")})
	return nil
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) error {
	id, err := s.signedIn(r)
	if id.kind == SessionKind {
		err = s.accounts.Revoke(kaopu.WithCaller(r.Context(), id.caller), id.credential)
	}
	if err != nil {
		return err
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

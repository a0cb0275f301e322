package server

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel/propagation"

	"github.com/kaopu-go/kaopu"
)

var safetyHeaders = http.Header{
	"Content-Security-Policy": {"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; " +
		"connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
	"Cross-Origin-Resource-Policy": {"same-origin"},
	"X-Content-Type-Options":       {"nosniff"},
	"Referrer-Policy":              {"same-origin"},
	"Cache-Control":                {"no-store"},
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	for name, value := range safetyHeaders {
		header[name] = value
	}
	ctx := context.WithValue(r.Context(), visitKey{}, &visit{server: s, accepted: acceptedLanguage(r.Header.Get("Accept-Language"))})
	r = r.WithContext(propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(r.Header)))
	handler, pattern := s.mux.Handler(r)
	trusted := s.allowOrigin(w, r)
	switch {
	case !s.answersTo(r.Host) && r.URL.Path != "/healthz": // A load balancer's probe has a name of its own.
		WriteError(w, r, refuse(ctx, kaopu.Forbidden, "wrongHost", r.Host))
	case trusted && r.Method == http.MethodOptions:
		answerPreflight(w, r)
	case s.origins.Check(r) != nil && (!trusted || r.Header.Get("Authorization") == ""):
		WriteError(w, r, refuse(ctx, kaopu.Forbidden, "crossSite"))
	case pattern != "":
		s.mux.ServeHTTP(w, r)
	default:
		refusal := headersOnly{}
		handler.ServeHTTP(refusal, r)
		if allow := refusal.Header().Get("Allow"); allow != "" {
			header.Set("Allow", allow)
			WriteError(w, r, refuse(ctx, wrongMethod, "wrongMethod", allow))
		} else {
			WriteError(w, r, refuse(ctx, kaopu.NotFound, "noRoute"))
		}
	}
}

// headersOnly takes ServeMux's plain-text refusal, to learn which methods it allows.
type headersOnly http.Header

func (h headersOnly) Header() http.Header       { return http.Header(h) }
func (headersOnly) Write(b []byte) (int, error) { return len(b), nil }
func (headersOnly) WriteHeader(int)             {}

// answersTo reports whether host is one of the server's own names. Refusing any other
// prevents DNS rebinding.
func (s *Server) answersTo(host string) bool {
	name := strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	return name == "localhost" || slices.ContainsFunc(s.config.Hosts, func(h string) bool { return strings.EqualFold(h, name) })
}

// guard puts authentication and limits in front of a route.
func (s *Server) guard(route Route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		limit, held := s.config.Limits.Body, aRequest
		switch {
		case route.Upload:
			limit = s.config.Limits.Upload
		case route.Message && r.ContentLength > limit: // It is read into memory, so a user may have only a few.
			limit, held = s.config.Limits.Message, aLargeMessage
		}
		if route.Access != Public {
			ctx, err := s.admit(r, route)
			r = r.WithContext(ctx)
			if kaopu.CodeOf(err) == Unauthorized && r.Method == http.MethodGet && (route.Access == Page || route.Access == Studio) {
				http.Redirect(w, r, signInPath, http.StatusSeeOther)
				return
			}
			if err == nil {
				err = checkShown(r, route)
			}
			var release func()
			if err == nil {
				release, err = s.take(ctx, held)
			}
			if err != nil {
				WriteError(w, r, err)
				return
			}
			defer release()
			ctx, done := s.accounts.whileAdmitted(ctx)
			defer done()
			r = r.WithContext(ctx)
		}
		if r.ContentLength > limit {
			WriteError(w, r, &http.MaxBytesError{Limit: limit})
			return
		}
		if route.Upload || held == aLargeMessage {
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadTime)) // Another server keeps its own.
		}
		r.Body = http.MaxBytesReader(w, r.Body, limit)
		route.Handler.ServeHTTP(w, r)
	}
}

// admit returns the request's context with its caller, and whether they may use route.
func (s *Server) admit(r *http.Request, route Route) (context.Context, error) {
	ctx := r.Context()
	var id identity
	var err error
	if route.Access == Capability {
		id, err = s.accounts.identify(ctx, CapabilityKind, r.PathValue("key"), route.Pattern)
		if kaopu.CodeOf(err) == Unauthorized {
			err = refuse(ctx, kaopu.NotFound, "noRoute")
		}
		id.caller.Role = kaopu.RoleViewer
	} else {
		id, err = s.identify(r)
	}
	if err != nil {
		return ctx, err
	}
	if id.caller.Zone == "" {
		id.caller.Zone = cmp.Or(browserZone(r), s.config.Zone)
	}
	if id.caller.Clock.IsZero() {
		id.caller.Clock = s.config.Clock
	}
	id.caller.Debug = id.caller.Debug || route.Access == Studio
	visitOf(ctx).identity = id
	ctx = kaopu.WithCaller(ctx, id.caller)
	switch {
	case route.Access == Studio && !id.studio:
		err = refuse(ctx, kaopu.Forbidden, "noStudio")
	case route.Access == Person && id.kind != SessionKind:
		err = refuse(ctx, kaopu.Forbidden, "peopleOnly")
	}
	return ctx, err
}

// identify tries the program's own authentication, then a token, then a cookie.
func (s *Server) identify(r *http.Request) (identity, error) {
	if s.config.Authenticate != nil {
		caller, err := s.config.Authenticate(r)
		if err != nil || caller.User != "" {
			return identity{caller: caller, studio: caller.Role == kaopu.RoleOwner && caller.Debug}, err
		}
	}
	// Any other scheme is meant for a proxy in front.
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.accounts.identify(r.Context(), TokenKind, strings.TrimSpace(token), "")
	}
	id, err := s.session(r)
	if id.former {
		return identity{}, refuse(r.Context(), Unauthorized, "noHousehold")
	}
	return id, err
}

// session identifies a browser by its cookie. It tries this port's cookie first, and
// then a few of other ports, since replicas on one host share their sessions.
func (s *Server) session(r *http.Request) (id identity, err error) {
	own := sessionCookie(r).Name
	others := slices.DeleteFunc(r.Cookies(), func(c *http.Cookie) bool { return c.Name == own || !strings.HasPrefix(c.Name, cookieName) })
	cookies := append(r.CookiesNamed(own), others...)
	if len(cookies) == 0 {
		return id, refuse(r.Context(), Unauthorized, "noCredential")
	}
	for _, cookie := range cookies[:min(len(cookies), 8)] {
		if id, err = s.accounts.identify(r.Context(), SessionKind, cookie.Value, ""); kaopu.CodeOf(err) != Unauthorized {
			break
		}
	}
	return id, err
}

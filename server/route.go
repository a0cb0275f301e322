// Package server serves any App over HTTP: its API and streams, sign-in, tokens
// and households. It authenticates and transports, and holds no business rule.
//
// Pages and other protocols are [Route]s, which an App registers as extensions.
package server

import (
	"context"
	"net/http"
	"strings"

	"github.com/kaopu-go/kaopu"
)

// A Route mounts a handler behind the server's authentication, limits and
// cross-site protection. Register it before [New] is called:
//
//	app.Register(ctx, &kaopu.Extension{Value: server.Route{Pattern: "GET /api/notes", Handler: notes}})
//
// Unless it is [Public], the request's context has a [kaopu.Caller].
type Route struct {
	// Pattern is as for [http.ServeMux]. A GET route must change nothing, and its
	// context ends when the server begins to shut down.
	Pattern string
	Handler http.Handler
	Access  Access
	// Upload raises the limit on the body from [Limits.Body] to [Limits.Upload].
	Upload bool
	// Message raises it to [Limits.Message], for a message that may have files.
	Message bool
	// Form marks a route that pages post to. A browser must then send [ShownHeader],
	// which any other route checks only if it is there.
	Form bool
}

// Access says who may use a [Route].
type Access int

const (
	// SignedIn admits a token, a cookie or the program's own authentication.
	// Anyone else gets 401.
	SignedIn Access = iota
	// Page is SignedIn, except that a stranger is redirected to sign in.
	Page
	// Studio is a Page for an owner who signed in with a cookie, and never for a
	// token. Its caller has Debug.
	Studio
	// Person admits only a cookie. It is for what grants or ends access.
	Person
	// Capability admits whoever has a URL from [Accounts.Capability], as a viewer.
	// The pattern's only wildcard is {key}, as in "GET /feeds/{key}/meals.ics".
	Capability
	// Public admits everyone, with no caller. Its answers may set Cache-Control.
	Public
)

// A visit is what the server knows of one request.
type visit struct {
	server *Server
	identity
	// accepted is the language that the browser asks for.
	accepted kaopu.Language
}

type visitKey struct{}

func visitOf(ctx context.Context) *visit {
	if v, ok := ctx.Value(visitKey{}).(*visit); ok {
		return v
	}
	return &visit{}
}

// An identity is who a request is from, and how that is known.
type identity struct {
	caller kaopu.Caller
	// kind is empty for the program's own authentication.
	kind CredentialKind
	// credential is the id of the token, session or capability.
	credential string
	// stored is that credential's secret, as it is stored.
	stored string
	studio bool
	// former marks the session of someone who has left their last household. It opens
	// nothing but the export and erasure of their own data, and lets them join again.
	former bool
}

// inHousehold reports whether this is the session of a household's member.
func (id identity) inHousehold() bool { return id.kind == SessionKind && !id.former }

// Language returns the language in which to address a request's sender: the
// caller's, or else the browser's. It is empty if neither is known.
func Language(ctx context.Context) kaopu.Language {
	if lang := kaopu.CallerOf(ctx).Language; lang != "" {
		return lang
	}
	return visitOf(ctx).accepted
}

// acceptedLanguage returns the first language of an Accept-Language header that
// Kaopu's own phrases are written in. Browsers list them in order of preference.
func acceptedLanguage(header string) kaopu.Language {
	for tag := range strings.SplitSeq(strings.ToLower(header), ",") {
		tag, _, _ = strings.Cut(tag, ";")
		base, _, _ := strings.Cut(strings.TrimSpace(tag), "-")
		if lang := kaopu.Language(base); lang == kaopu.Chinese || lang == kaopu.English {
			return lang
		}
	}
	return ""
}

// withLanguage returns ctx with lang as its caller's language.
func withLanguage(ctx context.Context, lang kaopu.Language) context.Context {
	caller := kaopu.CallerOf(ctx)
	caller.Language = lang
	return kaopu.WithCaller(ctx, caller)
}

// BaseURL returns the server's address as the request's sender reaches it, with
// no slash at the end.
func BaseURL(r *http.Request) string {
	if s := visitOf(r.Context()).server; s != nil && s.config.URL != "" {
		return s.config.URL
	}
	if r.TLS != nil {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

package server

import (
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu"
)

// ShownHeader is the header in which a page sends back its [Shown]. All of a
// browser's windows share one cookie, so another window may have switched household
// or account since the page was drawn. The request is then refused as [Switched].
const ShownHeader = "Kaopu-Shown"

// Shown names the person and the household that a page is drawn for.
func Shown(c kaopu.Caller) string { return url.PathEscape(c.User) + "/" + url.PathEscape(c.Tenant) }

// checkShown refuses a request from a page that was drawn for another person or household.
func checkShown(r *http.Request, route Route) error {
	ctx, shown := r.Context(), r.Header.Get(ShownHeader)
	switch {
	case shown != "" && shown != Shown(kaopu.CallerOf(ctx)):
		return refuse(ctx, Switched, "switched")
	case shown == "" && route.Form && r.Header.Get("Origin") != "": // A browser sends Origin with every POST.
		return refuse(ctx, kaopu.Conflict, "outdatedPage")
	}
	return nil
}

// userField is how the plain forms that join and sign out name the person whom they showed.
const userField = "user"

// checkShownUser is [checkShown] for those forms, which act in no particular household.
func checkShownUser(r *http.Request, current identity) error {
	if shown := r.PostFormValue(userField); r.PostForm.Has(userField) && shown != current.caller.User {
		return refuse(r.Context(), Switched, "switched")
	}
	return nil
}

// zoneCookie is set by the pages' script to the browser's IANA time zone.
const zoneCookie = "tz"

var (
	zoneName = regexp.MustCompile(`^[A-Z][\w+-]*(/[\w+-]+){0,2}$`)
	// knownZones holds the names that have loaded, since loading one reads a file.
	knownZones sync.Map
)

// browserZone returns the time zone that the browser reports, or "" if it reports no valid one.
func browserZone(r *http.Request) string {
	cookie, err := r.Cookie(zoneCookie)
	if err != nil || !zoneName.MatchString(cookie.Value) {
		return ""
	}
	if _, known := knownZones.Load(cookie.Value); !known {
		if _, err := time.LoadLocation(cookie.Value); err != nil {
			return ""
		}
		knownZones.Store(cookie.Value, true)
	}
	return cookie.Value
}

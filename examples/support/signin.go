package main

import (
	"net/http"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server"
)

// This file stands in for the shop's own sign-in. It believes whoever gives a name, so
// replace it before you serve beyond your own machine.

// The shop's own roles.
const (
	customer = "customer"
	manager  = "manager"
	carrier  = "carrier"
)

var people = map[string]kaopu.Caller{
	"ada":  {User: "ada", Tenant: "shop", Role: customer, Attributes: map[string]string{"customer": "C-7"}},
	"ben":  {User: "ben", Tenant: "shop", Role: customer, Attributes: map[string]string{"customer": "C-9"}},
	"mia":  {User: "mia", Tenant: "shop", Role: manager},
	"post": {User: "post", Tenant: "shop", Role: carrier},
	// An owner with Debug may use Studio. This one is also a customer, to have runs to look at.
	"dev": {User: "dev", Tenant: "shop", Role: kaopu.RoleOwner, Debug: true, Attributes: map[string]string{"customer": "C-7"}},
}

// authenticate returns the zero Caller for a stranger.
func authenticate(r *http.Request) (kaopu.Caller, error) {
	cookie, err := r.Cookie("person")
	if err != nil {
		return kaopu.Caller{}, nil
	}
	return people[cookie.Value], nil
}

var signInPage = &kaopu.Extension{Value: server.Route{Pattern: "GET /as/{person}", Access: server.Public,
	Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "person", Value: r.PathValue("person"), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})}}

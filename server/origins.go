package server

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// parseOrigins returns [Config.Origins] as browsers write them.
func parseOrigins(given []string) (origins []string, _ error) {
	for _, origin := range given {
		u, err := url.Parse(strings.ToLower(strings.TrimSuffix(strings.TrimSpace(origin), "/")))
		if err != nil || u.Scheme == "" || u.Host == "" || strings.Contains(u.Host, "*") || u.String() != u.Scheme+"://"+u.Host {
			return nil, fmt.Errorf("the trusted origin is %q: write a scheme and one host with no path, such as https://chat.example.com", origin)
		}
		origins = append(origins, strings.TrimSuffix(u.String(), map[string]string{"http": ":80", "https": ":443"}[u.Scheme]))
	}
	return origins, nil
}

// allowOrigin lets a page of a trusted origin read the answer, and reports whether r is from one. The
// request loses its cookies, so such a page can do only what the token that it sends allows.
func (s *Server) allowOrigin(w http.ResponseWriter, r *http.Request) bool {
	origin, header := r.Header.Get("Origin"), w.Header()
	if !slices.Contains(s.config.Origins, origin) || origin == BaseURL(r) {
		return false
	}
	r.Header.Del("Cookie")
	header.Add("Vary", "Origin")
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "*")
	return true
}

// answerPreflight lets a trusted origin send what it asks to.
func answerPreflight(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
	w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	w.Header().Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
}

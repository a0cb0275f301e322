package model

import (
	"slices"
	"strings"
)

// WithKeys returns a model for each provider that can be reached: the one that KAOPU_MODEL
// names, and then an inexpensive one of each other hosted provider whose key is set.
func WithKeys(getenv func(string) string) (names []string) {
	e := env(getenv)
	chosen := e.get(defaultVar)
	if chosen != "" {
		names = append(names, chosen)
	}
	for _, p := range providers {
		hasKey := slices.ContainsFunc(p.keys, func(variable string) bool { return e.get(variable) != "" })
		if hasKey && p.suggested != "" && !strings.HasPrefix(strings.ToLower(chosen), p.name+"/") {
			names = append(names, p.name+"/"+p.suggested)
		}
	}
	return names
}

// Alone returns getenv as if name were the only model set, so that no other role or
// fallback answers in its place. It keeps KAOPU_MODEL's settings only if that names it.
func Alone(name string, getenv func(string) string) func(string) string {
	isChosen := name == env(getenv).get(defaultVar)
	return func(variable string) string {
		switch {
		case variable == defaultVar:
			return name
		case isChosen && slices.ContainsFunc(settings, func(s setting) bool { return variable == defaultVar+s.suffix }):
		case strings.HasPrefix(variable, defaultVar), variable == embedVar:
			return ""
		}
		return getenv(variable)
	}
}
